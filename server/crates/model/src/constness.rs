//! Whether the language takes an expression for a constant, whatever its value.

use stagelight_platform::{Restrictions, Role, RowKind};
use stagelight_syntax::ast::BinaryOperator::{Add, Comma, Greater, Less, Subtract};
use stagelight_syntax::ast::{DeclKind, ExprId, ExprKind, FunctionKind, UnaryOperator};

use crate::{Answer, Body, DeclRef, Guard, Program, Symbol};

/// Constants may be defined in a long chain, or in a circle.
const DEEPEST: u32 = 12;

impl Program {
    pub fn is_constant(&self, body: &Body, expr: ExprId) -> Answer {
        self.constness(body, expr, DEEPEST)
    }

    /// Whether no optimiser could work the value out: it is made of a uniform, or of what `entry`
    /// is given.
    pub fn is_run_time(&self, body: &Body, expr: ExprId, entry: DeclRef) -> bool {
        let (item, mut pending) = (self.item(body.item()), vec![expr]);
        for _ in 0..64 {
            let Some(expr) = pending.pop() else { break };
            match (&item[expr].kind, body.referent(expr)) {
                (ExprKind::Name(_), Some(at)) if !body.changed.contains(&at) => {
                    let decl = self.decl(at);
                    let is_uniform = self.is_global_variable(at)
                        && decl.modifiers.is_empty()
                        && decl.attributes.is_empty();
                    if is_uniform || self.parameters(entry).any(|it| it == at) {
                        return true;
                    }
                    pending.extend(
                        decl.as_variable().filter(|_| decl.is_local).and_then(|it| it.initializer),
                    );
                }
                (ExprKind::Member { base, .. } | ExprKind::Cast { value: base, .. }, _) => {
                    pending.push(*base)
                }
                (ExprKind::Call { callee, arguments }, _) if body.is_type(*callee) => {
                    pending.extend(arguments)
                }
                (
                    &ExprKind::Binary { operator: Add | Subtract | Less | Greater, left, right },
                    _,
                ) => pending.extend([left, right]),
                _ => {}
            }
        }
        false
    }

    /// Whether it calls a function of the program, which no front end works out.
    pub fn calls_function(&self, body: &Body, expr: ExprId) -> bool {
        let item = self.item(body.item());
        let is_plain = |at: DeclRef| {
            let decl = self.decl(at);
            decl.attributes.is_empty()
                && !decl.has_modifier("constexpr")
                && decl.generics.is_empty()
                && decl
                    .as_function()
                    .is_some_and(|it| it.kind == FunctionKind::Plain && it.body.is_some())
        };
        let span = item[expr].span;
        // `sizeof` and its kin do not run their operand.
        !item.slice(span).contains("of(")
            && body.calls.iter().any(|it| {
                span.contains(it.span)
                    && matches!(item[it.expr].kind, ExprKind::Call { .. })
                    && is_plain(it.callee.decl)
            })
    }

    /// Whether the compiler may work the guard out, and so leave out the code under it.
    pub fn may_fold(&self, body: &Body, guard: &Guard) -> bool {
        match *guard {
            Guard::When(value, _) | Guard::Case { value, .. } => {
                self.is_constant(body, value) != Answer::No
                    || self.evaluate(body, value, &[]).is_some()
            }
            Guard::Arm { .. } | Guard::Never => true,
        }
    }

    fn constness(&self, body: &Body, expr: ExprId, depth: u32) -> Answer {
        let Some(depth) = depth.checked_sub(1) else { return Answer::Unknown };
        let all =
            |parts: &[ExprId]| Answer::all(parts.iter().map(|&it| self.constness(body, it, depth)));
        // An optimiser may drop the operand that is not constant.
        let folded = |answer| match answer {
            Answer::No if self.dialect().typing.narrows_scalars => Answer::Unknown,
            answer => answer,
        };
        match (&self.item(body.item())[expr].kind, body.symbol(expr)) {
            _ if body.is_type(expr) => Answer::Unknown,
            (ExprKind::Integer { .. } | ExprKind::Float { .. } | ExprKind::Bool(_), _) => {
                Answer::Yes
            }
            (ExprKind::Member { base, .. }, Some(Symbol::Swizzle)) => all(&[*base]),
            (ExprKind::Member { base, .. }, Some(Symbol::Declared(member)))
                if !body.is_type(*base)
                    && !self.decl(member.decl).has_modifier("static")
                    && self.decl(member.decl).as_variable().is_some()
                    && !self.is_global_variable(member.decl) =>
            {
                all(&[*base])
            }
            (_, Some(Symbol::Declared(named))) => self.declared_constness(body, named.decl, depth),
            (ExprKind::Name(_), Some(Symbol::Builtin(row))) => match row.kind {
                RowKind::Constant => Answer::Yes,
                RowKind::Variable if !row.has_role(Role::Constant) => Answer::No,
                _ => Answer::Unknown,
            },
            (
                ExprKind::Unary {
                    operator: UnaryOperator::Increment | UnaryOperator::Decrement,
                    ..
                },
                _,
            )
            | (ExprKind::Assign { .. }, _) => Answer::No,
            (ExprKind::Unary { operand: value, .. } | ExprKind::Cast { value, .. }, _) => {
                all(&[*value])
            }
            (ExprKind::Binary { operator: Comma, .. }, _)
                if !self.dialect().typing.narrows_scalars =>
            {
                Answer::No
            }
            (&ExprKind::Binary { left, right, .. }, _) => all(&[left, right]),
            (&ExprKind::Conditional { condition, then, otherwise }, _) => match all(&[condition]) {
                Answer::No => Answer::No,
                _ => folded(all(&[condition, then, otherwise])),
            },
            (ExprKind::Index { base, indices }, _) => Answer::all([all(&[*base]), all(indices)]),
            (ExprKind::List(elements), _) => all(elements),
            (ExprKind::Call { callee, arguments }, _) => match body.symbol(*callee) {
                _ if body.is_type(*callee) => all(arguments),
                Some(Symbol::Declared(_)) if !self.dialect().typing.narrows_scalars => Answer::No,
                Some(Symbol::Builtin(row)) if row.kind == RowKind::Function => {
                    Answer::all([Answer::Unknown, all(arguments)])
                }
                _ => Answer::Unknown,
            },
            _ => Answer::Unknown,
        }
    }

    fn declared_constness(&self, body: &Body, at: DeclRef, depth: u32) -> Answer {
        let (decl, typing) = (self.decl(at), &self.dialect().typing);
        let variable = match &decl.kind {
            DeclKind::Variable(variable) => variable,
            DeclKind::EnumCase { .. } => return Answer::Yes,
            _ => return Answer::Unknown,
        };
        let has = |word| decl.has_modifier(word);
        let is_parameter =
            self.parent(at).is_some_and(|it| self.parameters(it).any(|own| own == at));
        if has("extern")
            || has("constexpr")
            || self.has_attribute(decl, Role::SpecializationConstant)
        {
            return Answer::Unknown;
        } else if !has("const") && !has("let") || is_parameter {
            return Answer::No;
        }
        match variable.initializer {
            Some(value) if decl.is_local && at.item == body.item() => {
                self.constness(body, value, depth)
            }
            _ if typing.globals_are_uniform && !has("static") => match self.restrictions() {
                Restrictions::Dxc if self.is_global_variable(at) => Answer::No,
                _ => Answer::Unknown,
            },
            Some(_) if self.constant_of(&at.into()).is_some() => Answer::Yes,
            _ => Answer::Unknown,
        }
    }
}
