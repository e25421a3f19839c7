//! GLSL's arrays that take their length from elsewhere: a stage's primitive, its patch, or their use.

use stagelight_analysis::glsl::declared::{Declared, Position, is_es};
use stagelight_model::{Answer, Length, Symbol};
use stagelight_syntax::ast::DeclKind;

use crate::prelude::*;

/// The lines such as `layout(triangles) in;`, of one side.
fn defaults<'a>(program: &'a Program, storage: &str) -> impl Iterator<Item = Declared<'a>> {
    let lines = program
        .decls_where(|program, at| matches!(program.decl(at).kind, DeclKind::Qualifiers { .. }));
    lines.filter_map(|at| Declared::of(program, at)).filter(move |it| it.storage == storage)
}

/// How many vertices a stage's inputs or outputs have, where a layout says.
fn vertex_count(program: &Program, storage: &str) -> Option<i64> {
    let mut lines = defaults(program, storage);
    match (program.stage()?, storage) {
        (Stage::Mesh, "out") => lines.find_map(|it| it.layout_value("max_vertices")),
        (Stage::Hull, "out") => lines.find_map(|it| it.layout_value("vertices")),
        (Stage::Geometry, "in") => lines.find_map(|it| {
            let mut rows = it
                .decl
                .layout
                .iter()
                .filter_map(|entry| program.catalogue.find(RowKind::Layout, &entry.name.text));
            rows.find_map(|row| row.conditions.fact("value")?.parse().ok())
        }),
        _ => None,
    }
}

fn primitive_count(program: &Program) -> Option<i64> {
    defaults(program, "out").find_map(|it| it.layout_value("max_primitives"))
}

fn is_per_primitive(it: &Declared) -> bool {
    it.has_any(&["perprimitiveEXT", "perprimitiveNV"])
}

/// Of a mesh shader's output that leaves out its length.
fn mesh_length(program: &Program, array: &Symbol) -> Option<i64> {
    let counts_primitives = match array {
        Symbol::Builtin(row) if row.path.ends_with("EXT") => row.path.contains("Primitive"),
        Symbol::Declared(it) => is_per_primitive(
            &Declared::of(program, it.decl).filter(|it| it.is_arrayed() && !it.is_builtin())?,
        ),
        _ => return None,
    };
    if counts_primitives { primitive_count(program) } else { vertex_count(program, "out") }
}

pub fn length_fault(it: &Declared) -> Option<&'static str> {
    /// `gl_MaxPatchVertices`.
    const PATCH_VERTICES: u32 = 32;
    if it.position == Position::Block
        && is_es(it.program)
        && !it.is_arrayed()
        && matches!(it.ty, Type::Array(_, Length::Unsized))
        && !it.program.may_enable("GL_EXT_nonuniform_qualifier")
    {
        return Some("needs a length in GLSL ES");
    }
    let Type::Array(_, Length::Known(length)) = it.ty else { return None };
    let row = it.program.catalogue.find(RowKind::Variable, &it.decl.name.text);
    let is_indices = row.is_some_and(|it| it.has_role(Role::MeshIndices));
    if !it.is_arrayed() || it.is_builtin() && it.program.stage() == Some(Stage::Mesh) && !is_indices
    {
        return None;
    } else if is_indices || is_per_primitive(it) {
        return (i64::from(length) != primitive_count(it.program)?)
            .then_some("must have `max_primitives` elements");
    } else if it.is(Stage::Hull, "in") || it.is(Stage::Domain, "in") {
        return (length != PATCH_VERTICES && it.program.settings().is_described())
            .then_some("must leave out its length, or have `gl_MaxPatchVertices` elements");
    } else if it.program.stage() == Some(Stage::Fragment) {
        return (length > 3).then_some("can have at most the three vertices of a triangle");
    }
    let wanted = vertex_count(it.program, it.storage).or_else(|| first_length(it))?;
    (i64::from(length) != wanted)
        .then_some("must have an element for each vertex that the stage's layout gives")
}

/// With no layout, that of the first input that has one.
fn first_length(it: &Declared) -> Option<i64> {
    let program = Some(it.program).filter(|_| it.is(Stage::Geometry, "in"))?;
    let inputs = program.decls_where(|program, at| {
        program.decl(at).has_modifier("in") && program.parent(at).is_none()
    });
    inputs.filter_map(|at| Declared::of(program, at)).find_map(|it| match it.ty {
        Type::Array(_, Length::Known(length)) => Some(length.into()),
        _ => None,
    })
}

pub fn check_uses(context: &mut Context, body: &Body) {
    let (program, item) = (context.program, context.program.item(body.item()));
    if program.restrictions() != Restrictions::Glslang
        || program.glsl_version().is_none()
        || !item.errors.is_empty()
    {
        return;
    }
    for expr in body.exprs() {
        let (base, index) = match &item[expr].kind {
            ExprKind::Index { base, indices } if !body.is_type(expr) => {
                (*base, indices.first().copied())
            }
            ExprKind::Member { base, name, .. } if name.text == "length" => (*base, None),
            _ => continue,
        };
        if let Some(predicate) =
            use_fault(program, body, base, index).filter(|_| program.is_sound())
        {
            context.report(
                body.site(item[expr].span),
                format!("`{}` {predicate}", item.slice(item[base].span)),
            );
        }
    }
}

