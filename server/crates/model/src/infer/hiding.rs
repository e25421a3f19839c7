//! A variable hides the functions and types of its name. Lookup goes past it all the same, so that
//! the rest of the statement is still understood. FXC keeps the kinds of name apart.

use smol_str::SmolStr;
use stagelight_platform::Restrictions;
use stagelight_syntax::ast::{ExprId, ExprKind};

use super::Inference;
use super::name::Path;
use crate::{DeclRef, FailureKind, Type, Want};

impl Inference<'_> {
    pub(super) fn check_hidden_callee(&mut self, path: &Path) {
        let (program, name) = (self.program, &path.name.text);
        let is_callable = |decl| Want::Callable.accepts(program.decl(decl));
        if !self.is_plain_name(path.whole)
            || path.found.is_empty()
            || !path.found.decls.iter().all(|it| is_callable(it.decl))
        {
            return;
        }
        let hider = self
            .open_variable(name)
            .or_else(|| self.initialized_variable(name))
            .or_else(|| self.outer_variable(path));
        let is_data = |ty: &Type| {
            ty.innermost().scalar().is_some()
                || ty.is_resource()
                || program.is_plain(ty) && program.lacks_member(ty, "operator()")
        };
        if let Some((variable, _)) = hider.filter(|it| is_data(&it.1)) {
            self.fail_at(path.expr, FailureKind::Hidden(variable));
        }
    }

    /// Of the type that a variable is declared with.
    pub(super) fn check_hidden_type(&mut self, written: ExprId) {
        let ExprKind::Name(name) = &self.item[written].kind else { return };
        let is_own = |it: &(DeclRef, Type)| {
            self.item[it.0.decl].as_variable().is_some_and(|it| it.ty == Some(written))
        };
        if let Some((variable, _)) = self.open_variable(name).filter(|it| !is_own(it))
            && self.is_plain_name(written)
            && self.body.referent(written).is_some()
            && !self.item.text[..self.item[written].span.start as usize]
                .trim_end()
                .ends_with("struct")
        {
            self.fail_at(written, FailureKind::Hidden(variable));
        }
    }

    fn is_plain_name(&self, id: ExprId) -> bool {
        self.program.restrictions() != Restrictions::Unlisted
            && matches!(self.item[id].kind, ExprKind::Name(_))
    }

    fn open_variable(&self, name: &SmolStr) -> Option<(DeclRef, Type)> {
        let index = self.names.get(name)?.last().filter(|it| !self.leaked.contains(it))?;
        let local = &self.body.locals[*index];
        self.program.decl(local.decl).as_variable().map(|_| (local.decl, local.ty.clone()))
    }

    /// As in C++, DXC has a variable in scope in its own initializer.
    fn initialized_variable(&self, name: &str) -> Option<(DeclRef, Type)> {
        let own = &self.item[self.scope.decl.decl];
        let written = own.as_variable().filter(|_| own.name.text == name)?.ty?;
        (self.program.restrictions() == Restrictions::Dxc)
            .then(|| (self.scope.decl, self.body.type_of(written).clone()))
    }

    /// A field of the method's struct, or a global that bears the name of a built-in.
    fn outer_variable(&self, path: &Path) -> Option<(DeclRef, Type)> {
        let (program, user, name) = (self.program, self.body.owner.decl, &path.name.text);
        let is_hiding = |&at: &DeclRef| {
            program.decl(at).as_variable().is_some()
                && program.module_of(at) == program.module_of(user)
                && (program.dialect().typing.sees_later_declarations
                    || program.is_below(user.item, at.item))
        };
        let variable = match program.parent(user).filter(|&it| program.namespace_path(it).is_none())
        {
            Some(holder)
                if path.found.decls.iter().all(|it| program.parent(it.decl) != Some(holder)) =>
            {
                let members =
                    program.member(&program.type_of(&holder.into()), name, Want::Anything);
                members
                    .decls
                    .first()
                    .map(|it| it.decl)
                    .filter(|&it| program.decl(it).as_variable().is_some())?
            }
            None if path.found.decls.is_empty() => {
                let is_at_top = |&at: &DeclRef| {
                    program.ancestors(at).all(|it| program.namespace_path(it).is_none())
                };
                program.globals_named(name).filter(is_hiding).find(is_at_top)?
            }
            _ => return None,
        };
        (variable != user).then(|| (variable, program.type_of(&variable.into())))
    }
}
