//! What every build of one run shares.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};

use super::dependencies::{Dependencies, Recipe};
use super::toolchain::Toolchain;
use crate::course::CourseFiles;
use crate::files;
use crate::runner::compile::Harness;

/// Hears what is going on during a long wait. An empty text means that the wait is over.
type Progress = Box<dyn Fn(&str) + Send + Sync>;

pub struct Tools {
    pub toolchain: Toolchain,
    /// Holds only what can be made again.
    pub cache: PathBuf,
    for_probe: Supply,
    /// With rstest, which takes long to build, and which few courses need.
    for_standard: Supply,
    progress: Progress,
}

struct Supply {
    recipe: Recipe,
    built: Mutex<Option<Dependencies>>,
}

impl Tools {
    /// Builds nothing yet: a run that has no code to compile stays quick.
    pub fn new(
        course_files: &CourseFiles,
        toolchain: Toolchain,
        progress: impl Fn(&str) + Send + Sync + 'static,
    ) -> Result<Tools> {
        let supply = |harness| {
            Recipe::new(course_files, &toolchain, harness).map(|recipe| Supply {
                recipe,
                built: Mutex::new(None),
            })
        };
        Ok(Tools {
            for_probe: supply(Harness::Probe)?,
            for_standard: supply(Harness::Standard)?,
            cache: cache_folder(&course_files.course.root)?,
            toolchain,
            progress: Box::new(progress),
        })
    }

    /// Changes with the compiler, the dependencies and this program.
    pub fn fingerprint(&self) -> String {
        format!(
            "{}-{}",
            env!("CARGO_PKG_VERSION"),
            self.for_standard.recipe.key()
        )
    }

    /// Builds the dependencies now, if they are not in the cache.
    #[cfg(feature = "instructor")]
    pub fn prepare(&self) -> Result<()> {
        self.dependencies(Harness::Probe).map(drop)
    }

    pub(super) fn dependencies(&self, harness: Harness) -> Result<Dependencies> {
        self.provide(harness, false)
    }

    pub(super) fn rebuild_dependencies(&self, harness: Harness) -> Result<Dependencies> {
        self.provide(harness, true)
    }

    fn provide(&self, harness: Harness, afresh: bool) -> Result<Dependencies> {
        let Supply { recipe, built } = match harness {
            Harness::Probe => &self.for_probe,
            Harness::Standard => &self.for_standard,
        };
        let mut built = built.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(dependencies) = built.as_ref().filter(|built| !afresh && built.are_whole()) {
            return Ok(dependencies.clone());
        }
        let provided = recipe.provide(&self.cache, &self.toolchain, afresh, &self.progress);
        (self.progress)("");
        Ok(built.insert(provided?).clone())
    }
}

/// `PATIENCE_CACHE`, or else the user's cache folder, or else one in the course.
pub fn cache_folder(course: &Path) -> Result<PathBuf> {
    let variable = |name| {
        std::env::var_os(name)
            .filter(|value| !value.is_empty())
            .map(PathBuf::from)
    };
    let make = |folder: PathBuf| -> Result<PathBuf> {
        files::lock_file(&folder.join("is-writable"))?;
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
