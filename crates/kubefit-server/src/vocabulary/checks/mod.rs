//! The checks on a cursor that need no knowledge of a value's format.
//!
//! Nothing is checked at or below an unset field, and most checks return their cursor, so they
//! chain: `port.need("protocol").one_of(PROTOCOLS)`. `get` goes down to a field as the server holds
//! it, and `need` also reports the field if it is missing or empty.

mod bounds;
mod choices;
mod conflicts;
mod defined;
mod presence;
mod uniqueness;

pub(crate) use self::bounds::VALUE_OUT_OF_RANGE;
pub(crate) use self::choices::VALUE_UNSUPPORTED;
pub(crate) use self::conflicts::FIELD_CONFLICT;
pub(crate) use self::defined::{Defined, REFERENCE_UNDEFINED};
pub(crate) use self::presence::FIELD_REQUIRED;
pub(crate) use self::uniqueness::{Seen, VALUE_DUPLICATE, unique_texts};
