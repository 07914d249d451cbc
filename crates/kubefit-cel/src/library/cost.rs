//! What calls cost. The same formulas give the estimate, from the largest sizes, and the charge at run time.

use crate::{Server, Value};

pub(crate) const UNBOUNDED: u64 = u64::MAX;
pub(crate) const NEW_LIST: u64 = 10;
pub(crate) const NEW_MAP: u64 = 30;

/// What is known of an argument.
#[derive(Clone, Copy, Default)]
pub(crate) struct Measure {
    pub size: u64,
    pub least_size: u64,
    /// For a list: the size of its items if they are text, otherwise 0.
    pub item_size: Option<u64>,
    pub number: Option<i64>,
    /// The name of its type, if that is a library's.
    pub opaque: &'static str,
}

impl Measure {
    /// A collection's size counts all that it holds, so that no call can do much work for little.
    pub fn of(value: &Value) -> Self {
        let size = match value {
            Value::Str(text) => text.len() as u64,
            Value::Bytes(bytes) => bytes.len() as u64,
            Value::Pattern(pattern) => (pattern.source().len() as u64).max(pattern.states() / 4),
            _ => value.weight(),
        };
        let number = if let Value::Int(number) = value {
            Some(*number)
        } else {
            None
        };
        Self {
            size,
            least_size: size,
            item_size: matches!(value, Value::List(_)).then_some(0),
            number,
            opaque: "",
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Operands<'a> {
    pub measures: &'a [Measure],
    /// The release whose estimate is wanted. None at run time.
    pub server: Option<Server<'a>>,
}

impl Operands<'_> {
    pub fn get(self, index: usize) -> Measure {
        self.measures.get(index).copied().unwrap_or_default()
    }

    pub fn size(self, index: usize) -> u64 {
        self.get(index).size
    }

    pub fn since(self, minor: u8) -> bool {
        self.server.is_none_or(|server| server.since(minor))
    }

    /// The price of one of Kubernetes' functions, whose result sizes older releases overlooked.
    pub fn priced(self, cost: u64, size: u64) -> Price {
        Price {
            cost,
            size: self.since(26).then_some(size),
        }
    }
}

pub(crate) struct Price {
    pub cost: u64,
    /// The size of the result.
    pub size: Option<u64>,
}

impl From<u64> for Price {
    fn from(cost: u64) -> Self {
        Self { cost, size: None }
    }
}

/// In floating point, as on the server, where a tenth of 30 comes to 3 but a fifth of 15 to more.
pub(crate) fn scaled(size: u64, factor: f64) -> u64 {
    (size as f64 * factor).ceil() as u64
}

/// The cost of reading this much text.
pub(crate) fn reading(size: u64) -> u64 {
    scaled(size, 0.1)
}

pub(crate) fn unit(_: Operands<'_>) -> Price {
    1.into()
}

pub(crate) fn reads_first(operands: Operands<'_>) -> Price {
    reading(operands.size(0)).into()
}

/// For the functions that the estimate takes for free although they are not.
pub(crate) fn reads_first_unforeseen(operands: Operands<'_>) -> Price {
    if operands.server.is_some() {
        1.into()
    } else {
        operands.size(0).into()
    }
}

pub(crate) fn comparison(operands: Operands<'_>) -> Price {
    reading(operands.size(0).min(operands.size(1))).into()
}

pub(crate) fn sorting(count: u64, is_text: bool) -> u64 {
    scaled(count.saturating_mul(count), if is_text { 2.1 } else { 2.0 })
        .saturating_add(1 + NEW_LIST)
}
