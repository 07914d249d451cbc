//! A file that is open in the editor.

use std::rc::Rc;
use std::sync::Arc;

use kubefit::{Diagnostic, File};
use kubefit_workspace::{Config, FileSettings};
use lsp_types::{TextDocumentContentChangeEvent, Uri};

use crate::review::{NO_MANIFEST, Role};
use crate::setup::Setup;
use crate::text::{byte_at, resembles_manifest};
use crate::verdicts::{Verdicts, join};

pub struct Document {
    pub uri: Uri,
    /// With links followed. One that was never saved counts as lying in the workspace's root.
    pub path: String,
    pub has_file: bool,
    pub version: i32,
    pub text: Arc<str>,
    /// The text that programs were last given. They get the next one at a save.
    pub rendered_text: Arc<str>,
    pub settings: Rc<FileSettings>,
    /// None if its options cannot be used.
    pub setup: Option<Setup>,
    pub verdicts: Option<Verdicts>,
    pub findings: Vec<Diagnostic>,
    /// The findings are not those of the text, the setup and the verdicts.
    pub is_stale: bool,
}

impl Document {
    pub fn file(&self) -> File {
        File::new(&self.path, self.text.clone())
    }

    pub fn is_config(&self) -> bool {
        self.path.rsplit('/').next() == Some(Config::FILE_NAME)
    }

    pub fn change(&mut self, version: i32, changes: Vec<TextDocumentContentChangeEvent>) {
        let mut text = self.text.to_string();
        for change in changes {
            let [start, end] = change.range.map_or([0, text.len()], |it| {
                [it.start, it.end].map(|it| byte_at(&text, it))
            });
            text.replace_range(start..end.max(start), &change.text);
        }
        if let Some(verdicts) = &mut self.verdicts {
            verdicts.follow(&self.text, &text);
        }
        (self.version, self.text, self.is_stale) = (version, text.into(), true);
    }

    /// What a text of this file shows by itself. None if it is not to be checked so.
    fn check_alone(&self, text: &Arc<str>) -> Option<Vec<Diagnostic>> {
        let setup = self
            .setup
            .as_ref()
            .filter(|_| !self.settings.skips(&self.path) && self.settings.problem.is_none())?;
        let files = [File::new(&self.path, text.clone())];
        let mut findings = match setup.role {
            Role::Patch => setup.checker.check_with_patches(&[], &files),
            Role::Plain | Role::Resource if resembles_manifest(text) => setup.checker.check(&files),
            _ => return None,
        }
        .diagnostics;
        findings.retain(|finding| finding.file == self.path);
        let is_manifest = findings
            .iter()
            .all(|it| !NO_MANIFEST.contains(&it.rule.as_str()));
        is_manifest.then_some(findings)
    }

    /// Takes what a review found in one version of the text.
    pub fn accept(&mut self, text: Arc<str>, findings: Vec<Diagnostic>) {
        if !self.is_stale
            && self
                .verdicts
                .as_ref()
                .is_some_and(|it| it.text == text && it.findings == findings)
        {
            return;
        }
        let own = self
            .is_in_bundle()
            .then(|| self.check_alone(&text))
            .flatten();
        let mut verdicts = Verdicts::new(text.clone(), findings, &own.unwrap_or_default());
        verdicts.follow(&text, &self.text);
        (self.verdicts, self.is_stale) = (Some(verdicts), true);
    }

    /// Brings the findings up to date, and tells whether the file is checked at all.
    pub fn check(&mut self) -> bool {
        let role = self.setup.as_ref().map_or(Role::Plain, |setup| setup.role);
        let current = self
            .verdicts
            .as_ref()
            .filter(|it| self.is_in_bundle() && it.text == self.text);
        let own = current
            .is_none()
            .then(|| self.check_alone(&self.text))
            .flatten();
        let is_checked = own.is_some() || self.is_in_bundle();
        self.findings = match current {
            Some(verdicts) => verdicts.findings.clone(),
            None => join(self.verdicts.as_ref(), own.unwrap_or_default(), role),
        };
        is_checked && self.settings.problem.is_none()
    }

    /// Otherwise a review's silence says nothing about it.
    fn is_in_bundle(&self) -> bool {
        self.setup.as_ref().is_some_and(|setup| setup.is_in_bundle)
    }
}
