//! One Godot 4 `TileSet` with physics polygons, and a source in it for each file of tiles.
//!
//! A map names a tile by its source's id and its cell. So cells keep their places, and a source keeps
//! its id. A source's metadata has each cell's mark, and after a bar the name of its frame.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::folders::Folders;
use super::parts::{marks_of, set_marks};
use super::tile_polygons::TileLayer;
use super::tile_sheet::{Cell, TileSheet};
use crate::engines::godot::format::document::{Block, Document};
use crate::engines::godot::format::parser;
use crate::engines::godot::format::syntax::{Version, call, dictionary, point_array, string};
use crate::engines::writer::mark::{State, art_in, art_summary, is_mark_of, mark_of};
use crate::engines::writer::{Earlier, File, FreePaths, Job, Output, Subject};
use crate::error::{Error, Result, Warning};
use crate::files::paths;
use crate::geometry::{Affine, CURVE_STEPS, Point, Shape};
use crate::hitboxes::FrameEntry;
use crate::source::Frame;

const EXTENSION: &str = "tres";
const EMPTY_SET: &str = "[gd_resource type=\"TileSet\" format=3]\n\n[resource]\n";
/// The metadata in which the set remembers each source's id, even once the source is gone.
const IDS: &str = "source_ids";

/// A hitbox's name, unless it is the first, and its physics layer.
type Layer = (Option<String>, usize);

struct TileSet<'a> {
    job: &'a Job<'a>,
    path: &'a Path,
    document: Document,
    /// Whether it has no marks, and is known to hold no edit.
    is_untouched: bool,
    /// By the path of each source's art.
    ids: BTreeMap<String, u32>,
    /// The physics layer of each further hitbox, by its name. The first hitbox has layer 0.
    layers: BTreeMap<String, usize>,
    states: Vec<(State, String, &'a Path)>,
}

pub(crate) fn write(
    job: &Job,
    subjects: &[&Subject],
    free_paths: &mut FreePaths,
    output: &mut Output,
) -> Result<()> {
    let path = output_path(job, subjects, free_paths)?;
    if job.unread.has_errors() && path.exists() {
        let warning = Warning::output(
            &path,
            "it was left as it is, since some art could not be read",
        );
        output
            .warnings
            .push(warning.with_fix("mend that art and export again"));
        return Ok(());
    }
    let earlier = job.earlier(
        &path,
        |text| text.contains(&format!("metadata/{IDS} = ")),
        output,
    )?;
    let document = match &earlier {
        Some(earlier) => Document::parse(&earlier.text).map_err(|error| earlier.broken(error))?,
        None => Document::parse(EMPTY_SET)?,
    };
    if document
        .blocks
        .last()
        .is_none_or(|root| root.tag != "resource")
    {
        return Err(Error::invalid("this TileSet is cut short")
            .with_fix("restore the file")
            .in_file(&path));
    }
    let mut blocks = document.blocks.iter();
    let had_marks = blocks.any(|block| !marks_of(block).is_empty());
    let is_untouched = earlier.as_ref().is_some_and(Earlier::is_untouched);
    let mut set = TileSet {
        job,
        path: &path,
        document,
        is_untouched,
        ids: BTreeMap::new(),
        layers: BTreeMap::new(),
        states: Vec::new(),
    };
    set.ids = ids_in(set.root());
    set.add_layers(subjects, had_marks);
    let ids = set.assign_ids(subjects);
    for (&subject, &id) in subjects.iter().zip(&ids) {
        set.write_source(subject, id, free_paths, output)?;
    }
    set.remove_sources_other_than(&ids);
    job.report(&path, &set.states, output);
    let is_current = set.states.iter().all(|part| part.0 == State::Current);
    let text = set.finish();
    output.files.push(match earlier {
        None => File::text(path, text),
        // Marks alone are no reason to touch a file.
        Some(old) if !had_marks && is_current && values_in(&text)? == values_in(&old.text)? => {
            old.changed_to(old.text.clone())
        }
        Some(old) => old.changed_to(text),
    });
    Ok(())
}

