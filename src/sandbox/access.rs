//! What a process is to be allowed: its files, and its rights.

use std::path::PathBuf;

/// What a confined process may touch, besides the system's libraries.
#[derive(Clone, Debug)]
#[cfg_attr(not(can_confine), allow(dead_code))]
pub struct Access {
    pub role: Role,
    /// What anyone may read, such as the toolchain.
    pub public: Vec<PathBuf>,
    /// Private files and folders to read and to run, such as the output of the previous step.
    pub read: Vec<PathBuf>,
    /// The folders that the process may write to. The last one holds its temporary files. In namespaces, a file can be
    /// renamed from one of them to another only if the later folder lies inside the earlier.
    pub write: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Reads the student's code without running it: rustc with its linker, or cargo with the
    /// course's build scripts and macros.
    Compiler,
    /// Runs the student's code. Any process that it starts is confined in the same way.
    Test(Rights),
}

/// What a test may do besides computing, and reading and writing its own files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rights {
    /// Change the permissions and times of its files. This right needs namespaces, so it is granted only where the
    /// system has them.
    pub file_attributes: bool,
    /// Start the programs that it may read, and wait for them.
    pub own_programs: bool,
    /// Start the system's programs too, and signal what it has started.
    pub processes: bool,
    /// Use sockets, on a loopback interface of its own.
    pub network: bool,
}
