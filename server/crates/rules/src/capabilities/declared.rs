//! What `[require]` declares: the names in one attribute are all needed, and several attributes are alternatives.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use stagelight_model::{DeclRef, Program};
use stagelight_platform::Capabilities;
use stagelight_syntax::ast::{Attribute, Decl, DeclKind, ExprKind, Item};

const VISIBILITIES: [&str; 3] = ["public", "internal", "private"];

pub(crate) struct Declarations<'a> {
    program: &'a Program,
    declared: FxHashMap<DeclRef, Option<Rc<Capabilities>>>,
    /// By module: whether what has no visibility of its own is public.
    open_modules: FxHashMap<u32, bool>,
}

pub(crate) fn attributes(program: &Program, decl: DeclRef) -> impl Iterator<Item = &Attribute> {
    program.decl(decl).attributes.iter().filter(|attribute| attribute.name.text == "require")
}

/// Absent where some argument is not a known name.
pub(crate) fn meaning(item: &Item, attribute: &Attribute) -> Option<Capabilities> {
    attribute.arguments.iter().try_fold(Capabilities::anything().clone(), |joined, &argument| {
        let ExprKind::Name(name) = &item[argument].kind else { return None };
        Some(joined.join(Capabilities::named(name)?))
    })
}

impl<'a> Declarations<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, declared: FxHashMap::default(), open_modules: FxHashMap::default() }
    }

    /// The declarations whose `[require]`s bear on `decl`, nearest first.
    pub fn sources(&self, decl: DeclRef) -> impl Iterator<Item = DeclRef> + use<'a> {
        let program = self.program;
        let takes_require = !matches!(program.decl(decl).kind, DeclKind::Variable(_) | DeclKind::Alias { .. });
        let module = program.unit.modules[program.module_of(decl) as usize].declaration;
        let around = program.ancestors(decl).chain(module).filter(move |_| takes_require);
        around.filter(|&source| attributes(program, source).next().is_some())
    }

    /// Absent where nothing is declared, or where what is declared is a mistake in itself.
    pub fn of(&mut self, decl: DeclRef) -> Option<Rc<Capabilities>> {
        self.sources(decl).next()?;
        if !self.declared.contains_key(&decl) {
            self.declared.insert(decl, self.work_out(decl).map(Rc::new));
        }
        self.declared[&decl].clone()
    }

    fn work_out(&self, decl: DeclRef) -> Option<Capabilities> {
        let own = |source: DeclRef| {
            attributes(self.program, source).try_fold(Capabilities::nothing(), |all, attribute| {
                let alternative = meaning(self.program.item(source.item), attribute)?;
                (!alternative.is_impossible()).then(|| all.union(&alternative))
            })
        };
        self.sources(decl).map(own).reduce(|inner, outer| Some(inner?.refined_by(&outer?)))?
    }

    pub fn is_public(&mut self, decl: DeclRef) -> bool {
        let program = self.program;
        let is_in_interface =
            |decl| program.parent(decl).filter(|&it| program.is_interface(&program.type_of(&it.into())));
        match (visibility(program.decl(decl)), is_in_interface(decl)) {
            (Some(word), _) => word == "public",
            (None, Some(interface)) => self.is_public(interface),
            (None, None) => {
                let module = program.module_of(decl);
                *self.open_modules.entry(module).or_insert_with(|| is_open(program, module))
            }
        }
    }
}

fn visibility(decl: &Decl) -> Option<&'static str> {
    VISIBILITIES.into_iter().find(|word| decl.has_modifier(word))
}

/// All is public in a `public module`, and in one that says nothing of modules, visibility or language versions.
fn is_open(program: &Program, index: u32) -> bool {
    let module = &program.unit.modules[index as usize];
    if let Some(declaration) = module.declaration {
        return program.decl(declaration).has_modifier("public");
    }
    let items = program.unit.items.iter().filter(|item| item.module == index);
    items.flat_map(|item| &item.tree.decls).all(|decl| visibility(decl).is_none())
        && module.files.iter().all(|file| !file.text().contains("#lang"))
}
