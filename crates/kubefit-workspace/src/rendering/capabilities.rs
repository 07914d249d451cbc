//! What a chart can learn about the cluster's release and APIs.

use std::collections::{BTreeMap, BTreeSet};

use kubefit::File;
use kubefit_api::{Kind, Release, Releases};

use super::{Chart, Sources};

const ASKS_FOR_API: &str = "APIVersions.Has";

/// Windows allows a command line 32,767 characters, and the built-in APIs take up to a third of them.
const MOST_ADDED_BYTES: usize = 16_000;

fn is_served(kind: &Kind, release: Release, chart: &Chart) -> bool {
    (kind.served.contains(release) && !chart.unserved_apis.contains(&kind.api_version()))
        || (kind.present.contains(release) && chart.apis.contains(&kind.api_version()))
}

/// As Helm has them when it installs: each group/version, alone and with each of its kinds.
fn served_apis(chart: &Chart, release: Release) -> BTreeSet<String> {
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

/// The value of `--api-versions`. Of very many added APIs, it has those whose group the chart's files name.
pub(super) fn api_versions(chart: &Chart, sources: &Sources) -> String {
    // Helm reads the value as a line of CSV, and no server takes such a name.
    let is_plain = |api: &&String| {
        api.bytes()
            .all(|it| it.is_ascii_alphanumeric() || b"./-".contains(&it))
    };
    let mut added: BTreeSet<_> = chart.added_apis.iter().filter(is_plain).cloned().collect();
    if added.iter().map(|api| api.len() + 1).sum::<usize>() > MOST_ADDED_BYTES {
        let texts = sources
            .staged
            .values()
            .filter_map(|bytes| str::from_utf8(bytes).ok());
        let is_gap = |it: char| !it.is_ascii_alphanumeric() && it != '.' && it != '-';
        let words: BTreeSet<_> = texts.flat_map(|text| text.split(is_gap)).collect();
        added.retain(|api| {
            api.split('/')
                .next()
                .is_some_and(|group| words.contains(group))
        });
    }
    added.extend(served_apis(chart, chart.kubernetes));
    Vec::from_iter(added).join(",")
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

#[cfg(test)]
mod tests {
    use kubefit::{Checker, Options};

    use super::*;

    #[test]
    fn a_chart_hears_what_a_snapshot_adds_and_lacks() {
        let snapshot = "apiVersion: kubefit/v1
kind: ClusterSnapshot
kubernetes: '1.34'
apis: {batch/v1: false}
objects:
- apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata: {name: probes.example.com}
  spec: {group: example.com, names: {kind: Probe}, versions: [{name: v1, served: true}, {name: v2, served: false}]}
- apiVersion: apiregistration.k8s.io/v1
  kind: APIService
  metadata: {name: v1.metrics.example.com}
  spec: {group: metrics.example.com, version: v1, service: {name: a, namespace: a}}
unread: []
";
        let options = Options {
            installed: vec![File::new("cluster.yaml", snapshot)],
            ..Options::default()
        };
        let checker = Checker::new(options).unwrap();
        let chart = Chart {
            added_apis: checker.added_apis(),
            unserved_apis: checker.unserved_apis(),
            ..Chart::new("chart".to_owned())
        };
        let told = api_versions(&chart, &Sources::default());
        let added: Vec<_> = told
            .split(',')
            .filter(|it| it.contains("example"))
            .collect();
        assert_eq!(
            added,
            [
                "example.com/v1",
                "example.com/v1/Probe",
                "metrics.example.com/v1"
            ]
        );
        assert!(told.contains("apps/v1/Deployment") && !told.contains("batch/v1"));
    }

    #[test]
    fn of_very_many_apis_a_chart_hears_those_that_it_names() {
        let chart = Chart {
            added_apis: (0..5000)
                .map(|it| format!("g{it}.example.com/v1"))
                .collect(),
            ..Chart::new("chart".to_owned())
        };
        let mut sources = Sources::default();
        let template = br#"Has "g7.example.com/v1""#;
        sources
            .staged
            .insert("/a.yaml".to_owned(), template[..].into());
        let told = api_versions(&chart, &sources);
        assert!(told.contains("g7.example.com/v1") && told.matches("example").count() == 1);
    }
}
