//! Constructors and casts.

use stagelight_platform::{Constructors, Restrictions, Role};
use stagelight_syntax::ast::{AggregateKind, ExprId, ExprKind};

use super::Inference;
use super::call::CallSite;
use crate::form::Form;
use crate::{Expectation, FailureKind, Found, Length, Misfit, Scalar, Type, Want};

impl Inference<'_> {
    /// The arguments are inferred. An array takes its length from them.
    pub(super) fn construct(&mut self, ty: Type, site: CallSite) -> Type {
        let program = self.program;
        let constructors = match &ty {
            Type::Builtin(row, _) if !row.signatures.is_empty() => {
                Found { rows: vec![row], receiver: ty.clone(), ..Found::default() }
            }
            _ => program.member(&ty, "__init", Want::Callable),
        };
        for &argument in site.arguments {
            self.ensure_value(argument);
            if ty.scalar().is_some() {
                self.ensure_no_function(argument);
            }
        }
        if !constructors.is_empty() {
            self.call_constructor(&ty, &constructors, site);
            return ty;
        }
        let given: Vec<_> =
            site.arguments.iter().map(|&it| self.body.type_of(it).clone()).collect();
        if site.arguments.iter().any(|&argument| self.is_expansion(argument)) {
            return ty;
        }
        let fit = match (program.dialect().typing.constructors, &given[..]) {
            _ if program.catalogue.is_extended() => Ok(()),
            (Constructors::Consuming, _) if ty.scalar().is_some() => self.consume(&ty, &given),
            (Constructors::Consuming, _) if program.is_buffer_reference(&ty) => self.point(&given),
            (Constructors::Consuming, _) => self.fill_parts(&ty, site.arguments),
            (Constructors::Flat, _) if ty.scalar().is_some() => self.flatten(&ty, &given),
            (Constructors::Flat, [_, _, ..]) if program.is_plain(&ty) => {
                Err(Misfit::Arguments(given.clone()))
            }
            (Constructors::Flat, [])
                if program.is_plain(&ty) && program.restrictions() == Restrictions::Dxc =>
            {
                Err(Misfit::Arguments(Vec::new()))
            }
            (Constructors::Flat, _) => Ok(()),
            (Constructors::Overloaded, [only]) if ty.scalar().is_some() => self.cast_fit(&ty, only),
            (Constructors::Overloaded, _) if ty.scalar().is_some() => {
                self.compose(&ty, site.arguments)
            }
            (Constructors::Overloaded, [only])
                if self.is_rigid(&ty) && self.refuses_rigidly(only, &ty) =>
            {
                Err(Misfit::From(only.clone()))
            }
            (Constructors::Overloaded, [_, _, ..]) if self.is_rigid(&ty) => {
                Err(Misfit::Arguments(given.clone()))
            }
            (Constructors::Overloaded, [only]) if program.is_enum(&ty) => self.cast_fit(&ty, only),
            (Constructors::Overloaded, _) if program.is_enum(&ty) => {
                Err(Misfit::Count { given: given.len(), wanted: 1 })
            }
            (Constructors::Overloaded, _) if ty.has_role(Role::DifferentialPair) => {
                self.fill_pair(&ty, site.arguments)
            }
            (Constructors::Overloaded, [_, _, ..]) if let Some(parts) = listed_parts(&ty) => {
                for (&value, part) in site.arguments.iter().zip(&parts) {
                    self.coerce(value, part, Expectation::Part(ty.clone()));
                }
                if given.len() > parts.len() {
                    Err(Misfit::Count { given: given.len(), wanted: parts.len() })
                } else {
                    Ok(())
                }
            }
            (Constructors::Overloaded, _) => self.fill_fields(&ty, site.arguments),
        };
        self.judge_construction(site.expr, &ty, fit);
        match ty {
            Type::Array(element, Length::Unsized) => {
                Type::Array(element, Length::Known(given.len() as u32))
            }
            ty => ty,
        }
    }

    pub(super) fn cast(&mut self, id: ExprId, written: ExprId, value: ExprId) -> Type {
        // `(a)[i]` and `(a)++` read as casts too, so the word need not be a type.
        let (from, ty) = (self.expr(value), self.expr(written));
        if !self.body.is_type(written) {
            if from != Type::Unknown
                && self.item.slice(self.item[value].span).starts_with(char::is_alphanumeric)
                && self.item.text
                    [self.item[written].span.end as usize..self.item[value].span.start as usize]
                    .trim()
                    == ")"
            {
                self.ensure_type(written);
            }
            return Type::Unknown;
        }
        if self.program.is_plain_data(&ty) && self.program.form(&ty) != Some(Form::Struct) {
            self.ensure_value(value);
            self.ensure_no_function(value);
        }
        if self.program.form(&ty) == Some(Form::Struct) {
            return self.construct(
                ty,
                CallSite { expr: id, span: self.item[written].span, arguments: &[value] },
            );
        }
        let fit = self.cast_fit(&ty, &from);
        self.judge_construction(id, &ty, fit);
        ty
    }

    /// `(float3)(x)` parses as a call, and so does the start of `(float3)(x).yzw`, where the cast
    /// covers more than the call does.
    pub(super) fn cast_of_group(&mut self, ty: Type, site: CallSite) -> Type {
        let rest = self.item.text[self.item[site.expr].span.end as usize..].trim_start();
        if rest.starts_with(['.', '[', '(']) {
            return Type::Unknown;
        }
        if let [value] = *site.arguments {
            let fit = self.cast_fit(&ty, self.body.type_of(value));
            self.judge_construction(site.expr, &ty, fit);
        }
        ty
    }

    pub(super) fn judge_construction(&mut self, id: ExprId, ty: &Type, fit: Result<(), Misfit>) {
        if let Err(misfit) = fit {
            self.fail_at(id, FailureKind::Construction(ty.clone(), misfit));
        }
    }

    fn cast_fit(&self, to: &Type, from: &Type) -> Result<(), Misfit> {
        let program = self.program;
        let are_numbers = from.scalar().and(to.scalar()).is_some();
        let is_matrix = |ty: &Type| matches!(ty, Type::Matrix(..));
        let is_refused = match program.dialect().typing.constructors {
            _ if program.catalogue.is_extended() || *to == Type::Void => false,
            _ if to.scalar().is_some() && self.is_never_builtin(from) => {
                program.member(to, "__init", Want::Callable).decls.is_empty()
            }
            Constructors::Overloaded if self.is_rigid(to) => {
                self.refuses_rigidly(from, to) && program.lacks_member(to, "__init")
            }
            Constructors::Overloaded
                if matches!(program.form(to), Some(Form::Enum | Form::Pointer)) =>
            {
                program.form(from) == Some(Form::Struct) && program.lacks_member(to, "__init")
            }
            Constructors::Overloaded if program.is_interface(to) => {
                program.is_convertible(from, to) == crate::Answer::No
            }
            // An extension brings casts to GLSL, as another way to write a constructor.
            Constructors::Consuming => false,
            Constructors::Overloaded if is_matrix(from) || is_matrix(to) => {
                let grows = matches!((from, to), (&Type::Matrix(_, a, b), &Type::Matrix(_, c, d)) if a < c && b < d && a > 1);
                let is_misshapen = match (from, to) {
                    (Type::Matrix(_, 2.., 2..), Type::Vector(_, 2 | 3)) => true,
                    // A vector may stand for each row.
                    (&Type::Vector(_, length @ 2..), &Type::Matrix(_, 2.., columns @ 2..)) => {
                        length != columns && from.components() != to.components()
                    }
                    _ => false,
                };
                grows
                    || is_misshapen
                    || are_numbers && is_matrix(from) && to.components() == Some(1)
            }
            _ if are_numbers => program.shape_cost(from, to).is_none(),
            Constructors::Overloaded => {
                to.scalar().is_some()
                    && program.is_known_as_source(from)
                    && !program.is_enum(from)
                    && program.dereferenced(from).is_none()
                    && program.lacks_member(to, "__init")
            }
            _ if from.is_object() && program.dereferenced(from).is_none() => {
                let is_other = matches!((from, to), (Type::Builtin(given, _), Type::Builtin(wanted, _)) if given != wanted)
                    && to.is_object();
                program.flat_count(to).is_some()
                    || is_other
                        && program.is_convertible(from, to) == crate::Answer::No
                        && program.restrictions() == Restrictions::Dxc
            }
            _ if matches!(from, Type::Void | Type::String) => program.flat_count(to).is_some(),
            _ if from.scalar().is_some() && program.holds(to, Type::is_object) => {
                program.restrictions() == Restrictions::Dxc
            }
            _ => match (program.flat_count(from), program.flat_count(to)) {
                (Some(given), Some(wanted)) => {
                    given > 1 && given < wanted && program.lacks_member(from, "operator")
                }
                _ => false,
            },
        };
        if is_refused { Err(Misfit::From(from.clone())) } else { Ok(()) }
    }

    /// A buffer reference is made from an address or from another.
    fn point(&self, given: &[Type]) -> Result<(), Misfit> {
        let is_address = |ty: &Type| {
            matches!(ty, Type::Scalar(Scalar::U64 | Scalar::I64) | Type::Vector(Scalar::U32, 2))
        };
        match given {
            [only]
                if is_address(only)
                    || self.program.is_buffer_reference(only)
                    || !self.program.is_known_as_source(only) =>
            {
                Ok(())
            }
            _ => Err(Misfit::Arguments(given.into())),
        }
    }

    /// GLSL takes components in turn, and may leave over some of the last argument's.
    fn consume(&self, ty: &Type, given: &[Type]) -> Result<(), Misfit> {
        self.ensure_numbers(given)?;
        let counts: Option<Vec<_>> = given.iter().map(Type::components).collect();
        let (Some(counts), Some(wanted)) = (counts, ty.components()) else { return Ok(()) };
        let (total, last) = (counts.iter().sum::<u32>(), counts.last().copied().unwrap_or(0));
        let is_matrix = |ty: &Type| matches!(ty, Type::Matrix(..));
        match given {
            [Type::Scalar(_)] => Ok(()),
            [Type::Matrix(..)] if is_matrix(ty) => Ok(()),
            _ if is_matrix(ty) && given.iter().any(is_matrix) => {
                Err(Misfit::Arguments(given.into()))
            }
            _ if total >= wanted && total - last < wanted => Ok(()),
            _ => Err(Misfit::Components { given: total, wanted }),
        }
    }

    /// HLSL counts the scalars, however they are grouped.
    pub(super) fn flatten(&self, ty: &Type, given: &[Type]) -> Result<(), Misfit> {
        let program = self.program;
        if let Some(misfit) = self.misplaced_object(ty, given) {
            return Err(misfit);
        }
        let total: Option<u32> = given.iter().map(|it| program.flat_count(it)).sum();
        let (Some(given), Some(element)) = (total, program.flat_count(ty.without_unsized())) else {
            return Ok(());
        };
        let is_unsized = ty.without_unsized() != ty;
        let wanted = if is_unsized { given.next_multiple_of(element.max(1)) } else { element };
        if given == wanted { Ok(()) } else { Err(Misfit::Components { given, wanted }) }
    }

    /// An object counts as one, and only its like can stand in its place.
    fn misplaced_object(&self, ty: &Type, given: &[Type]) -> Option<Misfit> {
        let program = self.program;
        if let Some(text) = given
            .iter()
            .find(|it| {
                matches!(it, Type::String | Type::Void)
                    || ty.scalar().is_some()
                        && program.aggregate_kind(it)
                            == Some(AggregateKind::Enum { is_scoped: true })
                        && given.len() > 1
            })
            .filter(|_| program.flat_count(ty).is_some())
        {
            return Some(Misfit::From(text.clone()));
        } else if program.restrictions() != Restrictions::Dxc
            || given.iter().chain([ty]).all(|it| program.flat_count(it.without_unsized()).is_some())
        {
            return None;
        }
        let (mut wanted, mut values) = (Vec::new(), Vec::new());
        program.add_leaves(ty, &mut wanted)?;
        given.iter().try_for_each(|it| program.add_leaves(it, &mut values))?;
        let refused = values
            .iter()
            .zip(&wanted)
            .find(|(from, to)| program.is_convertible(from, to) == crate::Answer::No);
        let count = Misfit::Count { given: values.len(), wanted: wanted.len() };
        refused
            .map(|it| Misfit::From(it.0.clone()))
            .or((values.len() != wanted.len()).then_some(count))
    }

    /// Slang has a constructor for each way to make a vector of shorter ones, and makes a matrix of
    /// its rows or its scalars.
    fn compose(&mut self, ty: &Type, arguments: &[ExprId]) -> Result<(), Misfit> {
        let given: Vec<_> = arguments.iter().map(|&it| self.body.type_of(it).clone()).collect();
        self.ensure_numbers(&given)?;
        let counts: Option<Vec<_>> = given.iter().map(Type::components).collect();
        let (Some(counts), Some(wanted)) = (counts, ty.components()) else { return Ok(()) };
        let total = counts.iter().sum();
        let fits = match (ty, &counts[..]) {
            (&Type::Matrix(_, rows, columns), _) if counts.len() == usize::from(rows) => {
                counts.iter().all(|&count| count == 1 || count == u32::from(columns))
            }
            // A matrix grows by a row or a column.
            (Type::Matrix(..), _) if matches!(given.first(), Some(Type::Matrix(..))) => true,
            (Type::Matrix(_, 3.., _), [1, _]) => true,
            (Type::Matrix(..), _) => total == wanted && counts.len() as u32 == wanted,
            // These two are deprecated, and repeat the scalar.
            (Type::Vector(_, 4), [2, 1] | [1, 2]) => {
                self.program.module_header(self.scope.decl).language < Some(2026)
            }
            _ => {
                total == wanted
                    || wanted > 4
                    || total < wanted && self.repeats_one_scalar(ty, arguments)
            }
        };
        for (&argument, given) in arguments.iter().zip(&given).filter(|_| fits) {
            let part = ty.scalar().map(|scalar| given.with_scalar(scalar));
            self.note_loss(argument, &part.unwrap_or_default());
        }
        match fits {
            true => Ok(()),
            false if total == wanted => Err(Misfit::Arguments(given)),
            false => Err(Misfit::Components { given: total, wanted }),
        }
    }

    /// A literal becomes another kind of integer more cheaply than a vector of them, so beside such
    /// literals one scalar is repeated with no tie.
    fn repeats_one_scalar(&self, ty: &Type, arguments: &[ExprId]) -> bool {
        let is_adapted = |it: ExprId| {
            matches!(self.item[it].kind, ExprKind::Integer { .. })
                && self.body.type_of(it).scalar() != ty.scalar()
                && ty.scalar().is_some_and(Scalar::is_integer)
        };
        let mut others = arguments.iter().filter(|&&it| !is_adapted(it));
        others.next().is_some_and(|&it| matches!(self.body.type_of(it), Type::Scalar(_)))
            && others.next().is_none()
    }

    fn ensure_numbers(&self, given: &[Type]) -> Result<(), Misfit> {
        let program = self.program;
        let is_other = |ty: &&Type| {
            ty.scalar().is_none()
                && (program.is_known_as_source(ty) || program.is_inert(ty) || self.is_rigid(ty))
                && !program.is_enum(ty)
                && program.dereferenced(ty).is_none()
                && !program.is_buffer_reference(ty)
                && !(ty.is_resource() && program.has_bindless_handles())
        };
        given.iter().find(is_other).map_or(Ok(()), |ty| Err(Misfit::From(ty.clone())))
    }

    /// One value for each field, element or column, as GLSL has it in constructors and lists.
    pub(super) fn fill_parts(&mut self, ty: &Type, values: &[ExprId]) -> Result<(), Misfit> {
        let program = self.program;
        let (wanted, fields) = match *ty {
            Type::Array(_, Length::Known(length)) => (length as usize, Vec::new()),
            Type::Vector(_, length) | Type::Matrix(_, length, _) => (length.into(), Vec::new()),
            Type::Declared(_) if program.is_plain(ty) => {
                let fields = program.fields(ty);
                (fields.len(), fields)
            }
            _ => (values.len(), Vec::new()),
        };
        let is_counted = values.len() == wanted;
        for (index, &value) in values.iter().enumerate() {
            let (part, reason) = match fields.get(index) {
                _ if !is_counted => (Type::Unknown, Expectation::Part(ty.clone())),
                Some((field, part)) => (part.clone(), Expectation::Declared(*field)),
                None => (ty.element().unwrap_or_default(), Expectation::Part(ty.clone())),
            };
            self.expect(value, &part, reason);
        }
        if is_counted { Ok(()) } else { Err(Misfit::Count { given: values.len(), wanted }) }
    }

    /// A value and its derivative, or another pair.
    pub(super) fn fill_pair(&mut self, ty: &Type, values: &[ExprId]) -> Result<(), Misfit> {
        let primal = ty.held().cloned().unwrap_or_default();
        match *values {
            [only]
                if self.program.is_convertible(self.body.type_of(only), ty)
                    != crate::Answer::No => {}
            [value, derivative] => {
                self.coerce(value, &primal, Expectation::Part(ty.clone()));
                self.coerce(
                    derivative,
                    &self.program.differential_of(&primal),
                    Expectation::Part(ty.clone()),
                );
            }
            _ => return Err(Misfit::Count { given: values.len(), wanted: 2 }),
        }
        Ok(())
    }

    /// Slang gives a struct with no constructor one that takes its fields, or the first of them.
    fn fill_fields(&mut self, ty: &Type, values: &[ExprId]) -> Result<(), Misfit> {
        let program = self.program;
        let is_struct = program.aggregate_kind(ty) == Some(AggregateKind::Struct);
        let is_cast = matches!(values, [only] if {
            let given = self.body.type_of(*only);
            program.is_enum(given) || given.scalar().is_some() && (!program.fields(ty).is_empty() || self.constant(*only).is_none_or(|it| !it.is_true()))
|| program.is_convertible(given, ty) != crate::Answer::No && !self.refuses_rigidly(given, ty) });
        if !is_struct
            || !program.is_defined(ty)
            || is_cast
            || ty.declaration().is_some_and(|it| program.has_pack(it))
        {
            return Ok(());
        } else if !program.has_open_fields(ty) {
            return self.count_members(ty, values);
        } else if !values.is_empty() {
            self.count_members(ty, values)?;
        } else if self.lacks_default(ty) {
            return Err(Misfit::Arguments(Vec::new()));
        }
        let fields = program.fields(ty);
        if values.len() > fields.len() {
            return Err(Misfit::Count { given: values.len(), wanted: fields.len() });
        }
        for (&value, (field, part)) in values.iter().zip(fields) {
            self.coerce(value, &part, Expectation::Declared(field));
        }
        Ok(())
    }
}

/// Of a tuple or a short array.
fn listed_parts(ty: &Type) -> Option<Vec<Type>> {
    match ty {
        Type::Builtin(row, all)
            if row.has_role(Role::Tuple) && all.len() > 1 && all.iter().all(Type::is_settled) =>
        {
            Some(all.to_vec())
        }
        Type::Array(element, Length::Known(length @ ..=64))
            if matches!(**element, Type::Scalar(_)) =>
        {
            Some(vec![(**element).clone(); *length as usize])
        }
        _ => None,
    }
}
