//! CertificateSigningRequests.

use kubefit_api::Kind;

use super::secret::decode;
use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::change::Change;
use crate::vocabulary::format::{Format, VALUE_INVALID, ensure};
use crate::vocabulary::names::{NAME_INVALID, dns_label, dns_subdomain, no_longer_than};

pub(super) static SIGNER_NAME: Format = Format {
    rule: &NAME_INVALID,
    test: |text| {
        let (domain, path) = text.split_once('/').ok_or("it has no `/`")?;
        let parts = domain
            .split('.')
            .try_for_each(dns_label)
            .and(path.split('.').try_for_each(dns_subdomain));
        parts.map_err(|fault| format!("as for one of its parts, {fault}"))?;
        ensure(domain.contains('.'), "its domain has no dot")
            .and(no_longer_than(domain, 253))
            .and(no_longer_than(text, 571))
    },
    advice: "use a domain and a name, such as `example.com/clients`",
};

const USAGES: &[&str] = &[
    "signing",
    "digital signature",
    "content commitment",
    "key encipherment",
    "key agreement",
    "data encipherment",
    "cert sign",
    "crl sign",
    "encipher only",
    "decipher only",
    "any",
    "server auth",
    "client auth",
    "code signing",
    "email protection",
    "s/mime",
    "ipsec end system",
    "ipsec tunnel",
    "ipsec user",
    "timestamping",
    "ocsp signing",
    "microsoft sgc",
    "netscape sgc",
];

pub(super) fn fill_request(object: &mut Defaults<'_>, kind: &Kind) {
    if kind.version != "v1" {
        object
            .get("spec")
            .fill_list("usages", &["digital signature", "key encipherment"]);
    }
}

pub(super) fn check_request(object: Cursor<'_>, kind: &Kind) {
    let spec = object.need("spec");
    let request = spec.need("request");
    if request
        .text_if_set()
        .is_some_and(|text| !is_pem_request(&decode(text)))
    {
        request
            .report(
                &VALUE_INVALID,
                "`request` does not hold a whole PEM block of type `CERTIFICATE REQUEST`",
            )
            .help("make one with `openssl req -new`, and encode the file with `base64`");
    }
    spec.get("expirationSeconds").at_least(600);
    if kind.version != "v1" {
        spec.get("signerName").is(&SIGNER_NAME);
        spec.get("usages").not_empty();
        return;
    }
    let signer = spec.need("signerName").is(&SIGNER_NAME);
    if signer.text() == "kubernetes.io/legacy-unknown" {
        signer.conflicts(
            "in `certificates.k8s.io/v1`",
            "name a signer such as `kubernetes.io/kube-apiserver-client`",
        );
    }
    spec.need("usages").each_one_of(USAGES).unique();
}

/// Checks the armour and that it holds an ASN.1 sequence, but not the signature.
fn is_pem_request(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let block = text
        .split_once("-----BEGIN CERTIFICATE REQUEST-----")
        .and_then(|(_, rest)| rest.split_once("-----END CERTIFICATE REQUEST-----"));
    block.is_some_and(|(body, _)| decode(&body.replace([' ', '\t'], "")).starts_with(&[0x30]))
}

pub(super) fn check_request_update(object: Change<'_>) {
    for name in ["expirationSeconds", "request", "signerName", "usages"] {
        let field = object.get("spec").get(name);
        if field.new.is_set() && field.is_changed() {
            field.ignored("a signing request keeps its first `spec`");
        }
    }
}
