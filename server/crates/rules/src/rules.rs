//! The registry, in alphabetical order.

mod argument_count;
mod binding_collision;
mod compiler;
mod conflicting_capabilities;
mod conflicting_ray_flags;
mod device_feature;
mod device_limit;
mod divergent_barrier;
mod divergent_derivative;
mod duplicate_semantic;
mod error_directive;
mod implicit_conversion;
mod implicit_sample_index;
mod implicit_truncation;
mod impossible_comparison;
mod inaccessible;
mod include_spelling;
mod interface_mismatch;
pub mod internal;
mod invalid_access;
mod invalid_argument;
pub mod invalid_attribute;
mod invalid_constructor;
mod invalid_declaration;
mod invalid_entry_point;
mod invalid_generics;
mod invalid_instantiation;
mod invalid_layout;
mod invalid_mode;
mod invalid_operands;
mod invalid_qualifier;
mod invalid_ray_extents;
mod invalid_root_signature;
mod invalid_statement;
mod layout_differs;
mod limit_exceeded;
mod lossy_conversion;
mod lost_write;
mod missing_attribute;
mod missing_capability;
mod missing_entry_point;
pub mod missing_extension;
mod missing_include;
mod missing_layout;
mod missing_nonuniform;
mod missing_precision;
mod missing_raypayload;
mod missing_return;
mod missing_semantic;
mod needs_newer_compiler;
mod needs_version;
mod no_effect;
mod no_overload;
mod not_differentiable;
mod overlapping_location;
mod oversized_hit_attributes;
mod payload_access;
mod payload_mismatch;
mod ray_signature;
mod ray_stack_budget;
pub mod read_only;
mod recursion;
mod redefinition;
mod reserved_word;
mod semantic_direction;
mod semantic_index;
mod semantic_stage;
mod semantic_type;
mod shared_memory_race;
mod subscript_side_effect;
pub mod syntax;
mod truncated_ray_argument;
mod type_mismatch;
pub mod unavailable_in_stage;
mod unavailable_on_target;
mod uncaught_error;
pub mod unchecked;
mod undeclared_payload_location;
mod undefined_function;
mod undefined_math;
mod undersized_pipeline_config;
mod uninitialized;
mod unknown_capability;
mod unknown_extension;
mod unknown_member;
mod unknown_name;
mod unknown_semantic;
mod unreachable_code;
mod unsatisfied_interface;
mod untraced_payload;
pub mod unused;
pub mod unused_suppression;
mod used_before_declaration;
mod webgl_restriction;

use crate::Rule;

/// A rule's code, then that of the rule which it was split from: stored comments and settings may
/// still name that.
pub fn codes_for(code: &str) -> impl Iterator<Item = &str> {
    [code]
        .into_iter()
        .chain((code == read_only::RULE.code).then_some(unavailable_in_stage::RULE.code))
}

pub static ALL: &[&Rule] = &[
    &argument_count::RULE,
    &binding_collision::RULE,
    &compiler::RULE,
    &conflicting_capabilities::RULE,
    &conflicting_ray_flags::RULE,
    &device_feature::RULE,
    &device_limit::RULE,
    &divergent_barrier::RULE,
    &divergent_derivative::RULE,
    &duplicate_semantic::RULE,
    &error_directive::RULE,
    &implicit_conversion::RULE,
    &implicit_sample_index::RULE,
    &implicit_truncation::RULE,
    &impossible_comparison::RULE,
    &inaccessible::RULE,
    &include_spelling::RULE,
    &interface_mismatch::RULE,
    &internal::RULE,
    &invalid_access::RULE,
    &invalid_argument::RULE,
    &invalid_attribute::RULE,
    &invalid_constructor::RULE,
    &invalid_declaration::RULE,
    &invalid_entry_point::RULE,
    &invalid_generics::RULE,
    &invalid_instantiation::RULE,
    &invalid_layout::RULE,
    &invalid_mode::RULE,
    &invalid_operands::RULE,
    &invalid_qualifier::RULE,
    &invalid_ray_extents::RULE,
    &invalid_root_signature::RULE,
    &invalid_statement::RULE,
    &layout_differs::RULE,
    &limit_exceeded::RULE,
    &lossy_conversion::RULE,
    &lost_write::RULE,
    &missing_attribute::RULE,
    &missing_capability::RULE,
    &missing_entry_point::RULE,
    &missing_extension::RULE,
    &missing_include::RULE,
    &missing_layout::RULE,
    &missing_nonuniform::RULE,
    &missing_precision::RULE,
    &missing_raypayload::RULE,
    &missing_return::RULE,
    &missing_semantic::RULE,
    &needs_newer_compiler::RULE,
    &needs_version::RULE,
    &no_effect::RULE,
    &no_overload::RULE,
    &not_differentiable::RULE,
    &overlapping_location::RULE,
    &oversized_hit_attributes::RULE,
    &payload_access::RULE,
    &payload_mismatch::RULE,
    &ray_signature::RULE,
    &ray_stack_budget::RULE,
    &read_only::RULE,
    &recursion::RULE,
    &redefinition::RULE,
    &reserved_word::RULE,
    &semantic_direction::RULE,
    &semantic_index::RULE,
    &semantic_stage::RULE,
    &semantic_type::RULE,
    &shared_memory_race::RULE,
    &subscript_side_effect::RULE,
    &syntax::RULE,
    &truncated_ray_argument::RULE,
    &type_mismatch::RULE,
    &unavailable_in_stage::RULE,
    &unavailable_on_target::RULE,
    &uncaught_error::RULE,
    &unchecked::RULE,
    &undeclared_payload_location::RULE,
    &undefined_function::RULE,
    &undefined_math::RULE,
    &undersized_pipeline_config::RULE,
    &uninitialized::RULE,
    &unknown_capability::RULE,
    &unknown_extension::RULE,
    &unknown_member::RULE,
    &unknown_name::RULE,
    &unknown_semantic::RULE,
    &unreachable_code::RULE,
    &unsatisfied_interface::RULE,
    &untraced_payload::RULE,
    &unused::RULE,
    &unused_suppression::RULE,
    &used_before_declaration::RULE,
    &webgl_restriction::RULE,
];
