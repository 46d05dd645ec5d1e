//! Finds a graphics device, and turns its failures into errors.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use pollster::block_on;

use crate::Error;

/// A device with its queue. Copies share the one device.
#[derive(Clone)]
pub struct Gpu {
    /// The device.
    pub device: wgpu::Device,
    /// Its queue.
    pub queue: wgpu::Queue,
    /// The adapter's name.
    pub name: String,
    /// The first failure. Later ones follow from it, and say less.
    failure: Arc<OnceLock<Error>>,
}

/// wgpu's own reader of `WGPU_ADAPTER_NAME` panics where nothing matches.
fn choose_adapter(instance: &wgpu::Instance) -> Result<wgpu::Adapter, Error> {
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::from_env()
            .unwrap_or(wgpu::PowerPreference::HighPerformance),
        ..Default::default()
    };
    let best = block_on(instance.request_adapter(&options)).map_err(|_| Error::NoDriver)?;
    let Ok(wanted) = std::env::var("WGPU_ADAPTER_NAME") else { return Ok(best) };
    let mut adapters = block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    let names: Vec<String> = adapters.iter().map(|adapter| adapter.get_info().name).collect();
    match names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase())) {
        Some(index) => Ok(adapters.swap_remove(index)),
        None => Err(Error::BadInput(format!(
            "WGPU_ADAPTER_NAME is `{wanted}`, but the adapters are `{}`",
            names.join("`, `")
        ))),
    }
}

impl Gpu {
    /// Opens the best device, with all that it can do.
    pub fn new() -> Result<Self, Error> {
        Self::with_limits(|limits| limits)
    }

    /// Opens the best device with less than it can do, to stand in for a smaller one.
    pub fn with_limits(reduce: impl FnOnce(wgpu::Limits) -> wgpu::Limits) -> Result<Self, Error> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = choose_adapter(&instance)?;
        let wishes = wgpu::DeviceDescriptor {
            required_limits: reduce(adapter.limits()),
            ..Default::default()
        };
        let (device, queue) = block_on(adapter.request_device(&wishes)).map_err(Error::device)?;

        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| match error {
                wgpu::Error::OutOfMemory { .. } => Error::OutOfMemory,
                error => Error::device(error),
            });
        }));
        device.set_device_lost_callback(move |_, cause| {
            on_loss.get_or_init(|| Error::device(format!("it was lost: {cause}")));
        });
        Ok(Self { device, queue, name: adapter.get_info().name, failure })
    }

    /// Reports whatever has gone wrong so far.
    pub fn check(&self) -> Result<(), Error> {
        self.failure.get().map_or(Ok(()), |failure| Err(failure.clone()))
    }

    /// Waits for all submitted work.
    pub fn wait(&self) -> Result<(), Error> {
        self.check()?;
        // wgpu panics if the device is lost during the wait.
        let wait = || self.device.poll(wgpu::PollType::wait_indefinitely());
        let outcome = catch_unwind(AssertUnwindSafe(wait));
        self.check()?;
        outcome.map_err(|_| Error::device("it was lost"))?.map_err(Error::device)?;
        Ok(())
    }
}
