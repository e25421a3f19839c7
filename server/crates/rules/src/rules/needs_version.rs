use stagelight_analysis::glsl::declared::{Declared, Position, Since};
use stagelight_model::{Answer, Scalar, Symbol};
use stagelight_syntax::ast::{BinaryOperator, StmtKind, UnaryOperator};

use crate::prelude::*;

pub static RULE: Rule = Rule {
    code: "needs-version",
    severity: Severity::Error,
    summary: "A GLSL file uses a form that its `#version` does not have.",
    page: "\
This is about the language itself. A built-in that needs a later version is [`unavailable-on-target`](#unavailable-on-target), or
[`missing-extension`](#missing-extension). Some desktop drivers accept more than the version promises; glslang and other drivers do not.

```glsl
#version 330
float weights[2] = { 0.5, 0.5 };   // needs 420; write `float[](0.5, 0.5)`
```",
    checks: &[Check::Decl(check_declaration), Check::Body(check_body)],
};

const NEVER: u16 = Since::NEVER;
const PACK_420: &[&str] = &["GL_ARB_shading_language_420pack"];
const SHADER_4: &[&str] = &["GL_EXT_gpu_shader4"];
const SHADER_5: &[&str] = &[
    "GL_ARB_gpu_shader5",
    "GL_NV_gpu_shader5",
    "GL_EXT_gpu_shader5",
    "GL_OES_gpu_shader5",
    "GL_EXT_nonuniform_qualifier",
    "GL_ARB_bindless_texture",
];
const IO_BLOCKS: &[&str] = &[
    "GL_ARB_separate_shader_objects",
    "GL_EXT_shader_io_blocks",
    "GL_OES_shader_io_blocks",
    "GL_EXT_geometry_shader",
    "GL_OES_geometry_shader",
    "GL_EXT_tessellation_shader",
    "GL_OES_tessellation_shader",
    "GL_ANDROID_extension_pack_es31a",
];

type Form = (&'static str, Since);

fn check_declaration(context: &mut Context, at: DeclRef) {
    let program = context.program;
    if program.glsl_version().is_none_or(|it| it.number >= 440) {
        return;
    }
    let Some(it) = Declared::of(program, at) else { return };
    let lacking = forms_of(&it)
        .into_iter()
        .find(|(is_used, (_, since))| *is_used && since.is_lacking(program));
    if let Some((_, form)) = lacking {
        report(context, program.name_site(at), form);
    }
}

fn forms_of(it: &Declared) -> [(bool, Form); 20] {
    use Position::*;
    let initializer = it.decl.as_variable().and_then(|it| it.initializer);
    let is_computed = || {
        let body = it.program.body(it.at);
        initializer
            .zip(body)
            .is_some_and(|(value, body)| it.program.is_constant(body, value) == Answer::No)
    };
    let is_array = matches!(it.ty, Type::Array(..));
    let has_location = it.is_varying() && it.has_layout("location");
    let is_outermost =
        it.is(Stage::Vertex, "in") || it.is(Stage::Fragment, "out") || it.program.stage().is_none();
    let is_global = it.position == Global;
    [
        (
            is_global && it.has_any(&["in", "out"]) && !it.has("varying"),
            ("`in` or `out` on a global", Since(130, 300, SHADER_4)),
        ),
        (
            is_global
                && it.is_varying()
                && it.ty.innermost().scalar().is_some_and(Scalar::is_integer),
            ("an integer between stages", Since(130, 300, SHADER_4)),
        ),
        (
            is_global && it.is_varying() && it.is_struct(),
            ("a struct between stages", Since(150, 300, &[])),
        ),
        (
            is_array && it.is(Stage::Vertex, "in"),
            ("an array as a vertex input", Since(150, 0, &[])),
        ),
        (is_array && initializer.is_some(), ("an array's initializer", Since(120, 300, &[]))),
        (
            it.storage == "uniform" && initializer.is_some(),
            ("a uniform's initializer", Since(120, 0, &[])),
        ),
        (
            it.position == Block && it.storage == "shared",
            ("a `shared` block", Since(NEVER, NEVER, &["GL_EXT_shared_memory_block"])),
        ),
        (
            it.decl.layout.iter().flat_map(|it| &it.arguments).any(|&value| {
                !matches!(it.program.item(it.at.item)[value].kind, ExprKind::Integer { .. })
            }) && it.program.settings().is_described(),
            (
                "a layout's value that is no literal",
                Since(440, NEVER, &["GL_ARB_enhanced_layouts"]),
            ),
        ),
        (
            it.decl.as_variable().and_then(|it| it.ty).is_some_and(|ty| {
                matches!(it.program.item(it.at.item)[ty].kind, ExprKind::Index { .. })
            }),
            ("a length after the type", Since(120, 300, &[])),
        ),
        (it.has("invariant") || it.has("centroid"), ("this qualifier", Since(120, 0, &[]))),
        (
            it.position == Function && is_second_prototype(it),
            ("a second prototype", Since(0, 300, &[])),
        ),
        (is_array && it.position == Function, ("an array as a result", Since(120, 300, &[]))),
        (
            matches!(it.ty.element(), Some(Type::Array(..))) && is_array,
            (
                "an array of arrays",
                Since(430, 310, &["GL_ARB_arrays_of_arrays", "GL_NV_gpu_shader5"]),
            ),
        ),
        (
            it.position == Block && it.storage == "uniform",
            ("a uniform block", Since(140, 300, &["GL_ARB_uniform_buffer_object"])),
        ),
        (
            it.position == Block && it.is_varying(),
            ("a block of inputs or outputs", Since(150, 320, IO_BLOCKS)),
        ),
        (
            has_location && !is_outermost,
            (
                "a `location` between stages",
                Since(
                    410,
                    310,
                    &["GL_ARB_separate_shader_objects", "GL_EXT_separate_shader_objects"],
                ),
            ),
        ),
        (
            is_global && it.storage == "uniform" && it.has_layout("location"),
            ("a uniform's `location`", Since(430, 310, &["GL_ARB_explicit_uniform_location"])),
        ),
        (
            it.position == Member && it.has_layout("offset"),
            ("a member's `offset`", Since(440, 310, &["GL_ARB_enhanced_layouts"])),
        ),
        (
            it.position == Local && it.storage == "const" && is_computed(),
            ("a `const` with a value that is no constant", Since(420, NEVER, PACK_420)),
        ),
        (
            is_global && it.storage.is_empty() && is_computed(),
            (
                "a global with a value that is no constant",
                Since(0, NEVER, &["GL_EXT_shader_non_constant_global_initializers"]),
            ),
        ),
    ]
}

fn is_second_prototype(it: &Declared) -> bool {
    let program = it.program;
    let is_prototype =
        |at: DeclRef| program.decl(at).as_function().is_some_and(|it| it.body.is_none());
    let mut earlier = program.globals_named(&it.decl.name.text).take_while(|&other| other != it.at);
    is_prototype(it.at)
        && !it.decl.is_local
        && earlier.any(|other| {
            is_prototype(other) && program.are_spelled_alike(&other.into(), &it.at.into())
        })
}

fn check_body(context: &mut Context, body: &Body) {
    let (program, item) = (context.program, context.program.item(body.item()));
    if program.glsl_version().is_none_or(|it| it.number >= 420) || !item.errors.is_empty() {
        return;
    }
    let exprs = body.exprs().filter_map(|it| Some((item[it].span, form_of(program, body, it)?)));
    let switches = item.statements_of(body.owner.decl.decl).filter_map(|it| match it.kind {
        StmtKind::Switch { value, .. } => {
            Some((item[value].span, ("`switch`", Since(130, 300, &[]))))
        }
        _ => None,
    });
    let mut reported: Vec<(Span, &str)> = Vec::new();
    for (span, form) in Vec::from_iter(exprs.chain(switches)).into_iter().rev() {
        let is_inside =
            reported.last().is_some_and(|(outer, name)| outer.contains(span) && *name == form.0);
        if !is_inside && form.1.is_lacking(program) {
            reported.push((span, form.0));
            report(context, body.site(span), form);
        }
    }
}

fn form_of(program: &Program, body: &Body, expr: ExprId) -> Option<Form> {
    use BinaryOperator::*;
    Some(match program.item(body.item())[expr].kind {
        ExprKind::List(_) => (
            "a list in braces",
            Since(420, NEVER, &["GL_ARB_shading_language_420pack", "GL_EXT_null_initializer"]),
        ),
        ExprKind::Binary {
            operator: Remainder | BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight,
            ..
        }
        | ExprKind::Assign {
            operator: Some(Remainder | BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight),
            ..
        }
        | ExprKind::Unary { operator: UnaryOperator::Complement, .. } => {
            ("this operator", Since(130, 300, SHADER_4))
        }
        ExprKind::Integer { ref suffix, .. } if suffix == "u" => {
            ("an unsigned literal", Since(130, 300, SHADER_4))
        }
        ExprKind::Float { ref suffix, .. } if suffix == "f" => {
            ("the suffix `f`", Since(120, 300, &[]))
        }
        ExprKind::Member { base, .. }
            if body.symbol(expr) == Some(&Symbol::Swizzle)
                && matches!(body.type_of(base), Type::Scalar(_)) =>
        {
            ("a scalar's swizzle", Since(420, NEVER, PACK_420))
        }
        ExprKind::Call { callee, .. }
            if body.is_type(callee) && matches!(body.type_of(callee), Type::Array(..)) =>
        {
            ("an array's constructor", Since(120, 300, &[]))
        }
        ExprKind::Assign { target, .. }
            if program.holds(body.type_of(target), |it| matches!(it, Type::Array(..))) =>
        {
            ("an array's assignment", Since(120, 300, &[]))
        }
        ExprKind::Call { callee, ref arguments }
            if body.is_type(callee)
                && [callee, *arguments.first()?]
                    .iter()
                    .all(|&it| matches!(body.type_of(it), Type::Matrix(..))) =>
        {
            ("a matrix made from a matrix", Since(120, 0, &[]))
        }
        ExprKind::Index { ref indices, .. }
            if !body.is_type(expr)
                && let Some(storage) = storage_of_block(program, body.type_of(expr))
                && program.is_constant(body, *indices.first()?) == Answer::No =>
        {
            match storage {
                "uniform" if program.settings().is_described() => {
                    ("a uniform block that is chosen at run time", Since(400, 320, SHADER_5))
                }
                "uniform" => {
                    ("a uniform block that is chosen at run time", Since(0, 320, SHADER_5))
                }
                "buffer" => (
                    "a buffer block that is chosen at run time",
                    Since(0, NEVER, &["GL_EXT_nonuniform_qualifier"]),
                ),
                _ => return None,
            }
        }
        ExprKind::Index { ref indices, .. }
            if !body.is_type(expr)
                && body.type_of(expr).is_resource()
                && program.glsl_version().is_some_and(|it| it.number >= 130)
                && program.is_constant(body, *indices.first()?) == Answer::No =>
        {
            ("a sampler that is chosen at run time", Since(400, 320, SHADER_5))
        }
        ExprKind::Member { base, ref name, .. }
            if name.text == "length" && matches!(body.type_of(base), Type::Array(..)) =>
        {
            ("an array's `length()`", Since(120, 300, &[]))
        }
        ExprKind::Member { base, ref name, .. }
            if name.text == "length" && body.type_of(base).scalar().is_some() =>
        {
            ("a vector's `length()`", Since(420, 310, PACK_420))
        }
        _ => return None,
    })
}

fn storage_of_block<'a>(program: &'a Program, ty: &Type) -> Option<&'a str> {
    let declared = Declared::of(program, ty.declaration()?)?;
    (declared.position == Position::Block && !declared.has_layout("buffer_reference"))
        .then_some(declared.storage)
}

