//! Merges the definitions of all releases and API versions into few structs.
//!
//! Definitions merge only if they agree in every release that has both, so no release's answer changes.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};

use super::curated::Curated;
use super::kinds::Kind;
use super::merging::{self, FIRST_WITH_STRATEGIES};
use super::openapi::{Schema, Spec, short_name};
use super::releases::Minors;

/// Later kubectls leave validation to the server, which does not go by `required`.
const LAST_TO_ENFORCE_REQUIRED: u8 = 24;

/// The names of `kubefit_api::Type` variants, from the outside in, and the definition that the last one holds.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Type<'a> {
    pub variants: Vec<&'static str>,
    pub definition: Option<&'a str>,
}

#[derive(Clone)]
struct Property<'a> {
    value: Type<'a>,
    required: bool,
    gate: Option<&'a str>,
    merging: Vec<String>,
}

/// A definition's properties in each release that has it.
type History<'a> = BTreeMap<u8, BTreeMap<&'a str, Property<'a>>>;

/// One line of the table.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Field<'a> {
    pub name: &'a str,
    pub value: Type<'a>,
    pub gate: Option<&'a str>,
}

#[derive(Default)]
pub struct FieldReleases {
    pub present: Minors,
    pub required: Minors,
    /// By the words that say how it merges. Releases in which it merges plainly are left out.
    pub merging: BTreeMap<Vec<String>, Minors>,
}

#[derive(Default)]
pub struct Structs<'a> {
    /// By the name of the definition that stands for the struct.
    histories: BTreeMap<&'a str, History<'a>>,
    merged_into: BTreeMap<&'a str, &'a str>,
}

