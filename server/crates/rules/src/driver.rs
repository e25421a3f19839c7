//! Runs each check over its scope. What an item or an entry point gave is remembered until
//! something that its checks read has changed.

use std::sync::Arc;

use stagelight_analysis::unresolved::{Unresolved, may_be_apart};
use stagelight_model::{Analysis, DeclRef, ItemId, Program};
use stagelight_source::catch_panic;

use crate::finding::{Context, Finding};
use crate::merge::needs_consensus;
use crate::rule::{Check, Rule};
use crate::rules::{ALL, internal};

/// All that the checks found, as the queries hold it.
pub struct AllFindings(Vec<Scoped>);

impl AllFindings {
    /// Each after the index of its program.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &Finding)> {
        self.0.iter().enumerate().flat_map(|(program, scoped)| {
            scoped.iter().flat_map(|(_, found)| &found.0).map(move |finding| (program, finding))
        })
    }
}

/// Of each program.
pub fn unresolved(analysis: &Analysis) -> Vec<Unresolved<'_>> {
    let files = analysis.database.files();
    analysis.programs.iter().map(|program| Unresolved::of(program, files)).collect()
}

#[derive(Clone, Copy)]
enum Scope {
    Item(ItemId),
    Entry(usize, DeclRef),
    Program,
}

/// One program's findings.
type Scoped = Vec<(Scope, Arc<Findings>)>;

/// All that each program has.
pub fn findings(analysis: &Analysis) -> AllFindings {
    let unresolved = unresolved(analysis);
    AllFindings(runners(analysis, &unresolved).map(|runner| runner.everywhere()).collect())
}

/// The same, except that some which merging would drop are never looked for.
pub fn findings_to_merge(analysis: &Analysis, unresolved: &[Unresolved]) -> AllFindings {
    let mut all: Vec<Scoped> = Vec::new();
    for runner in runners(analysis, unresolved) {
        let first = all.first().filter(|_| needs_consensus(analysis));
        let confirmed = first.and_then(|first| runner.confirm(first));
        all.push(confirmed.unwrap_or_else(|| runner.everywhere()));
    }
    AllFindings(all)
}

fn runners<'a>(
    analysis: &'a Analysis,
    unresolved: &'a [Unresolved],
) -> impl Iterator<Item = Runner<'a>> {
    let programs = analysis.programs.iter().zip(unresolved);
    programs.map(move |(program, unresolved)| Runner { analysis, program, unresolved })
}

struct Runner<'a> {
    analysis: &'a Analysis,
    program: &'a Program,
    unresolved: &'a Unresolved<'a>,
}

impl Runner<'_> {
    /// The scopes that have findings.
    fn everywhere(&self) -> Scoped {
        let has_findings =
            |program: &Program, item| !program.query(item_findings, item).0.is_empty();
        let items = self.program.items_where(has_findings).into_iter().map(Scope::Item);
        let entries = self.program.entry_points().iter().enumerate();
        let entries = entries.map(|(index, entry)| Scope::Entry(index, entry.function));
        let scopes = items.chain(entries).chain([Scope::Program]);
        scopes.map(|scope| (scope, self.within(scope))).filter(|(_, it)| !it.0.is_empty()).collect()
    }

    /// Its findings in the same scopes, if they say all that the first program's do. Whatever else
    /// it would find, the first lacks, so merging would drop it.
    fn confirm(&self, first: &Scoped) -> Option<Scoped> {
        let repeats = |ours: &Finding, theirs: &Finding| {
            ours.says_the_same(theirs)
                && ours.is_on_all_of(self.program)
                && theirs.is_on_all_of(self.analysis.program())
        };
        let confirm = |(scope, theirs): &(Scope, Arc<Findings>)| {
            if matches!(scope, Scope::Item(item) if !self.program.has_item(*item)) {
                return None;
            }
            let ours = self.within(*scope);
            let is_repeated = ours.0.len() == theirs.0.len()
                && ours.0.iter().zip(&theirs.0).all(|(ours, theirs)| repeats(ours, theirs));
            is_repeated.then_some((*scope, ours))
        };
        first.iter().map(confirm).collect()
    }

    fn within(&self, scope: Scope) -> Arc<Findings> {
        let program = self.program;
        match scope {
            Scope::Item(item) => self.undoubted(item, program.query(item_findings, item)),
            Scope::Entry(index, function) => program.query(entry_findings, (index, function)),
            Scope::Program => Arc::new(Findings(run(program, ALL, |context, check| match check {
                Check::Program(check) => check(context),
                Check::Unresolved(check) => check(context, self.unresolved),
                Check::Pipeline(check) => check(context, self.analysis),
                _ => {}
            }))),
        }
    }

    /// Without those that a syntax error may have caused, or that lie between two places of which
    /// the build may leave out one.
    fn undoubted(&self, item: ItemId, findings: Arc<Findings>) -> Arc<Findings> {
        let is_broken = || self.unresolved.syntax_errors.iter().any(|(site, _)| site.item == item);
        let is_doubted = |it: &Finding| {
            let other = it.diagnostic.related.last().filter(|_| it.needs_one_branch);
            let own = &it.diagnostic.location;
            it.needs_sound_item && is_broken()
                || other.is_some_and(|other| may_be_apart(self.program, own, &other.location))
        };
        if !findings.0.iter().any(is_doubted) {
            return findings;
        }
        Arc::new(Findings(findings.0.iter().filter(|it| !is_doubted(it)).cloned().collect()))
    }
}

/// Findings hold places in files, which any edit may move, so only an empty list stays the same.
struct Findings(Vec<Finding>);

impl PartialEq for Findings {
    fn eq(&self, other: &Self) -> bool {
        self.0.is_empty() && other.0.is_empty()
    }
}

fn item_findings(program: &Program, &item: &ItemId) -> Findings {
    let (decls, bodies): (Vec<_>, _) = (program.decls_of(item).collect(), program.bodies_of(item));
    Findings(run(program, ALL, |context, check| match check {
        Check::Decl(check) => decls.iter().for_each(|&decl| check(context, decl)),
        Check::Body(check) => bodies.iter().for_each(|body| check(context, body)),
        _ => {}
    }))
}

/// The function in the key spares a look at the memos of other shaders.
fn entry_findings(program: &Program, &(index, _): &(usize, DeclRef)) -> Findings {
    // A remembered index may be asked again after its entry point is gone.
    let entry = program.entry_points().get(index);
    Findings(run(program, ALL, |context, check| {
        if let (Check::Entry(check), Some(entry)) = (check, entry) {
            check(context, entry);
        }
    }))
}

/// Hands every check to `apply`. A panic costs only the rest of that check.
pub fn run<'a>(
    program: &'a Program,
    rules: &[&'a Rule],
    apply: impl Fn(&mut Context<'a>, &Check),
) -> Vec<Finding> {
    let mut context = Context { program, rule: &internal::RULE, findings: Vec::new() };
    for &rule in rules {
        for check in rule.checks {
            context.rule = rule;
            if let Err(cause) = catch_panic(|| apply(&mut context, check)) {
                internal::report_panic(&mut context, &cause);
            }
        }
    }
    context.findings.sort_by_key(|finding| finding.rank);
    context.findings.shrink_to_fit();
    context.findings
}
