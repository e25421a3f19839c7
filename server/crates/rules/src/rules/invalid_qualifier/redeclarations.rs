//! GLSL lets a shader declare some built-ins again, or add `invariant` to a name, before any use.

use stagelight_analysis::glsl::declared::{Declared, INTERPOLATIONS, MEMORY, Position, Since};
use stagelight_model::{Length, Want};
use stagelight_platform::Row;
use stagelight_syntax::ast::{AggregateKind, Decl, DeclKind};

use crate::prelude::*;

pub fn check(context: &mut Context, at: DeclRef) {
    let (program, decl) = (context.program, context.program.decl(at));
    if program.restrictions() != Restrictions::Glslang {
        return;
    }
    if decl.is_local {
        if matches!(decl.kind, DeclKind::Qualifiers { .. })
            && (decl.has_modifier("invariant") || !decl.layout.is_empty())
        {
            context.report(at.site(decl.span), "this belongs outside any function");
        }
    } else if let DeclKind::Qualifiers { names } = &decl.kind {
        names.iter().for_each(|&name| check_named(context, at, name));
    } else if decl.name.text.starts_with("gl_")
        && let Some(predicate) = Declared::of(program, at).and_then(|it| fault(&it))
    {
        let details = context.report(at, format!("`{}` {predicate}", decl.name.text));
        let members = program
            .children(at)
            .filter(|&it| predicate.contains("members") && is_misfit(program, at, it));
        members.fold(details, |details, it| details.related(it, "this member"));
    }
}

fn check_named(context: &mut Context, at: DeclRef, name: ExprId) {
    let (program, item) = (context.program, context.program.item(at.item));
    let (text, site) = (item.slice(item[name].span), at.site(item[name].span));
    let is_precision = program.decl(at).has_modifier("precision");
    let found = program.lookup(&at.into(), text, Want::Anything);
    let predicate = match program.body(at).map(|it| it.type_of(name)) {
        Some(
            Type::Vector(..)
            | Type::Matrix(..)
            | Type::Array(..)
            | Type::Declared(_)
            | &Type::BOOL
            | &Type::UINT,
        ) if is_precision => "takes no default precision; `float`, `int` and resources do",
        Some(ty)
            if is_precision
                && ty.has_role(Role::Counter)
                && !program.decl(at).has_modifier("highp") =>
        {
            "is always `highp`"
        }
        _ if !is_precision
            && !program.decl(at).modifiers.is_empty()
            && found
                .decls
                .first()
                .is_some_and(|it| program.decl(it.decl).as_function().is_some()) =>
        {
            "is a function, and cannot be qualified"
        }
        _ if program.decl(at).has_modifier("precise")
            && item.errors.is_empty()
            && is_used_above(program, at, text) =>
        {
            "is used above, and cannot be qualified afterwards"
        }
        _ if !is_precision && !found.decls.is_empty() && adds_more(program.decl(at)) => {
            "is declared already, and can only be made `invariant` or `precise`"
        }
        _ if is_precision
            || !program.decl(at).has_modifier("invariant")
            || !item.errors.is_empty() =>
        {
            return;
        }
        _ if found.decls.iter().any(|it| program.decl(it.decl).has_modifier("uniform")) => {
            "is a uniform, and cannot be `invariant`"
        }
        _ if found.decls.iter().any(|it| is_input(program, it.decl))
            || !takes_invariant_inputs(program)
                && found.rows.iter().any(|it| is_builtin_input(it)) =>
        {
            "is an input, and cannot be `invariant`"
        }
        _ if is_used_above(program, at, text) => {
            "is used above, and cannot be qualified afterwards"
        }
        _ => return,
    };
    context.report(site, format!("`{text}` {predicate}"));
}

fn adds_more(line: &Decl) -> bool {
    line.layout.iter().any(|it| it.name.text != "constant_id")
        || INTERPOLATIONS.iter().any(|it| line.has_modifier(it))
}

fn is_input(program: &Program, at: DeclRef) -> bool {
    Declared::of(program, at).is_some_and(|it| {
        it.is(Stage::Vertex, "in") || it.storage == "in" && !takes_invariant_inputs(program)
    })
}

fn takes_invariant_inputs(program: &Program) -> bool {
    Since(420, 300, &[]).is_lacking(program)
        || program.glsl_version().is_none()
        || !program.settings().is_described()
}

fn is_builtin_input(row: &Row) -> bool {
    row.conditions.writes.as_ref().is_some_and(|it| it.alternatives().is_empty())
}

