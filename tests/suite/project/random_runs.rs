//! Random runs of art changes, rule changes, hand edits, renames and kills.

use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::Duration;

use fastrand::Rng;
use rayon::prelude::*;

use super::*;

const RULES: [&str; 7] = [
    "",
    "shape = \"circle\"",
    "role = \"object\"",
    "role = [\"body\", \"hurt\"]",
    "role = [\"hurt\", \"body\"]\ninset = 1",
    "threshold = 200\nfit = \"balanced\"",
    "role = \"object\"\nanimation = \"auto\"\nmin-island = 3",
];

/// One image, followed through its renames.
struct Art {
    path: String,
    /// A number for each frame's picture. No two pictures in a run are alike.
    pictures: Vec<u32>,
    is_present: bool,
    /// Where it was at the last update, and its pictures then.
    last_seen: Option<(String, Vec<u32>)>,
}

/// A hand-made circle, known by its radius.
struct Edit {
    /// The indices of its art and frame. `None` once its art has changed past knowing.
    place: Option<(usize, usize)>,
    /// The picture that it was made or accepted for.
    picture: u32,
}

struct Game {
    folder: Folder,
    rng: Rng,
    art: Vec<Art>,
    /// By the radius as it is written.
    edits: BTreeMap<String, Edit>,
    serial: u32,
    log: Vec<String>,
}

impl Game {
    fn new(seed: u64) -> Self {
        let mut game = Self {
            folder: Folder::new(),
            rng: Rng::with_seed(seed),
            art: Vec::new(),
            edits: BTreeMap::new(),
            serial: 0,
            log: Vec::new(),
        };
        game.change_rules();
        // One file stays, so that the rule's glob always matches.
        game.folder.png("art/keep.png", &strip(&[2]));
        for _ in 0..3 {
            game.add_art();
        }
        game.update("");
        game
    }

    fn next_serial(&mut self) -> u32 {
        self.serial += 1;
        self.serial
    }

    fn new_path(&mut self) -> String {
        let folder = ["art", "art/a", "art/b/c"][self.rng.usize(..3)];
        format!("{folder}/s{}x.png", self.next_serial())
    }

    fn draw(&self, index: usize) {
        let Art { path, pictures, .. } = &self.art[index];
        // The picture's number is a row of teeth on top of a block.
        let is_solid = |x: u32, y: u32| match (x % 16, y) {
            (2..14, 6..) => true,
            (column @ 2..14, 5) => pictures[x as usize / 16] >> (column - 2) & 1 == 1,
            _ => false,
        };
        self.folder.png(
            path,
            &Mask::from_fn(16 * pictures.len() as u32, 16, is_solid),
        );
    }

    fn add_art(&mut self) {
        let pictures = (0..self.rng.usize(1..4))
            .map(|_| self.next_serial())
            .collect();
        let path = self.new_path();
        self.art.push(Art {
            path,
            pictures,
            is_present: true,
            last_seen: None,
        });
        self.draw(self.art.len() - 1);
    }

    fn change_rules(&mut self) {
        let rules = RULES[self.rng.usize(..RULES.len())];
        set_rules(
            &self.folder,
            &format!("grid = 16\n{rules}\n[[export]]\nto = \"godot\"\noutput = \"out/\""),
        );
    }

    /// Draws a circle on some frame that has an entry, as its first hitbox or as a further one.
    fn edit(&mut self, index: usize) {
        let Some((path, pictures)) = self.art[index].last_seen.clone() else {
            return;
        };
        let frame = self.rng.usize(..pictures.len());
        let name = format!(
            "{}_{frame}",
            path.rsplit('/').next().unwrap().trim_end_matches(".png")
        );
        if entry(&self.folder, &name).is_null() {
            return;
        }
        let radius = format!("3.{:03}7", self.next_serial());
        if self.rng.bool() {
            draw_circle(&self.folder, &name, radius.parse().unwrap());
        } else {
            let circle = json!({"shape": "circle", "circle": {"x": 5, "y": 6, "r": radius.parse::<f64>().unwrap()}});
            edit_entry(&self.folder, &name, |entry| entry["boxes"]["grab"] = circle);
        }
        // An edit may replace an earlier one, which was made for the picture of that time.
        let text = self.folder.text(HITBOXES);
        let gone = self
            .edits
            .keys()
            .find(|&radius| !text.contains(radius))
            .cloned();
        let replaced = gone.and_then(|radius| self.edits.remove(&radius));
        let picture = replaced.map_or(pictures[frame], |edit| edit.picture);
        self.edits.insert(
            radius,
            Edit {
                place: Some((index, frame)),
                picture,
            },
        );
    }

