//! The verdicts of `kubectl apply --dry-run=server` on many manifests, in few calls.

use std::fs;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use regex_lite::Regex;
use serde_json::Value;
use tempfile::TempDir;

use super::cluster::{Cluster, objects_in};
use super::process::{Finished, Run};

/// kubectl's refusal, or None if the manifest is accepted.
pub type Verdict = Option<String>;

const BATCH: usize = 250;
const MARKER: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: end-of-manifest}}";

static FILE_NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"manifest-(\d+)\.yaml").unwrap());
/// kubectl prints one refusal a line, but joins those found while reading files as `[first, second]`.
static JOINT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r", (error (?:when|validating|parsing)|unable to (?:decode|recognize)|resource mapping not)").unwrap()
});

impl Cluster {
    /// Judges each manifest alone. Each holds one object.
    pub fn dry_run(&self, manifests: &[&str]) -> Result<Vec<Verdict>> {
        let batches: Result<Vec<_>> = manifests
            .chunks(BATCH)
            .map(|batch| self.judge(batch))
            .collect();
        Ok(batches?.concat())
    }

    /// What the server would make of manifests that it accepts. Each holds one object.
    pub fn would_store(&self, manifests: &[&str]) -> Result<Vec<Value>> {
        let run = self.apply_dry(manifests, "json")?;
        ensure!(
            run.is_success,
            "the server refuses a valid object: {}",
            run.stderr
        );
        let objects = objects_in(&run.stdout)?;
        ensure!(
            objects.len() == manifests.len(),
            "kubectl printed {} of {} objects",
            objects.len(),
            manifests.len()
        );
        Ok(objects)
    }

    fn judge(&self, manifests: &[&str]) -> Result<Vec<Verdict>> {
        let run = self.apply_dry(manifests, "")?;
        if let [_] = manifests {
            return Ok(vec![
                (!run.is_success).then(|| run.stderr.trim().to_owned()),
            ]);
        }
        let mut verdicts = vec![None; manifests.len()];
        for line in JOINT.replace_all(&run.stderr, "\n$1").lines() {
            if let Some(found) = FILE_NAME.captures(line) {
                verdicts[found[1].parse::<usize>()?] =
                    Some(FILE_NAME.replace_all(line, "FILE").into_owned());
            }
        }
        let rest: Vec<_> = (0..manifests.len())
            .filter(|&index| verdicts[index].is_none())
            .collect();
        if run.stdout.lines().count() != rest.len() {
            let unnamed = self.judge_by_silence(
                &rest
                    .iter()
                    .map(|&index| manifests[index])
                    .collect::<Vec<_>>(),
            )?;
            for (index, verdict) in rest.into_iter().zip(unnamed) {
                verdicts[index] = verdict;
            }
        }
        Ok(verdicts)
    }

    /// Some refusals name no file. A marker after each manifest shows which ones printed nothing.
    fn judge_by_silence(&self, manifests: &[&str]) -> Result<Vec<Verdict>> {
        let marker = format!("---\n{MARKER}");
        let run = self.apply_dry(
            &manifests
                .iter()
                .flat_map(|manifest| [manifest, marker.as_str()])
                .collect::<Vec<_>>(),
            "",
        )?;
        let outputs: Vec<_> = run.stdout.split("configmap/end-of-manifest").collect();
        if outputs.len() <= manifests.len() {
            // One of them made kubectl give up on the whole call.
            let halves = manifests
                .chunks(manifests.len().div_ceil(2))
                .map(|half| self.judge(half));
            return Ok(halves.collect::<Result<Vec<_>>>()?.concat());
        }
        let verdict = |(manifest, output): (&&str, &str)| match output.contains('/') {
            true => Ok(None),
            false => Ok(self.judge(&[manifest])?.remove(0)),
        };
        manifests.iter().zip(outputs).map(verdict).collect()
    }

    /// An empty `output` gives a line for each object.
    fn apply_dry(&self, manifests: &[&str], output: &str) -> Result<Finished> {
        let folder = TempDir::new()?;
        for (index, manifest) in manifests.iter().enumerate() {
            fs::write(
                folder.path().join(format!("manifest-{index:05}.yaml")),
                manifest,
            )?;
        }
        let flag = if self.release.minor < 18 {
            "--server-dry-run"
        } else {
            "--dry-run=server"
        };
        self.kubectl()
            .current_dir(&folder)
            .args(["apply", flag, "--filename=.", "--output", output])
            .finish()
    }
}
