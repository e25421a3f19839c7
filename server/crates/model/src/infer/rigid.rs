//! Inside a Slang generic, its parameter is a type of its own, with only what its constraints give.

use stagelight_platform::{Restrictions, Role};
use stagelight_syntax::ast::{DeclKind, ExprId, ExprKind, Relation};

use super::Inference;
use crate::{DeclRef, Type, Want};

impl Inference<'_> {
    /// The core module's interfaces bring operators and members that are not listed.
    pub(super) fn is_rigid(&self, ty: &Type) -> bool {
        self.is_own_parameter(ty)
            && self.program.supertypes(ty)[1..].iter().all(|it| self.program.is_interface(it))
    }

    /// Whether one type is such a parameter and the other a number. Not even `IFloat` converts them.
    pub(super) fn are_parameter_and_number(&self, one: &Type, other: &Type) -> bool {
        let program = self.program;
        let is_bound = |it: &Type| {
            program.is_interface(it) || it.has_role(Role::Interface) && !it.has_role(Role::Enum)
        };
        let is_unextended = |ty| program.member(ty, "__init", Want::Callable).decls.is_empty();
        [(one, other), (other, one)].into_iter().any(|(parameter, number)| {
            number.scalar().is_some()
                && self.is_own_parameter(parameter)
                && program.supertypes(parameter)[1..].iter().all(is_bound)
                && is_unextended(parameter)
                && is_unextended(number)
        })
    }

    /// Only a sealed interface, such as `__BuiltinFloatingPointType`, promises a built-in number.
    pub(super) fn is_never_builtin(&self, ty: &Type) -> bool {
        let is_open = |it: &Type| {
            self.program.is_interface(it)
                || it.has_role(Role::Interface) && !it.has_role(Role::Sealed)
        };
        self.is_own_parameter(ty) && self.program.supertypes(ty)[1..].iter().all(is_open)
    }

    /// Elsewhere an unbound parameter is one that could not be inferred. An equality may make it any
    /// other type.
    fn is_own_parameter(&self, ty: &Type) -> bool {
        let (program, &Type::Generic(at)) = (self.program, ty) else { return false };
        let owner = program.parent(at);
        let is_plain = |around: DeclRef| {
            let item = program.signature(around.item);
            program.decl(around).constraints.iter().all(|it| {
                Some(around) == owner
                    && it.relation == Relation::Conforms
                    && !it.is_optional
                    && matches!(item[it.subject].kind, ExprKind::Name(_))
            })
        };
        program.restrictions() == Restrictions::Slangc
            && matches!(
                program.decl(at).kind,
                DeclKind::Generic { value_type: None, is_pack: false, .. }
            )
            && program.ancestors(self.scope.decl).any(|it| Some(it) == owner)
            && program.ancestors(self.scope.decl).all(is_plain)
    }

    /// Whether it is a call of such a parameter's method, which returns an associated type.
    pub(super) fn is_rigid_result(&self, expr: ExprId) -> bool {
        let (program, ty) = (self.program, self.body.type_of(expr));
        let (&Type::Generic(at), &ExprKind::Call { callee, .. }) = (ty, &self.item[expr].kind)
        else {
            return false;
        };
        let ExprKind::Member { base, .. } = self.item[callee].kind else { return false };
        let receiver = self.body.type_of(base);
        let is_unconstrained = |interface: &Type| {
            let mut members =
                interface.declaration().into_iter().flat_map(|it| program.children(it));
            members.all(|it| program.decl(it).constraints.is_empty())
        };
        matches!(program.decl(at).kind, DeclKind::AssociatedType { .. })
            && self.is_rigid(receiver)
            && program.supertypes(receiver).iter().all(is_unconstrained)
            && program.supertypes(ty)[1..].iter().all(|it| program.is_interface(it))
    }

    /// Whether a conversion certainly fails, since one of its ends is such a parameter.
    pub(super) fn refuses_rigidly(&self, from: &Type, to: &Type) -> bool {
        let program = self.program;
        let is_concrete = |ty: &Type| program.is_plain(ty) && !program.is_interface(ty);
        match (self.is_rigid(from), self.is_rigid(to)) {
            _ if from == to => false,
            _ if self.are_parameter_and_number(from, to) => true,
            (true, _) if program.is_interface(to) => self.lacks_constraint(from, to),
            (true, true) => program.lacks_member(to, "__init"),
            (true, false) => is_concrete(to) && program.is_known_as_target(to),
            (false, true) => is_concrete(from) && program.lacks_member(to, "__init"),
            (false, false) => false,
        }
    }

    /// Whether a requirement's associated type is wanted, and the parameter that stands for all of its
    /// conformers is given.
    pub(super) fn refuses_as_associated(&self, from: &Type, to: &Type) -> bool {
        let (program, &Type::Generic(at)) = (self.program, to) else { return false };
        let interfaces = program.supertypes(from);
        let mut members =
            interfaces.iter().filter_map(Type::declaration).flat_map(|it| program.children(it));
        matches!(&program.decl(at).kind, DeclKind::AssociatedType { bounds } if bounds.is_empty())
            && self.is_rigid(from)
            && interfaces.iter().any(|it| it.declaration() == program.parent(at))
            && members.all(|it| program.decl(it).constraints.is_empty())
    }

    pub(super) fn lacks_constraint(&self, ty: &Type, interface: &Type) -> bool {
        let supertypes = || self.program.supertypes(ty);
        self.is_rigid(ty)
            && self.program.is_interface(interface)
            && supertypes().iter().all(|it| it.declaration() != interface.declaration())
    }
}
