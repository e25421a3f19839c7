//! Direct3D's limits on a geometry shader.

use stagelight_model::Position;

use super::number;
use crate::prelude::*;

const MOST_SCALARS: i64 = 1024;
const MOST_INSTANCES: i64 = 32;

pub fn check(context: &mut Context, entry: &EntryPoint) {
    let (program, function) = (context.program, entry.function);
    if entry.stage != Stage::Geometry || program.restrictions() != Restrictions::Dxc {
        return;
    }
    let types = program.parameter_types(&function.into());
    let streams: Vec<_> = types.iter().filter(|it| it.has_role(Role::Stream)).collect();
    let takes_points = |stream: &Type| matches!(stream, Type::Builtin(row, _) if row.conditions.fact("takes") == Some("points"));
    let outputs = entry.interface(program).iter().filter(|it| it.position == Position::Stream);
    let scalars: i64 = outputs.filter_map(|it| it.ty.components()).map(i64::from).sum();
    let vertices = number(program, function, "maxvertexcount", 0).unwrap_or(0);
    let predicate = if streams.len() > 1 && !streams.iter().all(|it| takes_points(it)) {
        "has several streams, so each must be a `PointStream`"
    } else if streams.len() == 1 && vertices.saturating_mul(scalars) > MOST_SCALARS {
        "may write 1,024 scalars in all of its vertices"
    } else if number(program, function, "instance", 0).is_some_and(|it| it > MOST_INSTANCES) {
        "may have 32 instances"
    } else {
        return;
    };
    let message = format!("`{}` {predicate} on {TARGETS}", entry.name);
    context.report(function, message).in_entry(entry).on(Api::Direct3D.targets());
}
