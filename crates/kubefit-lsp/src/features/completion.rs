//! Completion and hover, which the engine works out.

use foldhash::HashSet;
use kubefit::{Completion, Elsewhere};
use kubefit_workspace::is_kustomization;
use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionList, CompletionParams, CompletionResponse,
    CompletionTriggerKind, Hover, HoverContents, HoverParams, InsertTextFormat, InsertTextMode,
    MarkupContent, MarkupKind, TextEdit,
};

use crate::document::Document;
use crate::server::Client;
use crate::session::Session;
use crate::text::{byte_at, offset_at, to_range};

/// For one completion.
const MOST_CRDS_READ: usize = 5;

impl Document {
    pub fn hover(&self, params: &HoverParams) -> Option<Hover> {
        let offset = offset_at(&self.text, params.text_document_position_params.position);
        let hover = self.setup.as_ref()?.checker.hover(&self.text, offset)?;
        Some(Hover {
            range: Some(to_range(hover.range)),
            contents: HoverContents::Markup(MarkupContent {
                kind: MarkupKind::Markdown,
                value: hover.markdown,
            }),
        })
    }
}

impl Session<'_> {
    pub fn complete(
        &self,
        document: &Document,
        params: &CompletionParams,
        client: &Client,
    ) -> Option<CompletionResponse> {
        let (text, position) = (&*document.text, params.text_document_position.position);
        let head = text[..byte_at(text, position)].rsplit('\n').next()?;
        // Of all spaces, only the one before a value opens the list unasked.
        let is_unasked = params
            .context
            .as_ref()
            .is_some_and(|it| it.trigger_kind == CompletionTriggerKind::TRIGGER_CHARACTER);
        let is_foreign = document.is_config()
            || (is_kustomization(&document.path) && !text.contains("fluxcd.io/"));
        if is_foreign || (is_unasked && !head.ends_with(": ")) {
            return None;
        }
        let crds = self
            .folders
            .iter()
            .flat_map(|folder| &folder.layout.crds)
            .filter(|crd| !crd.version.is_empty());
        let kinds: Vec<_> = crds
            .map(|crd| (format!("{}/{}", crd.group, crd.version), crd.kind.clone()))
            .collect();
        let elsewhere = Elsewhere {
            objects: &|| self.objects_at(&self.neighbours(&document.path)),
            kinds: &kinds,
        };
        let offset = offset_at(text, position);
        let mut offers = document
            .setup
            .as_ref()?
            .checker
            .complete_with(text, offset, elsewhere);

        // A kind's required fields are in its CRD, which is read once the typed letters leave few to choose from.
        let listed: HashSet<_> = kinds
            .iter()
            .map(|(version, kind)| (Some(version), kind))
            .collect();
        let typed = head
            .rsplit(|it: char| !it.is_ascii_alphanumeric())
            .next()?
            .to_lowercase();
        let likely: Vec<_> = (offers.iter())
            .filter(|it| {
                listed.contains(&(it.detail.as_ref(), &it.label))
                    && it.label.to_lowercase().starts_with(&typed)
            })
            .map(|it| it.label.as_str())
            .collect();
        let is_incomplete = likely.len() > MOST_CRDS_READ;
        if (1..=MOST_CRDS_READ).contains(&likely.len()) {
            offers = self
                .checker_with(document, &likely)?
                .complete_with(text, offset, elsewhere);
        }

        let indent = &head[..head.len() - head.trim_start_matches(' ').len()];
        let items = offers
            .into_iter()
            .enumerate()
            .map(|(index, offer)| item(index, offer, indent, client));
        Some(match is_incomplete {
            true => CompletionList {
                is_incomplete,
                items: items.collect(),
            }
            .into(),
            false => items.collect::<Vec<_>>().into(),
        })
    }
}

fn item(index: usize, offer: Completion, indent: &str, client: &Client) -> CompletionItem {
    let is_snippet = client.has_snippets && offer.text.contains('\n');
    let (text, format, mode) = match is_snippet {
        true => (
            snippet(&offer.text, indent),
            InsertTextFormat::SNIPPET,
            InsertTextMode::ADJUST_INDENTATION,
        ),
        false => (
            offer.text.clone(),
            InsertTextFormat::PLAIN_TEXT,
            InsertTextMode::AS_IS,
        ),
    };
    CompletionItem {
        kind: Some(match offer.text.contains(':') {
            true if offer.label.starts_with(char::is_uppercase) => CompletionItemKind::CLASS,
            true => CompletionItemKind::FIELD,
            false => CompletionItemKind::VALUE,
        }),
        label: offer.label,
        detail: offer.detail,
        sort_text: Some(format!("{index:05}")),
        text_edit: Some(TextEdit::new(to_range(offer.range), text).into()),
        additional_text_edits: offer
            .also
            .map(|(range, text)| vec![TextEdit::new(to_range(range), text)]),
        insert_text_format: Some(format),
        insert_text_mode: Some(mode),
        ..CompletionItem::default()
    }
}

/// Each blank becomes a stop. Editors indent a snippet's further lines as they find its first.
fn snippet(text: &str, indent: &str) -> String {
    let (mut lines, mut stops) = (Vec::new(), 0);
    for line in text.lines() {
        let mut line = line
            .strip_prefix(indent)
            .unwrap_or(line)
            .replace('\\', r"\\")
            .replace('$', r"\$");
        if line.is_empty() || line.ends_with(' ') {
            stops += 1;
            line += &format!("${stops}");
        }
        lines.push(line);
    }
    lines.join("\n")
}
