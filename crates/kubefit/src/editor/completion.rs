//! What may be typed at a position.

use foldhash::HashSet;
use kubefit_api::Type;
use kubefit_model::Object;
use kubefit_yaml::{Caret, Node, Span, Style};
use serde::Serialize;
use serde_json::Value as Json;

use super::facts::{requires, type_in_words};
use super::names::Reference;
use super::skeleton::{Layout, scalar, skeleton};
use super::spot::{Setting, Shape, Spot, Step, byte_offset, fits, objects_in, objects_of};
use crate::{Checker, PositionIndex, Range};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Completion {
    pub label: String,
    /// What goes in place of `range`. Its further lines are indented already, and its values are left blank.
    pub text: String,
    /// The word at the position, which may be empty.
    pub range: Range,
    /// A field's type, a kind's `apiVersion`, or where a name comes from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// A second edit that has to go with it. Only [`Checker::complete_with`] makes such offers.
    #[serde(skip)]
    pub also: Option<(Range, String)>,
}

/// What a caller knows beyond the text and the checker.
#[derive(Clone, Copy)]
pub struct Elsewhere<'a> {
    /// The objects in the bundle's other files. It is asked only where a name is wanted.
    pub objects: &'a dyn Fn() -> Vec<Object>,
    /// More custom kinds, each after its `apiVersion`.
    pub kinds: &'a [(String, String)],
}

pub(super) struct Completer<'a> {
    pub setting: Setting<'a>,
    pub caret: &'a Caret,
    /// Those of the text.
    pub objects: &'a [Object],
    pub installed: &'a [Object],
    pub elsewhere: Elsewhere<'a>,
    pub positions: PositionIndex<'a>,
    pub layout: Layout,
    /// How many characters of its line are before the word.
    pub column: usize,
    /// The word ends a line of a block collection.
    pub can_add_lines: bool,
    /// What has to go before any offer.
    lead: &'static str,
    offers: Vec<Completion>,
    values: HashSet<String>,
}

impl Checker {
    /// What may stand at an offset, which counts UTF-16 units. The offers are not narrowed to what is typed so far.
    pub fn complete(&self, text: &str, offset: u32) -> Vec<Completion> {
        let nothing = Elsewhere {
            objects: &Vec::new,
            kinds: &[],
        };
        let mut offers = self.complete_with(text, offset, nothing);
        offers.retain(|offer| offer.also.is_none());
        offers
    }

    pub fn complete_with(
        &self,
        text: &str,
        offset: u32,
        elsewhere: Elsewhere<'_>,
    ) -> Vec<Completion> {
        let Some(caret) = Caret::at(text, byte_offset(text, offset)) else {
            return Vec::new();
        };
        let (node, word) = (caret.node(), caret.word.range());
        let in_document = objects_of(Span::default(), &caret.tree);
        let holds_caret = |object: &&Object| {
            std::iter::successors(node.parent(), |it| it.parent())
                .any(|it| it.id() == object.root().id())
        };
        let Some(object) = in_document.iter().find(holds_caret) else {
            return Vec::new();
        };
        let head = text[..word.start]
            .rsplit(['\n', '\u{feff}'])
            .next()
            .unwrap_or_default();
        let tail = text[word.end..].lines().next().unwrap_or_default().trim();
        self.among(objects_in(text), |setting, objects| {
            let mut completer = Completer {
                setting,
                caret: &caret,
                objects,
                installed: self.installed_objects(),
                elsewhere,
                positions: PositionIndex::new(text),
                layout: Layout::of(text, word.start),
                column: head.chars().count(),
                can_add_lines: node.style() == Style::Plain
                    && node.parent().is_some_and(|it| it.style() == Style::Block)
                    && !is_in_flow(node)
                    && (tail.is_empty() || tail.starts_with('#')),
                lead: if caret.lacks_dash { "- " } else { "" },
                offers: Vec::new(),
                values: HashSet::default(),
            };
            completer.complete(object);
            completer.offers
        })
    }
}

fn is_in_flow(node: Node<'_>) -> bool {
    std::iter::successors(node.parent(), |it| it.parent()).any(|it| it.style() == Style::Flow)
}

impl<'a> Completer<'a> {
    fn complete(&mut self, object: &'a Object) {
        let node = self.caret.node();
        let entry = node.holder().filter(|entry| entry.key.id() == node.id());
        let (Some(entry), Some(map)) = (entry, node.parent()) else {
            return self.offer_values(&Spot::of(self.setting, object, node), node);
        };
        let mut spot = Spot::of(self.setting, object, map);
        // A word that is alone under a key or a dash may be a value, or the start of a list.
        let is_alone = self.caret.lacks_colon && map.entries().len() == 1 && entry.value.is_null();
        if is_alone
            && Shape::of(spot.view) == Shape::List
            && self.can_add_lines
            && self.lead.is_empty()
        {
            (spot, self.lead) = (spot.then(Step::Item(0)), "- ");
        }
        if is_alone && Shape::of(spot.view) == Shape::Scalar {
            return self.offer_values(&spot, map);
        }
        if spot.steps.is_empty() && map.get("kind").is_none() {
            return self.start_object(&spot, entry.value);
        }
        self.offer_fields(&spot, map, entry.value);
    }

    /// Any YAML file may start so, and only one that could be a manifest gets offers.
    fn start_object(&mut self, spot: &Spot<'a>, value: Node<'_>) {
        let root = spot.object.root();
        let is_known = |name| matches!(name, "apiVersion" | "metadata" | "spec" | Caret::MARK);
        if root.get("apiVersion").is_none() && !root.entries().all(|entry| is_known(entry.name)) {
            return;
        }
        for name in ["apiVersion", "kind"] {
            if root.get(name).is_none() && fits(value, spot.view.entry(name)) {
                self.offer_key(name, &spot.then(Step::Key(name)), value, None);
            }
        }
        if self.can_add_lines && value.is_null() {
            self.offer_kinds(spot.object, "kind: ");
        }
    }

