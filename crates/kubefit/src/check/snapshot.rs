//! What a snapshot says about its cluster, besides the objects in it.

use kubefit_api::Release;
use kubefit_model::snapshot::{FORMAT, FORMAT_PREFIX, GATES, KIND, is_snapshot};
use kubefit_model::{Bundle, File, FileId, Finding, Object, Settings, quoted, rule};
use kubefit_yaml::Node;

use super::OptionsError;
use super::options::parse_api;

rule! {
    /// A part of the cluster could not be read, so the manifests were not checked against it.
    ///
    /// `--cluster` and `kubefit snapshot` read what your user may. A policy that could not be listed may still refuse
    /// an object, and an object that could not be read counts as a new one. Only a user who may get `/metrics` learns
    /// the feature gates, and only from 1.26. A release that is newer than this program counts as the newest known.
    ///
    /// ```yaml bad first-installed
    /// apiVersion: kubefit/v1
    /// kind: ClusterSnapshot
    /// kubernetes: "1.34"
    /// objects: []
    /// unread: [ResourceQuota]
    /// ---
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// ```
    pub(crate) CLUSTER_UNCHECKED = "cluster-unchecked", Note
}

/// The kinds whose absence gets an object refused, each with the kinds that have to be listed to be sure of it.
const CERTAIN_ABSENCES: [&[&str]; 4] = [
    &["CustomResourceDefinition", "APIService"],
    &["Namespace"],
    &["PriorityClass"],
    &["RuntimeClass"],
];

#[derive(Clone, Copy)]
pub(super) struct Snapshot<'a> {
    pub object: &'a Object,
}

impl<'a> Snapshot<'a> {
    /// Fails on one that cannot be used, since the check would otherwise be against another cluster than the user thinks.
    pub fn all_in(files: &[File], bundle: &'a Bundle) -> Result<Vec<Self>, OptionsError> {
        let objects = bundle.objects.iter();
        let snapshots: Vec<_> = objects
            .filter(|object| is_snapshot(object.root()))
            .map(|object| Self { object })
            .collect();
        let heading = format!("apiVersion: {FORMAT_PREFIX}");
        for (index, file) in files.iter().enumerate() {
            let own = snapshots
                .iter()
                .find(|it| it.object.file == FileId::Installed(index));
            let mut first_lines = file.text.lines().take(8);
            let fault = match own {
                Some(snapshot) => snapshot.fault(),
                None if first_lines.any(|line| line.starts_with(&heading)) => {
                    Some(damage(&format!("it cannot be read as a {KIND}")))
                }
                None => None,
            };
            if let Some(fault) = fault {
                return Err(OptionsError(format!(
                    "the snapshot `{}` {fault}",
                    file.name
                )));
            }
        }
        Ok(snapshots)
    }

    fn fault(self) -> Option<String> {
        let root = self.object.root();
        let is_list = |key| root.get(key).is_some_and(Node::is_list);
        let format = self.object.api_version().trim_start_matches(FORMAT_PREFIX);
        Some(match format.parse() {
            Ok(format @ 2u32..) => format!(
                "has format {format}, and this kubefit reads only up to format {FORMAT}: upgrade kubefit, or take the snapshot with this one"
            ),
            Ok(0) | Err(_) => damage("its `apiVersion` names no format"),
            _ if self.release().is_none() => damage("its `kubernetes` names no release"),
            // The second comes last, so a file that is cut short lacks it.
            _ if !is_list("objects") || !is_list("unread") => damage("a part of it is missing"),
            _ => return None,
        })
    }

    /// It may be later than the newest known.
    fn release(self) -> Option<Release> {
        let minor = self.object.text_at(&["kubernetes"]).strip_prefix("1.")?;
        Some(Release::new(minor.parse().ok()?)).filter(|release| *release >= Release::OLDEST)
    }

    /// Adds what the user has not stated. A later program may know gates and APIs that this one does not.
    pub fn complete(self, settings: &mut Settings, is_release_given: bool) {
        settings.has_snapshot = true;
        if !is_release_given {
            settings.release = self.release().unwrap_or_default().min(Release::NEWEST);
        }
        for (name, is_on) in self.switches(GATES) {
            settings
                .feature_gates
                .entry(name.to_owned())
                .or_insert(is_on);
        }
        for (name, is_served) in self.switches("apis") {
            let apis = if is_served {
                &mut settings.apis
            } else {
                &mut settings.unserved_apis
            };
            apis.extend(parse_api(name).ok());
        }
        let is_listed = |kinds: &&[&str]| !self.unread().any(|kind| kinds.contains(&kind));
        let listed = CERTAIN_ABSENCES.into_iter().filter(is_listed);
        settings.listed_kinds = listed.map(|kinds| kinds[0]).collect();
    }

    fn switches(self, key: &str) -> impl Iterator<Item = (&'a str, bool)> + use<'a> {
        let entries = self.object.root().get(key).into_iter();
        entries
            .flat_map(Node::entries)
            .filter_map(|entry| Some((entry.name, entry.value.as_bool()?)))
    }

    fn unread(self) -> impl Iterator<Item = &'a str> {
        self.object.root().words("unread")
    }

    pub fn notes(self) -> Vec<Finding> {
        let mut notes = Vec::new();
        let mut note = |key, message: String, help: &str| {
            let root = self.object.root();
            let place = self.object.place_of(root.get(key).unwrap_or(root));
            let mut note = Finding::new(&CLUSTER_UNCHECKED, place, message);
            note.help(help);
            notes.push(note);
        };
        let kinds: Vec<_> = self
            .unread()
            .filter(|it| *it != GATES)
            .map(quoted)
            .collect();
        if !kinds.is_empty() {
            let kinds = kinds.join(", ");
            note(
                "unread",
                format!(
                    "nothing was checked against these kinds in the cluster, which could not be listed: {kinds}"
                ),
                "read the cluster as a user who may list them in all namespaces",
            );
        }
        if self.unread().any(|it| it == GATES) {
            note(
                GATES,
                "the cluster's feature gates could not be read, so they count as the release's defaults".to_owned(),
                "from 1.26 they are in `/metrics`, for a user who may get that; otherwise give kubefit those that differ",
            );
        }
        if let Some(release) = self.release().filter(|it| *it > Release::NEWEST) {
            let newest = Release::NEWEST;
            note(
                "kubernetes",
                format!(
                    "the cluster runs Kubernetes {release}, and what has changed since {newest} was not checked"
                ),
                "upgrade kubefit",
            );
        }
        notes
    }
}

fn damage(sign: &str) -> String {
    format!("is damaged, as {sign}: take it again with `kubefit snapshot`")
}
