//! One way to read the schema of a value, whether its kind is built in or custom.

use kubefit_api::{Field, ListType, Merging, PatchStrategy, Type};
use kubefit_model::{Object, Target};
use kubefit_yaml::{Node, Value};

use super::Definitions;
use super::crd::{self, JsonType, Schema};

/// What one release knows of one place in an object. Below a place that no schema describes, anything goes.
#[derive(Clone, Copy)]
pub struct SchemaView<'a> {
    target: &'a Target<'a>,
    source: Source<'a>,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    BuiltIn {
        ty: Type,
        /// The field that this is the value of, or an item of. It says how they merge.
        field: Option<&'static Field>,
    },
    Custom {
        schema: &'a Schema,
        crd: &'a Object,
        /// It is a whole object, which has `apiVersion`, `kind` and `metadata` whatever its schema lists.
        is_resource: bool,
    },
    /// A custom resource whose schema is not at hand.
    UnknownResource,
    Unknown,
}

/// How server-side apply merges a list.
#[derive(Clone, Debug, PartialEq)]
pub enum ListMerging<'a> {
    /// It is replaced and owned as a whole.
    Atomic,
    /// Each value is owned by itself.
    Set,
    /// Items merge if they agree in all these fields.
    Map(Vec<ItemKey<'a>>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ItemKey<'a> {
    pub name: &'a str,
    /// What stands in for the field in an item that leaves it out.
    pub default: Option<Value<'a>>,
}

impl<'a> SchemaView<'a> {
    /// The schema of a whole object.
    pub fn of(object: &Object, target: &'a Target<'a>, definitions: &Definitions<'a>) -> Self {
        if let Some(kind) = object.built_in {
            return Self::built_in(Type::Object(kind.schema), target);
        }
        let (group, version, kind) = (object.group(), object.version(), object.kind());
        Self::of_kind(group, version, kind, target, definitions).unwrap_or(Self {
            target,
            source: Source::UnknownResource,
        })
    }

    /// The schema of a kind: built in, or from its CRD, or else from a JSON Schema.
    pub fn of_kind(
        group: &str,
        version: &str,
        kind: &str,
        target: &'a Target<'a>,
        definitions: &Definitions<'a>,
    ) -> Option<Self> {
        if let Some(kind) = kubefit_api::kind(group, version, kind) {
            return Some(Self::built_in(Type::Object(kind.schema), target));
        }
        let (holder, schema) = definitions.schema(group, kind, version)?;
        Some(Self::custom(schema, holder, true, target))
    }

    pub(crate) fn built_in(ty: Type, target: &'a Target<'a>) -> Self {
        let source = Source::BuiltIn { ty, field: None };
        Self { target, source }
    }

    /// `is_root` tells whether the schema is a CRD's `openAPIV3Schema` itself.
    pub(crate) fn custom(
        schema: &'a Schema,
        crd: &'a Object,
        is_root: bool,
        target: &'a Target<'a>,
    ) -> Self {
        let source = Source::Custom {
            schema,
            crd,
            is_resource: is_root || schema.is_embedded,
        };
        Self { target, source }
    }

    /// The field of this name, if the release has one here.
    pub fn field(self, name: &str) -> Option<Self> {
        match self.source {
            Source::BuiltIn { ty, .. } => {
                let mut forms = own_struct(ty)?.fields_named(name).iter();
                let field = forms.find(|field| self.target.is_in(field.present))?;
                Some(self.of_field(field))
            }
            Source::Custom {
                schema,
                is_resource,
                ..
            } => (self.resource_field(name).filter(|_| is_resource))
                .or_else(|| Some(self.below(schema.property(name)?))),
            Source::UnknownResource => self.resource_field(name),
            Source::Unknown => None,
        }
    }

    /// All the fields that the schema lists here. This is for advice only, since the target does not record it.
    pub fn fields(self) -> Vec<(&'a str, Self)> {
        match self.source {
            Source::BuiltIn { ty, .. } => {
                let fields = own_struct(ty).into_iter().flat_map(|schema| schema.fields);
                fields
                    .filter(|field| field.present.contains(self.target.release()))
                    .map(|field| (field.name, self.of_field(field)))
                    .collect()
            }
            Source::Custom {
                schema,
                is_resource,
                ..
            } => {
                let implied = RESOURCE_FIELDS.into_iter().filter(|_| is_resource);
                let listed = schema.properties.iter().map(|(name, _)| &**name);
                let listed = listed.filter(|name| !is_resource || !RESOURCE_FIELDS.contains(name));
                (listed.chain(implied))
                    .filter_map(|name| Some((name, self.field(name)?)))
                    .collect()
            }
            Source::UnknownResource | Source::Unknown => Vec::new(),
        }
    }

    /// The schema of each value, if this is a map with free keys.
    pub fn values(self) -> Option<Self> {
        match self.source {
            Source::BuiltIn {
                ty: Type::Map(value),
                ..
            } => Some(Self::built_in(*value, self.target)),
            Source::Custom { schema, .. } => Some(self.below(schema.values.as_deref()?)),
            _ => None,
        }
    }

    /// The schema of whatever a map holds under this key: a field, or a value of a map with free keys.
    pub fn entry(self, name: &str) -> Self {
        (self.field(name).or_else(|| self.values())).unwrap_or(self.with(Source::Unknown))
    }

    /// The schema of each item of a list.
    pub fn items(self) -> Self {
        let item = |ty, field| self.with(Source::BuiltIn { ty, field });
        match self.source {
            Source::BuiltIn {
                ty: Type::List(ty),
                field,
            } => item(*ty, field),
            Source::BuiltIn {
                ty: Type::ObjectOrList(schema),
                field,
            } => item(Type::Object(schema), field),
            Source::Custom { schema, .. } if let Some(items) = &schema.items => self.below(items),
            _ => self.with(Source::Unknown),
        }
    }

    /// Its type. For a custom kind this is only an outline, in which every map and list holds anything.
    pub fn ty(self) -> Type {
        match self.source {
            Source::BuiltIn { ty, .. } => ty,
            Source::Custom { schema, .. } => schema.outline(),
            Source::UnknownResource | Source::Unknown => Type::Any,
        }
    }

    /// The schema as its CRD or its file has it.
    pub fn written(self) -> Option<Node<'a>> {
        match self.source {
            Source::Custom { schema, crd, .. } => Some(crd.node(schema.node)),
            _ => None,
        }
    }

    /// The built-in field that this is the value of, or an item of.
    pub fn built_in_field(self) -> Option<&'static Field> {
        match self.source {
            Source::BuiltIn { field, .. } => field,
            _ => None,
        }
    }

    /// Whether it keeps a key that is neither a field nor described by [`SchemaView::values`].
    pub fn takes_any_key(self) -> bool {
        match self.source {
            Source::BuiltIn { ty, .. } => matches!(ty, Type::Any | Type::AnyMap),
            Source::Custom { schema, .. } => {
                schema.keeps_unknown_fields || schema.allows_others == Some(true)
            }
            Source::UnknownResource | Source::Unknown => true,
        }
    }

    /// Whether it comes from a CRD.
    pub(crate) fn is_custom(self) -> bool {
        matches!(self.source, Source::Custom { .. })
    }

    /// What a strategic merge patch does with it. Custom resources take no such patch.
    pub fn patch_strategy(self) -> PatchStrategy {
        (self.merging()).map_or(PatchStrategy::Plain, |merging| merging.patch)
    }

    /// Whether a strategic merge patch removes from this map the keys that the manifest lacks. A list and its items
    /// give the same answer, which is about the items.
    pub fn retains_keys(self) -> bool {
        self.merging().is_some_and(|merging| merging.retains_keys)
    }

    /// Whether server-side apply replaces and owns this map as a whole.
    pub fn is_atomic_map(self) -> bool {
        match self.source {
            Source::BuiltIn {
                ty: Type::Any | Type::AnyMap,
                ..
            } => true,
            Source::Custom { schema, .. } => schema.is_atomic_map,
            _ => self.merging().is_some_and(|merging| merging.is_atomic),
        }
    }

    /// How server-side apply merges this list.
    pub fn list_merging(self) -> ListMerging<'a> {
        if let Source::Custom { schema, crd, .. } = self.source {
            return custom_list_merging(schema, crd);
        }
        match self.merging().map(|merging| merging.list) {
            None | Some(ListType::Atomic) => ListMerging::Atomic,
            Some(ListType::Set) => ListMerging::Set,
            Some(ListType::Map(keys)) => {
                let keys = keys.iter().map(|key| ItemKey {
                    name: key.name,
                    default: (key.default)
                        .map(|text| text.parse().map_or(Value::Str(text), Value::Int)),
                });
                ListMerging::Map(keys.collect())
            }
        }
    }

    fn merging(self) -> Option<Merging> {
        let Source::BuiltIn { field, .. } = self.source else {
            return None;
        };
        let merging = field?.merging(self.target.release());
        self.target.is_in(merging.releases).then_some(merging)
    }

    fn with(self, source: Source<'a>) -> Self {
        Self { source, ..self }
    }

    fn of_field(self, field: &'static Field) -> Self {
        self.with(Source::BuiltIn {
            ty: field.value,
            field: Some(field),
        })
    }

    /// The view of a schema that is part of this one.
    fn below(self, schema: &'a Schema) -> Self {
        match self.source {
            Source::Custom { crd, .. } => Self::custom(schema, crd, false, self.target),
            _ => self.with(Source::Unknown),
        }
    }

    fn resource_field(self, name: &str) -> Option<Self> {
        let ty = match name {
            "apiVersion" | "kind" => Type::Str,
            "metadata" => Type::Object(kubefit_api::object_meta()),
            _ => return None,
        };
        Some(Self::built_in(ty, self.target))
    }
}

