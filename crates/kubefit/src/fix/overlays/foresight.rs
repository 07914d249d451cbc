//! Tells whether a patch does the same to an object before and after its migration.
//!
//! It does if patching and then migrating gives the same object as migrating and then patching. That holds for every
//! kind, with no list of the fields that each migration reads or writes.

use std::sync::Arc;

use kubefit_api::Kind;
use kubefit_model::{Object, Target, quoted};
use kubefit_yaml::Latest;
use serde_json::Value as Json;

use crate::kustomize::{Effect, to_json};
use crate::migration::{self, Obstacle};

pub(super) struct Foresight<'a> {
    object: &'a Object,
    from: &'static Kind,
    to: &'static Kind,
    target: &'a Target<'a>,
    plain: Forms,
    /// With all the effects so far, since one may look for what another has added.
    patched: Forms,
}

/// An object before and after the migration.
#[derive(Clone)]
struct Forms {
    old: Json,
    new: Json,
}

impl<'a> Foresight<'a> {
    pub fn new(
        object: &'a Object,
        from: &'static Kind,
        to: &'static Kind,
        target: &'a Target<'a>,
    ) -> Result<Self, Obstacle> {
        let plain = Forms {
            old: to_json(object.root()),
            new: to_json(migration::migrated(object, to, target)?.root()),
        };
        Ok(Self {
            object,
            from,
            to,
            target,
            patched: plain.clone(),
            plain,
        })
    }

    /// What to verify, if the outcome differs. An obstacle, if the effect would no longer work at all.
    /// `new_patch` is its merge patch after the migration, and `source` names its file.
    pub fn compare(
        &mut self,
        effect: &Effect,
        new_patch: Option<&Json>,
        source: &str,
    ) -> Result<Option<String>, Obstacle> {
        if let Effect::Unknown = effect {
            return Ok(Some(format!(
                "check the patch that {source} names, which could not be read"
            )));
        }
        let mut alone = self.plain.clone();
        for forms in [&mut alone, &mut self.patched] {
            if effect.apply(&mut forms.old, self.from, None)
                > effect.apply(&mut forms.new, self.to, new_patch)
            {
                return Err(format!(
                    "{source} relies on a field that is not the same in `{}`",
                    self.to.api_version()
                ));
            }
        }
        let unforeseeable = || format!("what {source} makes of it cannot be migrated");
        let [patched, actual] = [&alone.old, &alone.new].map(|json| self.object_of(json));
        let (patched, actual) = patched.zip(actual).ok_or_else(unforeseeable)?;
        let expected = match patched.built_in {
            // The overlay has changed the version already.
            Some(kind) if kind == self.to => patched,
            _ => {
                migration::migrated(&patched, self.to, self.target).map_err(|_| unforeseeable())?
            }
        };
        let Some(path) = first_difference(&to_json(expected.root()), &to_json(actual.root()))
        else {
            return Ok(None);
        };
        let [before, after] = [&expected, &actual].map(|it| migration::errors_of(it, self.target));
        let is_patch = matches!(effect, Effect::Merge(_) | Effect::Operations(_));
        match after.get(before.len()).filter(|_| is_patch) {
            Some(error) => Err(format!("with the patch in {source}, {}", error.message)),
            None => Ok(Some(format!(
                "check what {source} makes of {}",
                quoted(&path.join("."))
            ))),
        }
    }

    /// What to verify about an effect that has passed the object over so far.
    pub fn begin_to_apply(&self, effect: &Effect, source: &str) -> Option<String> {
        let mut changed = self.plain.new.clone();
        effect.apply(&mut changed, self.to, None);
        let is_idle = matches!(effect, Effect::Fields(_)) && changed == self.plain.new;
        (!is_idle).then(|| format!("check that {source} is meant to select it from now on"))
    }

    fn object_of(&self, json: &Json) -> Option<Object> {
        let document = kubefit_yaml::read(&json.to_string().into(), &Latest)
            .into_iter()
            .next()?;
        let tree = Arc::new(document.tree.ok()?);
        let root = tree.root().id();
        Some(Object::new(self.object.file, document.span, tree, root))
    }
}

/// The keys down to the first place where two values differ. A null is as good as no entry.
fn first_difference(ours: &Json, theirs: &Json) -> Option<Vec<String>> {
    match (ours, theirs) {
        (Json::Object(a), Json::Object(b)) => a
            .keys()
            .chain(b.keys().filter(|key| !a.contains_key(*key)))
            .find_map(|key| {
                let below = first_difference(&ours[key], &theirs[key])?;
                Some([vec![key.clone()], below].concat())
            }),
        (Json::Array(a), Json::Array(b)) if a.len() == b.len() => {
            a.iter().zip(b).find_map(|(a, b)| first_difference(a, b))
        }
        _ => (ours != theirs).then(Vec::new),
    }
}
