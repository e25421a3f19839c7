//! Gathers what one compilation sees: a file, its includes, and Slang's modules.

use std::ffi::OsStr;
use std::hash::{BuildHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use enumset::EnumSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet, FxHasher};
use stagelight_platform::{Catalogue, Dialect, Language, Stage, Target};
use stagelight_source::{
    Assumption, Environment, Files, MemoTable, Part, Piece, Preprocessed, Problem, ProblemKind,
    SourceFile, preprocess,
};
use stagelight_syntax::ast::{Decl, DeclKind, Item, ModuleKind};
use stagelight_syntax::{Parsed, PlacedItem, parse_piece};

use crate::import::{self, ImportTarget};
use crate::outline::Position;
use crate::{DeclRef, ItemId, Settings};

#[derive(Default)]
pub struct Unit {
    /// The analysed file's own module comes first; HLSL has no other, and GLSL only glslify's.
    pub modules: Vec<Module>,
    pub pieces: Vec<Arc<Piece>>,
    pub imports: Vec<Import>,
    /// Which of the analysed file's compilations this is.
    pub part: Part,
    /// The analysed file, preprocessed.
    pub root: Arc<Preprocessed>,
    /// Nothing that it includes or imports is missing.
    pub is_complete: bool,
    /// It includes or imports something that only the compiler can read.
    pub has_compilers_file: bool,
    /// See [`Program::lacks_header`](crate::Program::lacks_header).
    pub(crate) lacks_header: bool,
    pub(crate) stage: Option<Stage>,
    /// A shader may declare its host's names itself, which then hides them.
    pub(crate) hides_prelude: bool,
    /// The targets for which every file preprocesses to the same text.
    pub(crate) same_for: EnumSet<Target>,
    /// The next three are by piece.
    pub(crate) trees: Vec<Arc<Parsed>>,
    pub(crate) piece_modules: Vec<u32>,
    /// A hash of the file's name, and of how many earlier pieces have that name.
    piece_ids: Vec<u64>,
    /// What it was made from, held so that the next unit finds it.
    ingredients: Vec<Arc<dyn Send + Sync>>,
}

#[derive(Default)]
pub struct Module {
    pub files: Vec<Arc<SourceFile>>,
    /// The modules that it imports, and whether it exports each again.
    pub imported: Vec<(u32, bool)>,
    pub(crate) declaration: Option<DeclRef>,
    pub(crate) language: Option<u16>,
    pub(crate) marks_visibility: bool,
}

/// An `import`, `__include` or `implementing`.
pub struct Import {
    pub decl: DeclRef,
    pub target: ImportTarget,
}

impl Unit {
    pub(crate) fn load(
        memos: &MemoTable,
        files: &dyn Files,
        file: &Arc<SourceFile>,
        part: &Part,
        settings: &Settings,
        environment: Environment,
    ) -> Self {
        let unit = Self {
            modules: vec![Module::default()],
            part: part.clone(),
            is_complete: !settings.is_fragment
                && !settings.preprocessor.host.is_some_and(|host| host.is_open),
            stage: environment.stage,
            hides_prelude: settings.preprocessor.host.is_some_and(|it| it.prelude_is_optional),
            same_for: EnumSet::all(),
            ..Self::default()
        };
        let (homes, namesakes) = Default::default();
        let mut loader = Loader { memos, files, settings, environment, unit, homes, namesakes };
        loader.unit.root = loader.add_file(file, 0);
        let mut next = 0;
        while let Some(tree) = loader.unit.trees.get(next as usize).cloned() {
            for placed in tree.module_directives.iter().map(|&index| &tree.items[index as usize]) {
                let item = loader.unit.item_id(next, placed);
                for &decl in &placed.item.roots {
                    loader.follow(next, DeclRef { item, decl }, &placed.item[decl]);
                }
            }
            next += 1;
        }
        let is_missing = |problem: &Problem| problem.kind == ProblemKind::MissingInclude;
        let lacks_header = loader.unit.problems().any(is_missing)
            || settings.preprocessor.host.is_some_and(|host| host.is_open);
        Self { lacks_header, ..loader.unit }
    }

    /// Every file that was read, once each, the analysed one among them.
    pub fn files(&self) -> Vec<Arc<SourceFile>> {
        distinct_files(self.files_read())
    }

