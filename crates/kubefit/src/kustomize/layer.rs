//! Reads each kustomization on its own: what it includes, and what it does to that.

use std::collections::{BTreeMap, BTreeSet};

use kubefit_model::File;
use kubefit_yaml::Node;

use super::locations::Locations;
use super::{Effect, Excerpt, Role, Selector, Use, keys_of, to_json};

/// How deep folders of transformers are followed, which also ends a circle of them.
const MOST_NESTED_TRANSFORMERS: usize = 3;

/// Kustomize writes its namespace here in a `v1` CRD, and leaves the same field of a `v1beta1` one alone.
const CONVERSION_NAMESPACE: &str = "spec.conversion.webhook.clientConfig.service.namespace";

#[derive(Default)]
pub(super) struct Layer {
    /// Files of objects, and other layers.
    pub includes: Vec<usize>,
    pub steps: Vec<Step>,
    pub is_component: bool,
    /// These three add up to those of a [`super::Reach`].
    pub is_open: bool,
    pub affixes: Vec<String>,
    pub renames: bool,
}

/// A [`super::Mention`] whose reach is not known yet.
pub(super) struct Step {
    pub file: usize,
    pub selector: Selector,
    pub effect: Effect,
    /// It also holds in the kustomizations that include this one.
    pub is_inherited: bool,
}

pub(super) struct Reader<'a> {
    files: &'a [File],
    locations: &'a Locations<'a>,
    pub uses: BTreeMap<usize, Use>,
    pub missing: BTreeSet<String>,
    /// The layer that is being read, and the file from which its paths count.
    layer: Layer,
    file: usize,
}

impl<'a> Reader<'a> {
    pub fn new(files: &'a [File], locations: &'a Locations<'a>) -> Self {
        Self {
            files,
            locations,
            uses: BTreeMap::new(),
            missing: BTreeSet::new(),
            layer: Layer::default(),
            file: 0,
        }
    }

    /// A kustomization's layer goes by the index of its file. Those of Flux and Argo CD get the numbers after them.
    pub fn layers(&mut self) -> BTreeMap<usize, Layer> {
        let (mut layers, mut delivered) = (BTreeMap::new(), Vec::new());
        for (index, file) in self.files.iter().enumerate() {
            self.file = index;
            let has =
                |word: &str| memchr::memmem::find(file.text.as_bytes(), word.as_bytes()).is_some();
            if self.locations.is_kustomization(index) {
                for root in Excerpt::of_file(self.files, index) {
                    self.read_kustomization(&root);
                }
                layers.insert(index, std::mem::take(&mut self.layer));
            }
            if has("patches") && (has("kustomize.toolkit.fluxcd.io/") || has("argoproj.io/")) {
                for root in Excerpt::of_file(self.files, index) {
                    delivered.extend(self.read_delivery(&root));
                }
            }
        }
        layers.extend((self.files.len()..).zip(delivered));
        layers
    }

    fn read_kustomization(&mut self, root: &Excerpt) {
        self.layer.is_component = root.text("kind") == "Component";
        for entry in ["resources", "bases", "components"]
            .iter()
            .flat_map(|key| root.items(key))
        {
            match self.find(&entry) {
                Some(file) => self.layer.includes.push(file),
                None => self.layer.is_open = true,
            }
        }
        self.layer.is_open |= root.get("helmCharts").or(root.get("generators")).is_some();
        self.read_changes(root);
        for variable in root.items("vars") {
            let path = variable.get("fieldref");
            let paths = path
                .iter()
                .map(|path| keys_of(path.text("fieldPath")))
                .collect();
            if let Some(source) = variable.get("objref") {
                self.add_fields(&source, paths, true);
            }
        }
        for entry in root.items("configurations") {
            for configuration in self.documents_at(&entry) {
                self.read_configuration(&configuration);
            }
        }
        for entry in root.items("transformers") {
            self.read_transformers(&entry, MOST_NESTED_TRANSFORMERS);
        }
        for generator in [
            root.items("configMapGenerator"),
            root.items("secretGenerator"),
        ]
        .concat()
        {
            for entry in generator.items("files") {
                let text = entry.node().as_str().unwrap_or_default();
                let path = text.split_once('=').map_or(text, |(_, path)| path);
                if let Ok(file) = self.locations.find(self.file, path) {
                    self.note_use(file, Role::Data);
                }
            }
        }
    }

