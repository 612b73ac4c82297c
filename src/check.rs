//! Checks stored hitboxes against the art as it is now.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use crate::engines::games::game_of;
use crate::engines::survey::audit::{Auditor, NodeAudit, UnpairedNode};
use crate::engines::survey::{Game, SpriteNode, Survey, Unpaired, is_project_file};
use crate::engines::tiled::read::{FileKind, kind_of};
use crate::error::{Context, Error, Result, Warning, keep_errors};
use crate::files::globs::Glob;
use crate::files::paths::{self, Anchor};
use crate::files::unread::Unread;
use crate::files::{mentioned_files, text};
use crate::format::count;
use crate::hitboxes::{Finding, FrameEntry, HitboxFile, Status, StoredArt, StoredHitboxes};
use crate::load::folder::Slicers;
use crate::load::{Batch, Input, Loader, NameCheck, no_such_name, read_atlas, search_folder};
use crate::options::{Gates, Group, ReadOptions};
use crate::parallel;
use crate::sorting::Sorting;
use crate::source::{Frame, Source, names, sniff};

/// The result of checking a hitbox file, a Tiled tileset or a game.
#[derive(Clone, Debug, Default)]
pub struct Check {
    /// In the order of the art, with frames that are gone last.
    pub findings: Vec<Finding>,
    /// For a game: each collision shape in each animation of its sprite, in the order of the scenes.
    pub(crate) nodes: Vec<NodeAudit>,
    /// For a game: the collision shapes that were not judged.
    pub(crate) unpaired: Vec<UnpairedNode>,
    /// For a game: whether some shapes could not be checked, since they or their sprites cannot be read.
    pub(crate) is_incomplete: bool,
    /// What looks wrong.
    pub warnings: Vec<Warning>,
    /// Art that could not be read.
    pub errors: Vec<Error>,
    /// The files of a project's exports that are missing, or differ from what an update would write.
    pub stale_exports: Vec<PathBuf>,
    /// Whether a hand-made shape in one of a project's exports needs a decision. The warnings say which.
    pub(crate) has_doubtful_exports: bool,
    /// Whether an update would change some entry of a project's hitbox file.
    pub is_outdated: bool,
    /// Every file that was read.
    pub(crate) files: Vec<PathBuf>,
}

impl Check {
    /// Checks the file at `path`: a hitbox file, a Tiled tileset or map, or the folder, the project
    /// file or one file of a Godot, Unity or GameMaker game. The loader's options give the gates, such as `max-overhang`.
    pub fn run(path: impl AsRef<Path>, loader: impl Into<Loader>) -> Result<Self> {
        let path = path.as_ref();
        let check = Self::of_file(path, &loader.into()).in_file(path)?;
        Ok(check.concluded(path))
    }

    fn of_file(path: &Path, loader: &Loader) -> Result<Self> {
        if let Some(game) = game_of(path) {
            return Self::of_game(path, &*game, loader);
        }
        if path.is_dir() {
            return Err(
                Error::invalid("this folder is no Godot, Unity or GameMaker game")
                    .with_fix("name a hitbox file or a tileset in it"),
            );
        }
        let text = text::read(path)?;
        let is_tiled = matches!(kind_of(&text), Some(FileKind::Tileset | FileKind::Map));
        match text.trim_start().chars().next() {
            _ if is_tiled => Self::of_tileset(path, loader),
            Some('{' | '/') => {
                Self::of_hitbox_file(StoredHitboxes::new(path, HitboxFile::parse(text)?), loader)
            }
            Some('<') if text.contains("<tileset") => Self::of_tileset(path, loader),
            _ if text.starts_with("RSRC") || text.starts_with("RSCC") => Err(Error::invalid(
                "this is a binary Godot file, and is not read",
            )
            .with_fix("save it from Godot as .tscn or .tres")),
            _ => Err(
                Error::invalid("this is no hitbox file, Tiled tileset or Godot scene")
                    .with_fix("make one with export --to json"),
            ),
        }
    }

