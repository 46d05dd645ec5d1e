//! A species as it comes from a file.

use std::path::{Path, PathBuf};

use wildwind_core::Problem;
use wildwind_core::param::Within;
use wildwind_core::tree::{LSystem, Species};

use crate::arbaro::Arbaro;
use crate::disk::{Disk, read_toml};
use crate::document::Document;
use crate::overrides::Override;
use crate::{InputError, built_in, extension};

/// A species, and the text that it was read from.
pub struct SpeciesFile {
    /// The rules.
    pub species: Species,
    /// Every file that was read for it.
    pub inputs: Vec<PathBuf>,
    document: Document,
    arbaro: Option<Arbaro>,
    overrides: Vec<Override>,
}

impl SpeciesFile {
    /// Reads a species file, one of Arbaro's or a built-in species. Each of `sets` is a `KEY=VALUE`.
    pub fn open(path: &Path, sets: &[String]) -> Result<Self, InputError> {
        Self::read(&path.to_string_lossy(), path, sets)
    }

    /// Reads the file at `path` or, if there is none, the built-in species called `name`.
    pub(crate) fn read(name: &str, path: &Path, sets: &[String]) -> Result<Self, InputError> {
        let (document, on_disk) = read_toml("species", name, path, built_in::SPECIES)?;
        let arbaro = (extension(path) == "xml").then(|| Arbaro::parse(&document)).transpose()?;
        let mut value = arbaro.as_ref().map_or_else(|| document.value(), |xml| Ok(xml.value()))?;
        let overrides =
            sets.iter().map(|text| Override::parse(text)).collect::<Result<Vec<_>, _>>()?;
        overrides.iter().try_for_each(|set| set.apply(&mut value))?;

        let disk = Disk::new(path.parent().unwrap_or(path));
        let species = Species::default();
        let mut file = Self { species, inputs: Vec::new(), document, arbaro, overrides };
        file.species = disk.read_file(&value).map_err(|fault| file.blame(fault))?;
        let syntax = file.species.lsystem.iter().try_for_each(LSystem::check_syntax);
        syntax.within("lsystem").map_err(|fault| file.blame(fault))?;
        file.inputs = disk.read.take();
        file.inputs.extend(on_disk.then(|| path.into()));
        Ok(file)
    }

    /// A fault in the species, pointing at the line or the `--set` that it comes from.
    pub fn blame(&self, problem: Problem) -> InputError {
        let in_file = self.arbaro.is_some() || self.document.find(&problem).1;
        let set = self.overrides.iter().rev().find_map(|set| set.blame(&problem, in_file));
        set.unwrap_or_else(|| match &self.arbaro {
            Some(arbaro) => arbaro.blame(&self.document, problem),
            None => self.document.blame(problem),
        })
    }
}
