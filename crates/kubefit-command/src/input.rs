//! From flags to files and a checker.

use std::io;

use kubefit::{Checker, File, Options, Printer};

use crate::arguments::BundleFlags;
use crate::{Context, Failure, Host};

const STANDARD_INPUT: &str = "-";
const EXTENSIONS: [&str; 3] = [".json", ".yaml", ".yml"];

/// What a subcommand that takes manifests starts from.
pub(crate) struct Input {
    pub checker: Checker,
    pub files: Vec<File>,
    installed: Vec<File>,
}

impl Input {
    pub fn read(host: &dyn Host, mut flags: BundleFlags, kubernetes: Option<String>) -> Result<Self, Failure> {
        if flags.paths.is_empty() {
            if host.input_is_terminal() {
                return Err(Failure("no manifests given: name files or folders, or pipe manifests in".to_owned()));
            }
            flags.paths.push(STANDARD_INPUT.to_owned());
        }
        if flags.paths.iter().chain(&flags.installed).filter(|path| *path == STANDARD_INPUT).count() > 1 {
            return Err(Failure("standard input can be read only once: put the rest in files".to_owned()));
        }

        let installed = read_paths(host, &flags.installed)?;
        let checker = Checker::new(Options {
            kubernetes,
            applier: flags.applier,
            namespace: flags.namespace,
            feature_gates: flags.feature_gates.into_iter().collect(),
            apis: flags.apis,
            each_file: flags.each_file,
            installed: installed.clone(),
            fresh: flags.fresh,
            ..Options::default()
        })?;
        Ok(Self { checker, files: read_paths(host, &flags.paths)?, installed })
    }

    pub fn printer(&self, context: &Context<'_>) -> Printer<'_> {
        Printer { input: &self.files, installed: &self.installed, color: context.color }
    }
}

fn read_paths(host: &dyn Host, paths: &[String]) -> Result<Vec<File>, Failure> {
    let mut files = Vec::new();
    for path in paths {
        if path == STANDARD_INPUT {
            let text = host.read_input().map_err(|error| Failure::of_io("read", "standard input", &error))?;
            files.push(File::new("<stdin>", text));
            continue;
        }
        for name in files_at(host, path)? {
            let text = host.read_file(&name).map_err(|error| unreadable(&name, &error))?;
            files.push(File::new(name, text));
        }
    }
    Ok(files)
}

/// What `kubectl apply -R -f` reads: a file of any name, or a folder's manifests, hidden ones too. It takes a folder's
/// entries in the order of their bytes, and enters each subfolder in its turn but follows no link to one.
fn files_at(host: &dyn Host, root: &str) -> Result<Vec<String>, Failure> {
    let mut files = Vec::new();
    let mut pending = vec![(root.to_owned(), true)];
    while let Some((path, is_folder)) = pending.pop() {
        match is_folder.then(|| host.read_folder(&path)) {
            None => files.push(path),
            Some(Err(error)) if error.kind() == io::ErrorKind::NotADirectory => files.push(path),
            Some(Err(error)) => return Err(unreadable(&path, &error)),
            Some(Ok(mut entries)) => {
                entries.retain(|entry| entry.is_folder || EXTENSIONS.iter().any(|end| entry.name.ends_with(end)));
                entries.sort_unstable_by(|a, b| b.name.cmp(&a.name));
                pending.extend(entries.into_iter().map(|entry| (joined(&path, &entry.name), entry.is_folder)));
            }
        }
    }
    if files.is_empty() {
        return Err(Failure(format!("the folder `{root}` holds no .yaml, .yml or .json file")));
    }
    Ok(files)
}

pub(crate) fn joined(folder: &str, name: &str) -> String {
    match folder.trim_end_matches('/') {
        "." => name.to_owned(),
        folder => format!("{folder}/{name}"),
    }
}

fn unreadable(path: &str, error: &io::Error) -> Failure {
    if path.starts_with("https://") || path.starts_with("http://") {
        return Failure(format!("cannot read `{path}`: kubefit never uses the network, so download it or pipe it in"));
    }
    Failure::of_io("read", &format!("`{path}`"), error)
}
