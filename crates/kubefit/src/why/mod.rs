//! From the error that a deploy printed to its causes, and to the findings that it speaks of.
//!
//! [`log`] finds the failures by the messages that the rules carry. Each becomes a [`Case`], with what [`releases`]
//! knows about it, and [`matching`] compares it with the findings on the manifests.

mod case;
pub(crate) mod elsewhere;
mod log;
mod matching;
mod releases;
mod subject;
mod unconfirmed;

use std::mem::take;

use foldhash::{HashMap, HashSet};
use kubefit_api::{Release, Releases};
use kubefit_model::{File, LIMIT_EXCEEDED, Severity, Sort};
use serde::Serialize;

use self::case::{Case, Theory};
use self::log::Log;
use self::matching::likeness;
use self::releases::Belief;
pub use self::subject::ObjectName;
use crate::{Checker, Diagnostic, Report};

/// A longer log is not read.
pub const MAX_LOG_BYTES: usize = kubefit_yaml::MAX_FILE_BYTES;

/// Why a deploy failed. It has no causes if the text was not recognised.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Explanation {
    /// The likeliest cause of each failure, and then the other causes that they may have.
    pub causes: Vec<Cause>,
    /// The findings on the input that the error speaks of.
    pub diagnostics: Vec<Diagnostic>,
    /// The releases that the cluster can be running, such as `1.22 or later`, if the error shows that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub release: Option<String>,
    /// How many of the server's refusals were not recognised.
    pub unrecognised: usize,
    /// How many failures were left out, because a thousand others have the same message.
    pub omitted: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Cause {
    /// Causes with the same number are rival explanations of one failure. The first of them is the likeliest.
    pub failure: usize,
    /// A name that `kubefit explain` knows.
    pub rule: String,
    /// It is a warning if the program only warned.
    pub severity: Severity,
    pub message: String,
    /// What to do about it. For a rival, it starts with how to tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<ObjectName>,
    /// The field, as far as the message gives it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The file, as the message names it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The other objects that failed in the same way.
    pub likewise: Vec<ObjectName>,
    /// No manifest is at fault, as when a permission is missing.
    pub is_elsewhere: bool,
    /// An error among the diagnostics confirms it.
    pub is_found: bool,
    /// If no finding confirms it: what was not checked, or else what may explain that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cluster: Option<String>,
}

/// An error that has been read, and can be held against any number of bundles.
pub struct Inquiry {
    cases: Vec<Case>,
    releases: Releases,
    unrecognised: usize,
    omitted: usize,
    is_too_long: bool,
}

impl Checker {
    /// Explains what a failed deploy printed. With no files, it goes by the message alone.
    pub fn why(&self, error: &str, files: &[File]) -> Explanation {
        let inquiry = self.inquire(error);
        let findings = (!files.is_empty())
            .then(|| inquiry.check(self, &|checker| checker.check_as_written(files)));
        let takes_values = files.iter().any(is_from_helm);
        inquiry.explain(findings.map(|report| report.diagnostics), &|_| takes_values)
    }

    /// The first step of [`Checker::why`]. Where several releases fit the error, this checker's is preferred.
    pub fn inquire(&self, error: &str) -> Inquiry {
        let is_too_long = error.len() > MAX_LOG_BYTES;
        let mut log = Log::read(if is_too_long { "" } else { error });
        let belief = Belief {
            // A log may come from several clusters.
            possible: Some(log.releases)
                .filter(|it| !it.is_empty())
                .unwrap_or(Releases::ALL),
            chosen: self.settings.release,
        };
        let failures = take(&mut log.failures).into_iter();
        let mut cases: Vec<_> = failures.map(|it| Case::new(it, belief)).collect();
        let has_refused_crd = cases.iter().any(|case| {
            let kind = case.subject.object.kind.as_deref();
            kind == Some("CustomResourceDefinition") && !case.failure.is_warning
        });
        let mut releases = log.releases;
        for case in &mut cases {
            case.consider(&log, has_refused_crd);
            releases = releases & case.releases;
        }
        cases.sort_on(|case| {
            2 * usize::from(case.failure.is_warning)
                + usize::from(case.failure.symptoms[0].1.is_vague)
        });
        Inquiry {
            cases,
            releases,
            unrecognised: log.unrecognised,
            omitted: log.omitted,
            is_too_long,
        }
    }

    /// What the user has turned off or skipped can still be what failed.
    fn on_release(&self, release: Release) -> Self {
        let mut checker = self.clone();
        checker.settings.release = release;
        checker.settings.levels.clear();
        checker.settings.skipped_kinds.clear();
        checker
    }
}

impl Inquiry {
    /// Has `check` judge one bundle on a release that fits the error, and keeps what the error may speak of, and what
    /// says that something was not checked.
    pub fn check(&self, checker: &Checker, check: &dyn Fn(&Checker) -> Report) -> Report {
        let chosen = checker.settings.release;
        let is_meant = |it: &Diagnostic| self.cases.iter().any(|case| likeness(case, it).is_some());
        let is_gap = |it: &Diagnostic| {
            self.cases
                .iter()
                .any(|case| unconfirmed::may_hide(case, it))
        };
        let on = |release| {
            let mut report = check(&checker.on_release(release));
            report.diagnostics.retain(|it| is_meant(it) || is_gap(it));
            report
        };
        let belief = Belief {
            possible: self.releases,
            chosen,
        };
        match belief
            .best_of(Releases::ALL)
            .filter(|it| *it != chosen)
            .map(on)
        {
            Some(report) if report.diagnostics.iter().any(is_meant) => report,
            _ => on(chosen),
        }
    }

