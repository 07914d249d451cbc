//! Flux's Kustomizations and HelmReleases.

use kubefit::Applier;
use serde_json::{Value, json};

use super::{Absence, Declaration, Delivery, edits_from, is_main_line};
use crate::exploring::candidate::{Candidate, Making};
use crate::exploring::holds_chart;
use crate::json::{self, Lenient};
use crate::paths::absolute;
use crate::rendering::{Build, Chart, Variables};

const EDITS: [(&str, &str); 6] = [
    ("targetNamespace", "namespace"),
    ("namePrefix", "namePrefix"),
    ("nameSuffix", "nameSuffix"),
    ("patches", "patches"),
    ("images", "images"),
    ("components", "components"),
];

impl Declaration<'_> {
    pub(super) fn flux_kustomization(&self, spec: &Value) -> Candidate {
        let mut delivery = self.flux_delivery(spec, &["spec", "path"]);
        delivery.applying.applier = Some(Applier::Flux);
        delivery.applying.namespace = spec["targetNamespace"].non_empty().map(str::to_owned);
        delivery.applying.options.force = spec["force"] == true;
        let folder = match self.source_folder(&spec["sourceRef"], spec["path"].text()) {
            Ok(folder) => folder,
            Err(absence) => return self.absent(delivery, absence),
        };
        let mut edits = edits_from(spec, &EDITS);
        if let Some(Value::Array(components)) = edits
            .get_mut("components")
            .filter(|_| spec["ignoreMissingComponents"] == true)
        {
            components.retain(|path| {
                self.survey
                    .folders
                    .contains(&absolute(&folder, path.text()))
            });
        }
        let common = &spec["commonMetadata"];
        if !common["labels"].is_null() {
            edits.insert("labels".to_owned(), json!([{ "pairs": common["labels"] }]));
        }
        let folder = self.explorer.workspace.name(&folder);
        let mut candidate = self.rendered(delivery, Build::Kustomize { folder, edits });
        if let Making::Recipe(recipe) = &mut candidate.making {
            recipe.variables = spec["postBuild"]
                .is_object()
                .then(|| self.variables(&spec["postBuild"]));
        }
        candidate
    }

    pub(super) fn flux_release(&self, spec: &Value) -> Candidate {
        let key = if spec["chartRef"].is_null() {
            "chart"
        } else {
            "chartRef"
        };
        let mut delivery = self.flux_delivery(spec, &["spec", key]);
        let target = spec["targetNamespace"].non_empty();
        delivery.applying.namespace = target
            .or(Some(self.namespace))
            .filter(|name| !name.is_empty())
            .map(str::to_owned);
        let (workspace, template) = (self.explorer.workspace, &spec["chart"]["spec"]);
        let folder = match self.source_folder(&template["sourceRef"], template["chart"].text()) {
            Ok(folder) if !holds_chart(workspace.host, &folder) => {
                return self.absent(delivery, Absence::Elsewhere);
            }
            Ok(_) if !spec["postRenderers"].items().is_empty() => {
                return self.absent(delivery, Absence::Unsupported("post-renderers"));
            }
            Ok(folder) => folder,
            Err(absence) => return self.absent(delivery, absence),
        };
        let in_source = |path| absolute(&self.explorer.boundary.folder, path);
        let paths = template["valuesFiles"].texts().map(in_source);
        let paths = paths.filter(|path| {
            template["ignoreMissingValuesFiles"] != true || workspace.host.kind_of(path).is_ok()
        });
        let name = &self.manifest.name;
        let mut chart = Chart {
            values_files: paths.map(|path| workspace.name(&path)).collect(),
            release_name: match (spec["releaseName"].non_empty(), target) {
                (Some(given), _) => given.to_owned(),
                (None, Some(target)) => format!("{target}-{name}")
                    .chars()
                    .take(53)
                    .collect::<String>()
                    .trim_end_matches(['-', '.'])
                    .to_owned(),
                (None, None) => name.clone(),
            },
            includes_crds: spec["install"]["crds"] != "Skip",
            has_all_values: true,
            ..Chart::new(workspace.name(&folder))
        };
        for reference in spec["valuesFrom"].items() {
            let key = reference["valuesKey"].non_empty().unwrap_or("values.yaml");
            let data = self
                .config_map(reference)
                .filter(|_| reference["targetPath"].is_null());
            match data.map(|data| json::parse(&data[key].text().into())) {
                Some(values) if values.is_object() => json::merge(&mut chart.values, &values),
                _ => chart.has_all_values = false,
            }
        }
        if spec["values"].is_object() {
            json::merge(&mut chart.values, &spec["values"]);
        }
        self.rendered(delivery, Build::Helm(chart))
    }

    fn flux_delivery(&self, spec: &Value, keys: &[&str]) -> Delivery {
        let id = |other: &Value| {
            format!(
                "{}/{}",
                other["namespace"].non_empty().unwrap_or(self.namespace),
                other["name"].text()
            )
        };
        Delivery {
            depends_on: spec["dependsOn"].items().iter().map(id).collect(),
            ..self.delivery(&self.manifest.name, keys)
        }
    }

    fn source_folder(&self, reference: &Value, path: &str) -> Result<String, Absence> {
        let (kind, name) = (reference["kind"].text(), reference["name"].text());
        match kind {
            "ExternalArtifact" => self.folder_at(
                None,
                &self
                    .path_before_copying(name, path)
                    .ok_or(Absence::Elsewhere)?,
            ),
            "GitRepository" => {
                let source = self.neighbour(kind, name).unwrap_or_default();
                let revision = &source["spec"]["ref"];
                let is_pinned = ["tag", "semver", "commit", "name"]
                    .iter()
                    .any(|key| !revision[key].is_null());
                let follows_work_tree = !is_pinned && is_main_line(revision["branch"].text());
                self.folder_at(
                    source["spec"]["url"]
                        .non_empty()
                        .filter(|_| follows_work_tree),
                    path,
                )
            }
            "OCIRepository" | "Bucket" => self.folder_at(None, path),
            _ => Err(Absence::Elsewhere),
        }
    }

    /// Where a path in an artifact was, before an ArtifactGenerator copied it there.
    fn path_before_copying(&self, artifact: &str, path: &str) -> Option<String> {
        let generators = self
            .neighbours
            .iter()
            .filter(|other| other.kind == "ArtifactGenerator");
        let artifacts =
            generators.flat_map(|generator| generator.json()["spec"]["artifacts"].items().to_vec());
        let copies = artifacts.into_iter().find(|it| it["name"] == artifact)?["copy"].take();
        let path = absolute("", path) + "/";
        let undo = |copy: &Value| {
            let from = copy["from"].text().split_once('/')?.1;
            let to = absolute("", copy["to"].text().strip_prefix("@artifact")?) + "/";
            let inner = path.strip_prefix(&to)?;
            Some((to.len(), format!("{}{inner}", from.strip_suffix("**")?)))
        };
        copies
            .items()
            .iter()
            .filter_map(undo)
            .max()
            .map(|(_, path)| path)
    }

    /// A Secret's values are never substituted, since a report might then show them.
    fn config_map(&self, reference: &Value) -> Option<Value> {
        let name = reference["name"]
            .as_str()
            .filter(|_| reference["kind"] == "ConfigMap")?;
        let mut config_map = self
            .neighbour("ConfigMap", name)
            .filter(|it| it["sops"].is_null())?;
        Some(config_map["data"].take())
    }

    fn variables(&self, post_build: &Value) -> Variables {
        let mut variables = Variables::default();
        let sources = post_build["substituteFrom"]
            .items()
            .iter()
            .map(|reference| self.config_map(reference));
        for source in sources.chain([Some(post_build["substitute"].clone())]) {
            variables.has_unknown |= source.is_none();
            for (name, value) in source.iter().filter_map(Value::as_object).flatten() {
                let text = value
                    .as_str()
                    .map_or_else(|| value.to_string(), |text| text.replace('\n', ""));
                variables.known.insert(name.clone(), text);
            }
        }
        variables
    }
}
