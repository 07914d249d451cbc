//! Takes off what terminals, CI systems and loggers have put around a message.

/// A log in which messages read as their programs wrote them.
pub(super) struct Text {
    /// Each line without its prefix, and with single spaces. One that seems to be wrapped ends in `\r`.
    pub lines: String,
    /// The same with a space for each line break, since a message may be wrapped at any of its spaces.
    pub flat: String,
}

/// The start and the end of each passage in which a program quotes an object. It may be a Secret, and its values may
/// look like messages.
const QUOTATIONS: [(&str, &str); 8] = [
    ("when applying patch:", " to: Resource: "),
    ("creating patch with:", " for: \""),
    ("patch: Invalid value: \"", "\": "),
    ("Object: &{", " for: \""),
    ("' is missing in '", "}'"),
    (" byte of ...|", "|..."),
    ("bigger context ...|", "|..."),
    ("Request Body", " curl "),
];

/// A log whose widest line is outside these was not wrapped at spaces.
const WRAPPED_WIDTHS: std::ops::RangeInclusive<usize> = 60..=132;
/// A line that starts with one of these does not go on from the line before.
const FIRST_WORDS: [&str; 6] = ["Error", "Error:", "error:", "Warning:", "The", "*"];

impl Text {
    pub fn new(log: &str) -> Self {
        let log = unescaped(log);
        let widths = log.lines().map(|line| without_prefix(line).0.len());
        let width = widths.max().filter(|it| WRAPPED_WIDTHS.contains(it));
        let mut lines = String::with_capacity(log.len());
        let (mut last_width, mut is_in_box) = (0, false);
        for line in log.lines() {
            let (words, has_bar) = without_prefix(line);
            let first = first_word(words).0;
            let is_full = width.is_some_and(|width| last_width + first.len() >= width);
            if last_width > 0 && !first.is_empty() && !FIRST_WORDS.contains(&first) {
                // Terraform wraps each paragraph inside a box.
                match (is_in_box && has_bar, is_full) {
                    (true, _) => lines.replace_range(lines.len() - 1.., " "),
                    (false, true) => lines.replace_range(lines.len() - 1.., "\r"),
                    (false, false) => {}
                }
            }
            (last_width, is_in_box) = (words.len(), has_bar);
            let mut words = words.split_ascii_whitespace().peekable();
            while let Some(word) = words.next() {
                lines.push_str(word);
                lines.push(if words.peek().is_some() { ' ' } else { '\n' });
            }
        }
        let mut text = Self {
            flat: lines.replace(['\n', '\r'], " "),
            lines,
        };
        for (opening, closing) in QUOTATIONS {
            text.blank_out(opening, closing);
        }
        text
    }

    /// A passage that was cut short ends with its line.
    fn blank_out(&mut self, opening: &str, closing: &str) {
        let mut next = self.flat.find(opening);
        while let Some(start) = next.map(|at| at + opening.len()) {
            next = self.flat[start..].find(opening).map(|at| start + at);
            let range = start..next.unwrap_or(self.flat.len());
            let line_end = || {
                let mut ends = self.lines[range.clone()].match_indices('\n');
                ends.find(|(at, _)| *at > 0).map(|(at, _)| at)
            };
            let passage = &self.flat[range.clone()];
            let within_message = passage.find("Error from server").unwrap_or(passage.len());
            let length = passage[..within_message].find(closing).or_else(line_end);
            let blank = " ".repeat(length.unwrap_or(range.len()));
            for text in [&mut self.flat, &mut self.lines] {
                text.replace_range(start..start + blank.len(), &blank);
            }
        }
    }
}

/// The log with its widest lines joined to the next, if a terminal may have cut them in the middle of a word. Also
/// whether there are several such lines, which is seldom chance.
pub(super) fn unwrapped(log: &str) -> Option<(String, bool)> {
    let width = |line: &str| line.chars().count();
    let widest = log.lines().map(width).max()?;
    if !(40..=300).contains(&widest) || !log.trim_end().contains('\n') {
        return None;
    }
    let line_break = |line| if width(line) == widest { "" } else { "\n" };
    let joined = log.lines().flat_map(|line| [line, line_break(line)]);
    let is_sure = log.lines().filter(|line| width(line) == widest).count() > 1;
    Some((joined.collect(), is_sure))
}

