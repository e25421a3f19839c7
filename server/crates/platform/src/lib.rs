//! What the platforms offer: languages, stages, targets, requirements, and the catalogue of
//! built-ins.

mod capability;
pub mod catalogue;
mod counterpart;
mod device;
pub mod dialect;
mod es;
pub mod host;
mod instruction;
mod language;
pub mod prose;
mod requirement;
mod scanner;
pub mod semantics;
mod stage;
mod stage_support;
mod target;

pub use capability::{Capabilities, Shortfall};
pub use catalogue::{Catalogue, Role, Row, RowKind};
pub use counterpart::{Counterpart, CounterpartKind, Spelling};
pub use device::{Device, Enabler, Profile, SpirvCapability};
pub use dialect::{Constructors, Dialect, Generation, Grammar, HostDialect, Modules, Restrictions};
pub use host::Host;
pub use instruction::Instruction;
pub use language::Language;
pub use requirement::{Alternative, LanguageVersion, Requirement, Situation, Switch};
pub use stage::Stage;
pub use target::{Api, Target};
