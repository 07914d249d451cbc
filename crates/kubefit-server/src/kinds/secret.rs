//! Secrets. No message here shows a value.

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

use super::config_map::check_data;
use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::change::Change;
use crate::vocabulary::checks::FIELD_REQUIRED;
use crate::vocabulary::format::{VALUE_INVALID, is_json_opening_with};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

/// `stringData` is another way to write `data`, and its value wins where both have a key.
pub(super) fn fill(object: &mut Defaults<'_>) {
    object
        .fill("type", "Opaque")
        .move_entries("stringData", "data", |text| BASE64.encode(text));
}

pub(super) fn check(object: Cursor<'_>) {
    let data = object.get("data");
    check_data(data.unset(), data);
    let has = |key| data.get(key).is_set();
    let sort = object.get("type");
    let lacks = |what: &str| {
        sort.report(
            &FIELD_REQUIRED,
            format!("a Secret of this type needs {what}"),
        )
        .help("add it, or use `type: Opaque`");
    };
    match sort
        .text()
        .strip_prefix("kubernetes.io/")
        .unwrap_or_default()
    {
        "service-account-token"
            if object
                .get("metadata")
                .get("annotations")
                .get("kubernetes.io/service-account.name")
                .is_unset_or_empty() =>
        {
            lacks("the annotation `kubernetes.io/service-account.name`");
        }
        "basic-auth" if !has("username") && !has("password") => {
            lacks("the key `username` or `password`")
        }
        "ssh-auth" if data.get("ssh-privatekey").is_unset_or_empty() => {
            lacks("a value for `ssh-privatekey`")
        }
        "tls" => ["tls.crt", "tls.key"]
            .into_iter()
            .filter(|key| !has(key))
            .for_each(|key| lacks(&format!("the key `{key}`"))),
        name @ ("dockercfg" | "dockerconfigjson") => {
            let key = if name == "dockercfg" {
                ".dockercfg"
            } else {
                ".dockerconfigjson"
            };

            if !has(key) {
                lacks(&format!("the key `{key}`"));
            } else if !is_json_object(&decode(data.get(key).text())) {
                data.get(key)
                    .report(
                        &VALUE_INVALID,
                        format!("`{key}` does not hold a JSON object"),
                    )
                    .help(
                        "make it with `kubectl create secret docker-registry --dry-run=client -o \
                        yaml`",
                    );
            }
        }
        _ => {}
    }
}

/// The bytes of a field that is known to be in base64.
pub(super) fn decode(text: &str) -> Vec<u8> {
    BASE64
        .decode(text.replace(['\r', '\n'], ""))
        .unwrap_or_default()
}

fn is_json_object(bytes: &[u8]) -> bool {
    is_json_opening_with('{', &String::from_utf8_lossy(bytes))
}

pub(super) fn check_update(object: Change<'_>) {
    object.get("type").fixed();
    super::config_map::check_data_update(object);
}
