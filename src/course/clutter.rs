//! Recognising by their names the files that editors and other tools leave behind.

use crate::files;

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
    NAMES.contains(&name)
        || name.contains(".rs.")
        || ["#", ".#", "._", files::DRAFT]
            .iter()
            .any(|it| name.starts_with(it))
        || ["~", ".swp", ".snap.new"]
            .iter()
            .any(|it| name.ends_with(it))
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