fn is_counted_above(program: &Program, storage: &str, body: &Body) -> bool {
    vertex_count(program, storage).is_some()
        && defaults(program, storage).any(|it| program.is_below(body.item(), it.at.item))
}

/// Of a block's member, and of the arrays that GLSL ES lets only constants choose from.
fn of_declared(it: &Declared, body: &Body, index: Option<ExprId>) -> Option<&'static str> {
    let program = it.program;
    let varies = index.is_some_and(|it| program.is_constant(body, it) == Answer::No);
    let is_last = || program.children(program.parent(it.at)?).last().map(|last| last == it.at);
    let is_unsized = matches!(it.ty, Type::Array(_, Length::Unsized));
    Some(match it.position {
        Position::Member
            if is_unsized
                && (varies || index.is_none())
                && !it.holds(Type::is_resource)
                && !program.may_enable("GL_EXT_uniform_buffer_unsized_array")
                && (it.storage == "uniform" || it.storage == "buffer" && !is_last()?) =>
        {
            "has no length; only a buffer's last member takes one at run time"
        }
        Position::Global if varies && is_es(program) && it.is(Stage::Fragment, "out") => {
            "is an output, so its subscript must be a constant in GLSL ES"
        }
        _ => return None,
    })
}

/// Of a subscript, or with no `index`, of `length()`.
fn use_fault(
    program: &Program,
    body: &Body,
    array: ExprId,
    index: Option<ExprId>,
) -> Option<&'static str> {
    let Type::Array(_, length) = body.type_of(array) else { return None };
    if let Symbol::Declared(it) = body.symbol(array)?
        && let Some(declared) = Declared::of(program, it.decl)
        && let Some(fault) = of_declared(&declared, body, index)
    {
        return Some(fault);
    }
    let item = program.item(body.item());
    let value = index.and_then(|it| program.evaluate(body, it, &[])?.as_integer());
    if program.stage() == Some(Stage::Mesh)
        && matches!((length, &item[array].kind), (Length::Unsized, ExprKind::Name(_)))
        && value.zip(mesh_length(program, body.symbol(array)?)).is_some_and(|it| it.0 >= it.1)
    {
        return Some("has fewer elements, by the stage's layout");
    }
    let (storage, is_arrayed) = match (body.symbol(array)?, &item[array].kind) {
        (Symbol::Builtin(row), ExprKind::Name(_))
            if body.type_of(array).element()?.scalar().is_none() =>
        {
            (if row.conditions.writes.is_some() { "in" } else { "out" }, true)
        }
        (Symbol::Declared(it), ExprKind::Name(name))
            if program.globals_named(name).count() == 1 =>
        {
            let declared = Declared::of(program, it.decl)
                .filter(|it| it.decl.as_variable().is_some_and(|it| it.initializer.is_none()))?;
            (declared.storage, declared.is_arrayed())
        }
        _ => return None,
    };
    let is_written = body.writes.iter().any(|it| it.expr == array)
        || body
            .uses
            .iter()
            .any(|it| it.expr == Some(array) && it.access != stagelight_model::Access::Read);
    let has_layout = matches!(
        (program.stage(), storage),
        (Some(Stage::Geometry), "in") | (Some(Stage::Hull), "out")
    );
    Some(match (length, index) {
        (_, Some(index))
            if is_arrayed
                && is_written
                && storage == "out"
                && program.stage() == Some(Stage::Hull)
                && !body.type_of(index).is_open()
                && !matches!(body.symbol(index), Some(Symbol::Builtin(_))) =>
        {
            "can be written only at `gl_InvocationID`"
        }
        (Length::Unsized, Some(_))
            if is_arrayed && has_layout && value? >= vertex_count(program, storage)? =>
        {
            "has no such vertex"
        }
        (Length::Unsized, Some(_))
            if is_arrayed && program.stage() == Some(Stage::Fragment) && value? >= 3 =>
        {
            "has only the three vertices of a triangle"
        }
        (Length::Unsized, None)
            if is_arrayed && has_layout && !is_counted_above(program, storage, body) =>
        {
            "has no length until a layout gives it one"
        }
        _ if is_arrayed
            || storage == "buffer"
            || body.type_of(array).is_resource()
            || body.type_of(array).innermost().declaration().is_some() =>
        {
            return None;
        }
        (Length::Unsized, None) => "has no length",
        (Length::Unsized, Some(index))
            if program.is_constant(body, index) == Answer::No
                && !program.may_enable("GL_EXT_nonuniform_qualifier") =>
        {
            "has no length, so its subscript must be a constant"
        }
        _ => return None,
    })
}
