use stagelight_analysis::conformance::{
    Shortfall, Unmet, broken_constraints, unmet_builtin_requirements, unmet_requirements,
};

use crate::fixes::members::add_members;
use crate::prelude::*;
use crate::wording::quoted;
use crate::wording::typing::shown;

pub static RULE: Rule = Rule {
    code: "unsatisfied-interface",
    severity: Severity::Error,
    summary: "A Slang type lacks a member that one of its interfaces requires, or has it with another signature.",
    page: "\
The fix adds the missing methods, properties, constants and types, each with a body or a value to fill in. Of the core module's interfaces, such as `IComparable`,
only the members' names and parameters are checked.

```slang
interface ILight { float range(); }
struct Sun : ILight {}   // lacks `range`
```",
    checks: &[Check::Decl(check), Check::Decl(check_builtin), Check::Decl(check_constraints)],
};

fn check(context: &mut Context, at: DeclRef) {
    let program = context.program;
    let unmet = unmet_requirements(program, at);
    if unmet.is_empty() || !program.is_sound() || program.settings().is_fragment {
        return;
    }
    let ty = shown(program, &program.type_of(&at.into()));
    let mut missing = Vec::new();
    for Unmet { requirement, nearest } in unmet {
        let Some((member, shortfall)) = nearest else {
            missing.push(requirement);
            continue;
        };
        let interface = program.parent(requirement.decl).map_or("", |it| program.name(it));
        let parameter = |index| program.parameters(member).nth(index).unwrap_or(member);
        let (place, fault) = match shortfall {
            Shortfall::ParameterCount => (
                member,
                format!("must take {} parameters", program.parameters(requirement.decl).len()),
            ),
            Shortfall::ParameterType(index) => (
                parameter(index),
                format!(
                    "must take a {} here",
                    shown(program, &program.parameter_types(&requirement)[index])
                ),
            ),
            Shortfall::Direction(index) => {
                (parameter(index), "passes this parameter in another direction".into())
            }
            Shortfall::Result => {
                (member, format!("must give a {}", shown(program, &program.type_of(&requirement))))
            }
            Shortfall::NotStatic => (member, "must be `static`".into()),
            Shortfall::NotDifferentiable => (member, "must be `[Differentiable]`".into()),
            Shortfall::Generics => (member, "must take the same generic arguments".into()),
            Shortfall::NotConstant => (member, "must be `static const`".into()),
            Shortfall::NotAType => (member, "must be a type".into()),
            Shortfall::NotAProperty => (member, "must be a property or a field".into()),
            Shortfall::Throws => (member, "cannot throw".into()),
            Shortfall::NoSetter => (member, "needs a `set`".into()),
            Shortfall::Bound(index) => {
                let bound = shown(program, &program.bases(&requirement)[index]);
                (member, format!("must conform to {bound}"))
            }
            Shortfall::Mutating => (member, "cannot be `[mutating]`".into()),
        };
        let message = format!("to implement `{interface}`, `{}` {fault}", program.name(member));
        context
            .report(place, message)
            .related(requirement.decl, "required here")
            .related(member, format!("{ty} has it here"))
            .related(base_site(program, at), "it conforms here");
    }
    if !missing.is_empty() {
        let message = format!(
            "{ty} lacks {}",
            prose::all_of(missing.iter().map(|it| quoted(program.name(it.decl))))
        );
        let details = context
            .report(base_site(program, at), message)
            .fixes(add_members(program, at, &missing));
        missing.iter().fold(details, |details, it| details.related(it.decl, "required here"));
    }
}

fn check_builtin(context: &mut Context, at: DeclRef) {
    let program = context.program;
    let names = unmet_builtin_requirements(program, at);
    if !names.is_empty() && program.is_sound() && !program.settings().is_fragment {
        let names = prose::all_of(names.into_iter().map(quoted));
        context.report(
            base_site(program, at),
            format!(
                "{} lacks {names}, as its interfaces declare",
                shown(program, &program.type_of(&at.into()))
            ),
        );
    }
}

fn check_constraints(context: &mut Context, at: DeclRef) {
    let program = context.program;
    for clause in broken_constraints(program, at).into_iter().filter(|_| program.is_sound()) {
        let message = format!("`{}` does not meet a constraint of its interface", program.name(at));
        context
            .report(base_site(program, at), message)
            .related(clause.site(program.decl(clause).span), "required here");
    }
}

fn base_site(program: &Program, at: DeclRef) -> Site {
    let base = program.decl(at).as_aggregate().and_then(|it| it.bases.first());
    base.map_or(program.name_site(at), |&base| at.site(program.item(at.item)[base].span))
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, fixed_by};

    const LIGHT: &str = "//- a.slang
        interface ILight { float3 shade(float3 normal, out float pdf); float range(); float gain() { return 1; } }";

    #[test]
    fn a_method_that_can_be_called_as_required_is_enough() {
        check(&format!(
            "{LIGHT}
            struct Sun : ILight {{ float shade(float3 normal, out float pdf, int more = 0) {{ pdf = 0; return 1; }} }}
            extension Sun {{ static int range() {{ return 1; }} }}"
        ));
    }

    #[test]
    fn says_how_a_member_falls_short() {
        check(&format!(
            "{LIGHT}
            struct Sun : ILight {{
                float3 shade(float3 normal, float pdf) {{ return normal; }} //~ error[unsatisfied-interface] direction
                float2 range() {{ return 1; }} //~ error[unsatisfied-interface] must give a `float`
            }}
            struct Moon : ILight {{}} //~ error[unsatisfied-interface] `Moon` lacks `shade` and `range`"
        ));
    }

    #[test]
    fn the_fix_adds_each_method() {
        let fixed = fixed_by(&format!("{LIGHT}\nstruct Moon : ILight {{}}"), "missing members");
        assert!(fixed.ends_with("    float range() { return {}; }\n}"), "{fixed}");
    }

    #[test]
    fn the_fix_fills_in_generics_and_adds_every_kind_of_member() {
        let interface = "public interface IBox<T> { associatedtype Key; static const int SIZE;
            property T first { get; set; } [mutating] void put(Key key, T item); }";
        let before = format!(
            "//- a.slang\n{interface}\n\tpublic struct Bag : IBox<float3> {{\n\t\tint n;\n\t}}"
        );
        let members = "\t\tpublic typealias Key = int;
\t\tpublic static const int SIZE = 0;
\t\tpublic property float3 first { get { return {}; } set {} }
\t\t[mutating] public void put(Key key, float3 item) {}\n\t}";
        let fixed = fixed_by(&before, "missing members");
        assert!(fixed.ends_with(members), "{fixed}");
    }
}