    fn of_game(path: &Path, game: &dyn Game, loader: &Loader) -> Result<Self> {
        std::fs::metadata(path).map_err(|cause| Error::reading(path, cause))?;
        let options = loader.flag_options();
        let survey = Survey::of(path, game, &options);
        let auditor = Auditor {
            root: Anchor::new(game.root()),
            gates: options.gates,
            rules: loader.project.as_deref(),
        };
        let nodes = parallel::try_map(&survey.sprite_nodes, |node| auditor.audit(node))?.concat();
        let is_unread =
            |shape: &Unpaired| shape.is_unread() && !loader.exempts(&shape.scene, &shape.node);
        let is_incomplete = survey.has_broken_art || survey.unpaired.iter().any(is_unread);
        let unpaired = survey.unpaired.into_iter().map(|shape| UnpairedNode {
            scene: auditor.root.path_to(&shape.scene),
            node: shape.node,
            reason: shape.reason,
        });

        let keyframes = survey.sprite_nodes.iter().flat_map(SpriteNode::keyframes);
        let images = keyframes.map(|keyframe| keyframe.image().into());
        let mut files: Vec<PathBuf> = images.dedup().collect();
        files.extend(game.files_read());
        if is_project_file(path) || path.is_dir() {
            // Art that no shape stands for is the game's all the same.
            let is_ours =
                |file: &PathBuf| sniff::open(file).is_ok_and(|opened| opened.is_our_picture());
            files.extend(game.all_files().into_iter().filter(|file| !is_ours(file)));
        }

        let mut check = Self {
            nodes,
            is_incomplete,
            unpaired: unpaired.collect(),
            warnings: survey.warnings,
            errors: survey.errors,
            files,
            ..Self::default()
        };
        if check.nodes.is_empty() && check.unpaired.is_empty() && check.errors.is_empty() {
            check
                .warnings
                .push(Warning::input(path, "it has no 2D collision shape"));
        }
        Ok(check)
    }

    /// Tiles without shapes are scenery, and are left out.
    fn of_tileset(path: &Path, loader: &Loader) -> Result<Self> {
        let options = loader.options_for(path)?;
        let atlas = read_atlas(path)?;
        let skipped = atlas.objects_without_area;
        let mut source = atlas.cut(path, &options)?;
        names::settle(&mut source, &options)?;
        NameCheck::of(&source).of_hitbox_only().result()?;
        let mut check = Self {
            files: [source.files(), mentioned_files(path)].concat(),
            errors: source.take_faults(),
            ..Self::default()
        };

        let judge = |frame: &Frame| {
            let boxes = match frame.stored.clone()? {
                Ok(boxes) => boxes,
                Err(error) => return Some(Err(error.at_frame(&frame.name).in_file(path))),
            };
            let name = options.hitbox.as_ref();
            let hitbox = name.map_or(boxes.first.as_ref(), |name| boxes.further.get(name))?;
            let gates = gates_for(&options, name);
            (!hitbox.is_empty()).then(|| {
                Ok(Finding::measured(
                    frame.clone(),
                    hitbox.shapes(),
                    gates,
                    name.is_none(),
                ))
            })
        };
        let results = parallel::map(&source.frames, judge).into_iter();
        check.findings = keep_errors(results.flatten(), &mut check.errors);
        if check.findings.is_empty() && check.errors.is_empty() {
            let fix = "draw some in Tiled, or add them with export --to tiled";
            return Err(Error::invalid("no tile has a collision shape to check").with_fix(fix));
        }
        if skipped > 0 {
            let objects = count(skipped, "collision object");
            let message = format!("skipped {objects} without area, such as points and open lines");
            check.warnings.push(Warning::input(path, message));
        }
        Ok(check)
    }

