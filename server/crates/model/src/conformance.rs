//! Whether a type meets the constraint of a generic parameter.

use stagelight_platform::{Role, Row};

use crate::outline::List;
use crate::{Answer, Instance, Program, Type};

/// An extension's constraint may be met through another extension, or through itself.
const DEEPEST: u32 = 3;

impl Program {
    pub fn conforms(&self, ty: &Type, constraint: &Type) -> Answer {
        self.conforms_within(ty, constraint, DEEPEST)
    }

    /// A scalar that is only inferred is converted to one that conforms, unless it is a float.
    pub(crate) fn conforms_as_inferred(&self, ty: &Type, constraint: &Type) -> Answer {
        match (ty, constraint) {
            (Type::Scalar(scalar), Type::Builtin(row, _))
                if !scalar.is_float() && (takes(row, "integer") || takes(row, "floating")) =>
            {
                Answer::Unknown
            }
            _ => self.conforms(ty, constraint),
        }
    }

    /// Whether the arguments of a generic extension may meet its constraints.
    pub(crate) fn may_apply(&self, extension: &Instance) -> bool {
        self.may_apply_within(extension, DEEPEST)
    }

    fn may_apply_within(&self, extension: &Instance, depth: u32) -> bool {
        let decl = self.decl(extension.decl);
        let is_optional = decl.constraints.iter().any(|it| it.is_optional);
        is_optional
            || depth == 0
            || !crate::infer::breaks_equality(self, extension)
                && decl.generics.iter().all(|&generic| {
                    let generic = extension.decl.beside(generic);
                    extension.bindings.get(generic).is_none_or(|argument| {
                        let bounds = self.bases(&extension.beside(generic));
                        bounds
                            .iter()
                            .all(|it| self.conforms_within(argument, it, depth - 1) != Answer::No)
                    })
                })
    }

    fn applicable_supertypes(&self, (ty, depth): &(Type, u32)) -> Vec<Type> {
        self.supertypes_through(ty, |it| self.may_apply_within(it, *depth))
    }

    fn conforms_within(&self, ty: &Type, constraint: &Type, depth: u32) -> Answer {
        let is_generic = |&it| !self.decl(it).generics.is_empty();
        let supertypes = match self.list(List::ExtensionsWithBases).iter().any(is_generic) {
            true => self.query(Self::applicable_supertypes, (ty.clone(), depth)),
            false => self.supertypes(ty),
        };
        if supertypes.iter().any(|it| self.implies(it, constraint)) {
            return Answer::Yes;
        }
        let is_refused = match constraint {
            _ if supertypes.iter().any(Type::is_open) => false,
            Type::Builtin(row, _) if row.has_role(Role::Implied) => false,
            Type::Builtin(row, _) if row.conditions.fact("takes").is_some() => {
                row.has_role(Role::Interface)
                    && self.form_word(ty).is_some_and(|it| !takes(row, it))
            }
            Type::Builtin(..) => self.form_word(ty) == Some("struct"),
            _ => {
                self.is_interface(constraint)
                    && (self.is_plain(ty) || ty.is_resource() || self.form(ty).is_some())
            }
        };
        if is_refused { Answer::No } else { Answer::Unknown }
    }

    /// The core module's interfaces inherit one another as their rows share traits.
    pub(crate) fn implies(&self, base: &Type, constraint: &Type) -> bool {
        match (base, constraint) {
            (&Type::Builtin(base, _), &Type::Builtin(wanted, _)) => {
                let own_trait = self.catalogue.owners(wanted).get(1).copied();
                base == wanted
                    || base.has_role(Role::Interface)
                        && own_trait.is_some_and(|it| self.catalogue.owners(base).contains(&it))
            }
            _ => {
                let are_plain = || {
                    self.is_plain(base)
                        && self.is_plain(constraint)
                        && base.declaration().is_some_and(|it| !self.has_pack(it))
                };
                base.declaration().is_some()
                    && base.declaration() == constraint.declaration()
                    && !(self.differ_in_arguments(base, constraint) && are_plain())
            }
        }
    }
}

fn takes(interface: &Row, form: &str) -> bool {
    interface.conditions.words("takes").any(|it| it == form)
}
