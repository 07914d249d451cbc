//! What the command asks of kubectl, and how it takes odd answers. The conformance run has the real one.

use std::io;
use std::sync::{Arc, Mutex};

use kubefit_workspace::{Exit, Invocation};
use serde_json::json;

use super::memory::Memory;

/// The words of each call, and its input.
type Calls = Arc<Mutex<Vec<(String, String)>>>;

/// What kubectl says to a call's words, unless it is the usual.
type Answer = fn(&str) -> Option<io::Result<Exit>>;

fn exit(output: impl ToString, errors: &str) -> io::Result<Exit> {
    Ok(Exit {
        has_succeeded: errors.is_empty(),
        output: output.to_string().into_bytes(),
        errors: errors.to_owned(),
    })
}

/// An empty 1.30 cluster.
fn with_cluster(files: &[(&str, &str)], answer: Answer) -> (Memory, Calls) {
    let (mut host, calls) = (Memory::with_files(files.iter().copied()), Calls::default());
    let log = Arc::clone(&calls);
    host.program = Some(Box::new(move |call: &Invocation| {
        let words = call.arguments.join(" ");
        log.lock()
            .unwrap()
            .push((words.clone(), call.input.clone()));
        answer(&words).unwrap_or_else(|| match call.arguments.last().unwrap().as_str() {
            "--raw=/version" => exit(json!({ "gitVersion": "v1.30.2-eks-1552ad0" }), ""),
            "--raw=/apis" => exit(json!({ "groups": [] }), ""),
            "--output=name" => exit("configmaps\nnamespaces\nsecrets\n", ""),
            _ => exit("", ""),
        })
    }));
    (host, calls)
}

fn object(kind: &str, namespace: &str, name: &str) -> String {
    let metadata = json!({ "name": name, "namespace": namespace });
    format!(
        "---\n{}\n",
        json!({ "apiVersion": "v1", "kind": kind, "metadata": metadata })
    )
}

#[test]
fn many_objects_take_a_few_calls_that_only_read_and_get_no_flag_from_a_manifest() {
    let mut text = object("ConfigMap", "--server=x", "a") + &object("--all", "default", "a");
    for index in 0..200 {
        text += &object("ConfigMap", "default", &format!("--token={index}"));
        text += &object("Secret", "default", &format!("login-{index}"));
    }
    let (host, calls) = with_cluster(&[("app.yaml", &text)], |_| None);
    assert_eq!(host.run("check app.yaml --context=-prod").0, 1);
    let calls = calls.lock().unwrap();
    assert_eq!(calls.len(), 8, "{calls:?}");
    for (words, _) in calls.iter() {
        let reads =
            ["get", "api-resources", "config"].map(|verb| format!("{verb} --context=-prod "));
        assert!(
            reads.iter().any(|start| words.starts_with(start)),
            "{words}"
        );
        let unwanted = ["--server", "--token", "--all ", "secrets"];
        assert!(!unwanted.iter().any(|it| words.contains(it)), "{words}");
    }
    assert!(
        calls[6]
            .0
            .ends_with("--namespace=default -- configmaps.v1.")
    );
    assert_eq!(calls[7].1.matches("login-").count(), 200);
}

#[test]
fn no_config_file_can_ask_for_the_cluster() {
    let manifest = object("ConfigMap", "default", "a");
    for (config, code) in [
        ("cluster: true", 2),
        ("context: prod", 2),
        ("fresh: true", 0),
    ] {
        let files = [("app.yaml", manifest.as_str()), ("config.yaml", config)];
        let (host, calls) = with_cluster(&files, |_| None);
        assert_eq!(
            host.run("check app.yaml --config config.yaml").0,
            code,
            "{config}"
        );
        assert_eq!(*calls.lock().unwrap(), []);
    }
}

#[test]
fn the_cluster_names_the_release_over_a_config_file_but_not_over_a_flag() {
    let manifest = object("ConfigMap", "default", "a");
    let files = [
        ("app.yaml", manifest.as_str()),
        ("config.yaml", "kubernetes: '1.25'"),
    ];
    let (host, _) = with_cluster(&files, |_| None);
    for (flags, release) in [
        ("", "1.25"),
        (" --cluster", "1.30"),
        (" --cluster -k 1.33", "1.33"),
    ] {
        let (_, screen) = host.run(&format!("check app.yaml --config config.yaml{flags}"));
        assert!(
            screen.contains(&format!("Kubernetes {release}: no errors")),
            "{screen}"
        );
    }
}

#[test]
fn an_old_kubectl_and_an_api_that_is_down_are_no_obstacle() {
    let manifest = object("ConfigMap", "default", "a");
    let (host, calls) = with_cluster(&[("app.yaml", &manifest)], |words| {
        if words.starts_with("api-resources") {
            let complaint = "error: unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1";
            return Some(exit("configmaps\nnamespaces\n", complaint));
        }
        let flag = "--show-managed-fields";
        words
            .contains(flag)
            .then(|| exit("", &format!("Error: unknown flag: {flag}")))
    });
    assert_eq!(host.run("check app.yaml --cluster").0, 0);
    assert!(
        calls
            .lock()
            .unwrap()
            .last()
            .unwrap()
            .1
            .contains("ConfigMap")
    );
}

