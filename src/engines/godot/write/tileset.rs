//! One Godot 4 `TileSet` with physics polygons, and a source in it for each file of tiles.
//!
//! A map names a tile by its source's id and its cell. So cells keep their places, and a source keeps
//! its id. A source's metadata has each cell's mark, and after a bar the name of its frame.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::super::document::{Block, Document};
use super::super::read::parser;
use super::folders::Folders;
use super::parts::{marks_of, set_marks};
use super::syntax::{call, dictionary, string};
use super::tile_polygons::{TileLayer, written};
use super::tile_sheet::{Cell, TileSheet};
use crate::engines::writer::mark::{Part, State, art_in, art_summary, is_mark_of, mark_of};
use crate::engines::writer::{File, FreePaths, Job, Output, Subject};
use crate::error::{Error, Result, Warning, WarningKind};
use crate::files::paths;
use crate::geometry::{CURVE_STEPS, Compound, Point};
use crate::hitboxes::FrameEntry;
use crate::source::Frame;

const EXTENSION: &str = "tres";
const EMPTY_SET: &str = "[gd_resource type=\"TileSet\" format=3]\n\n[resource]\n";
/// The metadata in which the set remembers each source's id, even once the source is gone.
const IDS: &str = "source_ids";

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
        let warning = Warning::new(
            WarningKind::Output,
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
    let had_marks = document
        .blocks
        .iter()
        .any(|block| !marks_of(block).is_empty());
    let is_untouched = earlier
        .as_ref()
        .is_some_and(|earlier| earlier.is_untouched());
    let mut set = TileSet {
        job,
        path: &path,
        document,
        is_untouched,
        ids: BTreeMap::new(),
        layers: BTreeMap::new(),
        states: Vec::new(),
    };
    let members = parser::members(set.root().metadata(IDS).unwrap_or_default()).into_iter();
    set.ids = members
        .filter_map(|(name, id)| Some((name, id.parse::<u16>().ok()?.into())))
        .collect();
    set.add_layers(subjects);
    let ids = set.assign_ids(subjects);
    for (&subject, &id) in subjects.iter().zip(&ids) {
        set.write_source(subject, id, free_paths, output)?;
    }
    set.remove_sources_other_than(&ids);
    job.report(&path, &set.states, output);
    let has_edits = set
        .states
        .iter()
        .any(|(state, ..)| *state != State::Current);
    let text = set.finish();
    output.files.push(match earlier {
        None => File::text(path, text),
        // Marks alone are no reason to touch a file.
        Some(earlier)
            if !had_marks
                && !has_edits
                && without_metadata(&text) == without_metadata(&earlier.text) =>
        {
            earlier.changed_to(earlier.text.clone())
        }
        Some(earlier) => earlier.changed_to(text),
    });
    Ok(())
}