    /// Some more than once, and none that is built in.
    pub fn files_read(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        let includes = self.pieces.iter().flat_map(|piece| &piece.includes);
        let included = includes.filter_map(|include| include.file.as_ref());
        self.pieces.iter().map(|piece| &piece.file).chain(included).filter(|it| !it.is_built_in())
    }

    /// Those of the files that are included between declarations, or imported.
    pub fn items_of(&self, file: &SourceFile) -> impl Iterator<Item = &Item> {
        let pieces = self.pieces.iter().zip(&self.trees);
        let own =
            pieces.filter(|(piece, _)| piece.file.path().as_os_str() == file.path().as_os_str());
        own.flat_map(|(_, tree)| &tree.items).map(|placed| &*placed.item)
    }

    pub fn reads(&self, path: &Path) -> bool {
        self.files_read().any(|file| file.path().as_os_str() == path.as_os_str())
    }

    /// The preprocessor's.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.pieces.iter().flat_map(|piece| &piece.problems)
    }

    pub fn assumptions(&self) -> impl Iterator<Item = &Assumption> {
        self.pieces.iter().flat_map(|piece| &piece.assumptions)
    }

    pub fn imports_glsl(&self) -> bool {
        self.imports.iter().any(|import| matches!(import.target, ImportTarget::Glsl))
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.is_complete
            && self.problems().all(|problem| problem.kind != ProblemKind::ErrorDirective)
            && self.trees.iter().all(|tree| !tree.has_errors)
    }

    pub(crate) fn item_id(&self, piece: u32, placed: &PlacedItem) -> ItemId {
        ItemId(FxBuildHasher.hash_one((self.piece_ids[piece as usize], placed.id)))
    }

    pub(crate) fn placed(&self, position: Position) -> &PlacedItem {
        &self.trees[position.piece as usize].items[position.within as usize]
    }

    pub(crate) fn outline_hash(&self) -> u64 {
        let mut hasher = FxHasher::default();
        self.trees.iter().for_each(|tree| tree.outline_hash.hash(&mut hasher));
        self.piece_ids.hash(&mut hasher);
        hasher.finish()
    }

    pub(crate) fn modules_hash(&self) -> u64 {
        let mut hasher = FxHasher::default();
        self.modules.iter().for_each(|it| (&it.imported, it.language).hash(&mut hasher));
        self.piece_modules.hash(&mut hasher);
        hasher.finish()
    }

    /// Whether both have the same text from the same lines, with the same directives in force.
    pub(crate) fn reads_like(&self, other: &Self) -> bool {
        let is_alike = |(own, other): (&Arc<Piece>, &Arc<Piece>)| {
            Arc::ptr_eq(own, other)
                || Arc::ptr_eq(&own.file, &other.file)
                    && (&own.inactive, &own.problems, &own.text)
                        == (&other.inactive, &other.problems, &other.text)
        };
        self.stage == other.stage
            && self.pieces.len() == other.pieces.len()
            && self.pieces.iter().zip(&other.pieces).all(is_alike)
            && self.root.version == other.root.version
            && self.root.extensions == other.root.extensions
    }

    /// Stands for another unit from now on.
    pub(crate) fn absorb(&mut self, alike: Self) {
        self.ingredients.extend(alike.ingredients);
    }

    pub(crate) fn catalogue(&self, dialect: &Dialect, language: Language) -> &'static Catalogue {
        if let Some(generation) = dialect.modules.shader_types {
            return Catalogue::of_shader_type(self.shader_type(), generation);
        }
        let speaks_glsl =
            dialect.modules.can_import_glsl && (self.imports_glsl() || self.root.version.is_some());
        if speaks_glsl { Catalogue::slang_with_glsl() } else { dialect.catalogue(language) }
    }

    fn shader_type(&self) -> Option<&str> {
        let items = self.trees.iter().flat_map(|tree| &tree.items);
        let mut roots = items.flat_map(|it| it.item.roots.iter().map(|&root| &it.item[root]));
        Some(&roots.find(|decl| decl.has_modifier("shader_type"))?.attributes.first()?.name.text)
    }
}

/// In order of path.
pub(crate) fn distinct_files<'a>(
    files: impl Iterator<Item = &'a Arc<SourceFile>>,
) -> Vec<Arc<SourceFile>> {
    let mut seen = FxHashSet::default();
    let mut files: Vec<_> =
        files.filter(|it| seen.insert(it.path().as_os_str())).cloned().collect();
    files.sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
    files
}