fn report(context: &mut Context, site: Site, (form, Since(desktop, es, _)): Form) {
    let message = match context.program.glsl_version().is_some_and(|it| it.is_es()) {
        true if es == NEVER => format!("{form} is not in GLSL ES"),
        true => format!("{form} needs `#version {es} es`"),
        false => format!("{form} needs `#version {desktop}`"),
    };
    context.report(site, message);
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn a_later_version_or_an_extension_allows_each_form() {
        let shader = "
            float weights[2] = { 0.5, 0.5 }; MARK
            void f(float x) {
                const float twice = 2.0 * x; MARK
                x.xx; MARK
            }";
        let with = |head, mark| {
            format!("//- a.frag target=opengl\n{head}{}", shader.replace("MARK", mark))
        };
        check(&with("#version 330", "//~ error[needs-version] needs `#version 420`"));
        check(&with("#version 420", ""));
        check(&with("#version 330\n#extension GL_ARB_shading_language_420pack : enable", ""));
    }

    #[test]
    fn a_sampler_array_takes_a_constant_subscript() {
        check(
            "//- a.frag target=opengl
            #version 330
            uniform sampler2D maps[2]; uniform int chosen;
            vec4 f() { return texture(maps[1], vec2(0)) + texture(maps[chosen], vec2(0)); } //~ error[needs-version] 400",
        );
    }
}
