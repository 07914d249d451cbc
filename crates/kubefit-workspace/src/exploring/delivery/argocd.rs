//! Argo CD's Applications and ApplicationSets.

use kubefit::Applier;
use serde_json::{Map, Value, json};

use super::generators::fill;
use super::{Absence, Declaration, Delivery, edits_from, is_main_line};
use crate::EntryKind;
use crate::exploring::candidate::Candidate;
use crate::exploring::{holds_chart, holds_kustomization};
use crate::files::Ignores;
use crate::json::{self, Lenient};
use crate::paths::{absolute, within};
use crate::rendering::{Build, Chart};

const EDITS: [(&str, &str); 7] = [
    ("namespace", "namespace"),
    ("namePrefix", "namePrefix"),
    ("nameSuffix", "nameSuffix"),
    ("commonAnnotations", "commonAnnotations"),
    ("replicas", "replicas"),
    ("patches", "patches"),
    ("components", "components"),
];

impl Declaration<'_> {
    pub(super) fn application_set(&self, set: &Value) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for generator in set["spec"]["generators"].items() {
            match self
                .parameters(generator)
                .filter(|_| set["spec"]["templatePatch"].is_null())
            {
                Some(all) => candidates.extend(all.iter().flat_map(|parameters| {
                    self.application(&fill(&set["spec"]["template"], parameters))
                })),
                None => {
                    let delivery = self.delivery(&self.manifest.name, &["spec", "generators"]);
                    candidates.push(self.absent(
                        delivery,
                        Absence::Unsupported("more than lists and this repository's directories"),
                    ));
                }
            }
        }
        candidates
    }

    /// One bundle for each source that has objects.
    pub(super) fn application(&self, application: &Value) -> Vec<Candidate> {
        let (spec, name) = (&application["spec"], application["metadata"]["name"].text());
        let (key, sources) = match spec["sources"].items() {
            [] => ("source", std::slice::from_ref(&spec["source"])),
            sources => ("sources", sources),
        };
        let keys: &[&str] = match self.manifest.kind.as_str() {
            "Application" => &["spec", key, "path"],
            _ => &["spec", "template", "spec", key, "path"],
        };
        let mut delivery = Delivery {
            kind: "Application".to_owned(),
            wave: application["metadata"]["annotations"]["argocd.argoproj.io/sync-wave"]
                .text()
                .parse()
                .unwrap_or(0),
            ..self.delivery(name, keys)
        };
        delivery.applying.applier = Some(Applier::Argocd);
        delivery.applying.namespace = spec["destination"]["namespace"]
            .non_empty()
            .map(str::to_owned);
        delivery.applying.options.sync_options = spec["syncPolicy"]["syncOptions"]
            .texts()
            .map(str::to_owned)
            .collect();
        let with_objects = sources
            .iter()
            .filter(|source| !source["path"].is_null() || !source["chart"].is_null());
        let candidate = |(index, source)| {
            let mut delivery = delivery.clone();
            if index > 0 {
                delivery.id = format!("{} (source {})", delivery.id, index + 1);
            }
            self.source(source, name, delivery)
        };
        with_objects.enumerate().map(candidate).collect()
    }

    fn source(&self, source: &Value, application: &str, delivery: Delivery) -> Candidate {
        let url = source["repoURL"]
            .non_empty()
            .filter(|_| is_main_line(source["targetRevision"].text()));
        let folder = match source["path"]
            .as_str()
            .ok_or(Absence::Elsewhere)
            .and_then(|path| self.folder_at(url, path))
        {
            Ok(folder) => folder,
            Err(absence) => return self.absent(delivery, absence),
        };
        let (workspace, host) = (self.explorer.workspace, self.explorer.workspace.host);
        let is_directory = !source["directory"].is_null();
        if !is_directory && holds_chart(host, &folder) {
            let mut chart = self.chart(&source["helm"], &folder, application);
            chart.has_all_values &= source["plugin"].is_null();
            self.rendered(delivery, Build::Helm(chart))
        } else if !is_directory && holds_kustomization(host, &folder) {
            // A plugin on a kustomization mostly serves to give kustomize a flag.
            let (folder, edits) = (
                workspace.name(&folder),
                kustomize_edits(&source["kustomize"]),
            );
            self.rendered(delivery, Build::Kustomize { folder, edits })
        } else if !source["plugin"].is_null() {
            self.absent(delivery, Absence::Unsupported("a plugin"))
        } else {
            let files = self.directory(&source["directory"], &folder);
            if files.is_empty() {
                return self.absent(
                    delivery,
                    Absence::Unsupported("a folder with no YAML or JSON manifests"),
                );
            }
            let candidate =
                self.explorer
                    .of_files(self.name_of(&delivery), self.known_as(), &folder, files);
            Candidate {
                delivery: Some(delivery),
                ..candidate
            }
        }
    }

    fn directory(&self, settings: &Value, folder: &str) -> Vec<kubefit::File> {
        let matches = |key: &str, path: &str| {
            let pattern = settings[key].non_empty()?.replace("/*", "/**/*");
            Some(
                Ignores::default()
                    .with_lines(folder, &pattern)
                    .matches(path, EntryKind::File),
            )
        };
        let is_taken = |path: &str| {
            within(folder, path)
                .is_some_and(|inner| settings["recurse"] == true || !inner.contains('/'))
                && matches("include", path) != Some(false)
                && matches("exclude", path) != Some(true)
        };
        let files = self.survey.files.iter().filter(|(path, _)| is_taken(path));
        files.map(|(_, file)| file.clone()).collect()
    }

    fn chart(&self, helm: &Value, folder: &str, application: &str) -> Chart {
        let (workspace, root) = (self.explorer.workspace, &self.explorer.boundary.folder);
        let mut chart = Chart {
            release_name: helm["releaseName"]
                .non_empty()
                .unwrap_or(application)
                .to_owned(),
            includes_crds: helm["skipCrds"] != true,
            has_all_values: helm["fileParameters"].is_null(),
            values: match &helm["valuesObject"] {
                Value::Null => json::parse(&helm["values"].text().into()),
                values => values.clone(),
            },
            ..Chart::new(workspace.name(folder))
        };
        for written in helm["valueFiles"].texts() {
            // `$NAME/` stands for the root of another source, which may be this repository too.
            let path = match written.split_once('/') {
                Some((first, rest)) if first.is_empty() || first.starts_with('$') => {
                    absolute(root, rest)
                }
                _ => absolute(folder, written),
            };
            let may_be_absent =
                helm["ignoreMissingValueFiles"] == true || written.contains(['$', ':', '{', '*']);
            if may_be_absent && workspace.host.kind_of(&path).is_err() {
                chart.has_all_values = false;
            } else {
                chart.values_files.push(workspace.name(&path));
            }
        }
        for parameter in helm["parameters"].items() {
            let flag = if parameter["forceString"] == true {
                "--set-string"
            } else {
                "--set"
            };
            let value = parameter["value"].text();
            let value = if value.starts_with('{') {
                value.to_owned()
            } else {
                value.replace("\\,", ",").replace(',', "\\,")
            };
            chart
                .parameters
                .push(format!("{flag}={}={value}", parameter["name"].text()));
        }
        chart
    }
}

