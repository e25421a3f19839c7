//! Names, members and calls that inference could not resolve.

use std::sync::Arc;

use enumset::EnumSet;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use stagelight_model::{
    BadGenerics, Body, Expectation, Failure, FailureKind, ItemId, Program, Site, Symbol, Type,
};
use stagelight_platform::{Catalogue, Counterpart, CounterpartKind, Language, Role, RowKind};
use stagelight_source::{Location, Span, links, words};
use stagelight_syntax::ast::DeclKind;

use super::{Cause, Judge, MANY_FILES, Mistake, doubts, is_in_capitals, line_around, typos};
use crate::names::{is_unknown_name, member_names};

fn is_judged(failure: &Failure) -> bool {
    !failure.name.is_empty()
}

impl<'a> Judge<'a, '_> {
    pub(super) fn names(&mut self) {
        let program = self.program;
        let bodies = program.bodies_where(|_, body| body.failures.iter().any(is_judged));
        let with_body = |body: &'a Arc<Body>| body.failures.iter().map(move |it| (&**body, it));
        let failures: Vec<_> = bodies.flat_map(with_body).filter(|it| is_judged(it.1)).collect();
        let mut is_explained = FxHashMap::default();
        for &(body, failure) in &failures {
            is_explained.entry(&failure.name).or_insert_with(|| self.seek_gap(body, failure));
        }
        let is_whole = self.found.gaps.is_empty() && program.is_sound();
        let mut meant_macros = FxHashMap::default();
        for (body, failure) in failures {
            let mistake = |meant| Mistake { body, failure, meant, may_be_macro: false };
            let meant = || {
                let name = &failure.name;
                let of_macros = meant_macros.entry(name).or_insert_with(|| self.meant_macro(name));
                of_macros.clone().or_else(|| typos::meant(program, body, failure))
            };
            let verdict = match &failure.kind {
                _ if is_explained[&failure.name] => None,
                _ if is_whole && !is_unknown_name(failure) => Some(mistake(None)),
                _ if is_whole => {
                    let meant = is_in_capitals(&failure.name).then(meant).flatten();
                    let is_locals_name = || {
                        self.census.usage(&failure.name, program.language, program.path()).locals
                            >= MANY_FILES
                    };
                    let may_be_macro = is_in_capitals(&failure.name)
                        && meant.is_none()
                        && !self.is_strict()
                        && !is_locals_name()
                        && !is_declared_beside(program, body, failure);
                    Some(Mistake { may_be_macro, ..mistake(meant) })
                }
                _ if is_beside_syntax_error(program, body, failure.span) => continue,
                _ if is_unknown_name(failure) => self.judge_name(body, failure, meant).map(mistake),
                _ => self.is_certain(body, failure).then(|| mistake(None)),
            };
            match verdict {
                Some(mistake) => self.found.mistakes.push(mistake),
                None => self.found.unknown_names.push((&failure.name, body.site(failure.span))),
            }
        }
    }

    fn meant_macro(&self, name: &str) -> Option<SmolStr> {
        self.macros.get_or_init(|| typos::Macros::of(self.program)).meant(name)
    }

    /// Whether the name itself shows a gap, which it then adds.
    fn seek_gap(&mut self, body: &Body, failure: &Failure) -> bool {
        // One gap already makes the names unknown, and a search for each would be slow.
        const MOST_GAPS: usize = 8;
        if self.is_strict() || self.found.gaps.len() >= MOST_GAPS || self.has_open_gap() {
            return false;
        }
        let location = self.program.locate(body.site(failure.span));
        let Some(cause) = self.cause_of(body, failure, &location) else { return false };
        self.add_gap(cause, location);
        true
    }

    /// One that the workspace tells nothing about, so that any name may come from it.
    fn has_open_gap(&self) -> bool {
        use Cause::*;
        let is_told = |it: &Cause| matches!(it, Macro(_) | Prelude(_) | Library(_) | Wrapper(_));
        !self.found.gaps.iter().all(|gap| is_told(&gap.cause))
    }

    /// Another language's type, in a workspace where no other file spells its types that way.
    fn is_foreign_type(&self, name: &str) -> bool {
        let program = self.program;
        let is_in_use = |name: &str| {
            EnumSet::all().iter().any(|language| {
                let usage = self.census.usage(name, language, program.path());
                usage.is_build_macro || usage.strays > 0 || !usage.declarers.is_empty()
            })
        };
        let vectors = ["float2", "float3", "float4", "vec2", "vec3", "vec4"];
        let is_foreign = |name: &str| {
            Counterpart::of_foreign(name, program.language)
                .any(|it| it.kind == CounterpartKind::Type)
        };
        is_foreign(name)
            && !vectors.into_iter().filter(|it| is_foreign(it)).chain([name]).any(is_in_use)
    }

    fn cause_of(&self, body: &Body, failure: &Failure, at: &Location) -> Option<Cause> {
        let (program, name) = (self.program, &failure.name);
        let usage = self.census.usage(name, program.language, at.file.path());
        // Nobody would define a macro, or a global of a prelude, under a name that many locals bear.
        let is_locals_name = is_unknown_name(failure)
            && usage.locals >= MANY_FILES
            && usage.locals > usage.strays
            && !usage.is_build_macro;
        if let Some(unset) = self.macro_that_hides(body, failure, is_locals_name) {
            return Some(Cause::Macro(unset.clone()));
        }
        // Every file has these words, where they need no declaration.
        let is_of_language =
            name.starts_with("SV_") || program.catalogue.find(RowKind::Attribute, name).is_some();
        if !is_unknown_name(failure)
            || is_of_language
            || is_stale_local(program, body, failure)
            || is_declared_beside(program, body, failure) && is_in_capitals(name)
        {
            return None;
        }
        if !program.dialect().modules.has_modules
            && let Some(path) = self.census.includer_that_declares(program.path(), name)
        {
            return Some(Cause::Wrapper(path.into()));
        }
        let host = program.settings().preprocessor.host;
        if let Some(host) = host.filter(|it| it.has_options && self.is_declared_inactively(name)) {
            return Some(Cause::Host(host));
        } else if words::is_in_pragma(at.file.text(), name) {
            return Some(Cause::Placeholder);
        }
        // A prelude that declared it would clash with all the modules that do.
        let is_each_modules_own = program.dialect().modules.has_modules
            && !usage.is_build_macro
            && usage.declarers.len() > usage.strays.max(MANY_FILES);
        if is_locals_name && usage.strays < MANY_FILES
            || usage.locals > 4 * usage.strays.max(1)
            || self.is_foreign_type(name)
            || is_each_modules_own
        {
            return None;
        }
        let is_slip = || self.meant_macro(name).or(typos::meant(program, body, failure));
        let may_be_macro = || self.census.has_build_macros() && is_slip().is_none();
        let has_strays = usage.strays >= MANY_FILES;
        let is_pasted = || {
            let spelled = program.origin(body.site(failure.span)).in_macro;
            spelled.is_some_and(|(_, it)| it.text() != name) && is_slip().is_none()
        };
        if usage.is_build_macro
            || is_pasted()
            || is_in_capitals(name) && (has_strays || may_be_macro())
            || is_in_attribute(at)
                && usage.declarers.is_empty()
                && may_be_macro()
                && !names_function(program, body)
        {
            return Some(Cause::Macro(name.clone()));
        }
        if let Some(path) = usage.loose_declarer.filter(|_| !program.dialect().modules.has_modules)
        {
            return Some(Cause::Library(path.into()));
        }
        if has_strays || self.census.has_prelude(program.language) && is_slip().is_none() {
            return Some(Cause::Prelude(name.clone()));
        }
        let unset = self.macro_that_hides_a_stranger()?;
        // Vendors' headers name all that they declare like `NvShuffle`.
        let is_vendors =
            || name.starts_with(char::is_uppercase) && !is_in_capitals(name) && is_slip().is_none();
        (usage.strays > 0 || is_vendors()).then(|| Cause::Macro(unset.clone()))
    }

    /// The macro for want of which a file from outside the workspace is not included.
    fn macro_that_hides_a_stranger(&self) -> Option<&'a SmolStr> {
        let has_stranger = |text| links::links(text).any(|link| !self.census.has_target(&link));
        Some(doubts(self.program).find(|(it, _)| it.skipped_text().any(has_stranger))?.1)
    }

    /// The macro for want of which a declaration of the name is left out.
    fn macro_that_hides(
        &self,
        body: &Body,
        failure: &Failure,
        is_local: bool,
    ) -> Option<&'a SmolStr> {
        let (program, name) = (self.program, &failure.name);
        let function =
            program.locate(body.site(program.item(body.item())[body.owner.decl.decl].span));
        let hides = |assumption: &stagelight_source::Assumption, text: &str| {
            let file = &assumption.location.file;
            let is_declared_here = match function.contains(&assumption.location) {
                true => words::declares(text, name),
                false => words::declares_globally(text, name),
            };
            let through = |link| self.census.is_declared_through(&link, file.path(), name);
            let may_link = || text.contains("include") || text.contains("import");
            is_declared_here || !is_local && may_link() && links::links(text).any(through)
        };
        let mut doubts = doubts(self.program);
        Some(doubts.find(|(it, _)| it.skipped_text().any(|text| hides(it, text)))?.1)
    }

    /// With a gap, `Some` for a mistake all the same, with what was meant.
    fn judge_name(
        &self,
        body: &Body,
        failure: &Failure,
        meant: impl FnOnce() -> Option<SmolStr>,
    ) -> Option<Option<SmolStr>> {
        let (program, name) = (self.program, &failure.name);
        let is_stale = is_stale_local(program, body, failure) && !program.settings().is_fragment;
        let is_foreign = !self.has_open_gap() && self.is_foreign_type(name);
        let meant = if is_stale || is_foreign { None } else { Some(meant()?) };
        let location = program.locate(body.site(failure.span));
        let usage = self.census.usage(name, program.language, location.file.path());
        let is_known = usage.is_build_macro || usage.strays > 0 || !usage.declarers.is_empty();
        (!is_known && !self.may_be_declared_unseen(name)).then_some(meant)
    }

    /// With a gap, whether a member or a call is wrong all the same.
    fn is_certain(&self, body: &Body, failure: &Failure) -> bool {
        let (program, name) = (self.program, &failure.name);
        let is_builtin = |symbol: &Symbol| {
            matches!(symbol, Symbol::Builtin(_))
                && (program.glsl_version().is_some() || !comes_with_extension(symbol))
                && !is_recent(program, symbol)
        };
        let is_certain = match &failure.kind {
            FailureKind::UnknownMember(ty) => {
                let is_slip =
                    || member_names(program, ty).iter().any(|it| typos::is_slip(name, it));
                !is_in_capitals(name) && (self.knows_all_members(ty) || is_slip())
            }
            FailureKind::Generics(_, fault) => !matches!(fault, BadGenerics::Unsatisfied(..)),
            // An unknown macro may stand for several arguments.
            FailureKind::ArgumentCount { candidates, .. } if !candidates.iter().all(is_builtin) => {
                false
            }
            FailureKind::NoOverload { candidates, .. }
                if !candidates.iter().all(|it| is_builtin(&it.symbol)) =>
            {
                false
            }
            FailureKind::ArgumentCount { .. }
            | FailureKind::NoOverload { .. }
            | FailureKind::Mismatch { reason: Expectation::Builtin(..), .. } => {
                let text = &program.item(body.item()).text[failure.span.start as usize..];
                let length = text.find(';').unwrap_or(text.len()) as u32;
                let call = Span::new(failure.span.start, failure.span.start + length);
                let is_in_call = |it: &Failure| is_unknown_name(it) && call.contains(it.span);
                !body.failures.iter().any(is_in_call)
                    && !self.is_declared_elsewhere(name, body.site(failure.span))
            }
            _ => false,
        };
        is_certain && !self.may_be_declared_unseen(name)
    }

    fn is_declared_elsewhere(&self, name: &str, at: Site) -> bool {
        let location = self.program.locate(at);
        !self.census.usage(name, self.program.language, location.file.path()).declarers.is_empty()
    }

    fn knows_all_members(&self, ty: &Type) -> bool {
        let program = self.program;
        let is_whole = |ty: &Type| {
            let Some(decl) = ty.declaration() else { return true };
            let place = program.locate(decl.site(program.decl(decl).span));
            let mut items = program.children(decl).chain([decl]).map(|it| it.item);
            !place.file.is_built_in()
                && !place.text().contains("#include")
                && !items.any(|item| has_errors(program, item))
        };
        let may_be_extended = program.dialect().modules.has_modules && !program.unit().is_complete;
        let ty = program.dereferenced(ty).unwrap_or_else(|| ty.clone());
        !may_be_extended && is_whole(&ty) && program.supertypes(&ty).iter().all(is_whole)
    }

    /// In text that is inactive, or does not parse.
    fn may_be_declared_unseen(&self, name: &str) -> bool {
        let program = self.program;
        let is_declared_near = |(item, error): (ItemId, &stagelight_syntax::ast::SyntaxError)| {
            let item = program.item(item);
            let suspect =
                if item.is_function() { line_around(&item.text, error.span) } else { &item.text };
            suspect.contains(name) || words::declares(&item.text, name)
        };
        self.is_declared_inactively(name) || program.syntax_errors().any(is_declared_near)
    }

    fn is_declared_inactively(&self, name: &str) -> bool {
        let mut inactive = self.program.unit().pieces.iter().flat_map(|piece| &piece.inactive);
        inactive.any(|region| words::declares(region.text(), name))
    }
}

