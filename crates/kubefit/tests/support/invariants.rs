//! What must hold whenever `fix` runs, whatever the input.

#[path = "harm.rs"]
mod harm;

use kubefit::{Checker, Diagnostic, File, Fixed, Severity};

/// Fixes a text, and says which promise that broke, if any.
pub fn fix_soundly(checker: &Checker, text: &str, allow_unsafe: bool) -> Result<Fixed, String> {
    fix_all_soundly(checker, &[File::new("input.yaml", text)], allow_unsafe)
}

pub fn fix_all_soundly(
    checker: &Checker,
    files: &[File],
    allow_unsafe: bool,
) -> Result<Fixed, String> {
    let fixed = checker.fix(files, allow_unsafe);
    let Some(fault) = broken_promise(checker, files, &fixed, allow_unsafe) else {
        return Ok(fixed);
    };
    let [before, after] = [files, &fixed.files].map(|files| {
        let shown = files
            .iter()
            .map(|file| format!("[{}]\n{}", file.name, file.text));
        shown.collect::<String>()
    });
    Err(format!("{fault}\n--- before\n{before}\n--- after\n{after}"))
}

fn broken_promise(
    checker: &Checker,
    files: &[File],
    fixed: &Fixed,
    allow_unsafe: bool,
) -> Option<String> {
    let before = checker.check(files).diagnostics;
    let is_allowed = |found: &&Diagnostic| {
        found
            .fix
            .as_ref()
            .is_some_and(|fix| fix.safe || allow_unsafe)
    };
    if let Some(left) = fixed.diagnostics.iter().find(is_allowed) {
        return Some(format!("a fix is left: {}", left.message));
    }
    if fixed.files == files {
        return (!fixed.applied.is_empty()).then(|| "a fix changed nothing".into());
    }
    if !before.iter().any(|found| is_allowed(&found)) {
        return Some("files without a fix were changed".into());
    }
    if let Some(new) = errors(&fixed.diagnostics).find(|error| !was_refused(error, &before)) {
        return Some(format!("a new error: {}", new.message));
    }
    for (old, new) in files.iter().zip(&fixed.files) {
        let mut lines = old.text.lines().map(str::trim);
        if let Some(lost) = lines.find(|line| line.starts_with('#') && !new.text.contains(line)) {
            return Some(format!("a comment is lost: {lost}"));
        }
        let has_bare_newline = |text: &str| text.replace("\r\n", "").contains('\n');
        if old.text.contains("\r\n") && !has_bare_newline(&old.text) && has_bare_newline(&new.text)
        {
            return Some("the line ends are mixed".into());
        }
    }
    harm::done(checker, files, fixed, allow_unsafe)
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
