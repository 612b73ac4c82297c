//! What is said of files that we do not read, and of flags that do nothing.

use super::*;

#[test]
fn a_sound_file_is_named_for_what_it_is() {
    let folder = with_sheet();
    let cases: [(&str, &[u8], &str); 9] = [
        (
            "a.png",
            b"\x89PNG\r\n\x1a\n\0\0\0\x04CgBI\x50\0\x20\x02",
            "Apple",
        ),
        ("b.png", b"8BPS\0\x01\0\0", "Photoshop"),
        (
            "c.png",
            b"version https://git-lfs.github.com/spec/v1\n",
            "git lfs pull",
        ),
        ("d.svg", b"<svg/>", "SVG"),
        ("e.res", b"RSRC\0\0\0\0", "binary Godot"),
        (
            "f.json",
            br#"{"imagePath": "t.png", "SubTexture": []}"#,
            "DragonBones",
        ),
        ("g.ldtk", br#"{"jsonVersion": "1", "defs": {}}"#, "collide"),
        (
            "h.tmx",
            br#"<map tilewidth="8"><tileset firstgid="1" source="h.tsx"/></map>"#,
            "h.tsx",
        ),
        ("i.plist", b"{ frames = { }; }", "ASCII"),
    ];
    for (name, content, what) in cases {
        folder.write(name, content);
        let said = folder
            .run(&format!("analyze {name}"))
            .refused(&[name, what])
            .err;
        assert!(
            !said.contains("damaged") && !said.contains("broken"),
            "{said}"
        );
    }
}

#[test]
fn a_slicing_file_that_we_do_not_read_gives_a_hint() {
    let folder = with_sheet();
    folder.write("t.tpsheet", ":texture=t.png\npost;0;0;16;16\n");
    assert_warns(
        &folder,
        "analyze .",
        &["t.tpsheet", "TexturePacker", "--grid"],
    );
}

#[test]
fn a_comment_in_json_is_named_as_the_cause() {
    let folder = with_sheet();
    let cases = [
        ("analyze", "a.json", "// packed\n{\"frames\": {}}", "line 1"),
        (
            "analyze",
            "a.json",
            "{\"frames\": {\n/* none */}}",
            "line 2",
        ),
        (
            "analyze",
            "a.tsj",
            "{\"tilewidth\": 16, // px\n\"image\": \"t.png\"}",
            "line 1",
        ),
        (
            "collide --scene",
            "a.json",
            "{\"sprites\": [\n\n// later\n]}",
            "line 3",
        ),
        (
            "collide --scene",
            "a.tmj",
            "{\"tilewidth\": 16,\n\"layers\": [] // later\n}",
            "line 2",
        ),
        (
            "check",
            "a.json",
            "/* mine */ {\"format\": \"spritebounds-hitboxes\"}",
            "line 1",
        ),
    ];
    for (command, name, text, line) in cases {
        folder.write(name, text);
        folder
            .run(&format!("{command} {name}"))
            .refused(&[name, line, "comment"]);
    }
}

#[test]
fn a_flag_without_effect_says_so_once() {
    let folder = with_sheet();
    folder.write(
        "a.gif",
        crate::fixtures::gif(&vec![image_of(&two_cells()); 2]),
    );
    folder.write("a.atlas", "t.png\nf\nbounds:0,0,16,16\n");
    crate::fixtures::write_map(
        &folder,
        ">",
        r#"<layer width="2" height="1"><data encoding="csv">1,1</data></layer>"#,
    );
    let cases = [
        ("analyze a.gif", "--grid", "8"),
        ("analyze a.atlas", "--islands", ""),
        ("analyze t.png", "--animation", "walk=0-3"),
        ("collide --scene m.tmx", "--origin", "center"),
    ];
    for (command, flag, value) in cases {
        assert_warns(
            &folder,
            &format!("{command} {flag} {value}"),
            &[&format!("{flag} has no effect")],
        );
    }
    folder.run("export a.gif --grid 8 --to json -o h.json").ok();
    assert!(!folder.run("compare h.json").ok().err.contains("no effect"));
}
