//! Finds what a name means from inside a declaration.

use smol_str::SmolStr;
use stagelight_platform::{Requirement, Role, Row, RowKind, Target};
use stagelight_syntax::ast::{AggregateKind, Decl, DeclKind};

use crate::outline::{List, Visibility, join};
use crate::query::Input;
use crate::{Bindings, DeclRef, Instance, Program, Symbol, Type};

/// What the name's position calls for. It lets `Material Material;` and a local named `distance`
/// mean what they do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    Anything,
    Type,
    Callable,
}

impl Want {
    pub(crate) fn accepts(self, decl: &Decl) -> bool {
        match decl.kind {
            DeclKind::Variable(_) | DeclKind::Property { .. } | DeclKind::EnumCase { .. } => {
                self == Self::Anything
            }
            // GLSL declares a subroutine type as it would a function.
            DeclKind::Function(_) => self != Self::Type || decl.has_modifier("subroutine"),
            // Only the application knows such a buffer by its name.
            DeclKind::Aggregate(_) => !decl.is_cbuffer_or_tbuffer(),
            _ => true,
        }
    }

    pub(crate) fn accepts_row(self, row: &Row) -> bool {
        match row.kind {
            RowKind::Field if row.has_role(Role::AssociatedType) => true,
            RowKind::Variable | RowKind::Constant | RowKind::Field => self == Self::Anything,
            RowKind::Function | RowKind::Method => self != Self::Type,
            RowKind::Type | RowKind::Namespace => true,
            _ => false,
        }
    }
}

/// The candidates for a name, nearest first.
#[derive(Clone, Debug, Default)]
pub struct Found {
    pub decls: Vec<Instance>,
    pub rows: Vec<&'static Row>,
    /// The type that `rows` are members of.
    pub receiver: Type,
    /// Something unknown, such as a base type, may hold more.
    pub is_partial: bool,
}

impl Found {
    pub fn is_empty(&self) -> bool {
        self.decls.is_empty() && self.rows.is_empty()
    }

    pub(crate) fn unknown() -> Self {
        Self { is_partial: true, ..Self::default() }
    }
}

impl Program {
    /// Looks outwards from `scope`. Locals are the caller's to try first.
    pub fn lookup(&self, scope: &Instance, name: &str, want: Want) -> Found {
        let mut found = Found::default();
        for around in self.ancestors(scope.decl) {
            let decl = self.decl(around);
            if let Some(generic) =
                decl.generics.iter().map(|&it| around.beside(it)).find(|&it| self.name(it) == name)
            {
                found.decls.push(scope.beside(generic));
            } else if let Some(path) = self.namespace_path(around) {
                self.add_globals(&mut found, scope.decl, path, name, want);
            } else if let Some(owner) = self.owner_type(around, scope) {
                let members = self.member(&owner, name, want);
                found.is_partial |= members.is_partial;
                found.decls.extend(members.decls);
                if !members.rows.is_empty() {
                    (found.rows, found.receiver) = (members.rows, members.receiver);
                }
            }
            if self.hides_outer_names(&found) {
                return found;
            }
        }
        self.add_globals(&mut found, scope.decl, "", name, want);
        for path in self.usings() {
            self.add_used(&mut found, scope.decl, path, name, want);
        }
        if found.is_empty() && self.dialect().typing.sees_shallower_namespaces {
            let depth =
                |at| self.ancestors(at).skip(1).filter_map(|it| self.namespace_path(it)).count();
            let is_seen =
                |&at: &DeclRef| want.accepts(self.decl(at)) && depth(at) < depth(scope.decl);
            found.decls.extend(self.globals_named(name).filter(is_seen).map(Instance::from));
        }
        found
    }

    /// Looks in one namespace, the program's or the catalogue's; `""` is the global one.
    pub fn lookup_in(&self, from: DeclRef, namespace: &str, name: &str, want: Want) -> Found {
        let mut found = Found::default();
        self.add_globals(&mut found, from, namespace, name, want);
        // A `using` inside the namespace may bring in more.
        found.is_partial = self.list(List::Usings).iter().any(|&it| {
            namespace.is_empty()
                || self.parent(it).is_some_and(|it| self.namespace_path(it).is_some())
        });
        found
    }

    /// Every declaration at the top of a namespace that `from` can name.
    pub fn globals_in(&self, from: DeclRef, namespace: &str) -> impl Iterator<Item = DeclRef> {
        let is_global = |&decl: &DeclRef| self.list(List::Globals(self.name(decl))).contains(&decl);
        let globals = self.items().flat_map(|item| self.outer_decls_of(item)).filter(is_global);
        globals.filter(move |&decl| self.is_found_in(from, namespace, decl))
    }

    /// The namespaces whose names need no prefix inside `scope`.
    pub fn open_namespaces(&self, scope: DeclRef) -> impl Iterator<Item = &str> {
        let around = self.ancestors(scope).filter_map(|decl| self.namespace_path(decl));
        around.chain([""]).chain(self.usings().iter().map(SmolStr::as_str))
    }

