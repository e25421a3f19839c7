//! What DXC asks of variables.

use std::ops::Range;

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
        let is_member = self.holder.is_some_and(|it| it != AggregateKind::Namespace);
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
            } else if (is_local || is_member && !self.has("static"))
                && self.is_unsized()
                && !self.ty.is_resource()
            {
                "needs a length"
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

    fn of_bit_field(&self) -> Option<&'static str> {
        let width = self.program.evaluate(self.body, self.variable.bit_width?, &[]);
        Some(if !self.program.dialect().modules.is_hlsl_2021 {
            "is a bit field, which needs HLSL 2021"
        } else if self.has("static") || self.variable.semantic.is_some() {
            "is a bit field, so it cannot be `static` or have a semantic"
        } else if !width?.is_true() && !self.decl.name.text.is_empty() {
            "has no bits, so it cannot have a name"
        } else {
            return None;
        })
    }

    fn of_subobject(&self) -> Option<&'static str> {
        let Type::Builtin(row, _) = self.ty else { return None };
        row.has_role(Role::Subobject).then_some(())?;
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
        if values.len() != wanted.len() {
            return Some("has the wrong number of values for its kind of subobject");
        }
        values
            .iter()
            .zip(&wanted)
            .any(is_refused)
            .then_some("has a string for a number, or the reverse")
    }

    /// Words that suit only some types.
    fn of_words(&self) -> Option<&'static str> {
        let ty = self.ty.innermost();
        let is_texture = ty.has_role(Role::ReadOnly) || ty.scalar().is_some();
        Some(
            if (self.has("row_major") || self.has("column_major"))
                && matches!(ty, Type::Scalar(_) | Type::Vector(..))
            {
                "is no matrix, so it has no order of rows and columns"
            } else if (self.has("unorm") || self.has("snorm"))
                && ty.scalar().is_some_and(|it| !it.is_float())
            {
                "must be a float to be normalised"
            } else if self.has("globallycoherent") && is_texture {
                "cannot be `globallycoherent`; only a resource that can be written is"
            } else {
                return self.of_packing();
            },
        )
    }

    /// The components of a `cbuffer` that a `packoffset` gives to a scalar or a vector.
    fn packed_range(&self, at: DeclRef) -> Option<Range<u32>> {
        let (program, item) = (self.program, self.program.item(at.item));
        let packing = program
            .decl(at)
            .as_variable()?
            .annotations
            .iter()
            .rfind(|it| it.name.text == "packoffset")?;
        let written =
            item.slice(item[*packing.arguments.first()?].span).strip_prefix(['c', 'C'])?;
        let (register, component) = written.split_once('.').unwrap_or((written, "x"));
        let start = register.parse::<u32>().ok()?.checked_mul(4)? + "xyzw".find(component)? as u32;
        let ty = program.type_of(&at.into());
        let is_plain = matches!(ty, Type::Scalar(it) | Type::Vector(it, _) if it.bits() == 32);
        is_plain.then_some(start..start.checked_add(ty.components()?)?)
    }

    fn of_packing(&self) -> Option<&'static str> {
        let own = self.packed_range(self.at)?;
        let earlier =
            self.program.children(self.program.parent(self.at)?).take_while(|&it| it != self.at);
        if own.start / 4 != (own.end - 1) / 4 {
            return Some("does not fit into the rest of its register");
        }
        let mut others = earlier.filter_map(|it| self.packed_range(it));
        others
            .any(|it| it.start < own.end && own.start < it.end)
            .then_some("overlaps an earlier member")
    }

    /// What DXC cannot write as SPIR-V.
    pub fn on_vulkan(&self) -> Option<&'static str> {
        let (program, ty) = (self.program, self.ty.innermost());
        let has = |name| self.decl.attribute(name).is_some();
        let is_uniform =
            program.is_global_variable(self.at) && !self.has("static") && !self.has("groupshared");
        let is_builtin = has("vk::ext_builtin_input") || has("vk::ext_builtin_output");
        let is_struct = is_uniform && ty.declaration().is_some();
        let is_buffer =
            |it: &Type| it.has_role(Role::StorageBuffer) || it.has_role(Role::ConstantBuffer);
        let is_counted = ty.has_role(Role::StructuredBuffer) && !ty.has_role(Role::ReadOnly);
        Some(
            if has("vk::push_constant")
                && (ty.scalar().is_some() || ty.has_role(Role::BufferPointer) || self.ty != *ty)
            {
                "must be a struct to be pushed"
            } else if self.ty.has_role(Role::BufferPointer)
                && self.is_plain_local()
                && self.variable.initializer.is_none()
            {
                "is a pointer, which has no default, so it needs a value"
            } else if program.has_attribute(self.decl, Role::SpecializationConstant)
                && self.is_computed()
            {
                "is a specialisation constant, so it needs a constant as its value"
            } else if has("vk::image_format") && ty.scalar().is_some() {
                "is no image, so it has no format"
            } else if program.has_attribute(self.decl, Role::ShaderRecord)
                && !ty.is_open()
                && !ty.has_role(Role::ConstantBuffer)
            {
                "must be a `ConstantBuffer` to be a shader record"
            } else if has("vk::binding") && ty.scalar().is_some() && self.holder.is_none() {
                "goes into `$Globals`, so it has no binding of its own"
            } else if has("vk::counter_binding") && ty.is_resource() && !is_counted {
                "has no counter to bind"
            } else if has("vk::input_attachment_index")
                && ty.is_resource()
                && !ty.has_role(Role::InputAttachment)
            {
                "is no `SubpassInput`, so it has no attachment"
            } else if is_builtin
                && (!self.has("static") || has("vk::ext_builtin_input") && !self.has("const"))
            {
                "is a built-in, so it must be `static`, and `const` too if it is an input"
            } else if is_struct && program.holds(ty, is_buffer) {
                "is a global struct, and cannot hold a buffer"
            } else if is_struct
                && program.holds(ty, Type::is_resource)
                && program.holds(ty, |it| it.scalar().is_some())
            {
                "is a global struct, and cannot hold both resources and numbers"
            } else if is_uniform && is_counted && matches!(self.ty.element(), Some(Type::Array(..)))
            {
                "has a counter, so it cannot be an array of arrays"
            } else if ty.has_role(Role::InputAttachment)
                && self.has("static")
                && self.variable.initializer.is_none()
                && has("vk::input_attachment_index")
            {
                "is an attachment, and cannot be `static`"
            } else if *ty == Type::String && self.variable.initializer.is_none() {
                "needs a value"
            } else if program.has_attribute(self.decl, Role::SpecializationConstant)
                && ty.scalar().is_some_and(|it| it.bits() != 32)
            {
                "is a specialisation constant, so it must have 32 bits"
            } else {
                return self.of_image_format();
            },
        )
    }

    /// Formats end in `i` and `ui` as their integers do.
    fn of_image_format(&self) -> Option<&'static str> {
        let format =
            self.program.attribute_text(self.at, self.decl.attribute("vk::image_format")?)?;
        let scalar = self.ty.innermost().held()?.scalar()?;
        let is_known = format.starts_with('r');
        let fits = match format.ends_with('i') {
            true if self.ty.innermost().has_role(Role::ReadOnly) => scalar.is_integer(),
            true => scalar.is_integer() && scalar.is_unsigned() == format.ends_with("ui"),
            false => scalar.is_float(),
        };
        (is_known && !fits).then_some("holds another kind of number than its format does")
    }
}
