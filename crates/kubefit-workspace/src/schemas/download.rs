//! Fetches schemas into a folder. curl does the talking, so its proxies and certificates count, on every host alike.

use std::io;

use kubefit::{File, MAX_SCHEMA_BYTES, SchemaFiles, SchemaName};

use super::folder::real;
use super::location::{SchemaLocation, without_login};
use crate::paths::{is_within, joined};
use crate::{Access, Exit, Failure, Host, Invocation, Replacement, Saved, is_absent};

/// After each so many, a server that is down or asks for a pause is left alone.
const SCHEMAS_PER_BATCH: usize = 4;

/// curl appends the HTTP status to the body.
const STATUS_DIGITS: usize = 3;

pub struct Download<'a> {
    pub host: &'a dyn Host,
    pub locations: &'a [SchemaLocation],
    pub folder: &'a str,
    /// For `{{.NormalizedKubernetesVersion}}`, such as `v1.34.0` or `master`.
    pub release: &'a str,
    /// For one request.
    pub seconds: u32,
    /// Whether the schemas that the folder has are fetched again.
    pub refreshes: bool,
}

/// What became of one schema. Only [`Fetched::Written`] changes a file.
pub enum Fetched {
    Written,
    /// The folder has it already.
    Kept,
    /// No location has it. These were asked.
    Absent(Vec<String>),
    /// The answer cannot be used, for this reason.
    Spoilt(String),
    /// The server cannot be asked for now, for this reason.
    Unavailable(String),
}

/// A schema's bytes, or None if the location does not have it.
type Answer = Result<Option<Vec<u8>>, Fetched>;

