//! The registry, in alphabetical order.

pub(crate) mod compiler;
pub(crate) mod error_directive;
pub(crate) mod include_spelling;
pub(crate) mod internal;
pub(crate) mod limit_exceeded;
pub(crate) mod missing_extension;
pub(crate) mod missing_include;
pub(crate) mod syntax;
pub(crate) mod unavailable_in_stage;
pub(crate) mod unavailable_on_target;

use crate::Rule;

pub(crate) static ALL: &[&Rule] = &[
    &compiler::RULE,
    &error_directive::RULE,
    &include_spelling::RULE,
    &internal::RULE,
    &limit_exceeded::RULE,
    &missing_extension::RULE,
    &missing_include::RULE,
    &syntax::RULE,
    &unavailable_in_stage::RULE,
    &unavailable_on_target::RULE,
];
