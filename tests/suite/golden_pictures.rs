//! Pictures of work that is larger or harder than three sprites. Look at them when you renew them:
//! each should give its answer at a glance.

use image::{Rgba, RgbaImage, imageops};
use serde_json::json;

use crate::golden::assert_golden_in;
use crate::support::*;

const FIGHTER: &str = "--animation idle=0-3 --animation attack=4-7";

/// `level.tmx`: ground, a wall, and a row of coins of which one is stuck in the wall.
fn level() -> Folder {
    let folder = Folder::with_samples();
    let [columns, rows] = [40, 12];
    let gid_at = |cell: u32| match (cell % columns, cell / columns) {
        (_, 10..) => 3,
        (24..=26, 5..) => 6,
        _ => 0,
    };
    let gids: Vec<String> = (0..columns * rows)
        .map(|cell| gid_at(cell).to_string())
        .collect();
    let coin = |id: u32| {
        let x = 60 * id + 10;
        format!(r#"<object id="{id}" gid="9" x="{x}" y="120" width="24" height="24"/>"#)
    };
    let coins: String = (1..=9).map(coin).collect();
    let map = format!(
        r#"<map version="1.10" orientation="orthogonal" width="{columns}" height="{rows}" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="terrain" tilewidth="16" tileheight="16" tilecount="8" columns="4">
          <image source="samples/terrain.png" width="64" height="32"/></tileset>
        <tileset firstgid="9" name="items" tilewidth="28" tileheight="28" tilecount="1" columns="0">
          <tile id="0"><image source="samples/coin.png" width="28" height="28"/></tile></tileset>
        <layer id="1" name="ground" width="{columns}" height="{rows}"><data encoding="csv">{}</data></layer>
        <objectgroup id="2" name="coins">{coins}</objectgroup></map>"#,
        gids.join(",")
    );
    folder.write("level.tmx", map);
    folder
}

fn sample(name: &str) -> RgbaImage {
    image::open(project("samples").join(name))
        .unwrap()
        .into_rgba8()
}

#[test]
fn the_hits_between_two_layers_stand_out_and_say_where_they_are() {
    let folder = level();
    let collide = "collide --scene level.tmx --between coins,ground --tests pixel";
    let script = format!("spritebounds {collide} -o out/picture.png > out/stdout.txt");
    assert_golden_in(&folder, "picture-between", &script);

    let result = folder.json(collide);
    let pair = &result["pairs"][0];
    let [tile, coin] =
        ["a", "b"].map(|side| &result["sprites"][pair[side].as_u64().unwrap() as usize]);
    assert_eq!(
        (&tile["layer"], &tile["cell"]),
        (&json!("ground"), &json!([24, 6]))
    );
    assert_eq!(
        (&coin["layer"], &coin["object"]),
        (&json!("coins"), &json!(6))
    );
    let at = [0, 1].map(|axis| pair["at"][axis].as_f64().unwrap());
    assert!(
        (384.0..=394.0).contains(&at[0]) && (96.0..=112.0).contains(&at[1]),
        "{at:?}"
    );
}

#[test]
fn neighbouring_tiles_do_not_bury_a_level() {
    let script =
        "spritebounds collide --scene level.tmx --summary -o out/picture.png > out/stdout.txt";
    assert_golden_in(&level(), "picture-tiles", script);
}

#[test]
fn a_fighter_on_a_large_canvas_is_cropped_and_has_a_row_to_each_animation() {
    let folder = Folder::new();
    let tight = sample("fighter.png");
    let mut loose = RgbaImage::new(8 * 200, 200);
    for frame in 0..8 {
        let cell = imageops::crop_imm(
            &tight,
            frame % (tight.width() / 64) * 64,
            frame / (tight.width() / 64) * 48,
            64,
            48,
        );
        imageops::replace(&mut loose, &*cell, i64::from(frame) * 200 + 70, 90);
    }
    folder.image("fighter.png", &loose);
    let sheet = format!("fighter.png --grid 200x200 {FIGHTER}");
    let script = format!(
        "spritebounds analyze {sheet} --shapes rect -o out/stable.png
         spritebounds export {sheet} --role body,hurt,attack --to json -o h.json --picture out/roles.png"
    );
    assert_golden_in(&folder, "picture-fighter", &script);
}

#[test]
fn check_draws_only_what_failed() {
    let folder = Folder::new();
    let slime = sample("slime.png");
    let (width, height) = slime.dimensions();
    let mut sheet = RgbaImage::new(52 * width, 50 * height);
    imageops::tile(&mut sheet, &slime);
    folder.image("slimes.png", &sheet);
    folder
        .run(&format!(
            "export slimes.png --grid {width}x{height} --shape rect --to json -o h.json"
        ))
        .ok();
    for (column, row) in [(3, 0), (40, 7), (11, 23), (12, 23), (51, 49)] {
        let horn = RgbaImage::from_pixel(2, height / 2, Rgba([240, 220, 160, 255]));
        imageops::replace(
            &mut sheet,
            &horn,
            (column * width + width / 2).into(),
            (row * height).into(),
        );
    }
    folder.image("slimes.png", &sheet);
    let script = "! spritebounds check h.json -o out/picture.png > out/stdout.txt";
    assert_golden_in(&folder, "picture-check", script);
}

#[test]
fn black_pale_and_glowing_art_shows() {
    let folder = Folder::with_samples();
    for (name, shade) in [("black", 12), ("pale", 245)] {
        let mut ship = sample("ship.png");
        for pixel in ship.pixels_mut() {
            *pixel = Rgba([shade, shade, shade, pixel[3]]);
        }
        folder.image(format!("{name}.png"), &ship);
    }
    let script = "spritebounds analyze black.png pale.png samples/smoke.png -o out/auto.png
        spritebounds collide black.png pale.png@40,10 --background 5c94fc -o out/chosen.png";
    assert_golden_in(&folder, "picture-background", script);
}

#[test]
fn compare_names_the_winner_and_the_opponent() {
    let art = "samples/asteroid.png samples/coin.png samples/crate.png samples/portal.png samples/ship.png samples/sword.png";
    let script = format!(
        "spritebounds compare {art} --shapes all --against samples/slime.png -o out/picture.png"
    );
    assert_golden_in(&Folder::with_samples(), "picture-compare", &script);
}
