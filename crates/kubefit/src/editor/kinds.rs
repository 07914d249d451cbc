//! Completes `apiVersion` and `kind`.

use kubefit_model::Object;
use kubefit_server::{Definition, SchemaName, SchemaView};
use kubefit_yaml::{Caret, Span};

use super::completion::Completer;
use super::probe::typed;
use super::skeleton::{scalar, skeleton};
use super::spot::{Spot, fits, objects_in};

/// Only a schema's text tells how its kind is spelt. Of a larger catalogue, just the group that is named is read.
const MOST_SCHEMAS_READ: usize = 100;

/// A kind in one version.
struct Served<'a> {
    api_version: String,
    kind: &'a str,
    /// No other version that the release serves takes its place.
    is_preferred: bool,
}

impl<'a> Completer<'a> {
    pub(super) fn offer_api_versions(&mut self, object: &'a Object) {
        let mut served = self.served(object);
        served.retain(|it| {
            object.kind().is_empty() || (it.kind == object.kind() && self.has_room(it, object))
        });
        for is_preferred in [true, false] {
            for it in served.iter().filter(|it| it.is_preferred == is_preferred) {
                self.offer_value(&it.api_version.as_str().into(), None);
            }
        }
    }

    /// Each brings along what else its object lacks. `key` is the text that has to go before the kind.
    pub(super) fn offer_kinds(&mut self, object: &'a Object, key: &str) {
        let (root, layout) = (object.root(), self.layout);
        let written = root.entry("apiVersion");
        let all = self.served(object);
        for served in &all {
            let is_named = |it: &Served<'_>| it.api_version == object.api_version();
            let is_other = !is_named(served);
            let has_named_version = || all.iter().any(|it| it.kind == served.kind && is_named(it));
            if (is_other && (!served.is_preferred || has_named_version()))
                || !self.has_room(served, object)
            {
                continue;
            }
            let detail = Some(served.api_version.clone());
            if !self.can_add_lines {
                if !is_other || written.is_none() {
                    self.offer_value(&served.kind.into(), detail);
                }
                continue;
            }
            let column = if key.is_empty() {
                self.column_of_key()
            } else {
                self.column
            };
            let version_line = format!("apiVersion: {}", scalar(&served.api_version));
            let mut lines = vec![format!("{key}{}", scalar(served.kind))];
            if written.is_none() {
                lines.insert(usize::from(key.is_empty()), version_line.clone());
            }
            if let Some(new) =
                objects_in(&typed(&served.api_version, served.kind).to_string()).first()
            {
                let fields = skeleton(&Spot::root(self.setting, new));
                for (name, value) in fields.as_object().into_iter().flatten() {
                    if root.get(name).is_none() && !matches!(name.as_str(), "apiVersion" | "kind") {
                        lines.push(layout.entry(name, value, column));
                    }
                }
            }
            let also = written.filter(|_| is_other).map(|entry| {
                let (key, value) = (entry.key.span().range(), entry.value.span().range());
                let span = self
                    .caret
                    .original(Span::new(key.start, value.end.max(key.end + 1)));
                (self.positions.range(span), version_line)
            });
            self.offer(served.kind, lines.join(&layout.new_line(column)), detail)
                .also = also;
        }
    }

    fn served(&self, object: &'a Object) -> Vec<Served<'a>> {
        let target = self.setting.target;
        let mut all = Vec::new();
        for kind in kubefit_api::kinds()
            .iter()
            .filter(|kind| target.serves(kind))
        {
            let is_replaced = || kind.replacements().iter().any(|new| target.serves(new));
            all.push(Served {
                api_version: kind.api_version(),
                kind: kind.name,
                // Events have a newer group, which only controllers write to.
                is_preferred: kind.group.is_empty() || !is_replaced(),
            });
        }
        let mut add = |api_version: String, kind, is_preferred| {
            if !all
                .iter()
                .any(|it| it.kind == kind && it.api_version == api_version)
            {
                all.push(Served {
                    api_version,
                    kind,
                    is_preferred,
                });
            }
        };
        for crd in self
            .objects
            .iter()
            .chain(self.installed)
            .filter_map(Definition::of)
        {
            let versions = crd.served_versions();
            let stored = crd.storage_version().filter(|it| versions.contains(it));
            for version in versions {
                add(
                    format!("{}/{version}", crd.group()),
                    crd.kind(),
                    stored.is_none_or(|it| it == version),
                );
            }
        }
        if let Some(schemas) = self.setting.definitions.schema_files {
            let is_named = |name: &SchemaName| name.kind().eq_ignore_ascii_case(object.kind());
            let are_few = schemas.files().len() <= MOST_SCHEMAS_READ;
            for (name, spelling) in
                schemas.kinds(&|it| are_few || is_named(it) || it.group() == object.group())
            {
                if let Some(kind) = spelling.or(is_named(name).then(|| object.kind())) {
                    add(format!("{}/{}", name.group(), name.version()), kind, true);
                }
            }
        }
        for (api_version, kind) in self.elsewhere.kinds {
            add(api_version.clone(), kind, true);
        }
        all
    }

    /// Whether a kind has all the fields that the object is written with.
    fn has_room(&self, served: &Served<'_>, object: &'a Object) -> bool {
        let mut body = (object.root().entries()).filter(|entry| {
            !matches!(entry.name, "apiVersion" | "kind" | "metadata" | Caret::MARK)
        });
        if body.clone().next().is_none() {
            return true;
        }
        let Some(new) = objects_in(&typed(&served.api_version, served.kind).to_string()).pop()
        else {
            return false;
        };
        let view = SchemaView::of(&new, self.setting.target, self.setting.definitions);
        if view.fields().is_empty() {
            // Without its schema, only what is written already speaks for it.
            return served.api_version == object.api_version() || served.kind == object.kind();
        }
        body.all(|entry| {
            view.field(entry.name)
                .map_or(view.takes_any_key(), |it| fits(entry.value, it))
        })
    }
}
