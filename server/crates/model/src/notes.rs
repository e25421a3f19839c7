//! What is worked out from a program and carried over to the next, while edits stay inside function bodies.

use std::any::{Any, TypeId};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

/// One value of each type.
#[derive(Default)]
pub struct Notes(Mutex<FxHashMap<TypeId, Box<dyn Any + Send>>>);

impl Notes {
    /// The note is taken out for the work, so another thread starts a fresh one, and a panic loses it.
    pub fn update<T: Any + Send + Default, R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let notes = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = notes().remove(&TypeId::of::<T>());
        let mut note: Box<T> = kept.and_then(|note| note.downcast().ok()).unwrap_or_default();
        let result = work(&mut note);
        notes().insert(TypeId::of::<T>(), note);
        result
    }
}

/// For each item of a program, a number that changes whenever the item does.
#[derive(Clone, Default)]
pub struct Versions(Arc<[u64]>);

impl Versions {
    /// Keeps `earlier`'s number for each item that is the same as it was there.
    pub(crate) fn after(earlier: &Self, is_same: impl Iterator<Item = bool>) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let fresh = NEXT.fetch_add(1, Ordering::Relaxed);
        Self(is_same.enumerate().map(|(item, is_same)| if is_same { earlier.0[item] } else { fresh }).collect())
    }

    /// In ascending order.
    pub fn changed_since(&self, earlier: &Self) -> Vec<u32> {
        let changed = (0..self.0.len()).filter(|&item| earlier.0.get(item) != Some(&self.0[item]));
        changed.map(|item| item as u32).collect()
    }
}
