//! Makes one repair of a migration, of the patches and targets that name the object, and of the other objects that
//! those name in turn.

use std::collections::{BTreeMap, BTreeSet};

use kubefit_api::Kind;
use kubefit_model::{FileId, Finding, InsertAll, Migration, Object, Place, Repair, Sort, quoted};
use kubefit_yaml::{Edit, Editor};
use serde_json::Value as Json;

use super::foresight::Foresight;
use super::{Scene, index_of};
use crate::kustomize::{Excerpt, Mention, to_json};
use crate::migration::{self, Obstacle};

/// Where each object is to move, and the repair that moves it alone. By its index.
type Moves = BTreeMap<usize, (&'static Kind, Repair)>;

pub(super) fn join_migrations(scene: &Scene<'_>, findings: &mut [Finding]) {
    let move_of = |finding: &Finding| match (finding.migration, finding.object, &finding.repair) {
        (Some(Migration::To(kind)), Some(object), Some(_)) => Some((object, kind)),
        _ => None,
    };
    let is_mentioned = |index: usize| {
        let object = &scene.objects[index];
        index_of(object.file)
            .is_some_and(|file| scene.kustomizations.naming(file, object).next().is_some())
    };
    let moves: Moves = findings
        .iter()
        .filter_map(|finding| {
            let (object, kind) = move_of(finding).filter(|(object, _)| is_mentioned(*object))?;
            Some((object, (kind, finding.repair.clone()?)))
        })
        .insert_all();
    for finding in findings {
        let Some((object, to)) = move_of(finding).filter(|(object, _)| moves.contains_key(object))
        else {
            continue;
        };
        match Joint::new(scene, &moves, object, to).complete() {
            Ok(repair) => finding.repair = Some(repair),
            Err(obstacle) => _ = finding.no_fix(&obstacle),
        }
    }
}

struct Joint<'a> {
    scene: &'a Scene<'a>,
    moves: &'a Moves,
    to: &'static Kind,
    /// The objects that have to move together. The first is the finding's own.
    members: Vec<usize>,
    /// The edits of kustomizations and patches.
    edits: BTreeSet<(Place, String)>,
    /// The strings that hold an edited patch.
    strings: Vec<Place>,
    guesses: Vec<String>,
}

impl<'a> Joint<'a> {
    fn new(scene: &'a Scene<'a>, moves: &'a Moves, object: usize, to: &'static Kind) -> Self {
        Self {
            scene,
            moves,
            to,
            members: vec![object],
            edits: BTreeSet::new(),
            strings: Vec::new(),
            guesses: Vec::new(),
        }
    }

    fn complete(mut self) -> Result<Repair, Obstacle> {
        let mut done = 0;
        while let Some(&member) = self.members.get(done) {
            self.carry_mentions_along(&self.scene.objects[member])?;
            done += 1;
        }
        Ok(self.into_repair())
    }

    fn carry_mentions_along(&mut self, object: &'a Object) -> Result<(), Obstacle> {
        let (scene, to) = (self.scene, self.to);
        let (Some(file), Some(from)) = (index_of(object.file), object.built_in) else {
            return Ok(());
        };
        let mentions = scene.kustomizations.naming(file, object);
        let mut mentions: Vec<_> = mentions
            .filter(|it| it.selector.takes_kind(from) || it.selector.takes_kind(to))
            .collect();
        if mentions.is_empty() {
            return Ok(());
        }
        // Merge patches bring in the fields that the others then look for.
        mentions.sort_on(|mention| mention.effect.patch().is_none());
        let mut foresight = Foresight::new(object, from, to, &scene.target)?;
        for mention in mentions {
            let name = scene.name_of(mention.file);
            let guess = if mention.selector.takes_kind(from) {
                let patch = self.rewrite(mention, from)?;
                foresight.compare(&mention.effect, patch.as_ref(), &name)?
            } else {
                foresight.begin_to_apply(&mention.effect, &name)
            };
            self.guesses
                .extend(guess.filter(|guess| !self.guesses.contains(guess)));
        }
        Ok(())
    }

