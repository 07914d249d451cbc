//! One state of the files that are being fixed.

use kubefit_model::{Bundle, File, FileId, Finding, Place, Repair, Sort};

use super::AppliedFix;
use super::overlays::Surroundings;
use crate::{Checker, ObjectRef};

pub(super) struct Draft {
    pub files: Vec<File>,
    pub bundle: Bundle,
    /// In the order of the input, without those of rules that are off. Their repairs allow for kustomizations.
    pub findings: Vec<Finding>,
}

/// Tells the documents of a draft apart. Text that holds no object counts to the document above it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Document {
    file: FileId,
    objects_so_far: usize,
}

impl Draft {
    pub fn new(checker: &Checker, files: Vec<File>, surroundings: &Surroundings<'_>) -> Self {
        let bundle = checker.read(&files);
        let mut findings = checker.findings(&files, &bundle);
        findings.retain(|finding| checker.severity_of(finding).is_some());
        surroundings.adapt(&files, &bundle, &mut findings);
        findings.sort_on(|finding| (finding.place.file, finding.place.span.start));
        Self {
            files,
            bundle,
            findings,
        }
    }

    pub fn document_at(&self, file: FileId, offset: u32) -> Document {
        let objects = &self.bundle.objects;
        Document {
            file,
            objects_so_far: objects
                .partition_point(|object| (object.file, object.document.start) <= (file, offset)),
        }
    }

    pub fn document_of(&self, place: Place) -> Document {
        self.document_at(place.file, place.span.start)
    }

    /// None for a place in what is installed.
    pub fn file_of(&self, place: Place) -> Option<&File> {
        match place.file {
            FileId::Input(index) => Some(&self.files[index]),
            _ => None,
        }
    }

    pub fn describe(&self, finding: &Finding, repair: &Repair) -> AppliedFix {
        let file = self.file_of(
            repair
                .edits
                .first()
                .map_or(finding.place, |(place, _)| *place),
        );
        AppliedFix {
            rule: finding.rule.name.to_owned(),
            title: repair.title.clone(),
            safe: repair.safe,
            file: file.map(|file| file.name.clone()).unwrap_or_default(),
            object: finding
                .object
                .map(|index| ObjectRef::to(&self.bundle.objects[index])),
        }
    }
}
