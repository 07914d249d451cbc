//! The benchmark's inputs, all made from one workload of 20,000 real objects in 1,000 files.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::tools::finish;

const FILES: usize = 1000;
const OBJECTS_PER_FILE: usize = 20;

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
    /// kubeconform's.
    pub schemas: PathBuf,
    pub growths: Vec<Growth>,
}

/// One input, and another that is ten times as large.
pub struct Growth {
    pub name: &'static str,
    pub subcommand: &'static str,
    pub once: PathBuf,
    pub tenfold: PathBuf,
}

impl Inputs {
    /// A child's peak memory includes this program's, so the texts pass through one at a time.
    pub fn write(shared: &Path, folder: &Path) -> Result<Self> {
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        let [workload, small, schemas] =
            ["workload", "small.yaml", "schemas"].map(|name| folder.join(name));
        fs::create_dir_all(&schemas)?;
        fs::write(&small, SMALL)?;
        finish(Command::new(shared.join("tools/workload")).arg(&workload))?;
        let archive = shared.join("corpus/kubeconform-schemas.tar.xz");
        finish(
            Command::new("tar")
                .arg("-xf")
                .arg(archive)
                .arg("-C")
                .arg(&schemas),
        )?;

        let source = Source {
            workload: &workload,
            folder,
        };
        let growth = |name, subcommand, (once, tenfold)| Growth {
            name,
            subcommand,
            once,
            tenfold,
        };
        let misspelt = |text: &str| text.replace(" name:", " nmae:");
        let guarded = (
            source.behind_webhooks(FILES / 10)?,
            source.behind_webhooks(FILES)?,
        );
        let growths = vec![
            growth(
                "many files",
                "check",
                (
                    workload.clone(),
                    source.as_folder("many", 10 * FILES, str::to_owned)?,
                ),
            ),
            growth(
                "one file",
                "check",
                (
                    source.as_file("one", FILES, "")?,
                    source.as_file("one", 10 * FILES, "")?,
                ),
            ),
            growth(
                "full of errors",
                "check",
                (
                    source.as_folder("errors", FILES, misspelt)?,
                    source.as_folder("errors", 10 * FILES, misspelt)?,
                ),
            ),
            growth("`check` with 100 webhooks", "check", guarded.clone()),
            growth("`plan` with 100 webhooks", "plan", guarded),
        ];
        Ok(Self {
            workload,
            small,
            schemas,
            growths,
        })
    }
}

struct Source<'a> {
    workload: &'a Path,
    folder: &'a Path,
}

impl Source<'_> {
    /// The workload's files in turn, with other names on each lap.
    fn text(&self, index: usize) -> Result<String> {
        let text = fs::read_to_string(
            self.workload
                .join(format!("{:07}.yaml", index % FILES * OBJECTS_PER_FILE)),
        )?;
        Ok(text.replace("name: object-", &format!("name: object{}-", index / FILES)))
    }

    fn as_folder(
        &self,
        name: &str,
        files: usize,
        edit: impl Fn(&str) -> String,
    ) -> Result<PathBuf> {
        let folder = self.folder.join(format!("{name}-{files}"));
        fs::create_dir(&folder)?;
        for index in 0..files {
            fs::write(
                folder.join(format!("{index:05}.yaml")),
                edit(&self.text(index)?),
            )?;
        }
        Ok(folder)
    }

    fn as_file(&self, name: &str, files: usize, start: &str) -> Result<PathBuf> {
        let path = self.folder.join(format!("{name}-{files}.yaml"));
        let mut file = File::create(&path)?;
        file.write_all(start.as_bytes())?;
        for index in 0..files {
            write!(file, "---\n{}", self.text(index)?)?;
        }
        Ok(path)
    }

    /// Each webhook has a backend of its own, and intercepts one of the workload's most common resources.
    fn behind_webhooks(&self, files: usize) -> Result<PathBuf> {
        let resources = [
            "configmaps",
            "secrets",
            "serviceaccounts",
            "ingresses",
            "rolebindings",
        ];
        let webhook = |index: usize| {
            let template = include_str!("webhook.yaml");
            template
                .replace("NAME", &format!("guard-{index}"))
                .replace("RESOURCE", resources[index % resources.len()])
        };
        self.as_file(
            "webhooks",
            files,
            &(0..100).map(webhook).collect::<String>(),
        )
    }
}
