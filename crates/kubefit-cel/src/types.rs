//! Static types, and what a schema declares about a value.

use std::fmt;
use std::sync::Arc;

use crate::syntax::is_keyword;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// Known only at run time.
    Dyn,
    Null,
    Bool,
    Int,
    Uint,
    Double,
    String,
    Bytes,
    Duration,
    Timestamp,
    /// The type of `int` or `type(x)`.
    Type,
    List(Arc<Type>),
    Map(Arc<Type>, Arc<Type>),
    Optional(Arc<Type>),
    Object(Arc<Fields>),
    /// A library's own type, such as `Quantity`.
    Opaque(&'static str),
    /// Stands for a type that the checker has yet to infer.
    Variable(usize),
}

impl Type {
    pub fn list(item: Self) -> Self {
        Self::List(Arc::new(item))
    }

    pub fn map(key: Self, value: Self) -> Self {
        Self::Map(Arc::new(key), Arc::new(value))
    }

    pub(crate) fn optional(value: Self) -> Self {
        Self::Optional(Arc::new(value))
    }

    /// The type that a name such as `int` stands for.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "null_type" => Self::Null,
            "bool" => Self::Bool,
            "int" => Self::Int,
            "uint" => Self::Uint,
            "double" => Self::Double,
            "string" => Self::String,
            "bytes" => Self::Bytes,
            "type" => Self::Type,
            _ => return None,
        })
    }

    pub(crate) fn has_fixed_size(&self) -> bool {
        matches!(
            self,
            Self::Bool | Self::Int | Self::Uint | Self::Double | Self::Duration | Self::Timestamp
        )
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::List(item) => return write!(f, "list({item})"),
            Self::Map(key, value) => return write!(f, "map({key}, {value})"),
            Self::Optional(value) => return write!(f, "optional({value})"),
            Self::Dyn | Self::Variable(_) => "dyn",
            Self::Null => "null",
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Uint => "uint",
            Self::Double => "double",
            Self::String => "string",
            Self::Bytes => "bytes",
            Self::Duration => "duration",
            Self::Timestamp => "timestamp",
            Self::Type => "type",
            Self::Object(_) => "object",
            Self::Opaque(name) => name,
        })
    }
}

/// A type with the sizes that cost estimates need.
#[derive(Clone, Debug)]
pub struct Shape {
    pub(crate) ty: Type,
    /// The most bytes, items or entries. Other values have size 0.
    pub(crate) size: u64,
    pub(crate) element: Option<Arc<Shape>>,
    pub(crate) key: Option<Arc<Shape>>,
    /// For a map: the estimate knows the size of `map.name`, and not only that of `map['name']`.
    pub(crate) has_sized_fields: bool,
}

impl Shape {
    pub fn sized(ty: Type, size: u64) -> Self {
        Self {
            ty,
            size,
            element: None,
            key: None,
            has_sized_fields: false,
        }
    }

    pub fn list(item: Self, most_items: u64) -> Self {
        let ty = Type::list(item.ty.clone());
        Self {
            element: Some(Arc::new(item)),
            ..Self::sized(ty, most_items)
        }
    }

    /// The same value in an `optional`.
    pub fn optional(self) -> Self {
        Self {
            ty: Type::optional(self.ty),
            ..self
        }
    }

    /// A map from strings.
    pub fn map(longest_key: u64, value: Self, most_entries: u64) -> Self {
        let key = Some(Arc::new(Self::sized(Type::String, longest_key)));
        let ty = Type::map(Type::String, value.ty.clone());
        Self {
            element: Some(Arc::new(value)),
            key,
            ..Self::sized(ty, most_entries)
        }
    }

    /// A map whose values have their known size when they are read as fields too.
    pub fn with_sized_fields(self) -> Self {
        Self {
            has_sized_fields: true,
            ..self
        }
    }

    /// An object of a schema, whose names expressions must escape: `max-age` becomes `max__dash__age`.
    pub fn object(shapes: Vec<(Arc<str>, Self)>) -> Self {
        Type::Object(Arc::new(Fields {
            shapes,
            are_escaped: true,
        }))
        .into()
    }

    /// An object that the server declares itself, whose names are used as they are.
    pub fn record(shapes: Vec<(Arc<str>, Self)>) -> Self {
        Type::Object(Arc::new(Fields {
            shapes,
            are_escaped: false,
        }))
        .into()
    }
}

impl From<Type> for Shape {
    fn from(ty: Type) -> Self {
        Self::sized(ty, 0)
    }
}

/// The fields of an object. As on the server, two declarations are two types even if they read alike.
#[derive(Debug)]
pub struct Fields {
    shapes: Vec<(Arc<str>, Shape)>,
    pub(crate) are_escaped: bool,
}

impl PartialEq for Fields {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Fields {
    pub(crate) fn get(&self, name: &str) -> Option<&(Arc<str>, Shape)> {
        self.shapes.iter().find(|(known, _)| **known == *name)
    }

    /// The field that an identifier such as `max__dash__age` stands for.
    pub(crate) fn escaped_as(&self, identifier: &str) -> Option<&(Arc<str>, Shape)> {
        self.shapes
            .iter()
            .find(|(name, _)| self.identifier(name) == identifier)
    }

    /// How expressions spell them.
    pub(crate) fn identifiers(&self) -> Vec<String> {
        self.shapes
            .iter()
            .map(|(name, _)| self.identifier(name))
            .collect()
    }

    fn identifier(&self, name: &str) -> String {
        if self.are_escaped {
            escape(name)
        } else {
            name.to_owned()
        }
    }
}

fn escape(name: &str) -> String {
    if is_keyword(name) {
        return format!("__{name}__");
    }
    let escapes = [
        ("__", "__underscores__"),
        (".", "__dot__"),
        ("-", "__dash__"),
        ("/", "__slash__"),
    ];
    escapes
        .into_iter()
        .fold(name.to_owned(), |name, (plain, escaped)| {
            name.replace(plain, escaped)
        })
}
