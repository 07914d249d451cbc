//! Splits what a program printed into documents, each with the path of the file that it came from.

use crate::json::{self, Lenient};

const ORIGIN: &str = "\n    config.kubernetes.io/origin: |";
const ANNOTATIONS: &str = "\n  annotations:";
const SOURCE: &str = "# Source: ";

/// A document's text, and its origin as a path from the top kustomization's folder or the chart's.
pub(super) type Document = (String, Option<String>);

fn split(output: &str) -> Vec<String> {
    let mut documents = vec![String::new()];
    for line in output.split_inclusive('\n') {
        match documents.last_mut() {
            Some(document) if line.trim_end() != "---" => document.push_str(line),
            _ => documents.push(String::new()),
        }
    }
    documents
}

fn has_content(document: &str) -> bool {
    document
        .lines()
        .map(str::trim)
        .any(|line| !line.is_empty() && !line.starts_with('#'))
}

pub(super) fn of_kustomize(output: &str) -> Vec<Document> {
    let documents = split(output).into_iter().filter(|text| has_content(text));
    documents
        .map(|text| take_origin(&text).unwrap_or((text, None)))
        .collect()
}

/// The annotation that kubefit asked for is no part of what will be applied.
fn take_origin(text: &str) -> Option<Document> {
    let metadata = text.find("\nmetadata:\n")?;
    let start = metadata + text[metadata..].find(ORIGIN)?;
    let body = start + text[start + 1..].find('\n')? + 2;
    let lines = text[body..].split_inclusive('\n');
    let end = body
        + lines
            .take_while(|line| line.starts_with("      "))
            .map(str::len)
            .sum::<usize>();
    let (before, after) = (&text[..start], &text[end..]);
    let before = before
        .strip_suffix(ANNOTATIONS)
        .filter(|_| !after.starts_with("    "))
        .unwrap_or(before);
    let origin = json::parse(&text[body..end].into());
    let path = origin["path"]
        .non_empty()
        .or(origin["configuredIn"].non_empty());
    let path = path.filter(|_| origin["repo"].is_null());
    Some((format!("{before}\n{after}"), path.map(str::to_owned)))
}

/// Helm names a file of `crds/` only above its first document, so the others are given that line too.
pub(super) fn of_helm(output: &str) -> Vec<Document> {
    let (mut documents, mut source) = (Vec::new(), String::new());
    for mut text in split(output) {
        match text
            .lines()
            .next()
            .and_then(|line| line.strip_prefix(SOURCE))
        {
            Some(path) => path.clone_into(&mut source),
            None => text.insert_str(0, &format!("{SOURCE}{source}\n")),
        }
        if has_content(&text) {
            documents.push((
                text,
                source.split_once('/').map(|(_, path)| path.to_owned()),
            ));
        }
    }
    documents
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_out_the_origin_and_keeps_other_annotations() {
        let origin = "    config.kubernetes.io/origin: |\n      path: ../base/a.yaml\n";
        let object = |annotations: &str| format!("kind: A\nmetadata:\n{annotations}  name: a\n");
        let output = [
            object(&format!("  annotations:\n{origin}")),
            object(&format!("  annotations:\n{origin}    own: kept\n")),
        ];
        let path = Some("../base/a.yaml".to_owned());
        assert_eq!(
            of_kustomize(&output.join("---\n")),
            [
                (object(""), path.clone()),
                (object("  annotations:\n    own: kept\n"), path)
            ]
        );
    }
}
