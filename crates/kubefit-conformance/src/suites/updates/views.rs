//! One update, judged by kubefit from each thing that a user may have of the old state.

use anyhow::Result;
use kubefit::{Checker, Diagnostic, File, Options, Severity};
use serde_json::Value;

use super::client::Client;
use crate::fixtures::bundles::stream;
use crate::fixtures::updates::Chart;
use crate::harness::Session;
use crate::suites::Tally;

pub(super) struct Views<'a> {
    /// Who applied the old manifests.
    pub first: Client,
    pub client: Client,
    pub chart: &'a Chart,
    pub previous: &'a Chart,
    /// With their managed fields.
    pub exports: &'a [Value],
    pub installed: &'a [Value],
    /// Whether nothing but the applier has set the object's fields.
    pub previous_shows_all: bool,
}

/// The least that kubefit has to say of an update that is refused. Of any other, it may never say more than a warning.
#[derive(Clone, Copy)]
enum Duty {
    Error,
    Warning,
    Nothing,
}

impl Views<'_> {
    pub fn judge(
        &self,
        session: &Session,
        name: &str,
        refusal: Option<&str>,
        tally: &mut Tally,
    ) -> Result<()> {
        let mut plain = self.exports.to_vec();
        for metadata in plain.iter_mut().map(|export| &mut export["metadata"]) {
            if let Some(metadata) = metadata.as_object_mut() {
                metadata.remove("managedFields");
            }
        }
        let previous = self.client.files(self.previous);
        // Later patch releases accept this update, so kubefit can only warn.
        let depends_on_patch = refusal.is_some_and(|text| text.contains("can not be unset"));
        let most = if depends_on_patch {
            Duty::Warning
        } else {
            Duty::Error
        };
        let mut views = Vec::new();
        if self.first == Client::Helm3 {
            // Helm 3 keeps the old manifests in the release, and not in the objects.
            views.push(("both", self.exports, previous.clone(), most));
            views.push(("the export", self.exports, Vec::new(), Duty::Nothing));
        } else {
            views.push(("the export", self.exports, Vec::new(), most));
        }
        // Only managed fields show that another program applied the old manifests.
        if self.first == self.client {
            views.push(("a plain export", &plain, Vec::new(), Duty::Nothing));
            if self.previous_shows_all {
                views.push(("`previous`", &[], previous, Duty::Warning));
            }
        }
        let [old, new] = [self.previous, self.chart].map(|chart| stream(&chart.templates));
        for (view, exports, previous, duty) in views {
            let found = self.check(session, exports, previous)?;
            let has = |severity| found.iter().any(|found| found.severity == severity);
            let agrees = match (refusal, duty) {
                (None, _) => !has(Severity::Error),
                (Some(_), Duty::Error) => has(Severity::Error),
                (Some(_), Duty::Warning) => has(Severity::Error) || has(Severity::Warning),
                (Some(_), Duty::Nothing) => true,
            };
            let line = |found: &Diagnostic| format!("{:?}: {}\n", found.severity, found.message);
            let said: String = found.iter().map(line).collect();
            let evidence = [
                ("old", old.trim_start_matches('-')),
                ("new", new.trim_start_matches('-')),
                ("server", refusal.unwrap_or("accepted")),
                ("kubefit", &said),
            ];
            tally.record(&format!("{name}, from {view}"), agrees, &evidence);
            // Of a refusal, only the lines that name the object are at hand.
            if let Some(refusal) = refusal.filter(|text| text.contains(':')) {
                tally.record_message(session, &format!("{name}, from {view}"), refusal, &found);
            }
        }
        Ok(())
    }

    fn check(
        &self,
        session: &Session,
        exports: &[Value],
        previous: Vec<File>,
    ) -> Result<Vec<Diagnostic>> {
        let is_exported = |object: &&Value| {
            let is_same = |export: &Value| {
                export["kind"] == object["kind"]
                    && export["metadata"]["name"] == object["metadata"]["name"]
            };
            exports.iter().any(is_same)
        };
        let others = self.installed.iter().filter(|object| !is_exported(object));
        let installed = others.chain(exports).map(|object| object.to_string());
        let checker = Checker::new(Options {
            applier: self.client.applier(),
            installed: (installed.enumerate())
                .map(|(index, text)| File::new(format!("installed-{index}.json"), text))
                .collect(),
            previous,
            fresh: true,
            ..session.options()
        })?;
        Ok(checker.check(&self.client.files(self.chart)).diagnostics)
    }
}
