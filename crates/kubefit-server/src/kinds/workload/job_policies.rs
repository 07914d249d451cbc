//! The rules by which a Job fails or succeeds early.

use crate::inspection::Cursor;
use crate::kinds::pod::containers_of;
use crate::vocabulary::checks::Defined;
use crate::vocabulary::format::ensure;
use crate::vocabulary::names::QUALIFIED_NAME;

const MOST_RULES: usize = 20;

pub(super) fn check_failure<'a>(spec: Cursor<'a>, policy: Cursor<'a>) {
    let pod = spec.get("template").get("spec");
    let containers = Defined::by_name(containers_of(pod));
    for rule in policy.get("rules").at_most_items(MOST_RULES).items() {
        let action = rule
            .need("action")
            .one_of(&["FailJob", "FailIndex", "Ignore", "Count"]);
        if action.text() == "FailIndex" && !spec.get("backoffLimitPerIndex").is_set() {
            action.conflicts(
                "without `backoffLimitPerIndex`",
                "set that field, or use `FailJob`",
            );
        }
        let (codes, conditions) = (rule.get("onExitCodes"), rule.get("onPodConditions"));
        rule.either(codes, conditions);
        containers.resolve(codes.get("containerName"), "container");
        check_exit_codes(codes);
        for condition in conditions.at_most_items(MOST_RULES).items() {
            condition.need("type").is(&QUALIFIED_NAME);
            condition
                .get("status")
                .one_of(&["True", "False", "Unknown"]);
        }
    }
}

fn check_exit_codes(codes: Cursor<'_>) {
    let operator = codes.need("operator").one_of(&["In", "NotIn"]);
    let mut previous = None;
    for code in codes.need("values").at_most_items(255).items() {
        let number = Some(code.int().unwrap_or(0));
        if number == Some(0) && operator.text() == "In" {
            code.conflicts("when `operator` is `In`, as it means success", "remove it");
        }
        code.amount_must(number > previous, "larger than the code before it");
        previous = number;
    }
}

pub(super) fn check_success(policy: Cursor<'_>, completions: i64) {
    for rule in policy.need("rules").at_most_items(MOST_RULES).items() {
        let (indexes, count) = (
            rule.get("succeededIndexes").at_most_bytes(64 * 1024),
            rule.get("succeededCount"),
        );
        if !indexes.is_set() && !count.is_set() {
            rule.lacks_one_of(&["succeededIndexes", "succeededCount"]);
        }
        match indexes
            .text_if_set()
            .map_or(Ok(completions), |text| count_indexes(text, completions))
        {
            Ok(most) => _ = count.between(0, most.max(0)),
            Err(fault) => {
                _ = indexes.refuse(
                    &fault,
                    "list rising indexes and ranges below `completions`, such as `0,2-4`",
                )
            }
        }
    }
}

fn count_indexes(text: &str, completions: i64) -> Result<i64, String> {
    let (mut count, mut previous) = (0, -1);
    for range in text.split(',').filter(|_| !text.is_empty()) {
        let index = |text: &str| {
            text.parse::<i64>()
                .map_err(|_| "it has something other than numbers and ranges")
        };
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let (first, last) = (index(first)?, index(last)?);
        ensure(
            previous < first && (first < last || !range.contains('-')),
            "the indexes do not rise",
        )?;
        ensure(last < completions, "an index is not below `completions`")?;
        count += last - first + 1;
        previous = last;
    }
    Ok(count)
}
