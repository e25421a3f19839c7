//! What a check is given, and what it reports.

use enumset::EnumSet;
use stagelight_model::{Chain, DeclRef, EntryPoint, Mention, Program, Severity, Site};
use stagelight_platform::{Stage, Target};
use stagelight_source::{Fix, Location, Origin};

use crate::rule::Rule;
use crate::{Diagnostic, Related};

/// Stands in a message for the targets affected, which are known only once findings are merged.
pub const TARGETS: &str = "{targets}";

pub const UNRANKED: usize = usize::MAX;

pub struct Context<'a> {
    pub program: &'a Program,
    pub findings: Vec<Finding>,
    /// The rule whose check is running.
    pub rule: &'a Rule,
}

#[derive(Clone)]
pub struct Finding {
    pub diagnostic: Diagnostic,
    /// Of two findings that compete, the one of lower rank tells more.
    pub rank: usize,
    /// The entry point's name and stage.
    pub entry: Option<(smol_str::SmolStr, Stage)>,
    /// Findings at one place with the same subject are the same finding, however they are worded.
    pub subject: Option<&'static str>,
    pub rules_out_entry: bool,
    /// It holds only if its place and its last related place are compiled together.
    pub needs_one_branch: bool,
    /// Its item has a syntax error, so it holds only if a gap explains that.
    pub needs_sound_item: bool,
    /// It would be an error, had the stage not been guessed.
    pub is_capped_error: bool,
    /// The index of its program in the analysis.
    pub program: usize,
    /// It is worded only if the finding outlasts the merge, since it may be long. The index is its
    /// place among the related places.
    chain: (usize, Chain),
    is_guessed: bool,
}

impl Finding {
    pub fn says_the_same(&self, other: &Self) -> bool {
        let (one, other) = (&self.diagnostic, &other.diagnostic);
        (one.code, one.severity, &one.location, &one.message)
            == (other.code, other.severity, &other.location, &other.message)
    }

    pub fn is_on_all_of(&self, program: &Program) -> bool {
        !self.rules_out_entry && self.diagnostic.targets.is_superset(program.targets())
    }

    pub fn into_diagnostic(self, program: &Program) -> Diagnostic {
        let Self { mut diagnostic, chain: (index, chain), .. } = self;
        let related = chain.iter().map(|&Mention { site, user, used }| {
            let verb = if program.decl(used).as_function().is_some() { "called" } else { "used" };
            let (used, user) = (program.name(used), program.name(user));
            let message = format!("`{used}` is {verb} from `{user}` here");
            Related { location: program.locate(site), message }
        });
        diagnostic.related.splice(index..index, related);
        diagnostic
    }
}

/// Something that a finding can point at.
pub trait Place {
    fn origin(self, program: &Program) -> Origin;
}

impl Place for Site {
    fn origin(self, program: &Program) -> Origin {
        program.origin(self)
    }
}

/// Its name.
impl Place for DeclRef {
    fn origin(self, program: &Program) -> Origin {
        program.origin(program.name_site(self))
    }
}

impl Place for Location {
    fn origin(self, _: &Program) -> Origin {
        Origin { location: self, in_macro: None }
    }
}

/// Adds details to the finding that was just reported.
pub struct Details<'a> {
    program: &'a Program,
    finding: &'a mut Finding,
}

impl Context<'_> {
    /// Reports on all of the program's targets, with the rule's own severity.
    pub fn report(&mut self, at: impl Place, message: impl Into<String>) -> Details<'_> {
        let (program, Rule { code, severity, .. }) = (self.program, self.rule);
        let Origin { location, in_macro } = at.origin(program);
        let mut diagnostic = Diagnostic::new(code, *severity, location, message.into());
        diagnostic.targets = program.targets();
        if let Some((name, location)) = in_macro {
            diagnostic
                .related
                .push(Related { location, message: format!("in the macro `{name}`") });
        }
        let (entry, subject, rules_out_entry, is_capped_error, is_guessed) = Default::default();
        let finding = Finding {
            diagnostic,
            rank: UNRANKED,
            entry,
            subject,
            rules_out_entry,
            needs_one_branch: false,
            needs_sound_item: false,
            is_capped_error,
            program: 0,
            chain: Default::default(),
            is_guessed,
        };
        Details { program, finding: self.findings.push_mut(finding) }
    }
}

impl Details<'_> {
    /// Narrows the finding to these targets; with none left it is dropped.
    pub fn on(self, targets: EnumSet<Target>) -> Self {
        self.finding.diagnostic.targets &= targets;
        self
    }

    pub fn severity(self, severity: Severity) -> Self {
        self.finding.diagnostic.severity = severity;
        self.capped()
    }

    /// The finding depends on this entry point's stage, so it is a warning at most where that is a
    /// guess.
    pub fn in_entry(self, entry: &EntryPoint) -> Self {
        self.finding.entry = Some((entry.name.clone(), entry.stage));
        self.finding.is_guessed = entry.is_guessed;
        self.capped()
    }

    /// The entry point cannot exist on the finding's targets, so with no target given, they need
    /// not share its faults.
    pub fn rules_out_entry(self) -> Self {
        self.finding.rules_out_entry = true;
        self
    }

    /// With no target chosen, the finding stands even though other targets do not share it.
    pub fn despite_other_targets(self) -> Self {
        if self.program.chosen_targets().is_empty() {
            self.finding.diagnostic.targets = self.program.settings().checked_targets();
        }
        self
    }

    pub fn needs_one_branch(self) -> Self {
        self.finding.needs_one_branch = true;
        self
    }

    pub fn about(self, subject: &'static str) -> Self {
        self.finding.subject = Some(subject);
        self
    }

    pub fn related(self, at: impl Place, message: impl Into<String>) -> Self {
        let location = at.origin(self.program).location;
        self.finding.diagnostic.related.push(Related { location, message: message.into() });
        self
    }

    /// Points at the calls that lead here from the entry point.
    pub fn chain(self, chain: &Chain) -> Self {
        self.finding.chain = (self.finding.diagnostic.related.len(), chain.clone());
        self
    }

    pub fn rank(self, rank: usize) -> Self {
        self.finding.rank = rank;
        self
    }

    pub fn fixes(self, fixes: impl IntoIterator<Item = Fix>) -> Self {
        self.finding.diagnostic.fixes.extend(fixes);
        self
    }

    pub fn unnecessary(self) -> Self {
        self.finding.diagnostic.is_unnecessary = true;
        self
    }

    fn capped(self) -> Self {
        let diagnostic = &mut self.finding.diagnostic;
        if self.finding.is_guessed {
            self.finding.is_capped_error |= diagnostic.severity == Severity::Error;
            diagnostic.severity = diagnostic.severity.max(Severity::Warning);
        }
        self
    }
}
