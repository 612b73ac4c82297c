//! Input past a limit is refused by name, within 1 GB; damaged input is an error and no panic.

use fastrand::Rng;
use spritebounds::{Check, ReadOptions, SceneBuilder, SceneOptions, Source};

use crate::fixtures::{ATLASES, gif, with_pages, write_map};
use crate::support::*;

#[track_caller]
fn refused(folder: &Folder, command: &str, said: &[&str]) {
    let cap = if cfg!(target_os = "linux") {
        "ulimit -v 1000000;"
    } else {
        ""
    };
    folder
        .shell(&format!("{cap} spritebounds {command} --threads 2"))
        .refused(said)
        .refused(&["limit"]);
}

fn png_header(side: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    png::Encoder::new(&mut bytes, side, side)
        .write_header()
        .unwrap()
        .write_chunk(png::chunk::IDAT, &[0x78, 1])
        .unwrap();
    bytes
}

#[test]
fn oversized_art_is_refused_from_its_headers() {
    let folder = with_pages();
    folder.write("giant.png", png_header(100_000));
    refused(
        &folder,
        "analyze giant.png",
        &["giant.png", "268435456", "--max-pixels"],
    );
    folder.write("big.png", png_header(16_000));
    refused(&folder, "analyze big.png --grid 1x1", &["1000000"]);
    #[cfg(target_os = "linux")]
    refused(&folder, "analyze big.png --threshold auto", &["memory"]);
    refused(&folder, "analyze cw.png --max-pixels 5", &["3x2"]);
    folder.write(
        "a.json",
        ATLASES[0]
            .1
            .replace("\"w\":8,\"h\":8", "\"w\":900000,\"h\":900000"),
    );
    refused(&folder, "analyze a.json", &["frame \"f\"", "--max-pixels"]);
    refused(
        &folder,
        "collide cw.png cw.png@0,0,scale=1e6",
        &["--max-pixels"],
    );
    folder.write(
        "giant.bmp",
        [
            &b"BM\0\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0"[..],
            &60_000u32.to_le_bytes().repeat(2),
            &[1, 0, 24, 0],
            &[0; 24],
        ]
        .concat(),
    );
    refused(&folder, "analyze giant.bmp", &["60000x60000"]);
}

#[test]
fn endless_animations_are_refused() {
    let folder = Folder::new();
    let [one, two] = [1, 2].map(|count| gif(&vec![image_of(&block(1, 1)); count]));
    let head = &one[..one.len() - 1];
    let step = &two[one.len() - 1..two.len() - 1];
    folder.write("many.gif", [head, &step.repeat(1_000_001)].concat());
    refused(&folder, "analyze many.gif", &["1000000"]);
    folder.write(
        "wide.gif",
        [
            &head[..6],
            &[0, 0x40, 0, 0x40],
            &head[10..],
            &step.repeat(20),
        ]
        .concat(),
    );
    refused(&folder, "analyze wide.gif", &["--max-pixels"]);
}

#[test]
fn deep_nesting_and_entities_are_refused() {
    let folder = Folder::new();
    folder.write(
        "deep.json",
        format!("{{\"frames\": {}", "[".repeat(200_000)),
    );
    folder.write(
        "deep.xml",
        format!("<TextureAtlas>{}", "<a>".repeat(200_000)),
    );
    folder.write(
        "laughs.xml",
        "<!DOCTYPE a [<!ENTITY b \"bbbb\">]><TextureAtlas imagePath=\"&b;\"/>",
    );
    write_map(&folder, ">", &"<group>".repeat(200_000));
    for command in [
        "analyze deep.json",
        "collide --scene deep.json",
        "check deep.json",
        "analyze deep.xml",
        "collide --scene m.tmx",
    ] {
        refused(&folder, command, &["100 levels"]);
    }
    refused(&folder, "analyze laughs.xml", &["entities"]);
}

#[test]
fn tiled_files_cannot_loop_or_balloon() {
    let folder = Folder::new();
    folder.write(
        "self.tx",
        "<template><object template=\"./self.tx\"/></template>",
    );
    write_map(
        &folder,
        ">",
        "<objectgroup><object template=\"self.tx\"/></objectgroup>",
    );
    // A template has no template of its own, so this one is a plain shape.
    folder
        .run("collide --scene m.tmx")
        .refused(&["shape objects (1)", "no sprites"]);
    write_map(
        &folder,
        ">",
        "<layer width=\"90000\" height=\"90000\"><data encoding=\"csv\">1</data></layer>",
    );
    refused(&folder, "collide --scene m.tmx", &["10000000"]);
    folder.write(
        "t.tsx",
        folder
            .text("t.tsx")
            .replace("tilecount=\"1\"", "tilecount=\"4000000000\""),
    );
    // The image decides how many tiles there are.
    assert_eq!(
        column(&folder.json("analyze t.tsx"), "frames", "name"),
        serde_json::json!(["t_0"])
    );
}

