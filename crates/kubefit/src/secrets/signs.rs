//! The words that give a Secret away, even if they are misspelt or their text does not parse.

use kubefit_model::is_one_slip;

pub(super) fn is_secret_kind(word: &str) -> bool {
    is_one_slip(word.strip_suffix("List").unwrap_or(word), "Secret")
}

/// A key that holds a Secret's values wherever it stands. The second is Kustomize's.
pub(super) fn is_secret_key(word: &str) -> bool {
    is_one_slip(word, "stringData") || word == "secretGenerator"
}

/// A key that holds a Secret's values if it stands in one.
pub(super) fn is_data_key(word: &str) -> bool {
    is_one_slip(word, "data") || is_secret_key(word)
}

/// Whether the text is a plain object of a named kind, without one word that speaks of a Secret or its data. Most are,
/// and this spares reading them again. An escape or an alias could hide such a word, so those are never plain.
pub(super) fn is_plainly_free_of_secrets(text: &str) -> bool {
    let bytes = text.as_bytes();
    let has_kind = memchr::memmem::find(bytes, b"\nkind: ").is_some_and(|at| {
        bytes
            .get(at + "\nkind: ".len())
            .is_some_and(u8::is_ascii_uppercase)
    });
    if !has_kind || memchr::memchr2(b'\\', b'*', bytes).is_some() {
        return false;
    }
    let (mut start, mut previous) = (0, "");
    for piece in bytes.split(|byte| !byte.is_ascii_alphanumeric()) {
        let range = start..start + piece.len();
        start = range.end + 1;
        if piece.is_empty() {
            continue;
        }
        let word = &text[range];
        // Between `kind` and its value there may be an anchor or a tag, so any capitalised `Secret` counts.
        let is_kind = is_secret_kind(word)
            && (is_one_slip(previous, "kind") || piece[0].is_ascii_uppercase());
        if is_kind || is_data_key(word) {
            return false;
        }
        previous = word;
    }
    true
}

/// Whether the text has `kind: Secret` or `stringData` in it.
pub(super) fn names_secret(text: &str) -> bool {
    kinds(text).any(is_secret_kind) || words(text).any(is_secret_key)
}

/// Whether the text names a Secret and has values too, unlike a mere reference to one.
pub(super) fn spells_out_secret(text: &str) -> bool {
    text.contains(':') && has_data_key(text) && names_secret(text)
}

/// Whether the text has `data` in it that may not be a ConfigMap's.
pub(super) fn has_doubtful_data(text: &str) -> bool {
    has_data_key(text) && !kinds(text).any(|kind| is_one_slip(kind, "ConfigMap"))
}

pub(super) fn names_kind(text: &str) -> bool {
    kinds(text).next().is_some()
}

fn has_data_key(text: &str) -> bool {
    let before_colons = text.rsplit(':').skip(1);
    before_colons
        .filter_map(|before| words(before).next_back())
        .any(is_data_key)
}

/// The word after each `kind`.
fn kinds(text: &str) -> impl Iterator<Item = &str> {
    let mut previous = "";
    words(text).filter(move |word| is_one_slip(std::mem::replace(&mut previous, word), "kind"))
}

/// Anchors and tags are left out, since they may stand between a key and its value.
fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(
        |character: char| !matches!(character, 'a'..='z' | 'A'..='Z' | '0'..='9' | '&' | '!'),
    )
    .filter(|word| !word.is_empty() && !word.starts_with(['&', '!']))
}
