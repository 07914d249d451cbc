//! The keys and list items that a Go template spells out, as far as its indentation shows them.

use kubefit_yaml::Span;

/// Stands for each byte of an action, which may print anything or nothing.
const ACTION: char = '\0';

/// A line that has a key, or an item that is a scalar.
pub(super) struct Line<'a> {
    /// None for an item.
    pub key: Option<(&'a str, Span)>,
    /// What follows, without its comment. It may be empty.
    pub value: Span,
    /// Whether an action stands in the value.
    pub is_computed: bool,
    /// The keys that it is indented under. None for one that an action prints.
    pub parents: Vec<Option<&'a str>>,
    /// It is in a named template, so it may be printed anywhere, and its parents are only the innermost.
    pub is_included: bool,
}

pub(super) fn outline(text: &str) -> Vec<Line<'_>> {
    let (masked, definitions) = mask_actions(text);
    let mut lines = Vec::new();
    // Each has the column of its key.
    let mut parents: Vec<(usize, Option<&str>)> = Vec::new();
    let (mut start, mut definition) = (0, None);
    for line in masked.split_inclusive('\n') {
        let line_start = start;
        start += line.len();
        let content = line.trim_start_matches([' ', '\t', '\u{feff}']);
        let mut body = content;
        while let Some(rest) = body.strip_prefix("- ") {
            body = rest.trim_start_matches(' ');
        }
        let (column, is_item) = (line.len() - body.len(), body.len() < content.len());
        let at = line_start + column;
        let body = without_comment(body);
        let inside = definitions.iter().position(|it| it.range().contains(&at));
        if std::mem::replace(&mut definition, inside) != inside || content.starts_with("---") {
            parents.clear();
        }
        let colon = body.find(": ").or(body.strip_suffix(':').map(str::len));
        let colon = colon
            .or(body.find(":\0"))
            .filter(|colon| is_key(&body[..*colon]));
        if colon.is_none() && !is_item {
            continue;
        }
        parents.retain(|(other, _)| *other < column);
        let key = colon.and_then(|colon| {
            // An action before a key, such as an `if`, mostly prints nothing.
            let name = body[..colon].trim_start_matches([ACTION, ' ']);
            let span = Span::new(at + colon - name.len(), at + colon);
            let is_literal = !name.is_empty() && !name.contains(ACTION);
            is_literal.then(|| (text[span.range()].trim_matches(['"', '\'']), span))
        });
        let value = body[colon.map_or(0, |colon| colon + 1)..].trim_start_matches(' ');
        if key.is_some() || colon.is_none() {
            lines.push(Line {
                key,
                value: Span::new(at + body.len() - value.len(), at + body.len()),
                is_computed: value.contains(ACTION),
                parents: parents.iter().map(|(_, name)| *name).collect(),
                is_included: inside.is_some(),
            });
        }
        if colon.is_some() {
            parents.push((column, key.map(|(name, _)| name)));
        }
    }
    lines
}

/// Whether the text before a colon is a key, and not the start of a string or of a map in braces.
fn is_key(text: &str) -> bool {
    let is_quoted = |quote| text.len() > 1 && text.starts_with(quote) && text.ends_with(quote);
    is_quoted('"') || is_quoted('\'') || !text.starts_with(['"', '\'', '{', '['])
}

fn without_comment(line: &str) -> &str {
    let is_comment = |at: &usize| {
        let before = &line[..*at];
        let is_in_string = before.matches(['"', '\'']).count() % 2 == 1;
        (before.is_empty() || before.ends_with(' ')) && !is_in_string
    };
    let comment = line.match_indices('#').map(|(at, _)| at).find(is_comment);
    line[..comment.unwrap_or(line.len())].trim_end()
}

/// The text with its actions masked, byte for byte, and the spans of its named templates.
fn mask_actions(text: &str) -> (String, Vec<Span>) {
    let (mut masked, mut definitions) = (String::with_capacity(text.len()), Vec::new());
    // For each block that is open, where it starts if it is a named template.
    let mut blocks = Vec::new();
    while let Some(before) = text[masked.len()..].find("{{") {
        let start = masked.len() + before;
        masked.push_str(&text[masked.len()..start]);
        let inner = text[start + 2..].trim_start_matches(['-', ' ', '\t', '\r', '\n']);
        let comment = inner.starts_with("/*").then(|| inner.find("*/")).flatten();
        let searched = text.len() - inner.len() + comment.unwrap_or(0);
        let end = text[searched..]
            .find("}}")
            .map_or(text.len(), |at| searched + at + 2);
        match inner.split(|it: char| !it.is_ascii_alphabetic()).next() {
            Some("define") => blocks.push(Some(start)),
            Some("if" | "range" | "with" | "block") => blocks.push(None),
            Some("end") => definitions.extend(blocks.pop().flatten().map(|it| Span::new(it, end))),
            _ => {}
        }
        masked.extend(std::iter::repeat_n(ACTION, end - start));
    }
    masked.push_str(&text[masked.len()..]);
    (masked, definitions)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_keys_and_items_between_actions() {
        let text = "{{/* a: {{ é }}\nb: 1 */}}\nspec:\n  {{- if .x }}\n  ports:\n  - port: {{ .p | default \"a: b\" }} # c\n    \
            {{ .key }}:\n      inner: \"a # b\"\n  {{- end }}\n  args:\n  - --quiet\n\
            {{- define \"labels\" }}\napp: web\n{{- end }}\n";
        let describe = |line: &Line<'_>| {
            let parents: Vec<_> = line.parents.iter().map(|it| it.unwrap_or("?")).collect();
            let key = line.key.map_or("-", |(name, _)| name);
            let place = if line.is_included { "*" } else { "" };
            format!(
                "{place}{}/{key}={}",
                parents.join("."),
                &text[line.value.range()]
            )
        };
        assert_eq!(
            outline(text).iter().map(describe).collect::<Vec<_>>(),
            [
                "/spec=",
                "spec/ports=",
                "spec.ports/port={{ .p | default \"a: b\" }}",
                "spec.ports.?/inner=\"a # b\"",
                "spec/args=",
                "spec.args/-=--quiet",
                "*/app=web",
            ]
        );
    }
}
