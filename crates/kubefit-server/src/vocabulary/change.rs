//! Checks on what an update changes.

use kubefit_model::{Object, Severity, Target, quoted, rule};
use kubefit_yaml::{Node, Origin, Value};

use super::replacement::{is_replaced_by_deletion, way_to_replace};
use crate::inspection::Cursor;

rule! {
    /// An object exists already, and the update changes a field that cannot be changed.
    ///
    /// The message names the field, with its old and its new value. Keep the old value, or replace the object as the
    /// help says. Removing a field from the manifest changes it too, unless someone else set it. This is a warning
    /// where the outcome depends on something that only the cluster knows, such as whether a claim is bound.
    ///
    /// ```yaml bad
    /// apiVersion: scheduling.k8s.io/v1
    /// kind: PriorityClass
    /// metadata: {name: urgent}
    /// value: 1000
    /// ---
    /// apiVersion: scheduling.k8s.io/v1
    /// kind: PriorityClass
    /// metadata: {name: urgent}
    /// value: 2000
    /// ```
    pub FIELD_IMMUTABLE = "field-immutable", Error
    symptom {
        messages: &[
            "{path}: Invalid value … immutable",
            "{path}: Invalid value … may not change once set",
            "{path}: Invalid value … can not be unset",
            "{path}: Invalid value … cannot change roleRef",
            "{path}: Invalid value … is required once set",
            "{path}: Invalid value … cannot be changed",
            "{path}: Forbidden … immutable",
            "{path}: Forbidden … updates to {_} are forbidden",
            "{path}: Forbidden … updates to statefulset spec for fields other than",
            "{path}: Forbidden … pod updates may not",
            "{path}: Forbidden … node updates may not",
            "{path}: Forbidden … only deletion is allowed",
            "{path}: Forbidden … can not be modified",
            "{path}: Forbidden … update to nil is forbidden",
            "{path}: Invalid value … can only be modified in tandem",
            "{path}: Invalid value … must not update from",
            "{path}: Invalid value … only additions to",
            "{path}: Forbidden … may not be changed",
            "{path}: Forbidden … can not be less than",
            "spec.template: Invalid value",
            "field is immutable",
            "updates to statefulset spec for fields other than",
        ],
        cause: "the object exists already, and {field} cannot be changed in that way",
        remedy: "keep the old value, or {replace}",
        cluster: "the object in the cluster has another value there: give it as `installed`, or the earlier manifests \
            as `previous`, to see which",
    }
    symptom {
        messages: &["only dynamically provisioned pvc can be resized"],
        cause: "the claim cannot grow, because its storage class does not allow that",
        remedy: "set `allowVolumeExpansion: true` on the class if its driver can do it, or keep the old size",
        cluster: "the claim in the cluster is smaller",
    }
    symptom {
        messages: &[r#"{path}: Invalid value: "object""#, r#"{path}: Invalid value: "string""#],
        cause: "the rule compares with the old value, and forbids the change",
        remedy: "if so, the same manifest passes as a new object: keep the old value, or {replace}",
        rank: 2,
    }
}

rule! {
    /// An update applies, but the object does not end up as the manifest says.
    ///
    /// The server keeps a value that the manifest drops, as when a Service stays headless. Or client-side apply, which
    /// tells list items apart by one key alone, loses an item that shares that key with another.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec: {clusterIP: None, ports: [{port: 80}]}
    /// ---
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: web}
    /// spec: {ports: [{port: 80}]}
    /// ```
    pub CHANGE_IGNORED = "change-ignored", Warning
}

/// In a path, the step into every item of a list.
pub const EACH_ITEM: &str = "[]";

/// One place in an object, before and after an update.
#[derive(Clone, Copy)]
pub(crate) struct Change<'a> {
    pub new: Cursor<'a>,
    pub old: Cursor<'a>,
}

impl<'a> Change<'a> {
    pub fn target(self) -> &'a Target<'a> {
        self.new.target()
    }

    pub fn get(self, name: &'a str) -> Self {
        Self {
            new: self.new.get(name),
            old: self.old.get(name),
        }
    }

