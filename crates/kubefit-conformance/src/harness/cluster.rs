//! etcd and kube-apiserver, with no controllers and no nodes.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicU16, Ordering};

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::process::{Background, Run, wait_until};
use super::programs::{self, Release};
use super::reset::Baseline;

const TOKEN: &str = "local-test";
/// Of a user who may do nothing until a role is bound to them.
const VIEWER_TOKEN: &str = "local-viewer";
/// These short-lived Go programs otherwise spend much of their time collecting garbage.
const GO_MEMORY: [(&str, &str); 1] = [("GOGC", "400")];

pub struct Cluster {
    pub release: Release,
    pub(super) etcd_url: String,
    pub(super) baseline: Baseline,
    url: String,
    kubectl: PathBuf,
    // Fields are dropped in order, so the programs stop before their folder goes.
    server: Background,
    _etcd: Background,
    folder: TempDir,
}

impl Cluster {
    pub(super) fn start(release: Release, flags: &[&str]) -> Result<Self> {
        // The namespace is this process's own, so any port is free.
        static NEXT_PORT: AtomicU16 = AtomicU16::new(6443);
        let port = NEXT_PORT.fetch_add(3, Ordering::Relaxed);
        let url = format!("https://127.0.0.1:{port}");
        let [etcd_url, peer_url] =
            [1, 2].map(|offset| format!("http://127.0.0.1:{}", port + offset));
        // In memory, because etcd syncs every write.
        let folder = TempDir::new_in("/dev/shm")?;
        write_credentials(folder.path(), &url)?;

        let daemon = |program: PathBuf, log: &str| -> Result<Command> {
            let mut command = Command::new(program);
            let log = fs::File::create(folder.path().join(log))?;
            command
                .current_dir(&folder)
                .envs(GO_MEMORY)
                .stdout(log.try_clone()?)
                .stderr(log);
            Ok(command)
        };
        let etcd = daemon(programs::etcd()?, "etcd.log")?
            .args([
                "--listen-client-urls",
                &etcd_url,
                "--advertise-client-urls",
                &etcd_url,
            ])
            .args([
                "--listen-peer-urls",
                &peer_url,
                "--election-timeout=100",
                "--heartbeat-interval=20",
            ])
            .background()?;
        let signing = [
            "--service-account-signing-key-file=sa.key",
            &format!("--service-account-issuer={url}"),
        ];
        let server = daemon(
            programs::kubernetes(release, "kube-apiserver")?,
            "server.log",
        )?
        .args([
            format!("--etcd-servers={etcd_url}"),
            format!("--secure-port={port}"),
        ])
        .args([
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
        ])
        // With Service addresses on loopback, a local program can be a webhook's backend.
        .args([
            "--service-cluster-ip-range=127.96.0.0/16",
            "--allow-privileged=true",
            "--cert-dir=certs",
        ])
        .args([
            "--token-auth-file=tokens.csv",
            "--authorization-mode=RBAC",
            "--service-account-key-file=sa.key",
        ])
        .args(if release.minor >= 20 {
            &signing[..]
        } else {
            &["--insecure-port=0"]
        })
        .args(flags)
        .background()?;

        let (kubectl, baseline) = (
            programs::kubernetes(release, "kubectl")?,
            Baseline::default(),
        );
        let mut cluster = Self {
            release,
            etcd_url,
            baseline,
            url,
            kubectl,
            server,
            _etcd: etcd,
            folder,
        };
        wait_until("the API server is ready", || cluster.is_ready())?;
        cluster.create_default_account("default")?;
        cluster.baseline = Baseline::of(&cluster)?;
        Ok(cluster)
    }

    fn is_ready(&mut self) -> Result<bool> {
        let log = self.folder.path().join("server.log");
        ensure!(
            !self.server.has_ended()?,
            "the API server stopped:\n{}",
            fs::read_to_string(log)?
        );
        let paths = [
            "/readyz",
            "/api/v1/namespaces/default/services/kubernetes",
            "/api/v1/namespaces/kube-node-lease",
        ];
        Ok(paths.iter().all(|path| self.curl(path).succeed().is_ok()))
    }

    /// What a controller does for each new namespace.
    pub fn create_default_account(&self, namespace: &str) -> Result<()> {
        let path = format!("/api/v1/namespaces/{namespace}/serviceaccounts");
        self.send("POST", &path, &json!({ "metadata": { "name": "default" } }))
    }

    /// A program that is set up to talk to this cluster, and to no other.
    pub fn client(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env_clear()
            .envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command
            .env("KUBECONFIG", self.folder.path().join("kubeconfig"))
            .env("KUBECTL", &self.kubectl);
        command.env("HOME", self.client_home()).envs(GO_MEMORY);
        command
    }

    /// Where clients keep their caches.
    pub(super) fn client_home(&self) -> PathBuf {
        self.folder.path().join("home")
    }

    /// The command that was built with this program, with this release's kubectl and Helm 3 first on its PATH.
    pub fn kubefit(&self) -> Result<Command> {
        let helm = programs::helm_3()?;
        let first = [&self.kubectl, &helm].map(|program| program.with_file_name(""));
        let rest = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths(first.into_iter().chain(std::env::split_paths(&rest)))?;
        let mut command = self.client(std::env::current_exe()?.with_file_name("kubefit"));
        command.env("PATH", path);
        Ok(command)
    }

