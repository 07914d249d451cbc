//! Whether the expressions of a webhook or an admission policy compile.

use kubefit_cel::{Extension, Type};

use super::variables::Variables;
use crate::custom::expression::Setting;
use crate::inspection::Cursor;

/// `holder` is a webhook, or the `spec` of a policy.
pub(in crate::custom) fn check(holder: Cursor<'_>, is_mutating_policy: bool) {
    let mut variables = Variables::new(holder.get("paramKind").is_set());
    let for_conditions = variables.all();
    for condition in holder.get("matchConditions").items() {
        Setting {
            variables: &for_conditions,
            extension: None,
            results: &[Type::Bool],
        }
        .compile(condition.get("expression"));
    }
    let extension = is_mutating_policy.then_some(Extension::Mutation);
    for variable in holder.get("variables").items() {
        let setting = Setting {
            variables: &variables.all(),
            extension,
            results: &[],
        };
        let program = setting.compile(variable.get("expression"));
        variables.add(variable.get("name").text(), program.as_ref());
    }

    let variables = &variables.all();
    let mut for_messages = variables.clone();
    for_messages.retain(|(name, _)| !name.starts_with("authorizer"));
    for validation in holder.get("validations").items() {
        Setting {
            variables,
            extension,
            results: &[Type::Bool],
        }
        .compile(validation.get("expression"));
        Setting {
            variables: &for_messages,
            extension,
            results: &[Type::String],
        }
        .compile(validation.get("messageExpression"));
    }
    for annotation in holder.get("auditAnnotations").items() {
        Setting {
            variables,
            extension,
            results: &[Type::String, Type::Null],
        }
        .compile(annotation.get("valueExpression"));
    }
    for mutation in holder.get("mutations").items() {
        let patches = [Type::list(Type::Opaque("JSONPatch"))];
        Setting {
            variables,
            extension,
            results: &patches,
        }
        .compile(mutation.get("jsonPatch").get("expression"));
        Setting {
            variables,
            extension,
            results: &[Type::Opaque("Object")],
        }
        .compile(mutation.get("applyConfiguration").get("expression"));
    }
}