/// Every property but the metadata.
fn values_in(text: &str) -> Result<Vec<(String, String)>> {
    let blocks = Document::parse(text)?.blocks.into_iter();
    let lines = blocks.flat_map(|block| block.lines);
    let values = lines.filter(|line| !line.name.starts_with("metadata/"));
    Ok(values.map(|line| (line.name, line.value)).collect())
}

fn output_path(job: &Job, subjects: &[&Subject], free_paths: &mut FreePaths) -> Result<PathBuf> {
    if job.is_folder {
        // A folder of loose tiles must not change its set's name as its tiles come and go.
        let is_one_file = job.inputs.len() == 1 && !job.inputs[0].is_dir() && subjects.len() == 1;
        let stem = if is_one_file {
            paths::stem(&subjects[0].art.file)
        } else {
            "tiles".into()
        };
        return Ok(free_paths.take(&job.output.join(stem), EXTENSION));
    }
    if paths::extension(job.output) != EXTENSION {
        let fix = "give -o a name that ends in .tres, or a folder";
        return Err(Error::invalid("tiles go to a TileSet, which is no scene")
            .with_fix(fix)
            .in_file(job.output));
    }
    Ok(job.output.into())
}

impl<'a> TileSet<'a> {
    fn root(&self) -> &Block {
        &self.document.blocks[self.document.blocks.len() - 1]
    }

    fn root_mut(&mut self) -> &mut Block {
        let last = self.document.blocks.len() - 1;
        &mut self.document[last]
    }

    /// The place of the source with this id.
    fn source(&self, id: u32) -> Option<usize> {
        let reference = self.root().get(&format!("sources/{id}"))?;
        self.document.sub_resource(reference)
    }

    fn name_of(&self, art: &Path) -> String {
        paths::relative(art, paths::folder_of(self.path))
    }

    /// Each further hitbox has a physics layer, and at first a collision layer, of its own.
    fn add_layers(&mut self, subjects: &[&Subject], has_marks: bool) {
        let known = marks_of(self.root()).into_iter();
        self.layers = known
            .filter_map(|(name, layer)| Some((name, layer.parse().ok()?)))
            .collect();
        let has_layer =
            |root: &Block, layer: usize| root.under(&format!("physics_layer_{layer}/")).count() > 0;
        let entries = subjects.iter().flat_map(|subject| &subject.sprite.frames);
        for name in BTreeSet::from_iter(entries.flat_map(|entry| entry.boxes.keys())) {
            let is_free = |&layer: &usize| {
                !(self.layers.values().any(|&taken| taken == layer)
                    || (has_marks && has_layer(self.root(), layer)))
            };
            let free = (1..).find(is_free).unwrap_or_default();
            self.layers.entry(name.clone()).or_insert(free);
        }
        for layer in BTreeSet::from_iter(self.layers.values().copied().chain([0])) {
            if !has_layer(self.root(), layer) {
                let root = self.root_mut();
                let place = root.place_of(|name| name.starts_with("sources/"));
                let name = format!("physics_layer_{layer}/collision_layer");
                root.set_at(place, &name, &(1u32 << layer.min(31)).to_string());
            }
        }
    }

