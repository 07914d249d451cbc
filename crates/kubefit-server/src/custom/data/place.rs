//! A written value with its schema and with the values above it, on which its treatment depends.

use kubefit_yaml::Node;

use crate::schema::crd::Schema;

#[derive(Clone, Copy)]
pub(super) struct Place<'p, 'a> {
    pub node: Node<'a>,
    /// None where the schema above allows a value without describing it.
    pub schema: Option<&'a Schema>,
    /// Its key. A list item has none, and neither has the top.
    name: Option<&'a str>,
    above: Option<&'p Place<'p, 'a>>,
}

impl<'a> Place<'_, 'a> {
    pub fn top(node: Node<'a>, schema: &'a Schema) -> Self {
        Self {
            node,
            schema: Some(schema),
            name: None,
            above: None,
        }
    }

    /// One of its entries, or without a name one of its items.
    pub fn below(&self, name: Option<&'a str>, node: Node<'a>) -> Place<'_, 'a> {
        Place {
            node,
            schema: self.schema.and_then(|schema| schema.member(name)),
            name,
            above: Some(self),
        }
    }

    pub fn is_top(&self) -> bool {
        self.above.is_none()
    }

    /// This place, and then each one above it.
    pub fn way_up(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |place| place.above)
    }

    /// Whether it is the object's own `status`, or inside that.
    pub fn is_in_status(&self) -> bool {
        let field_of_top = self.way_up().filter(|place| !place.is_top()).last();
        field_of_top.is_some_and(|field| field.name == Some("status"))
    }

    /// Whether it has `x-kubernetes-preserve-unknown-fields`, or is an item of a list that has.
    pub fn keeps_unknown_fields(&self) -> bool {
        self.schema.is_some_and(|own| own.keeps_unknown_fields)
            || (self.above).is_some_and(|up| up.node.is_list() && up.keeps_unknown_fields())
    }
}
