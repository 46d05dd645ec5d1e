//! `wildwind run`.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::Instant;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;
use wildwind_core::{Playback, Problem, Scene, World};
use wildwind_io::SceneFile;
use wildwind_render::Renderer;

use crate::args::RunArgs;
use crate::compute::{carry_on, median, spare_inputs};
use crate::failure::{Failure, Writing};
use crate::outputs::{Output, Shot, Want};

pub fn run(args: &RunArgs) -> Result<(), Failure> {
    let began = Instant::now();
    let simd = args.compute.start()?;
    let file = SceneFile::open(&args.scene.scene, &args.scene.sets)?;
    let (scene, world) = (&file.scene, file.world(simd)?);
    let frames = frames_asked(args, scene)?;
    if let Some(name) = args.only.iter().find(|name| world.handle(name).is_none()) {
        return Err(Problem::unknown("thing", name, world.names()).within("--only").into());
    }
    let paths = paths_asked(args)?;
    paths.iter().try_for_each(|path| spare_inputs(path, &file.inputs))?;
    let stats = args.compute.open_stats(&[&file.inputs[..], &paths].concat())?;
    let mut outputs = paths
        .iter()
        .map(|path| Output::open(path, scene, frames.end - 1))
        .collect::<Result<Vec<_>, _>>()?;

    let want = |number| outputs.iter().filter_map(|output| output.wants(number)).max();
    let wants = Wants { most: want(frames.start), last: want(frames.end - 1) };
    let mut film = Film::new(scene, world, frames, wants, stats.is_some())?;
    // Encoding goes on beside simulating and drawing.
    let (shots, queue) = sync_channel::<Shot>(2);
    let filmed = std::thread::scope(|scope| {
        let writer = scope.spawn(|| {
            queue.into_iter().try_for_each(|shot| outputs.iter_mut().try_for_each(|o| o.add(&shot)))
        });
        let filmed = film.shoot(&args.only, shots);
        writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(filmed)
    });
    film.progress.finish_and_clear();
    filmed?;

    let finished = outputs.into_iter().map(Output::finish).collect::<Result<Vec<_>, _>>()?;
    carry_on()?;
    for file in finished.into_iter().flatten() {
        let path = file.destination().to_owned();
        file.commit().writing(&path)?;
    }
    paths.iter().for_each(|path| {
        eprintln!("wrote {} in {:.1} s", path.display(), began.elapsed().as_secs_f64())
    });
    let Some((stats, times)) = stats.zip(film.step_ms) else { return Ok(()) };
    let hash = format!("{:016x}", film.playback.world().hash());
    stats.write(json!({ "steps": times.len(), "step_ms": median(times), "hash": hash }))
}

fn frames_asked(args: &RunArgs, scene: &Scene) -> Result<Range<u64>, Failure> {
    let (all, asked) = (scene.frames(), args.frames.clone().unwrap_or(0..u64::MAX));
    let end = if asked.end == u64::MAX { all } else { asked.end };
    match asked.start < end && end <= all {
        true => Ok(asked.start..end),
        false => Err(Failure::input(format!(
            "--frames reaches past the end of the scene, whose frames are 0..{all}"
        ))),
    }
}

fn paths_asked(args: &RunArgs) -> Result<Vec<PathBuf>, Failure> {
    if !args.outs.is_empty() || args.compute.stats.is_some() {
        return Ok(args.outs.clone());
    }
    let movie = Path::new(args.scene.scene.file_name().unwrap_or_default()).with_extension("mp4");
    match movie.exists() {
        true => Err(Failure::input(format!(
            "{0} is there already; to replace it, give -o {0}",
            movie.display()
        ))),
        false => Ok(vec![movie]),
    }
}

/// What the outputs want of the last frame, and of each one before it.
struct Wants {
    most: Option<Want>,
    last: Option<Want>,
}

/// Simulates and draws.
struct Film<'a> {
    scene: &'a Scene,
    playback: Playback,
    frames: Range<u64>,
    wants: Wants,
    renderer: Option<Renderer>,
    /// The time to simulate to.
    end: f64,
    progress: ProgressBar,
    step_ms: Option<Vec<f64>>,
}

impl<'a> Film<'a> {
    fn new(
        scene: &'a Scene,
        world: World,
        frames: Range<u64>,
        wants: Wants,
        timed: bool,
    ) -> Result<Self, Failure> {
        let draws = wants.last == Some(Want::Picture);
        let renderer =
            draws.then(|| Renderer::new(scene.size, &scene.sky, &scene.ground)).transpose()?;
        // A whole run covers its duration, so that its hash does not depend on `fps`.
        let end = if frames.end == scene.frames() {
            scene.duration
        } else {
            (frames.end - 1) as f64 / scene.fps
        };
        let playback = Playback::new(world);
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% {msg} {eta} left");
        let progress =
            ProgressBar::new((playback.steps_at(end) - playback.world().steps()).unsigned_abs())
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Ok(Self {
            scene,
            playback,
            frames,
            wants,
            renderer,
            end,
            progress,
            step_ms: timed.then(Vec::new),
        })
    }

    /// Sends each frame that is wanted, with only the things named in `only` if it names any.
    fn shoot(&mut self, only: &[String], shots: SyncSender<Shot>) -> Result<(), Failure> {
        let mut step = |world: &mut World| {
            let began = Instant::now();
            world.step();
            self.step_ms
                .iter_mut()
                .for_each(|times| times.push(began.elapsed().as_secs_f64() * 1e3));
            self.progress.inc(1);
            carry_on()
        };
        let last = self.frames.end - 1;
        for number in if self.wants.most.is_some() { self.frames.start } else { last }..=last {
            let Some(want) = (if number == last { self.wants.last } else { self.wants.most })
            else {
                break;
            };
            let mut frame = self.playback.frame(number as f64 / self.scene.fps, &mut step)?;
            frame.things.retain(|thing| only.is_empty() || only.contains(&thing.name));
            self.progress.set_message(format!("frame {number},"));
            let renderer = self.renderer.as_mut().filter(|_| want == Want::Picture);
            let picture = renderer.map(|renderer| renderer.draw(&frame)).transpose()?;
            carry_on()?;
            if shots.send(Shot { number, frame, picture }).is_err() {
                // The writer has failed, and has the error to report.
                return Ok(());
            }
        }
        self.playback.advance(self.end, step)
    }
}
