//! `kubefit completions`: scripts for shells, written from the tables of subcommands and flags.

use kubefit::all_rules;

use crate::arguments::{Arguments, Flag, Subcommand};
use crate::settings::KUBERNETES;
use crate::{Context, Failure, SUBCOMMANDS, Verdict, explain};

pub(crate) const SUBCOMMAND: Subcommand = Subcommand {
    name: "completions",
    about: "Print the script with which a shell completes kubefit's words",
    operands: ("SHELL", "SHELL is bash, zsh or fish"),
    flags: &[],
    run,
};

fn run(arguments: &Arguments, context: &Context<'_>) -> Result<Verdict, Failure> {
    let script = match arguments.operands.join(" ").as_str() {
        "bash" => include_str!("completions/kubefit.bash").replace("CASES", &cases()),
        "zsh" => include_str!("completions/kubefit.zsh").replace("CASES", &cases()),
        "fish" => SUBCOMMANDS.iter().map(fish).collect(),
        _ => return Err(Failure("name one shell: bash, zsh or fish".to_owned())),
    };
    context.print(&script).map(|()| Verdict::Passed)
}

/// With spaces between. Empty where any file will do.
fn values(flag: &Flag) -> String {
    if flag.long == KUBERNETES.long {
        kubefit::releases().join(" ")
    } else {
        flag.choices.join(" ")
    }
}

fn operands(subcommand: &Subcommand) -> String {
    match subcommand.name {
        name if name == explain::SUBCOMMAND.name => all_rules()
            .iter()
            .map(|rule| [rule.name, " "].concat())
            .collect(),
        name if name == SUBCOMMAND.name => "bash zsh fish".to_owned(),
        _ => String::new(),
    }
}

/// The branches of a `case` on "SUBCOMMAND PREVIOUS CURRENT", each of which sets `offers`.
fn cases() -> String {
    let case = |pattern: String, offers: &str| {
        format!("    {pattern}) offers='{}' ;;\n", offers.trim_end())
    };
    let names: Vec<_> = SUBCOMMANDS
        .iter()
        .map(|subcommand| subcommand.name)
        .collect();
    let mut cases = case("' '*".to_owned(), &names.join(" "));
    for subcommand in SUBCOMMANDS {
        let name = subcommand.name;
        for flag in subcommand
            .all_flags()
            .filter(|flag| !values(flag).is_empty())
        {
            let short = flag
                .short
                .map(|short| format!(" | '{name} {short} '*"))
                .unwrap_or_default();
            cases += &case(format!("'{name} {} '*{short}", flag.long), &values(flag));
        }
        let flags: Vec<_> = subcommand.all_flags().map(|flag| flag.long).collect();
        cases += &case(format!("'{name} '*' -'*"), &flags.join(" "));
        cases += &case(format!("'{name} '*"), &operands(subcommand));
    }
    cases.trim().to_owned()
}

fn fish(subcommand: &Subcommand) -> String {
    let Subcommand { name, about, .. } = subcommand;
    let quoted = |text: &str| format!("'{}'", text.replace('\'', r"\'"));
    let offer = |words: String| {
        if words.is_empty() {
            words
        } else {
            format!(" -f -a {}", quoted(&words))
        }
    };
    let start = format!("complete -c kubefit -n '__fish_seen_subcommand_from {name}'");
    let mut lines = format!(
        "complete -c kubefit -n __fish_use_subcommand -f -a {name} -d {}\n",
        quoted(about)
    );
    lines += &format!("{start}{}\n", offer(operands(subcommand)));
    for flag in subcommand.all_flags() {
        let short = flag
            .short
            .map(|short| short.replace('-', " -s "))
            .unwrap_or_default();
        let (long, value) = (
            flag.long.trim_start_matches('-'),
            if flag.value.is_some() { " -r" } else { "" },
        );
        lines += &format!(
            "{start} -l {long}{short}{value}{} -d {}\n",
            offer(values(flag)),
            quoted(flag.help)
        );
    }
    lines
}