    /// The update may have finished or not, so it is run again before anything else happens.
    fn kill_an_update(&mut self) {
        let mut command = self.folder.binary();
        let mut child = command
            .arg("update")
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(Duration::from_micros(self.rng.u64(..40_000)));
        child.kill().unwrap();
        child.wait().unwrap();
        self.folder.stored(HITBOXES);
        self.assert_no_edit_is_lost();
        self.update("");
    }

    fn update(&mut self, flags: &str) {
        update(&self.folder, flags);
        for (index, art) in self.art.iter_mut().enumerate() {
            let is_past_knowing = art.last_seen.as_ref().is_some_and(|(path, pictures)| {
                let has_no_old_picture = pictures
                    .iter()
                    .zip(&art.pictures)
                    .all(|(old, new)| old != new);
                art.is_present && *path != art.path && has_no_old_picture
            });
            for edit in self.edits.values_mut() {
                match edit.place.filter(|&(art, _)| art == index) {
                    Some(_) if is_past_knowing => edit.place = None,
                    Some((_, frame)) if flags == "--accept" && art.is_present => {
                        edit.picture = art.pictures[frame]
                    }
                    _ => {}
                }
            }
            if art.is_present {
                art.last_seen = Some((art.path.clone(), art.pictures.clone()));
            }
        }
        self.assert_no_edit_is_lost();
        self.assert_edits_are_on_their_art();
    }

    fn assert_no_edit_is_lost(&self) {
        let text = self.folder.text(HITBOXES);
        for radius in self.edits.keys() {
            assert_eq!(
                text.matches(radius).count(),
                1,
                "{radius} after {:?}",
                self.log
            );
        }
    }

    fn assert_edits_are_on_their_art(&self) {
        let stored = self.folder.stored(HITBOXES);
        let mut needs_a_decision = false;
        for (radius, edit) in &self.edits {
            let Some((art, frame)) = edit
                .place
                .map(|(art, frame)| (&self.art[art], frame))
                .filter(|(art, _)| art.is_present)
            else {
                assert!(
                    stored["orphans"].to_string().contains(radius),
                    "{radius} after {:?}",
                    self.log
                );
                needs_a_decision = true;
                continue;
            };
            let mut entries = stored["frames"].as_array().unwrap().iter();
            let entry =
                entries.find(|entry| entry["file"] == art.path.as_str() && entry["index"] == frame);
            assert!(
                entry.unwrap().to_string().contains(radius),
                "{radius} after {:?}",
                self.log
            );
            needs_a_decision |= edit.picture != art.pictures[frame];
        }
        assert_eq!(
            faults(&self.folder).is_empty(),
            !needs_a_decision,
            "{:?}",
            self.log
        );
    }

    fn step(&mut self) {
        let index = self.rng.usize(..self.art.len());
        let action = [
            "add", "redraw", "rename", "remove", "rules", "edit", "edit", "kill", "update",
            "accept",
        ][self.rng.usize(..10)];
        self.log.push(format!("{action} {index}"));
        let is_present = self.art[index].is_present;
        match action {
            "add" => self.add_art(),
            "redraw" if is_present => {
                let frame = self.rng.usize(..self.art[index].pictures.len());
                self.art[index].pictures[frame] = self.next_serial();
                self.draw(index);
            }
            "rename" if is_present => {
                let path = self.new_path();
                self.folder.rename(&self.art[index].path, &path);
                self.art[index].path = path;
            }
            "remove" if is_present => {
                self.folder.remove(&self.art[index].path);
                self.art[index].is_present = false;
                // What was done to it since the last update is undone when it comes back.
                if let Some((path, pictures)) = self.art[index].last_seen.clone() {
                    self.art[index].path = path;
                    self.art[index].pictures = pictures;
                }
            }
            "remove" => {
                self.art[index].is_present = true;
                self.draw(index);
                self.update("");
            }
            "rules" => self.change_rules(),
            "edit" => self.edit(index),
            "kill" => self.kill_an_update(),
            "update" => self.update(""),
            "accept" => self.update("--accept"),
            _ => {}
        }
    }
}

#[test]
fn no_edit_is_ever_lost_and_the_rest_is_as_if_fitted_afresh() {
    let runs = std::env::var("PROJECT_RUNS").map_or(12, |runs| runs.parse().unwrap());
    let edits_made = (0..runs).into_par_iter().map(|seed| {
        let mut game = Game::new(seed);
        for _ in 0..30 {
            game.step();
        }
        game.update("");
        assert_settled(&game.folder);

        update(&game.folder, "--refit .");
        let after_history = game.folder.stored(HITBOXES);
        game.folder.remove(HITBOXES);
        update(&game.folder, "");
        assert_eq!(after_history, game.folder.stored(HITBOXES), "seed {seed}");
        game.edits.len()
    });
    assert!(edits_made.sum::<usize>() as u64 > runs);
}
