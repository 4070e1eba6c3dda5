//! The user's Rust compiler.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, anyhow, ensure};

use super::linker;
use crate::sandbox;

#[derive(Clone, Debug)]
pub struct Toolchain {
    /// The real compiler. rustup's proxy for it is slower, and reads files that the sandbox hides.
    pub rustc: PathBuf,
    sysroot: PathBuf,
    /// The linker, as the `PATH` has it.
    pub(super) cc: Option<PathBuf>,
    /// The output of `rustc -vV`.
    pub version: String,
}

impl Toolchain {
    /// The toolchain that `cargo` would use in `folder`.
    pub fn find(folder: &Path) -> Result<Toolchain> {
        let name = std::env::var_os("RUSTC").unwrap_or_else(|| OsString::from("rustc"));
        let ask = |argument: &str| {
            let output = sandbox::output_of(Command::new(&name).arg(argument).current_dir(folder));
            let output = output.map_err(|error| {
                let name = name.display();
                anyhow!("cannot run {name}: {error}. Install Rust from https://rustup.rs, and open a new terminal.")
            })?;
            let complaint = String::from_utf8_lossy(&output.stderr);
            ensure!(
                output.status.success(),
                "rustc does not work. `rustup update` may mend it.\n{complaint}"
            );
            Ok(String::from_utf8_lossy(&output.stdout).trim().to_string())
        };
        // The two questions are asked at the same time, as each takes a noticeable part of a `check`.
        let (sysroot, version) = std::thread::scope(|scope| {
            let version = scope.spawn(|| ask("-vV"));
            (ask("--print=sysroot"), version.join())
        });
        let mut toolchain = Toolchain {
            rustc: PathBuf::from(&name),
            sysroot: PathBuf::from(sysroot?),
            cc: linker::find(),
            version: version.map_err(|_| anyhow!("cannot run rustc"))??,
        };
        toolchain.rustc = toolchain.installed("rustc").unwrap_or(name.into());
        Ok(toolchain)
    }

    /// The path of one of this toolchain's programs, such as `cargo`, if it has that one.
    pub fn installed(&self, name: &str) -> Option<PathBuf> {
        let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
        Some(self.sysroot.join("bin").join(file)).filter(|path| path.is_file())
    }

    pub fn cargo(&self) -> Command {
        Command::new(self.installed("cargo").unwrap_or("cargo".into()))
    }

    /// What a confined compiler must be able to read.
    pub fn folders(&self) -> Vec<PathBuf> {
        let mut prefixes = vec![self.sysroot.clone()];
        prefixes.extend(self.cc.as_deref().and_then(linker::prefix));
        let inside =
            |prefix: &PathBuf| ["bin", "lib", "lib64", "libexec"].map(|name| prefix.join(name));
        prefixes.iter().flat_map(inside).collect()
    }
}
