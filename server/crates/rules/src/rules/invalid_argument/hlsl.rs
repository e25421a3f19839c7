//! What DXC asks of arguments beyond their types.

use stagelight_model::{Answer, Length, Position, Scalar, Varying};
use stagelight_platform::Row;
use stagelight_syntax::ast::BinaryOperator;

use super::{Fault, is_texture, root_variable};
use crate::prelude::*;

pub fn fault(program: &Program, body: &Body, used: &Use) -> Option<Fault> {
    if !is_judged(program, used.row) {
        return None;
    }
    let (row, first, last) = (used.row, used.arguments[0], *used.arguments.last()?);
    let bits = |it: ExprId| body.type_of(it).scalar().map(Scalar::bits);
    let is_float = |it: ExprId| body.type_of(it).scalar().is_some_and(Scalar::is_float);
    let is_literal = |it: ExprId| program.evaluate(body, it, &[]).is_some();
    let flags = |it: ExprId| program.evaluate(body, it, &[]).and_then(|it| it.as_integer());
    match row.conditions.fact("takes") {
        Some("64") => Some((
            *used.arguments.iter().find(|&&it| bits(it) == Some(32) && !is_literal(it))?,
            "takes only doubles",
        )),
        Some("32")
            if used.arguments.len() == 1 && bits(first) == Some(64) && !is_literal(first) =>
        {
            Some((first, "takes 32 bits"))
        }
        Some("32") if body.type_of(first).scalar() == Some(Scalar::Bool) => {
            Some((first, "takes no `bool`"))
        }
        Some("integers") if is_float(first) => Some((first, "takes only integers")),
        _ if row.has_role(Role::Unsigned)
            && body
                .type_of(first)
                .scalar()
                .is_some_and(|it| it.is_integer() && !it.is_unsigned())
            && !is_literal(first) =>
        {
            Some((first, "takes only unsigned integers"))
        }
        _ if row.has_role(Role::SharedTarget)
            && matches!(
                body.type_of(first).scalar(),
                Some(Scalar::Bool | Scalar::F64 | Scalar::F16)
            ) =>
        {
            Some((first, "does not work on this type"))
        }
        _ if row.has_role(Role::SharedTarget) && is_float(first) && !takes_floats(row) => {
            Some((first, "works only on integers"))
        }
        _ if row.has_role(Role::StructArgument)
            && body.type_of(last).scalar().is_some()
            && !program.has_target_in(Api::Vulkan.targets()) =>
        {
            Some((last, "needs a struct here"))
        }
        _ if let Some(data) =
            used.argument("payload").or(row.has_role(Role::StructArgument).then_some(last))
            && holds_other_than_numbers(program, body.type_of(data), row) =>
        {
            Some((data, "needs a struct of numbers, with no object or long vector"))
        }
        _ if let Some(status) = used.argument("status")
            && body.type_of(status).scalar().is_some_and(|it| {
                it != Scalar::U32 && (it.is_float() || used.row.kind == RowKind::Function)
            })
            && !is_literal(status) =>
        {
            Some((status, "needs a `uint` as its status"))
        }
        _ if row.kind == RowKind::Method
            && used.receiver.has_role(Role::ByteAddressBuffer)
            && program.holds(body.type_of(used.expr?), |it| {
                it.is_object() || matches!(it, Type::Array(_, Length::Unsized))
            }) =>
        {
            Some((first, "loads only numbers, and what is made of them"))
        }
        _ if row.has_role(Role::SharedTarget)
            && body
                .referent(first)
                .and_then(|it| program.decl(it).as_variable())
                .is_some_and(|it| it.bit_width.is_some()) =>
        {
            Some((first, "does not work on a bit field"))
        }
        _ if row.kind == RowKind::Method
            && used.receiver.has_role(Role::ByteAddressBuffer)
            && *body.type_of(last) == Type::String =>
        {
            Some((last, "stores only numbers, and what is made of them"))
        }
        _ if row.has_role(Role::BarrierFlags) && body.type_of(first).has_role(Role::ReadOnly) => {
            Some((first, "needs a resource that can be written"))
        }
        _ if row.has_role(Role::BarrierFlags) => {
            let wrong = used
                .arguments
                .iter()
                .find(|&&it| flags(it).is_some_and(|it| !(0..16).contains(&it)))?;
            Some((*wrong, "has no such flags"))
        }
        _ if let Some(value) = used.argument("alignment").or(used.argument("mode"))
            && row.path.starts_with("vk::")
            && program.is_constant(body, value) == Answer::No =>
        {
            Some((value, "needs a constant here"))
        }
        _ if row.has_role(Role::Evaluates) && is_computation(program, body, first) => {
            Some((first, "needs an input of the shader, as it is given"))
        }
        _ => None,
    }
}

