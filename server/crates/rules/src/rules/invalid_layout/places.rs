//! Which declarations each layout may stand on.

use stagelight_analysis::glsl::declared::{Declared, Position, is_es};
use stagelight_model::Scalar;
use stagelight_platform::Row;

use crate::prelude::*;

pub fn fault(it: &Declared, row: &'static Row) -> Option<&'static str> {
    use Position::*;
    let sides = Vec::from_iter(row.conditions.words("in"));
    let is_descriptor = it.has_layout("descriptor_heap")
        || it.has_layout("buffer_type")
        || it.storage.ends_with("heap");
    match it.position {
        Global | Block if row.path == "descriptor_heap" => heap_fault(it),
        _ if is_descriptor => None,
        Global | Block if it.storage.starts_with("hitAttribute") => {
            Some("does not apply to hit attributes")
        }
        Parameter | Local | Field | Function if !it.has("subroutine") => {
            Some("belongs on a global, a block or a block's member")
        }
        Defaults if sides.is_empty() => default_fault(it, row),
        Defaults
            if it.program.stage() == Some(Stage::Geometry)
                && it.storage == "out"
                && matches!(row.path, "lines" | "triangles") =>
        {
            Some("is an input; a geometry shader writes strips")
        }
        Defaults if sides == ["none"] => {
            (!it.storage.is_empty()).then_some("takes no storage qualifier")
        }
        Defaults => (!sides.contains(&it.storage))
            .then_some("stands on the wrong side: change `in` and `out`"),
        _ if !sides.is_empty() => Some("must stand alone, with no variable"),
        _ if row.has_role(Role::Format) => format_fault(it, row),
        _ => variable_fault(it, row.path),
    }
}

fn heap_fault(it: &Declared) -> Option<&'static str> {
    let is_combined =
        matches!(it.ty.innermost(), Type::Builtin(row, _) if row.has_role(Role::CombinedSampler));
    Some(match it.ty {
        _ if is_combined => "takes a texture and a sampler apart, and not combined",
        Type::Array(..) | Type::Unknown => return None,
        _ => "belongs on an array",
    })
}

fn default_fault(it: &Declared, row: &Row) -> Option<&'static str> {
    let is_for_one = [
        "binding",
        "location",
        "component",
        "index",
        "offset",
        "align",
        "xfb_offset",
        "constant_id",
        "buffer_reference",
    ];
    if is_for_one.contains(&row.path) || row.has_any_role(Role::PushConstant | Role::ShaderRecord) {
        Some("cannot be a default; it needs a declaration")
    } else {
        variable_fault(it, row.path)
    }
}

