//! What each program does with a bundle: the order, the waits, and how to get past them.
//!
//! How it sends a single object is in the model's `Request`, where the server's rules can ask.

mod argocd;
mod flux;
mod helm;
mod kubectl;
mod remedy;

use kubefit_model::{Applier, Finding, Target};

use self::argocd::ArgoCd;
use self::flux::Flux;
pub(crate) use self::helm::HELM_REFUSES;
use self::helm::{Helm, Major};
use self::kubectl::Kubectl;
pub(crate) use self::remedy::{Fix, Hurdle, Remedy};
use crate::inventory::{Inventory, Item, ItemId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Apply(ItemId),
    /// Waits until the object is ready, if it was created.
    Await(ItemId),
}

/// What comes of a second manifest for an object that the input has already created.
pub(crate) enum SecondCopy {
    Updates,
    Harmless,
    /// With a clause that says why.
    Refused(&'static str),
}

/// One program, about to apply one bundle.
pub(crate) trait Program<'a> {
    fn steps(&self) -> Vec<Step>;

    /// What the program itself has against the bundle as a whole.
    fn check_bundle(&self) -> Vec<Finding> {
        Vec::new()
    }

    /// What the program itself has against an object that the server would take.
    fn objection(&self, _item: &Item<'_>) -> Option<Finding> {
        None
    }

    /// How to get `item` in after `needed`, in the program's own terms.
    fn remedy(&self, item: &Item<'_>, hurdle: Hurdle, needed: &Item<'_>) -> Remedy;

    /// A fix that has `item` sent only once `needed` is ready, if an annotation can say so.
    fn delay(&self, _item: &Item<'_>, _needed: &Item<'_>) -> Option<Fix> {
        None
    }

    /// False if delaying the object would hold up the very backend that it is to wait for.
    fn can_delay(&self, _item: &Item<'_>) -> bool {
        true
    }

    /// Whether a flag, which the manifests do not show, makes it wait for `awaited` before `item`.
    fn may_wait_between(&self, _awaited: &Item<'_>, _item: &Item<'_>) -> bool {
        false
    }

    /// Whether it tries all that it applies together as a dry run, before it creates any of it.
    fn dry_runs_first(&self) -> bool {
        false
    }

    /// Whether it takes a `caBundle` that holds no certificate out of a CRD.
    fn removes_placeholder_certificate(&self) -> bool {
        false
    }

    /// What has it create the namespace of the `namespace` option.
    fn option_to_create_namespace(&self) -> Option<&'static str> {
        None
    }

    /// Whether it refuses an object that names another namespace than the `namespace` option.
    fn refuses_other_namespaces(&self) -> bool {
        false
    }

    /// Whether it has a namespace for an object that names none, even without the `namespace` option.
    fn has_default_namespace(&self) -> bool {
        true
    }

    /// An earlier manifest for the same object that it leaves out in favour of `item`.
    fn dropped_copy(&self, _item: &Item<'_>) -> Option<&'a Item<'a>> {
        None
    }

    fn second_copy(&self, _item: &Item<'_>, _first: &Item<'_>) -> SecondCopy {
        SecondCopy::Updates
    }
}

pub(crate) fn program<'a>(
    inventory: &'a Inventory<'a>,
    target: &'a Target<'a>,
) -> Box<dyn Program<'a> + 'a> {
    let settings = target.settings;
    match settings.applier {
        Applier::Kubectl | Applier::KubectlServerSide => {
            Box::new(Kubectl::new(inventory, settings))
        }
        Applier::Helm3 => Box::new(Helm::new(inventory, settings, Major::Three)),
        Applier::Helm4 => Box::new(Helm::new(inventory, settings, Major::Four)),
        Applier::Argocd => Box::new(ArgoCd::new(inventory)),
        Applier::Flux => Box::new(Flux { inventory, target }),
    }
}

fn apply_then_await(
    steps: &mut Vec<Step>,
    items: &[&Item<'_>],
    is_awaited: impl Fn(&Item<'_>) -> bool,
) {
    steps.extend(items.iter().map(|item| Step::Apply(item.id)));
    steps.extend(
        items
            .iter()
            .filter(|item| is_awaited(item))
            .map(|item| Step::Await(item.id)),
    );
}

/// A kind's place in a space-separated list. Unlisted kinds tie at the end.
fn rank(order: &str, kind: &str) -> usize {
    order
        .split(' ')
        .position(|listed| listed == kind)
        .unwrap_or(usize::MAX)
}
