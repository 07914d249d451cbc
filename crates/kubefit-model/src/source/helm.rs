//! The `# Source:` comments with which `helm template` names the file behind each document.

use kubefit_yaml::Span;

const HEADER: &str = "# Source: ";

/// The chart's files that one text was rendered from.
pub struct HelmSources<'a> {
    /// Where each document ends, and its path in the chart. It is empty unless Helm wrote the text.
    documents: Vec<(usize, Option<&'a str>)>,
}

impl<'a> HelmSources<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut documents = Vec::new();
        if text.contains(HEADER) {
            let mut end = 0;
            let mut source: Option<&str> = None;
            for document in text.split_inclusive("\n---") {
                end += document.len();
                let own = document.lines().find_map(|line| line.strip_prefix(HEADER));
                // Helm names each document of a template, but prints a file of `crds/` whole, under
                // one comment.
                source = own.or(source.filter(|path| Self::is_in_crds_folder(path)));
                documents.push((end, source));
            }
        }
        Self { documents }
    }

    /// The path in the chart of the file that this part of the text came from.
    pub fn at(&self, span: Span) -> Option<&'a str> {
        let start = span.range().start;
        let index = self.documents.partition_point(|(end, _)| *end < start);
        self.documents.get(index)?.1
    }

    /// Whether a path leads into a chart's `crds/`, which Helm installs ahead of the templates.
    pub fn is_in_crds_folder(path: &str) -> bool {
        let has_folder = |name| path.split(['/', '\\']).any(|folder| folder == name);
        has_folder("crds") && !has_folder("templates")
    }
}
