//! The pipeline: text, objects, findings on each object, findings on the bundle, report.

mod custom_kinds;
pub(crate) mod inspection;
mod installed;
mod live;
mod options;
mod outcomes;
mod patches;
mod separately;
mod snapshot;
mod versions;

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use foldhash::HashSet;
use kubefit_apply::{InstalledIndex, Inventory};
use kubefit_model::{
    Bundle, File, FileId, Finding, LIMIT_EXCEEDED, Level, MOST_FINDINGS, Object, Settings,
    Severity, Sort, Target, parallel,
};
use kubefit_server::{Catalog, Definitions, SchemaFiles, hold};

use self::inspection::inspect;
use self::installed::Installed;
use crate::diagnostic::Locator;
use crate::secrets::Guard;
use crate::{Diagnostic, Report, Summary, reading, rules};

pub use self::custom_kinds::CustomKind;
pub use self::installed::Readings;
pub use self::live::{ObjectKey, Wanted};
pub use self::options::{Options, OptionsError};
pub use self::outcomes::{Break, Move, Reason, ReleaseOutcome};
pub(crate) use self::snapshot::CLUSTER_UNCHECKED;
pub use self::versions::{Coverage, Scope, Sighting, Survey};

/// Checks any number of inputs with the same options, which it reads once.
#[derive(Clone)]
pub struct Checker {
    pub(crate) settings: Settings,
    installed: Arc<Installed>,
    schemas: Arc<SchemaFiles>,
    /// See [`Checker::unaware_of`].
    unseen: Arc<Vec<ObjectKey>>,
    /// See [`Checker::sparing_secrets`].
    spares_secrets: bool,
}

impl Checker {
    pub fn new(options: Options) -> Result<Self, OptionsError> {
        Self::sharing(options, &Readings::default())
    }

    /// As [`Checker::new`], for one of many checkers that have some installed files in common.
    pub fn sharing(options: Options, readings: &Readings) -> Result<Self, OptionsError> {
        let mut settings = options.settings()?;
        // The cluster has what was applied before, so both are read alike. What is installed comes last, and wins.
        let files = [options.previous, options.installed].concat();
        let installed = Installed::read(files, &settings, readings)?;
        if let Some(snapshot) = installed.snapshot() {
            snapshot.complete(&mut settings, options.kubernetes.is_some());
        }
        Ok(Self {
            settings,
            installed: Arc::new(installed),
            schemas: Arc::new(custom_kinds::schema_files(options.schemas)?),
            unseen: Arc::default(),
            spares_secrets: false,
        })
    }

    /// This checker, with what a Flux Kustomization or an Argo CD Application tells the applier.
    pub fn with_applier_options(mut self, options: kubefit_model::ApplierOptions) -> Self {
        self.settings.applier_options = options;
        self
    }

    /// This checker, but without the repairs whose diff would show a Secret's value.
    pub fn sparing_secrets(&self) -> Self {
        Self {
            spares_secrets: true,
            ..self.clone()
        }
    }

    /// What will happen when these files are applied, in this order.
    pub fn check(&self, files: &[File]) -> Report {
        let bundle = self.read(files);
        self.report(files, &bundle, self.findings(files, &bundle))
    }

    /// Each object as the server would hold it, valid or not: decoded, in canonical form and with its defaults.
    pub fn hold(&self, files: &[File]) -> Vec<Object> {
        let bundle = self.read(files);
        let catalog = Catalog::new(&bundle.objects);
        let (target, definitions) = (self.target(), self.definitions(&bundle, &catalog));
        bundle
            .objects
            .iter()
            .map(|object| hold(object, &target, &definitions))
            .collect()
    }

    /// The names of the installed files from which at least one object was read.
    pub fn installed_files_with_objects(&self) -> HashSet<&str> {
        let Installed { files, bundle, .. } = &*self.installed;
        let name = |id| match id {
            FileId::Installed(index) => Some(files[index].name.as_str()),
            _ => None,
        };
        bundle
            .objects
            .iter()
            .filter_map(|object| name(object.file))
            .collect()
    }

    pub(crate) fn installed_objects(&self) -> &[Object] {
        &self.installed.bundle.objects
    }

