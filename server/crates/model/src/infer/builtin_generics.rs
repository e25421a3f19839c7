//! Holds the generic arguments of a built-in type against its row.

use stagelight_platform::{Api, Restrictions, Role, Row, Target};

use super::Inference;
use super::name::Path;
use crate::{Answer, BadGenerics, FailureKind, Symbol, Type, Want};

impl Inference<'_> {
    pub(super) fn check_builtin_generics(&mut self, path: &Path, row: &'static Row) {
        let is_bare = path.generics.is_empty();
        let is_unclosed =
            self.body.failures.last().is_some_and(|it| it.kind == FailureKind::UnclosedGenerics);
        if self.is_lenient
            || is_unclosed
            || is_bare && row.generics.first().is_none_or(|it| it.default.is_some())
        {
            return;
        }
        if let Some(&held) = self
            .written_arguments(path)
            .first()
            .filter(|_| row.generics.first().is_some_and(|it| it.name == "T"))
            && !self.is_computed(held)
            && self.constant(held).is_none()
        {
            self.ensure_type(held);
        }
        let is_listed = self.program.restrictions() != Restrictions::Unlisted;
        let is_shape = matches!(row.path, "vector" | "matrix");
        let fault = match self.written_arguments(path).iter().any(|&it| self.is_computed(it)) {
            true if is_listed => Some(BadGenerics::NotConstant),
            _ if is_shape && self.is_misshapen(row, &path.generics) => Some(BadGenerics::Shape),
            _ => self
                .miscount(path, row)
                .filter(|_| !is_shape)
                .or_else(|| self.unfit_argument(path, row)),
        };
        if let Some(fault) = fault {
            self.fail(
                &path.name.text,
                path.name.span,
                FailureKind::Generics(Symbol::Builtin(row), fault),
            );
        }
    }

    fn miscount(&self, path: &Path, row: &'static Row) -> Option<BadGenerics> {
        let (program, given) = (self.program, path.generics.len());
        let (ty, is_slang) =
            (program.builtin_type(row, &[]), program.restrictions() == Restrictions::Slangc);
        let lists_all = is_slang && parameters(row).next().is_some() || !is_slang && ty.is_object();
        if !ty.is_resource() && ty.scalar().is_none() && !lists_all {
            return None;
        }
        let least = row.generics.iter().take_while(|it| it.default.is_none()).count();
        let has_most = match row.generics.len() {
            _ if lists_all || program.restrictions() == Restrictions::Dxc => true,
            0 => {
                row.has_any_role(
                    Role::ByteAddressBuffer | Role::Sampler | Role::AccelerationStructure,
                ) || ty.scalar().is_some()
                    || !is_slang
            }
            _ => false,
        };
        let wanted = match given {
            _ if has_most && given > row.generics.len() => row.generics.len(),
            _ if given < least
                && path.want != Want::Callable
                && program.restrictions() != Restrictions::Unlisted =>
            {
                least
            }
            _ => return None,
        };
        Some(BadGenerics::Count { given, wanted })
    }

    fn unfit_argument(&self, path: &Path, row: &'static Row) -> Option<BadGenerics> {
        let program = self.program;
        if program.restrictions() == Restrictions::Dxc {
            return self.wrong_kind(path, row);
        } else if program.restrictions() != Restrictions::Slangc {
            return None;
        }
        if row.has_role(Role::Tuple)
            && let Some(&Type::Value(value)) =
                path.generics.iter().find(|it| matches!(it, Type::Value(_)))
        {
            return Some(BadGenerics::Value(value));
        }
        for (word, argument) in parameters(row).zip(&path.generics) {
            let constraint = program.named_type(word, &[]);
            match (word, argument) {
                ("value", _) if program.is_plain_data(argument) => {
                    return Some(BadGenerics::NotConstant);
                }
                ("value", _) => {}
                (_, &Type::Value(value)) => return Some(BadGenerics::Value(value)),
                _ if program.conforms(argument, &constraint) == Answer::No
                    || self.lacks_constraint(argument, &constraint) =>
                {
                    return Some(BadGenerics::Unsatisfied(argument.clone(), constraint));
                }
                _ => {}
            }
        }
        None
    }

    /// In HLSL's rows, only a parameter named `T` takes a type.
    fn wrong_kind(&self, path: &Path, row: &'static Row) -> Option<BadGenerics> {
        row.generics.iter().zip(&path.generics).find_map(|(parameter, argument)| match *argument {
            Type::Value(value) if parameter.name == "T" => Some(BadGenerics::Value(value)),
            _ => (parameter.name != "T" && self.program.is_plain_data(argument))
                .then_some(BadGenerics::NotConstant),
        })
    }

    /// DXC has longer vectors from shader model 6.9.
    fn is_misshapen(&self, row: &Row, arguments: &[Type]) -> bool {
        let program = self.program;
        let is_short = arguments.len() > 2
            || !program.has_target_in(Target::Sm69.and_later() | Api::Vulkan.targets());
        let is_refused = |(index, argument): (usize, &Type)| match *argument {
            Type::Value(count) => {
                index == 0 || !(1..=if is_short { 4 } else { 1024 }).contains(&count)
            }
            Type::Scalar(_) => index > 0,
            Type::Void | Type::String | Type::Array(..) => true,
            _ => program.is_plain(argument) && !program.is_enum(argument) || argument.is_object(),
        };
        program.restrictions() == Restrictions::Dxc
            && (arguments.len() > row.generics.len()
                || arguments.iter().enumerate().any(is_refused))
    }
}

/// For each, `type`, `value` or the interface that it must have. Few rows say.
fn parameters(row: &'static Row) -> impl Iterator<Item = &'static str> {
    row.conditions.words("takes").filter(|_| !row.has_role(Role::Interface))
}
