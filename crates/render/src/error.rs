//! What can go wrong in drawing and encoding.

/// Why a picture or a movie could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The settings ask for something that the format or the device cannot do.
    #[error("{0}")]
    BadInput(String),
    /// The machine has no graphics driver.
    #[error(
        "pictures need a Vulkan, Metal or DirectX 12 driver, and none was found\n\
         Install your graphics card's driver, or on Linux Mesa's software one, which needs no card:\n  \
         Debian, Ubuntu:  sudo apt install mesa-vulkan-drivers\n  \
         Fedora:          sudo dnf install mesa-vulkan-drivers\n  \
         without root:    conda install -c conda-forge mesa-lavapipe libvulkan-loader"
    )]
    NoDriver,
    /// The graphics device was lost, ran out of memory or refused the work.
    #[error("the graphics device failed: {0}")]
    Device(String),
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
        matches!(self, Self::BadInput(_))
    }

    pub(crate) fn device(cause: impl ToString) -> Self {
        Self::Device(cause.to_string())
    }

    pub(crate) fn encoder(cause: impl ToString) -> Self {
        Self::Encoder(cause.to_string())
    }
}
