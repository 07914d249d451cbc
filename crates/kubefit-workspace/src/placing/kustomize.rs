//! Traces a key or value of kustomize's output to a resource, a patch, or a field of a kustomization.

use std::collections::BTreeMap;

use kubefit::{KUSTOMIZATION_NAMES, Kustomizations, Role};
use kubefit_yaml::{Node, Span};

use super::probe::{Probe, only};
use super::sources::{Fragment, Sources, Spot, Trace};
use super::subject::{Subject, descendants, follow, is_scalar, keys_to, spoils, text_of};

/// The maps of a kustomization whose entries it adds to objects, by the keys under which they arrive.
const LABELS: [&str; 3] = ["commonLabels", "pairs", "labels"];
const ANNOTATIONS: [&str; 2] = ["commonAnnotations", "annotations"];

/// What acts on the resources of one rendering.
pub(super) struct Overlays<'a> {
    sources: &'a Sources<'a>,
    /// Kustomizations, and the Flux or Argo CD object that adds to the topmost.
    settings: Vec<&'a Fragment>,
    patches: Vec<&'a Fragment>,
    /// The file of that object. A mark in it would not reach the program.
    declaration: Option<usize>,
}

impl<'a> Overlays<'a> {
    /// `top` is the topmost kustomization, and `declared_at` the place of the Flux or Argo CD object.
    pub fn new(sources: &'a Sources<'a>, top: Option<usize>, declared_at: Option<Spot>) -> Self {
        let uses = Kustomizations::new(sources.files, &BTreeMap::new());
        let (mut holders, mut patches) = (Vec::new(), Vec::new());
        if let Some(Spot { file, span }) = declared_at {
            holders.extend(sources.fragments_at(file, span.range().start));
        }
        for (index, file) in sources.files.iter().enumerate() {
            if is_kustomization(&file.name) {
                holders.extend(sources.fragments(index));
            } else if uses.use_of(index).is_some_and(|it| it.role == Role::Patch) {
                patches.extend(sources.fragments(index));
            } else if file.text.contains("apiVersion: builtin") {
                holders.extend(sources.fragments(index));
            }
        }
        // What is applied last comes first.
        let declaration = declared_at.map(|spot| spot.file);
        holders.sort_by_key(|it| (Some(it.file) != declaration, Some(it.file) != top));
        let (inline, settings): (Vec<_>, _) =
            holders.into_iter().partition(|it| it.holder.is_some());
        Self {
            sources,
            settings,
            patches: [inline, patches].concat(),
            declaration,
        }
    }

