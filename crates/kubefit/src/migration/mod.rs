//! Moves an object to a later API version, in such a way that the cluster does with it what it did before.
//!
//! A migration is one fix, made whole or not at all: half of one would leave an object that no release takes.

mod autoscaler;
mod crd;
mod devices;
mod endpoints;
mod ingress;
mod others;
mod structural;
mod webhook;
mod workload;

use std::sync::Arc;

use kubefit_api::{Kind, Type};
use kubefit_model::edit::finish;
use kubefit_model::{Finding, Object, Place, Repair, Target, quoted};
use kubefit_server::{Catalog, Definitions, inspect};
use kubefit_yaml::{Editor, New, Node};

struct Migration<'a> {
    editor: Editor<'a>,
    root: Node<'a>,
    from: &'static Kind,
    to: &'static Kind,
    /// What has to be assumed, and how to verify it.
    guesses: Vec<String>,
    /// The keys without a value that go, where they would have moved with one.
    dropped_nulls: Vec<Node<'a>>,
}

/// How many of the values that a migration drops are named in its title.
const MOST_NAMED_DROPS: usize = 12;

/// Why there is no migration, to follow "because".
pub(crate) type Obstacle = String;

/// Puts the move to another version on a finding, or the reason why there is none.
pub(crate) fn offer_migration(
    finding: &mut Finding,
    object: &Object,
    to: &'static Kind,
    target: &Target<'_>,
) {
    let Some(mut migration) = Migration::new(object, to) else {
        return;
    };
    if let Err(obstacle) = migration
        .convert(target)
        .and_then(|()| migration.try_out(object, target))
    {
        finding.no_fix(&obstacle);
        return;
    }
    let name = if migration.from.name == to.name {
        to.api_version()
    } else {
        to.to_string()
    };
    finding.repair = migration.into_repair(object, format!("move to `{name}`"));
    if finding.repair.is_none() {
        finding.no_fix(
            "of the way in which its YAML is written, with repeated keys, tags, `?` keys or a merge at the top",
        );
    }
}

/// For an object whose `apiVersion` was changed by hand, and whose fields are still those of the earlier version.
pub(crate) fn reshape(object: &Object) -> Option<Repair> {
    let mut migration = Migration::new(object, object.built_in?)?;
    migration.convert_lists();
    let title = format!(
        "write the object in the shape of `{}`",
        object.api_version()
    );
    migration.into_repair(object, title)
}

/// What an object is after the move, apart from how it is written.
pub(crate) fn migrated(
    object: &Object,
    to: &'static Kind,
    target: &Target<'_>,
) -> Result<Object, Obstacle> {
    let mut migration = Migration::new(object, to).ok_or("its kind is not built in")?;
    migration.convert(target)?;
    migration.outcome(object)
}

/// The changes to the fields of a patch. It gets no defaults, which would override those of its base.
pub(crate) fn convert_patch<'a>(
    patch: Node<'a>,
    from: &'static Kind,
    to: &'static Kind,
) -> Editor<'a> {
    let mut migration = Migration::of_map(patch, from, to);
    migration.convert_lists();
    migration.editor
}

impl<'a> Migration<'a> {
    fn new(object: &'a Object, to: &'static Kind) -> Option<Self> {
        Some(Self::of_map(object.root(), object.built_in?, to))
    }

    fn of_map(root: Node<'a>, from: &'static Kind, to: &'static Kind) -> Self {
        Self {
            editor: Editor::new(root),
            root,
            from,
            to,
            guesses: Vec::new(),
            dropped_nulls: Vec::new(),
        }
    }

    fn outcome(&self, object: &Object) -> Result<Object, Obstacle> {
        let tree = Arc::new(self.editor.preview(self.root).ok_or("it is too large")?);
        let root = tree.root().id();
        Ok(Object::new(object.file, object.document, tree, root))
    }

