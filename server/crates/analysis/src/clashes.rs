//! Declarations outside functions that cannot share their name with an earlier one.

use stagelight_model::{DeclRef, Length, Program, Type, Want};
use stagelight_platform::Restrictions;
use stagelight_platform::catalogue::Direction;
use stagelight_source::{Span, lexemes};
use stagelight_syntax::ast::{AggregateKind, Decl, DeclId, DeclKind};

use crate::globals::is_block;
use crate::glsl::stages::is_reference;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clash {
    Name,
    SecondBody,
    /// Two functions that differ in this alone.
    Result,
    Directions,
}

pub fn earlier_clash(program: &Program, at: DeclRef) -> Option<(DeclRef, Clash)> {
    let (decl, parent) = (program.decl(at), program.parent(at));
    let is_named = !decl.name.text.is_empty() && !decl.name.text.starts_with("gl_");
    // `const int S::COUNT = 4;`
    let is_members_value = || {
        let before = program.signature(at.item).text.get(..decl.name.span.start as usize);
        decl.as_variable().is_some() && before.is_some_and(|it| it.trim_end().ends_with("::"))
    };
    let holder = parent.map(|it| program.decl(it).as_aggregate().map(|it| it.kind));
    let rivals: Vec<_> = match holder {
        _ if decl.is_local || !is_named || is_members_value() => return None,
        None | Some(Some(AggregateKind::Namespace | AggregateKind::Block { instance: None })) => {
            program.globals_named(&decl.name.text).take_while(|&it| it != at).collect()
        }
        Some(Some(AggregateKind::Enum { is_scoped: false }))
            if program.dialect().typing.has_specializations
                && program.parent(parent?).is_none() =>
        {
            let is_unscoped = |it: &DeclRef| {
                program.parent(*it).is_none_or(|it| {
                    program
                        .decl(it)
                        .as_aggregate()
                        .is_some_and(|it| it.kind == AggregateKind::Enum { is_scoped: false })
                })
            };
            program
                .globals_named(&decl.name.text)
                .take_while(|&it| it != at)
                .filter(is_unscoped)
                .collect()
        }
        Some(Some(AggregateKind::Extension { .. })) => program
            .children(parent?)
            .take_while(|&it| it != at)
            .filter(|&it| program.name(it) == decl.name.text)
            .collect(),
        Some(None) => return None,
        Some(Some(_)) => {
            let members =
                program.member(&program.type_of(&parent?.into()), &decl.name.text, Want::Anything);
            let own =
                members.decls.iter().map(|it| it.decl).filter(|&it| program.parent(it) == parent);
            own.take_while(|&it| it != at).collect()
        }
    };
    // Far more than any sound program has.
    const MOST_COMPARED: usize = 64;
    let mut rivals =
        rivals.into_iter().rev().take(MOST_COMPARED).filter(|&it| share_scope(program, it, at));
    rivals.find_map(|earlier| Some((earlier, clash(program, earlier, at)?)))
}

fn share_scope(program: &Program, one: DeclRef, other: DeclRef) -> bool {
    let home = |at| program.ancestors(at).skip(1).find_map(|it| program.namespace_path(it));
    let block = |at| program.parent(at).filter(|&it| is_block(program.decl(it)));
    let blocks_are_scopes = program.dialect().modules.has_modules;
    let is_type = |it: &Decl| is_reference(it) || it.layout_entry("buffer_type").is_some();
    let is_in_type = |at| block(at).is_some_and(|it| is_type(program.decl(it)));
    let blocks_are_scopes = blocks_are_scopes || is_in_type(one) || is_in_type(other);
    home(one) == home(other)
        && (one.item == other.item || program.module_of(one) == program.module_of(other))
        && (!blocks_are_scopes || block(one) == block(other))
}

