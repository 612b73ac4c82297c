//! What packers write beyond the plain case.

use super::*;

const SPRITEMAP: &str = r#"{"ATLAS": {"SPRITES": [
    {"SPRITE": {"name": "post", "x": 0, "y": 0, "w": 16, "h": 16, "rotated": false}},
    {"SPRITE": {"name": "slab", "x": 16, "y": 0, "w": 16, "h": 16}}]}, "meta": {"image": "t.png"}}"#;

fn write_sparrow(folder: &Folder, entries: &[&str]) {
    let entries: String = entries
        .iter()
        .map(|entry| format!("\n<SubTexture {entry}/>"))
        .collect();
    folder.write(
        "a.xml",
        format!("<TextureAtlas imagePath=\"t.png\">{entries}\n</TextureAtlas>"),
    );
}

fn write_plist(folder: &Folder, fields: &[(&str, &str)]) {
    let field = |(key, value): &(&str, &str)| format!("<key>{key}</key>{value}");
    let fields: String = fields.iter().map(field).collect();
    folder.write("t.plist", format!("<plist><dict><key>frames</key><dict><key>f</key><dict>{fields}</dict></dict></dict></plist>"));
}

/// `{frames: {post: {frame: "{{0,0},{16,16}}"}}}`.
fn binary_plist() -> Vec<u8> {
    let text = |text: &str| [&[0x5f, 0x10, text.len() as u8], text.as_bytes()].concat();
    let dict = |key: u8| vec![0xd1, key, key + 1];
    let objects = [
        dict(1),
        text("frames"),
        dict(3),
        text("post"),
        dict(5),
        text("frame"),
        text("{{0,0},{16,16}}"),
    ];
    let mut bytes = b"bplist00".to_vec();
    let mut offsets = Vec::new();
    for object in &objects {
        offsets.push(bytes.len() as u8);
        bytes.extend(object);
    }
    let trailer = [0x0101, objects.len() as u64, 0, bytes.len() as u64].map(u64::to_be_bytes);
    [&bytes, &offsets, trailer.as_flattened()].concat()
}

