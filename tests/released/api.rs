//! Uses every public item of each release, with its exact signature and traits.
//!
//! If this stops compiling, a user's program has too. Add to it at a release, and never change what
//! is here. CI builds it with the default features and without.

// The signatures are spelt out on purpose, however long they are.
#![allow(clippy::type_complexity)]

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{Add, Mul, Neg, Sub};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use spritebounds::image::RgbaImage;
use spritebounds::*;

/// The traits that a type loses in silence when it gains the wrong field.
trait AutoTraits: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}
impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> AutoTraits for T {}

macro_rules! implements {
    ($type:ty: $($traits:tt)+) => {{
        fn holds<T: $($traits)+>() {}
        holds::<$type>();
    }};
}

/// Generic functions have no one signature, so they are called, with each type that they took.
#[test]
fn generic_functions_take_what_they_took() {
    let ship = Path::new(env!("CARGO_MANIFEST_DIR")).join("samples/ship.png");
    let paths = [ship.to_str().unwrap()];
    let read = ReadOptions::default();

    let error: Error = Error::invalid("odd").in_file("a.png").at(3);
    assert_eq!(error.message(), "3: a.png: odd");
    let warning = Warning::new(WarningKind::Input, "a.png", String::from("odd"));
    assert_eq!(warning.to_string(), "a.png: odd");
    let mut written = Vec::new();
    write_json(&mut written, &Point::new(1.0, 2.0)).unwrap();
    assert!(written.starts_with(b"["));

    let mut calls = 0;
    let mask = Mask::from_fn(2, 1, |x: u32, _: u32| {
        calls += 1;
        x == 0
    });
    assert_eq!(Mask::union([&mask, &mask]).count(), 1);

    let source: Source = Source::read(&ship, &read).unwrap();
    let frame: Frame = Source::read_one(paths[0], &read).unwrap().frames.remove(0);
    assert_eq!(frame.mask, source.frames[0].mask);
    let counts: Vec<Result<usize>> =
        Batch::find::<&str>(&paths, &read).read::<usize>(|source: Source| source.frames.len());
    assert_eq!(counts, [Ok(1)]);
    let contest = Contest::new(&[], &FitOptions::default(), None, Wears::Same).unwrap();
    assert_eq!(contest.opponent(&frame).name, "ship");

    let export: Export =
        Export::fit::<&str>(&paths, &ExportOptions::default(), |_: usize| {}).unwrap();
    let (frame, hitbox): (&Frame, &Hitbox) = export.sources()[0].frames().next().unwrap();
    let slivers: Option<Warning> = Warning::of_slivers([(frame, hitbox.shape.as_ref().unwrap())]);
    assert_eq!(slivers, None);
    let report: Report =
        Report::new::<&str>(&paths, &ReportOptions::default(), |_: usize| {}).unwrap();
    assert_eq!(report.frames, 1);
    let check: Result<Check> = Check::run(&ship, &CheckOptions::default());
    assert!(check.is_err());

    let mut builder = SceneBuilder::new(&SceneOptions::default());
    builder.add_sprite(&ship);
    builder.add_file(ship.with_file_name("level.csv"));
    builder.add_reader(
        &b"file,x,y\ncoin.png,0,0"[..],
        ship.with_file_name("piped.csv"),
    );
    let label: String = builder.build().unwrap().labels()(0usize);
    assert_eq!(label, "ship");
}

pub fn area_error(value: AreaError) {
    implements!(AreaError: AutoTraits + Clone + Copy + Debug + PartialEq + Serialize);
    let _: &f64 = &value.waste;
    let _: &f64 = &value.missed;
    let _: &f64 = &value.iou;
    let _: fn(&Mask, &Shape) -> AreaError = AreaError::measure;
}