fn clash(program: &Program, earlier: DeclRef, later: DeclRef) -> Option<Clash> {
    let (first, second) = (program.decl(earlier), program.decl(later));
    let is_linked =
        |it: &Decl| ["extern", "export", "subroutine"].iter().any(|word| it.has_modifier(word));
    let is_sound = |at: DeclRef| program.item(at.item).errors.is_empty();
    if !first.generics.is_empty()
        && header(program, earlier).is_some_and(|it| Some(it) == header(program, later))
    {
        return Some(Clash::SecondBody);
    }
    if [first, second].iter().any(|it| {
        !it.generics.is_empty()
            && (it.as_aggregate().is_none()
                || program.dialect().typing.has_specializations
                    && head(program, earlier) != head(program, later))
            || is_linked(it)
    }) || !is_sound(earlier)
        || !is_sound(later)
    {
        return None;
    }
    let typing = &program.dialect().typing;
    let is_clash = match (&first.kind, &second.kind) {
        (DeclKind::Function(_), DeclKind::Function(_)) => {
            return overload_clash(program, earlier, later);
        }
        // GLSL may give an array its length afterwards.
        (DeclKind::Variable(_), DeclKind::Variable(_)) if !typing.globals_share_names => {
            typing.narrows_scalars
                || !matches!(program.type_of(&earlier.into()), Type::Array(_, Length::Unsized))
                || program.type_of(&earlier.into()).element()
                    != program.type_of(&later.into()).element()
        }
        (DeclKind::Aggregate(one), DeclKind::Aggregate(other)) => match (one.kind, other.kind) {
            (AggregateKind::Block { .. }, AggregateKind::Block { .. }) => {
                let sides = ["in", "out", "uniform", "buffer"];
                one.braces.and(other.braces).is_some()
                    && sides.iter().any(|it| first.has_modifier(it) && second.has_modifier(it))
            }
            (
                AggregateKind::Struct | AggregateKind::Interface | AggregateKind::Enum { .. },
                AggregateKind::Struct | AggregateKind::Interface | AggregateKind::Enum { .. },
            ) => {
                one.braces.and(other.braces).is_some()
                    && head(program, earlier) == head(program, later)
            }
            _ => false,
        },
        (DeclKind::Aggregate(ty), DeclKind::Variable(_) | DeclKind::Function(_))
        | (DeclKind::Variable(_) | DeclKind::Function(_), DeclKind::Aggregate(ty)) => {
            match ty.kind {
                AggregateKind::Block { .. } => typing.redeclares_builtins,
                AggregateKind::Namespace => typing.narrows_scalars,
                kind => kind == AggregateKind::Struct && !typing.functions_hide_types,
            }
        }
        (
            DeclKind::Variable(_) | DeclKind::EnumCase { .. },
            DeclKind::Function(_) | DeclKind::EnumCase { .. },
        )
        | (DeclKind::Function(_) | DeclKind::EnumCase { .. }, DeclKind::Variable(_)) => {
            !typing.globals_share_names
                && (program.parent(earlier) == program.parent(later) || !typing.has_lambdas)
        }
        (DeclKind::Alias { .. }, DeclKind::Aggregate(ty))
        | (DeclKind::Aggregate(ty), DeclKind::Alias { .. }) => {
            typing.has_lambdas && ty.kind == AggregateKind::Struct && earlier.item != later.item
        }
        (DeclKind::Variable(_), DeclKind::Property { .. })
        | (DeclKind::Property { .. }, DeclKind::Variable(_)) => program.parent(later).is_some(),
        (DeclKind::AssociatedType { .. }, DeclKind::AssociatedType { .. }) => true,
        (DeclKind::Alias { .. }, DeclKind::Alias { .. }) => {
            let [one, other] = [earlier, later].map(|it| program.type_of(&it.into()));
            typing.has_lambdas || one != other && one.is_settled() && other.is_settled()
        }
        _ => false,
    };
    is_clash.then_some(Clash::Name)
}

fn overload_clash(program: &Program, earlier: DeclRef, later: DeclRef) -> Option<Clash> {
    let (one, other) = (earlier.into(), later.into());
    let (first, second) = (program.decl(earlier), program.decl(later));
    let (before, after) = (first.as_function()?, second.as_function()?);
    // These choose among bodies by target, or by the value that a method is called on.
    let is_marked = |it: &Decl| {
        it.attributes.iter().any(|it| it.name.text.starts_with("__") || it.name.text == "require")
            || it.modifiers.iter().any(|it| it.text.starts_with("__") || it.text == "const")
    };
    if before.parameters.len() != after.parameters.len()
        || before.qualifier.or(after.qualifier).is_some()
        || is_marked(first)
        || is_marked(second)
        || first.name.text == "operator"
        || first.name.text == "__init"
        || first.has_modifier("static") != second.has_modifier("static")
            && program.restrictions() != Restrictions::Slangc
        || !program.parameter_types(&one).iter().all(Type::is_settled)
        || !program.are_spelled_alike(&one, &other)
    {
        return None;
    }
    let passing = |at| (program.direction(at), program.decl(at).has_modifier("const"));
    let directions = |function| program.parameters(function).map(passing);
    let results = [program.type_of(&one), program.type_of(&other)];
    let is_slang = program.dialect().modules.has_modules;
    let differ = || directions(earlier).zip(directions(later));
    if !program.dialect().typing.narrows_scalars && differ().any(|(one, other)| one != other) {
        Some(Clash::Directions)
    } else if differ().any(|(one, other)| {
        if is_slang {
            (one.0 == Direction::In) != (other.0 == Direction::In)
        } else {
            one.0 != other.0
        }
    }) {
        None
    } else if before.body.or(after.body).is_none()
        && program.restrictions() == Restrictions::Dxc
        && program
            .parent(later)
            .is_some_and(|it| program.namespace_path(it).is_none() && !is_block(program.decl(it)))
    {
        Some(Clash::Name)
    } else if before.body.and(after.body).is_some() {
        Some(Clash::SecondBody)
    } else {
        (results[0] != results[1] && results.iter().all(Type::is_settled)).then_some(Clash::Result)
    }
}

/// The words of a function's definition before its body, less the names of what it declares.
fn header(program: &Program, at: DeclRef) -> Option<Vec<&str>> {
    const NUMBERS: [&str; 4] = ["#0", "#1", "#2", "#3"];
    let (decl, item) = (program.decl(at), program.item(at.item));
    let function = decl.as_function()?;
    let text = item.slice(Span::new(decl.span.start, item[function.body?].span.start));
    let is_named = |&it: &DeclId, word: &str| item[it].name.text == word;
    let words = lexemes(text).into_iter().map(|it| it.text);
    let words = words.filter(|word| !function.parameters.iter().any(|it| is_named(it, word)));
    Some(
        words
            .map(|word| {
                decl.generics
                    .iter()
                    .zip(NUMBERS)
                    .find(|it| is_named(it.0, word))
                    .map_or(word, |it| it.1)
            })
            .collect(),
    )
}

/// The arguments that a template's specialisation is for.
fn head(program: &Program, at: DeclRef) -> Option<&str> {
    let (decl, item) = (program.decl(at), program.item(at.item));
    let text = item.slice(Span::new(decl.name.span.end, decl.as_aggregate()?.braces?.start)).trim();
    text.starts_with('<').then_some(text).filter(|_| program.dialect().typing.has_specializations)
}
