//! The user's Rust compiler.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};

#[derive(Clone, Debug)]
pub struct Toolchain {
    /// The compiler itself. rustup's stand-in for it costs time, and reads files that the sandbox hides.
    pub rustc: PathBuf,
    pub sysroot: PathBuf,
    /// All that `rustc -vV` prints.
    pub version: String,
}

impl Toolchain {
    /// The toolchain that `cargo` would use in `folder`.
    pub fn find(folder: &Path) -> Result<Toolchain> {
        let name = std::env::var_os("RUSTC").unwrap_or_else(|| OsString::from("rustc"));
        let ask = |arguments: &[&str]| {
            let mut command = Command::new(&name);
            command
                .args(arguments)
                .current_dir(folder)
                .stdin(Stdio::null());
            command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(|error| {
                let name = name.display();
                anyhow!("cannot run {name}: {error}. Install Rust from https://rustup.rs, and open a new terminal.")
            })
        };
        let (sysroot, version) = (ask(&["--print", "sysroot"])?, ask(&["-vV"])?);
        let (sysroot, version) = (answer(sysroot), answer(version));
        let sysroot = PathBuf::from(sysroot?);
        let rustc = sysroot
            .join("bin")
            .join(format!("rustc{}", std::env::consts::EXE_SUFFIX));
        Ok(Toolchain {
            rustc: if rustc.is_file() { rustc } else { name.into() },
            sysroot,
            version: version?,
        })
    }

    /// Another program of this toolchain, such as `cargo`, or else the one on the `PATH`.
    pub fn tool(&self, name: &str) -> Command {
        let beside = self
            .rustc
            .with_file_name(format!("{name}{}", std::env::consts::EXE_SUFFIX));
        Command::new(if beside.is_file() {
            beside
        } else {
            name.into()
        })
    }

    /// What a confined compiler must be able to read.
    pub fn folders(&self) -> Vec<PathBuf> {
        let mut prefixes = vec![self.sysroot.clone()];
        prefixes.extend(linker().and_then(|cc| Some(cc.parent()?.parent()?.to_path_buf())));
        let inside =
            |prefix: &PathBuf| ["bin", "lib", "lib64", "libexec"].map(|name| prefix.join(name));
        prefixes.iter().flat_map(inside).collect()
    }
}

/// The real file of the `cc` that rustc links with.
fn linker() -> Option<PathBuf> {
    let path = std::env::var_os("PATH")?;
    let mut found = std::env::split_paths(&path).map(|folder| folder.join("cc"));
    found.find_map(|cc| cc.canonicalize().ok())
}

fn answer(question: Child) -> Result<String> {
    let output = question.wait_with_output().context("cannot run rustc")?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "rustc does not work. `rustup update` may mend it.\n{complaint}"
    );
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_string())
}
