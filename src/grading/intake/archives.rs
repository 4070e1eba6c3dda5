//! Reading archives as streams. Nothing here makes a file by a name from an archive.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use flate2::bufread::GzDecoder;
use zip::{CompressionMethod, ZipArchive};

use super::limits::{Fault, MAX_PATH_BYTES, Ration};
use super::names;

/// What an entry of an archive or a folder is.
pub enum Member<'a> {
    File(&'a mut dyn Read),
    Link,
    Folder,
}

/// Calls `visit` with the path of each entry, in the archive's order.
pub fn each_in_tar(
    stream: &mut dyn Read,
    unpacked: &Ration,
    visit: &mut dyn FnMut(String, Member) -> Result<(), Fault>,
) -> Result<(), Fault> {
    // The tar crate reads a long name into memory, however long it is.
    const HEADER_BYTES: u64 = 1 << 20;
    let next_entry = Ration::new(HEADER_BYTES, "1 MiB for a tar header".into());
    let mut archive = tar::Archive::new(next_entry.meter(Unending(&mut *stream)));
    for entry in archive.entries()? {
        let mut entry = entry?;
        let kind = entry.header().entry_type();
        let size = match kind.is_gnu_sparse() {
            true => entry.header().entry_size()?,
            false => entry.size(),
        };
        unpacked.expect(size)?;
        next_entry.refill(size.saturating_add(HEADER_BYTES));
        let path = checked_path(&names::decode(&entry.path_bytes()))?;
        if kind.is_symlink() || kind.is_hard_link() {
            visit(path, Member::Link)?;
        } else if kind.is_dir() || entry.path_bytes().ends_with(b"/") {
            visit(path, Member::Folder)?;
        } else if kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse() {
            visit(path, Member::File(&mut entry))?;
        }
    }
    // The checksum of a gzip or zip around the tar comes after its padding.
    io::copy(&mut stream.take(16 << 20), &mut io::sink())?;
    Ok(())
}

/// A tar ends with a mark. If the data ends first, it was cut short, even between two entries.
struct Unending<R>(R);

impl<R: Read> Read for Unending<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            0 if !buffer.is_empty() => Err(io::ErrorKind::UnexpectedEof.into()),
            count => Ok(count),
        }
    }
}

fn checked_path(name: &str) -> Result<String, Fault> {
    if name.len() > MAX_PATH_BYTES {
        return Err(Fault::over(format!("{MAX_PATH_BYTES} bytes for a path")));
    }
    Ok(names::clean_path(name))
}

pub fn open_zip<R: Read + Seek>(reader: R) -> Result<ZipArchive<R>, Fault> {
    let zip = ZipArchive::new(reader)?;
    // In a zip that has lost its end, the index of a zip inside it may be found instead.
    if zip.offset() > 4 {
        return Err(Fault::damaged("its list of entries is missing"));
    }
    Ok(zip)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ZipMember {
    File,
    Link,
    Folder,
}

/// The path and kind of an entry, for which nothing is inflated.
pub fn zip_member<R: Read + Seek>(
    zip: &ZipArchive<R>,
    index: usize,
) -> Result<(String, ZipMember), Fault> {
    let entry = zip.by_index_data(index)?;
    let kind = match (entry.is_dir(), entry.is_symlink()) {
        (true, _) => ZipMember::Folder,
        (_, true) => ZipMember::Link,
        _ => ZipMember::File,
    };
    Ok((checked_path(&entry.name()?)?, kind))
}

pub fn zip_content<R: Read + Seek>(
    zip: &mut ZipArchive<R>,
    index: usize,
) -> Result<impl Read, Fault> {
    let content = zip.by_index(index)?;
    match content.compression() {
        CompressionMethod::Stored | CompressionMethod::Deflated => Ok(content),
        _ => Err(Fault::File(
            "is compressed in an unusual way, and only Deflate can be read".into(),
        )),
    }
}

/// Inflates every member of a gzip file. Unlike `MultiGzDecoder`, it accepts the padding that
/// macOS's `tar` leaves after the last one.
pub struct Gunzip<R>(Option<GzDecoder<BufReader<R>>>);

impl<R: Read> Gunzip<R> {
    pub fn new(stream: R) -> Gunzip<R> {
        Gunzip(Some(GzDecoder::new(BufReader::new(stream))))
    }

    /// The name that the file had before it was compressed.
    pub fn original_name(&self) -> Option<String> {
        let name = self.0.as_ref()?.header()?.filename()?;
        checked_path(&names::decode(name)).ok()
    }
}

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let has_more = member.get_mut().fill_buf()?.starts_with(b"\x1f");
            let done = self.0.take().filter(|_| has_more);
            self.0 = done.map(|done| GzDecoder::new(done.into_inner()));
        }
        Ok(0)
    }
}

/// A stretch of a file. Each clone has a position of its own, so threads can share the file.
#[derive(Clone)]
pub struct Window {
    file: Arc<Mutex<File>>,
    start: u64,
    end: u64,
    position: u64,
}

impl Window {
    pub fn whole(file: File) -> io::Result<Window> {
        Ok(Window {
            start: 0,
            end: file.metadata()?.len(),
            position: 0,
            file: Arc::new(Mutex::new(file)),
        })
    }

    /// A copy of `stream` in a file without a name, which goes when the last clone does.
    pub fn spill(stream: &mut dyn Read, scratch: &Path) -> Result<Window, Fault> {
        let mut file = unnamed_file(scratch)?;
        io::copy(stream, &mut file)?;
        file.flush()?;
        Ok(Window::whole(file)?)
    }

    pub fn part(&self, start: u64, end: u64) -> Window {
        Window {
            file: Arc::clone(&self.file),
            start,
            end,
            position: start,
        }
    }
}

pub fn unnamed_file(scratch: &Path) -> Result<File, Fault> {
    std::fs::create_dir_all(scratch)
        .and_then(|()| tempfile::tempfile_in(scratch))
        .map_err(|error| {
            let cause = format!("cannot write in {}: {error}", scratch.display());
            Fault::Grader(io::Error::new(error.kind(), cause))
        })
}

impl Read for Window {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.end {
            return Ok(0);
        }
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.position))?;
        let count = (&*file).take(self.end - self.position).read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Window {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => self.start.checked_add(offset),
            SeekFrom::End(offset) => self.end.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position
            .filter(|&position| position >= self.start)
            .ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position - self.start)
    }
}