fn without_metadata(text: &str) -> Vec<(&str, &str)> {
    let properties = parser::sections(text)
        .into_iter()
        .flat_map(|section| section.properties);
    properties
        .filter(|(name, _)| !name.starts_with("metadata/"))
        .collect()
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
        &mut self.document.blocks[last]
    }

    /// The place of the source with this id.
    fn source(&self, id: u32) -> Option<usize> {
        self.document
            .resource(self.root().get(&format!("sources/{id}"))?)
            .filter(|&place| self.document.blocks[place].tag == "sub_resource")
    }

    fn name_of(&self, art: &Path) -> String {
        paths::relative(art, paths::folder_of(self.path))
    }

    /// Each further hitbox has a physics layer, and at first a collision layer, of its own.
    fn add_layers(&mut self, subjects: &[&Subject]) {
        let known = marks_of(self.root()).into_iter();
        self.layers = known
            .filter_map(|(name, layer)| Some((name, layer.parse().ok()?)))
            .collect();
        let has_layer = |root: &Block, layer: usize| {
            root.lines
                .iter()
                .any(|line| line.name.starts_with(&format!("physics_layer_{layer}/")))
        };
        let has_marks = self
            .document
            .blocks
            .iter()
            .any(|block| !marks_of(block).is_empty());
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
                let place = root
                    .lines
                    .iter()
                    .position(|line| line.name.starts_with("sources/"))
                    .unwrap_or(root.lines.len());
                root.set_at(
                    place,
                    &format!("physics_layer_{layer}/collision_layer"),
                    &(1u32 << layer.min(31)).to_string(),
                );
            }
        }
    }

    /// A source follows its art when that is moved or renamed.
    fn assign_ids(&mut self, subjects: &[&Subject]) -> Vec<u32> {
        let names: Vec<String> = subjects
            .iter()
            .map(|subject| self.name_of(&subject.art.file))
            .collect();
        let former_name = |subject: &&Subject| {
            let moved = subject.art.frames.iter().find_map(|frame| {
                self.job
                    .past(frame)
                    .former
                    .filter(|(file, _)| *file != paths::tidy(&frame.file))
            });
            moved.map(|(file, _)| self.name_of(&file))
        };
        let former_names: Vec<Option<String>> = subjects.iter().map(former_name).collect();
        let mut ids: Vec<Option<u32>> = former_names
            .iter()
            .map(|name| self.ids.remove(name.as_ref()?))
            .collect();
        for (id, name) in ids.iter_mut().zip(&names) {
            *id = id.or_else(|| self.ids.remove(name));
        }
        for (id, subject) in ids.iter_mut().zip(subjects).filter(|(id, _)| id.is_none()) {
            *id = self
                .source_of_lost_art(subject)
                .and_then(|name| self.ids.remove(&name));
        }
        let in_use = self
            .root()
            .lines
            .iter()
            .filter_map(|line| line.name.strip_prefix("sources/")?.parse::<u32>().ok());
        let mut free = in_use
            .chain(self.ids.values().copied())
            .chain(ids.iter().flatten().copied())
            .max()
            .map_or(0, |highest| highest + 1)..;
        let ids: Vec<u32> = ids
            .into_iter()
            .map(|id| id.or_else(|| free.next()).unwrap_or_default())
            .collect();
        self.ids.extend(names.into_iter().zip(ids.iter().copied()));
        ids
    }

    /// The name of a source whose art is gone, and that had the tiles of `subject`.
    fn source_of_lost_art(&self, subject: &Subject) -> Option<String> {
        let tiles: HashSet<String> = subject
            .art
            .frames
            .iter()
            .map(|frame| art_summary([frame]))
            .collect();
        let had_them = |id: u32| {
            let marks = marks_of(&self.document.blocks[self.source(id)?]);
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
        let known = self.known_cells(subject, &self.document.blocks[place(self)]);
        let sheet = TileSheet::new(subject, known, self.path, free_paths, output)?;
        let texture = self
            .document
            .texture(&Folders::default().resource_path(&sheet.image, self.path));
        let is_first = self
            .root()
            .lines
            .iter()
            .filter(|line| line.name.starts_with("sources/"))
            .count()
            == 1;
        let place = place(self);
        if is_first && self.document.blocks[place].lines.is_empty() {
            self.root_mut()
                .set_at(0, "tile_size", &whole_vector(sheet.grid.cell));
        }
        let name = string(&self.name_of(&subject.art.file));
        let source = &mut self.document.blocks[place];
        let settings = [
            ("resource_name", name, String::new()),
            ("texture", texture, String::new()),
            (
                "margins",
                whole_vector(sheet.grid.margin),
                whole_vector([0; 2]),
            ),
            (
                "separation",
                whole_vector(sheet.grid.spacing),
                whole_vector([0; 2]),
            ),
            (
                "texture_region_size",
                whole_vector(sheet.grid.cell),
                whole_vector([16; 2]),
            ),
        ];
        // The editor leaves out a setting that has its default. The tiles must come after them all.
        let is_new = source.lines.is_empty();
        for (property, value, default) in settings {
            if is_new || source.get(property).unwrap_or(&default) != value {
                let first_tile = source.lines.iter().position(|line| line.name.contains(':'));
                source.set_at(first_tile.unwrap_or(source.lines.len()), property, &value);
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
        let tiles = source
            .lines
            .iter()
            .filter_map(|line| parse_cell(line.name.strip_suffix("/0")?));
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
                let index = past.entry.map(|entry| entry.index).or(self
                    .job
                    .history
                    .is_none()
                    .then_some(frame.index))? as u32;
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
        let layers: Vec<(Option<&str>, usize)> = [(None, 0)]
            .into_iter()
            .chain(
                self.layers
                    .iter()
                    .map(|(name, &layer)| (Some(name.as_str()), layer)),
            )
            .collect();
        let source = &mut self.document.blocks[place];
        let mut marks = marks_of(source);
        let had_marks = !marks.is_empty();
        let on_tile = |cell: &str, layer: usize| TileLayer {
            tile: format!("{cell}/0"),
            layer,
        };
        let found_in = |source: &Block, cell: &str| {
            described(
                layers
                    .iter()
                    .map(|&(_, layer)| on_tile(cell, layer).read(source)),
            )
        };
        let mut written_cells = HashSet::new();
        for ((frame, entry), &[column, row]) in subject.frames().zip(&sheet.cells) {
            let cell = format!("{column}:{row}");
            if frame.mask.is_empty() && !entry.has_any_hitbox() {
                continue;
            }
            written_cells.insert(cell.clone());
            let polygons_of = |entry: &FrameEntry| {
                Vec::from_iter(
                    layers
                        .iter()
                        .map(|&(name, _)| polygons(entry, name, sheet.center_for(entry.size))),
                )
            };
            let fresh = polygons_of(entry);
            let found = found_in(source, &cell);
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
            let part = Part {
                found: &found,
                mark: mark.as_deref(),
                fresh: &described(fresh.clone()),
                art: &art_summary([frame]),
            };
            let (state, mark) = part.judge(self.job.intent(self.path, [frame]));
            source.set(&format!("{cell}/0"), "0");
            for (&(_, layer), polygons) in layers.iter().zip(&fresh).filter(|_| state.is_written())
            {
                on_tile(&cell, layer).write(source, polygons);
            }
            marks.insert(cell, format!("{mark}|{}", frame.name));
            self.states.push((state, frame.name.clone(), &*frame.file));
        }
        // A cell whose art is gone stays reserved, and keeps its tile only if the user has worked on that.
        let tiles: Vec<String> = source
            .lines
            .iter()
            .filter_map(|line| line.name.strip_suffix("/0"))
            .map(String::from)
            .collect();
        for cell in tiles
            .into_iter()
            .filter(|cell| !written_cells.contains(cell))
        {
            let (mark, name) = marks.get(&cell).map_or(("", ""), |mark| split_mark(mark));
            let is_of_cell = |name: &str| name.starts_with(&format!("{cell}/"));
            let has_only_polygons = source
                .lines
                .iter()
                .filter(|line| is_of_cell(&line.name))
                .all(|line| line.name.ends_with("/0") || line.name.ends_with("/points"));
            if self.is_untouched
                || (has_only_polygons && is_mark_of(mark, &found_in(source, &cell)))
            {
                source.lines.retain(|line| !is_of_cell(&line.name));
                marks.insert(cell, format!("|{name}"));
            }
        }
        set_marks(&mut self.document, place, &marks);
    }

    /// Those of ours whose art is gone, unless the user has worked on them.
    fn remove_sources_other_than(&mut self, kept: &[u32]) {
        for id in self
            .ids
            .values()
            .copied()
            .filter(|id| !kept.contains(id))
            .collect::<Vec<_>>()
        {
            let Some(source) = self.source(id).map(|place| &self.document.blocks[place]) else {
                continue;
            };
            let is_as_written = |(cell, mark): (&String, &String)| {
                let layers = [0].into_iter().chain(self.layers.values().copied());
                let found = described(layers.map(|layer| {
                    TileLayer {
                        tile: format!("{cell}/0"),
                        layer,
                    }
                    .read(source)
                }));
                found.is_empty() || is_mark_of(split_mark(mark).0, &found)
            };
            let marks = marks_of(source);
            let has_only_polygons = source.lines.iter().all(|line| {
                !line.name.contains(':')
                    || line.name.ends_with("/0")
                    || line.name.ends_with("/points")
            });
            if self.is_untouched
                || (has_only_polygons && !marks.is_empty() && marks.iter().all(is_as_written))
            {
                self.root_mut().remove(&format!("sources/{id}"));
            }
        }
    }

    fn finish(mut self) -> String {
        let ids: Vec<(String, String)> = self
            .ids
            .iter()
            .map(|(name, id)| (name.clone(), id.to_string()))
            .collect();
        let found = parser::members(self.root().metadata(IDS).unwrap_or_default()).into_iter();
        if !BTreeMap::from_iter(found)
            .into_iter()
            .eq(ids.iter().map(|(name, id)| (name.clone(), id.as_str())))
        {
            let version = self.document.version;
            self.root_mut().set_metadata(
                IDS,
                Some(&dictionary(
                    ids.iter().map(|(name, id)| (name.as_str(), id.as_str())),
                )),
                version,
            );
        }
        let layers = self
            .layers
            .iter()
            .map(|(name, layer)| (name.clone(), layer.to_string()))
            .collect();
        let root = self.document.blocks.len() - 1;
        set_marks(&mut self.document, root, &layers);
        self.document.drop_checksum();
        self.document.finish()
    }
}

/// The mark itself, and the frame's name.
fn split_mark(mark: &str) -> (&str, &str) {
    mark.split_once('|').unwrap_or((mark, ""))
}

fn parse_cell(text: &str) -> Option<Cell> {
    let (column, row) = text.split_once(':')?;
    Some([
        column.parse::<u16>().ok()?.into(),
        row.parse::<u16>().ok()?.into(),
    ])
}

/// The polygons of each layer as one text, which is empty if there are none.
fn described(layers: impl IntoIterator<Item = Vec<String>>) -> String {
    layers
        .into_iter()
        .flatten()
        .map(|polygon| polygon + " ")
        .collect()
}

/// Those of the hitbox with this name, or of the first, about `center`.
fn polygons(entry: &FrameEntry, name: Option<&str>, center: Point) -> Vec<String> {
    let hitbox = name.map_or(Some(&entry.hitbox), |name| entry.boxes.get(name));
    let parts = hitbox.into_iter().flat_map(Compound::parts);
    parts
        .map(|part| {
            written(
                part.flattened(CURVE_STEPS)
                    .into_iter()
                    .map(|corner| corner - center),
            )
        })
        .collect()
}

fn whole_vector(pair: [u32; 2]) -> String {
    call("Vector2i", pair.map(f64::from))
}
