//! Prints the public types as TypeScript. `cargo xtask types` keeps the result in `npm/src/types.ts`.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

/// By name.
#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Built-in types have no path, and need no declaration.
        if T::output_path().is_none() {
            return;
        }
        let config = Config::new();
        let declaration = format!(
            "{}export {}\n",
            T::docs().unwrap_or_default(),
            T::decl(&config)
        );
        if self.0.insert(T::ident(&config), declaration).is_none() {
            T::visit_dependencies(self);
        }
    }
}

fn main() {
    // Only the types that calls take and return are listed: those inside them follow.
    let mut declarations = Declarations::default();
    declarations.visit::<kubefit::Completion>();
    declarations.visit::<kubefit::Explanation>();
    declarations.visit::<kubefit::Fixed>();
    declarations.visit::<kubefit::Format>();
    declarations.visit::<kubefit::Hover>();
    declarations.visit::<kubefit::Options>();
    declarations.visit::<kubefit::Plan>();
    declarations.visit::<kubefit::ReleaseOutcome>();
    declarations.visit::<kubefit::Report>();
    declarations.visit::<kubefit::RuleDescription>();

    println!("// Generated from the Rust types by `cargo xtask types`.");
    declarations
        .0
        .values()
        .for_each(|declaration| print!("\n{declaration}"));
}
