//! Who has set which fields of a live object, as far as the input shows.

use kubefit_model::{Object, Place, Target, quoted, rule};
use kubefit_server::assigned;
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
}

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

pub(super) struct Ownership<'a> {
    /// The live object as it is written in the input.
    live: &'a Object,
    own: Own<'a>,
    /// The other items of `managedFields`, under server-side apply.
    others: Vec<Node<'a>>,
}

/// What shows the fields that the applier has set.
enum Own<'a> {
    Nothing,
    Manifest(Node<'a>),
    /// The manifest in the last-applied annotation.
    Annotation(Box<Tree>),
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
        let (request, managers) = (
            target.request(manifest),
            target.settings.applier.profile().managers,
        );
        let entries: Vec<_> = live
            .root()
            .at(&["metadata", "managedFields"])
            .into_iter()
            .flat_map(Node::items)
            .collect();
        let is_own = |entry: &Node<'_>| {
            managers.contains(&entry.text("manager")) && entry.text("subresource").is_empty()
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
        let annotation = || {
            let text = live.text_at(&["metadata", "annotations", LAST_APPLIED]);
            Some(Own::Annotation(Box::new(
                kubefit_yaml::read(&text.into(), &Latest).pop()?.tree.ok()?,
            )))
        };
        let previous = previous.map(|previous| Own::Manifest(previous.root()));
        let own = if request.is_server_side() && !entries.is_empty() {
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
        others.retain(|entry| request.is_server_side() && entry.text("subresource") != "status");
        Self { live, own, others }
    }

    /// If nothing shows what the applier has set, the other extreme: that it has set nothing.
    pub fn alternative(&self) -> Option<Self> {
        matches!(self.own, Own::Unknown).then(|| Self {
            live: self.live,
            own: Own::Nothing,
            others: Vec::new(),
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

    pub(super) fn others(&self) -> Vec<Claim<'_>> {
        self.others
            .iter()
            .map(|entry| Claim::of_fields(Vec::from_iter(entry.get("fieldsV1"))))
            .collect()
    }

    /// The name of another manager, and where it is written.
    fn manager(&self, index: usize) -> (&str, Place) {
        let entry = self.others[index];
        (
            entry.text("manager"),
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
        if profile.forces_conflicts || is_within(sides.written, sides.live) {
            return;
        }
        let (manager, place) = self.ownership.manager(index);
        let path = quoted(&self.manifest.path_of(sides.written));
        let message = format!(
            "{path} was last set by {}, so server-side apply refuses to change it",
            quoted(manager)
        );
        self.report(&FIELD_MANAGER_CONFLICT, sides.written, message)
            .help(format!("leave the field out, so that it stays as it is; or {} to take it over, which undoes that change", profile.force_advice))
            .related(place, "the other manager");
    }
}
