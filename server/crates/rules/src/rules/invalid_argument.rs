mod barriers;
mod generated;
mod glsl;
mod hlsl;
mod slang;

use stagelight_model::{Answer, Symbol};

use crate::prelude::*;

pub static RULE: Rule = Rule {
    code: "invalid-argument",
    severity: Severity::Error,
    summary: "A built-in gets an argument of the right type that it still cannot take.",
    page: "\
A texel offset is a constant from -8 to 7, a gathered component and a cluster's size are constants too, an atomic works on shared memory
or a buffer, and only an input can be interpolated again.

```glsl
uint count = 0;
atomicAdd(count, 1u);   // `count` is a local
```",
    checks: &[Check::Body(check), Check::Body(glsl::check_calls), Check::Body(slang::check), Check::Body(hlsl::check_instructions), Check::Entry(hlsl::check_entry), Check::Entry(generated::check)],
};

fn check(context: &mut Context, body: &Body) {
    let program = context.program;
    for used in body.uses.iter().filter(|it| !it.arguments.is_empty()) {
        let fault = of_constants(program, body, used)
            .or_else(|| of_memory(program, body, used))
            .or_else(|| glsl::fault(program, body, used))
            .or_else(|| hlsl::fault(program, body, used));
        if let Some((argument, predicate)) =
            fault.filter(|_| program.item(body.item()).errors.is_empty())
        {
            let site = body.site(program.item(body.item())[argument].span);
            context.report(site, format!("`{}` {predicate}", used.row.name()));
        }
    }
}

type Fault = (ExprId, &'static str);

fn of_constants(program: &Program, body: &Body, used: &Use) -> Option<Fault> {
    let front_end = &program.dialect().front_end;
    let is_computed =
        |it| front_end.checks_whole_file && program.is_constant(body, it) == Answer::No;
    let value = |it| program.evaluate(body, it, &[]).and_then(|it| it.as_integer());
    let on_texture = used.receiver.is_resource() || body.type_of(used.arguments[0]).is_resource();
    if let Some(offset) = used
        .argument("offset")
        .filter(|&it| body.type_of(it).scalar().is_some_and(|it| it.is_integer()))
        .filter(|_| on_texture && !used.row.has_role(Role::DynamicOffset) && is_texture(body, used))
    {
        let components = match &program.item(body.item())[offset].kind {
            ExprKind::Call { callee, arguments } if body.is_type(*callee) => &arguments[..],
            _ => &[offset][..],
        };
        if is_computed(offset)
            && !program.may_enable("GL_EXT_texture_offset_non_const")
            && !program.may_enable("GL_NV_gpu_shader5")
        {
            return Some((offset, "needs a constant offset"));
        } else if !front_end.checks_generated_code_only
            && !program.chosen_targets().is_empty()
            && (front_end.checks_whole_file || !program.has_target_in(Api::Vulkan.targets()))
            && components.iter().filter_map(|&it| value(it)).any(|it| !(-8..8).contains(&it))
        {
            return Some((offset, "needs an offset from -8 to 7"));
        }
    }
    if !front_end.checks_whole_file {
        return None;
    }
    let constant = ["offsets", "comp", "component", "clusterSize", "committed", "dimension"]
        .into_iter()
        .filter_map(|it| used.argument(it))
        .find(|&it| is_computed(it));
    let component = used
        .argument("comp")
        .or(used.argument("component"))
        .filter(|&it| value(it).is_some_and(|it| !(0..4).contains(&it)));
    let cluster = used
        .argument("clusterSize")
        .filter(|&it| value(it).is_some_and(|it| it < 1 || it.count_ones() != 1));
    (constant
        .filter(|_| !program.may_enable("GL_NV_gpu_shader5"))
        .map(|it| (it, "needs a constant here")))
    .or(component.map(|it| (it, "needs a component from 0 to 3")))
    .or(cluster.map(|it| (it, "needs a cluster whose size is a power of two")))
}

fn is_texture(body: &Body, used: &Use) -> bool {
    [&used.receiver, body.type_of(used.arguments[0])]
        .iter()
        .any(|ty| matches!(ty, Type::Builtin(row, _) if row.has_role(Role::SampledImage)))
}

fn of_memory(program: &Program, body: &Body, used: &Use) -> Option<Fault> {
    let (first, front_end) = (used.arguments[0], &program.dialect().front_end);
    if used.row.kind != RowKind::Function
        || !used.row.has_any_role(Role::Atomic | Role::Interpolant | Role::ImageRead)
    {
        return None;
    }
    let variable = root_variable(program, body, first)?;
    let decl = program.decl(variable);
    let has = |word| program.ancestors(variable).any(|it| program.decl(it).has_modifier(word));
    let is_private = decl.is_local
        || decl.has_modifier("static") && !has("groupshared")
        || front_end.checks_whole_file
            && program.parent(variable).is_none()
            && decl.modifiers.is_empty()
            && decl.attributes.is_empty();
    let predicate = match () {
        () if used.row.has_role(Role::ImageRead) && has("writeonly") => {
            "cannot read an image that is `writeonly`"
        }
        () if used.row.has_role(Role::Interpolant)
            && !has("in")
            && !has("varying")
            && (front_end.checks_whole_file && program.settings().is_described()
                || program.parameters(body.owner.decl).all(|it| it != variable)) =>
        {
            "needs an input of the shader"
        }
        () if used.row.has_role(Role::Atomic)
            && is_private
            && body.type_of(first).scalar().is_some()
            && !front_end.checks_generated_code_only =>
        {
            "needs shared memory or a buffer"
        }
        () => return None,
    };
    Some((first, predicate))
}

/// The variable that a place is part of, unless it lies behind a resource or a reference.
fn root_variable(program: &Program, body: &Body, mut place: ExprId) -> Option<DeclRef> {
    while let ExprKind::Index { base, .. } | ExprKind::Member { base, .. } =
        program.item(body.item())[place].kind
    {
        let ty = body.type_of(base);
        let is_reference = ty
            .declaration()
            .is_some_and(|it| program.decl(it).layout_entry("buffer_reference").is_some());
        if is_reference
            || matches!(
                ty,
                Type::Builtin(..)
                    | Type::Unknown
                    | Type::Pointer(_)
                    | Type::Generic(_)
                    | Type::Associated(_)
            )
        {
            return None;
        }
        place = base;
    }
    match body.symbol(place)? {
        Symbol::Declared(it) if program.decl(it.decl).as_variable().is_some() => Some(it.decl),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn constants_and_memory() {
        check(
            "//- a.frag target=opengl
            #version 450
            uniform sampler2D map; layout(r32f) writeonly uniform image2D canvas;
            buffer Counts { uint total; }; in vec2 uv;
            void f(ivec2 step) {
                uint own = 0u;
                textureOffset(map, uv, ivec2(-8, 7)); atomicAdd(total, 1u); interpolateAtCentroid(uv.x);
                textureOffset(map, uv, step); //~ error[invalid-argument] constant offset
                textureOffset(map, uv, ivec2(8, 0)); //~ error[invalid-argument] -8 to 7
                textureGather(map, uv, 4); //~ error[invalid-argument] 0 to 3
                atomicAdd(own, 1u); //~ error[invalid-argument] shared memory
                imageLoad(canvas, step); //~ error[invalid-argument] `writeonly`
            }",
        );
    }
}
