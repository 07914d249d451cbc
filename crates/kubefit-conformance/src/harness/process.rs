//! Running other programs, and waiting for what they do.

use std::io::{Seek, Write};
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

pub struct Finished {
    pub is_success: bool,
    pub stdout: String,
    pub stderr: String,
}

pub trait Run {
    /// Gives the program a text as its standard input.
    fn feed(&mut self, input: &str) -> Result<&mut Self>;
    /// Runs the program to its end. Its failure is an answer, not an error.
    fn finish(&mut self) -> Result<Finished>;
    /// The output of a program that has to succeed.
    fn succeed(&mut self) -> Result<String>;
    fn background(&mut self) -> Result<Background>;
}

impl Run for Command {
    fn feed(&mut self, input: &str) -> Result<&mut Self> {
        let mut file = tempfile::tempfile()?;
        file.write_all(input.as_bytes())?;
        file.rewind()?;
        Ok(self.stdin(file))
    }

    fn finish(&mut self) -> Result<Finished> {
        let output = self
            .output()
            .with_context(|| format!("cannot start {:?}", self.get_program()))?;
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Ok(Finished {
            is_success: output.status.success(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        })
    }

    fn succeed(&mut self) -> Result<String> {
        let Finished {
            is_success,
            stdout,
            stderr,
        } = self.finish()?;
        ensure!(
            is_success,
            "{:?} {:?} failed:\n{stdout}{stderr}",
            self.get_program(),
            self.get_args()
        );
        Ok(stdout)
    }

    fn background(&mut self) -> Result<Background> {
        self.spawn()
            .map(Background)
            .with_context(|| format!("cannot start {:?}", self.get_program()))
    }
}

/// A program that is stopped when this is dropped.
pub struct Background(pub Child);

impl Background {
    pub fn has_ended(&mut self) -> Result<bool> {
        Ok(self.0.try_wait()?.is_some())
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The limit is generous because a busy machine must not fail a run.
pub fn wait_until(what: &str, mut is_done: impl FnMut() -> Result<bool>) -> Result<()> {
    const LIMIT: Duration = Duration::from_secs(180);
    let started = Instant::now();
    while !is_done()? {
        ensure!(
            started.elapsed() < LIMIT,
            "waited {LIMIT:?} in vain until {what}"
        );
        sleep((started.elapsed() / 4).clamp(Duration::from_millis(20), Duration::from_millis(250)));
    }
    Ok(())
}
