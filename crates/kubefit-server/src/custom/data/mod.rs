//! A value against a CRD's schema, in the server's order: decoding, defaults, constraints, and then CEL.

mod cel;
mod client;
mod constraints;
mod decoding;
mod defaults;
mod embedded;
mod faults;
mod identity;
mod pairing;
mod place;
mod staleness;
mod transition;
mod unknown_field;

use foldhash::HashSet;
use kubefit_api::gates;
use kubefit_model::{Object, quoted};
use kubefit_yaml::{Draft, Node, NodeId, Origin};

use self::pairing::Pairing;
use super::expression::EXPRESSION_NOT_CHECKED;
use crate::inspection::{Cursor, Inspection};
use crate::schema::crd::Schema;

pub(super) use self::cel::CEL_RULE_FAILED;
pub(super) use self::client::drop_nulls;
pub(super) use self::decoding::Slips;
pub(super) use self::faults::ALTERNATIVES_NOT_MET;

/// From here the server takes a null that is not `nullable` for an unset value, and prunes it or gives it its default.
const NULLS_UNSET_SINCE: u8 = 20;

/// What a value is checked as.
#[derive(Clone, Copy)]
pub(super) enum Role {
    Resource {
        /// False for a CRD with `preserveUnknownFields`.
        prunes: bool,
        /// With that subresource, the server discards the `status` of a manifest.
        has_status_subresource: bool,
    },
    /// A schema's `default`, which is taken as it is written. It is a whole object if its schema is the root.
    Default { is_root: bool },
}

#[derive(Clone, Copy)]
pub(super) struct Check<'a> {
    pub inspection: &'a Inspection<'a>,
    /// The CRD, or the JSON Schema that stands in for it.
    pub crd: &'a Object,
    /// The schema of the whole value.
    pub schema: &'a Schema,
    pub role: Role,
    /// The resource that it updates, as the server holds it.
    pub old: Option<Cursor<'a>>,
}

/// The values that have an error, so that what depends on them need not be reported.
pub(super) struct Faulty<'a> {
    slips: &'a Slips,
    invalid: HashSet<NodeId>,
}

impl Faulty<'_> {
    pub fn contains(&self, node: Node<'_>) -> bool {
        self.invalid.contains(&node.id()) || self.slips.is_refused(node)
    }
}

impl<'a> Check<'a> {
    /// Reports what does not decode, and tells the inspection what the server prunes.
    pub fn decode(self, written: Node<'a>) -> Slips {
        self.naming_schema(|| decoding::decode(self, written))
    }

    /// Gives a decoded resource its defaults, and takes away a `status` that it cannot set.
    pub fn fill(self, draft: &mut Draft) {
        defaults::fill(self, draft);
    }

    /// Validates a value as the server holds it. None if it is too large for that.
    pub fn validate(self, held: Node<'a>, slips: &'a Slips) -> Option<Faulty<'a>> {
        self.naming_schema(|| self.find_faults(held, slips))
    }

    fn find_faults(self, held: Node<'a>, slips: &'a Slips) -> Option<Faulty<'a>> {
        if defaults::are_too_large(self, held) {
            let message = "this was not checked: its defaults are too large";
            (self.inspection).report(&EXPRESSION_NOT_CHECKED, held, message);
            return None;
        }
        embedded::check(self, held, slips);
        let pairing = Pairing::new(self, held);
        let found = constraints::faults(self, held, &pairing);
        faults::report(self, &found, slips);
        let certain = found.iter().filter(|fault| !fault.is_undecided());
        let faulty = Faulty {
            slips,
            invalid: certain.map(|fault| fault.node.id()).collect(),
        };
        cel::check(self, held, &pairing, &faulty);
        Some(faulty)
    }

    /// Where a finding on a value goes. A written value is taken as it stands in the text, so that it can be repaired.
    pub fn cursor(self, node: Node<'a>) -> Cursor<'a> {
        let written = node.written().filter(|_| node.origin() == Origin::Written);
        Cursor::new(self.inspection, written.unwrap_or(node))
    }

    /// How a message names a value.
    fn subject(self, node: Node<'a>) -> String {
        let root = self.inspection.object.written();
        if node.origin() == Origin::Default {
            let name = node.holder().map(|entry| quoted(entry.name));
            format!("the default of {}", name.as_deref().unwrap_or("an item"))
        } else if node.written().is_some_and(|own| own.id() == root.id()) {
            "the object".to_owned()
        } else {
            self.cursor(node).subject()
        }
    }

    /// Whether the value has `apiVersion`, `kind` and `metadata` at its top.
    fn is_whole_object(self) -> bool {
        !matches!(self.role, Role::Default { is_root: false })
    }

    pub fn has_status_subresource(self) -> bool {
        matches!(
            self.role,
            Role::Resource {
                has_status_subresource: true,
                ..
            }
        )
    }

    /// The default that the server fills in for a schema.
    fn default_of(self, schema: &Schema) -> Option<Node<'a>> {
        let default = self.crd.node(schema.default?);
        let applies = matches!(self.role, Role::Resource { .. })
            && (self.inspection.target).has_gate(&gates::CUSTOM_RESOURCE_DEFAULTING);
        applies.then_some(default)
    }
}

/// The entries of a map with their keys, or the items of a list without.
fn members(node: Node<'_>) -> impl Iterator<Item = (Option<&str>, Node<'_>)> {
    let entries = node.entries().map(|entry| (Some(entry.name), entry.value));
    entries.chain(node.items().map(|item| (None, item)))
}
