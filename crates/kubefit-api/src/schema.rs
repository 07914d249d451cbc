//! The fields of built-in kinds.

use crate::{Gate, Merging, Release, Releases, Struct};

/// What a [`Struct`] holds. API versions share one wherever they agree, so it can have fields in releases that lack
/// the kind through which it was reached.
pub struct Layout {
    /// Upstream's name for it, such as `Container`.
    pub name: &'static str,
    /// Sorted by name. A field whose type or gate changed is listed once for each, with releases that do not overlap.
    pub fields: &'static [Field],
    /// Those that some release requires.
    pub ever_required: Box<[&'static Field]>,
    /// One for each field. Searching these is quicker than a binary search of the names.
    tags: Box<[u8]>,
}

#[derive(Debug)]
pub struct Field {
    pub name: &'static str,
    pub value: Type,
    pub present: Releases,
    /// The releases whose kubectl refuses an object without it. What the server requires is another matter.
    pub required: Releases,
    /// While this is off, the server discards the field.
    pub gate: Option<&'static Gate>,
    /// Leaves out the releases in which it merges plainly.
    pub(crate) mergings: Vec<Merging>,
}

#[derive(Clone, Copy, Debug)]
pub enum Type {
    Bool,
    Int32,
    Int64,
    Float,
    Str,
    /// A string in base64.
    Bytes,
    IntOrString,
    Quantity,
    Time,
    /// A time with six digits after the seconds.
    MicroTime,
    /// Any value at all.
    Any,
    /// Any map, as far as kubectl is concerned. The server's decoder takes any value.
    AnyMap,
    Object(&'static Struct),
    ObjectOrBool(&'static Struct),
    /// One, or a list of them.
    ObjectOrList(&'static Struct),
    /// One, or a list of strings.
    ObjectOrStrings(&'static Struct),
    List(&'static Type),
    /// A map with free keys.
    Map(&'static Type),
}

/// A byte that tells most names apart.
#[inline(always)]
fn tag(name: &str) -> u8 {
    if let [first, .., last] = name.as_bytes() {
        first ^ last.rotate_left(3) ^ (name.len() as u8).rotate_left(5)
    } else {
        0
    }
}

impl Layout {
    pub(crate) fn new(name: &'static str, fields: &'static [Field]) -> Self {
        let ever_required = fields
            .iter()
            .filter(|field| !field.required.is_empty())
            .collect();
        Self {
            name,
            fields,
            ever_required,
            tags: fields.iter().map(|field| tag(field.name)).collect(),
        }
    }

    /// The forms that a field has had.
    pub fn fields_named(&self, name: &str) -> &'static [Field] {
        let (wanted, tags) = (tag(name), &*self.tags);
        let is_match = |index: usize| self.fields[index].name == name;
        for first in 0..tags.len() {
            if tags[first] == wanted && is_match(first) {
                let mut end = first + 1;
                while tags.get(end) == Some(&wanted) && is_match(end) {
                    end += 1;
                }
                return &self.fields[first..end];
            }
        }
        &[]
    }

    /// The releases that have a field in any form.
    pub fn releases_with(&self, name: &str) -> Releases {
        self.fields_named(name)
            .iter()
            .fold(Releases::NONE, |all, form| all | form.present)
    }

    pub fn field(&self, name: &str, release: Release) -> Option<&'static Field> {
        self.fields_named(name)
            .iter()
            .find(|field| field.present.contains(release))
    }
}

impl Field {
    pub fn merging(&self, release: Release) -> Merging {
        let mut others = Releases::NONE;
        for merging in &self.mergings {
            if merging.releases.contains(release) {
                return *merging;
            }
            others = others | merging.releases;
        }
        Merging::plain(!others)
    }
}

impl Type {
    /// The struct that it is, or is a collection of.
    pub fn innermost_struct(self) -> Option<&'static Struct> {
        match self {
            Self::Object(inner)
            | Self::ObjectOrBool(inner)
            | Self::ObjectOrList(inner)
            | Self::ObjectOrStrings(inner) => Some(inner),
            Self::List(item) | Self::Map(item) => item.innermost_struct(),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{gate, gates, kind};

    fn pod_field(path: &str, minor: u8) -> Option<&'static Field> {
        let (mut holder, mut field) = (Some(kind("", "v1", "Pod")?.schema), None);
        for name in path.split('.') {
            field = holder?.field(name, Release::new(minor));
            holder = field?.value.innermost_struct();
        }
        field
    }

    #[test]
    fn fields_come_and_go() {
        assert_eq!(
            pod_field("spec.tolerations", 6).unwrap().present,
            Releases::since(6)
        );
        assert_eq!(
            pod_field("metadata.clusterName", 6).unwrap().present,
            Releases::between(5, 24)
        );
        assert!(pod_field("spec.tolerations", 5).is_none());
    }

    #[test]
    fn a_renamed_type_keeps_its_history() {
        assert_eq!(
            pod_field("spec.containers.lifecycle.preStop.exec", 30)
                .unwrap()
                .present,
            Releases::ALL
        );
    }

    #[test]
    fn a_field_follows_its_renamed_gate() {
        let gate_in = |minor| {
            pod_field("spec.hostUsers", minor)
                .unwrap()
                .gate
                .unwrap()
                .name
        };
        assert_eq!(
            gate_in(25),
            gates::USER_NAMESPACES_STATELESS_PODS_SUPPORT.name
        );
        assert_eq!(gate(gate_in(30)).unwrap().on, Releases::since(33));
    }
}
