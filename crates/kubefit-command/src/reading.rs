//! From paths to the files that kubectl would read.

use std::collections::BinaryHeap;
use std::io;

use kubefit::{Config, File};

use crate::paths::joined;
use crate::{Entry, Failure, Host};

const EXTENSIONS: [&str; 3] = [".json", ".yaml", ".yml"];

pub(crate) fn read_file(host: &dyn Host, path: &str) -> Result<File, Failure> {
    host.read_text(path)
        .map_err(|error| unreadable(path, &error))
}

pub(crate) fn read_files(host: &dyn Host, paths: &[String]) -> Result<Vec<File>, Failure> {
    let results = host.read_texts(paths).into_iter().zip(paths);
    results
        .map(|(result, path)| result.map_err(|error| unreadable(path, &error)))
        .collect()
}

pub(crate) fn read_all(host: &dyn Host, root: &str) -> Result<Vec<File>, Failure> {
    read_files(host, &files_at(host, root, &|_| false)?)
}

/// What `kubectl apply -R -f` reads: a file of any name, or a folder's manifests, hidden ones too. It takes a folder's
/// entries in the order of their bytes, and enters each subfolder in its turn but follows no link to one.
pub(crate) fn files_at(
    host: &dyn Host,
    root: &str,
    skips: &dyn Fn(&str) -> bool,
) -> Result<Vec<String>, Failure> {
    let mut files = Vec::new();
    let mut has_skipped = false;
    let mut pending = vec![(root.to_owned(), true)];
    while let Some((path, is_folder)) = pending.pop() {
        if skips(&path) {
            has_skipped = true;
            continue;
        }
        match is_folder.then(|| host.read_folder(&path)) {
            None => files.push(path),
            Some(Err(error)) if error.kind() == io::ErrorKind::NotADirectory => files.push(path),
            Some(Err(error)) => return Err(unreadable(&path, &error)),
            Some(Ok(entries)) => {
                let mut last_first: BinaryHeap<_> = entries.into_iter().filter(is_read).collect();
                while let Some(entry) = last_first.pop() {
                    pending.push((joined(&path, &entry.name), entry.is_folder));
                }
            }
        }
    }
    if files.is_empty() && !has_skipped {
        return Err(Failure(format!(
            "the folder `{root}` holds no .yaml, .yml or .json file"
        )));
    }
    Ok(files)
}

fn is_read(entry: &Entry) -> bool {
    entry.is_folder
        || (EXTENSIONS.iter().any(|end| entry.name.ends_with(end))
            && entry.name != Config::FILE_NAME)
}

fn unreadable(path: &str, error: &io::Error) -> Failure {
    if path.starts_with("https://") || path.starts_with("http://") {
        return Failure(format!(
            "cannot read `{path}`: kubefit never uses the network, so download it or pipe it in"
        ));
    }
    Failure::of_file("read", path, error)
}