pub fn duel() {
    implements!(Duel: AutoTraits + Clone + Debug);
    let _: fn(&Mask, &Mask) -> Result<Duel> = Duel::new;
    let _: fn(&Mask) -> Result<()> = Duel::check;
    let _: fn(&Duel) -> u64 = Duel::true_hits;
    let _: fn(&Duel, &Shape, Option<&Shape>) -> Result<PlayError> = Duel::measure;
}

pub fn play_error(value: PlayError) {
    implements!(PlayError: AutoTraits + Clone + Copy + Debug + PartialEq + Serialize + Display);
    let _: &u64 = &value.hits;
    let _: &u64 = &value.false_hits;
    let _: &u64 = &value.missed_hits;
    let _: &f64 = &value.error;
    let _: &f64 = &value.worst_gap;
    let _: &Option<[i32; 2]> = &value.worst_offset;
}

pub fn check(value: Check) {
    implements!(Check: AutoTraits + Clone + Debug + Default);
    let _: &Vec<Finding> = &value.findings;
    let _: &Vec<Warning> = &value.warnings;
    let _: &Vec<Error> = &value.errors;
    let _: &Vec<PathBuf> = &value.files;
    let _: fn(&Check) -> bool = Check::passes;
    let _: fn(&Check) -> Vec<&Finding> = Check::worst_first;
}

pub fn check_options(value: CheckOptions) {
    implements!(CheckOptions: AutoTraits + Clone + Debug + Default);
    let _: &ReadOptions = &value.read;
    let _: &Option<f64> = &value.min_iou;
    let _: &Option<f64> = &value.max_distance;
}

pub fn finding(value: Finding) {
    implements!(Finding: AutoTraits + Clone + Debug);
    let _: &PathBuf = &value.file;
    let _: &String = &value.name;
    let _: &Status = &value.status;
    let _: &Option<f64> = &value.iou;
    let _: &Option<f64> = &value.overhang;
    let _: &Option<f64> = &value.exposed;
}

pub fn status() {
    implements!(Status: AutoTraits + Clone + Copy + Debug + PartialEq + Eq + Serialize);
    const { assert!(Status::Ok as u8 == 0) };
    const { assert!(Status::Changed as u8 == 1) };
    const { assert!(Status::New as u8 == 2) };
    const { assert!(Status::Gone as u8 == 3) };
    const { assert!(Status::Failed as u8 == 4) };
    let _: fn(Status) -> &'static str = Status::name;
}

pub fn body() {
    implements!(Body: AutoTraits + Clone + Debug);
    let _: fn(&Mask, &Transform, CircleKind) -> Result<Body> = Body::new;
    let _: fn(&Body) -> bool = Body::is_empty;
}

pub fn body_id() {
    implements!(BodyId: AutoTraits + Clone + Copy + Debug + PartialEq + Eq + Hash);
}

pub fn contact(value: Contact) {
    implements!(Contact: AutoTraits + Clone + Copy + Debug + PartialEq);
    let _: &f64 = &value.overlap;
    let _: &f64 = &value.gap;
}

pub fn pair() {
    implements!(Pair: AutoTraits + Clone + Copy + PartialEq + Eq + PartialOrd + Ord + Debug);
    let _: fn(&Pair) -> (usize, usize) = Pair::sprites;
    let _: fn(&Pair, Test) -> Option<bool> = Pair::hit;
    let _: fn(&Pair, Test) -> Option<Verdict> = Pair::verdict;
    let _: fn(&Pair, Test) -> bool = Pair::touches;
}

pub fn query() {
    implements!(Query: AutoTraits + Clone + Debug + Default);
    let _: fn(&[Test]) -> Query = Query::new;
    let _: fn(Query, Touching) -> Query = Query::touching;
    let _: fn(Query, Vec<usize>, Vec<usize>) -> Query = Query::between;
    let _: fn(&Query, Test) -> bool = Query::runs;
}

pub fn shape_counts(value: ShapeCounts) {
    implements!(ShapeCounts: AutoTraits + Clone + Copy + Debug + PartialEq + Eq + Serialize);
    let _: &Option<u64> = &value.rect;
    let _: &Option<u64> = &value.circle;
}

