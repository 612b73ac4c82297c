//! The hitbox file as an update finds it, made comparable with the art.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use super::pairing::Identity;
use super::sprites::{Art, RelativePaths, fit_entries};
use crate::engines::games;
use crate::error::{Error, Result};
use crate::files::{paths, text};
use crate::hitboxes::{
    AnimationEntry, FrameEntry, HitboxFile, Sprite, StoredArt, StoredHitboxes, fingerprint,
};
use crate::load::{Batch, Input, Loader, read_file};
use crate::options::Group;
use crate::parallel;
use crate::source::Frame;

/// A file that is missing or blank has nothing to lose.
pub(super) fn read_previous(path: &Path) -> Result<HitboxFile> {
    let text = if matches!(path.try_exists(), Ok(false)) {
        String::new()
    } else {
        text::read(path)?
    };
    if text.trim().is_empty() {
        return Ok(HitboxFile::default());
    }
    if !HitboxFile::is_meant_by(&text) {
        let error = Error::invalid("this is no hitbox file, so it was left alone");
        return Err(error
            .with_fix("give \"hitboxes\" in the project file another name")
            .in_file(path));
    }
    let mut file = HitboxFile::parse(text).map_err(|error| error.in_file(path))?;
    if !file.inputs.is_empty() {
        take_over(&mut file, path);
    }
    Ok(file)
}

/// Tells the fitted hitboxes from the hand-made ones in a file that `export` wrote. Its checksum
/// says only whether anything was edited. If something was, the export is repeated, and whatever
/// does not come out the same is hand-made.
fn take_over(file: &mut HitboxFile, path: &Path) {
    let is_all_fitted = file.is_all_fitted();
    let ways = [false, true].into_iter().filter(|_| !is_all_fitted);
    let sprites = Vec::from_iter(ways.flat_map(|is_lopsided| {
        repeat_export(StoredHitboxes::new(path, file.clone()), is_lopsided)
    }));
    let identity =
        |written: &str| paths::identity(&paths::resolve(paths::folder_of(path), written));

    let mut fitted: HashMap<_, Vec<&FrameEntry>> = HashMap::new();
    for entry in sprites.iter().flat_map(|sprite| &sprite.frames) {
        fitted
            .entry((identity(&entry.file), entry.name.clone()))
            .or_default()
            .push(entry);
    }
    for entry in &mut file.frames {
        entry.span = None;
        if is_all_fitted {
            entry.give_up_edits();
        } else if let Some(fits) = fitted.get(&(identity(&entry.file), entry.name.clone())) {
            let same = fits.iter().find(|fit| entry.has_same_parts(fit));
            entry.compare_with(same.unwrap_or(&fits[0]));
        }
    }
    for entry in &mut file.animations {
        let is_same = |again: &AnimationEntry| {
            again.name == entry.name
                && entry.plays_like(again)
                && identity(&again.file) == identity(&entry.file)
        };
        entry.is_hand_made = !is_all_fitted
            && !sprites
                .iter()
                .flat_map(|sprite| &sprite.animations)
                .any(is_same);
        entry.span = None;
    }
}

/// Art that fails is left out.
fn repeat_export(stored: StoredHitboxes, allows_lopsided: bool) -> Vec<Sprite> {
    let input = |art: &StoredArt| {
        let mut options = stored.options_of(art).resolve();
        stored.pin_cut(art, &mut options);
        options.roles.fit = options.roles.fit.or(stored
            .settled(art)
            .and_then(|settled| settled.resolve().roles.fit));
        options.has_hitboxes = true;
        options.roles.allows_lopsided = allows_lopsided;
        Ok(Input {
            options: options.into(),
            ..Loader::default().input(&art.path)?
        })
    };
    let batch = Batch::of_inputs(stored.art.iter().map(input).collect(), Loader::default());
    let spell = |art: &Path| paths::relative(art, paths::folder_of(&stored.path));
    let sprites = parallel::map(batch.read_parts(), |parts| {
        fit_entries(parts.join().0?, &spell).ok()
    });
    sprites
        .into_iter()
        .flatten()
        .map(|(sprite, _)| sprite)
        .collect()
}

