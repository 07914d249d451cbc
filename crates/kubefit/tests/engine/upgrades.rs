//! What `versions` says about the way from one release to another.

use insta::assert_snapshot;
use kubefit::{Checker, File, Options, Printer, Reason, ReleaseOutcome};
use kubefit_api::{Release, Releases};

const BUDGET: &str = "{apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {selector: {matchLabels: {a: b}}}}";
const SCHEMA: &str = "{apiVersion: flowcontrol.apiserver.k8s.io/v1beta1, kind: FlowSchema, metadata: {name: web}, spec: {priorityLevelConfiguration: {name: low}}}";
const NEGATIVE: &str = "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: bad}, spec: {minAvailable: -1}}";
const EARLY: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: early, namespace: shop}}";
const NAMESPACE: &str = "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}";
const CUSTOM: &str = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: sample}}";

const PRINTER: Printer<'_> = Printer {
    input: &[],
    installed: &[],
    color: false,
};

fn files(objects: &[&str]) -> [File; 1] {
    let text: String = objects.iter().map(|it| format!("---\n{it}\n")).collect();
    [File::new("app.yaml", text)]
}

fn checker() -> Checker {
    Checker::new(Options::default()).unwrap()
}

fn upgrade(objects: &[&str], from: u8, to: u8) -> Vec<ReleaseOutcome> {
    let survey = checker().survey(&files(objects), Release::new(from));
    survey.outcomes(Some(Releases::between(from, to)))
}

/// The headlines and the remedies, without the findings.
fn outline(text: &str) -> String {
    let is_kept = |line: &&str| line.trim_start().starts_with(char::is_uppercase);
    text.lines().filter(is_kept).collect::<Vec<_>>().join("\n")
}

fn range(objects: &[&str]) -> String {
    outline(&PRINTER.versions(&checker().versions(&files(objects))))
}

#[test]
fn an_upgrade_lists_each_break_with_its_earliest_migration() {
    assert_snapshot!(outline(&PRINTER.upgrade(&upgrade(&[BUDGET, SCHEMA], 24, 34))), @"
    Stops at 1.25, with 1 error:
      PodDisruptionBudget (1): `kubefit fix -k 1.24` migrates to `policy/v1`; this can be done before the upgrade, from 1.24 on
    Breaks further at 1.26, with 1 error:
      FlowSchema (1): `kubefit fix -k 1.24` migrates to `flowcontrol.apiserver.k8s.io/v1beta2`; this can be done before the upgrade, from 1.24 on; migrate again before 1.29, which removes that
    The upgrade from 1.24 to 1.34 brings 1 error at 1.25, 1 error at 1.26
    Applies on Kubernetes 1.24
    ");
}

#[test]
fn the_named_fix_gives_what_both_sides_of_the_upgrade_take() {
    for (object, from) in [(BUDGET, 17), (BUDGET, 24), (SCHEMA, 20), (SCHEMA, 25)] {
        let outcomes = upgrade(&[object], from, 34);
        let outcome = outcomes.iter().find(|it| it.errors > 0).unwrap();
        let migration = outcome.breaks[0].migration.as_ref().unwrap();
        assert!(migration.before_upgrade);
        let on = |release: &str| {
            let kubernetes = Some(release.to_owned());
            Checker::new(Options {
                kubernetes,
                ..Options::default()
            })
            .unwrap()
        };
        let fixed = on(&migration.fix_for).fix(&files(&[object]), false).files;
        assert!(fixed[0].text.contains(&format!("{},", migration.to)));
        for release in [&migration.served_from, &outcome.kubernetes] {
            assert_eq!(on(release).check(&fixed).summary.errors, 0, "{release}");
        }
    }
}

#[test]
fn a_version_that_comes_with_the_removal_cannot_be_used_before() {
    let class = "{apiVersion: resource.k8s.io/v1alpha3, kind: DeviceClass, metadata: {name: gpu}, spec: {}}";
    let options = Options {
        apis: vec!["resource.k8s.io/v1alpha3".to_owned()],
        ..Options::default()
    };
    let survey = Checker::new(options)
        .unwrap()
        .survey(&files(&[class]), Release::new(33));
    let outcomes = survey.outcomes(Some(Releases::between(33, 34)));
    let migration = outcomes[1].breaks[0].migration.as_ref().unwrap();
    assert_eq!(
        (migration.to.as_str(), migration.before_upgrade),
        ("resource.k8s.io/v1", false)
    );
}

#[test]
fn what_is_removed_already_still_depends_on_the_release() {
    let outcomes = upgrade(&[BUDGET], 30, 31);
    assert_eq!(outcomes[0].breaks[0].reason, Reason::Release);
    assert_eq!(outcomes[1].breaks, []);
}

#[test]
fn what_the_upgrade_cures_needs_no_change() {
    let newer = BUDGET.replace("v1beta1", "v1");
    assert_snapshot!(outline(&PRINTER.upgrade(&upgrade(&[&newer], 20, 22))), @"
    Fails on 1.20 already, with 1 error:
      PodDisruptionBudget (1): this is no error from 1.21 on
    Applies on Kubernetes 1.21 to 1.22
    ");
}

#[test]
fn what_does_not_depend_on_the_release_stands_apart() {
    assert_snapshot!(range(&[NEGATIVE, BUDGET]), @"
    Whatever the release, 1 error:
    Too new for 1.20, with 1 error:
    Stops at 1.25, with 1 error:
      PodDisruptionBudget (1): `kubefit fix -k 1.21` migrates to `policy/v1`; this can be done before the upgrade, from 1.21 on
    Applies on no Kubernetes release from 1.5 to 1.37 as it is written; nothing else that was checked stops it on 1.21 to 1.24
    ");
}

#[test]
fn a_wrong_order_leaves_the_range_as_it_is() {
    assert_snapshot!(range(&[EARLY, NAMESPACE]), @"
    In this order, 1 error:
    Applies on Kubernetes 1.5 to 1.37, but not in this order: `kubefit plan` gives one that works
    ");
    assert_snapshot!(range(&[NAMESPACE, EARLY]), @"Applies on Kubernetes 1.5 to 1.37");
}

#[test]
fn no_range_is_claimed_for_what_went_unchecked() {
    assert_snapshot!(range(&[CUSTOM]), @"No range of releases is known, as no object was fully checked");
    assert_snapshot!(range(&[CUSTOM, NAMESPACE]), @"What was fully checked (1 of 2 objects) applies on Kubernetes 1.5 to 1.37");
}

#[test]
fn with_no_release_that_fits_the_closest_is_shown() {
    let newer = "{apiVersion: networking.k8s.io/v1, kind: IPAddress, metadata: {name: 10.0.0.1}, spec: {parentRef: {resource: services, name: a}}}";
    assert_snapshot!(range(&[BUDGET, newer]), @"
    Closest is 1.37, with 1 error:
    Applies on no Kubernetes release from 1.5 to 1.37
    ");
}

#[test]
fn a_blocker_is_worded_for_its_own_release() {
    for outcome in checker().versions(&files(&[NEGATIVE])).iter().take(16) {
        let own = format!("so {} refuses", outcome.kubernetes);
        assert!(outcome.blockers[0].message.contains(&own), "{own}");
    }
}