    /// `is_misspelt` says that the subject is a key which no schema has, so that nothing merges by it.
    pub fn trace(
        &self,
        subject: Subject<'_>,
        is_misspelt: bool,
        origin: Option<usize>,
        probe: Probe<'_, '_>,
    ) -> Option<Trace> {
        let way = subject.lineage();
        let resource = origin.and_then(|file| self.resource(file, &way));
        let in_resource = resource.map(|(fragment, root)| (fragment, follow(root, &way)));
        let base = in_resource
            .filter(|(_, (node, is_there))| *is_there && subject.is_given_by(*node))
            .map(|(fragment, (node, _))| (fragment.spot_for(subject, node), node));

        let mut suspects = self.fields_giving(subject);
        // A kustomization's namespace replaces every other, so this common case needs no rendering.
        if let (Some("namespace"), Some(field)) = (subject.key(), suspects.first()) {
            return Some(Trace::exact(*field));
        }
        if base.is_none() || !subject.identifies() {
            let is_whole = |(_, node): &(_, Node<'_>)| node.equals(subject.node);
            let mut patched = self.patches_giving(subject, &way);
            if !is_misspelt && (subject.is_key || !is_scalar(subject.node)) {
                // Such a finding is about all that is below the key, which several may have written.
                patched.splice(0..0, base);
                let whole = patched.iter().copied().find(is_whole);
                if let Some(&(spot, _)) = whole.as_ref().or(patched.first()) {
                    let others = patched.iter().map(|(spot, _)| *spot);
                    return Some(match whole {
                        Some(_) => Trace::exact(spot),
                        None => Trace::near(spot).with(others, "this is merged into it"),
                    });
                }
            }
            suspects.extend(patched.into_iter().map(|(spot, _)| spot));
        }
        suspects.extend(base.map(|(spot, _)| spot));
        if let Some(trace) = self.choose(subject, &suspects, probe) {
            return Some(trace);
        }

        let nearest = in_resource.map(|(fragment, (node, _))| fragment.spot(node));
        let is_rewritten = in_resource.is_some_and(|(_, (_, is_there))| is_there);
        let written = in_resource.and_then(|(_, (node, _))| node.as_str());
        let patched = || self.nearest_patch(&way, in_resource.map(|(_, (node, _))| node));
        self.spoiling_part(subject, written)
            .or_else(|| self.copied_from(subject, probe))
            .or_else(|| patched().filter(|_| !is_rewritten).map(Trace::near))
            .or(nearest.map(Trace::near))
            .or_else(|| self.generator(origin?, subject))
    }

    /// The suspects are in the order of their likelihood.
    fn choose(
        &self,
        subject: Subject<'_>,
        suspects: &[Spot],
        probe: Probe<'_, '_>,
    ) -> Option<Trace> {
        let (&likeliest, others) = suspects.split_first()?;
        if others.is_empty() {
            return Some(Trace::exact(likeliest));
        }
        let Some(producers) = probe.producers(subject, suspects) else {
            return Some(Trace::near(likeliest).with(others.iter().copied(), "this has it too"));
        };
        let mut proven = suspects.iter().filter(|it| producers.contains(it));
        let unmarkable = suspects
            .iter()
            .filter(|it| Some(it.file) == self.declaration);
        Some(match proven.next().or_else(|| only(unmarkable)) {
            Some(spot) => Trace::exact(*spot).with(producers, "this has it too"),
            None => Trace::near(likeliest),
        })
    }

    /// The object of a file that the rendered one was made from. Prefixes and suffixes may have changed its name.
    fn resource(&self, file: usize, way: &[Node<'_>]) -> Option<(&'a Fragment, Node<'a>)> {
        let rendered = way[0];
        let fragments = self.sources.fragments(file).iter();
        let objects = fragments
            .filter(|it| it.holder.is_none())
            .flat_map(|fragment| {
                let root = fragment.root();
                root.list("items")
                    .chain([root])
                    .map(move |object| (fragment, object))
            });
        let of_kind = objects.filter(|(_, object)| object.text("kind") == rendered.text("kind"));
        let of_kind: Vec<_> = of_kind.collect();
        // Of equals, the last counts.
        of_kind.into_iter().rev().max_by_key(|(_, object)| {
            let namespace = |it: &Node<'_>| it.text_at(&["metadata", "namespace"]).to_owned();
            (
                name_likeness(*object, rendered),
                namespace(object) == namespace(&rendered),
            )
        })
    }

    /// The values in patches that stand where the subject does and would give it, the likeliest first.
    fn patches_giving(&self, subject: Subject<'_>, way: &[Node<'_>]) -> Vec<(Spot, Node<'a>)> {
        let mut found = Vec::new();
        for (patch, start, depth) in self.patch_starts(way) {
            let (node, is_there) = follow(start, &way[depth..]);
            if !is_there || !subject.is_given_by(node) {
                continue;
            }
            // An operation has the last key in its path.
            let is_in_path = subject.is_key && depth + 1 == way.len();
            let spot = match node.parent().and_then(|operation| operation.get("path")) {
                Some(path) if is_in_path => last_step(patch.spot(path), path.raw(), subject),
                _ => patch.spot_for(subject, node),
            };
            found.push((name_likeness(patch.root(), way[0]), spot, node));
        }
        found.sort_by_key(|(likeness, ..)| std::cmp::Reverse(*likeness));
        found
            .into_iter()
            .map(|(_, spot, node)| (spot, node))
            .collect()
    }

    /// The place in a patch that is further along the way than the resource gets.
    fn nearest_patch(&self, way: &[Node<'_>], in_resource: Option<Node<'_>>) -> Option<Spot> {
        let depth_of =
            |node: Node<'_>| std::iter::successors(node.parent(), |it| it.parent()).count();
        let reached = self
            .patch_starts(way)
            .into_iter()
            .map(|(patch, start, depth)| {
                let (node, _) = follow(start, &way[depth..]);
                (depth + depth_of(node) - depth_of(start), patch.spot(node))
            });
        let (depth, spot) = reached.max_by_key(|(depth, _)| *depth)?;
        (depth > depth_of(in_resource?)).then_some(spot)
    }

    /// Each value of a patch that may be merged into one on the way, with the index of that one.
    fn patch_starts(&self, way: &[Node<'_>]) -> Vec<(&'a Fragment, Node<'a>, usize)> {
        let mut starts = Vec::new();
        for &patch in &self.patches {
            let root = patch.root();
            // A patch with a target need not say what kind it is for.
            if root.is_map() && (root.text("kind") == way[0].text("kind") || patch.holder.is_some())
            {
                starts.push((patch, root, 0));
            }
            for operation in root.items() {
                let steps: Vec<_> = operation.text("path").split('/').skip(1).collect();
                let takes = |(step, node): (&&str, &Node<'_>)| match node.holder() {
                    Some(entry) => step.replace("~1", "/").replace("~0", "~") == entry.name,
                    // Later operations may have moved the item.
                    None => *step == "-" || step.parse::<usize>().is_ok(),
                };
                if steps.len() < way.len() && steps.iter().zip(&way[1..]).all(takes) {
                    starts.extend(
                        operation
                            .get("value")
                            .map(|value| (patch, value, steps.len())),
                    );
                }
            }
        }
        starts
    }

    /// Each scalar of the settings, with the keys that lead to it.
    fn fields(&self) -> impl Iterator<Item = (&'a Fragment, Node<'a>, Vec<&'a str>)> {
        self.settings.iter().flat_map(|&fragment| {
            let scalars = descendants(fragment.root()).filter(|node| is_scalar(*node));
            scalars.map(move |node| (fragment, node, keys_to(node)))
        })
    }

    /// The fields that set the subject outright, such as `namespace` or one of `commonLabels`.
    fn fields_giving(&self, subject: Subject<'_>) -> Vec<Spot> {
        let rendered = subject.keys();
        let sets = |written: &[&str]| match (written, &rendered[..]) {
            (["metadata", ..], _) => false,
            ([.., map, key], [.., "labels" | "matchLabels" | "selector", same]) if key == same => {
                LABELS.contains(map)
            }
            ([.., map, key], [.., "annotations", same]) if key == same => ANNOTATIONS.contains(map),
            _ if subject.is_key => false,
            (
                ["namespace"] | [.., "targetNamespace"] | [.., "kustomize", "namespace"],
                [.., key],
            ) => *key == "namespace",
            ([.., "replicas", "count"], ["spec", "replicas"]) => true,
            _ => false,
        };
        let fields = self.fields();
        let giving = fields.filter(|(_, node, keys)| sets(keys) && subject.is_given_by(*node));
        giving
            .map(|(fragment, node, _)| fragment.spot_for(subject, node))
            .collect()
    }

    /// A prefix, a tag or a variable that the value is made with, if it is all of the value or its likely fault.
    /// `written` is the resource's text in that place.
    fn spoiling_part(&self, subject: Subject<'_>, written: Option<&str>) -> Option<Trace> {
        let whole = text_of(subject.token())?;
        let is_image = subject.key() == Some("image");
        let (fragment, node, _) = self.fields().find(|(_, node, keys)| {
            let is_part = match keys[..] {
                [.., "namePrefix" | "nameSuffix" | "prefix" | "suffix"] => !is_image,
                [.., "newName" | "newTag" | "digest"] => is_image,
                [.., "substitute", name] => {
                    written.is_none_or(|it| it.contains(&format!("${{{name}")))
                }
                ["namespace"] => true,
                _ => false,
            };
            let part = text_of(*node).unwrap_or_default();
            let is_at_fault =
                part == whole || spoils(&part, &whole) || (is_image && whole.contains(&part));
            is_part && !part.is_empty() && is_at_fault
        })?;
        Some(Trace::exact(fragment.spot(node)))
    }

    /// Replacements and variables copy a value from anywhere, so only a rendering can tell from where.
    fn copied_from(&self, subject: Subject<'_>, probe: Probe<'_, '_>) -> Option<Trace> {
        let copies = |it: &&Fragment| {
            it.root()
                .get("replacements")
                .or(it.root().get("vars"))
                .is_some()
        };
        let value = text_of(subject.node).filter(|it| !it.is_empty() && !subject.is_key)?;
        if !self.settings.iter().any(copies) {
            return None;
        }
        let mut suspects = Vec::new();
        for (file, source) in self.sources.files.iter().enumerate() {
            // This also finds the values of generators, in `NAME=value`.
            for (start, _) in source.text.match_indices(&value) {
                let (before, after) = (&source.text[..start], &source.text[start + value.len()..]);
                if before.ends_with([' ', '=', '"', '\''])
                    && (after.is_empty()
                        || after.starts_with(['\r', '\n', '"', '\'', ',', '}', ']', ' ']))
                {
                    let span = Span::new(start, start + value.len());
                    suspects.push(Spot { file, span });
                }
            }
        }
        let producers = probe.producers(subject, &suspects)?;
        producers.first().copied().map(Trace::exact)
    }

    /// The entry of a kustomization that makes a ConfigMap or a Secret.
    fn generator(&self, file: usize, subject: Subject<'_>) -> Option<Trace> {
        let root = subject.lineage()[0];
        let list = match root.text("kind") {
            "ConfigMap" => "configMapGenerator",
            "Secret" => "secretGenerator",
            _ => return None,
        };
        let fragment = self.sources.fragments(file).first()?;
        let name = root.text_at(&["metadata", "name"]);
        let generators = fragment.root().list(list);
        let generators = generators.filter(|it| name.contains(it.text("name")));
        let generator = generators.max_by_key(|it| it.text("name").len())?;
        let entry = match subject.keys()[..] {
            ["data" | "binaryData", key] => {
                let mut entries = generator.list("literals").chain(generator.list("files"));
                let names = |text: &str| text.split('=').next().is_some_and(|it| it.ends_with(key));
                entries.find(|entry| entry.as_str().is_some_and(names))
            }
            ["type"] => generator.get("type"),
            ["metadata", "namespace"] => generator.get("namespace"),
            _ => None,
        };
        Some(Trace::near(fragment.spot(entry.or(generator.get("name"))?)))
    }
}

pub fn is_kustomization(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next();
    name.is_some_and(|name| KUSTOMIZATION_NAMES.contains(&name))
}

/// How much of the rendered object's name the written one has.
fn name_likeness(written: Node<'_>, rendered: Node<'_>) -> usize {
    let path = ["metadata", "name"];
    let (written, rendered) = (written.text_at(&path), rendered.text_at(&path));
    // A variable may stand for any part of it.
    let fixed = written.split('$').next().unwrap_or_default();
    if rendered.contains(fixed) {
        fixed.len()
    } else {
        0
    }
}

/// The subject's key within the path of a JSON patch's operation, or else the whole path.
fn last_step(path: Spot, written: &str, subject: Subject<'_>) -> Spot {
    let step = subject
        .key()
        .and_then(|key| Some((written.rfind(key)?, key.len())));
    let Some((start, length)) = step.filter(|_| !written.contains('\n')) else {
        return path;
    };
    let start = path.span.range().start + start;
    Spot {
        span: Span::new(start, start + length),
        ..path
    }
}
