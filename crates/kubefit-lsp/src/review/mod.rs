//! The slow half of the server. What goes in and comes out is plain data.

mod definitions;
mod layout;
mod overlay;

use std::hash::{BuildHasher, RandomState};
use std::sync::Mutex;

use foldhash::{HashMap, HashSet};
use kubefit::{Diagnostic, File, Report};
use kubefit_workspace::{
    Bundle, Failure, Host, Input, KnownAs, Overrides, Renderer, Workspace, fix_finding,
};
use serde::{Deserialize, Serialize};

pub(crate) use self::definitions::Crd;
use self::definitions::Scanner;
pub(crate) use self::layout::{Layout, Membership, Role};
use self::overlay::Overlay;
use crate::text::resembles_manifest;

/// These say that a text is not meant to be applied as it is, which is no news to the one who edits it.
pub(crate) const NO_MANIFEST: [&str; 3] = [
    "file-not-manifest",
    "objects-missing",
    "template-unrendered",
];

/// Each save adds to the remembered output. Past this much more than the first review left, it starts afresh.
const SPARE_OUTPUT_BYTES: usize = 64 << 20;

/// Every path in a job and in its outcome is absolute.
#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    pub(crate) root: String,
    /// These stand in for what is on the disk.
    pub(crate) texts: Vec<File>,
    pub(crate) is_trusted: bool,
    pub(crate) task: Task,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Task {
    /// Only the layout, which is quick since nothing is rendered or checked.
    Survey,
    Review,
    Fix(Box<Diagnostic>),
}

#[derive(Serialize, Deserialize)]
pub enum Outcome {
    Surveyed(Layout),
    Reviewed(Layout, Vec<Diagnostic>),
    /// Each changed file before and after.
    Fixed(Vec<(File, File)>),
    /// There is no point in trying again.
    TooLarge,
    Failed(String),
}

/// Does one job after another, and remembers what it can use again.
pub struct Reviewer<'a> {
    host: &'a dyn Host,
    /// By root.
    memories: HashMap<String, Memory<'a>>,
}

#[derive(Default)]
struct Memory<'a> {
    renderer: Option<Renderer<'a>>,
    /// How much the programs printed for the first job, and for all since.
    first_output: Option<usize>,
    all_output: usize,
    hasher: RandomState,
    /// By the fingerprint of all that went into a bundle's check.
    reports: HashMap<u64, Report>,
    scanner: Scanner,
}

impl<'a> Reviewer<'a> {
    pub fn new(host: &'a dyn Host) -> Self {
        Self {
            host,
            memories: HashMap::default(),
        }
    }

    pub fn run(&mut self, job: &Job) -> Outcome {
        let runs_programs = job.is_trusted && !matches!(job.task, Task::Survey);
        let overlay = Overlay::new(self.host, &job.root, &job.texts, runs_programs);
        let memory = self.memories.entry(job.root.clone()).or_default();
        let outcome = Workspace::new(&overlay, Overrides::default()).and_then(|mut workspace| {
            if runs_programs {
                workspace.share_renderings(&mut memory.renderer, self.host);
            }
            memory.work(&workspace, &job.task)
        });
        if runs_programs {
            memory.count_output(overlay.output_bytes());
        }
        match outcome {
            _ if overlay.is_exhausted() => Outcome::TooLarge,
            Ok(outcome) => outcome,
            Err(Failure(message)) => Outcome::Failed(message),
        }
    }
}

impl Memory<'_> {
    fn work(&mut self, workspace: &Workspace<'_>, task: &Task) -> Result<Outcome, Failure> {
        let mut input = workspace.read(&[".".to_owned()], &|_| {})?;
        let mut layout = || Layout::of(workspace, &input.bundles, &mut self.scanner);
        Ok(match task {
            Task::Survey => Outcome::Surveyed(layout()),
            Task::Review => Outcome::Reviewed(
                layout(),
                made_absolute(workspace, self.findings(workspace, &input)),
            ),
            Task::Fix(wanted) => {
                let is_wanted = |it: &Diagnostic| {
                    (&it.rule, it.range.start.line, it.range.start.column)
                        == (
                            &wanted.rule,
                            wanted.range.start.line,
                            wanted.range.start.column,
                        )
                        && workspace.absolute(&it.file) == wanted.file
                };
                let finding = self.findings(workspace, &input).into_iter().find(is_wanted);
                let finding = finding
                    .ok_or_else(|| Failure::new("the whole bundle does not have this finding"))?;
                let mut changes = fix_finding(workspace, &mut input.bundles, &finding)?;
                for file in changes.iter_mut().flat_map(|(old, new)| [old, new]) {
                    file.name = workspace.absolute(&file.name);
                }
                Outcome::Fixed(changes)
            }
        })
    }

    fn findings(&mut self, workspace: &Workspace<'_>, input: &Input) -> Vec<Diagnostic> {
        let schemas = self.fingerprint(&input.schemas);
        let reports = Mutex::new(HashMap::default());
        let check = |bundle: &Bundle| {
            let check = || {
                bundle
                    .checker
                    .check_with_patches(&bundle.files, &bundle.patches)
            };
            // The object that declares a folder of plain files is not among its sources.
            if matches!(bundle.known_as, KnownAs::Flux | KnownAs::ArgoCd) && bundle.recipe.is_none()
            {
                return check();
            }
            let files = [
                &bundle.files,
                &bundle.patches,
                &bundle.sources,
                &bundle.installed,
            ];
            let options = serde_json::to_string(&bundle.options).ok();
            let key = self.hasher.hash_one((
                files.map(|it| self.fingerprint(it)),
                &bundle.name,
                options,
                schemas,
            ));
            let report = self.reports.get(&key).cloned().unwrap_or_else(check);
            reports
                .lock()
                .expect("no holder panics")
                .insert(key, report.clone());
            report
        };
        let mut findings = workspace.report(&input.bundles, check).report.diagnostics;
        self.reports = reports.into_inner().expect("no holder panics");

        // Outside a repository every YAML file of a folder is read, whatever it is for.
        let given = input
            .bundles
            .iter()
            .filter(|it| it.known_as == KnownAs::Given)
            .flat_map(|it| &it.files);
        let foreign: HashSet<_> = given
            .filter(|it| !resembles_manifest(&it.text))
            .map(|it| &it.name)
            .collect();
        findings
            .retain(|it| !NO_MANIFEST.contains(&it.rule.as_str()) && !foreign.contains(&it.file));
        findings
    }

    fn fingerprint(&self, files: &[File]) -> u64 {
        let contents: Vec<_> = files
            .iter()
            .map(|file| (&file.name, fingerprint(&file.text)))
            .collect();
        self.hasher.hash_one(contents)
    }

    fn count_output(&mut self, bytes: usize) {
        self.all_output += bytes;
        if self.all_output > *self.first_output.get_or_insert(bytes) * 2 + SPARE_OUTPUT_BYTES {
            (self.renderer, self.first_output, self.all_output) = (None, None, 0);
        }
    }
}

fn fingerprint(text: &str) -> u64 {
    foldhash::quality::FixedState::default().hash_one(text)
}

fn made_absolute(workspace: &Workspace<'_>, mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    for finding in &mut findings {
        let related = finding.related.iter_mut().map(|it| &mut it.file);
        for name in related.chain([&mut finding.file]) {
            *name = workspace.absolute(name);
        }
    }
    findings
}
