//! The instructions of SPIR-V, as far as inline assembly is held against them.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instruction {
    /// It has a result, and the result has a type.
    Typed,
    Result,
    /// It has operands, and no result.
    Effect,
    Bare,
}

static BY_NAME: LazyLock<FxHashMap<&str, Instruction>> = LazyLock::new(|| {
    let mut all = FxHashMap::default();
    for line in include_str!("../catalogue/spirv-instructions.txt").lines().skip(1) {
        let mut words = line.split(' ');
        let shape = match words.next() {
            Some("typed") => Instruction::Typed,
            Some("result") => Instruction::Result,
            Some("effect") => Instruction::Effect,
            _ => Instruction::Bare,
        };
        all.extend(words.map(|name| (name, shape)));
    }
    all
});

impl Instruction {
    pub fn named(name: &str) -> Option<Self> {
        BY_NAME.get(name.strip_prefix("Op")?).copied()
    }
}
