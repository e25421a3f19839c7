//! What slangc asks of variables.

use stagelight_analysis::derivatives::carries;
use stagelight_model::Length;
use stagelight_syntax::ast::{AggregateKind, BinaryOperator};

use super::slang_members::depends_on_itself;
use super::variables::Subject;
use crate::prelude::*;

impl Subject<'_> {
    pub fn in_slang(&self) -> Option<&'static str> {
        let is_global =
            self.program.is_global_variable(self.at) && !self.program.catalogue.is_extended();
        let of_place = if is_global { self.of_global() } else { self.of_member() };
        of_place
            .or_else(|| self.of_spelling())
            .or_else(|| self.of_specialization())
            .or_else(|| self.of_shape())
            .or_else(|| self.of_contents())
    }

    fn of_spelling(&self) -> Option<&'static str> {
        let item = self.program.item(self.at.item);
        let is_pointer =
            self.variable.ty.is_some_and(|it| matches!(item[it].kind, ExprKind::Pointer(_)));
        let is_bare = self.variable.ty.is_none() && self.variable.initializer.is_none();
        let is_at_top = self.program.parent(self.at).is_none();
        let is_pack = || match self.ty {
            Type::Generic(at) => self.program.decl(at).is_pack(),
            _ => self.has("expand"),
        };
        Some(
            if self
                .decl
                .name
                .text
                .strip_prefix("operator")
                .is_some_and(|it| it.starts_with(|it: char| it.is_ascii_punctuation() && it != '_'))
            {
                "is an operator's name, which only a function can have"
            } else if is_pointer && self.has("const") && !self.has("static") {
                "cannot be a `const` pointer in C's style; write `Ptr<T, Access.Read>`"
            } else if self.variable.ty.is_none()
                && self
                    .variable
                    .initializer
                    .is_some_and(|it| matches!(item[it].kind, ExprKind::List(_)))
            {
                "needs a type, since a list has none"
            } else if self.variable.annotations.is_empty()
                && self.variable.semantic.is_none()
                && self
                    .program
                    .parent(self.at)
                    .is_some_and(|it| self.program.decl(it).attribute("raypayload").is_some())
            {
                "is in a `[raypayload]`, so it needs `read(…)` or `write(…)`"
            } else if is_bare && (is_at_top || self.holder.is_some()) {
                "needs a type or a value"
            } else if self.lacks_constant_value() {
                "is a constant, so it needs a value"
            } else if matches!(self.ty, Type::Pointer(_))
                && (self.has("globallycoherent") || self.has("coherent"))
            {
                "is a pointer, and cannot be coherent; use `loadCoherent` and `storeCoherent`"
            } else if matches!(&self.ty, Type::Pointer(target) if self.program.is_class(target)) {
                "cannot point to a class; use `NativeRef`"
            } else if !self.is_parameter
                && matches!(self.ty, Type::Generic(_))
                && is_pack()
                && self.variable.ty.is_some()
            {
                "cannot have a pack as its type; use a `Tuple`"
            } else if self.variable.bit_width.is_some() && self.ty == Type::BOOL {
                "is a bit field, so it must be an integer"
            } else if self.is_parameter
                && self.ty.scalar().is_some()
                && (self.has("readonly") || self.has("writeonly"))
            {
                "is no image, so it takes no memory qualifier"
            } else if self.has_unknown_stage() {
                "can be read and written only by `caller`, `anyhit`, `closesthit` and `miss`"
            } else if self.has("volatile")
                && self.program.module_header(self.at).language >= Some(2026)
                && !self.program.catalogue.is_extended()
            {
                "cannot be `volatile` from Slang 2026"
            } else if self.variable.dimensions.iter().flatten().any(|&it| {
                self.body.referent(it).is_some()
                    && self.body.type_of(it).scalar().is_some_and(|it| it.is_float())
            }) {
                "needs an integer as its length"
            } else if self.variable.bit_width.is_some() && self.has("static") {
                "is a bit field, and cannot be `static`"
            } else if matches!(&self.ty, Type::Array(element, _) if matches!(**element, Type::Array(_, Length::Unsized)))
                || self.variable.dimensions.iter().skip(1).any(Option::is_none)
            {
                "needs a length for each inner array"
            } else if ["vertices", "indices", "primitives"].iter().any(|it| self.has(it))
                && self.is_parameter
                && self.program.is_plain_data(&self.ty)
            {
                "is a mesh's output, so it must be an array"
            } else if self.has("static")
                && !self.decl.is_local
                && self.variable.initializer.is_some()
                && (self.has("const") || self.variable.ty.is_none())
                && !is_at_top
                && depends_on_itself(self.program, self.at)
                && self
                    .program
                    .ancestors(self.at)
                    .all(|it| self.program.decl(it).generics.is_empty())
            {
                "cannot depend on itself"
            } else if self.has("private")
                && self.program.is_global_variable(self.at)
                && self.holder.is_none_or(|it| it == AggregateKind::Namespace)
            {
                "is no member of a type, and cannot be `private`"
            } else if self.decl.attribute("DerivativeMember").is_some() && self.holder.is_none() {
                "is no field, and cannot have a `[DerivativeMember]`"
            } else if self.is_parameter && (self.has("out") || self.has("inout")) && is_pack() {
                "is a pack, and cannot be an output"
            } else if self.has("__constref")
                && self.is_parameter
                && is_differentiated(self.program, self.at)
            {
                "has a derivative, and cannot be `__constref`"
            } else {
                return None;
            },
        )
    }

    fn lacks_constant_value(&self) -> bool {
        self.has("static")
            && self.has("const")
            && self.variable.initializer.is_none()
            && !self.is_linked()
            && self.holder != Some(AggregateKind::Interface)
            && !self.program.catalogue.is_extended()
    }

    fn is_linked(&self) -> bool {
        ["extern", "export", "__extern_cpp"].iter().any(|it| self.has(it))
            || !self.decl.attributes.is_empty()
            || !self.decl.layout.is_empty()
    }

    fn has_unknown_stage(&self) -> bool {
        let item = self.program.item(self.at.item);
        let accesses = self
            .variable
            .annotations
            .iter()
            .filter(|it| matches!(&*it.name.text, "read" | "write"));
        accesses.flat_map(|it| &it.arguments).any(|&it| {
            !matches!(item.slice(item[it].span), "caller" | "anyhit" | "closesthit" | "miss")
        })
    }

    /// An array with no length, or a struct that ends in one.
    fn is_endless(&self) -> bool {
        let is_endless =
            |it: &Type| matches!(it, Type::Array(_, Length::Unsized)) && !it.is_resource();
        self.variable.initializer.is_none() && self.program.holds(&self.ty, is_endless)
    }

    fn of_global(&self) -> Option<&'static str> {
        let has_value = self.variable.initializer.is_some();
        let (is_static, is_const, is_linked) =
            (self.has("static"), self.has("const"), self.is_linked());
        let is_outermost = self.holder.is_none_or(|it| it == AggregateKind::Namespace);
        let is_number = self.ty.innermost().scalar().is_some();
        Some(
            if has_value
                && is_const
                && !is_static
                && !self.has("uniform")
                && !is_linked
                && is_outermost
            {
                "is a constant outside a function, so it must be `static const`"
            } else if is_static
                && is_const
                && (is_number && self.is_computed() || self.is_run_time())
            {
                "needs a constant as its value"
            } else if is_static && is_const && depends_on_itself(self.program, self.at) {
                "cannot depend on itself"
            } else if is_static && is_const && self.divides_by_zero() {
                "is divided by zero"
            } else if has_value && self.has("groupshared") {
                "is `groupshared`, and cannot have an initializer"
            } else if is_static && !is_const && self.program.holds(&self.ty, Type::is_resource) {
                "holds a resource, and cannot be `static`"
            } else if is_static != is_const && (self.has("export") || self.has("extern")) {
                "is linked, so it must be `static const`"
            } else if self.program.has_attribute(self.decl, Role::PushConstant)
                && self.program.has_attribute(self.decl, Role::SpecializationConstant)
            {
                "cannot be both pushed and specialised"
            } else if is_static && self.program.has_attribute(self.decl, Role::PushConstant) {
                "is pushed, and cannot be `static`"
            } else {
                return None;
            },
        )
    }

    /// Whether its value names a global that is no constant, or calls a function of the program.
    fn is_run_time(&self) -> bool {
        let (program, item) = (self.program, self.program.item(self.at.item));
        let Some(value) = self.variable.initializer else { return false };
        let varies = |&expr: &ExprId| {
            matches!(item[expr].kind, ExprKind::Name(_))
                && self.body.referent(expr).is_some_and(|it| {
                    program.is_global_variable(it) && !program.decl(it).has_modifier("const")
                })
        };
        let mut parts = self.body.exprs().filter(|&it| item[value].span.contains(item[it].span));
        program.calls_function(self.body, value)
            || !item.slice(item[value].span).contains("of(") && parts.any(|it| varies(&it))
    }

    fn divides_by_zero(&self) -> bool {
        let value = self.variable.initializer.map(|it| &self.program.item(self.at.item)[it].kind);
        let Some(&ExprKind::Binary {
            operator: BinaryOperator::Divide | BinaryOperator::Remainder,
            right,
            ..
        }) = value
        else {
            return false;
        };
        matches!(self.ty, Type::Scalar(it) if it.is_integer())
            && self.program.evaluate(self.body, right, &[]).and_then(|it| it.as_integer())
                == Some(0)
    }

    fn of_member(&self) -> Option<&'static str> {
        let has_value = self.variable.initializer.is_some();
        let is_last = || {
            self.program
                .parent(self.at)
                .and_then(|it| self.program.fields(&self.program.type_of(&it.into())).pop())
                .is_none_or(|it| it.0 == self.at)
        };
        Some(match self.holder? {
            AggregateKind::Interface if has_value => "is a requirement, and cannot have a value",
            AggregateKind::Interface if !self.has("static") || !self.has("const") => {
                "is in an interface, so it must be `static const` or a `property`"
            }
            AggregateKind::Interface if self.ty.scalar().is_some_and(|it| it.is_float()) => {
                "is a requirement, so it must be an integer or a `bool`"
            }
            AggregateKind::Extension { .. } if !self.has("static") && !self.has("extern") => {
                "is a field, which an extension cannot add"
            }
            AggregateKind::Struct if !self.has("static") && self.is_endless() && !is_last() => {
                "has no length, so it must be the last field"
            }
            AggregateKind::Struct if !self.has("static") => {
                return super::slang_types::field_fault(
                    self.program,
                    self.program.parent(self.at)?,
                    &self.ty,
                );
            }
            _ => return None,
        })
    }

    fn of_shape(&self) -> Option<&'static str> {
        let (program, variable) = (self.program, self.variable);
        let is_endless =
            |it: &Type| matches!(it, Type::Array(_, Length::Unsized)) && !it.is_resource();
        let is_declared = || program.item(self.at.item).slice(self.decl.span).ends_with(';');
        Some(
            if (self.is_plain_local()
                || self.has("static") && !self.is_linked()
                || self.is_parameter && self.ty.declaration().is_some())
                && self.is_endless()
            {
                "needs a length"
            } else if matches!(self.holder, Some(AggregateKind::Block { .. }))
                && !program.catalogue.is_extended()
                && is_endless(&self.ty)
            {
                "is in a constant buffer, so it needs a length"
            } else if variable.ty.is_none()
                && variable.initializer.is_none()
                && self.is_plain_local()
                && is_declared()
            {
                "needs a type or a value"
            } else if !self.is_parameter
                && matches!(self.ty, Type::Array(..))
                && program.holds(&self.ty, |it| it.has_role(Role::ParameterBlock))
            {
                "cannot be an array of parameter blocks"
            } else {
                return None;
            },
        )
    }
}

fn is_differentiated(program: &Program, parameter: DeclRef) -> bool {
    carries(program, parameter)
        && program
            .parent(parameter)
            .is_some_and(|it| program.has_attribute(program.decl(it), Role::Differentiable))
}