    /// Reads the art that the file lists, and any that is new in the paths that were exported.
    fn of_hitbox_file(stored: StoredHitboxes, given: &Loader) -> Result<Self> {
        let stored = Arc::new(stored);
        let folder = paths::folder_of(&stored.path);
        let mut loader = Loader::from(&given.base);
        let is_there = |path: &Path| !matches!(path.try_exists(), Ok(false));
        let listed = stored.art.iter().filter(|art| is_there(&art.path));
        // It is read as plain art, since a check takes frames that are new or gone in its stride.
        let plain = |art: &StoredArt| {
            let mut input = loader.stored_input(&stored, art);
            input.stored = None;
            Ok(input)
        };
        let mut inputs: Vec<Result<Input>> = listed.map(plain).collect();

        loader.flags = stored
            .file
            .options
            .only(&[Group::Cutting, Group::Frames, Group::Solid]);
        for written in &stored.file.exclusions {
            loader.exclusions.push(exclusion_from(folder, written)?);
        }
        let mut partly_exported = HashSet::new();
        let mut exported = Vec::new();
        for input in &stored.file.inputs {
            let (path, frame) = paths::split_frame(&paths::resolve(folder, input));
            partly_exported.extend(frame.map(|_| paths::identity(&path)));
            if path.is_dir() {
                let mut found = search_folder(&path, &loader, &mut Slicers::default());
                found.retain(|file| match file {
                    Ok(file) => stored.art_of(file).is_none(),
                    // A folder that is now empty is no error.
                    Err(error) => error.file() != Some(&path) || path.read_dir().is_err(),
                });
                inputs.extend(loader.found_inputs(found));
            }
            exported.push(path);
        }
        // New art takes the place that another export would give it.
        inputs.order_by_key(|input| {
            let path = &input.as_ref().ok()?.path;
            let place = exported.iter().position(|start| path.starts_with(start));
            Some((place, path.clone()))
        });
        let batch = Batch::of_inputs(inputs, loader);
        let mut check = Self {
            files: batch.protected_files(),
            ..Self::default()
        };
        let mut sources = Vec::new();
        for parts in batch.read_parts() {
            check.errors.extend(parts.errors);
            sources.extend(parts.sources);
        }
        for source in &mut sources {
            // An atlas of images that were exported by themselves brings no new art.
            let is_second_use = stored.art_of(&source.file).is_none()
                && source
                    .pages
                    .iter()
                    .any(|page| stored.art_of(page).is_some());
            let is_partial =
                is_second_use || partly_exported.contains(&paths::identity(&source.file));
            for (entry, frame) in stored.entries_of(source).iter().zip(&mut source.frames) {
                frame.is_wanted = entry.is_some() || !is_partial;
            }
        }
        let whole = sources
            .iter()
            .filter(|source| !source.is_incomplete || source.file.is_dir());
        let read: HashSet<PathBuf> = whole.flat_map(Source::files).collect();
        let unread = Unread::new(stored.art.iter().map(|art| &art.path), &read, &check.errors);
        check.add_findings(&stored, &sources, &unread, given)?;
        Ok(check)
    }

    /// Pairs each wanted frame of `sources` with its entry, and judges it by the gates of `loader`.
    pub(crate) fn add_findings(
        &mut self,
        stored: &StoredHitboxes,
        sources: &[Source],
        unread: &Unread,
        loader: &Loader,
    ) -> Result<()> {
        let names = stored.file.hitbox_names();
        if let Some(name) = &loader.base.hitbox
            && !names.contains(name)
        {
            return Err(no_such_name("hitbox", name, names).in_file(&stored.path));
        }
        let mut frames = Vec::new();
        let mut met = HashSet::new();
        for source in sources {
            let mut entries = stored.entries_of(source).into_iter();
            for of_file in source.frames_by_file() {
                let options = loader.options_for(&of_file[0].file)?;
                let pairs = of_file.iter().zip(&mut entries);
                for (frame, entry) in pairs.filter(|(frame, _)| frame.is_wanted) {
                    let entry = entry.map(|index| &stored.file.frames[index]);
                    met.extend(entry.map(|entry| (&entry.file, &entry.name)));
                    frames.push((frame, entry, options.clone()));
                }
            }
        }
        self.findings = parallel::map(frames, |(frame, entry, options)| {
            judge(frame, entry, &options)
        });
        for art in &stored.art {
            let entries = stored.entries_for(art);
            for entry in entries.filter(|entry| !met.contains(&(&entry.file, &entry.name))) {
                let status = if unread.contains(&art.path) {
                    Status::Failed
                } else {
                    Status::Gone
                };
                self.findings
                    .push(Finding::without_art(&art.path, &entry.name, status));
            }
            self.files.push(art.path.clone());
        }
        self.warnings.extend(stored.file.warnings(&stored.path));
        Ok(())
    }

    pub(crate) fn concluded(mut self, path: &Path) -> Self {
        self.files.push(path.into());

        self
    }

    /// Whether all the art could be read, every frame is [`Status::Ok`], and no export is stale.
    pub fn passes(&self) -> bool {
        self.errors.is_empty()
            && !self.is_incomplete
            && self.stale_exports.is_empty()
            && !self.has_doubtful_exports
            && self
                .all_findings()
                .all(|finding| finding.status == Status::Ok)
    }

