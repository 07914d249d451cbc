//! Whether a webhook's backend can ever come up.

use kubefit_api::gates;
use kubefit_model::{Severity, quoted, rule};
use kubefit_server::NAMESPACE_NAME_LABEL;

use crate::cluster::backend::Health;
use crate::cluster::matching::{Match, Request};
use crate::cluster::{Cluster, State};
use crate::inventory::{Backend, Item, Webhook};

rule! {
    /// Neither the input nor `installed` has a webhook's Service, or pods for it.
    ///
    /// Until something answers there, the webhook refuses everything that it matches, or is skipped if its
    /// `failurePolicy` is `Ignore`.
    ///
    /// ```yaml bad
    /// apiVersion: admissionregistration.k8s.io/v1
    /// kind: ValidatingWebhookConfiguration
    /// metadata: {name: guard}
    /// webhooks:
    /// - name: guard.example.com
    ///   admissionReviewVersions: [v1]
    ///   sideEffects: None
    ///   clientConfig: {service: {name: guard, namespace: default}}
    ///   rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]
    /// ```
    pub(crate) WEBHOOK_BACKEND_MISSING = "webhook-backend-missing", Warning
    symptom {
        messages: &[r#"failed calling webhook "{webhook}" …"#],
        cause: "the webhook is left over from something that was uninstalled, or names the wrong Service",
        remedy: "if so, `kubectl get service,pods` shows no backend in its namespace: install that again, or delete \
            the webhook configuration, which ends its checks",
        rank: 2,
    }
}

rule! {
    /// A webhook that fails closed has to admit its own backend's pods.
    ///
    /// Everything applies, but the pods cannot be created unless one of them is running already. Exempt them with a
    /// `namespaceSelector` or an `objectSelector`. Namespaces get the label `kubernetes.io/metadata.name` only
    /// from 1.21.
    ///
    /// ```yaml bad
    /// apiVersion: admissionregistration.k8s.io/v1
    /// kind: ValidatingWebhookConfiguration
    /// metadata: {name: guard}
    /// webhooks:
    /// - name: guard.example.com
    ///   admissionReviewVersions: [v1]
    ///   sideEffects: None
    ///   clientConfig: {service: {name: guard, namespace: default}}
    ///   rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
    /// ---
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
    /// ```
    pub(crate) WEBHOOK_BLOCKS_OWN_PODS = "webhook-blocks-own-pods", Warning
    symptom {
        messages: &[r#"failed calling webhook "{webhook}" …"#],
        cause: "the webhook has to admit its own pods, so they can never start",
        remedy: "if so, the events of its ReplicaSet show this same message: exempt its namespace with a \
            `namespaceSelector`",
        rank: 3,
    }
}

pub(super) fn check(cluster: &mut Cluster<'_>) {
    for webhook in cluster
        .inventory
        .webhooks
        .iter()
        .filter(|webhook| !webhook.is_running)
    {
        let Some(backend) = webhook
            .backend
            .as_ref()
            .filter(|_| cluster.holds(cluster.item(webhook.configuration)))
        else {
            continue;
        };
        if matches!(cluster.health(backend), Health::Missing) {
            missing(cluster, webhook, backend);
        }
        for workload in cluster.blocked_workloads(webhook) {
            blocks_own_pods(cluster, webhook, workload);
        }
    }
}

impl<'a> Cluster<'a> {
    /// The workloads of a webhook's backend whose pods the webhook itself would refuse while it is down.
    pub fn blocked_workloads(&mut self, webhook: &Webhook<'a>) -> Vec<&'a Item<'a>> {
        let ids = webhook
            .backend
            .iter()
            .filter(|_| webhook.fails_closed)
            .flat_map(Backend::workloads);
        let mut workloads: Vec<_> = ids
            .map(|&id| self.item(id))
            .filter(|item| self.holds(item) && !item.is_installed)
            .collect();
        workloads.retain(|workload| {
            let called = Request::for_pod_of(workload)
                .map(|request| self.webhooks_for(request, |other| other.index == webhook.index));
            called.is_some_and(|called| called.iter().any(|(_, answer)| *answer == Match::Yes))
        });
        workloads
    }
}

fn missing<'a>(cluster: &mut Cluster<'a>, webhook: &Webhook<'a>, backend: &Backend<'a>) {
    let configuration = cluster.item(webhook.configuration);
    let node = webhook
        .node
        .at(&["clientConfig", "service", "name"])
        .unwrap_or(webhook.node);
    let service = cluster.current(backend.service);
    let lack = if service.is_some() {
        "runs pods for"
    } else {
        "creates"
    };
    let effect = if webhook.fails_closed {
        "refuses everything that it matches"
    } else {
        "is skipped"
    };
    let message = format!(
        "nothing here {lack} {}; until something answers there, {} {effect}",
        backend.label(),
        webhook.label()
    );
    let Some(finding) = cluster.report_cause(
        &WEBHOOK_BACKEND_MISSING,
        Severity::Warning,
        backend.service,
        configuration,
        node,
        message,
    ) else {
        return;
    };
    finding.help("add the backend, or give its Service to kubefit as installed");
    if let Some(service) = service {
        finding.related(
            service
                .object
                .place_of(service.nearest(&["spec", "selector"])),
            "this selects no workload",
        );
    }
}

fn blocks_own_pods<'a>(cluster: &mut Cluster<'a>, webhook: &Webhook<'a>, workload: &'a Item<'a>) {
    let configuration = cluster.item(webhook.configuration);
    let effect = if cluster.was_created_before(configuration, workload) {
        "so they are never created"
    } else if cluster.state(workload) == State::Ready {
        "so they cannot come back once all of them are gone"
    } else {
        "so they are never created unless the first one beats the webhook to the cluster"
    };
    let namespace = quoted(workload.identity.namespace);
    let help = if cluster
        .target
        .has_gate(&gates::NAMESPACE_DEFAULT_LABEL_NAME)
    {
        format!(
            "give the webhook a `namespaceSelector` that leaves out {namespace} by its label `{NAMESPACE_NAME_LABEL}`"
        )
    } else {
        format!(
            "label the namespace {namespace} yourself, and give the webhook a `namespaceSelector` that leaves it out; `{NAMESPACE_NAME_LABEL}` is automatic only from 1.21"
        )
    };
    let message = format!(
        "these pods serve {}, which has to admit them and fails closed, {effect}",
        webhook.label()
    );
    let place = webhook.place(cluster.inventory);
    cluster
        .report(
            &WEBHOOK_BLOCKS_OWN_PODS,
            workload,
            workload.name_node(),
            message,
        )
        .help(help)
        .related(place, "the webhook");
}