pub fn summary(value: Summary) {
    implements!(Summary: AutoTraits + Clone + Copy + Debug + PartialEq + Eq + Serialize);
    let _: &usize = &value.sprites;
    let _: &Option<u64> = &value.rect;
    let _: &Option<u64> = &value.circle;
    let _: &Option<u64> = &value.pixel;
    let _: &Option<ShapeCounts> = &value.false_hits;
    let _: &ShapeCounts = &value.touching;
    let _: fn(&Summary, Test) -> Option<u64> = Summary::hits;
}

pub fn test() {
    implements!(Test: AutoTraits + Clone + Copy + Debug + PartialEq + Eq);
    const { assert!(Test::Rect as u8 == 0) };
    const { assert!(Test::Circle as u8 == 1) };
    const { assert!(Test::Pixel as u8 == 2) };
    let _: fn(Test) -> &'static str = Test::name;
}

pub fn touching() {
    implements!(Touching: AutoTraits + Clone + Copy + Debug + Default + PartialEq + Eq);
    const { assert!(Touching::Classic as u8 == 0) };
    const { assert!(Touching::Hit as u8 == 1) };
    const { assert!(Touching::Miss as u8 == 2) };
}

pub fn verdict() {
    implements!(Verdict: AutoTraits + Clone + Copy + Debug + PartialEq + Eq + Display);
    const { assert!(Verdict::Miss as u8 == 0) };
    const { assert!(Verdict::MissedHit as u8 == 1) };
    const { assert!(Verdict::Touching as u8 == 2) };
    const { assert!(Verdict::FalseHit as u8 == 3) };
    const { assert!(Verdict::Hit as u8 == 4) };
}

pub fn world() {
    implements!(World: AutoTraits + Clone + Debug + Default);
    let _: fn() -> World = World::new;
    let _: fn(&mut World, Body) -> BodyId = World::add_body;
    let _: fn(&mut World, BodyId, f64, f64) -> Result<usize> = World::place;
    let _: fn(&mut World) = World::clear_sprites;
    let _: fn(&World) -> usize = World::len;
    let _: fn(&World) -> bool = World::is_empty;
    let _: fn(&World, usize) -> Option<Point> = World::position;
    let _: fn(&World, usize) -> Option<Rect> = World::rect;
    let _: fn(&World, usize) -> Option<Circle> = World::circle;
    let _: fn(&World, &Query) -> Summary = World::summary;
    let _: fn(&World, &Query) -> Result<(Vec<Pair>, Summary)> = World::pairs;
    let _: fn(&World, &[Pair]) -> Vec<Contact> = World::contacts;
}

pub fn comparison(value: Comparison) {
    implements!(Comparison: AutoTraits + Clone + Debug);
    let _: &Frame = &value.frame;
    let _: &u64 = &value.true_hits;
    let _: &Vec<Measured> = &value.shapes;
    let _: fn(&Comparison, ShapeKind) -> Option<&Measured> = Comparison::of;
    let _: fn(&Comparison) -> Option<&Measured> = Comparison::best;
    let _: fn(&[Comparison]) -> Vec<&Comparison> = Comparison::worst_first;
}

pub fn contest() {
    implements!(Contest: AutoTraits + Clone + Debug);
    let _: fn(&[ShapeKind], &FitOptions, Option<Frame>, Wears) -> Result<Contest> = Contest::new;
    let _: fn(&Contest) -> &[ShapeKind] = Contest::kinds;
    let _: fn(&Contest, &Frame, &Measured, &ReadOptions) -> Option<String> = Contest::reproduce;
    let _: fn(&Contest, Frame) -> Result<Comparison> = Contest::judge;
}

pub fn measured(value: Measured) {
    implements!(Measured: AutoTraits + Clone + Debug);
    let _: &Shape = &value.shape;
    let _: &Option<Shape> = &value.opposing;
    let _: &AreaError = &value.area;
    let _: &PlayError = &value.play;
}

