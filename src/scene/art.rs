//! Loads the art that a scene's sprites show, and gives each its hitbox. Each file is read once for
//! each way that it is cut.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::options::SceneOptions;
use super::pending::{ArtRef, NamedArt, PendingScene, SourceLocation};
use super::row::HitboxChoice;
use crate::error::{Error, Result, Warning, WarningKind, list_names};
use crate::files::paths;
use crate::geometry::{Compound, Shape};
use crate::hitboxes::{HitboxFile, Need, StoredHitboxes};
use crate::load::{Input, Loader, NameCheck, shown_frame};
use crate::options::{Group, Slicing};
use crate::parallel;
use crate::source::{Boxes, Frame, Source};

/// The frame of each art that some sprite shows, with its hitbox if the scene has those.
pub(super) type SceneArt = Vec<Option<(Frame, Option<Arc<Compound>>)>>;

/// One source, and the arts that show its frames.
struct Reading {
    input: Input,
    /// A level's tileset, which had to be read to place its tiles.
    tiles: Option<Source>,
    /// Each as its index in the scene, and the frame that it names.
    arts: Vec<(usize, Option<String>)>,
}

#[derive(PartialEq, Eq, Hash)]
struct ReadingKey {
    file: PathBuf,
    hitbox_file: Option<Arc<Path>>,
    slicing: Slicing,
    gutters: [[u32; 2]; 2],
    hitbox: Option<String>,
}

/// The art is all there only if no error is added.
pub(super) fn load(pending: &mut PendingScene, options: &SceneOptions) -> Result<SceneArt> {
    let mut loader = options.loader.clone();
    if options.has_hitboxes {
        loader.need = Need::Play;
    }
    let read_stored =
        |path: &PathBuf| Ok::<_, Error>(StoredHitboxes::new(path, HitboxFile::read(path)?));
    let stored = options.hitbox_file.as_ref().map(read_stored).transpose()?;
    if options.has_hitboxes {
        let file = stored.as_ref().or(loader.project_hitboxes()?);
        pending
            .files
            .extend(file.map(|file| file.path.to_path_buf()));
        pending.warnings.extend(
            file.into_iter()
                .flat_map(|file| file.file.warnings(&file.path)),
        );
    }
    // A tileset brings all its tiles, and each art is blamed on the first sprite that shows it.
    let mut locations = vec![None; pending.arts.len()];
    for transformed in &pending.transformed {
        locations[transformed.art as usize].get_or_insert(transformed.location);
    }
    let readings = gather(pending, &locations, &loader, stored.as_ref());

    let loading = Loading {
        arts: &pending.arts,
        loader: &loader,
        stored: stored.as_ref(),
        has_hitboxes: options.has_hitboxes,
    };
    let loaded = parallel::map(readings, |reading| loading.load(reading));
    let mut found: SceneArt = vec![None; locations.len()];
    let mut names = NameCheck::default();
    let mut sources = Vec::new();
    for Loaded { source, arts } in loaded {
        for (art, result) in arts {
            match (result, locations[art]) {
                (Ok(loaded), _) => found[art] = Some(loaded),
                (Err(error), location) => pending
                    .errors
                    .push(pending.locate(error, location.unwrap_or(SourceLocation::Argument))),
            }
        }
        sources.extend(source);
    }
    for source in &mut sources {
        names.join(NameCheck::of(source));
        pending.files.extend(source.files());
        // Of a file's many frames, only those in use are worth a warning when they are empty.
        let has_one_frame = source.frames.len() == 1;
        source.warnings.retain(|warning| {
            warning.kind != WarningKind::Slices
                && (warning.kind != WarningKind::Empty || has_one_frame)
        });
        pending.warnings.append(&mut source.warnings);
        let is_missed = |frame: &&Frame| {
            frame.is_wanted && frame.mask.is_empty() && !has_one_frame && frame.tile_id.is_none()
        };
        for frame in source.frames.iter().filter(is_missed) {
            let cause = format!("the frame \"{}\" is empty, so it hits nothing", frame.name);
            pending.warnings.push(
                Warning::new(WarningKind::Empty, &*frame.file, cause)
                    .with_fix("check its index and --threshold"),
            );
        }
    }
    if options.has_hitboxes && pending.errors.is_empty() {
        names.result()?;
        if let Some(stored) = &stored {
            pending.warnings.extend(check_is_used(stored, &sources)?);
        }
    }
    Ok(found)
}

