//! The folder that a builder works in. No other builder uses it at the same time.
//!
//! Its path stays the same from run to run, as the compiler's incremental cache depends on it.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::course::Tree;
use crate::files;

/// The student's crate is compiled here.
pub const CODE: &str = "code";
/// The test crate is compiled here.
pub const TESTS: &str = "tests";
/// The finished test program.
pub const PROGRAM: &str = "program";
/// The folder that the test program runs in.
pub const SCRATCH: &str = "scratch";
/// cargo's target folder for each package.
pub const TARGETS: &str = "targets";

pub struct BuildDir {
    pub root: PathBuf,
    _lock: File,
}

impl BuildDir {
    /// Locks the first free folder in `parent`. One that a killed run left behind is free.
    pub fn take(parent: &Path) -> Result<BuildDir> {
        let mut number = 0;
        loop {
            let root = parent.join(number.to_string());
            let lock = files::open_lock_file(&root.with_extension("lock"))?;
            match lock.try_lock() {
                Ok(()) => {
                    files::make_folder(&root)?;
                    // The compiler prints paths with symlinks resolved, and we must recognise them.
                    let root = if cfg!(unix) {
                        root.canonicalize()?
                    } else {
                        root
                    };
                    return Ok(BuildDir { root, _lock: lock });
                }
                Err(TryLockError::WouldBlock) => number += 1,
                Err(TryLockError::Error(error)) => {
                    return Err(error).with_context(|| format!("cannot lock {}", root.display()));
                }
            }
        }
    }

    /// Creates a subfolder that other users cannot enter.
    pub fn folder(&self, name: &str) -> Result<PathBuf> {
        let folder = self.root.join(name);
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let made = builder.recursive(true).create(&folder);
        made.with_context(|| format!("cannot make the folder {}", folder.display()))?;
        Ok(folder)
    }

    pub fn empty_folder(&self, name: &str) -> Result<PathBuf> {
        crate::sandbox::remove_leftovers(&self.root.join(name))?;
        self.folder(name)
    }

    /// Makes `step/top` hold exactly `sources`, whose paths start with `top`. Returns the folder `step`.
    pub fn write(&self, step: &str, top: &str, sources: &Tree) -> Result<PathBuf> {
        let folder = self.folder(step)?;
        files::remove_folder(&folder.join(top))?;
        files::write_tree(&folder, sources)?;
        Ok(folder)
    }

    /// Fails unless the disk has room for several builds. A linker that runs out of room may just crash, without saying
    /// why.
    pub fn ensure_room(&self) -> Result<()> {
        const ROOM: usize = 32 << 20;
        let filled =
            tempfile::tempfile_in(&self.root).and_then(|mut file| file.write_all(&vec![1; ROOM]));
        filled.with_context(|| {
            format!(
                "the disk that holds {} is nearly full. Make room, and try again",
                self.root.display()
            )
        })
    }

    /// Removes all that earlier builds and tests have left.
    pub fn clear(&self) -> Result<()> {
        crate::sandbox::remove_leftovers(&self.root.join(SCRATCH))?;
        let mut names = [CODE, TESTS, PROGRAM, SCRATCH, TARGETS].into_iter();
        names.try_for_each(|name| files::remove_folder(&self.root.join(name)))
    }
}
