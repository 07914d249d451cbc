//! The objects that are being checked, as the cluster has them now.

use std::collections::{BTreeMap, BTreeSet};

use kubefit::{File, ObjectKey, Wanted};
use kubefit_api::names::{dns_label, dns_subdomain, path_segment};
use serde_json::{Value, json};

use super::kubectl::{Listing, forbidden_subject};
use super::{Cluster, resource_name, yaml};
use crate::Failure;
use crate::json::Lenient;

/// With more objects of one kind than this, one list takes the place of a request for each.
const MOST_BY_NAME: usize = 8;

#[derive(Default)]
pub(crate) struct Live {
    objects: BTreeMap<ObjectKey, (Value, File)>,
    /// Those that may exist, but could not be read.
    unseen: BTreeSet<ObjectKey>,
}

/// An object that the cluster could have, and a version of it that the cluster serves.
#[derive(Clone, Copy)]
struct Request<'a> {
    wanted: &'a Wanted,
    api_version: &'a str,
}

impl Live {
    /// The file that holds an object.
    pub fn file_of(&self, name: &ObjectKey) -> Option<&File> {
        Some(&self.objects.get(name)?.1)
    }

    pub(super) fn object(&self, name: &ObjectKey) -> Option<&Value> {
        Some(&self.objects.get(name)?.0)
    }

    pub fn is_unseen(&self, name: &ObjectKey) -> bool {
        self.unseen.contains(name)
    }

