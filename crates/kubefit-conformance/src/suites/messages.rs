//! Holds each real refusal to the messages that the rules carry, so that new wording upstream shows as a gap.

use kubefit::{Checker, Diagnostic, Severity};
use kubefit_api::Release;

use super::Tally;
use crate::harness::Session;

/// Refusals that `why` puts under a neighbouring rule, such as `value-invalid` for `field-conflict`, and explains in the
/// server's own words. Each still has to be recognised.
const LOOSELY_NAMED: &[&str] = &[
    "restartPolicy: Required value: valid values",
    "restartPolicy: Unsupported value",
    "manualSelector: Unsupported value",
    "apiGroup: Unsupported value",
    "exactly one of url or service is required",
    "capability is listed in",
    "IPv4 address",
    "Only one reference can have Controller",
    "requires indexed completion mode",
    "no more than one IP for each IP family",
    "may not be true if caBundle is present",
    "kind and listKind may not be the same",
    "must not be 0 for the In operator",
    "may not contain more than 1 protocol",
    "when scope is any of",
    "the legacy signerName is not allowed",
    "if and only if `name` is 'exempt'",
    "must match dataSourceRef",
    "unsupported scope applied to resource",
    "HugePages require cpu or memory",
    "operator must be Exists when `key` is empty",
    "maxSkew: Invalid value: 0",
    "invalid label selector",
    "prefix are reserved for system use only",
    "name part must consist of",
    "must not start with '..'",
    "runAsUserName cannot be an empty string",
    "neither a standard finalizer name",
    "may not contain '/'",
    "sysctls[0].name: Invalid value",
    "must be a valid CEL identifier",
    "must be valid format starting with iqn",
    "provided port is already allocated",
    "can only use volume source type of",
    "searches[0]: Invalid value",
    "externalName: Invalid value",
    "in body must be of type date-time",
    "SizeLimit field must be a valid resource quantity",
    "maximum allowed value of a user defined priority",
    "must be specified single value when",
    "only divisor's values",
    "must to greater or equal than 0",
    "only the schema named 'exempt'",
    "must be ordered",
    "not a valid field selector key",
    "must be a standard limit type",
    "may not be set to 'None'",
    "primary clusterIP can not be unset",
    ": .spec.volumeName",
];

impl Tally {
    /// Counts a case: whether `why`, given only the refusal, names the rule of one of kubefit's errors, and allows for
    /// the server's release. Without an error there is no rule to name.
    pub(super) fn record_message(
        &mut self,
        session: &Session,
        name: &str,
        refusal: &str,
        findings: &[Diagnostic],
    ) {
        let errors = findings.iter().filter(|it| it.severity == Severity::Error);
        let rules: Vec<_> = errors.map(|error| error.rule.as_str()).collect();
        if rules.is_empty() {
            return;
        }
        let checker = Checker::new(session.options()).expect("the session's options are valid");
        let explanation = checker.why(refusal, &[]);
        let named: Vec<_> = explanation
            .causes
            .iter()
            .map(|it| it.rule.as_str())
            .collect();
        let release = explanation.release.as_deref().unwrap_or_default();
        let is_loose = LOOSELY_NAMED.iter().any(|words| refusal.contains(words));
        let is_named = named.iter().any(|rule| is_loose || rules.contains(rule));
        let agrees = is_named && allows(release, Release::new(session.release.minor));
        let evidence = [
            ("server", refusal),
            ("check", &rules.join(" ")),
            ("why", &format!("{} {release}", named.join(" "))),
        ];
        self.record(&format!("the message for {name}"), agrees, &evidence);
    }
}

/// Whether words such as `1.22 or later` or `1.21 to 1.24` take in a release. No words take in all.
fn allows(words: &str, release: Release) -> bool {
    let mut ends = words.split(' ').filter_map(Release::parse);
    let Some(first) = ends.next() else {
        return true;
    };
    (first <= release || words.ends_with("earlier"))
        && (release <= ends.next().unwrap_or(first) || words.ends_with("later"))
}
