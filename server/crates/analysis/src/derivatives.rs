//! Calls through which a differentiable function's derivative would have to pass, and cannot.

use rustc_hash::FxHashSet;
use stagelight_model::{Answer, Body, Call, CallKind, DeclRef, Program, Symbol, Use};
use stagelight_platform::Role;
use stagelight_platform::catalogue::Direction;
use stagelight_syntax::ast::{BinaryOperator, ExprId, ExprKind, StmtKind, UnaryOperator};

/// Values are followed only through arithmetic, parts, constructors and locals, so each call that
/// it gives is one that the compiler refuses.
pub fn blocking_calls<'a>(program: &Program, body: &'a Body) -> Vec<&'a Call> {
    let (function, item) = (body.owner.decl, program.item(body.item()));
    if !is_differentiated(program, function) {
        return Vec::new();
    }
    let flow = Flow { program, body };
    let needed = flow.returned();
    let is_forward = |at: DeclRef| matches!(&program.decl(at).attributes[..], [only] if only.name.text == "ForwardDifferentiable");
    let blocks = |call: &&Call| {
        let callee = call.callee.decl;
        let mut passed = program.parameters(callee).zip(&call.arguments);
        let is_one_way = || {
            is_forward(callee)
                && program.decl(function).attribute("ForwardDifferentiable").is_none()
                && !is_given_by_hand(program, callee)
        };
        let receiver = match item[call.expr].kind {
            ExprKind::Call { callee, .. } => callee,
            _ => call.expr,
        };
        let has_varied_receiver = || {
            matches!(item[receiver].kind, ExprKind::Member { base, .. } if !body.is_type(base) && flow.is_varied(base))
                && !program.decl(callee).has_modifier("static")
        };
        let is_marked = |at: DeclRef| {
            program.decl(at).has_modifier("no_diff")
                || program.parent(at).is_some_and(|it| {
                    program.decl(it).as_aggregate().is_none()
                        && !program.decl(it).attributes.is_empty()
                })
        };
        call.kind == CallKind::Direct
            && needed.contains(&call.expr)
            && program.has_derivative(&call.callee) == Answer::Yes
            && !is_marked(callee)
            && (passed.any(|(parameter, &argument)| {
                carries(program, parameter) && flow.is_varied(argument)
            }) || has_varied_receiver())
            && (!may_have_derivative(program, callee) || is_one_way())
    };
    body.calls.iter().filter(blocks).collect()
}

/// The same for the built-ins that it calls.
pub fn blocking_uses<'a>(program: &Program, body: &'a Body) -> Vec<&'a Use> {
    if !is_differentiated(program, body.owner.decl) {
        return Vec::new();
    }
    let flow = Flow { program, body };
    let needed = flow.returned();
    let blocks = |used: &&Use| {
        used.row.has_any_role(Role::NoDerivative | Role::Sample | Role::SampleCompare)
            && used.expr.is_some_and(|it| needed.contains(&it))
            && used.arguments.iter().any(|&it| flow.is_varied(it))
            && !names_in_derivative(program, used.row.name())
    };
    body.uses.iter().filter(blocks).collect()
}

fn is_differentiated(program: &Program, function: DeclRef) -> bool {
    program.has_attribute(program.decl(function), Role::Differentiable)
        && carries(program, function)
        && !is_given_by_hand(program, function)
}

/// The assignments of a value that has a derivative to a global, into a buffer, to a `no_diff`
/// output, or to a field of a struct that has none.
pub fn lost_derivatives(program: &Program, body: &Body) -> Vec<ExprId> {
    let (flow, item) = (Flow { program, body }, program.item(body.item()));
    let is_outside = |target: ExprId| match item[target].kind {
        ExprKind::Index { base, .. } => body.type_of(base).is_resource(),
        ExprKind::Name(_) => {
            body.referent(target).is_some_and(|it| program.is_global_variable(it))
                || flow.output(target).is_some_and(|it| program.decl(it).has_modifier("no_diff"))
        }
        ExprKind::Member { base, .. } => {
            let holder = body.type_of(base);
            holder.declaration().is_some()
                && program.is_differentiable(holder) == Answer::No
                && program.is_sound()
        }
        _ => false,
    };
    let is_lost = |&expr: &ExprId| matches!(item[expr].kind, ExprKind::Assign { target, value, .. } if is_outside(target) && flow.is_varied(value));
    body.exprs().filter(is_lost).collect()
}

/// Whether an input or a result has a derivative.
pub fn carries(program: &Program, at: DeclRef) -> bool {
    let decl = program.decl(at);
    let is_constructor = decl.as_function().is_some_and(|it| it.returns.is_none());
    program.has_derivative(&at.into()) == Answer::Yes
        && !is_constructor
        && (decl.as_function().is_some() || program.direction(at) != Direction::Out)
}

/// Whether another function may stand in for it, or for its derivative.
pub fn is_given_by_hand(program: &Program, function: DeclRef) -> bool {
    let decl = program.decl(function);
    decl.attribute("TreatAsDifferentiable").is_some()
        || program.has_attribute(decl, Role::NamesFunction)
        || names_in_derivative(program, &decl.name.text)
}

