//! The one way to remember what is derived from a program.
//!
//! A query is a plain function of a program and a key. While it runs, each [`Input`] that it reads
//! and each query that it asks is recorded with the answer. Its memo then holds for any program in
//! which those answers are the same: the same file after an edit, or another with the same header.

mod input;
mod stack;
#[cfg(test)]
mod tests;

use std::any::{Any, TypeId};
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
pub(crate) use input::{Input, Regions, Versions};
use rustc_hash::{FxBuildHasher, FxHashSet};
use stack::{Open, Refusal};
pub(crate) use stack::{Recursion, is_in_query};

use crate::Program;

pub trait Key: Clone + Eq + Hash + Send + Sync + 'static {}
impl<K: Clone + Eq + Hash + Send + Sync + 'static> Key for K {}

/// Where a query runs again and gives an equal answer, those that asked it need not run.
pub trait Output: PartialEq + Send + Sync + 'static {}
impl<V: PartialEq + Send + Sync + 'static> Output for V {}

/// Its type names the query, so it can capture nothing.
pub trait Work<K, V>: Fn(&Program, &K) -> V + Copy + Send + Sync + 'static {}
impl<K, V, W: Fn(&Program, &K) -> V + Copy + Send + Sync + 'static> Work<K, V> for W {}

impl Program {
    /// What `work` gives for `key`.
    pub fn query<K: Key, V: Output>(&self, work: impl Work<K, V>, key: K) -> Arc<V> {
        self.ask(&Call { work, key, recursion: None }).value()
    }

    /// The same for a query that asks itself along the call graph. One that is asked while it runs,
    /// or a thousand calls deep, gives the default.
    pub fn recursive_query<K: Key, V: Output + Default>(
        &self,
        work: impl Work<K, V>,
        key: K,
    ) -> Arc<V> {
        self.bounded_query(Recursion::CALLS, work, key)
    }

    pub(crate) fn bounded_query<K: Key, V: Output + Default>(
        &self,
        recursion: Recursion,
        work: impl Work<K, V>,
        key: K,
    ) -> Arc<V> {
        self.ask(&Call { work, key, recursion: Some((recursion, V::default)) }).value()
    }

    /// Whether this program, or one that differs only inside bodies, has been asked.
    pub(crate) fn has_been_asked<K: Key, V: Output>(&self, work: impl Work<K, V>, key: K) -> bool {
        self.outline.verified.0.contains_key(&Call { work, key, recursion: None }.fingerprint())
    }

    fn ask(&self, question: &dyn Question) -> Fetched {
        let fetched = self.fetch(question.fingerprint(), question, None);
        stack::record_query(&fetched);
        fetched
    }

    /// `likeliest` is a memo of the same question.
    fn fetch(&self, hash: u64, question: &dyn Question, likeliest: Option<&Arc<Memo>>) -> Fetched {
        let is_of_question = |memo: &Arc<Memo>| {
            likeliest.is_some_and(|it| Arc::ptr_eq(it, memo)) || question.is(&*memo.question)
        };
        let last = self.outline.verified.0.get(&hash).map(|known| known.clone());
        let last = match last.filter(|(fetched, _)| is_of_question(&fetched.memo)) {
            Some((fetched, digest)) if digest == self.versions.digest(fetched.regions) => {
                return fetched;
            }
            outdated => outdated.map(|(fetched, _)| fetched.memo),
        };
        let open = match Open::new(hash, question.recursion()) {
            Ok(open) => open,
            Err(Refusal::Provisional(fetched)) => return fetched,
            Err(Refusal::Cycle) => return self.fallback(hash, question, Regions::NONE),
            Err(Refusal::Bound) => return self.fallback(hash, question, Regions::WHOLE_UNIT),
        };
        let shared_key = (hash, self.dialect(), std::ptr::from_ref(self.catalogue));
        let nearest = last.as_ref().or(likeliest);
        let verify = |memo: &Arc<Memo>| self.verify(memo, |new| self.memos.insert(shared_key, new));
        let reuse_another = || {
            let mut others = self.memos.candidates::<Memo>(shared_key);
            others.retain(|it| !nearest.is_some_and(|tried| Arc::ptr_eq(tried, it)));
            others.retain(|it| is_of_question(it));
            // After an edit, all but a few of the queries in between are verified already.
            let mut of_other_shaders = others.iter().filter(|_| last.is_none());
            of_other_shaders
                .find_map(|memo| self.verify_inputs(memo))
                .or_else(|| others.iter().find_map(verify))
        };
        let execute = || {
            let (value, reads, regions) = stack::recording(|| question.answer(self));
            let (question, inputs) = (question.boxed(), OnceLock::new());
            let memo = Memo { hash, question, value, reads, inputs, is_fallback: false };
            Fetched { memo: self.memos.insert(shared_key, memo), regions }
        };
        let reused = nearest.and_then(verify).or_else(reuse_another);
        let fetched = reused.unwrap_or_else(execute);
        open.close(fetched.clone(), |answer| {
            let digest = self.versions.digest(answer.regions);
            self.outline.verified.0.insert(answer.memo.hash, (answer, digest));
        });
        fetched
    }

