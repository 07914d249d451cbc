//! Files that sit among manifests but are meant for other tools.

use foldhash::HashSet;
use kubefit_model::{File, FileId, Finding, Place, Severity, rule, snapshot};
use kubefit_yaml::{Document, Node, Span};

use super::objects::{is_typed, text};

rule! {
    /// The file is plainly meant for another tool, so it was not checked.
    ///
    /// Kustomizations, Helm values, workflows and the like often share a folder with manifests. `kubectl apply -f`
    /// would fail on them, so leave them out of what you apply. If the input is nothing but one such file,
    /// this is an error. So is the log of a failed deploy, which `kubefit why` explains.
    ///
    /// ```yaml bad
    /// apiVersion: kustomize.config.k8s.io/v1beta1
    /// kind: Kustomization
    /// resources: [deployment.yaml]
    /// ```
    pub(super) FILE_NOT_MANIFEST = "file-not-manifest", Note
    symptom {
        messages: &[r#"no matches for kind "Kustomization" in version "kustomize.config.k8s.io/{_}""#],
        cause: "a `kustomization.yaml` was applied as if it were a manifest",
        remedy: "apply its folder with `kubectl apply -k`",
    }
}

/// What a file is, and what to do instead of checking it.
type Purpose = (&'static str, &'static str);

const LEAVE_OUT: &str = "leave it out of what you apply, as `kubectl apply -f` fails on it";
const RENDER_CHART: &str = "check the output of `helm template` instead";
const KUSTOMIZATION: Purpose = (
    "a kustomization",
    "check the output of `kubectl kustomize` instead",
);
const VALUES: Purpose = ("a Helm chart's values", RENDER_CHART);
const CHART: Purpose = ("a Helm chart's description", RENDER_CHART);
const SNAPSHOT: Purpose = ("a snapshot of a cluster", "give it to kubefit as installed");
const LOG: Purpose = (
    "an error message or a log",
    "give it to `kubefit why` on standard input, which says what failed",
);
const CONFIGURATION: Purpose = ("a program's configuration", LEAVE_OUT);

/// Groups that no API server serves: they only name the formats of configuration files.
const CONFIGURATION_GROUPS: &[&str] = &[
    "apiserver.config.k8s.io",
    "apiserver.k8s.io",
    "audit.k8s.io",
    "eksctl.io",
    "k3d.io",
    "kind.x-k8s.io",
    "kubeadm.k8s.io",
    "kubelet.config.k8s.io",
    "kubeproxy.config.k8s.io",
    "kubescheduler.config.k8s.io",
    "skaffold",
];

/// Words that the programs which deploy put in their errors.
const SIGNS_OF_LOG: &[&str] = &[
    "Error from server",
    "Error: ",
    "error: ",
    "error when ",
    "error validating ",
    "level=error",
    "\"level\":\"error\"",
    " is invalid:",
    " is forbidden:",
    ": Invalid value: ",
    "no matches for kind",
    "failed calling webhook",
    "dry-run failed",
    "objects failed to apply",
    "Warning  Failed",
];

/// A note on the file, if none of its documents is meant as a manifest.
pub(super) fn recognise(file: &File, id: FileId, documents: &[Document]) -> Option<Finding> {
    let by_name = purpose_by_name(&file.name).filter(|_| !reads_as_manifest(&file.text));
    if by_name.is_none() && is_log(&file.text, documents) {
        let mut error = finding(file, id, 0, LOG);
        error.severity(Severity::Error);
        return Some(error);
    }
    let mut purposes = documents.iter().map(|document| match &document.tree {
        Ok(tree) => purpose(tree.root(), by_name),
        Err(_) => by_name,
    });
    let first = purposes.next()??;
    let is_in_its_place = first == SNAPSHOT && matches!(id, FileId::Installed(_));
    if is_in_its_place || !purposes.all(|purpose| purpose.is_some()) {
        return None;
    }
    let start = documents[0]
        .tree
        .as_ref()
        .map_or(documents[0].span, |tree| tree.root().span())
        .range()
        .start;
    Some(finding(file, id, start, first))
}

fn finding(file: &File, id: FileId, start: usize, (what, help): Purpose) -> Finding {
    let place = Place {
        file: id,
        span: Span::rest_of_line(&file.text, start),
    };
    let mut note = Finding::new(
        &FILE_NOT_MANIFEST,
        place,
        format!("this file is {what}, not a manifest"),
    );
    note.help(help);
    note
}

/// Another tool's file may quote an error too, but it has lists and maps in it, and a manifest has its keys.
fn is_log(text: &str, documents: &[Document]) -> bool {
    let has_structure = |document: &Document| {
        document.tree.as_ref().is_ok_and(|tree| {
            let root = tree.root();
            let mut values = root.entries().map(|entry| entry.value);
            is_typed(root) || root.is_list() || values.any(|it| it.is_map() || it.is_list())
        })
    };
    let lines = || {
        let lines = text.split(['\n', '\r']).map(str::trim_start);
        lines.filter(|line| !line.starts_with('#') || line.starts_with("##["))
    };
    let is_of_manifest = |line: &str| {
        let key = line.split_once(':').map_or("", |(key, _)| key);
        sign(key.trim_matches(['{', '-', '"', ' ']))
            .is_some_and(|key| key == "apiVersion" || key == "kind")
    };
    !documents.iter().any(has_structure)
        && !lines().any(is_of_manifest)
        && lines().any(|line| SIGNS_OF_LOG.iter().any(|sign| line.contains(sign)))
}

fn purpose(root: Node<'_>, by_name: Option<Purpose>) -> Option<Purpose> {
    let has = |key| root.get(key).is_some();
    let api_version = text(root, "apiVersion").unwrap_or_default();
    match api_version
        .split_once('/')
        .map_or(api_version, |(group, _)| group)
    {
        _ if snapshot::is_snapshot(root) => Some(SNAPSHOT),
        "kustomize.config.k8s.io" | "builtin" => Some(KUSTOMIZATION),
        "v1" if has("clusters") && text(root, "kind") == Some("Config") => {
            Some(("a kubeconfig", LEAVE_OUT))
        }
        group if CONFIGURATION_GROUPS.contains(&group) => Some(CONFIGURATION),
        _ if is_typed(root) || root.is_null() => None,
        "v1" | "v2" if has("name") && has("version") && !has("kind") => Some(CHART),
        _ if has("metadata") && (has("apiVersion") || has("kind")) => None,
        _ => by_name.or_else(|| purpose_by_shape(root)),
    }
}

fn purpose_by_name(path: &str) -> Option<Purpose> {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    match stem {
        "kustomization" | "Kustomization" => Some(KUSTOMIZATION),
        "Chart" => Some(CHART),
        _ => stem
            .split(['-', '_', '.'])
            .any(|word| word == "values")
            .then_some(VALUES),
    }
}

fn purpose_by_shape(root: Node<'_>) -> Option<Purpose> {
    let has = |key| root.get(key).is_some();
    let is_list = |key| root.get(key).is_some_and(Node::is_list);
    let is_service = |service: Node<'_>| service.get("image").or(service.get("build")).is_some();
    Some(match root.items().next() {
        _ if resembles_manifest(root) => return None,
        Some(item) if resembles_manifest(item) => return None,
        Some(item) if item.get("op").is_some() => ("a JSON patch", LEAVE_OUT),
        // YAML 1.1 reads a workflow's `on` as `true`.
        _ if has("jobs") && (has("true") || has("on")) => ("a GitHub workflow", LEAVE_OUT),
        _ if root
            .get("services")
            .is_some_and(|all| all.entries().any(|entry| is_service(entry.value))) =>
        {
            ("for Docker Compose", LEAVE_OUT)
        }
        _ if ["resources", "bases", "patches"].into_iter().any(is_list) => KUSTOMIZATION,
        _ if ["replicaCount", "nameOverride", "fullnameOverride"]
            .into_iter()
            .any(has) =>
        {
            VALUES
        }
        _ => ("something without an `apiVersion` and a `kind`", LEAVE_OUT),
    })
}

/// Whether it is more likely a manifest with a slip in it than anything else.
fn resembles_manifest(node: Node<'_>) -> bool {
    match node.entries().filter_map(|entry| sign(entry.name)).count() {
        0 => node
            .as_str()
            .is_some_and(|text| text.contains("apiVersion")),
        1 => node.entries().len() <= 3 || node.at(&["metadata", "name"]).is_some(),
        _ => true,
    }
}

/// Whether a text, which may not parse, is so like a manifest that its file's name counts for nothing: it starts with
/// a manifest's key or has one at the margin, and has another anywhere.
fn reads_as_manifest(text: &str) -> bool {
    let mut signs = HashSet::default();
    let mut has_outer_sign = false;
    let lines = text
        .split(['\n', '\r'])
        .filter(|line| !line.trim_start().starts_with('#'));
    let mut is_first = true;
    for line in lines {
        let mut is_outer = !line.starts_with([' ', '\t', '-']);
        // A line may have several keys, in JSON or in flow style.
        for piece in line.split(['{', ',']) {
            let Some(word) = piece
                .split(|character: char| !character.is_alphanumeric())
                .find(|word| !word.is_empty())
            else {
                continue;
            };
            has_outer_sign |= sign(word).is_some() && (is_outer || is_first);
            signs.extend(sign(word));
            (is_outer, is_first) = (false, false);
        }
    }
    let is_kustomization =
        text.contains("kustomize.config.k8s.io") || text.contains("kind: Kustomization");
    has_outer_sign && signs.len() > 1 && !is_kustomization
}

/// The key of a manifest that this is, in whatever case it is written.
fn sign(key: &str) -> Option<&'static str> {
    ["apiVersion", "kind", "metadata", "spec"]
        .into_iter()
        .find(|sign| sign.eq_ignore_ascii_case(key))
}
