//! CronJobs.

use kubefit_api::Kind;
use kubefit_model::{closest, quoted};

use super::job;
use super::schedule::{SCHEDULE, SCHEDULE_INVALID};
use crate::inspection::{Cursor, Defaults, repair};
use crate::vocabulary::format::VALUE_INVALID;
use crate::vocabulary::names::{DNS_SUBDOMAIN, NAME_INVALID, no_longer_than};
use crate::vocabulary::warnings::SETTING_DEPRECATED;

/// The names in the IANA time zone database, which is in the public domain. One to a line.
const TIME_ZONES: &str = include_str!("time_zones.txt");

pub(crate) fn fill(object: &mut Defaults<'_>, kind: &Kind) {
    let mut spec = object.get("spec");
    spec.fill("concurrencyPolicy", "Allow")
        .fill("suspend", false);
    if !kind.version.contains("alpha") {
        spec.fill("successfulJobsHistoryLimit", 3)
            .fill("failedJobsHistoryLimit", 1);
    }
    let mut template = spec.get("jobTemplate");
    template.map("metadata");
    job::fill_spec(&mut template.get("spec"));
}

pub(crate) fn check(object: Cursor<'_>) {
    let name = object.get("metadata").get("name");
    // 1.8 began to leave room for the 11 characters that the name of each Job adds.
    if let Err(fault) = no_longer_than(name.text(), 52)
        && DNS_SUBDOMAIN.accepts(name.text())
        && name.target().since(8)
    {
        name.refuse_as(
            &NAME_INVALID,
            &fault,
            "shorten it, as the name of each Job adds 11 characters",
        );
    }
    let spec = object.need("spec");
    check_schedule(spec.need("schedule"), spec.get("timeZone"));
    check_time_zone(spec.get("timeZone"));
    spec.get("concurrencyPolicy")
        .one_of(&["Allow", "Forbid", "Replace"]);
    for name in [
        "startingDeadlineSeconds",
        "successfulJobsHistoryLimit",
        "failedJobsHistoryLimit",
    ] {
        spec.get(name).not_negative();
    }
    let job = spec.need("jobTemplate").need("spec");
    job::check_spec(job);
    for field in [
        job.get("selector"),
        job.get("manualSelector").unless_empty(),
    ] {
        field.forbid("in a CronJob, where the server makes each Job's selector");
    }
}

fn check_schedule(schedule: Cursor<'_>, time_zone: Cursor<'_>) {
    const ADVICE: &str = "name the zone in `timeZone`, which works from 1.25";
    let Some(zoned) = ["TZ=", "CRON_TZ="]
        .iter()
        .find_map(|prefix| schedule.text().strip_prefix(prefix))
    else {
        return check_times(schedule);
    };
    let (zone, times) = zoned.split_once(' ').unwrap_or((zoned, ""));
    let target = schedule.target();
    // The cron library reads a zone from 1.22, and 1.29 refuses one in favour of `timeZone`.
    if target.before(22) || target.since(29) || time_zone.is_set() {
        schedule.refuse_as(&SCHEDULE_INVALID, "it names a time zone", ADVICE);
    } else if !matches!(zone, "" | "Local") && !is_time_zone(zone) {
        schedule.refuse_as(&SCHEDULE_INVALID, "its time zone is unknown", ADVICE);
    } else if let Err(fault) = (SCHEDULE.test)(times.trim()) {
        schedule.refuse_as(&SCHEDULE_INVALID, &fault, SCHEDULE.advice);
    } else {
        schedule
            .report(
                &SETTING_DEPRECATED,
                "a time zone in the schedule is refused from 1.29",
            )
            .help(ADVICE);
    }
}

fn check_times(schedule: Cursor<'_>) {
    let with_sunday = schedule
        .text()
        .strip_suffix(" 7")
        .map(|start| format!("{start} 0"));
    match with_sunday.filter(|text| SCHEDULE.accepts(text)) {
        Some(text) => {
            _ = schedule
                .report(
                    &SCHEDULE_INVALID,
                    "the day of the week goes from 0 to 6, so it cannot be `7`",
                )
                .help("write `0` for Sunday")
                .fix(
                    "write `0` for Sunday",
                    repair::replace(schedule, text.as_str()),
                )
        }
        None => _ = schedule.is(&SCHEDULE),
    }
}

fn is_time_zone(name: &str) -> bool {
    TIME_ZONES.lines().any(|zone| zone == name)
}

fn check_time_zone(zone: Cursor<'_>) {
    let Some(name) = zone.text_if_set().filter(|name| !is_time_zone(name)) else {
        return;
    };
    let help = match closest(name, TIME_ZONES.lines()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => "use a name from the IANA database, such as `Europe/Paris` or `Etc/UTC`".to_owned(),
    };
    zone.report(
        &VALUE_INVALID,
        format!("there is no time zone named {}", quoted(name)),
    )
    .help(help);
}
