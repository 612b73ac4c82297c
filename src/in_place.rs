//! Writes hitboxes into a game's own files, whichever engine they are for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::engines::games::game_of;
use crate::engines::survey::in_place::{self, Request};
use crate::engines::tiled;
use crate::engines::tiled::read::{FileKind, Map, TilesetSource, kind_of};
use crate::engines::writer::{Refit, Subject, Supply, WriteOptions};
use crate::error::{Error, Result};
use crate::files::{paths, text};
use crate::hitboxes::{Need, StoredHitboxes};
use crate::load::{Batch, Loader, NameCheck};

/// Works out the changes, and writes nothing. Each of `paths` is a file, or one shape or tile as
/// `FILE#NODE`. The shapes are those of the hitbox file `hitboxes`, or else are fitted.
pub(crate) fn plan(
    paths: &[PathBuf],
    mut loader: Loader,
    hitboxes: Option<&Path>,
) -> Result<Refit> {
    loader.need = Need::Export;
    loader.base.has_hitboxes = true;
    let supply = hitboxes
        .map(|file| stored_supply(file, &loader))
        .transpose()?
        .unwrap_or_default();
    let mut for_tiles = loader.clone();
    if !loader.flags.has("role") && !loader.flags.has("max-error") {
        for_tiles.flags = for_tiles.flags.with("role", "tile")?;
    }
    let mut refit = Refit::default();
    for (file, picks) in files_of(paths).into_values() {
        let result = if let Some(game) = game_of(&file) {
            let is_exempt = |scene: &Path, node: &str| {
                loader
                    .project
                    .as_ref()
                    .is_some_and(|rules| rules.exempts(scene, node))
            };
            let request = Request {
                supply: &supply,
                for_sprites: &loader.flag_options(),
                for_tiles: &for_tiles.flag_options(),
                picks: &picks,
                is_exempt: &is_exempt,
            };
            in_place::refit(&file, &*game, &request, &mut refit)
        } else {
            refit_tiled(&file, &picks, &for_tiles, &supply, &mut refit)
        };
        refit
            .errors
            .extend(result.err().map(|error| error.in_file(&file)));
    }
    Ok(refit)
}

/// Each file once, with its picks. One that is also named whole has none.
fn files_of(arguments: &[PathBuf]) -> BTreeMap<PathBuf, (PathBuf, Vec<String>)> {
    let mut files: BTreeMap<PathBuf, (PathBuf, Vec<String>)> = BTreeMap::new();
    let mut split: Vec<_> = arguments
        .iter()
        .map(|argument| paths::split_frame(argument))
        .collect();
    split.sort_by_key(|(_, pick)| pick.is_none());
    for (file, pick) in split {
        let (_, picks) = files
            .entry(paths::identity(&file))
            .or_insert((file, Vec::new()));
        match pick {
            Some(pick) => picks.push(pick),
            None => picks.clear(),
        }
    }
    files
}

fn stored_supply(file: &Path, loader: &Loader) -> Result<Supply> {
    std::fs::metadata(file).map_err(|cause| Error::reading(file, cause))?;
    if StoredHitboxes::open(file)?.is_none() {
        return Err(Error::invalid("this is no hitbox file")
            .with_fix("make one with export --to json")
            .in_file(file));
    }
    let sources = Batch::find(&[file], loader.clone()).read(|source| source);
    Ok(Supply::of_stored(
        sources.into_iter().collect::<Result<_>>()?,
    ))
}

/// A map stands for the tilesets that it embeds and those that it names.
fn refit_tiled(
    file: &Path,
    picks: &[String],
    loader: &Loader,
    supply: &Supply,
    refit: &mut Refit,
) -> Result<()> {
    let content = if file.is_dir() {
        String::new()
    } else {
        text::read(file)?
    };
    let mut files = vec![file.to_path_buf()];
    match kind_of(&content) {
        Some(FileKind::Tileset) => {}
        Some(FileKind::Map) => {
            let tilesets = Map::read(file)?.tilesets;
            files.retain(|_| {
                tilesets
                    .iter()
                    .any(|(_, source)| matches!(source, TilesetSource::Embedded(_)))
            });
            files.extend(tilesets.into_iter().filter_map(|(_, source)| match source {
                TilesetSource::File(file) => Some(paths::tidy(&file)),
                TilesetSource::Embedded(_) => None,
            }));
        }
        _ => {
            return Err(Error::invalid(
                "only the files of Godot, Unity, GameMaker and Tiled can be changed in place",
            )
            .with_fix("name one of those, or drop --in-place and give -o"));
        }
    }
    for file in files {
        let mut tiles = loader.input(&file)?.read()?;
        NameCheck::of(&tiles).result()?;
        if !picks.is_empty() {
            let picked: Result<Vec<usize>> = picks
                .iter()
                .map(|pick| Ok(tiles.frame(Some(pick))?.index))
                .collect();
            tiles.want_only(&picked?);
        }
        refit.errors.extend(tiles.take_faults());
        supply.give_tiles(&mut tiles)?;
        tiled::write::update::in_place(
            &Subject::new(tiles, &tiled::write::FORMAT, &WriteOptions::default()),
            refit,
        )?;
    }
    Ok(())
}
