//! The way from a subcommand's words to files and a checker.

use kubefit::{Checker, File, Printer};

use crate::arguments::Arguments;
use crate::paths::absolute;
use crate::progress::{FILES_PER_UPDATE, Progress};
use crate::reading::{files_at, read_all, read_files};
use crate::settings::{INSTALLED, Settings};
use crate::{Context, Failure, Host, Stream};

pub(crate) const PATHS: (&str, &str) = (
    "[PATH]...",
    "Files and folders form one bundle, applied in the order given. `-`, or no path, is standard input",
);

const STANDARD_INPUT: &str = "-";
const STANDARD_INPUT_NAME: &str = "<stdin>";

/// What a subcommand that takes manifests starts from.
pub(crate) struct Input<'a> {
    pub files: Vec<File>,
    /// The bytes of standard input, if it is among the files.
    pub piped: Option<Vec<u8>>,
    checker: Checker,
    installed: Vec<File>,
    working_folder: String,
    progress: Progress<'a>,
}

impl<'a> Input<'a> {
    pub fn read(host: &'a dyn Host, arguments: &Arguments) -> Result<Self, Failure> {
        let mut paths: Vec<_> = arguments.operands.iter().map(String::as_str).collect();
        let installed_paths = arguments.values(&INSTALLED);
        if paths.is_empty() {
            if host.is_terminal(Stream::Input) {
                return Err(Failure(
                    "no manifests given: name files or folders, or pipe manifests in".to_owned(),
                ));
            }
            paths.push(STANDARD_INPUT);
        }
        if paths
            .iter()
            .chain(&installed_paths)
            .filter(|path| **path == STANDARD_INPUT)
            .count()
            > 1
        {
            return Err(Failure(
                "standard input can be read only once: put the rest in files".to_owned(),
            ));
        }

        let mut settings = Settings::read(host, arguments, &paths)?;
        for path in installed_paths {
            let files = if path == STANDARD_INPUT {
                vec![read_piped(host)?.0]
            } else {
                read_all(host, path)?
            };
            settings.options.installed.extend(files);
        }
        let mut input = Self {
            files: Vec::new(),
            piped: None,
            installed: settings.options.installed.clone(),
            checker: Checker::new(std::mem::take(&mut settings.options))?,
            working_folder: settings.working_folder.clone(),
            progress: Progress::new(host),
        };
        for path in paths {
            input.add(host, path, &settings)?;
        }
        Ok(input)
    }

    fn add(&mut self, host: &dyn Host, path: &str, settings: &Settings) -> Result<(), Failure> {
        if path == STANDARD_INPUT {
            let (file, bytes) = read_piped(host)?;
            self.files.push(file);
            self.piped = Some(bytes);
            return Ok(());
        }
        let paths = files_at(host, path, &|path| settings.skips(path))?;
        for (index, batch) in paths.chunks(FILES_PER_UPDATE).enumerate() {
            self.progress.reading(index * FILES_PER_UPDATE, paths.len());
            self.files.append(&mut read_files(host, batch)?);
        }
        Ok(())
    }

    /// Runs the long part of a subcommand, during which a terminal shows the activity, such as "Checking".
    pub fn work<T>(&self, activity: &str, work: impl FnOnce(&Checker, &[File]) -> T) -> T {
        self.progress.working(activity, &self.files);
        let result = work(&self.checker, &self.files);
        self.progress.clear();
        result
    }

    pub fn printer(&self, context: &Context<'_>) -> Printer<'_> {
        Printer {
            input: &self.files,
            installed: &self.installed,
            color: context.color,
        }
    }

    pub fn absolute(&self, path: &str) -> String {
        absolute(&self.working_folder, path)
    }
}

fn read_piped(host: &dyn Host) -> Result<(File, Vec<u8>), Failure> {
    let bytes = host
        .read_input()
        .map_err(|error| Failure::of_io("read", "standard input", &error))?;
    Ok((File::new(STANDARD_INPUT_NAME, host.decode(&bytes)), bytes))
}
