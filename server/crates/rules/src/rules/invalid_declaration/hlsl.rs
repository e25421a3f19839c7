//! What DXC asks of variables.

use stagelight_model::Want;
use stagelight_platform::catalogue::Direction;
use stagelight_syntax::ast::AggregateKind;

use super::contents::is_long_vector;
use super::hlsl_members::is_undefined;
use super::variables::Subject;
use crate::prelude::*;

impl Subject<'_> {
    pub fn in_hlsl(&self) -> Option<&'static str> {
        self.of_place()
            .or_else(|| self.of_bit_field())
            .or_else(|| self.of_subobject())
            .or_else(|| self.of_words())
            .or_else(|| self.of_specialization())
            .or_else(|| self.of_contents())
    }

    fn of_place(&self) -> Option<&'static str> {
        let (program, variable) = (self.program, self.variable);
        let is_field = self.holder == Some(AggregateKind::Struct) && !self.has("static");
        let is_local = self.is_plain_local();
        let is_uniform =
            program.is_global_variable(self.at) && !self.has("static") && !self.has("groupshared");
        let is_packed = variable.annotations.iter().any(|it| it.name.text == "packoffset");
        let is_static_member = self.holder == Some(AggregateKind::Struct) && self.has("static");
        let accesses = |name| variable.annotations.iter().filter(|it| it.name.text == name).count();
        Some(
            if (is_field || is_static_member && !self.has("const"))
                && variable.initializer.is_some()
            {
                "is a field, and cannot have a default value"
            } else if !is_field && accesses("read") + accesses("write") > 0 {
                "is no field of a payload, so it takes no `read` or `write`"
            } else if accesses("read") > 1 || accesses("write") > 1 {
                "has its `read` or its `write` twice"
            } else if is_static_member
                && variable.initializer.is_some()
                && (matches!(self.ty, Type::Vector(..) | Type::Matrix(..) | Type::Array(..))
                    || program.aggregate_kind(&self.ty) == Some(AggregateKind::Struct))
            {
                "is no scalar, so its value must be given outside its struct"
            } else if is_static_member && self.decl.is_local {
                "is in a local struct, and cannot be `static`"
            } else if self.holder == Some(AggregateKind::Interface) {
                "is a field, which an interface cannot have"
            } else if !self.is_parameter
                && !is_static_member
                && !self.has("extern")
                && self.is_unsized()
                && !self.ty.is_object()
            {
                "needs a length"
            } else if variable.dimensions.iter().skip(1).any(Option::is_none) {
                "may leave out only its first length"
            } else if program.holds(&self.ty, |it| it.has_role(Role::Local))
                && program.is_global_variable(self.at)
            {
                "holds a hit object, which only locals and parameters can"
            } else if program.is_interface(&self.ty)
                && program.children(self.ty.declaration()?).next().is_some()
            {
                "is of an interface, which has no values in DXC"
            } else if self.is_plain_local()
                && variable.initializer.is_none()
                && variable.ty.is_some_and(|it| self.text_of(it) == "auto")
            {
                "needs a value to take its type from"
            } else if (self.is_parameter || is_field)
                && variable.ty.is_some_and(|it| self.text_of(it) == "auto")
            {
                "needs its type written out"
            } else if let Some(fault) = self.of_default_value().or_else(|| self.of_definition()) {
                fault
            } else if is_local && variable.semantic.is_some() {
                "is a local, and takes no semantic"
            } else if is_packed && !matches!(self.holder, Some(AggregateKind::Block { .. })) {
                "is in no `cbuffer`, so it takes no `packoffset`"
            } else if *self.ty.innermost() == Type::String
                && (!program.is_global_variable(self.at)
                    || self.has("extern")
                    || self.ty != Type::String)
            {
                "is a string, which can only be a single global"
            } else if is_uniform && program.holds(&self.ty, is_long_vector) {
                "is a uniform, and cannot hold a vector of more than four components"
            } else if is_undefined(program, self.ty.innermost())
                && !self.is_parameter
                && !self.has("extern")
            {
                "has a type that is declared and never defined"
            } else if self.is_parameter
                && self.ty.has_role(Role::Stream)
                && program.direction(self.at) != Direction::InOut
            {
                "is a stream, so it must be `inout`"
            } else if self.is_parameter
                && (self.ty.has_role(Role::InputPatch) || self.ty.has_role(Role::OutputPatch))
                && program.direction(self.at) != Direction::In
            {
                "is a patch, and cannot be an output"
            } else {
                return None;
            },
        )
    }

    fn text_of(&self, expr: ExprId) -> &str {
        let item = self.program.item(self.at.item);
        item.slice(item[expr].span)
    }

    fn of_default_value(&self) -> Option<&'static str> {
        let (program, value) =
            (self.program, self.variable.initializer.filter(|_| self.is_parameter)?);
        let function = program.parent(self.at)?;
        let index = program.parameters(function).position(|it| it == self.at)?;
        let has_default = |other: DeclRef| {
            program.parent(other) == program.parent(function)
                && program.decl(other).generics.is_empty()
                && program.are_spelled_alike(&other.into(), &function.into())
                && program
                    .parameters(other)
                    .nth(index)
                    .and_then(|it| program.decl(it).as_variable())
                    .is_some_and(|it| it.initializer.is_some())
        };
        if self.body.referent(value).is_some_and(|it| {
            program.parent(it) == Some(function) && program.decl(it).as_variable().is_some()
        }) {
            return Some("cannot have another parameter as its default");
        }
        let mut earlier =
            program.globals_named(program.name(function)).take_while(|&it| it != function);
        (program.globals_named(program.name(function)).any(|it| it == function)
            && earlier.any(has_default))
        .then_some("has a default in an earlier declaration already")
    }

    /// Of `int S::count = 1;`.
    fn of_definition(&self) -> Option<&'static str> {
        let (program, item) = (self.program, self.program.item(self.at.item));
        let before = item.text[..self.decl.name.span.start as usize]
            .trim_end()
            .strip_suffix("::")?
            .trim_end();
        let owner = before.rsplit(|it: char| !it.is_alphanumeric() && it != '_').next()?;
        let [holder] = &program.lookup(&self.at.into(), owner, Want::Type).decls[..] else {
            return None;
        };
        let holder = Some(program.type_of(holder))
            .filter(|it| program.is_plain_data(it) && program.is_sound())?;
        let found = program.member(&holder, &self.decl.name.text, Want::Anything);
        let Some(member) =
            found.decls.first().filter(|it| program.decl(it.decl).has_modifier("static"))
        else {
            return Some("is no static member of that struct");
        };
        let declared = program.type_of(member);
        (declared.scalar().and(self.ty.scalar()).is_some() && declared != self.ty)
            .then_some("has another type in its struct")
    }

    fn of_bit_field(&self) -> Option<&'static str> {
        let width = self.program.evaluate(self.body, self.variable.bit_width?, &[]);
        Some(if !self.program.dialect().modules.is_hlsl_2021 {
            "is a bit field, which needs HLSL 2021"
        } else if self.has("static") || self.variable.semantic.is_some() {
            "is a bit field, so it cannot be `static` or have a semantic"
        } else if !self.variable.dimensions.is_empty()
            || self.body.type_of(self.variable.bit_width?).scalar()?.is_float()
        {
            "is a bit field, so it must be one integer with a whole width"
        } else if !width?.is_true() && !self.decl.name.text.is_empty() {
            "has no bits, so it cannot have a name"
        } else {
            return None;
        })
    }

    fn of_subobject(&self) -> Option<&'static str> {
        let Type::Builtin(row, _) = self.ty.innermost() else { return None };
        row.has_role(Role::Subobject).then_some(())?;
        if self.ty != *self.ty.innermost() {
            return self
                .variable
                .initializer
                .map(|_| "is an array of subobjects, and takes no values");
        }
        let value = self.variable.initializer.map(|it| &self.program.item(self.at.item)[it].kind);
        let Some(ExprKind::List(values)) =
            value.filter(|_| self.program.is_global_variable(self.at))
        else {
            return Some("is a subobject, so it must be a global with a list of values");
        };
        let wanted = Vec::from_iter(row.conditions.words("takes"));
        let is_refused = |(&value, word): (&ExprId, &&str)| {
            let given = self.body.type_of(value);
            match *word {
                "name" | "names" | "signature" => given.scalar().is_some(),
                _ => *given == Type::String,
            }
        };
        if values.iter().any(|&it| {
            self.body.type_of(it).scalar().is_some()
                && self.program.is_run_time(self.body, it, self.at)
        }) {
            return Some("is a subobject, so its values must be constants");
        } else if wanted == ["signature"] && values.iter().any(|&it| self.text_of(it) == "\"\"") {
            return Some("needs a root signature, and has an empty string");
        } else if values.len() != wanted.len() {
            return Some("has the wrong number of values for its kind of subobject");
        }
        values
            .iter()
            .zip(&wanted)
            .any(is_refused)
            .then_some("has a string for a number, or the reverse")
    }

    fn of_words(&self) -> Option<&'static str> {
        of_words(self.program, self.at, &self.ty).or_else(|| self.of_packing())
    }
}

