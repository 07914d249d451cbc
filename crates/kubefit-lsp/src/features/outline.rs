//! The objects of a file, with their containers.

use kubefit::{PositionIndex, objects_in};
use kubefit_server::{containers, pod_template};
use kubefit_yaml::Node;
use lsp_types::{DocumentSymbol, DocumentSymbolResponse, Location, SymbolInformation, SymbolKind};

use crate::document::Document;
use crate::server::Client;
use crate::text::{resembles_manifest, to_range};

impl Document {
    #[expect(
        deprecated,
        reason = "the protocol's types cannot be made without their deprecated field"
    )]
    pub fn outline(&self, client: &Client) -> DocumentSymbolResponse {
        let objects = if resembles_manifest(&self.text) {
            objects_in(&self.text)
        } else {
            Vec::new()
        };
        let positions = PositionIndex::new(&self.text);
        let symbol = |name: String, detail: &str, kind, whole: Node<'_>, head: Option<Node<'_>>| {
            // An alias may bring the head from elsewhere.
            let head = head.filter(|it| {
                whole.span().start <= it.span().start && it.span().end <= whole.span().end
            });
            DocumentSymbol {
                name,
                detail: Some(detail.to_owned()),
                kind,
                range: to_range(positions.range(whole.span())),
                selection_range: to_range(positions.range(head.unwrap_or(whole).span())),
                children: None,
                tags: None,
                deprecated: None,
            }
        };
        let mut symbols = Vec::new();
        for object in objects.iter().filter(|it| !it.kind().trim().is_empty()) {
            let spec = pod_template(object).and_then(|pod| pod.get("spec"));
            let named = spec
                .into_iter()
                .flat_map(containers)
                .filter(|it| !it.text("name").trim().is_empty());
            let child = |it: Node<'_>| {
                symbol(
                    it.text("name").to_owned(),
                    it.text("image"),
                    SymbolKind::FIELD,
                    it,
                    it.get("name"),
                )
            };
            let (root, name) = (
                object.root(),
                format!("{} {}", object.kind(), object.name()),
            );
            symbols.push(DocumentSymbol {
                children: Some(named.map(child).collect()),
                ..symbol(
                    name.trim().to_owned(),
                    object.api_version(),
                    SymbolKind::OBJECT,
                    root,
                    root.get("kind"),
                )
            });
        }
        if client.nests_symbols {
            return symbols.into();
        }
        let flat = |symbol: DocumentSymbol| SymbolInformation {
            name: symbol.name,
            kind: symbol.kind,
            location: Location::new(self.uri.clone(), symbol.range),
            container_name: None,
            tags: None,
            deprecated: None,
        };
        symbols.into_iter().map(flat).collect::<Vec<_>>().into()
    }
}
