//! Makes one diagnostic of the findings that say the same for several targets or entry points.

use std::path::PathBuf;

use enumset::EnumSet;
use rustc_hash::FxHashMap;
use stagelight_model::Settings;
use stagelight_platform::Target;
use stagelight_source::{Location, Span};

use crate::Diagnostic;
use crate::finding::{Finding, TARGETS};

pub(crate) fn merge(findings: Vec<Finding>, settings: &Settings) -> Vec<Diagnostic> {
    let mut ruled_out: FxHashMap<_, EnumSet<Target>> = FxHashMap::default();
    let mut places: FxHashMap<(PathBuf, Span), usize> = FxHashMap::default();
    let mut groups: Vec<Vec<Finding>> = Vec::new();
    for finding in findings {
        if finding.rules_out_entry {
            *ruled_out.entry(finding.entry.clone()).or_default() |= finding.diagnostic.targets;
        }
        let Location { file, span } = &finding.diagnostic.location;
        let index = *places.entry((file.path().to_owned(), *span)).or_insert(groups.len());
        groups.resize_with(groups.len().max(index + 1), Vec::new);
        add(&mut groups[index], finding);
    }
    let has_targets = !settings.chosen_targets().is_empty();
    let finish = |Finding { mut diagnostic, .. }| {
        diagnostic.message = diagnostic.message.replace(TARGETS, &Target::describe(diagnostic.targets));
        diagnostic.targets &= settings.chosen_targets();
        diagnostic
    };
    let shown = |group: Vec<Finding>| match has_targets {
        true => group,
        false => on_every_target(group, |it| {
            settings.checked_targets() - ruled_out.get(&it.entry).copied().unwrap_or_default()
        }),
    };
    groups.into_iter().flat_map(shown).map(finish).collect()
}

fn add(group: &mut Vec<Finding>, mut new: Finding) {
    let stage = |finding: &Finding| finding.entry.as_ref().map(|(_, stage)| *stage);
    for old in group.iter_mut() {
        let is_same_subject = old.subject.is_some() && old.subject == new.subject && stage(old) == stage(&new);
        let (kept, added) = (&mut old.diagnostic, &mut new.diagnostic);
        if kept.code == added.code
            && kept.severity == added.severity
            && (is_same_subject || kept.message == added.message)
        {
            kept.targets |= added.targets;
            let fixes: Vec<_> = added.fixes.drain(..).filter(|fix| !kept.fixes.contains(fix)).collect();
            return kept.fixes.extend(fixes);
        }
        if is_same_subject && kept.severity <= added.severity {
            added.targets -= kept.targets;
        }
    }
    if !new.diagnostic.targets.is_empty() {
        group.push(new);
    }
}

/// With no target given, a place is at fault only if it is on every target, though the reasons may differ.
fn on_every_target(mut group: Vec<Finding>, required: impl Fn(&Finding) -> EnumSet<Target>) -> Vec<Finding> {
    group.retain(|finding| !finding.rules_out_entry || required(finding).is_empty());
    let is_whole = |finding: &Finding| finding.diagnostic.targets.is_superset(required(finding));
    if group.iter().any(is_whole) {
        group.retain(is_whole);
        return group;
    }
    let is_joined_by_others = |finding: &Finding| {
        let as_grave = group
            .iter()
            .filter(|it| it.entry == finding.entry && it.diagnostic.severity <= finding.diagnostic.severity);
        as_grave.map(|it| it.diagnostic.targets).sum::<EnumSet<Target>>().is_superset(required(finding))
    };
    let candidates = (0..group.len()).filter(|&index| is_joined_by_others(&group[index]));
    let widest = candidates.rev().max_by_key(|&index| group[index].diagnostic.targets.len());
    widest.map(|index| group.swap_remove(index)).into_iter().collect()
}
