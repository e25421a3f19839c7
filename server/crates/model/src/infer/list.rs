//! Lists in braces.

use stagelight_platform::{Constructors, Role};
use stagelight_syntax::ast::{ExprId, ExprKind};

use super::Inference;
use super::call::CallSite;
use crate::{Answer, Expectation, Length, Misfit, Type, Want};

impl Inference<'_> {
    pub(super) fn list(&mut self, id: ExprId, elements: &[ExprId], ty: &Type) {
        let fit = match self.program.dialect().typing.constructors {
            Constructors::Consuming
                if elements.is_empty() && self.program.may_enable("GL_EXT_null_initializer") =>
            {
                Ok(())
            }
            Constructors::Consuming => self.fill_parts(ty, elements),
            Constructors::Flat => {
                let mut leaves = Vec::new();
                self.leaves(elements, &mut leaves);
                self.flatten(ty, &leaves)
            }
            Constructors::Overloaded => self.read_all(id, elements, ty),
        };
        self.judge_construction(id, ty, fit);
    }

    pub(super) fn is_list(&self, id: ExprId) -> bool {
        matches!(self.item[id].kind, ExprKind::List(_))
    }

    /// A list that is an argument is walked before the call says what it makes.
    fn infer_once(&mut self, elements: &[ExprId]) {
        for &element in elements {
            if self.body.exprs.get(element).is_none() {
                self.expr(element);
            }
        }
    }

    fn leaves(&mut self, elements: &[ExprId], leaves: &mut Vec<Type>) {
        for &element in elements {
            match &self.item[element].kind {
                ExprKind::List(inner) => {
                    self.leaves(inner, leaves);
                    self.record(element, Type::Unknown, false);
                }
                _ => leaves.push(self.operand(element)),
            }
        }
    }

    /// Slang calls a constructor if the type declares one. Otherwise it fills the parts in turn, and
    /// what is left with zeroes.
    fn read_all(&mut self, id: ExprId, elements: &[ExprId], ty: &Type) -> Result<(), Misfit> {
        let program = self.program;
        let constructors = program.member(ty, "__init", Want::Callable);
        if ty.declaration().is_some() && !constructors.decls.is_empty() {
            self.infer_once(elements);
            let site = CallSite { expr: id, span: self.item[id].span, arguments: elements };
            match elements.is_empty() {
                true => drop(self.call_found(&constructors, site)),
                false => self.call_constructor(ty, &constructors, site),
            }
            return Ok(());
        }
        let is_modern = program.module_header(self.scope.decl).language >= Some(2026);
        if elements.is_empty()
            && (self.lacks_default(ty)
                || ty.has_role(Role::SampledImage)
                || ty.has_role(Role::StructuredBuffer)
                || is_modern && program.is_interface(ty))
        {
            return Err(Misfit::Arguments(Vec::new()));
        }
        for &element in elements {
            if !self.is_list(element) {
                self.infer_once(&[element]);
                self.ensure_value(element);
            }
        }
        if !program.has_open_fields(ty) || self.lacks_default(ty) {
            self.count_members(ty, elements)?;
        }
        let is_flat = !elements.iter().any(|&it| self.is_list(it) || self.is_expansion(it));
        if is_flat && ty.has_role(Role::DifferentialPair) {
            return self.fill_pair(ty, elements);
        }
        if elements.len() > 1 && self.has_generic_length(ty) {
            return Err(Misfit::Arguments(
                self.arguments(elements).into_iter().map(|it| it.ty).collect(),
            ));
        }
        if elements.len() > 1
            && (matches!(ty, Type::Pointer(_))
                || ty.has_role(Role::Optional)
                    && ty.held().is_some_and(|it| matches!(it, Type::Scalar(_))))
        {
            return Err(Misfit::Count { given: elements.len(), wanted: 1 });
        }
        if !elements.is_empty()
            && self.is_rigid(ty)
            && constructors.is_empty()
            && elements.iter().all(|&it| self.refuses_rigidly(self.body.type_of(it), ty))
        {
            return Err(Misfit::Arguments(
                self.arguments(elements).into_iter().map(|it| it.ty).collect(),
            ));
        }
        if (program.is_interface(ty) || ty.has_role(Role::SampledImage))
            && elements.iter().any(|&it| self.body.type_of(it).scalar().is_some())
        {
            return Err(Misfit::Arguments(
                self.arguments(elements).into_iter().map(|it| it.ty).collect(),
            ));
        }
        // A vector may be made of shorter ones. A scalar beside a `float2` is repeated, with a warning.
        let counts = elements.iter().map(|&it| self.body.type_of(it).components());
        if let (Type::Vector(..), Some(total)) = (ty, counts.sum::<Option<u32>>())
            && (Some(total) == ty.components() || (elements.len(), total) == (2, 3))
            && Some(total) <= ty.components()
        {
            return Ok(());
        }
        let mut rest = elements;
        let is_known = self.read_parts(ty, &mut rest, 0);
        for &element in rest {
            if self.is_list(element) {
                self.infer_once(&[element]);
            }
        }
        match rest.len() {
            left @ 1.. if is_known => {
                Err(Misfit::Count { given: elements.len(), wanted: elements.len() - left })
            }
            _ => Ok(()),
        }
    }

    fn has_generic_length(&self, ty: &Type) -> bool {
        matches!(ty, Type::Builtin(row, all) if matches!(row.path, "vector" | "matrix") && all.get(1).is_some_and(|it| self.are_distinct(it, &Type::Value(1)) && it.is_open()))
    }

    /// Takes the values for the parts of `ty` off `rest`. Returns whether it could tell how many.
    fn read_parts(&mut self, ty: &Type, rest: &mut &[ExprId], depth: u32) -> bool {
        const DEEPEST: u32 = 16;
        let program = self.program;
        let repeated = |count: usize| {
            let part = (ty.element().unwrap_or_default(), Expectation::Part(ty.clone()));
            vec![part; count.min(rest.len())]
        };
        let parts = match *ty {
            _ if depth > DEEPEST => return false,
            Type::Scalar(_) => vec![(ty.clone(), Expectation::Part(ty.clone()))],
            Type::Vector(_, count) | Type::Matrix(_, count, _) => repeated(count.into()),
            Type::Array(_, Length::Known(count)) => repeated(count as usize),
            Type::Array(..) => repeated(usize::MAX),
            Type::Builtin(row, ref all)
                if row.has_role(Role::Tuple)
                    && all.len() > 1
                    && all.iter().all(Type::is_settled) =>
            {
                all.iter().map(|it| (it.clone(), Expectation::Part(ty.clone()))).collect()
            }
            Type::Declared(_) if program.is_plain(ty) && program.has_open_fields(ty) => {
                let fields = program.fields(ty).into_iter();
                fields.map(|(field, ty)| (ty, Expectation::Declared(field))).collect()
            }
            _ => return false,
        };
        parts.into_iter().all(|(part, reason)| self.read_part(&part, reason, rest, depth))
    }

    /// A scalar fills a whole vector where a constructor of the outer type takes it so, which the
    /// scalars that follow it do not rule out.
    fn is_spread(&self, following: &[ExprId]) -> bool {
        following.first().is_some_and(|&it| !matches!(self.body.type_of(it), Type::Scalar(_)))
    }

    fn read_part(
        &mut self,
        ty: &Type,
        reason: Expectation,
        rest: &mut &[ExprId],
        depth: u32,
    ) -> bool {
        let Some((&first, others)) = rest.split_first() else { return true };
        let given = self.body.type_of(first).clone();
        let is_whole = self.is_list(first)
            || matches!(ty, Type::Scalar(_))
            || ty.is_resource()
            || self.program.is_interface(ty) && self.program.is_plain_data(&given)
            || given.scalar().is_none() && self.program.is_convertible(&given, ty) == Answer::Yes
            || given.scalar().is_some()
                && matches!(ty, Type::Vector(..))
                && (given.components() > Some(1) || self.is_spread(others))
            || matches!((&given, ty), (Type::Matrix(..), Type::Matrix(..)));
        if is_whole {
            *rest = others;
            self.expect(first, ty, reason);
            return true;
        }
        !given.is_open()
            && self.program.lacks_member(ty, "__init")
            && self.read_parts(ty, rest, depth + 1)
    }
}