    /// This release's kubectl.
    pub fn kubectl(&self) -> Command {
        self.client(&self.kubectl)
    }

    /// Creates objects that have to be accepted, and waits until the CRDs among them are served.
    pub fn install(&self, manifests: &str) -> Result<()> {
        self.install_with(&[], manifests)
    }

    /// The same by server-side apply, since a CRD can be too large for the annotation of a client-side one.
    pub fn install_definitions(&self, manifests: &str) -> Result<()> {
        self.install_with(&["--server-side"], manifests)
    }

    fn install_with(&self, flags: &[&str], manifests: &str) -> Result<()> {
        self.kubectl()
            .args(["apply", "--filename=-"])
            .args(flags)
            .feed(manifests)?
            .succeed()?;
        wait_until("the CRDs are served", || {
            let crds = self.get("/apis/apiextensions.k8s.io/v1/customresourcedefinitions")?;
            Ok(crds["items"]
                .as_array()
                .into_iter()
                .flatten()
                .all(|crd| self.serves(&crd["spec"])))
        })?;
        self.forget_discovery()
    }

    fn serves(&self, crd: &Value) -> bool {
        let versions = crd["versions"].as_array().into_iter().flatten();
        versions
            .filter(|version| version["served"] == true)
            .all(|version| {
                let [group, version] =
                    [&crd["group"], &version["name"]].map(|text| text.as_str().unwrap_or_default());
                let lists = |path: &str, text: &Value| {
                    self.get(path)
                        .is_ok_and(|list| list.to_string().contains(&text.to_string()))
                };
                lists("/apis", &crd["group"])
                    && lists(&format!("/apis/{group}/{version}"), &crd["names"]["plural"])
            })
    }

    /// The objects of these manifests that exist, with their managed fields.
    pub fn export(&self, manifests: &str) -> Result<Vec<Value>> {
        let mut kubectl = self.kubectl();
        kubectl.args(["get", "--filename=-", "--ignore-not-found", "--output=json"]);
        // Older versions always show them.
        kubectl.args((self.release.minor >= 21).then_some("--show-managed-fields"));
        objects_in(&kubectl.feed(manifests)?.succeed()?)
    }

    pub fn get(&self, path: &str) -> Result<Value> {
        Ok(serde_json::from_str(&self.curl(path).succeed()?)?)
    }

    /// A `PATCH` is a merge patch.
    pub fn send(&self, method: &str, path: &str, body: &Value) -> Result<()> {
        let format = if method == "PATCH" {
            "merge-patch+json"
        } else {
            "json"
        };
        let header = format!("Content-Type: application/{format}");
        self.curl(path)
            .args([
                "--request",
                method,
                "--header",
                &header,
                "--data",
                &body.to_string(),
            ])
            .succeed()
            .map(drop)
    }

    fn curl(&self, path: &str) -> Command {
        let mut curl = curl(&format!("{}{path}", self.url));
        // The server signs its own certificate.
        curl.args(["--insecure", "--oauth2-bearer", TOKEN]);
        curl
    }
}

/// kubectl prints one object as it is, and several as a list.
pub(super) fn objects_in(json: &str) -> Result<Vec<Value>> {
    let mut printed: Value = serde_json::from_str(json)?;
    Ok(match printed.get_mut("items").map(Value::take) {
        Some(Value::Array(items)) => items,
        _ => vec![printed],
    })
}

pub(super) fn curl(url: &str) -> Command {
    let mut curl = Command::new("curl");
    curl.args([
        "--disable",
        "--silent",
        "--show-error",
        "--fail-with-body",
        "--max-time",
        "60",
        url,
    ]);
    curl
}

fn write_credentials(folder: &Path, url: &str) -> Result<()> {
    let key = Command::new("openssl")
        .args(["ecparam", "-genkey", "-noout", "-name", "prime256v1"])
        .succeed()?;
    let kubeconfig = json!({
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "local",
        "clusters": [
            { "name": "local", "cluster": { "server": url, "insecure-skip-tls-verify": true } },
            { "name": "stopped", "cluster": { "server": "https://127.0.0.1:9" } },
        ],
        "users": [
            { "name": "admin", "user": { "token": TOKEN } },
            { "name": "viewer", "user": { "token": VIEWER_TOKEN } },
            { "name": "expired", "user": { "token": "expired" } },
        ],
        "contexts": [
            { "name": "local", "context": { "cluster": "local", "user": "admin" } },
            { "name": "viewer", "context": { "cluster": "local", "user": "viewer", "namespace": "shop" } },
            { "name": "expired", "context": { "cluster": "local", "user": "expired" } },
            { "name": "stopped", "context": { "cluster": "stopped", "user": "admin" } },
        ],
    });
    fs::write(folder.join("sa.key"), key)?;
    fs::write(
        folder.join("tokens.csv"),
        format!("{TOKEN},admin,admin,system:masters\n{VIEWER_TOKEN},viewer,viewer\n"),
    )?;
    Ok(fs::write(
        folder.join("kubeconfig"),
        kubeconfig.to_string(),
    )?)
}