    /// A Flux Kustomization or an Argo CD Application patches the folder that it delivers.
    fn read_delivery(&mut self, root: &Excerpt) -> Vec<Layer> {
        let Some(spec) = root.get("spec") else {
            return Vec::new();
        };
        let sources = match root.text("kind") {
            "Kustomization" => vec![spec],
            "Application" => spec
                .get("source")
                .into_iter()
                .chain(spec.items("sources"))
                .collect(),
            _ => Vec::new(),
        };
        let read = |source: &Excerpt| {
            self.layer.includes = self.locations.below(source.text("path"));
            self.read_changes(&source.get("kustomize").unwrap_or_else(|| source.clone()));
            std::mem::take(&mut self.layer)
        };
        sources.iter().map(read).collect()
    }

    fn read_changes(&mut self, root: &Excerpt) {
        for key in ["namePrefix", "nameSuffix", "prefix", "suffix"] {
            let affix = root.text(key);
            self.layer
                .affixes
                .extend((!affix.is_empty()).then(|| affix.to_owned()));
        }
        for key in [
            "patches",
            "patchesStrategicMerge",
            "patchesJson6902",
            "paths",
        ] {
            root.items(key)
                .iter()
                .for_each(|entry| self.read_patch(entry));
        }
        for entry in root.items("replacements") {
            let documents = match entry.get("path") {
                Some(path) => self.documents_at(&path),
                None => vec![entry],
            };
            for document in documents {
                self.read_replacement(&document);
                for item in document.node().items() {
                    self.read_replacement(&document.with(item));
                }
            }
        }
        if root
            .get("namespace")
            .or(root.get("targetNamespace"))
            .is_some()
        {
            let effect = Effect::Fields(vec![keys_of(CONVERSION_NAMESPACE)]);
            self.add(root.file, Selector::default(), effect);
        }
        let common = root
            .get("commonLabels")
            .filter(|it| it.node().entries().len() > 0);
        let labels = root.items("labels").into_iter().map(|entry| {
            let is_on = |key| entry.node().get(key).and_then(Node::as_bool) == Some(true);
            (is_on("includeSelectors"), is_on("includeTemplates"))
        });
        for (in_selectors, in_templates) in labels.chain(common.map(|_| (true, true))) {
            let effect = Effect::Labels {
                in_selectors,
                in_templates: in_templates || in_selectors,
            };
            self.add(root.file, Selector::default(), effect);
        }
    }

    /// An entry is a path, the patch itself as a string, or a map with either of those and perhaps a target.
    fn read_patch(&mut self, entry: &Excerpt) {
        let mut sources = ["path", "patch", "jsonOp"]
            .iter()
            .filter_map(|key| entry.get(key));
        let source = sources.next().unwrap_or_else(|| entry.clone());
        let target = entry
            .get("target")
            .map(|target| Selector::of_target(&target));
        let patches = self.documents_at(&source);
        if let Some(patch) = patches
            .first()
            .filter(|patch| patch.string_span().is_none())
        {
            self.note_use(patch.file, Role::Patch);
        }
        if patches.is_empty() {
            self.add(
                entry.file,
                target.clone().unwrap_or_default(),
                Effect::Unknown,
            );
        }
        for document in patches {
            if document.node().is_list() {
                let effect = Effect::Operations(to_json(document.node()));
                self.layer.renames |= effect.paths().iter().any(|path| path == "metadata.name");
                self.add(document.file, target.clone().unwrap_or_default(), effect);
                continue;
            }
            let is_list = document.text("kind").ends_with("List");
            for patch in if is_list {
                document.items("items")
            } else {
                vec![document]
            } {
                let selector = target.clone().unwrap_or_else(|| Selector::of_patch(&patch));
                self.add(patch.file, selector, Effect::Merge(patch));
            }
        }
    }

