//! The pipeline: text, objects, findings on each object, findings on the bundle, report.

use std::collections::HashSet;

use kubefit_api::Release;

use crate::apply::Inventory;
use crate::bundle::{Bundle, FileId};
use crate::custom::{Catalog, Definitions};
use crate::diagnostic::Locator;
use crate::finding::Finding;
use crate::inspection::inspect;
use crate::options::Settings;
use crate::target::Target;
use crate::{Diagnostic, File, Level, Options, OptionsError, Report, Severity, Summary, apply, parallel, reading};

/// Checks any number of inputs with the same options, which it reads once.
pub struct Checker {
    pub(crate) settings: Settings,
    installed_files: Vec<File>,
    installed: Bundle,
    installed_catalog: Catalog,
}

impl Checker {
    pub fn new(options: Options) -> Result<Self, OptionsError> {
        let settings = Settings::new(&options)?;
        let target = Target::new(&settings, Release::NEWEST);
        let installed = reading::read(&options.installed, FileId::Installed, &target);
        let installed_catalog = Catalog::new(&installed.objects);
        Ok(Self { settings, installed_files: options.installed, installed, installed_catalog })
    }

    /// What will happen when these files are applied, in this order.
    pub fn check(&self, files: &[File]) -> Report {
        let bundle = self.read(files);
        self.report(files, &bundle, self.findings(files, &bundle))
    }

    pub(crate) fn target(&self) -> Target<'_> {
        Target::new(&self.settings, self.settings.release)
    }

    pub(crate) fn read(&self, files: &[File]) -> Bundle {
        reading::read(files, FileId::Input, &self.target())
    }

    pub(crate) fn findings(&self, files: &[File], bundle: &Bundle) -> Vec<Finding> {
        let catalog = Catalog::new(&bundle.objects);
        let definitions = self.definitions(bundle, &catalog);
        let inspected = parallel::map(&bundle.objects, |_, object| inspect(object, &self.target(), &definitions));
        let mut findings = bundle.findings_with(inspected);
        let refused = self.refused(bundle, &findings);
        findings.append(&mut apply::simulate(&self.inventory(files, bundle), &refused, &self.target()));
        findings
    }

    /// `catalog` is the bundle's.
    pub(crate) fn definitions<'a>(&'a self, bundle: &'a Bundle, catalog: &'a Catalog) -> Definitions<'a> {
        Definitions::new((&bundle.objects, catalog), (&self.installed.objects, &self.installed_catalog))
    }

    pub(crate) fn inventory<'a>(&'a self, files: &'a [File], bundle: &'a Bundle) -> Inventory<'a> {
        Inventory::new(files, &bundle.objects, &self.installed.objects, self.settings.default_namespace())
    }

    /// For each object, whether one of the findings keeps it out of the cluster.
    pub(crate) fn refused(&self, bundle: &Bundle, findings: &[Finding]) -> Vec<bool> {
        let mut refused = vec![false; bundle.objects.len()];
        for index in findings.iter().filter(|finding| self.settings.refuses(finding)).flat_map(|error| error.object) {
            refused[index] = true;
        }
        refused
    }

    pub(crate) fn report(&self, files: &[File], bundle: &Bundle, mut findings: Vec<Finding>) -> Report {
        findings.retain_mut(|finding| self.severity_of(finding).map(|severity| finding.severity = severity).is_some());
        findings.sort_by_key(|finding| (finding.place.file, finding.place.span.start));
        let count = |severity| findings.iter().filter(|finding| finding.severity == severity).count();
        let refused: HashSet<_> =
            findings.iter().filter(|finding| finding.is_error()).flat_map(|error| error.object).collect();
        let summary = Summary {
            objects: bundle.objects.len(),
            refused: refused.len(),
            errors: count(Severity::Error),
            warnings: count(Severity::Warning),
            notes: count(Severity::Note),
        };
        Report {
            kubernetes: self.settings.release.to_string(),
            diagnostics: self.locate(files, bundle, findings),
            summary,
        }
    }

    pub(crate) fn locate(&self, files: &[File], bundle: &Bundle, findings: Vec<Finding>) -> Vec<Diagnostic> {
        let locator = Locator::new(files, &self.installed_files);
        findings.into_iter().map(|finding| locator.diagnostic(finding, &bundle.objects)).collect()
    }

    /// A finding's severity at the level that the user chose for its rule. None if the rule is off.
    pub(crate) fn severity_of(&self, finding: &Finding) -> Option<Severity> {
        match self.settings.levels.get(finding.rule.name) {
            None => Some(finding.severity),
            Some(Level::Off) => None,
            Some(Level::Note) => Some(Severity::Note),
            Some(Level::Warning) => Some(Severity::Warning),
            Some(Level::Error) => Some(Severity::Error),
        }
    }
}
