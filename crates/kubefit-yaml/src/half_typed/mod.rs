//! Text that is still being typed. It is mended just enough for the real parser to read it, so that an editor and a
//! check never disagree on what a line belongs to.

mod caret;
mod mending;

pub use self::caret::Caret;
pub use self::mending::read_mended;
