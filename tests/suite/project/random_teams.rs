//! Random runs of what a team does: editors save the exports, branches are merged, sheets of tiles
//! that differ only in colour grow and move, and animations are edited.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use rayon::prelude::*;

use super::*;

const RULES: &str = "grid = 16\nshape = \"rect\"
[[export]]\nto = \"godot\"\noutput = \"scenes/\"
[[export]]\nto = \"tiled\"\noutput = \"tiles.tsx\"
[[export]]\nto = \"phaser-arcade\"\noutput = \"arcade.json\"";

/// Each picture is known by its number, which is its colour.
struct Sheet {
    path: String,
    pictures: Vec<u8>,
}

struct Team {
    folder: Folder,
    rng: Rng,
    sheets: Vec<Sheet>,
    serial: u8,
    /// Text that the user has put into the hitbox file, a scene or a tile, by its picture.
    edits: Vec<(Place, u8, String)>,
    /// The pictures that each hand-made animation plays.
    animations: BTreeMap<String, Vec<u8>>,
    /// Each picture's scene and tile id, once it has been exported.
    references: BTreeMap<u8, (PathBuf, String)>,
    keys: Vec<String>,
    log: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    HitboxFile,
    Scene,
    Tile,
}

impl Team {
    fn new(seed: u64) -> Self {
        let mut team = Self {
            folder: Folder::new(),
            rng: Rng::with_seed(seed),
            sheets: Vec::new(),
            serial: 0,
            edits: Vec::new(),
            animations: BTreeMap::new(),
            references: BTreeMap::new(),
            keys: Vec::new(),
            log: Vec::new(),
        };
        set_rules(&team.folder, RULES);
        team.add_sheet();
        team.add_sheet();
        team.update();
        team
    }

    fn next_serial(&mut self) -> u8 {
        self.serial += 1;
        self.serial
    }

    fn new_path(&mut self) -> String {
        format!("art/{}/s{}x.png", self.rng.lowercase(), self.next_serial())
    }

    fn add_sheet(&mut self) {
        let pictures = (0..self.rng.usize(2..5))
            .map(|_| self.next_serial())
            .collect();
        let path = self.new_path();
        self.sheets.push(Sheet { path, pictures });
        self.draw(self.sheets.len() - 1, &self.folder);
    }

    fn draw(&self, sheet: usize, folder: &Folder) {
        folder.image(
            &self.sheets[sheet].path,
            &opaque_tiles(&self.sheets[sheet].pictures),
        );
    }

    /// Its sheet and its cell.
    fn place_of(&self, picture: u8) -> (&str, usize) {
        self.sheets
            .iter()
            .find_map(|sheet| {
                Some((
                    sheet.path.as_str(),
                    sheet.pictures.iter().position(|&own| own == picture)?,
                ))
            })
            .unwrap()
    }

    fn name_of(&self, picture: u8) -> String {
        let (path, cell) = self.place_of(picture);
        format!("{}_{cell}", Path::new(path).file_stem().unwrap().display())
    }

