//! Slang's capability sets: for each target and stage that code can run on, the atoms that it needs
//! there.
//!
//! As in slangc, a target and stage has one set of atoms and never a choice of several, so no set
//! outgrows that grid.

mod atoms;
mod names;
mod naming;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use atoms::Atoms;
use enumset::EnumSet;

use crate::scanner::Scanner;
use crate::{Api, Stage, Target};

/// Slang's targets, in its own spelling.
const FAMILIES: [(&str, Option<Api>); 10] = [
    ("spirv", Some(Api::Vulkan)),
    ("hlsl", Some(Api::Direct3D)),
    ("glsl", Some(Api::OpenGl)),
    ("metal", Some(Api::Metal)),
    ("wgsl", Some(Api::Wgsl)),
    ("cuda", Some(Api::Cuda)),
    ("cpp", Some(Api::Cpu)),
    ("c", None),
    ("llvm", None),
    ("slangvm", None),
];

/// A bit for each [`Stage`], and the highest for Slang's `dispatch`.
type Stages = u16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Capabilities {
    /// In order of family. The cells of one family share no stage, and differ in their atoms.
    cells: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Cell {
    family: u8,
    stages: Stages,
    atoms: Atoms,
}

/// Why one set does not imply another.
#[derive(Debug, PartialEq, Eq)]
pub enum Shortfall {
    /// It allows these, as Slang names them, which the other lacks.
    Targets(Vec<&'static str>),
    /// It allows these stages, which the other lacks on some target.
    Stages(EnumSet<Stage>),
    /// It does not hold these atoms.
    Atoms(Vec<&'static str>),
}

impl Capabilities {
    /// Every target and stage, with nothing needed.
    pub fn anything() -> &'static Self {
        static ANYTHING: LazyLock<Capabilities> =
            LazyLock::new(|| Capabilities::grid(|_| true, Stages::MAX));
        &ANYTHING
    }

    pub fn nothing() -> Self {
        Self { cells: Vec::new() }
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        names::find(name)
    }

    /// The names that shaders are meant to use.
    pub fn public_names() -> impl Iterator<Item = &'static str> {
        names::all().filter(|name| !name.starts_with('_'))
    }

    /// One stage, on the APIs of `targets`.
    pub fn of_entry(stage: Stage, targets: EnumSet<Target>) -> Self {
        Self::grid(|family| !targets_of(family).is_disjoint(targets), 1 << stage as u8)
    }

    pub fn of_stage(stage: Stage) -> Self {
        Self::grid(|_| true, 1 << stage as u8)
    }

    pub(crate) fn parse(text: &'static str) -> Result<Self, String> {
        Scanner::whole(text, Self::parse_union)
    }

    fn parse_union(scanner: &mut Scanner) -> Result<Self, String> {
        let mut joined = Self::parse_factor(scanner)?;
        while scanner.eat("+") {
            joined = joined.join(&Self::parse_factor(scanner)?);
        }
        Ok(if scanner.eat("|") { joined.union(&Self::parse_union(scanner)?) } else { joined })
    }

    fn parse_factor(scanner: &mut Scanner) -> Result<Self, String> {
        if scanner.eat("(") {
            let inner = Self::parse_union(scanner)?;
            return scanner.expect(")").map(|()| inner);
        }
        let name = scanner.word()?;
        Self::named(name).cloned().ok_or_else(|| format!("unknown capability `{name}`"))
    }

    fn grid(has_family: impl Fn(u8) -> bool, stages: Stages) -> Self {
        let families = (0..FAMILIES.len() as u8).filter(|&family| has_family(family));
        families.map(|family| Cell { family, stages, atoms: Atoms::default() }).collect()
    }

    /// No target and stage is left.
    pub fn is_impossible(&self) -> bool {
        self.cells.is_empty()
    }

    /// Whether the two have no target and stage in common.
    pub fn excludes(&self, other: &Self) -> bool {
        self.overlaps(other).next().is_none()
    }

    /// Whether it leaves out some stage of a target that it has.
    pub fn target_count(&self) -> usize {
        self.cells.chunk_by(|one, other| one.family == other.family).count()
    }

    pub fn limits_stages(&self) -> bool {
        self.cells.iter().any(|cell| self.stages_of(cell.family) != Stages::MAX)
    }

    /// What code needs that needs both: `a + b`, or the names in one `[require]`.
    pub fn join(&self, other: &Self) -> Self {
        self.overlaps(other)
            .map(|(both, atoms)| Cell { atoms: both.atoms | atoms, ..both })
            .collect()
    }

    /// Wherever either can run, with the atoms of both where they meet: `a | b`, or several
    /// `[require]`s.
    pub fn union(&self, other: &Self) -> Self {
        self.join(other)
            .cells
            .into_iter()
            .chain(self.outside(other))
            .chain(other.outside(self))
            .collect()
    }

    /// Wherever either can run, with only the atoms that they share where they meet: the arms of a
    /// switch.
    pub fn weaker(&self, other: &Self) -> Self {
        let shared =
            self.overlaps(other).map(|(both, atoms)| Cell { atoms: both.atoms & atoms, ..both });
        shared.chain(self.outside(other)).chain(other.outside(self)).collect()
    }

    /// Joins on the targets where that leaves something, as a declaration inherits from those
    /// around it.
    pub fn refined_by(&self, outer: &Self) -> Self {
        let joined = self.join(outer);
        let untouched = self.cells.iter().filter(|cell| joined.stages_of(cell.family) == 0);
        untouched.chain(&joined.cells).copied().collect()
    }

    /// The part that lies on targets and stages that `other` lacks.
    pub fn without(&self, other: &Self) -> Self {
        self.outside(other).collect()
    }

    /// Whether code that needs `other` can run wherever this allows.
    pub fn implies(&self, other: &Self) -> bool {
        self.outside(other).next().is_none()
            && self.overlaps(other).all(|(own, atoms)| own.atoms.contains(atoms))
    }

    pub fn shortfall(&self, needed: &Self) -> Option<Shortfall> {
        let excess = self.without(needed);
        let mut lacking: Vec<_> = excess
            .cells
            .iter()
            .map(|cell| cell.family)
            .filter(|&family| needed.stages_of(family) == 0)
            .collect();
        lacking.dedup();
        let stages = excess.stages_on_families(|family| !lacking.contains(&family));
        let atoms = self.missing_atoms(needed);
        if !stages.is_empty() {
            Some(Shortfall::Stages(stages))
        } else if !atoms.is_empty() {
            Some(Shortfall::Atoms(names::strongest(atoms)))
        } else if !lacking.is_empty() {
            Some(Shortfall::Targets(
                lacking.into_iter().map(|family| FAMILIES[family as usize].0).collect(),
            ))
        } else {
            (!excess.is_impossible()).then(|| Shortfall::Targets(vec!["dispatch"]))
        }
    }

    /// The targets whose API has `stage` here, in any version.
    pub fn apis_in(&self, stage: Stage) -> EnumSet<Target> {
        self.cells_in(stage).map(|cell| targets_of(cell.family)).sum()
    }

    /// As [`Self::apis_in`], less the shader models that are too old. slangc raises a SPIR-V
    /// version by itself.
    pub fn targets_in(&self, stage: Stage) -> EnumSet<Target> {
        self.cells_in(stage)
            .map(|cell| targets_of(cell.family) - names::older_shader_models(cell.atoms))
            .sum()
    }

    /// The stages that it has on the API of some of `targets`.
    pub fn stages_on(&self, targets: EnumSet<Target>) -> EnumSet<Stage> {
        self.stages_on_families(|family| !targets_of(family).is_disjoint(targets))
    }

    /// Whether on Direct3D only NVIDIA's extension header supplies it.
    pub fn needs_nvapi(&self, stage: Stage) -> bool {
        self.has_atom(stage, "hlsl_nvapi") && !self.has_atom(stage, "ser_hlsl_native")
    }

    /// That header also supplies hit objects before shader model 6.9.
    pub fn can_use_nvapi(&self, stage: Stage) -> bool {
        self.has_atom(stage, "hlsl_nvapi") || self.has_atom(stage, "ser_hlsl_native")
    }

    fn has_atom(&self, stage: Stage, name: &str) -> bool {
        let atom = names::atom(name);
        self.cells_in(stage).any(|cell| cell.atoms.contains(atom))
    }

    fn cells_in(&self, stage: Stage) -> impl Iterator<Item = &Cell> {
        self.cells.iter().filter(move |cell| cell.stages & 1 << stage as u8 != 0)
    }

    fn cells_of(&self, family: u8) -> impl Iterator<Item = &Cell> {
        self.cells
            .iter()
            .skip_while(move |cell| cell.family < family)
            .take_while(move |cell| cell.family == family)
    }

    fn stages_of(&self, family: u8) -> Stages {
        self.cells_of(family).fold(0, |stages, cell| stages | cell.stages)
    }

    fn stages_on_families(&self, is_wanted: impl Fn(u8) -> bool) -> EnumSet<Stage> {
        let cells = self.cells.iter().filter(|cell| is_wanted(cell.family));
        cells.map(|cell| EnumSet::from_u16_truncated(cell.stages)).sum()
    }

    /// The parts of its cells that `other` has too, each with `other`'s atoms there.
    fn overlaps(&self, other: &Self) -> impl Iterator<Item = (Cell, Atoms)> {
        let pairs = self.cells.iter().flat_map(|own| {
            other
                .cells_of(own.family)
                .map(|cell| (Cell { stages: own.stages & cell.stages, ..*own }, cell.atoms))
        });
        pairs.filter(|(both, _)| both.stages != 0)
    }

    fn outside(&self, other: &Self) -> impl Iterator<Item = Cell> {
        let rests = self
            .cells
            .iter()
            .map(|own| Cell { stages: own.stages & !other.stages_of(own.family), ..*own });
        rests.filter(|rest| rest.stages != 0)
    }

    fn missing_atoms(&self, needed: &Self) -> Atoms {
        self.overlaps(needed)
            .fold(Atoms::default(), |missing, (own, atoms)| missing | (atoms - own.atoms))
    }
}

fn targets_of(family: u8) -> EnumSet<Target> {
    FAMILIES[family as usize].1.map(Api::default_targets).unwrap_or_default()
}

impl FromIterator<Cell> for Capabilities {
    fn from_iter<I: IntoIterator<Item = Cell>>(all: I) -> Self {
        let mut cells: Vec<Cell> = all.into_iter().collect();
        cells.sort_unstable_by_key(|cell| (cell.family, cell.atoms));
        cells.dedup_by(|next, kept| {
            let is_alike = (next.family, next.atoms) == (kept.family, kept.atoms);
            kept.stages |= if is_alike { next.stages } else { 0 };
            is_alike
        });
        Self { cells }
    }
}
