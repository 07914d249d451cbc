//! Prints the rule reference, for `cargo xtask rules`.

use kubefit::RuleDescription;

fn main() {
    println!("# Rules\n");
    println!(
        "`kubefit explain RULE` prints the same text. `cargo xtask rules` writes this page from the comment beside each"
    );
    println!("check, and the examples run as tests, on 1.34 unless they name a release.\n");
    println!("| Rule | Usual level | Finds |\n| --- | --- | --- |");
    let rules = RuleDescription::all();
    for RuleDescription {
        name,
        severity,
        summary,
        ..
    } in &rules
    {
        let level = format!("{severity:?}").to_lowercase();
        println!(
            "| [`{name}`](#{name}) | {level} | {} |",
            summary.replace('|', "\\|")
        );
    }
    for rule in &rules {
        let page = rule.page();
        let (_title, body) = page.split_once('\n').expect("a page has a title");
        print!("\n## {}\n{body}", rule.name);
    }
}
