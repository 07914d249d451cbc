use kubefit::{Applier, Level};

use super::*;

#[test]
fn reads_every_key() {
    let text = "\u{feff}version: 1\r
kubernetes: 1.30
namespace: shop
applier: flux
eachFile: true
fresh: yes
installed: [crds]
featureGates: {SidecarContainers: false}
apis: [batch/v2alpha1]
rules: {api-deprecated: off, crd-missing: error}
skipPaths: [charts]
skipKinds: [example.com/v1/Widget]
";
    let Config {
        options,
        installed,
        skip_paths,
        ..
    } = Config::parse(text).unwrap();
    assert_eq!(
        (options.kubernetes.as_deref(), options.namespace.as_deref()),
        (Some("1.30"), Some("shop"))
    );
    assert_eq!(
        (options.applier, options.each_file, options.fresh),
        (Applier::Flux, true, true)
    );
    assert_eq!((&*installed[0].0, installed[0].1.start.line), ("crds", 7));
    assert_eq!(options.feature_gates.get("SidecarContainers"), Some(&false));
    assert_eq!(
        options.rules.values().collect::<Vec<_>>(),
        [&Level::Off, &Level::Error]
    );
    assert_eq!(
        [options.apis, options.skip_kinds].concat(),
        ["batch/v2alpha1", "example.com/v1/Widget"]
    );
    assert!(skip_paths.matches("charts/a.yaml"));
}

#[test]
fn nothing_is_a_config() {
    for text in ["", "# later\n", "---\n", "installed:\n# - crds\n"] {
        assert!(Config::parse(text).unwrap().installed.is_empty());
    }
}

#[test]
fn a_mistake_has_its_line() {
    for (line, message) in [
        (
            "kubernets: 1.30",
            "unknown key `kubernets`: did you mean `kubernetes`?",
        ),
        ("kubernetes: 1.99", "unknown Kubernetes release `1.99`"),
        ("kubernetes: [1.30]", "expected one word"),
        ("version: 2", "reads only `version: 1`"),
        ("applier: helm", "expected `kubectl`, "),
        ("fresh: maybe", "expected `true` or `false`"),
        ("installed: crds", "expected a list"),
        ("rules: [api-removed]", "expected a `name: value`"),
        ("rules: {api-remove: off}", "did you mean `api-removed`?"),
        (
            "rules: {api-removed: warn}",
            "expected `off`, `note`, `warning` or `error`",
        ),
        ("featureGates: {Nope: true}", "unknown feature gate `Nope`"),
        ("apis: [nope/v1]", "unknown built-in group/version"),
        ("skipPaths: ['*.{yaml']", "is not valid: unclosed"),
        (r"skipPaths: ['a\b']", "write `/` between folders"),
        ("skipKinds: [secrets]", "such as `Secret`"),
        ("namespace: other", "given twice"),
        ("apis: @", ""),
    ] {
        let error = Config::parse(&format!("namespace: shop\n{line}\n")).unwrap_err();
        assert!(
            error.message.contains(message) && error.range.start.line == 2,
            "{line}: {error:?}"
        );
    }
    assert!(
        Config::parse("fresh: true\n---\nfresh: false\n")
            .unwrap_err()
            .message
            .contains("one document")
    );
    assert!(
        Config::parse("1.30")
            .unwrap_err()
            .message
            .contains("expected keys")
    );
}

#[test]
fn patterns_match_as_in_gitignore() {
    for (pattern, matching, other) in [
        ("charts", "a/charts/b.yaml", "a/charts2/b.yaml"),
        ("charts/", "a/charts/b.yaml", "charts.yaml"),
        ("/charts", "charts/b.yaml", "a/charts/b.yaml"),
        ("./a/*.yaml", "a/b.yaml", "a/b/c.yaml"),
        ("*.enc.y?ml", "a/é.enc.yaml", "a/b.enc.yml"),
        ("a/**/patch*", "a/patch.yaml", "b/a/patch.yaml"),
        ("a/**/patch*", "a/b/c/patches/d.yaml", "a/dispatch.yaml"),
        ("a/**", "a/b/c.yaml", "b/a/c.yaml"),
        ("**/a/b", "c/a/b/d.yaml", "a/c/b.yaml"),
        ("a**z.yaml", "abz.yaml", "a/z.yaml"),
        ("./a", "a/b.yaml", "b/a/c.yaml"),
        ("a//b", "a/b/c.yaml", "a/c.yaml"),
        ("a.yaml/", "a.yaml", "b.yaml"),
        ("caf?.yaml", "café.yaml", "caféé.yaml"),
        ("é*", "a/été.yaml", "a/àté.yaml"),
        ("#a#", "#a#/b.yaml", "a/b.yaml"),
        ("a ", "a /b.yaml", "a/b.yaml"),
        ("a}]", "a}]/b.yaml", "a/b.yaml"),
        ("/tmp/a", "/tmp/a/b.yaml", "/tmp/b.yaml"),
        ("*.{yaml,yml}", "a/b.yml", "a/b.json"),
        ("v[0-9]", "v1/a.yaml", "va/a.yaml"),
    ] {
        assert_eq!(
            [matching, other].map(|path| skips(&[pattern], path)),
            [true, false],
            "{pattern}"
        );
    }
}

#[test]
fn a_later_pattern_takes_a_file_back_unless_its_folder_is_skipped() {
    assert!(!skips(&["*.yaml", "!keep.yaml"], "a/keep.yaml"));
    assert!(skips(&["*.yaml", "!keep.yaml"], "a/other.yaml"));
    assert!(skips(&["a", "!keep.yaml"], "a/keep.yaml"));
}

#[test]
fn a_pattern_without_a_name_matches_nothing() {
    assert!(!skips(&["", ".", "/", "./", "!"], "a/b.yaml"));
}

fn skips(patterns: &[&str], path: &str) -> bool {
    let patterns: Vec<_> = patterns.iter().map(|&pattern| pattern.to_owned()).collect();
    Patterns::new(&patterns).unwrap().matches(path)
}
