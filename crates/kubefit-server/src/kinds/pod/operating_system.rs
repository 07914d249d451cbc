//! What only Linux pods, or only Windows pods, may set.

use super::Pod;
use crate::inspection::Cursor;
use crate::vocabulary::checks::FIELD_CONFLICT;
use crate::vocabulary::format::{Format, ensure};
use crate::vocabulary::names::{DNS_SUBDOMAIN, NAME_INVALID, no_longer_than, only};

static WINDOWS_USER: Format = Format {
    rule: &NAME_INVALID,
    test: |text| {
        let (domain, user) = text.split_once('\\').unwrap_or(("", text));
        only(text, |c| !c.is_ascii_control())?;
        only(user, |c| !br#""/\:;|=,+*?<>@[]"#.contains(&c))?;
        ensure(
            !user.trim_matches(['.', ' ']).is_empty(),
            "it names no user",
        )?;
        ensure(
            domain.is_empty() || is_windows_domain(domain),
            "its domain is neither a NetBIOS nor a DNS name",
        )?;
        no_longer_than(user, 104)
    },
    advice: r"write `user` or `domain\user`",
};

fn is_windows_domain(domain: &str) -> bool {
    let is_netbios = domain.chars().count() <= 15
        && !domain.starts_with('.')
        && !domain.contains(|c| r#"/:*?"<>|"#.contains(c));
    is_netbios || DNS_SUBDOMAIN.accepts(&domain.to_ascii_lowercase())
}

pub(super) fn check(pod: &Pod<'_>, os: Cursor<'_>) {
    const ON_WINDOWS: &str = "when `os.name` is `windows`";
    let contexts = std::iter::once(pod.spec)
        .chain(pod.containers())
        .map(|holder| holder.get("securityContext"));
    match os.need("name").one_of(&["linux", "windows"]).text() {
        "linux" => contexts.for_each(|context| {
            context
                .get("windowsOptions")
                .forbid("when `os.name` is `linux`")
        }),
        "windows" => {
            for (name, field) in contexts.flat_map(Cursor::fields) {
                let is_empty_list = name == "sysctls" && field.is_unset_or_empty();
                if !matches!(name, "windowsOptions" | "runAsNonRoot") && !is_empty_list {
                    field.forbid(ON_WINDOWS);
                }
            }
            ["hostUsers", "shareProcessNamespace", "resources"]
                .iter()
                .for_each(|name| pod.spec.get(name).forbid(ON_WINDOWS));
            ["hostPID", "hostIPC"]
                .iter()
                .for_each(|name| pod.spec.get(name).unless_empty().forbid(ON_WINDOWS));
        }
        _ => {}
    }
}

pub(super) fn check_windows_options(options: Cursor<'_>) {
    options.get("gmsaCredentialSpecName").is(&DNS_SUBDOMAIN);
    options
        .get("gmsaCredentialSpec")
        .not_empty()
        .at_most_bytes(64 * 1024);
    options.get("runAsUserName").is(&WINDOWS_USER);
}

/// Either all of a pod's containers are host processes, on the node's network, or none is.
pub(super) fn check_host_process<'a>(pod: &Pod<'a>) {
    let setting = |holder: Cursor<'a>| {
        holder
            .get("securityContext")
            .get("windowsOptions")
            .get("hostProcess")
    };
    let of_pod = setting(pod.spec);
    let Some(chosen) = pod
        .containers()
        .map(setting)
        .chain([of_pod])
        .find(|setting| setting.is_true())
    else {
        return;
    };
    let differing = pod
        .containers()
        .map(setting)
        .find(|own| !own.bool().or(of_pod.bool()).unwrap_or(false));
    if let Some(other) = differing.or(of_pod.if_set().filter(|of_pod| !of_pod.is_true())) {
        other
            .report(
                &FIELD_CONFLICT,
                "`hostProcess` must be the same for the pod and all its containers",
            )
            .help("set it once, in the pod's `securityContext`")
            .related(chosen.place(), "it is true here");
    } else if !pod.spec.get("hostNetwork").is_true() {
        chosen.conflicts(
            "without `hostNetwork`",
            "set `hostNetwork: true` in the pod's `spec`, which puts the pod on its node's network",
        );
    }
}
