//! A place in an object that may be half typed, with its schema.

use std::sync::Arc;

use kubefit_api::Type;
use kubefit_model::{Bundle, FileId, Object, Target};
use kubefit_server::{Catalog, Definitions, SchemaView};
use kubefit_yaml::{Caret, Node, Span, Tree, read_mended};

use crate::Checker;

#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Key(&'a str),
    Item(usize),
}

/// The cluster and the kinds that a question is asked about.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub target: &'a Target<'a>,
    pub definitions: &'a Definitions<'a>,
}

/// The value need not be there.
#[derive(Clone)]
pub(super) struct Spot<'a> {
    pub setting: Setting<'a>,
    pub object: &'a Object,
    pub steps: Vec<Step<'a>>,
    pub view: SchemaView<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Scalar,
    Map,
    List,
    Any,
}

impl Checker {
    /// Answers a question with the CRDs that are among these objects, or installed.
    pub(super) fn among<T>(
        &self,
        objects: Vec<Object>,
        answer: impl FnOnce(Setting<'_>, &[Object]) -> T,
    ) -> T {
        let bundle = Bundle {
            objects,
            ..Bundle::default()
        };
        let catalog = Catalog::new(&bundle.objects);
        let setting = Setting {
            target: &self.target(),
            definitions: &self.definitions(&bundle, &catalog),
        };
        answer(setting, &bundle.objects)
    }
}

impl<'a> Spot<'a> {
    pub fn root(setting: Setting<'a>, object: &'a Object) -> Self {
        Self {
            setting,
            object,
            steps: Vec::new(),
            view: SchemaView::of(object, setting.target, setting.definitions),
        }
    }

    /// A key has the spot of its value.
    pub fn of(setting: Setting<'a>, object: &'a Object, node: Node<'a>) -> Self {
        let Some(parent) = node.parent().filter(|_| node.id() != object.root().id()) else {
            return Self::root(setting, object);
        };
        let index = || parent.items().position(|item| item.id() == node.id());
        Self::of(setting, object, parent).then(match node.holder() {
            Some(entry) => Step::Key(entry.name),
            None => Step::Item(index().unwrap_or_default()),
        })
    }

    pub fn then(&self, step: Step<'a>) -> Self {
        let mut next = self.clone();
        next.steps.push(step);
        next.view = match step {
            Step::Key(name) => self.view.entry(name),
            Step::Item(_) => self.view.items(),
        };
        next
    }

    /// As findings spell it.
    pub fn path(&self) -> String {
        let mut path = String::new();
        for step in &self.steps {
            path += &match step {
                Step::Key(name) if path.is_empty() => (*name).to_owned(),
                Step::Key(name) => format!(".{name}"),
                Step::Item(index) => format!("[{index}]"),
            };
        }
        path
    }

    /// The fields that the server keeps here.
    pub fn fields(&self) -> Vec<(&'a str, SchemaView<'a>)> {
        let mut fields = self.view.fields();
        fields.retain(|(_, view)| {
            let gate = view.built_in_field().and_then(|field| field.gate);
            gate.is_none_or(|gate| self.setting.target.has_gate(gate))
        });
        fields
    }
}

impl Shape {
    pub fn of(view: SchemaView<'_>) -> Self {
        match view.ty() {
            Type::List(_) => Self::List,
            Type::Object(_) | Type::Map(_) | Type::AnyMap => Self::Map,
            Type::Any
            | Type::ObjectOrBool(_)
            | Type::ObjectOrList(_)
            | Type::ObjectOrStrings(_) => Self::Any,
            _ => Self::Scalar,
        }
    }
}

/// Whether a schema has a place for all that is written in a value.
pub(super) fn fits(node: Node<'_>, view: SchemaView<'_>) -> bool {
    let shape = match node {
        _ if node.is_null() => return true,
        _ if node.is_map() => Shape::Map,
        _ if node.is_list() => Shape::List,
        _ => Shape::Scalar,
    };
    // `$patch` and its like steer a merge.
    let mut entries =
        (node.entries()).filter(|it| it.name != Caret::MARK && !it.name.starts_with('$'));
    [shape, Shape::Any].contains(&Shape::of(view))
        && node.items().all(|item| fits(item, view.items()))
        && entries.all(|entry| match view.field(entry.name).or(view.values()) {
            Some(view) => fits(entry.value, view),
            None => view.takes_any_key(),
        })
}

/// The objects of a text that may be half typed. They need have no `apiVersion` or `kind`.
pub fn objects_in(text: &str) -> Vec<Object> {
    let documents = read_mended(text).into_iter();
    let trees =
        documents.filter_map(|document| Some((document.span, Arc::new(document.tree.ok()?))));
    trees
        .flat_map(|(span, tree)| objects_of(span, &tree))
        .collect()
}

/// A list gives its items.
pub(super) fn objects_of(document: Span, tree: &Arc<Tree>) -> Vec<Object> {
    let root = tree.root();
    let items = root
        .get("items")
        .filter(|items| items.is_list() && root.text("kind").ends_with("List"));
    let roots = items
        .into_iter()
        .flat_map(Node::items)
        .chain(items.is_none().then_some(root));
    (roots.filter(|root| root.is_map()))
        .map(|root| Object::new(FileId::Input(0), document, Arc::clone(tree), root.id()))
        .collect()
}

/// The key or scalar that is written at a byte offset.
pub fn node_at(objects: &[Object], offset: usize) -> Option<(&Object, Node<'_>)> {
    let is_at = |node: &Node<'_>| (node.span().start..=node.span().end).contains(&(offset as u32));
    let object = objects.iter().find(|object| is_at(&object.root()))?;
    let mut node = object.root();
    while node.is_map() || node.is_list() {
        let in_entries = node.entries().flat_map(|entry| [entry.key, entry.value]);
        node = node.items().chain(in_entries).find(is_at)?;
    }
    Some((object, node))
}

/// The byte offset of so many UTF-16 units.
pub(super) fn byte_offset(text: &str, units: u32) -> usize {
    let mut passed = 0;
    let before = text.chars().take_while(|character| {
        passed += character.len_utf16();
        passed <= units as usize
    });
    before.map(char::len_utf8).sum()
}
