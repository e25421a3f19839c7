//! Shader text on the disk.

mod rewrite;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use dashmap::DashMap;
pub use rewrite::rewrite;
use stagelight_source::{Files, MAX_FILE_BYTES, ReadError, SourceFile};

/// Gives the same answer for a path until told to forget it. A text is kept only while something else holds it.
#[derive(Default)]
pub struct Disk {
    files: DashMap<PathBuf, Result<Weak<SourceFile>, ReadError>>,
    folders: DashMap<PathBuf, Vec<String>>,
}

impl Disk {
    /// For a file or folder that was written, made or deleted.
    pub fn forget(&self, path: &Path) {
        self.files.retain(|known, _| !known.starts_with(path));
        self.folders.retain(|known, _| !known.starts_with(path) && !path.starts_with(known));
    }
}

impl Files for Disk {
    fn read(&self, path: &Path) -> Result<Arc<SourceFile>, ReadError> {
        // The entry stays locked during the read, so that two threads get one `Arc`.
        let mut known = self.files.entry(path.into()).or_insert(Ok(Weak::new()));
        if let Some(file) = known.as_ref().map_err(Clone::clone)?.upgrade() {
            return Ok(file);
        }
        let file = read(path);
        *known = file.as_ref().map(Arc::downgrade).map_err(Clone::clone);
        file
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let list = || {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
        };
        self.folders.entry(folder.into()).or_insert_with(list).clone()
    }
}

/// Reads a file afresh.
pub fn read(path: &Path) -> Result<Arc<SourceFile>, ReadError> {
    // Opening a pipe would wait for its writer.
    let metadata = fs::metadata(path).map_err(read_error)?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { "a folder" } else { "a device, pipe or socket" };
        return Err(ReadError::Unusable(format!("it is {kind}, not a file")));
    }
    read_from(File::open(path).map_err(read_error)?, path)
}

/// Reads the text that stands for `path`: UTF-8, or UTF-16 after a byte order mark.
pub fn read_from(reader: impl Read, path: &Path) -> Result<Arc<SourceFile>, ReadError> {
    let mut bytes = Vec::with_capacity(16 << 10);
    reader.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(read_error)?;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(ReadError::Unusable(format!("it is larger than {} MB", MAX_FILE_BYTES >> 20)));
    }
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        return Err(ReadError::Unusable(
            "it holds NUL bytes, so it is binary, or UTF-16 without a byte order mark".into(),
        ));
    }
    Ok(SourceFile::new(path, text))
}

fn read_error(error: io::Error) -> ReadError {
    match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidFilename => ReadError::NotFound,
        _ => ReadError::Unusable(error.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_an_answer_until_told_to_forget_it() {
        let folder = tempfile::tempdir().unwrap();
        let (disk, path) = (Disk::default(), folder.path().join("a.hlsl"));
        assert_eq!(disk.read(&path).unwrap_err(), ReadError::NotFound);
        assert!(disk.list(folder.path()).is_empty());
        fs::write(&path, "a").unwrap();
        assert!(disk.read(&path).is_err());
        disk.forget(&path);
        assert!(Arc::ptr_eq(&disk.read(&path).unwrap(), &disk.read(&path).unwrap()));
        assert_eq!(disk.list(folder.path()), ["a.hlsl"]);
    }

    #[test]
    fn refuses_what_is_no_shader_text() {
        let reason = |result: Result<_, _>| format!("{:?}", result.unwrap_err());
        assert!(reason(read(&std::env::temp_dir())).contains("a folder"));
        assert!(reason(read_from(&b"a\0b"[..], Path::new("a"))).contains("binary"));
        assert!(reason(read_from(io::repeat(b'a'), Path::new("a"))).contains("larger than 16 MB"));
    }
}