pub fn standing(value: Standing) {
    implements!(Standing: AutoTraits + Clone + Copy + Debug + PartialEq + Serialize);
    let _: &Option<f64> = &value.median_error;
    let _: &usize = &value.wins;
    let _: fn(ShapeKind, &[Comparison]) -> Standing = Standing::of;
}

pub fn wears() {
    implements!(Wears: AutoTraits + Clone + Copy + Debug + Default + PartialEq + Eq);
    let _ = Wears::Same;
    let _: fn(ShapeKind) -> Wears = Wears::Shape;
    let _ = Wears::Pixels;
}

pub fn error() {
    implements!(Error: AutoTraits + Clone + Debug + PartialEq + Eq + Display + std::error::Error);
    let _: fn(&Error) -> ErrorKind = Error::kind;
    let _: fn(&Error) -> Option<&Path> = Error::file;
    let _: fn(&Error) -> &str = Error::message;
}

pub fn error_kind() {
    implements!(ErrorKind: AutoTraits + Clone + Copy + Debug + PartialEq + Eq);
    const { assert!(ErrorKind::Io as u8 == 0) };
    const { assert!(ErrorKind::Invalid as u8 == 1) };
    const { assert!(ErrorKind::Limit as u8 == 2) };
}

pub fn warning(value: Warning) {
    implements!(Warning: AutoTraits + Clone + Debug + PartialEq + Eq + Display);
    let _: &WarningKind = &value.kind;
    let _: &PathBuf = &value.file;
    let _: &String = &value.message;
}

pub fn warning_kind() {
    implements!(WarningKind: AutoTraits + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash);
    const { assert!(WarningKind::Empty as u8 == 0) };
    const { assert!(WarningKind::Faint as u8 == 1) };
    const { assert!(WarningKind::Speck as u8 == 2) };
    const { assert!(WarningKind::ColorKey as u8 == 3) };
    const { assert!(WarningKind::Layout as u8 == 4) };
    const { assert!(WarningKind::Input as u8 == 5) };
    const { assert!(WarningKind::Shape as u8 == 6) };
    const { assert!(WarningKind::Sliver as u8 == 7) };
    const { assert!(WarningKind::Output as u8 == 8) };
}

pub fn export() {
    implements!(Export: AutoTraits + Debug);
    let _: fn(&Export) -> &[Fitted] = Export::sources;
    let _: fn(&Export) -> &[Error] = Export::errors;
    let _: fn(&Export, &Path, bool) -> Result<(Vec<PathBuf>, Vec<Warning>)> = Export::write;
}

pub fn export_options(value: ExportOptions) {
    implements!(ExportOptions: AutoTraits + Clone + Debug + Serialize + Default);
    let _: &Target = &value.target;
    let _: &ReadOptions = &value.read;
    let _: &FitOptions = &value.fit;
    let _: &Option<ShapeKind> = &value.shape;
    let _: &f64 = &value.max_error;
    let _: &Per = &value.per;
    let _: &Option<Point> = &value.origin;
    let _: &GodotBody = &value.body;
}

pub fn fitted(value: Fitted) {
    implements!(Fitted: AutoTraits + Clone + Debug);
    let _: &Source = &value.source;
    let _: &Vec<Hitbox> = &value.hitboxes;
}

pub fn godot_body() {
    implements!(GodotBody: AutoTraits + Clone + Copy + Debug + Default + PartialEq + Eq);
    const { assert!(GodotBody::Area as u8 == 0) };
    const { assert!(GodotBody::Static as u8 == 1) };
    const { assert!(GodotBody::Rigid as u8 == 2) };
    const { assert!(GodotBody::Character as u8 == 3) };
}

pub fn hitbox(value: Hitbox) {
    implements!(Hitbox: AutoTraits + Clone + Debug + Default);
    let _: &Option<Shape> = &value.shape;
    let _: &Option<f64> = &value.error;
}

