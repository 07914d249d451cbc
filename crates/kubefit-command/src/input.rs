//! The flags that describe a bundle and its cluster, and the way from them to files and a checker.

use std::collections::{BTreeMap, BinaryHeap};
use std::io;

use kubefit::{Checker, File, Options, Printer};

use crate::arguments::{Arguments, Flag};
use crate::{Context, Entry, Failure, Host};

pub(crate) const PATHS: (&str, &str) =
    ("[PATH]...", "Files and folders form one bundle, applied in the order given. `-`, or no path, is standard input");

pub(crate) const KUBERNETES: Flag =
    Flag::new("--kubernetes", "The cluster's release, such as 1.34 (default: the newest known)")
        .short("-k")
        .takes("RELEASE");

pub(crate) const CLUSTER: &[Flag] = &[NAMESPACE, APPLIER, EACH_FILE, INSTALLED, FRESH, FEATURE_GATES, APIS];

const NAMESPACE: Flag = Flag::new("--namespace", "The namespace of objects that name none").short("-n").takes("NAME");
const APPLIER: Flag = Flag::new("--applier", "The program that applies the manifests")
    .one_of("NAME", &["kubectl", "kubectl-server-side", "helm3", "helm4", "argocd", "flux"]);
const EACH_FILE: Flag = Flag::new("--each-file", "Each file is an apply of its own, with time between");
const INSTALLED: Flag =
    Flag::new("--installed", "What the cluster already runs, such as CRDs; may be repeated").takes("PATH");
const FRESH: Flag = Flag::new("--fresh", "The cluster holds only its defaults and what is installed");
const FEATURE_GATES: Flag =
    Flag::new("--feature-gates", "The gates in which the cluster differs from the defaults").takes("GATE=true,...");
const APIS: Flag = Flag::new("--apis", "The off-by-default APIs that the cluster serves").takes("GROUP/VERSION,...");

const STANDARD_INPUT: &str = "-";
const EXTENSIONS: [&str; 3] = [".json", ".yaml", ".yml"];

/// What a subcommand that takes manifests starts from.
pub(crate) struct Input {
    pub checker: Checker,
    pub files: Vec<File>,
    installed: Vec<File>,
}

impl Input {
    pub fn read(host: &dyn Host, arguments: &Arguments) -> Result<Self, Failure> {
        let mut paths: Vec<_> = arguments.operands.iter().map(String::as_str).collect();
        let installed_paths = arguments.values(&INSTALLED);
        if paths.is_empty() {
            if host.input_is_terminal() {
                return Err(Failure("no manifests given: name files or folders, or pipe manifests in".to_owned()));
            }
            paths.push(STANDARD_INPUT);
        }
        if paths.iter().chain(&installed_paths).filter(|path| **path == STANDARD_INPUT).count() > 1 {
            return Err(Failure("standard input can be read only once: put the rest in files".to_owned()));
        }

        let installed = read_paths(host, &installed_paths)?;
        let checker = Checker::new(Options {
            kubernetes: arguments.value(&KUBERNETES).map(str::to_owned),
            applier: arguments.choice(&APPLIER)?,
            namespace: arguments.value(&NAMESPACE).map(str::to_owned),
            feature_gates: feature_gates(arguments)?,
            apis: arguments.items(&APIS).map(str::to_owned).collect(),
            each_file: arguments.has(&EACH_FILE),
            installed: installed.clone(),
            fresh: arguments.has(&FRESH),
            ..Options::default()
        })?;
        Ok(Self { checker, files: read_paths(host, &paths)?, installed })
    }

    pub fn printer(&self, context: &Context<'_>) -> Printer<'_> {
        Printer { input: &self.files, installed: &self.installed, color: context.color }
    }
}

fn feature_gates(arguments: &Arguments) -> Result<BTreeMap<String, bool>, Failure> {
    let mut gates = BTreeMap::new();
    for setting in arguments.items(&FEATURE_GATES) {
        let (gate, value) = setting.split_once('=').unwrap_or((setting, ""));
        let unusable = |_| Failure(format!("`--feature-gates` cannot be `{setting}`: write GATE=true or GATE=false"));
        gates.insert(gate.to_owned(), value.parse().map_err(unusable)?);
    }
    Ok(gates)
}

fn read_paths(host: &dyn Host, paths: &[&str]) -> Result<Vec<File>, Failure> {
    let mut files = Vec::new();
    for &path in paths {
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
            Some(Ok(entries)) => {
                let is_read = |entry: &Entry| entry.is_folder || EXTENSIONS.iter().any(|end| entry.name.ends_with(end));
                let mut last_first: BinaryHeap<_> = entries.into_iter().filter(is_read).collect();
                while let Some(entry) = last_first.pop() {
                    pending.push((joined(&path, &entry.name), entry.is_folder));
                }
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
