//! The members of a type: its own, its extensions', its bases' and the catalogue's.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use stagelight_platform::{Role, Row, RowKind};
use stagelight_syntax::ast::AggregateKind;

use crate::outline::{List, member_with_shared};
use crate::{Bindings, DeclRef, Found, Instance, Length, Program, Scalar, Type, Want};

/// More supertypes than this means that they are generated without end.
const MOST_SUPERTYPES: usize = 64;

impl Program {
    pub fn member(&self, ty: &Type, name: &str, want: Want) -> Found {
        // The supertypes depend on every extension's target, which may be just such a nested type.
        if let (Type::Declared(holder), Want::Type) = (ty, want) {
            let mut decls = self.own_members(holder, Some(name));
            decls.retain(|member| want.accepts(self.decl(member.decl)));
            if !decls.is_empty() {
                return Found { decls, ..Found::default() };
            }
        }
        self.gather_members(ty, Some(name), want)
    }

    /// Every member but swizzles.
    pub fn members(&self, ty: &Type) -> Found {
        self.gather_members(ty, None, Want::Anything)
    }

    /// The stored fields of a struct or block in order, those of its base first.
    pub fn fields(&self, ty: &Type) -> Vec<(DeclRef, Type)> {
        let is_field = |member: &Instance| {
            let decl = self.decl(member.decl);
            decl.as_variable().is_some() && !decl.has_modifier("static")
        };
        let supertypes = self.supertypes(ty);
        let owners = supertypes.iter().rev().filter(|owner| !self.is_interface(owner));
        let members = owners.flat_map(|owner| match owner {
            Type::Declared(instance) => self.own_members(instance, None),
            _ => Vec::new(),
        });
        members.filter(is_field).map(|field| (field.decl, self.type_of(&field))).collect()
    }

    /// Each once, however many fields have it.
    pub fn field_types(&self, ty: &Type) -> Arc<Vec<Type>> {
        let distinct = |program: &Self, ty: &Type| {
            let mut seen = FxHashSet::default();
            let types = program.fields(ty).into_iter().map(|(_, field)| field);
            types.filter(|field| seen.insert(field.clone())).collect()
        };
        self.query(distinct, ty.clone())
    }

    /// Whether the type, or one that it stores at any depth, passes the test.
    pub fn holds(&self, ty: &Type, test: impl Fn(&Type) -> bool) -> bool {
        const MOST_VISITED: usize = 256;
        let mut pending = vec![ty.clone()];
        for _ in 0..MOST_VISITED {
            let Some(ty) = pending.pop() else { break };
            let inner = ty.innermost();
            if test(&ty) || test(inner) {
                return true;
            } else if inner.declaration().is_some()
                && !self.is_buffer_reference(inner)
                && !self.is_class(inner)
            {
                pending.extend(self.field_types(inner).iter().cloned());
            }
        }
        false
    }

    /// Whether any of it takes bytes in a buffer, as resources do not.
    pub fn holds_data(&self, ty: &Type) -> bool {
        let takes_bytes = |it: &Type| {
            it.scalar().is_some()
                || matches!(it, Type::Pointer(_))
                || self.is_enum(it)
                || self.is_interface(it)
                || self.is_buffer_reference(it)
                || [Role::DescriptorHandle, Role::BufferPointer, Role::AtomicValue]
                    .into_iter()
                    .any(|role| it.has_role(role))
        };
        self.holds(ty, takes_bytes)
    }

    /// In Slang, its values are references.
    pub fn is_class(&self, ty: &Type) -> bool {
        self.dialect().typing.methods_are_constant
            && ty.declaration().is_some_and(|it| self.decl(it).has_modifier("class"))
    }

