//! Devices that are small, or that fail.

use wildwind_core::*;
use wildwind_gpu::{Error, Gpu, Offloaded};

use crate::{GPU, assert_agree};

fn crowded() -> World {
    let mut world = World::default();
    world.add("boids", FlockDef { count: Some(5000), ..Default::default() }).unwrap();
    world.add("home", HiveDef { count: 2000, release_time: 0.0, ..Default::default() }).unwrap();
    world
}

#[test]
fn work_is_split_to_fit_small_buffers_and_few_workgroups() {
    let small = |limits| wgpu::Limits {
        max_storage_buffer_binding_size: 40_000,
        max_compute_workgroups_per_dimension: 7,
        ..limits
    };
    let small = Gpu::with_limits(small).unwrap();
    assert_agree(&small, crowded(), 3);

    let hash_on = |gpu| {
        let mut world = crowded();
        let offloaded = Offloaded::new(gpu, &mut world).unwrap();
        (0..10).for_each(|_| offloaded.step(&mut world).unwrap());
        offloaded.sync(&mut world).map(|()| world.hash()).unwrap()
    };
    assert_eq!(hash_on(&small), hash_on(&GPU));
}

#[test]
fn work_that_cannot_be_split_far_enough_is_refused_and_the_world_is_unharmed() {
    let tiny = |limits| wgpu::Limits {
        max_storage_buffer_binding_size: 40_000,
        max_storage_buffers_per_shader_stage: 8,
        ..limits
    };
    let (mut world, mut untouched) = (crowded(), crowded());
    let refusal = Offloaded::new(&Gpu::with_limits(tiny).unwrap(), &mut world).err().unwrap();
    assert!(
        matches!(&refusal, Error::BadInput(message) if message.contains("fewer agents")),
        "{refusal}"
    );
    world.step();
    untouched.step();
    assert_eq!(world.hash(), untouched.hash());
}

#[test]
fn a_lost_device_is_an_error() {
    let (gpu, mut world) = (Gpu::new().unwrap(), crowded());
    let offloaded = Offloaded::new(&gpu, &mut world).unwrap();
    offloaded.step(&mut world).unwrap();
    gpu.device.destroy();
    assert!(matches!(offloaded.step(&mut world), Err(Error::Device(_))));
    assert!(offloaded.frame(&mut world).is_err());
}

#[test]
fn a_flock_takes_at_most_128_bytes_an_agent() {
    let mut world = World::default();
    world.add("boids", FlockDef { count: Some(200_000), ..Default::default() }).unwrap();
    assert!(Offloaded::new(&GPU, &mut world).unwrap().bytes() <= 128 * 200_000);
}
