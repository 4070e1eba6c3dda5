//! Reading cargo's JSON output.

use std::path::{Path, PathBuf};

use regex_lite::{Captures, Regex};
use serde::{Deserialize, Serialize};

use super::diagnostics::Diagnostic;

/// A line of cargo's JSON output.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CargoMessage {
    pub package_id: String,
    pub manifest_path: PathBuf,
    pub target: Target,
    pub profile: Profile,
    pub filenames: Vec<PathBuf>,
    pub executable: Option<PathBuf>,
    /// The output folder of a build script.
    pub out_dir: Option<PathBuf>,
    /// The compiler's own message, if this line passes one on.
    message: Option<serde_json::Value>,
}

#[derive(Default, Deserialize)]
pub struct Profile {
    pub test: bool,
}

/// A crate of a package.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Target {
    pub name: String,
    pub kind: Vec<String>,
    /// The crate's root file. It is relative to the package once [`CargoMessage::of_package`] has read it.
    #[serde(rename = "src_path")]
    pub root: String,
    pub doctest: bool,
    /// The edition of an example in the docs that asks for its own. Any other crate has its package's.
    #[serde(skip)]
    pub edition: Option<String>,
}

impl Target {
    /// Whether the crate is of this `kind` in cargo's terms, such as `bin` or `test`.
    pub fn is(&self, kind: &str) -> bool {
        self.kind.iter().any(|it| it == kind)
    }

    pub fn is_library(&self) -> bool {
        self.kind.iter().any(|it| it.ends_with("lib"))
    }

    /// The arguments that make `cargo test` build this crate's tests.
    pub fn arguments(&self) -> Vec<String> {
        match self.is_library() {
            true => vec!["--lib".into()],
            false => vec![format!("--{}", self.kind.concat()), self.name.clone()],
        }
    }
}

/// Whether this line of cargo's output only says that a crate was built already. The line is not parsed, as most lines
/// are of this kind.
pub fn is_fresh(line: &str) -> bool {
    line.ends_with("\"fresh\":true}")
}

impl CargoMessage {
    /// The messages in `output`. Any other line is skipped.
    pub fn read_all(output: &str) -> impl Iterator<Item = CargoMessage> {
        output
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok())
    }

    /// The message in `line` if it tells of a built library, with only that library's files in `filenames`.
    pub fn library_in(line: &str) -> Option<CargoMessage> {
        let mut built: CargoMessage = serde_json::from_str(line).ok()?;
        // Nightly cargo keeps a crate's metadata only in its `.rmeta` file.
        let endings = ["rlib", "rmeta", std::env::consts::DLL_EXTENSION];
        (built.filenames).retain(|path| {
            endings
                .iter()
                .any(|ending| path.extension() == Some(ending.as_ref()))
        });
        (!built.filenames.is_empty()).then_some(built)
    }

    /// The messages in `output` about the package in `folder`.
    pub fn of_package(output: &str, folder: &Path) -> Vec<CargoMessage> {
        let lines = output.lines().filter(|line| !is_fresh(line));
        let mut messages = Vec::from_iter(
            lines.filter_map(|line| serde_json::from_str::<CargoMessage>(line).ok()),
        );
        messages.retain(|it| it.manifest_path.parent() == Some(folder));
        for CargoMessage { target, .. } in &mut messages {
            let root = Path::new(&target.root).strip_prefix(folder);
            target.root = root.map_or(String::new(), |it| it.to_string_lossy().replace('\\', "/"));
        }
        messages
    }

    /// The compiler's error or warning, if this message has one, with its paths made relative to the course. `package`
    /// is the package's folder in the course, and `scratch` is the folder that stands for the course in the build.
    pub fn diagnostic(&self, scratch: &Path, package: &str) -> Option<Diagnostic> {
        let json = self.message.as_ref()?.to_string();
        let relative_path =
            Regex::new(r#"("file_name":"|--> |::: )(\w[^:])"#).expect("it is valid");
        let json = relative_path.replace_all(&json, |found: &Captures| {
            format!("{}{package}/{}", &found[1], &found[2])
        });
        let mut diagnostic = Diagnostic::read_all(&json, scratch).pop()?;
        // Advice to add a crate is dropped, as the grader has only the course's dependencies.
        let lines = diagnostic.text.split_inclusive('\n');
        diagnostic.text = lines.filter(|line| !line.contains("`cargo add ")).collect();
        Some(diagnostic)
    }
}
