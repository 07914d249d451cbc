//! What an editor asks about a position in a text.

mod completion;
mod facts;
mod hover;
mod kinds;
mod names;
mod probe;
mod skeleton;
mod spot;

pub use self::completion::{Completion, Elsewhere};
pub use self::hover::Hover;
pub use self::names::{Declared, Reference, selects};
pub use self::spot::{node_at, objects_in};