#[test]
#[cfg(unix)]
fn a_folder_that_links_to_itself_is_read_once() {
    let folder = with_pages();
    std::os::unix::fs::symlink(".", folder.path("again")).unwrap();
    refused(&folder, "analyze .", &["again"]);
    assert_eq!(folder.run("analyze . --csv").out.lines().count(), 3);
}

#[test]
fn too_many_pairs_are_counted_but_not_listed() {
    let folder = with_pages();
    folder.write(
        "s.csv",
        format!("file,x,y\n{}", "cw.png,0,0\n".repeat(6400)),
    );
    refused(
        &folder,
        "collide --scene s.csv --tests rect",
        &["20000000", "--summary"],
    );
    assert_eq!(
        folder.json("collide --scene s.csv --tests rect --summary")["summary"]["rect"],
        6400 * 6399 / 2
    );
}

/// Cuts, repeats, or puts in something that readers tend to trip on.
fn mangled(rng: &mut Rng, text: &str) -> Vec<u8> {
    const SNAGS: [&str; 16] = [
        "-1",
        "0",
        "4294967295",
        "1e308",
        "NaN",
        "",
        "\"",
        "<",
        ">",
        "{",
        "]",
        ",",
        "\n",
        "é",
        "0.5",
        "@",
    ];
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..rng.u8(1..4) {
        let digits: Vec<usize> = (0..bytes.len())
            .filter(|&at| bytes[at].is_ascii_digit())
            .collect();
        let at = rng
            .choice(digits)
            .filter(|_| rng.bool())
            .unwrap_or(rng.usize(..=bytes.len()));
        let end = bytes.len().min(at + [1, 1, 0, 20][rng.usize(..4)]);
        let new = if rng.u8(..8) == 0 {
            bytes[at..end].repeat(2)
        } else {
            SNAGS[rng.usize(..SNAGS.len())].into()
        };
        bytes.splice(at..end, new);
    }
    bytes
}

#[test]
fn mangled_files_never_panic() {
    let folder = with_pages();
    let mut rng = Rng::with_seed(14);
    let mut options = ReadOptions::default();
    let mut outcomes = [0; 2];
    options.max_pixels = Some(1 << 16);
    for (_, text) in ATLASES.iter().cycle().take(2400) {
        let result = Source::read(folder.write("a.atlas", mangled(&mut rng, text)), &options);
        // The message for a panic that was caught.
        assert!(
            !result
                .as_ref()
                .is_err_and(|error| error.message().contains("the file is damaged")),
            "{}",
            folder.text("a.atlas")
        );
        outcomes[usize::from(result.is_ok())] += 1;
    }
    folder
        .run("export cw.png --to json --shape polygon -o good.json")
        .ok();
    let scenes = [
        "file,x,y,scale,rotation,frame,grid\ncw.png,1.5,2,2,30,1,1x2\n",
        r#"{"sprites": [{"file": "cw.png", "x": 1, "y": 2, "origin_x": 0.5, "group": ["a"]}]}"#,
    ];
    let scene_options = SceneOptions::default().with_loader(&options);
    for scene in scenes.iter().cycle().take(800) {
        let mut builder = SceneBuilder::new(&scene_options);
        builder.add_file(folder.write("scene", mangled(&mut rng, scene)));
        builder.add_sprite(format!(
            "{}{}",
            folder.path("cw.png").display(),
            String::from_utf8_lossy(&mangled(&mut rng, "#0@1,2,scale=2,origin=0.5,1"))
        ));
        outcomes[usize::from(builder.build().is_ok())] += 1;
        outcomes[usize::from(
            Check::run(
                folder.write("b.json", mangled(&mut rng, &folder.text("good.json"))),
                &ReadOptions::default(),
            )
            .is_ok(),
        )] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 200), "{outcomes:?}");
}

/// A GIF of one dot on a canvas of `side` px, which shows for so many steps.
#[cfg(target_os = "linux")]
fn long_gif(side: u16, steps: usize) -> Vec<u8> {
    let [one, two] = [1, 2].map(|count| gif(&vec![image_of(&block(1, 1)); count]));
    let step = &two[one.len() - 1..two.len() - 1];
    let size = side.to_le_bytes().repeat(2);
    [
        &one[..6],
        &size,
        &one[10..one.len() - 1],
        &step.repeat(steps - 1),
        b";",
    ]
    .concat()
}

