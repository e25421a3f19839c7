//! Edits that several rules offer.

pub(crate) mod explicit_level;
pub(crate) mod glsl_branch;
pub(crate) mod glsl_header;
pub(crate) mod glsl_rename;
mod glsl_words;
pub(crate) mod parameters;
pub(crate) mod require;

use stagelight_model::{Program, Site};
use stagelight_source::Location;

use crate::Fix;

/// What is offered at a place even where nothing is wrong.
pub(crate) const ACTIONS: &[fn(&Program, &Location) -> Vec<Fix>] = &[require::offer];

/// Where a site is written, unless a macro wrote it: an edit there would change the macro's other uses, or miss.
pub(crate) fn editable(program: &Program, site: Site) -> Option<Location> {
    let origin = program.origin(site);
    origin.in_macro.is_none().then_some(origin.location)
}
