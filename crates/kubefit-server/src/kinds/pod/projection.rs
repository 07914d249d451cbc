//! The volumes whose files come from the API: keys of ConfigMaps and Secrets, facts about the pod,
//! and tokens.

use super::env::{ShownIn, check_field_reference, check_resource_reference, fill_source};
use crate::inspection::{Cursor, Defaults, repair};
use crate::kinds::certificate::SIGNER_NAME;
use crate::kinds::trust_bundle::BUNDLE_NAME;
use crate::vocabulary::checks::{VALUE_OUT_OF_RANGE, unique_texts};
use crate::vocabulary::format::{Format, VALUE_INVALID, ensure};
use crate::vocabulary::names::RELATIVE_PATH;

static FILE_PATH: Format = Format {
    rule: &VALUE_INVALID,
    test: |path| {
        (RELATIVE_PATH.test)(path).and(ensure(!path.starts_with(".."), "it starts with `..`"))
    },
    advice: "use a path inside the volume, without a leading `/` and without `..`",
};

const CERTIFICATE_PATHS: [&str; 3] = ["credentialBundlePath", "keyPath", "certificateChainPath"];

pub(super) fn fill(volume: &mut Defaults<'_>) {
    volume
        .fill("defaultMode", 0o644)
        .each("items", fill_source)
        .each("sources", |source| {
            source.get("downwardAPI").each("items", fill_source);
            source
                .get("serviceAccountToken")
                .fill("expirationSeconds", 3600);
        });
}

/// Checks a volume of keys from the ConfigMap or Secret that `name_field` names.
pub(super) fn check_keys(source: Cursor<'_>, name_field: &'static str) {
    source.need(name_field);
    check_mode(source.get("defaultMode"));
    for item in source.get("items").items() {
        item.need("key");
        check_file(item);
    }
}

pub(super) fn check_downward(source: Cursor<'_>) {
    check_mode(source.get("defaultMode"));
    for item in source.get("items").items() {
        check_file(item);
        match item.exactly_one_of(&["fieldRef", "resourceFieldRef"]) {
            Some(("fieldRef", field)) => check_field_reference(field, ShownIn::File),
            Some((_, resource)) => check_resource_reference(resource, ShownIn::File),
            None => {}
        }
    }
}

pub(super) fn check_projected(projected: Cursor<'_>) {
    const SORTS: &[&str] = &[
        "secret",
        "configMap",
        "downwardAPI",
        "serviceAccountToken",
        "clusterTrustBundle",
        "podCertificate",
    ];
    check_mode(projected.get("defaultMode"));
    let mut paths = Vec::new();
    for (sort, source) in projected
        .get("sources")
        .items()
        .filter_map(|source| source.at_most_one_of(SORTS))
    {
        paths.extend(source.get("items").items().map(|item| item.get("path")));
        match sort {
            "downwardAPI" => check_downward(source),
            "serviceAccountToken" => {
                let path = source.need("path");
                // 1.30 began to refuse a token's path that leaves the volume.
                if !FILE_PATH.accepts(path.text()) && path.target().since(30) {
                    path.is(&FILE_PATH);
                }
                source.get("expirationSeconds").between(600, 1 << 32);
            }
            "clusterTrustBundle" => {
                check_file(source);
                paths.push(source.get("path"));
                source.either(source.get("name"), source.get("signerName"));
                source
                    .get("name")
                    .not_empty()
                    .is(&BUNDLE_NAME)
                    .excludes(source.get("labelSelector").label_selector());
                source.get("signerName").is(&SIGNER_NAME);
            }
            "podCertificate" => {
                check_certificate(source);
                paths.extend(CERTIFICATE_PATHS.map(|name| source.get(name)));
            }
            _ => check_keys(source, "name"),
        }
    }
    unique_texts(paths.into_iter());
}

fn check_certificate(source: Cursor<'_>) {
    let signer = source.need("signerName").is(&SIGNER_NAME).text();
    source.need("keyType").one_of(&[
        "RSA3072",
        "RSA4096",
        "ECDSAP256",
        "ECDSAP384",
        "ECDSAP521",
        "ED25519",
    ]);
    let (domain, _) = signer.split_once('/').unwrap_or_default();
    let is_built_in = domain == "kubernetes.io" || domain.ends_with(".kubernetes.io");
    let most_days = if is_built_in { 1 } else { 91 };
    source
        .get("maxExpirationSeconds")
        .between(3600, most_days * 24 * 3600);
    if CERTIFICATE_PATHS
        .iter()
        .all(|name| !source.get(name).is_set())
    {
        source.lacks_one_of(&CERTIFICATE_PATHS);
    }
    for name in CERTIFICATE_PATHS {
        source.get(name).is(&FILE_PATH);
    }
}

fn check_file(file: Cursor<'_>) {
    file.need("path").is(&FILE_PATH);
    check_mode(file.get("mode"));
}

fn check_mode(mode: Cursor<'_>) {
    let Some(number) = mode.int().filter(|number| !(0..=0o777).contains(number)) else {
        return;
    };
    let mut finding = mode.report(
        &VALUE_OUT_OF_RANGE,
        format!("{} is not a file mode", mode.shown()),
    );
    match i64::from_str_radix(&number.to_string(), 8) {
        Ok(meant @ 0..=0o777) => finding
            .help(format!(
                "without a leading zero it is decimal: write `0{number}`, or `{meant}` in JSON"
            ))
            .fix(
                format!("write `{meant}`, which is `0{number}` in octal"),
                repair::replace(mode, meant),
            ),
        _ => finding.help("use a mode from `0` to `0777`, which is `511` in decimal"),
    };
}
