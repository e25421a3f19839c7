//! Renames a symbol everywhere, or says why that would break something.

mod clash;
mod trial;

use std::collections::BTreeMap;

use stagelight_model::{Analysis, DeclRef, Program, Want};
use stagelight_platform::Language;
use stagelight_rules::Edit;
use stagelight_source::Location;
use stagelight_syntax::ast::{DeclKind, FunctionKind};

use crate::Project;
use crate::cursor::mentions_at;
use crate::describe::place;
use crate::family::{overloads, owner};
use crate::meaning::{Meaning, Mention, Role, is_member};
use crate::references::{Identity, Spellings, for_each_unit, sorted};
use trial::Trial;

/// The name that a rename at the cursor would replace.
pub fn prepare_rename(analysis: &Analysis, at: &Location) -> Result<Location, String> {
    Ok(renameable(analysis, at)?.1[0].location.clone())
}

pub fn rename(project: &dyn Project, analysis: &Analysis, at: &Location, new_name: &str) -> Result<Vec<Edit>, String> {
    let (program, mentions) = renameable(analysis, at)?;
    if mentions[0].name == new_name {
        return Ok(Vec::new());
    }
    let search = |joins_overloads| {
        let identity = Identity::of(program, &mentions, joins_overloads).ok_or(NOTHING_HERE)?;
        let mut search = Search::default();
        identity.for_each_program(project, analysis, &mut |program| search.add(program, &identity, new_name));
        search.refusal.take().map_or(Ok(search), Err)
    };
    // Where a call may mean any of the overloads, they keep sharing a name.
    let found = search(false).and_then(|first| if first.has_uncertain_call { search(true) } else { Ok(first) })?;
    let edits: Vec<_> = sorted(found.mentions).into_iter().map(|it| Edit::replace(it.location, new_name)).collect();
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    edits.iter().for_each(|edit| by_file.entry(edit.location.file.path()).or_default().push(edit));
    let trial = Trial::new(analysis, &by_file);
    let mut changed = None;
    for_each_unit(project, analysis, by_file.keys().copied(), &mut |unit| {
        changed = changed.take().or_else(|| trial.first_change(unit, [&mentions[0].name, new_name]));
    });
    match changed {
        Some(it) => Err(format!("Renaming to `{new_name}` would change what `{}` means at {}", it.text(), place(&it))),
        None => Ok(edits),
    }
}

const NOTHING_HERE: &str = "There is no name here that can be renamed";

fn renameable<'a>(analysis: &'a Analysis, at: &Location) -> Result<(&'a Program, Vec<Mention>), String> {
    let (program, mentions) = mentions_at(analysis, at).ok_or(NOTHING_HERE)?;
    let name = &mentions[0].name;
    let obstacle = mentions.iter().find_map(|mention| match &mention.meaning {
        Meaning::Declared(instance) if program.name(instance.decl) != name => {
            Some("stands for a longer name; rename that")
        }
        Meaning::Declared(instance) => why_fixed(program, instance.decl),
        Meaning::Macro(definition) if definition.is_predefined => Some("is defined by the compiler or the settings"),
        Meaning::Macro(_) | Meaning::MacroParameter(_) => None,
        Meaning::File(_) => Some("names a file"),
        Meaning::Semantic(_) => Some("is a semantic"),
        Meaning::Builtin(_) | Meaning::Swizzle(_) | Meaning::Capability | Meaning::PayloadAccess => Some("is built in"),
    });
    obstacle.map(|reason| format!("`{name}` {reason}")).map_or(Ok((program, mentions)), Err)
}

fn why_fixed(program: &Program, at: DeclRef) -> Option<&'static str> {
    let (decl, name) = (program.decl(at), program.name(at));
    let is_special = decl.as_function().is_some_and(|function| function.kind != FunctionKind::Plain)
        || (matches!(decl.kind, DeclKind::Property { .. }) && name == "__subscript");
    let is_glsl = program.language == Language::Glsl;
    let is_required =
        || owner(program, at).is_some_and(|ty| !program.member(&ty, name, Want::Anything).rows.is_empty());
    let usual_entry = (is_glsl || program.stage.is_some()).then_some("main");
    let is_entry = program.settings.entry.as_deref().or(usual_entry) == Some(name);
    if is_special || (is_glsl && name.starts_with("gl_")) {
        Some("is built in")
    } else if is_entry && decl.as_function().is_some() {
        Some("is the name by which the compiler finds the entry point")
    } else {
        is_required().then_some("is the name that a built-in interface or type gives it")
    }
}

#[derive(Default)]
struct Search {
    mentions: Vec<Mention>,
    has_uncertain_call: bool,
    refusal: Option<String>,
}

impl Search {
    fn add(&mut self, program: &Program, identity: &Identity, new_name: &str) {
        let (name, decls) = (&identity.name, identity.decls(program));
        let Spellings { mentions, unknown_members } = Spellings::of(program, name, None);
        let is_overload =
            |it: &Mention| it.decl().is_some_and(|it| decls.iter().any(|&own| overloads(program, own, it)));
        self.has_uncertain_call |= mentions.iter().any(|it| is_overload(it) && !is_certain(program, it));
        let own: Vec<_> = mentions.into_iter().filter(|mention| identity.is_meant(mention, &decls)).collect();
        let pasted = own.iter().find(|it| it.is_pasted());
        let pasted = pasted.map(|it| format!("A macro puts `{name}` together at {}", place(&it.location)));
        let is_active = |it: &&Location| !program.sites_at(it.file.path(), it.span.start).is_empty();
        let unknown = unknown_members.iter().filter(|_| decls.iter().any(|&it| is_member(program, it))).find(is_active);
        let unknown = unknown.map(|it| format!("Cannot tell whether the `{name}` at {} is this one", place(it)));
        self.refusal = self.refusal.take().or_else(|| clash::find(program, &decls, new_name)).or(pasted).or(unknown);
        self.mentions.extend(own);
    }
}

/// Whether a function's mention is its declaration, or a call for which one overload was chosen.
fn is_certain(program: &Program, mention: &Mention) -> bool {
    let is_call = |site| program.body_at(site).is_some_and(|body| body.calls.iter().any(|call| call.span == site.span));
    mention.role == Role::Declaration || mention.site.is_some_and(is_call)
}