    fn scenes(&self) -> impl Iterator<Item = (PathBuf, String)> {
        let files = self
            .folder
            .snapshot()
            .into_iter()
            .filter(|(path, _)| path.extension().is_some_and(|end| end == "tscn"));
        files.map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap()))
    }

    /// The scene that draws it.
    fn scene_of(&self, picture: u8) -> (PathBuf, String) {
        let (path, cell) = self.place_of(picture);
        let draws_it = |(_, text): &(PathBuf, String)| {
            text.contains(&format!("{path}\" id"))
                && text.contains(&format!("Rect2({}, 0,", 16 * cell))
        };
        // The scene of a frame that has joined an animation is left behind, and may show that cell too.
        let owner = |scene: &PathBuf| {
            self.references
                .iter()
                .find(|(_, (known, _))| known == scene)
                .map(|(&owner, _)| owner)
        };
        self.scenes()
            .filter(draws_it)
            .min_by_key(|(scene, _)| {
                owner(scene).map_or(1, |owner| if owner == picture { 0 } else { 2 })
            })
            .unwrap()
    }

    /// The id and the text of the tile whose image has its colour.
    fn tile_of(&self, picture: u8) -> (String, String) {
        let text = self.folder.text("tiles.tsx");
        let document = roxmltree::Document::parse(&text).unwrap();
        let shows_it = |image: &roxmltree::Node| {
            image::open(self.folder.path(image.attribute("source").unwrap()))
                .unwrap()
                .into_rgba8()[(0, 0)][0]
                == picture
        };
        let tile = document
            .descendants()
            .filter(|node| node.has_tag_name("image"))
            .find(shows_it)
            .unwrap()
            .parent()
            .unwrap();
        (
            tile.attribute("id").unwrap().into(),
            text[tile.range()].into(),
        )
    }

    fn edit(&mut self, picture: u8, place: Place) {
        if self.edits.iter().any(|(_, other, _)| *other == picture) {
            return;
        }
        let number = format!("3.{picture:03}7");
        match place {
            Place::HitboxFile => draw_circle(
                &self.folder,
                &self.name_of(picture),
                number.parse().unwrap(),
            ),
            Place::Scene => {
                let (path, text) = self.scene_of(picture);
                self.folder.write(
                    path,
                    text.replace("size = Vector2(16,", &format!("size = Vector2({number},")),
                );
            }
            Place::Tile => {
                let (_, tile) = self.tile_of(picture);
                let edited = tile.replace("x=\"0\"", &format!("x=\"{number}\""));
                self.folder.write(
                    "tiles.tsx",
                    self.folder.text("tiles.tsx").replace(&tile, &edited),
                );
            }
        }
        self.edits.push((place, picture, number));
    }

    fn save_in_editors(&self) {
        for (path, text) in self.scenes() {
            self.folder.write(path, saved_by_godot(&text));
        }
        self.folder
            .write("tiles.tsx", saved_by_tiled(&self.folder.text("tiles.tsx")));
        for file in ["arcade.json", HITBOXES] {
            self.folder.write(
                file,
                serde_json::to_string_pretty(&self.folder.stored(file)).unwrap(),
            );
        }
    }

    /// Each branch gives a frame of another sheet a new hitbox. Git must merge every file.
    fn merge_branches(&mut self) {
        let free = |sheet: &Sheet| {
            sheet
                .pictures
                .iter()
                .copied()
                .find(|picture| self.edits.iter().all(|(_, other, _)| other != picture))
        };
        let [Some(first), Some(second), ..] = self.sheets.iter().map(free).collect::<Vec<_>>()[..]
        else {
            return;
        };
        let base = self.folder.snapshot();
        let branches = [first, second].map(|picture| {
            let branch = Folder::copy_of(&self.folder.path(""));
            let number = format!("3.{picture:03}7");
            let name = format!("\"name\": \"{}\"", self.name_of(picture));
            let text = branch.text(HITBOXES);
            let at = text.find(&name).unwrap();
            branch.write(
                HITBOXES,
                format!(
                    "{}{}",
                    &text[..at],
                    text[at..].replacen("\"w\": 16", &format!("\"w\": {number}"), 1)
                ),
            );
            update(&branch, "");
            self.edits.push((Place::HitboxFile, picture, number));
            branch.snapshot()
        });
        for (path, old) in base
            .iter()
            .filter(|(path, old)| branches.iter().any(|branch| branch[*path] != **old))
        {
            self.folder.write(
                path,
                merged(old, &branches[0][path], &branches[1][path])
                    .unwrap_or_else(|| panic!("{path:?} conflicts after {:?}", self.log)),
            );
        }
        assert!(faults(&self.folder).is_empty(), "{:?}", self.log);
    }

    fn step(&mut self) {
        let sheet = self.rng.usize(..self.sheets.len());
        let cell = self.rng.usize(..self.sheets[sheet].pictures.len());
        let picture = self.sheets[sheet].pictures[cell];
        let action = self
            .rng
            .choice([
                "add", "insert", "swap", "move", "file", "scene", "tile", "save", "merge",
                "animate",
            ])
            .unwrap();
        self.log.push(format!("{action} {picture}"));
        // A sheet with an animation has one scene, which no longer stands for a single picture.
        let is_animated = self
            .animations
            .values()
            .flatten()
            .any(|played| self.sheets[sheet].pictures.contains(played));
        match action {
            "add" => self.add_sheet(),
            "insert" => {
                let new = self.next_serial();
                self.sheets[sheet].pictures.insert(cell, new);
            }
            "swap" => self.sheets[sheet].pictures.swap(0, cell),
            "move" => {
                let path = self.new_path();
                self.folder.rename(&self.sheets[sheet].path, &path);
                self.sheets[sheet].path = path;
            }
            "file" => self.edit(picture, Place::HitboxFile),
            "scene" if !is_animated => self.edit(picture, Place::Scene),
            "tile" => self.edit(picture, Place::Tile),
            "save" => self.save_in_editors(),
            "merge" => self.merge_branches(),
            "animate"
                if !is_animated
                    && self
                        .edits
                        .iter()
                        .all(|&(place, edited, _)| place != Place::Scene || edited != picture) =>
            {
                let name = format!("pose{picture}");
                let animation =
                    json!({"file": self.sheets[sheet].path, "name": name, "frames": [cell]});
                self.folder.edit(HITBOXES, |stored| {
                    stored["animations"].as_array_mut().unwrap().push(animation)
                });
                self.folder.write(
                    HITBOXES,
                    serde_json::to_string_pretty(&self.folder.stored(HITBOXES)).unwrap(),
                );
                self.animations.insert(name, vec![picture]);
            }
            _ => {}
        }
        if action == "file" {
            self.folder.write(
                HITBOXES,
                serde_json::to_string_pretty(&self.folder.stored(HITBOXES)).unwrap(),
            );
        }
        self.draw(sheet, &self.folder);
        self.update();
    }

    fn update(&mut self) {
        update(&self.folder, "");
        let log = &self.log;
        assert!(faults(&self.folder).is_empty(), "{log:?}");
        for (place, picture, number) in &self.edits {
            let text = match place {
                Place::HitboxFile => entry(&self.folder, &self.name_of(*picture)).to_string(),
                Place::Scene => self.scene_of(*picture).1,
                Place::Tile => self.tile_of(*picture).1,
            };
            assert!(
                text.contains(number),
                "{number} is not in {text} after {log:?}"
            );
        }
        for animation in self.folder.stored(HITBOXES)["animations"]
            .as_array()
            .unwrap()
        {
            let (path, cell) =
                self.place_of(self.animations[animation["name"].as_str().unwrap()][0]);
            assert_eq!(
                [&animation["file"], &animation["frames"]],
                [&json!(path), &json!([cell])],
                "{log:?}"
            );
        }
        for picture in self
            .sheets
            .iter()
            .flat_map(|sheet| sheet.pictures.clone())
            .collect::<Vec<_>>()
        {
            let is_played = self
                .animations
                .values()
                .flatten()
                .any(|&played| played == picture);
            let known = self.references.get(&picture);
            let now = (
                known
                    .filter(|_| is_played)
                    .map_or_else(|| self.scene_of(picture).0, |(scene, _)| scene.clone()),
                self.tile_of(picture).0,
            );
            assert_eq!(
                *self.references.entry(picture).or_insert(now.clone()),
                now,
                "{picture} after {log:?}"
            );
        }
        let keys: Vec<String> = self
            .folder
            .stored("arcade.json")
            .as_object()
            .unwrap()
            .keys()
            .cloned()
            .collect();
        assert!(self.keys.iter().all(|key| keys.contains(key)), "{log:?}");
        self.keys = keys;
    }
}

