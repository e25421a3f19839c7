//! Finds the public names that spell a set, for writing into `[require]`.

use super::{Capabilities, FAMILIES, Stages};

/// No more ways than this are offered to meet one need.
const MOST_WAYS: usize = 3;

type Named = (&'static str, &'static Capabilities);

impl Capabilities {
    /// Ways to make this imply `needed` by joining few names to it, the one that asks least first. None of them gives
    /// up a target or stage that `needed` has.
    pub fn additions(&self, needed: &Self) -> Vec<Vec<&'static str>> {
        let goal = self.join(needed);
        if goal.is_impossible() {
            return Vec::new();
        }
        let all = Self::public_names().filter_map(|name| Some((name, Self::named(name)?)));
        let mut harmless: Vec<Named> = all.filter(|(_, set)| goal.outside(set).next().is_none()).collect();
        harmless.sort_by_cached_key(|(name, set)| (goal.missing_atoms(set).len(), is_respelling(name), name.len()));
        let exact = &harmless[..harmless.partition_point(|(_, set)| goal.missing_atoms(set).is_empty())];
        let mut ways: Vec<_> = self.cover(&goal, exact).or_else(|| self.cover(&goal, &harmless)).into_iter().collect();
        let alone = harmless.iter().filter(|(name, set)| !is_respelling(name) && self.join(set).implies(&goal));
        ways.extend(alone.map(|&named| vec![named]));
        let mut meanings = Vec::new();
        let is_new = |way: &Vec<Named>| {
            let meaning = self.joined_with(way);
            (!meanings.contains(&meaning)).then(|| meanings.push(meaning)).is_some()
        };
        ways.into_iter().filter(is_new).take(MOST_WAYS).map(|way| way.iter().map(|named| named.0).collect()).collect()
    }

    /// The arguments of `[require]`s that narrow this to `wanted`: one attribute if that can be, or else one a target.
    pub fn declaration(&self, wanted: &Self) -> Option<Vec<Vec<&'static str>>> {
        let spell = |set: &Self| self.additions(set).into_iter().next().filter(|names| !names.is_empty());
        spell(wanted).map(|names| vec![names]).or_else(|| {
            let only = |own| wanted.join(&Self::grid(|family| family == own, Stages::MAX));
            let parts = (0..FAMILIES.len() as u8).map(only).filter(|part| !part.is_impossible());
            parts.map(|part| spell(&part)).collect::<Option<Vec<_>>>().filter(|attributes| !attributes.is_empty())
        })
    }

    /// Takes the name that brings `goal` nearest until it is met, then drops those that later ones made needless.
    fn cover(&self, goal: &Self, candidates: &[Named]) -> Option<Vec<Named>> {
        let (mut chosen, mut reached) = (Vec::new(), self.clone());
        while !reached.implies(goal) {
            let best = candidates.iter().min_by_key(|(_, set)| reached.join(set).distance(goal))?;
            let nearer = reached.join(best.1);
            if nearer.distance(goal) == reached.distance(goal) {
                return None;
            }
            chosen.push(*best);
            reached = nearer;
        }
        for index in (0..chosen.len()).rev() {
            let others = [&chosen[..index], &chosen[index + 1..]].concat();
            if self.joined_with(&others).implies(goal) {
                chosen = others;
            }
        }
        Some(chosen)
    }

    fn joined_with(&self, names: &[Named]) -> Self {
        names.iter().fold(self.clone(), |joined, (_, set)| joined.join(set))
    }

    /// How many targets and stages it has too many, and how many atoms too few.
    fn distance(&self, goal: &Self) -> (u32, u32) {
        (self.outside(goal).map(|cell| cell.stages.count_ones()).sum(), self.missing_atoms(goal).len())
    }
}

/// A second name for something that has a more usual one.
fn is_respelling(name: &str) -> bool {
    name == "pixel" || ["DX_", "SPIRV_", "METAL_"].iter().any(|prefix| name.starts_with(prefix))
}
