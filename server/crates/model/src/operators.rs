//! What the built-in operators take, and what they give.

use stagelight_platform::Role;
use stagelight_syntax::ast::{BinaryOperator, UnaryOperator};

use crate::conversion::{Argument, common_type};
use crate::{Answer, Need, Program, Scalar, Type};

/// The result's type, which is unknown where an operand is.
pub(crate) type Outcome = Result<Type, Need>;

impl Program {
    pub(crate) fn unary_type(&self, operator: UnaryOperator, operand: &Type) -> Outcome {
        use UnaryOperator::*;
        let Some(scalar) = self.as_number(operand).scalar() else {
            let is_pointer = matches!((operand, operator), (Type::Pointer(_), Negate | Complement));
            return if is_pointer || self.has_no_operators(operand) {
                Err(Need::Numbers)
            } else {
                Ok(Type::Unknown)
            };
        };
        let is_strict = !self.dialect().typing.narrows_scalars;
        match operator {
            Not if is_strict && *operand != Type::BOOL => Err(Need::Booleans),
            Not => Ok(self.as_number(operand).with_scalar(Scalar::Bool)),
            Complement if scalar.is_float() => Err(Need::Integers),
            Increment | Decrement if scalar == Scalar::Bool => Err(Need::Numbers),
            _ if is_strict && scalar == Scalar::Bool => Err(Need::Numbers),
            _ => Ok(operand.clone()),
        }
    }

    pub(crate) fn binary_type(
        &self,
        operator: BinaryOperator,
        left: &Argument,
        right: &Argument,
    ) -> Outcome {
        use BinaryOperator::*;
        let by_component = self.dialect().typing.operators_by_component;
        let is_test = is_logical(operator) || is_comparison(operator);
        match (operator, &left.ty, &right.ty) {
            (Comma | Coalesce, _, last) => return Ok(last.clone()),
            (Is, ..) => return Ok(Type::BOOL),
            (Add | Subtract, Type::Pointer(_), offset) if let Some(scalar) = offset.scalar() => {
                return if scalar.is_float() { Err(Need::Integers) } else { Ok(left.ty.clone()) };
            }
            (Divide | Remainder, Type::Pointer(_), _) => return Err(Need::Numbers),
            (_, one @ Type::Builtin(..), other @ Type::Builtin(..))
                if is_comparison(operator)
                    && [one, other]
                        .iter()
                        .all(|it| it.has_role(Role::Optional) || it.has_role(Role::Tuple)) =>
            {
                return Ok(Type::Unknown);
            }
            (Equal | NotEqual, ..) if !by_component => {
                return self.joined_type(left, right).map(|_| Type::BOOL);
            }
            (BitAnd | BitOr | BitXor, one, other) if one == other && self.is_enum(one) => {
                return Ok(Type::Unknown);
            }
            // DXC keeps the enum's type.
            (Add | Subtract | Multiply, one, other)
                if one == other && self.is_enum(one) && self.dialect().typing.truncates_vectors =>
            {
                return Ok(Type::Unknown);
            }
            _ => {}
        }
        let [left, right] = [left, right].map(|it| Argument { ty: self.as_number(&it.ty), ..*it });
        if left.ty.scalar().is_some() && right.ty.scalar().is_some() {
            return match by_component {
                true => self.by_component(operator, &left, &right),
                false => self.algebraic(operator, &left, &right),
            };
        }
        let is_known = |ty: &Type| ty.scalar().is_some() || self.has_no_operators(ty);
        match is_known(&left.ty) && is_known(&right.ty) {
            true if is_logical(operator) && !by_component => Err(Need::Booleans),
            true => Err(Need::Numbers),
            false if is_test && !by_component => Ok(Type::BOOL),
            false => Ok(Type::Unknown),
        }
    }

    /// The type that the branches of a `?:` share, or the operands of an `==` on whole values.
    pub(crate) fn joined_type(&self, left: &Argument, right: &Argument) -> Outcome {
        let typing = &self.dialect().typing;
        if !typing.operators_by_component && (left.ty.is_resource() || right.ty.is_resource()) {
            return if self.has_bindless_handles() { Ok(Type::Unknown) } else { Err(Need::Data) };
        }
        let either = [self.converts(left, &right.ty), self.converts(right, &left.ty)];
        let are_numbers = left.ty.scalar().and(right.ty.scalar()).is_some();
        let is_refused = match are_numbers {
            true => !self.shapes_agree(&left.ty, &right.ty) || self.lack_common_scalar(left, right),
            false => {
                either == [Answer::No; 2] && !self.is_enum(&left.ty) && !self.is_enum(&right.ty)
            }
        };
        if is_refused { Err(Need::Agreement) } else { Ok(common_type(left, right)) }
    }

    /// An extension may make samplers and images values like any other.
    pub fn has_bindless_handles(&self) -> bool {
        ["GL_ARB_bindless_texture", "GL_NV_bindless_texture"].iter().any(|it| self.may_enable(it))
    }

