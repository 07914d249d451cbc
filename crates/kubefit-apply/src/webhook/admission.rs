//! An object meets the webhooks that are in the cluster when it arrives.

use kubefit_model::{Severity, rule};

use crate::applier::Remedy;
use crate::cluster::Cluster;
use crate::cluster::backend::Outage;
use crate::cluster::matching::{Match, Request};
use crate::inventory::{Item, Webhook};

rule! {
    /// A webhook that fails closed intercepts an object before the webhook's backend can be up.
    ///
    /// A webhook is live as soon as it is applied, while its pods take time to start, so an Ingress right after
    /// ingress-nginx is refused. Apply the object once the backend has rolled out. `failurePolicy` defaults to
    /// `Fail` in `v1` and to `Ignore` in `v1beta1`. This is a warning where the manifests do not show whether the
    /// webhook matches.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Service
    /// metadata: {name: guard}
    /// spec: {selector: {app: guard}, ports: [{port: 443}]}
    /// ---
    /// apiVersion: apps/v1
    /// kind: Deployment
    /// metadata: {name: guard}
    /// spec:
    ///   selector: {matchLabels: {app: guard}}
    ///   template:
    ///     metadata: {labels: {app: guard}}
    ///     spec: {containers: [{name: guard, image: guard}]}
    /// ---
    /// apiVersion: admissionregistration.k8s.io/v1
    /// kind: ValidatingWebhookConfiguration
    /// metadata: {name: guard}
    /// webhooks:
    /// - name: guard.example.com
    ///   admissionReviewVersions: [v1]
    ///   sideEffects: None
    ///   clientConfig: {service: {name: guard, namespace: default}}
    ///   rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]
    /// ---
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// ```
    pub(crate) WEBHOOK_NOT_READY = "webhook-not-ready", Error
    symptom {
        messages: &[
            r#"failed calling webhook "{webhook}" …"#,
            r#"failed calling admission webhook "{webhook}" …"#,
        ],
        cause: "the webhook {webhook} has to admit the object, and its backend does not answer: usually its pods have \
            not started yet",
        remedy: "wait for the webhook's pods with `kubectl rollout status`, then apply the object; `kubefit plan` \
            gives an order with such waits",
        cluster: "the webhook is in the cluster, and its pods were not ready or the API server cannot reach them",
    }
    symptom {
        messages: &[r#"failed calling webhook "{webhook}" … x509: certificate"#],
        cause: "the API server does not trust the certificate of the webhook {webhook}",
        remedy: "wait until its `caBundle` is filled in; if it stays so, renew the certificate and restart the \
            webhook's pods",
        cluster: "the webhook's `caBundle` in the cluster does not fit its certificate",
    }
}

rule! {
    /// A webhook will see an object, and what it decides was not checked.
    ///
    /// Only the webhook's own code knows what it refuses or changes. There is one note for each configuration.
    ///
    /// ```yaml bad
    /// apiVersion: admissionregistration.k8s.io/v1
    /// kind: ValidatingWebhookConfiguration
    /// metadata: {name: guard}
    /// webhooks:
    /// - name: guard.example.com
    ///   admissionReviewVersions: [v1]
    ///   sideEffects: None
    ///   clientConfig: {url: "https://guard.example.com/check"}
    ///   rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]
    /// ---
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// ```
    pub(crate) WEBHOOK_UNCHECKED = "webhook-unchecked", Note
}

pub(crate) fn admit<'a>(cluster: &mut Cluster<'a>, item: &'a Item<'a>) {
    if cluster.inventory.webhooks.is_empty() || cluster.is_never_sent(item) {
        return;
    }
    let previous = cluster.previous(item);
    // An installed object may have everything that the manifest sets, and then nothing is sent.
    let may_be_unchanged = previous.is_some_and(|previous| previous.is_installed)
        && !cluster.target.request(item.object).is_server_side();
    let is_sent = if may_be_unchanged {
        Match::Maybe
    } else {
        Match::Yes
    };
    let mut working = Vec::new();
    let mut doubtful = None;
    for (webhook, answer) in cluster.webhooks_for(Request::to_apply(item, previous), |_| true) {
        let backend = webhook.backend.as_ref().filter(|_| !webhook.is_running);
        // Working out the remedy for an outage is slow, so skip those that will not be reported.
        let is_moot =
            !webhook.fails_closed || (doubtful.is_some() && answer.min(is_sent) != Match::Yes);
        if is_moot && backend.is_some_and(|backend| cluster.is_down(backend)) {
            continue;
        }
        match backend.and_then(|backend| cluster.outage(backend, item)) {
            None => working.push(webhook),
            Some(outage) if answer.min(is_sent) == Match::Yes => {
                return not_ready(cluster, item, webhook, outage, "intercepts");
            }
            Some(outage) => doubtful = Some((webhook, outage)),
        }
    }
    if let Some((webhook, mut outage)) = doubtful {
        outage.severity = Severity::Warning;
        not_ready(cluster, item, webhook, outage, "may intercept");
    }
    if working.iter().any(|webhook| webhook.is_mutating) {
        cluster.webhooks.last_mutated = Some(item.id);
    }
    working.dedup_by_key(|webhook| webhook.configuration);
    for webhook in working {
        unchecked(cluster, item, webhook);
    }
}

fn not_ready(
    cluster: &mut Cluster<'_>,
    item: &Item<'_>,
    webhook: &Webhook<'_>,
    mut outage: Outage<'_>,
    verb: &str,
) {
    let message = format!(
        "{} {verb} this object and fails closed, and {}",
        webhook.label(),
        outage.state
    );
    let place = webhook.place(cluster.inventory);
    let is_own_backend = (webhook.backend.as_ref()).is_some_and(|backend| {
        backend.service == item.identity || backend.workloads().contains(&item.id)
    });
    if is_own_backend || !cluster.applier.can_delay(item) {
        let help = "a webhook's backend needs this object: apply it before the webhook, or \
                    exempt it with a selector, after which the webhook never checks it";
        let delay = cluster
            .applier
            .delay(cluster.item(webhook.configuration), item);
        outage.remedy = Remedy::advice(help).with_fix(delay);
        outage.cause = outage.cause.filter(|cause| cause.id != item.id);
    }
    outage.explain(
        cluster
            .report(&WEBHOOK_NOT_READY, item, item.nearest(&["kind"]), message)
            .related(place, "the webhook"),
    );
}

fn unchecked<'a>(cluster: &mut Cluster<'a>, item: &Item<'_>, webhook: &Webhook<'_>) {
    let node = item.nearest(&["kind"]);
    let power = if webhook.is_mutating {
        "change or refuse"
    } else {
        "refuse"
    };
    let message = format!(
        "{} may {power} this object, which was not checked",
        webhook.label()
    );
    let (cause, place) = (
        cluster.item(webhook.configuration).identity,
        webhook.place(cluster.inventory),
    );
    if let Some(finding) = cluster.report_cause(
        &WEBHOOK_UNCHECKED,
        Severity::Note,
        cause,
        item,
        node,
        message,
    ) {
        finding.related(place, "the webhook");
    }
}
