//! Operands that the types allow, and one compiler does not.

use stagelight_model::Symbol;
use stagelight_model::{Length, Scalar};
use stagelight_syntax::ast::{AggregateKind, BinaryOperator, UnaryOperator};

use crate::prelude::*;

pub fn check(context: &mut Context, body: &Body) {
    let (program, item) = (context.program, context.program.item(body.item()));
    let fault = match program.restrictions() {
        Restrictions::Dxc => in_hlsl,
        Restrictions::Glslang => in_glsl,
        _ => return,
    };
    for expr in body.exprs().filter(|_| item.errors.is_empty()) {
        if let Some(message) = fault(program, body, &item[expr].kind) {
            context.report(body.site(item[expr].span), message);
        }
    }
}

fn in_hlsl(program: &Program, body: &Body, kind: &ExprKind) -> Option<&'static str> {
    let is_double = |it: ExprId| body.type_of(it).scalar() == Some(Scalar::F64);
    let is_scoped = |it: ExprId| {
        program.aggregate_kind(body.type_of(it)) == Some(AggregateKind::Enum { is_scoped: true })
    };
    let is_descriptor = |it: ExprId| matches!(program.item(body.item())[it].kind, ExprKind::Index { base, .. } if matches!(body.symbol(base), Some(Symbol::Builtin(row)) if row.has_role(Role::DescriptorHeap)));
    match *kind {
        ExprKind::Binary { operator: BinaryOperator::Remainder, left, right }
        | ExprKind::Assign {
            operator: Some(BinaryOperator::Remainder),
            target: left,
            value: right,
        } if [left, right].into_iter().any(is_double)
            && [left, right].iter().all(|&it| body.type_of(it).scalar().is_some()) =>
        {
            Some("`%` takes no doubles")
        }
        ExprKind::Binary {
            operator: BinaryOperator::Divide | BinaryOperator::Remainder,
            left,
            right,
        }
        | ExprKind::Assign {
            operator: Some(BinaryOperator::Divide | BinaryOperator::Remainder),
            target: left,
            value: right,
        } if program.is_minimum_signed(body, left)
            && (program.is_minimum_signed(body, right)
                || matches!(&program.item(body.item())[right].kind, ExprKind::Integer { suffix, .. } if suffix.is_empty())) =>
        {
            Some("a signed integer of minimum precision cannot be divided; cast it to `int`")
        }
        ExprKind::Member { base, .. } | ExprKind::Index { base, .. } if is_descriptor(base) => {
            Some("a descriptor has no type yet; put it into a variable of its resource's type")
        }
        ExprKind::Assign { target, .. } if is_descriptor(target) => {
            Some("a shader cannot write to a heap of descriptors")
        }
        ExprKind::Unary { operator: UnaryOperator::Not, operand } if is_scoped(operand) => {
            Some("an `enum class` is no condition; compare it")
        }
        ExprKind::Conditional { then, otherwise, .. }
            if [then, otherwise].iter().all(|&it| {
                program.aggregate_kind(body.type_of(it)) == Some(AggregateKind::Struct)
                    || matches!(body.type_of(it), Type::Array(..) | Type::Void)
            }) =>
        {
            Some("`?:` chooses only between numbers and resources; write an `if`")
        }
        ExprKind::Unary {
            operator: UnaryOperator::Increment | UnaryOperator::Decrement,
            operand,
        } if program.is_enum(body.type_of(operand)) => {
            Some("an enum cannot be counted up or down; cast it to an integer")
        }
        ExprKind::Binary { operator, left, right }
            if operator != BinaryOperator::Comma
                && (is_scoped(left) || is_scoped(right))
                && [left, right].iter().all(|&it| {
                    !body.is_type(it) && (is_scoped(it) || body.type_of(it).scalar().is_some())
                })
                && !(is_scoped(left)
                    && is_scoped(right)
                    && matches!(operator, BinaryOperator::Equal | BinaryOperator::NotEqual)) =>
        {
            Some("an `enum class` is only compared with its like; cast it to an integer")
        }
        ExprKind::Member { base, .. } if matches!(body.type_of(base), Type::Vector(_, 5..)) => {
            Some("a vector of more than four components has no swizzles")
        }
        ExprKind::Call { callee, ref arguments } if let [operand] = arguments[..] => {
            let item = program.item(body.item());
            let is_measured =
                matches!(&item[callee].kind, ExprKind::Name(name) if name == "sizeof");
            let ty = body.type_of(operand);
            let is_bare = matches!(&item[operand].kind, ExprKind::Integer { suffix, .. } | ExprKind::Float { suffix, .. } if suffix.is_empty());
            let is_sizeless = |at: DeclRef| {
                program.decl(at).as_function().is_some()
                    && !matches!(item[operand].kind, ExprKind::Index { .. })
                    || program.decl(at).as_variable().is_some_and(|it| it.bit_width.is_some())
            };
            let is_refused = || {
                is_bare
                    || matches!(ty, Type::Void | Type::String | Type::Array(_, Length::Unsized))
                    || program.holds(ty, Type::is_object)
                    || body.referent(operand).is_some_and(is_sizeless)
            };
            (is_measured && is_refused())
                .then_some("`sizeof` takes only typed numbers, and what is made of them")
        }
        _ => None,
    }
}

