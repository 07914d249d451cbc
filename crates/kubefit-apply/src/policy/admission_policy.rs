//! ValidatingAdmissionPolicies and their bindings.

use std::cell::OnceCell;

use foldhash::HashMap;
use kubefit_model::{Severity, Sort, printable, quoted, rule};
use kubefit_server::{Admission, Binding, Outcome};
use kubefit_yaml::Node;

use super::{limit_range, unchecked};
use crate::cluster::Cluster;
use crate::cluster::audience::Audience;
use crate::cluster::existence::unless_it_exists;
use crate::cluster::matching::{Match, Request, Route};
use crate::inventory::selector::Labels;
use crate::inventory::{Identity, Inventory, Item};

rule! {
    /// An object fails a ValidatingAdmissionPolicy that a binding puts in force.
    ///
    /// It is an error if the policy and its binding are installed and deny. One in the input takes effect a moment
    /// after it is applied, so there it is a warning, as it is for a workload's pods and for a binding that only warns.
    ///
    /// ```yaml bad
    /// apiVersion: admissionregistration.k8s.io/v1
    /// kind: ValidatingAdmissionPolicy
    /// metadata: {name: owned}
    /// spec:
    ///   matchConstraints:
    ///     resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}]
    ///   validations: [{expression: "has(object.metadata.labels) && 'owner' in object.metadata.labels"}]
    /// ---
    /// apiVersion: admissionregistration.k8s.io/v1
    /// kind: ValidatingAdmissionPolicyBinding
    /// metadata: {name: owned}
    /// spec: {policyName: owned, validationActions: [Deny]}
    /// ---
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// ```
    pub(crate) ADMISSION_POLICY_VIOLATED = "admission-policy-violated", Warning
    symptom {
        messages: &["ValidatingAdmissionPolicy '{needed}' with binding '{_}' denied request …"],
        cause: "the admission policy {needed} refuses the object",
        remedy: "change what the policy's message asks for; `kubectl get validatingadmissionpolicy -o yaml` shows its \
            rules",
        cluster: "the policy is in the cluster: give it and its binding as `installed`",
    }
}

const GROUP: &str = "admissionregistration.k8s.io";

pub(super) struct Bindings<'a> {
    all: Vec<Bound<'a>>,
    /// Those whose rules may name a route.
    routes: HashMap<Route<'a>, Audience<'a>>,
}

/// A binding with one copy of its policy.
struct Bound<'a> {
    binding: &'a Item<'a>,
    policy: &'a Item<'a>,
    expressions: OnceCell<Admission<'a>>,
}

enum Verdict<'a> {
    Admits,
    /// For this reason.
    Undecided(&'static str),
    /// The part of the policy that objects, and a clause that says how.
    Objects(Node<'a>, String),
}

pub(super) fn bindings<'a>(inventory: &'a Inventory<'a>) -> Bindings<'a> {
    let bound = |binding: &'a Item<'a>| {
        let name = binding.object.text_at(&["spec", "policyName"]);
        let policies =
            inventory.copies(Identity::new(GROUP, "ValidatingAdmissionPolicy", "", name));
        policies.map(move |policy| Bound {
            binding,
            policy,
            expressions: OnceCell::new(),
        })
    };
    let bindings = inventory.of_kind(GROUP, "ValidatingAdmissionPolicyBinding");
    Bindings {
        all: bindings.flat_map(bound).collect(),
        routes: HashMap::default(),
    }
}

impl<'a> Bindings<'a> {
    /// The indexes of those that may match.
    fn candidates(&mut self, cluster: &Cluster<'a>, request: Request<'a>) -> Vec<usize> {
        let route = request.route;
        let audience = self.routes.entry(route).or_insert_with(|| {
            let equivalents = cluster.equivalents(route);
            let may_name_route = |filter: &Node<'_>| {
                let mut rules = filter.list("resourceRules").peekable();
                rules.peek().is_none() || rules.any(|rule| route.is_named_by(rule, &equivalents))
            };
            let mut members: Vec<(_, Vec<_>)> = self
                .all
                .iter()
                .map(|it| it.filters().collect())
                .enumerate()
                .collect();
            members.retain(|(_, filters)| filters.iter().all(may_name_route));
            Audience::new(&members, route)
        });
        audience.candidates(cluster, request)
    }
}

