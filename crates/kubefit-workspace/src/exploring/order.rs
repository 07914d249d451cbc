//! The order between bundles, as far as Flux's `dependsOn` and Argo CD's waves state it.

use std::collections::BTreeSet;

use kubefit::{BUNDLE_ORDER, Diagnostic};

use super::delivery::Delivery;
use super::found::Found;
use super::manifest::Manifest;
use crate::problems::problem;
use crate::{Completeness, Location};

pub(super) struct Order<'a> {
    found: &'a [Found],
    /// For each bundle, all that are applied before it.
    earlier: Vec<BTreeSet<usize>>,
}

impl<'a> Order<'a> {
    pub fn new(found: &'a [Found]) -> Self {
        let direct: Vec<Vec<_>> = found
            .iter()
            .map(|later| {
                (0..found.len())
                    .filter(|&index| comes_just_before(index, &found[index], later))
                    .collect()
            })
            .collect();
        let closure = |start: usize| {
            let (mut all, mut pending) = (BTreeSet::new(), direct[start].clone());
            while let Some(index) = pending.pop() {
                if all.insert(index) {
                    pending.extend(&direct[index]);
                }
            }
            all
        };
        Self {
            found,
            earlier: (0..found.len()).map(closure).collect(),
        }
    }

    pub fn earlier(&self, index: usize) -> &BTreeSet<usize> {
        &self.earlier[index]
    }

    pub fn problems(&self, index: usize, written: &[Manifest]) -> Vec<Diagnostic> {
        let found = &self.found[index];
        let (Some(delivery), Some(parent)) = (&found.candidate.delivery, found.parent) else {
            return Vec::new();
        };
        let Some(location) = &delivery.location else {
            return Vec::new();
        };
        let parent = &self.found[parent];
        let declares_it = |manifest: &&Manifest| {
            manifest.kind == delivery.kind
                && delivery.id == format!("{}/{}", parent.namespace_of(manifest), manifest.name)
        };
        let declaration = parent
            .manifests
            .iter()
            .find(declares_it)
            .and_then(|manifest| parent.as_written(manifest, written).0);
        let at_dependencies = declaration.map_or_else(
            || location.clone(),
            |manifest| manifest.locate(&["spec", "dependsOn"]),
        );
        let mut problems = self.unmet_dependencies(index, delivery, &at_dependencies);
        problems.extend(self.unstated_needs(index, delivery, location));
        problems
    }

    fn cluster_of(&self, index: usize) -> impl Iterator<Item = (usize, &'a Found)> + Clone {
        let cluster = self.found[index].cluster;
        self.found
            .iter()
            .enumerate()
            .filter(move |(_, other)| other.cluster == cluster)
    }

    fn unmet_dependencies(
        &self,
        index: usize,
        delivery: &Delivery,
        location: &Location,
    ) -> Vec<Diagnostic> {
        let Delivery { kind, id, .. } = delivery;
        if self.earlier[index].contains(&index) {
            let message =
                format!("this {kind} depends on itself through others, so Flux never applies it");
            return vec![problem(
                &BUNDLE_ORDER,
                location.clone(),
                message,
                "remove one `dependsOn` of the circle",
            )];
        }
        // A HelmRelease is not taken to bring Flux objects, but any other bundle that is not at hand might.
        let is_known = |(_, other): (usize, &Found)| {
            other.draft.completeness == Completeness::Whole
                || other
                    .candidate
                    .delivery
                    .as_ref()
                    .is_some_and(|it| it.kind == "HelmRelease")
        };
        if !self.cluster_of(index).all(is_known) {
            return Vec::new();
        }
        let deliveries = self
            .found
            .iter()
            .filter_map(|other| other.candidate.delivery.as_ref());
        let known = deliveries
            .filter(|other| other.kind == *kind)
            .map(|other| other.id.as_str());
        // Where a namespace is not known, the name has to do.
        let is_meant =
            |other: &str, wanted: &str| other.ends_with(wanted) || wanted.ends_with(other);
        let unmet = delivery.depends_on.iter().filter(|wanted| {
            !wanted.contains('$') && !known.clone().any(|other| is_meant(other, wanted))
        });
        let report = |wanted: &String| {
            let message = format!(
                "no {kind} `{wanted}` is in this repository, so Flux applies `{id}` only if the cluster has one"
            );
            let near = kubefit::closest(wanted, known.clone());
            let help = near.map_or_else(
                || "correct the name or the namespace".to_owned(),
                |near| format!("did you mean `{near}`?"),
            );
            problem(&BUNDLE_ORDER, location.clone(), message, help)
        };
        unmet.map(report).collect()
    }

