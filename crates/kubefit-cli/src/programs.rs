//! Runs other programs, as many at a time as there are cores.

use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use kubefit_workspace::{Exit, Invocation};

use crate::system::read_up_to;

pub fn run_all(invocations: &[Invocation], on_exit: &dyn Fn()) -> Vec<io::Result<Exit>> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let next = AtomicUsize::new(0);
    let (sender, receiver) = mpsc::channel();
    let mut exits: Vec<_> = thread::scope(|scope| {
        for _ in 0..cores.min(invocations.len()) {
            let (sender, next) = (sender.clone(), &next);
            scope.spawn(move || {
                let indexes = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                for index in indexes.take_while(|index| *index < invocations.len()) {
                    sender.send((index, run(&invocations[index]))).ok();
                }
            });
        }
        drop(sender);
        receiver.iter().inspect(|_| on_exit()).collect()
    });
    exits.sort_by_key(|(index, _)| *index);
    exits.into_iter().map(|(_, exit)| exit).collect()
}

fn run(invocation: &Invocation) -> io::Result<Exit> {
    let mut child = Command::new(invocation.program)
        .args(&invocation.arguments)
        .current_dir(&invocation.folder)
        .envs(invocation.variables.iter().cloned())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let streams = converse(&mut child, invocation);
    if streams.is_err() {
        child.kill().ok();
    }
    let status = child.wait()?;
    let (output, errors) = streams?;
    Ok(Exit {
        has_succeeded: status.success(),
        output,
        errors: String::from_utf8_lossy(&errors).into_owned(),
    })
}

/// Each pipe has a thread, so that a full one blocks no other. They are not joined, since a program that the child
/// has started may hold a pipe open after the child is killed.
fn converse(child: &mut Child, invocation: &Invocation) -> io::Result<(Vec<u8>, Vec<u8>)> {
    let deadline = Instant::now() + Duration::from_secs(invocation.seconds.into());
    if let Some(mut pipe) = child.stdin.take().filter(|_| !invocation.input.is_empty()) {
        let input = invocation.input.clone();
        thread::spawn(move || pipe.write_all(input.as_bytes()));
    }
    let limit = invocation.output_limit;
    let [output, errors] = [
        drain(child.stdout.take(), limit),
        drain(child.stderr.take(), limit),
    ];
    let finish = |receiver: mpsc::Receiver<_>| {
        let time_left = deadline.saturating_duration_since(Instant::now());
        receiver
            .recv_timeout(time_left)
            .map_err(|_| io::Error::from(io::ErrorKind::TimedOut))?
    };
    Ok((finish(output)?, finish(errors)?))
}

fn drain(
    pipe: Option<impl Read + Send + 'static>,
    limit: usize,
) -> mpsc::Receiver<io::Result<Vec<u8>>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        sender.send(pipe.map_or(Ok(Vec::new()), |pipe| read_up_to(limit, pipe, 0)))
    });
    receiver
}