pub fn per() {
    implements!(Per: AutoTraits + Clone + Copy + Debug + Default + PartialEq + Eq + Serialize);
    const { assert!(Per::Frame as u8 == 0) };
    const { assert!(Per::Animation as u8 == 1) };
}

pub fn target() {
    implements!(Target: AutoTraits + Clone + Copy + Debug + Default + PartialEq + Eq);
    const { assert!(Target::Json as u8 == 0) };
    const { assert!(Target::Godot as u8 == 1) };
    const { assert!(Target::Godot3 as u8 == 2) };
    const { assert!(Target::Tiled as u8 == 3) };
    const { assert!(Target::PhaserArcade as u8 == 4) };
    const { assert!(Target::PhaserMatter as u8 == 5) };
    let _: fn(Target) -> &'static [ShapeKind] = Target::shapes;
}

pub fn circle_kind() {
    implements!(CircleKind: AutoTraits + Clone + Copy + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned);
    const { assert!(CircleKind::Min as u8 == 0) };
    const { assert!(CircleKind::Corners as u8 == 1) };
    const { assert!(CircleKind::Side as u8 == 2) };
}

pub fn fit() {
    implements!(Fit: AutoTraits + Clone + Copy + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned);
    const { assert!(Fit::Enclose as u8 == 0) };
    const { assert!(Fit::Balanced as u8 == 1) };
}

pub fn fit_options(value: FitOptions) {
    implements!(FitOptions: AutoTraits + Clone + Copy + Debug + Default + PartialEq + Eq + Serialize + DeserializeOwned);
    let _: &Fit = &value.fit;
    let _: &CircleKind = &value.circle;
    let _: &Option<u32> = &value.max_vertices;
}

pub fn capsule(value: Capsule) {
    implements!(Capsule: AutoTraits + Clone + Copy + Debug + Default + PartialEq + Serialize + DeserializeOwned);
    let _: &Point = &value.a;
    let _: &Point = &value.b;
    let _: &f64 = &value.r;
    let _ = Capsule {
        a: value.a,
        b: value.b,
        r: value.r,
    };
}

pub fn circle(value: Circle) {
    implements!(Circle: AutoTraits + Clone + Copy + Debug + Default + PartialEq + Serialize + DeserializeOwned);
    let _: &f64 = &value.x;
    let _: &f64 = &value.y;
    let _: &f64 = &value.r;
    let _ = Circle {
        x: value.x,
        y: value.y,
        r: value.r,
    };
    let _: fn(&Circle) -> Point = Circle::center;
}

pub fn convex(value: Convex) {
    implements!(Convex: AutoTraits + Clone + Debug + PartialEq + Serialize);
    let _: &Vec<Point> = &value.points;
}

pub fn outline(value: Outline) {
    implements!(Outline: AutoTraits + Clone + Debug + PartialEq + Serialize);
    let _: &Vec<Point> = &value.points;
    let _: &Vec<Vec<Point>> = &value.holes;
}

pub fn point(value: Point) {
    implements!(Point: AutoTraits + Clone + Copy + Debug + Default + PartialEq + Serialize + DeserializeOwned + From<[f64; 2]> + Add + Sub + Mul<f64> + Neg);
    let _: &f64 = &value.x;
    let _: &f64 = &value.y;
    let _ = Point {
        x: value.x,
        y: value.y,
    };
    let _: fn(f64, f64) -> Point = Point::new;
    implements!([f64; 2]: From<Point>);
}

pub fn polygon(value: Polygon) {
    implements!(Polygon: AutoTraits + Clone + Debug + PartialEq + Serialize);
    let _: &Vec<Outline> = &value.outlines;
    let _: &Vec<Vec<Point>> = &value.pieces;
    let _: fn(&Polygon) -> usize = Polygon::slivers;
}

