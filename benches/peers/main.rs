//! Speed and memory, as ratios to peers in the same run. The method and the results are in
//! docs/benchmarks.md.
//!
//! `cargo bench -- NAME...` runs some of the parts. `ART` and `SHEET` name the art, `PYTHON` the
//! interpreter, and `EARLIER` the binary of an earlier release.

mod collide;
mod hitboxes;
mod measure;
mod project;
mod read;
mod release;
mod shapes;

use std::path::PathBuf;

fn main() {
    let setting =
        |name: &str, default: &str| PathBuf::from(std::env::var_os(name).unwrap_or(default.into()));
    let art = setting("ART", "../shared/corpus/art");
    let sheet = setting("SHEET", "../shared/corpus/sheets/explosion.png");
    rayon::ThreadPoolBuilder::new()
        .num_threads(2)
        .build_global()
        .unwrap();
    let parts: [(&str, &dyn Fn()); 18] = [
        ("analyze", &|| read::analysis(&art, &sheet)),
        ("scan", &read::scan),
        ("files", &|| read::more_files(&art)),
        ("update", &|| project::idle_update(&art)),
        ("frames", &project::many_frames),
        ("sheets", &read::large_sheets),
        ("earlier", &|| release::against_earlier(&art)),
        ("offsets", &|| shapes::offsets(&art)),
        ("fit", &|| shapes::fitting(&art)),
        ("opencv", &|| shapes::against_opencv(&art)),
        ("turning", &|| collide::turning_sprites(&art)),
        ("pairs", &|| collide::even_scenes(&art)),
        ("layouts", &|| collide::awkward_scenes(&art)),
        ("hitboxes", &|| hitboxes::mixed_shapes(&art)),
        ("scene", &|| collide::whole_command(&art)),
        ("growth", &|| read::growth(&art)),
        ("godot", &|| read::more_scenes(&art)),
        ("awkward", &read::awkward_art),
    ];
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    // `cargo test --all-targets` runs this too, without the flag.
    if std::env::args().any(|word| word == "--bench") {
        for (_, run) in parts
            .iter()
            .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name))
        {
            run();
        }
    }
}
