//! The formats, on reports made by hand, so that no rule's wording shows in the snapshots.

use insta::assert_snapshot;
use kubefit_yaml::Span;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::diagnostic::PositionIndex;
use crate::{ObjectRef, Position, Related};

const MANIFEST: &str = "kind: Pod\nmetadata:\n  name: web\nspec:\n  imgae: nginx\n";

fn range_of(text: &str, piece: &str) -> Range {
    let start = text.find(piece).unwrap();
    PositionIndex::new(text).range(Span::new(start, start + piece.len()))
}

fn finding(text: &str, piece: &str) -> Diagnostic {
    let object = ObjectRef {
        api_version: "v1".into(),
        kind: "Pod".into(),
        name: "web".into(),
        namespace: None,
    };
    Diagnostic {
        rule: "some-rule".into(),
        severity: Severity::Error,
        message: "this is wrong".into(),
        help: None,
        file: "app.yaml".into(),
        range: range_of(text, piece),
        object: Some(object),
        path: None,
        source: None,
        bundles: Vec::new(),
        rendered: None,
        related: Vec::new(),
        fix: None,
    }
}

fn related(file: &str, piece: &str) -> Related {
    Related {
        file: file.into(),
        range: range_of(MANIFEST, piece),
        message: "because of this".into(),
    }
}

fn print(text: &str, diagnostics: Vec<Diagnostic>, format: Format) -> String {
    let count = |severity| {
        diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.severity == severity)
            .count()
    };
    let (errors, warnings, notes) = (
        count(Severity::Error),
        count(Severity::Warning),
        count(Severity::Note),
    );
    let summary = Summary {
        objects: 2,
        refused: errors.min(1),
        skipped: 0,
        errors,
        warnings,
        notes,
        ..Summary::default()
    };
    let input = [File::new("app.yaml", text), File::new("clean.yaml", "")];
    let report = Report {
        kubernetes: "1.34".into(),
        diagnostics,
        summary,
    };
    Printer {
        input: &input,
        installed: &[],
        color: false,
    }
    .report(&report, format)
}

/// One finding of each severity, the first with every character that some format gives a meaning.
fn awkward_findings() -> Vec<Diagnostic> {
    let error = Diagnostic {
        message: "`<a href=\"x\">` & 100%\n::error::\u{1b}[31m [a](b) [c\\](d) {0}".into(),
        help: Some("write `image`".into()),
        source: Some("shop/templates/pod.yaml".into()),
        related: vec![
            related("app.yaml", "web"),
            related("not, given: 1.yaml", "spec"),
        ],
        ..finding(MANIFEST, "imgae")
    };
    let warning = Diagnostic {
        severity: Severity::Warning,
        ..finding(MANIFEST, "metadata:\n  name")
    };
    let note = Diagnostic {
        severity: Severity::Note,
        object: None,
        ..finding(MANIFEST, "Pod")
    };
    vec![error, warning, note]
}

#[test]
fn every_format_keeps_text_as_text() {
    for (name, format) in [
        ("human", Format::Human),
        ("sarif", Format::Sarif),
        ("junit", Format::Junit),
        ("github", Format::Github),
        ("tap", Format::Tap),
    ] {
        assert_snapshot!(
            name,
            print(MANIFEST, awkward_findings(), format)
                .replace(env!("CARGO_PKG_VERSION"), "VERSION")
        );
    }
}

#[test]
fn folds_findings_with_one_cause() {
    let refused = |index| Diagnostic {
        message: format!("object {index} is refused"),
        related: vec![related("app.yaml", "Pod")],
        ..finding(MANIFEST, "web")
    };
    assert_snapshot!(
        "folded",
        print(MANIFEST, (0..40).map(refused).collect(), Format::Human)
    );
}

#[test]
fn folds_findings_that_differ_only_in_a_size() {
    let shown = |message: fn(u8) -> String| {
        let findings = (0..5).map(|index| Diagnostic {
            message: message(index),
            ..finding(MANIFEST, "web")
        });
        print(MANIFEST, findings.collect(), Format::Human)
            .matches("error[")
            .count()
    };
    assert_eq!(shown(|index| format!("it takes {index}00 bytes")), 1);
    assert_eq!(shown(|index| format!("`v{index}` is gone")), 5);
}

#[test]
fn underlines_by_the_width_on_screen() {
    let text = "{漢: é, b: fault}";
    assert!(
        print(text, vec![finding(text, "fault")], Format::Human)
            .contains(&format!("| {}^^^^^ in", " ".repeat(11)))
    );
}

#[test]
fn a_flood_of_warnings_is_cut_and_hides_no_error() {
    let warning = |index| Diagnostic {
        severity: Severity::Warning,
        message: format!("`{index}`"),
        ..finding(MANIFEST, "web")
    };
    let output = print(
        MANIFEST,
        (0..1000)
            .map(warning)
            .chain([finding(MANIFEST, "spec")])
            .collect(),
        Format::Human,
    );
    assert!(output.starts_with("error[some-rule]"));
    assert!(output.contains("801 more findings not shown"));
}

#[test]
fn cuts_a_long_line_and_keeps_its_column() {
    let text = format!("{}fault{}", "é😀 ".repeat(100_000), " x".repeat(100_000));
    let output = print(&text, vec![finding(&text, "fault")], Format::Human);
    assert!(
        output.contains("app.yaml:1:400001")
            && output.contains("😀 fault x")
            && output.contains(" ^^^^^ in Pod")
    );
    assert!(output.len() < 1000, "{output}");
}

#[test]
fn shows_each_line_of_a_span_whatever_ends_them() {
    let shown = ["\n", "\r\n", "\r"].map(|line_end| {
        let text = MANIFEST.replace('\n', line_end);
        print(
            &text,
            vec![finding(&text, &format!("spec:{line_end}  imgae"))],
            Format::Human,
        )
    });
    assert!(shown[0].contains("app.yaml:4:1") && shown[0].contains("imgae: nginx"));
    assert!(shown.iter().all(|other| *other == shown[0]), "{shown:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    /// JavaScript callers may pair a report with any text.
    #[test]
    fn any_range_in_any_text_prints_safely(
        text in "[a \t\r\n\u{1b}\u{9b}\u{202e}\u{301}é漢😀]{0,300}",
        bytes in [0..600usize, 0..600usize],
        is_in_text: bool,
    ) {
        let [start, end] = bytes.map(|byte| match is_in_text {
            true => PositionIndex::new(&text).range(Span::new(0, text.floor_char_boundary(byte))).end,
            false => Position { line: byte as u32 % 4, column: byte as u32 % 90, offset: byte as u32 },
        });
        let diagnostic = Diagnostic { range: Range { start, end }, message: text.clone(), ..finding("x", "x") };
        let output = print(&text, vec![diagnostic], Format::Human);
        prop_assert!(output.split('\n').all(|line| printable(line) == line));
    }
}
