//! How a bundle is made from its sources. Every path is a name from the working folder.

use kubefit_api::Release;
use serde_json::{Map, Value};

use super::Variables;
use crate::Location;

#[derive(Clone)]
pub struct Recipe {
    /// The bundle's name, after which its documents are called `NAME#1` and so on.
    pub name: String,
    pub build: Build,
    /// What Flux substitutes afterwards.
    pub variables: Option<Variables>,
    /// The Flux or Argo CD object that holds the edits, the inline values and the variables.
    pub declared_in: Option<Location>,
    pub(crate) boundary: Boundary,
}

#[derive(Clone, Hash)]
pub enum Build {
    /// A folder with no kustomization gets one that names all of its manifests, as in Flux.
    Kustomize {
        folder: String,
        /// Fields for the top kustomization. Lists and maps add to its own.
        edits: Map<String, Value>,
    },
    Helm(Chart),
}

#[derive(Clone, Hash)]
pub struct Chart {
    pub chart: String,
    pub values_files: Vec<String>,
    /// These go over the files. Null if there are none.
    pub values: Value,
    /// Whole arguments, such as `--set=a=b`, which go over all else.
    pub parameters: Vec<String>,
    pub release_name: String,
    pub namespace: Option<String>,
    pub includes_crds: bool,
    /// Whether these are all the values that it is installed with, so that a missing one is a fault.
    pub has_all_values: bool,
    pub kubernetes: Release,
    /// The off-by-default group/versions that the cluster serves.
    pub apis: Vec<String>,
    /// The on-by-default ones that it does not.
    pub unserved_apis: Vec<String>,
    /// What its CRDs and aggregated APIs add, as Helm writes them.
    pub added_apis: Vec<String>,
}

/// The folder beyond which a repository may not make kubefit read.
#[derive(Clone)]
pub(crate) struct Boundary {
    /// Absolute, with links followed.
    pub folder: String,
    /// Without git nothing tells where a project ends, so a base or a chart may lie outside.
    pub is_repository: bool,
}

impl Recipe {
    /// The folder of the top kustomization, or of the chart.
    pub fn entry(&self) -> &str {
        match &self.build {
            Build::Kustomize { folder, .. } => folder,
            Build::Helm(chart) => &chart.chart,
        }
    }
}

impl Build {
    pub(crate) fn kustomize(folder: String) -> Self {
        Self::Kustomize {
            folder,
            edits: Map::new(),
        }
    }
}

impl Chart {
    /// With its default values.
    pub(crate) fn new(chart: String) -> Self {
        Self {
            chart,
            values_files: Vec::new(),
            values: Value::Null,
            parameters: Vec::new(),
            release_name: "release".to_owned(),
            namespace: None,
            includes_crds: true,
            has_all_values: false,
            kubernetes: Release::NEWEST,
            apis: Vec::new(),
            unserved_apis: Vec::new(),
            added_apis: Vec::new(),
        }
    }
}
