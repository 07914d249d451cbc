//! What the acceptance suite in `tests/` cannot reach: a terminal, and a disk that fills up.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;

use super::*;
use crate::writing::Replacement;

/// Every `.yaml` file exists and is broken, and the folder `many` has a thousand. The disk has room for one more.
#[derive(Default)]
struct Terminal {
    variables: &'static [(&'static str, &'static str)],
    screen: RefCell<String>,
    written: RefCell<BTreeMap<String, Vec<u8>>>,
}

impl Host for Terminal {
    fn read_folder(&self, path: &str) -> io::Result<Vec<Entry>> {
        let entries = (0..1000).map(|number| Entry {
            name: format!("{number}.yaml"),
            is_folder: false,
        });
        if path == "many" {
            Ok(entries.collect())
        } else {
            Err(io::ErrorKind::NotADirectory.into())
        }
    }

    fn read_file(&self, path: &str) -> io::Result<Vec<u8>> {
        if path.ends_with(".kubefit.yaml") {
            Err(io::ErrorKind::NotFound.into())
        } else {
            Ok("a: [".into())
        }
    }

    fn read_input(&self) -> io::Result<Vec<u8>> {
        panic!("the command would wait for typing");
    }

    fn decode<'a>(&self, bytes: &'a [u8]) -> Cow<'a, str> {
        String::from_utf8_lossy(bytes)
    }

    fn working_folder(&self) -> io::Result<String> {
        Ok("/".to_owned())
    }

    fn writable_path(&self, path: &str) -> io::Result<String> {
        Ok(path.to_owned())
    }

    fn create_file(&self, path: &str, bytes: &[u8], _: Option<&str>) -> io::Result<()> {
        let mut written = self.written.borrow_mut();
        written.insert(path.to_owned(), bytes.to_owned());
        if written.len() > 1 {
            Err(io::ErrorKind::StorageFull.into())
        } else {
            Ok(())
        }
    }

    fn create_folder(&self, _: &str) -> io::Result<()> {
        Ok(())
    }

    fn rename(&self, _: &str, to: &str) -> io::Result<()> {
        panic!("{to} would be replaced");
    }

    fn remove_file(&self, path: &str) -> io::Result<()> {
        self.written
            .borrow_mut()
            .remove(path)
            .map(drop)
            .ok_or(io::ErrorKind::NotFound.into())
    }

    fn write(&self, _: Stream, bytes: &[u8]) -> io::Result<()> {
        self.screen.borrow_mut().push_str(&self.decode(bytes));
        Ok(())
    }

    fn is_terminal(&self, _: Stream) -> bool {
        true
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.variables
            .iter()
            .find(|(key, _)| *key == name)
            .map(|(_, value)| (*value).to_owned())
    }
}

fn typed(line: &str, variables: &'static [(&'static str, &'static str)]) -> (u8, String) {
    let terminal = Terminal {
        variables,
        ..Terminal::default()
    };
    (
        run(
            &line.split(' ').map(str::to_owned).collect::<Vec<_>>(),
            &terminal,
        ),
        terminal.screen.take(),
    )
}

#[test]
fn a_terminal_gets_colour_unless_it_declines() {
    let is_colored = |line, variables| typed(line, variables).1.contains('\u{1b}');
    assert!(is_colored("check a.yaml", &[]));
    assert!(is_colored("check a.yaml", &[("NO_COLOR", "")]));
    assert!(!is_colored("check a.yaml", &[("NO_COLOR", "1")]));
    assert!(!is_colored("check a.yaml", &[("TERM", "dumb")]));
    assert!(!is_colored("check a.yaml --color never", &[]));
    assert!(!is_colored("check a.yaml --output json", &[]));
}

#[test]
fn without_a_path_it_does_not_wait_for_typing() {
    let (code, screen) = typed("check", &[]);
    assert_eq!(
        (code, screen.starts_with("error: no manifests given")),
        (2, true),
        "{screen}"
    );
}

#[test]
fn every_choice_in_the_help_is_accepted() {
    for subcommand in SUBCOMMANDS
        .iter()
        .filter(|subcommand| subcommand.operands == input::PATHS)
    {
        for (flag, choice) in subcommand
            .all_flags()
            .flat_map(|flag| flag.choices.iter().map(move |choice| (flag, choice)))
        {
            let (code, screen) = typed(
                &format!("{} a.yaml {}={choice}", subcommand.name, flag.long),
                &[],
            );
            assert_eq!(code, 1, "{screen}");
        }
    }
}

#[test]
fn a_long_run_shows_progress_and_erases_it() {
    let (_, screen) = typed("check many --color never", &[]);
    assert!(
        screen.contains("Reading file 501 of 1000")
            && screen.contains("Checking 1 MB of manifests...\r\u{1b}[Kerror[")
    );
    assert!(!typed("check many", &[("TERM", "dumb")]).1.contains('\r'));
    assert!(!typed("check a.yaml", &[]).1.contains('\r'));
}

#[test]
fn a_full_disk_leaves_no_file_replaced_and_no_draft() {
    let terminal = Terminal::default();
    let mut replacement = Replacement::new(&terminal);
    assert!(replacement.add("a.yaml", b"new").is_ok());
    let Err(Failure(message)) = replacement.add("b.yaml", b"new") else {
        panic!("it fitted")
    };
    assert_eq!(
        message,
        "cannot write `b.yaml`: the disk is full, so no file was changed"
    );
    drop(replacement);
    assert!(terminal.written.take().is_empty());
}
