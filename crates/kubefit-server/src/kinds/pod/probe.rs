//! Probes and lifecycle hooks.

use kubefit_api::gates;

use super::Pod;
use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::checks::VALUE_OUT_OF_RANGE;
use crate::vocabulary::names::HEADER_NAME;

pub(super) fn fill_all(container: &mut Defaults<'_>) {
    for name in ["livenessProbe", "readinessProbe", "startupProbe"] {
        let mut probe = container.get(name);
        probe
            .fill("timeoutSeconds", 1)
            .fill("periodSeconds", 10)
            .fill("successThreshold", 1)
            .fill("failureThreshold", 3);
        fill_action(&mut probe);
    }
    for hook in ["postStart", "preStop"] {
        fill_action(&mut container.get("lifecycle").get(hook));
    }
}

fn fill_action(action: &mut Defaults<'_>) {
    action
        .get("httpGet")
        .fill("path", "/")
        .fill("scheme", "HTTP")
        .each("httpHeaders", |header| _ = header.fill("value", ""));
    action.get("grpc").fill("service", "");
    action.get("sleep").fill("seconds", 0);
}

/// Checks a liveness or startup probe, whose failure ends the container.
pub(super) fn check_fatal(probe: Cursor<'_>) {
    check(probe);
    let successes = probe.get("successThreshold");
    successes.amount_must(
        successes.int().is_none_or(|count| count == 1),
        "1; only a readiness probe can ask for more",
    );
    probe.get("terminationGracePeriodSeconds").at_least(1);
}

pub(super) fn check_readiness(probe: Cursor<'_>) {
    check(probe);
    probe.get("successThreshold").not_negative();
    probe
        .get("terminationGracePeriodSeconds")
        .forbid("on a readiness probe, which never ends the container");
}

fn check(probe: Cursor<'_>) {
    check_action(probe.exactly_one_of(&["httpGet", "exec", "tcpSocket", "grpc"]));
    for (name, field) in probe.fields() {
        if matches!(
            name,
            "initialDelaySeconds" | "timeoutSeconds" | "periodSeconds" | "failureThreshold"
        ) {
            field.not_negative();
        }
    }
}

pub(super) fn check_lifecycle(pod: &Pod<'_>, lifecycle: Cursor<'_>) {
    for hook in [lifecycle.get("postStart"), lifecycle.get("preStop")] {
        match hook.exactly_one_of(&["exec", "httpGet", "tcpSocket", "sleep"]) {
            Some(("sleep", sleep)) => check_sleep(pod, sleep),
            action => check_action(action),
        }
    }
    let signal = lifecycle.get("stopSignal");
    match pod.spec.get("os").get("name").text() {
        "" => signal.forbid("unless the pod has an `os`"),
        "windows" => _ = signal.one_of(&["SIGTERM", "SIGKILL"]),
        _ if signal
            .text_if_set()
            .is_some_and(|name| !name.starts_with("SIG")) =>
        {
            signal.refuse(
                "it is not the name of a signal",
                "write one such as `SIGTERM`",
            );
        }
        _ => {}
    }
}

fn check_action(action: Option<(&str, Cursor<'_>)>) {
    match action {
        Some(("exec", exec)) => _ = exec.need("command"),
        Some(("httpGet", request)) => {
            request.need("port").port_number_or_name();
            request.get("scheme").one_of(&["HTTP", "HTTPS"]);
            for header in request.get("httpHeaders").items() {
                header.need("name").is(&HEADER_NAME);
            }
        }
        Some((_, connection)) => _ = connection.need("port").port_number_or_name(),
        None => {}
    }
}

fn check_sleep(pod: &Pod<'_>, sleep: Cursor<'_>) {
    let seconds = sleep.get("seconds");
    if seconds.is_unset_or_empty()
        && !sleep
            .target()
            .has_gate(&gates::POD_LIFECYCLE_SLEEP_ACTION_ALLOW_ZERO)
    {
        sleep.need("seconds");
    }
    let grace = pod
        .spec
        .get("terminationGracePeriodSeconds")
        .int()
        .unwrap_or_default();
    if let Some(length) = seconds
        .not_negative()
        .int()
        .filter(|length| *length > grace.max(0))
    {
        seconds
            .report(
                &VALUE_OUT_OF_RANGE,
                format!("a sleep of {length} seconds outlasts the grace period of {grace}"),
            )
            .help("shorten it, or raise the pod's `terminationGracePeriodSeconds`");
    }
}
