//! Amounts such as `1.5Gi`.

use std::sync::Arc;

use kubefit_api::Quantity;

use super::cost::{Operands, Price, reads_first, unit};
use super::{Function, Outcome, Stop, function};
use crate::Value::{self, Double, Int, Str};

const TEST: &str = "Quantity, Quantity -> bool";
const ARITHMETIC: &str = "Quantity, Quantity -> Quantity | Quantity, int -> Quantity";

pub(super) static FUNCTIONS: &[Function] = &[
    function(
        "isQuantity",
        "string -> bool",
        parsing,
        run!([Str(text)] => Quantity::parse(text).is_some()),
    ),
    function(
        "quantity",
        "string -> Quantity",
        parsing,
        run!([Str(text)] => Value::Quantity(Arc::new(Amount::parse(text).ok_or("the text is not a quantity")?))),
    ),
    function(
        "sign",
        "Quantity -> int",
        unit,
        run!([Value::Quantity(amount)] => amount.value.sign()),
    ),
    function(
        ".isGreaterThan",
        TEST,
        unit,
        run!([Value::Quantity(a), Value::Quantity(b)] => a.value > b.value),
    ),
    function(
        ".isLessThan",
        TEST,
        unit,
        run!([Value::Quantity(a), Value::Quantity(b)] => a.value < b.value),
    ),
    function(
        ".compareTo",
        "Quantity, Quantity -> int",
        unit,
        run!([Value::Quantity(left), Value::Quantity(right)] => left.value.cmp(&right.value) as i64),
    ),
    function(
        ".isInteger",
        "Quantity -> bool",
        unit,
        run!([Value::Quantity(amount)] => amount.integer().is_some()),
    ),
    function(
        ".asInteger",
        "Quantity -> int",
        unit,
        run!([Value::Quantity(amount)] => amount.integer().ok_or("the quantity is not held as a whole number")?),
    ),
    function(
        ".asApproximateFloat",
        "Quantity -> double",
        unit,
        run!([Value::Quantity(it)] => Double(it.value.as_f64())),
    ),
    function(".add", ARITHMETIC, unit, |pair, _| {
        combine(pair, |left, right| left + right)
    }),
    function(".sub", ARITHMETIC, unit, |pair, _| {
        combine(pair, |left, right| left - right)
    }),
];

fn parsing(operands: Operands<'_>) -> Price {
    if operands.since(30) {
        reads_first(operands)
    } else {
        1.into()
    }
}

pub struct Amount {
    pub(crate) value: Quantity,
    /// The server goes by how an amount is written, so `1000m` and `1.5Gi` are not integers to it.
    is_held_whole: bool,
}

impl Amount {
    fn parse(text: &str) -> Option<Self> {
        let value = Quantity::parse(text)?;
        let number = text.trim_start_matches(['+', '-']).trim_start_matches('0');
        let suffix = number
            .trim_start_matches(|character: char| character.is_ascii_digit() || character == '.');
        let number = &number[..number.len() - suffix.len()];
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let is_held_whole = match suffix
            .strip_suffix('i')
            .and_then(|prefix| "KMGTPE".find(prefix))
        {
            Some(power) => fraction.is_empty() && whole.len() + 3 * (power + 1) < 15,
            None => {
                let last_digit = Quantity::parse(&format!(
                    "0.{:0>width$}{suffix}",
                    1,
                    width = fraction.len().min(99)
                ));
                let step = if fraction.is_empty() {
                    Quantity::parse(&format!("1{suffix}"))
                } else {
                    last_digit
                };
                whole.len() + fraction.len() <= 18 && step?.is_integer()
            }
        };
        Some(Self {
            value,
            is_held_whole,
        })
    }

    fn integer(&self) -> Option<i64> {
        self.value.as_integer().filter(|_| self.is_held_whole)
    }
}

fn combine(pair: &[Value], operation: fn(Quantity, Quantity) -> Quantity) -> Outcome {
    let (left, right, is_whole) = match pair {
        [Value::Quantity(left), Value::Quantity(right)] => (left, right.value, right.is_held_whole),
        [Value::Quantity(left), Int(number)] => (left, Quantity::from(*number), true),
        _ => return Err(Stop::Mismatch),
    };
    let amount = Amount {
        value: operation(left.value, right),
        is_held_whole: left.is_held_whole && is_whole,
    };
    Ok(Value::Quantity(Arc::new(amount)))
}
