//! Writes hitboxes into a game's own files, whichever engine they are for.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::engines::games::game_of;
use crate::engines::survey::in_place::{self, Request};
use crate::engines::tiled;
use crate::engines::tiled::read::{FileKind, Map, TilesetSource, kind_of};
use crate::engines::writer::{Refit, Supply};
use crate::error::{Context, Error, Result};
use crate::files::{paths, text};
use crate::hitboxes::{Need, StoredHitboxes};
use crate::load::{Batch, Loader, NameCheck};
use crate::source::Source;

/// Works out the changes, and writes nothing. Each of `paths` is a file, or one shape or tile as
/// `FILE#NODE`. The shapes are those of the hitbox file `hitboxes`, or else are fitted.
pub(crate) fn plan(
    paths: &[PathBuf],
    mut loader: Loader,
    hitboxes: Option<&Path>,
) -> Result<Refit> {
    loader.need = Need::Export;
    loader.base.has_hitboxes = true;
    let supply = hitboxes.map(|file| stored_supply(file, &loader));
    let supply = supply.transpose()?.unwrap_or_default();
    let mut for_tiles = loader.clone();
    if !loader.flags.has("role") && !loader.flags.has("max-error") {
        for_tiles.flags = for_tiles.flags.with("role", "tile")?;
    }
    let mut refit = Refit::default();
    for (file, picks) in files_of(paths).into_values() {
        let result = if let Some(game) = game_of(&file) {
            let request = Request {
                supply: &supply,
                for_sprites: &loader.flag_options(),
                for_tiles: &for_tiles.flag_options(),
                picks: &picks,
                is_exempt: &|scene, node| loader.exempts(scene, node),
            };
            in_place::refit(&file, &*game, &request, &mut refit)
        } else {
            refit_tiled(&file, &picks, &for_tiles, &supply, &mut refit)
        };
        refit.errors.extend(result.in_file(&file).err());
    }
    Ok(refit)
}

/// Each file once, with its picks. One that is also named whole has none.
fn files_of(arguments: &[PathBuf]) -> BTreeMap<PathBuf, (PathBuf, Vec<String>)> {
    let split = arguments.iter().map(|each| paths::split_frame(each));
    let by_file = split.into_group_map_by(|(file, _)| paths::identity(file));
    let merged = |(identity, named): (PathBuf, Vec<(PathBuf, Option<String>)>)| {
        let picks: Option<Vec<String>> = named.iter().map(|(_, pick)| pick.clone()).collect();
        (identity, (named[0].0.clone(), picks.unwrap_or_default()))
    };
    by_file.into_iter().map(merged).collect()
}

fn stored_supply(file: &Path, loader: &Loader) -> Result<Supply> {
    std::fs::metadata(file).map_err(|cause| Error::reading(file, cause))?;
    if StoredHitboxes::open(file)?.is_none() {
        return Err(Error::invalid("this is no hitbox file")
            .with_fix("make one with export --to json")
            .in_file(file));
    }
    let sources = Batch::find(&[file], loader.clone()).read(|source| source);
    let sources: Result<Vec<Source>> = sources.into_iter().collect();
    sources.map(Supply::of_stored)
}

/// A map stands for the tilesets that it embeds and those that it names.
fn refit_tiled(
    file: &Path,
    picks: &[String],
    loader: &Loader,
    supply: &Supply,
    refit: &mut Refit,
) -> Result<()> {
    let content = (!file.is_dir()).then(|| text::read(file)).transpose()?;
    let files = match content.and_then(|content| kind_of(&content)) {
        Some(FileKind::Tileset) => vec![file.into()],
        Some(FileKind::Map) => {
            let file_of = |(_, source)| match source {
                TilesetSource::File(own) => paths::tidy(&own),
                TilesetSource::Embedded(_) => file.into(),
            };
            let tilesets = Map::read(file)?.tilesets.into_iter();
            tilesets.map(file_of).unique().collect()
        }
        _ => {
            return Err(Error::invalid(
                "only the files of Godot, Unity, GameMaker and Tiled can be changed in place",
            )
            .with_fix("name one of those, or drop --in-place and give -o"));
        }
    };
    for file in files {
        let mut tiles = loader.input(&file)?.read()?;
        NameCheck::of(&tiles).result()?;
        if !picks.is_empty() {
            let index_of = |pick: &String| Ok(tiles.frame(Some(pick))?.index);
            let picked: Result<Vec<usize>> = picks.iter().map(index_of).collect();
            tiles.want_only(&picked?);
        }
        refit.errors.extend(tiles.take_faults());
        supply.give_tiles(&mut tiles)?;
        tiled::write::update::in_place(tiles, refit)?;
    }
    Ok(())
}
