use std::array;
use std::ops::{BitAnd, BitOr, Sub};

const WORDS: usize = 5;

/// A set of versions, extensions and SPIR-V capabilities, each with all that it implies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Atoms([u64; WORDS]);

impl Atoms {
    pub fn only(number: usize) -> Self {
        let mut atoms = Self::default();
        atoms.0[number / 64] = 1 << (number % 64);
        atoms
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }

    pub fn contains(self, other: Self) -> bool {
        (other - self).is_empty()
    }

    pub fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }
}

impl BitOr for Atoms {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

impl BitAnd for Atoms {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl Sub for Atoms {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(array::from_fn(|index| self.0[index] & !other.0[index]))
    }
}
