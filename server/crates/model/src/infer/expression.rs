use std::sync::Arc;

use stagelight_platform::RowKind;
use stagelight_syntax::ast::{BinaryOperator, DeclKind, ExprId, ExprKind, UnaryOperator};

use super::Inference;
use crate::builtin_types::length_of;
use crate::conversion::{Argument, is_bare_literal};
use crate::{Answer, Expectation, FailureKind, Length, Scalar, Symbol, Type, Want};

impl Inference<'_> {
    pub(super) fn expr(&mut self, id: ExprId) -> Type {
        self.infer(id, Want::Anything)
    }

    /// Infers what must be a value, and is unknown if it is none.
    pub(super) fn operand(&mut self, id: ExprId) -> Type {
        self.expr(id);
        self.ensure_value(id);
        self.argument(id).ty
    }

    /// As [`Self::operand`], where no language takes a function.
    pub(super) fn data(&mut self, id: ExprId) -> Type {
        let ty = self.operand(id);
        self.ensure_no_function(id);
        ty
    }

    pub(super) fn ensure_value(&mut self, id: ExprId) {
        let may_pass_functions = || {
            self.program.dialect().typing.has_lambdas
                || self.program.may_enable("GL_NV_cooperative_matrix2")
                || self.program.may_enable("GL_EXT_cooperative_matrix_maintenance1")
        };
        let is_function = || self.names_function(id) && !may_pass_functions();
        let is_named = matches!(
            self.item[id].kind,
            ExprKind::Name(_) | ExprKind::Member { .. } | ExprKind::Index { .. }
        );
        let is_type = self.body.is_type(id)
            && (!self.body.type_of(id).innermost().is_open()
                || self.is_abstract(self.body.type_of(id))
                || self.names_namespace(id));
        if is_named && (is_type || is_function()) {
            self.fail_as_value(id);
        }
    }

    pub(super) fn fail_as_value(&mut self, id: ExprId) {
        let span = self.item[id].span;
        self.fail(&self.item.slice(span).into(), span, FailureKind::NotAValue(id));
    }

    /// Where not even a language with lambdas takes one.
    pub(super) fn ensure_no_function(&mut self, id: ExprId) {
        if self.program.dialect().typing.has_lambdas && self.names_function(id) {
            self.fail_as_value(id);
        }
    }

    pub(super) fn names_function(&self, id: ExprId) -> bool {
        let is_named = matches!(self.item[id].kind, ExprKind::Name(_) | ExprKind::Member { .. });
        matches!(self.item[id].kind, ExprKind::Lambda(_))
            || is_named
                && match self.body.symbol(id) {
                    Some(Symbol::Declared(it)) => {
                        self.program.decl(it.decl).as_function().is_some()
                    }
                    Some(Symbol::Builtin(row)) => {
                        matches!(row.kind, RowKind::Function | RowKind::Method)
                    }
                    _ => false,
                }
    }

    pub(super) fn names_namespace(&self, id: ExprId) -> bool {
        self.body.referent(id).is_some_and(|it| self.program.namespace_path(it).is_some())
    }

    /// Where a type must stand.
    pub(super) fn ensure_type(&mut self, id: ExprId) {
        let is_variable = || {
            self.body.referent(id).is_some_and(|it| self.program.decl(it).as_variable().is_some())
                && matches!(self.item[id].kind, ExprKind::Name(_))
        };
        if self.names_namespace(id)
            || self.body.referent(id).is_some() && self.names_function(id)
            || is_variable()
        {
            self.fail_at(id, FailureKind::NotAType);
        }
    }

    /// A value whose position calls for the type `expected`. It is inferred unless it has been.
    pub(super) fn expect(&mut self, id: ExprId, expected: &Type, reason: Expectation) -> Type {
        if let ExprKind::List(elements) = &self.item[id].kind {
            self.list(id, elements, expected);
            return self.record(id, expected.clone(), false);
        }
        if self.body.exprs.get(id).is_none() {
            self.operand(id);
        }
        self.coerce(id, expected, reason);
        self.body.type_of(id).clone()
    }

    pub(super) fn coerce(&mut self, value: ExprId, expected: &Type, reason: Expectation) {
        let given = self.argument(value);
        if given.ty == *expected {
            return;
        } else if self.program.form(expected).is_some() && self.names_function(value) {
            return self.ensure_no_function(value);
        }
        let is_vector_test = reason == Expectation::Condition
            && given.ty.components() > Some(1)
            && !self.program.dialect().typing.assigns_any_shape;
        if is_vector_test
            || self.program.converts(&given, expected) == Answer::No
            || self.refuses_rigidly(&given.ty, expected)
        {
            self.fail_at(
                value,
                FailureKind::Mismatch { value, expected: expected.clone(), reason },
            );
        } else {
            self.note_loss(value, expected);
        }
    }

    /// Where any integer will do.
    pub(super) fn note_loss_of_float(&mut self, value: ExprId) {
        if matches!(self.argument(value).ty, Type::Scalar(scalar) if scalar.is_float()) {
            self.note_loss(value, &Type::INT);
        }
    }

    pub(super) fn note_loss(&mut self, value: ExprId, to: &Type) {
        let typing = &self.program.dialect().typing;
        if (typing.truncates_vectors || typing.warns_of_narrowing)
            && self.body.type_of(value) != to
            && let Some(loss) = self.program.loss(&self.argument(value), to)
        {
            self.fail_at(value, FailureKind::Loss { value, to: to.clone(), loss });
        }
    }

    pub(super) fn exprs(&mut self, exprs: &[ExprId]) {
        for &expr in exprs {
            self.expr(expr);
        }
    }

    pub(super) fn ty(&mut self, id: ExprId) -> Type {
        let ty = self.infer(id, Want::Type);
        if ty == Type::Unknown && self.names_namespace(id) {
            self.fail_at(id, FailureKind::NotAType);
        }
        ty
    }

    /// The types of `IFoo & IBar`.
    pub(super) fn conjoined_types(&mut self, id: ExprId) -> Vec<Type> {
        match self.item[id].kind {
            ExprKind::Binary { operator: BinaryOperator::BitAnd, left, right } => {
                [self.conjoined_types(left), self.conjoined_types(right)].concat()
            }
            _ => match (self.ty(id), self.body.symbol(id)) {
                (Type::Unknown, Some(Symbol::Declared(alias)))
                    if matches!(self.program.decl(alias.decl).kind, DeclKind::Alias { .. }) =>
                {
                    Some(self.program.bases(alias).to_vec())
                        .filter(|all| all.len() > 1)
                        .unwrap_or(vec![Type::Unknown])
                }
                (ty, _) => vec![ty],
            },
        }
    }

    pub(super) fn generic_argument(&mut self, id: ExprId) -> Type {
        // In `ConstantBuffer<Scene> Scene`, the variable does not hide its own type.
        let names_type = match &self.item[id].kind {
            ExprKind::Name(name) if !self.names.contains_key(name) => {
                let found = self.program.lookup(&self.scope, name, Want::Type);
                found
                    .decls
                    .first()
                    .is_some_and(|it| !self.program.decl(it.decl).is_value_parameter())
            }
            _ => false,
        };
        let ty = self.infer(id, if names_type { Want::Type } else { Want::Anything });
        if self.body.is_type(id) {
            return ty;
        }
        if let ExprKind::Binary { operator: BinaryOperator::Less, left, .. } = self.item[id].kind
            && self.body.is_type(left)
        {
            let span = self.item[left].span;
            self.fail(&self.item.slice(span).into(), span, FailureKind::UnclosedGenerics);
        }
        let unbound = self
            .body
            .referent(id)
            .filter(|&decl| matches!(self.program.decl(decl).kind, DeclKind::Generic { .. }));
        let value = self.constant(id).and_then(|constant| constant.as_integer()).map(Type::Value);
        value.or(unbound.map(Type::Generic)).unwrap_or_default()
    }

    pub(super) fn length(&mut self, id: ExprId) -> Length {
        let argument = self.generic_argument(id);
        self.note_loss_of_float(id);
        length_of(&argument)
    }

    pub(super) fn argument(&self, id: ExprId) -> Argument {
        let is_literal = self.program.dialect().typing.literals_adapt && self.is_literal(id, 0);
        let ty = if self.body.is_type(id) { &Type::Unknown } else { self.body.type_of(id) };
        Argument { ty: ty.clone(), is_literal }
    }

    pub(super) fn arguments(&self, exprs: &[ExprId]) -> Vec<Argument> {
        exprs.iter().map(|&expr| self.argument(expr)).collect()
    }

    /// Arithmetic on literals with no suffix gives another.
    fn is_literal(&self, id: ExprId, depth: u32) -> bool {
        const DEEPEST: u32 = 4;
        let is_literal = |inner| depth < DEEPEST && self.is_literal(inner, depth + 1);
        match &self.item[id].kind {
            ExprKind::Unary { operator: UnaryOperator::Negate | UnaryOperator::Plus, operand } => {
                is_literal(*operand)
            }
            &ExprKind::Binary { left, right, .. }
            | &ExprKind::Conditional { then: left, otherwise: right, .. } => {
                is_literal(right) && is_literal(left) && *self.body.type_of(id) != Type::BOOL
            }
            kind => is_bare_literal(kind),
        }
    }

    pub(super) fn record(&mut self, id: ExprId, ty: Type, is_type: bool) -> Type {
        let is_writable = if is_type { Answer::Unknown } else { self.is_writable(id, &ty) };
        self.body.exprs.set(id, &ty, is_type, is_writable);
        ty
    }

    pub(super) fn infer(&mut self, id: ExprId, want: Want) -> Type {
        let (ty, is_type) = match self.item[id].kind {
            ExprKind::Name(_)
            | ExprKind::Member { .. }
            | ExprKind::Global(_)
            | ExprKind::Generic { .. } => {
                let path = self.path(id, want);
                return self.resolve(path);
            }
            ExprKind::Index { base, ref indices } => {
                let indexed = self.infer(base, want);
                if self.body.is_type(base) || want == Want::Type {
                    let length =
                        indices.first().map_or(Length::Unsized, |&length| self.length(length));
                    match self.program.dialect().typing.type_suffixes_wrap {
                        true => (Type::array(indexed, length), true),
                        false => (array_of(indexed, length), true),
                    }
                } else {
                    (self.subscript(id, base, indices), false)
                }
            }
            ExprKind::Pointer(target) => (Type::Pointer(Arc::new(self.ty(target))), true),
            ExprKind::Defined(decl) => {
                (self.program.type_of(&self.scope.beside(self.at(decl))), true)
            }
            ExprKind::Unary { operator: UnaryOperator::Transparent, operand } => {
                let ty = self.infer(operand, want);
                (self.unpacked(id, ty), self.body.is_type(operand))
            }
            _ => (self.value(id), false),
        };
        self.record(id, ty, is_type)
    }

    /// A pack has the type of its elements. Those of a tuple may differ, and an `expand` of values gives
    /// any number of them.
    fn unpacked(&self, prefixed: ExprId, ty: Type) -> Type {
        match self.item.prefixed(prefixed) {
            Some(("each", _)) if ty.has_role(stagelight_platform::Role::Tuple) => Type::Unknown,
            Some(("expand", operand)) if !self.body.is_type(operand) => Type::Unknown,
            _ => ty,
        }
    }

    fn value(&mut self, id: ExprId) -> Type {
        match self.item[id].kind {
            ExprKind::Integer { value, ref suffix } => {
                let adapts = self.program.dialect().typing.literals_adapt;
                Type::Scalar(integer_scalar(value, suffix, adapts))
            }
            // Such as `1.0bf` or `1.0fe5m2`.
            ExprKind::Float { ref suffix, .. } if suffix.len() > 2 || suffix == "bf" => {
                Type::Unknown
            }
            ExprKind::Float { ref suffix, .. } => Type::Scalar(match suffix.as_str() {
                "h" | "hf" | "fh" => Scalar::F16,
                "l" | "lf" | "fl" => Scalar::F64,
                _ => Scalar::F32,
            }),
            ExprKind::Bool(_) => Type::BOOL,
            ExprKind::String(_) => Type::String,
            ExprKind::Call { callee, ref arguments } => self.call(id, callee, arguments),
            ExprKind::Cast { ty, value } => self.cast(id, ty, value),
            ExprKind::Unary { operator, operand } => self.unary(id, operator, operand),
            ExprKind::Binary { operator, left, right } => self.binary(id, operator, left, right),
            ExprKind::Assign { operator, target, value } => {
                self.assignment(id, operator, target, value)
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                self.conditional(id, condition, [then, otherwise])
            }
            ExprKind::List(ref elements) => {
                self.exprs(elements);
                Type::Unknown
            }
            ExprKind::Error(ref parts) | ExprKind::Opaque(ref parts) => {
                self.leniently(parts);
                self.mark_possibly_written(parts);
                Type::Unknown
            }
            ExprKind::States(ref states) => {
                self.states(states);
                Type::Unknown
            }
            ExprKind::Compile { call, .. } => {
                self.compilation(call);
                Type::Unknown
            }
            ExprKind::Lambda(function) => {
                self.nested(function);
                Type::Unknown
            }
            _ => Type::Unknown,
        }
    }
}

/// `float[2][3]` is two arrays of three, so a later length goes inside.
fn array_of(element: Type, length: Length) -> Type {
    match element {
        Type::Array(inner, outer) => Type::array(array_of((*inner).clone(), length), outer),
        element => Type::array(element, length),
    }
}

fn integer_scalar(value: u64, suffix: &str, adapts: bool) -> Scalar {
    let is_unsigned = suffix.contains('u');
    let (signed, unsigned) = match value {
        _ if suffix.contains('s') => (Scalar::I16, Scalar::U16),
        _ if suffix.contains('l') || value > u32::MAX.into() => (Scalar::I64, Scalar::U64),
        0x8000_0000.. if adapts => (Scalar::U32, Scalar::U32),
        _ => (Scalar::I32, Scalar::U32),
    };
    if is_unsigned { unsigned } else { signed }
}
