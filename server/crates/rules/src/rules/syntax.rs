mod cpp;
mod directives;
mod forms;
mod lines;
mod macros;
mod slang;

use stagelight_model::FailureKind;
use stagelight_source::ProblemKind;

use crate::prelude::*;

pub static RULE: Rule = Rule {
    code: "syntax",
    severity: Severity::Error,
    summary: "The text does not parse.",
    page: "\
The rest of the file is still analysed. Text that an undefined macro or a placeholder could explain is
[`unchecked`](#unchecked) instead.

```hlsl
float glow = 1.0   // expected `;`
```",
    checks: &[Check::Unresolved(check), Check::Body(forms::check), Check::Program(directives::check), Check::Program(macros::check), Check::Decl(cpp::check_declaration), Check::Body(cpp::check_body), Check::Program(lines::check), Check::Decl(slang::check_declaration), Check::Body(slang::check_body)],
};

fn check(context: &mut Context, unresolved: &Unresolved) {
    let program = context.program;
    let is_cut_short = program.unit().problems().any(|problem| problem.kind == ProblemKind::Limit)
        || program.syntax_errors().any(|(_, error)| error.is_limit);
    if is_cut_short {
        return;
    }
    for problem in &unresolved.malformed_directives {
        context.report(problem.location.clone(), &problem.message);
    }
    for (site, error) in &unresolved.syntax_errors {
        let details = context.report(*site, &error.message);
        if let Some(next) =
            next_line(program, *site).filter(|_| error.message.starts_with("expected"))
        {
            details.related(next, "before this");
        }
    }
    // Only inference can tell that the `<` is no comparison.
    for Mistake { body, failure, .. } in &unresolved.mistakes {
        if failure.kind == FailureKind::UnclosedGenerics {
            let message = format!("expected `>` to close the arguments of `{}`", failure.name);
            context.report(body.site(failure.span), message);
        }
    }
}

/// The character that follows a site, if that is on a later line.
fn next_line(program: &Program, site: Site) -> Option<Location> {
    let Location { file, span } = program.locate(site);
    let rest = file.text().get(span.end as usize..)?;
    let next =
        stagelight_source::lexemes(&rest[..rest.floor_char_boundary(1_000)]).into_iter().next()?;
    let start = span.end as usize + next.start;
    rest[..next.start]
        .contains(['\n', '\r'])
        .then(|| Location::new(&file, (start..start + next.text.len()).into()))
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn the_rest_of_the_file_is_still_checked() {
        check(
            "//- a.hlsl stage=vertex
            void main() {
                int = ; //~ error[syntax]
                discard; //~ error[unavailable-in-stage]
            }",
        );
    }

    #[test]
    fn a_lone_header_may_use_its_includers_macros() {
        check(
            "//- a.hlsli fragment\nTexture2D t : SLOT(0, 1) STAGE(2);\nfloat b = ; //~ error[syntax]\n",
        );
    }

    #[test]
    fn a_plain_slip_is_reported_even_while_an_include_is_missing() {
        check(
            "//- a.hlsl\n#include \"gone.h\" //~ warning[missing-include]\nvoid f() {\nint = ; //~ error[syntax]\n}\n",
        );
    }

    #[test]
    fn a_touching_angle_compares_where_a_value_stands_before_it() {
        check(
            "//- a.hlsl
            template <bool Small, bool Tiny = false> struct Pick { float size; static float make() { return 1; } };
            template <bool Small> float pick(float x) { return x; }
            static const int N = 3, M = 4;
            float f() { Pick<N<4> a = {1}; Pick<N<M, 1+N<2> b = {1}; return a.size + b.size + Pick<N<4>::make() + pick<N<4>(1); }
            StructuredBuffer<vector<float, 4> points; //~ error[syntax] `>` to close the arguments of `vector`",
        );
    }
}
