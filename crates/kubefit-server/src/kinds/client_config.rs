//! How the server reaches a webhook.

use kubefit_model::quoted;

use crate::inspection::{Cursor, Defaults};
use crate::vocabulary::format::{Format, VALUE_INVALID, ensure};
use crate::vocabulary::names::dns_subdomain;
use crate::vocabulary::network::WEBHOOK_URL;

static SERVICE_PATH: Format = Format {
    rule: &VALUE_INVALID,
    test: |path| {
        ensure(path.starts_with('/'), "it does not start with `/`")?;
        let mut steps = path.split_terminator('/').skip(1);
        steps.try_for_each(|step| {
            dns_subdomain(step).map_err(|fault| format!("in the step {}, {fault}", quoted(step)))
        })
    },
    advice: "write a path such as `/validate/pods`, of lower-case letters, digits, `-` and `.`",
};

pub(crate) fn fill_client_config(config: &mut Defaults<'_>) {
    config.get("service").fill_since(15, "port", 443);
}

/// Checks the `clientConfig` of an admission or conversion webhook, if it is set.
pub(crate) fn check_client_config(config: Cursor<'_>) {
    let (url, service) = (config.get("url"), config.get("service"));
    config.either(url, service);
    url.is(&WEBHOOK_URL);
    service.need("name");
    service.need("namespace");
    service.get("port").port_number();
    service.get("path").unless_empty().is(&SERVICE_PATH);
}
