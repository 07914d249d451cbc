//! Turns files into objects as kubectl does, and reports where that fails or surprises.

mod encoding;
mod encrypted;
mod foreign;
mod kustomize;
mod line_ends;
mod lookalikes;
mod objects;
mod remarks;
mod syntax;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use kubefit_model::{
    Applier, Bundle, Edits, File, FileId, Finding, LIMIT_EXCEEDED, MOST_FINDINGS, Object, Place,
    Reader, Rule, Severity, Target, parallel, rule,
};
use kubefit_yaml::{Document, Span};

pub(crate) use self::encrypted::{encrypted_objects, is_encrypted};

pub(crate) static RULES: &[&Rule] = &[
    &OBJECTS_MISSING,
    &encoding::ENCODING_INVALID,
    &encrypted::FILE_ENCRYPTED,
    &foreign::FILE_NOT_MANIFEST,
    &line_ends::LINE_ENDS_UNUSUAL,
    &lookalikes::CHARACTER_LOOKALIKE,
    &objects::DOCUMENT_NOT_OBJECT,
    &objects::LIST_INVALID,
    &remarks::KEY_CONVERTED,
    &remarks::KEY_DUPLICATE,
    &remarks::MERGE_OVERWRITES,
    &remarks::SEPARATOR_MISSING,
    &remarks::TEXT_SKIPPED,
    &LIMIT_EXCEEDED,
    &syntax::SYNTAX_INVALID,
    &syntax::TEMPLATE_UNRENDERED,
];

rule! {
    /// The input holds no object at all.
    ///
    /// kubectl refuses to apply nothing, although it passes over an empty file among real ones. The cause is often
    /// an earlier step that printed nothing, or a file that is meant for another tool. For Helm, Argo CD and Flux
    /// this is a warning.
    ///
    /// ```yaml bad
    /// # apiVersion: v1
    /// # kind: Namespace
    /// ```
    OBJECTS_MISSING = "objects-missing", Error
    symptom {
        messages: &["no objects passed to apply", "no objects passed to create"],
        cause: "the input holds no object at all",
        remedy: "look at the step before, which may have failed or printed nothing",
    }
}

pub(crate) fn read(files: &[File], id: fn(usize) -> FileId, target: &Target<'_>) -> Bundle {
    read_with(files, id, target, &read_file)
}

