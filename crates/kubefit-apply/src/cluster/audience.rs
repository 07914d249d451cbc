//! Finds the few webhooks or policies whose selectors may match a request, among one for each tenant.

use foldhash::HashMap;
use kubefit_model::Sort;
use kubefit_server::NAMESPACE_NAME_LABEL;
use kubefit_yaml::Node;

use super::Cluster;
use super::matching::{Request, Route};
use crate::inventory::Identity;

/// Among so few, trying each is quicker than decoding objects for their labels.
const MOST_TRIED_IN_TURN: usize = 8;

/// A selector's name, with a label's key and value.
type Label<'a> = (&'static str, &'a str, &'a str);

const NAMESPACE: &str = "namespaceSelector";
const OBJECT: &str = "objectSelector";

/// Some numbered things with selectors. Each is filed under its rarest requirement, or else is tried on every request.
#[derive(Default)]
pub(crate) struct Audience<'a> {
    by_label: HashMap<Label<'a>, Vec<usize>>,
    unfiled: Vec<usize>,
}

impl<'a> Audience<'a> {
    /// Each member comes with the nodes that hold its selectors, all of which must match. It serves the requests
    /// of one route.
    pub fn new(members: &[(usize, Vec<Node<'a>>)], route: Route<'_>) -> Self {
        let mut audience = Self::default();
        // No `namespaceSelector` spares a cluster-scoped object other than a Namespace.
        let selectors: &[_] =
            match route.is_namespaced || (route.group, route.kind) == ("", "Namespace") {
                _ if members.len() <= MOST_TRIED_IN_TURN => &[],
                true => &[NAMESPACE, OBJECT],
                false => &[OBJECT],
            };
        let of_member = |(_, holders): &(usize, Vec<Node<'a>>)| requirements(holders, selectors);
        let all: Vec<_> = members.iter().map(of_member).collect();
        let mut counts = HashMap::<_, usize>::default();
        for label in all.iter().flatten().flatten() {
            *counts.entry(label).or_default() += 1;
        }
        for ((number, _), requirements) in members.iter().zip(&all) {
            let commonest = |labels: &&Vec<Label<'a>>| labels.iter().map(|it| counts[it]).max();
            match requirements.iter().min_by_key(commonest) {
                None => audience.unfiled.push(*number),
                Some(labels) => {
                    for label in labels {
                        audience.by_label.entry(*label).or_default().push(*number);
                    }
                }
            }
        }
        audience
    }

    /// The members that may match, in their order.
    pub fn candidates(&self, cluster: &Cluster<'a>, request: Request<'a>) -> Vec<usize> {
        let mut found = self.unfiled.clone();
        if self.by_label.is_empty() {
            return found;
        }
        let name = request.item.identity.namespace;
        let own = cluster.body(request).root();
        let namespace = match cluster.current(Identity::of_namespace(name)) {
            _ if !request.route.is_namespaced => Some(own),
            namespace => namespace.map(|it| cluster.held(it).root()),
        };
        let old = request.old.map(|old| cluster.held(old).root());
        let mut labels = vec![(NAMESPACE, NAMESPACE_NAME_LABEL, name)];
        for (selector, object) in [(NAMESPACE, namespace), (OBJECT, Some(own)), (OBJECT, old)] {
            labels.extend(texts_in(
                selector,
                object.and_then(|it| it.at(&["metadata", "labels"])),
            ));
        }
        found.extend(
            labels
                .iter()
                .filter_map(|it| self.by_label.get(it))
                .flatten(),
        );
        found.sort_on(|it| *it);
        found.dedup();
        found
    }
}

/// For each requirement that only certain labels meet, those labels.
fn requirements<'a>(holders: &[Node<'a>], selectors: &[&'static str]) -> Vec<Vec<Label<'a>>> {
    let mut all = Vec::new();
    for (holder, &name) in holders
        .iter()
        .flat_map(|holder| selectors.iter().map(move |name| (holder, name)))
    {
        let Some(selector) = holder.get(name) else {
            continue;
        };
        all.extend(texts_in(name, selector.get("matchLabels")).map(|label| vec![label]));
        for expression in selector
            .list("matchExpressions")
            .filter(|it| it.text("operator") == "In")
        {
            let label = |value: Node<'a>| {
                (
                    name,
                    expression.text("key"),
                    value.as_str().unwrap_or_default(),
                )
            };
            all.push(expression.list("values").map(label).collect());
        }
    }
    all
}

fn texts_in<'a>(selector: &'static str, map: Option<Node<'a>>) -> impl Iterator<Item = Label<'a>> {
    let entries = map.into_iter().flat_map(Node::entries);
    entries.filter_map(move |entry| Some((selector, entry.name, entry.value.as_str()?)))
}
