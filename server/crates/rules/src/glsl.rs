//! GLSL's own demands on stages, targets and extensions: those that no single row of the catalogue can state.

pub(crate) mod constructs;
pub(crate) mod declarations;
pub(crate) mod directives;
pub(crate) mod ray_storage;
pub(crate) mod statements;