/// Which frame each of the file's entries is for, its orphans last. Adds to `art` the files that
/// are there but gave no frames.
pub(super) fn identities(
    file: &mut HitboxFile,
    art: &mut Art,
    loader: &Loader,
    relative: &RelativePaths,
) -> Vec<Identity> {
    let present: HashSet<&String> = art
        .sprites
        .iter()
        .flat_map(|sprite| &sprite.files)
        .map(|entry| &entry.file)
        .collect();
    // People and their tools write `./`, backslashes, another case or the whole path.
    let mut respelt: BTreeMap<String, String> = BTreeMap::new();
    for entry in file
        .frames
        .iter()
        .chain(&file.orphans)
        .filter(|entry| !present.contains(&entry.file))
    {
        respelt
            .entry(entry.file.clone())
            .or_insert_with(|| relative.spell(&relative.path_of(&entry.file)));
    }
    for absent in respelt.values().filter(|file| !present.contains(file)) {
        let path = relative.path_of(absent);
        let is_wanted = loader
            .project
            .iter()
            .any(|rules| !rules.reaching(&path).is_empty() && !rules.excludes(&path, false));
        let is_scene = games::is_scene(&path);
        if is_scene && art.errors.iter().any(|error| error.file() == Some(&path)) {
            art.unread.insert(absent.clone());
        }
        // One that reads well has become an atlas's image, and a scene may have lost its shapes.
        if is_wanted
            && !is_scene
            && !matches!(path.try_exists(), Ok(false))
            && let Err(error) = loader.input(&path).and_then(|input| input.read())
        {
            if !art.errors.contains(&error) {
                art.errors.push(error);
            }
            art.unread.insert(absent.clone());
        }
    }
    translate_fingerprints(file, art);
    let identity = |entry: &FrameEntry| Identity {
        file: respelt.get(&entry.file).unwrap_or(&entry.file).clone(),
        name: entry.name.clone(),
        index: entry.index,
        fingerprint: entry.fingerprint.clone().unwrap_or_default(),
        colors: entry.colors.clone(),
        ..Identity::default()
    };
    file.frames
        .iter()
        .chain(&file.orphans)
        .map(identity)
        .collect()
}

/// Another rule for solid pixels gives the same art another fingerprint, which must not pass for a
/// change under a hand-made hitbox. So that art is read once more, by the old rule.
fn translate_fingerprints(file: &mut HitboxFile, art: &Art) {
    let mut hand_made: HashMap<String, Vec<&mut FrameEntry>> = HashMap::new();
    for entry in file
        .frames
        .iter_mut()
        .chain(&mut file.orphans)
        .filter(|entry| entry.is_hand_made() || entry.game_shapes_for.is_some())
    {
        hand_made.entry(entry.file.clone()).or_default().push(entry);
    }
    let files = art
        .sprites
        .iter()
        .flat_map(|sprite| sprite.source.frames_by_file().zip(&sprite.files));
    for (frames, now) in files {
        let Some(entries) = hand_made.get_mut(&now.file) else {
            continue;
        };
        let recorded = file.art_rules.iter().find(|art| art.file == now.file);
        let [old_rule, new_rule] = [recorded.map_or(&file.options, |art| &art.rules), &now.rules]
            .map(|rules| rules.only(&[Group::Solid]));
        if old_rule.difference(&new_rule).is_none() {
            continue;
        }
        let by_old_rule = now
            .rules
            .only(&[Group::Cutting])
            .overlay(&now.settled)
            .overlay(&old_rule)
            .resolve();
        let Ok(as_before) = read_file(&frames[0].file, &by_old_rule.into()) else {
            continue;
        };
        for entry in entries {
            let fingerprint_in = |frames: &[Frame]| {
                Some(fingerprint(
                    &frames.iter().find(|frame| frame.name == entry.name)?.mask,
                ))
            };
            if let Some((before, now)) =
                fingerprint_in(&as_before.frames).zip(fingerprint_in(frames))
            {
                entry.translate_fingerprint(&before, &now);
            }
        }
    }
}
