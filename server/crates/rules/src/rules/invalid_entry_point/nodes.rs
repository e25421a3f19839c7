//! The nodes of a work graph: their launch, grid, records and outputs.

use stagelight_syntax::ast::Decl;

use super::number;
use crate::prelude::*;

const LONGEST_SIDE: i64 = 65_535;
const MOST_GROUPS: i64 = (1 << 24) - 1;
const DEEPEST_RECURSION: i64 = 32;

pub fn check(context: &mut Context, entry: &EntryPoint) {
    let (program, function) = (context.program, entry.function);
    let decl = program.decl(function);
    if program.restrictions() != Restrictions::Dxc {
        return;
    }
    let written = decl.attribute("NodeLaunch");
    if entry.stage != Stage::Node {
        if let Some(attribute) = written {
            context
                .report(function.site(attribute.span), "`[NodeLaunch]` belongs on a node shader")
                .in_entry(entry);
        }
        return;
    }
    let launch = written
        .and_then(|it| program.attribute_text(function, it))
        .unwrap_or("broadcasting")
        .to_ascii_lowercase();
    if !["broadcasting", "coalescing", "thread"].contains(&launch.as_str()) {
        return;
    }
    if let Some((blamed, predicate)) = of_function(program, function, &launch) {
        let details =
            context.report(function, format!("`{}` {predicate}", entry.name)).in_entry(entry);
        if let Some(attribute) = decl.attribute(blamed) {
            details.related(function.site(attribute.span), "set here");
        }
    }
    check_uses(context, entry, &launch);
    for at in program.parameters(function) {
        if let Some(predicate) = of_parameter(program, function, at, &launch) {
            let start = at.site(Span::empty_at(program.decl(at).span.start));
            let details =
                context.report(at, format!("`{}` {predicate}", program.name(at))).in_entry(entry);
            let grids = program
                .type_of(&at.into())
                .held()
                .map(|it| grid_fields(program, it))
                .unwrap_or_default();
            let grids = grids.into_iter().filter(|_| predicate.contains("SV_DispatchGrid"));
            grids.fold(details.related(start, "declared from here"), |details, it| {
                details.related(it.0, "a grid is here")
            });
        }
    }
}

/// With the attribute that is at fault.
fn of_function(
    program: &Program,
    function: DeclRef,
    launch: &str,
) -> Option<(&'static str, &'static str)> {
    let has = |name| program.decl(function).attribute(name).is_some();
    let sizes = |name| {
        (0..3).map(|index| number(program, function, name, index)).collect::<Option<Vec<_>>>()
    };
    let grid = ["NodeDispatchGrid", "NodeMaxDispatchGrid"].into_iter().find(|it| has(it));
    let is_too_large = |sides: Vec<i64>| {
        sides.iter().any(|it| !(1..=LONGEST_SIDE).contains(it))
            || sides.iter().product::<i64>() > MOST_GROUPS
    };
    let types = program.parameter_types(&function.into());
    let record = types.iter().find(|it| it.has_role(Role::NodeInput)).and_then(Type::held);
    Some(match (launch, grid) {
        _ if !matches!(program.type_of(&function.into()), Type::Void | Type::Unknown) => {
            ("", "is a node, and cannot return a value")
        }
        ("thread", _) if sizes("numthreads").is_some_and(|it| it != [1, 1, 1]) => {
            ("numthreads", "launches one thread, so its group is (1, 1, 1)")
        }
        ("broadcasting" | "coalescing", _) if !has("numthreads") => {
            ("NodeLaunch", "needs `[numthreads(…)]`")
        }
        ("broadcasting", None) => {
            ("NodeLaunch", "needs `[NodeDispatchGrid]` or `[NodeMaxDispatchGrid]`")
        }
        ("thread" | "coalescing", Some(name)) => {
            (name, "has a grid, so it must launch by broadcasting")
        }
        (_, Some(name)) if sizes(name).is_some_and(is_too_large) => {
            (name, "needs a grid with sides from 1 to 65,535, and fewer than 2²⁴ groups")
        }
        (_, Some(name @ "NodeMaxDispatchGrid"))
            if record.is_none_or(|it| {
                it.is_settled() && grid_fields(program, it).is_empty() && !holds_struct(program, it)
            }) =>
        {
            (name, "needs an input record with an `SV_DispatchGrid`")
        }
        _ if number(program, function, "NodeMaxRecursionDepth", 0)? > DEEPEST_RECURSION => {
            ("NodeMaxRecursionDepth", "may recurse 32 levels at most")
        }
        _ => return None,
    })
}

fn is_tracked(program: &Program, input: &Type) -> bool {
    input
        .held()
        .and_then(Type::declaration)
        .is_some_and(|it| program.decl(it).attribute("NodeTrackRWInputSharing").is_some())
}

