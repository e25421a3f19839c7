//! Operators on GLSL's cooperative matrices and vectors.

use stagelight_syntax::ast::{BinaryOperator, UnaryOperator};

use crate::prelude::*;
use crate::rules::invalid_generics::cooperative::parameter;

pub fn fault(program: &Program, body: &Body, kind: &ExprKind) -> Option<&'static str> {
    use BinaryOperator::*;
    let arguments = |it: ExprId| match body.type_of(it) {
        Type::Builtin(row, all) if row.has_role(Role::Cooperative) => Some(&all[..]),
        _ => None,
    };
    let (operator, left, right) = match *kind {
        ExprKind::Binary { operator, left, right }
        | ExprKind::Assign { operator: Some(operator), target: left, value: right } => {
            (operator, left, right)
        }
        ExprKind::Unary { operator: UnaryOperator::Not, operand } => {
            return arguments(operand).and(Some("`!` needs a `bool`"));
        }
        ExprKind::Member { base, ref name, .. } if name.text != "length" => {
            return arguments(base).and(Some("a cooperative type has subscripts, and no members"));
        }
        ExprKind::Call { callee, arguments: ref values } if body.is_type(callee) => {
            return of_constructor(body, body.type_of(callee), values);
        }
        ExprKind::Index { base, ref indices } if !body.is_type(base) => {
            let (count, index) = (
                parameter(body.type_of(base), "count")?,
                program.evaluate(body, *indices.first()?, &[])?.as_integer()?,
            );
            return (!(0..count).contains(&index)).then_some("this vector has no such component");
        }
        _ => return None,
    };
    let is_scalar = |it: ExprId| body.type_of(it).scalar().is_some();
    let differ =
        |(one, other): (&Type, &Type)| one != other && one.is_settled() && other.is_settled();
    match (arguments(left), arguments(right), operator) {
        (Some([element, ..]), _, BinaryOperator::Remainder) if element.scalar()?.is_float() => {
            Some("this operator needs integers")
        }
        (Some(one), Some(other), BitAnd | BitOr | BitXor) if one.iter().zip(other).any(differ) => {
            Some("these cooperative types differ")
        }
        (Some(one), Some(other), Add | Subtract | Multiply | Divide) => {
            one.iter().zip(other).any(differ).then_some("these cooperative types differ")
        }
        (Some([element, ..]), _, BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight) => {
            element.scalar()?.is_float().then_some("this operator needs integers")
        }
        (Some([element, ..]), None, Multiply) => element
            .scalar()
            .zip(body.type_of(right).scalar())
            .is_some_and(|(own, given)| own.is_float() != given.is_float())
            .then_some("the scalar must have the type of the components"),
        (Some(_), None, Add | Subtract | Divide) | (None, Some(_), Add | Subtract | Divide) => {
            (is_scalar(left) || is_scalar(right))
                .then_some("a scalar can only multiply a cooperative type")
        }
        _ => None,
    }
}

fn of_constructor(body: &Body, made: &Type, values: &[ExprId]) -> Option<&'static str> {
    let given = body.type_of(*values.first()?);
    let count: Option<u32> = values.iter().map(|&it| body.type_of(it).components()).sum();
    if made.scalar().is_some() && parameter(given, "rows").is_some() {
        Some("a cooperative matrix converts to no number")
    } else if values.len() > 1
        && made.has_role(Role::NotVarying)
        && matches!(made, Type::Builtin(row, _) if row.path.ends_with("_t"))
    {
        Some("a scalar is made of one value")
    } else {
        let is_uneven = values.len() > 1
            && i64::from(count?) != parameter(made, "count")?
            && count? as usize == values.len();
        is_uneven.then_some("this vector has another number of components")
    }
}
