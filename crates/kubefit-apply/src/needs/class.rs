//! What priority and runtime classes decide, and nothing else may contradict.

use kubefit_model::{Severity, quoted, rule};
use kubefit_yaml::Node;

use crate::cluster::{Cluster, State};
use crate::inventory::{Identity, Item};

rule! {
    /// A Pod contradicts its priority or runtime class, or a second PriorityClass claims to be the default.
    ///
    /// The server fills in a Pod's `priority` and `overhead` from its classes, so leave them out. For a Pod that names
    /// no class this is a warning unless the cluster is `fresh`, since the cluster may give it one.
    ///
    /// ```yaml bad
    /// apiVersion: scheduling.k8s.io/v1
    /// kind: PriorityClass
    /// metadata: {name: urgent}
    /// value: 1000
    /// ---
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   priorityClassName: urgent
    ///   priority: 5
    ///   containers: [{name: app, image: nginx}]
    /// ```
    pub(crate) CLASS_CONFLICT = "class-conflict", Error
    symptom {
        messages: &[
            "the integer value of priority ({_}) must not be provided in pod spec",
            "is already marked as default. Only one default can exist",
            "Overhead doesn't match RuntimeClass's defined Overhead",
            "Pod Overhead set without corresponding RuntimeClass",
            "conflict: runtimeClass.scheduling.nodeSelector",
        ],
        cause: "a Pod contradicts its priority or runtime class, or a second PriorityClass claims to be the default",
        remedy: "leave `priority` and `overhead` out of the Pod, and keep one `globalDefault`",
        perhaps: "the class in the cluster differs: give it as `installed`",
    }
}

const SCHEDULING: &str = "scheduling.k8s.io";

struct Conflict<'a> {
    node: Node<'a>,
    /// None if there is no class, as far as the manifests show.
    class: Option<&'a Item<'a>>,
    problem: String,
}

pub(crate) fn check<'a>(cluster: &mut Cluster<'a>, item: &'a Item<'a>) {
    let conflict = if item.is_bare_pod() && cluster.previous(item).is_none() {
        let spec = item.nearest(&["spec"]);
        priority(cluster, spec).or_else(|| runtime(cluster, spec))
    } else {
        second_default(cluster, item)
    };
    let Some(Conflict {
        node,
        class,
        problem,
    }) = conflict.filter(|_| cluster.state(item) != State::Refused)
    else {
        return;
    };
    let severity = if class.is_some() {
        Severity::Error
    } else {
        cluster.severity_of_absence()
    };
    let effect = if severity == Severity::Error {
        "is refused"
    } else {
        "is refused unless the cluster gives it one"
    };
    let finding = cluster.report(
        &CLASS_CONFLICT,
        item,
        node,
        format!("{problem}, so it {effect}"),
    );
    finding.severity(severity).help("leave this field out");
    if let Some(class) = class {
        finding.related(class.place(), class.label());
    }
}

fn default_flag<'a>(item: &Item<'a>) -> Option<Node<'a>> {
    let flag = item
        .is(SCHEDULING, "PriorityClass")
        .then(|| item.root().get("globalDefault"))?;
    flag.filter(|flag| flag.as_bool() == Some(true))
}

fn default_class<'a>(cluster: &Cluster<'a>) -> Option<&'a Item<'a>> {
    let mut classes = cluster.inventory.of_kind(SCHEDULING, "PriorityClass");
    classes.find(|class| cluster.holds(class) && default_flag(class).is_some())
}

fn second_default<'a>(cluster: &Cluster<'a>, item: &Item<'a>) -> Option<Conflict<'a>> {
    let node = default_flag(item)?;
    let first = default_class(cluster).filter(|first| first.identity != item.identity)?;
    Some(Conflict {
        node,
        class: Some(first),
        problem: format!(
            "{} is the default already, and this would be a second",
            first.label()
        ),
    })
}

fn priority<'a>(cluster: &Cluster<'a>, spec: Node<'a>) -> Option<Conflict<'a>> {
    let node = spec.get("priority")?;
    let class = match spec.text("priorityClassName") {
        "" => default_class(cluster),
        name => Some(cluster.current(Identity::new(SCHEDULING, "PriorityClass", "", name))?),
    };
    let value = class
        .and_then(|class| class.root().get("value")?.as_int())
        .unwrap_or(0);
    (node.as_int()? != value).then(|| {
        let source = class.map_or_else(|| "a Pod without a class".to_owned(), Item::label);
        Conflict {
            node,
            class,
            problem: format!("this Pod's `priority` differs from the {value} of {source}"),
        }
    })
}

fn runtime<'a>(cluster: &Cluster<'a>, spec: Node<'a>) -> Option<Conflict<'a>> {
    let name = spec.text("runtimeClassName");
    if name.is_empty() {
        let node = spec
            .get("overhead")
            .filter(|overhead| overhead.entries().len() > 0)?;
        return Some(Conflict {
            node,
            class: None,
            problem: "this Pod sets `overhead` and has no runtime class".to_owned(),
        });
    }
    let class = cluster.current(Identity::new("node.k8s.io", "RuntimeClass", "", name))?;
    class
        .root()
        .at(&["scheduling", "nodeSelector"])?
        .entries()
        .find_map(|wanted| {
            let node = spec
                .at(&["nodeSelector", wanted.name])
                .filter(|own| own.as_str() != wanted.value.as_str())?;
            let problem = format!(
                "this Pod and {} select different values of {}",
                class.label(),
                quoted(wanted.name)
            );
            Some(Conflict {
                node,
                class: Some(class),
                problem,
            })
        })
}
