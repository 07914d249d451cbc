//! What findings say and where they point, and that no input takes too long.

use kubefit::{Checker, Diagnostic, File, Options};

use super::{CRD, RESOURCE, check, fill};

fn resource(properties: &str, fields: &str) -> Vec<Diagnostic> {
    check(
        "1.34",
        &CRD.replace('@', properties),
        &RESOURCE.replace('@', fields),
    )
}

/// The rule, the path and the help of the only finding.
fn only(found: &[Diagnostic]) -> (&str, &str, &str) {
    assert_eq!(found.len(), 1, "{found:#?}");
    (
        &found[0].rule,
        found[0].path.as_deref().unwrap_or_default(),
        found[0].help.as_deref().unwrap_or_default(),
    )
}

const SPEC: &str = "top: {type: string}, spec: {type: object, required: [size], \
    properties: {size: {type: integer}, tier: {type: string, enum: [Gold]}, note: {type: string}}, \
    x-kubernetes-validations: [{rule: self.size > 0, fieldPath: .size, messageExpression: \"'it is ' + string(self.size)\"}]}";

#[test]
fn no_release_fits_that_cannot_hold_the_installed_crd() {
    let file = |text: String| File::new("test.yaml", format!("---\n{text}\n"));
    let fitting = |crd: &str, fields: &str| -> Vec<String> {
        let options = Options {
            installed: vec![file(crd.replace('@', "size: {type: integer}"))],
            ..Options::default()
        };
        let checker = Checker::new(options).unwrap();
        let outcomes = checker.versions(&[file(RESOURCE.replace('@', fields))]);
        let fits = outcomes.into_iter().filter(|outcome| outcome.errors == 0);
        fits.map(|outcome| outcome.kubernetes).collect()
    };
    assert_eq!(fitting(CRD, "size: big"), [""; 0]);
    assert_eq!(fitting(CRD, "size: 1")[0], "1.16");
    let beta = fitting(&CRD.replace("k8s.io/v1", "k8s.io/v1beta1"), "size: 1");
    assert_eq!(beta[0], "1.7");
    assert!(beta.contains(&"1.34".to_owned()));

    let found = check("1.15", &CRD.replace('@', ""), &fill(RESOURCE, "size: 1"));
    assert_eq!(only(&found).0, "api-too-new");
}

#[test]
fn one_slip_is_one_finding() {
    assert_eq!(
        only(&resource(SPEC, "spec: {sise: 1}")),
        ("field-unknown", "spec.sise", "did you mean `size`?")
    );
    let below = "this belongs one level down, under `spec`";
    assert_eq!(
        only(&resource(SPEC, "spec: {}, size: 1")),
        ("field-unknown", "size", below)
    );
    assert_eq!(
        only(&resource(SPEC, "spec: {size: 1, top: a}")).2,
        "this belongs one level up"
    );
    assert_eq!(
        only(&resource(SPEC, "spec: {}")),
        ("field-required", "spec.size", "add `size`")
    );
    assert_eq!(
        only(&resource(SPEC, "spec: [{size: 1}]")).0,
        "value-wrong-type"
    );
}

#[test]
fn slips_of_case_and_quoting_have_repairs() {
    for (fields, repaired) in [
        ("Size: 1", "size"),
        ("size: '1'", "1"),
        ("size: 1, tier: gold", "Gold"),
    ] {
        let found = resource(SPEC, &format!("spec: {{{fields}}}"));
        assert_eq!(
            found[0].fix.as_ref().map(|fix| fix.edits[0].text.as_str()),
            Some(repaired),
            "{fields}"
        );
    }
}

#[test]
fn a_misplaced_field_is_offered_a_move_that_needs_review() {
    let crd = CRD.replace('@', SPEC);
    let text =
        "apiVersion: example.com/v1\nkind: W\nmetadata:\n  name: a\nspec:\n  note: b\nsize: 1\n";
    let options = Options {
        installed: vec![File::new("crd.yaml", format!("---\n{crd}"))],
        ..Options::default()
    };
    let checker = Checker::new(options).unwrap();
    let fixed = |allow_unsafe| checker.fix(&[File::new("test.yaml", text)], allow_unsafe);
    assert!(fixed(false).applied.is_empty());
    assert_eq!(*fixed(true).files[0].text, text.replace("size", "  size"));
}

#[test]
fn metadata_without_a_value_is_one_finding() {
    let crd = CRD.replace('@', "metadata: {type: object}");
    let found = check(
        "1.34",
        &crd,
        "{apiVersion: example.com/v1, kind: W, metadata: null}",
    );
    assert_eq!(only(&found).0, "field-required");
}

#[test]
fn a_rule_speaks_in_its_own_words_at_its_own_field() {
    let found = resource(SPEC, "spec: {size: -1}");
    assert_eq!(
        only(&found),
        (
            "cel-rule-failed",
            "spec.size",
            "change it so that `self.size > 0` holds"
        )
    );
    assert_eq!(
        found[0].message,
        "`size` breaks a rule of its CRD: it is -1"
    );
}

#[test]
fn a_compile_error_points_into_its_expression() {
    let crd = fill(
        CRD,
        "a: {type: object, properties: {size: {type: integer}}, x-kubernetes-validations: [{rule: 'self.sise > 0'}]}",
    );
    let found = check("1.34", "", &crd);
    assert_eq!(
        (only(&found).0, only(&found).2),
        ("cel-invalid", "did you mean `size`?")
    );
    assert_eq!(
        &crd[found[0].range.start.column as usize - 1..found[0].range.end.column as usize - 1],
        "sise"
    );
}

#[test]
fn what_cannot_be_decided_is_a_note() {
    for (schema, value) in [
        (r"pattern: '^\pL+$'", "é"),
        (r"not: {pattern: '^\pL+$'}", "é"),
        (
            "x-kubernetes-validations: [{rule: \"timestamp(0).getHours(self) > 0\"}]",
            "Europe/Oslo",
        ),
        (
            "x-kubernetes-validations: [{rule: 'self.undefined()'}]",
            "a",
        ),
    ] {
        let found = resource(
            &format!("a: {{type: string, {schema}}}"),
            &format!("a: {value}"),
        );
        assert_eq!(only(&found).0, "expression-not-checked", "{schema}");
    }
}

#[test]
fn defaults_that_multiply_are_given_up_on() {
    let level = |inner| {
        format!(
            "{{type: array, default: [{{}}, {{}}, {{}}, {{}}], items: {{type: object, properties: {{a: {inner}}}}}}}"
        )
    };
    let schema = (0..20).fold("{type: string}".to_owned(), |inner, _| level(inner));
    assert_eq!(
        only(&resource(
            &format!("a: {schema}, b: {{type: integer}}"),
            "b: 1"
        ))
        .0,
        "expression-not-checked"
    );
}

#[test]
fn the_deepest_schema_is_followed() {
    const DEPTH: usize = 380;
    let leaf = "{type: integer, x-kubernetes-validations: [{rule: self > 0}]}";
    let schema = format!(
        "a: {}{leaf}{}",
        "{type: array, maxItems: 1, items: ".repeat(DEPTH),
        "}".repeat(DEPTH)
    );
    assert!(check("1.34", "", &CRD.replace('@', &schema)).is_empty());
    assert_eq!(
        only(&resource(
            &schema,
            &format!("a: {}0{}", "[".repeat(DEPTH), "]".repeat(DEPTH))
        ))
        .0,
        "cel-rule-failed"
    );
}
