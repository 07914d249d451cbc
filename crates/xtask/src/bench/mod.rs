//! Measures speed, memory and size. Speed is a ratio between programs that take turns in one run.

mod extremes;
mod inputs;
mod measure;

use std::env::consts::EXE_SUFFIX;
use std::env::current_exe;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread::available_parallelism;

use anyhow::Result;

use self::extremes::EXTREMES;
use self::inputs::Inputs;
use self::measure::{Cost, Run, in_turn};
use crate::tools::{self, path};

#[derive(clap::Args)]
pub struct Arguments {
    /// A kubeconform binary. Without one, the comparison is with serde_yaml merely parsing the input
    kubeconform: Option<PathBuf>,
    /// The folder with the corpus and the tool that writes the workload
    #[arg(long, default_value = "../shared")]
    shared: PathBuf,
}

struct Bench {
    inputs: Inputs,
    /// Where cargo puts optimised programs.
    programs: PathBuf,
    kubeconform: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    // In a process of its own, because a child's peak memory is never reported as less than its parent's.
    tools::finish(Command::new(current_exe()?).args(["build", "--package"]))?;
    tools::run("cargo build --release --package kubefit-cli")?;
    if arguments.kubeconform.is_none() {
        println!(
            "No kubeconform binary was given, so the peer is serde_yaml, which merely parses the input."
        );
        tools::run("cargo build --release --package kubefit-yaml --example serde_yaml_baseline")?;
    }
    let (target, shared) = (tools::target_folder()?, arguments.shared.canonicalize()?);
    let bench = Bench {
        inputs: Inputs::write(&shared, &target.join("bench"))?,
        programs: target.join("release"),
        kubeconform: arguments
            .kubeconform
            .as_deref()
            .map(Path::canonicalize)
            .transpose()?,
    };
    bench.against_peer()?;
    bench.against_itself()?;
    bench.at_the_limits(&target.join("bench/extreme.yaml"))?;

    tools::run(
        "esbuild bench/in-process.ts --bundle --platform=node --packages=external --log-level=warning --outfile=bench/dist/in-process.cjs",
    )?;
    tools::finish(tools::command("node bench/dist/in-process.cjs")?.arg(shared.join("corpus")))
}

impl Bench {
    fn against_peer(&self) -> Result<()> {
        let Inputs {
            workload, small, ..
        } = &self.inputs;
        let name = if self.kubeconform.is_some() {
            "kubeconform"
        } else {
            "serde_yaml"
        };
        let [peer, native, script] = in_turn(
            5,
            [
                self.peer(workload)?,
                self.native("check", workload),
                script(workload),
            ],
        )?;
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

        let [peer, native] = in_turn(51, [self.peer(small)?, self.native("check", small)])?;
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

    fn against_itself(&self) -> Result<()> {
        let workload = &self.inputs.workload;
        let versions = Run::new(self.program("kubefit"))
            .with(["versions"])
            .with([workload]);
        let [versions, check] = in_turn(
            5,
            [versions.finding_faults(), self.native("check", workload)],
        )?;
        time("Workload: `versions` against `check`", versions, check);

        for growth in &self.inputs.growths {
            let run = |input| self.native(growth.subcommand, input);
            let [tenfold, once] = in_turn(3, [run(&growth.tenfold), run(&growth.once)])?;
            time(
                &format!("Ten times the input, {}: time", growth.name),
                tenfold,
                once,
            );
            memory(
                &format!("Ten times the input, {}: memory", growth.name),
                tenfold,
                once,
            );
        }
        Ok(())
    }

    fn at_the_limits(&self, file: &Path) -> Result<()> {
        for extreme in EXTREMES {
            extreme.write(file)?;
            let costs = in_turn(1, [self.native("check", file), script(file)])?;
            let [native, wasm] = costs
                .map(|cost| format!("{:>5.0} ms {:>5.0} MB", cost.milliseconds, cost.megabytes));
            println!("{:<40}native {native}    wasm {wasm}", extreme.name);
        }
        Ok(())
    }

    fn program(&self, name: &str) -> PathBuf {
        self.programs.join(format!("{name}{EXE_SUFFIX}"))
    }

    fn native(&self, subcommand: &str, input: &Path) -> Run {
        Run::new(self.program("kubefit"))
            .with([subcommand, "-k", "1.34"])
            .with([input])
            .finding_faults()
    }

    fn peer(&self, input: &Path) -> Result<Run> {
        let Some(kubeconform) = &self.kubeconform else {
            return Ok(Run::new(self.program("examples/serde_yaml_baseline")).with([input]));
        };
        let workers = available_parallelism()?.get().max(4).to_string();
        let flags = [
            "-strict",
            "-kubernetes-version",
            "1.34.0",
            "-n",
            &workers,
            "-schema-location",
        ];
        Ok(Run::new(kubeconform)
            .with(flags)
            .with([&self.inputs.schemas, input])
            .finding_faults())
    }
}

/// What `npx kubefit` runs.
fn script(input: &Path) -> Run {
    Run::new("node")
        .with([path("npm/dist/cli.cjs")])
        .with(["check", "-k", "1.34"])
        .with([input])
        .finding_faults()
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