/// `read_file` may give what it has read before.
pub(crate) fn read_with(
    files: &[File],
    id: fn(usize) -> FileId,
    target: &Target<'_>,
    read_file: &(dyn Fn(&File, FileId, &Target<'_>) -> Bundle + Sync),
) -> Bundle {
    // A target cannot be shared between threads, so each file has its own and reports what it was asked.
    let (settings, release) = (target.settings, target.release());
    let read_one = |index, file| {
        let target = Target::new(settings, release);
        let mut part = read_file(file, id(index), &target);
        if settings.each_file && part.findings.is_empty() {
            require_objects(&mut part, id(index), settings.applier);
        }
        (part, target.alike())
    };
    let parts = parallel::map_within(files, MOST_FINDINGS, read_one, |(part, _)| {
        part.findings.len()
    });
    let first_unread = (parts.len() < files.len()).then(|| Place {
        file: id(parts.len()),
        span: Span::default(),
    });

    let mut bundle = Bundle::default();
    bundle
        .objects
        .reserve_exact(parts.iter().map(|(part, _)| part.objects.len()).sum());
    for (mut part, alike) in parts {
        target.is_in(alike);
        for index in part
            .findings
            .iter_mut()
            .filter_map(|finding| finding.object.as_mut())
        {
            *index += bundle.objects.len();
        }
        bundle.objects.append(&mut part.objects);
        bundle.findings.append(&mut part.findings);
    }
    bundle.findings.extend(first_unread.map(Finding::too_many));
    if !files.is_empty() {
        require_objects(&mut bundle, id(0), settings.applier);
    }
    bundle
}

/// The rules whose findings mean that some of the text never reaches the server.
pub(crate) static LOSSES: [&Rule; 5] = [
    &objects::DOCUMENT_NOT_OBJECT,
    &remarks::KEY_DUPLICATE,
    &remarks::TEXT_SKIPPED,
    &syntax::SYNTAX_INVALID,
    &syntax::TEMPLATE_UNRENDERED,
];

/// Whether a finding means that some text which is meant as a manifest gives no object.
pub(crate) fn loses_objects(finding: &Finding) -> bool {
    let is = |rule: &Rule| finding.rule.name == rule.name;
    let is_unread = finding.object.is_none() && (finding.is_error() || is(&objects::LIST_INVALID));
    let is_no_manifest = is(&OBJECTS_MISSING) || is(&foreign::FILE_NOT_MANIFEST);
    (is_unread && !is_no_manifest) || is(&remarks::SEPARATOR_MISSING) || is(&remarks::TEXT_SKIPPED)
}

pub(crate) fn read_file(file: &File, id: FileId, target: &Target<'_>) -> Bundle {
    let mut documents = kubefit_yaml::read(&file.text, target);
    let mut reader = FileReader {
        id,
        text: &file.text,
        target,
        objects: Vec::new(),
        findings: Vec::new(),
        stop: None,
    };
    reader.set_encrypted_aside(&mut documents);
    if file.is_too_large {
        reader.report_unread();
    } else if let Some(note) = foreign::recognise(file, id, &documents) {
        reader.findings.push(note);
    } else {
        reader.report_line_ends();
        reader.set_templates_aside(&mut documents);
        documents
            .into_iter()
            .for_each(|document| reader.read_document(document));
        reader.report_invalid_encoding();
    }
    if target.reader() == Reader::Kustomize {
        kustomize::refuse_bad_keys(&mut reader.findings);
    }
    if reader.is_full() {
        reader.add(Finding::too_many(reader.place(Span::default())));
    }
    Bundle {
        objects: reader.objects,
        findings: reader.findings,
    }
}

struct FileReader<'a> {
    id: FileId,
    text: &'a str,
    target: &'a Target<'a>,
    objects: Vec<Object>,
    findings: Vec<Finding>,
    /// Where kubectl gives up on the file.
    stop: Option<Stop>,
}

enum Stop {
    /// At this finding, which does not yet say that more is lost.
    At(usize),
    Explained,
}

impl FileReader<'_> {
    fn read_document(
        &mut self,
        Document {
            span,
            tree,
            remarks,
        }: Document,
    ) {
        if self.is_full() {
            return;
        }
        if let Some(Stop::At(index)) = self.stop {
            self.findings[index]
                .message
                .push_str("; kubectl stops here and skips the rest of the file");
            self.stop = Some(Stop::Explained);
        }
        let tree = match tree {
            Ok(mut tree) => {
                if self.target.reader() == Reader::Kustomize {
                    kustomize::take_annotations_as_text(&mut tree);
                }
                Arc::new(tree)
            }
            Err(error) => return self.report_syntax(error),
        };
        let first_object = self.objects.len();
        if !self.report_cut_short(&tree, &remarks) {
            self.collect_objects(span, &tree);
        }
        self.report_remarks(&tree, &remarks, first_object);
        if !self.text[span.range()].is_ascii() {
            self.report_lookalikes(first_object);
        }
    }

    fn is_full(&self) -> bool {
        self.findings.len() >= MOST_FINDINGS
    }

    fn place(&self, span: Span) -> Place {
        Place {
            file: self.id,
            span,
        }
    }

    /// Edits that put these texts in place of these spans.
    fn edits(&self, edits: impl IntoIterator<Item = (Span, String)>) -> Edits {
        let edits: Vec<_> = edits
            .into_iter()
            .map(|(span, text)| (self.place(span), text))
            .collect();
        (!edits.is_empty()).then_some(edits)
    }

    fn report(
        &mut self,
        rule: &'static Rule,
        span: Span,
        message: impl Into<String>,
    ) -> &mut Finding {
        self.add(Finding::new(rule, self.place(span), message))
    }

    /// Reports an error after which kubectl reads no further.
    fn refuse(
        &mut self,
        rule: &'static Rule,
        span: Span,
        message: impl Into<String>,
    ) -> &mut Finding {
        if self.stop.is_none()
            && self
                .target
                .settings
                .applier
                .profile()
                .stops_at_broken_document
        {
            self.stop = Some(Stop::At(self.findings.len()));
        }
        self.report(rule, span, message).severity(Severity::Error)
    }

    fn add(&mut self, finding: Finding) -> &mut Finding {
        let index = self.findings.len();
        self.findings.push(finding);
        &mut self.findings[index]
    }
}

/// Reports input without objects, unless a finding already says why there are none.
fn require_objects(bundle: &mut Bundle, first_file: FileId, applier: Applier) {
    let is_explained = |finding: &Finding| {
        finding.is_error()
            || [OBJECTS_MISSING.name, encrypted::FILE_ENCRYPTED.name].contains(&finding.rule.name)
    };
    if !bundle.objects.is_empty() || bundle.findings.iter().any(is_explained) {
        return;
    }
    let severity = if applier.profile().needs_objects {
        Severity::Error
    } else {
        Severity::Warning
    };
    match bundle.findings.as_mut_slice() {
        // Whoever gives just one file, and the wrong one, needs to hear once what it is.
        [only] if only.rule.name == foreign::FILE_NOT_MANIFEST.name => {
            only.severity(severity)
                .message
                .push_str(", so there is nothing to apply");
        }
        _ => {
            let place = Place {
                file: first_file,
                span: Span::default(),
            };
            let mut finding =
                Finding::new(&OBJECTS_MISSING, place, "there are no objects to apply");
            finding
                .severity(severity)
                .help("give at least one manifest, with an `apiVersion` and a `kind`");
            bundle.findings.push(finding);
        }
    }
}
