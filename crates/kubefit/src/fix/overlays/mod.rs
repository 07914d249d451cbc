//! Keeps repairs from breaking the kustomizations around the files.
//!
//! A patch is no whole object, so it gets almost no repair of its own. A base is repaired only where nothing else
//! depends on the slip, and migrated only together with all that names it.

mod foresight;
mod joint;

use std::cell::OnceCell;

use kubefit_model::{Bundle, File, FileId, Finding, Migration, Object, Place, Target, quoted};
use kubefit_yaml::Span;

use super::options::FixContext;
use crate::kustomize::{Kustomizations, Role, Use, keys_of};
use crate::{Checker, rule_named};

/// The findings that hold for a part of an object as they do for a whole one, with repairs that mean the same in both.
const RULES_FOR_PATCHES: [&str; 3] = ["key-converted", "reference-outdated", "value-wrong-type"];

/// What stays the same from draft to draft.
pub(super) struct Surroundings<'a> {
    checker: &'a Checker,
    context: &'a FixContext,
    /// The objects of the context, which only some migrations need to know.
    bundle: OnceCell<Bundle>,
}

/// One draft among its surroundings. The indexes of files count through the input, and then the context.
struct Scene<'a> {
    surroundings: &'a Surroundings<'a>,
    files: Vec<File>,
    input_count: usize,
    objects: &'a [Object],
    kustomizations: Kustomizations,
    target: Target<'a>,
}

impl<'a> Surroundings<'a> {
    pub fn new(checker: &'a Checker, context: &'a FixContext) -> Self {
        Self {
            checker,
            context,
            bundle: OnceCell::new(),
        }
    }

    /// Extends or withdraws the findings' repairs, and drops the findings that take a patch for a whole object.
    pub fn adapt(&self, input: &[File], bundle: &Bundle, findings: &mut Vec<Finding>) {
        let files = [input, &self.context.files].concat();
        let scene = Scene {
            surroundings: self,
            kustomizations: Kustomizations::new(&files, &self.context.real_paths),
            files,
            input_count: input.len(),
            objects: &bundle.objects,
            target: self.checker.target(),
        };
        scene.set_patches_aside(findings);
        scene.protect_bases(findings);
        joint::join_migrations(&scene, findings);
    }
}

