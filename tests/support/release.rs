//! What users stored with each release.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::fixture::{PROJECT, Run, command_in, copy};

/// A complete copy of a release's folder in `tests/fixtures`.
pub struct Release(TempDir);

impl Release {
    pub fn unpack(name: &str) -> Release {
        let stored = Path::new(PROJECT).join(format!("tests/fixtures/{name}_release"));
        let release = Release(TempDir::new().unwrap());
        copy(&stored, release.0.path());
        for line in release.read("copies.txt").lines() {
            let (to, from) = line.split_once(' ').unwrap();
            copy(&stored.join(from), &release.path(to));
        }
        release
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Runs `patience` in `folder`, with the arguments in `line`.
    pub fn run(&self, folder: &str, line: &str) -> Run {
        let arguments: Vec<&str> = line.split_whitespace().collect();
        Run::of(&mut command_in(&self.path(folder), &arguments))
    }
}
