//! The files that a test sees in its mount namespace.
//!
//! The steps are planned beforehand, as the process that takes them must not allocate.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CStr, CString};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rustix::fs::{FileType, Mode, OFlags};
use rustix::io::Errno;
use rustix::mount::{MountFlags, UnmountFlags, mount, mount_bind_recursive, unmount};

use super::errno::checked;
use super::paths;
use crate::sandbox::Access;

/// The id of the test's user and group inside the namespace. It is not root's, so the test's program starts with no
/// capabilities.
pub const INNER_ID: u32 = 1000;

/// Where the machine's files are while the new root is built.
const OLD: &CStr = c"/.old";

/// The symbolic links of the new root, each with its target.
const LINKS: [(&CStr, &CStr); 4] = [
    (c"/dev/fd", c"/proc/self/fd"),
    (c"/dev/stdin", c"/proc/self/fd/0"),
    (c"/dev/stdout", c"/proc/self/fd/1"),
    (c"/dev/stderr", c"/proc/self/fd/2"),
];

/// Any other entry that the machine has in these folders appears as an empty, locked folder. Using it then fails with
/// "Permission denied", which shows that the sandbox is the cause. "No such file" would not.
const WITH_LOCKED_NAMES: [&str; 3] = ["/", "/etc", "/usr"];

/// The plan for a test's root folder.
#[derive(Default)]
pub struct Root {
    steps: Vec<Step>,
    /// The paths that the steps so far create.
    made: BTreeSet<PathBuf>,
}

enum Step {
    Folder(CString),
    /// Makes an empty folder that the test cannot enter.
    Locked(CString),
    /// Makes a file with this text.
    File(CString, String),
    /// Mounts the first path, which is the machine's, at the second.
    Bind(CString, CString, Permission),
}

#[derive(Clone, Copy, PartialEq)]
enum Permission {
    Read,
    Write,
}

impl Root {
    pub fn plan(access: &Access) -> Result<Root> {
        let mut root = Root::default();
        root.make_folder(Path::new("/proc"))?;
        let own_files = [
            ("/etc/hosts", "127.0.0.1 localhost\n::1 localhost\n".into()),
            ("/etc/nsswitch.conf", "hosts: files\n".into()),
            ("/etc/group", format!("student:x:{INNER_ID}:\n")),
            (
                "/etc/passwd",
                format!("student:x:{INNER_ID}:{INNER_ID}::/tmp:/bin/sh\n"),
            ),
        ];
        for (path, text) in own_files {
            root.make_file(Path::new(path), text)?;
        }
        root.bind_all(access)?;
        for folder in WITH_LOCKED_NAMES {
            root.make_folder(Path::new(folder))?;
            for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
                if root.made.insert(entry.path()) {
                    root.steps.push(Step::Locked(c_path(&entry.path())?));
                }
            }
        }
        Ok(root)
    }

    /// Plans a mount for each path that `access` allows. The last writable folder is also mounted at `/tmp`.
    fn bind_all(&mut self, access: &Access) -> Result<()> {
        // The map sorts the mounts by their place, so that a folder comes before what is mounted inside it.
        let mut binds = BTreeMap::new();
        let readable = paths::readable(access).map(|path| (path, (path, Permission::Read)));
        binds.extend(readable);
        let writable = access.write.iter().map(PathBuf::as_path);
        binds.extend(
            writable
                .clone()
                .map(|path| (path, (path, Permission::Write))),
        );
        let temporary = writable.clone().next_back();
        binds.extend(temporary.map(|path| (Path::new("/tmp"), (path, Permission::Write))));
        binds.retain(|_, (source, _)| source.exists());
        for (&place, &(source, permission)) in &binds {
            // One mount is enough for a folder and what it holds, and only then can files be
            // renamed between them.
            let outer = place
                .ancestors()
                .skip(1)
                .find_map(|ancestor| binds.get_key_value(ancestor));
            if outer.is_some_and(|(&outer, &bind)| bind == (outer, permission)) {
                continue;
            }
            if source.is_dir() {
                self.make_folder(place)?;
            } else {
                self.make_file(place, String::new())?;
            }
            let source = source.canonicalize()?;
            let source = CString::new([OLD.to_bytes(), source.as_os_str().as_bytes()].concat())?;
            self.steps
                .push(Step::Bind(source, c_path(place)?, permission));
        }
        Ok(())
    }

    fn make_folder(&mut self, path: &Path) -> Result<()> {
        if let Some(parent) = path.parent()
            && self.made.insert(path.into())
        {
            self.make_folder(parent)?;
            self.steps.push(Step::Folder(c_path(path)?));
        }
        Ok(())
    }

    fn make_file(&mut self, path: &Path, text: String) -> Result<()> {
        path.parent()
            .map_or(Ok(()), |parent| self.make_folder(parent))?;
        self.made.insert(path.into());
        self.steps.push(Step::File(c_path(path)?, text));
        Ok(())
    }

    /// Makes this the root of the calling process, which must be in its PID namespace already.
    pub fn enter(&self) -> io::Result<()> {
        use rustix::mount::{MountPropagationFlags as Propagation, mount_change};
        mount_change(c"/", Propagation::PRIVATE | Propagation::REC)?;
        let plain = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
        // Any folder would do, as `pivot_root` moves the mount off it again.
        mount(c"tmpfs", c"/tmp", c"tmpfs", plain, c"mode=755")?;
        rustix::process::chdir(c"/tmp")?;
        let old_from_here = &OLD[1..];
        rustix::fs::mkdir(old_from_here, Mode::RWXU)?;
        rustix::process::pivot_root(c".", old_from_here)?;
        self.steps.iter().try_for_each(Step::take)?;
        for (link, target) in LINKS {
            rustix::fs::symlink(target, link)?;
        }
        // With these options, `/proc` shows the test's own processes, and nothing of the machine.
        let options = c"hidepid=ptraceable,subset=pid";
        let read_only = plain | MountFlags::RDONLY;
        mount(c"proc", c"/proc", c"proc", read_only, options)?;
        unmount(OLD, UnmountFlags::DETACH)?;
        rustix::fs::rmdir(OLD)?;
        make_read_only(c"/", 0)
    }
}

