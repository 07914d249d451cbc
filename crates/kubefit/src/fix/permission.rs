//! Which repairs the caller wants made.

use kubefit_api::Kind;
use kubefit_model::{Finding, Migration, Place, Repair};

use super::draft::Draft;
use super::options::{FindingRef, FixOptions};

#[derive(Clone)]
pub(super) struct Permission {
    wanted: Wanted,
    /// The versions that objects have been moved from.
    left_versions: Vec<&'static Kind>,
}

#[derive(Clone, Copy)]
enum Wanted {
    Safe,
    All,
    /// That of the finding with this rule and place.
    One(&'static str, Place),
    /// Only the references that follow a migration.
    Followers,
}

impl Permission {
    pub fn new(options: &FixOptions, draft: &Draft) -> Self {
        let wanted = match &options.only {
            Some(only) => find(only, draft).map_or(Wanted::Followers, |finding| {
                Wanted::One(finding.rule.name, finding.place)
            }),
            None if options.allow_unsafe => Wanted::All,
            None => Wanted::Safe,
        };
        Self {
            wanted,
            left_versions: Vec::new(),
        }
    }

    /// The finding's repair, if it is wanted.
    pub fn repair_of<'a>(&self, draft: &Draft, finding: &'a Finding) -> Option<&'a Repair> {
        let repair = finding.repair.as_ref()?;
        let is_wanted = match self.wanted {
            Wanted::Safe => self.is_safe(finding),
            Wanted::All => true,
            Wanted::One(rule, place) => (finding.rule.name, finding.place) == (rule, place),
            Wanted::Followers => self.follows_migration(finding),
        };
        let edits_input = repair
            .edits
            .iter()
            .all(|(place, _)| draft.file_of(*place).is_some());
        (is_wanted && edits_input && !repair.edits.is_empty()).then_some(repair)
    }

    /// Changing a reference may be a guess by itself. After a migration, it is what keeps things as they were.
    pub fn is_safe(&self, finding: &Finding) -> bool {
        finding.repair.as_ref().is_some_and(|repair| repair.safe) || self.follows_migration(finding)
    }

    fn follows_migration(&self, finding: &Finding) -> bool {
        matches!(finding.migration, Some(Migration::Follow(kind)) if self.left_versions.contains(&kind))
    }

    /// What is wanted once the repairs of these findings are made.
    pub fn after(&self, draft: &Draft, repaired: &[&Finding]) -> Self {
        let mut next = self.clone();
        if let Wanted::One(..) = self.wanted {
            next.wanted = Wanted::Followers;
        }
        for finding in repaired {
            if let (Some(Migration::To(_)), Some(object)) = (finding.migration, finding.object)
                && let Some(kind) = draft.bundle.objects[object].built_in
                && !next.left_versions.contains(&kind)
            {
                next.left_versions.push(kind);
            }
        }
        next
    }
}

fn find<'a>(only: &FindingRef, draft: &'a Draft) -> Option<&'a Finding> {
    let text = &draft.files.iter().find(|file| file.name == only.file)?.text;
    let mut units = 0;
    let before = text.chars().take_while(|character| {
        units += character.len_utf16();
        units <= only.offset as usize
    });
    let start: usize = before.map(char::len_utf8).sum();
    draft.findings.iter().find(|finding| {
        finding.rule.name == only.rule
            && finding.place.span.range().start == start
            && draft
                .file_of(finding.place)
                .is_some_and(|file| file.name == only.file)
    })
}
