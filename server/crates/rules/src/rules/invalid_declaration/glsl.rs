//! What glslang asks of variables.

use stagelight_analysis::glsl::declared::{Declared, Position, is_es};

use stagelight_model::Length;

use super::arrays::length_fault;
use super::variables::Subject;
use crate::prelude::*;
use crate::rules::invalid_generics::cooperative::parameter;

pub fn is_builtin_function(program: &Program, name: &str) -> bool {
    program.glsl_version().is_some_and(|it| it.number >= 300)
        && program.settings().is_described()
        && program
            .catalogue
            .named(name)
            .any(|row| row.kind == RowKind::Function && row.conditions.needs.is_none())
}

impl Subject<'_> {
    fn has_no_length(&self, value: ExprId) -> bool {
        match &self.program.item(self.at.item)[value].kind {
            ExprKind::List(elements) => elements.is_empty(),
            ExprKind::Name(_) | ExprKind::Member { .. } => {
                matches!(self.body.type_of(value), Type::Array(_, Length::Unsized))
            }
            _ => false,
        }
    }

    fn names_block(&self) -> bool {
        let block =
            self.variable.ty.and_then(|it| Declared::of(self.program, self.body.referent(it)?));
        block.is_some_and(|it| {
            it.position == Position::Block
                && !it.is_reference()
                && !it.has_layout("buffer_type")
                && !it.has_layout("descriptor_heap")
        })
    }

    pub fn in_glsl(&self) -> Option<&'static str> {
        use Position::*;
        let (program, it) = (self.program, Declared::of(self.program, self.at)?);
        let has_value = self.variable.initializer.is_some();
        let is_last = || {
            program.parent(self.at).and_then(|block| program.children(block).last())
                == Some(self.at)
        };
        let is_list = self
            .variable
            .initializer
            .is_some_and(|it| matches!(program.item(self.at.item)[it].kind, ExprKind::List(_)));
        let is_attachment = matches!(self.ty.innermost(), Type::Builtin(row, _) if row.has_role(Role::InputAttachment));
        Some(match it.position {
            Global | Local if it.storage == "const" && !has_value => {
                "is `const`, so it needs a value"
            }
            Global if has_value && it.storage == "uniform" && is_es(program) => {
                "is a uniform, which has no initializer in GLSL ES"
            }
            Global
                if has_value
                    && !matches!(it.storage, "" | "const" | "uniform")
                    && !(it.storage == "shared" && is_list) =>
            {
                "cannot have an initializer"
            }
            Global if matches!(it.storage, "const" | "uniform") && self.is_computed() => {
                "needs a constant as its value"
            }
            Member | Field if has_value => "is a member, and cannot have an initializer",
            _ if !has_value
                && self.variable.dimensions.iter().skip(1).any(Option::is_none)
                && !it.has("perviewNV")
                && !it.is_builtin() =>
            {
                "may leave out only its first length"
            }
            Global | Local
                if is_list
                    && matches!(self.ty, Type::Scalar(_))
                    && !program.may_enable("GL_EXT_null_initializer") =>
            {
                "is a scalar, and takes no list"
            }
            Global | Local
                if matches!(self.variable.dimensions[..], [None])
                    && self.variable.initializer.is_some_and(|it| self.has_no_length(it)) =>
            {
                "takes its length from a value that has none"
            }
            Global | Local | Parameter | Field if self.names_block() => {
                "cannot have a block's name as its type"
            }
            Parameter
                if self.ty == Type::Void
                    && program.parameters(program.parent(self.at)?).len() > 1 =>
            {
                "cannot be `void` beside other parameters"
            }
            Global if is_es(program) && is_builtin_function(program, &self.decl.name.text) => {
                "is the name of a built-in function, which GLSL ES keeps"
            }
            Field | Parameter
                if self.is_unsized()
                    && !program.may_enable("GL_EXT_cooperative_matrix")
                    && !program.may_enable("GL_NV_cooperative_matrix2") =>
            {
                "needs a length"
            }
            Member
                if self.is_unsized()
                    && (it.storage == "uniform" || it.storage == "buffer" && !is_last())
                    && is_es(program) =>
            {
                "needs a length, unless it is the buffer's last member"
            }
            Global | Local
                if self.is_unsized()
                    && is_es(program)
                    && !it.is_arrayed()
                    && !it.is_builtin()
                    && (!self.ty.is_resource()
                        || !program.may_enable("GL_EXT_nonuniform_qualifier")) =>
            {
                "needs a length in GLSL ES"
            }
            Global
                if is_attachment
                    && !it.has_layout("input_attachment_index")
                    && it.storage == "uniform"
                    && !program.may_enable("GL_EXT_optional_input_attachment_index") =>
            {
                "needs `layout(input_attachment_index = …)`"
            }
            Global
                if it.ty.innermost().has_role(Role::Counter)
                    && it.storage == "uniform"
                    && !it.has_layout("binding") =>
            {
                "needs `layout(binding = …)`"
            }
            Global
                if it.ty.innermost().has_role(Role::Counter)
                    && it.layout_value("offset").is_some_and(|it| it % 4 != 0) =>
            {
                "needs an offset that is a multiple of 4"
            }
            Global if self.is_unsized() && it.ty.innermost().has_role(Role::Counter) => {
                "needs a length"
            }
            Global | Local
                if it.storage != "uniform" && parameter(self.ty.innermost(), "rank").is_some() =>
            {
                "is a tensor, so it must be a `uniform`"
            }
            Local if has_value && self.ty.has_role(Role::Unassignable) => {
                "cannot have an initializer"
            }
            Local if it.storage == "const" && it.is_reference() => {
                "is a buffer reference, and cannot be `const`"
            }
            _ => return length_fault(&it),
        })
    }
}
