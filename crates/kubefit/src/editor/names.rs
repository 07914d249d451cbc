//! The places where a manifest names something else in its bundle, and where that gets its name.

use kubefit_model::Object;
use kubefit_server::{containers, pod_template};
use kubefit_yaml::Node;

/// A value that names something.
#[derive(Clone, Copy)]
pub struct Reference<'a> {
    from: &'a Object,
    /// The map that it is a field of.
    map: Node<'a>,
    to: Named<'a>,
}

#[derive(Clone, Copy)]
enum Named<'a> {
    Object {
        kind: &'a str,
    },
    Key {
        kind: &'a str,
        owner: &'a str,
    },
    /// `field` tells whether it goes by its name or by its number.
    ServicePort {
        service: &'a str,
        field: &'a str,
    },
    /// Of the pods that a Service selects.
    PodPort,
    /// Of the container that the reference is in.
    OwnPort,
    Volume,
}

/// Where something gets its name.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub name: &'a str,
    pub object: &'a Object,
    pub node: Node<'a>,
}

/// The field that holds a map, or an empty text for any; a key of that map; and the kind that it names.
const OBJECT_NAMES: [(&str, &str, &str); 15] = [
    ("", "ingressClassName", "IngressClass"),
    ("", "namespace", "Namespace"),
    ("", "priorityClassName", "PriorityClass"),
    ("", "runtimeClassName", "RuntimeClass"),
    ("", "secretName", "Secret"),
    ("", "serviceAccountName", "ServiceAccount"),
    ("", "serviceName", "Service"),
    ("", "storageClassName", "StorageClass"),
    ("backendRefs", "name", "Service"),
    ("configMap", "name", "ConfigMap"),
    ("imagePullSecrets", "name", "Secret"),
    (
        "persistentVolumeClaim",
        "claimName",
        "PersistentVolumeClaim",
    ),
    ("secret", "name", "Secret"),
    ("service", "name", "Service"),
    ("spec", "serviceAccount", "ServiceAccount"),
];

impl<'a> Reference<'a> {
    /// None if the field of this value names nothing.
    pub fn at(from: &'a Object, value: Node<'a>) -> Option<Self> {
        let (key, map) = (value.holder()?.name, value.parent()?);
        let (field, outer) = holder_of(map)?;
        let to = match (field, key) {
            ("volumeMounts" | "volumeDevices", "name") => Named::Volume,
            ("httpGet" | "tcpSocket", "port") => Named::OwnPort,
            ("ports", "targetPort") if from.kind() == "Service" => Named::PodPort,
            ("port", "name" | "number") => Named::ServicePort {
                service: outer.text("name"),
                field: if key == "name" { "name" } else { "port" },
            },
            ("backendRefs", "port") => Named::ServicePort {
                service: map.text("name"),
                field: "port",
            },
            (_, "key") => {
                let source = if field == "items" { outer } else { map };
                let owner = source.get("secretName").or(source.get("name"))?;
                Named::Key {
                    kind: kind_named_by(owner)?,
                    owner: owner.as_str()?,
                }
            }
            _ => Named::Object {
                kind: kind_named_by(value)?,
            },
        };
        Some(Self { from, map, to })
    }

    /// Whether what it names is in its own object.
    pub fn is_local(self) -> bool {
        matches!(self.to, Named::Volume | Named::OwnPort)
    }

    /// All that it could name, in its own object or among these.
    pub fn candidates(self, objects: &'a [Object]) -> Vec<Declared<'a>> {
        let mut found = Vec::new();
        let mut add = |object, node: Option<Node<'a>>| {
            found.extend(node.and_then(|node| Declared::new(object, node)));
        };
        let mut above = std::iter::successors(self.map.parent(), |node| node.parent());
        match self.to {
            Named::Volume => {
                for volume in above.flat_map(|node| node.list("volumes")) {
                    add(self.from, volume.get("name"));
                }
                let spec = self.from.root().get("spec");
                for claim in spec
                    .into_iter()
                    .flat_map(|it| it.list("volumeClaimTemplates"))
                {
                    add(self.from, claim.at(&["metadata", "name"]));
                }
            }
            Named::OwnPort => {
                let container = above.find(|node| node.parent().is_some_and(Node::is_list));
                for port in container.into_iter().flat_map(|it| it.list("ports")) {
                    add(self.from, port.get("name"));
                }
            }
            _ => {
                let written = Some(self.map.text("namespace")).filter(|it| !it.is_empty());
                let namespace = written.or(self.from.namespace());
                for object in objects {
                    if object
                        .namespace()
                        .zip(namespace)
                        .is_none_or(|(a, b)| a == b)
                    {
                        self.add_from(object, &mut found);
                    }
                }
            }
        }
        found
    }

