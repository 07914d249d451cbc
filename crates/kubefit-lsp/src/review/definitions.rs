//! Lists the CRDs of a workspace folder, so that an open file can load just those that it uses.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use kubefit::{File, PositionIndex, Range, objects_in};
use kubefit_model::parallel;
use kubefit_server::Definition;
use kubefit_workspace::{Bundle, Workspace};
use serde::{Deserialize, Serialize};

use super::fingerprint;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Crd {
    pub kind: String,
    pub group: String,
    /// The one to write new objects in.
    pub version: String,
    /// Its `metadata.name`, and where that is written.
    pub name: String,
    pub range: Range,
    pub path: String,
    /// Of its document. It is text because JavaScript would round the number.
    pub fingerprint: String,
    /// Its document, if only a program's output has it.
    pub rendered: Option<Arc<str>>,
}

#[derive(Clone, Default)]
struct Content {
    crds: Vec<Crd>,
    has_others: bool,
}

/// Reads only the files that have changed since the last time.
#[derive(Default)]
pub(super) struct Scanner(HashMap<u64, Content>);

impl Scanner {
    /// Also gives the paths of the files that hold nothing else.
    pub fn scan(
        &mut self,
        workspace: &Workspace<'_>,
        bundles: &[Bundle],
    ) -> (Vec<Crd>, HashSet<String>) {
        let rendered: Vec<_> = bundles
            .iter()
            .flat_map(|it| &it.rendering)
            .flat_map(|it| &it.documents)
            .collect();
        let mut seen: HashSet<_> = rendered.iter().map(|file| &file.name).collect();
        let own = bundles
            .iter()
            .flat_map(|it| it.files.iter().chain(&it.sources));
        // What one bundle has as installed from another is a part of that one's file, and so comes last.
        let written = own.chain(bundles.iter().flat_map(|it| &it.installed));
        let mut files: Vec<_> = written
            .filter(|file| seen.insert(&file.name))
            .map(|file| (file, false))
            .collect();
        files.extend(rendered.into_iter().map(|file| (file, true)));
        files.retain(|(file, _)| file.text.contains("CustomResourceDefinition"));
        let contents = parallel::map(&files, |_, (file, _)| {
            let key = fingerprint(&file.text);
            (key, self.0.get(&key).cloned().unwrap_or_else(|| read(file)))
        });

        let (mut crds, mut only_crds, mut kinds) =
            (Vec::new(), HashSet::default(), HashSet::default());
        for ((file, is_rendered), (_, content)) in files.iter().zip(&contents) {
            let path = workspace.absolute(&file.name);
            for crd in &content.crds {
                // A template that can be read at all may have lost lines, so its output counts in its place.
                let is_template =
                    !is_rendered && path.contains("/templates/") && file.text.contains("{{");
                if !is_template && (kinds.insert((&crd.group, &crd.kind)) || !is_rendered) {
                    crds.push(Crd {
                        path: path.clone(),
                        rendered: is_rendered.then(|| file.text.clone()),
                        ..crd.clone()
                    });
                }
            }
            only_crds.extend((!content.has_others).then_some(path));
        }
        crds.sort_by(|a, b| a.kind.cmp(&b.kind));
        self.0 = contents.into_iter().collect();
        (crds, only_crds)
    }
}

fn read(file: &File) -> Content {
    let (mut content, positions) = (Content::default(), PositionIndex::new(&file.text));
    for object in objects_in(&file.text) {
        let name = object.root().at(&["metadata", "name"]);
        let Some((crd, name)) = Definition::of(&object)
            .filter(|it| !it.kind().is_empty())
            .zip(name)
        else {
            content.has_others = true;
            continue;
        };
        let versions = crd.served_versions();
        let stored = crd.storage_version().filter(|it| versions.contains(it));
        content.crds.push(Crd {
            kind: crd.kind().to_owned(),
            group: crd.group().to_owned(),
            version: stored
                .or(versions.last().copied())
                .unwrap_or_default()
                .to_owned(),
            name: object.name().to_owned(),
            range: positions.range(name.span()),
            path: String::new(),
            fingerprint: fingerprint(object.root().raw()).to_string(),
            rendered: None,
        });
    }
    content
}
