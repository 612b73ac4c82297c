//! `spritebounds collide`.

mod output;
mod text;

use std::io;
use std::path::{Path, PathBuf};

use clap::builder::TypedValueParser;
use serde_json::json;

use output::{Collisions, TESTS};

use crate::Colors;
use crate::Error;
use crate::Picture;
use crate::Point;
use crate::Query;
use crate::Rect;
use crate::Scene;
use crate::SceneBuilder;
use crate::SceneOptions;
use crate::Test;
use crate::Touching;
use crate::Warning;
use crate::cli::console::{Console, Format};
use crate::cli::flags;
use crate::cli::parse::{self, choice};
use crate::error::Result;
use crate::format::count;
use crate::options::Options;
use crate::options::values::parse_origin;
use crate::render::PictureOptions;
use crate::scene::is_scene;

/// Say which placed sprites collide by rect, by circle, by pixel and by their own hitboxes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spritebounds collide ship.png@20,30 asteroid.png@70,48 -o collisions.png
  spritebounds collide hero.png#3@0,0,grid=32x32,flip_x sword.png@20,8,rotation=45,origin=center
  spritebounds collide level.tmx --between coins,walls --fail-on pixel
  spritebounds collide level.csv --hitboxes hitboxes.json --tests hitbox,pixel")]
pub struct Collide {
    /// A sprite as FILE@X,Y, or a scene or a level; in full, a sprite is
    /// FILE[#FRAME][@X,Y[,FIELD=VALUE]...], with fields such as rotation, scale, flip_x, origin, grid, shape and box
    #[arg(value_name = "SPRITE")]
    sprites: Vec<PathBuf>,
    /// Read sprites from a CSV or JSON scene, a Tiled map, or LDtk's FILE[#LEVEL]; "-" is stdin
    #[arg(long, value_name = "FILE")]
    scene: Option<PathBuf>,
    /// The tests to run
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        default_value = "rect,circle,pixel",
        value_parser = test()
    )]
    tests: Vec<Test>,
    /// Keep only pairs with one sprite from each of two groups
    #[arg(long, value_name = "A,B", value_parser = parse::groups)]
    between: Option<[String; 2]>,
    /// Whether shapes that only touch hit; classic is yes for rects and no for the others
    #[arg(long, value_name = "RULE", default_value = "classic", value_parser = choice(vec![
        ("classic", Touching::Classic), ("hit", Touching::Hit), ("miss", Touching::Miss),
    ]))]
    touching: Touching,
    /// The point of each sprite that goes to X,Y: center, or fractions FX,FY [default: top-left]
    #[arg(id = "ORIGIN", long = "origin", allow_hyphen_values = true, value_parser = parse_origin)]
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
    #[arg(
        long,
        value_name = "X,Y,W,H",
        requires = "output",
        allow_hyphen_values = true,
        value_parser = parse::crop,
        help_heading = "Picture"
    )]
    crop: Option<Rect>,
    /// Take the hitbox test's shapes from this hitbox file
    #[arg(long, value_name = "FILE")]
    hitboxes: Option<PathBuf>,

    #[command(flatten)]
    loading: flags::Loading,
}

fn test() -> impl TypedValueParser<Value = Test> {
    choice(TESTS.map(|test| (test.name(), test)))
}

