//! The quick half of the server: the protocol, and when each thing is done.

mod client;
mod publishing;
mod reviewing;

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use kubefit_workspace::Host;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as note, Notification as _};
use lsp_types::request::{self as ask, Request as _};
use lsp_types::{ExecuteCommandParams, MessageType, ShowMessageParams, Uri};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use self::client::Client;
use crate::features::FIX_COMMAND;
use crate::review::{Job, Outcome};
use crate::session::Session;

/// How often a host is to send [`Event::Tick`]. The server has no other clock.
pub const TICK: Duration = Duration::from_millis(100);

/// Gives a number that changes when a file or folder does, such as its time of change. None if there is no such path.
pub type Stamp<'a> = &'a dyn Fn(&str) -> Option<f64>;

#[derive(Deserialize)]
pub enum Event {
    Message(Message),
    /// The last job has ended.
    Outcome(Outcome),
    Tick,
    /// The editor has closed the connection.
    End,
}

#[derive(Serialize)]
pub enum Output {
    Message(Message),
    /// For a [`crate::Reviewer`] that runs elsewhere. No other comes before its outcome.
    Job(Job),
    /// With the exit code.
    Exit(u8),
}

pub struct Server<'a> {
    session: Session<'a>,
    stamp: Stamp<'a>,
    /// None before `initialize`.
    client: Option<Client>,
    is_shut_down: bool,
    outputs: Vec<Output>,
    requests_sent: i32,
    /// In ticks.
    now: u64,
    /// With the tick at which it started.
    running: Option<(Job, u64)>,
    /// How many ticks the last review took.
    review_ticks: u64,
    fixes: VecDeque<kubefit::Diagnostic>,
    /// What the editor shows on the files that are not open, by path.
    shown: BTreeMap<String, Vec<lsp_types::Diagnostic>>,
    is_shown_stale: bool,
    /// Of the files that are polled.
    stamps: BTreeMap<String, Option<f64>>,
}

type Answer = Result<Value, (ErrorCode, String)>;

impl<'a> Server<'a> {
    pub fn new(host: &'a dyn Host, stamp: Stamp<'a>) -> Self {
        Self {
            session: Session::new(host),
            stamp,
            client: None,
            is_shut_down: false,
            outputs: Vec::new(),
            requests_sent: 0,
            now: 0,
            running: None,
            review_ticks: 0,
            fixes: VecDeque::new(),
            shown: BTreeMap::new(),
            is_shown_stale: false,
            stamps: BTreeMap::new(),
        }
    }

