use stagelight_model::{Failure, FailureKind, Symbol};

use crate::fixes::counterparts::translate;
use crate::prelude::*;
use crate::wording::typing;

pub static RULE: Rule = Rule {
    code: "argument-count",
    severity: Severity::Error,
    summary: "No overload takes that many arguments.",
    page: "\
```glsl
float x = clamp(value, 0.0);   // `clamp` takes 3 arguments
```",
    checks: &[
        Check::Unresolved(check),
        Check::Body(|context, body| typing::in_body(context, body, report_derivative)),
    ],
};

/// A function that takes this many takes any number.
const MANY: usize = 64;

fn check(context: &mut Context, unresolved: &Unresolved) {
    let program = context.program;
    for Mistake { body, failure, .. } in &unresolved.mistakes {
        if let FailureKind::ArgumentCount { given, candidates } = &failure.kind {
            let (name, wanted) = (&failure.name, describe_counts(program, candidates));
            let (advice, fix) = translate(program, body, failure).unwrap_or_default();
            let message = format!("`{name}` takes {wanted}, not {given}{advice}");
            context.report(body.site(failure.span), message).fixes(fix);
        }
    }
}

fn report_derivative(context: &mut Context, body: &Body, failure: &Failure) {
    if let FailureKind::SignatureCount { given, wanted } = failure.kind {
        let noun = if wanted == 1 { "argument" } else { "arguments" };
        context.report(body.site(failure.span), format!("this takes {wanted} {noun}, not {given}"));
    }
}

fn describe_counts(program: &Program, candidates: &[Symbol]) -> String {
    let is_taken = |&count: &usize| {
        candidates.iter().any(|candidate| match candidate {
            Symbol::Declared(function) => program.takes(function.decl, count),
            Symbol::Builtin(row) => row.signatures.iter().any(|signature| signature.takes(count)),
            Symbol::Swizzle => false,
        })
    };
    let counts: Vec<_> = (0..=MANY).filter(is_taken).collect();
    match counts[..] {
        [1] => "1 argument".to_owned(),
        [least, .., MANY] => format!("at least {least} arguments"),
        _ => format!("{} arguments", prose::one_of(counts)),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn two_comparisons_that_look_like_a_generic_call_are_not_counted_as_one() {
        check(
            "//- a.hlsl
            bool both(bool a, bool b) { return a && b; }
            void f(int2 at, int length, int sizes[2]) {
                both(at.x < 0, at.y > (sizes[1] - 1));
                both(1 + length < 0, at.y > (1));
                both(sizes[0] < 0, at.y > (1));
                both(both(length < 0, at.y > (1))); //~ error[argument-count] not 1
            }",
        );
    }

    #[test]
    fn counts_defaults_and_every_overload() {
        check(
            "//- a.hlsl
            float mixed(float a, float b = 1); float mixed(float a, float b) { return a; }
            float f() { return mixed(1) + mixed(); } //~ error[argument-count] takes 1 or 2 arguments, not 0
            float g() { return clamp(1, 2); } //~ error[argument-count] takes 3 arguments",
        );
    }
}