struct Loader<'a> {
    memos: &'a MemoTable,
    files: &'a dyn Files,
    settings: &'a Settings,
    environment: Environment,
    unit: Unit,
    /// The module that each file is part of.
    homes: FxHashMap<Box<OsStr>, u32>,
    /// How many pieces have each hash of a file's name.
    namesakes: FxHashMap<u64, u32>,
}

impl Loader<'_> {
    fn add_file(&mut self, file: &Arc<SourceFile>, module: u32) -> Arc<Preprocessed> {
        let Self { memos, files, settings, environment, ref mut unit, .. } = *self;
        let of_module = Part { defines: unit.part.defines.clone(), ..Part::default() };
        let part = if unit.pieces.is_empty() { &unit.part } else { &of_module };
        let text =
            Arc::new(preprocess(memos, files, file, part, &settings.preprocessor, environment));
        self.homes.insert(file.path().as_os_str().into(), module);
        unit.modules[module as usize].files.push(file.clone());
        let language = &mut unit.modules[module as usize].language;
        *language = text.language.max(*language);
        unit.is_complete &= text.is_complete;
        unit.has_compilers_file |= text.includes_embedded_header;
        unit.same_for &= text.same_for;
        for piece in &text.pieces {
            let is_bundled = piece.export.is_some() && !Arc::ptr_eq(&piece.file, file);
            let name = FxBuildHasher.hash_one((piece.file.path().file_name(), is_bundled));
            let namesakes = self.namesakes.entry(name).and_modify(|count| *count += 1).or_default();
            unit.piece_ids.push(FxBuildHasher.hash_one((name, *namesakes)));
            unit.piece_modules.push(if is_bundled { unit.modules.len() as u32 } else { module });
            if is_bundled {
                // glslify renames what a module declares, and leaves what it only uses.
                let (files, imported) = (vec![piece.file.clone()], vec![(module, false)]);
                unit.modules.push(Module { files, imported, ..Module::default() });
            }
            let tree = parse_piece(memos, settings.dialect().modules.grammar, piece);
            unit.modules[module as usize].marks_visibility |= tree.marks_visibility;
            unit.trees.push(tree);
            unit.pieces.push(piece.clone());
        }
        unit.ingredients.push(text.clone());
        text
    }

    fn follow(&mut self, piece: u32, at: DeclRef, decl: &Decl) {
        let DeclKind::Module { kind, is_quoted } = decl.kind else { return };
        let (from, module) = (
            self.unit.pieces[piece as usize].file.clone(),
            self.unit.piece_modules[piece as usize],
        );
        if kind == ModuleKind::Module {
            self.unit.modules[module as usize].declaration = Some(at);
            return;
        }
        let is_primary = Arc::ptr_eq(&self.unit.modules[module as usize].files[0], &from);
        if (kind == ModuleKind::Implementing && !is_primary) || decl.name.text.is_empty() {
            return;
        }
        let written = import::Written { from: from.path(), name: &decl.name.text, kind, is_quoted };
        let found = import::find(self.memos, self.files, &self.settings.preprocessor, written);
        let mut target = ImportTarget::clone(&found);
        self.unit.ingredients.push(found);
        if let ImportTarget::File { file, module: home, .. } = &mut target {
            *home = self.home_of(file, (kind != ModuleKind::Import).then_some(module));
            let is_exported = decl.has_modifier("__exported") || decl.has_modifier("public");
            self.unit.modules[module as usize].imported.push((*home, is_exported));
        }
        self.unit.is_complete &= matches!(target, ImportTarget::File { .. } | ImportTarget::Glsl);
        self.unit.has_compilers_file |=
            matches!(target, ImportTarget::Standard | ImportTarget::Precompiled);
        self.unit.imports.push(Import { decl: at, target });
    }

    /// A file that is new to the unit joins `module`, or else is a module of its own.
    fn home_of(&mut self, file: &Arc<SourceFile>, module: Option<u32>) -> u32 {
        if let Some(&home) = self.homes.get(file.path().as_os_str()) {
            return home;
        }
        let home = module.unwrap_or_else(|| {
            self.unit.modules.push(Module::default());
            self.unit.modules.len() as u32 - 1
        });
        self.add_file(file, home);
        home
    }
}
