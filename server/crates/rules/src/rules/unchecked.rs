use stagelight_analysis::unresolved::{Cause, Unresolved};
use stagelight_platform::Host;
use stagelight_source::{GlslVersion, Setting, SourceFile};

use crate::Diagnostic;
use crate::prelude::*;

pub static RULE: Rule = Rule {
    code: "unchecked",
    severity: Severity::Info,
    summary: "Part of a file could not be checked.",
    page: "\
The compiler will see something that Stagelight does not: a header, a macro of the build, or text that an engine puts in
front of the shader. What depends on that is unknown and gets no error; the rest of the file is still checked. This one
finding says what is lacking, and its fixes write the define, the include folder or the host into `stagelight.toml`.

A project that describes its whole build can turn all of these into the compiler's errors:

```toml
strict = true
```",
    checks: &[],
};

/// More would bury the first ones.
const MOST_NAMED: usize = 3;

/// What keeps one file from being checked in full.
pub struct Shortfall {
    /// The one that says most comes first.
    pub causes: Vec<Cause>,
    /// `None` where a warning says it all.
    pub diagnostic: Option<Diagnostic>,
}

/// `file` is the analysis's own, or one of its headers.
pub fn shortfall(
    analysis: &Analysis,
    all: &[Unresolved],
    file: &std::sync::Arc<SourceFile>,
) -> Shortfall {
    let is_root = file.path() == analysis.file.path();
    let is_here = |location: &Location| location.file.path() == file.path();
    let (mut names, mut causes, mut places) = (Vec::<&str>::new(), Vec::new(), Vec::new());
    for (program, unresolved) in analysis.programs.iter().zip(all) {
        let mut has_names = false;
        for &(name, site) in &unresolved.unknown_names {
            if has_names && names.contains(&name.as_str()) {
                continue;
            }
            let location = program.locate(site);
            if is_here(&location) || is_root && !location.file.is_built_in() {
                has_names = true;
                names.extend((!names.contains(&name.as_str())).then_some(name.as_str()));
                places.push(location);
            }
        }
        for gap in &unresolved.gaps {
            let is_own = is_root || gap.location.as_ref().is_some_and(is_here);
            if (has_names || is_own && !gap.cause.is_about_names()) && !causes.contains(&gap.cause)
            {
                causes.push(gap.cause.clone());
                places.extend(gap.location.clone());
            }
        }
    }
    let reported = all.iter().flat_map(|it| &it.missing_files);
    let is_reported = |place: &Location| reported.clone().any(|it| it.location == *place);
    let is_said =
        names.is_empty() && places.len() == causes.len() && places.iter().all(is_reported);
    if causes.is_empty() || is_said {
        return Shortfall { causes, diagnostic: None };
    }
    let first = places.into_iter().filter(is_here).min_by_key(|place| place.span);
    let location = first.unwrap_or_else(|| Location::new(file, Span::default()));
    let mut diagnostic =
        Diagnostic::new(RULE.code, RULE.severity, location, message(&causes, &names));
    let hosts = likely_hosts(analysis.program(), &causes, &names).map(host_fix);
    diagnostic.fixes = hosts.chain(causes.iter().filter_map(fix)).take(MOST_NAMED).collect();
    Shortfall { causes, diagnostic: Some(diagnostic) }
}

fn message(causes: &[Cause], names: &[&str]) -> String {
    let (mut files, mut macros, mut clauses) = (Vec::new(), Vec::new(), Vec::new());
    for cause in causes {
        match cause {
            Cause::File { written, .. } => files.push(written.as_str()),
            Cause::Macro(name) => macros.push(name.as_str()),
            _ => clauses.extend(clause(cause).filter(|clause| !clauses.contains(clause))),
        }
    }
    if !macros.is_empty() {
        clauses.insert(0, format!("the build may define {}", listed(&macros)));
    }
    if !files.is_empty() {
        clauses.insert(0, format!("cannot find {}", listed(&files)));
    }
    let others: Vec<_> = names.iter().copied().filter(|name| !macros.contains(name)).collect();
    let consequence = match others.len() {
        0 => String::new(),
        1 => format!(", so {} is unknown", listed(&others)),
        _ => format!(", so {} are unknown", listed(&others)),
    };
    format!("checked in part: {}{consequence}", clauses.join("; "))
}

fn clause(cause: &Cause) -> Option<String> {
    Some(match cause {
        Cause::File { .. } | Cause::Macro(_) => return None,
        Cause::CompilersFile => "only the compiler can read one of its headers or modules".into(),
        Cause::Includer => "no shader was found that includes it".into(),
        Cause::Host(host) => format!("{} declares names of its own", host.title),
        Cause::Version => "it has no `#version` to say what may be used".into(),
        Cause::Extension(name) => format!("what `{name}` declares is not known"),
        Cause::Stage => "nothing names its stage".into(),
        Cause::Prelude(_) => "many files use names that none declares".into(),
        Cause::Library(path) => format!("the application may put `{}` in front", name_of(path)),
        Cause::Wrapper(path) => format!("`{}` includes it, after more code", name_of(path)),
        Cause::Placeholder => "it has text that the application replaces".into(),
    })
}

fn listed(names: &[&str]) -> String {
    let named = names.iter().take(MOST_NAMED).map(|name| format!("`{name}`"));
    let more = (names.len() > MOST_NAMED).then(|| format!("{} more", names.len() - MOST_NAMED));
    prose::all_of(named.chain(more))
}

pub fn fix(cause: &Cause) -> Option<Fix> {
    let (action, setting) = match cause {
        Cause::File { folder: Some(folder), .. } => (
            format!("Add the include folder `{}`", name_of(folder)),
            Setting::IncludeFolder(folder.clone()),
        ),
        Cause::Macro(name) => (
            format!("Define `{name}`"),
            Setting::Define { name: name.to_string(), value: "1".into() },
        ),
        Cause::Library(path) => (
            format!("Read `{}` before each shader", name_of(path)),
            Setting::ForcedInclude(path.clone()),
        ),
        Cause::Version => (
            format!("Assume `#version {}`", GlslVersion::NEWEST),
            Setting::DefaultVersion(GlslVersion::NEWEST),
        ),
        _ => return None,
    };
    Some(Fix::configuring(format!("{action} in stagelight.toml"), [setting]))
}

/// Where none was recognised: those that have a missing header, or most of the unknown names.
fn likely_hosts(
    program: &Program,
    causes: &[Cause],
    names: &[&str],
) -> impl Iterator<Item = &'static Host> {
    let has_header = |host: &Host| {
        causes.iter().any(|cause| match cause {
            Cause::File { written, folder: None } => host.stand_in(written).is_some(),
            _ => false,
        })
    };
    let has_names = |host: &Host| {
        let declared = names.iter().filter(|name| host.declares_variable(name));
        host.prelude_is_optional && 2 * declared.count() > names.len()
    };
    let is_hostless = program.settings().preprocessor.host.is_none();
    let hosts = Host::all().iter().filter(move |it| is_hostless && it.language == program.language);
    hosts.filter(move |host| has_header(host) || has_names(host))
}

fn host_fix(host: &Host) -> Fix {
    let title = format!("Set the host to {} in stagelight.toml", host.title);
    Fix::configuring(title, [Setting::Host(host.name.into())])
}

fn name_of(path: &std::path::Path) -> impl std::fmt::Display {
    path.file_name().unwrap_or_default().display()
}

#[cfg(test)]
mod tests;
