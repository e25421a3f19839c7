//! Binds generic parameters: to what is written, to their defaults, or to what arguments imply.

use stagelight_syntax::ast::DeclKind;

use crate::builtin_types::shape_arguments;
use crate::{Bindings, DeclRef, Instance, Program, Type};

impl Program {
    /// Binds a declaration's generics, in order, to the arguments written in `<…>`.
    pub(crate) fn bind_given(&self, generic: &Instance, given: &[Type]) -> Bindings {
        let mut bindings = generic.bindings.clone();
        for (&parameter, ty) in self.decl(generic.decl).generics.iter().zip(given) {
            bindings = bindings.with(generic.decl.beside(parameter), bounded(ty));
        }
        bindings
    }

    pub(crate) fn with_defaults(&self, mut instance: Instance) -> Instance {
        for &parameter in &self.decl(instance.decl).generics {
            let parameter = instance.decl.beside(parameter);
            if let DeclKind::Generic { default: Some(default), .. } = self.decl(parameter).kind
                && instance.bindings.get(parameter).is_none()
                && let Some(ty) =
                    crate::infer::generic_default(self, &instance.beside(parameter), default)
            {
                instance.bindings = instance.bindings.with(parameter, bounded(&ty));
            }
        }
        instance
    }

    /// Binds those of `owner`'s generics that stand in `pattern` to the matching parts of `ty`.
    pub(crate) fn infer_generics(
        &self,
        owner: DeclRef,
        pattern: &Type,
        ty: &Type,
        bindings: &mut Bindings,
    ) {
        match (pattern, ty) {
            (Type::Generic(key), _)
                if self.decl(owner).generics.contains(&key.decl) && key.item == owner.item =>
            {
                if bindings.get(*key).is_none() && *ty != Type::Unknown {
                    *bindings = bindings.with(*key, bounded(ty));
                }
            }
            (Type::Declared(wanted), Type::Declared(given)) if wanted.decl == given.decl => {
                for (key, inner) in wanted.bindings.iter() {
                    let unbound = Type::Generic(*key);
                    let part = given.bindings.get(*key).unwrap_or(&unbound);
                    self.infer_generics(owner, inner, part, bindings);
                }
            }
            _ => {
                if let Some((wanted_shape, wanted)) = shape_arguments(pattern)
                    && let Some((given_shape, given)) = shape_arguments(ty)
                    && wanted_shape == given_shape
                {
                    for (inner, part) in wanted.iter().zip(&given) {
                        self.infer_generics(owner, inner, part, bindings);
                    }
                }
            }
        }
    }
}

/// Generics can nest a type in itself without end; past a few levels it is unknown.
pub(crate) fn bounded(ty: &Type) -> Type {
    if ty.is_within(5) { ty.clone() } else { Type::Unknown }
}