fn is_used_above(program: &Program, at: DeclRef, name: &str) -> bool {
    let above = program
        .items()
        .filter(|&it| program.is_below(at.item, it) && program.item(it).is_function());
    let mut exprs = above.flat_map(|it| &program.item(it).exprs);
    exprs.any(|it| matches!(&it.kind, ExprKind::Name(own) if own == name))
}

fn fault(it: &Declared) -> Option<&'static str> {
    let (program, name) = (it.program, it.decl.name.text.as_str());
    let is_same = |other: &DeclRef| {
        program.name(*other) == name
            && program.parent(*other).is_none()
            && program.is_below(it.at.item, other.item)
    };
    let earlier =
        program.decls_where(|program, at| program.name(at).starts_with("gl_")).filter(is_same);
    let mut earlier = earlier
        .filter_map(|at| Declared::of(program, at))
        .filter(|other| other.storage == it.storage);
    let layouts =
        |it: &Declared| Vec::from_iter(it.decl.layout.iter().map(|entry| entry.name.text.clone()));
    let row = program.catalogue.named(name).next()?;
    match it.position {
        Position::Block if earlier.next().is_some() => Some("is declared again twice"),
        Position::Block => of_block(it),
        Position::Global if matches!(it.ty, Type::Array(..)) => earlier
            .any(|first| matches!(first.ty, Type::Array(_, Length::Known(_))))
            .then_some("has its length already"),
        Position::Member if it.decl.layout.iter().any(|it| it.name.text == "location") => {
            Some("is built in, and has no `location`")
        }
        Position::Member if it.has_any(&MEMORY) => {
            Some("is built in, and takes no memory qualifier")
        }
        Position::Global => match earlier.next() {
            Some(first) if layouts(&first) != layouts(it) => {
                Some("must have the layout that it was first given")
            }
            None if (!it.decl.layout.is_empty()
                || it.storage == "out" && !name.starts_with("gl_Frag"))
                && is_used_above(program, it.at, name) =>
            {
                Some("is used above, and cannot be declared again afterwards")
            }
            _ if name == "gl_FragDepth" && it.storage != "out" => Some("is an output"),
            _ if name == "gl_FragCoord" && it.has_any(&INTERPOLATIONS) => {
                Some("can only be given a layout")
            }
            _ if it.storage == "out" && is_builtin_input(row) => Some("is an input"),
            _ => None,
        },
        _ => None,
    }
}

fn of_block(it: &Declared) -> Option<&'static str> {
    let program = it.program;
    let AggregateKind::Block { instance } = it.decl.as_aggregate()?.kind else { return None };
    let instance = instance.map(|own| program.name(it.at.beside(own)));
    program.catalogue.find(RowKind::Type, &it.decl.name.text)?;
    Some(if it.is(Stage::Fragment, "in") && it.decl.name.text == "gl_PerVertex" {
        "is no block of a fragment shader"
    } else if instance.is_some_and(|name| !name.starts_with("gl_")) {
        "is built in, and so is the name of its instance"
    } else if instance.is_some_and(|name| is_used_above(program, it.at, name))
        || instance.is_none()
            && program.children(it.at).any(|own| is_used_above(program, it.at, program.name(own)))
    {
        "is used above, and cannot be declared again afterwards"
    } else if program.children(it.at).any(|member| !program.name(member).starts_with("gl_")) {
        "is built in, and cannot have other members"
    } else if it.is_arrayed() && !matches!(it.ty, Type::Array(..)) && !it.has_layout("passthrough")
    {
        "must be an array, with an element for each vertex"
    } else if program.children(it.at).any(|member| is_misfit(program, it.at, member)) {
        "is built in, and so are the types of its members"
    } else {
        return None;
    })
}

/// Whether the built-in block has no such member, or has it with another type.
fn is_misfit(program: &Program, block: DeclRef, member: DeclRef) -> bool {
    let own = program
        .catalogue
        .find(RowKind::Type, program.name(block))
        .map(|row| program.builtin_type(row, &[]))
        .unwrap_or_default();
    let row = program.member(&own, program.name(member), Want::Anything).rows.first().copied();
    let wanted = row.map(|row| program.type_of_row(row, &own)).unwrap_or_default();
    let given = program.type_of(&member.into());
    let is_array = |ty: &Type| matches!(ty, Type::Array(..));
    !program.name(member).starts_with("gl_")
        || wanted.innermost().scalar().is_some()
            && (wanted.innermost() != given.innermost()
                || is_array(&wanted) != is_array(&given)
                    && !program.decl(member).has_modifier("perviewNV"))
}
