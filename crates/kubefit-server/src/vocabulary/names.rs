//! The forms of names, keys and paths, each with the rule that reports it and the advice to give.

use kubefit_api::names::{self, no_backsteps};
pub(crate) use kubefit_api::names::{
    dns_label, dns_subdomain, is_key_character, lowercase, no_longer_than, only, qualified_name,
    starts_without_digit,
};
use kubefit_model::rule;

use super::format::{Format, VALUE_INVALID};

rule! {
    /// A name has a character that is not allowed, or is too long.
    ///
    /// The form depends on what is named. Most objects take up to 253 lower-case letters, digits,
    /// `-` and `.`. Namespaces, containers and volumes take 63 and no dots, a Service's name also
    /// starts with a letter, and a container's port has 15 characters at most. Roles and their
    /// bindings take almost anything.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: app_settings}
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata: {name: app-settings}
    /// ```
    pub(crate) NAME_INVALID = "name-invalid", Error
    symptom {
        messages: &[
            "metadata.name: Invalid value",
            "metadata.namespace: Invalid value",
            r#"invalid resource name "{_}""#,
            r#"invalid namespace "{_}""#,
            "{path}: Invalid value … RFC 1123 {_} must consist of",
            "{path}: Invalid value … DNS-1123 {_} must consist of",
            "{path}: Invalid value … DNS-1035 label must consist of",
            "{path}: Invalid value … must not contain dots",
            "{path}: Invalid value … should be a domain with",
            "{path}: Invalid value … must not contain consecutive hyphens",
            "{path}: Invalid value … a wildcard DNS-1123 subdomain must",
            "{path}: Invalid value … must be a domain-prefixed path",
            "{path}: Invalid value … must be a fully qualified",
            ".name: Invalid value … must contain at least one letter",
            "{path}: Invalid value … must be no more than {_} bytes",
            "{path}: Invalid value … a valid HTTP header must",
            "{path}: Invalid value … must be a standard resource",
            "{path}: Invalid value … must be no more than {_} characters",
            "{path}: Invalid value … must contain only alpha-numeric characters",
            "{path}: Invalid value … a valid config key must consist of",
            "{path}: Invalid value … a valid environment variable name must consist",
        ],
        cause: "{field} is not a valid name{detail}",
        remedy: "shorten or respell it, along with all that refers to it",
    }
}

rule! {
    /// The key or value of a label, or the key of an annotation, is not allowed.
    ///
    /// A key is an optional domain and `/`, then up to 63 letters, digits, `-`, `_` and `.` that
    /// start and end with a letter or digit. A label's value is empty or has the form of that last
    /// part. Put other text in an annotation.
    ///
    /// ```yaml bad
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: app
    ///   labels: {version: 1.2.0+build7}
    /// ```
    ///
    /// ```yaml good
    /// apiVersion: v1
    /// kind: ConfigMap
    /// metadata:
    ///   name: app
    ///   labels: {version: 1.2.0_build7}
    /// ```
    pub(crate) LABEL_INVALID = "label-invalid", Error
    symptom {
        messages: &[
            "{path}: Invalid value … a valid label must be an empty string or consist of",
            "{path}: Invalid value … name part must",
            "{path}: Invalid value … name part must be no more than {_} characters",
            "values[{_}]: Invalid value … must be no more than 63 characters",
            "{path}: Invalid value … prefix part a lowercase RFC 1123 subdomain must consist of",
            "{path}: Invalid value … prefix part a DNS-1123 subdomain must consist of",
            "{path}: Invalid value … prefix part must",
            "{path}: Invalid value … a qualified name must consist of",
            "{path}: Invalid value … a valid label key must consist of",
            "labels: Invalid value … must be no more than 63 characters",
            "labels: Invalid value … must be no more than 63 bytes",
            "spec.selector: Invalid value … must be no more than 63 characters",
            "matchLabels: Invalid value … must be no more than 63 characters",
            "nodeSelector: Invalid value … must be no more than 63 characters",
        ],
        cause: "a key or value in {field} is not allowed in a label{detail}",
        remedy: "keep to 63 letters, digits, `-`, `_` and `.`, and put other text in an annotation",
    }
}

