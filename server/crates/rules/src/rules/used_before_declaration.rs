use stagelight_model::CallKind;
use stagelight_syntax::ast::DeclKind;

use crate::prelude::*;

pub static RULE: Rule = Rule {
    code: "used-before-declaration",
    severity: Severity::Error,
    summary: "A function, global or type is named above its declaration.",
    page: "\
HLSL and GLSL read a file once, from the top. Move the declaration up, or for a function, write its prototype first. Slang has no such rule.

```glsl
void main() { fog(); }   // declared below
void fog() {}
```",
    checks: &[Check::Body(check)],
};

fn check(context: &mut Context, body: &Body) {
    let (program, user) = (context.program, body.owner.decl);
    // A template's names are looked up where it is used.
    let is_template = || program.ancestors(user).any(|it| !program.decl(it).generics.is_empty());
    let is_directive =
        matches!(program.decl(user).kind, DeclKind::Qualifiers { .. } | DeclKind::Assertion { .. });
    if is_directive
        || program.dialect().typing.sees_later_declarations
        || body.calls.is_empty()
        || is_template()
    {
        return;
    }
    for call in body.calls.iter().filter(|call| call.kind != CallKind::Witness) {
        let (named, item) = (call.callee.decl, program.item(user.item));
        let is_member = matches!(item[call.expr].kind, ExprKind::Member { is_scoped: false, .. });
        // `struct Light` declares the name by itself.
        let is_announced = || item.text.contains(&format!("struct {}", program.name(named)));
        if is_member || !program.is_below(named.item, user.item) || is_announced() {
            continue;
        }
        let name = program.name(named);
        let is_global = program.globals_named(name).any(|it| it == named);
        if is_global
            && program.globals_named(name).all(|it| program.is_below(it.item, user.item))
            && program.catalogue.named(name).next().is_none()
            && program.module_of(named) == program.module_of(user)
            && program.is_sound()
            && !program.settings().is_fragment
            && !program.lacks_header()
        {
            let message = format!("`{name}` is used before its declaration");
            context.report(body.site(call.span), message).related(named, "declared here");
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn a_prototype_or_a_struct_makes_a_name_known() {
        let shader = "
            struct S { float f() { return g() + x; } float g() { return 1; } float x; };
            float announced();
            float f() { return announced() + late(); } MARK
            float announced() { return 1; }
            float late() { return 1; }";
        check(&format!(
            "//- a.hlsl{}",
            shader.replace("MARK", "//~ error[used-before-declaration] `late`")
        ));
        check(&format!("//- a.slang{}", shader.replace("MARK", "")));
    }
}
