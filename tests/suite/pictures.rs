//! What pictures show, and how large they get.

use image::RgbaImage;
use spritebounds::Mask;

use crate::support::*;

const ART: [u8; 4] = [200, 90, 40, 255];
const TRUE_HIT: [u8; 4] = [0xff, 0x6e, 0x32, 255];
const FALSE_HIT: [u8; 4] = [0xf0, 0xe4, 0x42, 255];

fn drawn(folder: &Folder, command: &str) -> (RgbaImage, String) {
    let said = folder.run(&format!("{command} -o out.png")).ok().err;
    (
        image::open(folder.path("out.png")).unwrap().into_rgba8(),
        said,
    )
}

fn pixels_of(picture: &RgbaImage, color: [u8; 4]) -> Mask {
    Mask::from_fn(picture.width(), picture.height(), |x, y| {
        picture.get_pixel(x, y).0 == color
    })
}

#[test]
fn art_is_enlarged_without_blur_and_its_rect_lies_on_its_edges() {
    let folder = Folder::new();
    folder.png("a.png", &mask("..... ..### .#### .#### .####"));
    folder.png("clear.png", &mask("."));
    let (picture, _) = drawn(
        &folder,
        "collide a.png@-500.5,-70 clear.png --zoom 40 --tests rect",
    );
    let [x, y, w, h] = rect_of(&pixels_of(&picture, ART)).unwrap();
    assert_eq!([w, h], [160, 160]);
    // The dotted line is two pixels wide, one on each side of the edge.
    let is_line = |x: u32| (y..y + h).any(|y| picture.get_pixel(x, y).0 == [0x56, 0xb4, 0xe9, 255]);
    assert_eq!(
        [x + w - 2, x + w - 1, x + w, x + w + 1].map(is_line),
        [false, true, true, false]
    );
}

#[test]
fn verdicts_show_in_the_picture() {
    let folder = Folder::with_samples();
    let counts = |place: &str| {
        let (picture, _) = drawn(
            &folder,
            &format!("collide samples/portal.png samples/slime.png@{place} --zoom 4"),
        );
        [TRUE_HIT, FALSE_HIT].map(|color| pixels_of(&picture, color).count())
    };
    let hit = counts("0,20");
    let in_hole = counts("24,22");
    let apart = counts("90,0");
    assert!(
        hit[0] > 3 * apart[0]
            && hit[1] == apart[1]
            && in_hole[1] > 10 * apart[1]
            && in_hole[0] == apart[0],
        "{hit:?} {in_hole:?} {apart:?}"
    );
}

#[test]
fn a_large_scene_is_scaled_and_a_crop_is_not() {
    let folder = Folder::new();
    folder.png("a.png", &block(300, 300));
    let (picture, said) = drawn(&folder, "collide a.png a.png@7000000,40");
    assert!(picture.width() <= 8192 && said.contains("--crop"), "{said}");
    let (picture, said) = drawn(
        &folder,
        "collide a.png a.png@7000000,40 --crop 6999900,0,200,100 --zoom 2 --tests rect",
    );
    assert!(
        !said.contains("--crop")
            && rect_of(&pixels_of(&picture, ART)).is_some_and(|[_, _, w, h]| [w, h] == [200, 120])
    );
}

#[test]
fn many_frames_are_paged() {
    let folder = Folder::new();
    folder.png("a.png", &block(8, 2400));
    let (picture, said) = drawn(&folder, "analyze a.png --grid 8x24");
    assert!(
        picture.height() <= 8192 && said.contains("pages") && folder.path("out-2.png").exists(),
        "{said}"
    );
}

#[test]
fn every_command_draws_its_art() {
    let folder = Folder::new();
    for index in 1..=6 {
        folder.png(format!("art/{index}.png"), &disc(5 * index));
    }
    folder.png("art/clear.png", &mask(".."));
    folder.run("export art --to json -o a.json").ok();
    let commands = [
        "analyze art",
        "analyze art/6.png --shapes all",
        "analyze art/6.png --islands",
        "compare art",
        "compare art --shapes hull",
        "compare art/5.png --circle side --against art/2.png",
        "check a.json",
    ];
    for command in commands {
        assert!(
            pixels_of(&drawn(&folder, command).0, ART).count() > 10_000,
            "{command}"
        );
    }
}

#[test]
fn a_sprite_keeps_its_verdict_when_its_partner_is_cropped_away() {
    let folder = Folder::new();
    folder.png("long.png", &block(100, 10));
    let true_hit_pixels = |partner_x: u32| {
        let sprites = format!("long.png long.png@{partner_x},0");
        let (picture, _) = drawn(
            &folder,
            &format!("collide {sprites} --crop 0,0,20,10 --zoom 8"),
        );
        pixels_of(&picture, TRUE_HIT).count()
    };
    // The legend has the colour too.
    assert!(true_hit_pixels(90) > true_hit_pixels(300) + 200);
}
