//! What one grammar takes for all its languages, and a compiler does not.

use std::num::IntErrorKind;

use stagelight_syntax::ast::{AggregateKind, BinaryOperator, Item, StmtKind};

use crate::prelude::*;

pub fn check(context: &mut Context, body: &Body) {
    let (program, item) = (context.program, context.program.item(body.item()));
    if program.restrictions() == Restrictions::Unlisted || !item.errors.is_empty() {
        return;
    }
    for expr in body.exprs() {
        if let Some(message) =
            of_literal(program, item, expr).or_else(|| of_expression(program, body, expr))
        {
            context.report(body.site(item[expr].span), message);
        }
    }
    for statement in item.statements_of(body.owner.decl.decl) {
        match (&statement.kind, program.restrictions()) {
            (&StmtKind::Return(Some(value)), Restrictions::Dxc)
                if matches!(item[value].kind, ExprKind::List(_)) =>
            {
                context.report(body.site(item[value].span), LIST);
            }
            (&StmtKind::Expr(expr), Restrictions::Slangc)
                if !item.slice(statement.span).starts_with('(')
                    && starts_like_pointer(item, expr) =>
            {
                context.report(
                    body.site(statement.span),
                    "this value is not used, and `a * b` starts the declaration of a pointer",
                );
            }
            _ => {}
        }
    }
}

const LIST: &str = "a list in braces can only initialize a variable";

fn of_literal(program: &Program, item: &Item, expr: ExprId) -> Option<&'static str> {
    let (is_glsl, text) =
        (program.restrictions() == Restrictions::Glslang, item.slice(item[expr].span));
    let is_listed =
        |suffix: &str, known: &str| suffix.is_empty() || known.split(' ').any(|it| it == suffix);
    match &item[expr].kind {
        ExprKind::Integer { .. } | ExprKind::Float { .. }
            if text.contains('_') && program.restrictions() != Restrictions::Slangc =>
        {
            Some("only Slang has `_` in a number")
        }
        ExprKind::Integer { suffix, .. }
            if !is_listed(suffix, "u l ll ul lu ull llu z uz zu s us") =>
        {
            Some("an integer cannot end in these letters")
        }
        ExprKind::Integer { .. }
            if is_glsl
                && (text.starts_with("0b") || text.starts_with("0B"))
                && program.settings().is_described() =>
        {
            Some("GLSL has no binary literals")
        }
        ExprKind::Float { .. } if is_glsl && text.contains('#') => {
            Some("GLSL has no such spelling of infinity")
        }
        ExprKind::Float { .. } if text.ends_with(['e', 'E']) && !text.contains(['x', 'X']) => {
            Some("an exponent needs digits")
        }
        // Extensions of GLSL end their small floats in letters and digits.
        ExprKind::Float { suffix, .. }
            if !(is_listed(suffix, "f h l hf fh lf fl") || is_glsl && suffix.len() > 1) =>
        {
            Some("a float cannot end in these letters")
        }
        ExprKind::String(_)
            if program.restrictions() != Restrictions::Dxc
                && !text.starts_with('R')
                && has_bad_escape(text) =>
        {
            Some("this string has an escape that its language does not know")
        }
        ExprKind::Opaque(_)
            if text.starts_with('\'') && !text.contains('\\') && text.chars().count() > 3 =>
        {
            Some("a character literal holds one character")
        }
        ExprKind::Integer { .. }
            if !text.starts_with('0')
                && text.parse::<u64>().is_err_and(|it| *it.kind() == IntErrorKind::PosOverflow) =>
        {
            Some("this integer has more than 64 bits")
        }
        ExprKind::Integer { .. }
            if text.starts_with('0')
                && text.contains(['8', '9'])
                && text.bytes().all(|it| it.is_ascii_digit()) =>
        {
            Some("a leading zero makes this octal, which has no 8 or 9")
        }
        ExprKind::Float { suffix, .. }
            if is_glsl && matches!(&**suffix, "h" | "l") && program.glsl_version().is_some() =>
        {
            Some("GLSL ends a half in `hf`, and a double in `lf`")
        }
        ExprKind::Float { .. }
            if (!is_glsl || program.glsl_version().is_some())
                && !text.contains(['.', 'e', 'E', 'p', 'P', '#']) =>
        {
            Some("a float needs a decimal point or an exponent")
        }
        _ => None,
    }
}

