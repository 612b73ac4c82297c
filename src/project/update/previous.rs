//! The hitbox file as an update finds it, made comparable with the art.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use itertools::Itertools;

use super::pairing::Identity;
use super::sprites::{Art, RelativePaths, fit_entries};
use crate::accuracy::{AreaError, Duel};
use crate::engines::games;
use crate::error::{Context, Error, Result};
use crate::files::{paths, text};
use crate::geometry::tolerance::ROUNDING;
use crate::geometry::{Rect, Shape};
use crate::hitboxes::{
    AnimationEntry, FrameEntry, HitboxFile, Sprite, StoredArt, StoredHitboxes, fingerprint,
};
use crate::load::{Batch, Input, Loader, read_file};
use crate::options::Group;
use crate::parallel;
use crate::source::{Frame, Source};

/// `known` is the file at `path`, if it has been read already.
pub(super) fn read_previous(path: &Path, known: Option<HitboxFile>) -> Result<HitboxFile> {
    let mut file = known.map_or_else(|| read_unless_blank(path), Ok)?;
    if !file.inputs.is_empty() {
        take_over(&mut file, path);
    }
    Ok(file)
}

/// A file that is missing or blank has nothing to lose.
fn read_unless_blank(path: &Path) -> Result<HitboxFile> {
    if matches!(path.try_exists(), Ok(false)) {
        return Ok(HitboxFile::default());
    }
    let text = text::read(path)?;
    if text.trim().is_empty() {
        return Ok(HitboxFile::default());
    }
    if !HitboxFile::is_meant_by(&text) {
        let error = Error::invalid("this is no hitbox file, so it was left alone");
        return Err(error
            .with_fix("give \"hitboxes\" in the project file another name")
            .in_file(path));
    }
    HitboxFile::parse(text).in_file(path)
}

/// Tells the fitted hitboxes from the hand-made ones in a file that `export` wrote. Its checksum
/// says only whether anything was edited. If something was, the export is repeated, and whatever
/// does not come out the same is hand-made, unless it is plainly an earlier release's fit.
fn take_over(file: &mut HitboxFile, path: &Path) {
    let is_all_fitted = file.is_all_fitted();
    let repeated = match is_all_fitted {
        true => Vec::new(),
        false => repeat_export(StoredHitboxes::new(path, file.clone())),
    };
    let identity = |written: &str| paths::identity(&paths::beside(path, written));

    let mut fitted = HashMap::new();
    for (sprite, source) in &repeated {
        for (entry, frame) in sprite.frames.iter().zip(&source.frames) {
            fitted.insert((identity(&entry.file), entry.name.clone()), (entry, frame));
        }
    }
    for entry in &mut file.frames {
        entry.span = None;
        if is_all_fitted {
            entry.give_up_edits();
        } else if let Some(&(fit, frame)) = fitted.get(&(identity(&entry.file), entry.name.clone()))
        {
            let mut fit = fit.clone();
            // A copy's errors were measured after any edit.
            if is_same_but_for_rounding(entry, &fit)
                || (!file.has_copies && is_earlier_fit(entry, frame))
            {
                fit.hitbox = entry.hitbox.clone();
            }
            entry.compare_with(&fit);
        }
    }
    for entry in &mut file.animations {
        let is_same = |again: &AnimationEntry| {
            again.name == entry.name
                && entry.plays_like(again)
                && identity(&again.file) == identity(&entry.file)
        };
        let mut again = repeated.iter().flat_map(|(sprite, _)| &sprite.animations);
        entry.is_hand_made = !is_all_fitted && !again.any(is_same);
        entry.span = None;
    }
}

fn is_same_but_for_rounding(entry: &FrameEntry, fit: &FrameEntry) -> bool {
    let [own, fitted] = [entry, fit].map(|entry| entry.hitbox.shapes().iter().map(Shape::kind));
    own.eq(fitted) && entry.hitbox.is_near(&fit.hitbox, 1e-6)
}