    pub fn first_item(self) -> Self {
        let first = |list: Cursor<'a>| list.items().next().unwrap_or(list.unset());
        Self {
            new: first(self.new),
            old: first(self.old),
        }
    }

    pub fn name(self) -> &'a str {
        if self.new.is_set() {
            self.new.name()
        } else {
            self.old.name()
        }
    }

    /// Each field that is set before or after.
    pub fn fields_except(self, names: &[&str]) -> impl Iterator<Item = Self> {
        let removed = self
            .old
            .fields()
            .filter(move |(name, _)| !self.new.get(name).is_set());
        let all = self.new.fields().chain(removed).map(|(name, _)| name);
        all.filter(move |name| !names.contains(name))
            .map(move |name| self.get(name))
    }

    pub fn is_changed(self) -> bool {
        self.first_difference(&[]).is_some()
    }

    /// Whether the old object is an export, and so shows what the server and the controllers have done to it.
    pub fn knows_status(self) -> bool {
        self.old.inspection.object.is_export()
    }

    /// Nothing in it may change.
    pub fn fixed(self) {
        self.fixed_except(&[]);
    }

    pub fn each_fixed(self, names: &[&'a str]) {
        names.iter().for_each(|name| self.get(name).fixed());
    }

    /// Nothing in it may change, except at these paths below it.
    pub fn fixed_except(self, free: &[&[&str]]) {
        let Some(difference) = self.first_difference(free) else {
            return;
        };
        let kind = self.new.inspection.object.kind();
        let part = if free.is_empty() {
            ""
        } else {
            "nearly all of "
        };
        let reason = match self.path() {
            path if path == difference.path() => format!("it is fixed once the {kind} exists"),
            path => format!("{part}{} is fixed once the {kind} exists", quoted(&path)),
        };
        difference.refuse(&reason);
    }

    /// Nothing in it may change. `reason` completes "because".
    pub fn fixed_because(self, reason: &str) {
        if let Some(difference) = self.first_difference(&[]) {
            difference.refuse(reason);
        }
    }

    /// Reports this change. `reason` completes "because".
    pub fn refuse(self, reason: &str) {
        self.new
            .report(
                &FIELD_IMMUTABLE,
                format!("{}, because {reason}", self.describe("cannot")),
            )
            .help(self.remedy())
            .related(self.old.place(), self.old_origin());
    }

    /// Warns that the server takes the update, but not this change. `outcome` completes "so".
    pub fn ignored(self, outcome: &str) {
        self.new
            .report(
                &CHANGE_IGNORED,
                format!("{}, so {outcome}", self.describe("does not")),
            )
            .help(self.remedy())
            .related(self.old.place(), self.old_origin());
    }

    fn remedy(self) -> String {
        let (object, request) = (self.new.inspection.object, self.new.inspection.request);
        let undo = if !self.old.is_set() {
            "leave it out"
        } else if self.new.is_set() && !self.new.is_default() {
            "keep the old value"
        } else {
            "write the old value in the manifest"
        };
        let by_applier = request
            .advice_to_recreate(object)
            .filter(|_| is_replaced_by_deletion(object.kind()))
            .map(|advice| format!(". {advice}"))
            .unwrap_or_default();
        format!("{undo}, or {}{by_applier}", way_to_replace(object.kind()))
    }

    /// Runs checks whose errors hold only if the cluster is not as `condition` says, and makes warnings of them.
    pub fn depending_on(self, condition: &str, checks: impl FnOnce()) {
        self.new.inspection.revise(checks, |finding| {
            if finding.is_error() {
                finding.severity = Severity::Warning;
                finding.message += &format!("; the update is refused unless {condition}");
            }
            true
        });
    }

    /// As in "`spec.size` cannot change from `1` to `2`". `negation` is "cannot" or "does not".
    pub fn describe(self, negation: &str) -> String {
        let path = format!("`{}`", kubefit_model::printable(&self.path()));
        let [old, new] = [self.old, self.new].map(|side| self.show(side));
        match (old, new) {
            (Some(old), Some(new)) if old == new => format!("{path} {negation} change"),
            (Some(old), Some(new)) => format!("{path} {negation} change from {old} to {new}"),
            (None, Some(new)) => format!("{path} {negation} change from unset to {new}"),
            (Some(old), None) => format!("{path} {negation} change from {old} to unset"),
            (None, None) => format!("{path} {negation} change"),
        }
    }

    fn show(self, side: Cursor<'_>) -> Option<String> {
        let node = side.node()?;
        let as_written = side
            .as_written()
            .node()
            .filter(|node| !node.is_map() && !node.is_list());
        let shown = shown_value(self.new.inspection.object, as_written.unwrap_or(node));
        Some(if node.origin() == Origin::Default {
            format!("{shown} (the default)")
        } else {
            shown
        })
    }

    fn path(self) -> String {
        let side = if self.new.is_set() {
            self.new
        } else {
            self.old
        };
        let Some(node) = side.node() else {
            return self.new.name().to_owned();
        };
        node.path_from(side.inspection.object.root())
    }

    pub fn old_origin(self) -> &'static str {
        if self.knows_status() {
            "as it is in the cluster"
        } else {
            "as it was applied before"
        }
    }

    /// The innermost place that differs, apart from the `free` paths.
    pub fn first_difference(self, free: &[&[&str]]) -> Option<Self> {
        if free.iter().any(|path| path.is_empty()) {
            return None;
        }
        let in_fields = || {
            self.fields_except(&[])
                .find_map(|field| field.first_difference(&below(free, field.name())))
        };
        match (self.new.node(), self.old.node()) {
            (None, None) => None,
            (Some(new), Some(old)) if new.is_map() && old.is_map() => in_fields(),
            // A map that holds only what may change can come and go.
            (Some(map), None) | (None, Some(map)) if map.is_map() && !free.is_empty() => {
                in_fields()
            }
            (Some(new), Some(old)) if new.is_list() && new.items().len() == old.items().len() => {
                let free = below(free, EACH_ITEM);
                self.new
                    .items()
                    .zip(self.old.items())
                    .find_map(|(new, old)| Self { new, old }.first_difference(&free))
            }
            (Some(new), Some(old)) if new.equals(old) || is_same_amount(self, new) => None,
            _ => Some(self),
        }
    }
}

