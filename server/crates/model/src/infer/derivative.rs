//! Calls of `fwd_diff(f)` and `bwd_diff(f)`.

use stagelight_platform::catalogue::Direction;
use stagelight_syntax::ast::{ExprId, ExprKind};

use super::Inference;
use super::call::CallSite;
use crate::{Access, Expectation, FailureKind, Instance, Mode, Symbol, Type, Want};

impl Inference<'_> {
    /// The callee and the arguments are inferred. `None` unless the signature is known.
    pub(super) fn call_derivative(&mut self, callee: ExprId, site: CallSite) -> Option<Type> {
        let (mode, function) = self.differentiated(callee)?;
        let derivative = self.program.derivative(&function, mode)?;
        let (given, wanted) = (site.arguments.len(), derivative.parameters.len());
        if given != wanted {
            self.fail_at(callee, FailureKind::SignatureCount { given, wanted });
            return Some(Type::Unknown);
        }
        for (&argument, (parameter, direction, ty)) in
            site.arguments.iter().zip(derivative.parameters)
        {
            if !self.is_list(argument) {
                self.coerce(argument, &ty, Expectation::Derivative(parameter));
            }
            if direction != Direction::In {
                self.write(argument, Access::ReadWrite);
            }
        }
        Some(derivative.returns)
    }

    /// Which overload is meant would follow from the arguments, so a function must have none.
    fn differentiated(&self, callee: ExprId) -> Option<(Mode, Instance)> {
        let ExprKind::Call { callee: keyword, arguments } = &self.item[callee].kind else {
            return None;
        };
        let (mode, &[operand]) =
            (Mode::of_keyword(self.item.slice(self.item[*keyword].span))?, &arguments[..])
        else {
            return None;
        };
        let found = match &self.item[operand].kind {
            ExprKind::Name(name) => self.find(name, Want::Anything),
            ExprKind::Member { base, name, .. } => {
                self.find_member(*base, self.body.type_of(*base), &name.text, Want::Anything)
            }
            _ => return None,
        };
        let Symbol::Declared(function) = self.body.symbol(operand)? else { return None };
        let is_alone = found.decls.len() == 1 && found.rows.is_empty() && !found.is_partial;
        is_alone.then(|| (mode, function.clone()))
    }
}
