//! Secrets. No message here shows a value.

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

use super::config_map::check_data;
use crate::inspection::Cursor;
use crate::vocabulary::checks::FIELD_REQUIRED;
use crate::vocabulary::format::{VALUE_INVALID, is_json_opening_with};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

pub(super) fn check(object: Cursor<'_>) {
    let (plain, encoded) = (object.get("stringData"), object.get("data"));
    // `stringData` simply wins over `data`.
    check_data(plain, encoded, &|_, _| {});
    let has = |key| plain.key(key).is_set() || encoded.key(key).is_set();
    let value = |key| {
        if plain.key(key).is_set() {
            plain.get(key)
        } else {
            encoded.get(key)
        }
    };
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
                .is_empty() =>
        {
            lacks("the annotation `kubernetes.io/service-account.name`");
        }
        "basic-auth" if !has("username") && !has("password") => {
            lacks("the key `username` or `password`")
        }
        "ssh-auth" if value("ssh-privatekey").is_empty() => lacks("a value for `ssh-privatekey`"),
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
            let text = value(key).text();
            if !has(key) {
                lacks(&format!("the key `{key}`"));
            } else if !if plain.key(key).is_set() {
                is_json_object(text.as_bytes())
            } else {
                is_json_object(&decode(text))
            } {
                value(key)
                    .report(&VALUE_INVALID, format!("`{key}` does not hold a JSON object"))
                    .help("make it with `kubectl create secret docker-registry --dry-run=client -o yaml`");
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
