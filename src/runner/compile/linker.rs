//! Choosing the `cc` that rustc links with, and saying how to install one.
//!
//! The first `cc` on the `PATH` may be ccache or another wrapper. Such a program needs a home folder,
//! a cache or a server, which the sandbox hides, and it adds nothing to linking.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::files;

const ELF_MAGIC: &[u8] = b"\x7fELF";

const ON_LINUX: &str = "Install one: `sudo apt install build-essential` on Debian, Ubuntu and WSL, \
    `sudo dnf install gcc` on Fedora, `sudo pacman -S base-devel` on Arch, or `apk add build-base` \
    on Alpine.";
const ON_MACOS: &str = "Install Apple's command line tools: `xcode-select --install`.";
const XCODE_LICENCE: &str =
    "Xcode has one, but wants its licence accepted first: `sudo xcodebuild -license`.";
const WITH_MSVC: &str = "Install the Build Tools for Visual Studio from \
    https://visualstudio.microsoft.com/visual-cpp-build-tools/, with \"Desktop development with \
    C++\" ticked. VS Code is not enough.";
const WITH_MINGW: &str =
    "Install MinGW-w64 from https://www.msys2.org, and add its `bin` folder to the PATH.";
const ON_THIS_SYSTEM: &str = match (cfg!(windows), cfg!(target_os = "macos")) {
    (true, _) => WITH_MINGW,
    (_, true) => ON_MACOS,
    _ => ON_LINUX,
};

/// Pieces of a line with which a tool says that the linker or a part of it is missing, and the cure.
const MISSING: [(&[&str], &str); 11] = [
    (&["linker `link.exe` not found"], WITH_MSVC),
    // Git for Windows has another program of that name.
    (&["link: extra operand"], WITH_MSVC),
    (&["LNK1181", "kernel32.lib"], WITH_MSVC),
    (&["xcrun: error:"], ON_MACOS),
    (&["xcode-select:", "developer tools"], ON_MACOS),
    (&["agree", "Xcode", "license"], XCODE_LICENCE),
    (&["dlltool", "not found"], WITH_MINGW),
    (&["linker `", "cc` not found"], ON_THIS_SYSTEM),
    (&["failed to find tool", "cc"], ON_THIS_SYSTEM),
    // gcc is there, but not the C library's files.
    (&["cannot", "crt1.o: No such file"], ON_LINUX),
    (&["cannot", "crti.o: No such file"], ON_LINUX),
];

/// The machine has no linker that works.
#[derive(Debug)]
pub struct NoLinker {
    complaint: String,
    cure: &'static str,
}

impl std::error::Error for NoLinker {}

impl std::fmt::Display for NoLinker {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let NoLinker { complaint, cure } = self;
        write!(
            f,
            "Rust needs the linker of a C compiler, and found none that works.\n\
             {cure} Then try again in a new terminal.\nThe compiler said: {complaint}"
        )
    }
}

/// Fails if `errors` say that the linker is missing. They must not come from a student's code, which
/// could say anything.
pub fn check_installed(errors: &str) -> Result<(), NoLinker> {
    for line in errors.lines() {
        let is_here = |(pieces, _): &&(&[&str], _)| pieces.iter().all(|it| line.contains(it));
        if let Some(&(_, cure)) = MISSING.iter().find(is_here) {
            let complaint = line.trim().trim_start_matches("= note: ");
            let complaint = complaint.trim_start_matches("error: ").into();
            return Err(NoLinker { complaint, cure });
        }
    }
    Ok(())
}

/// The first `cc` on the `PATH` that is a real compiler, or else the first wrapper. On any system but Linux, it is
/// `None`.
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
