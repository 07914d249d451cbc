//! Recognises the values of rendered Secrets in their sources, which need not look like Secrets themselves.

use kubefit::{File, Secrets};

pub struct RenderedSecrets<'a>(Vec<Secrets<'a>>);

impl<'a> RenderedSecrets<'a> {
    pub fn new(documents: impl IntoIterator<Item = &'a File>) -> Self {
        let is_secret = |text: &&str| {
            let mut kinds = text.lines().filter(|line| line.starts_with("kind"));
            kinds.any(|kind| kind.contains("Secret"))
        };
        let texts = documents.into_iter().flat_map(|it| it.text.split("\n---"));
        Self(texts.filter(is_secret).map(Secrets::new).collect())
    }

    /// Whether some lines of a source may show one of their values.
    pub fn show_in(&self, lines: &str) -> bool {
        // A generator's literal may be too short to be recognised by its value.
        let has_literals = !self.0.is_empty() && lines.contains("literals");
        has_literals || self.0.iter().any(|secret| secret.appear_in(lines))
    }
}
