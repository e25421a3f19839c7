//! Subscripts of arrays, vectors, matrices, resources and declared types.

use stagelight_platform::Restrictions;
use stagelight_syntax::ast::ExprId;

use super::Inference;
use super::call::CallSite;
use crate::form::Form;
use crate::{Answer, Expectation, FailureKind, Length, Symbol, Type, Want};

impl Inference<'_> {
    pub(super) fn subscript(&mut self, id: ExprId, base: ExprId, indices: &[ExprId]) -> Type {
        indices.iter().for_each(|&index| drop(self.data(index)));
        if self.names_function(base) {
            self.fail_as_value(base);
        }
        let (program, ty) = (self.program, self.body.type_of(base).clone());
        // A subscript steps through buffer references, if their size is known.
        let is_endless = || {
            program
                .fields(&ty)
                .last()
                .is_some_and(|it| matches!(it.1, Type::Array(_, Length::Unsized)))
        };
        if ty == Type::Unknown || program.is_buffer_reference(&ty) && !is_endless() {
            return ty;
        }
        let mut found = match ty {
            Type::Declared(_) | Type::Builtin(..) | Type::Generic(_) | Type::Associated(_) => {
                program.member(&ty, "operator[]", Want::Callable)
            }
            _ => Default::default(),
        };
        if program.dialect().typing.core_module_adds_members {
            found.decls.extend(program.member(&ty, "__subscript", Want::Anything).decls);
        }
        if let (Some(element), [index]) =
            (ty.element().or_else(|| Some(ty.generic_vector()?.0.clone())), indices)
        {
            if found.decls.is_empty() {
                self.check_index(&ty, *index);
            }
            return element;
        }
        let site = CallSite { expr: id, span: self.item[id].span, arguments: indices };
        if let Some(result) = self.call_checked(&found, site) {
            return result;
        }
        if !found.is_empty()
            && !found.is_partial
            && program.form(&ty).is_some()
            && !indices.iter().any(|&it| self.is_expansion(it))
        {
            let declared = found.decls.into_iter().map(Symbol::Declared);
            let candidates = declared.chain(found.rows.into_iter().map(Symbol::Builtin)).collect();
            self.fail(
                &"operator[]".into(),
                site.span,
                FailureKind::ArgumentCount { given: indices.len(), candidates },
            );
            return Type::Unknown;
        }
        let shown = program.dereferenced(&ty).unwrap_or_else(|| ty.clone());
        if let Some(element) = shown.element() {
            return if indices.len() == 1 { element } else { Type::Unknown };
        }
        // DXC gives a literal's characters.
        let is_text = ty == Type::String && program.restrictions() != Restrictions::Slangc;
        if found.is_empty()
            && self.has_only(&ty, &found)
            && !is_text
            && !(ty.is_open() && program.form(&ty) == Some(Form::Number))
        {
            self.fail_at(base, FailureKind::NotIndexable(ty));
        }
        Type::Unknown
    }

    fn check_index(&mut self, ty: &Type, index: ExprId) {
        let (program, given) = (self.program, self.body.type_of(index).clone());
        let typing = &program.dialect().typing;
        let is_refused = match given.scalar() {
            Some(scalar) if !typing.narrows_scalars => {
                !scalar.is_integer() || given.components() != Some(1)
            }
            // FXC takes a vector's first component.
            Some(_) => {
                given.components() != Some(1) && program.restrictions() != Restrictions::Unlisted
            }
            None => {
                program.is_convertible(&given, &Type::INT) == Answer::No
                    || self.is_never_builtin(&given)
            }
        };
        if is_refused {
            let (expected, reason) = (Type::INT, Expectation::Subscript);
            return self.fail_at(index, FailureKind::Mismatch { value: index, expected, reason });
        }
        self.note_loss_of_float(index);
        let length = match *ty {
            _ if ty.is_resource() && program.restrictions() == Restrictions::Dxc => return,
            Type::Array(_, Length::Known(length)) if length > 0 => i64::from(length),
            Type::Vector(_, length) | Type::Matrix(_, length, _) => length.into(),
            Type::Array(..) if !typing.narrows_scalars => i64::MAX,
            _ => return,
        };
        if program.is_constant(&self.body, index) == Answer::Yes
            && let Some(value) = self.constant(index).and_then(|it| it.as_integer())
            && !(0..length).contains(&value)
        {
            self.fail_at(
                index,
                FailureKind::OutOfBounds { ty: ty.clone(), index: value, guard: self.guard },
            );
        }
    }
}
