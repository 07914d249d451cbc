//! Why a document cannot be read. No message repeats the text, which may be a secret.

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Error {
    pub problem: Problem,
    pub span: Span,
    /// Another place that takes part, and what it is.
    pub related: Option<(Span, &'static str)>,
}

/// The error is boxed to keep the parsers' results small.
pub(crate) type Parsed<T> = Result<T, Box<Error>>;

impl Error {
    pub(crate) fn new(problem: Problem, span: Span) -> Self {
        Self {
            problem,
            span,
            related: None,
        }
    }

    pub(crate) fn related(self, span: Span, what: &'static str) -> Self {
        Self {
            related: Some((span, what)),
            ..self
        }
    }

    #[cold]
    pub(crate) fn raise<T>(self) -> Parsed<T> {
        Err(Box::new(self))
    }
}

macro_rules! problems {
    ($($name:ident: $message:literal, $help:literal;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Problem {
            $(#[doc = $message] $name),+
        }

        impl Problem {
            pub fn message(self) -> &'static str {
                match self {
                    $(Self::$name => $message),+
                }
            }

            /// The remedy for the likeliest cause.
            pub fn help(self) -> &'static str {
                match self {
                    $(Self::$name => $help),+
                }
            }
        }
    };
}

problems! {
    FileTooLarge: "kubefit does not read a file of more than 128 MiB", "split it into smaller files";
    TooManyDocuments: "kubefit does not read past a file's 500,000th document", "split it into smaller files";
    TooManyValues: "kubefit does not read past a file's 16,000,000th value", "split it into smaller files";
    TooDeep: "kubefit does not read lists and maps that nest more than 400 deep",
        "flatten the data, or store it as a string";
    AliasesTooLarge: "kubefit does not read on once a file's aliases and merges expand to 64 MiB",
        "use fewer of them, or split the file";
    TooManyAliases: "nearly all of this document comes from aliases, which kubectl refuses",
        "write out some of the values";

    Binary: "this is binary data, not YAML or JSON", "give a text file; unpack it first if it is compressed";
    Utf16: "the file is UTF-16 without a byte order mark", "save it as UTF-8";
    ControlCharacter: "YAML does not allow this control character, even in a comment",
        "remove it, or write it as an escape such as `\\x1b` inside double quotes";
    ByteOrderMark: "there is an invisible byte order mark here, in the middle of the file",
        "remove it; it comes from joining files that were saved as UTF-8 with BOM";
    NonBreakingSpace: "this is a non-breaking space, which YAML does not count as a space",
        "replace it with an ordinary space; it often comes with text copied from a web page";
    UnicodeLineBreak: "YAML takes this invisible character for a line break",
        "remove it, or write it as an escape such as `\\u2028` inside double quotes";
    Tab: "expected spaces, found a tab", "indent with spaces only";

    TextAfterSeparator: "a line that starts with `---` separates documents, and only a comment may follow on it",
        "leave `---` alone on its line, or indent the line if it is part of a value";
    Directive: "kubectl does not read directives such as `%YAML`", "remove the line";
    StrayEndMarker: "expected a document before `...`", "remove the line";

    Misaligned: "this line's indentation matches none of the keys or items above it",
        "line it up with the entries that it belongs with";
    KeyInsideValue: "found a key in the middle of a value that starts on an earlier line",
        "line the key up with its neighbours, or add the `:` or the `|` that the earlier line lacks";
    ExpectedKey: "expected a key", "write `key: value`, or put the text in quotes if it is a value";
    ExpectedColon: "expected `:` after this key",
        "write `key: value`, or indent the line further if it continues the value above";
    ExpectedSpaceAfterColon: "expected a space after the `:` of this key", "write `key: value`";
    ExpectedDash: "expected `- ` to start the next item of the list",
        "start the line with `- `, or change its indentation if it is no item";
    ItemAmongKeys: "expected a key, found a list item",
        "indent the item under the key that it belongs to, or remove the `-`";
    ItemAfterKey: "a list or a `?` key cannot start in the middle of a line",
        "move it to a line of its own, or put the value in quotes";
    ColonInValue: "found `:` and a space or line end inside a value", "put the value in quotes";
    TextAfterValue: "expected the line to end after the value",
        "put the whole value in quotes, and escape any quotes inside it";
    ReservedStart: "a value without quotes cannot start with this character", "put the value in quotes";
    CodeFence: "this is Markdown's code fence, not YAML", "delete the lines that start with ```";
    KeyTooLong: "a key may be at most 1,024 characters long", "shorten it";
    NullKey: "this key is empty or null", "name the key, or put it in quotes";
    CollectionKey: "a list or a map cannot be a key, which is how YAML reads `{{ … }}`",
        "put the text in quotes";
    HugeKey: "this key is read as a number that is too large", "put it in quotes";
    NotFinite: "infinity and NaN cannot be sent to the server", "put the value in quotes if it is meant as text";

    ExpectedValue: "expected a value", "add one, or put the text in quotes if it starts with punctuation";
    ExpectedCommaOrBracket: "expected `,` or `]`",
        "add what is missing, or put the item in quotes if it holds any of `?[]{}`";
    ExpectedCommaOrBrace: "expected `,` or `}`",
        "add what is missing, or put the value in quotes if it holds any of `?[]{}`";
    UnclosedBracket: "this bracket is never closed", "add the closing bracket";
    UnclosedQuote: "this quote is never closed", "add the closing quote";
    RunawayQuote: "this quote is not closed on its line, so it takes in the lines below",
        "add the closing quote, or escape the quotes inside the value";
    UnknownEscape: "unknown escape in double quotes", "write `\\\\` for a backslash, or use single quotes";
    BadCodeEscape: "expected the hexadecimal code of a character",
        "write `\\\\` for a backslash, or the character itself; surrogate pairs are not read";
    BlockHeader: "expected the line to end after `|` or `>`",
        "start the text on the next line, or put the value in quotes";

    BadAnchorName: "a value that starts with `*` or `&` is an alias or an anchor, and this is no name for one",
        "put the value in quotes; a name has only letters, digits, `-` and `_`";
    UnknownAnchor: "no anchor of this name comes earlier in this document",
        "define it above with `&`, as anchors do not cross `---`; or put the value in quotes if it is text";
    AliasInsideAnchor: "this alias is inside the value that it stands for", "move it out of that value";
    RepeatedProperty: "a value can have one anchor and one tag, and an alias neither", "remove this one";
    BadMerge: "`<<` takes a map or a list of maps", "give it an alias of a map, as in `<<: *defaults`";
    BadTag: "a value that starts with `!` has a tag, and this is not a valid one", "put the value in quotes";
    TagMismatch: "the value is not of the type that its tag names", "correct the value, or remove the tag";

    JsonSeparator: "kubectl reads this file as JSON, where `---` separates nothing",
        "remove the `---` lines, or add one as the file's first line to have it read as YAML";
    JsonKey: "expected a key in double quotes, as a file that starts with `{` is read as JSON",
        "write strict JSON, or add `---` as the file's first line to have it read as YAML";
    JsonValue: "expected a JSON value",
        "write strict JSON, with strings in double quotes and no comments";
    JsonColon: "expected `:` after the key", "write `\"key\": value`";
    JsonComma: "expected `,` or the closing bracket", "add what is missing";
    JsonTrailingComma: "JSON allows no comma after the last entry", "remove the comma";
    JsonEscape: "unknown escape in a JSON string", "write `\\\\` for a backslash";
    JsonControlCharacter: "a JSON string cannot hold a line break, a tab or another control character",
        "add the closing quote, or write an escape such as `\\n`";
    JsonNumber: "this is not a number that JSON can hold", "correct it, or put it in quotes";
}

impl Problem {
    /// Whether the text is too much rather than malformed.
    pub fn is_limit(self) -> bool {
        self.ends_file() || matches!(self, Self::TooDeep | Self::TooManyAliases)
    }

    /// Whether every later document would be refused for the same reason.
    pub(crate) fn ends_file(self) -> bool {
        matches!(
            self,
            Self::FileTooLarge
                | Self::TooManyDocuments
                | Self::TooManyValues
                | Self::AliasesTooLarge
        )
    }
}