/// Without colour codes, and without the escapes of JSON, YAML and Go, however often they were applied.
fn unescaped(log: &str) -> String {
    let mut plain = String::with_capacity(log.len());
    let mut rest = log;
    while let Some(written) = rest.chars().next() {
        rest = &rest[written.len_utf8()..];
        let character = match written {
            '\\' => escape(&mut rest),
            _ => Some(written),
        };
        match character {
            Some('\u{1b}') => rest = after_control_sequence(rest),
            Some('\r' | '\u{c}') => plain.push('\n'),
            Some('“' | '”') => plain.push('"'),
            // YAML doubles it inside single quotes.
            Some('\'') if plain.ends_with('\'') => {}
            // Web pages put these for spaces. At the start of a key they are the fault itself.
            Some('\u{a0}') if !plain.ends_with(['"', '\u{a0}']) => plain.push(' '),
            Some('\u{feff}') | None => {}
            Some(other) => plain.push(other),
        }
        if written == '\r' {
            rest = rest.strip_prefix('\n').unwrap_or(rest);
        }
    }
    plain
}

/// Reads on from a backslash. None if it only joins two lines.
fn escape(rest: &mut &str) -> Option<char> {
    *rest = rest.trim_start_matches('\\');
    let code = |digits| {
        let number = u32::from_str_radix(rest.get(1..=digits)?, 16).ok()?;
        Some((char::from_u32(number)?, 1 + digits))
    };
    let meaning = match rest.bytes().next()? {
        b'\n' | b'\r' => {
            *rest = rest.trim_ascii_start();
            return None;
        }
        b'n' | b'r' => Some(('\n', 1)),
        b't' => Some((' ', 1)),
        b'u' => code(4),
        b'x' => code(2),
        same @ (b'"' | b'\'' | b'/' | b' ') => Some((same.into(), 1)),
        _ => None,
    };
    let (character, length) = meaning.unwrap_or(('\\', 0));
    *rest = &rest[length..];
    Some(character)
}

fn after_control_sequence(text: &str) -> &str {
    let Some(rest) = text.strip_prefix('[') else {
        return text;
    };
    let rest = rest.trim_start_matches(|it: char| it.is_ascii_digit() || matches!(it, ';' | '?'));
    rest.strip_prefix(|it: char| it.is_ascii_alphabetic())
        .unwrap_or(rest)
}

/// Drops times, the names of jobs and containers, and the marks of quoting. Tells whether one was a box's bar.
fn without_prefix(line: &str) -> (&str, bool) {
    // `gh run view --log` puts the job and the step before the time, with tabs.
    let mut rest = match line.splitn(3, '\t').nth(2) {
        Some(rest) if is_time(first_word(rest).0) => rest,
        _ => line,
    };
    let mut has_bar = false;
    loop {
        let (word, after) = first_word(rest);
        has_bar |= word == "│";
        // GitLab numbers its streams as in `01E`.
        let is_stream = matches!(word.as_bytes(), [b'0', b'0'..=b'9', b'O' | b'E']);
        rest = match first_word(after) {
            _ if matches!(word, "│" | "|" | ">") || is_time(word) || is_stream => after,
            ("|", after_name) => after_name,
            _ => return (rest.trim_ascii(), has_bar),
        };
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_ascii_start();
    text.split_once([' ', '\t']).unwrap_or((text, ""))
}

/// Or a date.
fn is_time(word: &str) -> bool {
    let is_part = |byte: u8| byte.is_ascii_digit() || b"-:/.,+TZ[]".contains(&byte);
    word.len() >= 8 && word.bytes().all(is_part) && word.matches([':', '-', '/']).count() >= 2
}
