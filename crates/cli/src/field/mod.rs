//! `wildwind field`.

mod sample;
mod source;

use clap::Subcommand;

use crate::failure::Failure;

#[derive(Subcommand)]
pub enum FieldCommand {
    /// Give a field's value at each of a list of points
    Sample(sample::SampleArgs),
}

pub fn field(command: &FieldCommand) -> Result<(), Failure> {
    match command {
        FieldCommand::Sample(args) => sample::sample(args),
    }
}