/// Sorts the arts that some sprite shows by the source that they are in.
fn gather(
    pending: &mut PendingScene,
    locations: &[Option<SourceLocation>],
    loader: &Loader,
    stored: Option<&StoredHitboxes>,
) -> Vec<Reading> {
    let of_tiles = |source: Source| {
        let input = Input {
            path: source.file.clone(),
            frame: None,
            options: source.options(),
            stored: None,
            is_found: false,
            wants_unlisted: false,
        };
        Reading {
            input,
            tiles: Some(source),
            arts: Vec::new(),
        }
    };
    let mut readings: Vec<Reading> = pending.tilesets.drain(..).map(of_tiles).collect();
    let mut places: HashMap<ReadingKey, usize> = HashMap::new();
    let mut hitbox_files = HashMap::new();
    let sheets = sheets_in(&pending.arts);
    for (index, (art, location)) in pending.arts.iter().zip(locations).enumerate() {
        let Some(location) = *location else { continue };
        let art = match art {
            ArtRef::Named(art) => art,
            ArtRef::Tile { tileset, .. } => {
                readings[*tileset].arts.push((index, None));
                continue;
            }
        };
        let named = hitbox_files
            .entry(&art.file)
            .or_insert_with(|| StoredHitboxes::open(&art.file).map(|file| file.map(Arc::new)));
        let may_be_cut = matches!(location, SourceLocation::Argument)
            || (art.frame.is_some() && sheets.contains(&art.file));
        let input = match named
            .clone()
            .and_then(|named| input_of(art, may_be_cut, named, loader, stored))
        {
            Ok(input) => input,
            Err(error) => {
                pending.errors.push(pending.locate(error, location));
                continue;
            }
        };
        let key = ReadingKey {
            file: paths::identity(&input.path),
            hitbox_file: input.stored.as_ref().map(|file| file.path.clone()),
            slicing: input.options.slicing,
            gutters: [input.options.margin, input.options.spacing],
            hitbox: input.options.hitbox.clone(),
        };
        let place = *places.entry(key).or_insert(readings.len());
        let frame = input.frame.clone();
        if place == readings.len() {
            readings.push(Reading {
                input,
                tiles: None,
                arts: Vec::new(),
            });
        }
        readings[place].arts.push((index, frame));
    }
    readings
}

/// The files that must be sheets, since some sprite picks a frame that a whole image does not have.
/// Any other image in a scene file is one sprite, whatever it looks like.
fn sheets_in(arts: &[ArtRef]) -> HashSet<&PathBuf> {
    let mut sheets = HashSet::new();
    for art in arts {
        if let ArtRef::Named(NamedArt {
            file,
            frame: Some(frame),
            ..
        }) = art
            && frame.parse() != Ok(0.0)
            && *frame != paths::stem(file)
        {
            sheets.insert(file);
        }
    }
    sheets
}

