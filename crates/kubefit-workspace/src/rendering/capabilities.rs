//! What a chart can learn about the cluster's release.

use std::collections::{BTreeMap, BTreeSet};

use kubefit::File;
use kubefit_api::{Kind, Release, Releases};

use super::Chart;

const ASKS_FOR_API: &str = "APIVersions.Has";

fn is_served(kind: &Kind, release: Release, chart: &Chart) -> bool {
    kind.served.contains(release)
        || (kind.present.contains(release) && chart.apis.contains(&kind.api_version()))
}

/// As Helm has them when it installs: each group/version, alone and with each of its kinds.
pub(super) fn served_apis(chart: &Chart, release: Release) -> BTreeSet<String> {
    let served = kubefit_api::kinds()
        .iter()
        .filter(|kind| is_served(kind, release, chart));
    served
        .flat_map(|kind| {
            [
                kind.api_version(),
                format!("{}/{}", kind.api_version(), kind.name),
            ]
        })
        .collect()
}

/// `helm template` claims every group/version that Helm was built with, removed ones too, and no flag takes one away. So
/// a template's question about one that the release lacks is put in capitals, to which Helm says no.
pub(super) fn hide_unserved(template: &str, chart: &Chart) -> Option<String> {
    if !template.contains(ASKS_FOR_API) {
        return None;
    }
    let served = served_apis(chart, chart.kubernetes);
    let mut text = template.to_owned();
    for api in kubefit_api::kinds()
        .iter()
        .map(Kind::api_version)
        .filter(|api| !served.contains(api))
    {
        let question = |api: &str| format!("{ASKS_FOR_API} \"{api}\"");
        text = text.replace(&question(&api), &question(&api.to_uppercase()));
    }
    Some(text)
}

/// All releases, in groups that a chart with these sources cannot tell apart.
pub(crate) fn alike_releases(chart: &Chart, sources: &[File]) -> Vec<Vec<Release>> {
    let mentions = |text: &str, words: &[&str]| words.iter().any(|word| text.contains(word));
    let asking = sources
        .iter()
        .filter(|file| mentions(&file.text, &["Capabilities", "ubeVersion", "semverCompare"]));
    let lines: Vec<_> = asking.flat_map(|file| file.text.lines()).collect();
    let numbers_in = |line: &&str| {
        let words = line.split(|character: char| !character.is_ascii_digit());
        words
            .filter_map(|word| Release::parse(&format!("1.{word}")))
            .collect::<Vec<_>>()
    };
    let comparisons = lines
        .iter()
        .filter(|line| mentions(line, &["semver", "ubeVersion", "Minor"]));
    let thresholds: BTreeSet<_> = comparisons.flat_map(numbers_in).collect();
    let questions = lines.iter().filter(|line| line.contains("APIVersions"));
    let asked: BTreeSet<_> = questions
        .flat_map(|line| line.split('"').skip(1).step_by(2))
        .collect();

    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for release in Releases::ALL.iter() {
        let served = if asked.is_empty() {
            BTreeSet::new()
        } else {
            served_apis(chart, release)
        };
        let sides: Vec<_> = thresholds
            .iter()
            .map(|threshold| release.cmp(threshold))
            .collect();
        let answers: Vec<_> = asked.iter().map(|api| served.contains(*api)).collect();
        groups.entry((sides, answers)).or_default().push(release);
    }
    groups.into_values().collect()
}
