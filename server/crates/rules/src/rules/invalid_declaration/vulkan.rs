//! What DXC cannot write as SPIR-V.

use super::variables::Subject;
use crate::prelude::*;

impl Subject<'_> {
    pub fn on_vulkan(&self) -> Option<&'static str> {
        let (program, ty) = (self.program, self.ty.innermost());
        let has = |name| self.decl.attribute(name).is_some();
        let is_uniform =
            program.is_global_variable(self.at) && !self.has("static") && !self.has("groupshared");
        let is_builtin = has("vk::ext_builtin_input") || has("vk::ext_builtin_output");
        let is_struct = is_uniform && ty.declaration().is_some() && self.holder.is_none();
        let is_buffer =
            |it: &Type| it.has_role(Role::StorageBuffer) || it.has_role(Role::ConstantBuffer);
        let is_counted = ty.has_role(Role::StructuredBuffer) && !ty.has_role(Role::ReadOnly);
        Some(
            if has("vk::push_constant")
                && (ty.scalar().is_some()
                    || ty.has_role(Role::BufferPointer)
                    || self.ty != *ty
                    || ty.is_resource() && !ty.has_role(Role::ConstantBuffer))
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
            } else if has("vk::image_format")
                && (ty.scalar().is_some() || is_buffer(ty) || ty.has_role(Role::Sampler))
            {
                "is no image, so it has no format"
            } else if program.has_attribute(self.decl, Role::ShaderRecord)
                && !ty.is_open()
                && !ty.has_role(Role::ConstantBuffer)
            {
                "must be a `ConstantBuffer` to be a shader record"
            } else if has("vk::binding") && ty.scalar().is_some() && self.holder.is_none() {
                "goes into `$Globals`, so it has no binding of its own"
            } else if has("vk::combinedImageSampler")
                && ty.is_settled()
                && !ty.has_role(Role::SampledImage)
            {
                "is no texture or sampler, so it cannot be combined"
            } else if ty.has_role(Role::Feedback) {
                "records feedback, which Vulkan lacks"
            } else if is_uniform && self.is_column_major_of_integers() {
                "is a matrix of integers, so it must be `row_major`"
            } else if has("vk::counter_binding") && ty.is_settled() && !is_counted {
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
            } else if is_builtin && self.is_on_other_side() {
                "is a built-in that is declared for the other direction too"
            } else if self.variable.dimensions.iter().flatten().any(|&it| {
                self.body.referent(it).is_some_and(|it| {
                    program.has_attribute(program.decl(it), Role::SpecializationConstant)
                })
            }) {
                "cannot have a specialisation constant as its length"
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
                return self
                    .of_image_format()
                    .or_else(|| self.of_constant_register())
                    .or_else(|| self.of_shared_offset());
            },
        )
    }

    fn is_on_other_side(&self) -> bool {
        let program = self.program;
        let number = |at: DeclRef, name| {
            program.evaluate(
                program.body(at)?,
                *program.decl(at).attribute(name)?.arguments.first()?,
                &[],
            )
        };
        let mut earlier = program
            .decls_where(|program, at| {
                program
                    .decl(at)
                    .attributes
                    .iter()
                    .any(|it| it.name.text.starts_with("vk::ext_builtin"))
            })
            .take_while(|&it| it != self.at);
        let [input, output] = ["vk::ext_builtin_input", "vk::ext_builtin_output"];
        earlier.any(|other| {
            [(input, output), (output, input)].iter().any(|(own, opposite)| {
                number(self.at, own).is_some_and(|it| number(other, opposite) == Some(it))
            })
        })
    }

    /// A pragma, an option or an alias may change the default.
    fn is_column_major_of_integers(&self) -> bool {
        self.has("column_major")
            && matches!(self.ty.innermost(), Type::Matrix(scalar, 2.., 2..) if !scalar.is_float())
    }

    /// Formats end in `i` and `ui` as their integers do.
    fn of_image_format(&self) -> Option<&'static str> {
        let format =
            self.program.attribute_text(self.at, self.decl.attribute("vk::image_format")?)?;
        let scalar = self.ty.innermost().held()?.scalar()?;
        let is_known = format.starts_with('r');
        let fits = format.contains("64") == (scalar.bits() == 64)
            && match format.ends_with('i') {
                true if self.ty.innermost().has_role(Role::ReadOnly) => scalar.is_integer(),
                true => scalar.is_integer() && scalar.is_unsigned() == format.ends_with("ui"),
                false => scalar.is_float(),
            };
        (is_known && !fits).then_some("holds another kind of number than its format does")
    }
}
