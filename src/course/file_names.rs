//! What the name of a file tells: that it is hidden from students, or that some tool has left it behind.

use crate::files;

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

/// Whether an editor, a file manager or cargo has left a file or a folder of this name.
pub fn is_left_over(name: &str) -> bool {
    const NAMES: [&str; 6] = [
        ".git",
        ".DS_Store",
        ".idea",
        ".vscode",
        "Thumbs.db",
        "desktop.ini",
    ];
    const STARTS: [&str; 4] = ["#", ".#", "._", files::DRAFT];
    const ENDS: [&str; 3] = ["~", ".swp", ".snap.new"];
    NAMES.contains(&name)
        || name.contains(".rs.")
        || STARTS.iter().any(|it| name.starts_with(it))
        || ENDS.iter().any(|it| name.ends_with(it))
}

/// Whether a file or a folder of this name is probably a backup, or belongs to a tool. This is less certain than
/// [`is_left_over`], as a test may have data with such a name.
pub fn is_like_a_backup(name: &str) -> bool {
    const ENDINGS: [&str; 11] = [
        "bak",
        "backup",
        "bk",
        "old",
        "orig",
        "rej",
        "save",
        "swp",
        "swo",
        "tmp",
        "pending-snap",
    ];
    const NAMES: [&str; 4] = ["__macosx", ".history", ".ipynb_checkpoints", "mutants.out"];
    let name = name.to_lowercase();
    name.rsplit_once('.')
        .is_some_and(|(_, ending)| ENDINGS.contains(&ending))
        || NAMES.contains(&name.as_str())
        || name.starts_with("~$")
        || name.ends_with('~')
        || name.ends_with(":zone.identifier")
        || (name.starts_with('#') && name.ends_with('#'))
}
