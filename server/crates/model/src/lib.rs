//! What a shader means: names, types, overloads, constants, the call graph and entry points.
//!
//! Whatever cannot be worked out is [`Type::Unknown`] or absent, never a guess.

mod bodies;
mod body;
mod builtin_calls;
mod builtin_types;
mod chain;
mod conformance;
mod constant;
mod constness;
mod conversion;
mod database;
mod declared;
mod derivative;
mod display;
mod enclosure;
mod entry;
mod failure;
#[doc(hidden)]
pub mod fixture;
mod form;
mod generics;
mod ids;
mod import;
mod infer;
mod interface;
mod layout;
mod lookup;
mod members;
mod operators;
mod outline;
mod overload;
mod passes;
mod precision;
mod program;
mod query;
mod ranking;
mod reach;
mod required;
mod search;
mod settings;
mod situation;
mod stages;
mod swizzle;
#[cfg(test)]
mod tests;
mod types;
mod unit;
mod visibility;

pub use body::{Access, Answer, Body, Call, CallKind, Guard, GuardId, Local, Symbol, Use, Write};
pub use chain::{Chain, Mention};
pub use constant::{Arguments, Constant};
pub use database::{Analysis, Database};
pub use derivative::{Derivative, Mode};
pub use entry::EntryPoint;
pub use failure::*;
pub use ids::{DeclRef, ItemId, Site};
pub use import::ImportTarget;
pub use interface::{Position, Semantic, Varying};
pub use layout::{Buffer, FieldLayout, Layout, Packing, Shape};
pub use lookup::{Found, Want};
pub use outline::ModuleHeader;
pub use overload::Fit;
pub use passes::Pass;
pub use program::Program;
pub use query::Opaque;
pub use reach::{MOST_FURTHER_VISITS, Reach, Reached, Visit};
pub use settings::{
    Pipeline, PipelineMember, Release, Settings, Severity, VulkanLayout, VulkanOptions,
};
pub use stagelight_syntax::limits::STACK_SIZE;
pub use stages::stage_of_macro;
pub use types::{Bindings, Instance, Length, Scalar, Type};
pub use unit::{Import, Module, Unit};
