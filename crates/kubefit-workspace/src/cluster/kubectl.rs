//! Runs `kubectl`, and tells what a user may not read from a cluster that cannot be read.

use std::collections::BTreeSet;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::Value;

use super::Connection;
use crate::{Exit, Failure, Host, Invocation};

const SECONDS: u32 = 120;
const OUTPUT_LIMIT: usize = 512 << 20;

/// kubectl hides them from 1.21, and does not know this flag before.
const MANAGED_FIELDS: &str = "--show-managed-fields";

pub(super) struct Kubectl<'a> {
    host: &'a dyn Host,
    /// The user's, since a relative `KUBECONFIG` or a version manager may depend on it.
    folder: String,
    context: Option<String>,
    hides_managed_fields: AtomicBool,
}

pub(super) struct Reply(Exit);

/// The answer to a question about several kinds.
pub(super) struct Listing {
    pub reply: Reply,
    /// The resources that the user may not list, as kubectl writes them.
    pub forbidden: BTreeSet<String>,
}

impl<'a> Kubectl<'a> {
    pub fn new(host: &'a dyn Host, connection: &Connection) -> Result<Self, Failure> {
        let folder = host
            .working_folder()
            .map_err(|error| Failure::of_io("find", "the working folder", &error))?;
        Ok(Self {
            host,
            folder,
            context: connection.context.clone(),
            hides_managed_fields: AtomicBool::new(true),
        })
    }

    /// Runs them side by side.
    pub fn run<const N: usize>(&self, calls: [&[&str]; N]) -> [Result<Reply, Failure>; N] {
        let invocations = calls.map(|words| self.invocation(words, ""));
        let mut exits = self.host.run(&invocations, &|| {}).into_iter();
        calls.map(|_| Reply::of(exits.next()))
    }

    /// `kubectl get`, with the objects' managed fields.
    pub fn export(&self, words: &[&str], input: &str) -> Result<Reply, Failure> {
        let asks_for_fields = self.hides_managed_fields.load(Ordering::Relaxed);
        let mut all = vec!["get", "--output=json"];
        all.extend(asks_for_fields.then_some(MANAGED_FIELDS));
        all.extend(words);
        let invocation = self.invocation(&all, input);
        let reply = Reply::of(self.host.run(&[invocation], &|| {}).pop())?;
        if asks_for_fields
            && reply
                .0
                .errors
                .contains(&format!("unknown flag: {MANAGED_FIELDS}"))
        {
            self.hides_managed_fields.store(false, Ordering::Relaxed);
            return self.export(words, input);
        }
        Ok(reply)
    }

    /// `kubectl get` for whole kinds.
    pub fn list(&self, flags: &[&str], resources: &[&str]) -> Result<Listing, Failure> {
        let resources = resources.join(",");
        let [reply] = self.run([&[&["get"], flags, &["--", &resources]].concat()]);
        Listing::of(reply?)
    }

    fn invocation(&self, words: &[&str], input: &str) -> Invocation {
        let context = self.context.iter().map(|name| format!("--context={name}"));
        let mut arguments: Vec<_> = words.iter().map(|&word| word.to_owned()).collect();
        arguments.splice(1..1, context);
        Invocation {
            program: "kubectl",
            arguments,
            folder: self.folder.clone(),
            variables: Vec::new(),
            input: input.to_owned(),
            seconds: SECONDS,
            output_limit: OUTPUT_LIMIT,
        }
    }
}

impl Listing {
    /// Fails on any trouble but a lack of permission, since a list may then be cut short.
    pub fn of(reply: Reply) -> Result<Self, Failure> {
        let forbidden: Option<BTreeSet<_>> = reply
            .complaints()
            .map(|line| Some(forbidden_subject(line)?.to_owned()))
            .collect();
        match forbidden {
            _ if reply.has_succeeded() => Ok(Self {
                reply,
                forbidden: BTreeSet::new(),
            }),
            Some(forbidden) if !forbidden.is_empty() => Ok(Self { reply, forbidden }),
            _ => Err(reply.failure()),
        }
    }
}

