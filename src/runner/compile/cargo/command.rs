//! Starting cargo, and reading what it says.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use regex_lite::{Captures, Regex};
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::course::package::manifest;
use crate::files;
use crate::runner::compile::diagnostics::Diagnostic;

/// A line of cargo's JSON output.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Message {
    pub package_id: String,
    pub manifest_path: PathBuf,
    pub target: Target,
    pub profile: Profile,
    pub filenames: Vec<PathBuf>,
    pub executable: Option<PathBuf>,
    /// That of a build script.
    pub out_dir: Option<PathBuf>,
    /// The compiler's.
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
    /// Relative to the package, once [`Message::of_package`] has read it.
    #[serde(rename = "src_path")]
    pub root: String,
    pub doctest: bool,
    /// Only for an example that asks for another than its package's.
    #[serde(skip)]
    pub edition: Option<String>,
}

impl Target {
    pub fn is(&self, kind: &str) -> bool {
        self.kind.iter().any(|it| it == kind)
    }

    pub fn is_library(&self) -> bool {
        self.kind.iter().any(|it| it.ends_with("lib"))
    }

    /// What makes `cargo test` build its tests.
    pub fn arguments(&self) -> Vec<String> {
        match self.is_library() {
            true => vec!["--lib".into()],
            false => vec![format!("--{}", self.kind.concat()), self.name.clone()],
        }
    }
}

impl Message {
    /// The messages in `output` about the package in `folder`.
    pub fn of_package(output: &str, folder: &Path) -> Vec<Message> {
        // Most lines only say that a dependency is built already.
        let lines = output
            .lines()
            .filter(|line| !line.ends_with("\"fresh\":true}"));
        let mut messages =
            Vec::from_iter(lines.filter_map(|line| serde_json::from_str::<Message>(line).ok()));
        messages.retain(|it| it.manifest_path.parent() == Some(folder));
        for Message { target, .. } in &mut messages {
            let root = Path::new(&target.root).strip_prefix(folder);
            target.root = root.map_or(String::new(), |it| it.to_string_lossy().replace('\\', "/"));
        }
        messages
    }

    /// The error or the warning, with its paths in the course. `package` is the package's folder there,
    /// and `scratch` stands for the course.
    pub fn diagnostic(&self, scratch: &Path, package: &str) -> Option<Diagnostic> {
        let json = self.message.as_ref()?.to_string();
        let relative_path =
            Regex::new(r#"("file_name":"|--> |::: )(\w[^:])"#).expect("it is valid");
        let json = relative_path.replace_all(&json, |it: &Captures| {
            format!("{}{package}/{}", &it[1], &it[2])
        });
        let mut diagnostic = Diagnostic::read_all(&json, scratch).pop()?;
        // The grader has only the course's dependencies.
        let lines = diagnostic.text.split_inclusive('\n');
        diagnostic.text = lines.filter(|line| !line.contains("`cargo add ")).collect();
        Some(diagnostic)
    }
}

/// Where the user's cargo gets its crates from. No other setting of theirs may change a verdict.
pub struct Registries {
    pub home: PathBuf,
    /// The `source` and `registries` tables of their configuration, without any token.
    pub config: Table,
    /// The folders that hold crates.
    pub folders: Vec<PathBuf>,
}

impl Registries {
    /// Those that cargo would use in `folder`.
    pub fn find(folder: &Path) -> Result<Registries> {
        let home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
        let home = home.or_else(|| Some(std::env::home_dir()?.join(".cargo")));
        let home =
            std::path::absolute(home.context("cannot find cargo's folder. Set CARGO_HOME")?)?;
        let mut found = Registries {
            folders: ["registry", "git"].map(|it| home.join(it)).into(),
            config: Table::new(),
            home: home.clone(),
        };
        let places = folder.ancestors().map(|it| it.join(".cargo")).chain([home]);
        for path in places
            .flat_map(|it| [it.join("config"), it.join("config.toml")])
            .filter(|it| it.is_file())
        {
            let config = manifest::parse(&path.display().to_string(), &files::read_text(&path)?)?;
            for kind in ["source", "registries"] {
                for (name, entry) in config
                    .get(kind)
                    .and_then(Value::as_table)
                    .into_iter()
                    .flatten()
                {
                    found.add(&[kind, name], entry, &path);
                }
            }
        }
        Ok(found)
    }

    /// A setting from a nearer file stays.
    fn add(&mut self, keys: &[&str], entry: &Value, file: &Path) {
        let settings = entry.as_table().into_iter().flatten();
        for (key, mut value) in settings
            .filter(|it| it.0 != "token")
            .map(|(key, it)| (key, it.clone()))
        {
            if let ("directory" | "local-registry", Value::String(path)) =
                (key.as_str(), &mut value)
            {
                let folder = file.ancestors().nth(2).unwrap_or(file).join(&path);
                *path = folder.display().to_string();
                self.folders.push(folder);
            }
            manifest::table_at(&mut self.config, keys)
                .entry(key)
                .or_insert(value);
        }
    }

    /// Makes `home` a folder in which cargo finds these and nothing else, and has `cargo` use it.
    pub fn use_home(&self, home: &Path, cargo: &mut Command) -> Result<()> {
        let config = home.join("config.toml");
        files::write_if_changed(&config, self.config.to_string())?;
        #[cfg(unix)]
        for name in ["registry", "git"] {
            // It is there already after the first time.
            let _ = std::os::unix::fs::symlink(self.home.join(name), home.join(name));
        }
        // Windows has links only for some users.
        cargo.env("CARGO_HOME", if cfg!(unix) { home } else { &self.home });
        cargo.args(cfg!(windows).then(|| format!("--config={}", config.display())));
        Ok(())
    }
}
