//! Emptying a cluster, which is much quicker than starting another.
//!
//! It goes through etcd, because a deletion through the API waits for controllers and may meet a broken webhook.

use std::fs;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::cluster::{Cluster, curl};
use super::process::{Run, wait_until};

/// The server's own bookkeeping, some of which it writes after it has become ready.
const KEPT: [&str; 4] = [
    "/registry/ranges/",
    "/registry/leases/kube-system/",
    "/registry/configmaps/kube-system/ext",
    "/registry/ipaddresses/127.96.0.1",
];

/// What a new cluster is like.
#[derive(Default)]
pub(super) struct Baseline {
    revision: u64,
    api_groups: usize,
}

impl Baseline {
    pub fn of(cluster: &Cluster) -> Result<Self> {
        let answer = cluster.ask_etcd("range", &json!({ "key": BASE64_STANDARD.encode("/") }))?;
        let revision = answer["header"]["revision"]
            .as_str()
            .context("etcd names no revision")?
            .parse()?;
        Ok(Self {
            revision,
            api_groups: cluster.api_groups()?,
        })
    }
}

impl Cluster {
    /// Removes every object that was created since the start.
    pub fn reset(&self) -> Result<()> {
        let keys = self.new_keys()?;
        let deletion = |key: &String| json!({ "request_delete_range": { "key": BASE64_STANDARD.encode(key) } });
        // etcd takes 128 operations at once.
        for keys in keys.chunks(128) {
            self.ask_etcd(
                "txn",
                &json!({ "success": keys.iter().map(deletion).collect::<Vec<_>>() }),
            )?;
        }
        if keys
            .iter()
            .any(|key| key.starts_with("/registry/apiregistration.k8s.io/"))
        {
            wait_until("the added API groups are gone", || {
                Ok(self.api_groups()? <= self.baseline.api_groups)
            })?;
        }
        self.forget_discovery()
    }

    /// Where the objects that were created since the start are stored, as in `/registry/configmaps/default/settings`.
    pub fn new_keys(&self) -> Result<Vec<String>> {
        let [key, end] = ["/registry/", "/registry0"].map(|key| BASE64_STANDARD.encode(key));
        let range = json!({ "key": key, "range_end": end, "keys_only": true, "min_create_revision": self.baseline.revision + 1 });
        let mut keys = Vec::new();
        for entry in self.ask_etcd("range", &range)?["kvs"]
            .as_array()
            .into_iter()
            .flatten()
        {
            keys.push(String::from_utf8(
                BASE64_STANDARD.decode(entry["key"].as_str().unwrap_or_default())?,
            )?);
        }
        keys.retain(|key| !KEPT.iter().any(|prefix| key.starts_with(prefix)));
        Ok(keys)
    }

    /// Makes the next client look the kinds up again, as on a machine that has never seen this cluster.
    pub(super) fn forget_discovery(&self) -> Result<()> {
        let cache = self.client_home().join(".kube/cache/discovery");
        if cache.exists() {
            fs::remove_dir_all(cache)?;
        }
        Ok(())
    }

    fn api_groups(&self) -> Result<usize> {
        Ok(self.get("/apis")?["groups"].as_array().map_or(0, Vec::len))
    }

    fn ask_etcd(&self, verb: &str, request: &Value) -> Result<Value> {
        let answer = curl(&format!("{}/v3/kv/{verb}", self.etcd_url))
            .args(["--data", &request.to_string()])
            .succeed()?;
        Ok(serde_json::from_str(&answer)?)
    }
}
