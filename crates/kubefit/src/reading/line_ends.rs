//! Files whose lines end as they did on the classic Mac OS.

use kubefit_model::rule;
use kubefit_yaml::Span;

use super::FileReader;
use crate::diagnostic::starts_with_lone_return;

rule! {
    /// The file's lines end in a carriage return alone.
    ///
    /// YAML takes that for a line end, but kubectl looks for `---` only after a line feed, so it applies the first
    /// object and skips the others. git and most other tools show such a file as one line. Save it with LF or CRLF
    /// line ends, as `kubefit fix` does.
    ///
    /// ```yaml bad carriage-returns
    /// apiVersion: v1
    /// kind: Namespace
    /// metadata: {name: shop}
    /// ```
    pub(super) LINE_ENDS_UNUSUAL = "line-ends-unusual", Warning
}

impl FileReader<'_> {
    pub(super) fn report_line_ends(&mut self) {
        let bytes = self.text.as_bytes();
        let returns = || {
            memchr::memchr_iter(b'\r', bytes).filter(|at| starts_with_lone_return(&bytes[*at..]))
        };
        let Some(first) = returns().next() else {
            return;
        };
        if returns().count() <= memchr::memchr_iter(b'\n', bytes).count() {
            return;
        }
        let edits = self.edits(returns().map(|at| (Span::new(at, at + 1), "\n".to_owned())));
        let message = "the lines of this file end in a carriage return alone, after which kubectl sees no `---`";
        self.report(&LINE_ENDS_UNUSUAL, Span::new(0, first), message)
            .help("save it with LF or CRLF line ends")
            .fix("end the lines with line feeds", edits);
    }
}
