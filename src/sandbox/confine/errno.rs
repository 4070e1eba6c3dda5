//! Turning the C library's way of failing into a `Result`.

use std::io;

/// The result of a call to the C library, for which a negative number means an error.
pub fn checked<T: Copy + Into<i64>>(result: T) -> io::Result<T> {
    if result.into() < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(result)
}