    /// Takes all events that are waiting, so that keystrokes which have piled up are checked once.
    pub fn handle(&mut self, events: impl IntoIterator<Item = Event>) -> Vec<Output> {
        for event in events {
            match event {
                Event::Message(Message::Request(request)) => self.answer(request),
                Event::Message(Message::Notification(notification)) => _ = self.hear(notification),
                Event::Message(Message::Response(_)) => {}
                Event::Outcome(outcome) => self.conclude(outcome),
                Event::Tick => self.tick(),
                Event::End => self.exit(),
            }
        }
        if !self.is_shut_down {
            self.publish();
            self.start_job();
        }
        std::mem::take(&mut self.outputs)
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        let answer = match (method.as_str(), self.client.clone()) {
            _ if self.is_shut_down => Err((
                ErrorCode::InvalidRequest,
                "the server is shut down".to_owned(),
            )),
            (ask::Initialize::METHOD, None) => Ok(self.initialize(&params)),
            (_, None) => Err((
                ErrorCode::ServerNotInitialized,
                "send `initialize` first".to_owned(),
            )),
            (method, Some(client)) => self.dispatch(method, params, &client),
        };
        self.send(match answer {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    fn dispatch(&mut self, method: &str, params: Value, client: &Client) -> Answer {
        let uri = serde_json::from_value::<Uri>(params["textDocument"]["uri"].clone());
        let index = uri.ok().and_then(|uri| self.session.index_of(&uri));
        if let Some(index) = index {
            self.session.prepare(index);
            if method == ask::CodeActionRequest::METHOD {
                self.publish();
            }
        }
        let (session, document) = (
            &self.session,
            index.map(|index| &self.session.documents[index]),
        );
        match method {
            ask::HoverRequest::METHOD => {
                reply::<ask::HoverRequest>(params, |it| document?.hover(&it))
            }
            ask::Completion::METHOD => {
                reply::<ask::Completion>(params, |it| session.complete(document?, &it, client))
            }
            ask::CodeActionRequest::METHOD => reply::<ask::CodeActionRequest>(params, |it| {
                Some(session.actions(document?, &it, client))
            }),
            ask::GotoDefinition::METHOD => reply::<ask::GotoDefinition>(params, |it| {
                Some(
                    session
                        .definitions(document?, it.text_document_position_params.position)?
                        .into(),
                )
            }),
            ask::References::METHOD => {
                reply::<ask::References>(params, |it| session.references(document?, &it))
            }
            ask::DocumentSymbolRequest::METHOD => {
                reply::<ask::DocumentSymbolRequest>(params, |_| Some(document?.outline(client)))
            }
            ask::ExecuteCommand::METHOD => {
                let ExecuteCommandParams {
                    command,
                    mut arguments,
                    ..
                } = read(params)?;
                let finding = arguments
                    .pop()
                    .filter(|_| command == FIX_COMMAND)
                    .unwrap_or_default();
                self.fixes.push_back(read(finding)?);
                Ok(Value::Null)
            }
            ask::Shutdown::METHOD => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            _ => Err((
                ErrorCode::MethodNotFound,
                format!("kubefit does not know `{method}`"),
            )),
        }
    }

    /// None if it cannot be understood, to which the protocol has no answer.
    fn hear(&mut self, Notification { method, params }: Notification) -> Option<()> {
        match method.as_str() {
            note::Exit::METHOD => self.exit(),
            _ if self.client.is_none() || self.is_shut_down => {}
            note::Initialized::METHOD => self.register_watchers(),
            note::DidOpenTextDocument::METHOD => {
                let params: lsp_types::DidOpenTextDocumentParams = read(params).ok()?;
                let index = self.session.open(params.text_document);
                self.on_open(index);
            }
            note::DidChangeTextDocument::METHOD => {
                let params: lsp_types::DidChangeTextDocumentParams = read(params).ok()?;
                let index = self.session.index_of(&params.text_document.uri)?;
                self.session.documents[index]
                    .change(params.text_document.version, params.content_changes);
                self.on_edit(index);
            }
            note::DidCloseTextDocument::METHOD => {
                let params: lsp_types::DidCloseTextDocumentParams = read(params).ok()?;
                self.close(self.session.index_of(&params.text_document.uri)?);
            }
            note::DidSaveTextDocument::METHOD => self.on_disk_change(),
            note::DidChangeWatchedFiles::METHOD => {
                let params: lsp_types::DidChangeWatchedFilesParams = read(params).ok()?;
                let is_foreign = |uri: &Uri| {
                    ["/.git/", "/node_modules/"]
                        .iter()
                        .any(|it| uri.as_str().contains(it))
                };
                if !params.changes.iter().all(|change| is_foreign(&change.uri)) {
                    self.on_disk_change();
                }
            }
            note::DidChangeWorkspaceFolders::METHOD => {
                let params: lsp_types::DidChangeWorkspaceFoldersParams = read(params).ok()?;
                params
                    .event
                    .removed
                    .iter()
                    .for_each(|folder| self.remove_folder(&folder.uri));
                params
                    .event
                    .added
                    .iter()
                    .for_each(|folder| self.add_folder(&folder.uri));
                self.on_disk_change();
            }
            _ => {}
        }
        Some(())
    }

    fn exit(&mut self) {
        self.outputs
            .push(Output::Exit(u8::from(!self.is_shut_down)));
    }

    fn send(&mut self, message: impl Into<Message>) {
        self.outputs.push(Output::Message(message.into()));
    }

    fn notify<N: note::Notification>(&mut self, params: N::Params) {
        self.send(Notification::new(N::METHOD.to_owned(), params));
    }

    /// Nothing here depends on the answer.
    fn request<R: ask::Request>(&mut self, params: R::Params) {
        self.requests_sent += 1;
        self.send(Request::new(
            self.requests_sent.into(),
            R::METHOD.to_owned(),
            params,
        ));
    }

    fn warn(&mut self, message: &str) {
        self.notify::<note::ShowMessage>(ShowMessageParams {
            typ: MessageType::WARNING,
            // Some editors make a link of Markdown's syntax for one, and a message may quote a file.
            message: format!("kubefit: {}", message.replace("](", "] (")),
        });
    }
}

fn read<T: serde::de::DeserializeOwned>(params: Value) -> Result<T, (ErrorCode, String)> {
    serde_json::from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}

fn reply<R: ask::Request>(params: Value, answer: impl FnOnce(R::Params) -> R::Result) -> Answer {
    Ok(serde_json::json!(answer(read(params)?)))
}