#[test]
fn a_fault_of_the_server_on_a_live_object_is_a_note() {
    let manifest = object("ConfigMap", "default", "a");
    let (host, _) = with_cluster(&[("app.yaml", &manifest)], |words| {
        (words.ends_with("--filename=-"))
            .then(|| exit("", "Error from server: conversion webhook failed"))
    });
    let (code, screen) = host.run("check app.yaml --cluster");
    assert_eq!(code, 0);
    assert!(
        screen.contains("checked as a new one") && screen.contains("1 not fully checked"),
        "{screen}"
    );
}

#[test]
fn trouble_at_any_call_stops_the_run_with_its_cause() {
    const EXPIRED: &str = "error: You must be logged in to the server (Unauthorized)";
    const CUT_OFF: &str = "Unable to connect to the server: EOF";
    let troubles: [(Answer, &str); 6] = [
        (
            |_| Some(Err(io::ErrorKind::NotFound.into())),
            "not on the PATH",
        ),
        (
            |_| Some(Err(io::ErrorKind::TimedOut.into())),
            "no answer in 120 seconds",
        ),
        (
            |_| Some(exit("<html>", "")),
            "not the JSON of an API server",
        ),
        (
            |it| it.ends_with("/apis").then(|| exit("", EXPIRED)),
            "log in again",
        ),
        (
            |it| it.ends_with("-- namespaces").then(|| exit("", CUT_OFF)),
            "cannot be reached",
        ),
        (
            |it| it.ends_with("--filename=-").then(|| exit("", EXPIRED)),
            "log in again",
        ),
    ];
    let manifest = object("ConfigMap", "default", "a");
    for (answer, cause) in troubles {
        let (host, _) = with_cluster(&[("app.yaml", &manifest)], answer);
        let (code, screen) = host.run("check app.yaml --cluster");
        assert!(code == 2 && screen.contains(cause), "{cause}: {screen}");
    }
}

#[test]
fn a_broken_helm_release_is_left_out_with_a_warning() {
    let (host, _) = with_cluster(&[], |words| {
        let metadata = json!({ "name": "sh.helm.release.v1.a.v1", "namespace": "shop" });
        let secret = json!({ "kind": "Secret", "metadata": metadata, "data": { "release": "aHVudGVyMg==" } });
        words.ends_with("-- secrets").then(|| exit(secret, ""))
    });
    let (_, screen) = host.run("versions --cluster");
    assert!(
        screen.contains("`shop/sh.helm.release.v1.a.v1` cannot be read as a Helm release"),
        "{screen}"
    );
    assert!(!screen.contains("aHVudGVy") && !screen.contains("hunter2"));
}

/// The namespace `shop` has used up its one ConfigMap.
fn shop(words: &str) -> Option<io::Result<Exit>> {
    let one = json!({ "configmaps": "1" });
    let items = json!([
        { "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": "shop" } },
        { "apiVersion": "v1", "kind": "ResourceQuota", "metadata": { "name": "few", "namespace": "shop" },
          "spec": { "hard": one }, "status": { "used": one } },
    ]);
    (words.ends_with("-- namespaces")).then(|| exit(json!({ "kind": "List", "items": items }), ""))
}

#[test]
fn only_the_cluster_itself_shows_that_an_object_is_absent() {
    let spec = "spec: {serviceAccountName: ghost, containers: [{name: a, image: a}]}";
    let pod =
        format!("apiVersion: v1\nkind: Pod\nmetadata: {{name: a, namespace: shop}}\n{spec}\n");
    let map = object("ConfigMap", "shop", "a");
    for (text, rule) in [(&pod, "pod-dependency-missing"), (&map, "quota-exceeded")] {
        let (host, _) = with_cluster(&[("app.yaml", text)], shop);
        let (code, screen) = host.run("check app.yaml --cluster --color never");
        assert!(
            code == 1 && screen.contains(&format!("error[{rule}]")),
            "{screen}"
        );

        let snapshot = host.run("snapshot").1;
        let snapshot = snapshot.lines().filter(|line| !line.starts_with("warning"));
        let snapshot = snapshot.collect::<Vec<_>>().join("\n");
        host.files
            .lock()
            .unwrap()
            .insert("cluster.yaml".to_owned(), snapshot);
        let (code, screen) = host.run("check app.yaml --installed cluster.yaml --color never");
        assert!(
            code == 0 && screen.contains(&format!("warning[{rule}]")),
            "{screen}"
        );

        let (host, _) = with_cluster(&[("app.yaml", text)], |words| {
            let fault = || exit("", "Error from server: timeout");
            shop(words).or_else(|| words.ends_with("--filename=-").then(fault))
        });
        assert_eq!(host.run("check app.yaml --cluster").0, 0);
    }
}

#[test]
fn what_is_deployed_in_a_missing_namespace_is_an_error() {
    let (host, _) = with_cluster(&[], shop);
    let (code, screen) = host.run("versions --cluster -n shpo");
    assert!(
        code == 2 && screen.contains("no namespace `shpo`: did you mean `shop`?"),
        "{screen}"
    );
    assert_eq!(host.run("versions --cluster -n shop").0, 0);
}