/// FXC refuses the same atomics, so they wait for no target.
fn is_judged(program: &Program, row: &Row) -> bool {
    program.restrictions() == Restrictions::Dxc
        || program.restrictions() == Restrictions::Unlisted && row.has_role(Role::SharedTarget)
}

/// A payload may hold a long vector.
fn holds_other_than_numbers(program: &Program, ty: &Type, row: &Row) -> bool {
    let is_payload = row.has_any_role(Role::Trace | Role::Invoke | Role::DispatchMesh)
        || !row.has_role(Role::StructArgument);
    !program.has_target_in(Api::Vulkan.targets())
        && program.holds(ty, |it| {
            it.is_object() && !(it.is_resource() && row.has_role(Role::CallShader))
                || !is_payload && matches!(it, Type::Vector(_, 5..))
        })
}

fn takes_floats(row: &Row) -> bool {
    row.signatures
        .iter()
        .any(|it| it.parameters.first().is_some_and(|it| it.ty.names() == ["float"]))
}

/// A typed resource's element is changed whole, so an atomic cannot pick from it.
fn is_component_of_texel(program: &Program, body: &Body, place: ExprId) -> bool {
    let item = program.item(body.item());
    let ExprKind::Member { base: texel, .. } = item[place].kind else { return false };
    let ExprKind::Index { base, .. } = item[texel].kind else { return false };
    [Role::StorageImage, Role::StorageTexelBuffer].iter().any(|&it| body.type_of(base).has_role(it))
        && body.type_of(texel).components() > Some(1)
}

fn is_computation(program: &Program, body: &Body, expr: ExprId) -> bool {
    matches!(program.item(body.item())[expr].kind, ExprKind::Binary { operator, .. } if operator != BinaryOperator::Comma)
        || matches!(&program.item(body.item())[expr].kind, ExprKind::Call { arguments, .. } if arguments.iter().any(|&it| program.evaluate(body, it, &[]).is_some()))
}

/// What shows only in the code that is generated.
pub fn check_entry(context: &mut Context, entry: &EntryPoint) {
    let program = context.program;
    if !matches!(program.restrictions(), Restrictions::Dxc | Restrictions::Unlisted) {
        return;
    }
    for reached in
        entry.reach(program).uses_where(|it| !it.arguments.is_empty() && is_judged(program, it.row))
    {
        let (body, used) = (&*reached.visit.body, reached.used);
        let Some(((argument, predicate), targets)) = generated_fault(program, entry, body, used)
        else {
            continue;
        };
        let site = body.site(program.item(body.item())[argument].span);
        context
            .report(site, format!("`{}` {predicate} on {TARGETS}", used.row.name()))
            .in_entry(entry)
            .on(targets & reached.targets)
            .related(reached.site(), "called here");
    }
}

/// What the entry point passes, with no condition, for the parameter that `expr` names.
fn passed<'a>(
    program: &'a Program,
    entry: &EntryPoint,
    body: &Body,
    expr: ExprId,
) -> Option<(&'a Body, ExprId)> {
    let parameter = body.referent(expr).filter(|it| !body.changed.contains(it))?;
    let index = program.parameters(body.owner.decl).position(|it| it == parameter)?;
    let caller = program.body(entry.function)?;
    let call =
        caller.calls.iter().find(|it| it.callee.decl == body.owner.decl && it.guard.is_none())?;
    Some((caller, *call.arguments.get(index)?))
}

