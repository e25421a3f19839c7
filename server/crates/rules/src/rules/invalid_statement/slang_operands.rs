//! What only slangc refuses of pointers, classes, lambdas and types that cannot be copied.

use stagelight_model::{Answer, Want};
use stagelight_platform::catalogue::Direction;
use stagelight_syntax::ast::{BinaryOperator, DeclId, DeclKind, Item, UnaryOperator};

use crate::prelude::*;
use crate::rules::invalid_declaration::slang_types::is_non_copyable;
use crate::rules::invalid_generics::packs;

pub fn fault(program: &Program, body: &Body, expr: ExprId) -> Option<&'static str> {
    let (item, function) = (program.item(body.item()), body.owner.decl);
    let is_plain = |it: ExprId| {
        !body.is_type(it)
            && (program.is_plain_data(body.type_of(it))
                || matches!(body.type_of(it), Type::Array(..))
                || body.type_of(it).has_role(Role::Optional))
            && program.member(body.type_of(it), "operator*", Want::Callable).is_empty()
            && program.globals_named("operator*").next().is_none()
    };
    let is_pointer = |it: ExprId| !body.is_type(it) && matches!(body.type_of(it), Type::Pointer(_));
    Some(match item[expr].kind {
        ExprKind::Unary { operator: UnaryOperator::Dereference, operand }
            if is_plain(operand) && !follows_type(program, body, expr) =>
        {
            "`*` needs a pointer"
        }
        ExprKind::Unary { operator: UnaryOperator::AddressOf, operand }
            if body.is_writable(operand) == Answer::No && !follows_type(program, body, expr) =>
        {
            "what cannot be written has no address"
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
        ExprKind::Binary { operator, left, right }
            if is_pointer(left)
                && (operator == BinaryOperator::Multiply
                    && body.type_of(right).scalar().is_some()
                    || matches!(
                        operator,
                        BinaryOperator::Add | BinaryOperator::Multiply | BinaryOperator::Divide
                    ) && is_pointer(right)) =>
        {
            "a pointer only moves by adding or subtracting an integer"
        }
        ExprKind::Unary {
            operator: UnaryOperator::Increment | UnaryOperator::Decrement,
            operand,
        } if program.is_enum(body.type_of(operand))
            && program.globals_named("operator++").next().is_none() =>
        {
            "an enum cannot be stepped"
        }
        ExprKind::Binary { operator: BinaryOperator::Xor, .. } => "Slang has no `^^`; write `!=`",
        ExprKind::Generic { ref arguments, .. }
            if matches!(body.type_of(expr), Type::Array(..))
                && arguments.len() == 2
                && program.evaluate(body, arguments[1], &[])?.as_integer()? < 0 =>
        {
            "an array cannot have a negative length"
        }
        ExprKind::Index { ref indices, .. }
            if body.is_type(expr)
                && program.evaluate(body, *indices.first()?, &[])?.as_integer()? < 0 =>
        {
            "an array cannot have a negative length"
        }
        ExprKind::Lambda(lambda) if captures_non_copyable(program, body, lambda) => {
            "a lambda cannot capture what cannot be copied"
        }
        ExprKind::Opaque(_)
            if item.slice(item[expr].span).strip_prefix('(').is_some_and(|it| it.trim() == ")")
                && program.module_header(function).language < Some(2026) =>
        {
            "a value is missing between the parentheses"
        }
        ExprKind::Member { base, is_scoped: true, .. }
            if body.referent(base).is_some_and(|it| program.decl(it).as_variable().is_some())
                && !body.is_type(base)
                && program.is_plain_data(body.type_of(base))
                && body.referent(expr).is_some_and(|it| {
                    program.decl(it).as_variable().is_some()
                        && !program.decl(it).has_modifier("static")
                }) =>
        {
            "`::` reaches only what is static; write `.`"
        }
        ExprKind::Unary {
            operator: UnaryOperator::Increment | UnaryOperator::Decrement,
            operand,
        } if body.type_of(operand).declaration().is_some()
            && item[operand].span.start == item[expr].span.start
            && lacks_postfix(
                program,
                &item.slice(item[expr].span)[item[operand].span.len() as usize..],
            ) =>
        {
            "this operator must be declared `__postfix` to follow its operand"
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
    let is_lone = |at: DeclRef| matches!(&program.decl(at).kind, DeclKind::Generic { is_pack: false, bounds, .. } if bounds.is_empty());
    let is_data = |it| {
        program.is_plain_data(body.type_of(it))
            || body.is_type(it) && body.referent(it).is_some_and(is_lone)
    };
    let is_pack = |it| body.referent(it).is_some_and(|it| packs::is_pack(program, it));
    let is_empty = |it: ExprId| {
        item.slice(item[it].span).replace(' ', "") == "makeTuple()"
            || item.slice(item[it].span).replace(' ', "") == "Tuple<>"
    };
    Some(match (item.slice(item[callee].span), arguments) {
        ("sizeof" | "alignof", &[measured, ..]) if is_function(measured) => {
            "a function has no size"
        }
        ("__getAddress", &[place]) if is_computed_value(body, item, place) => {
            "what cannot be written has no address"
        }
        ("__getAddress" | "countof", [] | [_, _, ..]) => "this takes one argument",
        ("__shapeSwap" | "__shapePermute" | "__shapeConcat" | "__shapeReduce", &[pack, ..])
            if is_data(pack)
                && !is_pack(pack)
                && item.prefixed(pack).is_none()
                && body.referent(pack).is_some()
                    != matches!(item[pack].kind, ExprKind::Integer { .. }) =>
        {
            "this needs a pack of values"
        }
        ("sizeof" | "alignof", &[_, layout])
            if program.is_plain_data(body.type_of(layout))
                && program.supertypes(body.type_of(layout)).len() == 1 =>
        {
            "the second argument must be a layout, such as `Std430DataLayout`"
        }
        ("sizeof" | "alignof", &[measured, ..])
            if body.symbol(measured).is_some_and(|it| program.namespace_of(it).is_some()) =>
        {
            "a namespace has no size"
        }
        ("__floatAsInt", &[value])
            if program.is_constant(body, value) == Answer::No
                || body.type_of(value).scalar().is_some_and(|it| !it.is_float()) =>
        {
            "this needs a float that is a constant"
        }
        ("__first" | "__last" | "__trimFirst" | "__trimLast" | "__packBranch", &[pack, ..])
            if is_data(pack) && !is_pack(pack) =>
        {
            "this needs a pack or a tuple"
        }
        ("__first" | "__last", &[pack]) if is_empty(pack) => "this is empty",
        ("__first" | "__last", &[pack]) if may_be_empty(program, body, pack) => {
            "this pack may be empty; require `nonempty(…)` of it"
        }
        ("countof", &[counted])
            if is_data(counted) && !is_pack(counted) && item.prefixed(counted).is_none() =>
        {
            "`countof` needs an array, a tuple or a pack"
        }
        _ => return None,
    })
}

/// What a constant buffer holds has an address, though it cannot be written.
fn is_computed_value(body: &Body, item: &Item, expr: ExprId) -> bool {
    body.is_writable(expr) == Answer::No
        && match item[expr].kind {
            ExprKind::Index { base, .. } => body.type_of(base).is_resource(),
            _ => body.symbol(expr).is_none(),
        }
}

fn may_be_empty(program: &Program, body: &Body, pack: ExprId) -> bool {
    let is_constrained =
        program.ancestors(body.owner.decl).any(|it| !program.decl(it).constraints.is_empty());
    let is_branched = program.item(body.item()).text.contains("__packBranch");
    let is_pack = matches!(*body.type_of(pack), Type::Generic(it) if packs::is_pack(program, it))
        || body.referent(pack).is_some_and(|it| packs::is_pack(program, it));
    is_pack && !is_constrained && !is_branched
}

/// `(T)*p` and `(a) & b` may have been read either way.
fn follows_type(program: &Program, body: &Body, expr: ExprId) -> bool {
    let item = program.item(body.item());
    item.text[..item[expr].span.start as usize].trim_end().ends_with(')')
}

fn captures_non_copyable(program: &Program, body: &Body, lambda: DeclId) -> bool {
    let item = program.item(body.item());
    let is_captured = |at: DeclRef| {
        program.decl(at).is_local && !item[lambda].span.contains(program.decl(at).span)
    };
    let mut inside = body.exprs().filter(|&it| item[lambda].span.contains(item[it].span));
    inside.any(|it| {
        body.referent(it).is_some_and(is_captured) && is_non_copyable(program, body.type_of(it))
    })
}

fn lacks_postfix(program: &Program, operator: &str) -> bool {
    let mut declared = program
        .globals_named(&format!("operator{}", operator.trim()))
        .collect::<Vec<_>>()
        .into_iter()
        .peekable();
    declared.peek().is_some() && declared.all(|it| !program.decl(it).has_modifier("__postfix"))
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
