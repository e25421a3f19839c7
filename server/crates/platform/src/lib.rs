//! What the platforms offer: languages, stages, targets, requirements, and the catalogue of built-ins.

mod language;
pub mod prose;
mod stage;
mod target;

pub use language::Language;
pub use stage::Stage;
pub use target::{Api, Target};
