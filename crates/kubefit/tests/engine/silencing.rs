//! What comments and options keep out of a report.

use kubefit::{Checker, File, Options, Severity};

/// The rule and line of each finding.
fn findings(options: Options, text: &str) -> Vec<String> {
    let report = Checker::new(options)
        .unwrap()
        .check(&[File::new("a.yaml", text)]);
    report
        .diagnostics
        .iter()
        .map(|found| format!("{} {}", found.rule, found.range.start.line))
        .collect()
}

/// Two pods with unknown fields, on lines 6, 8 and 9, and on line 14. `@N` marks where a comment may go.
const PODS: &str = "@0apiVersion: v1
kind: Pod
metadata: {name: a}
spec:@1
  containers:@2
  - {name: a, image: a, oops: 1}@3
@4  - name: b
    oops: 1
  oops: 1
---@5
apiVersion: v1
kind: Pod
metadata: {name: b}
oops: 1
";

#[test]
fn a_comment_silences_its_line_its_block_or_its_document() {
    let unknown = findings(
        Options::default(),
        "{apiVersion: v1, kind: Namespace, metadata: {name: a}, oops: 1}",
    );
    let rule = unknown[0].trim_end_matches(" 1");
    let (above, beside) = (
        format!("# kubefit-ignore: {rule}\n"),
        format!(" #kubefit-ignore: api-removed,{rule} -- why"),
    );
    for (slot, comment, lines) in [
        (0, &above, &[15][..]),
        (1, &beside, &[14]),
        (2, &beside, &[9, 14]),
        (3, &beside, &[8, 9, 14]),
        (4, &above, &[6, 10, 15]),
        (5, &beside, &[6, 8, 9]),
    ] {
        let fill = |text: String, at| {
            text.replace(&format!("@{at}"), if at == slot { comment } else { "" })
        };
        let text = (0..6).fold(PODS.to_owned(), fill);
        for text in [format!("\u{feff}{}", text.replace('\n', "\r\n")), text] {
            let mut found = findings(Options::default(), &text);
            found.retain(|found| found.starts_with(rule));
            assert_eq!(
                found,
                lines
                    .iter()
                    .map(|line| format!("{rule} {line}"))
                    .collect::<Vec<_>>(),
                "{text}"
            );
        }
    }
}

#[test]
fn a_string_is_no_comment() {
    let text = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  a: |\n    # kubefit-ignore: nope\n";
    assert_eq!(findings(Options::default(), text), [""; 0]);
    assert_eq!(
        findings(Options::default(), &format!("{text}# kubefit-ignore\n")),
        ["ignore-comment-invalid 7"]
    );
}

const REFUSED_NAMESPACE: &str = "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}\noops: 1
---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: shop}\n";

#[test]
fn a_skipped_kind_is_counted_and_still_serves_the_others() {
    let options = |kind: &str| Options {
        skip_kinds: vec![kind.to_owned()],
        fresh: true,
        ..Options::default()
    };
    assert_eq!(
        findings(options("v2/Namespace"), REFUSED_NAMESPACE).len(),
        2
    );
    for kind in ["Namespace", "v1/Namespace"] {
        let report = Checker::new(options(kind))
            .unwrap()
            .check(&[File::new("a.yaml", REFUSED_NAMESPACE)]);
        assert_eq!((report.diagnostics, report.summary.skipped), (vec![], 1));
    }
}

#[test]
fn unreadable_installed_text_gets_a_note() {
    let diagnostics = |text: &str| {
        let options = Options {
            installed: vec![File::new("crds.yaml", text)],
            ..Options::default()
        };
        Checker::new(options).unwrap().check(&[]).diagnostics
    };
    let [note] = &diagnostics("a: [")[..] else {
        panic!("expected one finding")
    };
    assert_eq!(
        (&*note.rule, note.severity, &*note.file),
        ("syntax-invalid", Severity::Note, "crds.yaml")
    );
    assert_eq!(diagnostics(""), []);
}
