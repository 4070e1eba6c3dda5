//! Takes the chance out of the system's random numbers, so that the same code gets the same verdict.
//!
//! Those numbers decide the order of a `HashMap`, and seed `rand` and proptest. This module defines `getrandom` and
//! `syscall`, which are found before those of the C library.

#![allow(unsafe_code)]

use std::ffi::{c_char, c_long, c_uint, c_void};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

const SYS_GETRANDOM: c_long = if cfg!(target_arch = "x86_64") {
    318
} else if cfg!(any(target_arch = "aarch64", target_arch = "riscv64")) {
    278
} else {
    -1
};
/// The flag with which the standard library asks for the keys of hash tables.
const FOR_HASH_KEYS: c_long = 4;
const RTLD_NEXT: *mut c_void = std::ptr::without_provenance_mut(usize::MAX);

type Syscall =
    unsafe extern "C" fn(c_long, c_long, c_long, c_long, c_long, c_long, c_long) -> c_long;

unsafe extern "C" {
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
}

/// The standard library refers to `getrandom` only weakly, which would not get it linked.
#[used]
static LINKED: unsafe extern "C" fn(*mut u8, usize, c_uint) -> isize = getrandom;

/// # Safety
/// `buffer` must have room for `length` bytes.
#[cfg_attr(
    any(
        target_arch = "x86_64",
        target_arch = "aarch64",
        target_arch = "riscv64"
    ),
    unsafe(no_mangle)
)]
unsafe extern "C" fn getrandom(buffer: *mut u8, length: usize, flags: c_uint) -> isize {
    // SAFETY: the caller vouches for the buffer.
    unsafe { syscall(SYS_GETRANDOM, buffer as _, length as _, flags as _, 0, 0, 0) as isize }
}

/// Stands in for the C library's `syscall`, through which older versions of `rand` ask for random numbers. The real one
/// takes variable arguments, but on these processors they are passed like fixed ones.
///
/// # Safety
/// The arguments must be right for the call with this `number`.
#[cfg_attr(
    any(
        target_arch = "x86_64",
        target_arch = "aarch64",
        target_arch = "riscv64"
    ),
    unsafe(no_mangle)
)]
unsafe extern "C" fn syscall(
    number: c_long,
    a: c_long,
    b: c_long,
    c: c_long,
    d: c_long,
    e: c_long,
    f: c_long,
) -> c_long {
    if number == SYS_GETRANDOM
        && let Some(mut hasher) = stream(c as c_uint as c_long)
    {
        for offset in 0..b as usize {
            offset.hash(&mut hasher);
            // SAFETY: for this call, `a` is a buffer of `b` bytes.
            unsafe { (a as *mut u8).add(offset).write(hasher.finish() as u8) };
        }
        return b;
    }
    // The C library's own `syscall`. It is kept in an atomic, as waiting for a lock would call this function again.
    static REAL: AtomicPtr<c_void> = AtomicPtr::new(std::ptr::null_mut());
    // SAFETY: the C library has a function of this name, which takes these arguments.
    unsafe {
        if REAL.load(Relaxed).is_null() {
            REAL.store(dlsym(RTLD_NEXT, c"syscall".as_ptr()), Relaxed);
        }
        std::mem::transmute::<*mut c_void, Syscall>(REAL.load(Relaxed))(number, a, b, c, d, e, f)
    }
}

/// The hasher that gives the bytes for one request, or `None` if they are to be truly random.
fn stream(flags: c_long) -> Option<DefaultHasher> {
    static SEED: OnceLock<Option<String>> = OnceLock::new();
    let seed = SEED.get_or_init(|| std::env::var("PATIENCE_SEED").ok());
    let request = match flags {
        // Every thread gets the same keys, so that the order in which threads ask does not matter.
        FOR_HASH_KEYS => 0,
        // Other requests are fixed only in the test's own process. Two programs that it starts must not draw the same
        // ids.
        _ => super::SECRET
            .get()
            .map(|_| super::RANDOM_REQUESTS.fetch_add(1, Relaxed) + 1)?,
    };
    let mut hasher = DefaultHasher::new();
    (seed.as_ref()?, request).hash(&mut hasher);
    Some(hasher)
}
