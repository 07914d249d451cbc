//! Blanks what keeps a document from being read. All else stays at its offset.

use std::sync::Arc;

use crate::{Document, Latest, Tree, read};

/// As [`read`], but a broken document loses its unsound lines, and if that is not enough, all from its first fault on.
pub fn read_mended(text: &str) -> Vec<Document> {
    let mut source: Arc<str> = text.into();
    let mut documents = read(&source, &Latest);
    for is_last_resort in [false, true] {
        let (mut mended, mut done) = (String::new(), 0);
        for document in &documents {
            let (Err(error), span) = (&document.tree, document.span.range()) else {
                continue;
            };
            let Some(broken) = source.get(span.clone()).filter(|_| span.start >= done) else {
                continue;
            };
            mended += &source[done..span.start];
            let fault = error.span.range().start.saturating_sub(span.start);
            let mut end = 0;
            for line in broken.split_inclusive('\n') {
                end += line.len();
                let kept = match is_last_resort {
                    false => sound_length(line),
                    true if end <= fault => line.len(),
                    true => 0,
                };
                push_cut(&mut mended, line, kept);
            }
            done = span.end;
        }
        if mended.is_empty() {
            break;
        }
        source = (mended + &source[done..]).into();
        documents = read(&source, &Latest);
    }
    documents
}

/// The first document of a text, if it can be read.
pub(super) fn parse(text: &str) -> Option<Tree> {
    read(&text.into(), &Latest).into_iter().next()?.tree.ok()
}

/// Adds a line, with spaces in place of all but its first bytes.
pub(super) fn push_cut(text: &mut String, line: &str, kept: usize) {
    text.push_str(&line[..kept]);
    let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
    text.extend(line[kept..].bytes().map(blank));
}

/// How much of a line can stand by itself: all of it, its dashes and its key, or only its dashes.
pub(super) fn sound_length(line: &str) -> usize {
    let content = after_dashes(line);
    let start = line.len() - content.len();
    let is_plain = !content.contains(['{', '[', '"', '\'', '*', '&', '\t']);
    let key = content.split_once(':').filter(|(key, rest)| {
        !key.is_empty()
            && key.chars().all(is_in_word)
            && rest.chars().next().is_none_or(char::is_whitespace)
    });
    let is_collection = |tree: Tree| tree.root().is_map() || tree.root().is_list();
    let is_sound = match key {
        _ if content.contains("{{") => false,
        Some((_, rest)) if is_plain && !rest.contains(':') => true,
        _ => parse(line).is_some_and(is_collection),
    };
    match key {
        _ if is_sound => line.len(),
        Some((key, _)) => start + key.len() + 1,
        None => start,
    }
}

/// A line without its indentation and the dashes of its list items.
pub(super) fn after_dashes(line: &str) -> &str {
    let mut rest = line.trim_start_matches([' ', '\u{feff}']);
    while let Some(item) = rest.strip_prefix("- ") {
        rest = item.trim_start_matches(' ');
    }
    rest
}

pub(super) fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '-' | '_' | '.' | '/')
}
