//! Finds the few parts of a program that a question concerns, without going through all of it after each edit.
//!
//! A test is asked again only of the items that changed. So it may read its own item, the settings, and whatever
//! stands outside function bodies, but no other function's body. Its type is the key of its answers, which is why it
//! can capture nothing.

use std::hash::Hash;
use std::marker::PhantomData;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::notes::{Notes, Versions};
use crate::{Body, DeclRef, Program, Use};

#[derive(Default)]
struct Sifted {
    versions: Versions,
    /// In ascending order.
    passing: Vec<u32>,
}

/// The answers of the test `T`, by what else it was given.
type Answers<T, K> = FxHashMap<(K, PhantomData<fn() -> T>), Sifted>;

/// `indices_in` gives, in ascending order, the indices that lie in some changed items.
pub(crate) fn sift<T: 'static, K: Eq + Hash + Send + 'static>(
    notes: &Notes,
    key: K,
    versions: &Versions,
    indices_in: impl FnOnce(Vec<u32>) -> Vec<u32>,
    test: impl Fn(u32) -> bool,
) -> Vec<u32> {
    const { assert!(size_of::<T>() == 0, "a sieve's test can capture nothing") };
    notes.update(|answers: &mut Answers<T, K>| {
        let sifted = answers.entry((key, PhantomData)).or_default();
        let changed = indices_in(versions.changed_since(&sifted.versions));
        sifted.passing.retain(|index| changed.binary_search(index).is_err());
        sifted.passing.extend(changed.into_iter().filter(|&index| test(index)));
        sifted.passing.sort();
        sifted.versions = versions.clone();
        sifted.passing.clone()
    })
}

impl Program {
    pub fn items_where<T: Fn(&Self, u32) -> bool + 'static>(&self, test: T) -> Vec<u32> {
        sift::<T, ()>(&self.notes, (), &self.versions, |items| items, |item| test(self, item))
    }

    /// Locals are among them.
    pub fn decls_where(&self, test: impl Fn(&Self, DeclRef) -> bool + Copy + 'static) -> impl Iterator<Item = DeclRef> {
        let items = self.items_where(move |program, item| program.decls_of(item).any(|decl| test(program, decl)));
        items.into_iter().flat_map(|item| self.decls_of(item)).filter(move |&decl| test(self, decl))
    }

    pub fn bodies_where<T: Fn(&Self, &Body) -> bool + Copy + 'static>(
        &self,
        test: T,
    ) -> impl Iterator<Item = &Arc<Body>> {
        let inferred = |items: Vec<u32>| {
            self.infer_ahead(&items);
            items
        };
        let passes = |item| self.bodies_of(item).iter().any(|body| test(self, body));
        let items = sift::<T, ()>(&self.notes, (), &self.versions, inferred, passes);
        items.into_iter().flat_map(|item| self.bodies_of(item)).filter(move |body| test(self, body))
    }

    pub fn uses_where(&self, test: impl Fn(&Use) -> bool + Copy + 'static) -> impl Iterator<Item = (&Body, &Use)> {
        let bodies = self.bodies_where(move |_, body| body.uses.iter().any(test));
        bodies.flat_map(move |body| body.uses.iter().filter(move |used| test(used)).map(move |used| (&**body, used)))
    }
}
