//! Whether a type meets the constraint of a generic parameter.

use crate::{Answer, Program, Scalar, Type};

impl Program {
    pub fn conforms(&self, ty: &Type, constraint: &Type) -> Answer {
        let is_same = |base: &Type| match (base, constraint) {
            (Type::Builtin(base, _), Type::Builtin(wanted, _)) => base == wanted,
            _ => base.declaration().is_some() && base.declaration() == constraint.declaration(),
        };
        let supertypes = self.supertypes(ty);
        if supertypes.iter().any(is_same) {
            return Answer::Yes;
        }
        if takes(constraint, "integer") && ty.scalar().is_some_and(Scalar::is_float) {
            return Answer::No;
        }
        let is_known = match constraint {
            // The core module's types conform to its own interfaces in ways that are not listed.
            Type::Builtin(..) => {
                self.is_plain(ty)
                    && !self.is_enum(ty)
                    && supertypes.iter().all(|it| it.declaration().is_some())
                    && self.is_declared_only(constraint)
            }
            _ => self.is_interface(constraint) && (self.is_plain(ty) || ty.is_resource()),
        };
        if is_known && supertypes.iter().all(|it| !it.is_open()) {
            Answer::No
        } else {
            Answer::Unknown
        }
    }

    /// An integer that is only inferred would be taken as a float.
    pub(crate) fn conforms_as_written(&self, ty: &Type, constraint: &Type) -> Answer {
        match takes(constraint, "floating") && ty.scalar().is_some_and(Scalar::is_integer) {
            true => Answer::No,
            false => self.conforms(ty, constraint),
        }
    }

    /// Whether a type has the core module's interface only by saying so.
    fn is_declared_only(&self, interface: &Type) -> bool {
        matches!(interface, Type::Builtin(row, _) if !row.has_role(stagelight_platform::Role::Implied))
    }
}

fn takes(interface: &Type, numbers: &str) -> bool {
    matches!(interface, Type::Builtin(row, _) if row.conditions.fact("takes") == Some(numbers))
}
