//! `kubefit fix --diff`.

use kubefit::File;
use kubefit_workspace::{Failure, RenderedSecrets, Saved, Stream};

use crate::Context;
use crate::diff::{Diff, Medium};
use crate::input::Input;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Prints the diff from `read` to `fixed`, or if that would show a Secret's value, to what `fix_sparing_secrets`
/// gives. Merely dropping the hunks in question could leave half of a repair.
pub(crate) fn print(
    context: &Context<'_>,
    input: &Input<'_>,
    (read, fixed): (&[File], &[File]),
    rendered_secrets: &RenderedSecrets<'_>,
    fix_sparing_secrets: impl FnOnce() -> Vec<File>,
) -> Result<(), Failure> {
    let shows_secret = |(old, new): (&File, &File)| {
        old.text != new.text && Diff::new(&old.text, &new.text).is_none()
    };
    let spared = read
        .iter()
        .zip(fixed)
        .any(shows_secret)
        .then(fix_sparing_secrets);
    let medium = Medium {
        color: context.uses_color(Stream::Output),
        is_terminal: context.host.is_terminal(Stream::Output),
    };

    let (mut warnings, mut lacks_context) = (Vec::new(), false);
    for (index, old) in read.iter().enumerate() {
        let new = &spared.as_deref().unwrap_or(fixed)[index];
        let mut is_complete = new.text == fixed[index].text;
        if old.text != new.text {
            let mark = byte_order_mark(context, input, old);
            let [before, after] = [old, new].map(|file| [mark, &file.text].concat());
            let diff = Diff::new(&before, &after);
            match diff.map(|diff| (diff.unified(&old.name, medium), diff)) {
                Some((text, diff)) if !rendered_secrets.show_in(&text) => {
                    lacks_context |= diff.lacks_context();
                    context.print(&text)?;
                }
                _ => is_complete = false,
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
    let is_piped = file.name == input.workspace.standard_input_name();
    let is_marked = (input.piped.clone().filter(|_| is_piped))
        .or_else(|| Saved::read(context.host, &file.name).ok())
        .is_some_and(|saved| saved.0.starts_with(BYTE_ORDER_MARK.as_bytes()));
    if is_marked { BYTE_ORDER_MARK } else { "" }
}
