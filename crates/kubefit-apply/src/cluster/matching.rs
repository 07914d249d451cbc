//! Which requests a webhook or an admission policy applies to.

use kubefit_api::gates;
use kubefit_model::Object;
use kubefit_server::{Binding, Definition, NAMESPACE_NAME_LABEL, Review, Subject};
use kubefit_yaml::Node;

use super::Cluster;
use crate::inventory::selector::Labels;
use crate::inventory::{Identity, Item, is_built_in_namespace, selector};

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
    /// It is for a pod that the item's controller makes, and not for the item itself.
    pub is_for_template: bool,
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
            is_for_template: false,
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
        item.pod.map(|_| Self {
            route,
            item,
            is_for_template: !item.is_bare_pod(),
            old: None,
        })
    }
}

impl<'a> Route<'a> {
    /// A webhook never sees admission's own configuration, or a broken one could not be removed.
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
        let crds = self.inventory.definitions(route.group, route.kind);
        let versions = crds
            .filter_map(|crd| Definition::of(crd.object))
            .flat_map(Definition::served_versions);
        versions.map(|version| (route.group, version)).collect()
    }

    /// Applies the `objectSelector` and `namespaceSelector` of `holder`.
    pub fn selectors_match(&self, holder: Node<'_>, request: Request<'a>) -> Match {
        let identity = request.item.identity;
        let is_namespace = request.item.is("", "Namespace");
        // Most selectors do not read the object, which then need not be decoded.
        let own = || Labels::of(Some(self.body(request).root()));
        // An update is selected by the labels that it takes away, too.
        let old = |old| Labels::of(Some(self.held(old).root()));
        let selects = |selector| {
            own().satisfy(selector) || request.old.is_some_and(|item| old(item).satisfy(selector))
        };
        let object_selector = holder
            .get("objectSelector")
            .filter(|selector| !selector.is_zero());
        if object_selector.is_some() && !selects(object_selector) {
            return Match::No;
        }
        let Some(selector) = holder.get("namespaceSelector") else {
            return Match::Yes;
        };
        if !request.route.is_namespaced {
            // No selector spares a cluster-scoped object, but a Namespace is matched on its own labels.
            return (!is_namespace || own().satisfy(Some(selector))).into();
        }
        let namespace = self.current(Identity::of_namespace(identity.namespace));
        let is_known = namespace.is_some()
            || is_built_in_namespace(identity.namespace)
            || selector::keys(selector).all(|key| key == NAMESPACE_NAME_LABEL);
        let labels = match namespace {
            Some(namespace) => Labels::of(Some(self.held(namespace).root())),
            None if self.target.has_gate(&gates::NAMESPACE_DEFAULT_LABEL_NAME) => {
                Labels::of_unseen_namespace(identity.namespace)
            }
            None => Labels::of(None),
        };
        Match::from(labels.satisfy(Some(selector))).min(if is_known {
            Match::Yes
        } else {
            Match::Maybe
        })
    }

    /// The object that a request carries.
    pub(super) fn body(&self, request: Request<'a>) -> &'a Object {
        let pod = request
            .is_for_template
            .then(|| self.held_pod(request.item))
            .flatten();
        pod.unwrap_or_else(|| self.held(request.item))
    }

    /// A request as CEL sees it.
    pub fn review(&self, request: Request<'a>) -> Review<'a> {
        let version = request.item.object.api_version();
        let old = match request.old {
            None => Binding::Null,
            Some(old) if old.object.api_version() == version => Binding::Object(self.subject(old)),
            // The server converts it to the request's version, which kubefit cannot do.
            Some(_) => Binding::Unknown,
        };
        let namespace = match request.item.identity.namespace {
            "" => Binding::Null,
            name => (self.current(Identity::of_namespace(name)))
                .map_or(Binding::Unknown, |namespace| {
                    Binding::Object(self.subject(namespace))
                }),
        };
        let subject = Subject {
            object: self.body(request),
            is_from_template: request.is_for_template,
            ..self.subject(request.item)
        };
        Review::new(subject, request.route.resource, old, namespace, self.target)
    }

    pub fn subject(&self, item: &'a Item<'a>) -> Subject<'a> {
        let object = self.held(item);
        Subject {
            object,
            is_from_template: false,
            may_lack_defaults: object.built_in.is_none()
                && !self.inventory.schemas.describe(object),
        }
    }
}
