//! Gathers a chart's files, and takes out of its copy the dependencies that are not at hand.

use kubefit::File;
use serde_json::Value;

use super::Chart;
use super::capabilities::hide_unserved;
use super::sources::{Gatherer, Lead};
use crate::files::Ignores;
use crate::json::{self, Lenient};
use crate::paths::{absolute, is_within, upward};
use crate::problems::{locate_line, locate_start};
use crate::{EntryKind, Location};

pub(crate) const CHART_FILE: &str = "Chart.yaml";

/// How deep charts may hold charts, which also ends a circle of them.
const MOST_NESTED_CHARTS: usize = 6;

impl Gatherer<'_> {
    pub(super) fn gather_chart(&mut self, chart: &Chart) {
        let folder = self.absolute(&chart.chart);
        self.add_chart(&folder, &folder);
        let description = self.sources.files.get(&format!("{folder}/{CHART_FILE}"));
        self.sources.start = description.map(locate_start);
        let declaration = self.recipe().declared_in.clone();
        let Some(location) = declaration.or(self.sources.start.clone()) else {
            return;
        };
        for name in &chart.values_files {
            let path = self.absolute(name);
            match self.follow(&path, &folder) {
                Lead::File => drop(self.add(&path)),
                Lead::Outside => self.leave_out_outside(location.clone()),
                _ => self.report_missing(location.clone(), &path),
            }
        }
        for (path, bytes) in &mut self.sources.staged {
            if path.contains("/templates/")
                && let Some(text) = str::from_utf8(bytes)
                    .ok()
                    .and_then(|text| hide_unserved(text, chart))
            {
                *bytes = text.into_bytes().into();
            }
        }
    }

    /// Adds the chart in a folder, which the program is to find at `staged`.
    pub(super) fn add_chart(&mut self, folder: &str, staged: &str) {
        if staged.matches("/charts/").count()
            > MOST_NESTED_CHARTS + folder.matches("/charts/").count()
        {
            return;
        }
        let ignores = Ignores::default().with_file(self.host, folder, ".helmignore");
        let mut pending = vec![(folder.to_owned(), staged.to_owned())];
        while let Some((inner, staged_inner)) = pending.pop() {
            for entry in self.host.read_folder(&inner).unwrap_or_default() {
                let [path, staged_path] =
                    [&inner, &staged_inner].map(|folder| format!("{folder}/{}", entry.name));
                let lead = match entry.kind {
                    _ if entry.name == ".git" || ignores.matches(&path, entry.kind) => continue,
                    EntryKind::File => Lead::File,
                    EntryKind::Folder => Lead::Folder(path.clone()),
                    _ => self.follow(&path, folder),
                };
                match lead {
                    Lead::File => self.add_chart_file(&path, &staged_path),
                    // A link to a folder above it would be followed for ever.
                    Lead::Folder(real)
                        if !is_within(&real, &inner) && upward(&staged_path).count() < 64 =>
                    {
                        pending.push((real, staged_path));
                    }
                    _ => {}
                }
            }
        }
        for name in [CHART_FILE, "requirements.yaml"] {
            if let Some(file) = self.sources.files.get(&format!("{folder}/{name}")).cloned() {
                self.add_dependencies(&file, folder, staged, name);
            }
        }
    }

    fn add_chart_file(&mut self, path: &str, staged_path: &str) {
        let file = self.add_as(path, staged_path);
        // Helm would download a schema that the values' schema refers to, or read it from anywhere on the disk.
        if path.ends_with("/values.schema.json")
            && file.is_some_and(|file| refers_elsewhere(&json::parse(&file.text)))
        {
            self.sources.staged.remove(staged_path);
        }
    }

    fn add_dependencies(&mut self, file: &File, folder: &str, staged: &str, name: &str) {
        let mut description = json::parse(&file.text);
        let Some(Value::Array(dependencies)) = description.get_mut("dependencies") else {
            return;
        };
        let count = dependencies.len();
        dependencies.retain(|dependency| self.add_dependency(dependency, file, folder, staged));
        if dependencies.len() < count {
            self.stage(&format!("{staged}/{name}"), &description.to_string());
        }
    }

    /// Returns whether Helm will find it.
    fn add_dependency(
        &mut self,
        dependency: &Value,
        file: &File,
        folder: &str,
        staged: &str,
    ) -> bool {
        let (name, repository) = (dependency["name"].text(), dependency["repository"].text());
        let home = format!("{staged}/charts/{name}");
        let is_its = |path: &String| {
            let rest = &path[home.len()..];
            let version = rest
                .strip_prefix('-')
                .map(|rest| rest.trim_start_matches('v'));
            rest.starts_with('/')
                || version
                    .is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
        };
        let paths = self
            .sources
            .staged
            .range(home.clone()..)
            .map(|(path, _)| path);
        if name.contains(['/', '\\'])
            || name.starts_with('.')
            || paths.take_while(|path| path.starts_with(&home)).any(is_its)
        {
            return true;
        }
        let location = locate_dependency(file, name);
        let Some(relative) = repository.strip_prefix("file://") else {
            if repository.is_empty() {
                // It lies in `charts/` under another name, or Helm says that it is missing.
                return true;
            }
            if self.allows_downloads {
                self.sources.downloads = true;
            } else {
                self.leave_out_remote(location, "this dependency");
            }
            return self.allows_downloads;
        };
        let path = absolute(folder, relative);
        match self.follow(&path, folder) {
            Lead::Folder(real) => {
                self.add_chart(&real, &home);
                return true;
            }
            Lead::Outside => self.leave_out_outside(location),
            _ => self.report_missing(location, &path),
        }
        false
    }
}

fn locate_dependency(file: &File, name: &str) -> Location {
    let names_it = |line: &str| {
        let value = line
            .split_once("name:")
            .filter(|(margin, _)| !margin.is_empty());
        value.is_some_and(|(_, value)| value.trim().trim_matches(['"', '\'']) == name)
    };
    locate_line(file, file.text.lines().position(names_it).unwrap_or(0) + 1)
}

fn refers_elsewhere(schema: &Value) -> bool {
    let is_elsewhere = |(key, value): (&String, &Value)| match (key.as_str(), value.as_str()) {
        ("$ref" | "$dynamicRef", Some(target)) => !target.starts_with('#'),
        ("$schema", Some(target)) => !target.contains("://json-schema.org/"),
        _ => refers_elsewhere(value),
    };
    schema.as_object().into_iter().flatten().any(is_elsewhere)
        || schema.items().iter().any(refers_elsewhere)
}