    /// A source follows its art when that is moved or renamed.
    fn assign_ids(&mut self, subjects: &[&Subject]) -> Vec<u32> {
        let mut ids = Vec::new();
        for subject in subjects {
            let former_file = |frame: &Frame| {
                let (file, _) = self.job.past(frame).former?;
                (file != paths::tidy(&frame.file)).then_some(file)
            };
            let moved = subject.art.frames.iter().find_map(former_file);
            ids.push(moved.and_then(|file| self.ids.remove(&self.name_of(&file))));
        }
        for (id, subject) in ids.iter_mut().zip(subjects) {
            *id = id.or_else(|| self.ids.remove(&self.name_of(&subject.art.file)));
        }
        for (id, subject) in ids.iter_mut().zip(subjects) {
            *id = id.or_else(|| self.ids.remove(&self.source_of_lost_art(subject)?));
        }
        let in_use = self.root().under("sources/");
        let mut taken: Vec<u32> = in_use.filter_map(|(id, _)| id.parse().ok()).collect();
        taken.extend(self.ids.values().chain(ids.iter().flatten()));
        let mut free = taken.iter().max().map_or(0, |highest| highest + 1)..;
        let assign = |(id, subject): (Option<u32>, &&Subject)| {
            let id = id.or_else(|| free.next()).unwrap_or_default();
            self.ids.insert(self.name_of(&subject.art.file), id);
            id
        };
        ids.into_iter().zip(subjects).map(assign).collect()
    }

    /// The name of a source whose art is gone, and that had the tiles of `subject`.
    fn source_of_lost_art(&self, subject: &Subject) -> Option<String> {
        let frames = subject.art.frames.iter();
        let tiles: HashSet<String> = frames.map(|frame| art_summary([frame])).collect();
        let had_them = |id: u32| {
            let marks = marks_of(&self.document[self.source(id)?]);
            let is_among_them =
                |mark: &String| art_in(split_mark(mark).0).is_some_and(|art| tiles.contains(art));
            Some(!marks.is_empty() && marks.values().all(is_among_them))
        };
        let is_lost = |name: &str| !paths::tidy(&paths::folder_of(self.path).join(name)).exists();
        self.ids
            .iter()
            .find(|(name, id)| is_lost(name) && had_them(**id) == Some(true))
            .map(|(name, _)| name.clone())
    }

    fn write_source(
        &mut self,
        subject: &'a Subject,
        id: u32,
        free_paths: &mut FreePaths,
        output: &mut Output,
    ) -> Result<()> {
        if self.source(id).is_none() {
            let (_, reference) = self.document.add_resource("TileSetAtlasSource", None);
            self.root_mut().set(&format!("sources/{id}"), &reference);
        }
        let place = |set: &Self| set.source(id).unwrap_or_default();
        let known = self.known_cells(subject, &self.document[place(self)]);
        let sheet = TileSheet::new(subject, known, self.path, free_paths, output)?;
        let texture = self
            .document
            .texture(&Folders::default().resource_path(&sheet.image, self.path));
        let is_first = self.root().under("sources/").count() == 1;
        let place = place(self);
        if is_first && self.document[place].lines.is_empty() {
            self.root_mut()
                .set_at(0, "tile_size", &whole_vector(sheet.grid.cell));
        }
        let name = string(&self.name_of(&subject.art.file));
        let source = &mut self.document[place];
        let [none, usual] = [[0; 2], [16; 2]].map(whole_vector);
        let settings = [
            ("resource_name", name, ""),
            ("texture", texture, ""),
            ("margins", whole_vector(sheet.grid.margin), &none),
            ("separation", whole_vector(sheet.grid.spacing), &none),
            ("texture_region_size", whole_vector(sheet.grid.cell), &usual),
        ];
        // The editor leaves out a setting that has its default. The tiles must come after them all.
        let is_new = source.lines.is_empty();
        for (property, value, default) in settings {
            if is_new || source.get(property).unwrap_or(default) != value {
                source.set_at(source.place_of(|name| name.contains(':')), property, &value);
            }
        }
        self.write_tiles(subject, &sheet, place);
        Ok(())
    }

