//! `wildwind new`.

use std::io::Write;
use std::path::Path;

use wildwind_core::Problem;
use wildwind_io::Staged;
use wildwind_io::built_in::SCENES;

use crate::args::NewArgs;
use crate::failure::{Failure, Writing};

pub fn new(args: &NewArgs) -> Result<(), Failure> {
    let print = |text: &str| {
        std::io::stdout().write_all(text.as_bytes()).writing(Path::new("standard output"))
    };
    let Some(name) = &args.name else {
        return print(
            &SCENES
                .iter()
                .map(|scene| format!("{:20}{}\n", scene.name, scene.summary()))
                .collect::<String>(),
        );
    };
    let unknown =
        || Problem::unknown("built-in scene", name, SCENES.iter().map(|scene| scene.name));
    let scene = SCENES.iter().find(|scene| scene.name == name).ok_or_else(unknown)?;
    let path = args.out.clone().unwrap_or_else(|| format!("{name}.toml").into());
    if path == Path::new("-") {
        return print(scene.text);
    }
    if path.exists() {
        return Err(Failure::input(format!(
            "{} is there already; give another name with -o",
            path.display()
        )));
    }
    let staged = Staged::new(&path).writing(&path)?;
    staged.file().and_then(|mut file| file.write_all(scene.text.as_bytes())).writing(&path)?;
    staged.finish().and_then(|file| file.commit()).writing(&path)?;
    eprintln!("wrote {}", path.display());
    Ok(())
}
