//! Shader text on the disk.

mod places;
mod rewrite;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use dashmap::DashMap;
pub use places::Places;
pub use rewrite::{encode_like, rewrite};
use stagelight_source::{Files, MAX_FILE_BYTES, ReadError, SourceFile};

/// Gives the same answer for a path until told to forget it. A text is kept only while something else holds it.
#[derive(Default)]
pub struct Disk {
    files: DashMap<PathBuf, Result<Weak<SourceFile>, ReadError>>,
    folders: DashMap<PathBuf, Vec<String>>,
    real_paths: DashMap<PathBuf, Arc<Path>>,
}

impl Disk {
    /// For files or folders that were written, made or deleted.
    pub fn forget(&self, changed: &[PathBuf]) {
        let really_changed: Places = changed.iter().map(|path| self.real_path(path).to_path_buf()).collect();
        let aliases = self.real_paths.iter().filter(|known| really_changed.hold(known.value()));
        let outdated: Places = aliases.map(|known| known.key().clone()).chain(changed.iter().cloned()).collect();
        self.real_paths.retain(|known, _| !outdated.hold(known));
        self.files.retain(|known, _| !outdated.hold(known));
        self.folders.retain(|known, _| !outdated.touch(known));
    }

    /// Equal for all the paths of one file, whatever links and letter case they have.
    pub fn real_path(&self, path: &Path) -> Arc<Path> {
        if let Some(known) = self.real_paths.get(path) {
            return known.clone();
        }
        let real: Arc<Path> = dunce::canonicalize(path).map_or_else(|_| path.into(), Into::into);
        self.real_paths.insert(path.into(), real.clone());
        real
    }

    /// Whether another path is known to lead to the same file.
    pub fn has_alias(&self, path: &Path) -> bool {
        let real = self.real_path(path);
        self.real_paths.iter().any(|known| *known.value() == real && known.key() != path)
    }

    /// In a linked folder, `..` leads a compiler above the link's target, and not above the link.
    pub fn find_above_link(&self, suffix: &Path, from: &Path) -> Option<PathBuf> {
        let above_link: Vec<_> = from.ancestors().skip(1).map(|folder| self.real_path(folder)).collect();
        let above_target =
            above_link.first()?.ancestors().filter(|folder| above_link.iter().all(|it| **it != **folder));
        above_target.map(|folder| folder.join(suffix)).find(|path| path.is_file())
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
    decode(&read_bytes(File::open(path).map_err(read_error)?)?, path)
}

pub fn read_bytes(reader: impl Read) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::with_capacity(16 << 10);
    reader.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(read_error)?;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(ReadError::Unusable(format!("it is larger than {} MB", MAX_FILE_BYTES >> 20)));
    }
    Ok(bytes)
}

/// Takes UTF-8, or UTF-16 after a byte order mark.
pub fn decode(bytes: &[u8], path: &Path) -> Result<Arc<SourceFile>, ReadError> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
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
        disk.forget(std::slice::from_ref(&path));
        assert!(Arc::ptr_eq(&disk.read(&path).unwrap(), &disk.read(&path).unwrap()));
        assert_eq!(disk.list(folder.path()), ["a.hlsl"]);
    }

    #[test]
    fn refuses_what_is_no_shader_text() {
        assert!(read(&std::env::temp_dir()).unwrap_err().to_string().contains("a folder"));
        assert!(decode(b"a\0b", Path::new("a")).unwrap_err().to_string().contains("binary"));
        assert!(read_bytes(io::repeat(b'a')).unwrap_err().to_string().contains("larger than 16 MB"));
    }
}
