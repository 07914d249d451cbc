//! A bundle before it has a checker, and the options that it gets.

use std::rc::Rc;

use kubefit::{Applier, Diagnostic, File, Level, Options, all_rules};
use kubefit_model::ApplierOptions;

use super::Workspace;
use crate::config::{NamedBundle, Project};
use crate::rendering::{Chart, Recipe, Rendering};
use crate::{Completeness, Failure, KnownAs};

/// The rules that hold for a resource as it is written, whatever is later patched into it or put beside it.
const RULES_FOR_UNRENDERED: &[&str] = &[
    "api-deprecated",
    "api-not-enabled",
    "api-removed",
    "api-too-new",
    "bundle-order",
    "bundle-unchecked",
    "character-lookalike",
    "encoding-invalid",
    "field-removed",
    "field-too-new",
    "field-unknown",
    "key-duplicate",
    "kind-rejected",
    "kind-unknown",
    "limit-exceeded",
    "render-failed",
    "separator-missing",
    "syntax-invalid",
    "value-wrong-type",
];

/// The rules that report what a missing part of the bundle may well provide.
const RULES_OF_ABSENCE: &[&str] = &[
    "namespace-missing",
    "pod-dependency-missing",
    "webhook-backend-missing",
];

/// Its fields are those of a [`crate::Bundle`], unless they say otherwise.
pub(crate) struct Draft {
    pub name: String,
    pub known_as: KnownAs,
    pub completeness: Completeness,
    pub files: Vec<File>,
    pub recipe: Option<Recipe>,
    pub rendering: Option<Rendering>,
    pub patches: Vec<File>,
    pub problems: Vec<Diagnostic>,
    pub sources: Vec<File>,
    pub project: Option<Rc<Project>>,
    pub named: Option<NamedBundle>,
    pub declared: Option<Applying>,
    /// It counts unless the user names one.
    pub likely_applier: Option<Applier>,
    /// What other bundles provide.
    pub surroundings: Vec<File>,
    pub previous: Vec<File>,
}

/// What a Flux or Argo CD object says about applying its bundle. It counts over the user's general settings.
#[derive(Clone, Default)]
pub(crate) struct Applying {
    /// None for Helm.
    pub applier: Option<Applier>,
    pub namespace: Option<String>,
    pub options: ApplierOptions,
}

impl Draft {
    pub fn new(name: String, known_as: KnownAs, project: Option<Rc<Project>>) -> Self {
        Self {
            name,
            known_as,
            completeness: Completeness::Whole,
            files: Vec::new(),
            recipe: None,
            rendering: None,
            patches: Vec::new(),
            problems: Vec::new(),
            sources: Vec::new(),
            project,
            named: None,
            declared: None,
            likely_applier: None,
            surroundings: Vec::new(),
            previous: Vec::new(),
        }
    }

    /// Tells a chart about the cluster that it is rendered for.
    pub fn prepare(&mut self, chart: &mut Chart, workspace: &Workspace<'_>) -> Result<(), Failure> {
        self.likely_applier = Some(workspace.renderer().helm());
        let options = self.options(workspace);
        options.validate()?;
        let namespace = options.namespace.clone().filter(|name| !name.is_empty());
        chart.namespace = namespace.or_else(|| workspace.context_namespace(self));
        let checker = workspace.checker_of_cluster(self, options)?;
        (chart.kubernetes, chart.apis) = (checker.release(), checker.apis());
        (chart.unserved_apis, chart.added_apis) = (checker.unserved_apis(), checker.added_apis());
        Ok(())
    }

    pub fn is_applier_stated(&self, workspace: &Workspace<'_>) -> bool {
        workspace.overrides.applier.is_some()
            || self.declared.is_some()
            || self
                .named
                .as_ref()
                .is_some_and(|named| named.applier.is_some())
            || self
                .project
                .as_ref()
                .is_some_and(|project| project.config.names_applier)
    }

    /// All but the files.
    pub fn options(&self, workspace: &Workspace<'_>) -> Options {
        let config = self.project.as_ref().map(|project| &project.config);
        let mut options = config
            .map(|config| config.options.clone())
            .unwrap_or_default();
        if config.is_none_or(|config| !config.names_applier) {
            options.applier = self.likely_applier.unwrap_or_default();
        }
        if let Some(named) = &self.named {
            options.kubernetes = named.kubernetes.clone().or(options.kubernetes);
            options.namespace = named.namespace.clone().or(options.namespace);
            options.applier = named.applier.unwrap_or(options.applier);
        }
        let mut options = workspace.overrides.lay_over(options);
        if let Some(declared) = &self.declared {
            options.applier = declared.applier.or(self.likely_applier).unwrap_or_default();
            // One that is still a variable or a template is not known.
            options.namespace = declared
                .namespace
                .clone()
                .filter(|name| kubefit_api::names::dns_label(name).is_ok());
        }
        options.each_file &= self.rendering.is_none() && self.declared.is_none();
        if self.known_as != KnownAs::Given {
            self.lower_levels(&mut options);
        }
        options
    }

    fn lower_levels(&self, options: &mut Options) {
        let mut lower = |rule: &str, level| {
            options.rules.entry(rule.to_owned()).or_insert(level);
        };
        // A chart may be switched off by default, and nobody asked for a found file by name.
        lower("objects-missing", Level::Off);
        lower("file-not-manifest", Level::Off);
        if self.known_as == KnownAs::Folder {
            lower("template-unrendered", Level::Note);
        }
        let is_unfounded = |rule: &&str| match self.completeness {
            Completeness::Whole => false,
            Completeness::Partial => RULES_OF_ABSENCE.contains(rule),
            Completeness::Unrendered => !RULES_FOR_UNRENDERED.contains(rule),
        };
        if self.completeness != Completeness::Whole {
            let unfounded = all_rules()
                .into_iter()
                .map(|rule| rule.name)
                .filter(is_unfounded);
            options
                .rules
                .extend(unfounded.map(|rule| (rule.to_owned(), Level::Off)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_only_rules_that_exist() {
        for rule in RULES_FOR_UNRENDERED.iter().chain(RULES_OF_ABSENCE) {
            assert!(kubefit::rule_named(rule).is_some(), "{rule}");
        }
    }
}