/// `named` is the hitbox file that the sprite names, and `stored` the one for the whole scene.
/// `may_be_cut` is whether the image is cut if it proves to be a sheet.
fn input_of(
    art: &NamedArt,
    may_be_cut: bool,
    named: Option<Arc<StoredHitboxes>>,
    loader: &Loader,
    stored: Option<&StoredHitboxes>,
) -> Result<Input> {
    let frame = art.frame.as_deref();
    let recorded = stored.and_then(|stored| Some((stored, stored.art_of(&art.file)?)));
    let mut input = match named {
        Some(named) => loader.entry_input(&named, frame)?,
        None if may_be_cut && recorded.is_none() && art.cut.slicing.is_none() => {
            loader.sprite_input(&art.file, frame)?
        }
        None => Input {
            frame: art.frame.clone(),
            ..loader.input(&art.file)?
        },
    };
    let options = Arc::make_mut(&mut input.options);
    if input.stored.is_none() {
        let is_undecided =
            options.is_grid_found || matches!(options.slicing, Slicing::Whole | Slicing::IfSheet);
        if let Some((stored, art)) = recorded.filter(|_| is_undecided || frame.is_none()) {
            // Sheets are cut as they were for the hitbox file, unless the caller says how.
            let recorded = stored.options_of(art).only(&[Group::Cutting]).resolve();
            options.slicing = recorded.slicing;
            options.margin = recorded.margin;
            options.spacing = recorded.spacing;
            options.merge = recorded.merge;
            stored.pin_cut(art, options);
        } else if !may_be_cut && (is_undecided || frame.is_none()) {
            options.slicing = Slicing::Whole;
        }
        if frame.is_none() {
            options.animations.clear();
        }
        art.cut.apply(options);
    }
    if let HitboxChoice::Named(name) = &art.hitbox {
        options.hitbox = Some(name.clone());
    }
    Ok(input)
}

struct Loading<'a> {
    arts: &'a [ArtRef],
    loader: &'a Loader,
    stored: Option<&'a StoredHitboxes>,
    has_hitboxes: bool,
}

/// A frame, and its hitbox if the scene needs one.
type LoadedArt = (Frame, Option<Arc<Compound>>);

struct Loaded {
    source: Option<Source>,
    arts: Vec<(usize, Result<LoadedArt>)>,
}

