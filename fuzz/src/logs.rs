//! What must hold for any text that is given as an error.

use kubefit::{Checker, File, Options, Printer, RuleDescription};

const MANIFEST: &str =
    "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replica: 1}}";
const PASSWORD: &str = "correct-horse";

/// The answer is in order and steers no terminal, and a Secret that kubectl quotes stays out of it.
pub fn why(log: &str) {
    let checker = Checker::new(Options::default()).unwrap();
    let files = [File::new("web.yaml", MANIFEST)];
    let explanation = checker.why(log, &files);

    let failures: Vec<_> = explanation.causes.iter().map(|it| it.failure).collect();
    let count = failures.iter().max().map_or(0, |last| last + 1);
    assert!(failures.iter().copied().take(count).eq(0..count));
    assert!(count > 0 || explanation.diagnostics.is_empty());
    for cause in &explanation.causes {
        assert!(RuleDescription::named(&cause.rule).is_ok(), "{cause:?}");
    }
    let printer = Printer {
        input: &files,
        installed: &[],
        color: false,
    };
    let text = printer.explanation(&explanation);
    assert!(!text.contains(|it: char| it.is_control() && it != '\n'));

    let patch = format!(r#"{{"stringData":{{"key":"spec: Forbidden: {PASSWORD}"}}}}"#);
    let with_secret =
        format!("{log}\n\nerror when applying patch:\n{patch}\nto:\nResource: \"/v1\"\n");
    let answer = Printer::json(&checker.why(&with_secret, &[]));
    assert!(log.contains(PASSWORD) || !answer.contains(PASSWORD));
}
