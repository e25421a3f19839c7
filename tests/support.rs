mod buffer;
mod client;
pub mod compilers;
mod project;
mod saving;

pub use buffer::Buffer;
pub use client::Client;
pub use project::Project;
pub use saving::ways_of_saving;