    /// HLSL's and Slang's.
    fn by_component(&self, operator: BinaryOperator, left: &Argument, right: &Argument) -> Outcome {
        use BinaryOperator::*;
        let is_matrix = |it: &Argument| matches!(it.ty, Type::Matrix(..));
        // `import glsl;` brings GLSL's products and comparisons beside Slang's own.
        if self.catalogue.is_extended() {
            match operator {
                Multiply if is_matrix(left) || is_matrix(right) => {
                    return Ok(product(&left.ty, &right.ty).unwrap_or_default());
                }
                Equal | NotEqual => return Ok(Type::Unknown),
                _ => {}
            }
        }
        let has_float = [left, right].iter().any(|it| it.ty.scalar().is_some_and(Scalar::is_float));
        let is_scalar = |it: &Argument| matches!(it.ty, Type::Scalar(_));
        if is_bitwise(operator) && has_float {
            return Err(Need::Integers);
        } else if is_logical(operator)
            && !(is_scalar(left) && is_scalar(right))
            && self.short_circuits()
        {
            return Err(Need::ShortCircuit);
        } else if !self.shapes_agree(&left.ty, &right.ty) {
            return Err(Need::Agreement);
        }
        let common = common_type(left, right);
        Ok(match (operator, left.ty.scalar()) {
            _ if is_logical(operator) || is_comparison(operator) => {
                common.with_scalar(Scalar::Bool)
            }
            (ShiftLeft | ShiftRight, Some(shifted)) if shifted != Scalar::Bool => {
                common.with_scalar(shifted)
            }
            (BitAnd | BitOr | BitXor, _) => common,
            _ if common.scalar() == Some(Scalar::Bool) => common.with_scalar(Scalar::I32),
            _ => common,
        })
    }

    /// GLSL's.
    fn algebraic(&self, operator: BinaryOperator, left: &Argument, right: &Argument) -> Outcome {
        use BinaryOperator::*;
        let types = [&left.ty, &right.ty];
        let all = |test: fn(Scalar) -> bool| types.iter().all(|it| it.scalar().is_some_and(test));
        let is_scalar = types.map(|ty| matches!(ty, Type::Scalar(_)));
        let is_alike = self.shape_cost(&left.ty, &right.ty).is_some();
        let common = common_type(left, right);
        match operator {
            And | Or | Xor if types == [&Type::BOOL; 2] => Ok(Type::BOOL),
            And | Or | Xor => Err(Need::Booleans),
            _ if (is_bitwise(operator) || operator == Remainder) && !all(Scalar::is_integer) => {
                Err(Need::Integers)
            }
            _ if !all(|it| it != Scalar::Bool) => Err(Need::Numbers),
            ShiftLeft | ShiftRight if is_alike || is_scalar[1] => Ok(left.ty.clone()),
            ShiftLeft | ShiftRight => Err(Need::Agreement),
            _ if self.lack_common_scalar(left, right) => Err(Need::Agreement),
            _ if is_comparison(operator) && is_scalar == [true; 2] => Ok(Type::BOOL),
            _ if is_comparison(operator) => Err(Need::Scalars),
            _ if is_scalar.contains(&true) => Ok(common),
            Multiply if types.iter().any(|ty| matches!(ty, Type::Matrix(..))) => {
                let shape = product(&left.ty, &right.ty).ok_or(Need::Agreement)?;
                Ok(common.scalar().map_or(Type::Unknown, |scalar| shape.with_scalar(scalar)))
            }
            _ if is_alike => Ok(common),
            _ => Err(Need::Agreement),
        }
    }

    /// Whether `&&`, `||` and `?:` take only a scalar as their condition.
    pub(crate) fn short_circuits(&self) -> bool {
        self.dialect().typing.logic_is_scalar && !self.may_be_for_fxc()
    }

    fn shapes_agree(&self, one: &Type, other: &Type) -> bool {
        self.shape_cost(one, other).or_else(|| self.shape_cost(other, one)).is_some()
    }

    /// Where scalars only widen, a pair may have nothing that both widen to.
    fn lack_common_scalar(&self, left: &Argument, right: &Argument) -> bool {
        let converts = |from: &Argument, to| {
            from.ty.scalar().is_some_and(|from| self.scalar_cost(from, to, false).is_some())
        };
        let candidates = [left.ty.scalar(), right.ty.scalar(), Some(Scalar::F64)];
        !candidates.into_iter().flatten().any(|to| converts(left, to) && converts(right, to))
    }

    /// An enum counts as its integer.
    fn as_number(&self, ty: &Type) -> Type {
        if self.is_enum(ty) { Type::INT } else { ty.clone() }
    }

    /// Of a type that is no number. An interface of the core module may bring operators.
    fn has_no_operators(&self, ty: &Type) -> bool {
        let conforms = || self.supertypes(ty).iter().any(|it| matches!(it, Type::Builtin(..)));
        self.is_inert(ty)
            || self.is_known_as_source(ty)
                && !self.is_buffer_reference(ty)
                && self.dereferenced(ty).is_none_or(|inner| inner.scalar().is_none())
                && !(ty.declaration().is_some() && conforms())
    }
}

/// The shape of a product in linear algebra, of matrices that are counted in columns first.
fn product(left: &Type, right: &Type) -> Option<Type> {
    match (left, right) {
        (&Type::Matrix(scalar, columns, rows), &Type::Vector(_, length)) if columns == length => {
            Some(Type::Vector(scalar, rows))
        }
        (&Type::Vector(_, length), &Type::Matrix(scalar, columns, rows)) if rows == length => {
            Some(Type::Vector(scalar, columns))
        }
        (&Type::Matrix(scalar, inner, rows), &Type::Matrix(_, columns, other))
            if inner == other =>
        {
            Some(Type::Matrix(scalar, columns, rows))
        }
        _ => None,
    }
}

pub(crate) fn is_logical(operator: BinaryOperator) -> bool {
    matches!(operator, BinaryOperator::And | BinaryOperator::Or | BinaryOperator::Xor)
}

fn is_comparison(operator: BinaryOperator) -> bool {
    use BinaryOperator::*;
    matches!(operator, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual)
}

pub(crate) fn is_bitwise(operator: BinaryOperator) -> bool {
    use BinaryOperator::*;
    matches!(operator, BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight)
}
