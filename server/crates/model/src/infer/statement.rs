use stagelight_platform::{Restrictions, RowKind};
use stagelight_syntax::ast::{ExprId, StmtId, StmtKind};

use super::Inference;
use crate::{Expectation, Guard, Symbol, Type};

impl Inference<'_> {
    /// Returns whether control never passes on to the next statement. A guard that it adds holds to
    /// the end of the block.
    pub(super) fn statement(&mut self, id: StmtId) -> bool {
        let statement = &self.item[id];
        self.attributes(RowKind::Attribute, &statement.attributes);
        match &statement.kind {
            StmtKind::Empty => {}
            StmtKind::Error(exprs) => self.leniently(exprs),
            StmtKind::Block(statements) => {
                return self.scoped(statement.span.end, |this| this.statements(statements));
            }
            StmtKind::Declare(decls) => decls.iter().for_each(|&decl| self.declare(decl)),
            StmtKind::Expr(expr) => {
                self.expr(*expr);
                // DXC knows a built-in function by its name once it has been called.
                let is_builtin = matches!(self.body.symbol(*expr), Some(Symbol::Builtin(row)) if row.kind == RowKind::Method || !self.program.dialect().typing.narrows_scalars);
                if is_builtin
                    && self.names_function(*expr)
                    && matches!(
                        self.program.restrictions(),
                        Restrictions::Dxc | Restrictions::Glslang
                    )
                {
                    self.fail_as_value(*expr);
                }
            }
            StmtKind::If { binding, condition, then, otherwise } => {
                let expected = if binding.is_some() { Type::Unknown } else { Type::BOOL };
                let tested = self.expect(*condition, &expected, Expectation::Condition);
                let then_leaves = self.scoped(self.item[*then].span.end, |this| {
                    if let Some(binding) = binding {
                        this.add_local(*binding, unwrapped(&tested));
                    }
                    this.guarded(Guard::When(*condition, true), |this| this.inner(*then))
                });
                let otherwise_leaves = otherwise.is_some_and(|branch| {
                    self.guarded(Guard::When(*condition, false), |this| this.inner(branch))
                });
                if then_leaves != otherwise_leaves {
                    self.add_guard(Guard::When(*condition, otherwise_leaves));
                }
                return then_leaves && otherwise_leaves;
            }
            StmtKind::Loop { start, condition, step, body, tests_last } => {
                let walk = |this: &mut Self| {
                    if let Some(start) = start {
                        this.statement(*start);
                    }
                    if let Some(condition) = condition {
                        this.expect(*condition, &Type::BOOL, Expectation::Condition);
                    }
                    let outer = this.guard;
                    if let Some(condition) = condition.filter(|_| !tests_last) {
                        this.add_guard(Guard::When(condition, true));
                    }
                    this.exprs(step.as_slice());
                    let has_own_scope = this.program.dialect().typing.loop_variables_leak;
                    if has_own_scope {
                        this.inner(*body)
                    } else {
                        this.body_of_scope(*body)
                    };
                    this.guard = outer;
                };
                if self.program.dialect().typing.loop_variables_leak {
                    // Its counter outlives it, and the next loop may still declare its own.
                    let outer = std::mem::replace(&mut self.outer_locals, self.open_locals.len());
                    walk(self);
                    self.leaked.extend(self.open_locals[self.outer_locals..].iter().copied());
                    self.outer_locals = outer;
                } else {
                    self.scoped(statement.span.end, walk)
                }
            }
            StmtKind::Switch { value, body } => self.switch(*value, *body),
            StmtKind::Case(value) => value.iter().for_each(|&it| drop(self.data(it))),
            StmtKind::CapabilitySwitch(arms) => {
                for (index, arm) in arms.iter().enumerate() {
                    let walk = |this: &mut Self| {
                        this.scoped(statement.span.end, |this| this.statements(&arm.body))
                    };
                    self.guarded(Guard::Arm { switch: id, index }, walk);
                }
            }
            StmtKind::Return(Some(value)) => {
                match self.returns.clone() {
                    Some((function, ty)) => {
                        self.expect(*value, &ty, Expectation::Declared(function))
                    }
                    None => self.expr(*value),
                };
                return true;
            }
            StmtKind::Throw(value) => {
                self.exprs(value.as_slice());
                return true;
            }
            StmtKind::Return(None) | StmtKind::Break(_) | StmtKind::Continue => return true,
            StmtKind::Keyword(keyword) => {
                if let Some(row) = self.program.catalogue.find(RowKind::Keyword, &keyword.text) {
                    self.add_use(row, None, keyword.span);
                }
            }
            StmtKind::Labelled { body, .. } | StmtKind::Defer(body) => self.branch(*body),
            StmtKind::Catch { body, binding, handler } => {
                self.branch(*body);
                self.scoped(statement.span.end, |this| {
                    binding.iter().for_each(|&binding| this.declare(binding));
                    this.branch(*handler);
                });
            }
        }
        false
    }

    /// A branch has a scope of its own, with or without braces.
    fn inner(&mut self, id: StmtId) -> bool {
        match self.item[id].kind {
            StmtKind::Declare(_) => self.scoped(self.item[id].span.end, |this| this.statement(id)),
            _ => self.statement(id),
        }
    }

    /// The body of a function or a loop, which may be in the scope of what that declares.
    pub(super) fn body_of_scope(&mut self, id: StmtId) -> bool {
        match &self.item[id].kind {
            StmtKind::Block(statements) if self.program.dialect().typing.bodies_share_scope => {
                self.attributes(RowKind::Attribute, &self.item[id].attributes);
                let outer = self.outer_locals;
                self.scoped(self.item[id].span.end, |this| {
                    this.outer_locals = outer;
                    this.statements(statements)
                })
            }
            _ => self.inner(id),
        }
    }

    /// Walks a statement whose exits say nothing of what follows it.
    fn branch(&mut self, id: StmtId) {
        let outer = self.guard;
        self.statement(id);
        self.guard = outer;
    }

    fn statements(&mut self, statements: &[StmtId]) -> bool {
        let mut leaves = false;
        for &statement in statements {
            if self.statement(statement) && !leaves {
                leaves = true;
                self.add_guard(Guard::Never);
            }
        }
        leaves
    }

    fn switch(&mut self, value: ExprId, body: StmtId) {
        self.data(value);
        let item = self.item;
        let StmtKind::Block(statements) = &item[body].kind else { return self.branch(body) };
        let label = |&id: &StmtId| {
            if let StmtKind::Case(label) = item[id].kind { Some(label) } else { None }
        };
        let outer = self.guard;
        // The labels from which control can arrive here; `None` is `default`.
        let mut arriving: Vec<Option<ExprId>> = Vec::new();
        self.scoped(item[body].span.end, |this| {
            for run in statements.chunk_by(|a, b| label(b).is_none() || label(a).is_some()) {
                arriving.extend(run.iter().filter_map(label));
                let is_default = arriving.contains(&None);
                let labels = if is_default {
                    let all = statements.iter().filter_map(label);
                    all.filter(|label| !arriving.contains(label)).flatten().collect()
                } else {
                    arriving.iter().flatten().copied().collect()
                };
                this.guard = outer;
                this.add_guard(Guard::Case { value, labels, is_default });
                if this.program.dialect().typing.cases_are_scopes {
                    this.outer_locals = this.open_locals.len();
                }
                if this.statements(run) || arriving.len() > MOST_FALLTHROUGHS {
                    arriving.clear();
                }
            }
        });
        self.guard = outer;
    }
}

/// Keeps a generated `switch` with no `break` from costing the square of its length.
const MOST_FALLTHROUGHS: usize = 64;

/// The `T` of an `Optional<T>`.
fn unwrapped(ty: &Type) -> Type {
    if let Type::Builtin(_, arguments) = ty {
        arguments.first().cloned().unwrap_or_default()
    } else {
        Type::Unknown
    }
}