impl Collide {
    pub fn run(mut self, flags: Options, console: &mut Console) -> Result<()> {
        self.sprites = flags::expand_wildcards(self.sprites);
        if self.scene.is_none()
            && let Some(place) = self.sprites.iter().position(|word| is_scene(word))
        {
            self.scene = Some(self.sprites.remove(place));
        }
        let draws = self.drawing.colors(false)? != Colors::Drop;
        let is_run = |test: &Test| self.tests.contains(test) || self.fail_on == Some(*test);
        let tests: Vec<Test> = TESTS.into_iter().filter(is_run).collect();
        let options = self.scene_options(flags, draws, tests.contains(&Test::Hitbox));
        let scene = options
            .map_err(|error| vec![error])
            .and_then(|options| self.read_scene(&options, console));
        let scene = match scene {
            Ok(scene) => scene,
            Err(errors) => {
                console.collect(&[], &errors);
                if console.format == Format::Json {
                    console.json(&json!({"sprites": [], "pairs": []}));
                }
                return Ok(());
            }
        };
        let query = scene.between(Query::new(&tests).touching(self.touching));
        let (pairs, summary) = if self.summary && !draws {
            (Vec::new(), scene.world().summary(&query))
        } else {
            scene.world().pairs(&query)?
        };
        if let Some(test) = self.fail_on
            && let Some(hits @ 1..) = summary.hits(test)
        {
            let found = count(hits as usize, "colliding pair");
            console.failed_gate = Some(format!("--fail-on {} found {found}", test.name()));
        }
        let draw = |options: PictureOptions| {
            let options = options.with_zoom(self.zoom.zoom).with_crop(self.crop);
            Picture::of_scene(&scene, &query, &pairs, &options)
        };
        self.drawing.save(console, &|| scene.files().into(), &draw);

        let collisions = Collisions {
            scene,
            tests,
            pairs,
            summary,
        };
        match (console.format, self.summary) {
            (Format::Json, true) => console.json(&json!({"summary": summary})),
            (Format::Json, false) => collisions.print_json(console),
            (Format::Csv, true) => collisions.print_summary_csv(console),
            (Format::Csv, false) => collisions.print_csv(console),
            (Format::Text, true) => collisions.print_summary_text(console),
            (Format::Text, false) => collisions.print_text(console),
        }
        Ok(())
    }

    fn scene_options(
        &self,
        flags: Options,
        draws: bool,
        has_hitboxes: bool,
    ) -> Result<SceneOptions> {
        let given = [
            ("hitboxes", self.hitboxes.is_some()),
            ("box", self.loading.hitbox.is_some()),
            ("shape", flags.resolve().roles.shape.is_some()),
            ("role", flags.has("role")),
            ("per", flags.has("per")),
        ];
        if !has_hitboxes && let Some((flag, _)) = given.iter().find(|(_, is_given)| *is_given) {
            return Err(Error::invalid(format!("--{flag} is for the hitbox test"))
                .with_fix("add --tests hitbox,pixel"));
        }
        let project = self.loading.project("".as_ref())?;
        if project.is_none() {
            flags.check_for_scene()?;
        }
        let mut loader = self.loading.loader(flags, project.as_ref());
        // A scene can be zoomed into, so previews would not do.
        loader.base.colors = if draws { Colors::Full } else { Colors::Drop };
        Ok(SceneOptions {
            loader,
            origin: self.origin.unwrap_or_default(),
            between: self.between.clone(),
            has_hitboxes,
            hitbox_file: self.hitboxes.clone(),
        })
    }

    fn read_scene(
        &self,
        options: &SceneOptions,
        console: &mut Console,
    ) -> Result<Scene, Vec<Error>> {
        let mut builder = SceneBuilder::new(options);
        for sprite in &self.sprites {
            builder.add_sprite(sprite);
        }
        match &self.scene {
            Some(path) if path == Path::new("-") => builder.add_reader(io::stdin().lock(), path),
            Some(path) => builder.add_file(path),
            None => {}
        }
        let scene = builder.build()?;
        console.collect(scene.warnings(), &[]);
        self.check_sprite_count(&scene, console)
            .map_err(|error| vec![error])?;
        Ok(scene)
    }

    /// A level may be down to one sprite, but one sprite on the command line is a mistake.
    fn check_sprite_count(&self, scene: &Scene, console: &mut Console) -> Result<(), Error> {
        match (scene.world().len(), &self.scene) {
            (0, Some(path)) => {
                Err(Error::invalid("the scene has no sprites; list at least two").in_file(path))
            }
            (1, Some(path)) => {
                let message = "the scene has one sprite, so nothing can collide";
                console.collect(&[Warning::input(path, message)], &[]);
                Ok(())
            }
            (0 | 1, None) => {
                let error = Error::invalid(
                    "collide needs two sprites or more, as in a.png@0,0 b.png@12,4; for one \
                     sprite's bounds use analyze",
                );
                Err(match scene.frame(0) {
                    Some(only) => error.in_file(&only.file),
                    None => error,
                })
            }
            _ => Ok(()),
        }
    }
}
