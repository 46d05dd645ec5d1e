//! What can go wrong in drawing and encoding.

/// Why a picture or a movie could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The settings ask for something that the format or the device cannot do.
    #[error("{0}")]
    BadInput(String),
    /// There is no graphics device, or it failed.
    #[error(transparent)]
    Device(#[from] wildwind_gpu::Error),
    /// An encoder refused a picture.
    #[error("cannot encode: {0}")]
    Encoder(String),
    /// The output could not be written.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Error {
    /// Whether the user's settings are the cause, and not the machine.
    pub fn is_bad_input(&self) -> bool {
        matches!(self, Self::BadInput(_) | Self::Device(wildwind_gpu::Error::BadInput(_)))
    }

    pub(crate) fn encoder(cause: impl ToString) -> Self {
        Self::Encoder(cause.to_string())
    }
}
