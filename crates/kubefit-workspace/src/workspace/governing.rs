//! Which config file governs each file.

use std::rc::Rc;

use foldhash::HashMap;

use super::{ConfigChoice, Workspace};
use crate::Failure;
use crate::config::Project;
use crate::files::{STANDARD_INPUT, Visitor, read_file, walk};

/// The files that one config file governs, or that none does.
pub(super) struct Group {
    pub project: Option<Rc<Project>>,
    /// One of these may be standard input.
    pub paths: Vec<String>,
}

/// The config files that a walk has met on its way to a folder. The last one governs it, and each may skip paths.
type Scope = Vec<Rc<Project>>;

/// Sorts the files at these paths into groups, in the order of each group's first file.
pub(super) fn group_files(
    workspace: &Workspace<'_>,
    roots: &[String],
    warnings: &mut Vec<String>,
) -> Result<Vec<Group>, Failure> {
    let mut projects = Projects::new(workspace);
    let scopes = projects.scopes_of(roots)?;
    let first_project = match scopes.first() {
        Some(scope) => scope.last().cloned(),
        None => projects.governing(".")?,
    };
    let mut groups: Vec<Group> = Vec::new();
    for (root, scope) in roots.iter().zip(scopes) {
        let files = if root == STANDARD_INPUT {
            vec![(root.clone(), scope)]
        } else {
            let mut found = walk(workspace.host, root, scope, &mut projects)?;
            warnings.append(&mut found.warnings);
            found.files
        };
        for (path, mut scope) in files {
            let project = scope.pop();
            let is_its = |group: &&mut Group| {
                group.project.as_ref().map(Rc::as_ptr) == project.as_ref().map(Rc::as_ptr)
            };
            match groups.iter_mut().rfind(is_its) {
                Some(group) => group.paths.push(path),
                None => groups.push(Group {
                    project,
                    paths: vec![path],
                }),
            }
        }
    }
    // Where every file is skipped, the report still has to name a release.
    if groups.is_empty() {
        groups.push(Group {
            project: first_project,
            paths: Vec::new(),
        });
    }
    Ok(groups)
}

/// The config files that have been read, each once.
pub(crate) struct Projects<'a> {
    workspace: &'a Workspace<'a>,
    by_path: HashMap<String, Rc<Project>>,
}

impl<'a> Projects<'a> {
    pub fn new(workspace: &'a Workspace<'a>) -> Self {
        Self {
            workspace,
            by_path: HashMap::default(),
        }
    }

    pub fn scope_of(&mut self, path: &str) -> Result<Scope, Failure> {
        Ok(self.scopes_of(&[path.to_owned()])?.concat())
    }

    pub fn governing(&mut self, path: &str) -> Result<Option<Rc<Project>>, Failure> {
        Ok(self.scope_of(path)?.pop())
    }

    fn scopes_of(&mut self, roots: &[String]) -> Result<Vec<Scope>, Failure> {
        let workspace = self.workspace;
        let configs = match &workspace.overrides.config {
            ConfigChoice::Nearest => self.nearest(roots),
            ConfigChoice::Given(path) => vec![Some(workspace.absolute(path)); roots.len()],
            ConfigChoice::None => vec![None; roots.len()],
        };
        configs
            .iter()
            .map(|config| config.iter().map(|path| self.read(path)).collect())
            .collect()
    }

    /// A path with no config file above it, such as a chart rendered into /tmp, joins the other paths if they have one
    /// config file between them. Otherwise it takes the working folder's.
    fn nearest(&self, roots: &[String]) -> Vec<Option<String>> {
        let find = |path: &str| Project::find(self.workspace.host, &self.workspace.absolute(path));
        let own: Vec<_> = roots.iter().map(|root| find(root)).collect();
        let mut found = own.iter().flatten();
        let shared = found
            .next()
            .filter(|first| found.all(|other| other == *first));
        let fallback = shared.cloned().or_else(|| find("."));
        own.into_iter()
            .map(|config| config.or_else(|| fallback.clone()))
            .collect()
    }

    /// `path` is absolute.
    fn read(&mut self, path: &str) -> Result<Rc<Project>, Failure> {
        if let Some(project) = self.by_path.get(path) {
            return Ok(project.clone());
        }
        let file = read_file(self.workspace.host, self.workspace.relative(path))?;
        let project =
            Rc::new(Project::parse(path, &file.text).map_err(|error| error.in_file(&file.name))?);
        self.by_path.insert(path.to_owned(), project.clone());
        Ok(project)
    }
}

impl Visitor for Projects<'_> {
    type Scope = Scope;

    fn skips(&self, path: &str, scope: &Scope) -> bool {
        let path = self.workspace.absolute(path);
        if (self.workspace).is_schema(&path, scope.iter().map(Rc::as_ref)) {
            return true;
        }
        match &self.workspace.overrides.skip_paths {
            Some(patterns) => patterns.matches(self.workspace.relative(&path)),
            None => scope.iter().any(|project| project.skips(&path)),
        }
    }

    fn enter(&mut self, folder: &str, mut scope: Scope) -> Result<Scope, Failure> {
        if self.workspace.overrides.config == ConfigChoice::Nearest
            && let Some(path) =
                Project::find_in(self.workspace.host, &self.workspace.absolute(folder))
        {
            scope.push(self.read(&path)?);
        }
        Ok(scope)
    }
}
