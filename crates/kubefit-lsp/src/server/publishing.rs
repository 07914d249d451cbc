//! Tells the editor of the findings that have changed.

use std::collections::BTreeMap;

use kubefit_workspace::ConfigError;
use lsp_server::Notification;
use lsp_types::notification::PublishDiagnostics;
use lsp_types::{Diagnostic, DiagnosticSeverity, Position, PublishDiagnosticsParams, Range, Uri};
use serde_json::json;

use super::Server;
use crate::document::Document;
use crate::text::{resembles_manifest, to_range};

/// kubefit's one addition to the protocol, from which an editor can show the release that a file is checked against.
const STATUS: &str = "kubefit/status";

impl Server<'_> {
    pub(super) fn publish(&mut self) {
        for index in 0..self.session.documents.len() {
            if self.session.documents[index].is_stale {
                self.publish_open(index);
            }
        }
        if std::mem::take(&mut self.is_shown_stale) {
            self.publish_closed();
            self.start_polling();
        }
    }

    fn publish_open(&mut self, index: usize) {
        self.session.prepare(index);
        let is_checked = self.session.documents[index].check();
        self.session.documents[index].is_stale = false;
        let document = &self.session.documents[index];
        let diagnostics = match &document.settings.problem {
            Some(problem) => about_config(document, problem).into_iter().collect(),
            None => self.session.diagnostics(&document.findings),
        };
        let mut status = json!({ "uri": document.uri });
        if let Some(setup) = document.setup.as_ref().filter(|_| is_checked) {
            status["kubernetes"] = json!(setup.checker.release().to_string());
        }
        if let Some(config) = &document.settings.config {
            status["config"] = json!(self.session.shown(config));
        }
        self.send_diagnostics(document.uri.clone(), Some(document.version), diagnostics);
        self.send(Notification::new(STATUS.to_owned(), status));
    }

    fn publish_closed(&mut self) {
        let (session, mut wanted) = (&self.session, BTreeMap::new());
        for folder in &session.folders {
            let speaks_for = |path: &str| {
                session
                    .reviewer_of(path)
                    .is_some_and(|it| it.root == folder.root)
            };
            let files = folder.findings.iter().filter(|(path, _)| speaks_for(path));
            wanted.extend(
                files.map(|(path, findings)| (path.clone(), session.diagnostics(findings))),
            );
        }
        for settings in session.documents.iter().map(|document| &document.settings) {
            wanted.extend(
                settings
                    .config
                    .clone()
                    .zip(settings.problem.as_ref().map(|it| vec![config_problem(it)])),
            );
        }
        let is_closed = |path: &String| session.document_at(path).is_none();
        wanted.retain(|path, _| is_closed(path));
        let gone = self
            .shown
            .keys()
            .filter(|path| is_closed(path) && !wanted.contains_key(*path));
        let changed = wanted
            .iter()
            .filter(|(path, diagnostics)| self.shown.get(*path) != Some(diagnostics));
        let updates = gone
            .map(|path| (path, Vec::new()))
            .chain(changed.map(|(path, it)| (path, it.clone())));
        let updates: Vec<_> = updates
            .filter_map(|(path, it)| Some((session.uri_of(path)?, it)))
            .collect();
        for (uri, diagnostics) in updates {
            self.send_diagnostics(uri, None, diagnostics);
        }
        self.shown = wanted;
    }

    pub(super) fn send_diagnostics(
        &mut self,
        uri: Uri,
        version: Option<i32>,
        diagnostics: Vec<Diagnostic>,
    ) {
        self.notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(uri, diagnostics, version));
    }
}

/// Silence would read as "nothing is wrong".
fn about_config(document: &Document, problem: &ConfigError) -> Option<Diagnostic> {
    if document.is_config() {
        return Some(config_problem(problem));
    }
    let config = document
        .settings
        .config
        .as_ref()
        .filter(|_| resembles_manifest(&document.text))?;
    Some(Diagnostic {
        severity: Some(DiagnosticSeverity::WARNING),
        message: format!(
            "this file was not checked: {config}:{}: {}",
            problem.range.start.line, problem.message
        ),
        range: Range::new(Position::new(0, 0), Position::new(1, 0)),
        ..config_problem(problem)
    })
}

fn config_problem(problem: &ConfigError) -> Diagnostic {
    Diagnostic {
        source: Some("kubefit".to_owned()),
        severity: Some(DiagnosticSeverity::ERROR),
        ..Diagnostic::new_simple(to_range(problem.range), problem.message.clone())
    }
}
