mod assembly;
mod slang;
mod slang_operands;

use rustc_hash::FxHashMap;
use stagelight_model::Answer;
use stagelight_source::GlslVersion;
use stagelight_syntax::ast::{AggregateKind, FunctionKind, Item, StmtId, StmtKind};

use crate::prelude::*;
use crate::wording::typing::shown;

pub static RULE: Rule = Rule {
    code: "invalid-statement",
    severity: Severity::Error,
    summary: "A `break`, `continue`, `return`, `case` or `switch` is out of place, or has the wrong value.",
    page: "\
A `switch` takes an integer, and its labels are constants that all differ.

```hlsl
switch (mode) { case 1: break; case 1: break; }   // 1 has a case already
```",
    checks: &[Check::Body(check), Check::Body(slang::check)],
};

/// What a statement lies in.
#[derive(Clone, Copy, Default)]
struct Around {
    is_in_loop: bool,
    is_in_switch: bool,
    /// How many statements stand between it and the `switch`.
    depth_in_switch: u32,
    is_deferred: bool,
    is_in_lambda: bool,
}

fn check(context: &mut Context, body: &Body) {
    let item = context.program.item(body.item());
    let lambdas = body.exprs().filter_map(|it| match item[it].kind {
        ExprKind::Lambda(lambda) => Some(lambda),
        _ => None,
    });
    for function in [body.owner.decl.decl].into_iter().chain(lambdas) {
        if let Some(statements) = item[function].as_function().and_then(|it| it.body)
            && item.errors.is_empty()
        {
            let is_in_lambda = function != body.owner.decl.decl;
            let around = Around { is_in_lambda, ..Around::default() };
            Walk { context, body, item }.statement(statements, around);
        }
    }
}

struct Walk<'a, 'c> {
    context: &'a mut Context<'c>,
    body: &'a Body,
    item: &'a Item,
}

