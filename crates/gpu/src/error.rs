//! What can go wrong with a graphics device.

/// Why a device could not do its work.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The settings ask for something that the device cannot do.
    #[error("{0}")]
    BadInput(String),
    /// The machine has no graphics driver.
    #[error(
        "pictures and `--device gpu` need a Vulkan, Metal or DirectX 12 driver, and none was found\n\
         Install your graphics card's driver, or on Linux Mesa's software one, which needs no card:\n  \
         Debian, Ubuntu:  sudo apt install mesa-vulkan-drivers\n  \
         Fedora:          sudo dnf install mesa-vulkan-drivers\n  \
         without root:    conda install -c conda-forge mesa-lavapipe libvulkan-loader"
    )]
    NoDriver,
    /// The device has too little memory.
    #[error(
        "the graphics device has too little memory; use fewer agents, smaller pictures or `--device cpu`"
    )]
    OutOfMemory,
    /// The device was lost, or refused the work.
    #[error("the graphics device failed: {0}")]
    Device(String),
}

impl Error {
    /// The device failed for this `cause`.
    pub fn device(cause: impl ToString) -> Self {
        Self::Device(cause.to_string())
    }
}
