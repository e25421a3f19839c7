//! What a file and its headers read from outside, and what they left behind.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use enumset::EnumSet;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use stagelight_platform::{Stage, Target};

use super::ExtensionDirective;
use super::include::Lookup;
use super::matrix_order::MatrixOrders;
use super::predefined::Compiler;
use super::table::{Binding, Key, Table};
use crate::{GlslVersion, Location, Piece, SourceFile};

#[derive(Default)]
pub(super) struct Record {
    /// The names that meant nothing when they were read: nearly every name in the text.
    unbound: FxHashSet<Key>,
    bound: FxHashMap<Key, Binding>,
    /// The value of each on every target.
    pub predefined: FxHashMap<SmolStr, Arc<[Option<u16>]>>,
    /// By the address of the file that asked, and the path as written.
    pub lookups: FxHashMap<(usize, SmolStr), Lookup>,

    /// The fingerprint of the last search in which the lookups held, which is odd, or else 0.
    pub confirmed_search: AtomicU64,
    pub writes: FxHashMap<Key, Option<Binding>>,
    /// The pieces of the headers.
    pub pieces: Vec<Arc<Piece>>,
    piece_addresses: FxHashSet<usize>,
    pub differs_for: EnumSet<Target>,
    pub version: Option<(GlslVersion, Location)>,
    pub extensions: Vec<ExtensionDirective>,
    pub pragma_stage: Option<Stage>,
    pub sections: EnumSet<Stage>,
    pub matrix_orders: MatrixOrders,
    pub includes_embedded_header: bool,
    pub language: Option<u16>,
}

impl Record {
    /// For a pass that copies some of an earlier one's output, and so reads what that did.
    pub fn with_reads_of(earlier: &Self, table: &Table) -> Self {
        let (unbound, bound) = (earlier.unbound.clone(), earlier.bound.clone());
        let mut record = Self { unbound, bound, ..Self::default() };
        // What the file defined itself may now come from outside.
        earlier.writes.keys().for_each(|&key| record.note_read(key, table.get(key)));
        record
    }

    pub fn note_read(&mut self, key: Key, binding: Option<&Binding>) {
        if self.writes.contains_key(&key) {
            return;
        }
        match binding {
            Some(binding) => drop(self.bound.entry(key).or_insert_with(|| binding.clone())),
            None => drop(self.unbound.insert(key)),
        }
    }

    pub fn holds_for_table(&self, table: &Table) -> bool {
        self.bound
            .iter()
            .all(|(&key, read)| table.get(key).is_some_and(|binding| binding.is_same_as(read)))
            && if table.keys().len() < self.unbound.len() {
                !table.keys().any(|key| self.unbound.contains(key))
            } else {
                self.unbound.iter().all(|&key| table.get(key).is_none())
            }
    }

    pub fn holds_for_compiler(&self, compiler: Compiler<'_>) -> bool {
        let compiler = self.tell(compiler);
        let target = compiler.environment.target;
        !self.differs_for.contains(target)
            && self
                .predefined
                .iter()
                .all(|(name, values)| compiler.value(name) == values[target as usize])
    }

    pub fn tell<'a>(&self, compiler: Compiler<'a>) -> Compiler<'a> {
        compiler.told(self.version.as_ref().map(|(version, _)| *version), self.pragma_stage)
    }

    /// Takes on what a header read from the table. Call it before [`Self::absorb`].
    pub fn absorb_reads(&mut self, header: &Self) {
        self.unbound.reserve(header.unbound.len());
        header.unbound.iter().for_each(|&key| self.note_read(key, None));
        header.bound.iter().for_each(|(&key, binding)| self.note_read(key, Some(binding)));
    }

    /// Takes on the rest of the record of a header that `includer` includes, but for its writes.
    pub fn absorb(&mut self, header: &Self, includer: &Arc<SourceFile>) {
        self.predefined.extend(header.predefined.clone());
        for (key, lookup) in &header.lookups {
            self.lookups.entry(key.clone()).or_insert_with(|| lookup.seen_from(includer));
        }
        header.pieces.iter().for_each(|piece| self.add_piece(piece));
        for extension in &header.extensions {
            self.extensions.retain(|earlier| earlier != extension);
            self.extensions.push(extension.clone());
        }
        for (place, &order) in &header.matrix_orders {
            self.matrix_orders.entry(place.clone()).or_insert(order);
        }
        self.includes_embedded_header |= header.includes_embedded_header;
        self.language = self.language.max(header.language);
        self.sections |= header.sections;
        self.differs_for |= header.differs_for;
        self.version = self.version.take().or_else(|| header.version.clone());
        self.pragma_stage = self.pragma_stage.or(header.pragma_stage);
    }

    /// A header that gives the same text twice counts once, which keeps diamonds of includes small.
    pub fn add_piece(&mut self, piece: &Arc<Piece>) {
        if self.piece_addresses.insert(Arc::as_ptr(piece).addr()) {
            self.pieces.push(piece.clone());
        }
    }

    pub fn is_complete(&self) -> bool {
        !self.writes.contains_key(&Key::MISSING_INCLUDE) && !self.includes_embedded_header
    }
}
