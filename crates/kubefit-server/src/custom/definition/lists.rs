//! `x-kubernetes-list-type`, its keys, and `x-kubernetes-map-type`.

use kubefit_model::quoted;

use super::keywords::refuse;
use crate::inspection::Cursor;

/// `x-kubernetes-map-type` came in this release, and with it the rule that the items of a set are atomic.
const ATOMIC_SET_ITEMS_SINCE: u8 = 17;

/// From here the server checks that items are unique, and so wants keys that are always there and never null.
const SOUND_KEYS_SINCE: u8 = 18;

const LIST_TYPE: &str = "x-kubernetes-list-type";
const MAP_TYPE: &str = "x-kubernetes-map-type";
const KEYS: &str = "x-kubernetes-list-map-keys";

pub(super) fn check(schema: Cursor<'_>) {
    only_on(schema, MAP_TYPE, "object").one_of(&["atomic", "granular"]);
    let list_type = only_on(schema, LIST_TYPE, "array").one_of(&["atomic", "set", "map"]);
    if list_type.text() != "map" && list_type.is_set() == schema.get(LIST_TYPE).is_set() {
        schema
            .get(KEYS)
            .unless_empty()
            .forbid("unless `x-kubernetes-list-type` is `map`");
    }
    let items = schema.get("items");
    match list_type.text() {
        "set" => check_set(list_type, items),
        "map" => check_keys(
            list_type,
            schema.need_when(KEYS, "when `x-kubernetes-list-type` is `map`"),
            items,
        ),
        _ => return,
    }
    if items.get("nullable").is_true() && schema.target().since(SOUND_KEYS_SINCE) {
        refuse(
            items.get("nullable"),
            "the items of a set or map list cannot be `nullable`",
            "remove `nullable`",
        );
    }
}

/// The keyword, which reads as unset if the schema has another type.
fn only_on<'a>(schema: Cursor<'a>, keyword: &'a str, ty: &str) -> Cursor<'a> {
    let value = schema.get(keyword);
    if schema.get("type").text() == ty || !value.is_set() {
        return value;
    }
    refuse(
        value,
        &format!("`{keyword}` is only for `type: {ty}`"),
        "remove it, or correct `type`",
    );
    value.unset()
}

fn check_set(list_type: Cursor<'_>, items: Cursor<'_>) {
    let (keyword, default) = match items.get("type").text() {
        "array" => (LIST_TYPE, "atomic"),
        "object" => (MAP_TYPE, "granular"),
        _ => return,
    };
    if items.get(keyword).text_if_set().unwrap_or(default) != "atomic"
        && items.target().since(ATOMIC_SET_ITEMS_SINCE)
    {
        let help = format!("give `items` `{keyword}: atomic`, or use another list type");
        refuse(
            list_type,
            "the items of a set must be plain values, or atomic",
            &help,
        );
    }
}

fn check_keys(list_type: Cursor<'_>, keys: Cursor<'_>, items: Cursor<'_>) {
    if items.get("type").text() != "object" {
        if items.get("type").is_set()
            || items
                .fields()
                .any(|(name, _)| name.starts_with("x-kubernetes-"))
        {
            refuse(
                list_type,
                "the items of a map list must be objects",
                "use `set` for plain values",
            );
        }
        return;
    }
    for key in keys.unique().items() {
        let property = items.get("properties").get(key.text());
        let is_certain =
            items.get("required").holds(key.text()) || property.get("default").is_set();
        let (fault, help) = match property.get("type").text() {
            _ if !property.is_set() => (
                "is not among the `properties` of the items",
                "name one of those",
            ),
            "array" | "object" => (
                "is not a plain value",
                "name a string, number or boolean field",
            ),
            _ if !is_certain && key.target().since(SOUND_KEYS_SINCE) => (
                "may be missing from an item",
                "list it under the items' `required`, or give it a `default`",
            ),
            _ if property.get("nullable").is_true() && key.target().since(SOUND_KEYS_SINCE) => {
                ("is nullable", "remove its `nullable`")
            }
            _ => continue,
        };
        refuse(
            key,
            &format!("the list key {} {fault}", quoted(key.text())),
            help,
        );
    }
}
