//! What every build of one run shares.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};

use super::dependencies::{Dependencies, Recipe};
use super::toolchain::Toolchain;
use crate::files;
use crate::sources::Kit;

/// Hears what is going on during a long wait. An empty text means that the wait is over.
type Progress = Box<dyn Fn(&str) + Send + Sync>;

pub struct Tools {
    pub toolchain: Toolchain,
    /// Holds only what can be made again.
    pub cache: PathBuf,
    recipe: Recipe,
    dependencies: Mutex<Option<Dependencies>>,
    progress: Progress,
}

impl Tools {
    /// Builds nothing yet: a run that has no code to compile stays quick.
    pub fn new(
        kit: &Kit,
        toolchain: Toolchain,
        progress: impl Fn(&str) + Send + Sync + 'static,
    ) -> Result<Tools> {
        Ok(Tools {
            recipe: Recipe::new(kit, &toolchain)?,
            cache: cache_folder(&kit.course.root)?,
            toolchain,
            dependencies: Mutex::new(None),
            progress: Box::new(progress),
        })
    }

    /// Changes with the compiler, the dependencies and this program.
    pub fn fingerprint(&self) -> String {
        format!("{}-{}", env!("CARGO_PKG_VERSION"), self.recipe.key())
    }

    /// Builds the dependencies now, if they are not in the cache.
    #[cfg(feature = "instructor")]
    pub fn prepare(&self) -> Result<()> {
        self.dependencies().map(drop)
    }

    pub(super) fn dependencies(&self) -> Result<Dependencies> {
        self.provide(false)
    }

    pub(super) fn rebuild_dependencies(&self) -> Result<Dependencies> {
        self.provide(true)
    }

    fn provide(&self, afresh: bool) -> Result<Dependencies> {
        let mut kept = self
            .dependencies
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if let Some(dependencies) = kept.as_ref().filter(|kept| !afresh && kept.are_whole()) {
            return Ok(dependencies.clone());
        }
        let provided = self
            .recipe
            .provide(&self.cache, &self.toolchain, afresh, &self.progress);
        (self.progress)("");
        Ok(kept.insert(provided?).clone())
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
