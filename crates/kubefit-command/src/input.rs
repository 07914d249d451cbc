//! The way from a subcommand's words to bundles, and from their results to one report.

use kubefit::{File, Printer};
use kubefit_workspace::{
    Bundle, Completeness, Failure, Overrides, STANDARD_INPUT, Saved, Stream, Workspace,
};

use crate::Context;
use crate::arguments::{Manifests, Release};
use crate::progress::Progress;

/// What a subcommand that takes manifests starts from.
pub(crate) struct Input<'a> {
    pub workspace: Workspace<'a>,
    /// There is at least one.
    pub bundles: Vec<Bundle>,
    /// The files of each bundle in turn.
    pub files: Vec<File>,
    /// Whether standard input is among the files.
    pub is_piped: bool,
    /// Its bytes, unless there were too many.
    pub piped: Option<Saved>,
    installed: Vec<File>,
    context: &'a Context<'a>,
}

impl<'a> Input<'a> {
    pub fn read(
        context: &'a Context<'a>,
        manifests: &Manifests,
        release: Option<&Release>,
    ) -> Result<Self, Failure> {
        Self::read_paths(context, &manifests.paths, manifests.overrides(release)?)
    }

    pub fn read_paths(
        context: &'a Context<'a>,
        paths: &[String],
        overrides: Overrides,
    ) -> Result<Self, Failure> {
        let mut paths = paths.to_vec();
        if paths.is_empty() {
            if context.host.is_terminal(Stream::Input) {
                return Err(Failure::new(
                    "no manifests given: name files or folders, or pipe manifests in",
                ));
            }
            paths.push(STANDARD_INPUT.to_owned());
        }
        let workspace = Workspace::new(context.host, overrides)?;
        let progress = Progress::new(context);
        let read = workspace.read(&paths, &|step| progress.step(step))?;
        progress.clear();
        Ok(Self {
            is_piped: paths.iter().any(|path| path == STANDARD_INPUT),
            ..Self::of(context, workspace, read)?
        })
    }

    /// What the cluster of the overrides has been given.
    pub fn read_deployed(context: &'a Context<'a>, overrides: Overrides) -> Result<Self, Failure> {
        let workspace = Workspace::new(context.host, overrides)?;
        let read = workspace.read_deployed()?;
        Self::of(context, workspace, read)
    }

    fn of(
        context: &'a Context<'a>,
        workspace: Workspace<'a>,
        read: kubefit_workspace::Input,
    ) -> Result<Self, Failure> {
        let kubefit_workspace::Input {
            bundles,
            piped,
            schemas,
            warnings,
        } = read;
        context.warn(&warnings)?;
        Ok(Self {
            workspace,
            files: bundles
                .iter()
                .flat_map(|bundle| bundle.files.clone())
                .collect(),
            installed: bundles
                .iter()
                .flat_map(|bundle| bundle.installed.clone())
                .chain(schemas)
                .collect(),
            bundles,
            is_piped: false,
            piped,
            context,
        })
    }

    /// Runs the long part of a subcommand on each bundle, and merges the results. Meanwhile a terminal shows the
    /// activity, such as "Checking".
    pub fn work<T>(
        &self,
        activity: &str,
        work: impl Fn(&Bundle) -> T,
        merge: impl Fn(T, T) -> T,
    ) -> T {
        self.showing(activity, || {
            self.bundles
                .iter()
                .map(work)
                .reduce(merge)
                .expect("there is a bundle")
        })
    }

    pub fn showing<T>(&self, activity: &str, work: impl FnOnce() -> T) -> T {
        let progress = Progress::new(self.context);
        progress.working(activity, &self.files);
        work()
    }

    /// A warning on the bundles that are not whole, for an answer that has no place for notes.
    pub fn gaps(&self) -> Vec<String> {
        let incomplete = self
            .bundles
            .iter()
            .filter(|bundle| bundle.completeness != Completeness::Whole);
        let count = Some(incomplete.count()).filter(|count| *count > 0);
        let warning = |count| {
            format!(
                "{count} of the bundles could not be rendered in full: `kubefit bundles` says why"
            )
        };
        count.map(warning).into_iter().collect()
    }

    pub fn printer(&self, stream: Stream) -> Printer<'_> {
        Printer {
            input: &self.files,
            installed: &self.installed,
            color: self.context.uses_color(stream),
        }
    }
}

/// Adds a bundle's release to those that a report names, such as `1.30, 1.34`.
pub(crate) fn add_release(releases: &mut String, release: &str) {
    if !releases.split(", ").any(|named| named == release) {
        *releases = format!("{releases}, {release}");
    }
}