/// A value of this object, for a message. A map or list is spelt out if it is short, and a Secret's data never.
pub fn shown_value(object: &Object, node: Node<'_>) -> String {
    const LONGEST: usize = 60;
    let name = node.holder().map_or("", |entry| entry.name);
    if object.kind() == "Secret" && !matches!(name, "type" | "immutable") {
        return "a value".to_owned();
    }
    let text = in_one_line(node);
    match node.value() {
        Value::Map if text.len() > LONGEST => "a map".to_owned(),
        Value::List if text.len() > LONGEST => match node.items().len() {
            1 => "one item".to_owned(),
            count => format!("{count} items"),
        },
        _ => quoted(&text),
    }
}

fn in_one_line(node: Node<'_>) -> String {
    match node.value() {
        Value::Str(text) => text.to_owned(),
        Value::Int(number) if node.raw().is_empty() => number.to_string(),
        Value::Bool(flag) if node.raw().is_empty() => flag.to_string(),
        Value::List => {
            let items: Vec<_> = node.items().map(in_one_line).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Map => {
            let entries = node
                .entries()
                .map(|entry| format!("{}: {}", entry.name, in_one_line(entry.value)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
        _ => node.raw().to_owned(),
    }
}

/// The server compares amounts by value, and `1k` is spelt unlike `1e3`.
fn is_same_amount(change: Change<'_>, new: Node<'_>) -> bool {
    let holder = new.parent().and_then(Node::holder).map(|entry| entry.name);
    matches!(holder, Some("requests" | "limits" | "capacity"))
        && change.new.quantity().is_some()
        && change.new.quantity() == change.old.quantity()
}

/// The rest of each path that starts with this key.
pub fn below<'a>(paths: &[&'a [&'a str]], key: &str) -> Vec<&'a [&'a str]> {
    let steps = paths.iter().filter_map(|path| path.split_first());
    steps
        .filter(|(first, _)| **first == key)
        .map(|(_, rest)| rest)
        .collect()
}