impl Loading<'_> {
    fn load(&self, mut reading: Reading) -> Loaded {
        let is_tiles = reading.tiles.is_some();
        let mut source = reading
            .tiles
            .take()
            .map_or_else(|| reading.input.read(), Ok);
        let place_of = |(art, frame): &(usize, Option<String>)| match self.arts[*art] {
            ArtRef::Tile { frame, .. } => Ok(frame),
            ArtRef::Named(_) => {
                let found = shown_frame(source.as_ref().map_err(Error::clone)?, frame.as_deref());
                found
                    .map(|frame| frame.index)
                    .map_err(|error| reading.input.blame(error))
            }
        };
        let places: Vec<Result<usize>> = reading.arts.iter().map(place_of).collect();
        if let Ok(read) = &mut source {
            read.want_only(&Vec::from_iter(places.iter().flatten().copied()));
            if let Err(error) = self.give_hitboxes(read, &reading.input, is_tiles) {
                source = Err(error);
            }
        }
        let mut arts = Vec::new();
        for ((art, _), place) in reading.arts.into_iter().zip(places) {
            let with_hitbox = |place: usize| {
                self.with_hitbox(
                    &self.arts[art],
                    source.as_ref().map_err(Error::clone)?,
                    place,
                    &reading.input,
                )
            };
            arts.push((art, place.and_then(with_hitbox)));
        }
        Loaded {
            source: source.ok(),
            arts,
        }
    }

    fn give_hitboxes(&self, source: &mut Source, input: &Input, is_tiles: bool) -> Result<()> {
        if !self.has_hitboxes {
            return input
                .stored
                .as_ref()
                .map_or(Ok(()), |stored| stored.attach(source));
        }
        let stored = input
            .stored
            .as_deref()
            .or(self.stored)
            .filter(|stored| stored.art_of(&source.file).is_some());
        let entries = stored
            .map(|stored| stored.entries_of(source))
            .unwrap_or_default();
        let unlisted = source
            .frames
            .iter()
            .zip(entries)
            .find(|(frame, entry)| frame.is_wanted && entry.is_none());
        if let (Some(stored), Some((frame, _))) = (stored, unlisted) {
            return Err(stored.error(
                &frame.name,
                format!("it has no entry for this frame of {}", frame.file.display()),
            ));
        }

        // As in the game, a bush among solid tiles is walked through, unless it is given a hitbox now.
        let has_collision = is_tiles && source.frames.iter().any(|frame| frame.stored.is_some());
        let mut passable = Vec::new();
        if has_collision && stored.is_none() && !input.options.roles.is_asked_for() {
            for frame in source
                .frames
                .iter_mut()
                .filter(|frame| frame.is_wanted && frame.stored.is_none())
            {
                frame.stored = Some(Boxes::of_game(Some((None, Vec::new())), []));
                passable.push(frame.index);
            }
        }
        self.loader.give_hitboxes(source, stored)?;
        passable.retain(|&frame| source.frames[frame].entry().is_none());
        if !passable.is_empty() && input.options.hitbox.is_none() {
            // A gate could pass only because these tiles hit nothing.
            let names = list_names(passable.iter().map(|&frame| &source.frames[frame].name));
            let cause =
                format!("tiles without collision shapes hit nothing by their hitbox: {names}");
            let warning = Warning::input(&source.file, cause);
            source
                .warnings
                .push(warning.with_fix("if they are solid, fit them one with --shape"));
        }
        Ok(())
    }

    fn with_hitbox(
        &self,
        art: &ArtRef,
        source: &Source,
        place: usize,
        input: &Input,
    ) -> Result<(Frame, Option<Arc<Compound>>)> {
        let mut frame = source.frames[place].clone();
        let mut choice = &HitboxChoice::Usual;
        if let ArtRef::Named(art) = art {
            choice = &art.hitbox;
            // The source may have been read under another spelling of the file.
            if input.stored.is_none()
                && paths::extension(&input.path) == paths::extension(&art.file)
            {
                frame.file = art.file.as_path().into();
            }
        }
        let hitbox = match choice {
            _ if !self.has_hitboxes => return Ok((frame, None)),
            HitboxChoice::Fitted(kind) => Compound::of(frame.fit(*kind)),
            HitboxChoice::Pixels => Compound::of(frame.mask.blocks().into_iter().map(Shape::Rect)),
            HitboxChoice::Named(_) => {
                // Unlike a flag's, this name must be in the sprite's own file.
                NameCheck::of(source)
                    .of_hitbox_only()
                    .result()
                    .map_err(|error| error.at_frame(&frame.name).in_file(frame.hitbox_file()))?;
                frame.hitbox().cloned().unwrap_or_default()
            }
            HitboxChoice::Usual => frame.hitbox().cloned().unwrap_or_default(),
        };
        Ok((frame, Some(Arc::new(hitbox))))
    }
}

/// Warns of the art that the scene's hitbox file lacks, and fails if it lacks all.
fn check_is_used(stored: &StoredHitboxes, sources: &[Source]) -> Result<Option<Warning>> {
    let is_shown = |source: &&Source| source.frames.iter().any(|frame| frame.is_wanted);
    let has_entries = |source: &&Source| source.frames.iter().any(|frame| frame.entry().is_some());
    let (used, left_out): (Vec<&Source>, Vec<&Source>) =
        sources.iter().filter(is_shown).partition(has_entries);
    let names = list_names(BTreeSet::from_iter(
        left_out
            .iter()
            .map(|source| source.file.display().to_string()),
    ));
    if used.is_empty() && !left_out.is_empty() {
        let art = list_names(stored.art.iter().map(|art| art.path.display()));
        let error = Error::invalid(format!(
            "it is for other art, {art}, and has no frame of {names}"
        ));
        return Err(error
            .with_fix("export this art's hitboxes, or drop --hitboxes")
            .in_file(&stored.path));
    }
    let cause = format!("it has no hitboxes for {names}, so theirs were not taken from it");
    Ok((!left_out.is_empty()).then(|| Warning::input(&*stored.path, cause)))
}
