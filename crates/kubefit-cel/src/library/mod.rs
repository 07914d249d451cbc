//! The operators and functions. Each is one row: its name, signatures, cost and implementation.

/// An implementation, as the arms of a `match` on the arguments. `|server|` names the [`Server`].
macro_rules! run {
    (|$server:ident| $($pattern:pat $(if $guard:expr)? => $result:expr),+ $(,)?) => {
        |arguments, $server| match arguments {
            $($pattern $(if $guard)? => Ok($crate::Value::from($result)),)+
            _ => Err($crate::library::Stop::Mismatch),
        }
    };
    ($($arms:tt)+) => { run!(|_server| $($arms)+) };
}

mod authorizer;
pub(crate) mod collections;
mod conversions;
pub(crate) mod cost;
pub(crate) mod formats;
pub(crate) mod formatting;
mod network;
mod operators;
mod optional;
pub(crate) mod quantity;
mod semver;
mod strings;
mod time;
pub(crate) mod url;

use self::cost::{Operands, Price};
use crate::check::OPTIONALS;
use crate::{Extension, Server, Value};

/// Each library with the first release that accepts it in a new expression, which is one after it first shipped.
static LIBRARIES: &[(u8, &[Function])] = &[
    (0, operators::FUNCTIONS),
    (0, collections::FUNCTIONS),
    (0, strings::FUNCTIONS),
    (0, conversions::FUNCTIONS),
    (0, time::FUNCTIONS),
    (0, url::FUNCTIONS),
    (27, authorizer::FUNCTIONS),
    (29, operators::MIXED_COMPARISONS),
    (29, strings::GLOBAL_MATCHES),
    (OPTIONALS, optional::FUNCTIONS),
    (29, quantity::FUNCTIONS),
    (30, collections::SETS),
    (30, formatting::FUNCTIONS),
    (31, network::FUNCTIONS),
    (32, authorizer::SELECTORS),
    (32, formats::FUNCTIONS),
    (33, optional::ON_LISTS),
    (34, semver::FUNCTIONS),
    (35, collections::RESHAPING),
];

static FOR_MUTATIONS: &[(u8, &[Function])] = &[(0, strings::JSON_PATCH)];
static FOR_DEVICES: &[(u8, &[Function])] = &[(0, semver::FUNCTIONS), (36, collections::INCLUDES)];

pub(crate) struct Function {
    /// Its names, separated by spaces. A method's starts with a dot.
    names: &'static str,
    /// Such as `list(A), int -> A | map(A, B), A -> B`. A method's receiver comes first.
    pub signatures: &'static str,
    pub cost: Cost,
    pub run: Run,
}

type Cost = fn(Operands<'_>) -> Price;
type Run = fn(&[Value], Server<'_>) -> Outcome;

const fn function(names: &'static str, signatures: &'static str, cost: Cost, run: Run) -> Function {
    Function {
        names,
        signatures,
        cost,
        run,
    }
}

pub(crate) type Outcome = Result<Value, Stop>;

pub(crate) enum Stop {
    /// Never quotes a value, which could be a secret.
    Error(String),
    /// The function is not meant for these arguments, though another of its name may be.
    Mismatch,
    Undecidable(&'static str),
}

impl Stop {
    pub const TOO_COSTLY: Self =
        Self::Undecidable("it takes too long, and may exceed the server's cost limit");

    /// What the server too would fail on.
    pub fn fault(self) -> Option<String> {
        match self {
            Self::Error(fault) => Some(fault),
            Self::Mismatch => Some("a value has the wrong type".to_owned()),
            Self::Undecidable(_) => None,
        }
    }
}

impl From<&str> for Stop {
    fn from(fault: &str) -> Self {
        Self::Error(fault.to_owned())
    }
}

/// The functions of this name, each with its first release.
pub(crate) fn named(
    name: &str,
    extension: Option<Extension>,
) -> impl Iterator<Item = (u8, &'static Function)> {
    let added = match extension {
        None => &[],
        Some(Extension::Mutation) => FOR_MUTATIONS,
        Some(Extension::Device) => FOR_DEVICES,
    };
    let all = added
        .iter()
        .chain(LIBRARIES)
        .flat_map(|(since, library)| library.iter().map(|found| (*since, found)));
    all.filter(move |(_, function)| function.is_named(name))
}

impl Function {
    fn is_named(&self, name: &str) -> bool {
        self.names.len() >= name.len()
            && self
                .names
                .as_bytes()
                .split(|byte| *byte == b' ')
                .any(|it| it == name.as_bytes())
    }
}

/// The names of the methods, or else of the plain functions, for a suggestion.
pub(crate) fn names_like(name: &str) -> Vec<String> {
    const MACROS: &str = "has .all .exists .exists_one .filter .map";
    let lists = LIBRARIES
        .iter()
        .flat_map(|(_, library)| *library)
        .map(|function| function.names)
        .chain([MACROS]);
    let names = lists
        .flat_map(|names| names.split(' '))
        .filter(|known| known.starts_with('.') == name.starts_with('.'));
    names
        .map(|known| known.trim_start_matches('.').to_owned())
        .collect()
}