    /// Goes in the order of the reads, so it asks nothing that the query itself would not.
    fn verify(&self, memo: &Arc<Memo>, share: impl FnOnce(Memo) -> Arc<Memo>) -> Option<Fetched> {
        let (mut regions, mut replaced) = (Regions::NONE, Vec::new());
        for (index, read) in memo.reads.iter().enumerate() {
            regions |= match read {
                Read::Input(input, before) => {
                    Some(self.fingerprint(*input)).filter(|(now, _)| now == before)?.1
                }
                Read::Query(before) => {
                    let now = self.fetch(before.hash, &*before.question, Some(before));
                    if !Arc::ptr_eq(&now.memo, before) {
                        replaced.push((index, Some(now.memo).filter(|it| it.agrees_with(before))?));
                    }
                    now.regions
                }
            };
        }
        let memo =
            if replaced.is_empty() { memo.clone() } else { share(memo.resting_on(replaced)) };
        Some(Fetched { memo, regions })
    }

    /// Passes over the queries in between, where there are enough of them to be worth a list.
    fn verify_inputs(&self, memo: &Arc<Memo>) -> Option<Fetched> {
        const LEAST_READS: usize = 8;
        let mut first_inputs = memo.reads.iter().map_while(|read| match read {
            Read::Input(input, before) => Some(self.fingerprint(*input).0 == *before),
            Read::Query(_) => None,
        });
        if memo.reads.len() < LEAST_READS
            || memo.inputs.get().is_none() && first_inputs.any(|is_same| !is_same)
        {
            return None;
        }
        let mut regions = Regions::NONE;
        for &(input, before) in memo.inputs.get_or_init(|| memo.gather_inputs()).as_deref()? {
            regions |= Some(self.fingerprint(input)).filter(|(now, _)| *now == before)?.1;
        }
        Some(Fetched { memo: memo.clone(), regions })
    }

    /// It holds for no other program, so whoever reads it is verified by asking again.
    fn fallback(&self, hash: u64, question: &dyn Question, regions: Regions) -> Fetched {
        let reads = [Read::Input(Input::Unit, !self.fingerprint(Input::Unit).0)].into();
        let memo = Memo {
            hash,
            question: question.boxed(),
            value: question.fallback(),
            reads,
            inputs: OnceLock::new(),
            is_fallback: true,
        };
        Fetched { memo: Arc::new(memo), regions }
    }
}

/// For an answer that would cost more to compare than that could save.
pub struct Opaque<T>(pub T);

impl<T> PartialEq for Opaque<T> {
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

/// Holds one program's answer to one query, so that it can be lent out. A copy starts empty.
pub(crate) struct Slot<V>(OnceLock<Fetched>, PhantomData<V>);

impl<V: Output> Slot<V> {
    pub fn get<K: Key>(&self, program: &Program, work: impl Work<K, V>, key: K) -> &V {
        let fetched = self.0.get().unwrap_or_else(|| {
            let fetched = program.ask(&Call { work, key, recursion: None });
            self.0.get_or_init(|| fetched)
        });
        stack::record_query(fetched);
        fetched.memo.value.downcast_ref().expect("a query has one type of answer")
    }
}

impl<V> Default for Slot<V> {
    fn default() -> Self {
        Self(OnceLock::new(), PhantomData)
    }
}

impl<V> Clone for Slot<V> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<V> PartialEq for Slot<V> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// The memos that have been found to hold under one outline, each with the digest that its regions
/// had then. After an edit in a body, most need no second look. This is what keeps memos alive.
pub(crate) struct Verified(DashMap<u64, (Fetched, u64), FxBuildHasher>);

impl Verified {
    pub fn with_capacity(count: usize) -> Self {
        Self(DashMap::with_capacity_and_hasher(count, FxBuildHasher))
    }
}

#[derive(Clone)]
struct Fetched {
    memo: Arc<Memo>,
    /// Those whose bodies it read, directly or not.
    regions: Regions,
}

impl Fetched {
    fn value<V: Output>(self) -> Arc<V> {
        self.memo.value.clone().downcast().expect("a query has one type of answer")
    }
}

type Value = Arc<dyn Any + Send + Sync>;

struct Memo {
    hash: u64,
    question: Box<dyn Question>,
    value: Value,
    reads: Box<[Read]>,
    /// All that it read, directly or not, unless that is too much.
    inputs: OnceLock<Option<Inputs>>,
    /// It stands for a query that was asked while it ran, or too deep.
    is_fallback: bool,
}

type Inputs = Box<[(Input, u64)]>;

#[derive(Clone)]
enum Read {
    Input(Input, u64),
    Query(Arc<Memo>),
}

impl Memo {
    /// The same answer, over other memos that agree with those at these indices. Its inputs are
    /// then those of one program, and not a mixture that none has.
    fn resting_on(&self, replaced: Vec<(usize, Arc<Self>)>) -> Self {
        let mut reads = self.reads.clone();
        replaced.into_iter().for_each(|(index, memo)| reads[index] = Read::Query(memo));
        let (question, value) = (self.question.boxed(), self.value.clone());
        Self { question, value, reads, inputs: OnceLock::new(), ..*self }
    }

