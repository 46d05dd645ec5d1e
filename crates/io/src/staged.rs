//! Outputs that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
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

/// `path` from the root, with links followed if it exists, so that two names for a file are equal.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|_| std::path::absolute(path))
}

impl Staged {
    /// Starts a file for `destination`, making its folder if need be.
    pub fn new(destination: &Path) -> io::Result<Self> {
        // A link stays a link, and the file that it names is what is replaced.
        let destination = real_path(destination)?;
        let former = fs::metadata(&destination).ok();
        match &former {
            Some(former) if former.is_dir() => Err(io::Error::other("it is a folder")),
            Some(former) if !former.is_file() => Err(io::Error::other("it is not a plain file")),
            Some(former) if former.permissions().readonly() => {
                Err(io::Error::other("it is read-only"))
            }
            _ => Ok(()),
        }?;
        let folder = destination.parent().unwrap_or(&destination);
        fs::create_dir_all(folder).map_err(|error| {
            io::Error::other(format!("cannot make the folder {}: {error}", folder.display()))
        })?;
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

    /// Writes all that the file is to hold, and closes it.
    pub fn fill(mut self, bytes: &[u8]) -> io::Result<Finished> {
        self.file.write_all(bytes)?;
        self.finish()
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