/// As Git does it: `None` if the two sides change the same lines, or lines that touch.
fn merged(base: &[u8], ours: &[u8], theirs: &[u8]) -> Option<String> {
    let [base, ours, theirs] = [base, ours, theirs]
        .map(|bytes| Vec::from_iter(std::str::from_utf8(bytes).unwrap().split_inclusive('\n')));
    let mut hunks = Vec::new();
    for side in [&ours, &theirs] {
        let changes = similar::capture_diff_slices(similar::Algorithm::Myers, &base, side)
            .into_iter()
            .filter(|change| change.tag() != similar::DiffTag::Equal);
        hunks.extend(changes.map(|change| (change.old_range(), side[change.new_range()].concat())));
    }
    hunks.sort_by_key(|(lines, _)| lines.start);
    let mut text = String::new();
    let mut end = None;
    for (lines, new) in hunks {
        if end >= Some(lines.start) {
            return None;
        }
        text += &(base[end.unwrap_or(0)..lines.start].concat() + &new);
        end = Some(lines.end);
    }
    Some(text + &base[end.unwrap_or(0)..].concat())
}

#[test]
fn no_edit_is_lost_or_moved_and_no_id_changes() {
    let runs = std::env::var("PROJECT_RUNS").map_or(8, |runs| runs.parse().unwrap());
    let edits_made = (0..runs).into_par_iter().map(|seed| {
        let mut team = Team::new(seed);
        for _ in 0..20 {
            team.step();
        }
        assert_settled(&team.folder);
        team.edits.len()
    });
    assert!(edits_made.sum::<usize>() as u64 > runs);
}
