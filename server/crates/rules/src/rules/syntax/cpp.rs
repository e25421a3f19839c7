//! What C++ or FXC allows, and DXC does not.

use stagelight_syntax::ast::{AggregateKind, Decl, DeclKind, Item, StmtKind};

use crate::prelude::*;

pub fn check_declaration(context: &mut Context, at: DeclRef) {
    let (program, item) = (context.program, context.program.item(at.item));
    if program.restrictions() != Restrictions::Dxc || !item.errors.is_empty() {
        return;
    }
    if let Some(message) = of_declaration(program, item, at) {
        context
            .report(at, message)
            .related(at.site(Span::empty_at(program.decl(at).span.start)), "declared from here");
    }
}

fn of_declaration(program: &Program, item: &Item, at: DeclRef) -> Option<&'static str> {
    let decl = program.decl(at);
    let holder =
        program.parent(at).and_then(|it| program.decl(it).as_aggregate()).map(|it| it.kind);
    let is_written =
        |ty: Option<ExprId>, test: fn(&ExprKind) -> bool| ty.is_some_and(|it| test(&item[it].kind));
    let ty =
        decl.as_variable().and_then(|it| it.ty).or(decl.as_function().and_then(|it| it.returns));
    let follows_type = |word: &&stagelight_syntax::ast::Name| {
        ty.is_some_and(|it| {
            item[it].span.end <= word.span.start && word.span.end <= decl.name.span.start
        })
    };
    let after_name = item.text[decl.name.span.end as usize..].trim_start();
    Some(match &decl.kind {
        _ if is_written(
            ty.filter(|&it| {
                item[it].span.end <= decl.name.span.start
                    && item.slice(item[it].span).ends_with(']')
            }),
            |it| matches!(it, ExprKind::Index { .. }),
        ) =>
        {
            "an array's brackets follow its name in HLSL"
        }
        _ if decl.modifiers.iter().filter(follows_type).any(|it| {
            !matches!(&*it.text, "const" | "static" | "inline" | "volatile" | "extern")
        }) =>
        {
            "a modifier must stand before the type"
        }

        DeclKind::Variable(it) if it.semantic.as_ref().is_some_and(|it| is_keyword(&it.text)) => {
            "a type's keyword cannot be a semantic"
        }
        DeclKind::Variable(_) | DeclKind::Aggregate(_)
            if is_keyword(&decl.name.text) && ty.is_some() != decl.as_aggregate().is_some() =>
        {
            "a type's keyword cannot be a name"
        }
        DeclKind::Function(function)
            if item.text[function.parameters_span.end as usize..]
                .trim_start()
                .starts_with("const") =>
        {
            "HLSL has no `const` methods"
        }
        DeclKind::Function(_) if is_written(ty, |it| matches!(it, ExprKind::Defined(_))) => {
            "a type cannot be defined as a function's result"
        }
        DeclKind::Variable(it) if it.bit_width.is_some() && holder.is_none() => {
            "only a field can have a width"
        }
        DeclKind::Alias { .. } if after_name.starts_with(':') && !after_name.contains('(') => {
            "a type takes no semantic"
        }
        DeclKind::Alias { .. } if decl.name.text == "bool" => "`bool` cannot be declared again",
        DeclKind::Alias { .. }
            if after_name.starts_with('=') && item.slice(decl.span).starts_with("typedef") =>
        {
            "a type has no value"
        }
        DeclKind::Alias { .. } if item.slice(decl.span).starts_with("namespace") => {
            "HLSL has no aliases of namespaces"
        }
        DeclKind::Aggregate(it) => return of_aggregate(item, decl, it.kind, holder),
        _ => return None,
    })
}

fn is_keyword(word: &str) -> bool {
    matches!(word, "float" | "int" | "bool" | "double")
}

