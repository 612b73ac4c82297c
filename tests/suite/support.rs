//! Small art, scratch folders and the binary.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use fastrand::Rng;
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};
use spritebounds::{Body, BodyId, CircleKind, Mask, ReadOptions, Source, Transform, World};

pub use crate::validity::solid_pixels;

/// Rows of `#` and `.`, parted by spaces.
pub fn mask(picture: &str) -> Mask {
    let rows: Vec<&[u8]> = picture.split_whitespace().map(str::as_bytes).collect();
    Mask::from_fn(rows[0].len() as u32, rows.len() as u32, |x, y| {
        rows[y as usize][x as usize] == b'#'
    })
}

pub fn block(width: u32, height: u32) -> Mask {
    Mask::from_fn(width, height, |_, _| true)
}

pub fn disc(side: u32) -> Mask {
    let middle = f64::from(side) / 2.0;
    Mask::from_fn(side, side, |x, y| {
        (f64::from(x) + 0.5 - middle).hypot(f64::from(y) + 0.5 - middle) < middle
    })
}

/// How far down each tile of [`slopes`] has its surface, at its left and its right edge.
pub const SLOPES: [[f64; 2]; 5] = [[16.0, 8.0], [8.0, 0.0], [0.0, 0.0], [0.0, 16.0], [8.0, 8.0]];

/// A row of 16 px tiles.
pub fn slopes() -> Mask {
    Mask::from_fn(80, 16, |x, y| {
        let [left, right] = SLOPES[x as usize / 16];
        f64::from(y) + 0.5 >= left + (right - left) * (f64::from(x % 16) + 0.5) / 16.0
    })
}

/// Noise, or blobs and bars with bites taken out. Never empty.
pub fn random_mask(rng: &mut Rng, max_side: u32) -> Mask {
    let width = rng.u32(1..=max_side);
    let height = rng.u32(1..=max_side);
    let density = rng.f64();
    let side = f64::from(width.max(height));
    let ellipses: Vec<[f64; 4]> = (0..rng.u32(0..7))
        .map(|_| [0; 4].map(|_| rng.f64() * side))
        .collect();
    let always_solid = (rng.u32(..width), rng.u32(..height));
    Mask::from_fn(width, height, |x, y| {
        if (x, y) == always_solid {
            return true;
        }
        if ellipses.is_empty() {
            return rng.f64() < density;
        }
        let holds_pixel = |[center_x, center_y, w, h]: &&[f64; 4]| {
            ((f64::from(x) - center_x) / w).hypot((f64::from(y) - center_y) / h) < 0.5
        };
        // Where two ellipses overlap, one bites into the other.
        ellipses.iter().filter(holds_pixel).count() % 2 == 1
    })
}

/// Every whole offset up to `reach` each way, row by row.
pub fn offsets_within(reach: i32) -> impl Iterator<Item = [f64; 2]> {
    (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| [x, y].map(f64::from)))
}

/// Adds a mask to a world, as it is.
pub fn plain_body(world: &mut World, mask: &Mask) -> BodyId {
    world.add_body(Body::new(mask, &Transform::default(), CircleKind::Min).unwrap())
}

/// The distance between two unit squares whose corners are `dx`, `dy` apart.
pub fn square_gap(dx: f64, dy: f64) -> f64 {
    (dx.abs() - 1.0).max(0.0).hypot((dy.abs() - 1.0).max(0.0))
}

pub fn rect_of(mask: &Mask) -> Option<[u32; 4]> {
    mask.rect().map(|rect| [rect.x, rect.y, rect.w, rect.h])
}

pub fn image_of(mask: &Mask) -> RgbaImage {
    RgbaImage::from_fn(mask.size().0, mask.size().1, |x, y| {
        Rgba([200, 90, 40, if mask.get(x, y) { 255 } else { 0 }])
    })
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not {expected}"
    );
}

pub fn png_bytes(image: &RgbaImage) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

