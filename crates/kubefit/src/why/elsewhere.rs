//! Failures that no manifest is to blame for. They are named like rules, but no check reports them.

use kubefit_model::{Rule, rule};

pub(crate) static RULES: [&Rule; 9] = [
    &CLUSTER_UNREACHABLE,
    &DISCOVERY_FAILED,
    &IMAGE_NOT_PULLED,
    &OBJECT_TERMINATING,
    &PERMISSION_DENIED,
    &POD_NOT_RUNNING,
    &RELEASE_STUCK,
    &TIMED_OUT,
    &WEBHOOK_DENIED,
];

rule! {
    /// The program did not reach the API server.
    CLUSTER_UNREACHABLE = "cluster-unreachable", Error
    symptom {
        messages: &[
            "The connection to the server {_} was refused",
            "Unable to connect to the server …",
            "Kubernetes cluster unreachable …",
            "kubernetes cluster unreachable …",
            "failed to download openapi …",
            "couldn't get current server API group list …",
            r#""http://localhost/api{_}": dial tcp"#,
            "no configuration has been provided",
        ],
        cause: "the program cannot reach the cluster",
        remedy: "check the kubeconfig, its context and the network with `kubectl cluster-info`; `localhost` in the \
            message means that no kubeconfig was found",
    }
}

rule! {
    /// The program could not learn which kinds the cluster serves.
    pub(super) DISCOVERY_FAILED = "discovery-failed", Error
    symptom {
        messages: &[r#"no matches for kind "{kind}" in version "{version}""#],
        cause: "the cluster serves {kind}, but the program could not learn that",
        remedy: "if so, `kubectl api-resources` fails too: check the credentials, and remove `~/.kube/cache`",
        rank: 11,
    }
}

rule! {
    /// A node cannot pull a container's image.
    IMAGE_NOT_PULLED = "image-not-pulled", Error
    symptom {
        messages: &[
            "ImagePullBackOff",
            "ErrImagePull",
            "Back-off pulling image",
            "Failed to pull image …",
            "trying and failing to pull image",
        ],
        cause: "the manifests were applied, but a node cannot pull an image",
        remedy: "`kubectl describe pod` shows the registry's answer: see that the tag was pushed, and that the pod's \
            `imagePullSecrets` let it in",
    }
}

rule! {
    /// The namespace or the CRD is being deleted.
    OBJECT_TERMINATING = "object-terminating", Error
    symptom {
        messages: &[
            "unable to create new content in namespace {_} because it is being terminated",
            "not allowed while custom resource definition is terminating",
        ],
        cause: "the object's namespace or CRD is being deleted",
        remedy: "wait until it is gone, and apply everything again; if it stays, `kubectl describe` shows what holds it",
    }
}

rule! {
    /// The cluster does not know who is asking, or does not let them.
    PERMISSION_DENIED = "permission-denied", Error
    symptom {
        messages: &[r#"User "{_}" cannot {_} resource "{needed}""#],
        cause: "the account that deploys has no permission for {needed}",
        remedy: "have it bound to a role that allows this; `kubectl auth can-i --list` shows what it may do",
    }
    symptom {
        messages: &["is attempting to grant RBAC permissions not currently held", "attempt to grant extra privileges"],
        cause: "the account that deploys may not grant permissions that it lacks itself",
        remedy: "have it given those permissions, or have an administrator apply the roles and bindings",
    }
    symptom {
        messages: &[
            "You must be logged in to the server …",
            "the server has asked for the client to provide credentials",
            "getting credentials: exec",
            "couldn't get current server API group list: the server has asked",
            "failed to download openapi: the server has asked",
            "cluster unreachable: the server has asked",
        ],
        cause: "the cluster does not accept the credentials, or there are none",
        remedy: "log in again, or renew the token in the kubeconfig",
    }
}

rule! {
    /// The manifests were applied, but a pod finds no node or keeps stopping.
    POD_NOT_RUNNING = "pod-not-running", Error
    symptom {
        messages: &["CrashLoopBackOff", "Back-off restarting failed container", "OOMKilled", "BackoffLimitExceeded"],
        cause: "the manifests were applied, but a container keeps stopping",
        remedy: "read `kubectl logs --previous` and `kubectl describe pod`",
    }
    symptom {
        messages: &["0/{_} nodes are available"],
        cause: "the manifests were applied, but no node can take a pod",
        remedy: "`kubectl describe pod` says what each node lacks, such as memory, a label or a volume",
    }
}

rule! {
    /// The state of a Helm release is in the way.
    RELEASE_STUCK = "release-stuck", Error
    symptom {
        messages: &["another operation (install/upgrade/rollback) is in progress"],
        cause: "an earlier run of Helm on this release has failed, was cut off, or is still going",
        remedy: "see `helm history`, and once nothing runs, `helm rollback` to the last good revision",
    }
    symptom {
        messages: &["has no deployed releases"],
        cause: "Helm finds no deployed release of this name: the name or the namespace is wrong, the release is new, \
            or no run of it has succeeded",
        remedy: "compare the name and `--namespace` with `helm list -A`, and pass `--install` for a new release; if \
            `helm history` shows only failed runs, `helm uninstall` it and install it again",
    }
    symptom {
        messages: &["a name that is still in use"],
        cause: "a release of this name exists already",
        remedy: "use `helm upgrade --install`",
    }
}

rule! {
    /// A wait ran out, and the message does not say why.
    TIMED_OUT = "timed-out", Error
    symptom {
        messages: &[
            "timed out waiting for the condition",
            "exceeded its progress deadline",
            "FAILED: context deadline exceeded",
            "health check failed after",
            "resource {kind}/{namespace}/{name} not ready. status",
            "resource not ready, name: {name}, kind: {kind}, status",
        ],
        cause: "the manifests were applied, but something did not become ready in time",
        remedy: "give `kubefit why` the output of `kubectl get events` and `kubectl get pods`",
        is_vague: true,
    }
    symptom {
        messages: &["Timeout: request did not complete within", "etcdserver: request timed out"],
        cause: "the API server did not finish the request in time",
        remedy: "try again; if only some objects fail so, look for a webhook that does not answer",
        is_vague: true,
    }
}

rule! {
    /// A webhook has looked at the object and refused it, by rules that only it knows.
    WEBHOOK_DENIED = "webhook-denied", Error
    symptom {
        messages: &[r#"admission webhook "{webhook}" denied the request …"#],
        cause: "the webhook {webhook} refuses the object, by rules of its own",
        remedy: "its reason comes after `denied the request`: follow that, or ask whoever runs the webhook",
    }
}

pub(super) fn includes(rule: &Rule) -> bool {
    RULES.iter().any(|own| own.name == rule.name)
}
