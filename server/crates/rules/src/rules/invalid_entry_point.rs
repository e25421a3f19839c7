mod geometry;
mod glsl;
mod groups;
mod meshes;
mod nodes;
mod tessellation;
mod varyings;
mod vulkan;

use stagelight_model::{CallKind, Length, Scalar};
use stagelight_platform::catalogue::Direction;

use crate::prelude::*;

pub static RULE: Rule = Rule {
    code: "invalid-entry-point",
    severity: Severity::Error,
    summary: "An entry point's parameters, result or group do not fit its stage.",
    page: "\
A stream is `inout`, a mesh shader's arrays are `out` and match its topology, a patch and a primitive have as many vertices as is declared
elsewhere, derivatives need a group that splits into quads, and Vulkan gives an entry point one block of push constants.

```slang
[shader(\"compute\")] [numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) { result[id.x] = map.Sample(wrap, uv); }   // no 2×2 quads
```",
    checks: &[Check::Entry(check_parameters), Check::Entry(check_whole), Check::Entry(check_push_constants), Check::Entry(glsl::check), Check::Entry(groups::check), Check::Entry(meshes::check), Check::Entry(nodes::check), Check::Entry(vulkan::check), Check::Entry(vulkan::check_locations), Check::Entry(geometry::check), Check::Entry(tessellation::check), Check::Entry(varyings::check)],
};

const PRIMITIVES: [(&str, u32); 5] =
    [("point", 1), ("line", 2), ("triangle", 3), ("lineadj", 4), ("triangleadj", 6)];

fn number(program: &Program, function: DeclRef, attribute: &str, index: usize) -> Option<i64> {
    let value = *program.decl(function).attribute(attribute)?.arguments.get(index)?;
    program.evaluate(program.body(function)?, value, &[])?.as_integer()
}

fn check_parameters(context: &mut Context, entry: &EntryPoint) {
    let program = context.program;
    for at in [entry.function]
        .into_iter()
        .chain(entry.patch_constant_function)
        .flat_map(|it| program.parameters(it))
    {
        if let Some(predicate) = fault(program, entry, at) {
            context.report(at, format!("`{}` {predicate}", program.name(at))).in_entry(entry);
        }
    }
}

