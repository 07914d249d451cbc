//! The variables that Flux substitutes in rendered text.

use std::collections::BTreeMap;

/// A longer one stays as it is written, which bounds the search for its end and the nesting.
const LONGEST_VARIABLE: usize = 1024;

#[derive(Clone, Default)]
pub struct Variables {
    pub known: BTreeMap<String, String>,
    /// More come from a Secret, or from a ConfigMap that is not at hand, so a default may not be what counts.
    pub has_unknown: bool,
}

impl Variables {
    /// What has no known value stays as it is written, and the check passes over it.
    pub(crate) fn substitute(&self, text: &str) -> String {
        if text.contains("kustomize.toolkit.fluxcd.io/substitute: disabled") {
            return text.to_owned();
        }
        let (mut result, mut rest) = (String::with_capacity(text.len()), text);
        while let Some(start) = rest.find('$') {
            result.push_str(&rest[..start]);
            let written;
            (written, rest) = rest[start..].split_at(length_of_variable(&rest[start..]));
            let expression = written
                .strip_prefix("${")
                .and_then(|it| it.strip_suffix('}'));
            let value = expression.and_then(|expression| self.value_of(expression));
            result.push_str(value.as_deref().unwrap_or(written));
        }
        result + rest
    }

    fn value_of(&self, expression: &str) -> Option<String> {
        let is_in_name = |character: char| character.is_ascii_alphanumeric() || character == '_';
        let operation = expression.trim_start_matches(is_in_name);
        let value = self
            .known
            .get(&expression[..expression.len() - operation.len()]);
        if operation.is_empty() {
            return value.cloned();
        }
        let mut defaults = [":=", ":-", "="]
            .iter()
            .filter_map(|sign| operation.strip_prefix(sign));
        let default = defaults.next()?;
        match value {
            Some(value) if !value.is_empty() => Some(value.clone()),
            None if self.has_unknown => None,
            _ => Some(self.substitute(default)).filter(|default| !default.contains('$')),
        }
    }
}

/// Of what stands at the start of a text, which is a `$`. A variable's default may hold other variables.
fn length_of_variable(text: &str) -> usize {
    // `$${NAME}` is the way to write a `${NAME}` that stays.
    if text.starts_with("$$") {
        return 2;
    }
    if !text.starts_with("${") {
        return 1;
    }
    let (bytes, mut depth) = (text.as_bytes(), 0);
    for end in 2..bytes.len().min(LONGEST_VARIABLE) {
        match bytes[end - 1..=end] {
            [b'$', b'{'] => depth += 1,
            [_, b'}'] if depth == 0 => return end + 1,
            [_, b'}'] => depth -= 1,
            _ => {}
        }
    }
    1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn substitutes_only_what_is_known() {
        let mut variables = Variables::default();
        variables.known.insert("APP".to_owned(), "web".to_owned());
        let text = "${APP} ${APP:=x} ${SIZE:=1Gi} ${OTHER} $${APP} $APP ${APP/w/x} ${";
        assert_eq!(
            variables.substitute(text),
            "web web 1Gi ${OTHER} $${APP} $APP ${APP/w/x} ${"
        );
        assert_eq!(
            variables.substitute("${CLAIM:-${APP}-data} ${APP:-${OTHER}} ${CLAIM:-${OTHER}}"),
            "web-data web ${CLAIM:-${OTHER}}"
        );
        variables.has_unknown = true;
        assert_eq!(
            variables.substitute("${APP:=x} ${SIZE:=1Gi}"),
            "web ${SIZE:=1Gi}"
        );
    }
}