impl Step {
    fn take(&self) -> io::Result<()> {
        match self {
            Step::Folder(path) => match rustix::fs::mkdir(&**path, Mode::from(0o755)) {
                // Only a real folder will do. Below `/tmp`, a test could have left a link that leads to the machine's
                // files.
                Err(Errno::EXIST) if is_folder(path)? => {}
                other => other?,
            },
            Step::Locked(path) => rustix::fs::mkdir(&**path, Mode::empty())?,
            Step::File(path, text) => {
                let flags = OFlags::CREATE | OFlags::EXCL | OFlags::WRONLY | OFlags::CLOEXEC;
                match rustix::fs::open(&**path, flags, Mode::from(0o644)) {
                    Err(Errno::EXIST) => {}
                    file => drop(rustix::io::write(file?, text.as_bytes())?),
                }
            }
            Step::Bind(source, place, permission) => {
                mount_bind_recursive(&**source, &**place)?;
                if *permission == Permission::Read {
                    make_read_only(place, libc::AT_RECURSIVE)?;
                }
            }
        }
        Ok(())
    }
}

fn is_folder(path: &CStr) -> io::Result<bool> {
    Ok(FileType::from_raw_mode(rustix::fs::lstat(path)?.st_mode).is_dir())
}

#[allow(unsafe_code)]
fn make_read_only(mount: &CStr, flags: i32) -> io::Result<()> {
    let change = libc::mount_attr {
        attr_set: libc::MOUNT_ATTR_RDONLY,
        attr_clr: 0,
        propagation: 0,
        userns_fd: 0,
    };
    let (call, size) = (libc::SYS_mount_setattr, size_of_val(&change));
    let (from, path) = (libc::AT_FDCWD, mount.as_ptr());
    // SAFETY: the kernel only reads the path and `change`, which has the given size.
    checked(unsafe { libc::syscall(call, from, path, flags, &raw const change, size) }).map(drop)
}

pub fn c_path(path: &Path) -> io::Result<CString> {
    Ok(CString::new(path.as_os_str().as_bytes())?)
}
