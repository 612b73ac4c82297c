//! What the page needs to edit a frame: its hitboxes, where they are kept, and how a command finds them.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use crate::edits::{Home, Workspace};
use crate::engines::games::game_of;
use crate::engines::survey::in_place::describe_bodies;
use crate::files::{json, paths};
use crate::hitboxes::{fingerprint, frame_key};
use crate::source::{Source, SourceKind};
use crate::{command, parallel};

/// One record for each frame of each source in turn, and the homes that they name by index.
pub(super) fn describe(
    workspace: &Workspace,
    sources: &[Source],
    limit: usize,
) -> (Vec<String>, Vec<Value>) {
    let rules = workspace.batch.loader.project.as_deref();
    // A scene that cannot be read again says so when an edit is saved.
    let bodies = parallel::map(sources, |source| {
        let game = (source.kind == SourceKind::Scene)
            .then(|| game_of(&source.file))
            .flatten();
        game.and_then(|game| describe_bodies(source, &*game, rules).ok())
            .unwrap_or_default()
    });
    let mut records = Vec::new();
    let mut homes = Vec::new();
    let mut places: BTreeMap<Result<(Home, &Path), String>, usize> = BTreeMap::new();
    for (source, bodies) in sources.iter().zip(bodies) {
        for frames in source.frames_by_file() {
            let file = workspace.spell(&frames[0].file);
            for frame in frames.iter().take(limit - records.len()) {
                let home = workspace.home_of(source, frame);
                let kind = home.as_ref().ok().map(|&(kind, _)| kind);
                let stored = match home {
                    Ok((Home::Draft, path)) => {
                        let key =
                            frame_key(frame, &paths::relative(&frame.file, paths::folder_of(path)));
                        command::not_as_flag(format!("{}#{key}", path.display()))
                    }
                    _ => command::stored_argument(frame),
                };
                let place = *places.entry(home).or_insert_with_key(|home| {
                    homes.push(describe_home(workspace, home));
                    homes.len() - 1
                });
                // As text, which takes a tenth of the memory.
                records.push(json::to_line(&json!({
                    "file": file,
                    "fingerprint": fingerprint(&frame.mask),
                    "home": place,
                    "stored": stored,
                    "parts": Workspace::parts_of(frame, kind).to_json(),
                    "bodies": bodies.get(frame.index).filter(|_| kind == Some(Home::Game)),
                })));
            }
        }
    }
    (records, homes)
}

fn describe_home(workspace: &Workspace, home: &Result<(Home, &Path), String>) -> Value {
    match home {
        Ok((kind, path)) => {
            json!({"kind": kind, "path": workspace.spell(path), "shown": paths::with_slashes(path)})
        }
        Err(reason) => json!({"kind": "none", "path": "", "shown": reason}),
    }
}

/// The start of a command that fits the whole sprite as the page has it.
pub(super) fn export_command(workspace: &Workspace, source: &Source) -> String {
    let files = source.frames_by_file().map(|frames| &*frames[0].file);
    let loader = &workspace.batch.loader;
    command::export_sprite(&Vec::from_iter(files), &loader.flags)
}
