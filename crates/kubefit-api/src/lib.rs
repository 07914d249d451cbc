//! Which kinds, fields and feature gates each Kubernetes release has: one table for all releases.
//! Also the API's value types: names, quantities, addresses, times and versions.

mod gate;
#[rustfmt::skip]
mod generated;
mod kind;
mod merging;
mod release;
mod schema;
mod table;
mod value;

pub use gate::Gate;
pub use generated::gates;
pub use kind::Kind;
pub use merging::{ListKey, ListType, Merging, PatchStrategy};
pub use release::{Release, Releases};
pub use schema::{Field, Layout, Type};
pub use table::Struct;
pub use value::quantity::Quantity;
pub use value::timestamp::{LocalTime, Timestamp};
pub use value::{duration, names, network, version};

/// The built-in kind with this exact name, in whichever releases have it.
pub fn kind(group: &str, version: &str, kind: &str) -> Option<&'static Kind> {
    kinds_named(kind).find(|known| known.version == version && known.group == group)
}

/// The built-in kinds with this exact name, in every group and version.
pub fn kinds_named(name: &str) -> impl Iterator<Item = &'static Kind> + Clone {
    let first = kinds().partition_point(|kind| kind.name < name);
    kinds()[first..]
        .iter()
        .take_while(move |kind| kind.name == name)
}

/// Every built-in kind of every release, sorted by name.
pub fn kinds() -> &'static [Kind] {
    generated::kinds::KINDS
}

pub fn gate(name: &str) -> Option<&'static Gate> {
    all_gates()
        .binary_search_by_key(&name, |gate| gate.name)
        .ok()
        .map(|index| all_gates()[index])
}

/// Every feature gate of every release, sorted by name.
pub fn all_gates() -> &'static [&'static Gate] {
    gates::GATES
}

/// The `metadata` that all kinds share, custom ones included.
pub fn object_meta() -> &'static Struct {
    static OBJECT_META: &Struct = table::labelled("meta.v1.ObjectMeta");
    OBJECT_META
}
