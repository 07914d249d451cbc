//! Whether a finding is the one that a failure speaks of.

use kubefit_model::Severity;

use super::case::Case;
use crate::Diagnostic;

/// The higher, the surer. None if the message rules the finding out, or does not speak for it.
pub(super) fn likeness(case: &Case, finding: &Diagnostic) -> Option<usize> {
    let (said, words) = (&case.subject.object, &case.failure.words);
    let is_rule = case.may_break(&finding.rule);
    let mut is_named = false;
    if let Some(object) = &finding.object {
        let is_elsewhere =
            (object.namespace.as_ref()).is_some_and(|it| differs(&said.namespace, it));
        is_named = said.name.as_ref() == Some(&object.name);
        // A chart names its objects after the release, and one finding stands for all objects of a missing kind.
        let is_from_chart = finding.source.is_some() || !finding.bundles.is_empty();
        let may_differ = is_from_chart || case.is_on_kind() || object.name.is_empty();
        let is_other = is_elsewhere || differs(&said.name, &object.name);
        if is_other_kind(said, &object.kind)
            || differs(&said.api_version, &object.api_version)
            || (is_other && !(is_rule && may_differ))
        {
            return None;
        }
    }
    let mentions = |name: &str| {
        let related = finding.related.iter().map(|related| &related.message);
        let mut texts = related.chain([&finding.message]).chain(&finding.help);
        texts.any(|text| text.contains(name))
    };
    let named = words.get("needed").or(words.get("webhook"));
    if !is_rule && !is_named && finding.severity != Severity::Error
        || named.is_some_and(|name| !mentions(name))
    {
        return None;
    }

    let closeness = match (&case.subject.path, &finding.path) {
        (Some(said), Some(own)) => Some(closeness(said, own)),
        _ => None,
    };
    let is_spoken_of = match closeness {
        Some(0) => is_rule && is_named,
        Some(1) => is_rule || (is_named && finding.severity == Severity::Error),
        Some(_) => is_rule || is_named || said.kind.is_some(),
        None => is_rule,
    };
    let is_in_file = case.subject.file.as_ref().is_some_and(|file| {
        let own = finding.source.as_ref().unwrap_or(&finding.file);
        base_name(own) == base_name(file)
    });
    let signs = [
        is_named,
        is_in_file,
        is_rule,
        finding.severity == Severity::Error,
    ];
    let rank = signs
        .into_iter()
        .fold(0, |rank, sign| 2 * rank + usize::from(sign));
    is_spoken_of.then_some(4 * rank + closeness.unwrap_or(0))
}

fn differs(said: &Option<String>, own: &str) -> bool {
    said.as_ref().is_some_and(|it| it != own)
}

/// Messages name a custom kind by its resource too, as `policies` for `Policy`.
pub(super) fn is_other_kind(said: &super::ObjectName, kind: &str) -> bool {
    let stem = kind.trim_end_matches('y').to_ascii_lowercase();
    let ending = said.kind.as_ref().and_then(|it| it.strip_prefix(&stem));
    differs(&said.kind, kind) && !matches!(ending, Some("s" | "es" | "ies" | "ys"))
}

/// 3 for the same path, 2 for the same last key, 1 if one is inside the other or beside it, and else 0.
fn closeness(said: &str, own: &str) -> usize {
    let (said_keys, own_keys) = (keys(said), keys(own));
    let is_in = |key: Option<&&str>, keys: &[&str]| {
        key.is_some_and(|key| keys.iter().any(|other| other.eq_ignore_ascii_case(key)))
    };
    let own_last = &own_keys[own_keys.len().saturating_sub(1)..];
    match said_keys.last() {
        _ if said == own => 3,
        last if is_in(last, own_last) => 2,
        last => usize::from(is_in(last, &own_keys) || is_in(own_keys.last(), &said_keys)),
    }
}

/// The keys of `spec.containers[0].resources.limits[cpu]`, without what picks an item of a list.
pub(super) fn keys(path: &str) -> Vec<&str> {
    let mut keys = Vec::new();
    for (index, part) in path.split(['[', ']']).enumerate() {
        let is_in_brackets = index % 2 == 1;
        keys.extend(part.split(|character| character == '.' && !is_in_brackets));
    }
    keys.retain(|key| !key.contains('=') && !key.bytes().all(|byte| byte.is_ascii_digit()));
    keys
}

fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