pub fn rect(value: Rect) {
    implements!(Rect: AutoTraits + Clone + Copy + Debug + Default + PartialEq + Serialize + DeserializeOwned + From<Region>);
    let _: &f64 = &value.x;
    let _: &f64 = &value.y;
    let _: &f64 = &value.w;
    let _: &f64 = &value.h;
    let _ = Rect {
        x: value.x,
        y: value.y,
        w: value.w,
        h: value.h,
    };
    let _: fn(&Rect) -> f64 = Rect::right;
    let _: fn(&Rect) -> f64 = Rect::bottom;
    let _: fn(&Rect) -> Point = Rect::center;
}

pub fn shape() {
    implements!(Shape: AutoTraits + Clone + Debug + PartialEq + Serialize);
    let _: fn(Rect) -> Shape = Shape::Rect;
    let _: fn(Circle) -> Shape = Shape::Circle;
    let _: fn(Capsule) -> Shape = Shape::Capsule;
    let _: fn(Convex) -> Shape = Shape::Obb;
    let _: fn(Convex) -> Shape = Shape::Hull;
    let _: fn(Polygon) -> Shape = Shape::Polygon;
    let _: fn(&Shape) -> ShapeKind = Shape::kind;
    let _: fn(&Shape) -> f64 = Shape::area;
    let _: fn(&Shape) -> Rect = Shape::bounds;
}

pub fn shape_kind() {
    implements!(ShapeKind: AutoTraits + Clone + Copy + Debug + PartialEq + Eq + PartialOrd + Ord + Hash + Serialize + DeserializeOwned + Display + FromStr);
    const { assert!(ShapeKind::Rect as u8 == 0) };
    const { assert!(ShapeKind::Circle as u8 == 1) };
    const { assert!(ShapeKind::Capsule as u8 == 2) };
    const { assert!(ShapeKind::Obb as u8 == 3) };
    const { assert!(ShapeKind::Hull as u8 == 4) };
    const { assert!(ShapeKind::Polygon as u8 == 5) };
    let _: &[ShapeKind] = ShapeKind::ALL;
    let _: fn(ShapeKind) -> &'static str = ShapeKind::name;
}

pub fn extremes(value: Extremes) {
    implements!(Extremes: AutoTraits + Clone + Copy + Debug + PartialEq + Eq + Serialize);
    let _: &[u32; 2] = &value.top;
    let _: &[u32; 2] = &value.bottom;
    let _: &[u32; 2] = &value.left;
    let _: &[u32; 2] = &value.right;
    let _ = Extremes {
        top: value.top,
        bottom: value.bottom,
        left: value.left,
        right: value.right,
    };
}

pub fn mask() {
    implements!(Mask: AutoTraits + Clone + Debug + PartialEq + Eq);
    let _: fn(&Mask, CircleKind) -> Option<Circle> = Mask::circle;
    let _: fn(&Mask, ShapeKind, &FitOptions) -> Option<Shape> = Mask::fit;
    let _: fn(&RgbaImage, &Solid) -> Mask = Mask::from_image;
    let _: fn(&Mask) -> (u32, u32) = Mask::size;
    let _: fn(&Mask) -> bool = Mask::is_empty;
    let _: fn(&Mask, u32, u32) -> bool = Mask::get;
    let _: fn(&Mask) -> u64 = Mask::count;
    let _: fn(&Mask) -> Option<Region> = Mask::rect;
    let _: fn(&Mask) -> Option<Extremes> = Mask::extremes;
}

pub fn region(value: Region) {
    implements!(Region: AutoTraits + Clone + Copy + Debug + Default + PartialEq + Eq + Hash + Serialize);
    let _: &u32 = &value.x;
    let _: &u32 = &value.y;
    let _: &u32 = &value.w;
    let _: &u32 = &value.h;
    let _ = Region {
        x: value.x,
        y: value.y,
        w: value.w,
        h: value.h,
    };
    implements!(Rect: From<Region>);
}

