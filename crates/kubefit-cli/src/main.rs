//! The native `kubefit` program: the shared command, on this system's files and streams.

use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use kubefit_command::{Entry, Host, Stream};

struct System;

impl Host for System {
    fn read_folder(&self, path: &str) -> io::Result<Vec<Entry>> {
        let describe = |entry: fs::DirEntry| {
            Ok(Entry { name: entry.file_name().to_string_lossy().into_owned(), is_folder: entry.file_type()?.is_dir() })
        };
        fs::read_dir(path)?.map(|entry| describe(entry?)).collect()
    }

    fn read_file(&self, path: &str) -> io::Result<String> {
        read_text(fs::File::open(path)?)
    }

    fn read_input(&self) -> io::Result<String> {
        read_text(io::stdin())
    }

    fn write_file(&self, path: &str, text: &str) -> io::Result<()> {
        Path::new(path).parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(path, text)
    }

    fn write(&self, stream: Stream, text: &str) -> io::Result<()> {
        match stream {
            Stream::Output => io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()),
            Stream::Error => io::stderr().write_all(text.as_bytes()),
        }
    }

    fn input_is_terminal(&self) -> bool {
        io::stdin().is_terminal()
    }

    fn output_is_terminal(&self) -> bool {
        io::stdout().is_terminal()
    }

    fn variable(&self, name: &str) -> Option<String> {
        env::var(name).ok()
    }
}

fn read_text(mut source: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn main() -> ExitCode {
    let words: Vec<_> = env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    kubefit_command::run(&words, &System).into()
}
