//! Operators: a declared one if there is one, and else the language's own.

use stagelight_platform::{Restrictions, Role};
use stagelight_syntax::ast::{BinaryOperator, ExprId, ExprKind, UnaryOperator};

use super::Inference;
use super::call::CallSite;
use crate::conversion::{Argument, common_type};
use crate::operators::{Outcome, is_bitwise, is_logical};
use crate::{Access, Answer, Expectation, FailureKind, Guard, Need, Scalar, Type, Want};

impl Inference<'_> {
    pub(super) fn assignment(
        &mut self,
        id: ExprId,
        operator: Option<BinaryOperator>,
        target: ExprId,
        value: ExprId,
    ) -> Type {
        let is_list = matches!(self.item[value].kind, ExprKind::List(_));
        // The value first: it is read before the target is written.
        if !is_list {
            self.operand(value);
        }
        let ty = self.data(target);
        match operator {
            _ if is_list => drop(self.expect(value, &ty, Expectation::Target(target))),
            _ if self.is_padded(value, &ty) => {}
            None => self.coerce(value, &ty, Expectation::Target(target)),
            Some(operator) => self.compound(id, operator, target, value),
        }
        self.write(target, if operator.is_some() { Access::ReadWrite } else { Access::Write });
        ty
    }

    fn is_padded(&self, value: ExprId, to: &Type) -> bool {
        let given = self.body.type_of(value).components();
        self.program.dialect().typing.assigns_any_shape
            && given.is_some()
            && given < to.components()
    }

    fn compound(&mut self, id: ExprId, operator: BinaryOperator, target: ExprId, value: ExprId) {
        let (program, place) = (self.program, self.argument(target));
        if place.ty.scalar().is_some() {
            self.ensure_no_function(value);
        }
        let is_shift = matches!(operator, BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight);
        let mut given = self.argument(value);
        // slangc converts the value to the place's integer first.
        if let Some(scalar) = place.ty.scalar().filter(|it| !it.is_float())
            && is_bitwise(operator)
            && !is_shift
            && given.ty.scalar().is_some()
            && program.restrictions() == Restrictions::Slangc
        {
            given.ty = given.ty.with_scalar(scalar);
        }
        let mut outcome = self.outcome(operator, &place, &given);
        if place.ty.scalar() == Some(Scalar::Bool) && (!is_bitwise(operator) || is_shift) {
            outcome = outcome.and_then(|ty| match ty {
                Type::Unknown => Ok(ty),
                _ if program.restrictions() == Restrictions::Unlisted => Ok(ty),
                _ => Err(Need::Numbers),
            });
        }
        let name = operator_name(operator).unwrap_or_default();
        if outcome.is_err() && self.may_be_overloaded(&format!("{name}="), &[target, value]) {
            return;
        }
        // Neither DXC nor slangc makes `+=` out of a declared `+`.
        let name = if program.restrictions() == Restrictions::Unlisted { name } else { "" };
        let result = self.built_in(id, outcome, name, &[target, value]);
        if program.dialect().typing.operators_by_component && result != Type::Unknown {
            let is_product =
                program.catalogue.is_extended() && operator == BinaryOperator::Multiply;
            if !is_shift && !is_product {
                self.coerce(value, &place.ty, Expectation::Target(target));
            }
        } else if program.is_convertible(&result, &place.ty) == Answer::No {
            let reason = Expectation::Target(target);
            self.fail_at(value, FailureKind::Mismatch { value, expected: place.ty, reason });
        }
    }

    pub(super) fn unary(&mut self, id: ExprId, operator: UnaryOperator, operand: ExprId) -> Type {
        let name = match operator {
            UnaryOperator::AddressOf => {
                let ty = self.expr(operand);
                self.mark_possibly_written(&[operand]);
                return Type::Pointer(ty.into());
            }
            UnaryOperator::Dereference => {
                let ty = self.expr(operand);
                return self.program.dereferenced(&ty).unwrap_or_default();
            }
            UnaryOperator::Transparent => return self.expr(operand),
            UnaryOperator::Plus => "operator+",
            UnaryOperator::Negate => "operator-",
            UnaryOperator::Not => "operator!",
            UnaryOperator::Complement => "operator~",
            UnaryOperator::Increment => "operator++",
            UnaryOperator::Decrement => "operator--",
        };
        let ty = self.data(operand);
        if matches!(operator, UnaryOperator::Increment | UnaryOperator::Decrement) {
            self.write(operand, Access::ReadWrite);
        } else if ty.declaration().is_some()
            && let Some(result) = self.declared_operator(id, name, &[operand])
        {
            return result;
        }
        let like = if matches!(operator, UnaryOperator::Not | UnaryOperator::Complement) {
            BinaryOperator::BitAnd
        } else {
            BinaryOperator::Add
        };
        let outcome = match self.lacks_operator(&ty, like) {
            true => Err(Need::Numbers),
            false => self.program.unary_type(operator, &ty),
        };
        let result = self.built_in(id, outcome, name, &[operand]);
        match result {
            Type::Unknown if operator != UnaryOperator::Not && ty.is_open() => ty,
            _ if operator == UnaryOperator::Not => {
                self.note_loss(operand, &result);
                result
            }
            _ => result,
        }
    }

    pub(super) fn binary(
        &mut self,
        id: ExprId,
        operator: BinaryOperator,
        left: ExprId,
        right: ExprId,
    ) -> Type {
        let first = self.expr(left);
        let second = match operator {
            BinaryOperator::And | BinaryOperator::Or => {
                let guard = Guard::When(left, operator == BinaryOperator::And);
                self.guarded(guard, |this| this.expr(right))
            }
            _ => self.expr(right),
        };
        if operator == BinaryOperator::As {
            return self.program.named_type("Optional", &[second]);
        } else if operator == BinaryOperator::Comma
            && self.program.module_header(self.scope.decl).language >= Some(2026)
        {
            return self.tuple(id);
        } else if operator == BinaryOperator::BitAnd && self.body.is_type(right) {
            // Two interfaces at once, which no one type stands for.
            return Type::Unknown;
        } else if self.body.is_type(left) || self.body.is_type(right) {
            if operator != BinaryOperator::Is
                && !self.is_in_parentheses(left)
                && !matches!(
                    operator,
                    BinaryOperator::Less
                        | BinaryOperator::Greater
                        | BinaryOperator::ShiftRight
                        | BinaryOperator::Comma
                        | BinaryOperator::Equal
                )
                && !self.body.is_type(right)
            {
                self.ensure_value(left);
            }
            if operator != BinaryOperator::Is
                && !self.body.is_type(left)
                && first.scalar().is_some()
                && !self.is_in_parentheses_of_own(right)
                && !self.precedes_angle(right)
            {
                self.ensure_value(right);
            }
            return self.operation_on_type(operator, left);
        }
        if operator != BinaryOperator::Comma {
            for operand in [left, right] {
                if self.names_function(operand) && !self.precedes_angle(operand) {
                    self.fail_as_value(operand);
                }
            }
        }
        let name = operator_name(operator).unwrap_or_default();
        if (first.declaration().is_some() || second.declaration().is_some())
            && let Some(result) = self.declared_operator(id, name, &[left, right])
        {
            return result;
        }
        let (one, other) = (self.argument(left), self.argument(right));
        let outcome = self.outcome(operator, &one, &other);
        let result = self.built_in(id, outcome, name, &[left, right]);
        if result.scalar().is_some() && !name.is_empty() && !self.is_algebraic(&one.ty, &other.ty) {
            let is_shift =
                matches!(operator, BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight);
            let common =
                if is_logical(operator) { result.clone() } else { common_type(&one, &other) };
            for operand in [left, right].into_iter().filter(|_| !is_shift) {
                self.note_loss(operand, &common);
            }
        }
        result
    }

    fn outcome(&self, operator: BinaryOperator, one: &Argument, other: &Argument) -> Outcome {
        let is_shift = matches!(operator, BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight);
        let (left, right) = (&one.ty, &other.ty);
        let is_abstract = self.is_abstract(left) || self.is_abstract(right);
        let lacks_for_elements =
            |ty: &Type| ty.generic_vector().is_some_and(|it| self.is_rigid(it.0));
        match operator_name(operator) {
            Some(_) if lacks_for_elements(left) || lacks_for_elements(right) => Err(Need::Numbers),
            Some(_) if !is_abstract => self.program.binary_type(operator, one, other),
            Some(_)
                if self.lacks_operator(left, operator) || self.lacks_operator(right, operator) =>
            {
                Err(Need::Numbers)
            }
            Some(_)
                if !is_shift
                    && !is_logical(operator)
                    && ![left, right].iter().any(|it| it.has_role(Role::Distinct))
                    && self.refuses_rigidly(left, right)
                    && self.refuses_rigidly(right, left) =>
            {
                Err(Need::Agreement)
            }
            Some(_)
                if left == right
                    && matches!(
                        operator,
                        BinaryOperator::Add
                            | BinaryOperator::Subtract
                            | BinaryOperator::Multiply
                            | BinaryOperator::Divide
                    ) =>
            {
                Ok(left.clone())
            }
            _ => self.program.binary_type(operator, one, other),
        }
    }

    /// From Slang 2026, what commas join in parentheses. Its elements are inferred.
    fn tuple(&self, whole: ExprId) -> Type {
        let is_enclosed = |it: ExprId| {
            self.is_in_parentheses(it)
                && self.item.text[..self.item[it].span.start as usize].trim_end().ends_with('(')
        };
        let (mut rest, mut elements) = (whole, Vec::new());
        while let ExprKind::Binary { operator: BinaryOperator::Comma, left, right } =
            self.item[rest].kind
            && (rest == whole || !is_enclosed(rest))
        {
            elements.push(right);
            rest = left;
        }
        elements.push(rest);
        if !is_enclosed(whole)
            || elements.iter().any(|&it| self.body.is_type(it) || self.is_expansion(it))
        {
            return Type::Unknown;
        }
        self.program.named_type(
            "Tuple",
            &Vec::from_iter(elements.iter().rev().map(|&it| self.body.type_of(it).clone())),
        )
    }

    fn is_in_parentheses(&self, expr: ExprId) -> bool {
        self.item.text[self.item[expr].span.end as usize..].trim_start().starts_with(')')
    }

    /// `x + pick<n<4>(1)` parses as a comparison of `x + pick`.
    fn precedes_angle(&self, expr: ExprId) -> bool {
        self.item.text[self.item[expr].span.end as usize..].starts_with('<')
    }

    /// As the type of a cast is, or one among generic arguments.
    fn is_in_parentheses_of_own(&self, expr: ExprId) -> bool {
        let span = self.item[expr].span;
        self.item.text[..span.start as usize].trim_end().ends_with(['(', ','])
            || self.item.text[span.end as usize..].trim_start().starts_with(['>', ','])
    }

    /// `(float)-x` parses as a subtraction, and is a cast. So is the start of `(float)-x * y`.
    fn operation_on_type(&self, operator: BinaryOperator, left: ExprId) -> Type {
        match operator {
            BinaryOperator::Is => Type::BOOL,
            _ if self.body.is_type(left) && self.is_simple_right_of(left) => {
                self.body.type_of(left).clone()
            }
            _ => Type::Unknown,
        }
    }

    /// Whether what follows a type in parentheses is one operand, which the cast then covers.
    fn is_simple_right_of(&self, ty: ExprId) -> bool {
        let later = self.item.exprs[ty.0 as usize..].iter();
        let mut rights = later.filter_map(|expr| match expr.kind {
            ExprKind::Binary { left, right, .. } if left == ty => Some(right),
            _ => None,
        });
        rights.next().is_some_and(|it| !matches!(self.item[it].kind, ExprKind::Binary { .. }))
    }

    fn is_algebraic(&self, left: &Type, right: &Type) -> bool {
        let has_matrix = [left, right].iter().any(|ty| matches!(ty, Type::Matrix(..)));
        !self.program.dialect().typing.operators_by_component
            || has_matrix && self.program.catalogue.is_extended()
    }

    pub(super) fn conditional(
        &mut self,
        id: ExprId,
        condition: ExprId,
        branches: [ExprId; 2],
    ) -> Type {
        let (program, tested) = (self.program, self.operand(condition));
        let by_component = program.dialect().typing.operators_by_component
            && matches!(tested, Type::Vector(..) | Type::Matrix(..));
        if !by_component {
            self.coerce(condition, &Type::BOOL, Expectation::Condition);
        }
        for (branch, holds) in branches.into_iter().zip([true, false]) {
            self.guarded(Guard::When(condition, holds), |this| this.operand(branch));
        }
        let [then, otherwise] = branches.map(|branch| self.argument(branch));
        if then.ty.scalar().or(otherwise.ty.scalar()).is_some() {
            branches.into_iter().for_each(|branch| self.ensure_no_function(branch));
        }
        let differ = self.refuses_rigidly(&then.ty, &otherwise.ty)
            && self.refuses_rigidly(&otherwise.ty, &then.ty);
        let mut outcome = if differ && (self.is_rigid(&then.ty) || self.is_rigid(&otherwise.ty)) {
            Err(Need::Agreement)
        } else {
            program.joined_type(&then, &otherwise)
        };
        if by_component {
            outcome = outcome.and_then(|ty| match ty.scalar() {
                _ if program.dialect().typing.assigns_any_shape => Ok(Type::Unknown),
                _ if program.short_circuits() => Err(Need::ShortCircuit),
                Some(scalar) => {
                    let shape = Argument::of(tested.with_scalar(scalar));
                    program.joined_type(&Argument::of(ty), &shape)
                }
                None => Ok(Type::Unknown),
            });
        }
        let result = self.built_in(id, outcome, "", &branches);
        branches.into_iter().for_each(|branch| self.note_loss(branch, &result));
        result
    }

    fn built_in(&mut self, id: ExprId, outcome: Outcome, name: &str, operands: &[ExprId]) -> Type {
        outcome.unwrap_or_else(|need| {
            if !self.may_be_overloaded(name, operands) {
                self.fail_at(id, FailureKind::Operands(id, need));
            }
            Type::Unknown
        })
    }

    fn may_be_overloaded(&self, name: &str, operands: &[ExprId]) -> bool {
        let program = self.program;
        let types = operands.iter().map(|&it| self.body.type_of(it));
        let owners = match program.restrictions() {
            Restrictions::Dxc => 1,
            Restrictions::Slangc => 0,
            _ => operands.len(),
        };
        let may_take = |function: &crate::Instance| {
            let parameters = program.parameter_types(function);
            program.takes(function.decl, operands.len())
                && types
                    .clone()
                    .zip(&parameters)
                    .all(|(ty, to)| program.is_convertible(ty, to) != Answer::No)
        };
        !name.is_empty()
            && (types
                .clone()
                .take(owners)
                .any(|ty| !program.member(ty, name, Want::Callable).decls.is_empty())
                || program.lookup(&self.scope, name, Want::Callable).decls.iter().any(may_take))
    }

    /// Calls a method of the first operand, or else a function of all of them.
    fn declared_operator(&mut self, id: ExprId, name: &str, operands: &[ExprId]) -> Option<Type> {
        let span = self.item[id].span;
        let methods = self.program.member(self.body.type_of(operands[0]), name, Want::Callable);
        let site = CallSite { expr: id, span, arguments: operands };
        let call = if self.program.restrictions() == Restrictions::Dxc {
            Self::call_checked
        } else {
            Self::call_found
        };
        if self.program.restrictions() != Restrictions::Slangc
            && let Some(result) =
                call(self, &methods, CallSite { arguments: &operands[1..], ..site })
        {
            return Some(result);
        }
        let mut functions = self.program.lookup(&self.scope, name, Want::Callable);
        let arguments = self.arguments(operands);
        functions.decls.retain(|function| {
            let wanted = self.program.parameter_types(function);
            let mut pairs = arguments.iter().zip(&wanted);
            pairs.all(|(argument, ty)| self.program.conversion_cost(argument, ty).is_some())
        });
        self.call_found(&functions, site)
    }
}

fn operator_name(operator: BinaryOperator) -> Option<&'static str> {
    use BinaryOperator::*;
    Some(match operator {
        Add => "operator+",
        Subtract => "operator-",
        Multiply => "operator*",
        Divide => "operator/",
        Remainder => "operator%",
        ShiftLeft => "operator<<",
        ShiftRight => "operator>>",
        BitAnd => "operator&",
        BitOr => "operator|",
        BitXor => "operator^",
        And => "operator&&",
        Or => "operator||",
        Equal => "operator==",
        NotEqual => "operator!=",
        Less => "operator<",
        LessEqual => "operator<=",
        Greater => "operator>",
        GreaterEqual => "operator>=",
        Xor | Comma | Is | As | Coalesce => return None,
    })
}
