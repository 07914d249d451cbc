//! `kubefit fix`.

use kubefit::{File, Fixed, Format, Printer};

use crate::arguments::{Arguments, Flag, Subcommand};
use crate::input::{Input, PATHS};
use crate::settings::{KUBERNETES, SETTINGS};
use crate::writing::Replacement;
use crate::{Context, Failure, Host, Stream, Verdict, diff};

pub(crate) const SUBCOMMAND: Subcommand = Subcommand {
    name: "fix",
    about: "Repair manifests in place, and migrate them to the APIs of one release",
    operands: PATHS,
    flags: &[&[KUBERNETES, UNSAFE, DIFF], SETTINGS, &[OUTPUT]],
    run,
};

const UNSAFE: Flag = Flag::new(
    "--unsafe",
    "Also make the fixes that have to guess; each says what to verify",
);
const DIFF: Flag = Flag::new("--diff", "Write nothing, and print the changes as a diff");
const OUTPUT: Flag = Flag::new("--output", "How to print the report")
    .short("-o")
    .one_of("FORMAT", &["human", "json"]);

fn run(arguments: &Arguments, context: &Context<'_>) -> Result<Verdict, Failure> {
    let host = context.host;
    let input = Input::read(host, arguments)?;
    let is_preview = arguments.has(&DIFF);
    if input.piped.is_some() && input.files.len() > 1 && !is_preview {
        return Err(Failure(
            "fix either standard input or files, not both at once".to_owned(),
        ));
    }
    let fixed = input.work("Fixing", |checker, files| {
        checker.fix(files, arguments.has(&UNSAFE))
    });
    let changes: Vec<_> = input
        .files
        .iter()
        .zip(&fixed.files)
        .filter(|(old, new)| old.text != new.text)
        .collect();

    if is_preview {
        for (old, new) in &changes {
            // The mark is part of the first line, as far as `patch` is concerned.
            let bytes = input
                .piped
                .clone()
                .filter(|_| input.files.len() == 1)
                .or_else(|| host.read_file(&old.name).ok());
            let mark = if bytes.is_some_and(|bytes| bytes.starts_with(MARK.as_bytes())) {
                MARK
            } else {
                ""
            };
            let [before, after] = [old, new].map(|file| [mark, &file.text].concat());
            context.print(&diff::unified(&old.name, &before, &after, context.color))?;
        }
    } else if let Some(bytes) = &input.piped {
        let saved = changes
            .first()
            .map(|(old, new)| saved_like(bytes, old, new))
            .transpose()?;
        context.write(Stream::Output, saved.as_ref().unwrap_or(bytes))?;
    } else {
        replace(host, &changes)?;
    }

    // Standard output is for the manifests or the diff, where there are any.
    let stream = if is_preview || input.piped.is_some() {
        Stream::Error
    } else {
        Stream::Output
    };
    let printer = Printer {
        input: &fixed.files,
        color: crate::uses_color(arguments, host, stream),
        ..input.printer(context)
    };
    context.write(
        stream,
        report(arguments, printer, &fixed, is_preview).as_bytes(),
    )?;
    Ok(Verdict::failed_if(
        fixed.summary.errors > 0 || (is_preview && !changes.is_empty()),
    ))
}

fn report(arguments: &Arguments, printer: Printer<'_>, fixed: &Fixed, is_preview: bool) -> String {
    match arguments.choice(&OUTPUT) {
        Format::Json => Printer::json(fixed),
        _ => printer.fixed(fixed, is_preview),
    }
}

fn replace(host: &dyn Host, changes: &[(&File, &File)]) -> Result<(), Failure> {
    let mut replacement = Replacement::new(host);
    for (old, new) in changes {
        let bytes = host
            .read_file(&old.name)
            .map_err(|error| Failure::of_file("read", &old.name, &error))?;
        if host.decode(&bytes) != *old.text {
            return Err(Failure(format!(
                "`{}` no longer holds what was read, so no file was changed: run again, or give a pipe as `-`",
                old.name
            )));
        }
        replacement.add(&old.name, &saved_like(&bytes, old, new)?)?;
    }
    replacement.commit()
}

const MARK: &str = "\u{feff}";

/// Each way of saving text that is read.
const ENCODINGS: [fn(&str) -> Vec<u8>; 4] = [
    |text| text.into(),
    |text| [MARK, text].concat().into(),
    |text| {
        [MARK, text]
            .concat()
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    },
    |text| {
        [MARK, text]
            .concat()
            .encode_utf16()
            .flat_map(u16::to_be_bytes)
            .collect()
    },
];

/// The new text, saved in the way that gives the old text's own bytes back. If none does, reading has lost some.
fn saved_like(bytes: &[u8], old: &File, new: &File) -> Result<Vec<u8>, Failure> {
    ENCODINGS.iter().find(|encode| encode(&old.text) == bytes).map(|encode| encode(&new.text)).ok_or_else(|| {
        let line = old.text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count() + 1;
        Failure(format!(
            "{}:{line}: this line is not valid UTF-8, and fixing would damage it, so no file was changed: save the \
             file as UTF-8",
            old.name
        ))
    })
}
