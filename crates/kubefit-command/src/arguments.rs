//! Subcommands and flags are tables, which both the parser here and `help.rs` read.
//!
//! A parser with more built in, such as clap, would take a tenth of the wasm module's size budget.

use kubefit::closest;
use lexopt::{Arg, Parser, ValueExt};
use serde::de::{DeserializeOwned, value};

use crate::{COLOR, Context, Failure, HELP, Verdict};

pub(crate) struct Subcommand {
    pub name: &'static str,
    pub about: &'static str,
    /// How the words that are not flags are written, and what they mean.
    pub operands: (&'static str, &'static str),
    pub flags: &'static [&'static [Flag]],
    pub run: fn(&Arguments, &Context<'_>) -> Result<Verdict, Failure>,
}

impl Subcommand {
    pub fn all_flags(&self) -> impl Iterator<Item = &'static Flag> {
        self.flags.iter().copied().flatten().chain([&COLOR, &HELP])
    }

    fn flag(&self, word: &str) -> Result<&'static Flag, Failure> {
        self.all_flags()
            .find(|flag| flag.long == word || flag.short == Some(word))
            .ok_or_else(|| {
                Failure(
                    match closest(word, self.all_flags().map(|flag| flag.long)) {
                        Some(near) => format!("unknown flag `{word}`: did you mean `{near}`?"),
                        None => format!(
                            "unknown flag `{word}`: `kubefit {} --help` lists them",
                            self.name
                        ),
                    },
                )
            })
    }
}

pub(crate) struct Flag {
    pub long: &'static str,
    pub short: Option<&'static str>,
    /// What its value is called. A switch has none.
    pub value: Option<&'static str>,
    /// The values allowed, with the default first. Empty if any is.
    pub choices: &'static [&'static str],
    pub help: &'static str,
}

impl Flag {
    pub const fn new(long: &'static str, help: &'static str) -> Self {
        Self {
            long,
            short: None,
            value: None,
            choices: &[],
            help,
        }
    }

    pub const fn short(self, short: &'static str) -> Self {
        Self {
            short: Some(short),
            ..self
        }
    }

    pub const fn takes(self, value: &'static str) -> Self {
        Self {
            value: Some(value),
            ..self
        }
    }

    pub const fn one_of(self, value: &'static str, choices: &'static [&'static str]) -> Self {
        Self {
            choices,
            ..self.takes(value)
        }
    }

    /// A switch is `true`, unless it is written as `--fresh=false` to override the config file.
    fn read_value(&self, parser: &mut Parser) -> Result<String, Failure> {
        let long = self.long;
        let (value, choices) = match self.value {
            Some(_) => (parser.value()?, self.choices),
            None => (
                parser.optional_value().unwrap_or_else(|| "true".into()),
                &["true", "false"][..],
            ),
        };
        let value = value.string()?;
        if choices.is_empty() || choices.contains(&value.as_str()) {
            return Ok(value);
        }
        Err(Failure(format!(
            "`{long}` cannot be `{value}`: choose from {}",
            choices.join(", ")
        )))
    }
}

/// What followed the subcommand's name.
#[derive(Default)]
pub(crate) struct Arguments {
    pub operands: Vec<String>,
    /// By long name.
    flags: Vec<(&'static str, String)>,
}

impl Arguments {
    pub fn parse(subcommand: &Subcommand, words: &[String]) -> Result<Self, Failure> {
        let (mut parser, mut arguments) = (Parser::from_args(words), Self::default());
        while let Some(argument) = parser.next()? {
            let flag = match argument {
                Arg::Long(name) => subcommand.flag(&format!("--{name}"))?,
                Arg::Short(letter) => subcommand.flag(&format!("-{letter}"))?,
                Arg::Value(operand) => {
                    arguments.operands.push(operand.string()?);
                    continue;
                }
            };
            arguments
                .flags
                .push((flag.long, flag.read_value(&mut parser)?));
        }
        Ok(arguments)
    }

    /// One for each time that the flag was given.
    pub fn values(&self, flag: &Flag) -> Vec<&str> {
        self.flags
            .iter()
            .filter(|(long, _)| *long == flag.long)
            .map(|(_, value)| value.as_str())
            .collect()
    }

    /// The last one given.
    pub fn value(&self, flag: &Flag) -> Option<&str> {
        self.values(flag).pop()
    }

    /// None if the switch is not given.
    pub fn switch(&self, flag: &Flag) -> Option<bool> {
        self.value(flag).map(|value| value == "true")
    }

    pub fn has(&self, flag: &Flag) -> bool {
        if flag.value.is_some() {
            self.value(flag).is_some()
        } else {
            self.switch(flag) == Some(true)
        }
    }

    /// The items of values such as `a,b`. None if the flag is not given.
    pub fn list(&self, flag: &Flag) -> Option<Vec<String>> {
        let items = self
            .values(flag)
            .into_iter()
            .flat_map(|list| list.split(','))
            .map(str::trim);
        self.has(flag).then(|| {
            items
                .filter(|item| !item.is_empty())
                .map(str::to_owned)
                .collect()
        })
    }

    /// The items of values such as `a=on,b=off`. `what` is what their names are called.
    pub fn pairs<'a>(
        &self,
        flag: &Flag,
        what: &str,
        values: &[&'a str],
    ) -> Result<Vec<(String, &'a str)>, Failure> {
        let pair = |item: String| {
            let (name, given) = item.split_once('=').unwrap_or_default();
            values
                .iter()
                .find(|value| **value == given)
                .map(|value| (name.to_owned(), *value))
                .ok_or_else(|| {
                    let forms: Vec<_> = values
                        .iter()
                        .map(|value| format!("{what}={value}"))
                        .collect();
                    Failure(format!(
                        "`{}` cannot be `{item}`: write {}",
                        flag.long,
                        forms.join(" or ")
                    ))
                })
        };
        self.list(flag).into_iter().flatten().map(pair).collect()
    }

    pub fn choice<T: DeserializeOwned + Default>(&self, flag: &Flag) -> T {
        self.value(flag).and_then(named).unwrap_or_default()
    }
}

/// One of the core's enums, by the name that the JavaScript API has for it.
pub(crate) fn named<T: DeserializeOwned>(name: &str) -> Option<T> {
    T::deserialize(value::StrDeserializer::<value::Error>::new(name)).ok()
}

impl From<lexopt::Error> for Failure {
    fn from(error: lexopt::Error) -> Self {
        Self(error.to_string())
    }
}