    /// Adds the edits that keep a mention working. Returns its merge patch as it will be, if that changes.
    fn rewrite(
        &mut self,
        mention: &'a Mention,
        from: &'static Kind,
    ) -> Result<Option<Json>, Obstacle> {
        let (selector, to) = (&mention.selector, self.to);
        let loses_object = !selector.takes_kind(to);
        if !selector.following(to).takes_kind(to) {
            return Err(format!(
                "{} selects it as a {}",
                self.scene.name_of(mention.file),
                from.name
            ));
        }
        if let Some(target) = selector.written.as_ref().filter(|_| loses_object) {
            let mut editor = Editor::new(target.node());
            selector.follow(&mut editor, target.node(), to);
            self.add(target, editor.finish())?;
        }
        let (mut is_reshaped, mut new_patch) = (false, None);
        if let Some(patch) = mention.effect.patch() {
            let mut editor = migration::convert_patch(patch.node(), from, to);
            new_patch = editor
                .preview(patch.node())
                .map(|tree| to_json(tree.root()));
            is_reshaped = new_patch != Some(to_json(patch.node()));
            // With a target, a patch's own `apiVersion` counts for nothing. It is kept up to date where that is easy.
            let is_needed = is_reshaped || (loses_object && selector.written.is_none());
            let is_alone = self
                .scene
                .kustomizations
                .sharing_text(mention)
                .all(|other| other.selector.written.is_some());
            let old = patch
                .node()
                .get("apiVersion")
                .filter(|it| it.as_str() == Some(&from.api_version()));
            old.inspect(|old| editor.replace(*old, to.api_version()));
            if is_needed {
                self.add(patch, editor.finish())?;
            } else if is_alone && old.is_some() {
                _ = self.add(patch, editor.finish());
            }
        }
        if loses_object || is_reshaped {
            for user in self.scene.kustomizations.sharing_text(mention) {
                self.enlist_objects_of(user, is_reshaped)?;
            }
        }
        Ok(new_patch)
    }

    fn add(&mut self, excerpt: &Excerpt, edits: Option<Vec<Edit>>) -> Result<(), Obstacle> {
        let name = self.scene.name_of(excerpt.file);
        if excerpt.file >= self.scene.input_count {
            return Err(format!(
                "{name} would have to change with it, and is not among the files to fix"
            ));
        }
        let edits = edits.and_then(|edits| excerpt.edits_in_file(edits));
        let edits = edits.ok_or_else(|| {
            format!(
                "{name} would have to change with it, and is written in a way that cannot be edited"
            )
        })?;
        let place = |span| Place {
            file: FileId::Input(excerpt.file),
            span,
        };
        self.edits
            .extend(edits.into_iter().map(|(span, text)| (place(span), text)));
        self.strings.extend(excerpt.string_span().map(place));
        Ok(())
    }

    /// A mention that changes has to select the same objects afterwards, so those that it would lose move too.
    fn enlist_objects_of(
        &mut self,
        mention: &'a Mention,
        is_reshaped: bool,
    ) -> Result<(), Obstacle> {
        let (scene, to) = (self.scene, self.to);
        let name = scene.name_of(
            mention
                .selector
                .written
                .as_ref()
                .map_or(mention.file, |it| it.file),
        );
        if mention.reach.is_open && !mention.selector.has_one_name() {
            return Err(format!(
                "{name} would have to change with it, and may also select objects that are not at hand"
            ));
        }
        let rewritten = mention.selector.following(to);
        let objects = mention
            .reach
            .files
            .iter()
            .flat_map(|file| scene.objects_in(*file));
        for (index, other) in objects.filter(|(_, other)| mention.may_name(other)) {
            let (group, version, kind) = (other.group(), other.version(), other.kind());
            let destination = index
                .and_then(|index| self.moves.get(&index))
                .map(|(kind, _)| *kind);
            let is_selected = mention.selector.takes(group, version, kind);
            let label = format!("{kind} {}", quoted(other.name()));
            if let Some(index) = index.filter(|_| is_selected && destination == Some(to)) {
                self.members
                    .extend((!self.members.contains(&index)).then_some(index));
            } else if is_selected && (is_reshaped || !rewritten.takes(group, version, kind)) {
                return Err(format!(
                    "{name} would have to change with it, and also selects {label}, which does not move along"
                ));
            } else if !is_selected
                && (rewritten.takes(group, version, kind)
                    || destination.is_some_and(|it| rewritten.takes_kind(it)))
            {
                return Err(format!(
                    "{name} would have to change with it, and would then also select {label}"
                ));
            }
        }
        Ok(())
    }

    fn into_repair(self) -> Repair {
        let mut repair = self.moves[&self.members[0]].1.clone();
        for member in &self.members[1..] {
            let (object, (_, own)) = (&self.scene.objects[*member], &self.moves[member]);
            repair.title += &format!(
                "; with it {} {}: {}",
                object.kind(),
                quoted(object.name()),
                own.title
            );
            repair.safe &= own.safe;
            repair.edits.extend_from_slice(&own.edits);
            repair.drops.extend_from_slice(&own.drops);
        }
        let files: BTreeSet<_> = self
            .edits
            .iter()
            .filter_map(|(place, _)| index_of(place.file))
            .insert_all();
        if !files.is_empty() {
            let names: Vec<_> = files.iter().map(|file| self.scene.name_of(*file)).collect();
            repair.title += &format!("; update {} to match", names.join(", "));
        }
        for guess in &self.guesses {
            repair.title += &format!("; {guess}");
            repair.safe = false;
        }
        repair.edits.extend(self.edits);
        repair.drops.extend(self.strings);
        repair
    }
}
