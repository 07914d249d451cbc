//! The wall time and peak memory of whole processes.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

use crate::tools::path;

pub struct Run {
    program: OsString,
    arguments: Vec<OsString>,
    standard_input: Option<PathBuf>,
    /// A run that ends otherwise did not do the work, so its time means nothing.
    highest_exit_code: i32,
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub milliseconds: f64,
    /// Of all cores together.
    pub busy_milliseconds: f64,
    pub megabytes: f64,
}

impl Run {
    pub fn new(program: impl Into<OsString>) -> Self {
        Self {
            program: program.into(),
            arguments: Vec::new(),
            standard_input: None,
            highest_exit_code: 0,
        }
    }

    pub fn with(mut self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.arguments.extend(
            arguments
                .into_iter()
                .map(|argument| argument.as_ref().to_owned()),
        );
        self
    }

    pub fn reading(self, standard_input: &Path) -> Self {
        Self {
            standard_input: Some(standard_input.to_owned()),
            ..self
        }
    }

    /// For an input that may have faults, for which a checker exits with 1.
    pub fn finding_faults(self) -> Self {
        Self {
            highest_exit_code: 1,
            ..self
        }
    }

    fn measure(&self) -> Result<Cost> {
        let mut command = Command::new(&self.program);
        command
            .args(&self.arguments)
            .current_dir(path(""))
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        if let Some(path) = &self.standard_input {
            command.stdin(File::open(path)?);
        }
        // Node reads these at its start, which would flatter a ratio to `node -e 0`.
        command.env_remove("NODE_EXTRA_CA_CERTS");
        let start = Instant::now();
        let end = command
            .spawn()
            .with_context(|| format!("cannot start {command:?}"))?
            .wait4()?;
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        ensure!(
            end.status
                .code()
                .is_some_and(|code| code <= self.highest_exit_code),
            "{command:?} ended with {}",
            end.status
        );
        Ok(Cost {
            milliseconds,
            busy_milliseconds: (end.rusage.utime + end.rusage.stime).as_secs_f64() * 1e3,
            megabytes: end.rusage.maxrss as f64 / 1e6,
        })
    }
}

/// The median cost of each. They take turns, so that a change in the machine's load touches all of them alike.
pub fn in_turn<const N: usize>(rounds: usize, runs: [Run; N]) -> Result<[Cost; N]> {
    let mut costs = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (run, costs) in runs.iter().zip(&mut costs) {
            costs.push(run.measure()?);
        }
    }
    Ok(costs.map(|costs| Cost {
        milliseconds: median(costs.iter().map(|cost| cost.milliseconds).collect()),
        busy_milliseconds: median(costs.iter().map(|cost| cost.busy_milliseconds).collect()),
        megabytes: median(costs.iter().map(|cost| cost.megabytes).collect()),
    }))
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
