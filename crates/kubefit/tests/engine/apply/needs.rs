use super::*;

#[test]
fn a_namespace_comes_before_its_contents() {
    let (shop, settings) = (namespace("shop"), config_map("settings, namespace: shop"));
    assert_eq!(found(json!({}), &[shop.clone(), settings.clone()]), NOTHING);
    assert_eq!(
        found(json!({}), &[settings.clone(), shop.clone()]),
        ["Error namespace-too-late on settings"]
    );
    assert_eq!(
        found_after(&[namespace("shop")], &[settings, shop]),
        NOTHING
    );
}

#[test]
fn a_missing_namespace_is_one_warning_unless_the_cluster_is_fresh() {
    let objects = [
        config_map("a, namespace: shop"),
        config_map("b, namespace: shop"),
    ];
    assert_eq!(
        found(json!({}), &objects),
        ["Warning namespace-missing on a"]
    );
    assert_eq!(
        found(json!({ "fresh": true }), &objects),
        [
            "Error namespace-missing on a",
            "Error namespace-missing on b"
        ]
    );
}

#[test]
fn a_cluster_scoped_object_ignores_its_namespace() {
    let role = object(
        "rbac.authorization.k8s.io/v1",
        "ClusterRole",
        "reader, namespace: nowhere",
        "",
    );
    assert_eq!(found(json!({ "fresh": true }), &[role]), NOTHING);
}

#[test]
fn no_order_within_one_apply_establishes_a_crd() {
    for objects in [
        [widget_crd(""), widget("sample")],
        [widget("sample"), widget_crd("")],
    ] {
        let report = checker(json!({})).check(&[file(&objects)]);
        assert_eq!(
            outline(&report.diagnostics),
            ["Error crd-not-established on sample"]
        );
        assert!(
            report.diagnostics[0]
                .help
                .as_ref()
                .unwrap()
                .contains("a command of its own")
        );
    }
}

#[test]
fn each_file_leaves_time_for_an_earlier_crd() {
    let check = |first, second| {
        outline(
            &checker(json!({ "eachFile": true }))
                .check(&[file(&[first]), file(&[second])])
                .diagnostics,
        )
    };
    assert_eq!(check(widget_crd(""), widget("sample")), NOTHING);
    assert_eq!(
        check(widget("sample"), widget_crd("")),
        ["Error crd-not-established on sample"]
    );
}

#[test]
fn a_refused_crd_takes_its_resources_with_it() {
    let spec = "spec: {group: example.com, version: v1, names: {kind: Widget, plural: widgets}}";
    let old = object(
        "apiextensions.k8s.io/v1beta1",
        "CustomResourceDefinition",
        "widgets.example.com",
        spec,
    );
    assert_eq!(
        found(json!({ "kubernetes": "1.22" }), &[old, widget("sample")]),
        [
            "Error api-removed on widgets.example.com",
            "Error crd-refused on sample"
        ]
    );
}

#[test]
fn an_unknown_kind_is_one_warning_that_names_a_near_match_or_its_project() {
    let help = |objects: &[String]| {
        let report =
            checker(json!({ "installed": [file(&[widget_crd("")])] })).check(&[file(objects)]);
        assert_eq!(outline(&report.diagnostics), ["Warning crd-missing on a"]);
        report.diagnostics[0].help.clone().unwrap()
    };
    let issuer = |name| object("cert-manager.io/v1", "Issuer", name, "");
    assert!(help(&[issuer("a"), issuer("b")]).starts_with("install cert-manager first"));
    assert_eq!(
        help(&[object("example.com/v1", "widget", "a", "")]),
        "did you mean the kind `Widget`?"
    );
    assert_eq!(
        help(&[object("exampel.com/v1", "Widget", "a", "")]),
        "did you mean the group `example.com`?"
    );
}

#[test]
fn only_a_version_that_is_not_stored_needs_the_conversion_webhook() {
    let conversion = "conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: convert, namespace: default}}}}";
    let objects = [
        service("convert"),
        deployment("convert", ""),
        widget_crd(conversion),
        widget("stored"),
        object("example.com/v2", "Widget", "converted", ""),
    ];
    assert_eq!(
        found(
            json!({ "applier": "flux", "namespace": "default" }),
            &objects
        ),
        ["Error conversion-not-ready on converted"]
    );
}

#[test]
fn only_a_bare_pod_needs_its_account_first() {
    let spec = "serviceAccountName: runner";
    assert_eq!(
        found(json!({}), &[pod("web", spec, ""), account("runner")]),
        ["Error pod-dependency-too-late on web"]
    );
    assert_eq!(
        found(json!({}), &[deployment("web", spec), account("runner")]),
        NOTHING
    );
    assert_eq!(
        found(json!({ "fresh": true }), &[pod("web", spec, "")]),
        ["Error pod-dependency-missing on web"]
    );
    assert_eq!(
        found(json!({ "fresh": true }), &[deployment("web", spec)]),
        ["Warning pod-dependency-missing on web"]
    );
    assert_eq!(
        found(
            json!({ "fresh": true }),
            &[pod("web", "priorityClassName: system-node-critical", "")]
        ),
        NOTHING
    );
}

#[test]
fn a_second_copy_is_an_update() {
    let secret = |metadata, rest| object("v1", "Secret", metadata, rest);
    let first = secret("token", "type: example.com/a");
    let with = |second| found(json!({}), &[first.clone(), second]);
    assert_eq!(with(first.clone()), NOTHING);
    assert_eq!(
        with(secret("token, namespace: default", "type: example.com/a")),
        ["Warning object-duplicate on token"]
    );
    assert_eq!(
        with(secret("token", "type: example.com/b")),
        ["Error field-immutable on token"]
    );
    assert_eq!(
        found_after(&[first], &[secret("token", "type: example.com/b")]),
        ["Error field-immutable on token"]
    );
}

#[test]
fn a_node_port_belongs_to_one_service() {
    let on = |name, port: u16| {
        object(
            "v1",
            "Service",
            name,
            &format!("spec: {{type: NodePort, ports: [{{port: 80, nodePort: {port}}}]}}"),
        )
    };
    assert_eq!(found(json!({}), &[on("a", 30001), on("b", 30002)]), NOTHING);
    assert_eq!(
        found_after(&[on("a", 30001)], &[on("b", 30001)]),
        ["Error service-address-taken on b"]
    );
    assert_eq!(found_after(&[on("a", 30001)], &[on("a", 30001)]), NOTHING);
    assert_eq!(
        found_after(&[on("a", 30001)], &[on("a", 30002), on("b", 30001)]),
        NOTHING
    );
}
