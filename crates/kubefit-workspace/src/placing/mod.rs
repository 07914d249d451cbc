//! Moves findings from rendered text to the lines that produced it.
//!
//! Neither program tells more than an object's file. So the `subject` of a finding is looked for in the `sources`:
//! by its path in resources and patches (`kustomize`), and by its key in templates and values (`helm`). Where that
//! leaves several suspects, a `probe` marks them and renders again.

mod edits;
mod helm;
mod kustomize;
mod merging;
mod outline;
mod output;
mod piped;
mod probe;
mod secrets;
mod sources;
mod subject;
mod tracer;

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use kubefit::{Diagnostic, File, Fix, Range, Report, Severity, may_hold_secret};
use kubefit_model::parallel;

use self::edits::{WrittenFindings, leave_to_user, respelling};
pub use self::kustomize::is_kustomization;
use self::merging::Merger;
use self::output::Output;
pub use self::secrets::RenderedSecrets;
pub(crate) use self::tracer::is_manifest;
use self::tracer::{Placement, Request};
use crate::rendering::Rendering;
use crate::{Bundle, Workspace};

pub struct Placed {
    /// On all bundles together. It names no rendered document.
    pub report: Report,
    /// The files whose lines a printer may quote.
    pub sources: Vec<File>,
}

/// A place in a bundle's report: the bundle, the finding, and which of its related places, unless it is its own.
type Address = (usize, usize, Option<usize>);

pub fn place(workspace: &Workspace<'_>, checked: Vec<(&Bundle, Report)>) -> Placed {
    let outputs = outputs(workspace, &checked);
    let mut placements = trace_all(workspace, &outputs, &checked);

    let withheld = placements.values().flat_map(|it| it.withheld.clone());
    let mut taken: HashSet<_> = withheld.collect();
    let own = checked
        .iter()
        .flat_map(|(bundle, _)| quotable_files(bundle));
    let files = own.chain(outputs.iter().flat_map(Output::sources));
    let sources = files
        .filter(|file| taken.insert(file.name.clone()))
        .cloned()
        .collect();

    let mut merger = Merger::new();
    for (index, (bundle, mut report)) in checked.into_iter().enumerate() {
        move_findings(bundle, &mut report, |finding, related| {
            placements.remove(&(index, finding, related))
        });
        merger.add(report);
    }
    Placed {
        report: merger.finish(),
        sources,
    }
}

/// The findings on a rendering whose fix only respells a word outside its resources, each with that fix.
pub(crate) fn respellings<'a>(
    workspace: &Workspace<'_>,
    rendering: &Rendering,
    findings: &[&'a Diagnostic],
) -> Vec<(&'a Diagnostic, Fix)> {
    let output = Output::Rendered(rendering);
    let request = |finding: &&'a Diagnostic| {
        let document = rendering
            .documents
            .iter()
            .position(|it| it.name == finding.file)?;
        Some((
            *finding,
            output.request(document, finding.range, Some(finding))?,
        ))
    };
    let (findings, requests): (Vec<_>, Vec<_>) = findings.iter().filter_map(request).unzip();
    let placements = output.trace(workspace.renderer(), &requests);
    let fix = |(finding, placement): (&'a Diagnostic, Option<Placement>)| {
        let placement = placement.filter(|it| !it.is_in_resource && !it.is_silenced)?;
        Some((finding, respelling(finding, &placement)?))
    };
    findings
        .into_iter()
        .zip(placements)
        .filter_map(fix)
        .collect()
}

/// The files that are checked as they are written, and those that a bundle's problems point into.
fn quotable_files(bundle: &Bundle) -> impl Iterator<Item = &File> {
    let written = bundle.files.iter().filter(|_| bundle.rendering.is_none());
    // A line that a program cannot read may hold anything, so a Secret's sources are not quoted.
    let with_problems = bundle.sources.iter().filter(|file| {
        bundle.problems.iter().any(|it| it.file == file.name)
            && !is_input_data(file)
            && !may_hold_secret(&file.text)
    });
    written.chain(&bundle.patches).chain(with_problems)
}

/// A values file or a generator's input may feed a Secret, and nothing in its text shows that.
fn is_input_data(file: &File) -> bool {
    let mut parts = file.name.rsplit('/');
    let name = parts.next().unwrap_or_default();
    let is_known =
        name == crate::rendering::CHART_FILE || kubefit::KUSTOMIZATION_NAMES.contains(&name);
    !is_known
        && !parts.any(|folder| folder == "templates")
        && !file.text.lines().any(|line| line.starts_with("kind:"))
}

