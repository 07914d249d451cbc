//! The flags that describe a cluster, laid over the config file.

use kubefit::{Applier, Config, ConfigError, Level, Options};

use crate::arguments::{Arguments, Flag, named};
use crate::paths::{absolute, within};
use crate::project::Project;
use crate::reading::read_file;
use crate::{Failure, Host};

pub(crate) const KUBERNETES: Flag = Flag::new(
    "--kubernetes",
    "The cluster's release, such as 1.34 (default: the newest known)",
)
.short("-k")
.takes("RELEASE");

pub(crate) const SETTINGS: &[Flag] = &[
    NAMESPACE,
    APPLIER,
    EACH_FILE,
    INSTALLED,
    FRESH,
    FEATURE_GATES,
    APIS,
    RULES,
    SKIP_PATHS,
    SKIP_KINDS,
    CONFIG,
    NO_CONFIG,
];

const NAMESPACE: Flag = Flag::new("--namespace", "The namespace of objects that name none")
    .short("-n")
    .takes("NAME");
const APPLIER: Flag =
    Flag::new("--applier", "The program that applies the manifests").one_of("NAME", Applier::NAMES);
const EACH_FILE: Flag = Flag::new(
    "--each-file",
    "Each file is an apply of its own, with time between",
);
pub(crate) const INSTALLED: Flag = Flag::new(
    "--installed",
    "What the cluster already runs, such as CRDs; may be repeated",
)
.takes("PATH");
const FRESH: Flag = Flag::new(
    "--fresh",
    "The cluster holds only its defaults and what is installed",
);
const FEATURE_GATES: Flag = Flag::new(
    "--feature-gates",
    "The gates in which the cluster differs from the defaults",
)
.takes("GATE=true,...");
const APIS: Flag = Flag::new("--apis", "The off-by-default APIs that the cluster serves")
    .takes("GROUP/VERSION,...");
const RULES: Flag =
    Flag::new("--rules", "Levels for rules: off, note, warning or error").takes("RULE=LEVEL,...");
const SKIP_PATHS: Flag =
    Flag::new("--skip-paths", "Files and folders that are not read").takes("PATTERN,...");
const SKIP_KINDS: Flag = Flag::new("--skip-kinds", "Kinds that get no findings").takes("KIND,...");
const CONFIG: Flag = Flag::new(
    "--config",
    "The config file (default: the nearest .kubefit.yaml)",
)
.takes("PATH");
const NO_CONFIG: Flag = Flag::new("--no-config", "Read no config file");

pub(crate) struct Settings {
    /// With the config file's `installed`, unless the flag replaces it.
    pub options: Options,
    /// Absolute.
    pub working_folder: String,
    project: Option<Project>,
    /// From the flag.
    skip_paths: Option<Vec<String>>,
}

impl Settings {
    pub fn read(host: &dyn Host, arguments: &Arguments, paths: &[&str]) -> Result<Self, Failure> {
        let folder = host
            .working_folder()
            .map_err(|error| Failure::of_io("find", "the working folder", &error))?;
        let working_folder = absolute(&folder, ".");
        let skip_paths = arguments.list(&SKIP_PATHS);
        skip_paths
            .iter()
            .flatten()
            .try_for_each(|pattern| Config::check_pattern(pattern))?;
        let mut settings = Self {
            options: Options::default(),
            working_folder,
            project: None,
            skip_paths,
        };
        if let Some(path) = settings.config_path(host, arguments, paths)? {
            settings.read_config(host, arguments, &path)?;
        }
        override_options(&mut settings.options, arguments)?;
        Ok(settings)
    }

    pub fn skips(&self, path: &str) -> bool {
        let whole = || absolute(&self.working_folder, path);
        match &self.skip_paths {
            Some(patterns) => Config::skips(patterns, self.short(&whole())),
            None => self
                .project
                .as_ref()
                .is_some_and(|project| project.skips(&whole())),
        }
    }

    fn short<'a>(&self, path: &'a str) -> &'a str {
        if path == self.working_folder {
            "."
        } else {
            within(&self.working_folder, path).unwrap_or(path)
        }
    }

    /// Input from elsewhere, such as a chart rendered into /tmp, takes the working folder's config file.
    fn config_path(
        &self,
        host: &dyn Host,
        arguments: &Arguments,
        paths: &[&str],
    ) -> Result<Option<String>, Failure> {
        match (arguments.value(&CONFIG), arguments.has(&NO_CONFIG)) {
            (Some(_), true) => {
                return Err(Failure(
                    "give `--config` or `--no-config`, not both".to_owned(),
                ));
            }
            (Some(path), false) => return Ok(Some(absolute(&self.working_folder, path))),
            (None, true) => return Ok(None),
            (None, false) => {}
        }
        let paths: Vec<_> = paths
            .iter()
            .map(|path| absolute(&self.working_folder, path))
            .collect();
        match Project::find(host, &paths).as_slice() {
            [] => Ok(Project::find(host, std::slice::from_ref(&self.working_folder)).pop()),
            [only] => Ok(Some(only.clone())),
            [first, second, ..] => Err(Failure(format!(
                "the paths have different config files, `{}` and `{}`: give them to separate commands, or choose \
                 one with `--config`",
                self.short(first),
                self.short(second)
            ))),
        }
    }

    fn read_config(
        &mut self,
        host: &dyn Host,
        arguments: &Arguments,
        path: &str,
    ) -> Result<(), Failure> {
        let file = read_file(host, self.short(path))?;
        let placed = |ConfigError { message, range }| {
            Failure(format!(
                "{}:{}:{}: {message}",
                file.name, range.start.line, range.start.column
            ))
        };
        let mut project = Project::parse(path, &file.text).map_err(placed)?;
        self.options = std::mem::take(&mut project.config.options);
        if !arguments.has(&INSTALLED) {
            self.options.installed = project
                .read_installed(host, Some(&self.working_folder))
                .map_err(placed)?;
        }
        self.project = Some(project);
        Ok(())
    }
}

/// A flag replaces a value or a list, and single entries of a map.
fn override_options(options: &mut Options, arguments: &Arguments) -> Result<(), Failure> {
    fn set<T>(option: &mut T, given: Option<T>) {
        if let Some(given) = given {
            *option = given;
        }
    }
    let text = |flag| arguments.value(flag).map(|text| Some(text.to_owned()));
    set(&mut options.kubernetes, text(&KUBERNETES));
    set(&mut options.namespace, text(&NAMESPACE));
    set(
        &mut options.applier,
        arguments.value(&APPLIER).and_then(named),
    );
    set(&mut options.each_file, arguments.switch(&EACH_FILE));
    set(&mut options.fresh, arguments.switch(&FRESH));
    set(&mut options.apis, arguments.list(&APIS));
    set(&mut options.skip_kinds, arguments.list(&SKIP_KINDS));
    for (gate, value) in arguments.pairs(&FEATURE_GATES, "GATE", &["true", "false"])? {
        options.feature_gates.insert(gate, value == "true");
    }
    for (rule, level) in arguments.pairs(&RULES, "RULE", Level::NAMES)? {
        options
            .rules
            .extend(named(level).map(|level| (rule, level)));
    }
    Ok(())
}
