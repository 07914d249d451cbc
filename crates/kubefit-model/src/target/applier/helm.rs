//! How Helm sends an object, which depends on whether it is a hook.

use super::request::Sending;
use super::{Omission, OnExisting, Profile, Reader, kubectl};
use crate::Object;

pub(super) const HOOK: &str = "helm.sh/hook";
pub(super) const DELETE_POLICY: &str = "helm.sh/hook-delete-policy";

/// The events of an install and of an upgrade.
const APPLY_EVENTS: [&str; 4] = ["pre-install", "post-install", "pre-upgrade", "post-upgrade"];

pub(super) const EVENTS: &[&str] = &[
    "pre-install",
    "post-install",
    "pre-upgrade",
    "post-upgrade",
    "pre-delete",
    "post-delete",
    "pre-rollback",
    "post-rollback",
    "test",
    "test-success",
];

pub(super) const HELM_3: Profile = Profile {
    reader: Reader::NewestKubectl,
    stops_at_broken_document: false,
    needs_objects: false,
    installs_chart: true,
    added_labels: &["app.kubernetes.io/managed-by"],
    added_annotations: &[
        "meta.helm.sh/release-name",
        "meta.helm.sh/release-namespace",
    ],
    managers: &["helm"],
    force_advice: "upgrade with `--force-conflicts`",
    recreate_advice,
    sending: |object, _| Sending {
        // Anything else is first looked up or deleted by its name.
        generates_name: HelmHook::of(object).is_some_and(|hook| !hook.is_deleted_first()),
        ..sending(object)
    },
    ..kubectl::CLIENT_SIDE
};

pub(super) const HELM_4: Profile = Profile {
    updates_crds_folder: true,
    // It upgrades a release in the way in which that was installed.
    keeps_patching: true,
    sending: |object, _| Sending {
        is_server_side: true,
        ..sending(object)
    },
    ..HELM_3
};

fn recreate_advice(object: &Object) -> Option<&'static str> {
    match HelmHook::of(object) {
        Some(_) => Some(
            "Helm deletes a hook by itself if its `helm.sh/hook-delete-policy` has `before-hook-creation`",
        ),
        None if object.kind() == "Job" => Some(
            "To run it at each upgrade, make it a hook with the annotation `helm.sh/hook: post-install,post-upgrade`, which Helm deletes and creates again",
        ),
        None => None,
    }
}

/// What both versions have in common.
fn sending(object: &Object) -> Sending {
    let Some(hook) = HelmHook::of(object) else {
        return Sending::PLAIN;
    };
    let omission = if hook.has_unknown_event() {
        Some(Omission::UnknownHook {
            annotation: HOOK,
            known: EVENTS,
        })
    } else if APPLY_EVENTS.iter().any(|event| hook.runs_on(event)) {
        None
    } else {
        Some(Omission::OtherOccasion)
    };
    let on_existing = if hook.is_deleted_first() {
        OnExisting::Recreate
    } else {
        OnExisting::Patch
    };
    Sending {
        omission,
        on_existing,
        ..Sending::PLAIN
    }
}

/// An object that Helm treats as a hook. It reads the annotations' words in any case.
#[derive(Clone, Copy)]
pub struct HelmHook<'a> {
    object: &'a Object,
    events: &'a str,
}

impl<'a> HelmHook<'a> {
    /// Helm reads the annotations of a whole document, so no item of a `List` is a hook.
    pub fn of(object: &'a Object) -> Option<Self> {
        let events = object
            .root()
            .at(&["metadata", "annotations", HOOK])?
            .as_str()?;
        (!object.is_list_item()).then_some(Self { object, events })
    }

    /// One unknown event makes Helm leave the hook out of all its events.
    pub fn runs_on(self, event: &str) -> bool {
        self.events().any(|own| own.eq_ignore_ascii_case(event)) && !self.has_unknown_event()
    }

    fn events(self) -> impl Iterator<Item = &'a str> {
        self.events.split(',').map(str::trim)
    }

    fn has_unknown_event(self) -> bool {
        self.events()
            .any(|own| !EVENTS.iter().any(|known| own.eq_ignore_ascii_case(known)))
    }

    pub fn is_deleted_afterwards(self) -> bool {
        let mut policies = self.object.annotation_words(DELETE_POLICY);
        policies.any(|policy| policy.eq_ignore_ascii_case("hook-succeeded"))
    }

    pub fn is_deleted_first(self) -> bool {
        let mut policies = self.object.annotation_words(DELETE_POLICY).peekable();
        policies.peek().is_none()
            || policies.any(|policy| policy.eq_ignore_ascii_case("before-hook-creation"))
    }
}
