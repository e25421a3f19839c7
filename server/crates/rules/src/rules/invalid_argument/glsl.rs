//! What glslang asks of memory semantics, images and combined samplers.

use stagelight_analysis::glsl::declared::{MEMORY, is_es};
use stagelight_model::{Answer, CallKind, Symbol};

use super::{Fault, root_variable};
use crate::prelude::*;

const ACQUIRE: i64 = 0x2;
const RELEASE: i64 = 0x4;
const BOTH: i64 = 0x8;
const ORDERS: i64 = ACQUIRE | RELEASE | BOTH;
const MAKE_AVAILABLE: i64 = 0x2000;
const MAKE_VISIBLE: i64 = 0x4000;
const VOLATILE: i64 = 0x8000;
const STORAGES: i64 = 0x40 | 0x100 | 0x800 | 0x1000;

pub fn fault(program: &Program, body: &Body, used: &Use) -> Option<Fault> {
    if program.restrictions() != Restrictions::Glslang {
        return None;
    }
    of_semantics(program, body, used)
        .or_else(|| of_format(program, body, used))
        .or_else(|| of_interpolant(program, body, used))
        .or_else(|| of_constant(program, body, used))
        .or_else(|| of_cooperative_memory(program, body, used))
}

fn of_constant(program: &Program, body: &Body, used: &Use) -> Option<Fault> {
    let mut named = [
        "stream",
        "dataLocation",
        "payloadLocation",
        "vertex",
        "execution",
        "storage",
        "semantics",
    ]
    .into_iter()
    .filter_map(|it| used.argument(it));
    named
        .find(|&it| program.is_constant(body, it) == Answer::No)
        .map(|it| (it, "needs a constant here"))
}

fn of_cooperative_memory(program: &Program, body: &Body, used: &Use) -> Option<Fault> {
    let memory =
        used.argument("buffer").filter(|&it| matches!(body.type_of(it), Type::Array(..)))?;
    let variable = program.decl(root_variable(program, body, memory)?);
    (variable.is_local && used.row.path.starts_with("coop"))
        .then_some((memory, "needs shared memory or a buffer"))
}

fn of_interpolant(program: &Program, body: &Body, used: &Use) -> Option<Fault> {
    let (item, first) = (program.item(body.item()), used.arguments[0]);
    let is_place = matches!(
        item[first].kind,
        ExprKind::Name(_) | ExprKind::Index { .. } | ExprKind::Member { .. }
    );
    if used.row.has_role(Role::PerVertex) {
        let input = program.decl(root_variable(program, body, first)?);
        return (!input.has_modifier("__explicitInterpAMD")
            && input.has_modifier("in")
            && matches!(item[first].kind, ExprKind::Name(_)))
        .then_some((first, "needs an input that is `__explicitInterpAMD`"));
    }
    let is_place = is_place && !(is_es(program) && body.symbol(first) == Some(&Symbol::Swizzle));
    (used.row.has_role(Role::Interpolant) && !is_place && !body.type_of(first).is_open())
        .then_some((first, "needs an input of the shader"))
}

fn of_semantics(program: &Program, body: &Body, used: &Use) -> Option<Fault> {
    let value = |it| program.evaluate(body, it, &[])?.as_integer();
    let kind = used.row.conditions.fact("takes");
    // An image's rows leave out what follows its coordinates, of which these are the last.
    let (storage, place) = match used.arguments[..] {
        [_, _, .., storage, semantics] if matches!(kind, Some("acquire" | "release")) => {
            (storage, semantics)
        }
        _ => used.argument("storage").zip(used.argument("semantics"))?,
    };
    let (semantics, storage) = (value(place)?, value(storage)?);
    let (order, unequal) = (
        semantics & ORDERS,
        used.arguments
            .get(7)
            .and_then(|&it| value(it))
            .filter(|_| used.row.has_role(Role::Atomic) && used.arguments.len() == 8),
    );
    let predicate = if semantics & !(ORDERS | MAKE_AVAILABLE | MAKE_VISIBLE | VOLATILE) != 0
        || storage & !STORAGES != 0
    {
        "takes the storage classes first, and then the semantics"
    } else if order.count_ones() > 1 {
        "takes only one of acquire, release and both"
    } else if (order == 0) != (storage == 0) || order == 0 && kind == Some("ordered") {
        "needs an order and a storage class together"
    } else if kind == Some("release") && order & !RELEASE != 0 {
        "can only release"
    } else if kind == Some("acquire") && order & !ACQUIRE != 0 {
        "can only acquire"
    } else if unequal.is_some_and(|it| {
        it & (RELEASE | BOTH) != 0 || it & ACQUIRE != 0 && order & (ACQUIRE | BOTH) == 0
    }) && used.argument("semantics") != used.arguments.get(7).copied()
    {
        "cannot release where the values differ, or acquire only there"
    } else if semantics & MAKE_AVAILABLE != 0 && order & (RELEASE | BOTH) == 0 {
        "must release to make writes available"
    } else if semantics & MAKE_VISIBLE != 0 && order & (ACQUIRE | BOTH) == 0 {
        "must acquire to make writes visible"
    } else if semantics & VOLATILE != 0
        && used.argument("execution").or(used.argument("scope")) == Some(used.arguments[0])
    {
        "cannot be volatile"
    } else {
        return None;
    };
    Some((place, predicate))
}

