//! What a policy's expressions say of an object.

use kubefit_api::Release;

use crate::bundle::FileId;
use crate::custom::{Admission, Binding, Outcome, Review, Subject};
use crate::options::Settings;
use crate::target::Target;
use crate::{File, Options, reading};

const POD: &str = "{apiVersion: v1, kind: Pod, metadata: {name: web, labels: {tier: gold}}, spec: {hostPID: false, \
    containers: [{name: web, image: nginx, resources: {limits: {cpu: 1}}, securityContext: {privileged: false}}]}}";

/// The first letter of the outcome.
fn outcome(expression: &str) -> char {
    let variables =
        "[{name: all, expression: object.spec.containers}, {name: broken, expression: '1 / 0'}]";
    let policy = format!(
        r#"{{apiVersion: a.b/v1, kind: A, variables: {variables}, validations: [{{expression: "{expression}"}}]}}"#
    );
    let settings = Settings::new(&Options::default()).unwrap();
    let target = Target::new(&settings, Release::NEWEST);
    let bundle = reading::read(
        &[File::new("a.yaml", format!("---\n{POD}\n---\n{policy}\n"))],
        FileId::Input,
        &target,
    );
    let body = bundle.objects[0].root();
    let subject = Subject {
        body,
        group: "",
        version: "v1",
        kind: "Pod",
        namespace: "shop",
        definition: None,
    };
    let review = Review::new(subject, "pods", false, Binding::Unknown, &target);
    match Admission::new(bundle.objects[1].root())
        .objections(&review, Binding::Null)
        .pop()
        .map(|it| it.outcome)
    {
        None | Some(Outcome::True) => 't',
        Some(Outcome::False) => 'f',
        Some(Outcome::Error(_)) => 'e',
        Some(Outcome::Undecided(_)) => 'u',
    }
}

#[test]
fn decides_only_what_the_manifest_shows() {
    for (expected, expression) in [
        (
            't',
            "object.metadata.namespace == request.namespace && request.operation == 'CREATE' && oldObject == null",
        ),
        (
            't',
            "variables.all.all(c, c.resources.limits.cpu == '1' && has(c.securityContext.privileged))",
        ),
        ('t', "!has(object.spec.hostPID) && params == null"),
        ('f', "'team' in object.metadata.labels"),
        ('f', "request.userInfo.username == 'a' && false"),
        ('e', "object.metadata.labels.team == 'a'"),
        ('e', "variables.broken == 1"),
        ('u', "request.userInfo.username == 'a'"),
        ('u', "authorizer.path('/').check('get').allowed()"),
        ('u', "has(namespaceObject.metadata.labels)"),
        ('u', "variables.all.all(c, has(c.imagePullPolicy))"),
        ('u', "variables.all.all(c, has(c.resources.requests))"),
    ] {
        assert_eq!(outcome(expression), expected, "{expression}");
    }
}