/// Whether the entry's first hitbox is still as some release fitted it to `frame`.
///
/// Its recorded error shows that it has its form and its size, but is blind to a move. A fitted shape
/// holds all the art, or else lies where any move makes it worse, and one that was moved does neither.
/// A rect's error misses a change of part of a px, but a fitted rect has whole numbers.
fn is_earlier_fit(entry: &FrameEntry, frame: &Frame) -> bool {
    const MOVES: [[f64; 2]; 4] = [[0.5, 0.0], [-0.5, 0.0], [0.0, 0.5], [0.0, -0.5]];

    let [shape] = entry.hitbox.shapes() else {
        return false;
    };
    let is_whole = |&Rect { x, y, w, h }: &Rect| [x, y, w, h].map(f64::fract) == [0.0; 4];
    let error = Duel::new(&frame.mask, &frame.mask).and_then(|duel| duel.error(shape, Some(shape)));
    let has_its_form = entry.is_for(&frame.mask)
        && error.is_ok_and(|error| Some(error) == entry.error)
        && !matches!(shape, Shape::Rect(rect) if !is_whole(rect));

    let art = frame.visible().without_specks().with_holes_filled();
    let iou = |shift: [f64; 2]| AreaError::measure(&art, &shape.clone().moved(shift.into())).iou;
    let holds_all = |shift: [f64; 2]| {
        AreaError::measure(&frame.mask, &shape.clone().moved(shift.into())).missed == 0.0
    };
    let is_tight = || holds_all([0.0; 2]) && !MOVES.into_iter().any(holds_all);
    let is_best = || {
        MOVES
            .into_iter()
            .all(|shift| iou(shift) < iou([0.0; 2]) - ROUNDING)
    };
    has_its_form && (is_tight() || is_best())
}

/// Each sprite's entries, with its art. Art that fails is left out.
fn repeat_export(stored: StoredHitboxes) -> Vec<(Sprite, Source)> {
    let input = |art: &StoredArt| {
        let mut options = stored.options_of(art).resolve();
        stored.pin_cut(art, &mut options);
        options.roles.fit = options.roles.fit.or(stored.settled_fit(art));
        options.has_hitboxes = true;
        Ok(Input::new(&art.path, options.into()))
    };
    let batch = Batch::of_inputs(stored.art.iter().map(input).collect(), Loader::default());
    let spell = |art: &Path| paths::relative(art, paths::folder_of(&stored.path));
    let sprites = parallel::map(batch.read_parts(), |parts| {
        let source = parts.join().0?;
        let (sprite, _) = fit_entries(source.clone(), &spell).ok()?;
        Some((sprite, source))
    });
    sprites.into_iter().flatten().collect()
}

/// Which frame each of the file's entries is for, its orphans last. Adds to `art` the files that
/// are there but gave no frames.
pub(super) fn identities(
    file: &mut HitboxFile,
    art: &mut Art,
    loader: &Loader,
    relative: &RelativePaths,
) -> Vec<Identity> {
    let files = art.sprites.iter().flat_map(|sprite| &sprite.files);
    let present: HashSet<&String> = files.map(|entry| &entry.file).collect();
    // People and their tools write `./`, backslashes, another case or the whole path.
    let spellings = file.entries().map(|entry| &entry.file).unique();
    let respell = |own: &String| (own.clone(), relative.spell(&relative.path_of(own)));
    let respelt = BTreeMap::from_iter(spellings.filter(|own| !present.contains(own)).map(respell));
    for absent in respelt.values().filter(|file| !present.contains(file)) {
        let path = relative.path_of(absent);
        let is_wanted = loader
            .project
            .iter()
            .any(|rules| rules.reaches(&path) && !rules.excludes(&path, false));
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
    file.entries().map(identity).collect()
}

/// Another rule for solid pixels gives the same art another fingerprint, which must not pass for a
/// change under a hand-made hitbox. So that art is read once more, by the old rule.
fn translate_fingerprints(file: &mut HitboxFile, art: &Art) {
    let entries = file.frames.iter_mut().chain(&mut file.orphans);
    let kept = entries.filter(|entry| entry.is_hand_made() || entry.game_shapes_for.is_some());
    let mut hand_made = kept.into_group_map_by(|entry| entry.file.clone());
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
        let cut = now.rules.only(&[Group::Cutting]).overlay(&now.settled);
        let by_old_rule = cut.overlay(&old_rule).resolve();
        let Ok(as_before) = read_file(&frames[0].file, &by_old_rule.into()) else {
            continue;
        };
        for entry in entries {
            let is_it = |frame: &&Frame| frame.name == entry.name;
            if let (Some(before), Some(now)) = (
                as_before.frames.iter().find(is_it),
                frames.iter().find(is_it),
            ) {
                entry.translate_fingerprint(&fingerprint(&before.mask), &fingerprint(&now.mask));
            }
        }
    }
}
