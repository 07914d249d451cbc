//! Measures speed, memory and size. Speed is a ratio between programs that take turns in one run.

mod editor;
mod extremes;
mod inputs;
mod measure;
mod repository;
mod tenants;

use std::env::consts::EXE_SUFFIX;
use std::env::current_exe;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread::available_parallelism;

use anyhow::{Context, Result};

use self::extremes::EXTREMES;
use self::inputs::{Growth, Inputs, write_earlier_state};
use self::measure::{Cost, Run, in_turn};
use crate::tools::{self, path};

const RELEASE: &str = "1.34";
const CHECK: [&str; 5] = ["check", "-k", RELEASE, "--output", "json"];

#[derive(clap::Args)]
pub struct Arguments {
    /// A kubeconform binary. Without one, the comparison is with serde_yaml merely parsing the input
    #[arg(requires = "schemas")]
    kubeconform: Option<PathBuf>,
    /// kubeconform's -schema-location: a folder that holds v1.34.0-standalone-strict
    #[arg(long, value_name = "FOLDER", requires = "kubeconform")]
    schemas: Option<PathBuf>,
    /// Manifests to use as the workload, in place of copies of bench/manifests/application.yaml
    #[arg(long, value_name = "FOLDER")]
    workload: Option<PathBuf>,
    /// Another kubefit binary to compare with on the workload, such as the last release's
    #[arg(long, value_name = "PROGRAM")]
    baseline: Option<PathBuf>,
    /// Measure only `check` on this repository, against a loop that renders its bundles; may be repeated
    #[arg(long, value_name = "FOLDER")]
    repository: Vec<PathBuf>,
    /// Measure only the language server of this kubefit binary, or of npm/dist/cli.cjs
    #[arg(long, value_name = "PROGRAM")]
    editor: Option<PathBuf>,
}

struct Bench {
    inputs: Inputs,
    /// Where cargo puts optimised programs.
    programs: PathBuf,
    /// The program and its schemas.
    kubeconform: Option<(PathBuf, PathBuf)>,
    /// The workload, if the user gave one.
    given: Option<PathBuf>,
}

/// Programs run in the project's root, so a path from the working folder has to become absolute.
fn resolve(argument: &Option<PathBuf>) -> Result<Option<PathBuf>> {
    let find = |path: &PathBuf| {
        path.canonicalize()
            .with_context(|| format!("cannot find {}", path.display()))
    };
    argument.as_ref().map(find).transpose()
}

fn on_repositories(folders: &[PathBuf]) -> Result<()> {
    tools::run("cargo build --release --package kubefit-cli")?;
    let target = tools::target_folder()?;
    let kubefit = target.join(format!("release/kubefit{EXE_SUFFIX}"));
    let script = target.join("render-loop.sh");
    folders
        .iter()
        .try_for_each(|folder| repository::against_loop(&kubefit, &folder.canonicalize()?, &script))
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let workspaces = tools::target_folder()?.join("bench/editor");
    if let Some(program) = resolve(&arguments.editor)? {
        return editor::measure("given", &program, &workspaces);
    }
    if !arguments.repository.is_empty() {
        return on_repositories(&arguments.repository);
    }
    let kubeconform = resolve(&arguments.kubeconform)?.zip(resolve(&arguments.schemas)?);
    let (given, baseline) = (resolve(&arguments.workload)?, resolve(&arguments.baseline)?);
    // In a process of its own, because a child's peak memory is never reported as less than its parent's.
    tools::finish(Command::new(current_exe()?).args(["build", "--package"]))?;
    tools::run("cargo build --release --package kubefit-cli")?;
    if kubeconform.is_none() {
        println!(
            "No kubeconform binary was given, so the peer is serde_yaml, which merely parses the input."
        );
        tools::run("cargo build --release --package kubefit-yaml --example serde_yaml_baseline")?;
    }
    let target = tools::target_folder()?;
    let bench = Bench {
        inputs: Inputs::write(&target.join("bench"))?,
        programs: target.join("release"),
        kubeconform,
        given,
    };
    bench.against_peer()?;
    if let Some(baseline) = baseline {
        bench.against_baseline(baseline)?;
    }
    bench.against_itself(&target.join("bench/earlier"))?;
    tenants::measure(&bench.program("kubefit"), &target.join("bench/tenants"))?;
    editor::measure("native", &bench.program("kubefit"), &workspaces)?;
    editor::measure("npx", &path("npm/dist/cli.cjs"), &workspaces)?;
    bench.at_the_limits(&target.join("bench/extreme.yaml"))?;

    tools::run(
        "esbuild bench/in-process.ts --bundle --platform=node --packages=external --log-level=warning --outfile=bench/dist/in-process.cjs",
    )?;
    tools::run("node bench/dist/in-process.cjs")
}