fn check_uses(context: &mut Context, entry: &EntryPoint, launch: &str) {
    let program = context.program;
    for reached in entry.reach(program).uses_where(|it| {
        it.row.has_any_role(Role::TracksSharing | Role::GroupSync | Role::Derivative)
    }) {
        let (row, record) = (reached.used.row, &reached.used.receiver);
        let predicate = match () {
            () if row.has_role(Role::TracksSharing)
                && record.is_settled()
                && !is_tracked(program, record) =>
            {
                "needs `[NodeTrackRWInputSharing]` on the record's struct"
            }
            () if row.has_role(Role::GroupSync) && launch == "thread" => {
                "needs a group, which a thread's launch lacks"
            }
            () if row.has_role(Role::Derivative) && launch != "broadcasting" => {
                "needs quads, which only a broadcasting launch has"
            }
            () => continue,
        };
        context.report(reached.site(), format!("`{}` {predicate}", row.name())).in_entry(entry);
    }
}

fn holds_struct(program: &Program, record: &Type) -> bool {
    program.flat_count(record).is_none()
        || program.supertypes(record).len() > 1
        || program.field_types(record).iter().any(|it| it.declaration().is_some())
}

fn grid_fields(program: &Program, record: &Type) -> Vec<(DeclRef, Type)> {
    let is_grid = |at| {
        program.semantic_of(at).is_some_and(|it| it.name.eq_ignore_ascii_case("SV_DispatchGrid"))
    };
    let own = program.fields(record);
    let inner = own.iter().flat_map(|it| program.fields(&it.1));
    own.iter().cloned().chain(inner).filter(|it| is_grid(it.0)).collect()
}

fn of_parameter(
    program: &Program,
    function: DeclRef,
    at: DeclRef,
    launch: &str,
) -> Option<&'static str> {
    let (decl, ty) = (program.decl(at), program.type_of(&at.into()));
    let Type::Builtin(row, _) = ty.innermost() else {
        let name = program.semantic_of(at).map(|it| it.name.to_ascii_lowercase());
        let is_given = match name.as_deref() {
            Some("sv_dispatchthreadid" | "sv_groupid") => launch == "broadcasting",
            Some("sv_groupthreadid" | "sv_groupindex") => launch != "thread",
            name => ty.scalar().is_none() || name.is_some_and(|it| it.starts_with("sv_")),
        };
        return (!is_given)
            .then_some("is no record, and no system value that this kind of launch gives");
    };
    let is_input = row.has_role(Role::NodeInput);
    let mut earlier = program.parameters(function).take_while(|&it| it != at);
    let grids = ty.held().map(|it| grid_fields(program, it)).unwrap_or_default();
    let is_no_grid = |it: &Type| {
        it.innermost().scalar().is_some_and(|it| !it.is_unsigned() || it.bits() > 32)
            || program.flat_count(it) > Some(3)
    };
    Some(if !is_input && !row.has_role(Role::NodeOutput) {
        return None;
    } else if matches!(ty, Type::Array(..)) {
        "cannot be an array; use a `NodeOutputArray`"
    } else if is_input && row.conditions.fact("in") != Some(launch) {
        "is an input for another kind of launch"
    } else if is_input && earlier.any(|it| program.type_of(&it.into()).has_role(Role::NodeInput)) {
        "is a second input; a node has one"
    } else if grids.len() > 1 || grids.iter().any(|it| is_no_grid(&it.1)) {
        "needs a record with one `SV_DispatchGrid`, of up to three unsigned integers"
    } else if is_input && row.has_role(Role::ConstantResult) && is_tracked(program, &ty) {
        "has a record that is tracked for sharing, so it must be a `RWDispatchNodeInputRecord`"
    } else if is_input && launch != "coalescing" && decl.attribute("MaxRecords").is_some() {
        "is one record, so it takes no `[MaxRecords]`"
    } else {
        return of_attributes(program, function, decl, &ty);
    })
}

fn of_attributes(
    program: &Program,
    function: DeclRef,
    decl: &Decl,
    ty: &Type,
) -> Option<&'static str> {
    let (has, item) = (|name| decl.attribute(name).is_some(), program.item(function.item));
    let partner = decl
        .attribute("MaxRecordsSharedWith")
        .and_then(|it| it.arguments.first())
        .map(|&it| item.slice(item[it].span));
    let size = decl.attribute("NodeArraySize").and_then(|it| {
        program.evaluate(program.body(function)?, *it.arguments.first()?, &[])?.as_integer()
    });
    let is_other_output = |name| {
        program.parameters(function).any(|it| {
            program.name(it) == name
                && decl.name.text != name
                && program.type_of(&it.into()).has_role(Role::NodeOutput)
        })
    };
    Some(
        if !ty.has_role(Role::NodeOutput)
            && ["AllowSparseNodes", "MaxRecordsSharedWith"].into_iter().any(has)
        {
            "is no output, and has an output's attribute"
        } else if !ty.has_role(Role::NodeOutputArray)
            && (has("NodeArraySize") || has("UnboundedSparseNodes"))
        {
            "is no array of outputs, and has an array's attribute"
        } else if has("UnboundedSparseNodes") && size.is_some_and(|it| it as u32 != u32::MAX) {
            "is unbounded, so it takes no `[NodeArraySize]`"
        } else if partner.is_some_and(|it| !is_other_output(it)) {
            "must share its records with another output"
        } else {
            return None;
        },
    )
}
