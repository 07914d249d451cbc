//! Names that must refer to something in the same object.

use kubefit_model::{Sort, alternatives, closest, quoted, rule};
use kubefit_yaml::Node;

use super::uniqueness::Seen;
use crate::inspection::Cursor;

rule! {
    /// A name refers to a volume, container or claim that the same object does not define.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers: [{name: web, image: nginx, volumeMounts: [{name: cache, mountPath: /cache}]}]
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers: [{name: web, image: nginx, volumeMounts: [{name: cache, mountPath: /cache}]}]
    ///   volumes: [{name: cache, emptyDir: {}}]
    /// ```
    pub(crate) REFERENCE_UNDEFINED = "reference-undefined", Error
    symptom {
        messages: &[
            "{path}: Not found",
            "{path}: Invalid value … must be one of the container",
            "{path}: Invalid value … must match the name of",
            "{path}: Invalid value … must be the name of a",
            "{path}: Invalid value … container not found",
        ],
        cause: "{field} refers to a volume, container or claim that the object does not define",
        remedy: "define it in the same pod, or correct the name; a volume that is invalid itself counts as missing",
    }
}

/// A help text lists the defined names only if there are no more than this.
const MOST_LISTED: usize = 16;

/// A suggestion reads every name, so only an object's first findings get one.
const MOST_SUGGESTIONS: usize = 100;

/// The things of one sort that an object defines, such as a pod's volumes, for checking references
/// to them.
#[derive(Default)]
pub(crate) struct Defined<'a>(Seen<'a, &'a str>);

impl<'a> Defined<'a> {
    /// Indexes items by their `name`.
    pub fn by_name(items: impl Iterator<Item = Cursor<'a>>) -> Self {
        let mut defined = Self::default();
        items.for_each(|item| defined.add(item.get("name").text(), item));
        defined
    }

    /// Indexes a map's values.
    pub fn by_key(map: Cursor<'a>) -> Self {
        let mut defined = Self::default();
        map.entries()
            .for_each(|(key, value)| defined.add(key.text(), value));
        defined
    }

    pub fn add(&mut self, name: &'a str, item: Cursor<'a>) {
        self.0.earlier(name, item);
    }

    pub fn get(&self, name: &'a str) -> Option<Cursor<'a>> {
        self.0.get(&name)
    }

    /// The item that `reference` names. If there is none, reports that there is no such `sort`.
    pub fn resolve(&self, reference: Cursor<'a>, sort: &str) -> Option<Cursor<'a>> {
        let name = reference.text_if_set()?;
        let found = self.get(name);
        if found.is_none() {
            let help = self.advice(reference, sort);
            reference
                .report(
                    &REFERENCE_UNDEFINED,
                    format!("there is no {sort} named {}", quoted(name)),
                )
                .help(help);
        }
        found
    }

    fn advice(&self, reference: Cursor<'a>, sort: &str) -> String {
        let mut known = Vec::new();
        if reference.inspection.reported.get() < MOST_SUGGESTIONS {
            known.extend(self.0.iter());
        }
        if known.len() > MOST_LISTED {
            // So many names come out of a hash map, whose order must not decide between two of
            // them.
            known.sort_on(|(_, item)| item.node().map(Node::id));
        }
        let names = known.iter().map(|(name, _)| **name);
        match closest(reference.text(), names.clone()) {
            Some(near) => format!("did you mean {}?", quoted(near)),
            None if known.is_empty() || known.len() > MOST_LISTED => format!("define the {sort}"),
            None => format!("define the {sort}, or use {}", alternatives(names)),
        }
    }
}
