use super::*;

fn limit_range(limits: &str) -> String {
    object("v1", "LimitRange", "range", &format!("spec: {{limits: [{{type: Container, {limits}}}]}}"))
}

fn quota(hard: &str) -> String {
    object("v1", "ResourceQuota", "quota", &format!("spec: {{hard: {{{hard}}}}}"))
}

fn asking(name: &str, resources: &str) -> String {
    pod(name, "", &format!("resources: {{{resources}}}"))
}

#[test]
fn a_limit_range_binds_what_follows_it() {
    let (range, large) = (limit_range("max: {memory: 1G}"), asking("web", "limits: {memory: 1Gi}"));
    assert_eq!(found(json!({}), &[range.clone(), large.clone()]), ["Error limit-range-violated on web"]);
    assert_eq!(found(json!({}), &[large, range.clone()]), NOTHING);
    assert_eq!(found(json!({}), &[range, asking("web", "")]), NOTHING);
}

#[test]
fn a_default_limit_can_fall_below_a_request() {
    let objects = [limit_range("default: {cpu: 500m}"), asking("web", "requests: {cpu: 1}")];
    assert_eq!(found(json!({}), &objects), ["Error limit-range-violated on web"]);
}

#[test]
fn a_quota_adds_up_and_is_certain_only_when_installed() {
    let pods = [
        asking("a", "requests: {cpu: 600m}"),
        asking("b", "requests: {cpu: 600m}"),
        asking("c", "requests: {cpu: 400m}"),
    ];
    assert_eq!(found_after(&[quota("cpu: 1")], &pods), ["Error quota-exceeded on b"]);
    assert_eq!(found(json!({}), &[&[quota("cpu: 1")], &pods[..]].concat()), ["Warning quota-exceeded on b"]);
}

#[test]
fn a_quota_wants_the_resources_that_it_tracks() {
    assert_eq!(found_after(&[quota("limits.memory: 1Gi")], &[asking("web", "")]), ["Error quota-exceeded on web"]);
    assert_eq!(
        found_after(&[quota("limits.memory: 1Gi")], &[deployment("web", "")]),
        ["Warning quota-exceeded on web"]
    );
    assert_eq!(
        found_after(&[quota("limits.memory: 1Gi"), limit_range("default: {memory: 1Mi}")], &[asking("web", "")]),
        NOTHING
    );
}

#[test]
fn a_quota_counts_objects() {
    let found = found_after(&[quota("count/configmaps: 1")], &[config_map("a"), config_map("b")]);
    assert_eq!(found, ["Error quota-exceeded on b"]);
}