fn generated_fault(
    program: &Program,
    entry: &EntryPoint,
    body: &Body,
    used: &Use,
) -> Option<(Fault, EnumSet<Target>)> {
    let first = used.arguments[0];
    if let Some(offset) = used.argument("offset")
        && is_texture(body, used)
        && !used.row.has_role(Role::DynamicOffset)
    {
        let (caller, value) = passed(program, entry, body, offset).unwrap_or((body, offset));
        if program.is_run_time(caller, value, entry.function) {
            return Some(((offset, "needs a constant offset"), !Target::Sm67.and_later()));
        }
    }
    let texel = used.receiver.held().and_then(Type::scalar);
    if used.row.name().starts_with("Sample") && texel == Some(Scalar::F64) {
        return Some(((first, "cannot filter doubles"), Api::Direct3D.targets()));
    } else if used.row.name().starts_with("Sample") && texel.is_some_and(Scalar::is_integer) {
        let targets = Api::Direct3D.targets() - Target::Sm67.and_later();
        return Some(((first, "cannot filter integers"), targets));
    } else if used.row.has_role(Role::SharedTarget) && is_component_of_texel(program, body, first) {
        return Some(((first, "needs a resource whose elements are scalars"), EnumSet::all()));
    } else if used.row.has_role(Role::PerVertex) {
        let is_interpolated = |it: &Varying| {
            Some(it.leaf()) == body.referent(first)
                && root_variable(program, body, first) == Some(it.root())
                && it.ty.scalar().is_some_and(Scalar::is_float)
                && it.path.iter().all(|&at| !program.decl(at).has_modifier("nointerpolation"))
        };
        let is_refused = entry.interface(program).iter().any(is_interpolated);
        let vertex = used
            .arguments
            .get(1)
            .copied()
            .filter(|&it| program.is_run_time(body, it, entry.function));
        let of_vertex = vertex.map(|it| ((it, "needs a constant vertex"), Api::Direct3D.targets()));
        return is_refused
            .then_some(((first, "needs a `nointerpolation` input"), EnumSet::all()))
            .or(of_vertex);
    } else if used.row.has_role(Role::BarrierFlags) {
        return super::barriers::fault(program, entry, body, used)
            .map(|it| (it, Api::Direct3D.targets()));
    }
    let variable = root_variable(program, body, first)
        .filter(|_| used.row.has_any_role(Role::SharedTarget | Role::Evaluates))?;
    let decl = program.decl(variable);
    if used.row.has_role(Role::SharedTarget) {
        let is_private =
            (decl.is_local || decl.has_modifier("static")) && !decl.has_modifier("groupshared");
        return is_private.then_some(((first, "needs shared memory or a buffer"), EnumSet::all()));
    }
    if decl.has_modifier("nointerpolation") {
        return Some(((first, "cannot take a `nointerpolation` input"), Api::Direct3D.targets()));
    }
    let is_position = |it: &Varying| {
        it.path == [variable]
            && it.position == Position::Plain
            && it.semantic.as_ref().is_some_and(|it| it.name.eq_ignore_ascii_case("SV_Position"))
    };
    entry
        .interface(program)
        .iter()
        .any(is_position)
        .then_some(((first, "cannot take the position"), Api::Direct3D.targets()))
}

/// Of the functions that stand for an instruction of SPIR-V.
pub fn check_instructions(context: &mut Context, body: &Body) {
    let program = context.program;
    for call in body.calls.iter().filter(|it| !program.decl(it.callee.decl).attributes.is_empty()) {
        for (parameter, &argument) in program.parameters(call.callee.decl).zip(&call.arguments) {
            let has = |name| program.decl(parameter).attribute(name).is_some();
            let is_value = matches!(
                program.item(body.item())[argument].kind,
                ExprKind::Integer { .. } | ExprKind::Float { .. } | ExprKind::Binary { .. }
            );
            let wanted = match () {
                () if has("vk::ext_reference") && is_value => "a variable",
                () if has("vk::ext_literal")
                    && program.is_constant(body, argument) == Answer::No =>
                {
                    "a constant"
                }
                () => continue,
            };
            let message = format!("`{}` needs {wanted}", program.name(parameter));
            context
                .report(site_of(program, body, argument), message)
                .on(Api::Vulkan.targets())
                .related(parameter, "declared here");
        }
    }
}