pub fn solid(value: Solid) {
    implements!(Solid: AutoTraits + Clone + Copy + Debug + PartialEq + Eq + Serialize + DeserializeOwned + Default);
    let _: &u8 = &value.threshold;
    let _: &Option<[u8; 3]> = &value.color_key;
    let _: &u32 = &value.min_island;
}

pub fn transform(value: Transform) {
    implements!(Transform: AutoTraits + Clone + Copy + Debug + PartialEq + Default);
    let _: &Point = &value.origin;
    let _: &bool = &value.flip_x;
    let _: &bool = &value.flip_y;
    let _: &Point = &value.scale;
    let _: &f64 = &value.rotation;
}

pub fn picture() {
    implements!(Picture: AutoTraits + Clone + Debug + Default);
    let _: fn(&Check) -> Picture = Picture::of_check;
    let _: fn(&Contest, &[Comparison]) -> Picture = Picture::of_comparisons;
    let _: fn(&[Source], &[ShapeKind], &FitOptions, &PictureOptions) -> Picture =
        Picture::of_frames;
    let _: fn(&Picture) -> &[Vec<u8>] = Picture::pages;
    let _: fn(&Picture) -> Option<&str> = Picture::notice;
    let _: fn(&Path) -> Result<()> = Picture::check_name;
    let _: fn(&Picture, &Path, &[PathBuf]) -> Result<Vec<PathBuf>> = Picture::save;
    let _: fn(&Scene, &Query, &[Pair], &PictureOptions) -> Picture = Picture::of_scene;
}

pub fn picture_options(value: PictureOptions) {
    implements!(PictureOptions: AutoTraits + Clone + Copy + Debug + Default);
    let _: &Option<u32> = &value.zoom;
    let _: &Option<Rect> = &value.crop;
}

pub fn report(value: Report) {
    implements!(Report: AutoTraits + Clone + Debug + Default);
    let _: &String = &value.html;
    let _: &usize = &value.frames;
    let _: &Vec<Warning> = &value.warnings;
    let _: &Vec<Error> = &value.errors;
    let _: fn(&Report, &Path) -> Result<()> = Report::save;
}

pub fn report_options(value: ReportOptions) {
    implements!(ReportOptions: AutoTraits + Clone + Debug + Default);
    let _: &ReadOptions = &value.read;
    let _: &FitOptions = &value.fit;
    let _: &Vec<ShapeKind> = &value.shapes;
    let _: &f64 = &value.max_error;
}

pub fn scene() {
    implements!(Scene: AutoTraits + Debug);
    let _: fn(&Scene) -> &World = Scene::world;
    let _: fn(&Scene, usize) -> Option<&Frame> = Scene::frame;
    let _: fn(&Scene, usize) -> &str = Scene::name;
    let _: fn(&Scene, Query) -> Query = Scene::between;
    let _: fn(&Scene) -> &[PathBuf] = Scene::files;
    let _: fn(&Scene) -> &[Warning] = Scene::warnings;
}

pub fn scene_builder() {
    implements!(SceneBuilder: AutoTraits);
    let _: fn(&SceneOptions) -> SceneBuilder = SceneBuilder::new;
    let _: fn(SceneBuilder) -> Result<Scene, Vec<Error>> = SceneBuilder::build;
}

pub fn scene_options(value: SceneOptions) {
    implements!(SceneOptions: AutoTraits + Clone + Debug + Default);
    let _: &ReadOptions = &value.read;
    let _: &CircleKind = &value.circle;
    let _: &Point = &value.origin;
    let _: &Option<[String; 2]> = &value.between;
}

pub fn animation(value: Animation) {
    implements!(Animation: AutoTraits + Clone + Debug + PartialEq + Eq);
    let _: &String = &value.name;
    let _: &Vec<usize> = &value.frames;
}

pub fn batch() {
    implements!(Batch: AutoTraits);
    let _: fn(&Batch) -> usize = Batch::size_hint;
    let _: fn(&Batch) -> Vec<PathBuf> = Batch::files;
}