fn fault(program: &Program, entry: &EntryPoint, at: DeclRef) -> Option<String> {
    let (decl, ty, direction) =
        (program.decl(at), program.type_of(&at.into()), program.direction(at));
    let is_strict = program.dialect().front_end.checks_attributes;
    let has_mesh_word =
        ["vertices", "indices", "primitives"].iter().any(|it| decl.has_modifier(it));
    let is_mesh_array = entry.stage == Stage::Mesh && has_mesh_word;
    let is_mesh_output = has_mesh_word
        || [Role::MeshVertices, Role::MeshIndices, Role::MeshPrimitives]
            .iter()
            .any(|&it| ty.has_role(it));
    let indices = match &ty {
        Type::Array(element, _) if decl.has_modifier("indices") => Some(&**element),
        _ => ty.held().filter(|_| ty.has_role(Role::MeshIndices)),
    };
    let primitive = PRIMITIVES.iter().find(|it| decl.has_modifier(it.0)).filter(|_| {
        entry.stage == Stage::Geometry && is_strict && !program.has_target_in(Api::Vulkan.targets())
    });
    let semantic = decl
        .as_variable()?
        .semantic
        .as_ref()
        .filter(|it| it.text.to_ascii_lowercase().starts_with("sv_"));
    Some(match (&ty, primitive) {
        _ if program.holds(&ty, |it| it.has_role(Role::NotVarying))
            && !decl.has_modifier("uniform")
            && matches!(entry.stage, Stage::Vertex | Stage::Fragment) =>
        {
            "has a type that cannot pass between stages".into()
        }
        _ if !is_strict && ty.has_role(Role::Stream) && entry.stage != Stage::Geometry => {
            "is a stream, which only a geometry shader has".into()
        }
        _ if !is_strict && is_mesh_output && entry.stage != Stage::Mesh => {
            "is an output that only a mesh shader has".into()
        }
        _ if indices.is_some_and(|it| !are_indices(it))
            && (!is_strict
                || !program.has_target_in(Api::Vulkan.targets())
                    && indices?.scalar() == Some(Scalar::I32)) =>
        {
            "must hold `uint`, `uint2` or `uint3`".into()
        }
        (_, Some((word, _)))
            if program.parameters(entry.function).any(|it| {
                PRIMITIVES.iter().any(|other| {
                    other.0 != *word
                        && program.decl(it).has_modifier(other.0)
                        && program.decl(it).span < decl.span
                })
            }) =>
        {
            format!("is a `{word}`, and an earlier parameter is another primitive")
        }
        (_, Some((word, _))) if program.is_plain_data(&ty) => {
            format!("is a `{word}`, so it must be an array")
        }
        _ if is_mesh_array && direction != Direction::Out && is_strict => "must be `out`".into(),
        _ if decl.has_modifier("payload") && !decl.has_modifier("in") && is_strict => {
            "must be `in`".into()
        }
        (Type::Builtin(row, all), _)
            if is_strict
                && row.has_any_role(Role::InputPatch | Role::OutputPatch)
                && matches!(all.get(1), Some(Type::Value(..1 | 33..)))
                && !program.has_target_in(Api::Vulkan.targets())
                && !program.may_be_for_fxc() =>
        {
            "needs from 1 to 32 control points".into()
        }
        (Type::Array(_, Length::Unsized), _) if is_mesh_array => "needs a length".into(),
        (Type::Array(_, Length::Known(length)), Some((word, wanted))) if length != wanted => {
            format!("is a `{word}`, which has {wanted} vertices")
        }
        (Type::Array(element, _), _)
            if is_mesh_array && is_strict && decl.has_modifier("indices") =>
        {
            let attribute = program.decl(entry.function).attribute("outputtopology")?;
            let topology = program.attribute_text(entry.function, attribute)?;
            let wanted = PRIMITIVES.iter().find(|it| it.0 == topology && it.1 > 1)?.1;
            element.components().filter(|&it| it != wanted)?;
            format!("needs {wanted} indices for each `{topology}`")
        }
        (Type::Builtin(_, arguments), _) if entry.stage == Stage::Hull && is_strict => {
            let of_entry = || {
                program
                    .parameter_types(&entry.function.into())
                    .into_iter()
                    .find(|it| it.has_role(Role::InputPatch))
            };
            let wanted = match of_entry() {
                _ if ty.has_role(Role::OutputPatch) => {
                    number(program, entry.function, "outputcontrolpoints", 0)?
                }
                Some(Type::Builtin(_, own))
                    if ty.has_role(Role::InputPatch)
                        && let Some(&Type::Value(count)) = own.get(1) =>
                {
                    count
                }
                _ => return None,
            };
            arguments.get(1).filter(|it| matches!(it, Type::Value(count) if *count != wanted))?;
            format!("must have {wanted} control points, as the hull shader does")
        }
        _ if program.is_enum(&ty) && program.dialect().front_end.types_system_values => {
            format!("is an enum, and `{}` needs a number", semantic?.text)
        }
        _ => return None,
    })
}

fn are_indices(ty: &Type) -> bool {
    matches!(ty, Type::Scalar(Scalar::U32) | Type::Vector(Scalar::U32, 2 | 3)) || ty.is_open()
}