impl Bench {
    fn against_peer(&self) -> Result<()> {
        let small = &self.inputs.small;
        let name = if self.kubeconform.is_some() {
            "kubeconform"
        } else {
            "serde_yaml"
        };
        let runs = [self.peer()?, self.native(), script()];
        let [peer, native, script] = in_turn(5, runs.map(|run| self.on_workload(run)))?;
        time(&format!("Workload: {name} against native"), peer, native);
        time(
            &format!("Workload: {name} against the npx script"),
            peer,
            script,
        );
        memory(
            &format!("Workload: memory, native against {name}"),
            native,
            peer,
        );

        let cores = available_parallelism()?.get() as f64;
        if cores > 1.0 {
            // While one thread works alone, each other core is idle.
            let idle = cores * native.milliseconds - native.busy_milliseconds;
            let label = "Workload: the share of the native run on one thread";
            row(label, idle / (cores - 1.0), native.milliseconds, "ms");
        }

        let runs = [self.peer()?, self.native()];
        let [peer, native] = in_turn(51, runs.map(|run| run.with([small])))?;
        time(
            &format!("One small file: {name} against native"),
            peer,
            native,
        );

        let load = "require('kubefit').check(fs.readFileSync(process.argv[1], 'utf8'))";
        let [loaded, empty] = in_turn(
            51,
            [
                Run::new("node").with(["-e", load]).with([small]),
                Run::new("node").with(["-e", "0"]),
            ],
        )?;
        time(
            "One small file: the package against `node -e 0`",
            loaded,
            empty,
        );
        Ok(())
    }

    fn against_baseline(&self, baseline: PathBuf) -> Result<()> {
        let runs = [self.native(), Run::new(baseline).with(CHECK)];
        let [native, baseline] = in_turn(11, runs.map(|run| self.on_workload(run)))?;
        time("Workload: native against the baseline", native, baseline);
        memory(
            "Workload: memory, native against the baseline",
            native,
            baseline,
        );
        Ok(())
    }

    fn against_itself(&self, earlier: &Path) -> Result<()> {
        let versions = Run::new(self.program("kubefit")).with(["versions"]);
        let runs = [versions, self.native()];
        let [versions, check] = in_turn(5, runs.map(|run| self.on_workload(run)))?;
        time("Workload: `versions` against `check`", versions, check);

        let workload = self.given.as_ref().unwrap_or(&self.inputs.workload);
        write_earlier_state(workload, earlier)?;
        let update = self.native().with(["--previous"]).with([earlier]);
        let [update, install] =
            in_turn(5, [update, self.native()].map(|run| self.on_workload(run)))?;
        time(
            "Workload: an update against a first install",
            update,
            install,
        );

        let kubefit = || Run::new(self.program("kubefit")).finding_faults();
        for Growth {
            name,
            words,
            once,
            tenfold,
        } in &self.inputs.growths
        {
            let runs = [once, tenfold].map(|input| kubefit().with(*words).with([input]));
            growth(&format!("the input, {name}"), runs)?;
        }
        let logs = self.inputs.logs.each_ref();
        growth(
            "the input, `why`",
            logs.map(|log| kubefit().with(["why"]).reading(log)),
        )
    }

    fn at_the_limits(&self, file: &Path) -> Result<()> {
        for extreme in EXTREMES {
            extreme.write(file)?;
            let runs = [self.native(), script()];
            let costs = in_turn(1, runs.map(|run| run.with([file]).finding_faults()))?;
            let [native, wasm] = costs
                .map(|cost| format!("{:>5.0} ms {:>5.0} MB", cost.milliseconds, cost.megabytes));
            println!("{:<40}native {native}    wasm {wasm}", extreme.name);
        }
        Ok(())
    }

    fn program(&self, name: &str) -> PathBuf {
        self.programs.join(format!("{name}{EXE_SUFFIX}"))
    }

    /// Our own workload has no errors, so a program that finds one there is not doing the same work as the others.
    fn on_workload(&self, run: Run) -> Run {
        match &self.given {
            Some(folder) => run.with([folder]).finding_faults(),
            None => run.with([&self.inputs.workload]),
        }
    }

    fn native(&self) -> Run {
        Run::new(self.program("kubefit")).with(CHECK)
    }

    fn peer(&self) -> Result<Run> {
        let Some((kubeconform, schemas)) = &self.kubeconform else {
            return Ok(Run::new(self.program("examples/serde_yaml_baseline")));
        };
        let workers = available_parallelism()?.get().max(4).to_string();
        Ok(Run::new(kubeconform)
            .with(["-strict", "-kubernetes-version", &format!("{RELEASE}.0")])
            .with(["-output", "json", "-n", &workers, "-schema-location"])
            .with([schemas]))
    }
}

/// What `npx kubefit` runs.
fn script() -> Run {
    Run::new("node")
        .with([path("npm/dist/cli.cjs")])
        .with(CHECK)
}

/// The second run has ten times the input of the first.
fn growth(name: &str, runs: [Run; 2]) -> Result<()> {
    let [once, tenfold] = in_turn(3, runs)?;
    time(&format!("Ten times {name}: time"), tenfold, once);
    memory(&format!("Ten times {name}: memory"), tenfold, once);
    Ok(())
}

fn time(label: &str, first: Cost, second: Cost) {
    row(label, first.milliseconds, second.milliseconds, "ms");
}

fn memory(label: &str, first: Cost, second: Cost) {
    row(label, first.megabytes, second.megabytes, "MB");
}

fn row(label: &str, first: f64, second: f64, unit: &str) {
    println!(
        "{label:<64}{:>7.2}  ({first:.1} / {second:.1} {unit})",
        first / second
    );
}
