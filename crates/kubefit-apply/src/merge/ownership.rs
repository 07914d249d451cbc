//! Who has set which fields of a live object, as far as the input shows.

use kubefit_model::{Object, Place, Target, quoted, rule};
use kubefit_server::{assigned, shown_value};
use kubefit_yaml::{Latest, Node, Tree};

use super::claim::Claim;
use super::repeated::is_within;
use super::{Merger, Sides};

rule! {
    /// Server-side apply would change a field that another manager has set, and fails instead.
    ///
    /// This is common with `replicas`, after `kubectl scale` or under an autoscaler. Leave the field out of the manifest
    /// so that the other manager keeps it, or force the conflict to take it over. Argo CD and Flux always force. It
    /// takes an export with `--show-managed-fields` in `installed` to know. Without one, this is a warning for
    /// `replicas` under an autoscaler.
    ///
    /// ```yaml bad applier=kubectl-server-side first-installed
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: settings
    ///   managedFields: [{manager: editor, operation: Update, fieldsV1: {"f:data": {"f:mode": {}}}}]
    /// data: {mode: safe}
    /// ---
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data: {mode: fast}
    /// ```
    pub(crate) FIELD_MANAGER_CONFLICT = "field-manager-conflict", Error
    symptom {
        messages: &[
            "Apply failed with {_} conflict",
            r#"Apply failed with {_} conflict … ": .{path}"#,
            "Apply failed with {_} conflict … using {_}: .{path}",
            "Apply failed with {_} conflict … : - .{path}",
        ],
        cause: "another manager has set a field that server-side apply would change",
        remedy: "leave the field out so that the other keeps it, or take it over with `--force-conflicts`",
        cluster: "someone else has set the field in the cluster: `kubectl get --show-managed-fields -o yaml` shows \
            who, and may be given as `installed`",
    }
}

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

pub(super) struct Ownership<'a> {
    /// The live object as it is written in the input.
    live: &'a Object,
    /// Whether this update is a server-side apply, and not a patch.
    pub is_server_side: bool,
    /// Whether each value that could be a default is taken for one, which no patch removes.
    pub keeps_defaults: bool,
    own: Own<'a>,
    /// The other items of `managedFields`, under server-side apply.
    others: Vec<Node<'a>>,
    /// The last manifest of a client-side apply. Server-side apply may change what is still as that has it.
    handed_over: Option<Tree>,
}

