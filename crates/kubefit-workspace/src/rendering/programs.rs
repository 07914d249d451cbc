//! The command lines of kustomize and Helm.

use std::sync::OnceLock;

use kubefit::Applier;

use super::capabilities::api_versions;
use super::sources::Sources;
use super::{Build, Chart};
use crate::files::TemporaryFolder;
use crate::paths::absolute;
use crate::{Host, Invocation};

const OUTPUT_LIMIT: usize = 256 << 20;

/// How long one render may take, unless the user says otherwise.
pub const RENDER_SECONDS: u32 = 60;

/// The programs that are on the PATH. Each is looked for when it is first needed.
#[derive(Default)]
pub(crate) struct Programs {
    has_kustomize: OnceLock<bool>,
    helm: OnceLock<Applier>,
}

/// What all runs of one batch share.
pub(super) struct Launch<'a> {
    pub host: &'a dyn Host,
    pub programs: &'a Programs,
    pub working_folder: &'a str,
    /// The programs' working folder, which holds nothing but the numbered copies.
    pub folder: &'a str,
    pub seconds: u32,
}

impl Programs {
    /// The applier that goes with the `helm` on the PATH.
    pub fn helm(&self, host: &dyn Host) -> Applier {
        *self.helm.get_or_init(|| {
            let version = TemporaryFolder::new(host)
                .ok()
                .and_then(|folder| ask(host, &folder.path, "helm", &["version", "--short"]));
            if version.is_some_and(|version| version.starts_with(b"v3")) {
                Applier::Helm3
            } else {
                Applier::Helm4
            }
        })
    }
}

fn ask(
    host: &dyn Host,
    folder: &str,
    program: &'static str,
    arguments: &[&str],
) -> Option<Vec<u8>> {
    let invocation = Invocation {
        program,
        arguments: arguments.iter().map(|&word| word.to_owned()).collect(),
        folder: folder.to_owned(),
        seconds: RENDER_SECONDS,
        output_limit: OUTPUT_LIMIT,
        ..Invocation::default()
    };
    Some(host.run(&[invocation], &|| {}).pop()?.ok()?.output)
}

/// Where the copy with this number has a file, as a path from the programs' working folder.
pub(super) fn staged_path(copy: usize, path: &str) -> String {
    format!(
        "./{copy}/{}",
        path.replacen(":/", "/", 1).trim_start_matches('/')
    )
}

impl Launch<'_> {
    pub fn render(&self, build: &Build, sources: &Sources, copy: usize) -> Invocation {
        match build {
            Build::Kustomize { folder, .. } => self.kustomize(folder, sources, copy),
            Build::Helm(chart) => self.helm(chart, sources, copy),
        }
    }

    /// Downloads a chart's dependencies into its copy.
    pub fn fetch_dependencies(&self, chart: &Chart, copy: usize) -> Invocation {
        let arguments = ["dependency", "update", &self.staged(copy, &chart.chart)];
        self.invocation("helm", arguments.map(str::to_owned).into(), true)
    }

    fn staged(&self, copy: usize, name: &str) -> String {
        staged_path(copy, &absolute(self.working_folder, name))
    }

    fn kustomize(&self, folder: &str, sources: &Sources, copy: usize) -> Invocation {
        let is_there = || ask(self.host, self.folder, "kustomize", &["version"]).is_some();
        let (program, verb) = match self.programs.has_kustomize.get_or_init(is_there) {
            true => ("kustomize", "build"),
            false => ("kubectl", "kustomize"),
        };
        // The copy holds only what may be read, and Flux builds without the restriction too.
        let mut arguments = vec![
            verb.to_owned(),
            self.staged(copy, folder),
            "--load-restrictor=LoadRestrictionsNone".to_owned(),
        ];
        if sources.inflates_charts && !sources.has_remote_base {
            arguments.push("--enable-helm".to_owned());
        }
        self.invocation(program, arguments, sources.downloads)
    }

    fn helm(&self, chart: &Chart, sources: &Sources, copy: usize) -> Invocation {
        let mut arguments = vec![
            "template".to_owned(),
            format!("--kube-version={}.0", chart.kubernetes),
            format!("--api-versions={}", api_versions(chart, sources)),
            format!(
                "--namespace={}",
                chart.namespace.as_deref().unwrap_or("default")
            ),
            format!("--include-crds={}", chart.includes_crds),
        ];
        for name in &chart.values_files {
            if sources
                .staged
                .contains_key(&absolute(self.working_folder, name))
            {
                // Helm reads this flag as a line of CSV.
                arguments.push(format!(
                    "--values=\"{}\"",
                    self.staged(copy, name).replace('"', "\"\"")
                ));
            }
        }
        let mut input = String::new();
        if !chart.values.is_null() {
            arguments.push("--values=-".to_owned());
            input = chart.values.to_string();
        }
        arguments.extend(chart.parameters.iter().cloned());
        arguments.extend([
            "--".to_owned(),
            chart.release_name.clone(),
            self.staged(copy, &chart.chart),
        ]);
        Invocation {
            input,
            ..self.invocation("helm", arguments, false)
        }
    }

    fn invocation(
        &self,
        program: &'static str,
        arguments: Vec<String>,
        may_download: bool,
    ) -> Invocation {
        let nowhere = format!("{}/none", self.folder);
        let mut variables = vec![
            ("HELM_PLUGINS", nowhere.clone()),
            ("KUSTOMIZE_PLUGIN_HOME", nowhere.clone()),
            ("KUBECONFIG", nowhere),
            ("GIT_TERMINAL_PROMPT", "0".to_owned()),
            // These runs are short, and collecting garbage less often saves a good part of their time.
            ("GOGC", "400".to_owned()),
        ];
        if !may_download {
            // Nothing in the copy should ask for the network. If something does, a proxy without an address stops it.
            let proxies = ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"];
            variables.extend(proxies.map(|name| (name, "http://[::]:99999".to_owned())));
            variables.extend(
                ["NO_PROXY", "no_proxy", "GIT_ALLOW_PROTOCOL"].map(|name| (name, String::new())),
            );
        }
        Invocation {
            program,
            arguments,
            folder: self.folder.to_owned(),
            variables,
            input: String::new(),
            seconds: self.seconds,
            output_limit: OUTPUT_LIMIT,
        }
    }
}
