//! Tells overloads on `float`, `half` and `min16float` apart. HLSL does, though it may store all
//! three as one [`Type`].

use stagelight_platform::{Role, Row, RowKind};
use stagelight_syntax::ast::{BinaryOperator, DeclKind, ExprId, ExprKind};

use crate::conversion::is_bare_literal;
use crate::{Body, DeclRef, Instance, Program, Scalar, Symbol, Type, Want};

/// Aliases can name each other in a circle, and a chain of operators can be very long.
const DEEPEST: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Precision {
    /// The scalar is what its [`Type`] says.
    Plain,
    /// It is the catalogue's type of this name.
    Named(&'static str),
}

impl Program {
    /// The one of `rivals` whose parameters have the arguments' precisions, wherever the rivals
    /// differ in nothing else.
    pub(crate) fn choose_by_precision(
        &self,
        rivals: &[Instance],
        body: &Body,
        arguments: &[ExprId],
    ) -> Option<Instance> {
        let differs =
            |rival: &Instance| self.parameter_types(rival) != self.parameter_types(&rivals[0]);
        if rivals.len() < 2 || rivals.iter().any(differs) {
            return None;
        }
        let mut left: Vec<_> = rivals.iter().collect();
        for (index, &argument) in arguments.iter().enumerate() {
            let wanted =
                |rival: &Instance| self.precision_of(self.parameters(rival.decl).nth(index)?);
            if rivals.iter().any(|rival| wanted(rival) != wanted(&rivals[0])) {
                let given = self.precision_of_value(body, argument, DEEPEST)?;
                // With no overload of its own, a value is promoted.
                let taken = if left.iter().any(|rival| wanted(rival) == Some(given)) {
                    given
                } else {
                    Precision::Plain
                };
                left.retain(|rival| wanted(rival) == Some(taken));
            }
        }
        let chosen = self.definition(left.first()?);
        left.iter().all(|rival| self.definition(rival) == chosen).then_some(chosen)
    }

    /// Whether a call of `function` would change the precision of an argument, as that of a
    /// template never does.
    pub(crate) fn changes_precision(
        &self,
        function: DeclRef,
        body: &Body,
        arguments: &[ExprId],
    ) -> bool {
        self.parameters(function).zip(arguments).any(|(parameter, &argument)| {
            let both =
                self.precision_of(parameter).zip(self.precision_of_value(body, argument, DEEPEST));
            both.is_some_and(|(wanted, given)| wanted != given)
        })
    }

    /// Of the scalars in a variable, an alias or a function's result.
    pub(crate) fn precision_of(&self, at: DeclRef) -> Option<Precision> {
        if self.dialect().typing.overloads_by_precision {
            self.precision_of_declared(at, DEEPEST)
        } else {
            Some(Precision::Plain)
        }
    }

    pub(crate) fn precision_in(&self, body: &Body, value: ExprId) -> Option<Precision> {
        self.precision_of_value(body, value, DEEPEST)
    }

    /// Whether a value is a `min16int` or a `min12int`.
    pub fn is_minimum_signed(&self, body: &Body, value: ExprId) -> bool {
        body.type_of(value).scalar() == Some(Scalar::I32)
            && matches!(self.precision_in(body, value), Some(Precision::Named(_)))
    }

    fn precision_of_declared(&self, at: DeclRef, depth: u32) -> Option<Precision> {
        let written = match &self.decl(at).kind {
            DeclKind::Variable(variable) => variable.ty,
            DeclKind::Function(function) => function.returns,
            DeclKind::Alias { target, .. } => *target,
            DeclKind::Aggregate(_) => return Some(Precision::Plain),
            _ => None,
        };
        self.precision_of_type(at, written?, depth)
    }

    /// `written` is a type inside `scope`.
    fn precision_of_type(&self, scope: DeclRef, written: ExprId, depth: u32) -> Option<Precision> {
        let (depth, item) = (depth.checked_sub(1)?, self.item(scope.item));
        let (name, found) = match &item[written].kind {
            ExprKind::Name(name) => (name, self.lookup(&scope.into(), name, Want::Type)),
            ExprKind::Member { base, name, .. } => (
                &name.text,
                self.lookup_in(scope, item.slice(item[*base].span), &name.text, Want::Type),
            ),
            // `vector<half, 3>`, `Texture2D<half4>`.
            ExprKind::Generic { arguments, .. } => {
                return self.precision_of_type(scope, *arguments.first()?, depth);
            }
            ExprKind::Index { base: inner, .. } | ExprKind::Unary { operand: inner, .. } => {
                return self.precision_of_type(scope, *inner, depth);
            }
            _ => return None,
        };
        if let Some(declared) = found.decls.first() {
            return self.precision_of_declared(declared.decl, depth);
        }
        let row = found.rows.first().copied().or_else(|| Some(self.shaped_type(name)?.0))?;
        Some(self.precision_of_row(row))
    }

    fn precision_of_row(&self, row: &Row) -> Precision {
        // With 16-bit types on, minimum precisions are just other names for those.
        let is_minimum =
            row.has_role(Role::MinimumPrecision) && !self.dialect().typing.has_16bit_types;
        if is_minimum || row.has_role(Role::PackedBytes) {
            Precision::Named(row.path)
        } else {
            Precision::Plain
        }
    }

    fn precision_of_value(&self, body: &Body, value: ExprId, depth: u32) -> Option<Precision> {
        let (depth, item, scope) = (depth.checked_sub(1)?, self.item(body.item()), body.owner.decl);
        let of = |inner| self.precision_of_value(body, inner, depth);
        let shared = |operands: &[ExprId]| {
            let mut precisions = Vec::new();
            // A literal with no suffix takes the precision of the values beside it.
            for &operand in operands.iter().filter(|&&id| !is_bare_literal(&item[id].kind)) {
                let is_converted = body.type_of(operand).scalar() != body.type_of(value).scalar();
                precisions.push(of(operand).filter(|_| !is_converted)?);
            }
            precisions.dedup();
            match precisions[..] {
                [only] => Some(only),
                _ => precisions.into_iter().find(|&precision| precision == Precision::Plain),
            }
        };
        match (&item[value].kind, body.symbol(value)) {
            (ExprKind::Float { suffix, .. }, _) if suffix == "f" => Some(Precision::Plain),
            (ExprKind::Member { base, .. }, Some(Symbol::Swizzle)) => of(*base),
            (_, Some(Symbol::Declared(variable))) => {
                self.precision_of_declared(variable.decl, depth)
            }
            (ExprKind::Index { base, .. }, _)
                if !matches!(body.type_of(*base), Type::Declared(_)) =>
            {
                of(*base)
            }
            (ExprKind::Unary { operand, .. }, _) => of(*operand),
            (ExprKind::Cast { ty, .. }, _) => self.precision_of_type(scope, *ty, depth),
            // `(half)-x` is a cast.
            (ExprKind::Binary { left, .. }, _) if body.is_type(*left) => {
                self.precision_of_type(scope, *left, depth)
            }
            (ExprKind::Binary { operator, left, right }, _)
                if *operator != BinaryOperator::Comma =>
            {
                shared(&[*left, *right])
            }
            (ExprKind::Conditional { then, otherwise, .. }, _) => shared(&[*then, *otherwise]),
            (ExprKind::Call { callee, .. }, _) if body.is_type(*callee) => {
                self.precision_of_type(scope, *callee, depth)
            }
            (ExprKind::Call { callee, arguments }, _) => match body.symbol(*callee)? {
                Symbol::Builtin(row) if row.kind == RowKind::Function => shared(arguments),
                Symbol::Declared(function) if body.calls.iter().any(|call| call.expr == value) => {
                    self.precision_of_declared(function.decl, depth)
                }
                _ => None,
            },
            _ => None,
        }
    }
}
