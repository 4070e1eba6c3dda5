//! What kind of file this is, by its first bytes.

use std::io::{self, Read};

use super::archives::Zip;
use Format::{Document, OtherArchive};

/// How much of a file is read to tell its format. A tar header is this long, and no other format needs more.
const HEAD_BYTES: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Zip,
    Gzip,
    Tar,
    /// An archive that we cannot open, such as "a RAR archive".
    OtherArchive(&'static str),
    /// A file that is neither source nor an archive, such as "a PDF".
    Document(&'static str),
    Other,
}

const SIGNATURES: &[(&[u8], Format)] = &[
    (b"PK\x03\x04", Format::Zip),
    (b"PK\x05\x06", Format::Zip),
    (b"PK\x07\x08", Format::Zip),
    (b"\x1f\x8b", Format::Gzip),
    (b"Rar!\x1a\x07", OtherArchive("a RAR archive")),
    (b"7z\xbc\xaf\x27\x1c", OtherArchive("a 7z archive")),
    (b"\xfd7zXZ\0", OtherArchive("an xz archive")),
    (b"BZh", OtherArchive("a bzip2 archive")),
    (b"\x28\xb5\x2f\xfd", OtherArchive("a zstd archive")),
    (b"%PDF-", Document("a PDF")),
    (b"{\\rtf", Document("an RTF document")),
    (b"\xd0\xcf\x11\xe0", Document("an Office document")),
    (b"\x89PNG", Document("a picture")),
    (b"\xff\xd8\xff", Document("a picture")),
    (b"L\0\0\0\x01\x14\x02", Document("a Windows shortcut")),
    (b"book\0\0\0\0mark", Document("a macOS alias")),
    (b"version https://git-lfs", Document("a Git LFS pointer")),
];

/// The first bytes of a file, for [`Format::of`].
pub fn read_head(stream: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut head = Vec::with_capacity(HEAD_BYTES);
    stream.take(HEAD_BYTES as u64).read_to_end(&mut head)?;
    Ok(head)
}

impl Format {
    pub fn of(head: &[u8]) -> Format {
        // Checked first: a tar starts with a file's name, which could look like any signature.
        if is_tar_header(head) {
            return Format::Tar;
        }
        if let Some((_, format)) = SIGNATURES.iter().find(|(start, _)| head.starts_with(start)) {
            return *format;
        }
        let start = head.trim_ascii_start().to_ascii_lowercase();
        if start.starts_with(b"<!doctype html") || start.starts_with(b"<html") {
            return Document("a web page");
        }
        Format::Other
    }

    pub fn can_be_opened(self) -> bool {
        matches!(self, Format::Zip | Format::Gzip | Format::Tar)
    }
}

/// Whether `head` has a tar's signature, or else a right checksum, as the oldest tars have no signature.
fn is_tar_header(head: &[u8]) -> bool {
    if head.len() != HEAD_BYTES {
        return false;
    }
    let header = tar::Header::from_byte_slice(head);
    let mut summed = header.clone();
    summed.set_cksum();
    let is_signed = header.as_gnu().is_some() || header.as_ustar().is_some();
    is_signed || header.cksum().ok() == summed.cksum().ok()
}

/// What kind of document a zip is, if it has an entry that only such documents have.
pub fn document_in(zip: &Zip) -> Option<&'static str> {
    zip.file_names_raw().find_map(|name| match name {
        b"word/document.xml" => Some("a Word document"),
        b"xl/workbook.xml" | b"ppt/presentation.xml" => Some("an Office document"),
        b"META-INF/manifest.xml" => Some("an OpenDocument file"),
        b"Index/Document.iwa" => Some("a Pages document"),
        _ => None,
    })
}

/// Why a decoded file cannot be source, if it cannot.
pub fn why_not_text(text: &str) -> Option<&'static str> {
    let is_odd = |c: &char| c.is_control() && !c.is_whitespace();
    let odd: Vec<char> = text.chars().filter(is_odd).collect();
    if odd.len() * 20 <= text.chars().count() {
        None
    } else if odd.iter().all(|&c| c == '\0') {
        Some("is full of zero bytes, like UTF-16 without a byte order mark")
    } else {
        Some("is not a text file")
    }
}
