//! An order that applies the first time, as stages for kubectl.

mod assumptions;
mod manifest;
mod omissions;
mod script;

use kubefit_apply::{Awaited, Item, Round, arrange};
use kubefit_model::{Applier, Bundle, File, Finding, Settings, Target, parallel};
use kubefit_server::Catalog;
use serde::{Deserialize, Serialize};

pub use self::omissions::Omission;
use self::script::Script;
use crate::check::inspection::inspect;
use crate::{Checker, Diagnostic, ObjectRef, Summary};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Plan {
    /// The release that was planned for, such as `1.34`.
    pub kubernetes: String,
    pub stages: Vec<Stage>,
    /// What is still wrong in this order. An object with an error is in no stage.
    pub diagnostics: Vec<Diagnostic>,
    pub summary: Summary,
    /// What no stage applies. If there is anything, `apply.sh` stops unless it is told to go on.
    pub left_out: Vec<Omission>,
    /// What has to be true of the cluster, since neither the input nor `installed` provides it. Each is a sentence.
    pub assumptions: Vec<String>,
    /// The numbered manifests, and last `apply.sh`, which applies them.
    pub files: Vec<File>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Stage {
    /// The objects' own text, comments included.
    pub manifest: String,
    pub server_side: bool,
    /// What has to be ready after this stage, before the next.
    pub waits: Vec<Wait>,
    pub objects: Vec<ObjectRef>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Wait {
    pub kind: String,
    pub name: String,
    /// Left out if the object is cluster-scoped, or goes to kubectl's current namespace.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub namespace: Option<String>,
    /// Which object of the next stage needs it, and why.
    pub reason: String,
}

/// A stage, before it is written out.
struct Batch<'a> {
    items: Vec<&'a Item<'a>>,
    server_side: bool,
    waits: Vec<Wait>,
}

impl Checker {
    /// The fewest stages that apply these files the first time.
    pub fn plan(&self, files: &[File]) -> Plan {
        // A plan's script runs kubectl, whichever applier the options name.
        let mut checker = self.clone();
        if checker.settings.applier != Applier::KubectlServerSide {
            checker.settings.applier = Applier::Kubectl;
        }
        let bundle = checker.read(files);
        checker
            .for_input(files, &bundle)
            .plan_bundle(files, &bundle)
    }

    fn plan_bundle(&self, files: &[File], bundle: &Bundle) -> Plan {
        let with = |applier| Settings {
            applier,
            each_file: false,
            ..self.settings.clone()
        };
        let always_server_side = self.settings.applier == Applier::KubectlServerSide;
        let server_side = with(Applier::KubectlServerSide);
        let usual = with(self.settings.applier);

        let catalog = Catalog::new(&bundle.objects);
        let definitions = self.definitions(bundle, &catalog);
        let inventory = self.inventory(files, bundle, &definitions);
        let inspect = |id: usize, settings| {
            let target = Target::new(settings, self.settings.release);
            self.wanted(inspect(
                &bundle.objects[id],
                inventory.existing(id),
                &target,
                &definitions,
            ))
        };
        let passes = |findings: &[Finding]| {
            !findings
                .iter()
                .any(|finding| self.settings.refuses(finding))
        };
        // Server-side apply, which came in 1.16, saves an object that is too large for the other kind.
        let in_best_mode = |id, _| match inspect(id, &usual) {
            findings if passes(&findings) || self.target().before(16) => {
                (findings, always_server_side)
            }
            findings => Some(inspect(id, &server_side))
                .filter(|other| passes(other))
                .map_or((findings, false), |other| (other, true)),
        };
        let inspected = parallel::map_within(
            &bundle.objects,
            bundle.room_for_findings(),
            in_best_mode,
            |(findings, _)| findings.len(),
        );
        let (inspected, needs_server_side): (Vec<_>, Vec<_>) = inspected.into_iter().unzip();
        let inspected_count = inspected.len();
        let mut findings = bundle.findings_with(inspected);
        let mut refused = self.refused(bundle, &findings);
        refused[inspected_count..].fill(true);

        let target = Target::new(&usual, self.settings.release);
        let (rounds, mut simulated) = arrange(&inventory, refused, &target);
        findings.append(&mut simulated);
        let allows_server_side = |id| needs_server_side[id] || passes(&inspect(id, &server_side));
        let batches: Vec<_> = rounds
            .into_iter()
            .flat_map(|round| batches(round, &needs_server_side, allows_server_side, &usual))
            .collect();

        let left_out = omissions::find(
            bundle,
            &findings,
            &batches,
            &inventory,
            &self.locator(files),
        );
        let assumptions = assumptions::find(&inventory, &batches, &findings);
        let documents = parallel::map(inventory.input(), |_, item| {
            let target = Target::new(&usual, self.settings.release);
            manifest::document(&inventory, item, &target)
        });
        let script = Script {
            documents: &documents,
            namespace: usual.namespace.as_deref(),
            left_out: &left_out,
            assumptions: &assumptions,
        };
        let report = self.report(files, bundle, findings);
        Plan {
            kubernetes: report.kubernetes,
            diagnostics: report.diagnostics,
            summary: report.summary,
            files: script.files(&batches),
            stages: batches
                .into_iter()
                .map(|batch| stage(&documents, batch))
                .collect(),
            left_out,
            assumptions,
        }
    }
}

/// One batch, unless the round mixes objects that need server-side apply with objects that it would refuse.
fn batches<'a>(
    round: Round<'a>,
    needs_server_side: &[bool],
    allows_server_side: impl Fn(usize) -> bool,
    settings: &Settings,
) -> Vec<Batch<'a>> {
    let is_mixed = round.items.iter().any(|item| needs_server_side[item.id]);
    let demand = |item: &Item<'_>| match needs_server_side[item.id] {
        true => Some(true),
        false => (is_mixed && !allows_server_side(item.id)).then_some(false),
    };
    let batch = |(server_side, items): (Option<bool>, _)| Batch {
        items,
        server_side: server_side == Some(true),
        waits: Vec::new(),
    };
    let mut batches: Vec<_> = runs(&round.items, demand).into_iter().map(batch).collect();
    if let Some(last) = batches.last_mut() {
        last.waits = round
            .waits
            .into_iter()
            .map(|awaited| wait(awaited, settings))
            .collect();
    }
    batches
}

