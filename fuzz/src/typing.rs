//! Half-typed text.

use kubefit::{Checker, Options};
use kubefit_yaml::{Caret, read_mended};

/// Mending moves nothing, and every offer replaces a word at the position that was asked about.
pub fn complete(text: &str) {
    for document in read_mended(text) {
        assert!(
            document.tree.is_err()
                || document
                    .tree
                    .is_ok_and(|it| it.root().source().len() == text.len())
        );
    }
    let checker = Checker::new(Options::default()).unwrap();
    // The text picks a few positions, since each costs about as much as a check.
    let positions = text.char_indices().map(|(at, _)| at).chain([text.len()]);
    for at in positions.skip(text.len() % 7).step_by(text.len() / 3 + 1) {
        let offset = text[..at].encode_utf16().count() as u32;
        checker.hover(text, offset);
        for offer in checker.complete(text, offset) {
            assert!((offer.range.start.offset..=offer.range.end.offset).contains(&offset));
            assert!(Caret::at(text, at).is_some());
        }
    }
}
