//! The index of everything declared outside function bodies. It outlives edits inside them.

use std::ffi::OsString;
use std::hash::{BuildHasher, Hash, Hasher};

use enumset::EnumSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet, FxHasher};
use smallvec::SmallVec;
use smol_str::{SmolStr, format_smolstr};
use stagelight_platform::{Dialect, Stage, Target};
use stagelight_syntax::ast::{AggregateKind, Decl, DeclId, DeclKind, Item};

use crate::query::Verified;
use crate::situation::Directives;
use crate::{DeclRef, ItemId, Unit};

/// How many items a search of the whole program takes as one query.
const GROUP_SIZE: usize = 64;

/// Equal for two programs that differ only inside function bodies.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Context {
    pub items: u64,
    pub modules: u64,
    pub settings: u64,
    pub may_be_for_fxc: bool,
    pub chosen_targets: EnumSet<Target>,
    pub targets: EnumSet<Target>,
    pub stage: Option<Stage>,
    pub path: OsString,
    pub directives: Directives,
}

pub(crate) struct Outline {
    pub context: Context,
    pub verified: Verified,
    /// In the order of the text.
    pub items: Vec<ItemId>,
    pub groups: Vec<Group>,
    pub namespace_paths: FxHashMap<DeclRef, SmolStr>,
    /// The paths that `using` declarations name.
    pub usings: Vec<SmolStr>,
    positions: FxHashMap<ItemId, Position>,
    lists: FxHashMap<u64, (u64, SmallVec<[DeclRef; 1]>)>,
    /// By piece.
    module_indices: Vec<u32>,
    modules: Vec<ModuleScope>,
}

#[derive(Clone, Copy)]
pub(crate) struct Position {
    /// Among the program's items.
    pub index: u32,
    pub piece: u32,
    /// Among its piece's items.
    pub within: u32,
}

/// A run of one piece's items, which is the same in every program that has the piece.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Group {
    pub first: ItemId,
    pub length: usize,
    ids: u64,
}

