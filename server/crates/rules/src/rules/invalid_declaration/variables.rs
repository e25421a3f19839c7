//! Globals, fields, parameters and locals.

use stagelight_model::{Answer, Length};
use stagelight_platform::catalogue::Direction;
use stagelight_syntax::ast::{AggregateKind, Decl, Variable};

use crate::prelude::*;

pub struct Subject<'a> {
    pub program: &'a Program,
    pub at: DeclRef,
    pub decl: &'a Decl,
    pub variable: &'a Variable,
    pub body: &'a Body,
    pub ty: Type,
    /// The kind of aggregate that it is in.
    pub holder: Option<AggregateKind>,
    pub is_parameter: bool,
}

/// With the targets that refuse it. The body may be that of a template's instance.
pub fn fault_in(
    program: &Program,
    body: &Body,
    at: DeclRef,
) -> Option<(&'static str, EnumSet<Target>)> {
    let (decl, parent) = (program.decl(at), program.parent(at));
    let variable = decl.as_variable()?;
    let ty = body
        .local(at)
        .filter(|_| decl.is_local)
        .map_or_else(|| program.type_of(&body.owner.beside(at)), |it| it.ty.clone());
    let holder = parent.and_then(|it| Some(program.decl(it).as_aggregate()?.kind));
    let is_parameter =
        holder.is_none() && parent.is_some_and(|it| program.parameters(it).any(|own| own == at));
    let it = Subject { program, at, decl, variable, body, ty, holder, is_parameter };
    let of_language = || match program.restrictions() {
        Restrictions::Glslang => it.in_glsl(),
        Restrictions::Slangc => it.in_slang(),
        Restrictions::Dxc => it.in_hlsl(),
        Restrictions::Unlisted => None,
    };
    match it.of_type().or_else(|| it.of_lengths()).or_else(|| it.of_default()).or_else(of_language)
    {
        Some(predicate) => Some((predicate, EnumSet::all())),
        None if program.restrictions() == Restrictions::Dxc => {
            Some((it.on_vulkan()?, Api::Vulkan.targets()))
        }
        None => None,
    }
}

impl Subject<'_> {
    pub fn has(&self, word: &str) -> bool {
        self.decl.has_modifier(word)
    }

    pub fn is_computed(&self) -> bool {
        self.variable
            .initializer
            .is_some_and(|it| self.program.is_constant(self.body, it) == Answer::No)
    }

    pub fn is_unsized(&self) -> bool {
        matches!(self.ty, Type::Array(_, Length::Unsized)) && self.variable.initializer.is_none()
    }

    fn of_type(&self) -> Option<&'static str> {
        let bits = self
            .variable
            .bit_width
            .and_then(|it| self.program.evaluate(self.body, it, &[])?.as_integer());
        Some(match (self.ty.innermost(), bits) {
            (Type::Void, _) if !self.decl.name.text.is_empty() && self.variable.ty.is_some() => {
                "cannot be `void`"
            }
            (Type::Scalar(scalar), Some(_)) if scalar.is_float() => {
                "is a bit field, so it must be an integer"
            }
            (ty @ (Type::Vector(..) | Type::Declared(_)), Some(_)) if !self.program.is_enum(ty) => {
                "is a bit field, so it must be an integer"
            }
            (Type::Scalar(scalar), Some(bits)) if bits > scalar.bits().into() => {
                "has more bits than its type"
            }
            (Type::Declared(_), _) if self.holds_own_struct() => "would hold its own struct",
            _ => return None,
        })
    }

    fn holds_own_struct(&self) -> bool {
        let program = self.program;
        let own = program.parent(self.at).filter(|&it| {
            !program.decl(it).has_modifier("class")
                && *self.ty.innermost() == program.type_of(&it.into())
        });
        self.holder == Some(AggregateKind::Struct)
            && !self.has("static")
            && own.is_some()
            && self.ty.innermost().declaration() == own
            && program.restrictions() != Restrictions::Slangc
    }

    fn of_lengths(&self) -> Option<&'static str> {
        let (program, typing) = (self.program, &self.program.dialect().typing);
        self.variable.dimensions.iter().flatten().find_map(|&length| {
            let value = program.evaluate(self.body, length, &[]).and_then(|it| it.as_integer());
            let is_float = self.body.type_of(length).scalar().is_some_and(|it| it.is_float());
            Some(match value {
                _ if is_float
                    && !typing.warns_of_narrowing
                    && program.restrictions() != Restrictions::Unlisted =>
                {
                    "needs an integer as its length"
                }
                _ if *self.body.type_of(length) == Type::String
                    || program.aggregate_kind(self.body.type_of(length))
                        == Some(AggregateKind::Struct)
                    || self.body.is_type(length)
                        && self.body.type_of(length).scalar().is_some() =>
                {
                    "needs an integer as its length"
                }
                None if program.restrictions() != Restrictions::Unlisted
                    && program.calls_function(self.body, length) =>
                {
                    "needs a constant as its length"
                }
                _ if program.is_constant(self.body, length) == Answer::No => {
                    "needs a constant as its length"
                }
                Some(..0) => "cannot have a negative length",
                Some(0) if !typing.narrows_scalars && program.is_sound() => {
                    "cannot have a length of 0"
                }
                _ => return None,
            })
        })
    }

    fn of_default(&self) -> Option<&'static str> {
        let (program, function) =
            (self.program, self.program.parent(self.at).filter(|_| self.is_parameter)?);
        let has_default =
            |at: DeclRef| program.decl(at).as_variable().is_some_and(|it| it.initializer.is_some());
        let follows_default =
            || program.parameters(function).take_while(|&it| it != self.at).any(has_default);
        let is_redeclared = || program.globals_named(program.name(function)).nth(1).is_some();
        Some(match has_default(self.at) {
            true if !program.dialect().typing.narrows_scalars => "cannot have a default value",
            true if program.dialect().modules.has_modules
                && program.direction(self.at) != Direction::In =>
            {
                "is an output, and cannot have a default value"
            }
            false
                if follows_default()
                    && !is_redeclared()
                    && program.restrictions() != Restrictions::Unlisted =>
            {
                "needs a default value, as the parameter before it has one"
            }
            _ => return None,
        })
    }

    pub fn is_plain_local(&self) -> bool {
        self.decl.is_local && self.holder.is_none() && !self.is_parameter
    }

    pub fn of_specialization(&self) -> Option<&'static str> {
        let program = self.program;
        Some(if !program.has_attribute(self.decl, Role::SpecializationConstant) {
            return None;
        } else if self.has("static") {
            "is a specialisation constant, and cannot be `static`"
        } else if self.variable.initializer.is_none() && program.restrictions() == Restrictions::Dxc
        {
            "is a specialisation constant, and needs a default value"
        } else if !matches!(self.ty, Type::Scalar(_) | Type::Unknown) && !program.is_enum(&self.ty)
        {
            "is a specialisation constant, so it must be a scalar"
        } else {
            return None;
        })
    }
}
