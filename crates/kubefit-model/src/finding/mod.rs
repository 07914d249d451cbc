//! What checks produce. Findings hold byte spans; they become diagnostics at the very end.

mod limit;
mod rule;

use kubefit_api::Kind;
use kubefit_yaml::Node;

pub use self::limit::{LIMIT_EXCEEDED, MOST_FINDINGS};
pub use self::rule::{Rule, Severity, Symptom};
use crate::{Object, Place};

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// The problem and its consequence.
    pub message: String,
    /// The remedy.
    pub help: Option<String>,
    pub place: Place,
    /// An index into the bundle's objects.
    pub object: Option<usize>,
    pub path: Option<String>,
    pub related: Vec<(Place, String)>,
    pub repair: Option<Repair>,
    /// A repair that only the engine can work out, since it has to check the result.
    pub migration: Option<Migration>,
}

/// A rewrite of a whole object that a check asks for, or its part in that of others.
#[derive(Clone, Copy, Debug)]
pub enum Migration {
    /// Moves it to another API version or kind.
    To(&'static Kind),
    /// Its `apiVersion` was changed by hand, and its fields are still those of the earlier version.
    Reshape,
    /// It refers to objects by this version. Its own repair goes along with any migration from there.
    Follow(&'static Kind),
}

/// None where the text is written in a way that cannot be edited, in which case no fix is offered.
pub type Edits = Option<Vec<(Place, String)>>;

/// Text edits that cure a finding.
#[derive(Clone, Debug)]
pub struct Repair {
    pub title: String,
    /// The intent is certain, and behaviour and comments are kept.
    pub safe: bool,
    pub edits: Vec<(Place, String)>,
    /// The values that it takes out of the text, which its title names. `fix` makes no repair that loses any other.
    pub drops: Vec<Place>,
}

impl Finding {
    pub fn new(rule: &'static Rule, place: Place, message: impl Into<String>) -> Self {
        Self {
            rule,
            severity: rule.severity,
            message: message.into(),
            help: None,
            place,
            object: None,
            path: None,
            related: Vec::new(),
            repair: None,
            migration: None,
        }
    }

    /// A finding on one node of an object.
    pub fn on(
        rule: &'static Rule,
        object: &Object,
        node: Node<'_>,
        message: impl Into<String>,
    ) -> Self {
        let path = Some(object.path_of(node)).filter(|path| !path.is_empty());
        Self {
            path,
            ..Self::new(rule, object.place_of(node), message)
        }
    }

    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    pub fn related(&mut self, place: Place, message: impl Into<String>) -> &mut Self {
        self.related.push((place, message.into()));
        self
    }

    pub fn severity(&mut self, severity: Severity) -> &mut Self {
        self.severity = severity;
        self
    }

    /// Offers a repair whose intent is certain. The title is an imperative, such as "quote the value".
    pub fn fix(&mut self, title: impl Into<String>, edits: Edits) -> &mut Self {
        self.repair = edits.map(|edits| Repair {
            title: title.into(),
            safe: true,
            edits,
            drops: Vec::new(),
        });
        self
    }

    /// Offers a repair that has to guess. The title says what it does, and then what to verify.
    pub fn guess(&mut self, title: impl Into<String>, edits: Edits) -> &mut Self {
        self.repair = edits.map(|edits| Repair {
            title: title.into(),
            safe: false,
            edits,
            drops: Vec::new(),
        });
        self
    }

    /// Says why there is no fix, where the user would expect one.
    pub fn no_fix(&mut self, reason: &str) -> &mut Self {
        let remedy = self.help.take().map(|help| help + "; ").unwrap_or_default();
        self.repair = None;
        self.help(format!(
            "{remedy}this is not fixed for you, because {reason}"
        ))
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
