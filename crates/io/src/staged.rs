//! Outputs that appear whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile, TempPath};

/// A file that is being written beside its destination, under a hidden name. Dropping it removes it.
pub struct Staged {
    file: NamedTempFile,
    destination: PathBuf,
}

/// A whole file, closed, that waits to take its destination's place. Dropping it removes it.
pub struct Finished {
    path: TempPath,
    destination: PathBuf,
}

impl Staged {
    /// Starts a file for `destination`, making its folder if need be.
    pub fn new(destination: &Path) -> io::Result<Self> {
        // A link stays a link, and the file that it names is what is replaced.
        let destination =
            fs::canonicalize(destination).or_else(|_| std::path::absolute(destination))?;
        let former = fs::metadata(&destination).ok();
        if former
            .as_ref()
            .is_some_and(|former| !former.is_file() || former.permissions().readonly())
        {
            return Err(io::Error::other(
                "something is there already that is not a file, or is read-only",
            ));
        }
        let folder = destination.parent().unwrap_or(&destination);
        fs::create_dir_all(folder)?;
        // `tempfile` alone would make a file that only its owner can read.
        let file = Builder::new()
            .prefix(".wildwind-")
            .suffix(".part")
            .make_in(folder, |path| File::create_new(path))?;
        former.map(|former| file.as_file().set_permissions(former.permissions())).transpose()?;
        Ok(Self { file, destination })
    }

    /// A handle to write through.
    pub fn file(&self) -> io::Result<File> {
        self.file.as_file().try_clone()
    }

    /// The folder that it is in.
    pub fn folder(&self) -> &Path {
        self.destination.parent().unwrap_or(&self.destination)
    }

    /// Closes the file, once everything is written.
    pub fn finish(self) -> io::Result<Finished> {
        // Only a file that replaces another can lose anything in a power cut, so only it waits for the disk.
        if self.destination.exists() {
            self.file.as_file().sync_all()?;
        }
        Ok(Finished { path: self.file.into_temp_path(), destination: self.destination })
    }
}

impl Finished {
    /// Where it will go.
    pub fn destination(&self) -> &Path {
        &self.destination
    }

    /// Puts it in place, in one step.
    pub fn commit(self) -> io::Result<()> {
        Ok(self.path.persist(self.destination)?)
    }
}
