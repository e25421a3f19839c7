//! Names and member accesses: first every candidate, then the one that is meant.

use smol_str::SmolStr;
use stagelight_platform::{Catalogue, Restrictions, Role, Row, RowKind};
use stagelight_syntax::ast::{AggregateKind, DeclKind, ExprId, ExprKind, Name};

use super::Inference;
use super::call::CallSite;
use crate::{CallKind, Failure, FailureKind, Found, Instance, Local, Symbol, Type, Want};

/// A name, or a member access, with any generic arguments.
pub(super) struct Path {
    /// With the generic arguments, and without.
    pub whole: ExprId,
    pub expr: ExprId,
    pub name: Name,
    pub want: Want,
    pub found: Found,
    pub generics: Vec<Type>,
    /// What stands before the dot.
    pub base: Option<ExprId>,
    /// The meaning of a word that is no declaration and no row: `this`, a swizzle.
    pub special: Option<(Type, bool)>,
}

impl Path {
    fn new(id: ExprId, name: Name, want: Want, found: Found) -> Self {
        Self {
            whole: id,
            expr: id,
            name,
            want,
            found,
            generics: Vec::new(),
            base: None,
            special: None,
        }
    }
}

impl Inference<'_> {
    /// Finds the candidates. A call chooses among them by its arguments, and [`Self::resolve`]
    /// elsewhere.
    pub(super) fn path(&mut self, id: ExprId, want: Want) -> Path {
        let expr = &self.item[id];
        match &expr.kind {
            ExprKind::Generic { base, arguments } => {
                let path = self.path(*base, want);
                let generics =
                    arguments.iter().map(|&argument| self.generic_argument(argument)).collect();
                Path { whole: id, generics, ..path }
            }
            ExprKind::Name(text) => {
                let found = self.find(text, want);
                let special = if found.is_empty() { self.special_word(text) } else { None };
                let name = Name { text: text.clone(), span: expr.span };
                Path { special, ..Path::new(id, name, want, found) }
            }
            ExprKind::Global(name) => {
                let found = self.program.lookup_in(self.scope.decl, "", &name.text, want);
                Path::new(id, name.clone(), want, found)
            }
            ExprKind::Member { base, name, is_scoped } => {
                let (found, swizzle) = self.member(*base, name, *is_scoped, want);
                let special = swizzle.filter(|_| found.is_empty()).map(|ty| (ty, false));
                Path { base: Some(*base), special, ..Path::new(id, name.clone(), want, found) }
            }
            _ => {
                let special = Some((self.expr(id), self.body.is_type(id)));
                Path { special, ..Path::new(id, Name::default(), want, Found::unknown()) }
            }
        }
    }

    /// The candidates for `base.name`, and its type if it can be a swizzle.
    fn member(
        &mut self,
        base: ExprId,
        Name { text: name, span }: &Name,
        is_scoped: bool,
        want: Want,
    ) -> (Found, Option<Type>) {
        // `Pick<n<4>::value` parses as `Pick < n<4>::value`.
        if let ExprKind::Generic { base: compared, .. } = self.item[base].kind
            && self.names_value(compared)
        {
            self.leniently(&[compared]);
            return (Found::unknown(), None);
        }
        let is_static = is_scoped || want == Want::Type;
        // Slang reaches an associated type through a value too.
        let names_type = is_static
            && match &self.item[base].kind {
                ExprKind::Name(base) => !self.find(base, Want::Type).is_empty(),
                _ => true,
            };
        let ty = self.infer(base, if names_type { Want::Type } else { Want::Anything });
        // In Slang a declared function has members, all with longer names than a swizzle.
        if !is_static
            && (self.body.referent(base).is_none() || name.len() <= 4)
            && self.names_function(base)
        {
            self.fail_as_value(base);
        }
        let shown = self.program.dereferenced(&ty).unwrap_or_else(|| ty.clone());
        let is_value = !is_static && !self.body.is_type(base);
        let swizzle = self.program.swizzle(&shown, name).filter(|_| is_value);
        if let (Some(Ok(own)), Want::Anything, true) = (&swizzle, want, shown == ty) {
            return (Found::default(), Some(own.clone()));
        }
        let mut found = self.find_member(base, &ty, name, want);
        found.is_partial |= self
            .program
            .catalogue
            .find(RowKind::Keyword, name)
            .is_some_and(|it| it.has_role(Role::ThisType));
        match swizzle {
            Some(Err(fault)) if found.is_empty() => {
                let (name, kind) = (SmolStr::default(), FailureKind::Swizzle(shown, fault));
                self.body.failures.extend((!self.is_lenient).then_some(Failure {
                    name,
                    span: *span,
                    kind,
                }));
                (found, Some(Type::Unknown))
            }
            _ => (found, swizzle.and_then(Result::ok)),
        }
    }

    fn names_value(&self, id: ExprId) -> bool {
        let ExprKind::Name(name) = &self.item[id].kind else { return false };
        let found = self.find(name, Want::Anything);
        let Some(nearest) = found.decls.first() else { return false };
        match self.program.decl(nearest.decl).kind {
            DeclKind::Generic { value_type, .. } => value_type.is_some(),
            DeclKind::Variable(_) | DeclKind::EnumCase { .. } => {
                self.find(name, Want::Type).is_empty()
            }
            _ => false,
        }
    }

    /// The locals of that name that are in scope, innermost first.
    fn locals_named(&self, name: &SmolStr) -> impl Iterator<Item = &Local> {
        self.names.get(name).into_iter().flatten().rev().map(|&index| &self.body.locals[index])
    }

    pub(super) fn find(&self, name: &SmolStr, want: Want) -> Found {
        let is_wanted = |local: &&Local| want.accepts(self.program.decl(local.decl));
        if let Some(local) = self.locals_named(name).find(is_wanted) {
            return Found { decls: vec![self.scope.beside(local.decl)], ..Found::default() };
        }
        let mut found = self.program.lookup(&self.scope, name, want);
        // Inside `extension<T : I> T`.
        found.is_partial = found.is_partial
            && !self.program.this_type(&self.scope).is_some_and(|it| self.is_rigid(&it));
        for path in &self.local_usings {
            self.program.add_used(&mut found, self.scope.decl, path, name, want);
        }
        // Not a function, but perhaps a value that can be called.
        if found.is_empty() && want == Want::Callable {
            return self.find(name, Want::Anything);
        }
        found
    }

    pub(super) fn find_member(&self, base: ExprId, ty: &Type, name: &str, want: Want) -> Found {
        let namespace = self.body.symbol(base).and_then(|symbol| self.program.namespace_of(symbol));
        let find = |want| match namespace {
            Some(path) => self.program.lookup_in(self.scope.decl, path, name, want),
            None => self.program.member(ty, name, want),
        };
        let mut found = find(want);
        if found.is_empty() && want == Want::Callable {
            found = find(Want::Anything);
        }
        // An interface's requirement, or an overload, may be open where the nearest is not.
        let is_accessible = |it: &Instance| self.program.can_access(self.scope.decl, it.decl);
        if found.decls.len() > 1 && found.decls.iter().any(is_accessible) {
            found.decls.retain(is_accessible);
        }
        // The core module's interfaces have overloads, and one associated type, that are not listed.
        let is_listed =
            self.is_rigid(ty) || self.is_abstract(ty) && found.is_empty() && name != "Element";
        found.is_partial &= !is_listed || name.starts_with('_');
        // Compilers add to their own namespaces, and so do the headers that they ship.
        found.is_partial |= namespace
            .is_some_and(|path| self.program.catalogue.find(RowKind::Namespace, path).is_some())
            && (found.rows.is_empty() || self.program.restrictions() != Restrictions::Dxc);
        found
    }

    fn special_word(&self, word: &str) -> Option<(Type, bool)> {
        let this = || self.program.this_type(&self.scope).unwrap_or_default();
        let keyword = self.program.catalogue.find(RowKind::Keyword, word);
        match word {
            "this" => Some((this(), false)),
            "void" => Some((Type::Void, true)),
            "nullptr" if keyword.is_some() => Some((Type::Pointer(Type::Unknown.into()), false)),
            "newValue" => Some((self.property_type()?, false)),
            _ if keyword.is_some_and(|row| row.has_role(Role::ThisType)) => Some((this(), true)),
            _ if keyword.is_some_and(|row| row.has_role(Role::Optional)) => {
                Some((self.program.named_type("Optional", &[]), false))
            }
            _ if self.program.shaped_type(word).is_some() => None,
            _ if keyword.is_some()
                || word == "auto" && self.program.restrictions() != Restrictions::Slangc
                || word.starts_with("__") =>
            {
                Some((Type::Unknown, false))
            }
            _ => None,
        }
    }

    /// Takes the nearest candidate as the meaning, outside a call.
    pub(super) fn resolve(&mut self, path: Path) -> Type {
        let (ty, is_type) = if let Some(special) = &path.special {
            if path.base.is_some() {
                self.set_symbol(&path, Symbol::Swizzle);
            }
            special.clone()
        } else if let Some(instance) = path.found.decls.first() {
            self.resolve_declared(&path, instance)
        } else if let Some(&row) = path.found.rows.first() {
            self.resolve_builtin(&path, row)
        } else if let Some((row, ty)) =
            self.program.shaped_type(&path.name.text).filter(|_| path.base.is_none())
        {
            self.set_symbol(&path, Symbol::Builtin(row));
            self.add_use_if_demanding(row, Some(path.expr), path.name.span);
            self.check_builtin_generics(&path, row);
            (ty, true)
        } else {
            self.report_missing(&path);
            (Type::Unknown, path.want == Want::Type)
        };
        if path.whole == path.expr {
            return self.record(path.whole, ty, is_type);
        }
        self.record(path.expr, ty.clone(), is_type);
        // A number takes no generic arguments, so this is `a < b, c >= d`.
        let is_compared = !is_type && ty.scalar().is_some();
        self.record(path.whole, if is_compared { Type::Unknown } else { ty }, is_type)
    }

    pub(super) fn set_symbol(&mut self, path: &Path, symbol: Symbol) {
        if let Symbol::Declared(instance) = &symbol
            && !self.program.can_access(self.scope.decl, instance.decl)
        {
            self.fail(&path.name.text, path.name.span, FailureKind::Inaccessible(instance.decl));
        }
        self.body.exprs.set_symbol(path.expr, &symbol);
    }

    fn resolve_declared(&mut self, path: &Path, found: &Instance) -> (Type, bool) {
        let decl = self.program.decl(found.decl);
        let mut instance = found.clone();
        let is_defined_type = |other: &&Instance| {
            self.program.decl(other.decl).as_aggregate().is_some_and(|ty| ty.braces.is_some())
        };
        // Which specialisation of a template applies is not worked out.
        if path.whole != path.expr && path.found.decls.iter().filter(is_defined_type).count() > 1 {
            self.set_symbol(path, Symbol::Declared(instance));
            return (Type::Unknown, true);
        }
        if !decl.generics.is_empty() && path.whole != path.expr {
            instance = self.program.with_defaults(Instance {
                decl: found.decl,
                bindings: self.program.bind_given(found, &path.generics),
            });
        }
        self.set_symbol(path, Symbol::Declared(instance.clone()));
        self.check_ambiguous_name(path);
        self.check_instance(path, found.decl);
        self.check_generics(path, &instance);
        let is_type = match &decl.kind {
            DeclKind::Aggregate(_) | DeclKind::Alias { .. } | DeclKind::AssociatedType { .. } => {
                true
            }
            DeclKind::Generic { value_type, .. } => value_type.is_none(),
            _ => false,
        };
        if path.want == Want::Type && decl.is_value_parameter() {
            self.fail_at(path.expr, FailureKind::NotAType);
        }
        if let Some(local) =
            self.locals_named(&path.name.text).find(|local| local.decl == found.decl)
        {
            return (local.ty.clone(), is_type);
        }
        let site = CallSite { expr: path.expr, span: path.name.span, arguments: &[] };
        match &decl.kind {
            DeclKind::Function(_) => {
                // Passed as a value, as to `fwd_diff`: whoever takes it calls it.
                if path.found.decls.len() == 1 {
                    self.add_call(self.program.definition(&instance), CallKind::Direct, site);
                }
                return (Type::Unknown, false);
            }
            DeclKind::Property { .. } => self.call_accessor(&instance, "get", site),
            DeclKind::Aggregate(aggregate) if aggregate.kind == AggregateKind::Namespace => {}
            DeclKind::Variable(_) | DeclKind::Alias { .. } | DeclKind::Aggregate(_)
                if !decl.is_local =>
            {
                self.add_call(instance.clone(), CallKind::Reference, site);
            }
            _ => {}
        }
        (self.program.type_of(&instance), is_type)
    }

    fn resolve_builtin(&mut self, path: &Path, row: &'static Row) -> (Type, bool) {
        self.set_symbol(path, Symbol::Builtin(row));
        let (expr, span) = (Some(path.expr), path.name.span);
        match row.kind {
            // A `using` brings in a namesake, and the generic arguments tell the two apart.
            RowKind::Type
                if path
                    .found
                    .rows
                    .iter()
                    .any(|it| it.kind == RowKind::Type && it.path != row.path) =>
            {
                (Type::Unknown, true)
            }
            RowKind::Type => {
                self.add_use_if_demanding(row, expr, span);
                self.check_builtin_generics(path, row);
                (self.program.builtin_type(row, &path.generics), true)
            }
            RowKind::Namespace => {
                self.add_use_if_demanding(row, expr, span);
                (Type::Unknown, true)
            }
            RowKind::Function | RowKind::Method => (Type::Unknown, false),
            _ => {
                self.add_use(row, expr, span).receiver = path.found.receiver.clone();
                let ty = match path.base {
                    Some(base) if row.name() == "Differential" => {
                        self.program.differential_of(self.body.type_of(base))
                    }
                    _ => self.program.type_of_row(row, &path.found.receiver),
                };
                (ty, row.has_role(Role::AssociatedType))
            }
        }
    }

    /// Whether it is a type, constant or field that only FXC has, in code that may be FXC's.
    fn may_be_of_fxc(&self, path: &Path) -> bool {
        let (fxc, name) = (Catalogue::fxc(), path.name.text.as_str());
        let is_of_fxc = match path.base.map(|base| self.body.type_of(base)) {
            _ if path.want == Want::Callable => false,
            None => fxc.named(name).any(|row| path.want.accepts_row(row)),
            Some(Type::Builtin(row, _)) => fxc
                .owners(row)
                .iter()
                .any(|owner| fxc.find(RowKind::Field, &format!("{}.{name}", owner.path)).is_some()),
            Some(_) => false,
        };
        is_of_fxc && self.program.may_be_for_fxc()
    }

    /// A variable may bear the name of a type that an unseen header declares.
    fn is_declared_otherwise(&self, name: &SmolStr) -> bool {
        let is_other = |it: &Instance| it.decl != self.scope.decl;
        let program = self.program;
        program.dialect().modules.has_modules
            && !program.settings().is_fragment
            && !program.lacks_header()
            && self.find(name, Want::Anything).decls.first().is_some_and(is_other)
    }

    fn report_missing(&mut self, path: &Path) {
        let kind = match path.base.map(|base| self.body.type_of(base)) {
            _ if path.found.is_partial || self.may_be_of_fxc(path) => return,
            // HLSL lets an initializer name its own variable.
            None if self.program.name(self.scope.decl) == path.name.text
                && self.program.dialect().typing.truncates_vectors =>
            {
                return;
            }
            None if path.want == Want::Type && self.is_declared_otherwise(&path.name.text) => {
                return self.fail_at(path.expr, FailureKind::NotAType);
            }
            Some(Type::Unknown) | None if path.want == Want::Type => FailureKind::UnknownType,
            Some(Type::Unknown) | None => FailureKind::UnknownName,
            Some(ty) => FailureKind::UnknownMember(ty.clone()),
        };
        self.fail(&path.name.text, path.name.span, kind);
    }
}