impl Walk<'_, '_> {
    fn report(&mut self, span: Span, message: impl Into<String>) -> Details<'_> {
        self.context.report(self.body.site(span), message)
    }

    fn statement(&mut self, id: StmtId, around: Around) {
        let (item, span) = (self.item, self.item[id].span);
        let is_nested = around.depth_in_switch > 1;
        let around = Around { depth_in_switch: around.depth_in_switch + 1, ..around };
        match item[id].kind {
            StmtKind::Block(ref all) => all.iter().for_each(|&it| self.statement(it, around)),
            StmtKind::If { then, otherwise, .. } => {
                [then].into_iter().chain(otherwise).for_each(|it| self.statement(it, around));
            }
            StmtKind::Loop { body, .. } => {
                self.statement(body, Around { is_in_loop: true, ..around })
            }
            StmtKind::Labelled { body, .. } => self.statement(body, around),
            StmtKind::Defer(body) => {
                self.statement(body, Around { is_deferred: true, ..Around::default() })
            }
            StmtKind::Switch { value, body } => {
                self.switch(value, body);
                self.statement(body, Around { is_in_switch: true, depth_in_switch: 0, ..around });
            }
            StmtKind::Break(None) if !around.is_in_loop && !around.is_in_switch => {
                self.report(span, "`break` must be in a loop or a `switch`");
            }
            StmtKind::Continue if !around.is_in_loop => {
                self.report(span, "`continue` must be in a loop");
            }
            StmtKind::Case(_) if !around.is_in_switch => {
                self.report(span, "a label must be in a `switch`");
            }
            StmtKind::Case(_)
                if is_nested && self.context.program.restrictions() == Restrictions::Glslang =>
            {
                self.report(span, "a label cannot be in an inner block");
            }
            StmtKind::Return(_) if around.is_deferred => {
                self.report(span, "a `defer` cannot return");
            }
            StmtKind::Return(Some(value))
                if self.context.program.restrictions() == Restrictions::Glslang
                    && *self.body.type_of(value) == Type::Void
                    && self.context.program.type_of(&self.body.owner) == Type::Void =>
            {
                self.report(span, "a `void` function cannot return a call; call it first");
            }
            StmtKind::Return(None) if !around.is_in_lambda => self.bare_return(span),
            _ => {}
        }
    }

    fn bare_return(&mut self, span: Span) {
        let (program, function) = (self.context.program, self.body.owner.decl);
        let ty = program.type_of(&self.body.owner);
        let is_plain = program.decl(function).as_function().is_some_and(|it| {
            it.kind == FunctionKind::Plain
                || it.kind == FunctionKind::Accessor && program.name(function) == "get"
        });
        if is_plain && ty != Type::Void && !ty.is_open() {
            let message =
                format!("`{}` must return a {}", program.name(function), shown(program, &ty));
            self.report(span, message).related(function, "declared here");
        }
    }

    /// Where labels stand among a `switch`'s statements.
    fn labels(&mut self, statements: &[StmtId]) {
        let (program, item) = (self.context.program, self.item);
        let is_label = |&it: &StmtId| matches!(item[it].kind, StmtKind::Case(_));
        // Drivers forgive it, as do the versions between, of which glslang only warns.
        let needs_last_statement = |version: GlslVersion| {
            version.number == 300
                || program.settings().is_described() && !matches!(version.number, 310 | 440 | 450)
        };
        for (index, &statement) in statements.iter().enumerate() {
            let later = &statements[index + 1..];
            let (blamed, message) = match (&item[statement].kind, program.restrictions()) {
                (kind, Restrictions::Dxc) if initializes(item, kind) == Some(true) => (
                    later.iter().find(|it| is_label(it)),
                    "this label jumps past an initializer; put the case before it in braces",
                ),
                (StmtKind::Case(_), Restrictions::Glslang)
                    if later.is_empty()
                        && program.glsl_version().is_some_and(needs_last_statement) =>
                {
                    (Some(&statement), "the last label needs a statement after it")
                }
                _ => continue,
            };
            if let Some(&label) = blamed {
                self.report(item[label].span, message);
            }
        }
    }

    fn switch(&mut self, value: ExprId, statements: StmtId) {
        let (program, body, item) = (self.context.program, self.body, self.item);
        let (ty, typing) = (body.type_of(value), &program.dialect().typing);
        let is_refused = |ty: &Type| match *ty {
            Type::Scalar(scalar) if typing.narrows_scalars => {
                scalar.is_float() && !typing.truncates_vectors
            }
            Type::Scalar(scalar) => !scalar.is_integer() || scalar.bits() == 64,
            _ => {
                !program.is_enum(ty)
                    && ty.components() != Some(1)
                    && (ty.scalar().is_some()
                        || program.is_convertible(ty, &Type::INT) == Answer::No)
            }
        };
        let StmtKind::Block(statements) = &item[statements].kind else { return };
        if is_refused(ty) && !statements.is_empty() {
            self.report(
                item[value].span,
                format!("a `switch` needs an integer, not a {}", shown(program, ty)),
            )
            .related(body.site(item[statements[0]].span), "it would be compared with this");
            return;
        }
        let mut running =
            statements.iter().filter(|&&it| initializes(item, &item[it].kind) != Some(false));
        if let Some(&first) = running.next().filter(|_| !typing.narrows_scalars)
            && !matches!(item[first].kind, StmtKind::Case(_))
        {
            self.report(item[first].span, "nothing may stand before a `switch`'s first label");
        }
        self.labels(statements);
        let is_scoped =
            |ty: &Type| program.aggregate_kind(ty) == Some(AggregateKind::Enum { is_scoped: true });
        let mut seen = FxHashMap::default();
        for &statement in statements {
            let (StmtKind::Case(label), span) = (&item[statement].kind, item[statement].span)
            else {
                continue;
            };
            let key = match *label {
                None => None,
                Some(label)
                    if program.is_constant(body, label) == Answer::No
                        || program.calls_function(body, label)
                        || typing.has_lambdas && is_set_later(program, body, label) =>
                {
                    self.report(item[label].span, "a label must be a constant");
                    continue;
                }
                Some(label)
                    if body.type_of(label).scalar().is_some_and(|it| {
                        it.is_float() || !it.is_integer() && !typing.narrows_scalars
                    }) && !typing.has_lambdas =>
                {
                    self.report(item[label].span, "a label must be an integer");
                    continue;
                }
                Some(label)
                    if *body.type_of(label) == Type::String
                        || (typing.has_lambdas
                            || is_scoped(ty)
                            || is_scoped(body.type_of(label)))
                            && program.is_convertible(body.type_of(label), ty) == Answer::No =>
                {
                    self.report(
                        item[label].span,
                        format!("a label must be a {}", shown(program, ty)),
                    );
                    continue;
                }
                Some(label) => {
                    match program.evaluate(body, label, &[]).and_then(|it| it.as_integer()) {
                        None => continue,
                        value => value,
                    }
                }
            };
            if let Some(earlier) = seen.insert(key, span) {
                let name = key.map_or("`default`".to_owned(), |value| value.to_string());
                self.report(span, format!("{name} has a case already"))
                    .related(body.site(earlier), "here");
            }
        }
    }
}

/// `None` unless it is a declaration.
fn initializes(item: &Item, statement: &StmtKind) -> Option<bool> {
    let StmtKind::Declare(decls) = statement else { return None };
    Some(decls.iter().any(|&it| {
        item[it].as_variable().is_some_and(|it| it.initializer.is_some())
            && !item[it].has_modifier("static")
    }))
}

/// By the linker or by the pipeline.
fn is_set_later(program: &Program, body: &Body, constant: ExprId) -> bool {
    let decl = body.referent(constant).map(|it| program.decl(it));
    decl.is_some_and(|it| {
        it.has_modifier("extern") || program.has_attribute(it, Role::SpecializationConstant)
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn jumps_and_labels_have_their_places() {
        for file in ["a.hlsl\n", "a.slang\n", "a.frag\n#version 450\n"] {
            check(&format!(
                "//- {file}
                float f(int n) {{
                    const int ONE = 1;
                    for (;;) {{ switch (n) {{ case 0: continue; default: break; }} break; }}
                    if (n > 0) break; //~ error[invalid-statement] `break`
                    switch (n) {{
                        case 1: continue; //~ error[invalid-statement] `continue`
                        case ONE: break; //~ error[invalid-statement] 1 has a case already
                        case n: break; //~ error[invalid-statement] constant
                    }}
                    return; //~ error[invalid-statement] must return a `float`
                }}"
            ));
        }
    }
}
