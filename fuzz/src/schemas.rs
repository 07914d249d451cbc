//! JSON Schemas in the place of CRDs.

use kubefit::{Checker, File, Options, SchemaFiles};

const NAME: &str = "example.com/widget_v1.json";

/// The text is a schema, a `---` line, and the fields of a resource. Findings stay within their files, and a resource
/// whose schema cannot be used never counts as checked.
pub fn schema(text: &str) {
    let (schema, fields) = text.split_once("\n---\n").unwrap_or((text, ""));
    let schema = File::new(NAME, schema);
    let manifest =
        format!("apiVersion: example.com/v1\nkind: Widget\nmetadata: {{name: a}}\n{fields}");
    let input = [File::new("input.yaml", manifest)];
    let options = Options {
        schemas: vec![schema.clone()],
        previous: Vec::from_iter(text.len().is_multiple_of(2).then(|| input[0].clone())),
        ..Options::default()
    };
    let checker = match Checker::new(options) {
        // The fields may make `previous` look like a damaged snapshot, which is refused.
        Err(_) if fields.contains("kubefit/") => return,
        checker => checker.unwrap(),
    };
    let report = checker.check(&input);
    for related in report
        .diagnostics
        .iter()
        .flat_map(|finding| &finding.related)
    {
        let file = if related.file == NAME {
            &schema
        } else {
            &input[0]
        };
        assert!(related.range.end.offset as usize <= file.text.encode_utf16().count());
    }
    let kinds = checker.kinds_without_crd(&input);
    if SchemaFiles::fault_of(&schema).is_some() && kinds.iter().any(|kind| kind.has_schema) {
        assert!(report.summary.unchecked > 0);
    }
}
