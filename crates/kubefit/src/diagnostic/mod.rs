//! Findings as callers see them.

mod position;

use std::cell::OnceCell;
use std::fmt;
use std::ops::AddAssign;

use kubefit_model::{File, FileId, Finding, HelmSources, Object, Place, Severity};
use serde::{Deserialize, Serialize};

pub use self::position::PositionIndex;
pub(crate) use self::position::starts_with_lone_return;
pub use self::position::{Position, Range};
use crate::secrets::{Censor, Guard};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Report {
    /// The release that was checked against, such as `1.34`.
    pub kubernetes: String,
    /// In the order of the input.
    pub diagnostics: Vec<Diagnostic>,
    pub summary: Summary,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Summary {
    /// How many bundles the command found, if it explored a folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bundles: Option<usize>,
    /// How many of those it could not render in full.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub incomplete_bundles: Option<usize>,
    /// How many objects the input holds.
    pub objects: usize,
    /// How many of them have an error.
    pub refused: usize,
    /// How many of them are of a kind in `skipKinds`.
    pub skipped: usize,
    /// How many of the others were not fully checked.
    #[serde(default)]
    pub unchecked: usize,
    pub errors: usize,
    pub warnings: usize,
    pub notes: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Diagnostic {
    /// A stable name, such as `api-removed`.
    pub rule: String,
    pub severity: Severity,
    pub message: String,
    /// What to do about it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    pub file: String,
    /// The narrowest span that shows the fault.
    pub range: Range,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<ObjectRef>,
    /// The field, such as `spec.template.spec.containers[0].image`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The template that Helm names in the document's `# Source:` line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The kustomizations and charts in whose rendered output it was found.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<Vec<String>>", optional))]
    pub bundles: Vec<String>,
    /// The lines of that output, where the text in `range` does not show the fault by itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rendered: Option<String>,
    /// Other places that take part, such as the cause of an ordering finding.
    pub related: Vec<Related>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct ObjectRef {
    pub api_version: String,
    pub kind: String,
    /// Empty if it has none.
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Related {
    pub file: String,
    pub range: Range,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Fix {
    pub title: String,
    /// False where the fix has to guess, so that its result needs a look.
    pub safe: bool,
    pub edits: Vec<TextEdit>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TextEdit {
    pub file: String,
    pub range: Range,
    pub text: String,
}

impl AddAssign for Summary {
    fn add_assign(
        &mut self,
        Self {
            objects,
            refused,
            skipped,
            unchecked,
            errors,
            warnings,
            notes,
            // They are counted once, for the whole run.
            bundles: _,
            incomplete_bundles: _,
        }: Self,
    ) {
        self.objects += objects;
        self.refused += refused;
        self.skipped += skipped;
        self.unchecked += unchecked;
        self.errors += errors;
        self.warnings += warnings;
        self.notes += notes;
    }
}

impl ObjectRef {
    pub(crate) fn to(object: &Object) -> Self {
        Self {
            api_version: cut(object.api_version()),
            kind: cut(object.kind()),
            name: cut(object.name()),
            namespace: object.namespace().map(cut),
        }
    }

    /// A name that runs over several lines may have swallowed a Secret's value. Only such a name has a space.
    pub(crate) fn censored(mut self, censor: &Censor<'_>) -> Self {
        [&mut self.api_version, &mut self.kind, &mut self.name]
            .into_iter()
            .chain(&mut self.namespace)
            .filter(|text| text.contains(char::is_whitespace))
            .for_each(|text| censor.withhold(text));
        self
    }
}

/// Such as `Deployment shop/web`.
impl fmt::Display for ObjectRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // No valid name is longer than 253 characters.
        let Self { kind, name, .. } = self;
        match &self.namespace {
            _ if name.is_empty() => write!(f, "{kind:.253}"),
            Some(namespace) => write!(f, "{kind:.253} {namespace:.253}/{name:.253}"),
            None => write!(f, "{kind:.253} {name:.253}"),
        }
    }
}

/// For text that is repeated with every finding of an object.
fn cut(text: &str) -> String {
    const LONGEST: usize = 1024;
    text.chars().take(LONGEST).collect()
}

/// Turns findings into diagnostics, which show no Secret's values. Only the files that have findings get indexed.
pub(crate) struct Locator<'a> {
    input: &'a [File],
    installed: &'a [File],
    schemas: &'a [File],
    /// For what is installed, then for the schemas, then for the input.
    indexes: Vec<OnceCell<FileIndex<'a>>>,
    guard: Guard<'a>,
}

impl<'a> Locator<'a> {
    pub fn new(
        input: &'a [File],
        installed: &'a [File],
        schemas: &'a [File],
        guard: Guard<'a>,
    ) -> Self {
        Self {
            input,
            installed,
            schemas,
            indexes: installed
                .iter()
                .chain(schemas)
                .chain(input)
                .map(|_| OnceCell::new())
                .collect(),
            guard,
        }
    }

    /// Goes on to another input, and keeps what it has learnt of the other files.
    pub fn replace_input(&mut self, input: &'a [File]) {
        self.input = input;
        self.indexes
            .truncate(self.installed.len() + self.schemas.len());
        self.indexes.extend(input.iter().map(|_| OnceCell::new()));
        self.guard.replace_input(input);
    }

    pub fn diagnostic(&self, mut finding: Finding, objects: &[Object]) -> Diagnostic {
        let censor = self.guard.clean(&mut finding);
        let related = |(place, message)| {
            let (file, range) = self.locate(place);
            Related {
                file,
                range,
                message,
            }
        };
        let edit = |(place, text)| {
            let (file, range) = self.locate(place);
            TextEdit { file, range, text }
        };
        let (file, range) = self.locate(finding.place);
        Diagnostic {
            rule: finding.rule.name.to_owned(),
            severity: finding.severity,
            message: finding.message,
            help: finding.help,
            file,
            range,
            object: finding
                .object
                .map(|index| ObjectRef::to(&objects[index]).censored(&censor)),
            path: finding.path,
            source: self
                .index(finding.place.file)
                .1
                .sources
                .at(finding.place.span)
                .map(cut),
            bundles: Vec::new(),
            rendered: None,
            related: finding.related.into_iter().map(related).collect(),
            fix: finding.repair.map(|repair| Fix {
                title: repair.title,
                safe: repair.safe,
                edits: repair.edits.into_iter().map(edit).collect(),
            }),
        }
    }

    fn locate(&self, place: Place) -> (String, Range) {
        let (file, index) = self.index(place.file);
        (file.name.clone(), index.positions.range(place.span))
    }

    fn index(&self, id: FileId) -> (&'a File, &FileIndex<'a>) {
        let (file, index) = match id {
            FileId::Installed(index) => (&self.installed[index], index),
            FileId::Schema(index) => (&self.schemas[index], self.installed.len() + index),
            FileId::Input(index) => (
                &self.input[index],
                self.installed.len() + self.schemas.len() + index,
            ),
        };
        (
            file,
            self.indexes[index].get_or_init(|| FileIndex::new(&file.text)),
        )
    }
}

struct FileIndex<'a> {
    positions: PositionIndex<'a>,
    sources: HelmSources<'a>,
}

impl<'a> FileIndex<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            positions: PositionIndex::new(text),
            sources: HelmSources::new(text),
        }
    }
}
