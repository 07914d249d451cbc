//! Webhooks that the server will not call in a dry run.

use kubefit_api::gates;
use kubefit_model::{Severity, Sort, rule};

use crate::cluster::Cluster;
use crate::cluster::matching::{Match, Request};
use crate::inventory::{Item, Webhook};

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
    symptom {
        messages: &[r#"admission webhook "{webhook}" does not support dry run"#],
        cause: "the webhook {webhook} does not declare itself free of side effects, so the server refuses every dry \
            run that it matches, as from `kubectl diff` or Flux",
        remedy: "set `sideEffects: None` in the webhook's configuration, or `NoneOnDryRun` if it holds back in a dry \
            run",
        cluster: "the webhook in the cluster has `sideEffects` of `Some` or `Unknown`, which is the default in \
            `v1beta1`",
    }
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
    if culprits.is_empty() || !cluster.target.has_gate(&gates::DRY_RUN) {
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
        victims.sort_on(|(item, is_certain)| (item.id, !is_certain));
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
    let (severity, effect) = if is_certain && cluster.applier.dry_runs_first() {
        (Severity::Error, "Flux, which tries one first, cannot apply")
    } else {
        (Severity::Warning, "`kubectl diff` fails for")
    };
    let message = format!(
        "{} does not support dry runs, so {effect} this object",
        webhook.label()
    );
    let cause = configuration.identity;
    if let Some(finding) = cluster.report_cause(
        &WEBHOOK_BLOCKS_DRY_RUN,
        severity,
        cause,
        item,
        node,
        message,
    ) {
        let place = configuration.object.place_of(webhook.field("sideEffects"));
        finding.help(HELP).related(place, "the installed webhook");
    }
}
