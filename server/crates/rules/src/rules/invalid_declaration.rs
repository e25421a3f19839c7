mod arrays;
mod contents;
mod glsl;
mod hlsl;
mod hlsl_members;
mod hlsl_packing;
mod hlsl_templates;
mod members;
mod slang;
mod slang_members;
mod slang_modules;
pub mod slang_types;
mod specialized;
pub mod variables;
mod vulkan;

use crate::prelude::*;

pub static RULE: Rule = Rule {
    code: "invalid-declaration",
    severity: Severity::Error,
    summary: "A declaration has a type, a length, a value or a place that its language does not allow.",
    page: "\
Such as a `void` variable, an array whose length is no positive constant, a constant with no constant value, a default argument before
one that has none, a texture of structs, and in Slang a base that is no interface or a declaration in the wrong kind of scope.

```slang
const float GAIN = 2;   // outside a function, write `static const`
```",
    checks: &[Check::Decl(check), Check::Body(arrays::check_uses), Check::Body(specialized::check), Check::Program(slang_modules::check)],
};

fn check(context: &mut Context, at: DeclRef) {
    let (program, decl) = (context.program, context.program.decl(at));
    let fault = match decl.as_variable() {
        Some(_) => program.body(at).and_then(|body| variables::fault_in(program, body, at)),
        None => members::fault(program, at).map(|it| (it, EnumSet::all())),
    };
    let Some((predicate, targets)) = fault.filter(|_| program.item(at.item).errors.is_empty())
    else {
        return;
    };
    let details = match decl.name.text.as_str() {
        "" => context.report(at.site(decl.span), format!("this {predicate}")),
        name => context.report(at, format!("`{name}` {predicate}")),
    };
    let attribute = decl.attributes.first().map(|it| (at.site(it.span), "with this attribute"));
    let field = endless_field(program, at).map(|it| (program.name_site(it), "this has no length"));
    let start = Some((at.site(Span::empty_at(decl.span.start)), "declared from here"))
        .filter(|_| !decl.generics.is_empty());
    let braces = decl
        .as_aggregate()
        .and_then(|it| it.braces)
        .filter(|_| program.children(at).next().is_none());
    let end = braces.map(|it| (at.site(Span::empty_at(it.end - 1)), "it ends here"));
    let related = attribute.or(start).into_iter().chain(field).chain(end);
    related.fold(details.on(targets), |details, (site, message)| details.related(site, message));
}

/// The last field of what a buffer holds, if that is an array with no length.
fn endless_field(program: &Program, buffer: DeclRef) -> Option<DeclRef> {
    let (field, ty) = program.fields(program.type_of(&buffer.into()).held()?).pop()?;
    matches!(ty, Type::Array(_, stagelight_model::Length::Unsized)).then_some(field)
}

#[cfg(test)]
mod tests;
