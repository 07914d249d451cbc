//! Which requests a webhook or an admission policy applies to.

use kubefit_api::gates;
use kubefit_server::{Binding, Definition, Review, Subject};
use kubefit_yaml::Node;

use super::Cluster;
use crate::inventory::selector::{self, Labels, NAMESPACE_NAME_LABEL};
use crate::inventory::{Identity, Item, Lenient, is_built_in_namespace};

/// Ordered, so that the weakest of several answers is their `min`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Match {
    No,
    /// It depends on something that the manifests do not show.
    Maybe,
    Yes,
}

impl From<bool> for Match {
    fn from(matches: bool) -> Self {
        if matches { Self::Yes } else { Self::No }
    }
}

/// All that rules look at. Many requests share one route.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Route<'a> {
    pub group: &'a str,
    pub version: &'a str,
    pub kind: &'a str,
    pub resource: &'a str,
    pub is_namespaced: bool,
    pub is_update: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub route: Route<'a>,
    /// The object, or the workload whose pod it is.
    pub item: &'a Item<'a>,
    pub body: Node<'a>,
    /// The object that it updates.
    pub old: Option<&'a Item<'a>>,
}

impl<'a> Request<'a> {
    pub fn to_apply(item: &'a Item<'a>, old: Option<&'a Item<'a>>) -> Self {
        let route = Route {
            group: item.object.group(),
            version: item.object.version(),
            kind: item.identity.kind,
            resource: item.resource,
            is_namespaced: !item.identity.namespace.is_empty(),
            is_update: old.is_some(),
        };
        Self {
            route,
            item,
            body: item.root(),
            old,
        }
    }

    /// The request with which a workload's controller creates a pod.
    pub fn for_pod_of(item: &'a Item<'a>) -> Option<Self> {
        let route = Route {
            group: "",
            version: "v1",
            kind: "Pod",
            resource: "pods",
            is_namespaced: true,
            is_update: false,
        };
        Some(Self {
            route,
            item,
            body: item.pod?,
            old: None,
        })
    }
}

impl<'a> Route<'a> {
    /// Admission never sees its own configuration, or a broken webhook could not be removed.
    pub fn is_exempt(self) -> bool {
        self.group == "admissionregistration.k8s.io" || self.resource.is_empty()
    }

    /// Whether a rule names this route. With `equivalents`, naming another version of the resource will do.
    pub fn is_named_by(self, rule: Node<'_>, equivalents: &[(&str, &str)]) -> bool {
        let lists = |key, wanted: &str| rule.words(key).any(|word| word == "*" || word == wanted);
        let names_resource = |entry: &str| {
            let resource = entry.strip_suffix("/*").unwrap_or(entry);
            resource == "*" || resource == self.resource
        };
        let names_api = |&(group, version): &(&str, &str)| {
            lists("apiGroups", group) && lists("apiVersions", version)
        };
        rule.text("scope")
            != if self.is_namespaced {
                "Cluster"
            } else {
                "Namespaced"
            }
            && lists(
                "operations",
                if self.is_update { "UPDATE" } else { "CREATE" },
            )
            && rule.words("resources").any(names_resource)
            && (names_api(&(self.group, self.version)) || equivalents.iter().any(names_api))
    }
}

impl<'a> Cluster<'a> {
    /// The groups and versions under which the server offers a route's resource.
    pub fn equivalents(&self, route: Route<'a>) -> Vec<(&'a str, &'a str)> {
        if let Some(own) = kubefit_api::kind(route.group, route.version, route.kind) {
            return own
                .equivalents()
                .filter(|kind| self.target.serves(kind))
                .map(|kind| (kind.group, kind.version))
                .collect();
        }
        let crds = self.inventory.definitions(route.group, route.kind).iter();
        let versions = crds
            .filter_map(|&id| Definition::of(self.item(id).object))
            .flat_map(Definition::served_versions);
        versions.map(|version| (route.group, version)).collect()
    }

    /// Applies the `objectSelector` and `namespaceSelector` of `holder`.
    pub fn selectors_match(&self, holder: Node<'_>, request: Request<'a>) -> Match {
        let identity = request.item.identity;
        let is_namespace = request.item.is("", "Namespace");
        let own = if is_namespace {
            self.namespace_labels(identity.name, Some(request.body))
        } else {
            Labels::of(Some(request.body))
        };
        // An update is selected by the labels that it takes away, too.
        let mut labels = [
            Some(own),
            request.old.map(|old| Labels::of(Some(old.root()))),
        ]
        .into_iter()
        .flatten();
        if !labels.any(|labels| labels.satisfy(holder.get("objectSelector"))) {
            return Match::No;
        }
        let Some(selector) = holder.get("namespaceSelector") else {
            return Match::Yes;
        };
        if !request.route.is_namespaced {
            // No selector spares a cluster-scoped object, but a Namespace is matched on its own labels.
            return (!is_namespace || own.satisfy(Some(selector))).into();
        }
        let namespace = self.current(Identity::of_namespace(identity.namespace));
        let is_known = namespace.is_some()
            || is_built_in_namespace(identity.namespace)
            || selector::keys(selector).all(|key| key == NAMESPACE_NAME_LABEL);
        let labels = self.namespace_labels(identity.namespace, namespace.map(Item::root));
        Match::from(labels.satisfy(Some(selector))).min(if is_known {
            Match::Yes
        } else {
            Match::Maybe
        })
    }

    fn namespace_labels(&self, name: &'a str, manifest: Option<Node<'a>>) -> Labels<'a> {
        let mut labels = Labels::of(manifest);
        labels.automatic_name = self
            .target
            .has_gate(&gates::NAMESPACE_DEFAULT_LABEL_NAME)
            .then_some(name);
        labels
    }

    /// A request as CEL sees it.
    pub fn review(&self, request: Request<'a>) -> Review<'a> {
        let Route {
            group,
            version,
            kind,
            resource,
            is_update,
            ..
        } = request.route;
        let namespace = match request.item.identity.namespace {
            "" => Binding::Null,
            name => (self.current(Identity::of_namespace(name)))
                .map_or(Binding::Unknown, |namespace| {
                    Binding::Object(self.subject(namespace))
                }),
        };
        let subject = Subject {
            body: request.body,
            group,
            version,
            kind,
            ..self.subject(request.item)
        };
        Review::new(subject, resource, is_update, namespace, self.target)
    }

    pub fn subject(&self, item: &'a Item<'a>) -> Subject<'a> {
        let (object, identity) = (item.object, item.identity);
        let crd = self
            .inventory
            .definitions(identity.group, identity.kind)
            .first();
        Subject {
            body: object.root(),
            group: object.group(),
            version: object.version(),
            kind: identity.kind,
            namespace: identity.namespace,
            definition: crd.and_then(|&id| Definition::of(self.item(id).object)),
        }
    }
}