fn check_whole(context: &mut Context, entry: &EntryPoint) {
    let (program, function) = (context.program, entry.function);
    let front_end = &program.dialect().front_end;
    let has = |word, role| {
        program.parameters(function).any(|it| {
            program.decl(it).has_modifier(word) || program.type_of(&it.into()).has_role(role)
        })
    };
    let outputs = [has("vertices", Role::MeshVertices), has("indices", Role::MeshIndices)];
    let result = program.type_of(&function.into());
    let predicate = match () {
        () if entry.stage == Stage::Mesh
            && (outputs[0] != outputs[1]
                || !outputs[0] && has("primitives", Role::MeshPrimitives)) =>
        {
            "needs both `vertices` and `indices`"
        }
        () if front_end.has_capabilities
            && entry.stage == Stage::Mesh
            && outputs == [false; 2]
            && program.is_sound()
            && program.parameter_types(&function.into()).iter().all(Type::is_settled)
            && !program.catalogue.is_extended() =>
        {
            "needs both `vertices` and `indices`"
        }
        () if front_end.has_capabilities
            && entry.stage == Stage::Geometry
            && !has("", Role::Stream)
            && program.parameter_types(&function.into()).iter().all(Type::is_settled)
            && !program.catalogue.is_extended() =>
        {
            "needs a stream to write to"
        }
        () if program.restrictions() == Restrictions::Dxc
            && let Some(other) = entry.patch_constant_function
            && calls(program, function, other) =>
        {
            "cannot call its patch constant function"
        }
        () if program.restrictions() == Restrictions::Dxc
            && number(program, function, "outputcontrolpoints", 0).is_some_and(|it| it > 32) =>
        {
            "may have 32 control points at most"
        }
        () if program.restrictions() == Restrictions::Dxc
            && entry.patch_constant_function.is_some_and(|it| calls(program, it, function)) =>
        {
            "cannot be called by its patch constant function"
        }
        () if program.restrictions() == Restrictions::Dxc
            && entry.patch_constant_function.is_some_and(|it| !is_defined(program, it)) =>
        {
            "has a patch constant function with no body"
        }
        () if program.restrictions() == Restrictions::Dxc && has_namesake(program, entry) => {
            "is the name of two entry points"
        }
        () if program.restrictions() == Restrictions::Dxc
            && !clips_by_globals(program, function) =>
        {
            "must name globals as its clip planes"
        }
        () if program.holds(&result, |it| it.has_role(Role::NotVarying)) => {
            "returns a type that cannot pass between stages"
        }
        () if program.restrictions() == Restrictions::Dxc
            && program
                .parameter_types(&function.into())
                .iter()
                .filter(|it| it.has_role(Role::InputPatch))
                .count()
                > 1 =>
        {
            "can take only one `InputPatch`"
        }
        () if front_end.has_capabilities && matches!(result, Type::Array(..)) => {
            "cannot return an array"
        }
        () if front_end.has_capabilities
            && (program.holds(&result, Type::is_resource)
                || result.has_role(Role::Stream)
                || result.has_role(Role::MeshVertices)
                || result.has_role(Role::MeshIndices)) =>
        {
            "cannot return a resource or an output object"
        }
        () => return,
    };
    let details = context.report(function, format!("`{}` {predicate}", entry.name)).in_entry(entry);
    let blamed = [
        ("control points", "outputcontrolpoints"),
        ("patch constant", "patchconstantfunc"),
        ("clip", "clipplanes"),
    ]
    .into_iter()
    .find(|it| predicate.contains(it.0));
    if let Some(attribute) = blamed.and_then(|it| program.decl(function).attribute(it.1)) {
        details.related(function.site(attribute.span), "set here");
    }
}
fn clips_by_globals(program: &Program, function: DeclRef) -> bool {
    let Some(planes) = program.decl(function).attribute("clipplanes") else {
        return true;
    };
    let is_computed = |&it: &ExprId| {
        matches!(
            program.item(function.item)[it].kind,
            ExprKind::Integer { .. }
                | ExprKind::Float { .. }
                | ExprKind::Binary { .. }
                | ExprKind::Call { .. }
        )
    };
    !planes.arguments.iter().any(is_computed)
}

fn is_defined(program: &Program, function: DeclRef) -> bool {
    let defined = program.definition(&function.into()).decl;
    program.decl(defined).as_function().is_some_and(|it| it.body.is_some()) || !program.is_sound()
}

/// A library exports its entry points by their bare names.
fn has_namesake(program: &Program, entry: &EntryPoint) -> bool {
    let is_marked = |at: DeclRef| {
        program.decl(at).attribute("shader").is_some()
            && program.decl(at).as_function().is_some_and(|it| it.body.is_some())
    };
    let mut earlier = program.globals_named(&entry.name).take_while(|&it| it != entry.function);
    is_marked(entry.function)
        && earlier.any(|it| {
            is_marked(it)
                && program.parent(it) == program.parent(entry.function)
                && !program.are_spelled_alike(&it.into(), &entry.function.into())
        })
}

fn calls(program: &Program, caller: DeclRef, callee: DeclRef) -> bool {
    program.body(caller).is_some_and(|body| body.calls.iter().any(|it| it.callee.decl == callee))
}

fn check_push_constants(context: &mut Context, entry: &EntryPoint) {
    let program = context.program;
    let is_pushed = |program: &Program, at| {
        let decl = program.decl(at);
        program.has_attribute(decl, Role::PushConstant)
            && !program.has_attribute(decl, Role::ShaderRecord)
            && decl.layout_entry("bank").is_none()
    };
    if program.decls_where(is_pushed).nth(1).is_none() {
        return;
    }
    let calls = entry
        .reach(program)
        .bodies()
        .flat_map(|body| &body.calls)
        .filter(|it| it.kind == CallKind::Reference);
    // glslang and DXC count those that are not used too.
    let counts_all = matches!(program.restrictions(), Restrictions::Glslang | Restrictions::Dxc);
    let mut used = calls
        .filter_map(|call| program.ancestors(call.callee.decl).find(|&it| is_pushed(program, it)))
        .chain(program.decls_where(is_pushed).filter(|_| counts_all));
    let Some(first) = used.next() else { return };
    if let Some(second) = used.find(|it| it.item != first.item) {
        let message =
            format!("`{}` has two blocks of push constants; {TARGETS} allows one", entry.name);
        context
            .report(second, message)
            .in_entry(entry)
            .on(Api::Vulkan.targets())
            .related(first, "the other is here")
            .related(
                second.site(Span::empty_at(program.decl(second).span.start)),
                "declared from here",
            )
            .needs_one_branch();
    }
}

#[cfg(test)]
mod tests;