/// A local of the function, used after its block has ended. A name that is used above it too is
/// another thing's.
fn is_stale_local(program: &Program, body: &Body, failure: &Failure) -> bool {
    let is_used_above =
        |end: u32| body.failures.iter().any(|it| it.name == failure.name && it.span.start < end);
    body.locals.iter().any(|local| {
        local.scope.end <= failure.span.start
            && program.name(local.decl) == failure.name
            && !is_used_above(local.scope.end)
    })
}

/// A macro of that name would wreck the generic parameter or the buffer that bears it in the same file.
fn is_declared_beside(program: &Program, body: &Body, failure: &Failure) -> bool {
    let file = |site| program.locate(site).file;
    let mut bearers = program.decls_where(|program, at| {
        let decl = program.decl(at);
        matches!(decl.kind, DeclKind::Generic { .. }) || decl.is_cbuffer_or_tbuffer()
    });
    bearers.any(|it| {
        program.name(it) == failure.name
            && file(program.name_site(it)).path() == file(body.site(failure.span)).path()
    })
}

/// Only constants stand there, such as the size of a group, and builds often choose those.
fn is_in_attribute(at: &Location) -> bool {
    line_around(at.file.text(), at.span).trim_start().starts_with('[')
}

/// Its name is free unless an extension is enabled.
fn comes_with_extension(symbol: &Symbol) -> bool {
    let Symbol::Builtin(row) = symbol else { return false };
    let needs = row.conditions.needs.as_ref();
    needs.is_some_and(|it| it.alternatives().iter().all(|it| !it.extensions.is_empty()))
}

/// Slang's core module keeps taking names that libraries have long defined for themselves.
fn is_recent(program: &Program, symbol: &Symbol) -> bool {
    matches!(symbol, Symbol::Builtin(row) if row.kind == RowKind::Function && program.dialect().typing.core_module_adds_members
   && Catalogue::of(Language::Hlsl).named(row.path).next().is_none())
}

fn has_errors(program: &Program, item: ItemId) -> bool {
    !program.item(item).errors.is_empty()
}

fn is_beside_syntax_error(program: &Program, body: &Body, span: Span) -> bool {
    let item = program.item(body.item());
    let line = line_around(&item.text, span).as_ptr();
    item.errors.iter().any(|error| line_around(&item.text, error.span).as_ptr() == line)
}

fn names_function(program: &Program, body: &Body) -> bool {
    program.has_attribute(program.decl(body.owner.decl), Role::NamesFunction)
}