    fn all_findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings
            .iter()
            .chain(self.nodes.iter().map(|node| &node.measures))
    }

    pub(crate) fn count(&self, status: Status) -> usize {
        let statuses = self.findings.iter().map(|finding| finding.status);
        statuses.filter(|&own| own == status).count()
    }

    /// How many frames are not ok, such as `2 changed, 1 new`. `None` if all are.
    pub(crate) fn tally(&self) -> Option<String> {
        let describe = |status: Status| match self.count(status) {
            0 => None,
            frames => Some(format!("{frames} {}", status.name())),
        };
        let faults = [Status::Changed, Status::New, Status::Gone, Status::Failed];
        let tally = faults.into_iter().filter_map(describe).join(", ");
        (!tally.is_empty()).then_some(tally)
    }

    /// [`Check::nodes`] by their shape, each with all its animations. Those that look like
    /// accidents come first, and then those that fail a gate. Sprites come before tiles.
    pub(crate) fn by_node(&self) -> Vec<&[NodeAudit]> {
        let is_same = |a: &NodeAudit, b: &NodeAudit| a.scene == b.scene && a.node == b.node;
        let mut shapes = self.nodes.chunk_by(is_same).collect_vec();
        shapes.order_by_key(|audits| {
            let looks_meant = audits.iter().all(|audit| audit.suspicion.is_none());
            let passes = audits.iter().all(|each| each.measures.status == Status::Ok);
            (looks_meant, passes, audits[0].is_tile)
        });
        shapes
    }

    /// The findings that are not ok first, then by IoU from the lowest.
    pub fn worst_first(&self) -> Vec<&Finding> {
        let iou_or_last = |finding: &Finding| finding.iou.unwrap_or(f64::INFINITY);
        let mut ranked: Vec<&Finding> = self.findings.iter().collect();
        ranked.order_by(|a, b| iou_or_last(a).total_cmp(&iou_or_last(b)));
        ranked.order_by_key(|finding| finding.status == Status::Ok);
        ranked
    }
}

/// A glob that starts with `./` holds from the hitbox file's folder, and any other from any folder.
fn exclusion_from(folder: &Path, written: &str) -> Result<Glob> {
    let Some(mut glob) = written.strip_prefix("./") else {
        return Glob::with_contents(written);
    };
    let mut start =
        paths::tidy(&std::path::absolute(paths::or_current(folder)).unwrap_or_default());
    while let Some(rest) = glob.strip_prefix("../") {
        start.pop();
        glob = rest;
    }
    let start = Glob::escape(&paths::with_slashes(&start));
    Glob::with_contents(&format!("{start}/{glob}"))
}

/// Those of the hitbox called `name`, or else the general ones.
fn gates_for(options: &ReadOptions, name: Option<&String>) -> Gates {
    let own = name.and_then(|name| options.gates_by_box.get(name));
    own.copied().unwrap_or(options.gates)
}

fn judge(frame: &Frame, entry: Option<&FrameEntry>, options: &ReadOptions) -> Finding {
    let Some(entry) = entry else {
        return Finding::of_new_frame(frame.clone());
    };
    // The game's own shapes are judged as the game has them now.
    let mut entry = Cow::Borrowed(entry);
    let is_games = entry.game_shapes_for.is_some() && !entry.is_hand_made();
    if is_games && let Some(Ok(boxes)) = &frame.stored {
        entry.to_mut().hitbox = boxes.first.clone().unwrap_or_default();
        entry.to_mut().boxes.clone_from(&boxes.further);
    }
    let measure = |name: Option<&String>| {
        let gates = gates_for(options, name);
        match entry.hitbox_named(name.map(String::as_str)) {
            Some(hitbox) if !hitbox.is_empty() || name.is_none() => {
                // A role's shape is for several frames, and a game's may be a sensor.
                let is_shared = name.is_some()
                    && hitbox
                        .bounds()
                        .is_some_and(|bounds| bounds.overlaps(&frame.canvas().into()));
                let must_touch =
                    name == entry.hitbox_name.as_ref() && entry.is_hand_made() && !is_shared;
                Finding::measured(frame.clone(), hitbox.shapes(), gates, must_touch)
            }
            // A frame may go without a named hitbox, and then there is nothing to measure.
            _ => Finding::without_art(&frame.file, &frame.name, Status::Ok),
        }
    };
    let name = options.hitbox.as_ref().or(entry.hitbox_name.as_ref());
    let mut finding = measure(name);
    let gated = options.gates_by_box.keys();
    for further in gated.filter(|&own| options.hitbox.is_none() && Some(own) != name) {
        let of_further = measure(Some(further));

        if finding.status == Status::Ok && of_further.status != Status::Ok {
            finding = of_further;
            finding.hitbox = Some(further.clone());
        }
    }
    if entry.awaits_review() || !entry.is_for(&frame.mask) {
        finding.status = Status::Changed;
    }
    finding
}