/// Words that suit only some types.
pub fn of_words(program: &Program, at: DeclRef, ty: &Type) -> Option<&'static str> {
    let (ty, has) = (ty.innermost(), |word| program.decl(at).has_modifier(word));
    let is_other = ty.is_object() || ty.declaration().is_some();
    let is_unwritable = ty.has_role(Role::ReadOnly)
        || ty.has_role(Role::Sampler)
        || program.is_plain_data(ty)
        || *ty == Type::Void;
    Some(
        if (has("row_major") || has("column_major"))
            && (is_other || matches!(ty, Type::Scalar(_) | Type::Vector(..)))
        {
            "is no matrix, so it has no order of rows and columns"
        } else if (has("unorm") || has("snorm"))
            && (is_other || ty.scalar().is_some_and(|it| !it.is_float()))
        {
            "must be a float to be normalised"
        } else if (has("globallycoherent") || has("reordercoherent")) && is_unwritable {
            "cannot be coherent; only a resource that can be written is"
        } else if (has("row_major") || has("column_major")) && has_other_order(program, at) {
            "has a type whose alias gives it the other order of rows and columns"
        } else {
            return None;
        },
    )
}

fn has_other_order(program: &Program, at: DeclRef) -> bool {
    let other =
        if program.decl(at).has_modifier("row_major") { "column_major" } else { "row_major" };
    let alias = program.decl(at).as_variable().and_then(|it| program.body(at)?.referent(it.ty?));
    alias.is_some_and(|it| program.decl(it).has_modifier(other))
}
