//! One failure with its possible causes, in words.

use kubefit_api::Releases;
use kubefit_apply::project_of;
use kubefit_model::{Rule, Symptom, quoted};
use kubefit_server::way_to_replace;

use super::elsewhere::{self, DISCOVERY_FAILED};
use super::log::{Failure, Log};
use super::releases::{self, Belief, Fact};
use super::subject::Subject;

/// The rules that the version tables decide between, so that they are never offered on the message alone.
const FOR_BUILT_IN: [&str; 7] = [
    "api-not-enabled",
    "api-removed",
    "api-too-new",
    "discovery-failed",
    "field-removed",
    "field-too-new",
    "kind-unknown",
];

pub(super) struct Case {
    pub failure: Failure,
    pub subject: Subject,
    /// The likeliest first. There is at least one.
    pub theories: Vec<Theory>,
    /// Those that the first theory leaves for the cluster.
    pub releases: Releases,
}

/// One cause that the failure may have.
pub(super) struct Theory {
    pub rule: String,
    pub message: String,
    pub help: Option<String>,
    /// None if it comes from the version tables.
    pub symptom: Option<&'static Symptom>,
    pub is_elsewhere: bool,
}

impl Case {
    pub fn new(failure: Failure, belief: Belief) -> Self {
        let mut case = Self {
            subject: Subject::new(&failure.words),
            failure,
            theories: Vec::new(),
            releases: Releases::ALL,
        };
        let (shown, words) = (case.subject.shown(), &case.failure.words);
        let names_api =
            shown.object.kind.is_some() && words.get("version").or(words.get("group")).is_some();
        let facts = match case.failure.symptoms[0].0.name {
            "crd-missing" if names_api => releases::of_kind(&shown, words, belief),
            "field-unknown" if case.may_break("field-too-new") => {
                releases::of_field(&shown, words, belief)
            }
            _ => Vec::new(),
        };
        case.releases = match facts.first() {
            Some((_, releases)) => *releases,
            None if case.may_break("api-deprecated") => releases::deprecating(&shown),
            None => Releases::ALL,
        };
        case.theories = facts.into_iter().enumerate().map(theory_of_fact).collect();

        let group = words.get("group");
        let mut built_in = shown
            .built_in()
            .filter(|kind| group.is_none_or(|it| it == kind.group));
        let is_current = case.is_on_kind()
            && names_api
            && built_in.any(|kind| kind.served.contains(belief.chosen));
        if is_current {
            let theory = case.theory(&DISCOVERY_FAILED, &DISCOVERY_FAILED.symptoms[0]);
            case.theories.push(theory);
        }
        if case.theories.is_empty() {
            let symptoms = case.failure.symptoms.iter().enumerate();
            case.theories = symptoms
                .filter(|(index, (rule, _))| *index == 0 || !FOR_BUILT_IN.contains(&rule.name))
                .map(|(_, (rule, symptom))| case.theory(rule, symptom))
                .collect();
        }
        case
    }

    /// Whether the cluster lacks the object's whole kind.
    pub fn is_on_kind(&self) -> bool {
        self.failure.symptoms[0].0.name == "crd-missing"
    }

    pub fn may_break(&self, rule: &str) -> bool {
        self.failure.symptoms.iter().any(|(it, _)| it.name == rule)
            || self.theories.iter().any(|theory| theory.rule == rule)
    }

    /// Settles the cause where the rest of the log shows it.
    pub fn consider(&mut self, log: &Log, has_refused_crd: bool) {
        let created = |name: Option<&str>| name.is_some_and(|name| log.created.contains(name));
        let rule = match self.is_on_kind() {
            true if created(self.group()) => "crd-not-established",
            true if has_refused_crd => "crd-refused",
            false if created(self.failure.words.get("needed")) => "namespace-too-late",
            _ => return,
        };
        if let Some(index) = self.theories.iter().position(|it| it.rule == rule) {
            self.theories[..=index].rotate_right(1);
            // Another CRD may be the one that was refused.
            self.theories
                .truncate(if rule == "crd-refused" { 2 } else { 1 });
        }
    }

    fn group(&self) -> Option<&str> {
        let api_version = self.subject.object.api_version.as_deref();
        let group = api_version.and_then(|it| Some(it.split_once('/')?.0));
        group.or(self.failure.words.get("group"))
    }

    fn theory(&self, rule: &'static Rule, symptom: &'static Symptom) -> Theory {
        Theory {
            rule: rule.name.to_owned(),
            message: self.fill(symptom.cause),
            help: Some(self.fill(symptom.remedy)),
            symptom: Some(symptom),
            is_elsewhere: elsewhere::includes(rule),
        }
    }

    /// Braces around anything but a known name stay as they are.
    fn fill(&self, template: &str) -> String {
        let mut pieces = template.split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let filled = piece.split_once('}');
            text += &match filled.and_then(|(slot, rest)| Some(self.word(slot)? + rest)) {
                Some(filled) => filled,
                None => format!("{{{piece}"),
            };
        }
        text
    }

    fn word(&self, slot: &str) -> Option<String> {
        let Subject { object, path, file } = self.subject.shown();
        let words = &self.failure.words;
        let or = |word: Option<&str>, otherwise: &str| word.map_or(otherwise.to_owned(), quoted);
        let kind = object.kind.as_deref();
        Some(match slot {
            "kind" => kind.unwrap_or("the object").to_owned(),
            "version" => or(object.api_version.as_deref(), "this version"),
            "field" => or(path.as_deref().map(last_keys).as_deref(), "a field"),
            "needed" | "webhook" | "level" => or(
                words.get(slot).filter(|word| !word.contains(' ')),
                "that it names",
            ),
            "detail" => words
                .get("detail")
                .filter(|_| !self.subject.may_be_secret())
                .map_or(String::new(), |detail| {
                    format!("; the server says: {detail}")
                }),
            "in_api" => (self.group()).map_or(String::new(), |it| format!(" in {}", quoted(it))),
            "provider" => (self.group().and_then(project_of))
                .map_or(String::new(), |it| format!(", and {it} provides it")),
            "replace" => way_to_replace(kind.unwrap_or_default()).to_owned(),
            "at_line" => match words.get("line").filter(|it| it.parse::<u32>().is_ok()) {
                Some(line) if file.is_some() => format!(", at line {line}"),
                Some(line) => format!(", at line {line} of a document"),
                None => String::new(),
            },
            _ => return None,
        })
    }
}

fn theory_of_fact((index, (finding, releases)): (usize, Fact)) -> Theory {
    let condition = releases::describe(releases).filter(|_| index > 0);
    let condition = condition.map(|it| format!("if so, `kubectl version` shows {it}: "));
    Theory {
        rule: finding.rule,
        message: finding.message,
        help: finding
            .help
            .map(|help| condition.unwrap_or_default() + &help),
        symptom: None,
        is_elsewhere: false,
    }
}

/// The end of a path without its indexes, so that the same field reads alike in every object.
fn last_keys(path: &str) -> String {
    let keys = super::matching::keys(path);
    keys[keys.len().saturating_sub(2)..].join(".")
}