    /// One finding for each bundle that provides a kind or a namespace, and is not known to come first.
    fn unstated_needs(
        &self,
        index: usize,
        delivery: &Delivery,
        location: &Location,
    ) -> Vec<Diagnostic> {
        let found = &self.found[index];
        let creates_namespace = delivery
            .applying
            .options
            .sync_options
            .iter()
            .any(|option| option == "CreateNamespace=true");
        let provides = |other: &Found, user: &Manifest| {
            other
                .manifests
                .iter()
                .find_map(|manifest| match &manifest.defines {
                    Some(definition) if user.is(&definition.group, &definition.kind) => {
                        Some(format!("the CRD of `{}`", user.kind))
                    }
                    None if manifest.is("", "Namespace")
                        && manifest.name == found.namespace_of(user)
                        && !creates_namespace =>
                    {
                        Some(format!("the namespace `{}`", manifest.name))
                    }
                    _ => None,
                })
        };
        let is_there_already = |need: &str, user: &Manifest| {
            let mut before = self.earlier[index].iter().chain([&index]);
            let is_built_in = [
                "default",
                "kube-system",
                "kube-public",
                "flux-system",
                "argocd",
            ]
            .iter()
            .any(|name| need == format!("the namespace `{name}`"));
            is_built_in
                || before.any(|&other| provides(&self.found[other], user).as_deref() == Some(need))
        };
        let mut problems = Vec::new();
        for (_, other) in self
            .cluster_of(index)
            .filter(|(other, _)| *other != index && !self.earlier[index].contains(other))
        {
            let Some(provider) = other
                .candidate
                .delivery
                .as_ref()
                .filter(|provider| provider.kind == delivery.kind)
            else {
                continue;
            };
            // Argo CD has no way to order Applications but the waves of one parent.
            let is_argo = delivery.kind == "Application";
            if is_argo && !(other.parent == found.parent && provider.wave > delivery.wave) {
                continue;
            }
            let unmet = |user| provides(other, user).filter(|need| !is_there_already(need, user));
            let Some(need) = found.manifests.iter().find_map(unmet) else {
                continue;
            };
            let (kind, name) = (&provider.kind, &provider.id);
            let (fault, help) = if is_argo {
                (
                    "which is in a later wave",
                    format!(
                        "give this Application a `sync-wave` above {}",
                        provider.wave
                    ),
                )
            } else {
                (
                    "which it does not depend on",
                    format!("add `{name}` to `dependsOn`"),
                )
            };
            let message = format!(
                "this needs {need} from the {kind} `{name}`, {fault}, so on a new cluster it fails until that is applied"
            );
            problems.push(problem(&BUNDLE_ORDER, location.clone(), message, help));
        }
        problems
    }
}

fn comes_just_before(index: usize, first: &Found, later: &Found) -> bool {
    let (Some(first_delivery), Some(delivery)) =
        (&first.candidate.delivery, &later.candidate.delivery)
    else {
        return later.parent == Some(index);
    };
    let is_peer = first.cluster == later.cluster && first_delivery.kind == delivery.kind;
    let is_earlier_wave = first.parent == later.parent && first_delivery.wave < delivery.wave;
    later.parent == Some(index)
        || (is_peer && (is_earlier_wave || delivery.depends_on.contains(&first_delivery.id)))
}
