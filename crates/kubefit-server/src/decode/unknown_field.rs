//! Fields that the release does not have.

use kubefit_api::{Kind, Releases, Struct, Type};
use kubefit_model::{Migration, Rule, Severity, quoted, rule};
use kubefit_yaml::{Entry, Node};

use super::near_miss::NearMiss;
use super::repairs;
use super::walk::Scope;
use crate::inspection::Inspection;

/// A server says the same of a field that never was, is too new or was removed.
const MESSAGES: &[&str] = &[
    r#"unknown field "{field}""#,
    r#"unknown field "{field}" in {type}"#,
    "found invalid field {field} for {type}",
    "{path}: field not declared in schema",
];

rule! {
    /// The kind has no such field in this place.
    ///
    /// Usually the name is misspelt, the line is indented wrongly, or the field belongs to another API version of the
    /// kind. kubectl refuses the object. This is a warning where the field is only discarded: under Argo CD, under
    /// Helm 3 from 1.25, and inside `items` or `additionalProperties` of a CRD's schema. It is one too where a JSON
    /// Schema stands in for the CRD and may be out of date, unless the name is a near miss.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///     - name: web
    ///       image: nginx
    ///   imagePullPolicy: Always
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: Pod
    /// metadata: {name: web}
    /// spec:
    ///   containers:
    ///     - name: web
    ///       image: nginx
    ///       imagePullPolicy: Always
    /// ```
    pub(crate) FIELD_UNKNOWN = "field-unknown", Error
    symptom {
        messages: MESSAGES,
        cause: "{kind} has no such field as {field} in this place",
        remedy: "check its spelling and indentation; for a custom kind, the cluster's CRD may be older than the \
            manifest, and Helm never upgrades what is in `crds/`",
        perhaps: "the cluster's release, or its CRD, is older or newer than the one that they were checked against",
    }
    symptom {
        messages: &["unknown field \"\u{a0}{_}\""],
        cause: "a line is indented with non-breaking spaces, which YAML takes for part of the key",
        remedy: "indent with plain spaces: `kubefit fix` replaces them",
    }
    symptom {
        messages: &["resource name may not be empty", "name or generateName is required"],
        cause: "`metadata` or its `name` is misspelt, or is indented wrongly",
        remedy: "if so, the name is in the manifest: put it right under `metadata`",
        rank: 2,
    }
}

rule! {
    /// The field came in a later release.
    ///
    /// This release treats it as any unknown field. Remove it, or use a newer cluster.
    ///
    /// ```yaml bad kubernetes=1.17
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// immutable: true
    /// ```
    ///
    /// ```yaml good kubernetes=1.19
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// immutable: true
    /// ```
    pub(crate) FIELD_TOO_NEW = "field-too-new", Error
    symptom {
        messages: MESSAGES,
        cause: "{field} came in a later release than the cluster runs",
        remedy: "remove the field, or upgrade the cluster",
        rank: 2,
    }
}

rule! {
    /// Only earlier releases have the field.
    ///
    /// This release treats it as any unknown field.
    ///
    /// ```yaml bad kubernetes=1.25
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings, clusterName: west}
    /// ```
    ///
    /// ```yaml good kubernetes=1.25
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: settings}
    /// ```
    pub(crate) FIELD_REMOVED = "field-removed", Error
    symptom {
        messages: MESSAGES,
        cause: "{field} was removed before the release that the cluster runs",
        remedy: "remove the field",
        rank: 3,
    }
}

/// What took the place of fields that were removed, or that a later API version lacks: struct, field and advice.
const SUCCESSORS: [(&str, &str, &str); 12] = [
    (
        "CustomResourceDefinitionSpec",
        "additionalPrinterColumns",
        "move it into each item of `versions`",
    ),
    (
        "CustomResourceDefinitionSpec",
        "subresources",
        "move it into each item of `versions`",
    ),
    (
        "CustomResourceDefinitionSpec",
        "validation",
        "move it into each item of `versions`, as `schema`",
    ),
    (
        "CustomResourceDefinitionSpec",
        "version",
        "list the version under `versions`",
    ),
    (
        "IngressBackend",
        "serviceName",
        "write it as `name` under `service`",
    ),
    (
        "IngressBackend",
        "servicePort",
        "write it as `number` or `name` under `service.port`",
    ),
    ("IngressSpec", "backend", "rename it to `defaultBackend`"),
    ("PodResourceClaim", "source", "move its fields one level up"),
    (
        "ResourceMetricSource",
        "targetAverageUtilization",
        "write `target: {type: Utilization, averageUtilization: …}`",
    ),
    (
        "ResourceMetricSource",
        "targetAverageValue",
        "write `target: {type: AverageValue, averageValue: …}`",
    ),
    (
        "ServiceSpec",
        "ipFamily",
        "use `ipFamilies` and `ipFamilyPolicy`",
    ),
    (
        "ServiceSpec",
        "topologyKeys",
        "use `internalTrafficPolicy`, or `trafficDistribution` from 1.31",
    ),
];

struct Cause {
    rule: &'static Rule,
    problem: String,
    help: String,
}

