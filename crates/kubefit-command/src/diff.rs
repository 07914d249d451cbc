//! A change as a unified diff, which `patch -p0` takes.

use std::ops::Range;

use anstyle::{AnsiColor, Style};
use kubefit::printable;
use similar::algorithms::{Capture, Replace, myers};

const CONTEXT_LINES: usize = 3;

pub(crate) fn unified(name: &str, old: &str, new: &str, color: bool) -> String {
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let mut changes = Replace::new(Capture::new());
    let Ok(()) = myers::diff(&mut changes, &old, 0..old.len(), &new, 0..new.len());

    let mut text = String::new();
    let mut add = |sign: &str, line: &str, style: Style| {
        let content = line.strip_suffix('\n').unwrap_or(line);
        // Colour means a terminal, which the text must not steer. Otherwise every byte has to stay.
        text += &match color {
            true => format!(
                "{style}{sign}{}{style:#}\n",
                printable(content.trim_end_matches('\r'))
            ),
            false => format!("{sign}{content}\n"),
        };
        text += if line.ends_with('\n') {
            ""
        } else {
            "\\ No newline at end of file\n"
        };
    };
    // `patch` takes a space for the end of the name, unless a tab follows.
    let header = format!(
        "{}{}\n",
        printable(name),
        if name.contains(' ') && !color {
            "\t"
        } else {
            ""
        }
    );
    add("--- ", &header, Style::new().bold());
    add("+++ ", &header, Style::new().bold());
    for hunk in similar::group_diff_ops(changes.into_inner().into_ops(), CONTEXT_LINES) {
        let (first, last) = (hunk[0], hunk[hunk.len() - 1]);
        let before = extent(first.old_range().start..last.old_range().end);
        let after = extent(first.new_range().start..last.new_range().end);
        add(
            "",
            &format!("@@ -{before} +{after} @@\n"),
            AnsiColor::Cyan.on_default(),
        );
        for change in hunk {
            if change.tag() == similar::DiffTag::Equal {
                old[change.old_range()]
                    .iter()
                    .for_each(|line| add(" ", line, Style::new()));
            } else {
                old[change.old_range()]
                    .iter()
                    .for_each(|line| add("-", line, AnsiColor::Red.on_default()));
                new[change.new_range()]
                    .iter()
                    .for_each(|line| add("+", line, AnsiColor::Green.on_default()));
            }
        }
    }
    text
}

/// Lines count from 1, but an empty range names the line before it.
fn extent(lines: Range<usize>) -> String {
    format!(
        "{},{}",
        lines.start + usize::from(!lines.is_empty()),
        lines.len()
    )
}