const KEY_ADVICE: &str = "use up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit \
    at each end, after an optional prefix such as `example.com/`";

pub(crate) static DNS_LABEL: Format = Format {
    rule: &NAME_INVALID,
    test: dns_label,
    advice: "use up to 63 lower-case letters, digits and `-`, with a letter or digit at each end",
};

/// A label as RFC 1035 has it.
pub(crate) static LETTER_DNS_LABEL: Format = Format {
    rule: &NAME_INVALID,
    test: names::letter_dns_label,
    advice: "use up to 63 lower-case letters, digits and `-`, starting with a letter and not \
        ending with `-`",
};

pub(crate) static DNS_SUBDOMAIN: Format = Format {
    rule: &NAME_INVALID,
    test: dns_subdomain,
    advice: "use up to 253 lower-case letters, digits, `-` and `.`, with a letter or digit at each \
        end and around each dot",
};

pub(crate) static WILDCARD_DOMAIN: Format = Format {
    rule: &NAME_INVALID,
    test: names::wildcard_domain,
    advice: "use a lower-case host name such as `shop.example.com` or `*.example.com`, without \
        scheme, port or path",
};

/// A domain of at least three parts.
pub(crate) static FULL_DOMAIN: Format = Format {
    rule: &NAME_INVALID,
    test: names::full_domain,
    advice: "use a lower-case domain name with at least two dots, such as `check.example.com`",
};

/// Anything that can be one step of a URL's path.
pub(crate) static PATH_SEGMENT: Format = Format {
    rule: &NAME_INVALID,
    test: names::path_segment,
    advice: "use a name without `/` and `%`",
};

pub(crate) static PORT_NAME: Format = Format {
    rule: &NAME_INVALID,
    test: names::port_name,
    advice: "use up to 15 lower-case letters, digits and single `-`, or a port number without \
        quotes",
};

/// A name with an optional domain, such as `example.com/gpu`.
pub(crate) static QUALIFIED_NAME: Format = Format {
    rule: &NAME_INVALID,
    test: qualified_name,
    advice: KEY_ADVICE,
};

/// A [`QUALIFIED_NAME`] whose domain may have capitals.
pub(crate) static ANY_CASE_QUALIFIED_NAME: Format = Format {
    rule: &NAME_INVALID,
    ..ANNOTATION_KEY
};

/// A domain and a path, such as `example.com/controller`.
pub(crate) static DOMAIN_PATH: Format = Format {
    rule: &NAME_INVALID,
    test: names::domain_path,
    advice: "use a domain and a path, such as `example.com/controller`",
};

pub(crate) static LABEL_KEY: Format = Format {
    rule: &LABEL_INVALID,
    test: qualified_name,
    advice: KEY_ADVICE,
};

pub(crate) static LABEL_VALUE: Format = Format {
    rule: &LABEL_INVALID,
    test: names::label_value,
    advice: "use up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end",
};

/// Unlike a label's, its prefix may have capitals.
pub(crate) static ANNOTATION_KEY: Format = Format {
    rule: &LABEL_INVALID,
    test: names::annotation_key,
    advice: KEY_ADVICE,
};

/// The key of a ConfigMap or Secret, which may become a file's name.
pub(crate) static DATA_KEY: Format = Format {
    rule: &NAME_INVALID,
    test: names::data_key,
    advice: "use up to 253 letters, digits, `-`, `_` and `.`, not starting with `..`",
};

pub(crate) static C_IDENTIFIER: Format = Format {
    rule: &NAME_INVALID,
    test: names::c_identifier,
    advice: "use letters, digits and `_`, not starting with a digit",
};

pub(crate) static HEADER_NAME: Format = Format {
    rule: &NAME_INVALID,
    test: names::header_name,
    advice: "use letters, digits and `-`",
};

pub(crate) static PATH_WITHOUT_BACKSTEPS: Format = Format {
    rule: &VALUE_INVALID,
    test: no_backsteps,
    advice: "write the path without `..`",
};

/// A path that stays inside the folder that it starts from.
pub(crate) static RELATIVE_PATH: Format = Format {
    rule: &VALUE_INVALID,
    test: names::relative_path,
    advice: "use a path inside the volume, without a leading `/` and without `..`",
};
