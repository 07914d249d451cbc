//! From a program's complaint to a finding at its cause.

use std::io;

use kubefit::{Diagnostic, File, RENDER_FAILED, may_hold_secret};

use super::sources::Sources;
use super::{Build, CHART_FILE, Chart, Recipe};
use crate::Location;
use crate::paths::absolute;
use crate::problems::{locate_line, locate_start, problem, unchecked};

const LONGEST_COMPLAINT: usize = 400;

pub(super) struct Refusal<'a> {
    pub recipe: &'a Recipe,
    pub sources: &'a Sources,
    pub working_folder: &'a str,
}

impl Refusal<'_> {
    /// For a program that did not start, or was killed.
    pub fn of_failure(&self, error: &io::Error) -> Diagnostic {
        let (program, install) = match self.recipe.build {
            Build::Kustomize { .. } => ("kustomize", "install kustomize or kubectl"),
            Build::Helm(_) => ("helm", "install Helm"),
        };
        let (cause, help) = match error.kind() {
            io::ErrorKind::NotFound => ("is not on the PATH".to_owned(), install),
            io::ErrorKind::TimedOut => (
                "took too long".to_owned(),
                "give it more time with `--render-timeout`",
            ),
            io::ErrorKind::FileTooLarge => ("printed too much".to_owned(), "split the bundle"),
            _ => (format!("could not run ({error})"), ""),
        };
        unchecked(
            self.start(),
            format!("`{program}` {cause}, so this was not rendered"),
            help,
        )
    }

    /// `complaint` has the paths of the copy turned back into absolute ones.
    pub fn of_complaint(&self, complaint: &str) -> Diagnostic {
        let mut lines = complaint
            .lines()
            .skip_while(|line| !line.to_lowercase().starts_with("error"))
            .peekable();
        let complaint = match lines.peek() {
            Some(_) => lines
                .take_while(|line| !line.starts_with("Use --debug"))
                .collect::<Vec<_>>()
                .join(" "),
            None => complaint.to_owned(),
        };
        let complaint = complaint.split_whitespace().collect::<Vec<_>>().join(" ");
        let complaint = complaint
            .trim_start_matches("Error: ")
            .trim_start_matches("error: ");
        match &self.recipe.build {
            Build::Kustomize { .. } => self.of_kustomize(complaint),
            Build::Helm(chart) => self.of_helm(chart, complaint),
        }
    }

    fn of_kustomize(&self, complaint: &str) -> Diagnostic {
        // Each level of bases wraps the complaint of the one below it.
        let wrappers = [
            "recursed accumulation of path '",
            "recursed merging from path '",
        ];
        let innermost = wrappers
            .iter()
            .filter_map(|words| Some(complaint.rfind(words)? + words.len()))
            .max();
        let (folder, cause) = innermost
            .and_then(|start| complaint[start..].split_once("': "))
            .unwrap_or((self.recipe.entry(), complaint));
        let folder = absolute(self.working_folder, folder);
        let kustomization = kubefit::KUSTOMIZATION_NAMES
            .iter()
            .find_map(|name| self.sources.files.get(&format!("{folder}/{name}")));
        let location = self
            .locate_cause(&folder, kustomization, cause)
            .unwrap_or_else(|| self.start());
        let cause = self.presentable(cause);
        if complaint.contains("buildMetadata") || complaint.contains("unknown flag") {
            return unchecked(
                location,
                "this kustomize is too old, so this was not rendered",
                "install kustomize 5 or later",
            );
        }
        let needs_outside = self.sources.downloads
            || complaint.contains("--enable-helm")
            || complaint.contains("'helm' installed");
        if needs_outside || !self.sources.problems.is_empty() {
            let message =
                format!("kustomize cannot render this without what is not at hand: {cause}");
            return unchecked(
                location,
                message,
                "its resources were checked as they are written",
            );
        }
        problem(
            &RENDER_FAILED,
            location,
            format!("kustomize cannot render this: {cause}"),
            "",
        )
    }

    /// The file that a complaint names, or else the patch for the object that it names, or else the line of the
    /// kustomization with a word that it quotes.
    fn locate_cause(
        &self,
        folder: &str,
        kustomization: Option<&File>,
        cause: &str,
    ) -> Option<Location> {
        let is_separator =
            |character: char| character.is_whitespace() || "'\"[],:".contains(character);
        let mut words = cause.split(is_separator).filter(|word| !word.is_empty());
        if let Some(file) =
            words.rfind(|word| self.sources.files.contains_key(&absolute(folder, word)))
        {
            let file = &self.sources.files[&absolute(folder, file)];
            return Some(
                number_after(cause, "yaml: line ")
                    .map_or_else(|| locate_start(file), |line| locate_line(file, line)),
            );
        }
        let line_with = |file: &File, wanted: &dyn Fn(&str) -> bool| {
            Some(locate_line(file, file.text.lines().position(wanted)? + 1))
        };
        // An object is written as `Kind.version.group/name.namespace`.
        let object = cause.split_whitespace().find_map(|word| {
            let (kind, name) = word.split_once('/')?;
            let kind = kind
                .split_once('.')
                .filter(|_| kind.starts_with(char::is_uppercase))?
                .0;
            Some((kind, name.rsplit_once('.')?.0))
        });
        if let Some((kind, name)) = object.filter(|_| cause.contains("patch")) {
            let names_it = |line: &str| {
                line.trim()
                    .strip_prefix("name:")
                    .is_some_and(|rest| rest.trim().trim_matches(['"', '\'']) == name)
            };
            let mut files = self
                .sources
                .patches
                .iter()
                .chain(kustomization)
                .filter(|file| file.text.contains(kind));
            if let Some(location) = files.find_map(|file| line_with(file, &names_it)) {
                return Some(location);
            }
        }
        let quoted = cause.split('"').skip(1).step_by(2).chain(
            cause
                .split_whitespace()
                .filter(|word| word.starts_with('/')),
        );
        let mut clues = quoted
            .map(|word| word.trim_end_matches(':'))
            .filter(|word| word.len() > 2);
        let in_any = |word: &str| {
            let mut files = kustomization.into_iter().chain(&self.sources.patches);
            files.find_map(|file| {
                line_with(file, &|line| {
                    line.contains(word) && !line.trim().starts_with('#')
                })
            })
        };
        clues
            .find_map(in_any)
            .or_else(|| kustomization.map(locate_start))
    }

    fn of_helm(&self, chart: &Chart, complaint: &str) -> Diagnostic {
        let folder = absolute(self.working_folder, &chart.chart);
        let location = self.locate_template(&folder, complaint);
        let values = chart
            .values_files
            .last()
            .and_then(|name| self.sources.files.get(&absolute(self.working_folder, name)));
        let at_values = || {
            (self.recipe.declared_in.clone())
                .or(values.map(locate_start))
                .unwrap_or_else(|| self.start())
        };
        let cause = self.presentable(complaint);
        if complaint.contains("requires kubeVersion") {
            let description = self.sources.files.get(&format!("{folder}/{CHART_FILE}"));
            let line = |file: &File| {
                Some(locate_line(
                    file,
                    file.text
                        .lines()
                        .position(|line| line.starts_with("kubeVersion"))?
                        + 1,
                ))
            };
            let message = format!("Helm refuses this chart on Kubernetes {}", chart.kubernetes);
            let location = description.and_then(line).unwrap_or_else(|| self.start());
            return problem(
                &RENDER_FAILED,
                location,
                message,
                "widen `kubeVersion`, or name the cluster's release with `--kubernetes`",
            );
        }
        let is_malformed =
            complaint.starts_with("parse error") || complaint.contains("cannot load");
        let absences = [
            "missing propert",
            "is required",
            "got null",
            "given: null",
            "minLength",
            "length must be",
        ];
        let lacks_value = absences.iter().any(|words| complaint.contains(words));
        let asks_for_value = complaint.contains("execution error at")
            || (complaint.contains("specifications of the schema") && lacks_value);
        let location = location.unwrap_or_else(at_values);
        if !is_malformed && (self.sources.downloads || !self.sources.problems.is_empty()) {
            let message =
                format!("Helm cannot render this chart without what is not at hand: {cause}");
            return unchecked(
                location,
                message,
                "run `helm dependency build` in the chart's folder",
            );
        }
        if asks_for_value && !chart.has_all_values {
            let message =
                format!("this chart needs more values, so it was not checked with these: {cause}");
            return unchecked(
                location,
                message,
                "put them in a file `ci/NAME-values.yaml`, or name the chart with its values under `bundles` in .kubefit.yaml",
            );
        }
        let help = if complaint.contains("YAML parse error") {
            "`helm template --debug` shows the text that it renders"
        } else {
            ""
        };
        problem(
            &RENDER_FAILED,
            location,
            format!("Helm cannot render this chart: {cause}"),
            help,
        )
    }

    /// Helm writes `CHART/templates/FILE:LINE`, with the innermost of the included templates last.
    fn locate_template(&self, folder: &str, complaint: &str) -> Option<Location> {
        let locate = |word: &str| {
            let (path, rest) = word.split_once(':').unwrap_or((word, ""));
            let in_chart = path.split_once('/').map_or(path, |(_, path)| path);
            let mut paths = [
                format!("{folder}/{in_chart}"),
                absolute(self.working_folder, path),
            ]
            .into_iter();
            let file = paths.find_map(|path| self.sources.files.get(&path))?;
            // The lines of a template's YAML error count in its output.
            let in_values =
                number_after(complaint, "yaml: line ").filter(|_| !path.contains("/templates/"));
            Some(
                number_after(rest, "")
                    .or(in_values)
                    .map_or_else(|| locate_start(file), |line| locate_line(file, line)),
            )
        };
        complaint.split([' ', '(', ')']).rev().find_map(locate)
    }

    fn start(&self) -> Location {
        let known = self
            .sources
            .start
            .clone()
            .or(self.recipe.declared_in.clone());
        known.unwrap_or_else(|| locate_start(&File::new(self.recipe.entry(), "")))
    }

    /// A complaint may quote its input, so it is cut where a quotation starts if any source could hold a secret.
    fn presentable(&self, complaint: &str) -> String {
        let text = complaint.replace(&format!("{}/", self.working_folder), "");
        let is_sensitive = self
            .sources
            .files
            .values()
            .any(|file| may_hold_secret(&file.text) || file.text.contains("secretGenerator"));
        let quotations = [
            "{\"",
            "map[",
            "\\n",
            "[patch:",
            "apiVersion:",
            "literal source",
            "invalid utf8",
            "line [",
            "': '",
            "not a valid key",
            "unmarshal !!",
            "in object",
            "node contents",
        ];
        let quotation = quotations
            .iter()
            .filter(|_| is_sensitive)
            .filter_map(|sign| text.find(sign))
            .min();
        let end = text.floor_char_boundary(
            quotation
                .unwrap_or(LONGEST_COMPLAINT)
                .min(LONGEST_COMPLAINT),
        );
        if end < text.len() {
            format!("{}...", text[..end].trim_end())
        } else {
            text
        }
    }
}

fn number_after(text: &str, words: &str) -> Option<usize> {
    let rest = text.split_once(words)?.1;
    rest.split(|character: char| !character.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}
