//! Quick fixes, and the action that makes all safe ones.

use kubefit::{AppliedFix, Diagnostic, File, FindingRef, FixContext, FixOptions};
use kubefit_workspace::fix_context;
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, Command, WorkspaceEdit,
};

use crate::document::Document;
use crate::review::Role;
use crate::server::Client;
use crate::session::Session;
use crate::text::{edit_between, offset_at, to_range};

pub const FIX_ALL: &str = "source.fixAll.kubefit";

/// Has the reviewer make and prove the fix of the finding that is its argument.
pub const FIX_COMMAND: &str = "kubefit.fix";

/// Editors ask for actions whenever the cursor moves, so only in a bundle this small are fixes proved beforehand.
const MOST_BYTES_AT_ONCE: usize = 256 << 10;
const MOST_FINDINGS_AT_ONCE: usize = 10;

impl Session<'_> {
    /// Those of the findings on some lines. Fix-all comes with a safe fix, or when it is asked for.
    pub fn actions(
        &self,
        document: &Document,
        params: &CodeActionParams,
        client: &Client,
    ) -> Vec<CodeActionOrCommand> {
        let is_wanted = |kind: &str| {
            let covers = |wanted: &CodeActionKind| {
                format!("{kind}.").starts_with(&format!("{}.", wanted.as_str()))
            };
            params
                .context
                .only
                .as_ref()
                .map(|only| only.iter().any(covers))
        };
        let is_near = |finding: &&Diagnostic| {
            let range = to_range(finding.range);
            range.start.line <= params.range.end.line && range.end.line >= params.range.start.line
        };
        let mut actions = Vec::new();
        if is_wanted(CodeActionKind::QUICKFIX.as_str()).unwrap_or(true) {
            let near = document
                .findings
                .iter()
                .filter(is_near)
                .take(MOST_FINDINGS_AT_ONCE);
            actions.extend(
                near.clone()
                    .filter_map(|finding| self.quick_fix(document, finding, client)),
            );
            for action in near.filter_map(|finding| self.silence(document, finding)) {
                if actions.iter().all(|other| other.edit != action.edit) {
                    actions.push(action);
                }
            }
        }
        if is_wanted(FIX_ALL).unwrap_or(
            actions
                .iter()
                .any(|action| action.is_preferred == Some(true)),
        ) {
            actions.extend(self.fix_all(document));
        }
        actions.into_iter().map(Into::into).collect()
    }

    fn quick_fix(
        &self,
        document: &Document,
        finding: &Diagnostic,
        client: &Client,
    ) -> Option<CodeAction> {
        let offer = finding.fix.as_ref()?;
        let action = |title: &str, is_safe: bool| CodeAction {
            title: match title.split_at_checked(1).filter(|_| is_safe) {
                Some((first, rest)) => first.to_uppercase() + rest,
                None => format!("Unsafe: {title}"),
            },
            kind: Some(CodeActionKind::QUICKFIX),
            is_preferred: Some(is_safe),
            diagnostics: Some(vec![self.diagnostic(finding)]),
            ..CodeAction::default()
        };
        let files = match self.small_bundle_of(document) {
            Some(files) => files,
            None if client.applies_edits => {
                let action = action(&offer.title, offer.safe);
                let arguments = Some(vec![serde_json::json!(finding)]);
                let command = Some(Command::new(
                    action.title.clone(),
                    FIX_COMMAND.to_owned(),
                    arguments,
                ));
                return Some(CodeAction { command, ..action });
            }
            None => vec![document.file()],
        };
        let only = FindingRef {
            rule: finding.rule.clone(),
            file: document.path.clone(),
            offset: offset_at(&document.text, to_range(finding.range).start),
        };
        let (fix, edit) = self.fix(document, &files, Some(only))?;
        Some(CodeAction {
            edit: Some(edit),
            ..action(&fix.title, fix.safe)
        })
    }

    /// The files of a document's bundle, if it is plain and small and the document's own checker can judge it.
    fn small_bundle_of(&self, document: &Document) -> Option<Vec<File>> {
        let Some((layout, membership)) = self.membership(&document.path) else {
            return Some(vec![document.file()]);
        };
        let bundle = &layout.bundles[membership.bundles[0]];
        let is_simple = !membership.is_rendered
            && membership.bundles.len() == 1
            && document.settings.installed.is_empty();
        let paths =
            Some(&bundle.files).filter(|_| is_simple && bundle.bytes <= MOST_BYTES_AT_ONCE)?;
        let mut files: Vec<_> = paths
            .iter()
            .filter_map(|path| Some(File::new(path, self.text_of(path)?)))
            .collect();
        files.extend((!paths.contains(&document.path)).then(|| document.file()));
        Some(files)
    }

    fn fix_all(&self, document: &Document) -> Option<CodeAction> {
        document
            .findings
            .iter()
            .find(|finding| finding.fix.as_ref().is_some_and(|fix| fix.safe))?;
        Some(CodeAction {
            title: "Make all of kubefit's safe fixes".to_owned(),
            kind: Some(FIX_ALL.into()),
            edit: Some(self.fix(document, &[document.file()], None)?.1),
            ..CodeAction::default()
        })
    }

    /// The first fix that passed the proof, if any did, and the edit that makes them all.
    fn fix(
        &self,
        document: &Document,
        files: &[File],
        only: Option<FindingRef>,
    ) -> Option<(AppliedFix, WorkspaceEdit)> {
        let setup = document
            .setup
            .as_ref()
            .filter(|it| it.role != Role::Ingredient && !document.settings.skips(&document.path))?;
        let options = FixOptions {
            allow_unsafe: false,
            only,
            context: self.context_of(files),
        };
        let fixed = setup.checker.fix_with(files, &options);
        Some((
            fixed.applied.into_iter().next()?,
            self.workspace_edit(files.iter().zip(&fixed.files)),
        ))
    }

    /// Finding it takes a walk through the repository, so the last one is kept.
    fn context_of(&self, files: &[File]) -> FixContext {
        let paths: Vec<_> = files.iter().map(|file| file.name.clone()).collect();
        let known = self.fix_context.take().filter(|(known, _)| *known == paths);
        let mut context =
            known.map_or_else(|| fix_context(self.host, files), |(_, context)| context);
        self.fix_context.replace(Some((paths, context.clone())));
        for file in &mut context.files {
            if let Some(document) = context
                .real_paths
                .get(&file.name)
                .and_then(|path| self.document_at(path))
            {
                file.text = document.text.clone();
            }
        }
        context
    }

    /// From each file before and after.
    pub fn workspace_edit<'f>(
        &self,
        changes: impl Iterator<Item = (&'f File, &'f File)>,
    ) -> WorkspaceEdit {
        let edit = |(old, new): (&File, &File)| {
            Some((
                self.uri_of(&old.name)?,
                vec![edit_between(&old.text, &new.text)],
            ))
        };
        WorkspaceEdit::new(
            changes
                .filter(|(old, new)| old.text != new.text)
                .filter_map(edit)
                .collect(),
        )
    }
}
