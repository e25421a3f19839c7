//! The flags of HLSL's `Barrier`, against each other and against the entry point that reaches it.

use super::Fault;
use crate::prelude::*;

const GROUP_SHARED_MEMORY: i64 = 2;
const NODE_MEMORY: i64 = 4 | 8;
const ALL_MEMORY: i64 = 15;
const GROUP_SYNC: i64 = 1;
const GROUP_SCOPE: i64 = 2;
const DEVICE_SCOPE: i64 = 4;

pub fn fault(program: &Program, entry: &EntryPoint, body: &Body, used: &Use) -> Option<Fault> {
    let [memory, semantics] = used.arguments[..] else { return None };
    let is_varying = |&it: &ExprId| {
        body.type_of(it).scalar().is_some() && program.is_run_time(body, it, entry.function)
    };
    if let Some(varying) = [memory, semantics].into_iter().find(is_varying) {
        return Some((varying, "needs constant flags"));
    }
    let [kinds, scope] =
        [memory, semantics].map(|it| program.evaluate(body, it, &[])?.as_integer());
    let launch = program
        .decl(entry.function)
        .attribute("NodeLaunch")
        .and_then(|it| program.attribute_text(entry.function, it));
    let has_group = Stage::GROUPED.contains(entry.stage) && launch != Some("thread");
    // `ALL_MEMORY` means all that there is.
    let named = kinds.filter(|&it| it != ALL_MEMORY).unwrap_or(0);
    Some(if named & GROUP_SHARED_MEMORY != 0 && !has_group {
        (memory, "has no group whose memory it could order")
    } else if named & NODE_MEMORY != 0 && entry.stage != Stage::Node {
        (memory, "orders a node's memory only in a node shader")
    } else if scope? & (GROUP_SYNC | GROUP_SCOPE) != 0 && !has_group {
        (semantics, "has no group to wait for")
    } else if scope? & GROUP_SCOPE != 0 && kinds? == 0
        || scope? & DEVICE_SCOPE != 0 && kinds? & !GROUP_SHARED_MEMORY == 0
    {
        (semantics, "names no memory that has this scope")
    } else {
        return None;
    })
}