/// What a complaint says that the user may not read, such as `secrets` or `deployments.apps "web"`.
pub(super) fn forbidden_subject(complaint: &str) -> Option<&str> {
    let (_, rest) = complaint.split_once("Error from server (Forbidden): ")?;
    Some(rest.split_once(" is forbidden")?.0)
}

impl Reply {
    fn of(exit: Option<io::Result<Exit>>) -> Result<Self, Failure> {
        let exit = exit.unwrap_or_else(|| Err(io::ErrorKind::Interrupted.into()));
        exit.map(Self).map_err(|error| {
            let cause = match error.kind() {
                io::ErrorKind::NotFound => "`kubectl` is not on the PATH".to_owned(),
                io::ErrorKind::TimedOut => format!("kubectl got no answer in {SECONDS} seconds"),
                io::ErrorKind::FileTooLarge => {
                    format!("kubectl printed more than {} MiB", OUTPUT_LIMIT >> 20)
                }
                _ => return Failure::of_io("run", "kubectl", &error),
            };
            Failure(format!("cannot read the cluster: {cause}"))
        })
    }

    pub fn has_succeeded(&self) -> bool {
        self.0.has_succeeded
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.0.output).into_owned()
    }

    /// The output of a call that has to succeed.
    pub fn json(&self) -> Result<Value, Failure> {
        if self.has_succeeded() {
            self.parse()
        } else {
            Err(self.failure())
        }
    }

    /// kubectl prints nothing for no object, one as it is, and several as a list.
    pub fn objects(&self) -> Result<Vec<Value>, Failure> {
        if self.0.output.trim_ascii().is_empty() {
            return Ok(Vec::new());
        }
        let mut printed = self.parse()?;
        if printed["kind"] != "List" {
            return Ok(vec![printed]);
        }
        Ok(match printed["items"].take() {
            Value::Array(items) => items,
            _ => Vec::new(),
        })
    }

    /// The error repeats none of the text, which may hold Secrets.
    fn parse(&self) -> Result<Value, Failure> {
        let parsed = serde_json::from_slice(&self.0.output).ok();
        parsed.filter(Value::is_object).ok_or_else(|| {
            Failure::new(
                "cannot read the cluster: kubectl's answer is not the JSON of an API server; check what `kubectl get --raw /version` prints",
            )
        })
    }

    /// The lines of its standard error, without logs and warnings.
    pub fn complaints(&self) -> impl Iterator<Item = &str> {
        let is_log = |line: &str| {
            matches!(line.as_bytes(), [b'I' | b'W' | b'E', date @ ..]
                if date.get(..4).is_some_and(|date| date.iter().all(u8::is_ascii_digit)))
        };
        let lines = self.0.errors.lines().map(str::trim);
        lines
            .filter(move |line| !line.is_empty() && !line.starts_with("Warning: ") && !is_log(line))
    }

    pub fn failure(&self) -> Failure {
        const LONGEST: usize = 600;
        let said = self.complaints().take(3).collect::<Vec<_>>().join(" ");
        let said = said.trim_start_matches("error: ");
        let mentions = |words: &[&str]| words.iter().any(|word| said.contains(word));
        let advice = if mentions(&["Unauthorized", "logged in", "credentials"]) {
            "the login has expired or is not valid, so log in again"
        } else if mentions(&["context \"", "context was not found", "no context exists"]) {
            "choose a context that `kubectl config get-contexts` lists"
        } else if mentions(&["onnect", "dial tcp", "timeout"]) {
            "it cannot be reached, so check the context and the network"
        } else {
            "check that `kubectl get namespaces` works"
        };
        Failure(format!(
            "cannot read the cluster: {advice} (kubectl: {:.LONGEST$})",
            if said.is_empty() { "no message" } else { said }
        ))
    }
}
