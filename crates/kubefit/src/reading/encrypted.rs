//! Files that are encrypted with SOPS.

use kubefit_model::{File, Finding, rule};
use kubefit_yaml::{Document, Latest, Span};

use super::FileReader;
use crate::ObjectRef;

rule! {
    /// The file is encrypted with SOPS, so it was not checked.
    ///
    /// Its values are ciphertext. To check it without writing its
    /// secrets to disk, run `sops --decrypt FILE | kubefit check -`. `kubefit fix` leaves it as it is.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Secret
    /// metadata: {name: login}
    /// data:
    ///   password: ENC[AES256_GCM,data:c2VjcmV0,iv:aXY=,tag:dGFn,type:str]
    /// sops:
    ///   mac: ENC[AES256_GCM,data:bWFj,iv:aXY=,tag:dGFn,type:str]
    /// ```
    pub(super) FILE_ENCRYPTED = "file-encrypted", Note
    symptom {
        messages: &["{kind}/{namespace}/{name} is SOPS encrypted", r#"unknown field "sops""#],
        cause: "a file was applied while it was still encrypted with SOPS",
        remedy: "decrypt it first, or set `decryption` on Flux's Kustomization",
    }
}

impl FileReader<'_> {
    /// Drops the encrypted documents, with one note for all of them.
    pub(super) fn set_encrypted_aside(&mut self, documents: &mut Vec<Document>) {
        let Some(span) = documents.iter().find_map(sops_key) else {
            return;
        };
        documents.retain(|document| sops_key(document).is_none());
        let what = if documents.is_empty() {
            "this file is"
        } else {
            "part of this file is"
        };
        self.report(
            &FILE_ENCRYPTED,
            span,
            format!("{what} encrypted with SOPS, so it was not checked"),
        )
        .help("decrypt it into a pipe: `sops --decrypt FILE | kubefit check -`");
    }
}

pub(crate) fn is_encrypted(finding: &Finding) -> bool {
    finding.rule.name == FILE_ENCRYPTED.name
}

/// Where each encrypted document of a file starts, and what it is, as far as that is not encrypted too.
pub(crate) fn encrypted_objects(file: &File) -> Vec<(Span, String)> {
    let describe = |document: &Document| {
        let root = sops_key(document).and(document.tree.as_ref().ok())?.root();
        let plain = |keys: &[&str]| {
            let text = root.at(keys)?.as_str()?;
            (!text.starts_with("ENC[")).then(|| text.to_owned())
        };
        let object = ObjectRef {
            api_version: String::new(),
            kind: plain(&["kind"]).unwrap_or_else(|| "an object".to_owned()),
            name: plain(&["metadata", "name"]).unwrap_or_default(),
            namespace: plain(&["metadata", "namespace"]),
        };
        Some((root.span(), object.to_string()))
    };
    kubefit_yaml::read(&file.text, &Latest)
        .iter()
        .filter_map(describe)
        .collect()
}

fn sops_key(document: &Document) -> Option<Span> {
    let sops = document.tree.as_ref().ok()?.root().entry("sops")?;
    sops.value
        .get("mac")?
        .as_str()?
        .starts_with("ENC[")
        .then(|| sops.key.span())
}
