//! CustomResourceDefinitions: what `v1beta1` said once for all versions, `v1` says for each.

use kubefit_yaml::{New, Node};

use super::structural::KEEP_UNKNOWN;
use super::{Migration, Obstacle, list, structural, text, value};

/// The fields of `spec` that go into each version, with their names there.
const PER_VERSION: [(&str, &str); 3] = [
    ("subresources", "subresources"),
    ("additionalPrinterColumns", "additionalPrinterColumns"),
    ("validation", "schema"),
];

pub(super) fn convert(migration: &mut Migration<'_>) {
    let Some(spec) = migration.at(&["spec"]) else {
        return;
    };
    let keeps_unknown = spec.get("preserveUnknownFields").and_then(Node::as_bool) != Some(false);
    if keeps_unknown {
        migration.remove(spec, &["preserveUnknownFields"]);
    }
    if text(spec, &["scope"]).is_empty() {
        migration.add_before(spec, "names", "scope", "Namespaced");
    }
    declare_unapproved(migration, text(spec, &["group"]));
    convert_conversion(migration);

    let versions: Vec<_> = migration.items(&["spec", "versions"]).collect();
    for holder in versions.iter().copied().chain([spec]) {
        let columns = value(holder, &["additionalPrinterColumns"])
            .into_iter()
            .flat_map(Node::items);
        columns
            .filter_map(|column| column.get("JSONPath"))
            .for_each(|path| migration.editor.rename(path, "jsonPath"));
        for name in ["validation", "schema"] {
            if let Some(schema) = value(holder, &[name, "openAPIV3Schema"]) {
                structural::convert(migration, schema, keeps_unknown);
            }
        }
    }

    let mut shared = migration.take(spec, &PER_VERSION);
    if value(spec, &["validation", "openAPIV3Schema"]).is_none() {
        shared.retain(|(name, _)| *name != "schema");
        shared.push(("schema", any_object()));
    }
    let name = migration.take(spec, &[("version", "name")]);
    if versions.is_empty() {
        let only = New::List(vec![version(name, true, shared)]);
        let old = ["version", "versions"]
            .into_iter()
            .chain(PER_VERSION.map(|(old, _)| old));
        if let Some(last) = old
            .filter_map(|name| spec.get(name))
            .max_by_key(|node| node.id())
        {
            migration.remove(spec, &["versions"]);
            migration.editor.insert_before(last, "versions", only);
        }
        return;
    }
    for (version, (name, new)) in versions
        .iter()
        .flat_map(|version| shared.iter().map(move |entry| (*version, entry)))
    {
        let own: &[&str] = if *name == "schema" {
            &["schema", "openAPIV3Schema"]
        } else {
            &[name]
        };
        if value(version, own).is_none() {
            migration.editor.set(version, &[name], new.clone());
        }
    }
}

fn version<'n>(name: Vec<(&'n str, New)>, is_stored: bool, rest: Vec<(&'n str, New)>) -> New {
    New::map(
        name.into_iter()
            .chain([("served", true.into()), ("storage", is_stored.into())])
            .chain(rest),
    )
}

fn any_object() -> New {
    New::map([(
        "openAPIV3Schema",
        New::map([("type", "object".into()), (KEEP_UNKNOWN, true.into())]),
    )])
}

/// `v1` reserves the groups of the Kubernetes project for APIs that say whether it has approved them.
fn declare_unapproved(migration: &mut Migration<'_>, group: &str) {
    const APPROVAL: [&str; 3] = ["metadata", "annotations", "api-approved.kubernetes.io"];
    let is_under = |domain| {
        group
            .strip_suffix(domain)
            .is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
    };
    if (is_under("k8s.io") || is_under("kubernetes.io"))
        && text(migration.root, &APPROVAL).is_empty()
    {
        migration
            .editor
            .set(migration.root, &APPROVAL, "unapproved");
        migration.guess("marking the API as unapproved: if Kubernetes has approved it, put the link in the annotation");
    }
}

fn convert_conversion(migration: &mut Migration<'_>) {
    let Some(conversion) = migration.at(&["spec", "conversion"]) else {
        return;
    };
    let names = [
        ("conversionReviewVersions", "conversionReviewVersions"),
        ("webhookClientConfig", "clientConfig"),
    ];
    if text(conversion, &["strategy"]) != "Webhook" {
        migration.take(conversion, &names);
    } else if migration
        .items(&["spec", "conversion", "conversionReviewVersions"])
        .next()
        .is_some()
    {
        migration.group(conversion, "webhook", None, &names);
    } else {
        migration.remove(conversion, &[names[0].0]);
        migration.group(
            conversion,
            "webhook",
            Some((names[0].0, list(["v1beta1"]))),
            &names[1..],
        );
    }
}

/// A ThirdPartyResource named `cron-tab.example.com` defined the kind `CronTab` in the group `example.com`.
pub(super) fn convert_third_party(migration: &mut Migration<'_>) -> Result<(), Obstacle> {
    let root = migration.root;
    let (words, group) = text(root, &["metadata", "name"])
        .split_once('.')
        .ok_or("its name has no group in it")?;
    let versions = migration.at(&["versions"]).ok_or("it has no versions")?;
    let capitalised = words.split('-').filter_map(|word| word.split_at_checked(1));
    let kind: String = capitalised
        .map(|(initial, rest)| initial.to_ascii_uppercase() + rest)
        .collect();
    let plural = match kind.to_ascii_lowercase() {
        singular if singular.ends_with('s') => singular + "es",
        singular => singular
            .strip_suffix('y')
            .map_or_else(|| format!("{singular}s"), |stem| format!("{stem}ies")),
    };
    let schema =
        || Vec::from_iter((migration.to.version == "v1").then(|| ("schema", any_object())));
    let items = versions.items().enumerate().map(|(index, item)| {
        version(
            vec![("name", text(item, &["name"]).into())],
            index == 0,
            schema(),
        )
    });
    let spec = New::map([
        ("group", group.into()),
        ("scope", "Namespaced".into()),
        (
            "names",
            New::map([("kind", kind.into()), ("plural", plural.as_str().into())]),
        ),
        ("versions", New::List(items.collect())),
    ]);
    migration
        .editor
        .set(root, &["metadata", "name"], format!("{plural}.{group}"));
    if let Some((_, description)) = migration.take(root, &[("description", "")]).pop() {
        migration.editor.set(
            root,
            &["metadata", "annotations", "kubernetes.io/description"],
            description,
        );
    }
    migration.editor.remove(versions);
    migration.editor.insert_before(versions, "spec", spec);
    declare_unapproved(migration, group);
    migration.guess("which is another object: check the plural, and apply the resources again");
    Ok(())
}