    /// The cell that each frame of `subject` has in `source`, and all the cells that are taken.
    fn known_cells(&self, subject: &Subject, source: &Block) -> (Vec<Option<Cell>>, HashSet<Cell>) {
        let marks = marks_of(source);
        let by_name: HashMap<&str, Cell> = marks
            .iter()
            .filter_map(|(cell, mark)| Some((split_mark(mark).1, parse_cell(cell)?)))
            .collect();
        let tiles = cells_in(source).filter_map(parse_cell);
        let taken: HashSet<Cell> = tiles.chain(by_name.values().copied()).collect();
        let columns = taken
            .iter()
            .map(|&[column, _]| column + 1)
            .max()
            .unwrap_or(1);
        let cell_of = |frame: &Frame| {
            let past = self.job.past(frame);
            if marks.is_empty() {
                // Without marks, the frames lie row by row in their order.
                let index = match (past.entry, self.job.history) {
                    (Some(entry), _) => entry.index as u32,
                    (None, None) => frame.index as u32,
                    (None, Some(_)) => return None,
                };
                return Some([index % columns, index / columns])
                    .filter(|cell| taken.contains(cell));
            }
            let former = past.former.filter(|_| !by_name.contains_key(&*frame.name));
            by_name
                .get(former.as_ref().map_or(&*frame.name, |(_, name)| name))
                .copied()
        };
        (subject.art.frames.iter().map(cell_of).collect(), taken)
    }

    /// A tile for each frame that has art or a hitbox, and its polygons.
    fn write_tiles(&mut self, subject: &'a Subject, sheet: &TileSheet, place: usize) {
        let layers = self.all_layers();
        let source = &mut self.document[place];
        let mut marks = marks_of(source);
        let had_marks = !marks.is_empty();
        let mut written_cells = HashSet::new();
        for ((frame, entry), &[column, row]) in subject.frames().zip(&sheet.cells) {
            let cell = format!("{column}:{row}");
            if frame.mask.is_empty() && !entry.has_any_hitbox() {
                continue;
            }
            written_cells.insert(cell.clone());
            let polygons_of = |entry: &FrameEntry| {
                let center = sheet.center_for(entry.size);
                let of_layer =
                    |(name, _): &Layer| polygons(entry.shapes_of(name.as_deref()), center);
                layers.iter().map(of_layer).collect_vec()
            };
            let fresh = polygons_of(entry);
            let found = found_in(source, &cell, &layers);
            let is_tile = source.get(&format!("{cell}/0")).is_some();
            let mark = match marks.get(&cell) {
                // The user has removed the tile.
                Some(mark)
                    if !is_tile
                        && !split_mark(mark).0.is_empty()
                        && !self.job.force.covers(self.path) =>
                {
                    continue;
                }
                Some(mark) => Some(split_mark(mark).0.to_string()).filter(|mark| !mark.is_empty()),
                None if self.is_untouched => Some(mark_of(&found, "")),
                None => self
                    .job
                    .as_before(frame, entry)
                    .filter(|_| is_tile && !had_marks)
                    .map(|before| mark_of(&described(polygons_of(&before)), "")),
            };
            let values = [&*found, &described(fresh.clone())];
            let (state, mark) = self.job.judge(self.path, frame, values, mark);
            source.set(&format!("{cell}/0"), "0");
            for ((_, layer), polygons) in layers.iter().zip(&fresh).filter(|_| state.is_written()) {
                TileLayer::new(&format!("{cell}/0"), *layer).write(source, polygons);
            }
            marks.insert(cell, format!("{mark}|{}", frame.name));
            self.states.push((state, frame.name.clone(), &*frame.file));
        }
        // A cell whose art is gone stays reserved, and keeps its tile only if the user has worked on that.
        let gone = cells_in(source).filter(|cell| !written_cells.contains(*cell));
        for cell in gone.map(String::from).collect_vec() {
            let (mark, name) = marks.get(&cell).map_or(("", ""), |mark| split_mark(mark));
            let is_of_cell = |name: &str| name.starts_with(&format!("{cell}/"));
            let has_only_polygons = source
                .names()
                .all(|name| !is_of_cell(name) || is_tile_or_polygon(name));
            if self.is_untouched
                || (has_only_polygons && is_mark_of(mark, &found_in(source, &cell, &layers)))
            {
                source.lines.retain(|line| !is_of_cell(&line.name));
                marks.insert(cell, format!("|{name}"));
            }
        }
        set_marks(&mut self.document, place, &marks);
    }

