//! Repairs the sources of kustomizations and charts, and proves each edit by rendering again.
//!
//! Rendered text is never edited. A kustomization's resources and patches go through the engine's `fix` as they are
//! written. What is left there, and all in a chart, is repaired only where a source has the faulty word to the letter.

mod proof;

use std::collections::{BTreeMap, BTreeSet};

use kubefit::{
    AppliedFix, Checker, Diagnostic, File, Fix, FixOptions, Kustomizations, PositionIndex, Report,
    Role,
};
use kubefit_yaml::Span;

use self::proof::Values;
use crate::files::Visitor;
use crate::paths::joined;
use crate::placing::{is_kustomization, is_manifest, respellings};
use crate::rendering::{Build, CHART_FILE, Job, Rendering};
use crate::workspace::Projects;
use crate::{Bundle, Workspace, fix_context};

/// One repair may uncover the next.
const MOST_ROUNDS: usize = 5;

/// Where edits fail together, so many of them are tried alone. Each costs a rendering of every bundle that it reaches.
const MOST_TRIED_ALONE: usize = 20;

/// Edits of files, and what they repair.
#[derive(Default)]
pub struct Repairs {
    /// Each changed file before and after.
    pub changes: Vec<(File, File)>,
    pub applied: Vec<AppliedFix>,
    /// What the engine left in files as they are written. Their help says why.
    pub declined: Vec<Diagnostic>,
}

struct Fixer<'a> {
    workspace: &'a Workspace<'a>,
    bundles: &'a mut [Bundle],
    allow_unsafe: bool,
    /// By name, each changed file as it was read, and as it is now.
    changes: BTreeMap<String, (File, File)>,
    applied: Vec<AppliedFix>,
    declined: Vec<Diagnostic>,
}

/// Writes nothing. The bundles are left as the changed files make them.
pub fn fix_sources(
    workspace: &Workspace<'_>,
    bundles: &mut [Bundle],
    allow_unsafe: bool,
) -> Repairs {
    let mut fixer = Fixer {
        workspace,
        bundles,
        allow_unsafe,
        changes: BTreeMap::new(),
        applied: Vec::new(),
        declined: Vec::new(),
    };
    for index in 0..fixer.bundles.len() {
        fixer.fix(index);
    }
    Repairs {
        changes: fixer.changes.into_values().collect(),
        applied: fixer.applied,
        declined: fixer.declined,
    }
}

/// Takes the fixes that `fix_sources` was allowed to make off the findings that are left, and says why.
pub fn withdraw_failed_fixes(
    workspace: &Workspace<'_>,
    report: &mut Report,
    declined: &[Diagnostic],
    allow_unsafe: bool,
) {
    for finding in &mut report.diagnostics {
        let Some(fix) = finding.fix.take_if(|fix| fix.safe || allow_unsafe) else {
            continue;
        };
        let is_same = |other: &&Diagnostic| {
            (&other.rule, &other.file, &other.path) == (&finding.rule, &finding.file, &finding.path)
        };
        let explained = declined.iter().find(is_same).and_then(|it| it.help.clone());
        let remedy = finding.help.take().unwrap_or(fix.title);
        let reason = match is_skipped(workspace, &finding.file) {
            true => "`skipPaths` has this file",
            false => "the output would change in other ways too",
        };
        finding.help = explained.or(Some(format!(
            "{remedy}; this is not fixed for you, because {reason}"
        )));
    }
}

/// A skipped file still goes into the bundles that name it, but is never edited.
fn is_skipped(workspace: &Workspace<'_>, name: &str) -> bool {
    let mut projects = Projects::new(workspace);
    let scopes = [name, "."].map(|path| projects.scope_of(path).unwrap_or_default());
    projects.skips(name, &scopes.concat())
}

