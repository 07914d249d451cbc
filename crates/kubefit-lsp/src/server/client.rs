//! What the editor and the server tell each other at the start.

use kubefit_workspace::paths::{absolute, is_within};
use lsp_types::Uri;
use lsp_types::notification::{DidChangeWatchedFiles, Notification};
use lsp_types::request::RegisterCapability;
use serde_json::{Value, json};

use super::Server;
use crate::features::{FIX_ALL, FIX_COMMAND};
use crate::session::Folder;
use crate::uri::path_of;

/// What the editor can do. Only these few answers are read, so that a quirk among its many others does no harm.
#[derive(Clone)]
pub struct Client {
    pub has_snippets: bool,
    pub applies_edits: bool,
    pub nests_symbols: bool,
    watches_files: bool,
    /// True, or a list of folders. An editor that says nothing trusts none.
    trusted: Value,
}

impl Server<'_> {
    pub(super) fn initialize(&mut self, params: &Value) -> Value {
        let can = |pointer| params["capabilities"].pointer(pointer) == Some(&Value::Bool(true));
        self.client = Some(Client {
            has_snippets: can("/textDocument/completion/completionItem/snippetSupport"),
            applies_edits: can("/workspace/applyEdit"),
            nests_symbols: can("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            watches_files: can("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            trusted: params["initializationOptions"]["trusted"].clone(),
        });
        let folders = params["workspaceFolders"].as_array().into_iter().flatten();
        let mut uris: Vec<_> = folders.map(|folder| &folder["uri"]).collect();
        uris.extend(uris.is_empty().then_some(&params["rootUri"]));
        for uri in uris
            .into_iter()
            .filter_map(|uri| uri.as_str()?.parse().ok())
        {
            self.add_folder(&uri);
        }
        json!({
            "serverInfo": { "name": "kubefit", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "textDocumentSync": { "openClose": true, "change": lsp_types::TextDocumentSyncKind::INCREMENTAL, "save": true },
                "completionProvider": { "triggerCharacters": [" "] },
                "hoverProvider": true,
                "definitionProvider": true,
                "referencesProvider": true,
                "documentSymbolProvider": true,
                "codeActionProvider": { "codeActionKinds": [lsp_types::CodeActionKind::QUICKFIX, FIX_ALL] },
                "executeCommandProvider": { "commands": [FIX_COMMAND] },
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
        })
    }

    pub(super) fn register_watchers(&mut self) {
        if self
            .client
            .as_ref()
            .is_some_and(|client| client.watches_files)
        {
            let watchers = json!([{ "globPattern": "**/*.{yaml,yml,json,tpl,env,gitignore}" }]);
            let registrations = vec![lsp_types::Registration {
                id: "files".to_owned(),
                method: DidChangeWatchedFiles::METHOD.to_owned(),
                register_options: Some(json!({ "watchers": watchers })),
            }];
            self.request::<RegisterCapability>(lsp_types::RegistrationParams { registrations });
        }
    }

    pub(super) fn add_folder(&mut self, uri: &Uri) {
        let (Some(shown), Some(client)) = (path_of(uri), &self.client) else {
            return;
        };
        let root = self.session.real(&shown);
        let listed = client
            .trusted
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str);
        // A relative path would mean whichever folder the editor was started in.
        let mut listed =
            listed.filter(|path| path.starts_with(['/', '\\']) || path.get(1..2) == Some(":"));
        let is_trusted = client.trusted == true
            || listed.any(|path| is_within(&self.session.real(&absolute(path, ".")), &root));
        if self
            .session
            .folders
            .iter()
            .all(|folder| folder.root != root)
        {
            self.session.folders.push(Folder {
                root,
                shown,
                is_trusted,
                is_surveying: true,
                due: Some(self.now),
                ..Folder::default()
            });
        }
    }

    pub(super) fn remove_folder(&mut self, uri: &Uri) {
        let shown = path_of(uri);
        self.session
            .folders
            .retain(|folder| Some(&folder.shown) != shown.as_ref());
        for document in &mut self.session.documents {
            document.verdicts = None;
        }
    }
}
