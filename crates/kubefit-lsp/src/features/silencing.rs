//! The action that silences a finding with a comment.

use kubefit::{BUNDLE_RULES, Diagnostic, File, IgnoreComments};
use kubefit_yaml::{Span, line_break, read_mended};
use lsp_types::{CodeAction, CodeActionKind, Position};

use crate::document::Document;
use crate::session::Session;
use crate::text::{byte_at, to_range};

/// A line inside a longer text cannot take a comment, so the lines that it lies under are tried, up to so many.
const MOST_TRIED: usize = 4;

impl Session<'_> {
    pub fn silence(&self, document: &Document, finding: &Diagnostic) -> Option<CodeAction> {
        let (text, rule) = (&*document.text, finding.rule.as_str());
        let is_json = document.path.ends_with(".json") || text.trim_start().starts_with("{\n");
        if is_json || rule == "syntax-invalid" || BUNDLE_RULES.iter().any(|it| it.name == rule) {
            return None;
        }
        let place = to_range(finding.range).start;
        let (offset, mut start) = (
            byte_at(text, place),
            byte_at(text, Position::new(place.line, 0)),
        );
        for _ in 0..MOST_TRIED {
            start = start.max(text.len() - text.trim_start_matches('\u{feff}').len());
            let line = text[start..].lines().next()?;
            let indent = &line[..indent_of(line)];
            let comment = format!(
                "{indent}# kubefit-ignore: {rule}{}",
                line_break(text, start)
            );
            let new = format!("{}{comment}{}", &text[..start], &text[start..]);
            let moved = Span::new(offset + comment.len(), offset + comment.len() + 1);
            // A template's action may eat the line break before it, and would then go on with the comment.
            if !line.trim_start().starts_with("{{")
                && IgnoreComments::new(&new).silence(rule, moved)
                && mean_the_same(text, &new)
            {
                return Some(CodeAction {
                    title: format!("Silence `{rule}` here"),
                    kind: Some(CodeActionKind::QUICKFIX),
                    diagnostics: Some(vec![self.diagnostic(finding)]),
                    edit: Some(self.workspace_edit(
                        [(&document.file(), &File::new(&document.path, new))].into_iter(),
                    )),
                    ..CodeAction::default()
                });
            }
            for above in text[..start].split_inclusive('\n').rev() {
                start -= above.len();
                if !above.trim().is_empty() && indent_of(above) < indent.len() {
                    break;
                }
            }
        }
        None
    }
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn mean_the_same(old: &str, new: &str) -> bool {
    let [old, new] = [old, new].map(read_mended);
    old.len() == new.len()
        && old
            .iter()
            .zip(&new)
            .all(|(old, new)| match (&old.tree, &new.tree) {
                (Ok(old), Ok(new)) => old.root().equals(new.root()),
                (old, new) => old.is_err() && new.is_err(),
            })
}
