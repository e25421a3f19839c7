//! What the other files of a workspace say of a name or an include. That is the evidence which tells
//! a mistake from what an application or a build supplies.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use enumset::EnumSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use stagelight_platform::{Catalogue, Language};

use crate::links::{self, Link, LinkKind};
use crate::words::{Mention, defaulted, exported, mentions};
use crate::{Files, SourceFile};

/// Fewer may be chance.
const SEVERAL: usize = 3;

const MOST_FILES_FOR_ONE: usize = 20;

const SHADER_WORDS: [&str; 9] = [
    "main",
    "numthreads",
    "NumThreads",
    "shader",
    "Shader",
    "export",
    "SV_Target",
    "SV_TARGET",
    "SV_Target0",
];

/// One file's names and links.
pub struct Summary {
    path: PathBuf,
    /// `None` for a header that may be of any.
    language: Option<Language>,
    /// Each name's hash once, in order, with the first of its mentions in their order.
    names: Box<[(u32, Mention)]>,
    /// The functions that it calls, and that neither it nor its language has.
    foreign_calls: Box<[u32]>,
    defaulted_macros: Box<[u32]>,
    links: Box<[Link]>,
    /// With spaces between. Only an editor asks for them.
    exports: OnceLock<String>,
}

impl Summary {
    pub fn of(file: &SourceFile) -> Self {
        let mentions = mentions(file.text());
        let count = |types: [&str; 3]| mentions.iter().filter(|it| types.contains(&it.0)).count();
        let (glsl, hlsl) = (count(["vec2", "vec3", "vec4"]), count(["float2", "float3", "float4"]));
        let language = match Language::of_path(file.path()) {
            _ if glsl > hlsl => Some(Language::Glsl),
            Some(Language::Glsl) if hlsl > glsl => Some(Language::Hlsl),
            named => named,
        };
        let mut named: Vec<_> =
            mentions.iter().map(|&(name, how)| (hash(name), how, name)).collect();
        named.sort_unstable_by_key(|&(hash, how, _)| (hash, how));
        named.dedup_by_key(|(hash, ..)| *hash);
        let names: Vec<_> = named.iter().map(|&(hash, how, _)| (hash, how)).collect();
        named.retain(|&(_, how, name)| how == Mention::Called && may_be_own_function(name));
        let foreign_calls = named.iter().map(|(hash, ..)| *hash).collect();
        let links = links::links(file.text()).filter(|it| it.kind != LinkKind::Computed).collect();
        let (path, exports) = (file.path().into(), OnceLock::new());
        let (names, defaulted_macros) = (names.into(), defaulted(file.text()).map(hash).collect());
        Self { path, language, names, foreign_calls, defaulted_macros, links, exports }
    }

    pub fn links(&self) -> &[Link] {
        &self.links
    }

    fn is_shader(&self) -> bool {
        SHADER_WORDS.iter().any(|word| self.mention(hash(word)).is_some())
    }

    fn mention(&self, name: u32) -> Option<Mention> {
        let index = self.names.binary_search_by_key(&name, |(hash, _)| *hash).ok()?;
        Some(self.names[index].1)
    }
}

/// Keywords, attributes and the types' names are all in lower case, and macros in capitals.
fn may_be_own_function(name: &str) -> bool {
    let is_built_in = |language| Catalogue::of(language).named(name).next().is_some();
    name.contains(|it: char| it.is_uppercase() || it == '_')
        && name.contains(char::is_lowercase)
        && !name.ends_with("_t")
        && !name.starts_with("__")
        && !EnumSet::all().iter().any(is_built_in)
}

/// Two names with one hash can only make a mistake pass for unknown.
fn hash(name: &str) -> u32 {
    FxBuildHasher.hash_one(name) as u32
}

#[derive(Default)]
pub struct Census {
    files: Vec<Arc<Summary>>,
    by_key: FxHashMap<String, Vec<usize>>,
    /// Each name's hash with each file that mentions it, in order.
    by_name: Vec<(u32, u32)>,
    /// The files that have a link, by its path.
    by_link: BTreeMap<Box<str>, Vec<usize>>,
    /// For each file, those that it may link to, and those that may link to it.
    below: Vec<Vec<usize>>,
    above: Vec<Vec<usize>>,
    /// Those that a build file defines, or that an `#if` tests and no shader defines.
    build_macros: FxHashSet<u32>,
    with_prelude: EnumSet<Language>,
}

