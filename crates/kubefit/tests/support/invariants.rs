//! What must hold whenever `fix` runs, whatever the input.

use kubefit::{Checker, Diagnostic, File, Fixed, Severity};

/// Fixes a text, and says which promise that broke, if any.
pub fn fix_soundly(checker: &Checker, text: &str, allow_unsafe: bool) -> Result<Fixed, String> {
    let files = [File::new("input.yaml", text)];
    let before = checker.check(&files).diagnostics;
    let fixed = checker.fix(&files, allow_unsafe);
    let new_text = &*fixed.files[0].text;
    let is_allowed = |found: &&Diagnostic| {
        found
            .fix
            .as_ref()
            .is_some_and(|fix| fix.safe || allow_unsafe)
    };
    let fail = |fault: String| {
        Err(format!(
            "{fault}\n--- before\n{text}\n--- after\n{new_text}"
        ))
    };

    if let Some(left) = fixed.diagnostics.iter().find(is_allowed) {
        return fail(format!("a fix is left: {}", left.message));
    }
    if new_text == text {
        return if fixed.applied.is_empty() {
            Ok(fixed)
        } else {
            fail("a fix changed nothing".into())
        };
    }
    if !before.iter().any(|found| is_allowed(&found)) {
        return fail("a file without a fix was changed".into());
    }
    if checker.fix(&fixed.files, allow_unsafe).files != fixed.files {
        return fail("a second run changes more".into());
    }
    let syntax_errors = |all: &[Diagnostic]| {
        all.iter()
            .filter(|found| found.rule == "syntax-invalid")
            .count()
    };
    if syntax_errors(&fixed.diagnostics) > syntax_errors(&before) {
        return fail("the syntax broke".into());
    }
    if let Some(new) = errors(&fixed.diagnostics).find(|error| !was_refused(error, &before)) {
        return fail(format!("a new error: {}", new.message));
    }
    if let Some(lost) = text
        .lines()
        .map(str::trim)
        .find(|line| line.starts_with('#') && !new_text.contains(line))
    {
        return fail(format!("a comment is lost: {lost}"));
    }
    let has_bare_newline = |text: &str| text.replace("\r\n", "").contains('\n');
    if text.contains("\r\n") && !has_bare_newline(text) && has_bare_newline(new_text) {
        return fail("the line ends are mixed".into());
    }
    Ok(fixed)
}

fn errors(diagnostics: &[Diagnostic]) -> impl Iterator<Item = &Diagnostic> {
    diagnostics
        .iter()
        .filter(|found| found.severity == Severity::Error)
}

/// One fault can hide another in the same object, or in one that depends on it. The hidden one is not new.
fn was_refused(error: &Diagnostic, before: &[Diagnostic]) -> bool {
    let name = |found: &Diagnostic| {
        found
            .object
            .as_ref()
            .map(|object| object.name.clone())
            .unwrap_or_default()
    };
    let depends_on_another = !error.related.is_empty();
    errors(before).any(|old| depends_on_another || name(old).is_empty() || name(old) == name(error))
}
