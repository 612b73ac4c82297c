//! `spritebounds collide`.

mod found;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use clap::builder::TypedValueParser;
use serde_json::json;
use spritebounds::{
    Colors, Error, Picture, PictureOptions, Point, Query, Rect, Scene, SceneBuilder, SceneOptions,
    Test, Touching, Warning, WarningKind, parse_origin,
};

use crate::console::{Console, Format, Stop};
use crate::flags::{self, choice};
use crate::words::count;
use found::{Found, TESTS};

/// Say which placed sprites collide by rect, by circle and by pixel
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spritebounds collide ship.png@20,30 asteroid.png@70,48 -o collisions.png
  spritebounds collide 'hero.png#3@0,0,grid=32x32,flip_x' sword.png@20,8,rotation=45,origin=center
  spritebounds collide --scene level.tmx --between coins,walls --fail-on pixel")]
pub struct Collide {
    /// FILE[#FRAME][@X,Y[,FIELD=VALUE]...], with fields such as rotation, scale, flip_x, origin and grid
    #[arg(value_name = "SPRITE")]
    sprites: Vec<OsString>,
    /// Read sprites from a CSV, JSON or Tiled .tmx file; "-" is stdin
    #[arg(long, value_name = "FILE")]
    scene: Option<PathBuf>,
    /// The tests to run
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "rect,circle,pixel", value_parser = test())]
    tests: Vec<Test>,
    /// Keep only pairs with one sprite from each of two groups
    #[arg(long, value_name = "A,B", value_parser = groups)]
    between: Option<[String; 2]>,
    /// Whether shapes that only touch hit; classic is yes for rects and no for circles
    #[arg(long, value_name = "RULE", default_value = "classic", value_parser = choice(vec![
        ("classic", Touching::Classic), ("hit", Touching::Hit), ("miss", Touching::Miss),
    ]))]
    touching: Touching,
    /// The point of each sprite that goes to X,Y: center, or fractions FX,FY [default: top-left]
    #[arg(long, allow_hyphen_values = true, value_parser = parse_origin)]
    origin: Option<Point>,
    /// Print counts only, for any number of pairs
    #[arg(long)]
    summary: bool,
    /// Exit with 1 if any pair hits by this test
    #[arg(long, value_name = "TEST", value_parser = test())]
    fail_on: Option<Test>,
    #[command(flatten)]
    drawing: flags::Drawing,
    #[command(flatten)]
    zoom: flags::Zoom,
    /// Draw only this part of the scene, at full detail
    #[arg(long, value_name = "X,Y,W,H", requires = "output", allow_hyphen_values = true, value_parser = crop, help_heading = "Picture")]
    crop: Option<Rect>,
    #[command(flatten)]
    circle: flags::Circle,
    #[command(flatten)]
    reading: flags::Reading,
}

fn test() -> impl TypedValueParser<Value = Test> {
    choice(TESTS.map(|test| (test.name(), test)).into())
}

fn groups(text: &str) -> Result<[String; 2], &'static str> {
    let groups = text
        .split_once(',')
        .map(|(first, second)| [first, second].map(|group| group.trim().to_string()));
    groups
        .filter(|groups| !groups.contains(&String::new()))
        .ok_or("give two groups, such as player,enemy or coin,coin")
}

fn crop(text: &str) -> Result<Rect, &'static str> {
    let numbers: Option<Vec<f64>> = text
        .split(',')
        .map(|part| {
            part.trim()
                .parse()
                .ok()
                .filter(|number: &f64| number.abs() <= 2e7)
        })
        .collect();
    match numbers.as_deref() {
        Some(&[x, y, w, h]) if w > 0.0 && h > 0.0 => Ok(Rect { x, y, w, h }),
        _ => Err("give a corner and a size in px, such as 0,0,640,360"),
    }
}

impl Collide {
    pub fn run(self, console: &mut Console) -> Result<(), Stop> {
        let draws = self.drawing.wanted()?;
        let Some(scene) = self
            .read(draws, console)
            .unwrap_or_else(|error| console.sift([Err(error)]).pop())
        else {
            return Ok(if console.format == Format::Json {
                console.json(&json!({"sprites": [], "pairs": []}))
            } else {
                Ok(())
            }?);
        };
        let tests: Vec<Test> = TESTS
            .into_iter()
            .filter(|test| self.tests.contains(test) || self.fail_on == Some(*test))
            .collect();
        let query = scene.between(Query::new(&tests).touching(self.touching));
        let (pairs, summary) = if self.summary && !draws {
            (Vec::new(), scene.world().summary(&query))
        } else {
            scene.world().pairs(&query)?
        };
        if let Some((test, hits @ 1..)) = self
            .fail_on
            .and_then(|test| Some((test.name(), summary.hits(test)?)))
        {
            console.failed_gate = Some(format!(
                "--fail-on {test} found {}",
                count(hits as usize, "colliding pair")
            ));
        }
        let mut options = PictureOptions::default();
        (options.zoom, options.crop) = (self.zoom.zoom, self.crop);
        console.save(&self.drawing, scene.files(), || {
            Picture::of_scene(&scene, &query, &pairs, &options)
        });

        let found = Found {
            scene,
            tests,
            pairs,
            summary,
        };
        Ok(match (console.format, self.summary) {
            (Format::Json, true) => console.json(&json!({"summary": summary})),
            (Format::Json, false) => found.json(console),
            (Format::Csv, true) => found.summary_csv(console),
            (Format::Csv, false) => found.csv(console),
            (Format::Text, true) => found.summary_text(console),
            (Format::Text, false) => found.text(console),
        }?)
    }

    /// `None` if the scene has errors, which are then with the console.
    fn read(&self, draws: bool, console: &mut Console) -> Result<Option<Scene>, Error> {
        let mut options = SceneOptions::default();
        options.read = self.reading.scene_options(false)?;
        options.read.colors = if draws { Colors::Full } else { Colors::Drop };
        (options.circle, options.origin, options.between) = (
            self.circle.circle,
            self.origin.unwrap_or_default(),
            self.between.clone(),
        );
        let mut builder = SceneBuilder::new(&options);
        self.sprites
            .iter()
            .for_each(|sprite| builder.add_sprite(sprite));
        match &self.scene {
            Some(path) if path == Path::new("-") => builder.add_reader(io::stdin().lock(), path),
            Some(path) => builder.add_file(path),
            None => {}
        }
        let Ok(scene) = builder
            .build()
            .map_err(|errors| console.errors.extend(errors))
        else {
            return Ok(None);
        };
        console.warnings.extend_from_slice(scene.warnings());
        match (scene.world().len(), &self.scene) {
            (0, Some(path)) => {
                return Err(
                    Error::invalid("the scene has no sprites; list at least two").in_file(path),
                );
            }
            (1, Some(path)) => console.warnings.push(Warning::new(
                WarningKind::Input,
                path,
                "the scene has one sprite, so nothing can collide",
            )),
            (0 | 1, None) => {
                let error = Error::invalid(
                    "collide needs two sprites or more, as in a.png@0,0 b.png@12,4; for one sprite's bounds use analyze",
                );
                return Err(scene
                    .frame(0)
                    .into_iter()
                    .fold(error, |error, only| error.in_file(&only.file)));
            }
            _ => {}
        }
        Ok(Some(scene))
    }
}
