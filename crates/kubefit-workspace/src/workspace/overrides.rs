//! What a caller lays over every config file.

use kubefit::{Applier, Level, Options};

use crate::{Connection, Patterns};

/// Each replaces a config file's value or list, or single entries of a map. Paths start from the working folder.
#[derive(Clone, Default)]
pub struct Overrides {
    pub config: ConfigChoice,
    pub kubernetes: Option<String>,
    pub namespace: Option<String>,
    pub applier: Option<Applier>,
    pub each_file: Option<bool>,
    pub fresh: Option<bool>,
    /// One of these may be standard input.
    pub installed: Option<Vec<String>>,
    pub schemas: Option<Vec<String>>,
    pub feature_gates: Vec<(String, bool)>,
    pub apis: Option<Vec<String>>,
    pub rules: Vec<(String, Level)>,
    pub skip_paths: Option<Patterns>,
    pub skip_kinds: Option<Vec<String>>,
    pub reject_kinds: Option<Vec<String>>,

    // No config file has the rest, since a repository must not choose them for itself.
    pub previous: Option<Previous>,
    pub cluster: Option<Connection>,
    /// No folder is explored, and nothing is rendered.
    pub plain: bool,
    /// The paths stand for the bundles that they go into.
    pub containing: bool,
    pub standard_input_name: Option<String>,
    pub allows_downloads: bool,
    pub render_seconds: Option<u32>,
}

/// Where the manifests are as they were last applied.
#[derive(Clone)]
pub enum Previous {
    Paths(Vec<String>),
    /// Any name that git has for one.
    Commit(String),
}

/// Which config file governs a file.
#[derive(Clone, Default, PartialEq, Eq)]
pub enum ConfigChoice {
    #[default]
    Nearest,
    Given(String),
    None,
}

impl Overrides {
    /// All but `installed`, which has to be read.
    pub(super) fn lay_over(&self, mut options: Options) -> Options {
        options.feature_gates.extend(self.feature_gates.clone());
        options.rules.extend(self.rules.clone());
        Options {
            // The cluster knows its release better than a config file does.
            kubernetes: (self.kubernetes.clone())
                .or(options.kubernetes.filter(|_| self.cluster.is_none())),
            namespace: self.namespace.clone().or(options.namespace),
            applier: self.applier.unwrap_or(options.applier),
            each_file: self.each_file.unwrap_or(options.each_file),
            fresh: self.fresh.unwrap_or(options.fresh),
            apis: self.apis.clone().unwrap_or(options.apis),
            skip_kinds: self.skip_kinds.clone().unwrap_or(options.skip_kinds),
            reject_kinds: self.reject_kinds.clone().unwrap_or(options.reject_kinds),
            ..options
        }
    }
}
