//! Repairs the sources of kustomizations and charts, and proves each edit by rendering again.
//!
//! Rendered text is never edited. A kustomization's resources and patches go through the engine's `fix` as they are
//! written. What is left there, and all in a chart, is repaired only where a source has the faulty word to the letter.
//!
//! A base may go into many large bundles. So the wishes of all bundles are tried together, and are told apart only
//! where a bundle objects.

mod one;
mod proof;
mod respelling;
mod values;
mod wishes;
mod written;

use std::collections::BTreeMap;

use kubefit::{AppliedFix, Diagnostic, File, Report};

use self::one::Only;
pub use self::one::fix_finding;
use self::wishes::{Sorter, Wish};
use crate::files::Visitor;
use crate::rendering::Rendering;
use crate::workspace::Projects;
use crate::{Bundle, Workspace};

// Why a fix is not made.
const SKIPPED: &str = "`skipPaths` has this file";
const UNPROVED: &str = "the output would change in other ways too";

/// Edits of files, and what they repair.
#[derive(Default)]
pub struct Repairs {
    /// Each changed file before and after.
    pub changes: Vec<(File, File)>,
    pub applied: Vec<AppliedFix>,
    /// What the engine left in files as they are written. Their help says why.
    pub declined: Vec<Diagnostic>,
}

/// By name, each changed file as it was, and as it is now.
#[derive(Default)]
struct Changes(BTreeMap<String, (File, File)>);

/// Edits that are not proved yet.
#[derive(Default)]
struct Attempt {
    changes: Changes,
    applied: Vec<AppliedFix>,
    declined: Vec<Diagnostic>,
    /// The bundles for whose sake the edits are made.
    owners: Vec<usize>,
}

struct Fixer<'a> {
    workspace: &'a Workspace<'a>,
    bundles: &'a mut [Bundle],
    allow_unsafe: bool,
    only: Only<'a>,
    changes: Changes,
    applied: Vec<AppliedFix>,
    declined: Vec<Diagnostic>,
}

/// Writes nothing. The bundles are left as the changed files make them.
pub fn fix_sources(
    workspace: &Workspace<'_>,
    bundles: &mut [Bundle],
    allow_unsafe: bool,
) -> Repairs {
    let mut fixer = Fixer::new(workspace, bundles, allow_unsafe, Only::default());
    fixer.fix_as_written();
    fixer.respell();
    Repairs {
        changes: fixer.changes.0.into_values().collect(),
        applied: fixer.applied,
        declined: fixer.declined,
    }
}

/// Takes the fixes that `fix_sources` was allowed to make off the findings that are left, and says why.
pub fn withdraw_failed_fixes(
    workspace: &Workspace<'_>,
    report: &mut Report,
    declined: &[Diagnostic],
    allow_unsafe: bool,
) {
    for finding in &mut report.diagnostics {
        let Some(fix) = finding.fix.take_if(|fix| fix.safe || allow_unsafe) else {
            continue;
        };
        let is_same = |other: &&Diagnostic| {
            (&other.rule, &other.file, &other.path) == (&finding.rule, &finding.file, &finding.path)
        };
        let explained = declined.iter().find(is_same).and_then(|it| it.help.clone());
        let remedy = finding.help.take().unwrap_or(fix.title);
        let reason = match is_skipped(workspace, &finding.file) {
            true => SKIPPED,
            false => UNPROVED,
        };
        finding.help = explained.or(Some(format!(
            "{remedy}; this is not fixed for you, because {reason}"
        )));
    }
}

/// A skipped file still goes into the bundles that name it, but is never edited.
fn is_skipped(workspace: &Workspace<'_>, name: &str) -> bool {
    let mut projects = Projects::new(workspace);
    let scopes = [name, "."].map(|path| projects.scope_of(path).unwrap_or_default());
    projects.skips(name, &scopes.concat())
}

impl Changes {
    fn add(&mut self, old: File, new: File) {
        let first = self.0.remove(&new.name).map_or(old, |(first, _)| first);
        self.0.insert(new.name.clone(), (first, new));
    }

    fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// The file as it is now.
    fn of<'a>(&'a self, file: &'a File) -> &'a File {
        self.0.get(&file.name).map_or(file, |(_, new)| new)
    }

    fn files(&self) -> impl Iterator<Item = &File> {
        self.0.values().map(|(_, new)| new)
    }
}

impl<'a> Fixer<'a> {
    fn new(
        workspace: &'a Workspace<'a>,
        bundles: &'a mut [Bundle],
        allow_unsafe: bool,
        only: Only<'a>,
    ) -> Self {
        Self {
            workspace,
            bundles,
            allow_unsafe,
            only,
            changes: Changes::default(),
            applied: Vec::new(),
            declined: Vec::new(),
        }
    }

    /// Grants the wishes to which no bundle objects, and returns the others.
    fn grant<T>(
        &mut self,
        wishes: Vec<Wish<T>>,
        attempt: impl Fn(&Self, &[Wish<T>]) -> Attempt,
    ) -> Vec<Wish<T>> {
        let mut sorter = Sorter::new(wishes);
        while let Some(group) = sorter.next_group() {
            let mut attempt = attempt(self, &group);
            self.declined.append(&mut attempt.declined);
            match self.prove(&attempt) {
                Ok(renderings) => self.adopt(attempt, renderings),
                Err(objections) => sorter.divide(group, &objections),
            }
        }
        sorter.refused
    }

    fn adopt(&mut self, attempt: Attempt, renderings: Vec<(usize, Rendering)>) {
        for (old, new) in attempt.changes.0.into_values() {
            self.changes.add(old, new);
        }
        self.applied.extend(attempt.applied);
        let update = |file: &mut File| *file = self.changes.of(file).clone();
        for bundle in self.bundles.iter_mut() {
            (bundle.files.iter_mut().chain(&mut bundle.patches)).for_each(update);
        }
        for (index, mut rendering) in renderings {
            // The object that declares a bundle is read from the disk.
            rendering.sources.iter_mut().for_each(update);
            self.bundles[index].files = rendering.documents.clone();
            self.bundles[index].rendering = Some(rendering);
        }
    }

    /// Each rendering that has such a source, with the index of its bundle.
    fn renderings_of(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<(usize, &Rendering)> {
        let renderings = self.bundles.iter().enumerate();
        renderings
            .filter_map(|(index, bundle)| Some((index, bundle.rendering.as_ref()?)))
            .filter(|(_, rendering)| rendering.sources.iter().any(|file| is_wanted(&file.name)))
            .collect()
    }
}
