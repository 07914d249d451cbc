//! Validating and mutating webhook configurations.

use foldhash::{HashSet, HashSetExt};

use super::{Migration, list, text};

pub(super) fn convert(migration: &mut Migration<'_>) {
    let mut names = HashSet::new();
    for (index, webhook) in migration.items(&["webhooks"]).enumerate() {
        let name = text(webhook, &["name"]);
        if !names.insert(name) {
            migration
                .editor
                .set(webhook, &["name"], format!("{}.{name}", index + 1));
            migration.guess(
                "numbering the webhooks that share a name: check that nothing finds them by it",
            );
        }
        migration.default(webhook, &["failurePolicy"], "Ignore");
        migration.default(webhook, &["matchPolicy"], "Exact");
        migration.default(webhook, &["timeoutSeconds"], 30);
        if webhook
            .get("admissionReviewVersions")
            .is_none_or(|versions| versions.items().len() == 0)
        {
            migration
                .editor
                .set(webhook, &["admissionReviewVersions"], list(["v1beta1"]));
        }
        let (side_effects, guess) = match text(webhook, &["sideEffects"]) {
            "" | "Unknown" => (
                "None",
                "assuming `sideEffects: None`: check that the webhook changes nothing but the object under review",
            ),
            "Some" => (
                "NoneOnDryRun",
                "assuming `sideEffects: NoneOnDryRun`: check that the webhook changes nothing when `dryRun` is set",
            ),
            _ => continue,
        };
        migration
            .editor
            .set(webhook, &["sideEffects"], side_effects);
        migration.guess(guess);
    }
}
