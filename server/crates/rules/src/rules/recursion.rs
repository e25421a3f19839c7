use stagelight_analysis::recursion::{Step, call_cycles, has_cycle, import_cycles, struct_cycles};

use stagelight_model::Reach;

use crate::prelude::*;

pub static RULE: Rule = Rule {
    code: "recursion",
    severity: Severity::Error,
    summary: "A function calls itself, a struct holds itself, or a module imports itself.",
    page: "\
Shaders have no call stack, so no function may call itself, directly or through others. Write a loop, with an array
for a stack. Slang and HLSL mind only where an entry point or an `export` reaches the calls; generic functions are not checked.

```hlsl
int factorial(int n) { return n > 1 ? n * factorial(n - 1) : 1; }
```

A struct that holds itself would have no end; keep an index or a pointer instead. Of two Slang modules that import each
other, move what they share into a third.",
    checks: &[Check::Program(check_all_calls), Check::Entry(check_reached_calls), Check::Program(check_structs), Check::Program(check_imports)],
};

/// How many steps of a cycle its finding points at.
const MOST_STEPS_SHOWN: usize = 20;

fn check_all_calls(context: &mut Context) {
    let program = context.program;
    if program.dialect().front_end.checks_whole_file {
        for cycle in call_cycles(program).iter().filter(|_| program.is_sound()) {
            report(context, cycle, "calls");
        }
    } else if program.restrictions() == Restrictions::Dxc
        && program.stage().is_none()
        && exported(program).next().is_some()
    {
        let reach = Reach::new(program, exported(program), None);
        for cycle in
            call_cycles(program).iter().filter(|it| program.is_sound() && reach.contains(it[0].1))
        {
            report(context, cycle, "calls");
        }
    }
}

fn exported(program: &Program) -> impl Iterator<Item = DeclRef> {
    program.decls_where(|program, at| program.decl(at).has_modifier("export"))
}

fn check_reached_calls(context: &mut Context, entry: &EntryPoint) {
    let program = context.program;
    if program.dialect().front_end.checks_whole_file || !has_cycle(entry.reach(program)) {
        return;
    }
    for cycle in call_cycles(program).iter().filter(|_| program.is_sound()) {
        let generated = |&step: &Step| generated_targets(program, entry, step);
        let targets = cycle.iter().map(generated).fold(EnumSet::all(), |all, more| all & more);
        report(context, cycle, "calls").on(targets).in_entry(entry);
    }
}

fn generated_targets(program: &Program, entry: &EntryPoint, (site, _): Step) -> EnumSet<Target> {
    let mut targets = EnumSet::empty();
    let Some(caller) = program.body_at(site) else { return targets };
    for (_, visit) in entry.reach(program).visits_of(caller.owner.decl) {
        for call in visit.body.calls.iter().filter(|call| call.span == site.span) {
            targets |= visit.targets_under(call.guard);
        }
    }
    targets
}

fn check_structs(context: &mut Context) {
    let program = context.program;
    for cycle in struct_cycles(program).iter().filter(|_| program.is_sound()) {
        let holders = cycle.iter().take(MOST_STEPS_SHOWN);
        holders.fold(report(context, cycle, "holds"), |details, it| {
            details.related(it.1, "declared here")
        });
    }
}

fn check_imports(context: &mut Context) {
    for cycle in import_cycles(context.program) {
        report(context, &cycle, "imports");
    }
}

/// At the step that closes the cycle.
fn report<'a>(context: &'a mut Context, cycle: &[Step], verb: &str) -> Details<'a> {
    let (program, (&(site, start), others)) =
        (context.program, cycle.split_last().expect("a cycle has a step"));
    let through = others
        .first()
        .map(|&(_, next)| format!(", through `{}`", program.name(next)))
        .unwrap_or_default();
    let details = context.report(site, format!("`{}` {verb} itself{through}", program.name(start)));
    let shown = others.iter().take(MOST_STEPS_SHOWN);
    shown.fold(details, |details, &(site, next)| {
        details.related(site, format!("this {verb} `{}`", program.name(next)))
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    const MAIN: &str =
        "[shader(\"compute\")] [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex)";

    #[test]
    fn calls_count_where_they_are_generated() {
        let (itself, mark) = (
            "uint f(uint n) { return n > 0 ? f(n) : 0; }",
            "//~ error[recursion] `f` calls itself",
        );
        for extension in ["slang", "hlsl"] {
            check(&format!("//- a.{extension}\n{itself} {mark}\n{MAIN} {{ f(i); }}"));
            check(&format!("//- a.{extension}\n{itself}\n{MAIN} {{}}"));
        }
        check(&format!("//- a.slang\nvoid f() {{ if (false) f(); }}\n{MAIN} {{ f(); }}"));
    }

    #[test]
    fn glsl_minds_them_anywhere() {
        check(
            "//- a.comp
            #version 450
            void g();
            void f() { g(); }
            void g() { if (false) f(); } //~ error[recursion] `f` calls itself, through `g`
            void main() {}",
        );
    }

    #[test]
    fn overloads_and_templates_are_other_functions() {
        check(&format!(
            "//- a.hlsl
            float f(float x) {{ return x; }}
            float f(float2 v) {{ return f(v.x) + f(v.y); }}
            template <int N> int g() {{ return g<N - 1>(); }}
            template <> int g<0>() {{ return 0; }}
            {MAIN} {{ f(float2(i, i)); g<2>(); }}"
        ));
    }

    #[test]
    fn a_derivative_may_call_its_function() {
        check(&format!(
            "//- a.slang
            [ForwardDerivative(slope)] float f(float x) {{ return x; }}
            DifferentialPair<float> slope(DifferentialPair<float> x) {{ float y = 1; return diffPair(f(y)); }}
            {MAIN} {{ f(1); }}"
        ));
    }

    #[test]
    fn a_struct_may_only_point_at_itself() {
        check(
            "//- a.slang\nstruct A { B b[2]; }\nstruct B { A a; } //~ error[recursion] `A` holds itself, through `B`",
        );
        check("//- a.slang\nstruct A { A* next; static A first; }");
    }

    #[test]
    fn an_import_cycle_is_shown_in_this_file() {
        check(
            "//- a.slang\nimport b; //~ error[recursion] `b` imports itself, through `a`\n//- b.slang\nimport a;",
        );
        check("//- a.slang\nmodule a; __include b;\n//- b.slang\nimplementing a; __include a;");
    }
}
