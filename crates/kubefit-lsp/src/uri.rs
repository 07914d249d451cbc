//! Between `file:` URIs and absolute paths, on any system.

use kubefit_workspace::paths::absolute;
use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~')
    .remove(b':');

/// None if it names no file.
pub fn path_of(uri: &Uri) -> Option<String> {
    let rest = uri.as_str().strip_prefix("file:")?;
    let rest = rest
        .strip_prefix("//localhost")
        .or(rest.strip_prefix("//"))
        .unwrap_or(rest);
    let path = percent_decode_str(rest).decode_utf8().ok()?;
    Some(match path.as_bytes() {
        [b'/', drive, b':', ..] => absolute(
            &format!("{}{}", drive.to_ascii_uppercase() as char, &path[2..]),
            ".",
        ),
        [b'/', ..] => absolute(&path, "."),
        _ => absolute(&format!(r"\\{path}"), "."),
    })
}

pub fn uri_of(path: &str) -> Option<Uri> {
    let start = match path.as_bytes() {
        [b'/', b'/', ..] => "file:",
        [b'/', ..] => "file://",
        _ => "file:///",
    };
    format!("{start}{}", utf8_percent_encode(path, ESCAPED))
        .parse()
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn goes_both_ways_on_both_systems() {
        for (uri, path) in [
            ("file:///a%20b/%C3%A9%23.yaml", "/a b/é#.yaml"),
            ("file:///C:/a.yaml", "C:/a.yaml"),
            ("file://server/share/a", "//server/share/a"),
        ] {
            assert_eq!(path_of(&uri.parse().unwrap()).unwrap(), path);
            assert_eq!(uri_of(path).unwrap().as_str(), uri);
        }
        assert_eq!(path_of(&"file:///c%3A/a".parse().unwrap()).unwrap(), "C:/a");
        assert_eq!(path_of(&"untitled:a".parse().unwrap()), None);
    }
}
