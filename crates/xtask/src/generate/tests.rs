use serde_json::{Value, json};

use super::curated::Curated;
use super::generate;
use super::openapi::Spec;
use super::releases::ReleaseList;
use super::render::constant_case;

/// A release that serves `Widget` in some versions, each with these fields.
fn spec(minor: u8, versions: &[(&str, Value)]) -> Spec {
    let (mut definitions, mut paths) = (json!({}), json!({}));
    for (version, properties) in versions {
        let name = format!("io.k8s.api.toys.{version}.Widget");
        let answer = json!({ "schema": { "$ref": format!("#/definitions/{name}") } });
        paths[format!("/apis/toys/{version}/widgets")] =
            json!({ "post": { "responses": { "200": answer } } });
        definitions[name] = json!({ "properties": properties });
    }
    let mut spec: Spec =
        serde_json::from_value(json!({ "definitions": definitions, "paths": paths })).unwrap();
    spec.minor = minor;
    spec
}

fn output(specs: &[Spec]) -> String {
    generate(specs, &Curated::default())
        .unwrap()
        .map(|(_, text)| text)
        .concat()
}

#[test]
fn a_field_has_a_line_for_each_type_that_it_has_had() {
    let text = output(&[
        spec(30, &[("v1", json!({ "size": { "type": "string" } }))]),
        spec(
            31,
            &[(
                "v1",
                json!({ "size": { "type": "array", "items": { "type": "boolean" } } }),
            )],
        ),
    ]);
    assert!(
        text.contains("\n= toys.v1.Widget 30-\nsize List:Bool 31-\nsize Str 30-30\n"),
        "{text}"
    );
    assert!(text.contains("NEWEST: u8 = 31;"), "{text}");
}

#[test]
fn versions_share_a_struct_only_if_they_agree() {
    let count = |beta| {
        output(&[spec(30, &[("v1", json!({})), ("v1beta1", beta)])])
            .matches("\n= ")
            .count()
    };
    assert_eq!(count(json!({})), 1);
    assert_eq!(count(json!({ "size": { "type": "string" } })), 2);
}

#[test]
fn new_betas_are_off_and_their_removal_is_noticed() {
    let text = output(&[
        spec(30, &[("v1beta1", json!({}))]),
        spec(31, &[("v1", json!({}))]),
    ]);
    assert!(
        text.contains("served: R::NONE, deprecated: None, removed: Some(Release::new(31))"),
        "{text}"
    );
    assert!(
        text.contains("served: R::since(31), deprecated: None, removed: None"),
        "{text}"
    );
}

#[test]
fn a_field_has_a_line_for_each_way_that_it_has_merged() {
    let mut tags = json!({ "type": "array", "items": { "type": "string" } });
    let plain = spec(29, &[("v1", json!({ "tags": tags }))]);
    tags["x-kubernetes-patch-strategy"] = json!("merge");
    let patched = spec(30, &[("v1", json!({ "tags": tags }))]);
    tags["x-kubernetes-list-type"] = json!("atomic");
    let text = output(&[plain, patched, spec(31, &[("v1", json!({ "tags": tags }))])]);
    assert!(
        text.ends_with("tags List:Str\n  30-30 merge set\n  31- merge\n"),
        "{text}"
    );
}

#[test]
fn reads_lists_of_releases() {
    assert_eq!(
        Vec::from_iter("1.5-1.6 1.10 1.62-".parse::<ReleaseList>().unwrap().0),
        [5, 6, 10, 62, 63]
    );
    assert!("1.9-1.5".parse::<ReleaseList>().is_err());
}

#[test]
fn names_statics_after_gates() {
    let names = ["CSIInlineVolume", "IPv6DualStack", "SetHostnameAsFQDN"].map(constant_case);
    assert_eq!(
        names,
        [
            "CSI_INLINE_VOLUME",
            "IPV6_DUAL_STACK",
            "SET_HOSTNAME_AS_FQDN"
        ]
    );
}
