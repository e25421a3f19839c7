//! Files, positions and the preprocessor. Nothing here touches the disk: text comes through [`Files`].

mod file;
mod span;

pub use file::{Files, Location, ReadError, SourceFile};
pub use span::Span;
