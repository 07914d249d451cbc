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
            let mark = match start_in_diff(&saved_bytes(context, input, old)) {
                Ok(mark) => mark,
                Err(reason) => {
                    warnings.push(format!("the diff leaves out `{}`, {reason}", old.name));
                    continue;
                }
            };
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

fn saved_bytes(context: &Context<'_>, input: &Input<'_>, file: &File) -> Vec<u8> {
    let is_piped = file.name == input.workspace.standard_input_name();
    (input.piped.clone().filter(|_| is_piped))
        .or_else(|| Saved::read(context.host, &file.name).ok())
        .map_or_else(Vec::new, |saved| saved.0)
}

/// What goes before a file's text, since `patch` takes a mark for part of the first line. Or why no diff would apply.
fn start_in_diff(bytes: &[u8]) -> Result<&'static str, &'static str> {
    match (str::from_utf8(bytes), bytes) {
        (Ok(text), _) if text.starts_with(BYTE_ORDER_MARK) => Ok(BYTE_ORDER_MARK),
        (Ok(_), _) => Ok(""),
        (Err(_), [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) => {
            Err("since no diff applies to UTF-16; `kubefit fix` makes its repairs")
        }
        (Err(_), _) => Err("which is not valid UTF-8: save it as UTF-8 to have it repaired"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_utf_8_gets_a_diff() {
        assert_eq!(start_in_diff(b"a: b\r\n"), Ok(""));
        assert_eq!(start_in_diff(b"\xef\xbb\xbfa: b"), Ok(BYTE_ORDER_MARK));
        for bytes in [b"\xff\xfea\0", b"\xfe\xff\0a"] {
            assert!(start_in_diff(bytes).unwrap_err().contains("UTF-16"));
        }
        assert!(
            start_in_diff(b"# caf\xe9\n")
                .unwrap_err()
                .contains("not valid UTF-8")
        );
    }
}