fn in_glsl(program: &Program, body: &Body, kind: &ExprKind) -> Option<&'static str> {
    let is_wide = |it: ExprId| matches!(body.type_of(it), Type::Scalar(Scalar::I64 | Scalar::U64));
    let is_opaque = |ty: &Type| {
        ty.has_role(Role::Unassignable) || ty.is_resource() && !program.has_bindless_handles()
    };
    match *kind {
        ExprKind::Assign { target, .. }
            if body.type_of(target).scalar().is_none()
                && program.holds(body.type_of(target), is_opaque) =>
        {
            let is_refused_already = body
                .writes
                .iter()
                .any(|it| it.expr == target && program.is_global_variable(it.variable));
            (!is_refused_already).then_some("a resource or a query cannot be assigned")
        }
        ExprKind::Binary {
            operator: BinaryOperator::Equal | BinaryOperator::NotEqual,
            left,
            ..
        } if program.is_buffer_reference(body.type_of(left)) => {
            Some("buffer references cannot be compared; compare their addresses")
        }
        ExprKind::Binary {
            operator: BinaryOperator::Equal | BinaryOperator::NotEqual,
            left,
            ..
        } if body.type_of(left).declaration().is_some()
            && program.holds(body.type_of(left), is_opaque) =>
        {
            Some("structs that hold a resource cannot be compared")
        }
        ExprKind::Binary {
            operator: BinaryOperator::Multiply | BinaryOperator::Divide,
            left,
            right,
        } if [left, right].iter().any(|&it| program.is_buffer_reference(body.type_of(it))) => {
            Some("a buffer reference can only be added to and subtracted from")
        }
        ExprKind::Binary {
            operator:
                BinaryOperator::Add
                | BinaryOperator::Subtract
                | BinaryOperator::Multiply
                | BinaryOperator::Divide
                | BinaryOperator::Less
                | BinaryOperator::Greater,
            left,
            right,
        } if [left, right].iter().all(|&it| body.type_of(it).has_role(Role::NotVarying)) => {
            Some("so small a float has no arithmetic; convert it first")
        }
        ExprKind::Unary {
            operator: UnaryOperator::Increment | UnaryOperator::Decrement | UnaryOperator::Negate,
            operand,
        } if body.type_of(operand).has_role(Role::NotVarying) => {
            Some("so small a float has no arithmetic; convert it first")
        }
        ExprKind::Assign { target, .. }
            if matches!(body.type_of(target), Type::Array(_, Length::Unsized))
                && body.referent(target).is_some_and(|it| program.decl(it).is_local) =>
        {
            Some("an array with no length cannot be assigned")
        }
        ExprKind::Index { base, ref indices }
            if !body.is_type(base)
                && is_wide(*indices.first()?)
                && !program.may_enable("GL_EXT_shader_64bit_indexing")
                && !program.is_buffer_reference(body.type_of(base)) =>
        {
            Some("a subscript of 64 bits needs `GL_EXT_shader_64bit_indexing`")
        }
        ExprKind::Member { base, ref name, .. }
            if matches!(body.type_of(base), Type::Vector(_, 5..)) && name.text != "length" =>
        {
            Some("a vector of more than four components has no swizzles")
        }
        ExprKind::Call { callee, .. }
            if body.is_type(callee) && *body.type_of(callee) == Type::Void =>
        {
            Some("`void` has no constructor")
        }
        ExprKind::Call { callee, ref arguments }
            if body.is_type(callee)
                && body.type_of(callee).scalar().is_some_and(Scalar::is_float)
                && program.is_buffer_reference(body.type_of(*arguments.first()?)) =>
        {
            Some("a buffer reference converts only to its address")
        }
        _ => super::cooperative::fault(program, body, kind),
    }
}