impl Download<'_> {
    /// `on_result` hears of each schema in turn. It ends early if a server is unavailable.
    pub fn run(
        &self,
        names: &[SchemaName],
        on_result: &mut dyn FnMut(&SchemaName, &Fetched) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        for batch in names.chunks(SCHEMAS_PER_BATCH) {
            let results = self.fetch(batch)?;
            for (name, result) in batch.iter().zip(&results) {
                on_result(name, result)?;
            }
            if results
                .iter()
                .any(|it| matches!(it, Fetched::Unavailable(_)))
            {
                break;
            }
        }
        Ok(())
    }

    pub fn path_of(&self, name: &SchemaName) -> String {
        joined(self.folder, &name.to_string())
    }

    fn fetch(&self, names: &[SchemaName]) -> Result<Vec<Fetched>, Failure> {
        names.iter().try_for_each(|name| self.stay_inside(name))?;
        let start = |name| match self.present(name) {
            Some(bytes) if !self.refreshes && fault_of(&bytes).is_none() => Fetched::Kept,
            _ => Fetched::Absent(Vec::new()),
        };
        let mut results: Vec<_> = names.iter().map(start).collect();
        for location in self.locations {
            let open = names.iter().zip(&mut results);
            let open: Vec<_> = open
                .filter(|(_, it)| matches!(it, Fetched::Absent(_)))
                .collect();
            let addresses: Vec<_> = open
                .iter()
                .map(|(name, _)| location.of(name, self.release))
                .collect();
            let answers = match location.is_url() {
                true => self.request(&addresses)?,
                false => addresses.iter().map(|path| self.read(path)).collect(),
            };
            for (((name, result), address), answer) in open.into_iter().zip(&addresses).zip(answers)
            {
                match (answer, result) {
                    (Ok(None), Fetched::Absent(asked)) => asked.push(without_login(address)),
                    (Ok(None), _) => {}
                    (Ok(Some(bytes)), result) => *result = self.store(name, address, &bytes)?,
                    (Err(trouble), result) => *result = trouble,
                }
            }
        }
        Ok(results)
    }

    fn present(&self, name: &SchemaName) -> Option<Vec<u8>> {
        (self.host.read_file(&self.path_of(name), MAX_SCHEMA_BYTES)).ok()
    }

    /// A repository may have put a link where a schema goes.
    fn stay_inside(&self, name: &SchemaName) -> Result<(), Failure> {
        let Some(folder) = real(self.host, self.folder) else {
            return Ok(());
        };
        let leads_out =
            |path: &String| real(self.host, path).is_some_and(|it| !is_within(&folder, &it));
        match [joined(self.folder, name.group()), self.path_of(name)]
            .into_iter()
            .find(leads_out)
        {
            Some(link) => Err(Failure(format!(
                "`{link}` is a link that leads out of `{}`: remove it",
                self.folder
            ))),
            None => Ok(()),
        }
    }

    fn store(&self, name: &SchemaName, address: &str, bytes: &[u8]) -> Result<Fetched, Failure> {
        if let Some(fault) = fault_of(bytes) {
            return Ok(Fetched::Spoilt(format!(
                "{} cannot be used: {fault}",
                without_login(address)
            )));
        }
        if self.present(name).is_some_and(|old| old == bytes) {
            return Ok(Fetched::Kept);
        }
        let group = joined(self.folder, name.group());
        (self.host.create_folder(&group))
            .map_err(|error| Failure::of_file("make", &group, &error))?;
        let mut replacement = Replacement::new(self.host);
        replacement.write(&self.path_of(name), bytes, Access::Usual)?;
        replacement.commit().map(|_| Fetched::Written)
    }

    fn read(&self, path: &str) -> Answer {
        match self.host.read_file(path, MAX_SCHEMA_BYTES) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if is_absent(&error) => Ok(None),
            Err(error) => Err(Fetched::Spoilt(Failure::of_file("read", path, &error).0)),
        }
    }

    fn request(&self, urls: &[String]) -> Result<Vec<Answer>, Failure> {
        if urls.is_empty() {
            return Ok(Vec::new());
        }
        let invocations: Vec<_> = urls.iter().map(|url| self.curl(url)).collect();
        let answer = |(url, exit): (&String, io::Result<Exit>)| {
            let url = without_login(url);
            let error = match exit {
                Ok(exit) => return Ok(self.understand(&url, exit)),
                Err(error) => error,
            };
            match error.kind() {
                io::ErrorKind::TimedOut => Ok(Err(self.timed_out(&url))),
                io::ErrorKind::FileTooLarge => {
                    let most = MAX_SCHEMA_BYTES >> 20;
                    Ok(Err(Fetched::Spoilt(format!(
                        "{url} is larger than {most} MiB"
                    ))))
                }
                io::ErrorKind::NotFound => Err(Failure::new(
                    "downloading needs `curl` on the PATH: install it, or give `--from` the folder of a cloned catalogue",
                )),
                _ => Err(Failure::of_io("run", "`curl`", &error)),
            }
        };
        urls.iter()
            .zip(self.host.run(&invocations, &|| {}))
            .map(answer)
            .collect()
    }

    /// The URL goes through standard input, where other users cannot see a password in it.
    fn curl(&self, url: &str) -> Invocation {
        let redirects = if url.starts_with("https:") {
            "=https"
        } else {
            "=http,https"
        };
        let arguments = format!(
            "--disable --silent --show-error --globoff --location --max-redirs 5 --proto-redir {redirects} \
             --write-out %{{http_code}} --config -"
        );
        Invocation {
            program: "curl",
            arguments: arguments.split(' ').map(str::to_owned).collect(),
            folder: ".".to_owned(),
            input: format!(
                "url = \"{}\"\n",
                url.replace('\\', "\\\\").replace('"', "\\\"")
            ),
            seconds: self.seconds,
            output_limit: MAX_SCHEMA_BYTES + STATUS_DIGITS,
            ..Invocation::default()
        }
    }

    fn understand(&self, url: &str, mut exit: Exit) -> Answer {
        let status = exit
            .output
            .split_off(exit.output.len().saturating_sub(STATUS_DIGITS));
        let complaint = exit.errors.lines().next().unwrap_or_default();
        let trouble = match (&*String::from_utf8_lossy(&status), exit.has_succeeded) {
            ("200", true) => return Ok(Some(exit.output)),
            ("404" | "410", _) => return Ok(None),
            ("200", false) => {
                return Err(Fetched::Spoilt(format!(
                    "the reply from {url} was cut short ({complaint})"
                )));
            }
            ("429", _) => format!("{url} answers HTTP 429, too many requests: wait a while"),
            (status, true) => format!("{url} answers HTTP {status}"),
            (_, false) => format!("cannot reach {url} ({complaint})"),
        };
        Err(Fetched::Unavailable(trouble))
    }

    fn timed_out(&self, url: &str) -> Fetched {
        Fetched::Unavailable(format!(
            "{url} timed out after {} s: `--timeout` allows longer",
            self.seconds
        ))
    }
}

fn fault_of(bytes: &[u8]) -> Option<String> {
    SchemaFiles::fault_of(&File::new("", Saved(bytes.to_vec()).text()))
}