fn kustomize_edits(settings: &Value) -> Map<String, Value> {
    let mut edits = edits_from(settings, &EDITS);
    if !settings["commonLabels"].is_null() {
        let labels = json!({
            "pairs": settings["commonLabels"],
            "includeSelectors": settings["labelWithoutSelector"] != true,
            "includeTemplates": settings["labelIncludeTemplates"] == true,
        });
        edits.insert("labels".to_owned(), json!([labels]));
    }
    // Argo CD takes a count as text too, and kustomize does not.
    for replica in edits
        .get_mut("replicas")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
    {
        if let Ok(count) = replica["count"].text().parse::<i64>() {
            replica["count"] = count.into();
        }
    }
    let images: Vec<_> = settings["images"].texts().map(image_edit).collect();
    edits.extend((!images.is_empty()).then(|| ("images".to_owned(), images.into())));
    edits
}

/// From `[OLD=]NAME[:TAG|@DIGEST]`.
fn image_edit(written: &str) -> Value {
    let (old, new) = written
        .split_once('=')
        .map_or((None, written), |(old, new)| (Some(old), new));
    let (new, digest) = new.split_once('@').unwrap_or((new, ""));
    let (name, tag) = new
        .rsplit_once(':')
        .filter(|(_, tag)| !tag.contains('/'))
        .unwrap_or((new, ""));
    json!({ "name": old.unwrap_or(name), "newName": name, "newTag": tag, "digest": digest })
}