    /// How many scalars it holds, where that is all that it holds.
    pub fn flat_count(&self, ty: &Type) -> Option<u32> {
        let count = |program: &Self, ty: &Type| {
            // The fields of a struct with no name count as its holder's.
            let is_unnamed = |it| program.name(it).is_empty();
            if program.children(ty.declaration()?).any(is_unnamed) {
                return None;
            }
            let mut counts = program.fields(ty).into_iter().map(|(_, it)| program.flat_count(&it));
            counts.try_fold(0u32, |total, count| total.checked_add(count?))
        };
        match ty {
            Type::Array(element, Length::Known(length)) => {
                self.flat_count(element)?.checked_mul(*length)
            }
            _ if self.is_enum(ty) => Some(1),
            Type::Declared(_)
                if self.is_plain(ty) && !self.is_interface(ty) && !self.is_buffer_reference(ty) =>
            {
                *self.recursive_query(count, ty.clone())
            }
            _ => ty.components(),
        }
    }

    /// Adds its scalars and objects in order. `None` if they are many, or not all known.
    pub(crate) fn add_leaves(&self, ty: &Type, leaves: &mut Vec<Type>) -> Option<()> {
        const MOST_STEPS: usize = 256;
        let mut pending = vec![ty.clone()];
        for _ in 0..MOST_STEPS {
            let Some(ty) = pending.pop() else { return Some(()) };
            match ty {
                Type::Array(element, Length::Known(length @ ..=64)) => {
                    pending.extend(vec![(*element).clone(); length as usize])
                }
                Type::Builtin(..) if ty.is_object() && self.dereferenced(&ty).is_none() => {
                    leaves.push(ty)
                }
                Type::Declared(ref it)
                    if self.children(it.decl).any(|it| self.name(it).is_empty()) =>
                {
                    return None;
                }
                Type::Declared(_) if self.is_plain(&ty) && self.is_plain_data(&ty) => {
                    pending.extend(self.fields(&ty).into_iter().rev().map(|it| it.1))
                }
                _ => leaves.extend(vec![Type::Scalar(ty.scalar()?); ty.components()? as usize]),
            }
        }
        None
    }

    /// Whether a list or a constructor that Slang makes up takes just its fields, in order.
    pub(crate) fn has_open_fields(&self, ty: &Type) -> bool {
        let is_hidden = |(field, _): &(DeclRef, Type)| {
            ["private", "internal"].iter().any(|word| self.decl(*field).has_modifier(word))
        };
        self.aggregate_kind(ty) == Some(AggregateKind::Struct)
            && self.supertypes(ty)[1..]
                .iter()
                .all(|it| it.declaration().is_none() || self.is_interface(it))
            && !self.fields(ty).iter().any(is_hidden)
    }

    pub fn is_buffer_reference(&self, ty: &Type) -> bool {
        ty.declaration()
            .is_some_and(|block| self.decl(block).layout_entry("buffer_reference").is_some())
    }

    pub fn is_interface(&self, ty: &Type) -> bool {
        self.aggregate_kind(ty) == Some(AggregateKind::Interface)
    }

    pub fn aggregate_kind(&self, ty: &Type) -> Option<AggregateKind> {
        Some(self.decl(ty.declaration()?).as_aggregate()?.kind)
    }

    /// `ty` and all that it inherits, conforms to or is constrained by, nearest first.
    pub fn supertypes(&self, ty: &Type) -> Arc<Vec<Type>> {
        self.query(Self::gather_supertypes, ty.clone())
    }

    fn gather_supertypes(&self, ty: &Type) -> Vec<Type> {
        self.supertypes_through(ty, |_| true)
    }

    /// With only those extensions that pass the test.
    pub(crate) fn supertypes_through(
        &self,
        ty: &Type,
        applies: impl Fn(&Instance) -> bool,
    ) -> Vec<Type> {
        let mut all = vec![ty.clone()];
        let mut next = 0;
        while let Some(current) = all.get(next).filter(|_| next < MOST_SUPERTYPES).cloned() {
            let own = match &current {
                Type::Declared(instance) | Type::Associated(instance) => Some(instance.clone()),
                Type::Generic(decl) => Some((*decl).into()),
                _ => None,
            };
            let extensions = self.extensions_of(&current, self.list(List::ExtensionsWithBases));
            for holder in own.into_iter().chain(extensions.filter(&applies)) {
                for base in self.bases(&holder).iter() {
                    if !all.contains(base) {
                        all.push(base.clone());
                    }
                }
            }
            next += 1;
        }
        all
    }

