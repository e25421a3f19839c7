//! How a mesh shader declares and fills its outputs, and how often some calls may run.

use stagelight_model::{Access, Guard, Length};

use crate::prelude::*;

const MOST_PAYLOAD_SCALARS: u32 = 4096;
const ARRAYS: [&str; 3] = ["vertices", "indices", "primitives"];
const MOST_OUTPUTS: u32 = 256;

pub fn check(context: &mut Context, entry: &EntryPoint) {
    let program = context.program;
    if !matches!(program.restrictions(), Restrictions::Dxc | Restrictions::Slangc) {
        return;
    }
    check_single_calls(context, entry);
    let Some(body) = program.body(entry.function).filter(|_| entry.stage == Stage::Mesh) else {
        return;
    };
    let mut earlier: Vec<(&str, Option<u32>)> = Vec::new();
    for at in program.parameters(entry.function) {
        let is_output = |it: Role| program.type_of(&at.into()).has_role(it);
        if [Role::MeshVertices, Role::MeshIndices, Role::MeshPrimitives].into_iter().any(is_output)
        {
            check_reads(context, entry, body, at);
        }
        if program.decl(at).has_modifier("payload") && program.restrictions() == Restrictions::Dxc {
            if earlier.iter().any(|it| it.0 == "payload") {
                context.report(at, "a mesh shader takes one payload").in_entry(entry);
            }
            earlier.push(("payload", None));
        }
        let Some(word) = ARRAYS.into_iter().find(|it| program.decl(at).has_modifier(it)) else {
            continue;
        };
        let ty = program.type_of(&at.into());
        if let Some((predicate, targets)) = of_declaration(program, word, &ty, &earlier) {
            context
                .report(at, format!("`{}` {predicate}", program.name(at)))
                .in_entry(entry)
                .on(targets);
        }
        earlier.push((word, length(&ty)));
        check_reads(context, entry, body, at);
    }
}

fn length(ty: &Type) -> Option<u32> {
    if let Type::Array(_, Length::Known(length)) = ty { Some(*length) } else { None }
}

fn of_declaration(
    program: &Program,
    word: &str,
    ty: &Type,
    earlier: &[(&str, Option<u32>)],
) -> Option<(&'static str, EnumSet<Target>)> {
    let differs = |&(other, count): &(&str, Option<u32>)| {
        other != "vertices" && count.zip(length(ty)).is_some_and(|(a, b)| a != b)
    };
    Some(if program.is_plain_data(ty) {
        ("must be an array", EnumSet::all())
    } else if program.restrictions() != Restrictions::Dxc {
        return None;
    } else if earlier.iter().any(|it| it.0 == word) {
        ("is a second output of its kind", EnumSet::all())
    } else if word == "indices" && ty.innermost().scalar().is_some_and(|it| it.is_float()) {
        ("must hold unsigned integers", EnumSet::all())
    } else if word != "vertices" && earlier.iter().any(differs) {
        ("must have as many primitives as the other array has", EnumSet::all())
    } else if length(ty)? > MOST_OUTPUTS {
        ("may have 256 elements at most", Api::Direct3D.targets())
    } else {
        return None;
    })
}

fn check_reads(context: &mut Context, entry: &EntryPoint, body: &Body, array: DeclRef) {
    let (program, item) = (context.program, context.program.item(body.item()));
    let assigns = |name: ExprId, it: ExprId| matches!(item[it].kind, ExprKind::Assign { operator: None, target, .. } if item[target].span.start == item[name].span.start);
    let is_stored = |name| {
        body.writes.iter().any(|it| it.expr == name && it.access == Access::Write)
            || body.exprs().any(|it| assigns(name, it))
    };
    // slangc drops a read whose local is never used.
    let may_be_dropped = |name: ExprId| {
        program.restrictions() == Restrictions::Slangc
            && body.locals.iter().any(|it| {
                program.decl(it.decl).span.contains(item[name].span) && !body.refers_to(it.decl)
            })
    };
    let is_whole =
        program.decl(array).has_modifier("indices") && program.restrictions() == Restrictions::Dxc;
    for expr in body.exprs().filter(|_| body.failures.is_empty() && item.errors.is_empty()) {
        if let ExprKind::Member { base: element, .. } = item[expr].kind
            && let ExprKind::Index { base, .. } = item[element].kind
            && is_whole
            && body.referent(base) == Some(array)
            && body.type_of(expr) != body.type_of(element)
        {
            let message = format!("a primitive's indices are written all at once on {TARGETS}");
            context
                .report(body.site(item[expr].span), message)
                .in_entry(entry)
                .on(Api::Direct3D.targets());
        }
        if let ExprKind::Index { base, .. } = item[expr].kind
            && body.referent(base) == Some(array)
            && !is_stored(base)
            && !may_be_dropped(base)
            && !is_passed(body, item[expr].span, item)
        {
            let message = format!("`{}` can only be written", program.name(array));
            context.report(body.site(item[expr].span), message).in_entry(entry);
        }
    }
}

