//! Races runners in turn, so that a drifting machine slows them alike.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use spritebounds::{Batch, Frame, Mask, ReadOptions};

/// One run's time, and a count by which its answer can be checked.
#[derive(Clone, Copy, Default)]
pub struct Time {
    pub ms: f64,
    pub count: u64,
}

/// Runs a job once each time it is called.
pub type Runner<'a> = Box<dyn FnMut() -> Time + 'a>;

pub fn timed<'a>(mut run: impl FnMut() -> u64 + 'a) -> Runner<'a> {
    Box::new(move || {
        let start = Instant::now();
        let count = std::hint::black_box(run());
        Time {
            ms: 1000.0 * start.elapsed().as_secs_f64(),
            count,
        }
    })
}

/// For a race against a peer that has only one thread.
pub fn on_one_thread<'a>(mut run: impl FnMut() -> u64 + Send + 'a) -> Runner<'a> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap();
    Box::new(move || pool.install(|| timed(&mut run)()))
}

/// A job in `peers.py`. The process stays warm, and runs and times the job for each line it reads.
pub fn python(arguments: &[&dyn AsRef<OsStr>]) -> Runner<'static> {
    let mut command = Command::new(std::env::var_os("PYTHON").unwrap_or("python3".into()));
    command
        .arg("benches/peers/peers.py")
        .args(arguments)
        .env("PYGAME_HIDE_SUPPORT_PROMPT", "1")
        .env("OPENBLAS_NUM_THREADS", "1");
    let mut peer = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .map(Peer)
        .unwrap();
    let mut answers = BufReader::new(peer.0.stdout.take().unwrap()).lines();
    Box::new(move || {
        writeln!(peer.input()).unwrap();
        let answer = answers
            .next()
            .expect("the peer stopped; install benches/requirements.txt")
            .unwrap();
        let (seconds, count) = answer.split_once(' ').unwrap();
        Time {
            ms: 1000.0 * seconds.parse::<f64>().unwrap(),
            count: count.parse().unwrap(),
        }
    })
}

struct Peer(std::process::Child);

impl Peer {
    fn input(&mut self) -> &mut std::process::ChildStdin {
        self.0.stdin.as_mut().unwrap()
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        self.0.wait().unwrap();
    }
}

pub const BINARY: &str = env!("CARGO_BIN_EXE_spritebounds");

/// The binary on two threads. Its count is its peak memory in kB.
pub fn binary(words: &str, paths: &[&Path]) -> Runner<'static> {
    release_in(Path::new("."), Path::new(BINARY), words, paths)
}

/// The same for any release's binary, run in `folder`.
pub fn release_in(folder: &Path, program: &Path, words: &str, paths: &[&Path]) -> Runner<'static> {
    let mut arguments: Vec<&dyn AsRef<OsStr>> = vec![&"command", &folder, &program];
    let words = Vec::from_iter(
        ["--threads", "2", "--quiet"]
            .into_iter()
            .chain(words.split(' ')),
    );
    arguments.extend(words.iter().map(|word| word as &dyn AsRef<OsStr>));
    arguments.extend(paths.iter().map(|path| path as &dyn AsRef<OsStr>));
    python(&arguments)
}

/// Each runner's median, after one round of warming up. The order is shuffled, so that none
/// always starts cold.
pub fn race<const N: usize>(rounds: usize, mut runners: [Runner; N]) -> [Time; N] {
    let mut runs = vec![[Time::default(); N]; rounds + 1];
    let mut rng = fastrand::Rng::with_seed(1);
    for round in &mut runs {
        let mut order: Vec<usize> = (0..N).collect();
        rng.shuffle(&mut order);
        for index in order {
            round[index] = runners[index]();
        }
    }
    std::array::from_fn(|index| {
        let mut times: Vec<Time> = runs[1..].iter().map(|round| round[index]).collect();
        times.sort_by(|a, b| a.ms.total_cmp(&b.ms));
        times[rounds / 2]
    })
}

pub fn print_speedup(job: &str, ours: Time, peer: &str, theirs: Time) {
    assert_eq!(ours.count, theirs.count, "{job}: {peer} has another answer");
    println!(
        "{job}: {:.2} ms, {:.2} times as fast as {peer} ({:.2} ms)",
        ours.ms,
        theirs.ms / ours.ms,
        theirs.ms
    );
}

pub fn print_cost(job: &str, ours: Time, floor: &str, least: Time) {
    println!(
        "{job}: {:.2} ms, {:.2} times the cost of {floor} ({:.2} ms)",
        ours.ms,
        ours.ms / least.ms,
        least.ms
    );
}

pub fn frames(art: &Path) -> Vec<Frame> {
    Batch::find(&[art], &ReadOptions::default())
        .read(|source| source.frames)
        .into_iter()
        .flat_map(Result::unwrap)
        .collect()
}

/// Without the clear border, which would cost the peers time.
pub fn cropped(mask: &Mask) -> Mask {
    let rect = mask.rect().unwrap();
    Mask::from_fn(rect.w, rect.h, |x, y| mask.get(rect.x + x, rect.y + y))
}

/// As numbered PNG files.
pub fn saved(masks: &[Mask]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (index, mask) in masks.iter().enumerate() {
        let image = image::RgbaImage::from_fn(mask.size().0, mask.size().1, |x, y| {
            [255 * u8::from(mask.get(x, y)); 4].into()
        });
        image
            .save(folder.path().join(format!("{index:04}.png")))
            .unwrap();
    }
    folder
}
