//! What Direct3D asks of a hull shader's attributes together.

use crate::prelude::*;

pub fn check(context: &mut Context, entry: &EntryPoint) {
    let (program, function) = (context.program, entry.function);
    if entry.stage != Stage::Hull || program.restrictions() != Restrictions::Dxc {
        return;
    }
    let Some(topology) = program.decl(function).attribute("outputtopology") else { return };
    let Some(domain) = program.decl(function).attribute("domain") else { return };
    let wanted = match [domain, topology].map(|it| program.attribute_text(function, it)) {
        [Some("isoline"), Some("triangle_cw" | "triangle_ccw")] => "points or lines",
        [Some("tri" | "quad"), Some("line")] => "points or triangles",
        _ => return,
    };
    context
        .report(function.site(topology.span), format!("this domain gives {wanted} on {TARGETS}"))
        .in_entry(entry)
        .on(Api::Direct3D.targets())
        .related(function.site(domain.span), "the domain is here");
}
