//! Paths as text. `std::path` will not do, since in wasm it does not know Windows' paths.

pub fn joined(folder: &str, name: &str) -> String {
    match folder.trim_end_matches('/') {
        "." => name.to_owned(),
        folder => format!("{folder}/{name}"),
    }
}

/// With `/` between its parts and without `.` or `..`. The root of a Unix system is the empty text.
pub fn absolute(base: &str, path: &str) -> String {
    let is_windows = !base.is_empty() && !base.starts_with('/');
    let separators: &[char] = if is_windows { &['/', '\\'] } else { &['/'] };
    let has_root = path.starts_with(separators) || (is_windows && path.get(1..2) == Some(":"));
    let whole = if has_root {
        path.to_owned()
    } else {
        format!("{base}/{path}")
    };
    let mut parts = Vec::new();
    for (index, part) in whole.split(separators).enumerate() {
        match part {
            // A drive, or the slashes before a first name.
            _ if index == 0 || (is_windows && index == 1 && whole.starts_with(r"\\")) => {
                parts.push(part)
            }
            "" | "." => {}
            ".." => parts.truncate(1.max(parts.len() - 1)),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// An absolute path, then each folder above it.
pub fn upward(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.rsplit_once('/')?.0))
}

/// The way from a folder to something in it. Both are absolute.
pub fn within<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    path.strip_prefix(folder)?.strip_prefix('/')
}

/// Whether a path is a folder itself or lies in it. Both are absolute.
pub fn is_within(folder: &str, path: &str) -> bool {
    path == folder || within(folder, path).is_some()
}

/// The folder that an absolute path lies in.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(folder, _)| folder)
}

/// The way from a folder to anywhere, with `..` if need be. Both are absolute. No way leads to another drive.
pub fn way(folder: &str, path: &str) -> String {
    let mut steps = upward(folder).enumerate();
    let Some((levels, shared)) = steps.find(|(_, above)| is_within(above, path)) else {
        return path.to_owned();
    };
    let parts: Vec<_> = std::iter::repeat_n("..", levels)
        .chain(within(shared, path))
        .collect();
    if parts.is_empty() {
        ".".to_owned()
    } else {
        parts.join("/")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resolves_paths_of_both_systems() {
        for (base, path, expected) in [
            ("/a/b", "./c//d/", "/a/b/c/d"),
            ("/a/b", "../../../c", "/c"),
            ("/", r"c\d", r"/c\d"),
            ("/a", "/b", "/b"),
            (r"C:\a", r"..\b/c", "C:/b/c"),
            (r"C:\a", r"D:\b", "D:/b"),
            (r"\\server\share", "a", "//server/share/a"),
        ] {
            assert_eq!(absolute(base, path), expected);
        }
        let ways = ["/a/b", "/a/b/c", "/a/bc", "/d"].map(|path| way("/a/b", path));
        assert_eq!(ways, [".", "c", "../bc", "../../d"]);
        assert_eq!(way("C:/a", "D:/b"), "D:/b");
        assert_eq!(upward("/a/b").collect::<Vec<_>>(), ["/a/b", "/a", ""]);
        assert_eq!(
            [within("/a", "/a/b"), within("/a", "/ab")],
            [Some("b"), None]
        );
    }
}