    /// `value` is what stands under the word already.
    fn offer_fields(&mut self, spot: &Spot<'a>, map: Node<'_>, value: Node<'_>) {
        let mut fields = spot.fields();
        if fields.is_empty() && spot.steps.is_empty() {
            fields.extend(["apiVersion", "metadata"].map(|name| (name, spot.view.entry(name))));
        }
        let is_status = |name: &str| name == "status" && spot.steps.is_empty();
        fields.retain(|(name, view)| {
            map.get(name).is_none() && !is_status(name) && fits(value, *view)
        });
        if fields.is_empty() {
            return;
        }
        let mut missing = skeleton(spot);
        if let Some(missing) = missing.as_object_mut() {
            missing.retain(|name, _| fields.iter().any(|(field, _)| field == name));
        }
        let names: Vec<_> = missing
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, _)| name.as_str())
            .collect();
        if names.len() > 1 && self.can_add_lines && value.is_null() {
            let text = self.layout.entries(&missing, self.column + self.lead.len());
            self.offer("required fields", text, Some(names.join(", ")));
        }
        for wants_required in [true, false] {
            for &(name, view) in &fields {
                if (names.contains(&name) || requires(spot, name, view)) == wants_required {
                    let detail =
                        type_in_words(view) + if wants_required { ", required" } else { "" };
                    self.offer_key(name, &spot.then(Step::Key(name)), value, Some(detail));
                }
            }
        }
    }

    fn offer_key(&mut self, name: &str, spot: &Spot<'_>, value: Node<'_>, detail: Option<String>) {
        let node = self.caret.node();
        let has_colon = !self.caret.lacks_colon
            && node.source()[node.span().range().end..]
                .trim_start_matches(' ')
                .starts_with(':');
        let text = if self.can_add_lines && value.is_null() {
            self.layout
                .entry(name, &skeleton(spot), self.column + self.lead.len())
        } else {
            let Some(key) = self.spelling(name) else {
                return;
            };
            match node.style() {
                Style::Plain if self.can_add_lines => key + ":",
                Style::Plain if !has_colon => key + ": ",
                _ => key,
            }
        };
        self.offer(name, text, detail);
    }

    /// `node` is what stands in the value's place.
    fn offer_values(&mut self, spot: &Spot<'a>, node: Node<'a>) {
        match spot.steps[..] {
            [Step::Key("apiVersion")] => return self.offer_api_versions(spot.object),
            [Step::Key("kind")] => return self.offer_kinds(spot.object, ""),
            _ => {}
        }
        let mut choices = spot.choices();
        if choices.is_empty() && matches!(spot.view.ty(), Type::Bool) {
            choices = vec![true.into(), false.into()];
        }
        choices
            .iter()
            .for_each(|choice| self.offer_value(choice, None));
        let Some(reference) = Reference::at(spot.object, node).filter(|_| choices.is_empty())
        else {
            return;
        };
        let others = match reference.is_local() {
            true => Vec::new(),
            false => [self.objects, &(self.elsewhere.objects)(), self.installed].concat(),
        };
        for declared in reference.candidates(&others) {
            let value = declared
                .node
                .as_int()
                .map_or(declared.name.into(), Json::from);
            let owner = format!("{} {}", declared.object.kind(), declared.object.name());
            self.offer_value(
                &value,
                (!reference.is_local()).then(|| owner.trim().to_owned()),
            );
        }
    }

    pub(super) fn offer_value(&mut self, value: &Json, detail: Option<String>) {
        let label = value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned);
        let text = match value.as_str() {
            Some(text) => self.spelling(text),
            None => Some(label.clone()).filter(|_| self.caret.node().style() == Style::Plain),
        };
        if let Some(text) = text.filter(|_| !label.is_empty() && self.values.insert(label.clone()))
        {
            self.offer(&label, text, detail);
        }
    }

    /// A string as it has to be written at the word. None if the quotes around the word cannot hold it as it is.
    fn spelling(&self, text: &str) -> Option<String> {
        let root = self.caret.tree.root();
        let is_json = root.style() == Style::Flow
            && root
                .entries()
                .any(|it| it.key.style() == Style::DoubleQuoted);
        match self.caret.node().style() {
            Style::Plain if is_json => Some(Json::from(text).to_string()),
            Style::Plain => Some(scalar(text)),
            _ => (!text.contains(['"', '\'', '\\', '\n'])).then(|| text.to_owned()),
        }
    }

    /// The column of the key whose value the word is.
    pub(super) fn column_of_key(&self) -> usize {
        let node = self.caret.node();
        let value = if self.caret.lacks_colon {
            node.parent().unwrap_or(node)
        } else {
            node
        };
        let start = value
            .holder()
            .map_or(0, |entry| entry.key.span().range().start);
        node.source()[..start]
            .rsplit(['\n', '\u{feff}'])
            .next()
            .map_or(0, str::len)
    }

    pub(super) fn offer(
        &mut self,
        label: &str,
        text: String,
        detail: Option<String>,
    ) -> &mut Completion {
        let index = self.offers.len();
        self.offers.push(Completion {
            label: label.to_owned(),
            text: format!("{}{text}", self.lead),
            range: self.positions.range(self.caret.word),
            detail,
            also: None,
        });
        &mut self.offers[index]
    }
}
