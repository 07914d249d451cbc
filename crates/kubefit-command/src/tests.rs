//! What the acceptance suite in `tests/` cannot reach, because it has no terminal.

use std::cell::RefCell;
use std::io;

use super::*;

#[derive(Default)]
struct Terminal {
    variables: &'static [(&'static str, &'static str)],
    screen: RefCell<String>,
}

impl Host for Terminal {
    fn read_folder(&self, _: &str) -> io::Result<Vec<Entry>> {
        Err(io::ErrorKind::NotADirectory.into())
    }

    fn read_file(&self, _: &str) -> io::Result<String> {
        Ok("a: [".to_owned())
    }

    fn read_input(&self) -> io::Result<String> {
        panic!("the command would wait for typing");
    }

    fn write_file(&self, _: &str, _: &str) -> io::Result<()> {
        Err(io::ErrorKind::PermissionDenied.into())
    }

    fn write(&self, _: Stream, text: &str) -> io::Result<()> {
        self.screen.borrow_mut().push_str(text);
        Ok(())
    }

    fn input_is_terminal(&self) -> bool {
        true
    }

    fn output_is_terminal(&self) -> bool {
        true
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.variables.iter().find(|(key, _)| *key == name).map(|(_, value)| (*value).to_owned())
    }
}

fn typed(line: &str, variables: &'static [(&'static str, &'static str)]) -> (u8, String) {
    let terminal = Terminal { variables, ..Terminal::default() };
    (run(&line.split(' ').map(str::to_owned).collect::<Vec<_>>(), &terminal), terminal.screen.take())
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
    assert_eq!((code, screen.starts_with("error: no manifests given")), (2, true), "{screen}");
}

#[test]
fn every_choice_in_the_help_is_accepted() {
    for subcommand in SUBCOMMANDS.iter().filter(|subcommand| subcommand.operands == input::PATHS) {
        for (flag, choice) in
            subcommand.all_flags().flat_map(|flag| flag.choices.iter().map(move |choice| (flag, choice)))
        {
            let (code, screen) = typed(&format!("{} a.yaml {}={choice}", subcommand.name, flag.long), &[]);
            assert_eq!(code, 1, "{screen}");
        }
    }
}