    /// `findings` are those on all bundles, if there are any manifests. `takes_values` tells whether an object may
    /// come from a chart, or have variables.
    pub fn explain(
        &self,
        findings: Option<Vec<Diagnostic>>,
        takes_values: &dyn Fn(&ObjectName) -> bool,
    ) -> Explanation {
        let has_input = findings.is_some();
        let findings = findings.unwrap_or_default();
        let mut answer = Answer::default();
        let mut meant = Vec::new();
        for case in &self.cases {
            let scores: Vec<_> = findings.iter().map(|it| likeness(case, it)).collect();
            let best = scores.iter().max().copied().flatten();
            let is_best = |index: &usize| best.is_some() && scores[*index] == best;
            let first = meant.len();
            meant.extend((0..findings.len()).filter(is_best));
            let found = meant.get(first).map(|index| &findings[*index]);
            let found =
                found.filter(|it| it.severity == Severity::Error || case.failure.is_warning);
            let note = (has_input && found.is_none() && !case.theories[0].is_elsewhere)
                .then(|| unconfirmed::note(case, &findings, takes_values(&case.subject.object)));
            answer.add(case, found, note);
        }
        let mut seen = HashSet::default();
        meant.retain(|index| seen.insert(*index));
        answer.leading.append(&mut answer.rivals);
        if self.is_too_long {
            answer.leading.push(too_long());
        }
        Explanation {
            causes: answer.leading,
            diagnostics: meant.into_iter().map(|it| findings[it].clone()).collect(),
            release: releases::describe(self.releases),
            unrecognised: self.unrecognised,
            omitted: self.omitted,
        }
    }
}

/// The causes so far. Failures that are explained in the same words are one, unless that hides a field.
#[derive(Default)]
struct Answer {
    leading: Vec<Cause>,
    rivals: Vec<Cause>,
    by_words: HashMap<String, usize>,
}

impl Answer {
    fn add(&mut self, case: &Case, found: Option<&Diagnostic>, note: Option<String>) {
        let subject = case.subject.shown();
        let object = Some(subject.object).filter(|it| it.kind.is_some() || it.name.is_some());
        let cause = |theory: &Theory| Cause {
            failure: self.leading.len(),
            rule: theory.rule.clone(),
            severity: match case.failure.is_warning {
                true => Severity::Warning,
                false => Severity::Error,
            },
            message: theory.message.clone(),
            help: theory.help.clone(),
            object: object.clone(),
            path: subject.path.clone(),
            file: subject.file.clone(),
            is_elsewhere: theory.is_elsewhere,
            ..Cause::default()
        };
        let mut causes: Vec<_> = case.theories.iter().map(cause).collect();
        let mut first = causes.remove(0);
        if let Some(finding) = found {
            first = Cause {
                rule: finding.rule.clone(),
                message: finding.message.clone(),
                help: finding.help.clone(),
                is_elsewhere: false,
                is_found: true,
                ..first
            };
            causes.clear();
        }
        first.cluster = note;

        let (help, note) = (first.help.as_deref(), first.cluster.as_deref());
        let words = [
            &first.message,
            help.unwrap_or_default(),
            note.unwrap_or_default(),
        ]
        .concat();
        let mut index = *self.by_words.entry(words.clone()).or_insert(first.failure);
        if let Some(path) = &first.path
            && self
                .leading
                .get(index)
                .is_some_and(|known| known.would_hide(path, object.as_ref()))
        {
            index = *self.by_words.entry(words + path).or_insert(first.failure);
        }
        match self.leading.get_mut(index) {
            Some(known) => {
                let object = object.filter(|it| !known.names(it));
                known.likewise.extend(object);
            }
            None => {
                self.leading.push(first);
                self.rivals.append(&mut causes);
            }
        }
    }
}

impl Cause {
    fn names(&self, object: &ObjectName) -> bool {
        self.object.as_ref() == Some(object) || self.likewise.contains(object)
    }

    /// Whether a field would go untold if its failure were joined to this one. It is told if the message names it,
    /// and its object is added.
    fn would_hide(&self, path: &str, object: Option<&ObjectName>) -> bool {
        let key = matching::keys(path).pop().unwrap_or_default();
        let is_told = self.message.contains(&*[key, "`"].concat())
            && object.is_some_and(|it| !self.names(it));
        !self.is_found && !is_told && self.path.as_deref() != Some(path)
    }
}

/// Whether it is what `helm template` prints.
fn is_from_helm(file: &File) -> bool {
    file.text.contains("# Source: ")
}

fn too_long() -> Cause {
    Cause {
        rule: LIMIT_EXCEEDED.name.to_owned(),
        message: format!(
            "the log is larger than {} MiB, so it was not read",
            MAX_LOG_BYTES >> 20
        ),
        help: Some("give the part around the failure".to_owned()),
        ..Cause::default()
    }
}
