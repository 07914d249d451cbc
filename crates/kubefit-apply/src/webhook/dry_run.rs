//! Webhooks that the server will not call in a dry run.

use kubefit_model::{Applier, Severity, rule};

use super::Webhook;
use crate::cluster::Cluster;
use crate::inventory::{Item, Lenient};
use crate::matching::{Match, Request};

rule! {
    /// A webhook's `sideEffects` breaks `kubectl diff` and server dry runs.
    ///
    /// With `Some` or `Unknown`, which is the default in `v1beta1`, the server refuses every dry run that the
    /// webhook matches, even with `failurePolicy: Ignore`. It often shows only once an object is edited. Declare
    /// `None`, or `NoneOnDryRun` if the webhook holds back in a dry run. Flux tries everything as a dry run first, so
    /// there an installed webhook like this is an error.
    ///
    /// ```yaml bad kubernetes=1.21
    /// apiVersion: admissionregistration.k8s.io/v1beta1
    /// kind: ValidatingWebhookConfiguration
    /// metadata: {name: guard}
    /// webhooks:
    /// - name: guard.example.com
    ///   clientConfig: {url: "https://guard.example.com/check"}
    ///   rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]
    /// ```
    pub(crate) WEBHOOK_BLOCKS_DRY_RUN = "webhook-blocks-dry-run", Warning
}

const HELP: &str = "set `sideEffects: None` on the webhook if it changes nothing outside the request, or `NoneOnDryRun` if it holds back in a dry run";

pub(super) fn check(cluster: &mut Cluster<'_>) {
    let inventory = cluster.inventory;
    let mut culprits: Vec<_> = inventory
        .webhooks
        .iter()
        .filter(|webhook| webhook.has_side_effects)
        .collect();
    culprits.retain(|webhook| {
        cluster.holds(cluster.item(webhook.configuration))
            && webhook.node.list("rules").next().is_some()
    });
    // Dry runs came in 1.13.
    if culprits.is_empty() || cluster.target.before(13) {
        return;
    }
    let mut victims = vec![Vec::new(); inventory.webhooks.len()];
    for item in inventory.input() {
        // A diff is a create before the install, and an update after it.
        for is_update in [false, true] {
            let is_first_request = is_update == inventory.is_installed(item);
            for (webhook, answer) in cluster.webhooks_for(
                Request::to_apply(item, is_update.then_some(item)),
                |webhook| webhook.has_side_effects,
            ) {
                victims[webhook.index].push((item, is_first_request && answer == Match::Yes));
            }
        }
    }
    for webhook in culprits {
        let victims = &mut victims[webhook.index];
        victims.sort_by_key(|(item, is_certain)| (item.id, !is_certain));
        victims.dedup_by_key(|(item, _)| item.id);
        if cluster.item(webhook.configuration).is_installed {
            for &(item, is_certain) in &*victims {
                report_on_object(cluster, webhook, item, is_certain);
            }
        } else {
            report_on_webhook(cluster, webhook, victims);
        }
    }
}

fn report_on_webhook(
    cluster: &mut Cluster<'_>,
    webhook: &Webhook<'_>,
    victims: &[(&Item<'_>, bool)],
) {
    let declared = match webhook.node.text("sideEffects") {
        "" => "declares no `sideEffects`".to_owned(),
        value => format!("has `sideEffects: {value}`"),
    };
    let message = format!(
        "{} {declared}, so `kubectl diff` and server dry runs fail for whatever it matches",
        webhook.label()
    );
    let finding = cluster.report(
        &WEBHOOK_BLOCKS_DRY_RUN,
        cluster.item(webhook.configuration),
        webhook.field("sideEffects"),
        message,
    );
    finding.help(HELP);
    for (item, _) in victims.iter().take(3) {
        finding.related(item.place(), format!("it matches {}", item.label()));
    }
}

fn report_on_object<'a>(
    cluster: &mut Cluster<'a>,
    webhook: &Webhook<'_>,
    item: &Item<'_>,
    is_certain: bool,
) {
    let (node, configuration) = (item.nearest(&["kind"]), cluster.item(webhook.configuration));
    let is_refused = is_certain && cluster.applier == Applier::Flux;
    if is_refused || cluster.is_news(&WEBHOOK_BLOCKS_DRY_RUN, configuration.identity, item, node) {
        let effect = if is_refused {
            "Flux, which tries one first, cannot apply"
        } else {
            "`kubectl diff` fails for"
        };
        let message = format!(
            "{} does not support dry runs, so {effect} this object",
            webhook.label()
        );
        let finding = cluster
            .report(&WEBHOOK_BLOCKS_DRY_RUN, item, node, message)
            .help(HELP);
        finding.severity(if is_refused {
            Severity::Error
        } else {
            Severity::Warning
        });
        finding.related(
            configuration.object.place_of(webhook.field("sideEffects")),
            "the installed webhook",
        );
    }
}
