//! What a cluster answers, and the snapshot that is made of it.

use std::collections::BTreeSet;

use kubefit::{Checker, File, Options, to_json};
use kubefit_workspace::{HelmRelease, Snapshot};
use kubefit_yaml::Latest;
use serde_json::{Value, json};

/// The text stands for a Helm release, for a server's metrics, for its objects and for a snapshot. None of them causes
/// a panic, and the snapshot that is written reads back as what went into it.
pub fn cluster(text: &str) {
    HelmRelease::decode(text.trim());
    check_against(text);

    let version = json!({ "gitVersion": "v1.34.0" });
    let mut snapshot = Snapshot::of_server(&version, &BTreeSet::new(), text).unwrap();
    let mut objects: Vec<Value> = serde_json::from_str(text).unwrap_or_default();
    let metadata = json!({ "name": "a", "labels": { text: text } });
    objects.push(json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": metadata }));
    snapshot.set_objects(&objects);
    let written = snapshot.text();
    let [document] = &kubefit_yaml::read(&written.as_str().into(), &Latest)[..] else {
        panic!("not one document: {written}");
    };
    let read = to_json(document.tree.as_ref().unwrap().root());
    assert!(
        is_same(&read["objects"], &json!(snapshot.objects())),
        "{written}"
    );
    assert!(check_against(&written), "{written}");
}

/// Whether the text is taken as installed.
fn check_against(text: &str) -> bool {
    let options = Options {
        installed: vec![File::new("cluster.yaml", text)],
        ..Options::default()
    };
    let widget = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a, namespace: shop}\nspec: {size: 1}";
    let checker = Checker::new(options);
    checker.is_ok_and(|it| it.check(&[File::new("app.yaml", widget)]).summary.objects == 1)
}

/// The reader, like the server, does not tell `1.0` from `1`.
fn is_same(read: &Value, written: &Value) -> bool {
    match (read, written) {
        (Value::Number(read), Value::Number(written)) => read.as_f64() == written.as_f64(),
        (Value::Array(read), Value::Array(written)) => {
            read.len() == written.len() && read.iter().zip(written).all(|(a, b)| is_same(a, b))
        }
        (Value::Object(read), Value::Object(written)) => {
            let has = |(key, b)| read.get::<String>(key).is_some_and(|a| is_same(a, b));
            read.len() == written.len() && written.iter().all(has)
        }
        _ => read == written,
    }
}