/// A function may take it as `inout`, and only write it.
fn is_passed(body: &Body, place: Span, item: &stagelight_syntax::ast::Item) -> bool {
    body.calls.iter().any(|call| item[call.expr].span.contains(place) && !call.arguments.is_empty())
}

fn check_single_calls(context: &mut Context, entry: &EntryPoint) {
    let program = context.program;
    if !matches!(entry.stage, Stage::Mesh | Stage::Amplification)
        || program.restrictions() != Restrictions::Dxc
    {
        return;
    }
    let calls = entry
        .reach(program)
        .uses_where(|it| it.row.has_any_role(Role::SetsCounts | Role::DispatchMesh));
    let mut calls: Vec<_> = calls.collect();
    if calls.is_empty() {
        check_missing_call(context, entry);
    }
    calls.retain(|it| it.index == 0);
    for call in calls.iter().filter(|it| it.used.row.has_role(Role::DispatchMesh)) {
        let body = &call.visit.body;
        let payload = call.used.arguments.last().map(|&it| body.type_of(it));
        let is_large = |ty: &Type| {
            program.flat_count(ty) > Some(MOST_PAYLOAD_SCALARS)
                && !program.holds(ty, |it| it.scalar().is_some_and(|it| it.bits() < 32))
        };
        let varies = |guard: &Guard| matches!(*guard, Guard::When(condition, _) if program.is_run_time(body, condition, entry.function));
        let predicate = match () {
            () if payload.is_some_and(is_large) => "takes a payload of 16 KB at most",
            () if calls.len() == 1 && body.guards_of(call.used.guard).any(varies) => {
                "must run on every path"
            }
            () => continue,
        };
        context
            .report(call.site(), format!("`{}` {predicate} on {TARGETS}", call.used.row.name()))
            .in_entry(entry)
            .on(Api::Direct3D.targets());
    }
    if let [first, second, ..] = calls[..]
        && (first.used.guard == second.used.guard
            || first.used.guard.is_none()
            || second.used.guard.is_none())
    {
        let message = format!("`{}` may run only once on {TARGETS}", second.used.row.name());
        context
            .report(second.site(), message)
            .in_entry(entry)
            .on(Api::Direct3D.targets())
            .related(first.site(), "it runs here too");
    }
}

/// A mesh shader that writes nothing needs no counts.
fn check_missing_call(context: &mut Context, entry: &EntryPoint) {
    let (program, reach) = (context.program, entry.reach(context.program));
    let is_output = |at: DeclRef| ARRAYS.iter().any(|it| program.decl(at).has_modifier(it));
    let writes = || {
        program
            .body(entry.function)
            .is_some_and(|body| body.writes.iter().any(|it| is_output(it.variable)))
    };
    let name = match entry.stage {
        _ if !program.is_sound()
            || reach.bodies().any(|it| it.failures.iter().any(|it| !it.name.is_empty())) =>
        {
            return;
        }
        Stage::Amplification => "DispatchMesh",
        _ if writes() => "SetMeshOutputCounts",
        _ => return,
    };
    let message = format!("`{}` must call `{name}` on {TARGETS}", entry.name);
    context
        .report(entry.function, message)
        .in_entry(entry)
        .on(Api::Direct3D.targets())
        .needs_one_branch();
}