    /// Those of the whole program, and then the others in the order in which they were first read.
    fn gather_inputs(&self) -> Option<Inputs> {
        const MOST_READS: usize = 4_096;
        let (mut inputs, mut seen) = (Vec::new(), FxHashSet::default());
        let (mut answered, mut pending) =
            (FxHashSet::default(), Vec::from_iter(self.reads.iter().rev()));
        while let Some(read) = pending.pop() {
            match read {
                _ if seen.len() > MOST_READS => return None,
                Read::Input(input, value)
                    if seen.insert(FxBuildHasher.hash_one((input, value))) =>
                {
                    inputs.push((*input, *value));
                }
                // Where the whole cycle lies within, its other inputs decide how it goes.
                Read::Query(memo) if memo.is_fallback && answered.contains(&memo.hash) => {}
                Read::Query(memo) if seen.insert(Arc::as_ptr(memo).addr() as u64) => {
                    answered.extend((!memo.is_fallback).then_some(memo.hash));
                    pending.extend(memo.reads.iter().rev());
                }
                _ => {}
            }
        }
        inputs.sort_by_key(|(input, _)| !input.is_of_whole_program());
        Some(inputs.into())
    }

    fn agrees_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.value, &other.value) || self.question.are_equal(&self.value, &other.value)
    }
}

/// A chain of memos is as long as a chain of calls, which can be more than a stack holds.
impl Drop for Memo {
    fn drop(&mut self) {
        let mut reads = std::mem::take(&mut self.reads).into_vec();
        while let Some(read) = reads.pop() {
            if let Read::Query(memo) = read
                && let Some(mut memo) = Arc::into_inner(memo)
            {
                reads.extend(std::mem::take(&mut memo.reads));
            }
        }
    }
}

/// A [`Call`] without its types.
trait Question: Any + Send + Sync {
    fn fingerprint(&self) -> u64;
    fn is(&self, other: &dyn Question) -> bool;
    fn boxed(&self) -> Box<dyn Question>;
    fn answer(&self, program: &Program) -> Value;
    fn are_equal(&self, one: &Value, other: &Value) -> bool;
    fn recursion(&self) -> Option<Recursion>;
    fn fallback(&self) -> Value;
}

struct Call<W, K, V> {
    work: W,
    key: K,
    recursion: Option<(Recursion, fn() -> V)>,
}

impl<K: Key, V: Output, W: Work<K, V>> Question for Call<W, K, V> {
    fn fingerprint(&self) -> u64 {
        const { assert!(size_of::<W>() == 0, "a query can capture nothing; put it in the key") };
        FxBuildHasher.hash_one((TypeId::of::<W>(), &self.key))
    }

    fn is(&self, other: &dyn Question) -> bool {
        (other as &dyn Any).downcast_ref::<Self>().is_some_and(|other| other.key == self.key)
    }

    fn boxed(&self) -> Box<dyn Question> {
        Box::new(Self { key: self.key.clone(), ..*self })
    }

    fn answer(&self, program: &Program) -> Value {
        Arc::new((self.work)(program, &self.key))
    }

    fn are_equal(&self, one: &Value, other: &Value) -> bool {
        one.downcast_ref::<V>() == other.downcast_ref::<V>()
    }

    fn recursion(&self) -> Option<Recursion> {
        self.recursion.map(|(recursion, _)| recursion)
    }

    fn fallback(&self) -> Value {
        Arc::new(self.recursion.expect("only a recursive query is refused").1())
    }
}
