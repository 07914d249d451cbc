//! The traces of a file that was saved in another encoding than it is read in.

use kubefit_model::{Finding, Object, rule};
use kubefit_yaml::{Node, Span};

use super::FileReader;

rule! {
    /// A key or a value holds bytes that are not valid UTF-8, as `é` is in a file saved as Latin-1 or Windows-1252.
    ///
    /// kubectl puts the replacement character, U+FFFD, in their place, so the cluster stores another text than was
    /// meant. That character counts too, since it shows that an editor has done the same. Where it is really meant,
    /// write it as an escape.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data:
    ///   greeting: caf�
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// data:
    ///   greeting: café
    ///   unknown: "\uFFFD"
    /// ```
    pub(super) ENCODING_INVALID = "encoding-invalid", Warning
}

const REPLACEMENT: char = char::REPLACEMENT_CHARACTER;

impl FileReader<'_> {
    /// Reports the first such place in each object, since saving the file again mends them all.
    pub(super) fn report_invalid_encoding(&mut self) {
        if !self.text.contains("\u{fffd}") {
            return;
        }
        for (index, object) in self.objects.iter().enumerate() {
            let Some((node, span)) = first_replacement(object) else {
                continue;
            };
            let message = "this text is not valid UTF-8, so the cluster stores U+FFFD in place of a character";
            let mut finding = Finding::on(&ENCODING_INVALID, object, node, message);
            finding.place.span = span;
            finding
                .help("save the file as UTF-8, and check that the character is right")
                .object = Some(index);
            self.findings.push(finding);
        }
    }
}

fn first_replacement(object: &Object) -> Option<(Node<'_>, Span)> {
    let mut found = Vec::new();
    let mut pending = vec![object.root()];
    while let Some(node) = pending.pop() {
        pending.extend(
            node.items()
                .chain(node.entries().flat_map(|entry| [entry.key, entry.value])),
        );
        if node.as_str().is_some_and(|text| text.contains(REPLACEMENT))
            && let Some(offset) = node.raw().find(REPLACEMENT)
        {
            let start = node.span().range().start + offset;
            found.push((node, Span::new(start, start + REPLACEMENT.len_utf8())));
        }
    }
    found.into_iter().min_by_key(|(_, span)| span.start)
}
