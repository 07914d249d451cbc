//! The host that the native program runs on.

use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;
use std::{env, fs};

use kubefit_workspace::{Access, Entry, EntryKind, Exit, Host, Invocation, Stream};

pub struct System;

impl Host for System {
    fn working_folder(&self) -> io::Result<String> {
        Ok(env::current_dir()?.to_string_lossy().into_owned())
    }

    fn kind_of(&self, path: &str) -> io::Result<EntryKind> {
        Ok(kind(fs::metadata(path)?.file_type()))
    }

    fn read_folder(&self, path: &str) -> io::Result<Vec<Entry>> {
        let describe = |entry: fs::DirEntry| {
            Ok(Entry {
                name: entry.file_name().to_string_lossy().into_owned(),
                kind: kind(entry.file_type()?),
            })
        };
        fs::read_dir(path)?.map(|entry| describe(entry?)).collect()
    }

    fn read_file(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        let file = fs::File::open(path)?;
        match usize::try_from(file.metadata()?.len()) {
            Ok(size) if size <= limit => read_up_to(limit, file, size),
            _ => Err(io::ErrorKind::FileTooLarge.into()),
        }
    }

    fn read_input(&self, limit: usize) -> io::Result<Vec<u8>> {
        read_up_to(limit, io::stdin(), 0)
    }

    fn real_path(&self, path: &str) -> io::Result<String> {
        Ok(dunce::canonicalize(path)?.to_string_lossy().into_owned())
    }

    fn is_writable(&self, path: &str) -> io::Result<bool> {
        let file = fs::File::options().write(true).open(path)?;
        Ok(!file.metadata()?.permissions().readonly())
    }

    fn create_file(&self, path: &str, bytes: &[u8], access: Access) -> io::Result<()> {
        create(path, bytes, access).map(drop)
    }

    #[cfg(unix)]
    fn create_successor(&self, path: &str, bytes: &[u8], model: &str) -> io::Result<bool> {
        let file = create(path, bytes, Access::Private)?;
        // Only root may give a file away, so this fails for a teammate's file.
        let is_alike =
            fs::File::open(model).and_then(|model| crate::attributes::make_alike(&file, &model));
        Ok(is_alike.unwrap_or(false))
    }

    fn overwrite(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let mut file = fs::File::options().write(true).open(path)?;
        file.write_all(bytes)?;
        file.set_len(bytes.len() as u64)?;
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

    fn create_temporary_folder(&self) -> io::Result<String> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("kubefit-").tempdir()?.keep();
        Ok(folder.to_string_lossy().into_owned())
    }

    fn write_temporary_file(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        Path::new(path)
            .parent()
            .map(fs::create_dir_all)
            .transpose()?;
        fs::write(path, bytes)
    }

    fn remove_temporary_folder(&self, path: &str) -> io::Result<()> {
        fs::remove_dir_all(path)
    }

    fn run(&self, invocations: &[Invocation], on_exit: &dyn Fn()) -> Vec<io::Result<Exit>> {
        crate::programs::run_all(invocations, on_exit)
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

fn kind(file_type: fs::FileType) -> EntryKind {
    if file_type.is_file() {
        EntryKind::File
    } else if file_type.is_dir() {
        EntryKind::Folder
    } else if file_type.is_symlink() {
        EntryKind::Link
    } else {
        EntryKind::Special
    }
}

pub fn read_up_to(limit: usize, source: impl Read, expected_size: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected_size);
    if source.take(limit as u64 + 1).read_to_end(&mut bytes)? > limit {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    Ok(bytes)
}

/// On Windows a new file takes its access from its folder.
#[cfg_attr(not(unix), allow(unused_variables))]
fn create(path: &str, bytes: &[u8], access: Access) -> io::Result<fs::File> {
    let mut options = fs::File::options();
    #[cfg(unix)]
    if access == Access::Private {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    let mut file = options.write(true).create_new(true).open(path)?;
    file.write_all(bytes)?;
    file.sync_all()?;
    Ok(file)
}
