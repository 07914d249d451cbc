//! Works out how a property merges, from the extensions that OpenAPI files give it.

use anyhow::{Context, Result, bail};

use super::curated::Curated;
use super::openapi::{Schema, Spec, short_name};

/// Earlier files give no patch strategies, although their releases have them.
pub const FIRST_WITH_STRATEGIES: u8 = 7;

/// From this release, server-side apply gives a required key the zero value of its type.
const FIRST_WITH_KEY_DEFAULTS: u8 = 20;

/// The words of a line that `table.rs` of `kubefit-api` describes. There are none if the property merges plainly.
pub fn words(spec: &Spec, property: &Schema, curated: &Curated) -> Result<Vec<String>> {
    let is_list = property.items.is_some();
    let member = property.items.as_deref().unwrap_or(property);
    let definition = member.target().and_then(|name| spec.definitions.get(name));
    let merge_key = property.patch_merge_key.as_ref();

    let (mut words, mut merges) = (Vec::new(), false);
    for strategy in property
        .patch_strategy
        .iter()
        .flat_map(|all| all.split(','))
    {
        match strategy {
            // Upstream has put this on a string, where it means nothing.
            "merge" if !is_list => {}
            "merge" => {
                merges = true;
                words.push(merge_key.map_or("merge".to_owned(), |key| format!("merge={key}")));
            }
            "replace" | "retainKeys" => words.push(strategy.to_owned()),
            other => bail!("the patch strategy `{other}` is new to the generator"),
        }
    }

    // A list that has no type of its own takes one from its patch strategy, as on the server.
    let keys = match (property.list_type.as_deref(), merge_key) {
        (Some("map"), _) => Some(property.list_map_keys.as_slice()),
        (None, Some(key)) if merges => Some(std::slice::from_ref(key)),
        (Some("set"), _) => Some([].as_slice()),
        (None, None) if merges => Some([].as_slice()),
        (Some("atomic") | None, _) => None,
        (Some(other), _) => bail!("the list type `{other}` is new to the generator"),
    };
    match keys {
        None => {}
        Some([]) => words.push("set".to_owned()),
        Some(keys) => {
            let (name, item) = (member.target().zip(definition))
                .context("a list that has keys holds no structs")?;
            let with_default = |key: &String| {
                let default = curated.key_default(short_name(name), key, spec.minor);
                match default.or_else(|| zero_value(item, key, spec.minor)) {
                    Some(default) => format!("{key}:{default}"),
                    None => key.clone(),
                }
            };
            let keys: Vec<_> = keys.iter().map(with_default).collect();
            words.push(format!("keys={}", keys.join(",")));
        }
    }

    let map_type = (member.map_type.as_deref()).or_else(|| definition?.map_type.as_deref());
    if map_type == Some("atomic") {
        words.push("atomic".to_owned());
    }
    Ok(words)
}

fn zero_value(item: &Schema, key: &String, minor: u8) -> Option<&'static str> {
    let is_number = item.properties.get(key)?.r#type == "integer";
    (minor >= FIRST_WITH_KEY_DEFAULTS && item.required.contains(key)).then_some(if is_number {
        "0"
    } else {
        ""
    })
}
