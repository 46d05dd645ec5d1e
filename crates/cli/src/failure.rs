//! Why a command stopped, and how it says so.

use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;

use miette::{MietteHandlerOpts, Report};
use wildwind_core::Problem;
use wildwind_io::InputError;

use crate::console::tell;

pub enum Failure {
    /// The user can mend it in a file or an argument.
    Input(InputError),
    Other(String),
}

impl Failure {
    pub fn input(message: impl Into<String>) -> Self {
        Self::Input(InputError::new(message))
    }

    /// Prints the message, and gives the exit status.
    pub fn report(self) -> ExitCode {
        let (error, status) = match self {
            Self::Input(error) => (error, 2),
            Self::Other(message) => (InputError::new(message), 1),
        };
        // Unbroken lines keep paths whole, for people and scripts that search for them.
        let _ = miette::set_hook(Box::new(|_| {
            Box::new(MietteHandlerOpts::new().wrap_lines(false).build())
        }));
        tell(format!("{:?}", Report::new(error)).trim_end());
        ExitCode::from(status)
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Self::Input(error)
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Input(problem.into())
    }
}

impl From<wildwind_render::Error> for Failure {
    fn from(error: wildwind_render::Error) -> Self {
        if error.is_bad_input() {
            Self::input(error.to_string())
        } else {
            Self::Other(error.to_string())
        }
    }
}

impl From<wildwind_gpu::Error> for Failure {
    fn from(error: wildwind_gpu::Error) -> Self {
        wildwind_render::Error::from(error).into()
    }
}

/// Names the file that an error came from writing.
pub trait Writing<T> {
    fn writing(self, path: &Path) -> Result<T, Failure>;
}

impl<T, E: Display> Writing<T> for Result<T, E> {
    fn writing(self, path: &Path) -> Result<T, Failure> {
        self.map_err(|error| Failure::Other(format!("cannot write {}: {error}", path.display())))
    }
}
