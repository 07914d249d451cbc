//! The benchmark's inputs, made from copies of the manifests in `bench/manifests`.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::RELEASE;

const APPLICATION: &str = include_str!("../../../../bench/manifests/application.yaml");
const WEBHOOK: &str = include_str!("../../../../bench/manifests/webhook.yaml");

/// The copies of the application in the workload.
const COPIES: usize = 1000;

const SMALL: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - name: web
        image: nginx:1.27
        ports:
        - containerPort: 80
";

pub struct Inputs {
    pub workload: PathBuf,
    pub small: PathBuf,
    pub growths: Vec<Growth>,
    /// A failed deploy's, and one that is ten times as long.
    pub logs: [PathBuf; 2],
}

/// One input, and another that is ten times as large.
#[derive(Clone)]
pub struct Growth {
    pub name: &'static str,
    /// The subcommand and its flags.
    pub words: &'static [&'static str],
    pub once: PathBuf,
    pub tenfold: PathBuf,
}

impl Inputs {
    /// A child's peak memory includes this program's, so the texts pass through one at a time.
    pub fn write(folder: &Path) -> Result<Self> {
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        fs::create_dir_all(folder)?;
        let small = folder.join("small.yaml");
        fs::write(&small, SMALL)?;

        let growth = |name, copies, write: &dyn Fn(usize) -> Result<PathBuf>| {
            anyhow::Ok(Growth {
                name,
                words: &["check", "-k", RELEASE],
                once: write(copies)?,
                tenfold: write(10 * copies)?,
            })
        };
        let (misspelt, webhooks) = (APPLICATION.replace(" name:", " nmae:"), webhooks());
        let many = growth("many files", COPIES, &|copies| {
            as_folder(&folder.join("many"), APPLICATION, copies)
        })?;
        let one = growth("one file", COPIES, &|copies| {
            as_file(&folder.join("one"), "", copies)
        })?;
        let errors = growth("full of errors", COPIES, &|copies| {
            as_folder(&folder.join("errors"), &misspelt, copies)
        })?;
        let fixable = growth("`fix` full of errors", COPIES / 10, &|copies| {
            as_folder(&folder.join("errors"), &misspelt, copies)
        })?;
        let guarded = growth("`check` with 100 webhooks", COPIES / 10, &|copies| {
            as_file(&folder.join("webhooks"), &webhooks, copies)
        })?;
        let with = |name, words, inputs: &Growth| Growth {
            name,
            words,
            ..inputs.clone()
        };
        let others = [
            with(
                "`plan` with 100 webhooks",
                &["plan", "-k", RELEASE],
                &guarded,
            ),
            with("`versions`", &["versions"], &many),
            with("`bundles`", &["bundles"], &many),
            with(fixable.name, &["fix", "--diff", "-k", RELEASE], &fixable),
        ];
        Ok(Self {
            workload: many.once.clone(),
            small,
            growths: [many, one, errors, guarded]
                .into_iter()
                .chain(others)
                .collect(),
            logs: [as_log(folder, 30 * COPIES)?, as_log(folder, 300 * COPIES)?],
        })
    }
}

/// Writes the state that a workload could be an update of: each object with a `metadata` block has one more field.
pub fn write_earlier_state(workload: &Path, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    for entry in fs::read_dir(workload)? {
        let entry = entry?;
        let (path, copy) = (entry.path(), folder.join(entry.file_name()));
        if path.is_dir() {
            write_earlier_state(&path, &copy)?;
            continue;
        }
        let (mut text, mut follows_metadata) = (String::new(), false);
        for line in fs::read_to_string(path)?.split_inclusive('\n') {
            if follows_metadata {
                text += &line[..line.len() - line.trim_start_matches(' ').len()];
                text += "generateName: earlier\n";
            }
            follows_metadata = line.trim_end() == "metadata:";
            text += line;
        }
        fs::write(copy, text)?;
    }
    Ok(())
}

fn as_log(folder: &Path, failures: usize) -> Result<PathBuf> {
    let path = folder.join(format!("{failures}.log"));
    let mut file = BufWriter::new(File::create(&path)?);
    for index in 0..failures {
        writeln!(file, "12:00:00 configmap/shop{index} created")?;
        writeln!(
            file,
            "12:00:00 The Service \"shop{index}\" is invalid: spec.ports[0].port: Invalid value: 0: must be between 1 and 65535, inclusive"
        )?;
    }
    file.flush()?;
    Ok(path)
}

/// The manifests under names that no other copy has.
fn copy(manifests: &str, index: usize) -> String {
    manifests.replace("shop", &format!("shop{index}"))
}

fn as_folder(parent: &Path, manifests: &str, copies: usize) -> Result<PathBuf> {
    let folder = parent.join(copies.to_string());
    fs::create_dir_all(&folder)?;
    for index in 0..copies {
        fs::write(
            folder.join(format!("{index:05}.yaml")),
            copy(manifests, index),
        )?;
    }
    Ok(folder)
}

/// Copies of the application, after `start`.
fn as_file(parent: &Path, start: &str, copies: usize) -> Result<PathBuf> {
    fs::create_dir_all(parent)?;
    let path = parent.join(format!("{copies}.yaml"));
    let mut file = File::create(&path)?;
    file.write_all(start.as_bytes())?;
    for index in 0..copies {
        write!(file, "---\n{}", copy(APPLICATION, index))?;
    }
    Ok(path)
}

/// Each webhook has a backend of its own, and intercepts one of the application's resources.
fn webhooks() -> String {
    let resources = [
        "configmaps",
        "secrets",
        "serviceaccounts",
        "ingresses",
        "rolebindings",
    ];
    let webhook = |index: usize| {
        let intercepting = WEBHOOK.replace("configmaps", resources[index % resources.len()]);
        format!("---\n{}", copy(&intercepting, index))
    };
    (0..100).map(webhook).collect()
}
