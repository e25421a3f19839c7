//! The constructor that Slang makes up for a struct that declares none.

use stagelight_syntax::ast::ExprId;

use super::Inference;
use crate::form::Form;
use crate::{DeclRef, Length, Misfit, Type};

impl Inference<'_> {
    /// One value may be a cast, and an empty list zeroes what it can.
    pub(super) fn count_members(&self, ty: &Type, values: &[ExprId]) -> Result<(), Misfit> {
        let Some(members) = self.members_taken(ty) else { return Ok(()) };
        let least = members.iter().rposition(|it| self.is_required(it)).map_or(0, |it| it + 1);
        let is_whole = |&it: &ExprId| {
            self.is_list(it) || self.body.type_of(it).is_settled() && !self.is_expansion(it)
        };
        match values.len() {
            _ if !values.iter().all(is_whole) => Ok(()),
            given if given > members.len().max(1) => {
                Err(Misfit::Count { given, wanted: members.len() })
            }
            1 if self.body.type_of(values[0]).scalar().is_none() => Ok(()),
            given @ 1.. if given < least => Err(Misfit::Count { given, wanted: least }),
            _ => Ok(()),
        }
    }

    pub(super) fn lacks_default(&self, ty: &Type) -> bool {
        self.program.supertypes(ty).len() == 1
            && self.members_taken(ty).is_some_and(|all| all.iter().any(|it| self.is_required(it)))
    }

    /// Its base's fields and its own, less those that are less visible than the struct.
    fn members_taken(&self, ty: &Type) -> Option<Vec<(DeclRef, Type)>> {
        let program = self.program;
        let own = ty
            .declaration()
            .filter(|_| program.form(ty) == Some(Form::Struct) && program.is_plain(ty))?;
        let is_taken = |&(field, _): &(DeclRef, Type)| {
            let is_hidden = program.decl(own).has_modifier("public")
                && program.module_header(own).language.is_none()
                && !program.is_public(field);
            !program.decl(field).has_modifier("private") && !is_hidden
        };
        program
            .lacks_member(ty, "__init")
            .then(|| program.fields(ty).into_iter().filter(is_taken).collect())
    }

    /// A resource and an array with no length have no zero, nor from Slang 2026 has an interface.
    fn is_required(&self, (field, ty): &(DeclRef, Type)) -> bool {
        let is_modern = self.program.module_header(self.scope.decl).language >= Some(2026);
        (ty.is_resource()
            || matches!(ty, Type::Array(_, Length::Unsized))
            || is_modern && self.program.is_interface(ty))
            && self.program.decl(*field).as_variable().is_some_and(|it| it.initializer.is_none())
    }
}
