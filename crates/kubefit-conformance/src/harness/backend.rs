//! A mutating webhook that allows every object and leaves a mark on it.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};
use std::{fs, thread};

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::process::{Background, Run};

pub struct Backend {
    /// What a webhook configuration needs to trust it.
    pub ca_bundle: String,
    _server: Background,
    _folder: TempDir,
}

impl Backend {
    /// The label that it adds to objects, which must have labels already.
    pub const MARK: &str = "admitted";

    /// Serves HTTPS as `host` on port 443 of a loopback address. openssl does the TLS, and relays to a thread.
    pub fn start(host: &str, address: &str) -> Result<Self> {
        let folder = TempDir::new()?;
        let openssl = |line: String| {
            let mut openssl = Command::new("openssl");
            openssl.current_dir(&folder).args(line.split(' '));
            openssl
        };
        let key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem";
        openssl(format!(
            "req -x509 {key} -subj /CN={host} -addext subjectAltName=DNS:{host} -out cert.pem"
        ))
        .succeed()?;
        let mut server = openssl(format!(
            "s_server -quiet -accept {address}:443 -key key.pem -cert cert.pem"
        ))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .background()?;
        let (requests, mut responses) = server
            .0
            .stdout
            .take()
            .zip(server.0.stdin.take())
            .context("no pipes")?;
        let mut requests = BufReader::new(requests);
        // The thread ends when openssl does.
        thread::spawn(move || while answer(&mut requests, &mut responses).is_ok() {});
        let ca_bundle = BASE64_STANDARD.encode(fs::read(folder.path().join("cert.pem"))?);
        Ok(Self {
            ca_bundle,
            _server: server,
            _folder: folder,
        })
    }
}

fn answer(requests: &mut impl BufRead, responses: &mut impl Write) -> Result<()> {
    let headers: Vec<_> = requests
        .by_ref()
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let length = headers
        .iter()
        .find_map(|line| line.strip_prefix("Content-Length: "))
        .context("no request")?;
    let review: Value = serde_json::from_reader(requests.take(length.parse()?))?;
    let patch = json!([{ "op": "add", "path": format!("/metadata/labels/{}", Backend::MARK), "value": "yes" }]);
    let patch = BASE64_STANDARD.encode(patch.to_string());
    let response = json!({ "uid": review["request"]["uid"], "allowed": true, "patchType": "JSONPatch", "patch": patch });
    let body =
        json!({ "apiVersion": review["apiVersion"], "kind": review["kind"], "response": response })
            .to_string();
    // openssl serves one connection at a time.
    let head = "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Type: application/json";
    Ok(responses
        .write_all(format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?)
}
