//! Values at run time.

use std::cmp::Ordering;
use std::net::IpAddr;
use std::sync::Arc;

use kubefit_api::Timestamp;
use kubefit_api::network::Cidr;
use kubefit_api::version::Version;

use crate::Pattern;
use crate::library::formats::Format;
use crate::library::quantity::Amount;
use crate::library::url::Url;

/// Cheap to clone.
#[derive(Clone)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    Str(Arc<str>),
    Bytes(Arc<[u8]>),
    List(Arc<List>),
    Map(Arc<Map>),
    Optional(Option<Arc<Value>>),
    /// In nanoseconds.
    Duration(i64),
    Timestamp(Timestamp),
    Type(Arc<str>),
    /// A string literal that is used as a pattern, and so compiled only once.
    Pattern(Arc<Pattern>),
    Url(Arc<Url>),
    Quantity(Arc<Amount>),
    Ip(IpAddr),
    Cidr(Cidr),
    Semver(Arc<Version>),
    Format(&'static Format),
    /// Something that only a live cluster knows. Reading it is undecidable, for this reason.
    Unknown(&'static str),
}

pub struct List {
    pub(crate) items: Vec<Value>,
    /// For a list whose order does not count: the fields that identify an item, or none if it is a set.
    pub(crate) keys: Option<Vec<Value>>,
    weight: u64,
}

pub struct Map {
    /// Sorted by key.
    pub(crate) entries: Vec<(Value, Value)>,
    /// The keys that the server may add to it.
    may_gain: Box<[Box<str>]>,
    weight: u64,
}

impl Map {
    pub(crate) fn get(&self, key: &Value) -> Option<&Value> {
        let index = self
            .entries
            .binary_search_by(|(known, _)| known.order(key))
            .ok()?;
        Some(&self.entries[index].1)
    }

    pub(crate) fn may_gain(&self, key: &str) -> bool {
        self.may_gain
            .iter()
            .any(|known| **known == *key || **known == *Value::ANY_KEY)
    }
}

impl Value {
    pub fn list(items: Vec<Self>) -> Self {
        Self::list_with(items, None)
    }

    /// A list with `x-kubernetes-list-type: map` and these keys, or without keys a `set`.
    pub fn keyed_list(items: Vec<Self>, keys: Vec<Self>) -> Self {
        Self::list_with(items, Some(keys))
    }

    fn list_with(items: Vec<Self>, keys: Option<Vec<Self>>) -> Self {
        let weight = items
            .iter()
            .fold(0_u64, |sum, item| sum.saturating_add(item.weight()));
        Self::List(Arc::new(List {
            items,
            keys,
            weight,
        }))
    }

    /// Of two entries with one key, the later counts.
    pub fn map(entries: Vec<(Self, Self)>) -> Self {
        Self::map_with(entries, Box::default())
    }

    /// Among the keys that a map may gain, this stands for all.
    pub const ANY_KEY: &str = "*";

    /// A map to which the server may still add these keys.
    pub fn partial_map(entries: Vec<(Self, Self)>, may_gain: &[&str]) -> Self {
        Self::map_with(entries, may_gain.iter().map(|&key| key.into()).collect())
    }

    fn map_with(mut entries: Vec<(Self, Self)>, may_gain: Box<[Box<str>]>) -> Self {
        entries.reverse();
        sort_by_key(&mut entries);
        entries.dedup_by(|(later, _), (earlier, _)| later.order(earlier).is_eq());
        let weights = entries
            .iter()
            .flat_map(|(key, value)| [key.weight(), value.weight()]);
        let weight = weights.fold(0, u64::saturating_add);
        Self::Map(Arc::new(Map {
            entries,
            may_gain,
            weight,
        }))
    }

    pub fn optional(value: Option<Self>) -> Self {
        Self::Optional(value.map(Arc::new))
    }

    /// Roughly the work of visiting all of it. What is unknown is too heavy for any budget.
    pub(crate) fn weight(&self) -> u64 {
        let contents = match self {
            Self::Str(text) => text.len() as u64 / 10,
            Self::Bytes(bytes) => bytes.len() as u64 / 10,
            Self::List(list) => list.weight,
            Self::Map(map) => map.weight,
            Self::Optional(Some(value)) => value.weight(),
            Self::Url(url) => url.len() as u64 / 10,
            Self::Semver(version) => version.pre.len() as u64 / 10,
            Self::Unknown(_) => u64::MAX,
            _ => 0,
        };
        contents.saturating_add(1)
    }

    pub(crate) fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null_type",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Uint(_) => "uint",
            Self::Double(_) => "double",
            Self::Str(_) | Self::Pattern(_) => "string",
            Self::Bytes(_) => "bytes",
            Self::List(_) => "list",
            Self::Map(_) => "map",
            Self::Optional(_) => "optional_type",
            Self::Duration(_) => "google.protobuf.Duration",
            Self::Timestamp(_) => "google.protobuf.Timestamp",
            Self::Type(_) => "type",
            Self::Url(_) => "kubernetes.URL",
            Self::Quantity(_) => "kubernetes.Quantity",
            Self::Ip(_) => "net.IP",
            Self::Cidr(_) => "net.CIDR",
            Self::Semver(_) => "kubernetes.Semver",
            Self::Format(_) => "kubernetes.NamedFormat",
            Self::Unknown(_) => "dyn",
        }
    }

    /// CEL's `==`: numbers compare by value whatever their types, and otherwise different types are unequal.
    pub(crate) fn equals(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) | (Self::Optional(None), Self::Optional(None)) => true,
            (Self::Optional(Some(left)), Self::Optional(Some(right))) => left.equals(right),
            (Self::List(left), Self::List(right)) if left.items.len() != right.items.len() => false,
            (Self::List(left), Self::List(right)) if left.keys.is_some() => {
                let (left, right) = (sorted(&left.items), sorted(&right.items));
                left.iter()
                    .zip(&right)
                    .all(|(left, right)| left.equals(right))
            }
            (Self::List(left), Self::List(right)) => left
                .items
                .iter()
                .zip(&right.items)
                .all(|(a, b)| a.equals(b)),
            (Self::Map(left), Self::Map(right)) => {
                let mut pairs = left.entries.iter().zip(&right.entries);
                left.entries.len() == right.entries.len()
                    && pairs.all(|(a, b)| a.0.equals(&b.0) && a.1.equals(&b.1))
            }
            (Self::Str(left), Self::Str(right)) | (Self::Type(left), Self::Type(right)) => {
                left == right
            }
            (Self::Url(left), Self::Url(right)) => left == right,
            (Self::Quantity(left), Self::Quantity(right)) => left.value == right.value,
            (Self::Ip(left), Self::Ip(right)) => left == right,
            (Self::Cidr(left), Self::Cidr(right)) => left == right,
            (Self::Semver(left), Self::Semver(right)) => left.cmp_precedence(right).is_eq(),
            (Self::Format(left), Self::Format(right)) => std::ptr::eq(*left, *right),
            _ => self.compare(other) == Some(Ordering::Equal),
        }
    }

    /// None if `<` does not apply to the two.
    pub(crate) fn compare(&self, other: &Self) -> Option<Ordering> {
        Some(match (self, other) {
            (Self::Str(left), Self::Str(right)) => left.cmp(right),
            (Self::Int(left), Self::Int(right)) | (Self::Duration(left), Self::Duration(right)) => {
                left.cmp(right)
            }
            (Self::Uint(left), Self::Uint(right)) => left.cmp(right),
            (Self::Int(left), Self::Uint(right)) => i128::from(*left).cmp(&i128::from(*right)),
            (Self::Uint(left), Self::Int(right)) => i128::from(*left).cmp(&i128::from(*right)),
            (Self::Bool(left), Self::Bool(right)) => left.cmp(right),
            (Self::Bytes(left), Self::Bytes(right)) => left.cmp(right),
            (Self::Timestamp(left), Self::Timestamp(right)) => {
                left.nanos_since_epoch().cmp(&right.nanos_since_epoch())
            }
            _ => self.as_number()?.partial_cmp(&other.as_number()?)?,
        })
    }

    pub(crate) fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Uint(number) => Some(number as f64),
            Self::Double(number) => Some(number),
            _ => None,
        }
    }

    /// A total order, for keys and sorting, in which equal values are adjacent.
    pub fn order(&self, other: &Self) -> Ordering {
        let family = |value: &Self| match value {
            Self::Double(number) if number.is_nan() => "not a number",
            Self::Int(_) | Self::Uint(_) => "double",
            _ => value.type_name(),
        };
        let first_difference = |orders: &mut dyn Iterator<Item = Ordering>, lengths: Ordering| {
            if lengths.is_ne() {
                lengths
            } else {
                orders.fold(Ordering::Equal, Ordering::then)
            }
        };
        match (self, other) {
            (Self::List(left), Self::List(right)) => first_difference(
                &mut left.items.iter().zip(&right.items).map(|(a, b)| a.order(b)),
                left.items.len().cmp(&right.items.len()),
            ),
            (Self::Map(left), Self::Map(right)) => first_difference(
                &mut left
                    .entries
                    .iter()
                    .zip(&right.entries)
                    .map(|(a, b)| a.0.order(&b.0).then(a.1.order(&b.1))),
                left.entries.len().cmp(&right.entries.len()),
            ),
            // Beyond 2^53 a double "equals" several integers, which would make the order intransitive.
            (Self::Double(left), Self::Int(_) | Self::Uint(_)) if left.abs() >= 9e15 => {
                let right = if let Self::Int(right) = other {
                    i128::from(*right)
                } else {
                    other.as_uint().into()
                };
                (*left as i128).cmp(&right)
            }
            (Self::Int(_) | Self::Uint(_), Self::Double(_)) => other.order(self).reverse(),
            _ => self
                .compare(other)
                .unwrap_or_else(|| family(self).cmp(family(other))),
        }
    }

    fn as_uint(&self) -> u64 {
        if let Self::Uint(number) = self {
            *number
        } else {
            0
        }
    }
}

/// The one sort in this crate, as each further one would add kilobytes to the wasm module. It is stable.
pub(crate) fn sort_by_key(entries: &mut [(Value, Value)]) {
    entries.sort_by(|(left, _), (right, _)| left.order(right));
}

pub(crate) fn sorted(items: &[Value]) -> Vec<Value> {
    let mut entries: Vec<_> = items
        .iter()
        .map(|item| (item.clone(), Value::Null))
        .collect();
    sort_by_key(&mut entries);
    entries.into_iter().map(|(item, _)| item).collect()
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Int(number)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Str(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}
