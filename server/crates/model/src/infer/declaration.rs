use stagelight_platform::{Constructors, Restrictions, Role, Row, RowKind};
use stagelight_source::Span;
use stagelight_syntax::ast::{
    AggregateKind, Attribute, Decl, DeclId, DeclKind, ExprId, ExprKind, Function, FunctionKind,
    Relation,
};

use super::Inference;
use crate::outline::{shared_members, written_path};
use crate::{Expectation, Failure, FailureKind, Guard, Length, Local, Scalar, Symbol, Type};

impl Inference<'_> {
    /// Walks a declaration, and returns its type.
    pub(super) fn declaration(&mut self, id: DeclId) -> Type {
        let decl = &self.item[id];
        self.qualifiers(decl);
        self.all_nested(&decl.generics);
        for constraint in &decl.constraints {
            let sides = constraint.bounds.iter().chain([&constraint.subject]);
            match constraint.relation {
                Relation::Conforms => {
                    self.expr(constraint.subject);
                    self.bounds(&constraint.bounds);
                }
                Relation::Equals => sides.for_each(|&it| drop(self.expr(it))),
                Relation::Holds => sides.for_each(|&it| self.leniently(&[it])),
            }
        }
        let ty = self.written_type(id);
        match &decl.kind {
            DeclKind::Variable(variable) => {
                variable.ty.into_iter().for_each(|it| self.check_hidden_type(it));
                self.exprs(variable.bit_width.as_slice());
                self.states(&variable.states);
                return self.initialized(id, ty, variable.ty, variable.initializer);
            }
            DeclKind::Function(function) => self.function(decl, function, &ty),
            DeclKind::Aggregate(aggregate) => {
                for &base in &aggregate.bases {
                    self.conjoined_types(base);
                }
                if decl.is_local {
                    self.guarded(Guard::Never, |this| this.all_nested(&aggregate.members));
                }
            }
            DeclKind::Generic { bounds, default, .. } => {
                self.bounds(bounds);
                self.leniently(default.as_slice());
            }
            DeclKind::AssociatedType { bounds } => self.bounds(bounds),
            DeclKind::EnumCase { value } => {
                if let &Some(value) = value {
                    self.integer(value, Expectation::Declared(self.at(id)));
                }
            }
            DeclKind::Property { parameters, .. } => self.all_nested(parameters),
            DeclKind::Using { target } => {
                match self.program.restrictions() {
                    Restrictions::Slangc | Restrictions::Dxc => self.exprs(&[*target]),
                    _ => self.leniently(&[*target]),
                }
                self.local_usings.push(written_path(self.item.slice(self.item[*target].span)));
            }
            DeclKind::Qualifiers { names } if self.is_bare_name(decl) => self.exprs(names),
            DeclKind::Qualifiers { names: exprs } | DeclKind::Assertion { arguments: exprs } => {
                self.leniently(exprs)
            }
            DeclKind::Technique { states } => self.states(states),
            DeclKind::Alias { .. } | DeclKind::Module { .. } => {}
        }
        ty
    }

    /// Whether the line qualifies what is declared elsewhere, or has lost its type.
    fn is_bare_name(&self, line: &Decl) -> bool {
        match self.program.restrictions() {
            Restrictions::Glslang => !line.has_modifier("precision"),
            Restrictions::Unlisted => false,
            _ => line.attributes.is_empty() && !line.has_modifier("precision"),
        }
    }

    fn bounds(&mut self, bounds: &[ExprId]) {
        bounds.iter().for_each(|&bound| drop(self.conjoined_types(bound)));
    }

    /// Walks a declaration that is part of the one being walked.
    pub(super) fn nested(&mut self, id: DeclId) -> Type {
        let inner = self.at(id);
        let outer = std::mem::replace(&mut self.scope.decl, inner);
        let ty = self.declaration(id);
        self.scope.decl = outer;
        ty
    }

    fn all_nested(&mut self, decls: &[DeclId]) {
        for &decl in decls {
            self.nested(decl);
        }
    }

    pub(super) fn declare(&mut self, id: DeclId) {
        let ty = self.nested(id);
        self.add_local(id, ty.clone());
        for &case in shared_members(&self.item[id]) {
            self.add_local(case, ty.clone());
        }
    }

    pub(super) fn add_local(&mut self, id: DeclId, ty: Type) {
        let (name, index) = (&self.item[id].name, self.body.locals.len());
        let scope = Span::new(name.span.end.min(self.block_end), self.block_end);
        let earlier = self.names.get(&name.text).and_then(|all| all.last());
        let is_beside = |index: &&usize| {
            self.open_locals[self.outer_locals..].contains(index) && !self.leaked.contains(index)
        };
        if let Some(&earlier) = earlier.filter(is_beside).filter(|_| !name.text.is_empty()) {
            let kind = FailureKind::Redeclared(self.at(id), self.body.locals[earlier].decl);
            self.body.failures.push(Failure { name: Default::default(), span: name.span, kind });
        }
        self.body.locals.push(Local { decl: self.at(id), ty, scope });
        self.names.entry(name.text.clone()).or_default().push(index);
        self.open_locals.push(index);
    }

    /// Runs `walk` in a scope of its own, which ends at `end`.
    pub(super) fn scoped<T>(&mut self, end: u32, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer_count = self.open_locals.len();
        let outer_end = std::mem::replace(&mut self.block_end, end);
        let outer_locals = std::mem::replace(&mut self.outer_locals, outer_count);
        let result = walk(self);
        for index in self.open_locals.drain(outer_count..) {
            let name = &self.item[self.body.locals[index].decl.decl].name.text;
            self.names.get_mut(name).and_then(Vec::pop);
        }
        (self.block_end, self.outer_locals) = (outer_end, outer_locals);
        result
    }

    fn initialized(
        &mut self,
        id: DeclId,
        ty: Type,
        written: Option<ExprId>,
        initializer: Option<ExprId>,
    ) -> Type {
        let Some(initializer) = initializer else { return ty };
        let is_auto =
            |ty: ExprId| matches!(&self.item[ty].kind, ExprKind::Name(name) if name == "auto");
        let ty = if !written.is_none_or(is_auto) {
            let is_sized_by_value =
                self.item[id].as_variable().is_some_and(|it| it.dimensions.first() == Some(&None));
            let expected = match &ty {
                Type::Array(element, _) if is_sized_by_value => {
                    Type::Array(element.clone(), Length::Unsized)
                }
                _ => ty.clone(),
            };
            self.expect(initializer, &expected, Expectation::Declared(self.at(id)));
            ty
        } else if self.body.exprs.get(initializer).is_some() {
            self.body.type_of(initializer).clone()
        } else {
            let ty = self.operand(initializer);
            if matches!(self.body.symbol(initializer), Some(Symbol::Builtin(row)) if row.signatures.len() > 1)
            {
                self.ensure_no_function(initializer);
            }
            ty
        };
        if self.program.is_interface(&ty)
            && let Some(concrete) = self.concrete_type(initializer)
        {
            self.narrowed.insert(self.at(id), concrete);
        }
        ty
    }

    fn function(&mut self, decl: &Decl, function: &Function, returns: &Type) {
        self.leniently(function.qualifier.as_slice());
        self.bounds(function.throws.as_slice());
        let outer_guard = self.guard;
        // A constructor or a setter has a type, and returns no value of it.
        let is_setter = function.kind == FunctionKind::Accessor && decl.name.text == "set";
        let result = (function.kind != FunctionKind::Constructor)
            .then(|| (self.scope.decl, if is_setter { Type::Void } else { returns.clone() }));
        let outer_returns = std::mem::replace(&mut self.returns, result);
        self.scoped(decl.span.end, |this| {
            let property = decl.parent.filter(|_| function.kind == FunctionKind::Accessor);
            // A subscript's accessors see its parameters.
            if let Some(property) = property {
                for parameter in this.program.parameters(this.at(property)) {
                    let ty = this.program.type_of(&this.scope.beside(parameter));
                    this.add_local(parameter.decl, ty);
                }
            }
            function.parameters.iter().for_each(|&parameter| this.declare(parameter));
            if let Some(body) = function.body {
                this.body_of_scope(body);
            }
        });
        (self.guard, self.returns) = (outer_guard, outer_returns);
    }

    pub(super) fn implied_result(&self, function: &Function) -> Type {
        match function.kind {
            FunctionKind::Constructor => self.program.this_type(&self.scope).unwrap_or_default(),
            FunctionKind::Accessor => self.property_type().unwrap_or_default(),
            FunctionKind::Lambda => Type::Unknown,
            FunctionKind::Plain | FunctionKind::Operator => Type::Void,
        }
    }

    /// The type of the property whose accessor is being walked.
    pub(super) fn property_type(&self) -> Option<Type> {
        let is_property =
            |&around: &_| matches!(self.program.decl(around).kind, DeclKind::Property { .. });
        let property = self.program.ancestors(self.scope.decl).find(is_property)?;
        Some(self.program.type_of(&self.scope.beside(property)))
    }

    pub(super) fn with_dimensions(
        &mut self,
        element: Type,
        dimensions: &[Option<ExprId>],
        initializer: Option<ExprId>,
    ) -> Type {
        let is_flat = self.program.dialect().typing.constructors != Constructors::Consuming;
        let counted = initializer.and_then(|value| match &self.item[value].kind {
            // A flat list may hold several scalars for each element, or several elements in one.
            ExprKind::List(elements)
                if !is_flat || dimensions.len() == 1 && self.are_single(elements, &element) =>
            {
                Some(Length::Known(elements.len() as u32))
            }
            ExprKind::Call { callee, arguments } if !is_flat => {
                let is_array = matches!(self.item[*callee].kind, ExprKind::Index { .. });
                is_array.then_some(Length::Known(arguments.len() as u32))
            }
            _ => None,
        });
        let unwritten = counted.or(initializer.map(|_| Length::Unknown)).unwrap_or(Length::Unsized);
        dimensions.iter().enumerate().rev().fold(element, |element, (index, length)| {
            let unwritten =
                if index > 0 && counted.is_some() { Length::Unknown } else { unwritten };
            Type::array(element, length.map_or(unwritten, |length| self.length(length)))
        })
    }

    /// Whether each of a list's elements is, by its syntax, one whole value of the type.
    fn are_single(&self, elements: &[ExprId], ty: &Type) -> bool {
        let is_scalar = matches!(ty, Type::Scalar(_));
        elements.iter().all(|&element| match &self.item[element].kind {
            ExprKind::Integer { .. } | ExprKind::Float { .. } | ExprKind::Bool(_) => is_scalar,
            ExprKind::Unary { operand, .. } => self.are_single(&[*operand], ty),
            ExprKind::Call { callee, .. } => {
                self.item.slice(self.item[*callee].span) == self.program.display(ty)
            }
            _ => false,
        })
    }

    fn qualifiers(&mut self, decl: &Decl) {
        let catalogue = self.program.catalogue;
        for modifier in &decl.modifiers {
            if let Some(row) = catalogue.find(RowKind::Qualifier, &modifier.text) {
                self.add_use_if_demanding(row, None, modifier.span);
            }
        }
        self.attributes(RowKind::Layout, &decl.layout);
        self.attributes(RowKind::Attribute, &decl.attributes);
    }

    pub(super) fn attributes(&mut self, kind: RowKind, attributes: &[Attribute]) {
        for attribute in attributes {
            let name = &attribute.name;
            let find = |name: &str| self.program.catalogue.find(kind, name);
            let row = find(&name.text).or_else(|| find(&name.text.to_ascii_lowercase()));
            if let Some(row) = row {
                self.add_use_if_demanding(row, None, name.span);
            }
            match row {
                Some(row) if row.kind == RowKind::Layout => self.exprs(&attribute.arguments),
                Some(row) if row.has_any_role(Role::NamesFunction | Role::NamesMember) => {
                    let earlier = self.body.failures.len();
                    self.exprs(&attribute.arguments);
                    // A member is named through its type here, and a generic without its arguments.
                    let is_moot = |it: &mut Failure| {
                        matches!(it.kind, FailureKind::NeedsInstance(_) | FailureKind::Generics(..))
                    };
                    self.body.failures.extract_if(earlier.., is_moot).for_each(drop);
                }
                Some(row) if takes_integers(row) => self.integer_arguments(row, attribute),
                // These take capability names, which may be spelled like built-ins.
                _ if name.text == "require" || name.text.starts_with("__") => {}
                _ => self.leniently(&attribute.arguments),
            }
        }
    }

    fn integer_arguments(&mut self, row: &'static Row, attribute: &Attribute) {
        let given = attribute.arguments.len();
        let is_strict = self.program.dialect().front_end.checks_attributes;
        // slangc passes over arguments that are left, and DXC over those of `unroll`.
        let is_surplus = (self.program.restrictions() == Restrictions::Slangc
            || row.path == "unroll")
            && row.signatures.iter().all(|it| given > it.parameters.len());
        if !row.signatures.iter().any(|it| it.takes(given))
            && (is_strict || given > 0)
            && !is_surplus
        {
            let kind = FailureKind::ArgumentCount { given, candidates: vec![Symbol::Builtin(row)] };
            self.fail(&attribute.name.text, attribute.name.span, kind);
        }
        for &value in &attribute.arguments {
            let ty = self.integer(value, Expectation::Builtin(row, ""));
            let is_float = ty.scalar().is_some_and(Scalar::is_float);
            if is_float
                && is_strict
                && self.returns.is_none()
                && !row.path.contains("::")
                && self.program.restrictions() != Restrictions::Unlisted
            {
                let reason = Expectation::Builtin(row, "");
                self.fail_at(value, FailureKind::Mismatch { value, expected: Type::UINT, reason });
            }
        }
    }

    /// Where any number will do, and a float is cut short.
    fn integer(&mut self, value: ExprId, reason: Expectation) -> Type {
        let ty = self.operand(value);
        if ty == Type::String || self.program.aggregate_kind(&ty) == Some(AggregateKind::Struct) {
            self.fail_at(value, FailureKind::Mismatch { value, expected: Type::INT, reason });
        }
        self.note_loss_of_float(value);
        ty
    }
}

fn takes_integers(attribute: &Row) -> bool {
    let mut parameters = attribute.signatures.iter().flat_map(|it| &it.parameters).peekable();
    parameters.peek().is_some()
        && parameters.all(|it| matches!(it.ty.names()[..], ["int" | "uint"]))
        && attribute.signatures.iter().all(|it| !it.is_variadic)
}
