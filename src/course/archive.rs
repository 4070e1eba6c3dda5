//! The `.tar.gz` files that handouts and submissions come in.

use anyhow::Result;
use flate2::Compression;
use flate2::write::GzEncoder;

/// How every gzip file starts.
pub const MAGIC: &[u8] = &[0x1f, 0x8b];

/// An archive of `files`, each given as its path and its content.
pub fn pack(files: impl IntoIterator<Item = (String, impl AsRef<[u8]>)>) -> Result<Vec<u8>> {
    // Cargo goes by file times, so a newer archive's files must look newer.
    let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    for (path, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.as_ref().len() as u64);
        header.set_mode(0o644);
        header.set_mtime(now.as_secs());
        tar.append_data(&mut header, path, content.as_ref())?;
    }
    Ok(tar.into_inner()?.finish()?)
}
