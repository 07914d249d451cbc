use super::*;

fn hover(marked: &str) -> Option<String> {
    let (text, offset) = split(marked);
    let hover = checker("1.34").hover(&text, offset)?;
    assert!((hover.range.start.offset..=hover.range.end.offset).contains(&offset));
    Some(hover.markdown.replace("\n\n", " "))
}

#[test]
fn a_kind_has_its_life_and_its_replacement() {
    let expected = "**batch/v1beta1 CronJob** Served by Kubernetes 1.8 to 1.24. Deprecated in 1.21. \
                    Removed in 1.25. Replaced by `batch/v1 CronJob`.";
    assert_eq!(
        hover("# 😀\napiVersion: batch/v1beta1\nkind: C‸ronJob").unwrap(),
        expected
    );
    assert_eq!(
        hover("apiVersion: ba‸tch/v1beta1\nkind: CronJob").unwrap(),
        expected
    );
}

#[test]
fn a_field_has_its_type_default_values_and_releases() {
    let deployment = "apiVersion: apps/v1\nkind: Deployment\nhalf\nspec:\n";
    assert_eq!(
        hover(&format!("{deployment}  strategy: {{t‸ype: Recreate}}")).unwrap(),
        "**type** in `apps/v1 Deployment` Type: string. Default: `RollingUpdate`. \
         Allowed values: `RollingUpdate`, `Recreate`. In Kubernetes 1.9 and later."
    );
    let image = hover(&format!("{POD}  containers: [{{‸image: a}}]")).unwrap();
    assert!(image.contains("Type: string. Required."));
    let gated = hover(&format!("{POD}  h‸ostUsers: false")).unwrap();
    assert!(gated.ends_with("`UserNamespacesSupport`, which by default is on in 1.33 and later."));
}

#[test]
fn only_what_no_update_may_change_is_immutable() {
    for (kind, field, is_immutable) in [
        ("apps/v1\nkind: Deployment", "spec: {‸selector: {}}", true),
        ("apps/v1\nkind: Deployment", "spec: {‸replicas: 1}", false),
        ("apps/v1\nkind: Deployment", "‸spec: {}", false),
        (
            "apps/v1\nkind: StatefulSet",
            "spec: {‸podManagementPolicy: Parallel}",
            true,
        ),
        ("apps/v1\nkind: StatefulSet", "spec: {‸template: {}}", false),
        (
            "rbac.authorization.k8s.io/v1\nkind: RoleBinding",
            "‸roleRef: {}",
            true,
        ),
        ("v1\nkind: Secret", "‸type: Opaque", true),
        ("v1\nkind: Pod", "spec: {containers: [{‸image: a}]}", false),
        (
            "v1\nkind: Pod",
            "spec: {containers: [{‸command: [a]}]}",
            true,
        ),
        (
            "v1\nkind: PersistentVolumeClaim",
            "spec: {‸resources: {}}",
            false,
        ),
        ("v1\nkind: ConfigMap", "‸data: {}", false),
        ("v1\nkind: ConfigMap", "immutable: true\n‸data: {}", true),
    ] {
        let text = hover(&format!("apiVersion: {kind}\n{field}")).unwrap();
        assert_eq!(text.contains("Immutable"), is_immutable, "{text}");
    }
}

#[test]
fn a_custom_kind_has_its_own_description_as_plain_text() {
    assert_eq!(
        hover(&WIDGET.replace("Widget", "‸Widget")).unwrap(),
        r"**example.com/v1 Widget** A Widget is a !\[small\](https://example.com/a.png) thing. Namespaced, and served as `v1`."
    );
    assert_eq!(
        hover(&format!("{WIDGET}  ‸size: 1")).unwrap(),
        "**size** in `example.com/v1 Widget` How large it is. Type: integer. Required."
    );
    assert!(hover(&format!("{WIDGET}  ‸mode: a")).unwrap().ends_with(
        "Default: `fast`. Immutable: an update cannot change it. Allowed values: `fast`, `off`."
    ));
    assert!(
        hover(&format!("{GADGETS}  ‸hue: a"))
            .unwrap()
            .contains("Its colour.")
    );
}

#[test]
fn values_free_keys_and_unknown_fields_have_nothing() {
    for rest in ["  hostname: ‸a", "  nodeSelector: {‸a: b}", "  ‸oops: 1"] {
        assert_eq!(hover(&format!("{POD}{rest}")), None);
    }
}