/// What shows the fields that the applier has set.
enum Own<'a> {
    Nothing,
    Manifest(Node<'a>),
    /// The manifest in the last-applied annotation.
    Annotation(Box<Tree>),
    /// Managed fields. Those of a patch also list the defaults that the server filled in.
    Fields(Vec<Node<'a>>),
    /// Nothing shows them, so they are taken to be all but what the server assigns.
    Unknown,
}

impl<'a> Ownership<'a> {
    /// `previous` is the manifest as it was last applied, if that is known.
    pub fn new(
        manifest: &Object,
        live: &'a Object,
        previous: Option<&'a Object>,
        target: &Target<'_>,
    ) -> Self {
        let (request, profile) = (target.request(manifest), target.settings.applier.profile());
        let entries: Vec<_> = live
            .root()
            .at(&["metadata", "managedFields"])
            .into_iter()
            .flat_map(Node::items)
            .collect();
        let has_own_name = |entry: &Node<'_>| {
            profile.managers.contains(&entry.text("manager"))
                && entry.text("subresource").is_empty()
        };
        let is_patch = |entry: &Node<'_>| entry.text("operation") == "Update";
        let mut named = entries.iter().copied().filter(has_own_name).peekable();
        let has_only_patched = named.peek().is_some() && named.all(|entry| is_patch(&entry));
        let is_server_side =
            request.is_server_side() && !(profile.keeps_patching && has_only_patched);
        // To server-side apply, even the applier's own patches are another manager's, unless it takes them over first.
        let is_own = |entry: &Node<'_>| {
            has_own_name(entry) && (!is_server_side || profile.forces_conflicts || !is_patch(entry))
        };
        let (own_entries, mut others): (Vec<_>, Vec<_>) = entries.iter().copied().partition(is_own);
        let own_fields = || {
            Own::Fields(
                own_entries
                    .iter()
                    .filter_map(|entry| entry.get("fieldsV1"))
                    .collect(),
            )
        };
        let last_applied = || {
            let text = live.text_at(&["metadata", "annotations", LAST_APPLIED]);
            kubefit_yaml::read(&text.into(), &Latest).pop()?.tree.ok()
        };
        let annotation = || last_applied().map(|tree| Own::Annotation(Box::new(tree)));
        let previous = previous.map(|previous| Own::Manifest(previous.root()));
        let own = if is_server_side && !entries.is_empty() {
            own_fields()
        } else if request.stores_copy() && live.is_export() {
            annotation().unwrap_or(Own::Nothing)
        } else {
            previous.or_else(annotation).unwrap_or_else(|| {
                if entries.is_empty() {
                    Own::Unknown
                } else {
                    own_fields()
                }
            })
        };
        others.retain(|entry| is_server_side && entry.text("subresource") != "status");
        // The server grants this to the manager `kubectl` alone, to ease the move from client-side apply.
        let handed_over = (!others.is_empty() && profile.managers[0] == "kubectl")
            .then(last_applied)
            .flatten();
        Self {
            live,
            is_server_side,
            keeps_defaults: false,
            own,
            others,
            handed_over,
        }
    }

    /// If the input does not show exactly what the applier has set, the least that it may have set.
    pub fn alternative(&self) -> Option<Self> {
        let own = match &self.own {
            Own::Unknown => Own::Nothing,
            Own::Fields(parts) if !self.is_server_side => Own::Fields(parts.clone()),
            _ => return None,
        };
        Some(Self {
            live: self.live,
            is_server_side: self.is_server_side,
            keeps_defaults: true,
            own,
            others: Vec::new(),
            handed_over: None,
        })
    }

    pub(super) fn own(&self) -> Claim<'_> {
        match &self.own {
            Own::Nothing => Claim::Nothing,
            Own::Manifest(root) => Claim::Manifest(*root),
            Own::Annotation(tree) => Claim::Manifest(tree.root()),
            Own::Fields(parts) => Claim::of_fields(parts.clone()),
            Own::Unknown => Claim::AllBut(
                assigned(self.live)
                    .chain([
                        &["spec", "volumeName"][..],
                        &["spec", "nodeName"],
                        &["spec", "claimRef"],
                    ])
                    .collect(),
            ),
        }
    }

    pub(super) fn handed_over(&self) -> Claim<'_> {
        (self.handed_over.as_ref()).map_or(Claim::Nothing, |tree| Claim::Manifest(tree.root()))
    }

    pub(super) fn others(&self) -> Vec<Claim<'_>> {
        self.others
            .iter()
            .map(|entry| Claim::of_fields(Vec::from_iter(entry.get("fieldsV1"))))
            .collect()
    }

    /// What another manager has done, and where it is written.
    fn manager(&self, index: usize) -> (String, Place) {
        let entry = self.others[index];
        let name = quoted(entry.text("manager"));
        (
            if entry.text("subresource") == "scale" {
                format!("{name} has scaled the object")
            } else {
                format!("{name} has set it")
            },
            self.live.place_of(entry.get("manager").unwrap_or(entry)),
        )
    }
}

impl<'a> Merger<'a> {
    /// The written value takes the place of the live one, which is a conflict if another manager has set that.
    pub(super) fn replace(&mut self, sides: &Sides<'a>) {
        let profile = self.target.settings.applier.profile();
        let Some(index) = sides.others.iter().position(Claim::exists) else {
            return;
        };
        // The values are compared before the written one gets its defaults.
        let is_same = is_within(sides.written, sides.live) && is_within(sides.live, sides.written);
        let is_handed_over =
            matches!(sides.handed_over, Claim::Manifest(value) if value.equals(sides.live));
        if profile.forces_conflicts || is_same || is_handed_over {
            return;
        }
        let (deed, place) = self.ownership.manager(index);
        let path = quoted(&self.manifest.path_of(sides.written));
        let values = match [sides.live, sides.written].map(|node| shown_value(self.manifest, node))
        {
            [old, new] if old == new => String::new(),
            [old, new] => format!(" from {old} to {new}"),
        };
        let message = format!("server-side apply refuses to change {path}{values}, because {deed}");
        self.report(&FIELD_MANAGER_CONFLICT, sides.written, message)
            .help(format!("leave the field out, so that it stays as it is; or {} to take it over, which overwrites the value in the cluster", profile.force_advice))
            .related(place, "the other manager");
    }
}