pub fn colors() {
    implements!(Colors: AutoTraits + Clone + Copy + Debug + Default + PartialEq + Eq);
    const { assert!(Colors::Drop as u8 == 0) };
    const { assert!(Colors::Preview as u8 == 1) };
    const { assert!(Colors::Full as u8 == 2) };
}

pub fn frame(value: Frame) {
    implements!(Frame: AutoTraits + Clone + Debug);
    let _: &Arc<Path> = &value.file;
    let _: &String = &value.name;
    let _: &usize = &value.index;
    let _: &Mask = &value.mask;
    let _: &Region = &value.region;
    let _: &Option<Arc<Path>> = &value.image;
    let _: &Option<Point> = &value.pivot;
    let _: &Option<u32> = &value.duration;
}

pub fn grid(value: Grid) {
    implements!(Grid: AutoTraits + Clone + Copy + Debug + PartialEq + Eq + Serialize);
    let _: &u32 = &value.columns;
    let _: &u32 = &value.rows;
    let _: &[u32; 2] = &value.cell;
    let _: &[u32; 2] = &value.margin;
    let _: &[u32; 2] = &value.spacing;
    let _: fn(&Grid) -> String = Grid::flags;
}

pub fn layout(value: Layout) {
    implements!(Layout: AutoTraits + Clone + Debug + PartialEq + Eq);
    let _: &(u32, u32) = &value.size;
    let _: &Option<Grid> = &value.grid;
    let _: &bool = &value.confident;
    let _: &Vec<Grid> = &value.runners_up;
}

pub fn read_options(value: ReadOptions) {
    implements!(ReadOptions: AutoTraits + Clone + Debug + PartialEq + Eq + Serialize + DeserializeOwned + Default);
    let _: &Solid = &value.solid;
    let _: &Slicing = &value.slicing;
    let _: &[u32; 2] = &value.margin;
    let _: &[u32; 2] = &value.spacing;
    let _: &Vec<Span> = &value.animations;
    let _: &bool = &value.numbered_animations;
    let _: &u64 = &value.max_pixels;
    let _: &Colors = &value.colors;
}

pub fn slicing() {
    implements!(Slicing: AutoTraits + Clone + Copy + Debug + Default + PartialEq + Eq + Hash + Serialize + DeserializeOwned);
    let _ = Slicing::Whole;
    let _: fn([u32; 2]) -> Slicing = Slicing::Grid;
    let _: fn([u32; 2]) -> Slicing = Slicing::Cells;
    let _ = Slicing::Auto;
    let _: fn(u32) -> Slicing = Slicing::Islands;
    let _: fn(&str) -> Result<Slicing> = Slicing::parse_grid;
}

pub fn source(value: Source) {
    implements!(Source: AutoTraits + Clone + Debug);
    let _: &PathBuf = &value.file;
    let _: &Vec<Frame> = &value.frames;
    let _: &Vec<Animation> = &value.animations;
    let _: &Option<Layout> = &value.layout;
    let _: &Vec<Warning> = &value.warnings;
    let _: fn(&Source) -> Vec<PathBuf> = Source::files;
    let _: fn(&Source, &Animation) -> Mask = Source::union_of;
    let _: fn(&Source, &Animation) -> u32 = Source::jump_of;
    let _: for<'a> fn(&'a Source, Option<&str>) -> Result<&'a Frame> = Source::frame;
}

pub fn span(value: Span) {
    implements!(Span: AutoTraits + Clone + Debug + PartialEq + Eq + Serialize + DeserializeOwned);
    let _: &String = &value.name;
    let _: &usize = &value.from;
    let _: &usize = &value.to;
    let _ = Span {
        name: value.name,
        from: value.from,
        to: value.to,
    };
}

pub fn functions() {
    let _: fn(&str) -> Result<Point> = parse_origin;
    let _: fn(&str) -> Result<[u32; 2]> = parse_pair;
}
