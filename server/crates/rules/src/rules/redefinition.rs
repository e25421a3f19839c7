use stagelight_analysis::clashes::{Clash, earlier_clash};
use stagelight_analysis::globals::is_block;
use stagelight_model::{Failure, FailureKind};

use crate::prelude::*;
use crate::wording::typing;

pub static RULE: Rule = Rule {
    code: "redefinition",
    severity: Severity::Error,
    summary: "A name is declared twice in one scope, or comes into it from two places.",
    page: "\
Functions may share a name if their parameters differ. In GLSL and HLSL, a function's parameters are in the scope of its outermost
locals.

```glsl
float fog = 0.0;
float fog = depth * density;   // drop the type
```",
    checks: &[Check::Body(|context, body| typing::in_body(context, body, report_local)), Check::Decl(check), Check::Unresolved(|context, unresolved| typing::by_name(context, unresolved, report_ambiguous))],
};

fn report_local(context: &mut Context, _: &Body, failure: &Failure) {
    if let FailureKind::Redeclared(later, earlier) = failure.kind
        && context.program.part().enclosure.is_none()
    {
        report(context, later, earlier, Clash::Name);
    }
}

fn report_ambiguous(context: &mut Context, body: &Body, failure: &Failure) {
    if let FailureKind::AmbiguousName(rivals) = &failure.kind {
        let message =
            format!("`{}` is ambiguous; two declarations of it are in scope", failure.name);
        let details = context.report(body.site(failure.span), message);
        rivals.iter().fold(details, |details, &it| details.related(it, "it may be this"));
    }
}

fn check(context: &mut Context, at: DeclRef) {
    let program = context.program;
    let Some((earlier, clash)) = earlier_clash(program, at) else { return };
    let [first, second] = [earlier, at].map(|it| program.locate(program.name_site(it)));
    // An application may include each file only once, and a host's declarations are not its text.
    let is_repeated_file = first == second && !program.settings().is_strict;
    let is_other_file = first.file.path() != second.file.path();
    // With no `#version`, the application puts the text together, and may well cut it into passes.
    let may_be_cut = clash == Clash::SecondBody
        && program.dialect().modules.has_version_directive
        && program.glsl_version().is_none()
        && program.settings().preprocessor.host.is_none();
    let is_guessed = is_other_file
        && (program.lacks_header() || !program.settings().is_described())
        || may_be_cut;
    if !is_repeated_file && !is_guessed && !first.file.is_built_in() {
        report(context, at, earlier, clash);
    }
}

fn report(context: &mut Context, later: DeclRef, earlier: DeclRef, clash: Clash) {
    let predicate = match clash {
        Clash::Name => "is already declared",
        Clash::SecondBody => "already has a body for these parameters",
        Clash::Result => "is already declared with these parameters and another result",
        Clash::Directions => "is already declared with other qualifiers on these parameters",
    };
    let message = format!("`{}` {predicate}", context.program.name(later));
    let program = context.program;
    let block =
        program.parent(later).or_else(|| program.type_of(&later.into()).innermost().declaration());
    let block = block.filter(|&it| it.item == later.item && is_block(program.decl(it)));
    let details = block
        .into_iter()
        .fold(context.report(later, message), |details, it| details.related(it, "of this block"));
    details.related(earlier, "first declared here").needs_one_branch();
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn in_each_kind_of_scope() {
        for file in ["a.hlsl\n", "a.slang\n", "a.frag\n#version 450\n"] {
            check(&format!(
                "//- {file}
                struct S {{ int x; int x; }}; //~ error[redefinition] `x` is already declared
                float twice(float x); float twice(float x) {{ return x; }} int twice(int x) {{ return x; }}
                float twice(float y) {{ return y; }} //~ error[redefinition] already has a body
                void f() {{
                    int a = 0; {{ int a = 1; }}
                    for (int i = 0; i < 2; i++) {{}} for (int i = 0; i < 2; i++) {{}}
                    float a = 2.0; //~ error[redefinition]
                }}
                struct S {{ int y; }}; //~ error[redefinition]"
            ));
        }
    }

    #[test]
    fn only_slang_lets_a_local_hide_a_parameter() {
        let shader = "void f(int x) { int x = 1; }";
        check(&format!("//- a.slang\n{shader}"));
        check(&format!("//- a.hlsl\n{shader} //~ error[redefinition]"));
    }

    #[test]
    fn hlsl_overloads_by_precision() {
        check("//- a.hlsl\nvoid f(float x) {} void f(half x) {} void f(out float x) { x = 0; }");
    }
}
