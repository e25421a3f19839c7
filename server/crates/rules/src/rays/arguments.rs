//! One walk over the ray tracing calls, for all the rules about their arguments.

use stagelight_model::{Constant, Program, Site};
use stagelight_syntax::ast::ExprId;

use super::flow::{self, RayCall, Value};
use super::{RAY_CALLS, ray_calls, reaches_any, site_of};
use crate::Rule;
use crate::finding::{Context, Details};
use crate::rules::{conflicting_ray_flags, invalid_ray_extents, truncated_ray_argument};

/// An argument, or a scalar of one, whose value is known.
#[derive(Clone, Copy)]
pub(crate) struct Known {
    pub constant: Constant,
    pub argument: Site,
    /// Where the value is written.
    pub origin: Site,
}

/// Each helper is looked at alone, which serves libraries, and then with the values that entry points pass to it.
pub(crate) fn check(context: &mut Context) {
    let program = context.program;
    let mut callers: Vec<_> = ray_calls(program).map(|(body, _)| body).collect();
    callers.dedup_by_key(|body| body.owner.decl);
    if callers.is_empty() {
        return;
    }
    let tracing = program.entry_points().iter().filter(|entry| reaches_any(program, entry, RAY_CALLS));
    let (followed, inlined): (Vec<_>, Vec<_>) =
        tracing.filter_map(|entry| Some((entry.function, flow::of_entry(program, entry)?))).unzip();
    let helpers = callers.iter().filter(|body| !followed.contains(&body.owner.decl));
    for call in helpers.filter_map(|body| flow::of_function(program, body)).chain(inlined).flat_map(|it| it.calls) {
        truncated_ray_argument::check(context, &call);
        conflicting_ray_flags::check(context, &call);
        invalid_ray_extents::check(context, &call);
    }
}

impl RayCall<'_> {
    pub fn known(&self, program: &Program, parameter: &str) -> Option<Known> {
        self.known_scalar(program, self.used.argument(parameter)?, 0)
    }

    /// The scalar at `index` of a vector or struct.
    pub fn known_scalar(&self, program: &Program, argument: ExprId, index: usize) -> Option<Known> {
        let values = self.arguments.get(self.used.arguments.iter().position(|&it| it == argument)?)?;
        let Value::Fixed(Some(constant), origin) = *values.get(if values.len() == 1 { 0 } else { index })? else {
            return None;
        };
        Some(Known { constant, argument: site_of(program, self.body, argument), origin })
    }
}

impl Known {
    /// As the `uint` that the built-in takes.
    pub fn bits(self) -> Option<u32> {
        self.constant.as_integer().map(|value| value as u32)
    }

    pub fn report<'a>(self, context: &'a mut Context, rule: &Rule, message: String) -> Details<'a> {
        self.explain(context.report(rule, self.argument, message))
    }

    pub fn explain(self, details: Details<'_>) -> Details<'_> {
        let is_in_sight = self.origin.item == self.argument.item && self.argument.span.contains(self.origin.span);
        if is_in_sight { details } else { details.related(self.origin, format!("{} comes from here", self.constant)) }
    }
}
