//! Which values of a live object are the applier's, so that it removes them once the manifest drops them.

use kubefit_server::{EACH_ITEM, below};
use kubefit_yaml::{Latest, Node};

/// What one party claims at one place in an object.
#[derive(Clone)]
pub(super) enum Claim<'a> {
    Nothing,
    /// All that this part of the last applied manifest holds.
    Manifest(Node<'a>),
    /// All that these parts of `managedFields` list.
    Fields(Vec<Node<'a>>),
    /// Everything, except at these paths and on the way to them.
    AllBut(Vec<&'a [&'a str]>),
}

/// Tells which item of a list a value is, by the list's keys.
pub(super) type Identify<'i> = &'i dyn Fn(Node<'_>) -> Option<String>;

impl<'a> Claim<'a> {
    pub fn of_fields(parts: Vec<Node<'a>>) -> Self {
        if parts.is_empty() {
            Self::Nothing
        } else {
            Self::Fields(parts)
        }
    }

    /// Whether it claims this place, or something in it.
    pub fn exists(&self) -> bool {
        match self {
            Self::Nothing => false,
            Self::Manifest(_) | Self::Fields(_) => true,
            Self::AllBut(paths) => paths.is_empty(),
        }
    }

    pub fn entry(&self, name: &str) -> Self {
        match self {
            Self::Nothing => Self::Nothing,
            Self::Manifest(map) => map.get(name).map_or(Self::Nothing, Self::Manifest),
            Self::Fields(parts) => {
                let key = format!("f:{name}");
                Self::of_fields(parts.iter().filter_map(|part| part.get(&key)).collect())
            }
            Self::AllBut(paths) => Self::all_but(paths, name),
        }
    }

    /// The claim on each item of this list that has one, with the item's identity.
    pub fn items(&self, identify: Identify<'_>) -> Vec<(String, Self)> {
        match self {
            Self::Nothing | Self::AllBut(_) => Vec::new(),
            Self::Manifest(list) => list
                .items()
                .filter_map(|item| Some((identify(item)?, Self::Manifest(item))))
                .collect(),
            Self::Fields(parts) => {
                // An item is listed as `k:` with its keys in JSON, or in a set as `v:` with its value.
                let item = |entry: kubefit_yaml::Entry<'a>| {
                    let json = entry
                        .name
                        .strip_prefix("k:")
                        .or(entry.name.strip_prefix("v:"))?;
                    let document = kubefit_yaml::read(&json.into(), &Latest).pop()?;
                    Some((
                        identify(document.tree.ok()?.root())?,
                        Self::Fields(vec![entry.value]),
                    ))
                };
                parts
                    .iter()
                    .flat_map(|part| part.entries())
                    .filter_map(item)
                    .collect()
            }
        }
    }

    /// The claim on an item that [`Claim::items`] does not list.
    pub fn other_item(&self) -> Self {
        match self {
            Self::AllBut(paths) => Self::all_but(paths, EACH_ITEM),
            _ => Self::Nothing,
        }
    }

    fn all_but(paths: &[&'a [&'a str]], step: &str) -> Self {
        if paths.iter().any(|path| path.is_empty()) {
            Self::Nothing
        } else {
            Self::AllBut(below(paths, step))
        }
    }
}
