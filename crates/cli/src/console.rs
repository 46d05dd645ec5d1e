//! Standard output and standard error. Unlike `println!`, these do not panic on a closed pipe.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use crate::failure::{Failure, Writing};

/// The file name that stands for standard output.
pub const STANDARD_OUTPUT: &str = "-";

/// Writes a result. A reader such as `head` may leave once it has seen enough.
pub fn print(text: &str) -> Result<(), Failure> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.writing(Path::new("standard output")),
    }
}

/// Writes a line for the user. If that fails, there is nowhere left to say so.
pub fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
