//! The config file.

mod bundles;
mod keys;
mod patterns;
mod project;
#[cfg(test)]
mod tests;

use kubefit::{Options, PositionIndex, Range};
use kubefit_yaml::{Latest, Node, Remark, Span};
use serde::Serialize;

pub use self::bundles::NamedBundle;
pub use self::patterns::Patterns;
pub(crate) use self::project::Project;
use crate::Failure;

/// What a `.kubefit.yaml` says. Its paths start from its own folder.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// Without `installed`, which takes a host to read.
    pub options: Options,
    /// Each path with the place where it is written.
    pub installed: Vec<(String, Range)>,
    /// The folders of JSON Schemas, each with the place where it is written.
    pub schemas: Vec<(String, Range)>,
    pub skip_paths: Patterns,
    /// Without an `applier`, each bundle gets the one that suits it.
    pub names_applier: bool,
    pub bundles: Vec<NamedBundle>,
}

/// The first mistake in a config file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ConfigError {
    pub message: String,
    pub range: Range,
}

impl ConfigError {
    pub(crate) fn in_file(self, name: &str) -> Failure {
        let start = self.range.start;
        Failure(format!(
            "{name}:{}:{}: {}",
            start.line, start.column, self.message
        ))
    }
}

impl Config {
    pub const FILE_NAME: &str = ".kubefit.yaml";

    pub fn parse(text: &str) -> Result<Self, ConfigError> {
        let mut draft = Draft {
            config: Self::default(),
            positions: PositionIndex::new(text),
        };
        match draft.read(text) {
            Ok(()) => Ok(draft.config),
            Err(Mistake(span, message)) => Err(ConfigError {
                message,
                range: draft.positions.range(span),
            }),
        }
    }
}

/// A place in the file, and what is wrong there.
struct Mistake(Span, String);

impl Mistake {
    fn on(node: Node<'_>, message: impl ToString) -> Self {
        Self(node.span(), message.to_string())
    }
}

/// A config, as far as it is read.
struct Draft<'a> {
    config: Config,
    positions: PositionIndex<'a>,
}

impl Draft<'_> {
    fn read(&mut self, text: &str) -> Result<(), Mistake> {
        let mut documents = kubefit_yaml::read(&text.into(), &Latest).into_iter();
        let Some(document) = documents.next() else {
            return Ok(());
        };
        let tree = document.tree.map_err(|error| {
            Mistake(
                error.span,
                format!("{}: {}", error.problem.message(), error.problem.help()),
            )
        })?;
        document.remarks.iter().try_for_each(refuse_loss)?;
        if let Some(second) = documents.next() {
            return Err(Mistake(
                second.span,
                "a config file is one document: remove the `---`".to_owned(),
            ));
        }
        match tree.root() {
            root if root.is_map() || root.is_null() => {
                root.entries().try_for_each(|entry| keys::read(self, entry))
            }
            root => Err(Mistake::on(
                root,
                "expected keys with values, such as `kubernetes: \"1.34\"`",
            )),
        }
    }
}

/// In a manifest kubectl passes over these, but here they would lose a setting.
fn refuse_loss(remark: &Remark) -> Result<(), Mistake> {
    match *remark {
        Remark::DuplicateKey { later, .. } => Err(Mistake(
            later,
            "this key is given twice: keep one".to_owned(),
        )),
        Remark::TextSkipped { skipped, .. } => Err(Mistake(
            skipped,
            "the document ends before this line: check the indentation".to_owned(),
        )),
        _ => Ok(()),
    }
}
