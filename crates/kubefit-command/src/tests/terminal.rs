use clap::CommandFactory;

use super::memory::Memory;
use crate::arguments::{Arguments, is_switch};

/// Runs a line in a folder of 600 broken manifests.
fn typed(line: &str, variables: &'static [(&'static str, &'static str)]) -> (u8, String) {
    let broken = "apiVersion: v1\nmetadata: [";
    let mut host = Memory::with_files((0..600).map(|number| (format!("{number}.yaml"), broken)));
    host.variables = variables;
    host.run(line)
}

#[test]
fn a_terminal_gets_colour_unless_it_declines() {
    let is_colored = |line, variables| typed(line, variables).1.contains('\u{1b}');
    assert!(is_colored("check 1.yaml", &[]));
    assert!(is_colored("check 1.yaml", &[("NO_COLOR", "")]));
    assert!(!is_colored("check 1.yaml", &[("NO_COLOR", "1")]));
    assert!(!is_colored("check 1.yaml", &[("TERM", "dumb")]));
    assert!(!is_colored("check 1.yaml --color never", &[]));
    assert!(!is_colored("check 1.yaml --output json", &[]));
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
fn every_choice_in_the_help_is_accepted_even_twice() {
    let command = Arguments::command();
    for name in ["check", "versions", "fix", "plan"] {
        for flag in command.find_subcommand(name).unwrap().get_arguments() {
            let choices = match is_switch(flag) {
                true => vec!["true".into(), "false".into()],
                false => flag.get_possible_values(),
            };
            for choice in choices {
                let word = format!("--{}={}", flag.get_long().unwrap(), choice.get_name());
                let (code, screen) = typed(&format!("{name} {word} 1.yaml {word}"), &[]);
                let lacks_kubectl = word == "--cluster=true";
                assert_eq!(screen.contains("`kubectl` is not on"), lacks_kubectl);
                assert_eq!(code, if lacks_kubectl { 2 } else { 1 }, "{screen}");
            }
        }
    }
}

#[test]
fn a_mistaken_word_steers_no_terminal() {
    let (code, screen) = typed("check --a\u{7}\u{9b}2J", &[]);
    assert_eq!(
        (code, screen.contains(['\u{7}', '\u{9b}'])),
        (2, false),
        "{screen}"
    );
}

#[test]
fn a_long_run_shows_progress_and_erases_it() {
    let (_, screen) = typed("check . --color never", &[]);
    assert!(screen.contains("Reading file 501 of 600"));
    assert!(screen.contains("Checking 1 MB of manifests...\r\u{1b}[Kerror["));
    assert!(!typed("check .", &[("TERM", "dumb")]).1.contains('\r'));
    assert!(!typed("check 1.yaml", &[]).1.contains('\r'));
}
