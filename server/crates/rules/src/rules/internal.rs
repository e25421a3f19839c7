use std::any::Any;

use stagelight_model::Severity;
use stagelight_source::{Location, Span};

use crate::{Context, Rule};

pub(crate) static RULE: Rule = Rule {
    code: "internal",
    severity: Severity::Warning,
    summary: "Stagelight itself failed on this file.",
    page: "\
A check stopped on a bug in Stagelight, so some findings may be missing. The shader is not at fault, and the other
checks still ran. Please report the message together with the shader.",
    checks: &[],
};

pub(crate) fn report_panic(context: &mut Context, failed: &Rule, panic: &(dyn Any + Send)) {
    let cause = panic.downcast_ref::<&str>().copied().or_else(|| panic.downcast_ref::<String>().map(String::as_str));
    let start = Location::new(&context.program.file, Span::default());
    context.report(
        &RULE,
        start,
        format!("the check for `{}` failed: {}", failed.code, cause.unwrap_or("no reason given")),
    );
}