/// Cuts items into the fewest runs whose members make no opposite demands. Each run comes with its demand.
fn runs<'a>(
    items: &[&'a Item<'a>],
    demand: impl Fn(&Item<'_>) -> Option<bool>,
) -> Vec<(Option<bool>, Vec<&'a Item<'a>>)> {
    let mut runs: Vec<(Option<bool>, Vec<_>)> = Vec::new();
    for &item in items {
        let wanted = demand(item);
        match runs
            .last_mut()
            .filter(|(given, _)| given.is_none() || wanted.is_none() || *given == wanted)
        {
            Some((given, run)) => {
                *given = given.or(wanted);
                run.push(item);
            }
            None => runs.push((wanted, vec![item])),
        }
    }
    runs
}

fn wait(Awaited { item, reason }: Awaited<'_>, settings: &Settings) -> Wait {
    let identity = item.identity;
    let (kind, name, namespace) = match identity.kind {
        "Namespace" => ("ServiceAccount", "default", Some(identity.name)),
        kind if identity.namespace.is_empty() => (kind, identity.name, None),
        kind => (
            kind,
            identity.name,
            item.object.namespace().or(settings.namespace.as_deref()),
        ),
    };
    Wait {
        kind: kind.to_owned(),
        name: name.to_owned(),
        namespace: namespace.map(str::to_owned),
        reason,
    }
}

/// `documents` has the text of each object of the input.
fn joined(documents: &[String], items: &[&Item<'_>]) -> String {
    items
        .iter()
        .map(|item| documents[item.id].as_str())
        .collect()
}

fn stage(documents: &[String], batch: Batch<'_>) -> Stage {
    Stage {
        manifest: joined(documents, &batch.items),
        server_side: batch.server_side,
        waits: batch.waits,
        objects: batch
            .items
            .iter()
            .map(|item| ObjectRef::to(item.object))
            .collect(),
    }
}