impl<'a> Structs<'a> {
    pub fn merge(specs: &'a [Spec], kinds: &[Kind<'a>], curated: &'a Curated) -> Result<Self> {
        let mut structs = Self::default();
        for spec in specs {
            for definition in kinds
                .iter()
                .filter_map(|kind| kind.definitions.get(&spec.minor))
            {
                structs
                    .load(spec, definition, curated)
                    .with_context(|| format!("in 1.{}", spec.minor))?;
            }
        }
        for kind in kinds {
            for definition in kind.definitions.values() {
                let newest = kind.resource.definition;
                ensure!(
                    structs.try_merge(newest, definition),
                    "{definition} conflicts with its new name, {newest}"
                );
            }
        }
        while structs.merge_any(structs.renames()) {}
        for kind in kinds {
            for minor in kind.facts.undescribed.0.iter().rev() {
                structs.borrow_from_next(kind.resource.definition, *minor);
            }
        }
        while structs.merge_any(structs.namesakes()) {}
        structs.warn_of_unused_gates(curated);
        Ok(structs)
    }

    /// The definitions that stand for the structs.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.histories.keys().copied()
    }

    /// The definition that stands for the struct that this one is part of.
    pub fn resolve(&self, mut definition: &'a str) -> &'a str {
        while let Some(next) = self.merged_into.get(definition) {
            definition = next;
        }
        definition
    }

    pub fn fields(&self, definition: &'a str) -> BTreeMap<Field<'a>, FieldReleases> {
        let mut fields = BTreeMap::<_, FieldReleases>::new();
        let history = &self.histories[definition];
        for (minor, properties) in history {
            for (name, property) in properties {
                let definition = property.value.definition.map(|inner| self.resolve(inner));
                let value = Type {
                    definition,
                    ..property.value.clone()
                };
                let releases = fields
                    .entry(Field {
                        name,
                        value,
                        gate: property.gate,
                    })
                    .or_default();
                releases.present.insert(*minor);
                releases.required.extend(property.required.then_some(minor));
                let described = history
                    .get(minor.max(&FIRST_WITH_STRATEGIES))
                    .and_then(|properties| properties.get(name));
                if let Some(described) = described.filter(|it| !it.merging.is_empty()) {
                    let minors = releases.merging.entry(described.merging.clone());
                    minors.or_default().insert(*minor);
                }
            }
        }
        fields
    }

    /// Adds a definition, and all that it refers to, as one release has them.
    fn load(&mut self, spec: &'a Spec, definition: &'a str, curated: &'a Curated) -> Result<()> {
        if self
            .histories
            .entry(definition)
            .or_default()
            .contains_key(&spec.minor)
        {
            return Ok(());
        }
        let schema = spec
            .definitions
            .get(definition)
            .with_context(|| format!("{definition} is not defined"))?;
        let mut properties = BTreeMap::new();
        for (name, property) in &schema.properties {
            let place = || format!("in {definition}.{name}");
            let value = type_of(spec, property).with_context(place)?;
            let merging = merging::words(spec, property, curated).with_context(place)?;
            let required = spec.minor <= LAST_TO_ENFORCE_REQUIRED && schema.required.contains(name);
            let gate = curated.gate_of(short_name(definition), name, spec.minor);
            properties.insert(
                name.as_str(),
                Property {
                    value,
                    required,
                    gate,
                    merging,
                },
            );
        }
        let inner: Vec<_> = properties
            .values()
            .filter_map(|property| property.value.definition)
            .collect();
        self.histories
            .entry(definition)
            .or_default()
            .insert(spec.minor, properties);
        inner
            .into_iter()
            .try_for_each(|inner| self.load(spec, inner, curated))
    }

    /// The pairs of definitions that one field has held in two releases running.
    fn renames(&self) -> BTreeSet<(&'a str, &'a str)> {
        let steps = self
            .histories
            .values()
            .flat_map(|history| history.values().zip(history.values().skip(1)));
        let pairs = steps.flat_map(|(old, new)| {
            new.iter().filter_map(|(name, property)| {
                property
                    .value
                    .definition
                    .zip(old.get(name)?.value.definition)
            })
        });
        pairs.filter(|(new, old)| new != old).collect()
    }

    /// The pairs of definitions that differ only in group or version.
    fn namesakes(&self) -> BTreeSet<(&'a str, &'a str)> {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for definition in self.names() {
            by_name
                .entry(short_name(definition))
                .or_default()
                .push(definition);
        }
        let pairs = by_name.values().flat_map(|all| {
            all.iter()
                .flat_map(move |a| all.iter().map(move |b| (*a, *b)))
        });
        // Structs that no release has both of agree trivially, and would only muddle each other.
        pairs
            .filter(|(a, b)| {
                a < b
                    && self.histories[a]
                        .keys()
                        .any(|at| self.histories[b].contains_key(at))
            })
            .collect()
    }

    fn merge_any(&mut self, pairs: BTreeSet<(&'a str, &'a str)>) -> bool {
        let before = self.histories.len();
        for (a, b) in pairs {
            self.try_merge(a, b);
        }
        self.histories.len() < before
    }

    /// Whether the two are one struct afterwards.
    fn try_merge(&mut self, a: &'a str, b: &'a str) -> bool {
        let mut pair = [self.resolve(a), self.resolve(b)];
        if pair[0] == pair[1] {
            return true;
        }
        // The struct takes the name that lasts longest; among those the shortest, which is the stable version's.
        pair.sort_by_key(|name| {
            (
                self.histories[name].keys().next_back().copied(),
                std::cmp::Reverse(name.len()),
            )
        });
        let [merged, kept] = pair;
        let agree = self.agree(merged, kept);
        if agree {
            let history = self.histories.remove(merged).unwrap_or_default();
            self.histories.entry(kept).or_default().extend(history);
            self.merged_into.insert(merged, kept);
        }
        agree
    }

    fn agree(&self, a: &'a str, b: &'a str) -> bool {
        let essence = |(name, property): (&&'a str, &Property<'a>)| {
            let inner = property.value.definition.map(|inner| self.resolve(inner));
            let inner = inner.map(|inner| if inner == a { b } else { inner });
            (
                *name,
                property.value.variants.clone(),
                inner,
                property.required,
                property.gate,
                property.merging.clone(),
            )
        };
        self.histories[a].iter().all(|(minor, ours)| {
            self.histories[b]
                .get(minor)
                .is_none_or(|theirs| ours.iter().map(essence).eq(theirs.iter().map(essence)))
        })
    }

    /// Gives a release the next one's form of a struct, and of all inside it, unless it has its own.
    fn borrow_from_next(&mut self, definition: &'a str, minor: u8) {
        let history = self.histories.entry(self.resolve(definition)).or_default();
        if let Some(next) = history
            .get(&(minor + 1))
            .filter(|_| !history.contains_key(&minor))
            .cloned()
        {
            history.insert(minor, next.clone());
            for inner in next
                .values()
                .filter_map(|property| property.value.definition)
            {
                self.borrow_from_next(inner, minor);
            }
        }
    }

    fn warn_of_unused_gates(&self, curated: &Curated) {
        let all = self.histories.values().flat_map(History::values).flatten();
        let used: BTreeSet<_> = all
            .filter_map(|(name, property)| Some((*name, property.gate?)))
            .collect();
        for (field, gates) in &curated.gated_fields {
            if gates
                .iter()
                .any(|(gate, _)| !used.contains(&(short_name(field), gate.as_str())))
            {
                eprintln!("warning: gated-fields.yaml names {field}, which no release has");
            }
        }
    }
}

fn type_of<'a>(spec: &'a Spec, schema: &'a Schema) -> Result<Type<'a>> {
    if let Some(definition) = schema.target() {
        return type_named(spec, definition);
    }
    for (variant, inner) in [
        ("List", &schema.items),
        ("Map", &schema.additional_properties),
    ] {
        if let Some(inner) = inner {
            let mut collection = type_of(spec, inner)?;
            collection.variants.insert(0, variant);
            return Ok(collection);
        }
    }
    let variant = match (schema.r#type.as_str(), schema.format.as_str()) {
        ("boolean", _) => "Bool",
        ("integer", "int32") => "Int32",
        ("integer", _) => "Int64",
        ("number", _) => "Float",
        ("string", "byte") => "Bytes",
        ("string", "date-time") => "Time",
        ("string", "int-or-string") => "IntOrString",
        ("string", _) => "Str",
        (other, _) => bail!("the type `{other}` is new to the generator"),
    };
    Ok(Type {
        variants: vec![variant],
        definition: None,
    })
}

/// Types that decode themselves are known by name, because their definitions do not describe what they accept.
fn type_named<'a>(spec: &'a Spec, definition: &'a str) -> Result<Type<'a>> {
    let schema = spec
        .definitions
        .get(definition)
        .with_context(|| format!("{definition} is not defined"))?;
    let schema_props = || {
        let name = definition.rfind("Or").map(|end| &definition[..end]);
        name.filter(|name| spec.definitions.contains_key(*name))
    };
    let (variant, definition) = match short_name(definition) {
        "Quantity" => ("Quantity", None),
        "MicroTime" => ("MicroTime", None),
        "JSON" => ("Any", None),
        "RawExtension" | "Fields" | "FieldsV1" => ("AnyMap", None),
        "JSONSchemaPropsOrBool" => ("ObjectOrBool", schema_props()),
        "JSONSchemaPropsOrArray" => ("ObjectOrList", schema_props()),
        "JSONSchemaPropsOrStringArray" => ("ObjectOrStrings", schema_props()),
        _ if schema.target().is_none() && matches!(schema.r#type.as_str(), "object" | "") => {
            ("Object", Some(definition))
        }
        _ => return type_of(spec, schema),
    };
    Ok(Type {
        variants: vec![variant],
        definition,
    })
}