fn of_expression(program: &Program, body: &Body, expr: ExprId) -> Option<&'static str> {
    let item = program.item(body.item());
    let is_list = |&it: &ExprId| matches!(item[it].kind, ExprKind::List(_));
    match (&item[expr].kind, program.restrictions()) {
        (ExprKind::Index { base, indices }, _)
            if indices.is_empty()
                && !body.is_type(expr)
                && !body.type_of(*base).is_open()
                && body.type_of(*base).declaration().is_none() =>
        {
            Some("a subscript is missing between the brackets")
        }
        (ExprKind::Binary { operator: BinaryOperator::Coalesce, .. }, _) => {
            Some("there is no `??`; write `?:` or an `if`")
        }
        (ExprKind::Assign { value, .. }, Restrictions::Dxc | Restrictions::Glslang)
            if is_list(value) =>
        {
            Some(LIST)
        }
        (ExprKind::Call { arguments, .. }, Restrictions::Dxc) if arguments.iter().any(is_list) => {
            Some(LIST)
        }
        (ExprKind::List(values), Restrictions::Glslang)
            if values.is_empty() && !program.may_enable("GL_EXT_null_initializer") =>
        {
            Some("an empty list needs `GL_EXT_null_initializer`")
        }
        (ExprKind::Call { callee, arguments }, Restrictions::Glslang)
            if arguments.is_empty()
                && matches!(body.type_of(*callee), Type::Array(..))
                && body.is_type(*callee) =>
        {
            Some("an array needs at least one element")
        }
        (ExprKind::Cast { ty, .. }, Restrictions::Glslang)
            if body.is_type(*ty)
                && program.aggregate_kind(body.type_of(*ty)) == Some(AggregateKind::Struct) =>
        {
            Some("GLSL has no cast to a struct; call its constructor")
        }
        (ExprKind::Name(word), Restrictions::Dxc) if body.symbol(expr).is_none() => {
            match word.as_str() {
                "long" | "short" | "char" => {
                    Some("HLSL has no such type; its sizes are in `int16_t` and `int64_t`")
                }
                "static_cast" | "const_cast" | "reinterpret_cast" | "dynamic_cast" => {
                    Some("HLSL has only C's casts, as in `(int)x`")
                }
                _ => None,
            }
        }
        (ExprKind::Member { name, .. }, Restrictions::Glslang)
            if name.text == "length"
                && body.referent(expr).is_none()
                && body.symbol(expr).is_some()
                && !item.text[name.span.end as usize..].trim_start().starts_with('(') =>
        {
            Some("`length` is a method; write `length()`")
        }
        (ExprKind::Index { indices, .. }, Restrictions::Glslang)
            if body.is_type(expr)
                && indices
                    .iter()
                    .any(|&it| body.type_of(it).scalar().is_some_and(|it| it.is_float())) =>
        {
            Some("an array needs an integer as its length")
        }
        (ExprKind::Pointer(_), Restrictions::Dxc) if body.is_type(expr) => {
            Some("HLSL has no pointers")
        }
        (ExprKind::Cast { ty, .. }, Restrictions::Glslang)
            if body.is_type(*ty) && !program.may_enable("GL_NV_explicit_typecast") =>
        {
            Some("GLSL has no casts; call the type instead, as in `int(x)`")
        }
        _ => None,
    }
}

/// Whether a statement such as `a * b + c;` goes on after what would be the pointer's name.
fn starts_like_pointer(item: &Item, expr: ExprId) -> bool {
    let lefts = std::iter::successors(Some(expr), |&it| match item[it].kind {
        ExprKind::Binary { left, .. } => Some(left),
        _ => None,
    });
    let is_name = |it: ExprId| match item[it].kind {
        ExprKind::Index { base, .. } | ExprKind::Member { base, .. } => {
            matches!(item[base].kind, ExprKind::Name(_))
        }
        ref kind => matches!(kind, ExprKind::Name(_)),
    };
    let is_product = |it: ExprId| match item[it].kind {
        ExprKind::Binary { left, right, .. } => {
            is_name(left)
                && item.slice(Span::new(item[left].span.end, item[right].span.start)).trim() == "*"
                && item.slice(item[right].span).starts_with(char::is_alphabetic)
        }
        _ => false,
    };
    item.slice(item[expr].span).starts_with(char::is_alphabetic)
        && lefts.into_iter().any(is_product)
}

fn has_bad_escape(literal: &str) -> bool {
    let escapes = literal.split(r"\\").flat_map(|it| it.split('\\').skip(1));
    escapes.into_iter().any(|it| match it.as_bytes() {
        [b'x' | b'u' | b'U', next, ..] => !next.is_ascii_hexdigit() && *next != b'{',
        [letter, ..] => letter.is_ascii_alphabetic() && !b"abfnrtv".contains(letter),
        [] => false,
    })
}