    /// The path of the namespace that a symbol is.
    pub fn namespace_of(&self, symbol: &Symbol) -> Option<&str> {
        match symbol {
            Symbol::Declared(instance) => self.namespace_path(instance.decl),
            Symbol::Builtin(row) if row.kind == RowKind::Namespace => Some(row.path),
            _ => None,
        }
    }

    pub fn namespace_path(&self, namespace: DeclRef) -> Option<&str> {
        self.outline.namespace_paths.get(&namespace).map(SmolStr::as_str)
    }

    /// Every declaration of that name outside types and functions, in any namespace and module.
    pub fn globals_named(&self, name: &str) -> impl Iterator<Item = DeclRef> {
        self.list(List::Globals(name)).iter().copied()
    }

    /// The type that `this` has inside `scope`.
    pub fn this_type(&self, scope: &Instance) -> Option<Type> {
        self.ancestors(scope.decl).find_map(|around| self.owner_type(around, scope))
    }

    /// The type whose members `around` brings into `scope`. A type's own header cannot see them.
    fn owner_type(&self, around: DeclRef, scope: &Instance) -> Option<Type> {
        match &self.decl(around).kind {
            DeclKind::Aggregate(aggregate)
                if around != scope.decl && aggregate.kind != AggregateKind::Namespace =>
            {
                let visible = |(key, _): &&(DeclRef, Type)| {
                    self.parent(*key)
                        .is_some_and(|it| self.ancestors(around).any(|outer| outer == it))
                };
                let bindings: Bindings = scope.bindings.iter().filter(visible).cloned().collect();
                Some(
                    scope
                        .bindings
                        .get(around)
                        .cloned()
                        .unwrap_or_else(|| self.type_of(&Instance { decl: around, bindings })),
                )
            }
            DeclKind::Function(function) if function.qualifier.is_some() => {
                self.bases(&around.into()).first().cloned()
            }
            _ => None,
        }
    }

    /// Slang gathers overloads from every enclosing scope; the others stop at the first.
    fn hides_outer_names(&self, found: &Found) -> bool {
        let overloads = self.dialect().typing.overloads_across_scopes
            && found.decls.iter().all(|it| self.decl(it.decl).as_function().is_some())
            && found.rows.iter().all(|row| matches!(row.kind, RowKind::Method | RowKind::Function));
        !found.is_empty() && !overloads
    }

    fn usings(&self) -> &[SmolStr] {
        self.list(List::Usings);
        &self.outline.usings
    }

    pub(crate) fn visibility(&self, from: DeclRef, decl: DeclRef) -> Visibility {
        // An item's id tells whether it was bundled, so that needs no record.
        let are_unbundled = || self.outline.are_in_first_module([from.item, decl.item]);
        if from.item == decl.item || !self.dialect().modules.has_modules && are_unbundled() {
            return Visibility::SameModule;
        }
        self.record(Input::Visibility(from.item, decl.item));
        self.outline.visibility(from.item, decl.item)
    }

    fn is_found_in(&self, from: DeclRef, namespace: &str, global: DeclRef) -> bool {
        let home = self.ancestors(global).skip(1).find_map(|around| self.namespace_path(around));
        home.unwrap_or_default() == namespace && self.visibility(from, global) != Visibility::Hidden
    }

    fn add_globals(
        &self,
        found: &mut Found,
        from: DeclRef,
        namespace: &str,
        name: &str,
        want: Want,
    ) {
        let first = found.decls.len();
        for decl in self.globals_named(name) {
            if want.accepts(self.decl(decl))
                && self.is_found_in(from, namespace, decl)
                && found.decls[..first].iter().all(|earlier| earlier.decl != decl)
            {
                found.decls.push(decl.into());
            }
        }
        found.decls[first..].sort_by_key(|it| {
            let decl = self.decl(it.decl);
            let is_forward =
                decl.as_aggregate().is_some_and(|aggregate| aggregate.braces.is_none());
            let is_foreign = self.visibility(from, it.decl) != Visibility::SameModule;
            (is_foreign, !self.can_access(from, it.decl), decl.as_variable().is_none(), is_forward)
        });
        // Code for FXC may declare its own `select`, since FXC has none.
        let is_replaced = |row: &Row| {
            let lacks_fxc = |needs: &Requirement| needs.targets_in(None).is_disjoint(Target::FXC);
            !found.decls.is_empty()
                && self.dialect().typing.lacks_what_dxc_added
                && row.conditions.needs.as_ref().is_some_and(lacks_fxc)
        };
        let path = join(namespace, name);
        let rows = self.catalogue.named(&path);
        found.rows.extend(rows.filter(|row| want.accepts_row(row) && !is_replaced(row)));
    }

    /// `path` names a namespace whose members are wanted, or the one declaration that is.
    pub(crate) fn add_used(
        &self,
        found: &mut Found,
        from: DeclRef,
        path: &str,
        name: &str,
        want: Want,
    ) {
        self.add_globals(found, from, path, name, want);
        if let Some((namespace, last)) = path.rsplit_once("::")
            && last == name
        {
            self.add_globals(found, from, namespace, name, want);
        }
    }
}