/// True if a policy denies the object or its pods.
pub(super) fn check<'a>(
    cluster: &mut Cluster<'a>,
    bindings: &mut Bindings<'a>,
    item: &'a Item<'a>,
) -> bool {
    // A policy cannot keep itself from being changed, but it does see webhook configurations.
    let is_policy = item.identity.group == GROUP && item.identity.kind.contains("AdmissionPolicy");
    let is_exempt = item.resource.is_empty() || is_policy;
    if bindings.all.is_empty() || is_exempt || cluster.is_never_sent(item) {
        return false;
    }
    let own = Request::to_apply(item, cluster.previous(item));
    let requests = [
        Some(own),
        Request::for_pod_of(item).filter(|_| !item.is_bare_pod()),
    ];
    let mut candidates = Vec::new();
    for request in requests.into_iter().flatten() {
        let indexes = bindings.candidates(cluster, request).into_iter();
        candidates.extend(indexes.map(|index| (index, request)));
    }
    candidates.sort_on(|(index, _)| *index);
    let mut is_denied = false;
    for (index, request) in candidates {
        let bound = &bindings.all[index];
        if !cluster.holds(bound.binding)
            || !cluster.holds(bound.policy)
            || !(bound.does("Deny") || bound.does("Warn"))
        {
            continue;
        }
        match bound.verdict(cluster, request) {
            Verdict::Admits => {}
            Verdict::Undecided(reason) => unchecked(cluster, item, bound.policy, reason),
            Verdict::Objects(cause, clause) => {
                bound.report(cluster, request, cause, &clause);
                is_denied |= bound.does("Deny");
            }
        }
    }
    is_denied
}

impl<'a> Bound<'a> {
    /// The first version had no actions, and always denied.
    fn does(&self, action: &str) -> bool {
        let mut actions = self
            .binding
            .nearest(&["spec"])
            .words("validationActions")
            .peekable();
        if actions.peek().is_none() {
            action == "Deny"
        } else {
            actions.any(|listed| listed == action)
        }
    }

