//! An error that a macro of the build would mend is a warning, which names the macro.

use smol_str::SmolStr;
use stagelight_analysis::unresolved::Cause;
use stagelight_analysis::unresolved::choices::Choices;
use stagelight_model::{Analysis, Severity};

use crate::Diagnostic;
use crate::rules::{missing_extension, read_only, unavailable_in_stage, unchecked};

pub fn soften(analysis: &Analysis, diagnostics: &mut [Diagnostic]) {
    let choices = Choices { program: analysis.program(), files: analysis.database.files() };
    for error in diagnostics.iter_mut().filter(|it| it.severity == Severity::Error) {
        if let Some(name) = mending_macro(&choices, error) {
            error.severity = Severity::Warning;
            error.message += &format!(" (unless the build defines `{name}`)");
            error.fixes.iter_mut().for_each(|fix| fix.is_safe = false);
            error.fixes.extend(unchecked::fix(&Cause::Macro(name.clone())));
        }
    }
}

fn mending_macro<'a>(choices: &Choices<'a>, error: &Diagnostic) -> Option<&'a SmolStr> {
    let mut related = error.related.iter().map(|it| &it.location);
    if error.code == missing_extension::RULE.code {
        choices.of_extension(|name| error.message.contains(&format!("`{name}`")))
    } else if error.code == unavailable_in_stage::RULE.code {
        let program = choices.program;
        let entries = program.entry_points().iter();
        let entries: Vec<_> =
            entries.map(|it| program.locate(program.name_site(it.function))).collect();
        related.chain([&error.location]).find_map(|place| choices.of_code(place, &entries))
    } else if error.code == read_only::RULE.code {
        related.find_map(|name| choices.of_declaration(name, &error.location))
    } else {
        None
    }
}