    fn add_from(self, object: &'a Object, found: &mut Vec<Declared<'a>>) {
        let root = object.root();
        let mut add =
            |node: Option<Node<'a>>| found.extend(node.and_then(|it| Declared::new(object, it)));
        let is = |kind, name| object.kind() == kind && object.name() == name;
        let generators = |kind| {
            root.list(match kind {
                "ConfigMap" => "configMapGenerator",
                "Secret" => "secretGenerator",
                _ => "",
            })
        };
        match self.to {
            Named::Object { kind } if object.kind() == kind => add(root.at(&["metadata", "name"])),
            Named::Object { kind } => generators(kind).for_each(|it| add(it.get("name"))),
            Named::Key { kind, owner } if is(kind, owner) => {
                let maps = ["data", "stringData", "binaryData"]
                    .into_iter()
                    .filter_map(|key| root.get(key));
                maps.flat_map(Node::entries)
                    .for_each(|entry| add(Some(entry.key)));
            }
            Named::Key { kind, owner } => {
                for generator in generators(kind).filter(|it| it.text("name") == owner) {
                    for (key, node) in ["literals", "files"]
                        .into_iter()
                        .flat_map(|key| generator.list(key).map(move |it| (key, it)))
                    {
                        let text = node.as_str().unwrap_or_default();
                        let of_file = text.rsplit('/').next().filter(|_| key == "files");
                        let name = text.split_once('=').map(|(name, _)| name).or(of_file);
                        found.extend(name.map(|name| Declared { name, object, node }));
                    }
                }
            }
            Named::ServicePort { service, field } if is("Service", service) => {
                let ports = root
                    .at(&["spec", "ports"])
                    .into_iter()
                    .flat_map(Node::items);
                ports.for_each(|port| add(port.get(field)));
            }
            Named::PodPort => {
                let selector = self.from.root().at(&["spec", "selector"]);
                let pod =
                    selector.and_then(|it| selects(it, object)?.parent()?.parent()?.get("spec"));
                let ports = pod
                    .into_iter()
                    .flat_map(containers)
                    .flat_map(|it| it.list("ports"));
                ports
                    .flat_map(|port| [port.get("name"), port.get("containerPort")])
                    .for_each(add);
            }
            _ => {}
        }
    }
}

impl<'a> Declared<'a> {
    fn new(object: &'a Object, node: Node<'a>) -> Option<Self> {
        let name = node.as_str().or(node.as_int().map(|_| node.raw()))?;
        (!name.is_empty()).then_some(Self { name, object, node })
    }
}

/// The labels of an object's pods, if they have all of the wanted ones.
pub fn selects<'a>(wanted: Node<'_>, object: &'a Object) -> Option<Node<'a>> {
    let labels = pod_template(object)?.at(&["metadata", "labels"])?;
    let mut entries = wanted.entries();
    (entries.len() > 0
        && entries.all(|it| labels.get(it.name).is_some_and(|own| own.equals(it.value))))
    .then_some(labels)
}

/// The field whose value or item a map is, and the map that has that field.
fn holder_of(map: Node<'_>) -> Option<(&str, Node<'_>)> {
    let value = map.parent().filter(|it| it.is_list()).unwrap_or(map);
    Some((value.holder()?.name, value.parent()?))
}

fn kind_named_by(value: Node<'_>) -> Option<&str> {
    let (key, map) = (value.holder()?.name, value.parent()?);
    let (field, _) = holder_of(map)?;
    if key == "name" && !map.text("kind").is_empty() {
        return Some(map.text("kind"));
    }
    // Custom kinds follow the built-in ones' lead, with names such as `passwordSecretRef`.
    let stem = field
        .strip_suffix("Ref")
        .map(|it| it.trim_end_matches("Key").to_ascii_lowercase());
    match stem.filter(|_| key == "name") {
        Some(stem) if stem.ends_with("secret") => Some("Secret"),
        Some(stem) if stem.ends_with("configmap") => Some("ConfigMap"),
        _ => {
            let mut rows = OBJECT_NAMES.iter();
            rows.find(|row| row.1 == key && (row.0.is_empty() || row.0 == field))
                .map(|row| row.2)
        }
    }
}
