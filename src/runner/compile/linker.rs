//! Choosing the `cc` that rustc links with.
//!
//! The first `cc` on the `PATH` may be ccache or another wrapper. Such a program needs a home folder,
//! a cache or a server, which the sandbox hides, and it adds nothing to linking.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::files;

const ELF_MAGIC: &[u8] = b"\x7fELF";

/// The first real compiler on the `PATH`, or else the first wrapper. Only on Linux.
pub fn find() -> Option<PathBuf> {
    let path = env::var_os("PATH").filter(|_| cfg!(target_os = "linux"));
    let all = path
        .iter()
        .flat_map(env::split_paths)
        .map(|it| it.join("cc"));
    let all: Vec<PathBuf> = all.filter(|cc| cc.is_file()).collect();
    let cc = all.iter().find(|cc| is_real_compiler(cc)).or(all.first());
    cc.cloned()
}

/// Makes `compiler` find `cc` first.
pub fn select(cc: &Path, compiler: &mut Command) {
    let path = env::var_os("PATH").unwrap_or_default();
    let own = cc.parent().map(PathBuf::from);
    let folders = own.into_iter().chain(env::split_paths(&path));
    compiler.envs(env::join_paths(folders).map(|path| ("PATH", path)));
}

/// The folder that `cc` is installed in, such as `/usr`.
pub fn prefix(cc: &Path) -> Option<PathBuf> {
    Some(cc.canonicalize().ok()?.parent()?.parent()?.to_path_buf())
}

/// A sentence to add when nothing can be built, if a wrapper may be the cause.
pub fn advice(cc: Option<&Path>) -> String {
    match cc {
        Some(cc) if !is_real_compiler(cc) => format!(
            " The linker {} is a wrapper: add the folder of a real `cc` to the PATH.",
            cc.display()
        ),
        _ => String::new(),
    }
}

fn is_real_compiler(cc: &Path) -> bool {
    let real = cc.canonicalize().unwrap_or_default();
    let name = real.file_name().unwrap_or_default().to_string_lossy();
    let is_named_so = ["gcc", "clang"].iter().any(|it| name.contains(it))
        || name == "cc"
        || name.ends_with("-cc");
    // Nix's compilers work only through their wrappers, which need nothing outside the store.
    real.starts_with("/nix/store")
        || (is_named_so && files::is_empty_or_starts_with(&real, ELF_MAGIC))
}
