//! GLSL's only generic types: cooperative matrices and vectors, tensors and long vectors.

use stagelight_platform::Row;

use crate::prelude::*;

pub fn check(context: &mut Context, body: &Body) {
    let (program, item) = (context.program, context.program.item(body.item()));
    if program.restrictions() != Restrictions::Glslang || !item.errors.is_empty() {
        return;
    }
    for used in &body.uses {
        let fault = match used.row.kind {
            RowKind::Type if used.row.has_role(Role::Cooperative) => {
                of_arguments(program, body, used)
            }
            RowKind::Function => of_call(program, body, used).map(String::from),
            _ => None,
        };
        if let Some(predicate) = fault {
            context.report(body.site(used.span), format!("`{}` {predicate}", used.row.path));
        }
    }
    for expr in body.exprs() {
        let ExprKind::Call { callee, ref arguments } = item[expr].kind else { continue };
        let made = body.type_of(callee);
        if body.is_type(callee) && is_matrix(made) && !can_make(made, body, arguments) {
            let message = "a cooperative matrix is made of one scalar, or of a matrix of its shape";
            context.report(body.site(item[expr].span), message);
        } else if let Some(wanted) = parameter(made, "count").filter(|_| body.is_type(callee))
            && let Some(given) =
                arguments.iter().map(|&it| body.type_of(it).components()).sum::<Option<u32>>()
            && (2..wanted).contains(&given.into())
        {
            let message = format!("this vector needs {wanted} components, not {given}");
            context.report(body.site(item[expr].span), message);
        }
    }
}

/// A row `takes` a word for each of its arguments.
fn of_arguments(program: &Program, body: &Body, used: &Use) -> Option<String> {
    let wanted = Vec::from_iter(used.row.conditions.words("takes"));
    let written = program.item(body.item()).exprs.iter().find_map(|expr| match &expr.kind {
        ExprKind::Generic { base, arguments } if Some(*base) == used.expr => Some(&arguments[..]),
        _ => None,
    });
    let written = written.unwrap_or_default();
    if written.len() != wanted.len() {
        return Some(format!("takes `<{}>`", wanted.join(", ")));
    }
    written.iter().zip(wanted).find_map(|(&argument, word)| {
        let value = || program.evaluate(body, argument, &[])?.as_integer();
        let need = match word {
            "number" if *body.type_of(argument) == Type::BOOL => "a type of numbers",
            "bits" if ![8, 16, 32, 64].contains(&value()?) => "8, 16, 32 or 64 bits",
            "bits" if value()? == 8 && used.row.has_role(Role::FloatMatrix) => "16 bits or more",
            "count" | "rank" if value()? < 1 => "a size of at least 1",
            "use" if !(0..3).contains(&value()?) => "a `gl_MatrixUse…` as its last argument",
            _ => return None,
        };
        Some(format!("needs {need}"))
    })
}

/// The argument that the type's row calls `word`.
pub fn parameter(ty: &Type, word: &str) -> Option<i64> {
    let Type::Builtin(row, arguments) = ty else { return None };
    match arguments.get(position(row, word)?)? {
        Type::Value(value) => Some(*value),
        _ => None,
    }
}

fn position(row: &'static Row, word: &str) -> Option<usize> {
    row.conditions.words("takes").position(|it| it == word)
}

fn is_matrix(ty: &Type) -> bool {
    matches!(ty, Type::Builtin(row, _) if position(row, "rows").is_some())
}

fn differ(one: Option<i64>, other: Option<i64>) -> bool {
    one.zip(other).is_some_and(|(one, other)| one != other)
}

fn can_make(made: &Type, body: &Body, arguments: &[ExprId]) -> bool {
    let &[only] = arguments else { return false };
    let given = body.type_of(only);
    given.components().is_none_or(|it| it == 1)
        && !["scope", "rows", "columns"]
            .iter()
            .any(|word| differ(parameter(made, word), parameter(given, word)))
}

fn of_call(program: &Program, body: &Body, used: &Use) -> Option<&'static str> {
    let type_of = |name| Some(body.type_of(used.argument(name)?));
    if let Some(rank) = type_of("tensor").and_then(|it| parameter(it, "rank")) {
        let element = type_of("tensor")?.held()?.scalar();
        if type_of("data")
            .and_then(|it| it.innermost().scalar())
            .zip(element)
            .is_some_and(|(given, held)| given != held)
        {
            return Some("needs data of the tensor's own type");
        }
        let dimension = used.argument("dimension");
        let dimension = dimension.and_then(|it| program.evaluate(body, it, &[])?.as_integer());
        return match type_of("coordinates") {
            Some(&Type::Array(_, stagelight_model::Length::Known(count))) => {
                (i64::from(count) != rank).then_some("needs a coordinate for each dimension")
            }
            _ => (dimension? >= rank).then_some("asks for a dimension that the tensor lacks"),
        };
    }
    if let Some(operation) = used.argument("operation").and_then(|it| body.referent(it)) {
        return of_operation(program, used, operation, type_of("matrix")?.held()?);
    }
    let [a, b, c] = [type_of("A")?, type_of("B")?, type_of("C")?];
    let sides = [(a, "columns", b, "rows"), (a, "rows", c, "rows"), (b, "columns", c, "columns")];
    if sides.iter().any(|it| differ(parameter(it.0, it.1), parameter(it.2, it.3))) {
        return Some("needs matrices of M×K, K×N and M×N");
    }
    let is_misused =
        [a, b, c].into_iter().zip(0..).any(|(ty, role)| differ(parameter(ty, "use"), Some(role)));
    is_misused.then_some("needs matrices whose uses are A, B and accumulator")
}

/// A reduction combines two components, and any other operation gets one after its row and column.
fn of_operation(
    program: &Program,
    used: &Use,
    function: DeclRef,
    component: &Type,
) -> Option<&'static str> {
    program.decl(function).as_function().filter(|_| component.is_settled())?;
    let (wanted, others) = match used.argument("reduction") {
        Some(_) => (vec![component.clone(); 2], 0),
        None => (vec![Type::UINT, Type::UINT, component.clone()], used.arguments.len() - 3),
    };
    let taken = program.parameter_types(&function.into());
    Some(if !program.parameters(function).all(|it| program.decl(it).has_modifier("const")) {
        "needs a function whose parameters are all `const in`"
    } else if !taken.starts_with(&wanted) || taken.len() != wanted.len() + others {
        "needs a function whose parameters fit the matrix and the other arguments"
    } else if program.type_of(&function.into()) != *component {
        "needs a function that returns the matrix's type of component"
    } else {
        return None;
    })
}
