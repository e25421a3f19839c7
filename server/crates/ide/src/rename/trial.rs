//! Tries a rename on a copy of the text. Every name must still mean what it did.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use stagelight_model::{Analysis, Database, Program, Site};
use stagelight_rules::{Edit, apply_edits};
use stagelight_source::{Files, Location, ReadError, SourceFile, Span};

use crate::meaning::{Meaning, Mention};
use crate::mentions;

pub struct Trial {
    edited: Arc<EditedFiles>,
    database: Database,
}

impl Trial {
    pub fn new(analysis: &Analysis, edits: &BTreeMap<&Path, Vec<&Edit>>) -> Self {
        let apply = |(&path, edits): (&&Path, &Vec<&Edit>)| {
            (path.to_owned(), SourceFile::new(path, apply_edits(edits[0].location.file.text(), edits.iter().copied())))
        };
        let edited =
            Arc::new(EditedFiles { files: edits.iter().map(apply).collect(), rest: analysis.database.clone() });
        Self { database: Database::new(edited.clone()), edited }
    }

    /// A place in the text as it is now. `names` are the old and the new.
    pub fn first_change(&self, before: &Analysis, names: [&str; 2]) -> Option<Location> {
        let root = self.edited.files.get(before.file.path()).unwrap_or(&before.file);
        let after = self.database.analyze(root, &before.settings);
        self.database.forget(root.path());
        before.programs.iter().zip(&after.programs).find_map(|(before, after)| {
            let mut items = (0..before.unit.items.len() as u32).filter(|&item| may_change(before, after, item, names));
            items.find_map(|item| change_in(before, after, item))
        })
    }
}

/// A name that a macro pastes together from the old one holds it too, and `[Tag]` stands for `TagAttribute`.
fn may_change(before: &Program, after: &Program, item: u32, names: [&str; 2]) -> bool {
    let text = &before.item(item).text;
    item as usize >= after.unit.items.len()
        || after.item(item).text != *text
        || names.iter().any(|name| text.contains(name.trim_end_matches("Attribute")))
}

fn change_in(before: &Program, after: &Program, item: u32) -> Option<Location> {
    let old = mentions::in_item(before, item, |_| true);
    let start =
        || old.first().map_or_else(|| before.locate(Site { item, span: Span::default() }), |it| it.location.clone());
    if item as usize >= after.unit.items.len() || after.item(item).errors.len() > before.item(item).errors.len() {
        return Some(start());
    }
    let new = mentions::in_item(after, item, |_| true);
    let changed =
        old.iter().enumerate().find(|(index, old)| new.get(*index).is_none_or(|new| !mean_the_same(old, new)));
    changed.map(|(_, old)| old.location.clone())
}

/// A rename leaves the trees' shapes alone, so declarations keep their numbers.
fn mean_the_same(old: &Mention, new: &Mention) -> bool {
    match (&old.meaning, &new.meaning) {
        (Meaning::Declared(old), Meaning::Declared(new)) => old.decl == new.decl,
        (Meaning::Builtin(old), Meaning::Builtin(new)) => old == new,
        (old_meaning, new_meaning) => {
            std::mem::discriminant(old_meaning) == std::mem::discriminant(new_meaning) && old.name == new.name
        }
    }
}

struct EditedFiles {
    files: FxHashMap<PathBuf, Arc<SourceFile>>,
    rest: Database,
}

impl Files for EditedFiles {
    fn read(&self, path: &Path) -> Result<Arc<SourceFile>, ReadError> {
        let file = self.files.get(path).cloned().map_or_else(|| self.rest.files().read(path), Ok)?;
        // A link may lead to an edited file under another path.
        Ok(self.files.get(file.path()).cloned().unwrap_or(file))
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        self.rest.files().list(folder)
    }

    fn find_unique(&self, suffix: &Path, from: &Path) -> Option<PathBuf> {
        self.rest.files().find_unique(suffix, from)
    }
}