fn of_aggregate(
    item: &Item,
    decl: &Decl,
    kind: AggregateKind,
    holder: Option<AggregateKind>,
) -> Option<&'static str> {
    let after_name = item.text[decl.name.span.end as usize..].trim_start();
    let first_base = decl
        .as_aggregate()?
        .bases
        .first()
        .map(|&it| item.text[..item[it].span.start as usize].trim_end());
    Some(match kind {
        AggregateKind::Namespace | AggregateKind::Block { .. }
            if holder == Some(AggregateKind::Struct) =>
        {
            "this cannot be in a struct"
        }
        AggregateKind::Block { .. } if decl.name.text.is_empty() => "a buffer needs a name",
        AggregateKind::Struct
            if after_name.starts_with('<') && !item.slice(decl.span).starts_with("template") =>
        {
            "a specialisation starts with `template <>`"
        }
        AggregateKind::Namespace if after_name.starts_with("::") => {
            "each namespace needs its own braces in HLSL"
        }
        AggregateKind::Enum { is_scoped: true } if decl.name.text.is_empty() => {
            "an `enum class` needs a name"
        }
        AggregateKind::Struct if first_base.is_some_and(|it| !it.ends_with(':')) => {
            "a base takes no `public` or `virtual` in HLSL"
        }
        _ => return None,
    })
}

pub fn check_body(context: &mut Context, body: &Body) {
    let (program, item) = (context.program, context.program.item(body.item()));
    if program.restrictions() != Restrictions::Dxc || !item.errors.is_empty() {
        return;
    }
    for expr in body.exprs() {
        if let Some(message) = of_expression(program, body, expr) {
            context.report(body.site(item[expr].span), message);
        }
    }
    for statement in item.statements_of(body.owner.decl.decl) {
        if let StmtKind::Block(all) = &statement.kind
            && let Some(&last) = all.last()
            && matches!(item[last].kind, StmtKind::Case(_))
        {
            let end = body.site(Span::empty_at(statement.span.end - 1));
            context
                .report(body.site(item[last].span), "the last label needs a statement after it")
                .related(end, "before this");
        }
    }
}

fn of_expression(program: &Program, body: &Body, expr: ExprId) -> Option<&'static str> {
    let item = program.item(body.item());
    let text = item.slice(item[expr].span);
    Some(match &item[expr].kind {
        ExprKind::Generic { arguments, .. }
            if text.ends_with(">>")
                && matches!(item[*arguments.last()?].kind, ExprKind::Generic { .. })
                && program.locate(body.site(item[expr].span)).text().ends_with(">>") =>
        {
            "DXC needs a space between two closing `>`"
        }
        ExprKind::Cast { value, .. } if matches!(item[*value].kind, ExprKind::List(_)) => {
            "a list in braces cannot be cast"
        }

        ExprKind::Integer { suffix, .. } if suffix.contains(['s', 'z']) => {
            "an integer cannot end in these letters"
        }
        ExprKind::Float { suffix, .. } if suffix.len() > 1 && suffix != "hf" => {
            "a float cannot end in these letters"
        }

        ExprKind::Name(word)
            if word == "this" && body.symbol(expr).is_none() && !has_this(program, body) =>
        {
            "there is no `this` here"
        }
        ExprKind::Member { base, name, .. }
            if name.text == "Length"
                && matches!(body.type_of(*base), Type::Array(..))
                && program.dialect().modules.is_hlsl_2021 =>
        {
            "an array has no `Length` after HLSL 2016"
        }
        &ExprKind::Member { base, is_scoped: false, .. }
            if body.is_type(base) && body.referent(base).is_some() =>
        {
            "a type's members follow `::`"
        }
        ExprKind::Member { base, is_scoped: true, .. }
            if body.is_type(expr)
                && matches!(body.type_of(*base), Type::Generic(_))
                && is_declared_type(item, expr) =>
        {
            "a type that depends on a template's parameter needs `typename` before it"
        }
        _ => return None,
    })
}

fn has_this(program: &Program, body: &Body) -> bool {
    let has_local_type =
        program.item(body.item()).decls.iter().any(|it| it.is_local && it.as_aggregate().is_some());
    has_local_type
        || program.this_type(&body.owner).is_some()
            && !program.decl(body.owner.decl).has_modifier("static")
}

fn is_declared_type(item: &Item, ty: ExprId) -> bool {
    item.decls.iter().any(|it| it.as_variable().is_some_and(|it| it.ty == Some(ty)))
        && !item.text[..item[ty].span.start as usize].trim_end().ends_with("typename")
}
