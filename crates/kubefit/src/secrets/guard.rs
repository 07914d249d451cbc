//! Keeps Secrets' values out of findings.
//!
//! No rule should quote such a value, but none has to know where one may be: every finding passes the guard on its
//! way to the caller, and loses whatever would show one.

use std::cell::OnceCell;

use foldhash::HashMap;
use kubefit_model::{File, FileId, Finding, Place, Repair};
use kubefit_yaml::Span;

use super::Secrets;
use super::survey::{LAYOUT, Survey, is_field_of_secret};
use super::traces::Traces;

const WITHHELD: &str = "(not shown, as it would repeat a Secret's value)";

pub(crate) struct Guard<'a> {
    files: HashMap<FileId, Secrets<'a>>,
    /// Of every installed Secret, since a message about an update may quote the value that is there already. An earlier
    /// copy in the input is among the places of such a finding.
    installed_traces: OnceCell<Traces>,
}

/// Judges the texts of one finding.
pub(crate) struct Censor<'a> {
    /// The Secrets that the finding touches. Most findings touch none.
    surveys: Vec<&'a Survey>,
    installed_traces: Option<&'a Traces>,
}

impl<'a> Guard<'a> {
    /// It needs every file that a finding can point into, but for the schemas, which hold no Secret.
    pub fn new(input: &'a [File], installed: &'a [File]) -> Self {
        let input = (0..).map(FileId::Input).zip(input);
        let installed = (0..).map(FileId::Installed).zip(installed);
        Self {
            files: input
                .chain(installed)
                .map(|(id, file)| (id, Secrets::new(&file.text)))
                .collect(),
            installed_traces: OnceCell::new(),
        }
    }

    /// This guard, without a file that is known to hold no Secret. Finding that out again can take long.
    pub fn passing_over(mut self, file: Option<FileId>) -> Self {
        self.files.retain(|id, _| Some(*id) != file);
        self
    }

    pub fn replace_input(&mut self, input: &'a [File]) {
        let input = (0..).map(FileId::Input).zip(input);
        (self.files).extend(input.map(|(id, file)| (id, Secrets::new(&file.text))));
    }

    pub fn censor(&self, finding: &Finding) -> Censor<'_> {
        let related = finding.related.iter().map(|(place, _)| *place);
        let surveys: Vec<_> = std::iter::once(finding.place)
            .chain(related)
            .filter_map(|place| self.files.get(&place.file)?.around(place.span.range()))
            .collect();
        Censor {
            installed_traces: (!surveys.is_empty()).then(|| self.installed_traces()),
            surveys,
        }
    }

    /// Takes out of a finding whatever would show a value. The censor is for the texts that go with it.
    pub fn clean(&self, finding: &mut Finding) -> Censor<'_> {
        let censor = self.censor(finding);
        if !censor.allows(&finding.message) {
            let name = finding.rule.name;
            finding.message = format!("see `kubefit explain {name}`; the details are {WITHHELD}");
        }
        finding.help.take_if(|help| !censor.allows(help));
        finding.path.take_if(|path| !censor.allows(path));
        for (_, label) in &mut finding.related {
            censor.withhold(label);
        }
        if let Some(repair) = &mut finding.repair {
            censor.withhold(&mut repair.title);
            if !self.narrow(repair, &censor) {
                let command = if repair.safe { "fix" } else { "fix --unsafe" };
                let offer = format!("`kubefit {command}` repairs this");
                finding.help = Some(match &finding.help {
                    Some(remedy) => format!("{remedy} ({offer})"),
                    None => offer,
                });
                finding.repair = None;
            }
        }
        censor
    }

    /// Whether a diff of this repair would have a hidden line in it.
    pub fn hides_lines_of(&self, repair: &Repair) -> bool {
        let is_hidden = |place: &Place| self.files[&place.file].hide_lines_of(place.span.range());
        repair.edits.iter().any(|(place, _)| is_hidden(place))
    }

    /// Rewrites a repair's edits so that they repeat no value. False if that cannot be done.
    fn narrow(&self, repair: &mut Repair, censor: &Censor<'_>) -> bool {
        let is_hidden = |place: &Place| self.files[&place.file].hide(place.span.range());
        if !repair.edits.iter().any(|(place, _)| is_hidden(place)) {
            return repair.edits.iter().all(|(_, text)| censor.allows(text));
        }
        let edits = std::mem::take(&mut repair.edits).into_iter();
        repair.edits = edits.flat_map(|edit| self.as_insertions(edit)).collect();
        // What takes the place of hidden text may be that text in another form, or moved from another edit.
        repair.edits.iter().all(|(_, text)| {
            let word = text.trim_matches(LAYOUT).trim_matches(['"', '\'']);
            matches!(word, "" | "Secret") || is_field_of_secret(word)
        })
    }

    /// An edit that only adds to the old text, as quoting does, need not repeat it.
    fn as_insertions(&self, (place, text): (Place, String)) -> Vec<(Place, String)> {
        let bytes = place.span.range();
        let old = &self.files[&place.file].text[bytes.clone()];
        let Some((before, after)) = text.split_once(old).filter(|_| !old.is_empty()) else {
            return vec![(place, text)];
        };
        let insertion = |(at, text): (usize, &str)| {
            let span = Span::new(at, at);
            (!text.is_empty()).then(|| (Place { span, ..place }, text.to_owned()))
        };
        let insertions = [(bytes.start, before), (bytes.end, after)];
        insertions.into_iter().filter_map(insertion).collect()
    }

    fn installed_traces(&self) -> &Traces {
        self.installed_traces.get_or_init(|| {
            let mut all = Traces::default();
            let installed = self
                .files
                .iter()
                .filter(|(id, _)| matches!(id, FileId::Installed(_)));
            for survey in installed.flat_map(|(_, secrets)| secrets.named()) {
                all.add_all(&survey.traces);
            }
            all
        })
    }
}

