//! Calls of a lambda, and of a value that conforms to `IFunc`.

use smol_str::SmolStr;
use stagelight_syntax::ast::{ExprId, ExprKind, StmtKind};

use super::Inference;
use super::call::CallSite;
use crate::{Expectation, FailureKind, Found, Symbol, Type};

impl Inference<'_> {
    /// Of a local that holds one. Its statements are walked where it is written.
    pub(super) fn call_lambda(&mut self, callee: ExprId, site: CallSite) -> Option<Type> {
        let item = self.item;
        let local = self.body.referent(callee).filter(|it| it.item == self.scope.decl.item)?;
        let variable = item[local.decl].as_variable().filter(|it| it.ty.is_none())?;
        let ExprKind::Lambda(id) = item[variable.initializer?].kind else { return None };
        let lambda = self.scope.beside(local.beside(id));
        let found = Found { decls: vec![lambda.clone()], ..Found::default() };
        let candidates = self.program.candidates(&found, &[], &self.arguments(site.arguments));
        if candidates.is_empty() {
            let (given, candidates) = (site.arguments.len(), vec![Symbol::Declared(lambda)]);
            let kind = FailureKind::ArgumentCount { given, candidates };
            self.fail(&item[local.decl].name.text, site.span, kind);
        }
        self.check_arguments(&SmolStr::default(), &found, &candidates, site);
        // The last `return` is its own, even where it holds other lambdas.
        match item
            .statements_of(id)
            .take(2)
            .map(|it| &it.kind)
            .find(|it| !matches!(it, StmtKind::Block(_)))?
        {
            &StmtKind::Return(Some(value)) => Some(self.body.type_of(value).clone()),
            _ => None,
        }
    }

    /// An `IFunc` has its result as its first generic argument, and its parameters after that.
    pub(super) fn call_functor(&mut self, callee: ExprId, site: CallSite) -> Option<Type> {
        let supertypes = self.program.supertypes(self.body.type_of(callee));
        let mut signatures = supertypes.iter().filter_map(|it| match it {
            Type::Builtin(row, types) if row.conditions.fact("requires") == Some("operator()") => {
                Some((*row, types))
            }
            _ => None,
        });
        let (row, types) = signatures.next().filter(|_| signatures.next().is_none())?;
        let (result, parameters) = types.split_first()?;
        if !parameters.iter().all(Type::is_settled)
            || site.arguments.iter().any(|&it| self.is_expansion(it))
        {
            return None;
        }
        let (given, wanted) = (site.arguments.len(), parameters.len());
        if given != wanted {
            self.fail_at(callee, FailureKind::SignatureCount { given, wanted });
            return Some(Type::Unknown);
        }
        for (&argument, parameter) in site.arguments.iter().zip(parameters) {
            self.coerce(argument, parameter, Expectation::Builtin(row, ""));
        }
        Some(result.clone())
    }
}
