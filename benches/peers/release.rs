//! The everyday commands, against the binary of an earlier release.

use std::path::Path;

use spritebounds::{AreaError, Batch, Hitboxes, ReadOptions, Threshold};

use crate::measure::*;

pub fn against_earlier(art: &Path) {
    let Some(earlier) = std::env::var_os("EARLIER") else {
        return println!("set EARLIER to the binary of an earlier release, to race against it");
    };
    let art = &art.canonicalize().unwrap();
    let programs =
        [Path::new(BINARY), Path::new(&earlier)].map(|path| path.canonicalize().unwrap());
    let folders = [0; 2].map(|_| tempfile::tempdir().unwrap());
    for words in [
        "export --role object --to json -o hitboxes.json",
        "compare",
        "report -o report.html",
    ] {
        let runners =
            [0, 1].map(|side| release_in(folders[side].path(), &programs[side], words, &[art]));
        let [ours, theirs] = race(7, runners);
        print_cost(words, ours, "the earlier release", theirs);
    }
    let [ours, theirs] = folders
        .each_ref()
        .map(|folder| mean_iou(&folder.path().join("hitboxes.json"), art));
    println!("  the exports' mean IoU: {ours:.4}, against {theirs:.4}");
}

/// Against the pixels that a player sees. The file has the art's frames in their order.
fn mean_iou(file: &Path, art: &Path) -> f64 {
    let mut options = ReadOptions::default();
    options.solid.threshold = Threshold::Auto;
    let sources = Batch::find(&[art], &options).read(|source| source.frames);
    let frames = Vec::from_iter(sources.into_iter().flat_map(Result::unwrap));
    let hitboxes = Hitboxes::read(file).unwrap();
    assert_eq!(hitboxes.frames().len(), frames.len());
    let mut sum = 0.0;
    for (entry, frame) in hitboxes.frames().iter().zip(&frames) {
        assert_eq!(entry.name(), frame.name);
        sum += AreaError::measure(&frame.mask, &entry.hitbox().shapes()[0]).iou;
    }
    sum / frames.len() as f64
}