/// What the files besides one do with a name.
#[derive(Debug, Default, PartialEq)]
pub struct Usage<'a> {
    pub is_build_macro: bool,
    /// How many test it in an `#if`.
    pub testers: usize,
    /// How many use it with no declaration in their reach.
    pub strays: usize,
    /// How many declare a local or a parameter of that name.
    pub locals: usize,
    /// Those that declare it outside functions.
    pub declarers: Vec<&'a Path>,
    /// One of those that has no `main`, and that nothing includes.
    pub loose_declarer: Option<&'a Path>,
}

impl Census {
    pub fn new<'a>(mut files: Vec<Arc<Summary>>, built: impl Iterator<Item = &'a str>) -> Self {
        files.sort_by(|a, b| a.path.cmp(&b.path));
        let mut census = Self { above: vec![Vec::new(); files.len()], files, ..Self::default() };
        for (index, file) in census.files.iter().enumerate() {
            census.by_key.entry(links::key(&file.path)).or_default().push(index);
            census.by_name.extend(file.names.iter().map(|&(name, _)| (name, index as u32)));
            for link in &file.links {
                let linkers = census.by_link.entry(link.path.clone()).or_default();
                linkers.extend((linkers.last() != Some(&index)).then_some(index));
            }
        }
        census.by_name.sort_unstable();
        for (index, file) in census.files.iter().enumerate() {
            let below: Vec<_> =
                file.links.iter().flat_map(|link| census.targets(link, &file.path)).collect();
            below.iter().for_each(|&target| census.above[target].push(index));
            census.below.push(below);
        }
        let names = || census.files.iter().flat_map(|file| &file.names);
        let mut macros: FxHashSet<_> =
            names().filter(|(_, how)| *how == Mention::Tested).map(|(name, _)| *name).collect();
        let globals: FxHashSet<_> =
            names().filter(|(_, how)| *how == Mention::Global).map(|(name, _)| *name).collect();
        macros.retain(|name| !globals.contains(name));
        macros.extend(built.map(hash));
        let with_prelude = census.languages_with_prelude(&globals);
        Self { build_macros: macros, with_prelude, ..census }
    }

    /// Those in which several functions are each called by several files, that lack no header, and
    /// are declared in none. Among very many files, a few such callers are chance.
    fn languages_with_prelude(&self, globals: &FxHashSet<u32>) -> EnumSet<Language> {
        let dangles = |&file: &usize| !self.files[file].links.iter().all(|it| self.has_target(it));
        let lacking = closure(&self.above, (0..self.files.len()).filter(dangles));
        let lacking = closure(&self.below, lacking);
        let mut callers: FxHashMap<_, usize> = FxHashMap::default();
        for (_, file) in self.files.iter().enumerate().filter(|(at, _)| !lacking.contains(at)) {
            for name in file.foreign_calls.iter().filter(|name| !globals.contains(name)) {
                *callers.entry((file.language, name)).or_default() += 1;
            }
        }
        callers.retain(|_, count| *count >= SEVERAL);
        let functions = |language| callers.keys().filter(|(own, _)| *own == Some(language)).count();
        let is_widespread = |language| {
            let own = self.files.iter().filter(|file| file.language == Some(language));
            let calls_one = |file: &&Arc<Summary>| {
                file.foreign_calls.iter().any(|name| callers.contains_key(&(file.language, name)))
            };
            own.clone().filter(calls_one).count() * MOST_FILES_FOR_ONE >= own.count()
        };
        EnumSet::all()
            .iter()
            .filter(|&language| functions(language) >= SEVERAL && is_widespread(language))
            .collect()
    }

    /// Whether the application is seen to put declarations in front of the shaders.
    pub fn has_prelude(&self, language: Language) -> bool {
        self.with_prelude.contains(language)
    }

    pub fn has_target(&self, link: &Link) -> bool {
        self.by_key.contains_key(&link.key())
    }

    /// The file that a path means if its first folders are the build's name for one of the
    /// workspace's, as most other paths with that start bear out.
    pub fn find_under_alias(&self, written: &Path) -> Option<PathBuf> {
        let namesakes = self.by_key.get(&links::key(written))?;
        for alias in written.ancestors().skip(1).filter(|it| it.file_name().is_some()) {
            let links = self.files.iter().flat_map(|file| &file.links);
            let rests: FxHashSet<_> = links
                .filter_map(|it| {
                    Path::new(it.path.trim_start_matches(['.', '/'])).strip_prefix(alias).ok()
                })
                .collect();
            let rest = written.strip_prefix(alias).ok()?;
            for path in
                namesakes.iter().map(|&it| &self.files[it].path).filter(|it| it.ends_with(rest))
            {
                let folder = path.ancestors().nth(rest.iter().count())?;
                let found = rests.iter().filter(|rest| self.has_file(&folder.join(rest))).count();
                if found >= SEVERAL && 2 * found > rests.len() {
                    return Some(path.clone());
                }
            }
        }
        None
    }

    fn has_file(&self, path: &Path) -> bool {
        self.files.binary_search_by(|file| file.path.as_path().cmp(path)).is_ok()
    }

    pub fn usage(&self, name: &str, language: Language, besides: &Path) -> Usage<'_> {
        let name = hash(name);
        let (mut declarers, mut users, mut locals, mut testers) = (Vec::new(), Vec::new(), 0, 0);
        let mut has_default = false;
        let from_first = &self.by_name[self.by_name.partition_point(|it| it.0 < name)..];
        for index in from_first.iter().take_while(|it| it.0 == name).map(|it| it.1 as usize) {
            let file = &self.files[index];
            let (mention, is_defaulted) =
                (file.mention(name), file.defaulted_macros.contains(&name));
            has_default |= is_defaulted;
            let is_tested = is_defaulted || mention == Some(Mention::Tested);
            testers += usize::from(is_tested && file.path != besides);
            match mention {
                Some(Mention::Global) => declarers.push(index),
                Some(Mention::Local) => locals += 1,
                Some(Mention::Called | Mention::Used)
                    if file.language.is_none_or(|own| own == language) =>
                {
                    users.push(index);
                }
                _ => {}
            }
        }
        let path = |index: &usize| self.files[*index].path.as_path();
        users.retain(|user| path(user) != besides);
        if !users.is_empty() {
            let served = closure(&self.below, closure(&self.above, declarers.clone()));
            users.retain(|user| !served.contains(user));
        }
        declarers.retain(|declarer| path(declarer) != besides);
        let is_loose = |&&index: &&usize| {
            let file = &self.files[index];
            self.above[index].is_empty() && file.language == Some(language) && !file.is_shader()
        };
        Usage {
            is_build_macro: has_default || self.build_macros.contains(&name),
            testers,
            strays: users.len(),
            locals,
            loose_declarer: declarers.iter().find(is_loose).map(path),
            declarers: declarers.iter().map(path).collect(),
        }
    }

    /// Whether so many macros are left to the build that one more is no surprise.
    pub fn has_build_macros(&self) -> bool {
        self.build_macros.len() >= SEVERAL
    }

    /// Whether a file that `link` may lead to, at any depth, declares the name.
    pub fn is_declared_through(&self, link: &Link, from: &Path, name: &str) -> bool {
        let declares =
            |&file: &usize| self.files[file].mention(hash(name)) == Some(Mention::Global);
        closure(&self.below, self.targets(link, from)).iter().any(declares)
    }

    /// A file that includes `header` and, itself or through its other includes, declares the name.
    pub fn includer_that_declares(&self, header: &Path, name: &str) -> Option<&Path> {
        let header = self.files.binary_search_by(|it| it.path.as_path().cmp(header)).ok()?;
        let declares =
            |&file: &usize| self.files[file].mention(hash(name)) == Some(Mention::Global);
        let own = closure(&self.below, [header]);
        let serves = |&&file: &&usize| closure(&self.below, [file]).difference(&own).any(declares);
        Some(&self.files[*self.above[header].iter().find(serves)?].path)
    }

    /// The files with a link that leads nowhere, and whose path starts with `folder`. One with
    /// several comes as often.
    pub fn linkers_into_absent(&self, folder: &str) -> impl Iterator<Item = &Path> {
        let is_absent = move |path: &str, linker: usize| {
            let mut links = self.files[linker].links.iter();
            path.split('/').next() == Some(folder)
                && links.any(|link| *link.path == *path && !self.has_target(link))
        };
        (self.by_link.range(Box::from(folder)..))
            .take_while(move |(path, _)| path.starts_with(folder))
            .filter(move |(path, linkers)| is_absent(path, linkers[0]))
            .flat_map(|(path, _)| self.linkers(path))
    }

    /// The files with a link to `written`, as [`Link::path`] spells it.
    pub fn linkers(&self, written: &str) -> impl Iterator<Item = &Path> {
        let indices = self.by_link.get(written).into_iter().flatten();
        indices.map(|&index| self.files[index].path.as_path())
    }

    /// The files that have the name at the end of `written`, in any spelling.
    pub fn namesakes(&self, written: &Path) -> impl Iterator<Item = &Path> {
        let indices = self.by_key.get(&links::key(written)).into_iter().flatten();
        indices.map(|&index| self.files[index].path.as_path())
    }

    /// Each file that a shader in `language` could include or import, with the names that it offers.
    pub fn exports(
        &self,
        language: Language,
        files: &dyn Files,
    ) -> Vec<(&Path, std::str::SplitWhitespace<'_>)> {
        let mut exports = Vec::new();
        for (file, linkers) in self.files.iter().zip(&self.above) {
            let is_module = file.path.extension().is_some_and(|it| it == "slang");
            let suits = file.language.is_none_or(|own| {
                own == language || (own, language) == (Language::Hlsl, Language::Slang)
            });
            let is_unit = file.is_shader() || file.mention(hash("shader")).is_some();
            if suits && (!is_unit || !linkers.is_empty()) {
                let read = |it: Arc<SourceFile>| exported(it.text(), is_module).join(" ");
                let names = file
                    .exports
                    .get_or_init(|| files.read(&file.path).map(read).unwrap_or_default());
                exports.push((file.path.as_path(), names.split_whitespace()));
            }
        }
        exports
    }

    /// How another file names `target`, where that leads there only through a folder that the build
    /// searches, and so from anywhere.
    pub fn searched_path(&self, target: &Path) -> Option<&str> {
        let key = links::key(target);
        let index = self.files.binary_search_by(|it| it.path.as_path().cmp(target)).ok()?;
        self.above[index].iter().map(|&linker| &self.files[linker]).find_map(|linker| {
            let is_searched = |link: &&Link| {
                let folders = Path::new(link.path.trim_start_matches('/')).parent();
                link.key() == key
                    && link.beside(&linker.path).parent() != target.parent()
                    && folders.zip(target.parent()).is_some_and(|(own, real)| real.ends_with(own))
            };
            Some(&*linker.links.iter().find(is_searched)?.path)
        })
    }

    /// Those whose names are at most one letter longer or shorter than that of `written`, in order.
    pub fn paths_as_long(&self, written: &Path) -> impl Iterator<Item = &Path> {
        let length = links::key(written).len();
        let alike = self.by_key.iter().filter(|(key, _)| key.len().abs_diff(length) <= 1);
        let mut indices: Vec<_> = alike.flat_map(|(_, indices)| indices).collect();
        indices.sort_unstable();
        indices.into_iter().map(|&index| self.files[index].path.as_path())
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| file.path.as_path())
    }

    /// The file beside `from`, or else all of that name.
    fn targets(&self, link: &Link, from: &Path) -> Vec<usize> {
        let namesakes = self.by_key.get(&link.key()).cloned().unwrap_or_default();
        if namesakes.len() < 2 {
            return namesakes;
        }
        let beside = link.beside(from);
        let exact = namesakes.iter().copied().find(|&index| self.files[index].path == beside);
        exact.map_or(namesakes, |index| vec![index])
    }
}

fn closure(edges: &[Vec<usize>], starts: impl IntoIterator<Item = usize>) -> FxHashSet<usize> {
    let (mut reached, mut pending) = (FxHashSet::default(), Vec::from_iter(starts));
    while let Some(node) = pending.pop() {
        if reached.insert(node) {
            pending.extend(&edges[node]);
        }
    }
    reached
}
