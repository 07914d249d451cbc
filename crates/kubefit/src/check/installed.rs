//! What the cluster has already, read once for any number of checks.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use kubefit_api::Release;
use kubefit_model::{Bundle, File, FileId, Finding, Object, Settings, Severity, Target, snapshot};
use kubefit_server::Catalog;

use super::OptionsError;
use super::snapshot::Snapshot;
use crate::reading;

pub(super) struct Installed {
    pub files: Vec<File>,
    pub bundle: Bundle,
    pub catalog: Catalog,
    /// The index of the object that is a snapshot's own document.
    snapshot: Option<usize>,
}

impl Installed {
    pub fn read(
        files: Vec<File>,
        settings: &Settings,
        readings: &Readings,
    ) -> Result<Self, OptionsError> {
        let target = Target::new(settings, Release::NEWEST);
        let mut bundle =
            reading::read_with(&files, FileId::Installed, &target, &|file, id, target| {
                readings.read(file, id, target)
            });
        let snapshots = Snapshot::all_in(&files, &bundle)?;
        // A snapshot stands for a whole cluster, so the last one replaces any others.
        if let [earlier @ .., _] = &snapshots[..] {
            let replaced: Vec<_> = earlier.iter().map(|it| it.object.file).collect();
            bundle
                .objects
                .retain(|object| !object.is_abridged() || !replaced.contains(&object.file));
        }
        let mut objects = bundle.objects.iter();
        Ok(Self {
            snapshot: objects.rposition(|object| snapshot::is_snapshot(object.root())),
            catalog: Catalog::new(&bundle.objects),
            files,
            bundle,
        })
    }

    pub fn snapshot(&self) -> Option<Snapshot<'_>> {
        let object = &self.bundle.objects[self.snapshot?];
        Some(Snapshot { object })
    }

    /// The file of the snapshot, unless someone has put an object into it that may hold a Secret.
    pub fn plain_snapshot(&self) -> Option<FileId> {
        let file = self.snapshot()?.object.file;
        let is_plain = |object: &Object| {
            snapshot::is_snapshot(object.root())
                || (object.is_abridged()
                    && object.built_in.is_some()
                    && object.root().get("data").is_none()
                    && !object.is("", "Secret"))
        };
        let mut own = self.bundle.objects.iter().filter(|it| it.file == file);
        (own.all(is_plain)
            && self
                .bundle
                .findings
                .iter()
                .all(|it| it.place.file != file || !it.is_error()))
        .then_some(file)
    }

    /// On each document, and each part of a cluster, that could not be read. Having no objects at all is no fault here.
    pub fn notes(&self) -> impl Iterator<Item = Finding> {
        let is_unread = |finding: &&Finding| {
            finding.is_error() && finding.object.is_none() && finding.rule.name != "objects-missing"
        };
        self.bundle
            .findings
            .iter()
            .filter(is_unread)
            .map(|finding| Finding {
                severity: Severity::Note,
                message: format!("this does not count as installed: {}", finding.message),
                repair: None,
                ..finding.clone()
            })
            .chain(self.snapshot().into_iter().flat_map(Snapshot::notes))
    }
}

/// The installed files that have been read. A repository's many bundles share one copy of a cluster's CRDs through it.
#[derive(Default)]
pub struct Readings(Mutex<HashMap<ReadingKey, Arc<(File, Bundle)>>>);

/// The address of a file's text, which the entry keeps from being used again, and the applier that reads it.
type ReadingKey = (usize, u8);

impl Readings {
    fn read(&self, file: &File, id: FileId, target: &Target<'_>) -> Bundle {
        let key = (file.text.as_ptr().addr(), target.settings.applier as u8);
        let known = || self.0.lock().expect("no reader panics");
        let found = known().get(&key).cloned();
        // The lock is not held meanwhile, so at worst two threads do the same work.
        let reading = found
            .filter(|it| it.0.name == file.name)
            .unwrap_or_else(|| {
                let reading = Arc::new((file.clone(), reading::read_file(file, id, target)));
                known().insert(key, Arc::clone(&reading));
                reading
            });
        let (mut objects, mut findings) = (reading.1.objects.clone(), reading.1.findings.clone());
        objects.iter_mut().for_each(|object| object.file = id);
        for finding in &mut findings {
            (finding.place.file, finding.repair) = (id, None);
            for (place, _) in &mut finding.related {
                place.file = id;
            }
        }
        Bundle { objects, findings }
    }
}
