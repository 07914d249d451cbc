//! The entries under `bundles`.

use kubefit::{Applier, Options, Range};
use kubefit_yaml::Node;
use serde_json::{Value, json};

use super::keys::{choice, entries, items, list_schema, release_schema, text, unknown_key};
use super::{ConfigError, Draft, Mistake};

/// A bundle with settings of its own. Its paths start from the config file's folder.
#[derive(Clone, Debug)]
pub struct NamedBundle {
    pub path: String,
    /// Where the path is written.
    range: Range,
    pub name: Option<String>,
    pub values: Vec<String>,
    pub release_name: Option<String>,
    pub kubernetes: Option<String>,
    pub applier: Option<Applier>,
    pub namespace: Option<String>,
    /// Each path with the place where it is written.
    pub installed: Vec<(String, Range)>,
}

impl NamedBundle {
    pub(crate) fn mistake(&self, message: String) -> ConfigError {
        ConfigError {
            message,
            range: self.range,
        }
    }
}

pub(super) fn schema() -> Value {
    let described = |mut schema: Value, about: &str| {
        schema["description"] = about.into();
        schema
    };
    let text = |about| described(json!({ "type": "string" }), about);
    let bundle = json!({
        "type": "object",
        "required": ["path"],
        "additionalProperties": false,
        "properties": {
            "path": text("A chart, a kustomization's folder, or manifests."),
            "name": text("What reports call it."),
            "values": described(list_schema(), "A chart's values files, of which the last counts most."),
            "releaseName": text("The name of a chart's release."),
            "kubernetes": described(release_schema(), "The release of its cluster."),
            "applier": described(json!({ "enum": Applier::NAMES }), "The program that applies it."),
            "namespace": text("The namespace of its objects that name none."),
            "installed": described(list_schema(), "More of what its cluster already runs."),
        },
    });
    json!({ "type": ["array", "null"], "items": bundle })
}

pub(super) fn read(draft: &mut Draft<'_>, list: Node<'_>) -> Result<(), Mistake> {
    for item in items(list)? {
        let bundle = read_one(draft, item)?;
        draft.config.bundles.push(bundle);
    }
    Ok(())
}

fn read_one(draft: &Draft<'_>, item: Node<'_>) -> Result<NamedBundle, Mistake> {
    let schema = schema();
    let names = schema["items"]["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, _)| name.as_str());
    if let Some(entry) = entries(item)?.find(|entry| names.clone().all(|name| name != entry.name)) {
        return Err(unknown_key(entry, names));
    }
    let get = |key| item.get(key).filter(|value| !value.is_null());
    let paths = |key| -> Result<Vec<_>, Mistake> {
        let nodes = get(key).map(items).transpose()?.into_iter().flatten();
        nodes
            .map(|node| Ok((text(node)?, draft.positions.range(node.span()))))
            .collect()
    };
    let option = |key, options: fn(Option<String>) -> Options| {
        let value = get(key).map(text).transpose()?;
        let mistake = |error| Mistake::on(get(key).unwrap_or(item), error);
        options(value.clone())
            .validate()
            .map(|()| value)
            .map_err(mistake)
    };
    let path = get("path").ok_or_else(|| Mistake::on(item, "a bundle needs a `path`"))?;
    Ok(NamedBundle {
        path: text(path)?,
        range: draft.positions.range(path.span()),
        name: get("name").map(text).transpose()?,
        values: paths("values")?.into_iter().map(|(path, _)| path).collect(),
        release_name: get("releaseName").map(text).transpose()?,
        kubernetes: option("kubernetes", |kubernetes| Options {
            kubernetes,
            ..Options::default()
        })?,
        applier: get("applier")
            .map(|node| choice(node, Applier::NAMES))
            .transpose()?,
        namespace: option("namespace", |namespace| Options {
            namespace,
            ..Options::default()
        })?,
        installed: paths("installed")?,
    })
}
