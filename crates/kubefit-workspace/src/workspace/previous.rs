//! Finds, for each bundle, the same bundle as it was last applied.

use foldhash::HashMap;
use kubefit::File;

use super::{Draft, Previous, Workspace};
use crate::exploring::repository_of;
use crate::files::STANDARD_INPUT;
use crate::history::Commit;
use crate::{Completeness, Failure, KnownAs, Step};

impl Workspace<'_> {
    pub(super) fn add_previous(
        &self,
        drafts: &mut [Draft],
        paths: &[String],
        warnings: &mut Vec<String>,
        on_progress: &dyn Fn(Step),
    ) -> Result<(), Failure> {
        match &self.overrides.previous {
            None => Ok(()),
            Some(Previous::Paths(earlier)) => {
                self.add_from_paths(drafts, paths, earlier, warnings, on_progress)
            }
            Some(Previous::Commit(revision)) => {
                self.add_from_commit(drafts, paths, revision, warnings, on_progress)
            }
        }
    }

    fn add_from_commit(
        &self,
        drafts: &mut [Draft],
        paths: &[String],
        revision: &str,
        warnings: &mut Vec<String>,
        on_progress: &dyn Fn(Step),
    ) -> Result<(), Failure> {
        if paths.iter().any(|path| path == STANDARD_INPUT) {
            return Err(Failure::new(
                "standard input has no history: give its earlier text with `--previous`",
            ));
        }
        let paths_from_root: Vec<_> = paths.iter().map(|path| self.real(path)).collect();
        let mut roots = paths_from_root
            .iter()
            .map(|path| repository_of(self.host, path));
        let first = roots
            .next()
            .flatten()
            .filter(|first| roots.all(|root| root == Some(first)));
        let root = first.ok_or_else(|| {
            Failure::new("`--since` needs paths that all lie in one git repository")
        })?;
        let commit = Commit::read(self.host, root, revision, &self.working_folder)?;
        let past = Workspace {
            host: &commit,
            working_folder: self.working_folder.clone(),
            overrides: self.overrides.clone(),
            renderer: self.renderer.on(&commit),
            installed: self.installed.clone(),
        };
        let existed =
            |path: &&String| self.overrides.containing || commit.has_files_at(&self.real(path));
        let paths: Vec<_> = paths.iter().filter(existed).cloned().collect();
        let failure = |Failure(message)| Failure(format!("at `{revision}`: {message}"));
        let (earlier, _) = past
            .drafts(&paths, &mut Vec::new(), on_progress)
            .map_err(failure)?;
        let earlier: HashMap<_, _> = earlier.iter().map(|it| (&it.name, it)).collect();
        for draft in drafts {
            if let Some(earlier) = earlier.get(&draft.name) {
                draft.follow(earlier, &format!("{revision}:"), warnings);
            }
        }
        Ok(())
    }

    fn add_from_paths(
        &self,
        drafts: &mut [Draft],
        paths: &[String],
        earlier_paths: &[String],
        warnings: &mut Vec<String>,
        on_progress: &dyn Fn(Step),
    ) -> Result<(), Failure> {
        let (explored, plain): (Vec<_>, Vec<_>) = earlier_paths
            .iter()
            .cloned()
            .partition(|path| self.explores(path));
        let mut earlier = self.explore(&explored, on_progress)?;
        if !plain.is_empty() {
            let mut draft = Draft::new(String::new(), KnownAs::Given, None);
            for path in &plain {
                let given = self.read_all(path)?;
                draft.files.extend(given.files);
                warnings.extend(given.warnings);
            }
            earlier.push(draft);
        }
        let is_bundle = |draft: &Draft| draft.known_as != KnownAs::Unused;
        earlier.retain(is_bundle);
        let mut drafts: Vec<_> = drafts.iter_mut().filter(|draft| is_bundle(draft)).collect();
        let is_one_pair = drafts.len() == 1 && earlier.len() == 1;
        let mut has_pair = false;
        let key = |draft: &Draft, folders| match draft.known_as {
            _ if is_one_pair => None,
            KnownAs::Given => None,
            known_as => Some((known_as as u8, self.name_within(&draft.name, folders))),
        };
        // Of two with one key, the first counts.
        let earlier: HashMap<_, _> = earlier
            .iter()
            .rev()
            .map(|it| (key(it, earlier_paths), it))
            .collect();
        for draft in &mut drafts {
            if let Some(earlier) = earlier.get(&key(draft, paths)) {
                draft.follow(
                    earlier,
                    if earlier.rendering.is_some() {
                        "previous:"
                    } else {
                        ""
                    },
                    warnings,
                );
                has_pair = true;
            }
        }
        if has_pair {
            return Ok(());
        }
        Err(Failure::new(
            "no bundle of `--previous` matches one to check: give one bundle on each side, or two folders with the same layout",
        ))
    }

    /// A bundle's name without the folder that it was found in.
    fn name_within(&self, name: &str, folders: &[String]) -> String {
        let folders: Vec<_> = folders
            .iter()
            .map(|folder| self.name(&self.real(folder)))
            .collect();
        let shorten = |word: &str| match folders.iter().find_map(|folder| {
            word.strip_prefix(folder.as_str())
                .filter(|_| folder != "." || word == ".")
        }) {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => {
                rest.trim_start_matches('/').to_owned()
            }
            _ => word.to_owned(),
        };
        name.split(' ').map(shorten).collect::<Vec<_>>().join(" ")
    }
}

impl Draft {
    /// `prefix` sets the earlier files' names apart from today's.
    fn follow(&mut self, earlier: &Self, prefix: &str, warnings: &mut Vec<String>) {
        if self.completeness == Completeness::Unrendered {
            return;
        }
        if earlier.completeness == Completeness::Unrendered {
            let name = &self.name;
            return warnings.push(format!(
                "`{name}` cannot be rendered as it was before, so it was checked as a first install"
            ));
        }
        let rename = |file: &File| File {
            name: format!("{prefix}{}", file.name),
            ..file.clone()
        };
        self.previous = earlier.files.iter().map(rename).collect();
    }
}
