use stagelight_model::{CallKind, Failure, FailureKind, Instance};

use stagelight_syntax::ast::DeclKind;

use super::invalid_declaration::variables;
use crate::prelude::*;
use crate::wording::typing::listed;

pub static RULE: Rule = Rule {
    code: "invalid-instantiation",
    severity: Severity::Error,
    summary: "An HLSL template does not compile for the types that it is given.",
    page: "\
A template that has specialisations or overloads is not judged.

```hlsl
template <typename T> T twice(T x) { return x + x; }
Light brighter = twice(light);   // a `Light` has no `+`
```",
    checks: &[Check::Body(check)],
};

/// Templates may instantiate one another without end.
const DEEPEST: u32 = 3;

fn check(context: &mut Context, body: &Body) {
    let program = context.program;
    if !program.dialect().typing.has_specializations {
        return;
    }
    for call in body.calls.iter().filter(|it| !it.callee.bindings.is_empty()) {
        if let Some(site) = refusal(program, &call.callee, DEEPEST) {
            let types = listed(program, call.callee.bindings.iter().map(|(_, ty)| ty));
            let message =
                format!("`{}` does not compile for {types}", program.name(call.callee.decl));
            context.report(body.site(call.span), message).related(site, "this is refused");
        }
    }
}

/// The first place that fails in the instance, and not in the template itself.
fn refusal(program: &Program, instance: &Instance, depth: u32) -> Option<Site> {
    let is_alone = |at: DeclRef| {
        program.decl(at).generics.is_empty() || program.globals_named(program.name(at)).eq([at])
    };
    let is_judged = depth > 0
        && !instance.bindings.is_empty()
        && program.ancestors(instance.decl).all(is_alone)
        && instance.bindings.iter().all(|(_, ty)| ty.is_settled())
        && program.item(instance.decl.item).errors.is_empty()
        && !program.lacks_header();
    let (generic, body) =
        is_judged.then(|| program.body(instance.decl).zip(program.instantiate(instance)))??;
    let is_new =
        |it: &&Failure| is_fatal(it) && generic.failures.iter().all(|own| own.span != it.span);
    if let Some(failure) = body.failures.iter().find(is_new) {
        return Some(body.site(failure.span));
    }
    if let DeclKind::Assertion { arguments } = &program.decl(instance.decl).kind {
        let holds = program.evaluate(&body, *arguments.first()?, &[])?.is_true();
        return (!holds).then(|| body.site(program.decl(instance.decl).span));
    }
    let is_refused = |&at: &DeclRef| {
        let fault =
            |body| variables::fault_in(program, body, at).filter(|it| it.1 == EnumSet::all());
        fault(&body).is_some() && fault(generic).is_none()
    };
    let variables = body.locals.iter().map(|it| it.decl).chain([instance.decl]);
    if let Some(variable) = variables.into_iter().find(is_refused) {
        return Some(program.name_site(variable));
    } else if program.decl(instance.decl).as_aggregate().is_some() {
        if program.bases(instance).iter().any(|it| it.scalar().is_some()) {
            return Some(program.name_site(instance.decl));
        }
        let mut fields = program.children(instance.decl).filter(|&it| {
            let decl = program.decl(it);
            decl.as_variable().is_some() && !decl.has_modifier("static")
                || matches!(decl.kind, DeclKind::Assertion { .. })
        });
        return fields.find_map(|it| refusal(program, &instance.beside(it), depth));
    }
    let mut calls = body
        .calls
        .iter()
        .filter(|it| it.callee.decl != instance.decl && it.kind == CallKind::Direct);
    calls.find_map(|it| refusal(program, &it.callee, depth - 1))
}

fn is_fatal(failure: &Failure) -> bool {
    use FailureKind::*;
    matches!(
        failure.kind,
        UnknownMember(_)
            | Operands(..)
            | Mismatch { .. }
            | Swizzle(..)
            | Construction(..)
            | NotIndexable(_)
            | OutOfBounds { ty: Type::Vector(..), .. }
            | Generics(..)
            | NoOverload { .. }
            | NotCallable(_)
            | NotWritable(..)
            | ArgumentCount { .. }
    )
}
