//! Parts a map with repeated keys into the list items that it would be with its dashes.

use super::Edit;
use super::lines::{margin, prefix};
use crate::{Node, Sort, Span, Style};

/// The items that a map's entries fall into, if a new one starts at each repetition of its first key.
pub struct Items<'a> {
    /// The keys of each item.
    pub keys: Vec<Vec<&'a str>>,
    /// They add the dashes that are missing, and change nothing else.
    pub edits: Vec<Edit>,
}

/// None unless that leaves every key once in its item, and the indentation has room for the dashes.
pub fn part_into_items(map: Node<'_>) -> Option<Items<'_>> {
    if map.style() != Style::Block || map.is_shared() {
        return None;
    }
    let mut entries: Vec<_> = map
        .overridden()
        .iter()
        .map(|entry| (entry.key, map.tree.node(entry.winner)))
        .chain(map.entries().map(|entry| (entry.key.span(), entry.key)))
        .collect();
    if entries.len() == map.entries().len() || entries.iter().any(|(_, key)| key.slot().merged) {
        return None;
    }
    entries.sort_on(|(span, _)| *span);

    let text = map.source();
    let column = |span: Span| prefix(text, span.range().start).len();
    let dash_column = column(entries[0].0).checked_sub(2)?;
    let has_first_dash = map.parent()?.is_list();
    if !has_first_dash && dash_column < column(map.holder()?.key.span()) {
        return None;
    }
    let (mut keys, mut edits) = (Vec::new(), Vec::new());
    for item in entries.chunk_by(|_, (_, next)| next.id() != entries[0].1.id()) {
        let mut names: Vec<_> = item.iter().filter_map(|(_, key)| key.as_str()).collect();
        names.sort_on(|it| *it);
        if names.windows(2).any(|pair| pair[0] == pair[1]) {
            return None;
        }
        let start = item[0].0.range().start;
        if !(has_first_dash && keys.is_empty()) {
            margin(text, start).filter(|margin| margin.len() == dash_column + 2)?;
            edits.push((Span::new(start - 2, start - 1), "-".to_owned()));
        } else if !text[..start].ends_with("- ") {
            return None;
        }
        keys.push(names);
    }
    Some(Items { keys, edits })
}