pub fn read(path: impl AsRef<Path>) -> Source {
    Source::read(path, &ReadOptions::default()).unwrap()
}

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn corpus(path: &str) -> PathBuf {
    let path = project("../shared/corpus").join(path);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

/// A scratch folder in which the binary runs.
pub struct Folder(tempfile::TempDir);

pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command
            .output()
            .unwrap_or_else(|cause| panic!("{command:?} cannot start: {cause}"));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            out: text(&output.stdout),
            err: text(&output.stderr),
        }
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, Some(0), "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|cause| panic!("{cause}: {}{}", self.out, self.err))
    }

    /// Exit code 2, with each of `words` on stderr.
    #[track_caller]
    pub fn refused(self, words: &[&str]) -> Self {
        assert_eq!(self.code, Some(2), "{}{}", self.out, self.err);
        assert!(
            words.iter().all(|word| self.err.contains(word)) && !self.err.contains("internal"),
            "{words:?} in {}",
            self.err
        );
        self
    }
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the samples in `samples`.
    pub fn with_samples() -> Self {
        let folder = Self::new();
        folder.copy_in(&project("samples"), "samples");
        folder
    }

    /// With all that `original` holds.
    pub fn copy_of(original: &Path) -> Self {
        let folder = Self::new();
        folder.copy_in(original, "");
        folder
    }

    pub fn copy_in(&self, original: &Path, name: &str) {
        for entry in walkdir::WalkDir::new(original) {
            let path = entry.unwrap().into_path();
            if path.is_file() {
                let within = path.strip_prefix(original).unwrap();
                self.write(Path::new(name).join(within), std::fs::read(&path).unwrap());
            }
        }
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    pub fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn image(&self, name: impl AsRef<Path>, image: &RgbaImage) -> PathBuf {
        self.write(name, png_bytes(image))
    }

    /// The content of every file, by its path within the folder.
    pub fn snapshot(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let paths = walkdir::WalkDir::new(self.0.path())
            .into_iter()
            .map(|entry| entry.unwrap().into_path());
        let read = |path: PathBuf| {
            (
                path.strip_prefix(self.0.path()).unwrap().into(),
                std::fs::read(path).unwrap(),
            )
        };
        paths.filter(|path| path.is_file()).map(read).collect()
    }

    pub fn rename(&self, from: &str, to: &str) {
        std::fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        std::fs::rename(self.path(from), self.path(to)).unwrap();
    }

    pub fn remove(&self, name: &str) {
        std::fs::remove_file(self.path(name)).unwrap();
    }
    /// The JSON in a file.
    pub fn stored(&self, name: &str) -> Value {
        serde_json::from_str(&self.text(name)).unwrap()
    }

    /// Changes the JSON in a file, as a user would by hand.
    pub fn edit(&self, name: &str, change: impl FnOnce(&mut Value)) {
        let mut value = self.stored(name);
        change(&mut value);
        self.write(name, value.to_string());
    }

    pub fn png(&self, name: impl AsRef<Path>, mask: &Mask) -> PathBuf {
        self.image(name, &image_of(mask))
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        command
    }

    pub fn binary(&self) -> Command {
        self.command(env!("CARGO_BIN_EXE_spritebounds"))
    }

    /// `arguments` are parted by spaces.
    pub fn run(&self, arguments: &str) -> Run {
        Run::of(self.binary().args(arguments.split_whitespace()))
    }

    /// Runs `script` in a shell that finds the binary as `spritebounds`.
    pub fn shell(&self, script: &str) -> Run {
        let folder = Path::new(env!("CARGO_BIN_EXE_spritebounds"))
            .parent()
            .unwrap();
        let path = format!(
            "{}:{}",
            folder.display(),
            std::env::var("PATH").unwrap_or_default()
        );
        Run::of(self.command("sh").args(["-c", script]).env("PATH", path))
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --json")).ok().json()
    }
}

/// One field of every record in a list.
pub fn column(result: &Value, list: &str, field: &str) -> Value {
    result[list]
        .as_array()
        .unwrap()
        .iter()
        .map(|record| record[field].clone())
        .collect()
}

pub fn rect(x: i32, y: i32, w: i32, h: i32) -> Value {
    json!({"x": x, "y": y, "w": w, "h": h})
}

/// A command that runs one of the scripts in `tests/web`.
pub fn node(script: &str) -> Command {
    let mut command = Command::new("node");
    command.arg(project("tests/web").join(script));
    command
}

pub fn world_of(sprites: &[(&Mask, Transform, f64, f64)], circle: CircleKind) -> World {
    let mut world = World::new();
    for (mask, transform, x, y) in sprites {
        let body = world.add_body(Body::new(mask, transform, circle).unwrap());
        world.place(body, *x, *y).unwrap();
    }
    world
}

/// `now` has all that `then` has, to within rounding. It may have more fields.
#[track_caller]
pub fn assert_keeps(now: &Value, then: &Value) {
    match then {
        Value::Object(fields) => {
            for (name, value) in fields {
                assert_keeps(&now[name], value);
            }
        }
        Value::Array(items) => {
            assert_eq!(now.as_array().map(Vec::len), Some(items.len()), "{now}");
            for (index, item) in items.iter().enumerate() {
                assert_keeps(&now[index], item);
            }
        }
        Value::Number(number) => {
            assert_near(now.as_f64().unwrap(), number.as_f64().unwrap(), 0.002)
        }
        _ => assert_eq!(now, then),
    }
}
