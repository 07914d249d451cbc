//! What kustomizations say about other files: which are patches or data, and which objects they single out.
//!
//! Nothing here renders. It reads the files that it is given, and tells which others it would need.

mod effect;
mod excerpt;
mod layer;
mod locations;
mod selector;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use kubefit_model::{File, Object};

pub use self::effect::to_json;
pub(crate) use self::effect::{Effect, keys_of};
pub(crate) use self::excerpt::Excerpt;
use self::layer::{Layer, Reader};
pub use self::locations::KUSTOMIZATION_NAMES;
use self::locations::Locations;
pub(crate) use self::selector::Selector;

/// The kustomizations among some files, with those that Flux and Argo CD objects hold. Files go by their index.
pub struct Kustomizations {
    mentions: Vec<Mention>,
    /// For each file, the mentions that can reach its objects.
    mentions_by_file: Vec<Vec<usize>>,
    uses: BTreeMap<usize, Use>,
    missing: BTreeSet<String>,
}

/// A use of a file as something other than whole objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    pub role: Role,
    /// The file that uses it so.
    pub by: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Patch,
    /// Its text becomes a value in a generated ConfigMap or Secret.
    Data,
}

/// One thing that a kustomization does to the objects that it selects: a patch, a replacement, a variable or a label.
pub(crate) struct Mention {
    /// Where it is written.
    pub file: usize,
    pub selector: Selector,
    pub effect: Effect,
    pub reach: Rc<Reach>,
}

/// What a mention selects from.
#[derive(Default)]
pub(crate) struct Reach {
    pub files: BTreeSet<usize>,
    /// It also has objects that are in none of the files, such as those of a remote base or a chart.
    pub is_open: bool,
    /// The prefixes and suffixes that names gain on the way.
    affixes: BTreeSet<String>,
    /// A patch gives some object another name altogether.
    renames: bool,
}

impl Kustomizations {
    /// Files are named by their paths. `real_paths` tells where a name or an absolute path leads, if that is elsewhere.
    pub fn new(files: &[File], real_paths: &BTreeMap<String, String>) -> Self {
        let locations = Locations::new(files, real_paths);
        let mut reader = Reader::new(files, &locations);
        let mut layers = reader.layers();
        let graph = Graph::new(&layers);
        let mut mentions = Vec::new();
        for id in layers.keys().copied().collect::<Vec<_>>() {
            let Some(layer) = layers.get_mut(&id).filter(|it| !it.steps.is_empty()) else {
                continue;
            };
            let (steps, is_component) = (std::mem::take(&mut layer.steps), layer.is_component);
            // A component acts on whatever includes it, and a configuration holds for all that is built on it.
            let (inherited, own): (Vec<_>, Vec<_>) = steps
                .into_iter()
                .partition(|step| is_component || step.is_inherited);
            for (steps, is_inherited) in [(own, false), (inherited, true)] {
                if steps.is_empty() {
                    continue;
                }
                let mut reach = graph.reach(&layers, id, is_inherited);
                reach.files.retain(|id| *id < files.len());
                let reach = Rc::new(reach);
                mentions.extend(steps.into_iter().map(|step| Mention {
                    file: step.file,
                    selector: step.selector,
                    effect: step.effect,
                    reach: Rc::clone(&reach),
                }));
            }
        }
        let mut mentions_by_file = vec![Vec::new(); files.len()];
        for (index, mention) in mentions.iter().enumerate() {
            for &file in &mention.reach.files {
                mentions_by_file[file].push(index);
            }
        }
        Self {
            mentions,
            mentions_by_file,
            uses: reader.uses,
            missing: reader.missing,
        }
    }

    /// The absolute paths of the files and folders that are named, but were not given.
    pub fn missing(&self) -> impl Iterator<Item = &str> {
        self.missing.iter().map(String::as_str)
    }

    pub fn use_of(&self, file: usize) -> Option<Use> {
        self.uses.get(&file).copied()
    }

    /// The mentions that may select an object of this file, if its API version and kind are those that they ask for.
    pub(crate) fn naming<'a>(
        &'a self,
        file: usize,
        object: &'a Object,
    ) -> impl Iterator<Item = &'a Mention> {
        let mentions = self.mentions_by_file[file].iter();
        mentions
            .map(|&index| &self.mentions[index])
            .filter(|mention| mention.may_name(object))
    }

    /// The mentions that change if this one's text does, itself included. Several overlays may use one patch.
    pub(crate) fn sharing_text<'a>(
        &'a self,
        mention: &'a Mention,
    ) -> impl Iterator<Item = &'a Mention> {
        let shares = |other: &&Mention| {
            let mut texts = other.texts();
            texts.any(|theirs| mention.texts().any(|ours| ours.is_same_text(theirs)))
        };
        self.mentions.iter().filter(shares)
    }
}

impl Mention {
    /// Namespaces and labels are not looked at, since overlays change them. So this errs towards yes.
    pub fn may_name(&self, object: &Object) -> bool {
        self.reach.renames || self.selector.may_name(object.name(), &self.reach.affixes)
    }

    fn texts(&self) -> impl Iterator<Item = &Excerpt> {
        self.selector.written.iter().chain(self.effect.patch())
    }
}

/// Which layers include which.
struct Graph {
    includers: BTreeMap<usize, Vec<usize>>,
}

impl Graph {
    fn new(layers: &BTreeMap<usize, Layer>) -> Self {
        let mut includers = BTreeMap::<_, Vec<_>>::new();
        for (&id, layer) in layers {
            for &included in &layer.includes {
                includers.entry(included).or_default().push(id);
            }
        }
        Self { includers }
    }

    /// All that a layer builds, or all that is built together with it.
    fn reach(&self, layers: &BTreeMap<usize, Layer>, id: usize, with_includers: bool) -> Reach {
        let tops = closure([id], |id| {
            let includers = self.includers.get(&id).filter(|_| with_includers);
            includers.map_or(&[], Vec::as_slice)
        });
        let files = closure(tops, |id| layers.get(&id).map_or(&[], |it| &it.includes));
        let mut reach = Reach::default();
        for layer in files.iter().filter_map(|id| layers.get(id)) {
            reach.is_open |= layer.is_open;
            reach.renames |= layer.renames;
            reach.affixes.extend(layer.affixes.iter().cloned());
        }
        reach.files = files;
        reach
    }
}

/// All that can be reached from the start, which is part of it.
fn closure<'a>(
    start: impl IntoIterator<Item = usize>,
    next: impl Fn(usize) -> &'a [usize],
) -> BTreeSet<usize> {
    let (mut found, mut pending) = (BTreeSet::new(), Vec::from_iter(start));
    while let Some(id) = pending.pop() {
        if found.insert(id) {
            pending.extend(next(id));
        }
    }
    found
}
