//! How one object reaches the server, and who looks at its shape on the way.

use crate::{Object, Target};

/// The `ServerSideFieldValidation` gate is on from here, and kubectl leaves the check of fields to
/// the server.
const SERVER_VALIDATES_SINCE: u8 = 25;

/// From here a client-side `kubectl apply` leaves null values out of a new object, as it always did
/// in a patch.
const NULLS_PRUNED_SINCE: u8 = 31;

/// What an applier does with an object that the cluster has already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnExisting {
    /// It merges the manifest into the object.
    Patch,
    /// It sends the manifest as the whole new object, which is still an update.
    Replace,
    /// It deletes the object, and creates it again.
    Recreate,
    /// It tries an update, and recreates the object if the server refuses that.
    RecreateIfRefused,
    /// It sends nothing.
    Leave,
}

/// Why an apply does not send an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Omission {
    /// The object asks never to be sent.
    Ignored,
    /// It is a hook for something else, such as a test or a deletion.
    OtherOccasion,
    /// This annotation names a hook that is not among the known ones.
    UnknownHook {
        annotation: &'static str,
        known: &'static [&'static str],
    },
}

/// How a program sends one object to any release. [`Request`]'s methods explain the fields.
#[derive(Clone, Copy)]
pub(super) struct Sending {
    pub is_server_side: bool,
    pub stores_copy: bool,
    pub generates_name: bool,
    pub validates_on_client: bool,
    /// It goes through the client-side `kubectl apply` of the server's own release, which asks for
    /// strict validation and has its own ways with null values.
    pub is_kubectl_apply: bool,
    pub converts_to_go_type: bool,
    pub substitutes_variables: bool,
    pub tolerates_missing_kind: bool,
    pub on_existing: OnExisting,
    pub omission: Option<Omission>,
}

impl Sending {
    /// A creation or a patch through kubectl's libraries. Each program says how it differs.
    pub const PLAIN: Self = Self {
        is_server_side: false,
        stores_copy: false,
        generates_name: false,
        validates_on_client: true,
        is_kubectl_apply: false,
        converts_to_go_type: false,
        substitutes_variables: false,
        tolerates_missing_kind: false,
        on_existing: OnExisting::Patch,
        omission: None,
    };
}

/// How the applier sends one object to one release.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    target: &'a Target<'a>,
    sending: Sending,
}

impl Target<'_> {
    pub fn request(&self, object: &Object) -> Request<'_> {
        Request {
            target: self,
            sending: (self.settings.applier.profile().sending)(
                object,
                &self.settings.applier_options,
            ),
        }
    }
}

impl Request<'_> {
    /// Why the object is not sent at all, if it is not.
    pub fn omission(self) -> Option<Omission> {
        self.sending.omission
    }

    /// How to have the applier recreate the object by itself, as a sentence.
    pub fn advice_to_recreate(self, object: &Object) -> Option<&'static str> {
        (self.target.settings.applier.profile().recreate_advice)(object)
    }

    /// How to get rid of a value that the manifest never held, and that an update therefore keeps.
    pub fn advice_to_remove(self) -> &'static str {
        if self.is_server_side() {
            "remove the value from the cluster once with `kubectl patch`, or first apply it unchanged, so that it is yours to remove"
        } else {
            "set it to `null` in the manifest, which removes it"
        }
    }

    pub fn on_existing(self) -> OnExisting {
        self.sending.on_existing
    }

    /// Whether a `${NAME}` in the object may be replaced before it is sent.
    pub fn substitutes_variables(self) -> bool {
        self.sending.substitutes_variables
    }

    /// Whether the applier goes on, and tries again later, if the cluster lacks the object's kind.
    pub fn tolerates_missing_kind(self) -> bool {
        self.sending.tolerates_missing_kind
    }

    /// Whether the applier reads the object into the newest release's Go type and writes it out
    /// again, which loses the fields that the type lacks.
    pub fn converts_to_go_type(self) -> bool {
        self.sending.converts_to_go_type
    }

    /// Server-side apply refuses duplicate keys in lists such as `env` and `ports`.
    pub fn is_server_side(self) -> bool {
        self.sending.is_server_side
    }

    /// Whether the whole object is copied into its last-applied annotation.
    pub fn stores_copy(self) -> bool {
        self.sending.stores_copy
    }

    /// Whether `generateName` can stand in for a name. An apply has to find the object by name.
    pub fn generates_name(self) -> bool {
        self.sending.generates_name
    }

    /// Whether the applier compares the object with the OpenAPI schema before it sends it.
    pub fn client_validates(self) -> bool {
        self.sending.validates_on_client && self.target.before(SERVER_VALIDATES_SINCE)
    }

    /// Whether the applier leaves out the entries that have no value.
    pub fn client_prunes_nulls(self) -> bool {
        self.sending.is_kubectl_apply && self.target.since(NULLS_PRUNED_SINCE)
    }

    /// Whether kubectl reads the object's annotations and writes them back, to add its own.
    pub fn client_rewrites_annotations(self) -> bool {
        self.sending.is_kubectl_apply
    }

    /// Whether an unknown field refuses the object. Otherwise the field is discarded.
    pub fn refuses_unknown_field(self, is_null: bool) -> bool {
        if self.is_server_side() {
            true
        } else if self.sending.is_kubectl_apply {
            !is_null || !self.client_validates() && !self.client_prunes_nulls()
        } else {
            !is_null && self.client_validates()
        }
    }
}
