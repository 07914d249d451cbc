//! The variables that Flux substitutes in rendered text.

use std::collections::BTreeMap;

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
        while let Some((before, after)) = rest.split_once('$') {
            result.push_str(before);
            let expression = after
                .strip_prefix('{')
                .and_then(|inner| inner.split_once('}'));
            match expression.and_then(|(expression, tail)| Some((self.value_of(expression)?, tail)))
            {
                Some((value, tail)) => {
                    result.push_str(value);
                    rest = tail;
                }
                None => {
                    // `$${NAME}` is the way to write a `${NAME}` that stays.
                    let tail = after.strip_prefix('$');
                    result.push_str(if tail.is_some() { "$$" } else { "$" });
                    rest = tail.unwrap_or(after);
                }
            }
        }
        result + rest
    }

    fn value_of<'a>(&'a self, expression: &'a str) -> Option<&'a str> {
        let is_in_name = |character: char| character.is_ascii_alphanumeric() || character == '_';
        let operation = expression.trim_start_matches(is_in_name);
        let value = self
            .known
            .get(&expression[..expression.len() - operation.len()]);
        if operation.is_empty() {
            return value.map(String::as_str);
        }
        let mut defaults = [":=", ":-", "="]
            .iter()
            .filter_map(|sign| operation.strip_prefix(sign));
        let default = defaults.next().filter(|default| !default.contains('$'))?;
        match value {
            Some(value) if !value.is_empty() => Some(value),
            None if self.has_unknown => None,
            _ => Some(default),
        }
    }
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
        variables.has_unknown = true;
        assert_eq!(
            variables.substitute("${APP:=x} ${SIZE:=1Gi}"),
            "web ${SIZE:=1Gi}"
        );
    }
}