fn of_format(program: &Program, body: &Body, used: &Use) -> Option<Fault> {
    let image = used.arguments[0];
    let variable =
        root_variable(program, body, image).filter(|_| used.row.has_role(Role::Atomic))?;
    let format = format_of(program, variable)?;
    if used
        .expr
        .and_then(|it| body.type_of(it).scalar())
        .is_some_and(|it| it.is_integer() && it.bits() == 64)
        && !format.starts_with("r64")
    {
        return Some((image, "needs an image of one 64-bit component"));
    }
    let is_float = !format.ends_with('i');
    let is_atomic = ["r32", "r64", "size"].iter().any(|it| format.starts_with(it))
        || is_float && (format.ends_with("16f") || !is_es(program));
    (!is_atomic).then_some((image, "needs an image of one 32-bit or 64-bit component"))
}

/// Of calls to the shader's own functions, and of the constructors of samplers.
pub fn check_calls(context: &mut Context, body: &Body) {
    let (program, item) = (context.program, context.program.item(body.item()));
    if program.restrictions() != Restrictions::Glslang || !item.errors.is_empty() {
        return;
    }
    for used in body.uses.iter().filter(|it| it.row.has_role(Role::ConstantLane)) {
        if let Some(id) =
            used.argument("id").filter(|&it| program.is_constant(body, it) == Answer::No)
        {
            let message = format!("`{}` needs a constant `id` on {TARGETS}", used.row.path);
            context.report(body.site(item[id].span), message).on(Target::Vulkan11 | Target::OpenGl);
        }
    }
    if program.has_bindless_handles() {
        return;
    }
    let is_combination = |expr: ExprId| {
        matches!(item[expr].kind, ExprKind::Call { callee, .. } if body.is_type(callee))
            && body.type_of(expr).has_role(Role::SampledImage)
    };
    for call in body.calls.iter().filter(|it| it.kind == CallKind::Direct) {
        for (&argument, parameter) in
            call.arguments.iter().zip(program.parameters(call.callee.decl))
        {
            let site = body.site(item[argument].span);
            if is_combination(argument) {
                context.report(
                    site,
                    "a texture and a sampler are combined only in the call that samples them",
                );
            } else if program.decl(parameter).has_modifier("spirv_literal")
                && program.is_constant(body, argument) == Answer::No
            {
                context.report(site, format!("`{}` needs a constant", program.name(parameter)));
            } else if let Some(word) = dropped_qualifier(program, body, argument, parameter) {
                let message =
                    format!("this image is `{word}`, and `{}` is not", program.name(parameter));
                context.report(site, message).related(parameter, "declared here");
            } else if changes_format(program, body, argument, parameter) {
                let message = format!(
                    "this image and `{}` need the same format on {TARGETS}",
                    program.name(parameter)
                );
                context
                    .report(site, message)
                    .on(Api::Vulkan.targets())
                    .related(parameter, "declared here");
            }
        }
    }
    for expr in body.exprs().filter(|&it| is_combination(it)) {
        let (ExprKind::Call { arguments, .. }, Type::Builtin(made, _)) =
            (&item[expr].kind, body.type_of(expr))
        else {
            continue;
        };
        // The texture's type is spelled as the sampler's is.
        let texture = made.path.replace("sampler", "texture").replace("Shadow", "");
        let fits = |argument: ExprId, names: &[&str]| match body.type_of(argument) {
            Type::Builtin(row, _) => names.contains(&row.path),
            ty => ty.is_open(),
        };
        if !matches!(arguments[..], [image, sampler] if fits(image, &[&texture]) && fits(sampler, &["sampler", "samplerShadow"]))
        {
            context.report(
                body.site(item[expr].span),
                format!("a `{}` is made of a `{texture}` and a `sampler`", made.path),
            );
        }
    }
}

fn dropped_qualifier(
    program: &Program,
    body: &Body,
    argument: ExprId,
    parameter: DeclRef,
) -> Option<&'static str> {
    let image = root_variable(program, body, argument)
        .filter(|_| body.type_of(argument).has_role(Role::StorageImage))?;
    let is_dropped = |word: &&str| {
        program.decl(image).has_modifier(word) && !program.decl(parameter).has_modifier(word)
    };
    MEMORY.into_iter().filter(|&it| it != "restrict").find(is_dropped)
}

fn format_of(program: &Program, image: DeclRef) -> Option<&str> {
    let is_format = |name: &&str| {
        program.catalogue.find(RowKind::Layout, name).is_some_and(|it| it.has_role(Role::Format))
    };
    program.decl(image).layout.iter().map(|it| it.name.text.as_str()).find(is_format)
}

/// Only a parameter that is just written may differ, by having no format where the other has one.
fn changes_format(program: &Program, body: &Body, argument: ExprId, parameter: DeclRef) -> bool {
    let Some(image) = root_variable(program, body, argument) else { return false };
    let formats = [image, parameter].map(|it| format_of(program, it));
    body.type_of(argument).has_role(Role::StorageImage)
        && program.type_of(&image.into()).innermost() == body.type_of(argument)
        && formats[0] != formats[1]
        && !(program.decl(parameter).has_modifier("writeonly") && formats.contains(&None))
}
