//! How one object reaches the server, and who looks at its shape on the way.

use super::profile::Sending;
use crate::{Object, Target};

/// The `ServerSideFieldValidation` gate is on from here, and kubectl leaves the check of fields to
/// the server.
const SERVER_VALIDATES_SINCE: u8 = 25;

/// From here a client-side `kubectl apply` leaves null values out of a new object, as it always did
/// in a patch.
const NULLS_PRUNED_SINCE: u8 = 31;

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
            sending: (self.settings.applier.profile().sending)(object),
        }
    }
}

impl Request<'_> {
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
