//! An update of a custom resource in another API version than the one in which its old state is known.

use kubefit_model::{Finding, Object, quoted};
use kubefit_yaml::Value;

use super::expression::EXPRESSION_NOT_CHECKED;
use crate::schema::Definitions;
use crate::schema::crd::Schema;

/// A resource in the API version of a manifest for it. None if it has that version, or if it takes a webhook to tell.
pub fn convert(old: &Object, manifest: &Object, definitions: &Definitions<'_>) -> Option<Object> {
    if manifest.built_in.is_some() || old.api_version() == manifest.api_version() {
        return None;
    }
    let crd = definitions.find(manifest.group(), manifest.kind())?;
    if crd.converts_by_webhook() {
        return None;
    }
    let mut draft = old.draft(old.root().id(), &[]);
    let api_version = draft.node(draft.root()).get("apiVersion")?.id();
    draft.respell(api_version, Value::Str(manifest.api_version()));
    Some(old.changed(draft))
}

/// The note for an update that cannot be compared with its old state, if the CRD has rules that do so.
pub fn note_unconverted(
    old: &Object,
    manifest: &Object,
    definitions: &Definitions<'_>,
) -> Option<Finding> {
    let (holder, schema) =
        definitions.schema(manifest.group(), manifest.kind(), manifest.version())?;
    if !has_transition_rules(schema, holder) {
        return None;
    }
    let message = format!(
        "the rules on what may change were not checked, because only the CRD's webhook can convert the old object \
         from {}",
        quoted(old.api_version())
    );
    let place = manifest.root().get("apiVersion").unwrap_or(manifest.root());
    let mut note = Finding::on(&EXPRESSION_NOT_CHECKED, manifest, place, message);
    let crd = definitions.find(manifest.group(), manifest.kind());
    note.help(format!(
        "export the object as {}, and give it as installed",
        quoted(&format!(
            "{}.{}.{}",
            crd.map_or(manifest.kind(), |crd| crd.plural()),
            manifest.version(),
            manifest.group()
        ))
    ));
    Some(note)
}

fn has_transition_rules(schema: &Schema, crd: &Object) -> bool {
    let mut rules = schema.rules.into_iter().flat_map(|id| crd.node(id).items());
    rules.any(|rule| rule.text("rule").contains("oldSelf"))
        || (schema.children()).any(|child| child.leads_to_rules && has_transition_rules(child, crd))
}