    /// The types that conform to an interface or inherit a struct.
    pub fn implementers(&self, base: DeclRef) -> Vec<Type> {
        let mut types: Vec<_> =
            self.list(List::Subtypes).iter().map(|&decl| self.type_of(&decl.into())).collect();
        types.retain(|ty| {
            !self.is_interface(ty)
                && self.supertypes(ty)[1..].iter().any(|it| it.declaration() == Some(base))
        });
        types.dedup();
        types
    }

    /// The catalogue's types and traits whose members `ty` has.
    pub(crate) fn builtin_owners(&self, ty: &Type) -> Vec<&'static Row> {
        let shape = match ty {
            Type::Builtin(row, _) => return self.catalogue.owners(row),
            Type::Scalar(_) => "scalar",
            Type::Vector(..) => "vector",
            Type::Matrix(..) => "matrix",
            Type::Array(..) => "array",
            Type::String => "String",
            _ => return Vec::new(),
        };
        let named = matches!(ty, Type::Scalar(_))
            .then(|| self.catalogue.find(RowKind::Type, &self.display(ty)))
            .flatten();
        let shapes = self
            .catalogue
            .named(shape)
            .filter(|row| matches!(row.kind, RowKind::Type | RowKind::Trait));
        let mut owners: Vec<_> =
            named.into_iter().chain(shapes).flat_map(|row| self.catalogue.owners(row)).collect();
        let mut seen = Vec::new();
        owners.retain(|owner| {
            !seen.contains(&owner.path) && {
                seen.push(owner.path);
                true
            }
        });
        owners
    }

    fn gather_members(&self, ty: &Type, name: Option<&str>, want: Want) -> Found {
        let mut found = Found::default();
        let mut shown = Some(ty.clone());
        for _ in 0..MOST_SUPERTYPES {
            let Some(ty) = shown.take().filter(|_| name.is_none() || found.is_empty()) else {
                break;
            };
            for owner in self.supertypes(&ty).iter() {
                self.add_members(&mut found, &ty, owner, name, want);
            }
            shown = self.dereferenced(&ty);
        }
        // A generic has the methods of its constraints and no overloads of them, though a `where`
        // elsewhere may give it other members.
        let is_constrained = matches!(ty, Type::Generic(_) | Type::Associated(_))
            && self.dialect().modules.has_modules
            && self.supertypes(ty)[1..].iter().all(|it| it.declaration().is_some());
        found.is_partial &= !is_constrained || found.is_empty();
        found
    }

    fn add_members(
        &self,
        found: &mut Found,
        ty: &Type,
        owner: &Type,
        name: Option<&str>,
        want: Want,
    ) {
        // Slang's core module gives its other types more members than any list can hold.
        let is_interface = matches!(owner, Type::Builtin(row, _) if row.has_role(Role::Interface))
            && ty.declaration().is_some();
        let is_listed = matches!(owner, Type::Declared(_) | Type::Void)
            || is_interface
                && name.is_some_and(|name| !name.starts_with(['_', '$']) && name != "Differential")
            || (matches!(owner, Type::Builtin(row, _) if lists_all_members(row))
                || matches!(owner, Type::Pointer(_))
                || owner.scalar().is_some()
                || owner.is_resource()
                || matches!(owner, Type::Array(..)) && owner.is_settled())
                && want != Want::Type
                && name.is_some_and(|name| !name.starts_with('_') || name.starts_with("_m"));
        let is_from_core = self.dialect().typing.core_module_adds_members && !is_listed;
        found.is_partial |=
            owner.is_open() || is_from_core || owner.has_role(Role::ExtensionNumber);
        let own = match owner {
            Type::Declared(instance)
                if self.is_interface(owner) && owner != ty && *ty != Type::Unknown =>
            {
                Some(Instance {
                    decl: instance.decl,
                    bindings: instance.bindings.with(instance.decl, ty.clone()),
                })
            }
            Type::Declared(instance) => Some(instance.clone()),
            _ => None,
        };
        let extensions = self.extensions_of(owner, self.list(List::Extensions(name)));
        for holder in
            own.into_iter().chain(extensions.filter(|it| want == Want::Type || self.may_apply(it)))
        {
            found.is_partial |=
                self.decl(holder.decl).as_aggregate().is_some_and(|it| it.braces.is_none());
            found.decls.extend(
                self.own_members(&holder, name)
                    .into_iter()
                    .filter(|it| want.accepts(self.decl(it.decl))),
            );
        }
        let before = found.rows.len();
        for builtin in self.builtin_owners(owner) {
            for joint in [".", "::"] {
                let path = [builtin.path, joint, name.unwrap_or_default()].concat();
                match name {
                    Some(_) => found
                        .rows
                        .extend(self.catalogue.named(&path).filter(|row| want.accepts_row(row))),
                    None => found.rows.extend(self.catalogue.starting_with(&path)),
                }
            }
        }
        if owner.held().and_then(Type::scalar).is_some_and(Scalar::is_float) {
            found.rows.retain(|row| !row.has_role(Role::OnIntegers));
        }
        // Not all of their overloads are listed.
        found.is_partial |= self.dialect().typing.core_module_adds_members
            && owner.has_role(Role::Cooperative)
            && found.rows.len() > before;
        if before == 0 && !found.rows.is_empty() {
            found.receiver = owner.clone();
        }
    }

    fn own_members(&self, holder: &Instance, name: Option<&str>) -> Vec<Instance> {
        let Some(name) = name else {
            return self.named_members(holder.decl).map(|member| holder.beside(member)).collect();
        };
        if self.decl(holder.decl).as_aggregate().is_some_and(|it| it.members.is_empty()) {
            let named = self.list(List::ChildrenNamed(holder.decl, name));
            return named.iter().map(|&member| holder.beside(member)).collect();
        }
        let members = self.query(Self::members_by_name, holder.decl);
        let from_first = &members[members.partition_point(|(own, _)| own.as_str() < name)..];
        let named = from_first.iter().take_while(|(own, _)| own == name);
        named.map(|&(_, member)| holder.beside(member)).collect()
    }

    fn members_by_name(&self, &holder: &DeclRef) -> Vec<(SmolStr, DeclRef)> {
        let with_name = |member| (self.decl(member).name.text.clone(), member);
        let mut members: Vec<_> = self.named_members(holder).map(with_name).collect();
        members.sort_by(|(one, _), (other, _)| one.cmp(other));
        members
    }

    /// What can be named after a dot: a type's members, and those that they share with it.
    fn named_members(&self, holder: DeclRef) -> impl Iterator<Item = DeclRef> {
        self.children(holder).flat_map(|member| {
            let named = member_with_shared(self.signature(member.item), member.decl);
            named.map(move |decl| member.beside(decl))
        })
    }

    /// Those of `candidates` that apply to `ty`, with their generics bound to fit it.
    fn extensions_of(&self, ty: &Type, candidates: &[DeclRef]) -> impl Iterator<Item = Instance> {
        candidates.iter().filter_map(move |&decl| {
            let extended = self.type_of(&decl.into());
            let mut bindings = Bindings::default();
            self.infer_generics(decl, &extended, ty, &mut bindings);
            let fits = match (&extended, ty) {
                (Type::Unknown, _) | (_, Type::Unknown) => false,
                (Type::Generic(_), _) => true,
                (Type::Declared(a), Type::Declared(b))
                    if !bindings.is_empty() || b.bindings.is_empty() =>
                {
                    a.decl == b.decl
                }
                (Type::Builtin(a, _), Type::Builtin(b, _)) => {
                    a == b
                        && extended
                            .held()
                            .zip(ty.held())
                            .is_none_or(|(a, b)| a == b || a.scalar().and(b.scalar()).is_none())
                }
                (Type::Array(a, Length::Unknown), Type::Array(b, _)) if a == b => true,
                _ => extended == *ty || !bindings.is_empty(),
            };
            fits.then_some(Instance { decl, bindings })
        })
    }
}

fn lists_all_members(ty: &Row) -> bool {
    use Role::*;
    ty.has_any_role(
        Optional
            | DescriptorHandle
            | DifferentialPair
            | AtomicValue
            | Enum
            | Ray
            | Cooperative
            | Stream
            | Object,
    )
}