    /// Keeps those that were asked for, since a list has others too.
    fn add(&mut self, objects: Vec<Value>, requests: &[Request<'_>]) {
        let mut asked = BTreeMap::<_, Vec<_>>::new();
        for Request {
            wanted,
            api_version,
        } in requests
        {
            let key = (
                *api_version,
                wanted.name.kind.as_str(),
                wanted.name.name.as_str(),
            );
            asked.entry(key).or_default().push(&wanted.name);
        }
        for object in objects {
            let metadata = &object["metadata"];
            let (kind, name) = (object["kind"].text(), metadata["name"].text());
            let namespace = metadata["namespace"].text();
            // Without its CRD, an object is taken to have a namespace.
            let is_it = |name: &&&ObjectKey| namespace.is_empty() || name.namespace == namespace;
            let candidates = asked.get(&(object["apiVersion"].text(), kind, name));
            for own in candidates.into_iter().flatten().filter(is_it) {
                let slash = if namespace.is_empty() { "" } else { "/" };
                let label = format!("<cluster: {kind} {namespace}{slash}{name}>");
                let file = File::new(label, yaml::document(&object));
                self.objects.insert((*own).clone(), (object.clone(), file));
            }
        }
    }
}

impl Cluster<'_> {
    /// It takes at most two calls.
    pub fn live<'a>(&self, wanted: impl Iterator<Item = &'a Wanted>) -> Result<Live, Failure> {
        let wanted: BTreeMap<_, _> = wanted.map(|it| (&it.name, it)).collect();
        let definitions = self.served_versions();
        let mut by_resource = BTreeMap::<_, Vec<_>>::new();
        for request in wanted
            .values()
            .filter_map(|it| self.request(it, &definitions))
        {
            let resource = self.resource_to_list(request);
            by_resource.entry(resource).or_default().push(request);
        }
        let (mut listed, mut named) = (BTreeMap::new(), Vec::new());
        for (resource, requests) in by_resource {
            match resource.filter(|_| requests.len() > MOST_BY_NAME) {
                Some(resource) => drop(listed.insert(resource, requests)),
                None => named.extend(requests),
            }
        }
        let mut live = Live::default();
        named.extend(self.read_lists(listed, &mut live));
        self.read_by_name(&named, &mut live)?;
        Ok(live)
    }

    /// The `apiVersion`s of each custom group and kind.
    fn served_versions(&self) -> BTreeMap<(&str, &str), Vec<String>> {
        let specs = self.snapshot.objects().iter().map(|crd| &crd["spec"]);
        let entry = |spec: &'_ Value| {
            let served = spec["versions"]
                .items()
                .iter()
                .filter(|it| it["served"] == true);
            served
                .map(|it| format!("{}/{}", spec["group"].text(), it["name"].text()))
                .collect()
        };
        specs
            .filter(|spec| spec["names"].is_object())
            .map(|spec| {
                (
                    (spec["group"].text(), spec["names"]["kind"].text()),
                    entry(spec),
                )
            })
            .collect()
    }

    /// None if the cluster cannot have the object.
    fn request<'a>(
        &self,
        wanted: &'a Wanted,
        definitions: &'a BTreeMap<(&'a str, &'a str), Vec<String>>,
    ) -> Option<Request<'a>> {
        let ObjectKey {
            group,
            kind,
            namespace,
            name,
        } = &wanted.name;
        let is_named = !name.is_empty() && path_segment(name).is_ok();
        let is_placed = namespace.is_empty() || dns_label(namespace).is_ok();
        let has_kind = |api_version: &&String| {
            let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
            let built_in = kubefit_api::kind(group, version, kind);
            self.served.contains(*api_version)
                && built_in.is_none_or(|it| it.present.contains(self.snapshot.known_release()))
        };
        let api_version = match definitions.get(&(group.as_str(), kind.as_str())) {
            Some(served) => {
                (wanted.api_versions.iter().find(|it| served.contains(it))).or(served.first())
            }
            None => wanted.api_versions.iter().find(has_kind),
        };
        Some(Request {
            wanted,
            api_version: api_version.filter(|_| is_named && is_placed)?,
        })
    }

    /// As in `deployments.v1.apps`. Every part is a word that the cluster itself has given, so none is a manifest's own.
    /// Secrets are never listed, so that no more of them are read than are checked.
    fn resource_to_list(
        &self,
        Request {
            wanted,
            api_version,
        }: Request<'_>,
    ) -> Option<String> {
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        let name = resource_name(&wanted.resource, group);
        (self.listable.contains(&name) && dns_subdomain(&name).is_ok() && name != "secrets")
            .then(|| format!("{}.{version}.{group}", wanted.resource))
    }

    /// Returns what is left to ask for by name, as a user may be allowed to get what they may not list.
    fn read_lists<'a>(
        &self,
        mut lists: BTreeMap<String, Vec<Request<'a>>>,
        live: &mut Live,
    ) -> Vec<Request<'a>> {
        let requests: Vec<_> = lists.values().flatten().copied().collect();
        if requests.is_empty() {
            return requests;
        }
        let namespaces = requests.iter().map(|it| it.wanted.name.namespace.as_str());
        let mut namespaces: BTreeSet<_> = namespaces.filter(|it| !it.is_empty()).collect();
        let scope = match (namespaces.pop_first(), namespaces.is_empty()) {
            (Some(only), true) => format!("--namespace={only}"),
            _ => "--all-namespaces".to_owned(),
        };
        let resources = lists.keys().cloned().collect::<Vec<_>>().join(",");
        let listing = self.kubectl.export(&[&scope, "--", &resources], "");
        let listing = listing.and_then(Listing::of);
        let Ok((objects, forbidden)) =
            listing.and_then(|it| Ok((it.reply.objects()?, it.forbidden)))
        else {
            return requests;
        };
        live.add(objects, &requests);
        lists.retain(|_, requests| forbidden.contains(&requests[0].resource()));
        lists.into_values().flatten().collect()
    }

    /// The names go to standard input, so none can be taken for a flag.
    fn read_by_name(&self, requests: &[Request<'_>], live: &mut Live) -> Result<(), Failure> {
        if requests.is_empty() {
            return Ok(());
        }
        let reference = |Request {
                             wanted,
                             api_version,
                         }: &Request<'_>| {
            let metadata = json!({ "name": wanted.name.name, "namespace": wanted.name.namespace });
            json!({ "apiVersion": api_version, "kind": wanted.name.kind, "metadata": metadata })
        };
        let items: Vec<_> = requests.iter().map(reference).collect();
        let input = json!({ "apiVersion": "v1", "kind": "List", "items": items }).to_string();
        let reply = (self.kubectl).export(&["--ignore-not-found", "--filename=-"], &input)?;
        live.add(reply.objects()?, requests);
        if reply.has_succeeded() {
            return Ok(());
        }
        // A complaint of the server's that names no object may be about any.
        let (mut forbidden, mut is_any_in_doubt) = (BTreeSet::new(), false);
        for complaint in reply.complaints() {
            if let Some(subject) = forbidden_subject(complaint) {
                let (resource, name) = subject.split_once(' ').unwrap_or((subject, ""));
                forbidden.extend([
                    (resource, name.trim_matches('"')),
                    ("", name.trim_matches('"')),
                ]);
            } else if complaint.starts_with("Error from server")
                && !complaint.contains("(Unauthorized)")
            {
                is_any_in_doubt = true;
            } else if !complaint.contains("no matches for kind")
                && !complaint.contains("ensure CRDs are installed")
            {
                return Err(reply.failure());
            }
        }
        if reply.complaints().next().is_none() {
            return Err(reply.failure());
        }
        for request in requests {
            let name = &request.wanted.name;
            let is_forbidden = forbidden.contains(&(&request.resource(), &name.name));
            if (is_any_in_doubt || is_forbidden) && !live.objects.contains_key(name) {
                live.unseen.insert(name.clone());
            }
        }
        Ok(())
    }
}

impl Request<'_> {
    /// As the server's complaints have it. Empty if the kind is unknown.
    fn resource(self) -> String {
        match (
            self.wanted.resource.as_str(),
            self.api_version.split_once('/'),
        ) {
            (resource @ "", _) | (resource, None) => resource.to_owned(),
            (resource, Some((group, _))) => resource_name(resource, group),
        }
    }
}
