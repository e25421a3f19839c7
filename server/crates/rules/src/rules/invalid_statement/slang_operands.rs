//! What only slangc refuses of pointers, classes, lambdas and types that cannot be copied.

use stagelight_model::Answer;
use stagelight_platform::catalogue::Direction;
use stagelight_syntax::ast::{BinaryOperator, DeclId, StmtKind, UnaryOperator};

use crate::prelude::*;
use crate::rules::invalid_declaration::slang_types::is_non_copyable;
use crate::rules::invalid_generics::packs;

pub fn fault(program: &Program, body: &Body, expr: ExprId) -> Option<&'static str> {
    let (item, function) = (program.item(body.item()), body.owner.decl);
    let is_plain = |it: ExprId| !body.is_type(it) && body.type_of(it).scalar().is_some();
    let is_local_constant = |it: ExprId| {
        body.is_writable(it) == Answer::No
            && body.referent(it).is_some_and(|it| program.decl(it).is_local)
    };
    let is_bare_number =
        |it: ExprId| matches!(item[it].kind, ExprKind::Integer { .. } | ExprKind::Float { .. });
    Some(match item[expr].kind {
        ExprKind::Unary { operator: UnaryOperator::Dereference, operand }
            if is_plain(operand) && !follows_type(program, body, expr) =>
        {
            "`*` needs a pointer"
        }
        ExprKind::Unary { operator: UnaryOperator::AddressOf, operand }
            if (is_local_constant(operand) || is_bare_number(operand))
                && !follows_type(program, body, expr) =>
        {
            "a constant has no address"
        }
        ExprKind::Member { base, ref name, .. }
            if program.is_plain_data(body.type_of(base))
                && !program.is_class(body.type_of(base))
                && item.slice(Span::new(item[base].span.end, name.span.start)).contains("->") =>
        {
            "`->` needs a pointer; write `.`"
        }
        ExprKind::Binary {
            operator: BinaryOperator::Divide | BinaryOperator::Remainder,
            right,
            ..
        } if matches!(item[right].kind, ExprKind::Integer { value: 0, .. })
            && matches!(body.type_of(expr), Type::Scalar(it) if it.is_integer()) =>
        {
            "an integer cannot be divided by zero"
        }
        ExprKind::Call { callee, ref arguments }
            if body.symbol(callee).is_none()
                && let Some(fault) = of_measure(program, body, callee, arguments) =>
        {
            fault
        }
        ExprKind::Index { base, ref indices }
            if indices.len() > 1
                && !body.is_type(base)
                && body.symbol(expr).is_none()
                && matches!(body.type_of(base), Type::Array(..)) =>
        {
            "an array takes one subscript at a time, as in `[i][j]`"
        }
        ExprKind::Name(ref word)
            if word == "This"
                && body.symbol(expr).is_none()
                && program
                    .ancestors(function)
                    .all(|it| program.decl(it).as_aggregate().is_none())
                && item.decls.iter().all(|it| it.as_aggregate().is_none()) =>
        {
            "there is no `This` outside a type"
        }
        ExprKind::Name(ref word)
            if word == "__return_val" && program.type_of(&body.owner).scalar().is_some() =>
        {
            "`__return_val` needs a result that cannot be copied"
        }
        ExprKind::Lambda(lambda) if has_mixed_results(program, body, lambda) => {
            "a lambda must return one type throughout"
        }
        ExprKind::Call { callee, .. }
            if body.is_type(callee)
                && program.is_class(body.type_of(expr))
                && body.calls.iter().any(|it| it.expr == expr)
                && !item.text[..item[expr].span.start as usize].trim_end().ends_with("new") =>
        {
            "a class is made with `new`"
        }
        ExprKind::Call { callee, .. } if changes_borrowed(program, body, callee)? => {
            "a parameter that cannot be copied must be `inout` to be changed"
        }
        _ => return None,
    })
}

fn of_measure(
    program: &Program,
    body: &Body,
    callee: ExprId,
    arguments: &[ExprId],
) -> Option<&'static str> {
    let item = program.item(body.item());
    let is_function =
        |it| body.referent(it).is_some_and(|it| program.decl(it).as_function().is_some());
    let is_data = |it| program.is_plain_data(body.type_of(it));
    let is_pack = |it| body.referent(it).is_some_and(|it| packs::is_pack(program, it));
    Some(match (item.slice(item[callee].span), arguments) {
        ("sizeof" | "alignof", &[measured, ..]) if is_function(measured) => {
            "a function has no size"
        }
        ("sizeof" | "alignof", &[_, layout]) if body.type_of(layout).scalar().is_some() => {
            "the second argument must be a layout, such as `Std430DataLayout`"
        }
        ("countof", &[counted])
            if is_data(counted) && !is_pack(counted) && item.prefixed(counted).is_none() =>
        {
            "`countof` needs an array, a tuple or a pack"
        }
        _ => return None,
    })
}

/// `(T)*p` and `(a) & b` may have been read either way.
fn follows_type(program: &Program, body: &Body, expr: ExprId) -> bool {
    let item = program.item(body.item());
    item.text[..item[expr].span.start as usize].trim_end().ends_with(')')
}

fn has_mixed_results(program: &Program, body: &Body, lambda: DeclId) -> bool {
    let item = program.item(body.item());
    let is_nested =
        item.decls.iter().any(|it| it.parent == Some(lambda) && it.as_function().is_some());
    let mut types = item.statements_of(lambda).filter_map(|it| match it.kind {
        StmtKind::Return(Some(value)) => {
            Some(body.type_of(value)).filter(|it| program.is_plain_data(it) && it.is_settled())
        }
        _ => None,
    });
    !is_nested && types.next().is_some_and(|first| types.any(|it| it != first))
}

fn changes_borrowed(program: &Program, body: &Body, method: ExprId) -> Option<bool> {
    let ExprKind::Member { base, .. } = program.item(body.item())[method].kind else { return None };
    program.decl(body.referent(method)?).attribute("mutating")?;
    let parameter =
        program.parameters(body.owner.decl).find(|&it| body.referent(base) == Some(it))?;
    Some(
        program.direction(parameter) == Direction::In
            && is_non_copyable(program, body.type_of(base)),
    )
}
