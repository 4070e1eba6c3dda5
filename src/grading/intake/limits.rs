//! How much one submission may hold, and the reasons for which reading stops.

use std::fmt;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use zip::result::ZipError;

use crate::files::MAX_TEXT_BYTES;

/// The most files and folders in one submission. What is in a `target` folder counts only inside an archive.
pub const MAX_ENTRIES: usize = 100_000;
/// The most entries in a class's own archive, not counting those that are ignored.
pub const MAX_CLASS_ENTRIES: usize = 500_000;
/// The most bytes that may be inflated to get at one submission's exercise files. A tar.gz must be inflated whole.
pub const MAX_UNPACKED_BYTES: u64 = 4 << 30;
/// The most archives inside one another. A tar.gz counts as one.
pub const MAX_NESTING: usize = 5;
pub const MAX_PATH_BYTES: usize = 4096;
/// The most copies of exercise files and unreadable files in one submission, counted together.
pub const MAX_FINDINGS: usize = 2000;
/// The most bytes in all copies of exercise files together. The other files of crates may have as many again.
pub const MAX_SOURCE_BYTES: usize = 16 << 20;
/// The most bytes in a zip's list of entries, which is held in memory.
pub const MAX_ZIP_LIST_BYTES: u64 = 24 << 20;

/// Completes a sentence that starts with a file's name.
pub fn too_large_for_source() -> String {
    let limit = MAX_TEXT_BYTES >> 20;
    format!("is over the limit of {limit} MiB for a source file")
}

/// Why reading stopped. Each text completes a sentence that starts with a file's name.
#[derive(Debug)]
pub enum ReadError {
    /// This file cannot be used, but the rest of the submission may be fine.
    BadFile(String),
    /// The whole submission is refused.
    OverLimit(String),
    /// Not the student's fault: a full disk, for example.
    Grader(anyhow::Error),
}

impl ReadError {
    pub fn damaged(detail: impl fmt::Display) -> ReadError {
        ReadError::BadFile(format!("is damaged or cut short ({detail})"))
    }

    pub fn encrypted() -> ReadError {
        ReadError::BadFile("is encrypted with a password".into())
    }

    pub fn over(limit: impl fmt::Display) -> ReadError {
        ReadError::OverLimit(format!("is over the limit of {limit}"))
    }

    pub fn long_path() -> ReadError {
        ReadError::over(format!("{MAX_PATH_BYTES} bytes for a path"))
    }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> ReadError {
        match error.kind() {
            // Only the operating system's errors have a number. A decoder's have none.
            _ if error.raw_os_error().is_some() => ReadError::Grader(error.into()),
            io::ErrorKind::QuotaExceeded => ReadError::over(error),
            _ => ReadError::damaged(error),
        }
    }
}

impl From<ZipError> for ReadError {
    fn from(error: ZipError) -> ReadError {
        match error {
            ZipError::Io(error) => error.into(),
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => ReadError::encrypted(),
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
                ReadError::BadFile(format!("is a kind of zip that cannot be read ({error})"))
            }
            _ => ReadError::damaged(error),
        }
    }
}

/// How many bytes may still be read. Clones share the count.
#[derive(Clone)]
pub struct ByteBudget {
    left: Arc<AtomicU64>,
    /// The limit in words, for the error.
    limit: Arc<str>,
}

impl ByteBudget {
    pub fn new(bytes: u64, limit: String) -> ByteBudget {
        let (left, limit) = (Arc::new(bytes.into()), limit.into());
        ByteBudget { left, limit }
    }

    pub fn set(&self, bytes: u64) {
        self.left.store(bytes, Relaxed);
    }

    /// Fails if fewer than `bytes` are left.
    pub fn check(&self, bytes: u64) -> io::Result<()> {
        if bytes > self.left.load(Relaxed) {
            return Err(io::Error::new(io::ErrorKind::QuotaExceeded, &*self.limit));
        }
        Ok(())
    }

    /// Wraps `reader`, so that what it reads is taken from this budget.
    pub fn charge<R>(&self, reader: R) -> Budgeted<R> {
        let budget = self.clone();
        Budgeted { reader, budget }
    }
}

/// A reader that fails once its [`ByteBudget`] is used up.
#[derive(Clone)]
pub struct Budgeted<R> {
    reader: R,
    budget: ByteBudget,
}

impl<R: Read> Read for Budgeted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.budget.check(count as u64)?;
        self.budget.left.fetch_sub(count as u64, Relaxed);
        Ok(count)
    }
}

impl<R: Seek> Seek for Budgeted<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.reader.seek(to)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn readers_share_a_budget_and_the_limit_is_named() {
        let budget = ByteBudget::new(10, "10 bytes".into());
        let read = |bytes| budget.charge(io::repeat(0)).read(&mut vec![0; bytes]);
        assert_eq!(read(6).unwrap(), 6);
        assert_eq!(read(4).unwrap(), 4);
        let error = ReadError::from(read(1).unwrap_err());
        assert!(matches!(error, ReadError::OverLimit(it) if it == "is over the limit of 10 bytes"));
    }

    #[test]
    fn a_full_disk_is_the_graders_fault_and_bad_data_is_not() {
        let full_disk = ZipError::Io(io::Error::from_raw_os_error(28));
        assert!(matches!(full_disk.into(), ReadError::Grader(_)));
        let cut_short = io::Error::from(io::ErrorKind::UnexpectedEof);
        assert!(matches!(cut_short.into(), ReadError::BadFile(_)));
    }
}