#[test]
#[cfg(target_os = "linux")]
fn a_long_animation_takes_memory_only_for_what_it_shows() {
    let folder = Folder::new();
    // Its canvases would take 600 MB in colour.
    folder.write("long.gif", long_gif(1000, 150));
    for command in [
        "collide long.gif#3 long.gif#4 -o out.png",
        "export long.gif --to godot -o out",
    ] {
        folder
            .shell(&format!(
                "ulimit -v 500000; spritebounds {command} --threads 2"
            ))
            .ok();
    }
}

#[test]
#[cfg(target_os = "linux")]
fn more_islands_or_cells_than_memory_holds_are_refused() {
    let folder = Folder::new();
    let dots = spritebounds::Mask::from_fn(2000, 2000, |x, y| x % 2 == 0 && y % 2 == 0);
    folder.png("dots.png", &dots);
    refused(&folder, "analyze dots.png --islands", &["memory"]);
    let full = "1,".repeat(3000 * 3000);
    let layer =
        format!(r#"<layer width="3000" height="3000"><data encoding="csv">{full}</data></layer>"#);
    write_map(&folder, ">", &layer);
    refused(&folder, "collide --scene m.tmx", &["memory", "m.tmx"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_small_file_whose_numbers_outgrow_memory_is_refused() {
    let folder = crate::godot_audit::game();
    let region = "region_enabled = true; region_rect = Rect2(0, 0, 15000, 15000)";
    folder.write("a.tscn", crate::godot_audit::crate_scene(region, ""));
    let run = folder
        .shell("ulimit -v 1000000; spritebounds check a.tscn --threads 2")
        .ok();
    assert!(run.out.contains("memory"), "{}", run.out);

    // Each of 60 arrays holds the one before it twice.
    let mut objects = vec![b"\x51a".to_vec()];
    objects.extend((0..60).map(|before| vec![0xa2, before, before]));
    objects.push(vec![0; 3_000_000]);
    let mut file = b"bplist00".to_vec();
    let mut table = Vec::new();
    for object in &objects {
        table.extend((file.len() as u32).to_be_bytes());
        file.extend(object);
    }
    let trailer = [0x0401, objects.len() as u64, 60, file.len() as u64].map(u64::to_be_bytes);
    folder.write("a.plist", [file, table, trailer.concat()].concat());
    refused(&folder, "analyze a.plist", &["a.plist"]);
}

#[test]
#[cfg(target_os = "linux")]
fn an_atlas_whose_counts_multiply_is_refused() {
    use serde_json::{Value, json};

    let folder = Folder::new();
    folder.png("page.png", &block(1000, 1000));
    let write = |count: usize, side: u32, canvas: u32, mut meta: Value| {
        let frame = |index: usize| {
            let part = json!({"x": 0, "y": 0, "w": side, "h": side});
            let size = json!({"w": canvas, "h": canvas});
            json!({"filename": format!("f{index}"), "frame": part, "trimmed": true, "spriteSourceSize": part, "sourceSize": size})
        };
        meta["image"] = json!("page.png");
        let atlas = json!({"frames": Value::from_iter((0..count).map(frame)), "meta": meta});
        folder.write("a.json", atlas.to_string());
    };
    // The reader's own message, and not that of memory which has run out.
    let said = ["a.json", "MB, past"];

    write(400, 1000, 1000, json!({}));
    refused(
        &folder,
        "export a.json --to godot -o out/",
        &["a.json", "its frames"],
    );
    write(2, 8, 16_000, json!({}));
    refused(&folder, "export a.json -o out.tsx", &said);
    let tag = |index: usize| json!({"name": format!("t{index}"), "from": 0, "to": 2999});
    write(
        3000,
        8,
        8,
        json!({"frameTags": Value::from_iter((0..3000).map(tag))}),
    );
    refused(&folder, "analyze a.json", &said);
    let keys = json!([{"frame": 0, "bounds": {"x": 0, "y": 0, "w": 4, "h": 4}}]);
    let slice = |index: usize| json!({"name": format!("s{index}"), "keys": keys});
    write(
        3000,
        8,
        8,
        json!({"slices": Value::from_iter((0..3000).map(slice))}),
    );
    refused(&folder, "analyze a.json --slices all", &said);
}

#[test]
#[cfg(target_os = "linux")]
fn work_that_outgrows_memory_ends_with_the_name_of_its_art() {
    let folder = Folder::new();
    folder.png("a.png", &block(4, 4));
    folder.png("sheet.png", &block(1000, 1000));
    // Its frames fit, and their hitboxes do not.
    let export = "export a.png sheet.png --grid 2 --shape rect --to phaser-matter -o out.json";
    refused(&folder, export, &["sheet.png: the work"]);
    folder.write(
        "spritebounds.toml",
        "version = 1\n[[art]]\npath = \"*.png\"\ngrid = 2\n",
    );
    refused(&folder, "update", &["sheet.png", "MB, past"]);
    assert_eq!(folder.snapshot().len(), 3);
}
