//! `kubefit lsp`: the language server on standard input and output, with its reviewer on other threads.

use std::sync::mpsc::{self, Sender};
use std::time::UNIX_EPOCH;
use std::{fs, io, process, thread};

use kubefit_lsp::{Event, Job, Message, Output, Reviewer, Server, TICK};

use crate::system::System;

/// As much as the main thread has.
const STACK_BYTES: usize = 8 << 20;

/// Returns the exit code.
pub fn serve() -> io::Result<u8> {
    let (sender, events) = mpsc::channel();
    let jobs = start_reviewer(sender.clone())?;
    let ticks = sender.clone();
    thread::spawn(move || {
        while ticks.send(Event::Tick).is_ok() {
            thread::sleep(TICK);
        }
    });
    thread::spawn(move || read_messages(&sender));

    let mut server = Server::new(&System, &stamp);
    let mut output = io::BufWriter::new(io::stdout().lock());
    for first in &events {
        for next in server.handle(
            [first]
                .into_iter()
                .chain(events.try_iter().collect::<Vec<_>>()),
        ) {
            match next {
                Output::Message(message) => message.write(&mut output)?,
                Output::Job(job) => jobs
                    .send(job)
                    .map_err(|_| io::Error::other("the reviewer has stopped"))?,
                Output::Exit(code) => return Ok(code),
            }
        }
    }
    Ok(1)
}

/// It has a pool of its own, so that a keystroke's check never waits for a thread.
fn start_reviewer(events: Sender<Event>) -> io::Result<Sender<Job>> {
    let (sender, jobs) = mpsc::channel();
    let pool = rayon::ThreadPoolBuilder::new()
        .stack_size(STACK_BYTES)
        .build();
    let pool = pool.map_err(io::Error::other)?;
    thread::spawn(move || {
        let mut reviewer = Reviewer::new(&System);
        for job in jobs {
            let outcome = pool.install(|| reviewer.run(&job));
            events.send(Event::Outcome(outcome)).ok();
        }
    });
    Ok(sender)
}

/// An editor that goes away without a word has the same effect as `exit`.
fn read_messages(events: &Sender<Event>) {
    let mut input = io::stdin().lock();
    loop {
        match Message::read(&mut input) {
            Ok(Some(message)) => _ = events.send(Event::Message(message)),
            Ok(None) => break,
            // The error is not shown, since it quotes the message, which may hold a Secret.
            Err(_) => {
                eprintln!(
                    "error: standard input has something other than the language server protocol"
                );
                process::exit(2);
            }
        }
    }
    events.send(Event::End).ok();
}

fn stamp(path: &str) -> Option<f64> {
    let changed = fs::metadata(path).and_then(|it| it.modified()).ok()?;
    Some(
        changed
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default()
            .as_secs_f64(),
    )
}
