//! Which files of a package are hidden from students. Their names decide that.

/// Whether a file of a package is hidden by its name, as `tests/hidden.rs` and `data/Hidden2/a.csv` are. A file in
/// `src` is never hidden, as every test is built with it.
pub fn is_hidden(path: &str) -> bool {
    let is_code =
        path.starts_with("src/") || (path.contains("/src/") && !path.starts_with("tests/"));
    has_hidden_name(path) && !is_code
}

pub fn has_hidden_name(path: &str) -> bool {
    path.to_lowercase().contains("hidden")
}