/// Whether the field refuses the object. `may_reshape` allows the repair for a field of another API version.
pub(super) fn report(
    inspection: &Inspection<'_>,
    entry: Entry<'_>,
    schema: &'static Struct,
    near_miss: Option<&NearMiss<'_>>,
    scope: Scope,
    may_reshape: bool,
) -> bool {
    let is_lost_in_conversion = inspection.request.converts_to_go_type()
        && !schema
            .releases_with(entry.name)
            .contains(kubefit_api::Release::NEWEST);
    let refused = scope == Scope::Strict
        && !is_lost_in_conversion
        && inspection
            .request
            .refuses_unknown_field(entry.value.is_null());
    if !refused {
        inspection.drop_value(entry.value);
        if entry.value.is_null() {
            return false;
        }
    }
    let known = in_other_releases(inspection, entry.name, schema)
        .or_else(|| in_other_version(inspection, entry));
    let is_slip = known.is_none();
    let cause = known.unwrap_or_else(|| Cause {
        rule: &FIELD_UNKNOWN,
        problem: format!("{} is not a field of {}", quoted(entry.name), schema.name),
        help: advice(entry.name, near_miss),
    });
    let successor = SUCCESSORS
        .iter()
        .find(|(holder, field, _)| (*holder, *field) == (schema.name, entry.name));
    let help = match successor {
        Some((.., advice)) if cause.rule.name != FIELD_TOO_NEW.name => (*advice).to_owned(),
        _ => cause.help,
    };
    let (severity, consequence) = if refused {
        (Severity::Error, "the object is refused")
    } else if is_lost_in_conversion {
        (
            Severity::Warning,
            "it is discarded before the object is sent",
        )
    } else {
        (Severity::Warning, "the server discards it")
    };
    let mut finding = inspection.report(
        cause.rule,
        entry.key,
        format!("{}, so {consequence}", cause.problem),
    );
    finding.severity(severity).help(help);
    if let Some(NearMiss::Move(place)) = near_miss.filter(|_| cause.rule.name == FIELD_UNKNOWN.name)
    {
        finding.related(
            inspection.object.place_of(place.written),
            "it belongs in here",
        );
    }
    if let Some(near_miss) = near_miss.filter(|_| is_slip) {
        repairs::near_miss(&mut finding, inspection, entry, near_miss);
    } else if !is_slip && cause.rule.name == FIELD_UNKNOWN.name && may_reshape {
        finding.migration = Some(Migration::Reshape);
    }
    refused
}

fn in_other_releases(
    inspection: &Inspection<'_>,
    name: &str,
    schema: &'static Struct,
) -> Option<Cause> {
    let with_kind = inspection
        .object
        .built_in
        .map_or(Releases::ALL, |kind| kind.present);
    let present = schema.releases_with(name) & with_kind;
    let (name, last) = (quoted(name), present.last()?);
    Some(if inspection.target.since(last.minor()) {
        let problem = format!("{name} was removed in Kubernetes 1.{}", last.minor() + 1);
        Cause {
            rule: &FIELD_REMOVED,
            problem,
            help: "remove the field".into(),
        }
    } else {
        let release = inspection.target.release();
        let first = present.iter().find(|later| *later > release)?;
        let problem = format!("{name} came in Kubernetes {first} and is unknown to {release}");
        Cause {
            rule: &FIELD_TOO_NEW,
            problem,
            help: format!("remove the field, or upgrade the cluster to {first} or later"),
        }
    })
}

fn in_other_version(inspection: &Inspection<'_>, entry: Entry<'_>) -> Option<Cause> {
    let (kind, map) = (inspection.object.built_in?, entry.key.parent()?);
    let has_field = |other: &&Kind| {
        struct_of(map, inspection.object.root(), other)
            .is_some_and(|schema| !(schema.releases_with(entry.name) & other.present).is_empty())
    };
    let others = kind
        .equivalents()
        .filter(|other| *other != kind)
        .filter(has_field);
    let other = others.max_by_key(|other| {
        (
            inspection.target.serves(other),
            other.present.last(),
            other.present.first(),
        )
    })?;
    let (ours, theirs) = (kind.api_version(), other.api_version());
    let or_switch = if inspection.target.serves(other) {
        format!(", or use `{theirs}`")
    } else {
        String::new()
    };
    Some(Cause {
        rule: &FIELD_UNKNOWN,
        problem: format!(
            "{} is a field of `{other}` but not of `{ours}`",
            quoted(entry.name)
        ),
        help: format!("write the object in the shape of `{ours}`{or_switch}"),
    })
}

/// The struct that a map would stand for if its object were of this kind, in whichever release.
fn struct_of(map: Node<'_>, root: Node<'_>, kind: &Kind) -> Option<&'static Struct> {
    let way_up = std::iter::successors(Some(map), |node| node.parent());
    let way_up: Vec<_> = way_up.take_while(|node| node.id() != root.id()).collect();
    let mut ty = Type::Object(kind.schema);
    for node in way_up.into_iter().rev() {
        ty = match (ty, node.holder()) {
            (Type::List(inner) | Type::Map(inner), _) => *inner,
            (_, Some(entry)) => {
                ty.innermost_struct()?
                    .fields_named(entry.name)
                    .first()?
                    .value
            }
            (_, None) => ty,
        };
    }
    ty.innermost_struct()
        .filter(|_| !matches!(ty, Type::List(_) | Type::Map(_)))
}

fn advice(name: &str, near_miss: Option<&NearMiss<'_>>) -> String {
    match near_miss {
        _ if name.starts_with('\u{a0}') => {
            "indent with plain spaces: the key starts with a non-breaking one".into()
        }
        Some(near_miss) => near_miss.advice(),
        None if name.contains(':') => "put a space after the colon".into(),
        None => "remove it, or check its spelling and indentation".into(),
    }
}
