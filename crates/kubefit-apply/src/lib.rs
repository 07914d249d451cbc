//! Applies a bundle, step by step, to a model of the cluster.
//!
//! Each folder uses only those before it:
//!
//! - [`inventory`] indexes the objects.
//! - [`applier`] turns them into steps, as each program would.
//! - [`cluster`] knows how far each object has come.
//! - [`sending`], [`needs`], [`update`], [`webhook`] and [`policy`] are the checks on a step.
//! - [`simulation`] runs the steps through the checks, in the server's order.
//! - [`order`] finds steps that pass.

mod applier;
mod cluster;
mod inventory;
mod merge;
mod needs;
mod order;
mod policy;
mod sending;
mod simulation;
mod update;
mod webhook;

use kubefit_model::Rule;

pub use self::inventory::{InstalledIndex, Inventory, Item, is_built_in_namespace};
pub use self::merge::Existing;
pub use self::needs::kind::word_unchecked_kind;
pub use self::needs::projects::project_of;
pub use self::order::{Awaited, Round, arrange};
pub use self::sending::reconsider;
pub use self::simulation::simulate;

pub static RULES: &[&Rule] = &[
    &sending::hooks::HOOK_UNKNOWN,
    &sending::server_side::SERVER_SIDE_APPLY_UNAVAILABLE,
    &sending::variables::VARIABLE_UNCHECKED,
    &applier::HELM_REFUSES,
    &needs::allocation::SERVICE_ADDRESS_TAKEN,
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
    &needs::namespace::NAMESPACE_UNSET,
    &needs::pod::POD_DEPENDENCY_MISSING,
    &needs::pod::POD_DEPENDENCY_TOO_LATE,
    &order::ORDER_CYCLE,
    &policy::POLICY_UNCHECKED,
    &policy::admin_access::ADMIN_ACCESS_DENIED,
    &policy::admission_policy::ADMISSION_POLICY_VIOLATED,
    &policy::pod_security::POD_SECURITY,
    &policy::limit_range::LIMIT_RANGE_VIOLATED,
    &policy::quota::QUOTA_EXCEEDED,
    &update::OBJECT_DUPLICATE,
    &update::changed_crd::CRD_BREAKS_RESOURCES,
    &update::exported::METADATA_EXPORTED,
    &merge::FIELD_MANAGER_CONFLICT,
    &merge::PATCH_FAILS,
    &webhook::admission::WEBHOOK_NOT_READY,
    &webhook::admission::WEBHOOK_UNCHECKED,
    &webhook::dry_run::WEBHOOK_BLOCKS_DRY_RUN,
    &webhook::own_backend::WEBHOOK_BACKEND_MISSING,
    &webhook::own_backend::WEBHOOK_BLOCKS_OWN_PODS,
];
