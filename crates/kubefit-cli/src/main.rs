//! The native `kubefit` program: the shared command, on this system's files and streams.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Read, Write};
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::process::ExitCode;
use std::{env, fs};

use kubefit::File;
use kubefit_command::{Entry, Host, Stream};
use rayon::prelude::*;

/// A large run makes millions of small allocations, on several threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

struct System;

impl Host for System {
    fn read_folder(&self, path: &str) -> io::Result<Vec<Entry>> {
        let describe = |entry: fs::DirEntry| {
            Ok(Entry {
                name: entry.file_name().to_string_lossy().into_owned(),
                is_folder: entry.file_type()?.is_dir(),
            })
        };
        fs::read_dir(path)?.map(|entry| describe(entry?)).collect()
    }

    fn read_file(&self, path: &str) -> io::Result<Vec<u8>> {
        fs::read(path)
    }

    fn read_input(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    }

    fn decode<'a>(&self, bytes: &'a [u8]) -> Cow<'a, str> {
        encoding_rs::UTF_8.decode(bytes).0
    }

    fn read_texts(&self, paths: &[String]) -> Vec<io::Result<File>> {
        match paths {
            [path] => vec![self.read_text(path)],
            _ => paths.par_iter().map(|path| self.read_text(path)).collect(),
        }
    }

    fn working_folder(&self) -> io::Result<String> {
        Ok(env::current_dir()?.to_string_lossy().into_owned())
    }

    fn writable_path(&self, path: &str) -> io::Result<String> {
        // Root may open any file, but a mode without `w` still says what its owner wants.
        if fs::File::options()
            .write(true)
            .open(path)?
            .metadata()?
            .permissions()
            .readonly()
        {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        Ok(fs::canonicalize(path)?.to_string_lossy().into_owned())
    }

    fn create_file(&self, path: &str, bytes: &[u8], model: Option<&str>) -> io::Result<()> {
        let mut options = fs::File::options();
        let model = model.map(fs::metadata).transpose()?;
        // Nobody who cannot read the model may open the new file, even for a moment.
        #[cfg(unix)]
        options.mode(model.as_ref().map_or(0o666, |_| 0o600));
        let mut file = options.write(true).create_new(true).open(path)?;
        if let Some(model) = model {
            #[cfg(unix)]
            fchown(&file, Some(model.uid()), Some(model.gid())).ok();
            file.set_permissions(model.permissions())?;
        }
        file.write_all(bytes)?;
        file.sync_all()
    }

    fn create_folder(&self, path: &str) -> io::Result<()> {
        fs::create_dir_all(path)
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn remove_file(&self, path: &str) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn write(&self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        match stream {
            Stream::Output => io::stdout()
                .write_all(bytes)
                .and_then(|()| io::stdout().flush()),
            _ => io::stderr().write_all(bytes),
        }
    }

    fn is_terminal(&self, stream: Stream) -> bool {
        match stream {
            Stream::Input => io::stdin().is_terminal(),
            Stream::Output => io::stdout().is_terminal(),
            Stream::Error => io::stderr().is_terminal(),
        }
    }

    fn variable(&self, name: &str) -> Option<String> {
        env::var(name).ok()
    }
}

fn main() -> ExitCode {
    let words: Vec<_> = env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    kubefit_command::run(&words, &System).into()
}