    fn convert(&mut self, target: &Target<'_>) -> Result<(), Obstacle> {
        let (Some(api_version), Some(kind)) = (self.at(&["apiVersion"]), self.at(&["kind"])) else {
            return Err("it takes its version from its list".to_owned());
        };
        self.editor.replace(api_version, self.to.api_version());
        if self.from.name != self.to.name {
            self.editor.replace(kind, self.to.name);
        }
        match self.from.name {
            "CertificateSigningRequest" => others::signing_request(self)?,
            "CustomResourceDefinition" => crd::convert(self),
            "DaemonSet" | "Deployment" | "ReplicaSet" | "StatefulSet" => workload::convert(self)?,
            "EndpointSlice" => endpoints::convert_slice(self),
            "Endpoints" => endpoints::convert_to_slice(self)?,
            "HorizontalPodAutoscaler" => {
                autoscaler::convert(self);
                autoscaler::complete_reference(self, target);
            }
            "Ingress" => ingress::convert(self),
            "Job" => workload::convert_job(self),
            "LocalSubjectAccessReview" | "SubjectAccessReview" => {
                self.rename(&["spec", "group"], "groups")
            }
            "MutatingAdmissionPolicyBinding" | "ValidatingAdmissionPolicyBinding" => {
                others::policy_binding(self)
            }
            "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration" => {
                webhook::convert(self)
            }
            "PodDisruptionBudget" => others::disruption_budget(self),
            "PriorityLevelConfiguration" => others::priority_level(self),
            "ResourceClaim" => devices::convert_claim(self, &["spec", "devices", "requests"]),
            "ResourceClaimTemplate" => {
                devices::convert_claim(self, &["spec", "spec", "devices", "requests"])
            }
            "ResourceSlice" => devices::convert_slice(self),
            "ClusterRoleBinding" | "RoleBinding" => others::role_binding(self),
            "RuntimeClass" => others::runtime_class(self),
            "StorageVersionMigration" => others::storage_migration(self),
            "ThirdPartyResource" => crd::convert_third_party(self)?,
            _ => {}
        }
        Ok(())
    }

    /// Converts the kinds whose old and new fields tell themselves apart, in whatever part of the object is written.
    fn convert_lists(&mut self) {
        match self.to.name {
            "Ingress" => ingress::convert(self),
            "HorizontalPodAutoscaler" => autoscaler::convert(self),
            _ => {}
        }
    }

    /// The title goes on to name whatever does not stay as it was written, and then each guess.
    fn into_repair(self, object: &Object, mut title: String) -> Option<Repair> {
        let dropped = [self.editor.dropped(), self.dropped_nulls].concat();
        let mut paths: Vec<_> = dropped
            .iter()
            .map(|node| node.path_from(self.root))
            .collect();
        paths.retain(|path| path != "apiVersion" && path != "kind");
        if !paths.is_empty() {
            let named = paths
                .iter()
                .take(MOST_NAMED_DROPS)
                .map(|path| quoted(&shortened(path)));
            let named = named.collect::<Vec<_>>().join(", ");
            title += &format!(" without the old {named}");
        }
        if paths.len() > MOST_NAMED_DROPS {
            title += &format!(" and {} more", paths.len() - MOST_NAMED_DROPS);
        }
        if !self.guesses.is_empty() {
            title += &format!(", {}", self.guesses.join("; "));
        }
        let place = |node: &Node<'_>| Place {
            file: object.file,
            span: node.span(),
        };
        Some(Repair {
            title,
            // A repair is safe only if it names all that it drops.
            safe: self.guesses.is_empty() && paths.len() <= MOST_NAMED_DROPS,
            drops: dropped.iter().map(place).collect(),
            edits: finish(object, self.editor)?,
        })
    }

    /// Checks the result, since a later version is often stricter.
    fn try_out(&mut self, object: &Object, target: &Target<'_>) -> Result<(), Obstacle> {
        let mut errors = errors_of(&self.outcome(object)?, target);
        // A misplaced field may have slipped out of a key that is dropped here, and would then be sent elsewhere.
        let trusts_repairs = self.dropped_nulls.is_empty();
        errors.retain(|error| {
            !trusts_repairs || error.repair.as_ref().is_none_or(|repair| !repair.safe)
        });
        let Some(error) = errors
            .iter()
            .find(|error| error.repair.is_none())
            .or(errors.first())
        else {
            return Ok(());
        };
        let place = error
            .path
            .as_ref()
            .map(|path| format!(" (at `{path}`)"))
            .unwrap_or_default();
        // A fault that the old version's last release found too is uncovered by the move, not brought by it.
        let is_same = |old: &Finding| old.rule.name == error.rule.name && old.path == error.path;
        let was_always_refused = !target.serves(self.from)
            && self.from.served.last().is_some_and(|release| {
                errors_of(object, &Target::new(target.settings, release))
                    .iter()
                    .any(is_same)
            });
        if error.repair.is_none() && !was_always_refused {
            return Err(format!(
                "in `{}`, {}{place}",
                self.to.api_version(),
                error.message
            ));
        }
        self.guess(format!(
            "which leaves an error to correct{place}: {}",
            error.message
        ));
        Ok(())
    }

    fn guess(&mut self, assumption: impl Into<String>) {
        let assumption = assumption.into();
        if !self.guesses.contains(&assumption) {
            self.guesses.push(assumption);
        }
    }

    /// The value at these keys of the object, if it is set.
    fn at(&self, keys: &[&str]) -> Option<Node<'a>> {
        value(self.root, keys)
    }

    /// The items of the list at these keys.
    fn items(&self, keys: &[&str]) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.at(keys).into_iter().flat_map(Node::items)
    }

    /// Whether the new version has a field at these keys, lists aside.
    fn has_field(&self, keys: &[&str]) -> bool {
        let field = |holder: Type, name: &&str| {
            let mut forms = holder.innermost_struct()?.fields_named(name).iter();
            forms
                .find(|field| !(field.present & self.to.present).is_empty())
                .map(|field| field.value)
        };
        keys.iter()
            .try_fold(Type::Object(self.to.schema), field)
            .is_some()
    }

    /// Writes out what the old version took for granted.
    fn default(&mut self, map: Node<'a>, keys: &[&str], old_default: impl Into<New>) {
        if value(map, keys).is_none_or(|written| written.as_str() == Some("")) {
            self.editor.set(map, keys, old_default);
        }
    }

    /// Adds an entry ahead of one that is likely to be long, so that it can be seen.
    fn add_before(&mut self, map: Node<'a>, long: &str, name: &str, new: impl Into<New>) {
        match map.get(long).filter(|_| map.get(name).is_none()) {
            Some(long) => self.editor.insert_before(long, name, new),
            None => self.editor.set(map, &[name], new),
        }
    }

    fn rename(&mut self, keys: &[&str], name: &str) {
        if let Some(node) = self.root.at(keys) {
            self.editor.rename(node, name);
        }
    }

    fn remove(&mut self, map: Node<'a>, keys: &[&str]) {
        if let Some(node) = map.at(keys) {
            self.editor.remove(node);
        }
    }

    /// Takes entries out of a map. Those that are set come back under their new names.
    fn take<'n>(&mut self, map: Node<'a>, names: &[(&str, &'n str)]) -> Vec<(&'n str, New)> {
        let mut taken = Vec::new();
        for (old, new) in names {
            match map.get(old) {
                Some(node) if node.is_null() => {
                    self.editor.remove(node);
                    self.dropped_nulls.push(node);
                }
                Some(node) => taken.push((*new, self.editor.take(node))),
                None => {}
            }
        }
        taken
    }

    /// Puts `lead`, and some entries of a map under new names, into a map of their own where the first of them stood.
    fn group(
        &mut self,
        map: Node<'a>,
        name: &str,
        lead: Option<(&str, New)>,
        names: &[(&str, &str)],
    ) {
        if let Some(first) = first_of(map, names.iter().map(|(old, _)| *old)) {
            let entries = self.take(map, names);
            self.editor
                .insert_before(first, name, New::map(lead.into_iter().chain(entries)));
        }
    }

    /// Moves a map's entries one level up, into its place.
    fn ungroup(&mut self, map: Node<'a>, new_name: &dyn Fn(&'a str) -> &'a str) {
        self.editor.remove(map);
        for entry in map.entries() {
            self.editor
                .insert_before(map, new_name(entry.name), entry.value);
        }
    }
}