#[test]
fn sparrow_is_read_as_flixel_reads_it() {
    let folder = with_sheet();
    let post = r#"x="0" y="0" width="16" height="16""#;
    write_sparrow(
        &folder,
        &[
            &format!(r#"name="Tom & <Jerry>"{post}"#),
            r#"name="b" x="16" y="0" width="18" height="17""#,
        ],
    );
    assert_eq!(frame_rects(&folder, "a.xml"), two_frames());
    assert_eq!(read(folder.path("a.xml")).frames[0].name, "Tom & <Jerry>");
    assert_warns(&folder, "analyze a.xml", &["past the image", "\"b\""]);

    let trimmed = r#"x="1" y="2" width="3" height="7" frameX="-2" frameY="-5" frameWidth="10""#;
    let entries = [
        format!(r#"{trimmed} frameHeight="8""#),
        format!(r#"{trimmed} frameHeight="20" flipX="true" flipY="true""#),
        format!(r#"{post} flipX="true""#),
    ];
    write_sparrow(&folder, &entries.each_ref().map(String::as_str));
    assert_eq!(
        frame_rects(&folder, "a.xml"),
        json!([rect(2, 5, 3, 7), rect(5, 8, 3, 7), rect(12, 2, 3, 7)])
    );
}

#[test]
fn a_starling_pivot_holds_for_the_rest_of_its_animation() {
    let folder = with_sheet();
    let entry = |rest: &str| format!(r#"x="0" y="0" width="16" height="16" {rest}"#);
    let entries = [
        r#"name="run0" pivotX="4" pivotY="16""#,
        r#"name="hop0""#,
        r#"name="run1""#,
    ]
    .map(entry);
    write_sparrow(&folder, &entries.each_ref().map(String::as_str));
    let pivots: Vec<_> = read(folder.path("a.xml"))
        .frames
        .iter()
        .map(|frame| frame.pivot.map(|pivot| pivot.x))
        .collect();
    assert_eq!(pivots, [Some(0.25), None, Some(0.25)]);
}

#[test]
fn every_plist_format_is_read() {
    let folder = with_sheet();
    let numbers = [
        ("x", 1),
        ("y", 2),
        ("width", 3),
        ("height", 7),
        ("offsetX", 2),
        ("offsetY", 1),
        ("originalWidth", 9),
        ("originalHeight", -11),
    ];
    let values = numbers.map(|(key, value)| (key, format!("<integer>{value}</integer>")));
    write_plist(
        &folder,
        &values.each_ref().map(|(key, value)| (*key, value.as_str())),
    );
    assert_eq!(frame_rects(&folder, "t.plist"), json!([rect(5, 1, 3, 7)]));

    // Zwoptex gives the region of a turned frame as it is stored.
    write_plist(
        &folder,
        &[
            ("textureRect", "<string>{{0, 0}, {6, 10}}</string>"),
            ("spriteSize", "<string>{10, 6}</string>"),
            ("textureRotated", "<true/>"),
        ],
    );
    assert_eq!(frame_rects(&folder, "t.plist"), json!([rect(2, 2, 7, 3)]));

    folder.write("t.plist", binary_plist());
    assert_eq!(frame_rects(&folder, "."), json!([two_frames()[0]]));
    folder.write("t.plist", &binary_plist()[..70]);
    folder
        .run("analyze t.plist")
        .refused(&["t.plist", "broken"]);
}

#[test]
fn a_frame_that_is_not_trimmed_has_no_offset() {
    let folder = with_sheet();
    let frame = json!({"frame": rect(0, 0, 16, 16), "trimmed": false, "spriteSourceSize": rect(5, 5, 16, 16), "sourceSize": {"w": 16, "h": 16}});
    folder.write("t.json", json!({"frames": {"f": frame}}).to_string());
    assert_eq!(frame_rects(&folder, "t.json"), json!([two_frames()[0]]));
}

#[test]
fn aseprites_json_is_read_with_its_padding_and_its_skipped_frames() {
    let folder = with_sheet();
    let padded = json!({"frame": rect(0, 1, 5, 9), "trimmed": true, "spriteSourceSize": rect(1, 2, 3, 7), "sourceSize": {"w": 16, "h": 16}});
    let tag = |name: &str, from: u32, to: u32| json!({"name": name, "from": from, "to": to});
    let meta = json!({"app": "https://www.aseprite.org/", "frameTags": [tag("rise", 0, 1), tag("blank", 2, 2), tag("fall", 3, 3)]});
    folder.write("t.json", json!({"frames": {"t 1.ase": padded, "t 3.ase": {"frame": rect(16, 0, 16, 16)}}, "meta": meta}).to_string());
    let result = folder.json("analyze t.json");
    assert_eq!(column(&result, "frames", "rect"), two_frames());
    assert_eq!(
        column(&result, "animations", "name"),
        json!(["rise", "fall"])
    );
    assert_eq!(column(&result, "animations", "frames"), json!([[0], [1]]));
    assert_warns(&folder, "analyze t.json", &["\"blank\" has no frame"]);
}

#[test]
fn a_resized_page_is_named_and_alpha_is_not_blamed() {
    let folder = with_sheet();
    folder.write("t.atlas", "t.png\nsize: 16, 8\nf\nbounds: 8, 0, 8, 8\n");
    let said = folder.run("analyze t.atlas").ok().err;
    assert!(
        said.contains("16x8") && said.contains("32x16") && !said.contains("alpha"),
        "{said}"
    );
}

#[test]
fn a_bad_entry_costs_its_own_frame_and_nothing_that_was_exported() {
    let folder = with_sheet();
    let entries = |middle: &'static str| {
        [
            r#"name="w0" x="0" y="0" width="16" height="16""#,
            middle,
            r#"name="w2" x="16" y="0" width="16" height="16""#,
        ]
    };
    write_sparrow(
        &folder,
        &entries(r#"name="w1" x="0" y="0" width="8" height="8""#),
    );
    folder.run("export a.xml --to json -o h.json").ok();
    let exported = folder.text("h.json");

    for bad in [
        r#"name="w1" x="left""#,
        r#"name="w1" x="99" y="0" width="8" height="8""#,
    ] {
        write_sparrow(&folder, &entries(bad));
        let result = folder
            .run("analyze a.xml --animation auto --json")
            .refused(&["a.xml", "\"w1\""])
            .json();
        assert_eq!(column(&result, "frames", "rect"), two_frames());
        assert_eq!(result["animations"][0]["frames"], json!([0, 1]));
        assert_eq!(frame_rects(&folder, "a.xml#2"), json!([two_frames()[1]]));
        folder.run("collide a.xml#w0 a.xml#w1").refused(&["\"w1\""]);

        folder
            .run("export a.xml --to json -o h.json")
            .refused(&["\"w1\""]);
        assert_eq!(folder.text("h.json"), exported);
        let checked = folder
            .run("check h.json --json")
            .refused(&["\"w1\""])
            .json();
        assert_eq!(
            column(&checked, "frames", "status"),
            json!(["ok", "ok", "failed"])
        );
    }
}

#[test]
fn a_newly_read_atlas_takes_no_image_from_a_flag_or_from_an_older_hitbox_file() {
    let folder = with_sheet();
    folder.write(
        "tiles.aseprite",
        crate::fixtures::aseprite(&[two_cells()], &[]),
    );
    folder.run("export t.png --to json -o whole.json").ok();
    folder
        .run("export tiles.aseprite --to json -o cut.json")
        .ok();

    folder.edit("cut.json", |file| {
        file["options"]["slicing"] = json!({"grid": [16, 16]})
    });
    folder.run("check cut.json").ok();
    folder.remove("tiles.aseprite");

    folder.write("spritemap1.json", SPRITEMAP);
    assert_eq!(frame_rects(&folder, "."), two_frames());
    assert_eq!(
        column(&folder.json("analyze . --grid 16"), "frames", "name"),
        json!(["t_0", "t_1"])
    );
    folder.edit("whole.json", |file| file["inputs"] = json!(["."]));
    folder.run("check whole.json").ok();
}
