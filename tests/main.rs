//! Tests of the real binary. They are one program, since each program would be linked on its own.

mod conformance;
mod cli;
mod lsp;
mod support;
