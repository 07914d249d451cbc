//! Fills in the defaults of a custom resource's schema.

use kubefit_yaml::{Draft, Node, NodeId, Origin};

use super::{Check, NULLS_UNSET_SINCE, members};
use crate::schema::crd::Schema;

/// Defaults inside defaults multiply. No request can hold more values than this.
const MOST_DEFAULTS: usize = 1_000_000;

/// A long text counts as one more value for each so many bytes.
const BYTES_PER_VALUE: usize = 64;

struct Filler<'d, 'a> {
    check: Check<'a>,
    draft: &'d mut Draft,
    /// The [`size`] of the defaults so far.
    added: usize,
}

pub(super) fn fill(check: Check<'_>, draft: &mut Draft) {
    let root = draft.root();
    if check.schema.leads_to_defaults {
        let mut filler = Filler {
            check,
            draft,
            added: 0,
        };
        filler.value(root, check.schema);
        // The excess may be in the status, and has to stay there for `are_too_large` to find.
        if filler.added > MOST_DEFAULTS {
            return;
        }
    }
    // With the subresource, the only status is the one that the cluster has.
    if check.has_status_subresource() && !check.inspection.object.is_export() {
        draft.remove(root, "status");
    }
}

/// Whether [`fill`] gave up on this object.
pub(super) fn are_too_large(check: Check<'_>, object: Node<'_>) -> bool {
    check.schema.leads_to_defaults && size_of_defaults(None, object) > MOST_DEFAULTS
}

fn size_of_defaults(name: Option<&str>, node: Node<'_>) -> usize {
    if node.origin() == Origin::Default {
        return size(name, node);
    }
    let sizes = members(node).map(|(name, member)| size_of_defaults(name, member));
    sizes.sum()
}

fn size(name: Option<&str>, node: Node<'_>) -> usize {
    let bytes = name.map_or(0, str::len) + node.as_str().map_or(0, str::len);
    let below = members(node).map(|(name, member)| size(name, member));
    1 + bytes / BYTES_PER_VALUE + below.sum::<usize>()
}

impl<'a> Filler<'_, 'a> {
    fn value(&mut self, id: NodeId, schema: &'a Schema) {
        if self.added > MOST_DEFAULTS {
            return;
        }
        self.replace_null(id, schema);
        self.add_absent_fields(id, schema);
        let with_schemas = members(self.draft.node(id))
            .filter_map(|(name, member)| Some((member.id(), schema.member(name)?)));
        let with_defaults: Vec<_> = with_schemas
            .filter(|(_, own)| own.leads_to_defaults)
            .collect();
        for (member, own) in with_defaults {
            self.value(member, own);
        }
    }

    fn replace_null(&mut self, id: NodeId, schema: &'a Schema) {
        if self.draft.node(id).is_null()
            && !schema.is_nullable
            && let Some(default) = self.check.default_of(schema)
            && self.check.inspection.target.since(NULLS_UNSET_SINCE)
        {
            self.added += size(None, default);
            self.draft.replace(id, default.value());
            self.draft
                .add_foreign(id, members(default), Origin::Default);
        }
    }

    fn add_absent_fields(&mut self, id: NodeId, schema: &'a Schema) {
        let map = self.draft.node(id);
        if !map.is_map() {
            return;
        }
        let mut absent = Vec::new();
        for (name, field) in &schema.properties {
            if let Some(default) = self.check.default_of(field)
                && map.get(name).is_none()
            {
                self.added += size(Some(name), default);
                absent.push((Some(&**name), default));
            }
        }
        if !absent.is_empty() {
            self.draft.add_foreign(id, absent, Origin::Default);
        }
    }
}
