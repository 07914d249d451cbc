//! When a workspace folder is reviewed, and what becomes of the outcome.

use std::collections::BTreeMap;

use kubefit::{Diagnostic, File};
use kubefit_workspace::Config;
use kubefit_workspace::paths::upward;
use lsp_types::ApplyWorkspaceEditParams;
use lsp_types::request::ApplyWorkspaceEdit;

use super::{Output, Server};
use crate::document::Document;
use crate::review::{Job, Outcome, Task};
use crate::session::Folder;
use crate::text::resembles_manifest;

/// For how many ticks typing has to pause before a review. It is as long as the last review took, within these bounds.
const SHORTEST_PAUSE: u64 = 3;
const LONGEST_PAUSE: u64 = 30;

/// Not every editor watches files, so the few that open files depend on are polled after so many ticks.
const POLL_TICKS: u64 = 5;
const MOST_POLLED: usize = 1000;

impl Server<'_> {
    pub(super) fn tick(&mut self) {
        self.now += 1;
        if self.now.is_multiple_of(POLL_TICKS) && self.poll() {
            self.on_disk_change();
        }
    }

    /// Whether a polled file has changed since the last time.
    fn poll(&mut self) -> bool {
        let mut paths = Vec::new();
        for document in &self.session.documents {
            paths.extend(
                upward(&document.path)
                    .skip(1)
                    .map(|folder| format!("{folder}/{}", Config::FILE_NAME)),
            );
            let sources = document.setup.iter().flat_map(|setup| setup.sources());
            paths.extend(
                sources
                    .chain(&document.settings.installed)
                    .take(MOST_POLLED)
                    .cloned(),
            );
        }
        let mut stamps = BTreeMap::new();
        for path in paths {
            stamps
                .entry(path)
                .or_insert_with_key(|path| (self.stamp)(path));
        }
        let earlier = std::mem::replace(&mut self.stamps, stamps);
        self.stamps
            .iter()
            .any(|(path, stamp)| earlier.get(path).is_some_and(|it| it != stamp))
    }

    /// Takes the stamps of the files that have just come to matter, so that their next change is not missed.
    pub(super) fn start_polling(&mut self) {
        if self.poll() {
            self.on_disk_change();
        }
    }

    pub(super) fn on_disk_change(&mut self) {
        self.session.forget_disk();
        self.stamps.clear();
        for document in &mut self.session.documents {
            document.rendered_text = document.text.clone();
        }
        for folder in &mut self.session.folders {
            folder.due = Some(self.now + 1);
        }
        self.is_shown_stale = true;
    }

    pub(super) fn on_open(&mut self, index: usize) {
        self.is_shown_stale = true;
        self.session.set_up(index);
        self.pass_on_review(index);
        let document = &self.session.documents[index];
        if self.session.saved_text(&document.path).as_ref() != Some(&document.text) {
            self.schedule(index, 1);
        }
    }

    pub(super) fn on_edit(&mut self, index: usize) {
        if !self.waits_for_save(&self.session.documents[index]) {
            self.schedule(
                index,
                self.review_ticks.clamp(SHORTEST_PAUSE, LONGEST_PAUSE),
            );
        }
    }

    pub(super) fn close(&mut self, index: usize) {
        let document = &self.session.documents[index];
        let saved = self.session.saved_text(&document.path);
        let reviewed = document
            .verdicts
            .as_ref()
            .map_or(&document.text, |it| &it.text);
        let is_outdated =
            saved.as_ref() != Some(reviewed) || saved.as_ref() != Some(&document.text);
        if is_outdated {
            self.schedule(index, 1);
        }
        let Document { uri, path, .. } = self.session.documents.remove(index);
        for folder in self.session.folders.iter_mut().filter(|_| is_outdated) {
            folder.findings.remove(&path);
        }
        self.send_diagnostics(uri, None, Vec::new());
        self.is_shown_stale = true;
    }

    /// Whether a program would have to run to make anything of its text.
    fn waits_for_save(&self, document: &Document) -> bool {
        let is_trusted = self
            .session
            .reviewer_of(&document.path)
            .is_some_and(|folder| folder.is_trusted);
        is_trusted
            && self
                .session
                .membership(&document.path)
                .is_some_and(|(_, it)| it.is_rendered)
    }

    /// Asks for a review of a document's folder in so many ticks, unless its text cannot matter there.
    fn schedule(&mut self, index: usize, ticks: u64) {
        let (session, document) = (&self.session, &self.session.documents[index]);
        let matters =
            session.membership(&document.path).is_some() || resembles_manifest(&document.text);
        let root = session
            .reviewer_of(&document.path)
            .filter(|_| matters && document.has_file)
            .map(|it| it.root.clone());
        if let Some(folder) = self
            .session
            .folders
            .iter_mut()
            .find(|it| Some(&it.root) == root.as_ref())
        {
            // A save that is waiting is not put off.
            folder.due = folder
                .due
                .filter(|due| *due <= self.now + 1)
                .or(Some(self.now + ticks));
        }
    }

    pub(super) fn start_job(&mut self) {
        if self.running.is_some() {
            return;
        }
        let fix = self.fixes.pop_front();
        let is_due = |folder: &&Folder| {
            !folder.is_too_large && folder.due.is_some_and(|due| due <= self.now)
        };
        let folder = match &fix {
            Some(finding) => self.session.reviewer_of(&finding.file),
            None => self
                .session
                .folders
                .iter()
                .filter(is_due)
                .min_by_key(|it| (!it.is_surveying, it.due)),
        };
        let Some(folder) = folder else {
            return;
        };
        let task = match fix {
            Some(finding) => Task::Fix(Box::new(finding)),
            None if folder.is_surveying => Task::Survey,
            None => Task::Review,
        };
        let text_of = |document: &Document| match matches!(task, Task::Review)
            && self.waits_for_save(document)
        {
            true => File::new(&document.path, document.rendered_text.clone()),
            false => document.file(),
        };
        // A config file counts once it is saved, since every half-typed one is broken.
        let documents = self
            .session
            .documents
            .iter()
            .filter(|it| it.has_file && !it.is_config());
        let job = Job {
            root: folder.root.clone(),
            texts: documents.map(text_of).collect(),
            is_trusted: folder.is_trusted,
            task,
        };
        for folder in &mut self.session.folders {
            folder
                .due
                .take_if(|_| folder.root == job.root && matches!(job.task, Task::Review));
        }
        self.running = Some((job.clone(), self.now));
        self.outputs.push(Output::Job(job));
    }

    pub(super) fn conclude(&mut self, outcome: Outcome) {
        let Some((job, start)) = self.running.take() else {
            return;
        };
        if let Task::Fix(_) = job.task {
            return self.conclude_fix(outcome);
        }
        let has_manifest = job.texts.iter().any(|file| resembles_manifest(&file.text));
        let Some(folder) = self
            .session
            .folders
            .iter_mut()
            .find(|it| it.root == job.root)
        else {
            return;
        };
        let (mut findings, mut failure) = (None, None);
        match outcome {
            Outcome::Surveyed(layout) => folder.layout = layout,
            Outcome::Reviewed(layout, found) => (folder.layout, findings) = (layout, Some(found)),
            Outcome::Failed(message) => failure = Some(message),
            Outcome::TooLarge | Outcome::Fixed(_) => {
                (folder.is_too_large, failure) = (true, Some("it has too many files".to_owned()));
            }
        }
        folder.is_surveying = false;
        folder.reviewed = findings
            .is_some()
            .then(|| job.texts.into_iter().map(|it| (it.name, it.text)).collect());
        folder.findings = by_file(findings.unwrap_or_default());
        let mut warning = None;
        if failure.is_some() {
            folder.layout.files.clear();
            // A folder without manifests is no concern of kubefit's.
            failure = failure.filter(|_| has_manifest || folder.is_too_large);
            let news = failure.as_ref().filter(|_| failure != folder.failure);
            warning = news.map(|it| {
                format!(
                    "the files of `{}` are only checked one by one: {it}",
                    folder.shown
                )
            });
        }
        folder.failure = failure;
        warning.inspect(|message| self.warn(message));
        (self.review_ticks, self.is_shown_stale) = (self.now - start, true);
        for index in 0..self.session.documents.len() {
            self.session.set_up(index);
            self.pass_on_review(index);
        }
    }

    /// Gives an open document what the last review found in it.
    fn pass_on_review(&mut self, index: usize) {
        let (session, path) = (&self.session, &self.session.documents[index].path);
        let review = session.reviewer_of(path).and_then(|folder| {
            let text = folder
                .reviewed
                .as_ref()?
                .get(path)
                .cloned()
                .or_else(|| session.saved_text(path))?;
            Some((text, folder.findings.get(path).cloned().unwrap_or_default()))
        });
        let document = &mut self.session.documents[index];
        match review {
            Some((text, findings)) => document.accept(text, findings),
            None => document.is_stale |= document.verdicts.take().is_some(),
        }
    }

    fn conclude_fix(&mut self, outcome: Outcome) {
        let is_current = |file: &File| {
            let text = self.session.text_of(&file.name).unwrap_or_default();
            text.trim_start_matches('\u{feff}') == &*file.text
        };
        match outcome {
            Outcome::Fixed(changes) if changes.iter().all(|(old, _)| is_current(old)) => {
                let edit = self
                    .session
                    .workspace_edit(changes.iter().map(|(old, new)| (old, new)));
                self.request::<ApplyWorkspaceEdit>(ApplyWorkspaceEditParams { label: None, edit });
            }
            Outcome::Failed(reason) => self.warn(&format!("this was not fixed: {reason}")),
            _ => self.warn("this was not fixed, because the files changed meanwhile"),
        }
    }
}

fn by_file(findings: Vec<Diagnostic>) -> BTreeMap<String, Vec<Diagnostic>> {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    for finding in findings {
        files.entry(finding.file.clone()).or_default().push(finding);
    }
    files
}
