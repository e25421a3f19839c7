//! Inside a Slang generic, its parameter is a type of its own, with only what its constraints give.
//! So is each associated type of it.

use stagelight_platform::{Restrictions, Role};
use stagelight_syntax::ast::{BinaryOperator, DeclKind, ExprId, ExprKind, Relation};

use super::Inference;
use crate::builtin_types::shape_arguments;
use crate::form::Form;
use crate::overload::{Callee, Candidate, Score};
use crate::{Answer, BadGenerics, DeclRef, Found, Instance, Program, Type, Want};

impl Inference<'_> {
    /// Such a type, of which all constraints are known.
    pub(super) fn is_abstract(&self, ty: &Type) -> bool {
        let program = self.program;
        let is_own = match ty {
            // Of a value that is seen through its interface.
            &Type::Generic(at)
                if matches!(program.decl(at).kind, DeclKind::AssociatedType { .. }) =>
            {
                program.restrictions() == Restrictions::Slangc
                    && program.parent(at).is_some_and(|it| {
                        self.is_unconstrained(&program.type_of(&it.into()))
                            && program.ancestors(self.scope.decl).all(|around| {
                                around != it && program.decl(around).constraints.is_empty()
                            })
                    })
            }
            &Type::Generic(at) => {
                matches!(program.decl(at).kind, DeclKind::Generic { value_type: None, .. })
                    && self.is_own_parameter(at)
            }
            Type::Associated(instance) => program.holder_of(instance).is_some_and(|holder| {
                self.is_abstract(holder)
                    && program.supertypes(holder).iter().all(|it| self.is_unconstrained(it))
            }),
            _ => false,
        };
        let is_bound = |it: &Type| {
            program.is_interface(it)
                || it.has_role(Role::Interface)
                    && !it.has_role(Role::Enum)
                    && !it.has_role(Role::Implied)
        };
        is_own && program.supertypes(ty)[1..].iter().all(is_bound)
    }

    /// One with none of the core module's interfaces, which bring operators and constructors.
    pub(super) fn is_rigid(&self, ty: &Type) -> bool {
        self.is_abstract(ty)
            && self.program.supertypes(ty)[1..].iter().all(|it| self.program.is_interface(it))
    }

    /// Whether the type has no `operator()` or subscript besides those that were found.
    pub(super) fn has_only(&self, ty: &Type, found: &Found) -> bool {
        !found.is_partial && self.program.is_known_as_source(ty)
            || self.is_abstract(ty)
            || self.program.form(ty).is_some()
    }

    /// Elsewhere an unbound parameter is one that could not be inferred. An equality may make it any
    /// other type.
    fn is_own_parameter(&self, at: DeclRef) -> bool {
        let (program, owner) = (self.program, self.program.parent(at));
        let is_plain = |around: DeclRef| {
            let item = program.signature(around.item);
            program.decl(around).constraints.iter().all(|it| {
                let is_of_pack = || {
                    ["countof", "nonempty"].iter().any(|word| item.slice(it.span).contains(word))
                };
                it.relation == Relation::Holds && is_of_pack()
                    || Some(around) == owner
                        && it.relation == Relation::Conforms
                        && !it.is_optional
                        && matches!(item[it.subject].kind, ExprKind::Name(_))
            })
        };
        program.restrictions() == Restrictions::Slangc
            && (owner.is_none() || program.ancestors(self.scope.decl).any(|it| Some(it) == owner))
            && program.ancestors(self.scope.decl).all(is_plain)
    }

    fn is_unconstrained(&self, interface: &Type) -> bool {
        let program = self.program;
        interface.declaration().is_none_or(|at| {
            program.children(at).chain([at]).all(|it| program.decl(it).constraints.is_empty())
        })
    }

    /// Only a sealed interface, such as `__BuiltinFloatingPointType`, promises a built-in number.
    pub(super) fn is_never_builtin(&self, ty: &Type) -> bool {
        self.is_abstract(ty)
            && self.program.supertypes(ty).iter().all(|it| !it.has_role(Role::Sealed))
    }

    /// Whether no constraint gives the operator, which stands for a method of an interface.
    pub(super) fn lacks_operator(&self, ty: &Type, operator: BinaryOperator) -> bool {
        use BinaryOperator::*;
        let method = match operator {
            Add | Subtract | Multiply | Divide | Remainder => "add",
            ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor => "bitAnd",
            And | Or if self.is_never_builtin(ty) => "bitAnd",
            Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual => "equals",
            _ => return false,
        };
        self.is_abstract(ty) && self.program.member(ty, method, Want::Callable).rows.is_empty()
    }

    /// Whether two types, or two generic arguments, are certainly not the same.
    pub(super) fn are_distinct(&self, one: &Type, other: &Type) -> bool {
        let program = self.program;
        let is_known = |ty: &Type| match ty {
            Type::Value(_) => true,
            &Type::Generic(at) if program.decl(at).is_value_parameter() => {
                self.is_own_parameter(at)
            }
            _ => program.form(ty).is_some() || self.is_abstract(ty),
        };
        if one == other || !is_known(one) || !is_known(other) {
            return false;
        }
        match (one, other) {
            (&Type::Generic(at), other) | (other, &Type::Generic(at))
                if other.is_open()
                    && matches!(program.decl(at).kind, DeclKind::AssociatedType { .. }) =>
            {
                false
            }
            (Type::Associated(one), Type::Associated(other))
                if program.name(one.decl) == program.name(other.decl) =>
            {
                let holders = program.holder_of(one).zip(program.holder_of(other));
                holders.is_some_and(|(one, other)| self.are_distinct(one, other))
            }
            (Type::Declared(one), Type::Declared(other)) if one.decl == other.decl => {
                self.have_distinct_arguments(one, other)
            }
            _ => match (shape_arguments(one), shape_arguments(other)) {
                (Some(one), Some(other)) if one.0 == other.0 => {
                    one.1.iter().zip(&other.1).any(|(one, other)| self.are_distinct(one, other))
                }
                _ => true,
            },
        }
    }

    fn have_distinct_arguments(&self, one: &Instance, other: &Instance) -> bool {
        let mut generics =
            self.program.decl(one.decl).generics.iter().map(|&it| one.decl.beside(it));
        !self.program.has_pack(one.decl)
            && generics.any(|generic| {
                let unbound = Type::Generic(generic);
                let [one, other] =
                    [one, other].map(|it| it.bindings.get(generic).unwrap_or(&unbound));
                self.are_distinct(one, other)
            })
    }

    /// Whether a conversion certainly fails for such a type at one of its ends, or inside them.
    pub(super) fn refuses_rigidly(&self, from: &Type, to: &Type) -> bool {
        let program = self.program;
        if from.is_settled() && to.is_settled() || program.restrictions() != Restrictions::Slangc {
            return false;
        } else if program.is_interface(to) {
            return self.lacks_constraint(from, to);
        }
        let is_refused = match (program.form(from), program.form(to)) {
            _ if !self.are_distinct(from, to) => false,
            (_, Some(Form::Optional)) => false,
            (_, Some(Form::Number)) | (Some(Form::Number), _) => self.refuses_as_numbers(from, to),
            (None, _) | (_, None) | (Some(Form::Array), Some(Form::Array)) => true,
            _ => from.declaration().is_some() && from.declaration() == to.declaration(),
        };
        is_refused && !program.has_implicit_constructor(to)
    }

    /// A scalar fills a vector, and a vector of one gives its scalar. Not even `IFloat` converts a
    /// parameter to a number, or a number to it.
    fn refuses_as_numbers(&self, from: &Type, to: &Type) -> bool {
        let split = |ty: &Type| match shape_arguments(ty) {
            Some(("vector" | "matrix", parts)) if !parts.is_empty() => {
                (parts[0].clone(), parts[1..].to_vec())
            }
            _ => (ty.clone(), Vec::new()),
        };
        let ((given, sizes), (wanted, wanted_sizes)) = (split(from), split(to));
        let is_many = sizes.iter().any(|it| self.are_distinct(it, &Type::Value(1)));
        let is_resized = sizes
            .iter()
            .zip(&wanted_sizes)
            .take(2)
            .any(|(one, other)| self.are_distinct(one, other));
        let is_whole = sizes.is_empty() || wanted_sizes.is_empty();
        is_many && (wanted_sizes.is_empty() || is_resized)
            || is_whole
                && (self.is_abstract(&given) || self.is_abstract(&wanted))
                && self.are_distinct(&given, &wanted)
                && from.is_open() != to.is_open()
            || sizes.is_empty() && wanted_sizes.is_empty()
    }

    pub(super) fn lacks_constraint(&self, ty: &Type, interface: &Type) -> bool {
        let program = self.program;
        let is_judged = match interface {
            Type::Builtin(row, _) => {
                row.has_role(Role::Interface) && row.conditions.fact("takes").is_some()
            }
            _ => program.is_interface(interface),
        };
        is_judged
            && self.is_abstract(ty)
            && !program.supertypes(ty).iter().any(|it| program.implies(it, interface))
    }

    /// Marks each overload that refuses an argument for such a type.
    pub(super) fn rule_out(
        &self,
        found: &Found,
        candidates: &mut [Candidate],
        arguments: &[ExprId],
    ) {
        // A lone function's constraints get a finding of their own.
        let (program, is_overloaded) = (self.program, found.decls.len() > 1);
        if program.restrictions() != Restrictions::Slangc {
            return;
        }
        for candidate in candidates.iter_mut().filter(|it| it.score.mismatch.is_none()) {
            let Callee::Declared(function) = &candidate.callee else { continue };
            if program.ancestors(function.decl).any(|it| program.has_pack(it)) {
                continue;
            }
            // What is inferred from several arguments is what they have in common.
            let is_generic = !program.decl(function.decl).generics.is_empty();
            let mut passed =
                arguments.iter().zip(&candidate.parameters).zip(program.parameters(function.decl));
            let refused = passed.position(|((&given, wanted), parameter)| {
                let is_fixed = !is_generic || program.type_of(&parameter.into()).is_settled();
                is_fixed && self.refuses_rigidly(&self.argument(given).ty, wanted)
            });
            if let Some(index) = refused {
                candidate.score = Score { cost: None, mismatch: Some(index) };
            } else if let Some((index, bound)) =
                self.unmet_bound(function).filter(|it| is_overloaded && it.0 < arguments.len())
            {
                (candidate.parameters[index], candidate.score) =
                    (bound, Score { cost: None, mismatch: Some(index) });
            }
        }
    }

    /// The first parameter whose generic type stands for what does not meet its constraint.
    fn unmet_bound(&self, function: &Instance) -> Option<(usize, Type)> {
        let (program, decl) = (self.program, self.program.decl(function.decl));
        if decl.generics.is_empty()
            || decl.constraints.iter().any(|it| it.is_optional || it.relation != Relation::Conforms)
        {
            return None;
        }
        program.parameters(function.decl).enumerate().find_map(|(index, parameter)| {
            let Type::Generic(generic) = program.type_of(&parameter.into()) else { return None };
            let argument =
                function.bindings.get(generic).filter(|it| program.dereferenced(it).is_none())?;
            let is_unmet = |it: &&Type| {
                program.conforms_as_inferred(argument, it) == Answer::No
                    || self.lacks_constraint(argument, it)
            };
            Some((index, program.bases(&function.beside(generic)).iter().find(is_unmet)?.clone()))
        })
    }
}

impl Program {
    /// Whether a value certainly does not convert inside `scope`, where generics are types of their own.
    pub fn refuses_inside(&self, scope: &Instance, from: &Type, to: &Type) -> bool {
        self.is_convertible(from, to) == Answer::No
            || Inference::new(self, scope).refuses_rigidly(from, to)
    }

    /// Whether a type certainly does not conform there.
    pub fn lacks_inside(&self, scope: &Instance, ty: &Type, constraint: &Type) -> bool {
        self.conforms(ty, constraint) == Answer::No
            || Inference::new(self, scope).lacks_constraint(ty, constraint)
    }

    /// The first `__constraint` or `where` of a requirement that the type in its bindings breaks.
    pub fn broken_clause(&self, requirement: &Instance) -> Option<BadGenerics> {
        Inference::new(self, requirement).broken_clause(requirement)
    }

    /// A requirement with the generic parameters of what implements it in place of its own.
    pub fn with_generics_of(&self, requirement: &Instance, member: DeclRef) -> Instance {
        let own = self.decl(member).generics.iter().map(|&it| Type::Generic(member.beside(it)));
        Instance {
            decl: requirement.decl,
            bindings: self.bind_given(requirement, &Vec::from_iter(own)),
        }
    }
}