    /// A request has to match each.
    fn filters(&self) -> impl Iterator<Item = Node<'a>> {
        let constraints = self.policy.root().at(&["spec", "matchConstraints"]);
        (constraints.into_iter()).chain(self.binding.root().at(&["spec", "matchResources"]))
    }

    fn verdict(&self, cluster: &Cluster<'a>, request: Request<'a>) -> Verdict<'a> {
        let spec = self.policy.nearest(&["spec"]);
        let Some(constraints) = spec.get("matchConstraints") else {
            return Verdict::Admits;
        };
        let answer = self
            .filters()
            .map(|filter| matches(cluster, filter, request))
            .min()
            .unwrap_or(Match::No);
        if answer == Match::No {
            return Verdict::Admits;
        }
        if !names(constraints, "resourceRules", request, &[]) {
            return Verdict::Undecided("it sees the object in another API version");
        }
        let mut verdict = Verdict::Admits;
        for params in self.params(cluster, request) {
            match self.evaluate(cluster, request, params) {
                Verdict::Admits => {}
                Verdict::Objects(..) if answer == Match::Maybe => {
                    return Verdict::Undecided("the labels of its namespace are not known");
                }
                objection @ Verdict::Objects(..) => return objection,
                doubt => verdict = doubt,
            }
        }
        verdict
    }

    /// The policy runs once for each. None stands for parameters that have to exist and do not.
    fn params(&self, cluster: &Cluster<'a>, request: Request<'a>) -> Vec<Option<Binding<'a>>> {
        let (Some(kind), Some(reference)) = (
            self.policy.root().at(&["spec", "paramKind"]),
            self.binding.root().at(&["spec", "paramRef"]),
        ) else {
            return vec![Some(Binding::Null)];
        };
        let group = kind
            .text("apiVersion")
            .split_once('/')
            .map_or("", |(group, _)| group);
        let namespace = Some(reference.text("namespace")).filter(|name| !name.is_empty());
        let namespace = namespace.unwrap_or(request.item.identity.namespace);
        let inventory = cluster.inventory;
        let first = inventory.of_kind(group, kind.text("kind")).next();
        let is_namespaced = first.is_some_and(|it| !it.identity.namespace.is_empty());
        let in_reach: Box<dyn Iterator<Item = _>> = match is_namespaced {
            true => Box::new(
                inventory
                    .in_namespace(namespace)
                    .filter(|it| it.is(group, kind.text("kind"))),
            ),
            false => Box::new(inventory.of_kind(group, kind.text("kind"))),
        };
        let found: Vec<_> = match reference.text("name") {
            "" => in_reach
                .filter(|item| cluster.holds(item))
                .filter(|item| {
                    Labels::of(Some(cluster.held(item).root())).satisfy(reference.get("selector"))
                })
                .collect(),
            name => (["", namespace].into_iter())
                .find_map(|namespace| {
                    cluster.current(Identity::new(group, kind.text("kind"), namespace, name))
                })
                .into_iter()
                .collect(),
        };
        match (found.is_empty(), cluster.target.settings.fresh) {
            (true, false) => vec![Some(Binding::Unknown)],
            (true, true) if reference.text("parameterNotFoundAction") != "Allow" => vec![None],
            _ => found
                .into_iter()
                .map(|item| Some(Binding::Object(cluster.subject(item))))
                .collect(),
        }
    }

    fn evaluate(
        &self,
        cluster: &Cluster<'a>,
        request: Request<'a>,
        params: Option<Binding<'a>>,
    ) -> Verdict<'a> {
        let spec = self.policy.nearest(&["spec"]);
        let failure = |node, fault: &str| match spec.text("failurePolicy") {
            "Ignore" => Verdict::Admits,
            _ => Verdict::Objects(
                node,
                format!("fails closed on this object ({})", printable(fault)),
            ),
        };
        let Some(params) = params else {
            return failure(
                self.policy.nearest(&["spec", "paramKind"]),
                "its parameters do not exist",
            );
        };
        let (expressions, review) = (
            self.expressions.get_or_init(|| Admission::new(spec)),
            cluster.review(request),
        );
        let mut verdict = match expressions.matches(&review, params) {
            Outcome::True => Verdict::Admits,
            Outcome::False => return Verdict::Admits,
            Outcome::Error(fault) => {
                return failure(self.policy.nearest(&["spec", "matchConditions"]), &fault);
            }
            Outcome::Undecided(_) if expressions.objections(&review, params).is_empty() => {
                return Verdict::Admits;
            }
            Outcome::Undecided(reason) => return Verdict::Undecided(reason),
        };
        for objection in expressions.objections(&review, params) {
            let source = || quoted(objection.expression.as_str().unwrap_or_default().trim());
            let next = match (&objection.outcome, &objection.message) {
                (Outcome::Undecided(reason), _) => Verdict::Undecided(reason),
                (Outcome::Error(fault), _) => failure(objection.expression, fault),
                (_, Some(message)) => Verdict::Objects(
                    objection.expression,
                    format!("says \"{}\"", printable(message)),
                ),
                (_, None) => {
                    Verdict::Objects(objection.expression, format!("requires {}", source()))
                }
            };
            match next {
                Verdict::Admits => {}
                Verdict::Undecided(_) => verdict = next,
                Verdict::Objects(..) => return next,
            }
        }
        verdict
    }

    fn report(
        &self,
        cluster: &mut Cluster<'a>,
        request: Request<'a>,
        cause: Node<'_>,
        clause: &str,
    ) {
        let item = request.item;
        // An installed object may need no request at all, and the others may change before the policy sees them.
        let is_as_written = !cluster.inventory.is_installed(item)
            && (!item.is_bare_pod() || limit_range::ranges_for(cluster, item).is_empty())
            && !cluster
                .inventory
                .of_kind(GROUP, "MutatingAdmissionPolicyBinding")
                .any(|binding| cluster.holds(binding));
        let is_certain = self.binding.is_installed && self.policy.is_installed && is_as_written;
        let is_for_object = !request.is_for_template;
        let outcome = if is_for_object {
            cluster.outcome_for_object(item, is_certain)
        } else {
            cluster.outcome(item, false)
        };
        let (severity, effect) = if self.does("Deny") {
            (outcome.severity, outcome.effect)
        } else {
            (Severity::Warning, "the server warns")
        };
        let message = format!("{} {clause}, so {effect}", self.policy.label());
        let node = item
            .pod
            .filter(|_| request.is_for_template)
            .unwrap_or(item.name_node());
        let as_update = Request::to_apply(item, Some(item));
        let may_be_spared = severity == Severity::Error
            && cluster.may_exist_unseen(item)
            && !matches!(self.verdict(cluster, as_update), Verdict::Objects(..));
        let finding = cluster
            .report(&ADMISSION_POLICY_VIOLATED, item, node, message)
            .severity(severity);
        if may_be_spared {
            unless_it_exists(finding);
        }
        finding.help(format!(
            "change the object to meet the policy, or exempt it in {}",
            self.binding.label()
        ));
        finding.related(self.policy.object.place_of(cause), "the policy");
    }
}

/// Applies a policy's `matchConstraints`, or a binding's `matchResources`.
fn matches<'a>(cluster: &Cluster<'a>, filter: Node<'a>, request: Request<'a>) -> Match {
    let equivalents = if filter.text("matchPolicy") == "Exact" {
        Vec::new()
    } else {
        cluster.equivalents(request.route)
    };
    let is_included = filter.list("resourceRules").next().is_none()
        || names(filter, "resourceRules", request, &equivalents);
    if is_included && !names(filter, "excludeResourceRules", request, &equivalents) {
        cluster.selectors_match(filter, request)
    } else {
        Match::No
    }
}

/// Whether one of the rules under `key` names the request.
fn names(filter: Node<'_>, key: &str, request: Request<'_>, equivalents: &[(&str, &str)]) -> bool {
    // A workload's pods get names of their own.
    let name = Some(request.item.identity.name)
        .filter(|_| request.route.kind == request.item.identity.kind);
    filter.list(key).any(|rule| {
        let mut names = rule.words("resourceNames").peekable();
        request.route.is_named_by(rule, equivalents)
            && (names.peek().is_none() || names.any(|listed| Some(listed) == name))
    })
}
