mod constraints;
pub mod cooperative;
pub mod packs;

use stagelight_model::{BadGenerics, Failure, FailureKind, Symbol};

use crate::prelude::*;
use crate::wording::typing::{self, shown};

pub static RULE: Rule = Rule {
    code: "invalid-generics",
    severity: Severity::Error,
    summary: "Generic arguments do not fit their parameters or constraints, or a constraint or a pack is misused.",
    page: "\
```slang
float area<T : IShape>(T shape) { return shape.area(); }
float wrong = area(1.0);   // `float` does not conform to `IShape`
```",
    checks: &[
        Check::Unresolved(|context, unresolved| typing::by_name(context, unresolved, report)),
        Check::Decl(constraints::check_declaration),
        Check::Body(constraints::check_optional),
        Check::Body(cooperative::check),
        Check::Body(packs::check),
    ],
};

fn report(context: &mut Context, body: &Body, failure: &Failure) {
    let FailureKind::Generics(symbol, fault) = &failure.kind else { return };
    let (program, name) = (context.program, &failure.name);
    let message = match *fault {
        BadGenerics::Count { wanted: 0, .. } => format!("`{name}` takes no generic arguments"),
        BadGenerics::Count { given, wanted: 1 } => {
            format!("`{name}` takes 1 generic argument, not {given}")
        }
        BadGenerics::Count { given, wanted } => {
            format!("`{name}` takes {wanted} generic arguments, not {given}")
        }
        BadGenerics::Unsatisfied(ref ty, ref constraint) => {
            let (ty, constraint) = (shown(program, ty), shown(program, constraint));
            format!("{ty} does not conform to {constraint}, as `{name}` requires")
        }
        BadGenerics::Unequal(ref one, ref other) => {
            format!("`{name}` requires {} to be {}", shown(program, one), shown(program, other))
        }
        BadGenerics::WrongKind(parameter) => {
            let takes_value = program.decl(parameter).is_value_parameter();
            format!(
                "`{}` of `{name}` takes {}",
                program.name(parameter),
                if takes_value { "a value" } else { "a type" }
            )
        }
        BadGenerics::Conflict(parameter, Type::Value(one), Type::Value(other)) => {
            format!("`{}` of `{name}` cannot be both {one} and {other}", program.name(parameter))
        }
        BadGenerics::Conflict(parameter, ref one, _) if program.is_interface(one) => format!(
            "`{}` of `{name}` is one type, and two values of {} may have different ones",
            program.name(parameter),
            shown(program, one)
        ),
        BadGenerics::Conflict(parameter, ref one, ref other) => {
            let other = if one == other {
                "a literal".into()
            } else {
                format!("a {}", shown(program, other))
            };
            let (parameter, one) = (program.name(parameter), shown(program, one));
            format!(
                "`{parameter}` of `{name}` gets a {one} and {other}; cast one, or name it in `<…>`"
            )
        }
        BadGenerics::OtherThis(ref ty) => format!(
            "`{name}` takes its own type, which another {} may not have; use a generic",
            shown(program, ty)
        ),
        BadGenerics::Value(value) => format!("`{name}` takes a type here, not {value}"),
        BadGenerics::NotConstant => format!("the arguments of `{name}` must be constants"),
        BadGenerics::Shape => format!("`{name}` takes a scalar type, and sizes from 1 to 4"),
        BadGenerics::NotInferred(parameter) => {
            format!("nothing in this call says what `{}` of `{name}` is", program.name(parameter))
        }
    };
    let details = context.report(body.site(failure.span), message);
    if let Symbol::Declared(instance) = symbol {
        details.related(instance.decl, "declared here");
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn arguments_meet_their_constraints() {
        check(
            "//- a.slang
            interface IShape {} struct Disc : IShape {} struct Line {} struct Ray {}
            extension Line : IShape {}
            struct Pair<T : IShape> { T one; }
            void draw<T : IShape>(T shape) {}
            void f(Disc disc, Line line, Ray ray, Pair<Disc> discs) {
                draw(disc); draw(line);
                draw(ray); //~ error[invalid-generics] `Ray` does not conform to `IShape`
                Pair<float> numbers; //~ error[invalid-generics] `float`
                Pair<Disc, Disc> two; //~ error[invalid-generics] takes 1 generic argument, not 2
            }",
        );
        check("//- a.hlsl target=sm6.0\nRWTexture2D canvas; //~ error[invalid-generics] takes 1");
    }

    #[test]
    fn many_generic_extensions_do_not_multiply_the_work() {
        let extensions = (0..24).map(|index| {
            format!(
                "interface I{index}<T : IElement> {{}} extension<T : IElement, let N : int> vector<T, N> : I{index}<T> {{}}
                extension<T : IElement> Box<T> : IElement, I{index}<Box<T>> {{}}\n"
            )
        });
        check(&format!(
            "//- a.slang
            interface IElement {{}} struct Box<T : IElement> {{}} struct Leaf : IElement {{}} struct Plain {{}}
            {}
            Box<Box<Box<Leaf>>> nested;
            Box<Plain> wrong; //~ error[invalid-generics] does not conform",
            String::from_iter(extensions)
        ));
    }
}
