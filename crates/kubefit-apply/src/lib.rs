//! Applies a bundle, step by step, to a model of the cluster.
//!
//! An [`applier`] turns the bundle into steps. The [`Cluster`] admits or refuses each one, by asking in the server's
//! order whether its [`needs`] are met, whether a [`webhook`] can answer, and whether a [`policy`] objects.

mod allocation;
mod applier;
mod backend;
mod cluster;
mod immutable;
mod inventory;
mod matching;
mod needs;
mod order;
mod policy;
mod selector;
mod update;
mod webhook;

use kubefit_model::{Finding, Rule, Target};

use self::cluster::Cluster;
pub use self::inventory::{Inventory, Item};
pub use self::order::{Awaited, Round, arrange};

pub static RULES: &[&Rule] = &[
    &allocation::SERVICE_ADDRESS_TAKEN,
    &needs::class::CLASS_CONFLICT,
    &needs::kind::CRD_MISSING,
    &needs::kind::CRD_NOT_ESTABLISHED,
    &needs::kind::CRD_REFUSED,
    &needs::kind::CRD_VERSION_NOT_SERVED,
    &needs::extension::API_SERVICE_NOT_READY,
    &needs::extension::API_SERVICE_UNCHECKED,
    &needs::extension::CONVERSION_NOT_READY,
    &needs::namespace::NAMESPACE_MISSING,
    &needs::namespace::NAMESPACE_TOO_LATE,
    &needs::namespace::NAMESPACE_OPTION_CONFLICT,
    &needs::pod::POD_DEPENDENCY_MISSING,
    &needs::pod::POD_DEPENDENCY_TOO_LATE,
    &order::ORDER_CYCLE,
    &policy::POLICY_UNCHECKED,
    &policy::admission_policy::ADMISSION_POLICY_VIOLATED,
    &policy::pod_security::POD_SECURITY,
    &policy::limit_range::LIMIT_RANGE_VIOLATED,
    &policy::quota::QUOTA_EXCEEDED,
    &update::OBJECT_DUPLICATE,
    &immutable::FIELD_IMMUTABLE,
    &webhook::admission::WEBHOOK_NOT_READY,
    &webhook::admission::WEBHOOK_UNCHECKED,
    &webhook::dry_run::WEBHOOK_BLOCKS_DRY_RUN,
    &webhook::own_backend::WEBHOOK_BACKEND_MISSING,
    &webhook::own_backend::WEBHOOK_BLOCKS_OWN_PODS,
];

/// What the bundle's objects do to each other. `refused` marks those that fail on their own.
pub fn simulate(inventory: &Inventory<'_>, refused: &[bool], target: &Target<'_>) -> Vec<Finding> {
    let steps = applier::steps(inventory, target.settings);
    Cluster::new(inventory, refused, target).run(&steps)
}
