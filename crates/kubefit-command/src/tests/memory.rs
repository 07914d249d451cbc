//! A host whose files are in memory, and whose streams are one terminal.

use std::collections::BTreeMap;
use std::io;
use std::sync::Mutex;

use kubefit_workspace::{Access, Entry, EntryKind, Exit, Host, Invocation, Stream};

pub type Files = BTreeMap<String, String>;

/// Runs before each change to the disk, with what is about to happen, such as `create a.yaml`. It may act as another
/// program would, or make the change fail.
pub type Interference = Box<dyn Fn(&str, &mut Files) -> io::Result<()> + Sync>;

/// Stands in for every program.
pub type Program = Box<dyn Fn(&Invocation) -> io::Result<Exit> + Sync>;

/// Its one folder is the working folder.
#[derive(Default)]
pub struct Memory {
    pub files: Mutex<Files>,
    pub variables: &'static [(&'static str, &'static str)],
    pub interference: Option<Interference>,
    pub program: Option<Program>,
    screen: Mutex<String>,
}

impl Memory {
    pub fn with_files(
        files: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Self {
        let files = files
            .into_iter()
            .map(|(name, text)| (name.into(), text.into()));
        Self {
            files: Mutex::new(files.collect()),
            ..Self::default()
        }
    }

    /// Runs the command, and returns its exit code with what the terminal shows.
    pub fn run(&self, line: &str) -> (u8, String) {
        self.run_words(&line.split(' ').collect::<Vec<_>>())
    }

    pub fn run_words(&self, words: &[&str]) -> (u8, String) {
        let words: Vec<_> = words.iter().map(ToString::to_string).collect();
        (
            crate::run(&words, self),
            std::mem::take(&mut self.screen.lock().unwrap()),
        )
    }

    fn change(&self, event: &str, change: impl FnOnce(&mut Files)) -> io::Result<()> {
        let mut files = self.files.lock().unwrap();
        self.interference
            .iter()
            .try_for_each(|interfere| interfere(event, &mut files))?;
        change(&mut files);
        Ok(())
    }

    fn save(&self, action: &str, path: &str, bytes: &[u8]) -> io::Result<()> {
        let text = String::from_utf8(bytes.to_vec()).unwrap();
        self.change(&format!("{action} {path}"), |files| {
            files.extend([(path.to_owned(), text)])
        })
    }
}

impl Host for Memory {
    fn working_folder(&self) -> io::Result<String> {
        Ok("/".to_owned())
    }

    fn kind_of(&self, path: &str) -> io::Result<EntryKind> {
        match path {
            "." => Ok(EntryKind::Folder),
            _ => self.read_file(path, usize::MAX).map(|_| EntryKind::File),
        }
    }

    fn read_folder(&self, _: &str) -> io::Result<Vec<Entry>> {
        let entry = |name: &String| Entry {
            name: name.clone(),
            kind: EntryKind::File,
        };
        Ok(self.files.lock().unwrap().keys().map(entry).collect())
    }

    fn read_file(&self, path: &str, _: usize) -> io::Result<Vec<u8>> {
        let text = self.files.lock().unwrap().get(path).cloned();
        text.map(String::into_bytes)
            .ok_or(io::ErrorKind::NotFound.into())
    }

    fn read_input(&self, _: usize) -> io::Result<Vec<u8>> {
        panic!("the command would wait for typing");
    }

    fn real_path(&self, path: &str) -> io::Result<String> {
        Ok(path.to_owned())
    }

    fn is_writable(&self, _: &str) -> io::Result<bool> {
        Ok(true)
    }

    fn create_file(&self, path: &str, bytes: &[u8], _: Access) -> io::Result<()> {
        self.save("create", path, bytes)
    }

    fn overwrite(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.save("overwrite", path, bytes)
    }

    fn create_folder(&self, _: &str) -> io::Result<()> {
        Ok(())
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.save("rename to", to, &self.read_file(from, usize::MAX)?)?;
        self.remove_file(from)
    }

    fn remove_file(&self, path: &str) -> io::Result<()> {
        self.change(&format!("remove {path}"), |files| drop(files.remove(path)))
    }

    fn create_temporary_folder(&self) -> io::Result<String> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn write_temporary_file(&self, _: &str, _: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn remove_temporary_folder(&self, _: &str) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn run(&self, invocations: &[Invocation], _: &dyn Fn()) -> Vec<io::Result<Exit>> {
        let run = |invocation| self.program.as_ref().ok_or(io::ErrorKind::NotFound)?(invocation);
        invocations.iter().map(run).collect()
    }

    fn write(&self, _: Stream, bytes: &[u8]) -> io::Result<()> {
        self.screen
            .lock()
            .unwrap()
            .push_str(&String::from_utf8_lossy(bytes));
        Ok(())
    }

    fn is_terminal(&self, _: Stream) -> bool {
        true
    }

    fn variable(&self, name: &str) -> Option<String> {
        let (_, value) = self.variables.iter().find(|(key, _)| *key == name)?;
        Some((*value).to_owned())
    }
}
