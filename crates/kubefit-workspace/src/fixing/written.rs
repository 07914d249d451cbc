//! Gives manifests to the engine's `fix` as they are written.

use std::collections::{BTreeMap, BTreeSet};

use kubefit::{File, FixContext, FixOptions, Kustomizations, Role};
use kubefit_model::parallel;

use super::wishes::Wish;
use super::{Attempt, Fixer, is_skipped};
use crate::placing::{is_kustomization, is_manifest};
use crate::rendering::{Build, Rendering};
use crate::{Bundle, fix_context};

impl Fixer<'_> {
    pub(super) fn fix_as_written(&mut self) {
        let wishes = parallel::map(self.bundles, |owner, bundle| self.wishes_of(owner, bundle));
        let mut known = BTreeMap::<_, Vec<_>>::new();
        // Bundles with the same options want the same of a resource that they share.
        let is_new = |wish: &Wish<()>| {
            let options = &self.bundles[wish.owner].options;
            let earlier = known.entry(wish.files.clone()).or_default();
            let is_new = !earlier.contains(&options);
            earlier.extend(is_new.then_some(options));
            is_new
        };
        let wanted =
            (wishes.into_iter().flatten()).filter(|it| self.only.is_among(it.files.iter()));
        let wishes: Vec<_> = wanted.filter(is_new).collect();
        if wishes.is_empty() {
            return;
        }
        // Finding the context takes a walk through the repository, so one serves all attempts.
        let files = self.files_for(&wishes);
        let mut context = fix_context(self.workspace.host(), &files);
        context.files.extend(files);
        self.grant(wishes, |fixer, wishes| {
            let mut attempt = Attempt::default();
            for own in wishes.chunk_by(|a, b| a.owner == b.owner) {
                fixer.add_fixes(&mut attempt, own, &context);
            }
            attempt
        });
    }

    fn wishes_of(&self, owner: usize, bundle: &Bundle) -> Vec<Wish<()>> {
        let wish = |files| Wish {
            owner,
            files,
            detail: (),
        };
        if !self.only.is_in(bundle) {
            return Vec::new();
        }
        if let Some(rendering) = &bundle.rendering {
            let resources = self.faulty_resources(bundle, rendering).into_iter();
            return resources.map(|name| wish(vec![name])).collect();
        }
        let files = [&bundle.files[..], &bundle.patches].concat();
        let findings = bundle.checker.check(&files).diagnostics;
        let names = || files.iter().map(|file| file.name.clone()).collect();
        Vec::from_iter((findings.iter().any(|it| it.fix.is_some())).then(|| wish(names())))
    }

    /// The resource files whose objects `fix` would change in the output.
    fn faulty_resources(&self, bundle: &Bundle, rendering: &Rendering) -> BTreeSet<String> {
        let fixed = bundle.checker.fix(&rendering.documents, self.allow_unsafe);
        let pairs = rendering.documents.iter().zip(&fixed.files);
        let changed = pairs
            .zip(&rendering.origins)
            .filter(|((old, new), _)| old.text != new.text);
        let is_chart = matches!(rendering.recipe.build, Build::Helm(_));
        let is_resource = |name: &String| {
            let source = rendering.source(name);
            source.is_some_and(|file| is_manifest(file, is_chart))
        };
        let names = changed.filter_map(|(_, origin)| origin.clone());
        names.filter(is_resource).collect()
    }

    /// A migration has to change the patches of every overlay that is built on a resource, so those go along.
    fn files_for(&self, wishes: &[Wish<()>]) -> Vec<File> {
        let (mut files, mut resources) = (Vec::new(), BTreeSet::new());
        for wish in wishes {
            match &self.bundles[wish.owner] {
                bundle if bundle.rendering.is_none() => {
                    files.extend(bundle.files.iter().chain(&bundle.patches));
                }
                _ => resources.extend(wish.files.iter().map(String::as_str)),
            }
        }
        let mut sources = BTreeMap::new();
        for (_, rendering) in self.renderings_of(|name| resources.contains(name)) {
            let uses = Kustomizations::new(&rendering.sources, &BTreeMap::new());
            for (number, file) in rendering.sources.iter().enumerate() {
                let is_patch = uses.use_of(number).is_some_and(|it| it.role == Role::Patch);
                if is_patch || is_kustomization(&file.name) || resources.contains(&*file.name) {
                    sources.insert(&file.name, file);
                }
            }
        }
        let mut known = BTreeSet::new();
        let all = files.into_iter().chain(sources.into_values());
        all.filter(|file| known.insert(&file.name))
            .cloned()
            .collect()
    }

    /// The wishes are those of one bundle. `everything` has their files too.
    fn add_fixes(&self, attempt: &mut Attempt, wishes: &[Wish<()>], everything: &FixContext) {
        let current = |file: &File| attempt.changes.of(self.changes.of(file)).clone();
        let mut files: Vec<_> = self.files_for(wishes).iter().map(current).collect();
        files.retain(|file| !is_skipped(self.workspace, &file.name));
        let names: BTreeSet<_> = files.iter().map(|file| &file.name).collect();
        let others = everything.files.iter();
        let others = others.filter(|file| !names.contains(&file.name));
        let options = FixOptions {
            allow_unsafe: self.allow_unsafe,
            only: self.only.for_engine(),
            context: FixContext {
                files: others.map(current).collect(),
                real_paths: everything.real_paths.clone(),
            },
        };
        let owner = wishes[0].owner;
        let fixed = self.bundles[owner].checker.fix_with(&files, &options);
        for (old, new) in files.into_iter().zip(fixed.files) {
            if old.text != new.text {
                attempt.changes.add(old, new);
                attempt.owners.push(owner);
            }
        }
        attempt.applied.extend(fixed.applied);
        let left = fixed.diagnostics.into_iter();
        attempt.declined.extend(left.filter(|it| it.fix.is_none()));
    }
}
