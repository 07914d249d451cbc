//! What an editor asks about a position in a text.

mod hover;

pub use self::hover::Hover;