impl Censor<'_> {
    /// Replaces a text that would show a value.
    pub fn withhold(&self, text: &mut String) {
        if !self.allows(text) {
            *text = WITHHELD.to_owned();
        }
    }

    fn allows(&self, text: &str) -> bool {
        let Some(installed_traces) = self.installed_traces else {
            return true;
        };
        // A value is often the same as a name or a key, which is no secret.
        let is_name = |piece: &str| self.surveys.iter().any(|it| it.names.contains(piece));
        let pieces = text
            .split('`')
            .map(|piece| if is_name(piece) { "" } else { piece });
        let rest = pieces.collect::<Vec<_>>().join("`");
        let own_traces = self.surveys.iter().map(|survey| &survey.traces);
        !own_traces
            .chain([installed_traces])
            .any(|traces| traces.appear_in(&rest))
    }
}

#[cfg(test)]
mod tests {
    use kubefit_model::{LIMIT_EXCEEDED, quoted};

    use super::*;

    const NEW: &str = "apiVersion: v1\nkind: Secret\nmetadata: {name: postgres}\n\
        stringData:\n  user: postgres\n  pin: 0x1F4\n  password: \"new`pass\\tword\"\n  \
        config: |\n    [db]\n    url = db://me:t0kenT0ken@db\n\
        ---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: other}\n";
    /// The value is `old-password`.
    const OLD: &str = "apiVersion: v1\nkind: Secret\nmetadata: {name: postgres}\ndata: {password: b2xkLXBhc3N3b3Jk}\n";

    /// Whether a rule that says this at some place gets it through, as a message, a help, a label or a title.
    fn passes(place: &str, text: &str) -> bool {
        let files = [File::new("new.yaml", NEW), File::new("old.yaml", OLD)];
        let guard = Guard::new(&files[..1], &files[1..]);
        let start = NEW.find(place).unwrap();
        let place = Place {
            file: FileId::Input(0),
            span: Span::new(start, start + place.len()),
        };
        let mut finding = Finding::new(&LIMIT_EXCEEDED, place, text);
        finding
            .help(text)
            .related(place, text)
            .fix(text, Some(Vec::new()));
        guard.clean(&mut finding);
        let texts = [
            finding.message,
            finding.help.unwrap_or_default(),
            finding.related.remove(0).1,
            finding.repair.unwrap().title,
        ];
        let kept = texts.iter().filter(|kept| *kept == text).count();
        assert!(kept == 0 || kept == texts.len(), "{texts:?}");
        kept > 0
    }

    #[test]
    fn no_rule_can_quote_a_new_or_an_old_value() {
        for value in [
            "new`pass\tword",
            "0x1F4",
            "500",
            "t0kenT0ken",
            "url = db://me:t0kenT0ken@db",
            "b2xkLXBhc3N3b3Jk",
            "old-password",
            "cG9zdGdyZXM=",
        ] {
            assert!(
                !passes("kind", &format!("it was {}", quoted(value))),
                "{value}"
            );
        }
        assert!(!passes("password", "the policy refuses old-password"));
    }

    #[test]
    fn names_keys_and_other_objects_keep_their_messages() {
        assert!(passes(
            "password",
            "`password` of Secret `postgres` takes 1500 bytes"
        ));
        assert!(passes("other", "`500` is too many"));
    }
}
