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

#[cfg(test)]
mod tests {
    use super::closest;

    #[test]
    fn finds_slips_and_nothing_else() {
        let fields = ["image", "imagePullPolicy", "name"];
        assert_eq!(closest("imgae", fields), Some("image"));
        assert_eq!(closest("IMAGEPULLPOLICY", fields), Some("imagePullPolicy"));
        assert_eq!(closest("ports", fields), None);
    }
}
