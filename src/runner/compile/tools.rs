//! What all builds of one run share: the course, the compiler, the required dependencies and the cache.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};

use super::reference_games::ReferenceGames;
use super::requirements::Requirements;
use super::test_crate::Harness;
use super::toolchain::Toolchain;
use crate::course::CourseFiles;
use crate::files;

/// What the user is told of a long wait.
#[derive(Clone, Copy)]
pub enum Wait<'a> {
    /// It goes on, and this text says what for.
    For(&'a str),
    Over,
}

pub type ShowWait = Arc<dyn Fn(Wait) + Send + Sync>;

pub struct Tools {
    pub course_files: Arc<CourseFiles>,
    /// The games of each comparison so far. `compare` plays them on first use, and all threads share them.
    pub reference_games: Mutex<Vec<Arc<ReferenceGames>>>,
    pub toolchain: Toolchain,
    /// The cache's folder. It holds only what can be built again.
    pub cache: PathBuf,
    for_probe: Requirements,
    /// The requirements for Rust's own harness. They include rstest, which is slow to build, and which few courses
    /// need.
    for_standard: Requirements,
    pub(super) show_wait: ShowWait,
}

impl Tools {
    /// Builds nothing yet, so that a run with no code to compile stays quick.
    pub fn new(
        course_files: Arc<CourseFiles>,
        toolchain: Toolchain,
        show_wait: ShowWait,
    ) -> Result<Arc<Tools>> {
        Ok(Arc::new(Tools {
            for_probe: Requirements::new(&course_files, &toolchain, Harness::Probe)?,
            for_standard: Requirements::new(&course_files, &toolchain, Harness::Standard)?,
            cache: cache_folder(&course_files.course.root)?,
            toolchain,
            show_wait,
            course_files,
            reference_games: Mutex::default(),
        }))
    }

    /// A hash that changes with the compiler, the dependencies and the source of this program.
    pub fn fingerprint(&self) -> String {
        format!("{}-{}", crate::BUILD, self.for_standard.key)
    }

    pub(super) fn requirements(&self, harness: Harness) -> &Requirements {
        match harness {
            Harness::Probe => &self.for_probe,
            Harness::Standard => &self.for_standard,
        }
    }
}

/// Finds the cache's folder, and makes it if need be. It is `PATIENCE_CACHE`, or else one in the user's cache folder,
/// or else one in the course.
pub fn cache_folder(course: &Path) -> Result<PathBuf> {
    let variable = |name| {
        std::env::var_os(name)
            .filter(|value| !value.is_empty())
            .map(PathBuf::from)
    };
    let make = |folder: PathBuf| -> Result<PathBuf> {
        files::open_lock_file(&folder.join("is-writable"))?;
        Ok(std::path::absolute(folder)?)
    };
    if let Some(chosen) = variable("PATIENCE_CACHE") {
        return make(chosen).context("PATIENCE_CACHE must name a folder that can be written to");
    }
    let in_home = |path| std::env::home_dir().map(|home| home.join(path));
    let users = if cfg!(windows) {
        variable("LOCALAPPDATA")
    } else if cfg!(target_os = "macos") {
        in_home("Library/Caches")
    } else {
        variable("XDG_CACHE_HOME").or_else(|| in_home(".cache"))
    };
    match users.map(|folder| make(folder.join("patience"))) {
        Some(Ok(folder)) => Ok(folder),
        _ => make(course.join("target").join("patience-cache"))
            .context("there is no folder for the cache. Set PATIENCE_CACHE to one"),
    }
}