impl Scene<'_> {
    fn name_of(&self, file: usize) -> String {
        format!("`{}`", self.files[file].name)
    }

    fn use_of(&self, file: FileId) -> Option<Use> {
        self.kustomizations.use_of(index_of(file)?)
    }

    fn is_patch(&self, file: FileId) -> bool {
        self.use_of(file).is_some_and(|it| it.role == Role::Patch)
    }

    /// The objects of a file, each with its index if it is one of the input's.
    fn objects_in(&self, file: usize) -> impl Iterator<Item = (Option<usize>, &Object)> {
        let Surroundings {
            checker,
            context,
            bundle,
        } = self.surroundings;
        let (objects, id) = match file.checked_sub(self.input_count) {
            Some(index) => (
                &*bundle.get_or_init(|| checker.read(&context.files)).objects,
                FileId::Input(index),
            ),
            None => (self.objects, FileId::Input(file)),
        };
        let first = objects.partition_point(|object| object.file < id);
        let own = (first..)
            .zip(&objects[first..])
            .take_while(move |(_, object)| object.file == id);
        let is_input = file < self.input_count;
        own.map(move |(index, object)| (is_input.then_some(index), object))
    }

    fn set_patches_aside(&self, findings: &mut Vec<Finding>) {
        findings.retain(|finding| {
            let is_in_patch = finding.object.is_some() && self.is_patch(finding.place.file);
            if is_in_patch
                || finding.rule.name == "document-not-object" && self.is_patch(finding.place.file)
            {
                return RULES_FOR_PATCHES.contains(&finding.rule.name);
            }
            // Such a finding compares an object with its own patch, as if that were a second copy.
            !finding
                .related
                .iter()
                .any(|(place, _)| place.file != finding.place.file && self.is_patch(place.file))
        });
        for finding in findings
            .iter_mut()
            .filter(|finding| finding.repair.is_some())
        {
            let edits = finding.repair.iter().flat_map(|repair| &repair.edits);
            let Some(Use { role, by }) =
                edits.clone().find_map(|(place, _)| self.use_of(place.file))
            else {
                continue;
            };
            // An empty map or list in a patch, like a null, may be there to clear what the base has.
            let respells = edits
                .clone()
                .all(|(place, text)| *place == finding.place && !text.starts_with(['[', '{']));
            match role {
                Role::Patch if respells => {}
                Role::Patch => {
                    _ = finding.no_fix(&format!("{} uses this file as a patch", self.name_of(by)))
                }
                Role::Data => {
                    _ = finding.no_fix(&format!(
                        "{} takes this file's text as data",
                        self.name_of(by)
                    ))
                }
            }
        }
        findings.extend((0..self.input_count).filter_map(|file| self.note_on_patch(file)));
    }

    fn note_on_patch(&self, file: usize) -> Option<Finding> {
        let by = self
            .kustomizations
            .use_of(file)
            .filter(|it| it.role == Role::Patch)?
            .by;
        let (_, first) = self.objects_in(file).next()?;
        let place = Place {
            file: first.file,
            span: Span::rest_of_line(&self.files[file].text, first.root().span().range().start),
        };
        let message = format!(
            "this file is a patch of {}, so it was not checked as a whole object",
            self.name_of(by)
        );
        let mut note = Finding::new(rule_named("file-not-manifest")?, place, message);
        note.help("check the output of `kubectl kustomize` instead");
        Some(note)
    }

    /// Withdraws the repairs that would move or rename something that a kustomization finds under its wrong name.
    fn protect_bases(&self, findings: &mut [Finding]) {
        let is_reshape = |finding: &Finding| matches!(finding.migration, Some(Migration::Reshape));
        let mut unshapeable = Vec::new();
        for finding in findings
            .iter_mut()
            .filter(|finding| finding.repair.is_some())
        {
            if let Some(reason) = self.reliance_on_slip(finding) {
                finding.no_fix(&reason);
                unshapeable.extend(is_reshape(finding).then_some((finding.object, reason)));
            }
        }
        // Each finding on an old field carries the repair of them all.
        for finding in findings
            .iter_mut()
            .filter(|finding| is_reshape(finding) && finding.repair.is_some())
        {
            if let Some((_, reason)) = unshapeable
                .iter()
                .find(|(object, _)| *object == finding.object)
            {
                finding.no_fix(reason);
            }
        }
    }

    fn reliance_on_slip(&self, finding: &Finding) -> Option<String> {
        if let Some(Migration::To(_)) = finding.migration {
            return None;
        }
        let object = &self.objects[finding.object?];
        let mut mentions = self.kustomizations.naming(index_of(object.file)?, object);
        let path = keys_of(finding.path.as_deref()?).join(".");
        let changes_identity = matches!(path.as_str(), "apiVersion" | "kind" | "metadata.name");
        let changes_key = finding.rule.name == "field-unknown";
        let relies_on = |other: &String| {
            other
                .strip_prefix(&path)
                .is_some_and(|rest| rest.starts_with('.') || (rest.is_empty() && changes_key))
        };
        let mention = mentions.find(|mention| {
            mention
                .selector
                .takes(object.group(), object.version(), object.kind())
                && match changes_identity {
                    true => mention.selector.is_particular(),
                    false => mention.effect.paths().iter().any(relies_on),
                }
        })?;
        Some(format!(
            "{} relies on {} as it is written",
            self.name_of(mention.file),
            quoted(&path)
        ))
    }
}

fn index_of(file: FileId) -> Option<usize> {
    match file {
        FileId::Input(index) => Some(index),
        _ => None,
    }
}
