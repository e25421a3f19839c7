//! slangc writes a pointer in memory into HLSL as it is, and DXC knows no such type.

use stagelight_model::{CallKind, EntryPoint, Type};
use stagelight_platform::Api;

use crate::finding::{Context, TARGETS};
use crate::rules::unavailable_on_target;

pub(super) fn check(context: &mut Context, entry: &EntryPoint) {
    let (program, direct3d) = (context.program, Api::Direct3D.targets());
    if program.targets.is_disjoint(direct3d) {
        return;
    }
    let reach = entry.reach(program);
    for (index, visit) in reach.visits.iter().enumerate() {
        for mention in visit.body.calls.iter().filter(|call| call.kind == CallKind::Reference) {
            let decl = program.decl(mention.callee.decl);
            if matches!(visit.body.type_of(mention.expr).innermost(), Type::Pointer(_))
                && decl.as_variable().is_some()
                && !decl.has_modifier("static")
            {
                let message = format!("`{}` is a pointer, and {TARGETS} cannot hold one", decl.name.text);
                let details = context.report(&unavailable_on_target::RULE, visit.body.site(mention.span), message);
                details.on(direct3d & visit.targets_under(mention.guard)).in_entry(entry).chain(reach, index);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn only_direct3d_lacks_pointers() {
        check(
            "//- a.slang target=sm6.6,vulkan1.3,cuda
            uniform float* address;
            [shader(\"compute\")] [numthreads(1, 1, 1)]
            void main() { address[0] = 1; } //~ error[unavailable-on-target] and sm6.6 cannot",
        );
    }
}
