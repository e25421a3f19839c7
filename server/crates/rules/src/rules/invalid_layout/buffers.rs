//! Variables that share a buffer by their layouts: atomic counters, and transform feedback.

use std::ops::Range;

use stagelight_analysis::glsl::declared::{Declared, Position};
use stagelight_model::Length;

use crate::prelude::*;

/// More are not compared, as no device has them.
const MOST_VARIABLES: usize = 256;

pub fn check(context: &mut Context) {
    let program = context.program;
    if program.restrictions() != Restrictions::Glslang {
        return;
    }
    let placed = program.decls_where(|program, at| {
        let decl = program.decl(at);
        ["offset", "xfb_offset", "xfb_stride"].iter().any(|it| decl.layout_entry(it).is_some())
    });
    let placed = placed.filter_map(|at| Declared::of(program, at));
    let placed = placed.filter(|it| it.position != Position::Member || it.storage == "out");
    let placed: Vec<_> = placed.take(MOST_VARIABLES).collect();
    for (index, it) in placed.iter().enumerate() {
        let Some(buffer) = buffer_of(it) else { continue };
        if let Some(message) = own_fault(it) {
            context.report(it.at.site(it.decl.span), message);
            continue;
        }
        let mut others = placed[..index].iter().filter(|it| buffer_of(it) == Some(buffer));
        let Some((other, predicate)) = others.find_map(|other| Some((other, clash(it, other)?)))
        else {
            continue;
        };
        let site = it.at.site(it.decl.span);
        context.report(site, predicate).related(other.at.site(other.decl.span), "set here");
    }
}

fn buffer_of(it: &Declared) -> Option<(bool, i64)> {
    let is_counter = it.ty.innermost().has_role(Role::Counter);
    if is_counter {
        return Some((true, it.layout_value("binding")?));
    }
    let (program, name) = (it.program, "xfb_buffer");
    let holders = program.ancestors(it.at).filter_map(|at| Declared::of(program, at));
    let mut defaults = program.decls_where(|program, at| {
        let decl = program.decl(at);
        decl.name.text.is_empty() && decl.layout_entry("xfb_buffer").is_some()
    });
    match holders.into_iter().find(|it| it.has_layout(name)) {
        Some(holder) => Some((false, holder.layout_value(name)?)),
        None => (it.storage == "out" && defaults.next().is_none()).then_some((false, 0)),
    }
}

fn own_fault(it: &Declared) -> Option<&'static str> {
    let is_unsized = matches!(it.ty, Type::Array(_, Length::Unsized)) && !it.is_builtin();
    if is_unsized && it.has_layout("xfb_offset") && !it.is_arrayed() {
        return Some("an array that is captured needs a length");
    }
    (bytes(it)?.end > it.layout_value("xfb_stride")?).then_some("this ends past its `xfb_stride`")
}

fn clash(one: &Declared, other: &Declared) -> Option<&'static str> {
    let [stride, earlier] = [one, other].map(|it| it.layout_value("xfb_stride"));
    if stride.zip(earlier).is_some_and(|(stride, earlier)| stride != earlier) {
        return Some("a buffer has one `xfb_stride`");
    }
    let (one, other) = (bytes(one)?, bytes(other)?);
    (one.start < other.end && other.start < one.end)
        .then_some("this overlaps an earlier variable in its buffer")
}

fn bytes(it: &Declared) -> Option<Range<i64>> {
    let start = it.layout_value("xfb_offset").or(it.layout_value("offset"))?;
    Some(start..start.checked_add(size(&it.ty)?)?)
        .filter(|_| it.position != Position::Block && !it.is_arrayed())
}

fn size(ty: &Type) -> Option<i64> {
    match ty {
        Type::Array(element, Length::Known(length)) => size(element)?.checked_mul((*length).into()),
        _ if ty.has_role(Role::Counter) => Some(4),
        _ => Some((ty.components()? * ty.scalar()?.bits() / 8).into()),
    }
}