/// The fields that every whole object has.
pub(crate) const RESOURCE_FIELDS: [&str; 3] = ["apiVersion", "kind", "metadata"];

/// The struct that a map of this type stands for.
fn own_struct(ty: Type) -> Option<&'static kubefit_api::Struct> {
    ty.innermost_struct()
        .filter(|_| !matches!(ty, Type::List(_) | Type::Map(_)))
}

fn custom_list_merging<'a>(schema: &'a Schema, crd: &'a Object) -> ListMerging<'a> {
    let key = |name| {
        let field = (schema.items.as_ref()).and_then(|items| items.property(name));
        let default = field.and_then(|field| field.default);
        ItemKey {
            name,
            default: default.map(|id| crd.node(id).value()),
        }
    };
    match schema.list_type {
        crd::ListType::Atomic => ListMerging::Atomic,
        crd::ListType::Set => ListMerging::Set,
        crd::ListType::Map(keys) => {
            let names = crd.node(keys).items().filter_map(Node::as_str);
            ListMerging::Map(names.map(key).collect())
        }
    }
}

impl Schema {
    /// The built-in type that is closest to its own.
    pub(crate) fn outline(&self) -> Type {
        match self.ty {
            _ if self.is_int_or_string => Type::IntOrString,
            JsonType::Any => Type::Any,
            JsonType::Array => Type::List(&Type::Any),
            JsonType::String => Type::Str,
            JsonType::Integer => Type::Int64,
            JsonType::Number => Type::Float,
            JsonType::Boolean => Type::Bool,
            JsonType::Object => Type::Map(&Type::Any),
        }
    }
}
