//! Removing whatever a test has left in its folder.

use std::fs;
use std::io;
use std::path::Path;

use anyhow::{Context, Result};

/// Empties `folder`, if it is there. Links are not followed.
///
/// A test may have locked its folders, and nested them deeper than a path or the stack can reach.
/// So this never descends: it moves each inner folder to the top, and empties it there.
pub fn remove_leftovers(folder: &Path) -> Result<()> {
    let remove = || -> io::Result<()> {
        let mut names = (0_u64..).map(|number| folder.join(format!("leftover-{number}")));
        let mut waiting = remove_files_in(folder)?;
        while let Some(outer) = waiting.pop() {
            for inner in remove_files_in(&outer)? {
                let free = names.find(|name| name.symlink_metadata().is_err());
                let free = free.ok_or(io::ErrorKind::AlreadyExists)?;
                unlock(&inner)?;
                fs::rename(inner, &free)?;
                waiting.push(free);
            }
            fs::remove_dir(outer)?;
        }
        Ok(())
    };
    if !folder.is_dir() {
        return Ok(());
    }
    remove().with_context(|| format!("cannot empty {}", folder.display()))
}

/// Removes everything in `folder` except its subfolders, and returns those.
fn remove_files_in(folder: &Path) -> io::Result<Vec<std::path::PathBuf>> {
    unlock(folder)?;
    let mut folders = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            folders.push(entry.path());
        } else {
            // On Windows, a link to a folder is removed as a folder.
            fs::remove_file(entry.path()).or_else(|_| fs::remove_dir(entry.path()))?;
        }
    }
    Ok(folders)
}

/// Opens `folder` to its owner, and closes it to others.
#[cfg(unix)]
fn unlock(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))
}

#[cfg(not(unix))]
fn unlock(_: &Path) -> io::Result<()> {
    Ok(())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use rustix::fs::{CWD, Mode, OFlags, mkdirat, mkfifoat, openat};
    use rustix::thread::{CapabilitySet, capabilities, set_capabilities};

    use super::*;

    #[test]
    fn locked_and_deep_folders_go_and_what_a_link_leads_to_stays() {
        // Permissions do not stop root, so this thread gives that power up.
        let mut powers = capabilities(None).unwrap();
        powers.effective = CapabilitySet::empty();
        set_capabilities(None, powers).unwrap();
        let outside = tempfile::TempDir::new().unwrap();
        let [folder, kept] = ["scratch", "kept"].map(|name| outside.path().join(name));
        fs::create_dir_all(folder.join("leftover-0/locked/full")).unwrap();
        fs::create_dir_all(kept.join("inner")).unwrap();
        symlink(&kept, folder.join("link")).unwrap();
        mkfifoat(CWD, folder.join("fifo"), Mode::empty()).unwrap();
        let mut deep = openat(CWD, &folder, OFlags::PATH, Mode::empty()).unwrap();
        for _ in 0..2000 {
            mkdirat(&deep, "deep", Mode::RWXU).unwrap();
            deep = openat(&deep, "deep", OFlags::PATH, Mode::empty()).unwrap();
        }
        for locked in ["leftover-0/locked", "leftover-0", ""] {
            fs::set_permissions(folder.join(locked), PermissionsExt::from_mode(0o0)).unwrap();
        }
        assert!(fs::remove_dir_all(&folder).is_err());

        remove_leftovers(&folder).unwrap();

        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
        assert!(kept.join("inner").exists());
    }
}
