//! "Did you mean".

/// Longer words are no slips of the hand, and comparing them would be slow.
const LONGEST_WORD: usize = 100;

/// The candidate that `word` is most likely a slip for, if any is close. Case counts for nothing.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > LONGEST_WORD {
        return None;
    }
    let lowercase = word.to_ascii_lowercase();
    let allowed = (word.len() / 3).clamp(1, 3);
    candidates
        .into_iter()
        .filter(|candidate| *candidate != word && candidate.len().abs_diff(word.len()) <= allowed)
        .map(|candidate| {
            (
                strsim::osa_distance(&lowercase, &candidate.to_ascii_lowercase()),
                candidate,
            )
        })
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// Whether a word is another, but for its case and one slip of the hand.
///
/// The guard on Secrets asks this of each word in a document, which is too often for a whole edit distance.
#[inline]
pub fn is_one_slip(word: &str, meant: &str) -> bool {
    word.len().abs_diff(meant.len()) <= 1 && is_one_edit_from(word.as_bytes(), meant.as_bytes())
}

fn is_one_edit_from(word: &[u8], meant: &[u8]) -> bool {
    let is_same = <[u8]>::eq_ignore_ascii_case;
    let pairs = word.iter().zip(meant);
    let common = pairs.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
    match (&word[common..], &meant[common..]) {
        ([_, longer @ ..], shorter) | (shorter, [_, longer @ ..]) if is_same(longer, shorter) => {
            true
        }
        ([a, b, word @ ..], [c, d, meant @ ..]) if is_same(&[*a, *b], &[*d, *c]) => {
            is_same(word, meant)
        }
        ([_, word @ ..], [_, meant @ ..]) => is_same(word, meant),
        (word, meant) => word.is_empty() && meant.is_empty(),
    }
}

#[cfg(test)]
mod tests {
    use super::{closest, is_one_slip};

    #[test]
    fn one_slip_is_an_edit_distance_of_one() {
        let mut words = vec![String::new()];
        for index in 0..1 + 4 + 16 + 64 + 256 + 1024 {
            words.extend(["d", "A", "t", "x"].map(|letter| words[index].clone() + letter));
        }
        for word in words {
            let distance = strsim::osa_distance(&word.to_lowercase(), "data");
            assert_eq!(is_one_slip(&word, "data"), distance <= 1, "{word}");
        }
    }

    #[test]
    fn finds_slips_and_nothing_else() {
        let fields = ["image", "imagePullPolicy", "name"];
        assert_eq!(closest("imgae", fields), Some("image"));
        assert_eq!(closest("IMAGEPULLPOLICY", fields), Some("imagePullPolicy"));
        assert_eq!(closest("ports", fields), None);
    }
}
