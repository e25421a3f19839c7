//! The size of a struct and the offsets of its fields, as the buffers that hold it pack them.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use stagelight_model::{DeclRef, FieldLayout, Instance, Layout, Packing, Program, Type};
use stagelight_platform::{Api, Language, prose};
use stagelight_syntax::ast::AggregateKind;

use crate::markdown::{code, paragraphs, table};

const MOST_ROWS: usize = 64;
const MOST_NESTED_TYPES: usize = 1024;

/// For a struct, a block or one of their fields.
pub fn describe(program: &Program, instance: &Instance) -> Option<String> {
    let decl = program.decl(instance.decl);
    if decl.as_variable().is_some() {
        let layouts = layouts(program, &instance.beside(program.parent(instance.decl)?))?;
        let line = |(packing, layout): &(String, Layout)| {
            let FieldLayout { offset, size, .. } = layout.fields.iter().find(|field| field.decl == instance.decl)?;
            Some(format!("- Offset {offset}, size {size} ({packing})"))
        };
        return Some(layouts.iter().filter_map(line).collect::<Vec<_>>().join("\n"));
    }
    let layouts = layouts(program, instance)?;
    let sizes = prose::all_of(layouts.iter().map(|(packing, layout)| format!("{} bytes ({packing})", layout.size)));
    let columns = layouts.iter().map(|(packing, _)| format!("Offset ({packing})"));
    let header: Vec<_> = ["Field".to_owned()].into_iter().chain(columns).collect();
    let rows = layouts[0].1.fields.iter().enumerate().take(MOST_ROWS).map(|(index, field)| {
        let offsets = layouts.iter().map(|(_, layout)| layout.fields[index].offset.to_string());
        [code(program.name(field.decl))].into_iter().chain(offsets).collect()
    });
    Some(paragraphs([format!("Size: {sizes}"), table(&header, rows)]))
}

/// At least one, each with the names of the packings that give it.
fn layouts(program: &Program, record: &Instance) -> Option<Vec<(String, Layout)>> {
    let packings = match program.decl(record.decl).as_aggregate()?.kind {
        AggregateKind::Block { .. } => block_packings(program, record.decl),
        AggregateKind::Struct => struct_packings(program, record.decl),
        _ => return None,
    };
    let mut layouts: Vec<(String, Layout)> = Vec::new();
    for packing in packings {
        let layout = program.layout(&program.type_of(record), packing).filter(|it| !it.fields.is_empty())?;
        match layouts.iter_mut().find(|(_, own)| (own.size, &own.fields) == (layout.size, &layout.fields)) {
            Some((names, _)) => *names += &format!(", {packing}"),
            None => layouts.push((packing.to_string(), layout)),
        }
    }
    (!layouts.is_empty()).then_some(layouts)
}

/// A struct that no buffer holds is shown with no padding but its scalars'.
fn struct_packings(program: &Program, record: DeclRef) -> Vec<Packing> {
    let mut packings = BTreeSet::new();
    for at in program.decls().filter(|&at| !program.decl(at).is_local) {
        let (decl, ty) = (program.decl(at), || program.type_of(&at.into()));
        let (own, held) = match decl.as_aggregate().map(|aggregate| aggregate.kind) {
            Some(AggregateKind::Block { .. }) => (block_packings(program, at), ty()),
            None if decl.as_variable().is_some() => variable_packings(program, at, ty().innermost()),
            _ => continue,
        };
        if own.iter().any(|it| !packings.contains(it)) && holds(program, held, record) {
            packings.extend(own);
        }
    }
    if packings.is_empty() { vec![Packing::Scalar] } else { packings.into_iter().collect() }
}

fn block_packings(program: &Program, block: DeclRef) -> Vec<Packing> {
    let decl = program.decl(block);
    let named = [("std140", Packing::Std140), ("std430", Packing::Std430), ("scalar", Packing::Scalar)];
    let written = named.into_iter().find(|(name, _)| decl.layout_entry(name).is_some());
    match written {
        Some((_, packing)) => vec![packing],
        None if program.language != Language::Glsl => buffer_packings(program, block, true),
        None if decl.has_modifier("buffer") || decl.layout_entry("push_constant").is_some() => vec![Packing::Std430],
        None => decl.modifier("uniform").map(|_| Packing::Std140).into_iter().collect(),
    }
}

/// How a variable packs its data, and the type of that data.
fn variable_packings(program: &Program, at: DeclRef, ty: &Type) -> (Vec<Packing>, Type) {
    let decl = program.decl(at);
    let is_global =
        program.is_global_variable(at) && program.parent(at).is_none() && program.language != Language::Glsl;
    let is_uniform = is_global && !decl.has_modifier("static") && !decl.has_modifier("groupshared");
    match ty {
        Type::Pointer(target) => (vec![Packing::Scalar], (**target).clone()),
        Type::Builtin(row, arguments) => {
            let is_constant = matches!(row.path, "ConstantBuffer" | "ParameterBlock" | "TextureBuffer");
            let packings = match arguments.get(1).map(|layout| program.display(layout)).as_deref() {
                Some("Std140DataLayout") => vec![Packing::Std140],
                Some("Std430DataLayout") => vec![Packing::Std430],
                Some("ScalarDataLayout") => vec![Packing::Scalar],
                _ if is_constant || row.path.ends_with("StructuredBuffer") => buffer_packings(program, at, is_constant),
                _ => Vec::new(),
            };
            (packings, arguments.first().cloned().unwrap_or_default())
        }
        _ => (if is_uniform { buffer_packings(program, at, true) } else { Vec::new() }, ty.clone()),
    }
}

/// The compilers' defaults for Direct3D and for Vulkan and OpenGL, as far as those are targets.
fn buffer_packings(program: &Program, buffer: DeclRef, is_constant: bool) -> Vec<Packing> {
    let is_pushed =
        ["vk::push_constant", "push_constant"].iter().any(|it| program.decl(buffer).attribute(it).is_some());
    let vulkan = match (program.language, is_constant && !is_pushed) {
        (Language::Hlsl, true) => Packing::RelaxedStd140,
        (Language::Hlsl, false) => Packing::RelaxedStd430,
        (_, true) => Packing::Std140,
        (_, false) => Packing::Std430,
    };
    let direct3d = if is_constant { Packing::ConstantBuffer } else { Packing::Structured };
    let by_api = [(Api::Direct3D.targets(), direct3d), (Api::Vulkan.targets() | Api::OpenGl.targets(), vulkan)];
    by_api
        .into_iter()
        .filter(|(targets, _)| !targets.is_disjoint(program.settings.checked_targets()))
        .map(|it| it.1)
        .collect()
}

fn holds(program: &Program, outer: Type, record: DeclRef) -> bool {
    let (mut pending, mut seen) = (vec![outer], FxHashSet::default());
    while let Some(ty) = pending.pop().filter(|_| seen.len() < MOST_NESTED_TYPES) {
        if ty.innermost().declaration().is_some_and(|decl| seen.insert(decl)) {
            let fields = program.fields(ty.innermost()).into_iter().map(|(_, ty)| ty);
            pending.extend(fields.filter(|ty| program.aggregate_kind(ty.innermost()) == Some(AggregateKind::Struct)));
        }
    }
    seen.contains(&record)
}
