//! The `wildwind` program: arguments, progress and messages.

mod args;
mod compute;
mod failure;
mod new;
mod outputs;
mod run;

use std::process::ExitCode;

use clap::Parser;
use wildwind_core::Simd;
use wildwind_io::SceneFile;

use args::{Arguments, Command, SceneArgs};
use failure::Failure;

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Run(args) => run::run(&args),
        Command::New(args) => new::new(&args),
        Command::Check(args) => check(&args),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn check(args: &SceneArgs) -> Result<(), Failure> {
    let file = SceneFile::open(&args.scene, &args.sets)?;
    let world = file.world(Simd::default())?;
    let names: Vec<&str> = world.names().collect();
    let things = if names.is_empty() { "no things".into() } else { names.join(", ") };
    eprintln!("{} is fine: {} frames of {things}", args.scene.display(), file.scene.frames());
    Ok(())
}
