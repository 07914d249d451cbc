//! The pipeline: text, objects, findings on each object, findings on the bundle, report.

use std::collections::HashSet;

use kubefit_api::Release;

use crate::bundle::{Bundle, FileId};
use crate::custom::{Catalog, Definitions};
use crate::diagnostic::Locator;
use crate::finding::Finding;
use crate::inspection::inspect;
use crate::options::Settings;
use crate::target::Target;
use crate::{File, Level, Options, OptionsError, Report, Severity, Summary, apply, parallel, reading};

/// Checks any number of inputs with the same options, which it reads once.
pub struct Checker {
    pub(crate) settings: Settings,
    installed_files: Vec<File>,
    pub(crate) installed: Bundle,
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
        let bundle = reading::read(files, FileId::Input, &self.target());
        let findings = self.findings(&bundle, self.settings.release);
        self.report(files, &bundle, findings)
    }

    pub(crate) fn target(&self) -> Target<'_> {
        Target::new(&self.settings, self.settings.release)
    }

    pub(crate) fn findings(&self, bundle: &Bundle, release: Release) -> Vec<Finding> {
        let catalog = Catalog::new(&bundle.objects);
        let definitions =
            Definitions::new((&bundle.objects, &catalog), (&self.installed.objects, &self.installed_catalog));
        let mut findings = bundle.findings.clone();
        let inspected = parallel::map(&bundle.objects, |_, object| {
            inspect(object, &Target::new(&self.settings, release), &definitions)
        });
        for (index, found) in inspected.into_iter().enumerate() {
            findings.extend(found.into_iter().map(|finding| Finding { object: Some(index), ..finding }));
        }
        let target = Target::new(&self.settings, release);
        findings.append(&mut apply::simulate(bundle, &findings, &self.installed, &target));
        findings
    }

    pub(crate) fn report(&self, files: &[File], bundle: &Bundle, mut findings: Vec<Finding>) -> Report {
        findings.retain_mut(|finding| self.apply_level(finding));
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
        let locator = Locator::new(files, &self.installed_files);
        let diagnostics = findings.into_iter().map(|finding| locator.diagnostic(finding, &bundle.objects)).collect();
        Report { kubernetes: self.settings.release.to_string(), diagnostics, summary }
    }

    /// Gives a finding the level that the user chose for its rule. False if the rule is off.
    pub(crate) fn apply_level(&self, finding: &mut Finding) -> bool {
        finding.severity = match self.settings.levels.get(finding.rule.name) {
            None => finding.severity,
            Some(Level::Off) => return false,
            Some(Level::Note) => Severity::Note,
            Some(Level::Warning) => Severity::Warning,
            Some(Level::Error) => Severity::Error,
        };
        true
    }
}
