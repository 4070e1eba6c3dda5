//! Finding the user's registries and mirrors in their configuration of cargo.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use toml::{Table, Value};

use crate::course::package::manifest;
use crate::files;

/// Where the user's cargo gets its crates from. No other setting of theirs may change a verdict.
pub struct Registries {
    /// cargo's home folder.
    pub home: PathBuf,
    /// The `source` and `registries` tables of their configuration, without any token.
    pub config: Table,
    /// The folders that hold crates.
    pub folders: Vec<PathBuf>,
}

impl Registries {
    /// The registries that cargo would use in `folder`.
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
            .flat_map(|place| [place.join("config"), place.join("config.toml")])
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

    /// Adds the settings of `entry`, from the configuration `file`, to the table at `keys`. Nearer files are read
    /// first, so a setting that is there already stays.
    fn add(&mut self, keys: &[&str], entry: &Value, file: &Path) {
        let settings = entry.as_table().into_iter().flatten();
        for (key, mut value) in settings
            .filter(|(key, _)| *key != "token")
            .map(|(key, value)| (key, value.clone()))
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

    /// Makes `home` a home folder for cargo that has these registries and no other setting, and has `cargo` use it.
    pub fn use_home(&self, home: &Path, cargo: &mut Command) -> Result<()> {
        let config = home.join("config.toml");
        files::write_if_changed(&config, self.config.to_string())?;
        #[cfg(unix)]
        for name in ["registry", "git"] {
            // This fails harmlessly after the first time, as the link is there already.
            let _ = std::os::unix::fs::symlink(self.home.join(name), home.join(name));
        }
        // Windows lets only some users make links, so there cargo keeps the user's home, and is given the configuration
        // as an argument.
        cargo.env("CARGO_HOME", if cfg!(unix) { home } else { &self.home });
        cargo.args(cfg!(windows).then(|| format!("--config={}", config.display())));
        Ok(())
    }
}