impl Fixer<'_> {
    fn fix(&mut self, index: usize) {
        let bundle = &self.bundles[index];
        let Some(rendering) = &bundle.rendering else {
            let attempt = self.fix_as_written(
                &bundle.checker,
                [&bundle.files[..], &bundle.patches].concat(),
            );
            self.adopt(index, attempt);
            return;
        };
        let resources = self.faulty_resources(bundle, rendering);
        if !self.fix_resources(index, &resources) && resources.len() > 1 {
            for resource in resources.chunks(1).take(MOST_TRIED_ALONE) {
                self.fix_resources(index, resource);
            }
        }
        for _ in 0..MOST_ROUNDS {
            if !self.respell(index) {
                break;
            }
        }
    }

    /// The resource files whose objects `fix` would change in the output.
    fn faulty_resources(&self, bundle: &Bundle, rendering: &Rendering) -> Vec<String> {
        let repaired = bundle
            .checker
            .fix(&rendering.documents, self.allow_unsafe)
            .files;
        let pairs = rendering.documents.iter().zip(&repaired);
        let changed = pairs
            .zip(&rendering.origins)
            .filter(|((old, new), _)| old.text != new.text);
        let names: BTreeSet<_> = changed.filter_map(|(_, origin)| origin.clone()).collect();
        let is_chart = matches!(rendering.recipe.build, Build::Helm(_));
        let is_resource = |name: &String| {
            rendering
                .source(name)
                .is_some_and(|file| is_manifest(file, is_chart))
        };
        names.into_iter().filter(is_resource).collect()
    }

    /// A migration has to change the patches of every overlay that is built on the resources, so those go along.
    fn fix_resources(&mut self, index: usize, resources: &[String]) -> bool {
        let mut files = BTreeMap::new();
        for rendering in self
            .renderings_of(|name| resources.iter().any(|it| it == name))
            .into_values()
        {
            let uses = Kustomizations::new(&rendering.sources, &BTreeMap::new());
            for (number, file) in rendering.sources.iter().enumerate() {
                let is_patch = uses.use_of(number).is_some_and(|it| it.role == Role::Patch);
                if is_patch || is_kustomization(&file.name) || resources.contains(&file.name) {
                    files.insert(&file.name, file.clone());
                }
            }
        }
        let attempt =
            self.fix_as_written(&self.bundles[index].checker, files.into_values().collect());
        self.adopt(index, attempt)
    }

    fn fix_as_written(&self, checker: &Checker, mut files: Vec<File>) -> Repairs {
        // Finding the context takes a walk through the repository.
        if checker
            .check(&files)
            .diagnostics
            .iter()
            .all(|it| it.fix.is_none())
        {
            return Repairs::default();
        }
        files.retain(|file| !is_skipped(self.workspace, &file.name));
        let mut context = fix_context(self.workspace.host(), &files);
        for file in &mut context.files {
            *file = self.current(file);
        }
        let options = FixOptions {
            allow_unsafe: self.allow_unsafe,
            only: None,
            context,
        };
        let fixed = checker.fix_with(&files, &options);
        let pairs = files.into_iter().zip(fixed.files);
        Repairs {
            changes: pairs.filter(|(old, new)| old.text != new.text).collect(),
            applied: fixed.applied,
            declined: fixed
                .diagnostics
                .into_iter()
                .filter(|it| it.fix.is_none())
                .collect(),
        }
    }

    /// Whether any word was respelt.
    fn respell(&mut self, index: usize) -> bool {
        let bundle = &self.bundles[index];
        let Some(rendering) = &bundle.rendering else {
            return false;
        };
        let findings = bundle.checker.check(&rendering.documents).diagnostics;
        let is_wanted = |it: &&Diagnostic| {
            it.fix
                .as_ref()
                .is_some_and(|fix| fix.safe || self.allow_unsafe)
        };
        let wanted: Vec<_> = findings.iter().filter(is_wanted).collect();
        let mut fixes = respellings(self.workspace, rendering, &wanted);
        fixes.retain(|(_, fix)| {
            !fix.edits
                .iter()
                .any(|it| is_skipped(self.workspace, &it.file))
        });
        // One word may have reached several objects. From the end of a file, edits leave the earlier places alone.
        let place = |fix: &Fix| {
            fix.edits
                .first()
                .map(|it| (it.file.clone(), it.range.start))
        };
        fixes.sort_by_key(|(_, fix)| std::cmp::Reverse(place(fix)));
        fixes.dedup_by_key(|(_, fix)| place(fix));

        if self.adopt(index, self.edited(index, &fixes)) {
            return true;
        }
        let mut has_changed = false;
        for fix in fixes
            .chunks(1)
            .take(MOST_TRIED_ALONE)
            .filter(|_| fixes.len() > 1)
        {
            has_changed |= self.adopt(index, self.edited(index, fix));
        }
        has_changed
    }

    fn edited(&self, index: usize, fixes: &[(&Diagnostic, Fix)]) -> Repairs {
        let mut attempt = Repairs::default();
        for file in self.bundles[index]
            .rendering
            .iter()
            .flat_map(|it| &it.sources)
        {
            let is_here =
                |(_, fix): &&(&Diagnostic, Fix)| fix.edits.iter().any(|it| it.file == file.name);
            let own: Vec<_> = fixes.iter().rev().filter(is_here).collect();
            if own.is_empty() {
                continue;
            }
            let positions = PositionIndex::new(&file.text);
            let edits = own
                .iter()
                .flat_map(|(_, fix)| &fix.edits)
                .filter_map(|edit| {
                    let (start, end) = (edit.range.start, edit.range.end);
                    Some((
                        Span::new(positions.byte_at(start)?, positions.byte_at(end)?),
                        edit.text.as_str(),
                    ))
                });
            let text = Span::replace_all(&file.text, edits);
            attempt
                .changes
                .push((file.clone(), File::new(&file.name, text)));
            attempt
                .applied
                .extend(own.iter().map(|(finding, fix)| AppliedFix {
                    rule: finding.rule.clone(),
                    title: fix.title.clone(),
                    safe: fix.safe,
                    file: file.name.clone(),
                    object: finding.object.clone(),
                }));
        }
        attempt
    }

    /// Keeps an attempt if it repairs something in its own bundle, and does nothing else in any that it reaches.
    fn adopt(&mut self, index: usize, mut attempt: Repairs) -> bool {
        self.declined.append(&mut attempt.declined);
        if attempt.changes.is_empty() {
            return false;
        }
        let Some(renderings) = self.prove(index, &attempt) else {
            return false;
        };
        for (old, new) in attempt.changes {
            let change = self.changes.entry(new.name.clone());
            change.or_insert((old, new.clone())).1 = new.clone();
            let files = self
                .bundles
                .iter_mut()
                .flat_map(|it| it.files.iter_mut().chain(&mut it.patches));
            files
                .filter(|file| file.name == new.name)
                .for_each(|file| *file = new.clone());
        }
        for (index, mut rendering) in renderings {
            // The object that declares a bundle is read from the disk.
            rendering.sources = rendering
                .sources
                .iter()
                .map(|file| self.current(file))
                .collect();
            self.bundles[index].files = rendering.documents.clone();
            self.bundles[index].rendering = Some(rendering);
        }
        self.applied.extend(attempt.applied);
        true
    }

    /// The new output of each bundle that the attempt reaches. None if it fails.
    fn prove(&self, own: usize, attempt: &Repairs) -> Option<Vec<(usize, Rendering)>> {
        let is_edited = |name: &str| attempt.changes.iter().any(|(file, _)| file.name == name);
        let earlier = self
            .changes
            .values()
            .filter(|(file, _)| !is_edited(&file.name));
        let replaced: Vec<_> = earlier
            .chain(&attempt.changes)
            .map(|(_, new)| new.clone())
            .collect();
        let reached = self.renderings_of(is_edited);
        let jobs = reached.values().map(|rendering| Job {
            recipe: &rendering.recipe,
            replaced: &replaced,
        });
        let results = self
            .workspace
            .renderer()
            .render(&jobs.collect::<Vec<_>>(), &|_| {});
        let judge = |((index, before), after): ((usize, &Rendering), Result<Rendering, _>)| {
            let after = after.ok()?;
            self.is_mere_repair(index, before, &after, index == own)
                .then_some((index, after))
        };
        reached.into_iter().zip(results).map(judge).collect()
    }

    fn is_mere_repair(
        &self,
        index: usize,
        before: &Rendering,
        after: &Rendering,
        must_change: bool,
    ) -> bool {
        let checker = &self.bundles[index].checker;
        let [old, new] = [before, after].map(|it| Values::of(&it.documents));
        let [repaired, new_repaired] = [before, after]
            .map(|it| Values::of(&checker.fix(&it.documents, self.allow_unsafe).files));
        let [old_report, new_report] = [before, after].map(|it| checker.check(&it.documents));
        let mut strays = old.strays(&repaired, &new);
        // A value that needs two repairs may have had only the first.
        strays.retain(|path| repaired.differs_at(&new_repaired, path));
        let is_random = || {
            let again = self.render_again(before);
            again.is_some_and(|again| strays.iter().all(|path| old.differs_at(&again, path)))
        };
        (!must_change || old.is_repaired_in(&repaired, &new))
            && new_report.summary.refused <= old_report.summary.refused
            && (strays.is_empty() || is_random())
    }

    /// A chart may make up passwords and names each time. A changed comment keeps the last result from being reused.
    fn render_again(&self, rendering: &Rendering) -> Option<Values> {
        let Build::Helm(chart) = &rendering.recipe.build else {
            return None;
        };
        let description = rendering.source(&joined(&chart.chart, CHART_FILE))?;
        let touched = File::new(&description.name, format!("{}\n#\n", description.text));
        let edited = self.changes.values().map(|(_, new)| new.clone());
        let replaced: Vec<_> = edited.chain([touched]).collect();
        let job = Job {
            recipe: &rendering.recipe,
            replaced: &replaced,
        };
        let again = self
            .workspace
            .renderer()
            .render(&[job], &|_| {})
            .pop()?
            .ok()?;
        Some(Values::of(&again.documents))
    }

    /// By the index of its bundle, each rendering that has such a source.
    fn renderings_of(&self, is_wanted: impl Fn(&str) -> bool) -> BTreeMap<usize, &Rendering> {
        let renderings = self.bundles.iter().enumerate();
        renderings
            .filter_map(|(index, bundle)| Some((index, bundle.rendering.as_ref()?)))
            .filter(|(_, rendering)| rendering.sources.iter().any(|file| is_wanted(&file.name)))
            .collect()
    }

    fn current(&self, file: &File) -> File {
        self.changes
            .get(&file.name)
            .map_or(file, |(_, new)| new)
            .clone()
    }
}
