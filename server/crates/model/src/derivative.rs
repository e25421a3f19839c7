//! Which types have a derivative, and the signature of a function's.

use stagelight_platform::catalogue::Direction;
use stagelight_syntax::ast::DeclKind;

use crate::form::Form;
use crate::{Answer, DeclRef, Instance, Program, Type, Want};

/// A struct may hold itself.
const DEEPEST: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Forward,
    Backward,
}

impl Mode {
    pub fn of_keyword(word: &str) -> Option<Self> {
        match word.trim_start_matches('_') {
            "fwd_diff" => Some(Self::Forward),
            "bwd_diff" => Some(Self::Backward),
            _ => None,
        }
    }
}

pub struct Derivative {
    /// Each with the parameter that it stands for, or the function if it stands for the result.
    pub parameters: Vec<(DeclRef, Direction, Type)>,
    pub returns: Type,
}

impl Program {
    pub fn is_differentiable(&self, ty: &Type) -> Answer {
        let ty = ty.innermost();
        let conforms = |name| self.conforms(ty, &self.named_type(name, &[]));
        match (ty.scalar(), self.form(ty)) {
            (Some(scalar), _) if scalar.is_float() => Answer::Yes,
            (_, Some(Form::Pair)) => Answer::Yes,
            (_, Some(Form::Optional | Form::Tuple)) => Answer::Unknown,
            _ if *ty == Type::Void => Answer::No,
            _ if ty.is_open() || self.is_interface(ty) => Answer::Unknown,
            _ if conforms("IDifferentiablePtrType") != Answer::No => Answer::Unknown,
            _ => conforms("IDifferentiable"),
        }
    }

    /// Whether a parameter, a field or a function's result has a derivative.
    pub fn has_derivative(&self, instance: &Instance) -> Answer {
        let (decl, item) = (self.decl(instance.decl), self.signature(instance.decl.item));
        let written = match &decl.kind {
            DeclKind::Function(function) => function.returns,
            _ => decl.as_variable().and_then(|it| it.ty),
        };
        let ty = self.type_of(instance);
        if decl.has_modifier("no_diff")
            || written.is_some_and(|it| item.slice(item[it].span).starts_with("no_diff"))
        {
            return Answer::No;
        }
        self.is_differentiable(&ty)
    }

    /// Unknown where Slang makes up a struct for it.
    pub fn differential_of(&self, ty: &Type) -> Type {
        self.differential_within(ty, DEEPEST).unwrap_or_default()
    }

    fn differential_within(&self, ty: &Type, depth: u32) -> Option<Type> {
        let depth = depth.checked_sub(1).filter(|_| self.is_differentiable(ty) == Answer::Yes)?;
        match ty {
            Type::Array(element, length) => {
                Some(Type::array(self.differential_within(element, depth)?, *length))
            }
            Type::Declared(_) => {
                if let Some(written) = self.member(ty, "Differential", Want::Type).decls.first() {
                    return Some(self.type_of(written));
                }
                let is_its_own = |(field, ty): &(DeclRef, Type)| {
                    self.has_derivative(&(*field).into()) == Answer::Yes
                        && self.differential_within(ty, depth).as_ref() == Some(ty)
                };
                let inherits = self.supertypes(ty)[1..].iter().any(|it| self.is_plain_data(it));
                (!inherits && self.fields(ty).iter().all(is_its_own)).then(|| ty.clone())
            }
            _ => ty.scalar().map(|_| ty.clone()),
        }
    }

    /// Of a function that has no `this`.
    pub fn derivative(&self, function: &Instance, mode: Mode) -> Option<Derivative> {
        let decl = self.decl(function.decl);
        let is_free = self.parent(function.decl).is_none_or(|it| self.namespace_path(it).is_some());
        let has_default =
            |it| self.decl(it).as_variable().is_some_and(|it| it.initializer.is_some());
        if !is_free && !decl.has_modifier("static")
            || !decl.generics.is_empty()
            || decl.as_function().is_none_or(|it| it.throws.is_some())
            || self.parameters(function.decl).any(has_default)
        {
            return None;
        }
        let pair = |ty: Type| self.named_type("DifferentialPair", &[ty]);
        let carries = |at: &Instance| match self.has_derivative(at) {
            Answer::Unknown => None,
            answer => Some(answer == Answer::Yes),
        };
        let mut parameters = Vec::new();
        for parameter in self.parameters(function.decl) {
            let (instance, direction) = (function.beside(parameter), self.direction(parameter));
            let ty = self.type_of(&instance);
            let (direction, ty) = match (mode, carries(&instance)?, direction) {
                (Mode::Forward, true, _) => (direction, pair(ty)),
                (Mode::Forward, false, _) => (direction, ty),
                (Mode::Backward, true, Direction::Out) => {
                    (Direction::In, self.differential_of(&ty))
                }
                (Mode::Backward, true, _) => (Direction::InOut, pair(ty)),
                (Mode::Backward, false, Direction::Out) => continue,
                (Mode::Backward, false, _) => (Direction::In, ty),
            };
            parameters.push((parameter, direction, ty));
        }
        let result = self.type_of(function);
        let returns = match (mode, carries(function)?) {
            (Mode::Forward, true) => pair(result),
            (Mode::Forward, false) => result,
            (Mode::Backward, true) => {
                parameters.push((function.decl, Direction::In, self.differential_of(&result)));
                Type::Void
            }
            (Mode::Backward, false) => Type::Void,
        };
        Some(Derivative { parameters, returns })
    }
}