/// The last three steps of a path, which tell the most.
fn shortened(path: &str) -> String {
    match path.rmatch_indices('.').nth(2) {
        Some((dot, _)) => format!("…{}", &path[dot + 1..]),
        None => path.to_owned(),
    }
}

pub(crate) fn errors_of(object: &Object, target: &Target<'_>) -> Vec<Finding> {
    let none = Catalog::new(&[]);
    let mut findings = inspect(
        object,
        target,
        &Definitions::new((&[], &none), (&[], &none)),
    );
    findings.retain(|finding| target.settings.refuses(finding));
    for finding in &mut findings {
        if matches!(finding.migration, Some(kubefit_model::Migration::Reshape)) {
            finding.repair = reshape(object);
        }
    }
    findings
}

/// The value at these keys, if it is set.
fn value<'a>(node: Node<'a>, keys: &[&str]) -> Option<Node<'a>> {
    node.at(keys).filter(|value| !value.is_null())
}

/// The string at these keys, or an empty one.
fn text<'a>(node: Node<'a>, keys: &[&str]) -> &'a str {
    node.at(keys).and_then(Node::as_str).unwrap_or_default()
}

/// Of the entries with these names, the value of the one that is written first.
fn first_of<'a, 'n>(map: Node<'a>, names: impl IntoIterator<Item = &'n str>) -> Option<Node<'a>> {
    names
        .into_iter()
        .filter_map(|name| map.get(name))
        .min_by_key(|node| node.id())
}

fn list<'t>(texts: impl IntoIterator<Item = &'t str>) -> New {
    New::List(texts.into_iter().map(New::from).collect())
}
