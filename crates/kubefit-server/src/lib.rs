//! What a Kubernetes API server does with one request: it decodes the object, validates it and admits it.

mod custom;
mod decode;
mod inspection;
mod kinds;
mod references;
mod request;
mod schema;
mod update;
mod vocabulary;

pub use custom::RULES as CUSTOM_RULES;
pub use custom::{Admission, Binding, Outcome, Review, Subject, convert, note_unconverted};
pub use decode::RULES as DECODING_RULES;
pub use inspection::quantity_of;
pub use kinds::RULES as BUILT_IN_RULES;
pub use kinds::{
    Amounts, NAMESPACE_NAME_LABEL, amounts, assigned, containers, peak_amounts, pod_security,
    pod_template,
};
pub use references::RULES as REFERENCE_RULES;
pub use request::{hold, hold_pod_of, inspect};
pub use schema::{Catalog, Definition, Definitions, ItemKey, ListMerging, SchemaView};
pub use schema::{MAX_SCHEMA_BYTES, SchemaFiles, SchemaName};
pub use vocabulary::selector;

pub use update::{inspect_shape, inspect_update};
pub use vocabulary::change::{CHANGE_IGNORED, EACH_ITEM, FIELD_IMMUTABLE, below, shown_value};
pub use vocabulary::replacement::way_to_replace;
