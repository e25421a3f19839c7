mod buffer;
mod client;
pub mod compilers;
mod project;

pub use buffer::Buffer;
pub use client::Client;
pub use project::Project;
