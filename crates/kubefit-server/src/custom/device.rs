//! The CEL that selects devices, in device classes and in claims.

use kubefit_api::gates;
use kubefit_cel::{Extension, Shape, Type};

use super::expression::{CEL_TOO_COSTLY, Setting, estimate, excess, record};
use crate::inspection::Cursor;

/// From here the server refuses a selector whose estimated cost is over the limit.
const COST_ESTIMATED_SINCE: u8 = 33;

const MOST_COST: u64 = 1_000_000;

/// `holder` is the `spec` of a class or of a claim.
pub(super) fn check(holder: Cursor<'_>) {
    check_selectors(holder);
    for request in holder.get("devices").get("requests").items() {
        check_selectors(request);
        check_selectors(request.get("exactly"));
        request
            .get("firstAvailable")
            .items()
            .for_each(check_selectors);
    }
}

fn check_selectors(holder: Cursor<'_>) {
    for selector in holder.get("selectors").items() {
        let (field, device) = (selector.get("cel").get("expression"), device(holder));
        let variables = &[("device", device.clone())];
        let setting = Setting {
            variables,
            extension: Some(Extension::Device),
            results: &[Type::Bool, Type::Dyn],
        };
        let cost = setting
            .compile(field)
            .map_or(0, |program| estimate(field, &program, &device));
        if cost > MOST_COST && field.target().since(COST_ESTIMATED_SINCE) {
            field
                .report(
                    &CEL_TOO_COSTLY,
                    format!(
                        "the estimated cost of the selector is {}",
                        excess(cost, MOST_COST)
                    ),
                )
                .help("use fewer loops inside one another");
        }
    }
}

fn device(place: Cursor<'_>) -> Shape {
    let by_domain_and_name =
        |value| Shape::map(63, Shape::map(32, value, 32).with_sized_fields(), 32);
    let mut fields = vec![
        ("driver", Shape::sized(Type::String, 63)),
        (
            "attributes",
            by_domain_and_name(Shape::sized(Type::Dyn, 64)),
        ),
        (
            "capacity",
            by_domain_and_name(Type::Opaque("Quantity").into()),
        ),
    ];
    if place.target().has_gate(&gates::DRA_CONSUMABLE_CAPACITY) {
        fields.push(("allowMultipleAllocations", Type::Bool.into()));
    }
    record("", &fields)
}
