//! `kubefit fix --diff`.

use kubefit::File;
use kubefit_workspace::{Failure, Saved, Stream};

use crate::Context;
use crate::diff::{Diff, Medium};
use crate::input::Input;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Prints the diff from the input to `fixed`, or if that would show a Secret's value, to what `fix_sparing_secrets`
/// gives. Merely dropping the hunks in question could leave half of a repair.
pub(crate) fn print(
    context: &Context<'_>,
    input: &Input<'_>,
    fixed: &[File],
    fix_sparing_secrets: impl FnOnce() -> Vec<File>,
) -> Result<(), Failure> {
    let shows_secret = |(old, new): (&File, &File)| {
        old.text != new.text && Diff::new(&old.text, &new.text).is_none()
    };
    let spared = input
        .files
        .iter()
        .zip(fixed)
        .any(shows_secret)
        .then(fix_sparing_secrets);
    let medium = Medium {
        color: context.uses_color(Stream::Output),
        is_terminal: context.host.is_terminal(Stream::Output),
    };

    let (mut warnings, mut lacks_context) = (Vec::new(), false);
    for (index, old) in input.files.iter().enumerate() {
        let new = &spared.as_deref().unwrap_or(fixed)[index];
        let mut is_complete = new.text == fixed[index].text;
        if old.text != new.text {
            let mark = byte_order_mark(context, input, old);
            let [before, after] = [old, new].map(|file| [mark, &file.text].concat());
            match Diff::new(&before, &after) {
                Some(diff) => {
                    lacks_context |= diff.lacks_context();
                    context.print(&diff.unified(&old.name, medium))?;
                }
                None => is_complete = false,
            }
        }
        if !is_complete {
            warnings.push(format!(
                "the diff leaves out repairs in `{}`, so as not to show a Secret's values; `kubefit fix` makes them",
                old.name
            ));
        }
    }
    if lacks_context {
        warnings.push(
            "a change is right above a Secret's value, so `git apply` needs `--unidiff-zero`"
                .to_owned(),
        );
    }
    context.warn(&warnings)
}

/// The mark is part of the first line, as far as `patch` is concerned.
fn byte_order_mark(context: &Context<'_>, input: &Input<'_>, file: &File) -> &'static str {
    let is_marked = Saved::read(context.host, &file.name)
        .ok()
        .or_else(|| input.piped.clone())
        .is_some_and(|saved| saved.0.starts_with(BYTE_ORDER_MARK.as_bytes()));
    if is_marked { BYTE_ORDER_MARK } else { "" }
}
