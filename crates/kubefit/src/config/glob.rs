//! Patterns of paths, as in `.gitignore`, with `*`, `**` and `?`. A glob library would bring a second regex engine.

use kubefit_model::quoted;

use crate::OptionsError;

/// Refuses what other tools' patterns have, which here would silently match nothing.
pub(super) fn check(pattern: &str) -> Result<(), OptionsError> {
    if pattern.starts_with('!') || pattern.contains(['[', '{', '\\']) {
        return Err(OptionsError(format!(
            "the pattern {} may use only `/`, `*`, `**` and `?`",
            quoted(pattern)
        )));
    }
    Ok(())
}

pub(super) fn matches_path(pattern: &str, path: &str) -> bool {
    let is_anchored = pattern.trim_end_matches('/').contains('/');
    let mut wanted = parts(pattern);
    if wanted.is_empty() {
        return false;
    }
    wanted.splice(..0, (!is_anchored).then_some("**"));
    wanted.push("**");
    let letters = |name: &str| name.chars().collect::<Vec<_>>();
    matches(&wanted, &parts(path), "**", |wanted, name| {
        matches(&letters(wanted), &letters(name), '*', |wanted, letter| {
            wanted == '?' || wanted == letter
        })
    })
}

fn parts(path: &str) -> Vec<&str> {
    path.split('/')
        .filter(|part| !matches!(*part, "" | "."))
        .collect()
}

/// `any` stands for a run of items of any length.
fn matches<T: Copy + PartialEq>(
    pattern: &[T],
    items: &[T],
    any: T,
    fits: impl Fn(T, T) -> bool,
) -> bool {
    // For each count, whether the pattern so far matches that many items.
    let mut reached: Vec<_> = (0..=items.len()).map(|count| count == 0).collect();
    for &wanted in pattern {
        if wanted == any {
            (1..reached.len()).for_each(|count| reached[count] |= reached[count - 1]);
        } else {
            (1..reached.len()).rev().for_each(|count| {
                reached[count] = reached[count - 1] && fits(wanted, items[count - 1])
            });
            reached[0] = false;
        }
    }
    reached[items.len()]
}