fn variable_fault(it: &Declared, name: &str) -> Option<&'static str> {
    use Position::*;
    let is_in_buffer = matches!(it.storage, "uniform" | "buffer" | "shared")
        || it.has("taskNV")
        || it.storage.starts_with("tileImage");
    let is_block = it.position == Block;
    let is_plain =
        it.ty.innermost().scalar().is_some() || it.is_struct() && !it.holds(Type::is_resource);
    let is_attachment =
        matches!(it.ty.innermost(), Type::Builtin(row, _) if row.has_role(Role::InputAttachment));
    let is_of_block = it.position == Member
        && it
            .program
            .parent(it.at)
            .is_some_and(|block| it.program.decl(block).has_modifier("taskNV"));
    Some(match name {
        "location" if matches!(it.storage, "" | "const" | "shared") => {
            "needs a variable that is `in`, `out` or `uniform`"
        }
        "location"
            if it.position != Global
                && !it.is_varying()
                && matches!(it.storage, "uniform" | "buffer") =>
        {
            "does not apply to a buffer or its members"
        }
        "location"
            if it.storage.starts_with("taskPayload")
                || it.ty.innermost().has_role(Role::Counter) =>
        {
            "does not apply to a task's payload or a counter"
        }
        "offset" | "align"
            if it.position == Member && is_packed_freely(it)
                || is_block && (it.has_layout("shared") || it.has_layout("packed")) =>
        {
            "needs a block that is `std140`, `std430` or `scalar`"
        }
        "component" | "index"
            if !it.has_layout("location") && it.position == Global && !it.is_builtin() =>
        {
            "needs a `location` beside it"
        }
        "component" => return component_fault(it),
        "index" if it.storage != "out" && !it.has("subroutine") => "belongs on an output",
        "binding" if !is_in_buffer && !it.has_layout("tile_attachmentQCOM") => {
            "needs a `uniform` or a `buffer`"
        }
        "binding" if it.position == Member || it.position == Global && is_plain => {
            "needs a block, a sampler, an image or a counter"
        }
        "binding" | "set" if it.has_layout("push_constant") => "does not apply to push constants",
        "binding" | "set"
            if it.has_layout("shaderRecordEXT") || it.has_layout("shaderRecordNV") =>
        {
            "does not apply to a shader record"
        }
        "stream" | "xfb_buffer" | "xfb_offset" | "xfb_stride" if it.storage != "out" => {
            "belongs on an output"
        }
        "stream" | "xfb_buffer"
            if it.position == Member
                && it.layout_value(name)?
                    != Declared::of(it.program, it.program.parent(it.at)?)?
                        .layout_value(name)? =>
        {
            "must be that of the block"
        }
        "xfb_offset" | "xfb_stride"
            if it.layout_value(name)? % 4 != 0
                && it.holds(|ty| ty.scalar().is_some_and(|it| it.bits() >= 32)) =>
        {
            "must be a multiple of 4"
        }
        "xfb_offset"
            if it.layout_value(name)? % 8 != 0
                && it.holds(|ty| ty.scalar().is_some_and(|it| it.bits() == 64)) =>
        {
            "must be a multiple of 8"
        }
        "std140" | "std430" | "scalar" | "packed" | "shared" | "row_major" | "column_major"
        | "offset" | "align"
            if !is_in_buffer && !is_of_block =>
        {
            "belongs on a `uniform` or `buffer` block"
        }
        "std140" | "std430" | "scalar" | "packed" | "shared"
            if matches!(it.position, Global | Member) =>
        {
            "belongs on a whole block"
        }
        "row_major" | "column_major" | "align" if it.position == Global => {
            "belongs on a block or its members"
        }
        "offset" if is_block || it.position == Global && (is_plain || it.ty.is_resource()) => {
            "belongs on a block's member or a counter"
        }
        "std430"
            if it.storage == "uniform"
                && !it.has_layout("push_constant")
                && !it.program.may_enable("GL_EXT_scalar_block_layout") =>
        {
            "needs a `buffer`, or `GL_EXT_scalar_block_layout`"
        }
        "push_constant" if !is_block || it.storage != "uniform" => "belongs on a `uniform` block",
        "push_constant" if matches!(it.ty, Type::Array(..)) => "cannot stand on an array",
        "buffer_reference" | "shaderRecordEXT" | "shaderRecordNV"
            if !is_block || it.storage != "buffer" =>
        {
            "belongs on a `buffer` block"
        }
        "bank" | "member_offset" if !it.has_layout("push_constant") && it.position != Member => {
            "belongs on push constants"
        }
        "descriptor_stride" => "needs `descriptor_heap` beside it",
        "input_attachment_index" if !is_attachment && it.ty.is_settled() => {
            "belongs on a `subpassInput`"
        }
        "constant_id"
            if it.storage != "const"
                || !matches!(it.ty, Type::Scalar(_) | Type::Unknown)
                    && !it.ty.has_role(Role::ExtensionNumber) =>
        {
            "belongs on a `const` scalar"
        }
        "origin_upper_left" | "pixel_center_integer" if it.decl.name.text != "gl_FragCoord" => {
            "belongs on `gl_FragCoord`"
        }
        "depth_any" | "depth_greater" | "depth_less" | "depth_unchanged"
            if it.position == Global && it.decl.name.text != "gl_FragDepth" =>
        {
            "belongs on `gl_FragDepth`"
        }
        _ => return None,
    })
}

fn is_packed_freely(member: &Declared) -> bool {
    let block = member.program.parent(member.at).map(|it| member.program.decl(it));
    block.is_some_and(|it| it.layout_entry("shared").or(it.layout_entry("packed")).is_some())
}

fn component_fault(it: &Declared) -> Option<&'static str> {
    let (first, ty) = (it.layout_value("component")?, it.ty.innermost());
    let width = if ty.scalar() == Some(Scalar::F64) { 2 } else { 1 };
    Some(match ty {
        Type::Matrix(..) | Type::Declared(_) => "does not apply to a matrix, a struct or a block",
        _ if first + i64::from(ty.components()?) * width > 4 => {
            "puts the value past its location's four components"
        }
        _ if first % width != 0 => "must be even for a `double`",
        _ => return None,
    })
}

fn format_fault(it: &Declared, format: &Row) -> Option<&'static str> {
    if !it.ty.innermost().is_settled()
        || it.program.has_bindless_handles()
        || format.path.starts_with("size")
    {
        return None;
    }
    let image = match it.ty.innermost() {
        Type::Builtin(row, _)
            if row.has_any_role(Role::StorageImage | Role::StorageTexelBuffer) =>
        {
            row.path
        }
        _ => return Some("is a format, and belongs on an image"),
    };
    // Both spell the kind of their numbers: `uimage2D` and `r32ui`, `iimage2D` and `r32i`.
    let of_image = (image.starts_with('u'), image.starts_with('i') && !image.starts_with("image"));
    let of_format =
        (format.path.ends_with("ui"), format.path.ends_with('i') && !format.path.ends_with("ui"));
    Some(match () {
        () if of_image != of_format => "holds another kind of number than the image's type does",
        () if is_es(it.program)
            && !format.path.starts_with("r32")
            && !it.has_any(&["readonly", "writeonly"]) =>
        {
            "needs `readonly` or `writeonly` in GLSL ES"
        }
        () => return None,
    })
}