fn outputs<'a>(workspace: &Workspace<'_>, checked: &[(&'a Bundle, Report)]) -> Vec<Output<'a>> {
    let mut outputs = Vec::new();
    for &(bundle, ref report) in checked {
        outputs.extend(bundle.rendering.as_ref().map(Output::Rendered));
        let is_piped = |file: &&File| file.name == workspace.standard_input_name();
        if let Some(text) = bundle.files.iter().find(is_piped)
            && !report.diagnostics.is_empty()
        {
            let found = piped::find_sources(workspace, text).into_iter();
            outputs.extend(found.map(|piped| Output::piped(text, piped)));
        }
    }
    outputs
}

/// A finding may point into another bundle's output, so all places are sorted by their output first.
fn trace_all(
    workspace: &Workspace<'_>,
    outputs: &[Output<'_>],
    checked: &[(&Bundle, Report)],
) -> BTreeMap<Address, Placement> {
    let mut documents = HashMap::<_, Vec<_>>::default();
    for (index, output) in outputs.iter().enumerate() {
        for (document, file) in output.documents().iter().enumerate() {
            documents
                .entry(file.name.as_str())
                .or_default()
                .push((index, document));
        }
    }
    let mut work: Vec<(Vec<Address>, Vec<Request<'_>>)> =
        outputs.iter().map(|_| Default::default()).collect();
    let mut ask = |address, file: &str, range: Range, finding| {
        for &(index, document) in documents.get(file).into_iter().flatten() {
            if let Some(request) = outputs[index].request(document, range, finding) {
                work[index].0.push(address);
                work[index].1.push(request);
            }
        }
    };
    for (bundle, (_, report)) in checked.iter().enumerate() {
        for (index, finding) in report.diagnostics.iter().enumerate() {
            ask(
                (bundle, index, None),
                &finding.file,
                finding.range,
                Some(finding),
            );
            for (number, related) in finding.related.iter().enumerate() {
                ask(
                    (bundle, index, Some(number)),
                    &related.file,
                    related.range,
                    None,
                );
            }
        }
    }
    let renderer = workspace.renderer();
    let traced = parallel::map(&work, |index, (_, requests)| {
        outputs[index].trace(renderer, requests)
    });
    let addresses = work.iter().flat_map(|(addresses, _)| addresses);
    let placements = addresses.zip(traced.into_iter().flatten());
    placements
        .filter_map(|(address, placement)| Some((*address, placement?)))
        .collect()
}

/// `take` gives the placement of a finding, or of one of its related places.
fn move_findings(
    bundle: &Bundle,
    report: &mut Report,
    mut take: impl FnMut(usize, Option<usize>) -> Option<Placement>,
) {
    let is_rendered =
        |name: &str| bundle.rendering.is_some() && bundle.files.iter().any(|it| it.name == name);
    let mut written = WrittenFindings::default();
    // The documents that have an error, and those that still have one after the comments in the sources.
    let (mut refused, mut still_refused) = (BTreeSet::new(), BTreeSet::new());
    for (index, mut finding) in std::mem::take(&mut report.diagnostics)
        .into_iter()
        .enumerate()
    {
        for (number, related) in finding.related.iter_mut().enumerate() {
            if let Some(placement) = take(index, Some(number)) {
                (related.file, related.range) = (placement.file.name, placement.range);
            }
        }
        let placement = take(index, None);
        let is_silenced = placement.as_ref().is_some_and(|it| it.is_silenced);
        if let Some(object) = finding
            .object
            .as_ref()
            .filter(|_| finding.severity == Severity::Error)
        {
            let document = (finding.file.clone(), object.to_string());
            still_refused.extend((!is_silenced).then(|| document.clone()));
            refused.insert(document);
        }
        match placement {
            _ if is_silenced => continue,
            Some(placement) => {
                let fix = finding.fix.as_ref().and_then(|_| {
                    let as_written = || written.fix_for(&finding.rule, &placement, &bundle.checker);
                    respelling(&finding, &placement).or_else(as_written)
                });
                move_finding(&mut finding, placement, fix);
                finding
                    .bundles
                    .extend(bundle.rendering.as_ref().map(|_| bundle.name.clone()));
            }
            None if finding
                .fix
                .iter()
                .flat_map(|fix| &fix.edits)
                .any(|it| is_rendered(&it.file)) =>
            {
                leave_to_user(&mut finding);
            }
            None => {}
        }
        report.diagnostics.push(finding);
    }
    let summary = &mut report.summary;
    summary.refused = summary
        .refused
        .saturating_sub(refused.len() - still_refused.len());
    if bundle.rendering.is_some() {
        let findings = &mut report.diagnostics;
        findings.sort_by(|one, other| {
            (&one.file, one.range.start).cmp(&(&other.file, other.range.start))
        });
    }
}

fn move_finding(finding: &mut Diagnostic, placement: Placement, fix: Option<Fix>) {
    match fix {
        Some(fix) => finding.fix = Some(fix),
        None => leave_to_user(finding),
    }
    (finding.file, finding.range) = (placement.file.name, placement.range);
    // The template is worth naming only while the finding points elsewhere.
    let template = finding.source.as_deref().and_then(|it| it.split_once('/'));
    if template.is_some_and(|(_, path)| finding.file.ends_with(path)) {
        finding.source = None;
    }
    finding.rendered = placement.rendered;
    finding.related.extend(placement.others);
}