/// The key of a list of declarations, each in the order of the text.
#[derive(Clone, Copy, Hash)]
pub(crate) enum List<'a> {
    /// Outside types, in any namespace. A namespace is here once for each module that opens it.
    Globals(&'a str),
    /// Functions defined as `Type::name`.
    OutOfLine(&'a str),
    /// The members of an aggregate that are items of their own.
    Children(DeclRef),
    /// Those of one name among them, and among the members that they share.
    ChildrenNamed(DeclRef, &'a str),
    /// Those with a member of that name, or else all.
    Extensions(Option<&'a str>),
    ExtensionsWithBases,
    /// Structs and extensions that inherit or conform to something.
    Subtypes,
    /// The `using` declarations and the namespaces, from which [`Outline::usings`] follows.
    Usings,
}

impl List<'_> {
    pub fn key(self) -> u64 {
        FxBuildHasher.hash_one(self)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Visibility {
    SameModule,
    Imported,
    Hidden,
}

/// What a Slang module declares of itself.
#[derive(Clone, Copy, Hash)]
pub struct ModuleHeader {
    /// Its `module name;`, which makes declarations internal unless they are `public`.
    pub declaration: Option<DeclRef>,
    /// It says nothing of modules, visibility or language versions, so all in it is public.
    pub is_legacy: bool,
    /// The year in its `#language`, or 0 where that names none.
    pub language: Option<u16>,
}

struct ModuleScope {
    header: ModuleHeader,
    /// The modules whose declarations it can name.
    visible: FxHashSet<u32>,
}

impl Outline {
    pub fn new(unit: &Unit, dialect: &Dialect, context: Context) -> Self {
        let count = unit.trees.iter().map(|tree| tree.items.len()).sum();
        let mut outline = Self {
            context,
            verified: Verified::with_capacity(count / 2),
            items: Vec::with_capacity(count),
            groups: Vec::new(),
            namespace_paths: FxHashMap::default(),
            usings: Vec::new(),
            positions: FxHashMap::with_capacity_and_hasher(count, FxBuildHasher),
            lists: FxHashMap::with_capacity_and_hasher(count * 2, FxBuildHasher),
            module_indices: unit.piece_modules.clone(),
            modules: (0..unit.modules.len() as u32).map(|it| ModuleScope::of(unit, it)).collect(),
        };
        for piece in 0..unit.trees.len() as u32 {
            outline.add_piece(unit, dialect, piece);
        }
        outline.widen_usings();
        outline
    }

    pub fn position(&self, item: ItemId) -> Position {
        self.positions[&item]
    }

    pub fn has(&self, item: ItemId) -> bool {
        self.positions.contains_key(&item)
    }

    pub fn is_below(&self, one: ItemId, other: ItemId) -> bool {
        let (one, other) = (self.position(one), self.position(other));
        one.piece == other.piece && one.index > other.index
    }

    pub fn list(&self, key: u64) -> &[DeclRef] {
        self.lists.get(&key).map_or(&[], |(_, decls)| decls)
    }

    pub fn list_fingerprint(&self, key: u64) -> u64 {
        self.lists.get(&key).map_or(0, |(fingerprint, _)| *fingerprint)
    }

    pub fn module_of(&self, item: ItemId) -> u32 {
        self.module_indices[self.position(item).piece as usize]
    }

    pub fn are_in_first_module(&self, items: [ItemId; 2]) -> bool {
        self.modules.len() == 1 || items.iter().all(|&item| self.module_of(item) == 0)
    }

    pub fn module_header(&self, item: ItemId) -> ModuleHeader {
        self.modules[self.module_of(item) as usize].header
    }

    pub fn visibility(&self, from: ItemId, to: ItemId) -> Visibility {
        match (self.module_of(from), self.module_of(to)) {
            (from, to) if from == to => Visibility::SameModule,
            (from, to) if self.modules[from as usize].visible.contains(&to) => Visibility::Imported,
            _ => Visibility::Hidden,
        }
    }

    fn add_piece(&mut self, unit: &Unit, dialect: &Dialect, piece: u32) {
        let (first, placed_items) = (self.items.len(), &unit.trees[piece as usize].items);
        let may_be_hidden = unit.hides_prelude && unit.pieces[piece as usize].file.is_built_in();
        let hidden = if may_be_hidden { own_globals(unit) } else { FxHashSet::default() };
        for (within, placed) in (0..).zip(placed_items) {
            let (item, tree) = (unit.item_id(piece, placed), &*placed.item);
            self.positions.insert(item, Position { index: self.items.len() as u32, piece, within });
            self.items.push(item);
            let mut adder = Adder { outline: self, dialect, item, tree };
            adder.add_types();
            match placed.parent {
                None if tree.roots.iter().any(|&it| hidden.contains(&*tree[it].name.text)) => {}
                None => adder.add_globals(&tree.roots, ""),
                Some((index, decl)) => {
                    let parent =
                        DeclRef { item: adder.outline.items[first + index as usize], decl };
                    adder.add_members(parent, &placed_items[index as usize].item[decl]);
                }
            }
        }
        self.groups.extend(self.items[first..].chunks(GROUP_SIZE).map(|items| Group {
            first: items[0],
            length: items.len(),
            ids: FxBuildHasher.hash_one(items),
        }));
    }

    fn push(&mut self, list: List, decl: DeclRef) {
        let (fingerprint, decls) = self.lists.entry(list.key()).or_default();
        if decls.last() != Some(&decl) {
            let mut hasher = FxHasher::with_seed(*fingerprint as usize);
            decl.hash(&mut hasher);
            *fingerprint = hasher.finish();
            decls.push(decl);
        }
    }

    /// A `using` may start from any namespace that is open where it stands; all that could fit are
    /// taken.
    fn widen_usings(&mut self) {
        let written: FxHashSet<_> = self.usings.drain(..).collect();
        let namespaces: FxHashSet<_> = self.namespace_paths.values().collect();
        for path in &written {
            let first = path.split("::").next().unwrap_or_default();
            let outer =
                namespaces.iter().filter_map(|it| it.strip_suffix(first)?.strip_suffix("::"));
            self.usings.extend(outer.chain([""]).map(|outer| join(outer, path)));
        }
        self.usings.sort();
        let fingerprint = FxBuildHasher.hash_one(&self.usings);
        self.lists.insert(List::Usings.key(), (fingerprint, SmallVec::new()));
    }
}

/// The names that the project's own files declare.
fn own_globals(unit: &Unit) -> FxHashSet<&str> {
    let mut names = FxHashSet::default();
    for (index, tree) in unit.trees.iter().enumerate() {
        if !unit.pieces[index].file.is_built_in() && unit.piece_modules[index] == 0 {
            for item in tree.items.iter().map(|placed| &placed.item) {
                names.extend(item.roots.iter().map(|&root| item[root].name.text.as_str()));
            }
        }
    }
    names
}

/// Enters one item's declarations in the lists.
struct Adder<'a> {
    outline: &'a mut Outline,
    dialect: &'a Dialect,
    item: ItemId,
    tree: &'a Item,
}

impl Adder<'_> {
    fn add_types(&mut self) {
        for (decl, aggregate) in self.tree.outer_decls().take_while(|_| self.tree.has_bases) {
            if aggregate.as_aggregate().is_some_and(|aggregate| !aggregate.bases.is_empty()) {
                self.outline.push(List::Subtypes, DeclRef { item: self.item, decl });
            }
        }
    }

    fn add_members(&mut self, parent: DeclRef, holder: &Decl) {
        for &decl in &self.tree.roots {
            self.outline.push(List::Children(parent), DeclRef { item: self.item, decl });
            for decl in member_with_shared(self.tree, decl) {
                let list = List::ChildrenNamed(parent, &self.tree[decl].name.text);
                self.outline.push(list, DeclRef { item: self.item, decl });
            }
        }
        if let Some(path) = self.outline.namespace_paths.get(&parent).cloned() {
            self.add_globals(&self.tree.roots, &path);
        } else if matches!(kind_of(holder), Some(AggregateKind::Extension { .. })) {
            self.add_to_extension(parent, &self.tree.roots);
        }
    }

    fn add_to_extension(&mut self, extension: DeclRef, members: &[DeclId]) {
        for member in members.iter().flat_map(|&member| member_with_shared(self.tree, member)) {
            self.outline.push(List::Extensions(Some(&self.tree[member].name.text)), extension);
        }
    }

    fn add_globals(&mut self, decls: &[DeclId], namespace: &str) {
        for &id in decls {
            let (decl, at) = (&self.tree[id], DeclRef { item: self.item, decl: id });
            let name = decl.name.text.as_str();
            match &decl.kind {
                DeclKind::Module { .. } | DeclKind::Qualifiers { .. } => {}
                DeclKind::Assertion { .. } | DeclKind::Technique { .. } => {}
                DeclKind::Variable(_) if self.is_redeclared_builtin(decl) => {}
                DeclKind::Using { target } => {
                    self.outline
                        .usings
                        .push(written_path(self.tree.slice(self.tree[*target].span)));
                }
                DeclKind::Function(function) if function.qualifier.is_some() => {
                    self.outline.push(List::OutOfLine(name), at);
                }
                DeclKind::Aggregate(aggregate) if aggregate.kind == AggregateKind::Namespace => {
                    self.add_namespace(at, join(namespace, name), &aggregate.members);
                }
                DeclKind::Aggregate(aggregate)
                    if matches!(aggregate.kind, AggregateKind::Extension { .. }) =>
                {
                    self.outline.push(List::Extensions(None), at);
                    if !aggregate.bases.is_empty() {
                        self.outline.push(List::ExtensionsWithBases, at);
                    }
                    self.add_to_extension(at, &aggregate.members);
                }
                _ => {
                    self.add_globals(shared_members(decl), namespace);
                    self.outline.push(List::Globals(name), at);
                }
            }
        }
    }

    fn add_namespace(&mut self, at: DeclRef, path: SmolStr, members: &[DeclId]) {
        self.add_globals(members, &path);
        let (outline, list) = (&mut *self.outline, List::Globals(&self.tree[at.decl].name.text));
        let is_reopened = outline.list(list.key()).iter().any(|other| {
            outline.namespace_paths.get(other) == Some(&path)
                && outline.visibility(at.item, other.item) == Visibility::SameModule
        });
        outline.namespace_paths.insert(at, path);
        if !is_reopened {
            outline.push(list, at);
        }
    }

    /// With `spirv_decorate`, a shader defines a `gl_` variable of its own.
    fn is_redeclared_builtin(&self, decl: &Decl) -> bool {
        self.dialect.typing.redeclares_builtins
            && decl.name.text.starts_with("gl_")
            && decl.attribute("spirv_decorate").is_none()
    }
}

impl ModuleScope {
    fn of(unit: &Unit, index: u32) -> Self {
        let imports = |module: u32| unit.modules[module as usize].imported.iter();
        let mut pending: Vec<u32> = imports(index).map(|&(other, _)| other).collect();
        let mut visible = FxHashSet::default();
        while let Some(other) = pending.pop() {
            if visible.insert(other) {
                let exported = imports(other).filter(|(_, is_exported)| *is_exported);
                pending.extend(exported.map(|&(further, _)| further));
            }
        }
        let module = &unit.modules[index as usize];
        let is_legacy =
            module.declaration.is_none() && module.language.is_none() && !module.marks_visibility;
        Self {
            header: ModuleHeader {
                declaration: module.declaration,
                is_legacy,
                language: module.language,
            },
            visible,
        }
    }
}

fn kind_of(decl: &Decl) -> Option<AggregateKind> {
    decl.as_aggregate().map(|aggregate| aggregate.kind)
}

/// What a member lets be named after a dot.
pub(crate) fn member_with_shared(item: &Item, member: DeclId) -> impl Iterator<Item = DeclId> {
    let all = [member].into_iter().chain(shared_members(&item[member]).iter().copied());
    all.filter(|&decl| {
        !matches!(item[decl].kind, DeclKind::Qualifiers { .. } | DeclKind::Technique { .. })
    })
}

/// The members that are also names of the scope around the declaration.
pub(crate) fn shared_members(decl: &Decl) -> &[DeclId] {
    let Some(aggregate) = decl.as_aggregate() else { return &[] };
    let are_shared = match aggregate.kind {
        AggregateKind::Block { instance } => {
            instance.is_none() && decl.layout_entry("buffer_reference").is_none()
        }
        AggregateKind::Enum { is_scoped } => !is_scoped,
        _ => false,
    };
    if are_shared { &aggregate.members } else { &[] }
}

pub(crate) fn join(namespace: &str, name: &str) -> SmolStr {
    match (namespace, name) {
        ("", only) | (only, "") => only.into(),
        _ => format_smolstr!("{namespace}::{name}"),
    }
}

/// `a . b` as `a::b`.
pub(crate) fn written_path(text: &str) -> SmolStr {
    text.split_whitespace().collect::<String>().replace('.', "::").trim_start_matches("::").into()
}