    /// Those of ours whose art is gone, unless the user has worked on them.
    fn remove_sources_other_than(&mut self, kept: &[u32]) {
        let layers = self.all_layers();
        let others = self.ids.values().filter(|id| !kept.contains(id));
        for id in others.copied().collect_vec() {
            let Some(source) = self.source(id).map(|place| &self.document[place]) else {
                continue;
            };
            let is_as_written = |(cell, mark): (&String, &String)| {
                let found = found_in(source, cell, &layers);
                found.is_empty() || is_mark_of(split_mark(mark).0, &found)
            };
            let marks = marks_of(source);
            let is_ours = |name: &str| !name.contains(':') || is_tile_or_polygon(name);
            let has_our_shapes = !marks.is_empty() && marks.iter().all(is_as_written);
            if self.is_untouched || (has_our_shapes && source.names().all(is_ours)) {
                self.root_mut().remove(&format!("sources/{id}"));
            }
        }
    }

    fn all_layers(&self) -> Vec<Layer> {
        let mut all = vec![(None, 0)];
        for (name, &layer) in &self.layers {
            all.push((Some(name.clone()), layer));
        }
        all
    }

    fn finish(mut self) -> String {
        let root = self.document.blocks.len() - 1;
        if ids_in(self.root()) != self.ids {
            let ids = dictionary(&self.ids);
            self.document.set_metadata(root, IDS, Some(&ids));
        }
        let layers = self
            .layers
            .iter()
            .map(|(name, layer)| (name.clone(), layer.to_string()))
            .collect();
        set_marks(&mut self.document, root, &layers);
        self.document.drop_checksum();
        self.document.finish()
    }
}

/// The mark itself, and the frame's name.
fn split_mark(mark: &str) -> (&str, &str) {
    mark.split_once('|').unwrap_or((mark, ""))
}

fn ids_in(root: &Block) -> BTreeMap<String, u32> {
    let members = parser::members(root.metadata(IDS).unwrap_or_default());
    let parsed = |(name, id): (String, &str)| Some((name, id.parse::<u16>().ok()?.into()));
    members.into_iter().filter_map(parsed).collect()
}

/// Those that have a tile.
fn cells_in(source: &Block) -> impl Iterator<Item = &str> {
    source.names().filter_map(|name| name.strip_suffix("/0"))
}

fn is_tile_or_polygon(property: &str) -> bool {
    property.ends_with("/0") || property.ends_with("/points")
}

fn found_in(source: &Block, cell: &str, layers: &[Layer]) -> String {
    let tile = format!("{cell}/0");
    let read = |(_, layer): &Layer| TileLayer::new(&tile, *layer).read(source);
    described(layers.iter().map(read))
}

fn parse_cell(text: &str) -> Option<Cell> {
    let (column, row) = text.split_once(':')?;
    Some([
        column.parse::<u16>().ok()?.into(),
        row.parse::<u16>().ok()?.into(),
    ])
}

/// The polygons of each layer as one text, which is empty if there are none.
fn described(layers: impl IntoIterator<Item = Vec<Vec<Point>>>) -> String {
    let written = |points: Vec<Point>| point_array(&points, Version::Godot4) + " ";
    layers.into_iter().flatten().map(written).collect()
}

/// Their convex pieces, about `center`.
fn polygons(shapes: &[Shape], center: Point) -> Vec<Vec<Point>> {
    let parts = shapes.iter().flat_map(Shape::parts);
    let rings = parts.map(|part| part.flattened(CURVE_STEPS));
    Affine::shift(-center).apply_to_rings(rings.collect())
}

fn whole_vector(pair: [u32; 2]) -> String {
    call("Vector2i", pair.map(f64::from))
}
