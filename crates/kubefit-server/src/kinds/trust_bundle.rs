//! ClusterTrustBundles.

use foldhash::HashSet;
use memchr::memmem;

use super::certificate::SIGNER_NAME;
use super::secret::decode;
use crate::inspection::Cursor;
use crate::vocabulary::format::{Format, VALUE_INVALID, Verdict, ensure};
use crate::vocabulary::names::{DNS_SUBDOMAIN, NAME_INVALID, dns_subdomain};

/// The name of a bundle whose signer is not known, as in a pod's volume.
pub(super) static BUNDLE_NAME: Format = Format {
    rule: &NAME_INVALID,
    test: |text| match text.rsplit_once(':') {
        Some((signer, own)) if !signer.is_empty() => dns_subdomain(own),
        _ => dns_subdomain(text),
    },
    advice: "use lower-case letters, digits, `-` and `.`; a signer's bundle starts with its name, \
        as in `example.com:signer:`",
};

pub(super) fn check(object: Cursor<'_>) {
    let spec = object.need("spec");
    let signer = spec.get("signerName");
    if signer.is(&SIGNER_NAME).is_set() == signer.is_set() {
        check_name(object.get("metadata").get("name"), signer.text());
    }
    let bundle = spec.need("trustBundle").at_most_bytes(1024 * 1024);
    if let Some(Err(fault)) = bundle.text_if_set().map(check_anchors) {
        bundle
            .report(&VALUE_INVALID, format!("`trustBundle` {fault}"))
            .help("list each CA certificate once, as a PEM block in a `|` string");
    }
}

fn check_name(name: Cursor<'_>, signer: &str) {
    // A name that fits no bundle at all has been reported with the rest of the metadata.
    if !BUNDLE_NAME.accepts(name.text()) {
        return;
    }
    if signer.is_empty() {
        name.is(&DNS_SUBDOMAIN);
        return;
    }
    let prefix = format!("{}:", signer.replace('/', ":"));
    let own = name.text().strip_prefix(&prefix);
    if !own.is_some_and(|own| DNS_SUBDOMAIN.accepts(own)) {
        name.refuse_as(
            &NAME_INVALID,
            "it does not match `signerName`",
            &format!("write `{prefix}` and then a name without `:`"),
        );
    }
}

/// The server skips any text around the PEM blocks, and any block that does not decode.
fn check_anchors(bundle: &str) -> Verdict {
    let mut anchors = HashSet::default();
    for (label, body) in pem_blocks(bundle) {
        ensure(!body.contains(':'), "has a PEM block with headers")?;
        let certificate = decode(&body.replace([' ', '\t'], ""));
        if certificate.is_empty() {
            continue;
        }
        ensure(label == "CERTIFICATE", "has a PEM block of another type")?;
        ensure(
            is_authority(&certificate),
            "has a certificate that is not a CA's",
        )?;
        ensure(
            anchors.insert(certificate),
            "has the same certificate twice",
        )?;
    }
    ensure(!anchors.is_empty(), "holds no whole PEM certificate")
}

/// The label and the body of each block whose first and last markers start their lines.
fn pem_blocks(text: &str) -> Vec<(String, String)> {
    let text = format!("\n{text}");
    let block = |rest: &str| {
        let (first_line, _) = rest.split_once('\n')?;
        let label = first_line.trim_end().strip_suffix("-----")?;
        let (body, _) = rest[first_line.len()..].split_once(&format!("\n-----END {label}-----"))?;
        Some((label.to_owned(), body.to_owned()))
    };
    text.split("\n-----BEGIN ")
        .skip(1)
        .filter_map(block)
        .collect()
}

/// Whether the certificate's basic constraints say `CA:TRUE`. The rest of its DER is not checked.
fn is_authority(certificate: &[u8]) -> bool {
    const BASIC_CONSTRAINTS: &[u8] = &[0x06, 0x03, 0x55, 0x1d, 0x13];
    const TRUE: &[u8] = &[0x01, 0x01, 0xff];
    const OCTET_STRING: u8 = 0x04;
    const SEQUENCE: u8 = 0x30;
    memmem::find_iter(certificate, BASIC_CONSTRAINTS).any(|start| {
        let extension = &certificate[start + BASIC_CONSTRAINTS.len()..];
        // A flag that marks the extension as critical may come before its value.
        let value = match extension {
            [0x01, 0x01, _, value @ ..] => value,
            value => value,
        };
        matches!(value, [OCTET_STRING, _, SEQUENCE, _, fields @ ..] if fields.starts_with(TRUE))
    })
}