    pub(crate) fn target(&self) -> Target<'_> {
        Target::new(&self.settings, self.settings.release)
    }

    pub(crate) fn read(&self, files: &[File]) -> Bundle {
        reading::read(files, FileId::Input, &self.target())
    }

    /// This checker, with what one input silences added to its settings.
    pub(crate) fn for_input(&self, files: &[File], bundle: &Bundle) -> Cow<'_, Self> {
        let mut checker = Cow::Borrowed(self);
        let silences = rules::silences(files, bundle, &self.settings);
        if !silences.is_empty() {
            checker.to_mut().settings.silences = silences;
        }
        checker
    }

    /// All that is not silenced.
    pub(crate) fn findings(&self, files: &[File], bundle: &Bundle) -> Vec<Finding> {
        let mut findings = self.findings_over(&self.installed_index(), files, bundle);
        findings.extend(self.installed.notes());
        findings
    }

    /// Those on the input.
    fn findings_over(
        &self,
        installed: &InstalledIndex<'_>,
        files: &[File],
        bundle: &Bundle,
    ) -> Vec<Finding> {
        let catalog = self.catalog_over(installed, files, bundle);
        let definitions = self.definitions(bundle, &catalog);
        let inventory = LazyLock::new(|| {
            Inventory::new(
                files,
                &bundle.objects,
                installed,
                &definitions,
                &self.settings,
            )
        });
        // On an empty cluster no object updates another, so the two jobs need not wait for each other.
        let existing = |id| {
            (!self.installed.files.is_empty())
                .then(|| inventory.existing(id))
                .flatten()
        };
        let checker = self.for_input(files, bundle);
        let inspect_all = || {
            let inspect = |id, object| {
                checker.wanted(inspect(
                    object,
                    existing(id),
                    &checker.target(),
                    &definitions,
                ))
            };
            let inspected = parallel::map_within(
                &bundle.objects,
                bundle.room_for_findings(),
                inspect,
                Vec::len,
            );
            bundle.findings_with(inspected)
        };
        let simulate =
            |refused: &[bool]| kubefit_apply::simulate(&inventory, refused, &checker.target());
        // Mostly no object fails on its own. So the simulation, which is one thread's work, starts on that guess.
        let guess = vec![false; bundle.objects.len()];
        let (mut findings, early) = parallel::join(bundle.objects.len(), inspect_all, || {
            parallel::HAS_THREADS.then(|| simulate(&guess))
        });
        let refused = checker.refused(bundle, &findings);
        findings.extend(
            early
                .filter(|_| refused == guess)
                .unwrap_or_else(|| simulate(&refused)),
        );
        let silences = &checker.settings.silences;
        findings.extend_from_slice(&silences.findings);
        findings.extend(self.notes_on_unseen(&inventory));
        findings.extend(rules::rejected_objects(bundle, &self.settings));
        findings.retain(|finding| !silences.cover(finding));
        if self.spares_secrets {
            let guard = self.guard(files);
            for finding in &mut findings {
                finding
                    .repair
                    .take_if(|repair| guard.hides_lines_of(repair));
            }
        }
        findings
    }

    /// Without those that are off or silenced, which should not count towards the limit.
    pub(crate) fn wanted(&self, mut findings: Vec<Finding>) -> Vec<Finding> {
        findings.retain(|finding| self.severity_of(finding).is_some());
        findings
    }

    /// The input's CRDs, less those that the applier does not put in the place of an installed one.
    pub(crate) fn catalog(&self, files: &[File], bundle: &Bundle) -> Catalog {
        self.catalog_over(&self.installed_index(), files, bundle)
    }

    fn catalog_over(
        &self,
        installed: &InstalledIndex<'_>,
        files: &[File],
        bundle: &Bundle,
    ) -> Catalog {
        let catalog = Catalog::new(&bundle.objects);
        if self.installed.files.is_empty() || !self.settings.applier.profile().installs_chart {
            return catalog;
        }
        let definitions = self.definitions(bundle, &catalog);
        let inventory = Inventory::new(
            files,
            &bundle.objects,
            installed,
            &definitions,
            &self.settings,
        );
        Catalog::without(&bundle.objects, |id| inventory.is_overruled(id))
    }

    /// `catalog` is the bundle's.
    pub(crate) fn definitions<'a>(
        &'a self,
        bundle: &'a Bundle,
        catalog: &'a Catalog,
    ) -> Definitions<'a> {
        Definitions::new(
            (&bundle.objects, catalog),
            (&self.installed.bundle.objects, &self.installed.catalog),
        )
        .with_schema_files(&self.schemas)
    }

    pub(crate) fn inventory<'a>(
        &'a self,
        files: &'a [File],
        bundle: &'a Bundle,
        definitions: &'a Definitions<'a>,
    ) -> Inventory<'a> {
        Inventory::new(
            files,
            &bundle.objects,
            &self.installed_index(),
            definitions,
            &self.settings,
        )
    }

    fn installed_index(&self) -> InstalledIndex<'_> {
        InstalledIndex::new(&self.installed.bundle.objects, &self.settings)
    }

    /// For each object, whether one of the findings keeps it out of the cluster.
    pub(crate) fn refused(&self, bundle: &Bundle, findings: &[Finding]) -> Vec<bool> {
        let mut refused = vec![false; bundle.objects.len()];
        for index in findings
            .iter()
            .filter(|finding| self.settings.refuses(finding))
            .flat_map(|error| error.object)
        {
            refused[index] = true;
        }
        refused
    }

    pub(crate) fn report(
        &self,
        files: &[File],
        bundle: &Bundle,
        mut findings: Vec<Finding>,
    ) -> Report {
        let summary = self.sum_up(bundle, &mut findings);
        Report {
            kubernetes: self.settings.release.to_string(),
            diagnostics: self.locate(files, bundle, findings),
            summary,
        }
    }

    /// Brings the findings to their levels, their limit and their order, and counts them.
    fn sum_up(&self, bundle: &Bundle, findings: &mut Vec<Finding>) -> Summary {
        let unchecked = self.count_unchecked(bundle, findings);
        findings.retain_mut(|finding| {
            self.severity_of(finding)
                .map(|severity| finding.severity = severity)
                .is_some()
        });
        keep_within_limit(findings);
        findings.sort_on(|finding| (finding.place.file, finding.place.span.start));
        let count = |severity| {
            findings
                .iter()
                .filter(|finding| finding.severity == severity)
                .count()
        };
        let refused: HashSet<_> = findings
            .iter()
            .filter(|finding| finding.is_error())
            .flat_map(|error| error.object)
            .collect();
        Summary {
            objects: bundle.objects.len(),
            refused: refused.len(),
            skipped: bundle
                .objects
                .iter()
                .filter(|object| self.settings.skips(object))
                .count(),
            unchecked,
            errors: count(Severity::Error),
            warnings: count(Severity::Warning),
            notes: count(Severity::Note),
            ..Summary::default()
        }
    }

    /// The objects that have a note, or whose kind has no schema. One finding stands for all objects of such a kind.
    fn count_unchecked(&self, bundle: &Bundle, findings: &[Finding]) -> usize {
        let notes = findings
            .iter()
            .filter(|finding| finding.severity == Severity::Note);
        let noted: HashSet<_> = notes.flat_map(|note| note.object).collect();
        let catalog = Catalog::new(&bundle.objects);
        let definitions = self.definitions(bundle, &catalog);
        let is_unchecked = |(index, object): &(usize, &Object)| {
            let has_schema = object.built_in.is_some()
                || definitions.find(object.group(), object.kind()).is_some()
                || definitions.describe(object);
            (noted.contains(index) || !has_schema) && !self.settings.skips(object)
        };
        bundle
            .objects
            .iter()
            .enumerate()
            .filter(is_unchecked)
            .count()
    }

    pub(crate) fn locate(
        &self,
        files: &[File],
        bundle: &Bundle,
        findings: Vec<Finding>,
    ) -> Vec<Diagnostic> {
        // Each share indexes the files that its findings are in, so a few large shares do the least work twice.
        const SHARES: usize = 8;
        const SMALLEST_SHARE: usize = 64;
        let shares: Vec<_> = findings
            .chunks(findings.len().div_ceil(SHARES).max(SMALLEST_SHARE))
            .collect();
        let located = parallel::map(&shares, |_, share| {
            let locator = self.locator(files);
            let locate = |finding: &Finding| locator.diagnostic(finding.clone(), &bundle.objects);
            share.iter().map(locate).collect::<Vec<_>>()
        });
        located.into_iter().flatten().collect()
    }

    pub(crate) fn guard<'a>(&'a self, files: &'a [File]) -> Guard<'a> {
        Guard::new(files, &self.installed.files).passing_over(self.installed.plain_snapshot())
    }

    pub(crate) fn locator<'a>(&'a self, files: &'a [File]) -> Locator<'a> {
        Locator::new(
            files,
            &self.installed.files,
            self.schemas.files(),
            self.guard(files),
        )
    }

    /// A finding's severity at the level that the user chose for its rule. None if it is off or silenced.
    pub(crate) fn severity_of(&self, finding: &Finding) -> Option<Severity> {
        match self.settings.levels.get(finding.rule.name) {
            _ if self.settings.silences.cover(finding) => None,
            None => Some(finding.severity),
            Some(Level::Off) => None,
            Some(Level::Note) => Some(Severity::Note),
            Some(Level::Warning) => Some(Severity::Warning),
            Some(Level::Error) => Some(Severity::Error),
        }
    }
}

/// Of too many findings it keeps the most severe, and one that says that there are more.
fn keep_within_limit(findings: &mut Vec<Finding>) {
    if findings.len() <= MOST_FINDINGS {
        return;
    }
    let is_limit = |finding: &Finding| finding.rule.name == LIMIT_EXCEEDED.name;
    findings.sort_on(|finding| (!is_limit(finding), finding.severity));
    findings.dedup_by(|next, earlier| is_limit(next) && next.message == earlier.message);
    findings.truncate(MOST_FINDINGS + 1);
    if !is_limit(&findings[0]) {
        findings[MOST_FINDINGS] = Finding::too_many(findings[MOST_FINDINGS].place);
    }
}
