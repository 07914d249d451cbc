//! Tables of what real API servers said to `kubectl apply --dry-run=server`.
//!
//! A line that starts with `=` is the template for the rows below it. A row has one mark for each of the table's
//! releases. Then come its changes to the template, separated by `;;`. Each is `old => new`, or just the text that
//! takes the place of `@`.
//!
//! In a table of updates, `>>` parts what was applied first from what is applied over it.
//!
//! | Mark | The server | kubefit |
//! | --- | --- | --- |
//! | `+` | accepted it | gives no error |
//! | `-` | refused it | gives an error |
//! | `?` | refused it | gives no error, but says that an expression was not checked |
//! | `~` | refused it | lacks that check, and says nothing |
//! | `.` | was not asked | |

use kubefit::{Diagnostic, Severity};

use super::{CRD, RESOURCE, check, check_update, fill};

/// `judge` checks a row, given the release, the template and the row's changes.
fn compare(table: &str, judge: fn(&str, &str, &str) -> Vec<Diagnostic>) {
    let (mut releases, mut template, mut differences) = ("", "", Vec::new());
    for (index, line) in table
        .lines()
        .enumerate()
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
    {
        match line.split_once(' ').unwrap() {
            ("releases", listed) => releases = listed,
            ("=", text) => template = text,
            (marks, changes) => {
                assert_eq!(marks.len(), releases.split(' ').count(), "{line}");
                for (mark, release) in marks
                    .chars()
                    .zip(releases.split(' '))
                    .filter(|(mark, _)| *mark != '.')
                {
                    let found = judge(release, template, changes);
                    let error = found.iter().find(|found| found.severity == Severity::Error);
                    let is_unchecked = found
                        .iter()
                        .any(|found| found.rule == "expression-not-checked");
                    let agrees = match mark {
                        '+' => error.is_none(),
                        '-' => error.is_some(),
                        '?' => error.is_none() && is_unchecked,
                        '~' => error.is_none() && !is_unchecked,
                        _ => panic!("line {} has the unknown mark `{mark}`", index + 1),
                    };
                    if !agrees {
                        let said = error.map_or("no error", |error| &error.message);
                        differences.push(format!("line {}, {release}: {line}: {said}", index + 1));
                    }
                }
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn definitions() {
    compare(
        include_str!("definitions.txt"),
        |release, template, changes| check(release, "", &fill(template, changes)),
    );
}

#[test]
fn resources() {
    compare(
        include_str!("resources.txt"),
        |release, properties, changes| {
            check(release, &fill(CRD, properties), &fill(RESOURCE, changes))
        },
    );
}

#[test]
fn updates_of_definitions() {
    compare(
        include_str!("definition_updates.txt"),
        |release, template, changes| {
            let (old, new) = changes.split_once(" >> ").unwrap();
            check_update(release, "", &fill(template, old), &fill(template, new))
        },
    );
}

#[test]
fn updates_of_resources() {
    compare(
        include_str!("resource_updates.txt"),
        |release, schemas, changes| {
            let properties = schemas.rsplit(" >> ").next().unwrap();
            let (old, new) = changes.split_once(" >> ").unwrap();
            // The label has kubectl send a patch even if nothing else differs.
            let new = RESOURCE
                .replace("name: a", "name: a, labels: {a: b}")
                .replace('@', new);
            check_update(
                release,
                &CRD.replace('@', properties),
                &RESOURCE.replace('@', old),
                &new,
            )
        },
    );
}

#[test]
fn expressions_in_built_in_kinds() {
    compare(
        include_str!("expressions.txt"),
        |release, template, changes| check(release, "", &fill(template, changes)),
    );
}

/// A rule runs once for each item of a list, so a list with a known bound brings its cost out in the message.
#[test]
fn estimated_costs() {
    const ITEMS: u64 = 1_000_000_000;
    let schema: serde_json::Value = serde_json::from_str(include_str!("costs.json")).unwrap();
    let mut differences = Vec::new();
    for line in include_str!("costs.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
    {
        let (costs, rule) = line.split_once(' ').unwrap();
        let costs: Vec<_> = costs.split(',').collect();
        let mut items = schema.clone();
        items["x-kubernetes-validations"] = serde_json::json!([{ "rule": rule }]);
        for (index, release) in ["1.25", "1.29", "1.30", "1.31", "1.32", "1.33", "1.34"]
            .into_iter()
            .enumerate()
        {
            let expected = costs[index.min(costs.len() - 1)];
            let times = expected.parse().map_or(1, |cost: u64| ITEMS / cost.max(1));
            let list = format!(
                "a: {{type: array, maxItems: {times}, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [i], items: {items}}}"
            );
            let found = check(release, "", &CRD.replace('@', &list));
            let cost = match found
                .first()
                .map(|found| (found.rule.as_ref(), found.message.split([' ', ',']).nth(6)))
            {
                None => "0".to_owned(),
                Some(("cel-too-costly", _)) if times == 1 => "over".to_owned(),
                Some(("cel-too-costly", Some(total))) => total
                    .parse()
                    .map_or("more".into(), |total: u64| (total / times).to_string()),
                Some(_) => "c".to_owned(),
            };
            // The server's messages have seven digits.
            let is_close = |(own, other): (u64, u64)| own.abs_diff(other) <= other / 1_000_000;
            if cost != expected
                && !cost
                    .parse()
                    .ok()
                    .zip(expected.parse().ok())
                    .is_some_and(is_close)
            {
                differences.push(format!("{release}: {cost}, not {expected}: {rule}"));
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
