//! Characters from word processors and web pages that look like YAML's own, but are ordinary text.

use kubefit_model::{Edits, Finding, Object, edit, rule};
use kubefit_yaml::{Node, Style};

use super::FileReader;

rule! {
    /// Curly quotes or a non-breaking space stand where YAML's own quotes or an ordinary space were meant.
    ///
    /// To YAML they are text, so they become part of the key or the value. They usually come with text copied from
    /// a web page or a document.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data:
    ///   port: “8080”
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data:
    ///   port: "8080"
    ///   hint: the “admin” port
    /// ```
    pub(super) CHARACTER_LOOKALIKE = "character-lookalike", Warning
}

const CURLY_QUOTES: [char; 6] = ['“', '”', '„', '‘', '’', '‚'];
const NON_BREAKING_SPACE: char = '\u{a0}';

impl FileReader<'_> {
    /// Looks through the objects from `first_object` on.
    pub(super) fn report_lookalikes(&mut self, first_object: usize) {
        let first_finding = self.findings.len();
        for (index, object) in self.objects.iter().enumerate().skip(first_object) {
            let mut pending = vec![object.root()];
            while let Some(node) = pending.pop().filter(|_| !self.is_full()) {
                pending.extend(
                    node.items()
                        .chain(node.entries().flat_map(|entry| [entry.key, entry.value])),
                );
                if let Some((message, help)) = lookalike(node) {
                    let mut finding = Finding::on(&CHARACTER_LOOKALIKE, object, node, message);
                    finding.help(help).object = Some(index);
                    let title =
                        "remove the look-alike characters: check that they are not meant as text";
                    finding.guess(
                        title,
                        without_lookalikes(self.findings.len() - first_finding, object, node),
                    );
                    self.findings.push(finding);
                }
            }
        }
    }
}

fn lookalike(node: Node<'_>) -> Option<(&'static str, &'static str)> {
    let text = node.as_str().filter(|_| node.style() == Style::Plain)?;
    if is_in_curly_quotes(text) {
        Some((
            "curly quotes are not quotes to YAML, so they are stored as part of the text",
            "replace them with straight quotes",
        ))
    } else if text.starts_with(NON_BREAKING_SPACE) || text.ends_with(NON_BREAKING_SPACE) {
        Some((
            "a non-breaking space is no space to YAML, so it is stored as part of the text",
            "replace it with an ordinary space",
        ))
    } else {
        None
    }
}

fn without_lookalikes(earlier: usize, object: &Object, node: Node<'_>) -> Edits {
    let mut text = node
        .as_str()?
        .trim_matches([NON_BREAKING_SPACE, ' '])
        .chars();
    if is_in_curly_quotes(text.as_str()) {
        text.next().and(text.next_back());
    }
    // A key that is indented with such spaces belongs somewhere else.
    let is_key = node
        .holder()
        .is_some_and(|entry| entry.key.id() == node.id());
    (!is_key).then(|| {
        edit::respell_after(earlier, object, node, &|editor, node| {
            editor.replace(node, text.as_str())
        })
    })?
}

/// Prose such as `“a” or “b”` does not count.
fn is_in_curly_quotes(text: &str) -> bool {
    let is_closer =
        |character| CURLY_QUOTES.contains(&character) || matches!(character, '"' | '\'');
    let inner = text
        .strip_prefix(CURLY_QUOTES)
        .and_then(|rest| rest.strip_suffix(is_closer));
    inner.is_some_and(|inner| !inner.contains(['“', '”', '‘']))
}