fn names_in_derivative(program: &Program, name: &str) -> bool {
    let mut givers = program
        .decls_where(|program, at| program.has_attribute(program.decl(at), Role::NamesFunction));
    let names_it = |giver: DeclRef| {
        let mut attributes = program.decl(giver).attributes.iter();
        attributes.any(|it| program.signature(giver.item).slice(it.span).contains(name))
    };
    givers.any(names_it)
        || !program
            .items_where(|program, item| program.item(item).text.contains("__func_extension"))
            .is_empty()
}

pub fn may_have_derivative(program: &Program, function: DeclRef) -> bool {
    let decl = program.decl(function);
    let is_requirement = program
        .parent(function)
        .is_some_and(|it| program.is_interface(&program.type_of(&it.into())));
    decl.attributes
        .iter()
        .any(|it| it.name.text.contains("Differentiable") || it.name.text.contains("Derivative"))
        || decl.as_function().is_none_or(|it| it.body.is_none() && !is_requirement)
        || is_given_by_hand(program, function)
}

struct Flow<'a> {
    program: &'a Program,
    body: &'a Body,
}

impl Flow<'_> {
    /// The expressions whose derivatives go into that of the result.
    fn returned(&self) -> FxHashSet<ExprId> {
        let mut needed = FxHashSet::default();
        for statement in
            self.program.item(self.body.item()).statements_of(self.body.owner.decl.decl)
        {
            if let StmtKind::Return(Some(value)) = statement.kind {
                self.add_sources(value, &mut needed);
            }
        }
        needed
    }

    /// Whether it depends on a parameter that has a derivative.
    fn is_varied(&self, expr: ExprId) -> bool {
        let (program, mut sources) = (self.program, FxHashSet::default());
        self.add_sources(expr, &mut sources);
        let mut named = sources.iter().filter_map(|&it| self.body.referent(it));
        named.any(|it| {
            program.parameters(self.body.owner.decl).any(|own| own == it) && carries(program, it)
        })
    }

    /// The `out` or `inout` parameter that it names.
    fn output(&self, name: ExprId) -> Option<DeclRef> {
        let (program, named) = (self.program, self.body.referent(name)?);
        program
            .parameters(self.body.owner.decl)
            .find(|&it| it == named && program.direction(it) != Direction::In)
    }

    /// The expression, and those whose derivatives go into its own.
    fn add_sources(&self, expr: ExprId, sources: &mut FxHashSet<ExprId>) {
        use BinaryOperator::*;
        let (body, mut pending) = (self.body, vec![expr]);
        while let Some(expr) = pending.pop() {
            if self.program.is_differentiable(body.type_of(expr)) != Answer::Yes
                || !sources.insert(expr)
            {
                continue;
            }
            match self.program.item(body.item())[expr].kind {
                ExprKind::Binary { operator: Add | Subtract | Multiply | Divide, left, right } => {
                    pending.extend([left, right])
                }
                ExprKind::Unary { operator: UnaryOperator::Negate, operand } => {
                    pending.push(operand)
                }
                ExprKind::Member { base, .. } if body.symbol(expr) == Some(&Symbol::Swizzle) => {
                    pending.push(base)
                }
                ExprKind::Member { base, .. }
                    if let Some(Symbol::Declared(field)) = body.symbol(expr)
                        && self.program.decl(field.decl).as_variable().is_some()
                        && self.program.has_derivative(field) == Answer::Yes =>
                {
                    pending.push(base)
                }
                ExprKind::Index { base, .. } => pending.push(base),
                ExprKind::Call { callee, ref arguments }
                    if body.is_type(callee) && body.type_of(expr).scalar().is_some() =>
                {
                    pending.extend(arguments)
                }
                ExprKind::Call { callee, ref arguments } if self.passes_derivatives(callee) => {
                    pending.extend(arguments)
                }
                ExprKind::Name(_) => pending.extend(self.values(expr)),
                _ => {}
            }
        }
    }

    /// A differentiable function, each parameter of which has a derivative.
    fn passes_derivatives(&self, callee: ExprId) -> bool {
        let program = self.program;
        self.body.referent(callee).is_some_and(|it| {
            is_differentiated(program, it) && program.parameters(it).all(|it| carries(program, it))
        })
    }

    /// What a local may hold: its initializer, or with writes, what is assigned after its last sure one.
    fn values(&self, name: ExprId) -> Vec<ExprId> {
        let (body, item) = (self.body, self.program.item(self.body.item()));
        let is_followed = |&it: &DeclRef| {
            self.program.decl(it).is_local && !self.program.decl(it).has_modifier("no_diff")
        };
        let Some(local) = body.referent(name).filter(is_followed) else { return Vec::new() };
        let mut values =
            Vec::from_iter(self.program.decl(local).as_variable().and_then(|it| it.initializer));
        for write in body.writes.iter().filter(|it| it.variable == local && it.expr < name) {
            let assigned = body.exprs().find_map(|it| match item[it].kind {
                ExprKind::Assign { operator, target, value }
                    if target == write.expr && it < name =>
                {
                    Some((operator, value))
                }
                _ => None,
            });
            if write.guard.is_none() && assigned.is_none_or(|it| it.0.is_none()) {
                values.clear();
            }
            values.extend(assigned.map(|it| it.1));
        }
        values
    }
}