    fn read_replacement(&mut self, replacement: &Excerpt) {
        if let Some(source) = replacement.get("source") {
            self.add_fields(&source, vec![keys_of(source.text("fieldPath"))], false);
        }
        for target in replacement.items("targets") {
            let paths = target.items("fieldPaths");
            let paths = paths.iter().filter_map(|path| path.node().as_str());
            let paths: Vec<_> = paths.map(keys_of).collect();
            for selector in target
                .get("select")
                .into_iter()
                .chain(target.items("reject"))
            {
                self.add_fields(&selector, paths.clone(), false);
            }
        }
    }

    fn read_transformers(&mut self, entry: &Excerpt, depth: usize) {
        for root in self.documents_at(entry) {
            if root.string_span().is_none() && self.locations.is_kustomization(root.file) {
                // Its resources are more transformers, whose paths count from its own folder.
                let outer = std::mem::replace(&mut self.file, root.file);
                for inner in root.items("resources").iter().filter(|_| depth > 0) {
                    self.read_transformers(inner, depth - 1);
                }
                self.file = outer;
            } else if matches!(
                root.text("kind"),
                "PatchTransformer" | "PatchJson6902Transformer"
            ) {
                self.read_patch(&root);
            } else {
                self.read_changes(&root);
                if let Some(patches) = root.get("patches").filter(|it| !it.node().is_list()) {
                    self.read_patch(&patches);
                }
                for spec in root.items("fieldSpecs") {
                    self.read_field_spec(&spec, false);
                }
            }
        }
    }

    /// Every list of a configuration holds field specs, and a name reference holds more of them.
    fn read_configuration(&mut self, map: &Excerpt) {
        for item in map.node().entries().flat_map(|entry| entry.value.items()) {
            self.read_field_spec(&map.with(item), true);
            self.read_configuration(&map.with(item));
        }
    }

    fn read_field_spec(&mut self, spec: &Excerpt, is_inherited: bool) {
        // Here `/` stands between the keys, and `\/` within one.
        let path = spec.text("path").replace(r"\/", "\0").replace("[]", "");
        let keys = path.split('/').filter(|key| !key.is_empty());
        let keys = keys.map(|key| key.replace('\0', "/")).collect();
        self.add_fields(spec, vec![keys], is_inherited);
    }

    /// The documents that a string holds, or else those of the file that it names.
    fn documents_at(&mut self, entry: &Excerpt) -> Vec<Excerpt> {
        let mut inline = entry.documents();
        inline.retain(|root| root.node().is_map() || root.node().is_list());
        if !inline.is_empty() {
            return inline;
        }
        let file = self.find(entry);
        file.map_or_else(Vec::new, |file| Excerpt::of_file(self.files, file))
    }

    fn find(&mut self, path: &Excerpt) -> Option<usize> {
        let found = self.locations.find(self.file, path.node().as_str()?);
        found.map_err(|path| self.missing.insert(path)).ok()
    }

    fn note_use(&mut self, file: usize, role: Role) {
        self.uses.entry(file).or_insert(Use {
            role,
            by: self.file,
        });
    }

    fn add_fields(&mut self, selector: &Excerpt, mut paths: Vec<Vec<String>>, is_inherited: bool) {
        paths.retain(|keys| !keys.is_empty());
        self.layer.steps.push(Step {
            file: selector.file,
            selector: Selector::of_target(selector),
            effect: Effect::Fields(paths),
            is_inherited,
        });
    }

    fn add(&mut self, file: usize, selector: Selector, effect: Effect) {
        self.layer.steps.push(Step {
            file,
            selector,
            effect,
            is_inherited: false,
        });
    }
}
