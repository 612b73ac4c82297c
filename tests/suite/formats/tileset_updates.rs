//! Embedded and JSON tilesets as sources for `export` and `check`.

use super::*;

/// Two embedded tilesets of the one image, with a marker on a tile of the second.
const XML_MAP: &str = r#"<map width="1" height="1" tilewidth="16" tileheight="16">
 <tileset firstgid="1" name="near" tilewidth="16" tileheight="16"><image source="t.png"/></tileset>
 <tileset firstgid="11" name="far" tilewidth="16" tileheight="16"><image source="t.png"/>
  <tile id="1"><objectgroup><object id="1" name="spawn" x="3" y="4"><point/></object></objectgroup></tile></tileset>
</map>"#;

const JSON_MAP: &str = r#"{"tilewidth": 16, "tileheight": 16, "layers": [], "tilesets": [
 {"firstgid": 1, "name": "near", "tilewidth": 16, "tileheight": 16, "image": "t.png"},
 {"firstgid": 11, "name": "far", "tilewidth": 16, "tileheight": 16, "image": "t.png", "tiles": [
  {"id": 1, "objectgroup": {"objects": [{"id": 1, "name": "spawn", "x": 3, "y": 4, "point": true}]}}]}]}"#;

const JSON_TILESET: &str = r#"{"name": "t", "tilewidth": 16, "tileheight": 16, "image": "t.png", "tiles": {
  "1": {"objectgroup": {"objects": [{"name": "spawn", "point": true}, {"x": 0, "y": 0, "width": 2, "height": 2}]}}}}"#;

#[test]
fn each_is_updated_in_its_own_format_and_keeps_what_else_it_holds() {
    for (name, text, tiles) in [
        ("m.tmx", XML_MAP, 4),
        ("m.tmj", JSON_MAP, 4),
        ("t.tsj", JSON_TILESET, 2),
    ] {
        for shape in ["rect", "hull"] {
            let folder = with_sheet();
            folder.write(name, text);
            let export = format!("export {name} --shape {shape} --to tiled -o");
            folder
                .run(&format!("{export} {name}"))
                .refused(&["--force"]);
            folder
                .run(&format!("{export} other.tsx"))
                .refused(&[&name[1..]]);
            folder.run(&format!("{export} copies/")).ok();
            folder.run(&format!("{export} {name} --force")).ok();
            for updated in [name.into(), format!("copies/{name}")] {
                let checked = folder.json(&format!("check {updated} --min-iou 1"));
                assert_eq!(
                    column(&checked, "frames", "iou"),
                    json!(vec![1; tiles]),
                    "{updated}"
                );
                assert!(folder.text(&updated).contains("spawn"));
            }
            let once = folder.text(name);
            folder.run(&format!("{export} {name} --force")).ok();
            assert_eq!(folder.text(name), once);
        }
    }
}

#[test]
fn shapes_on_an_isometric_grid_are_read_and_written_as_tiled_shows_them() {
    let folder = with_sheet();
    folder.write(
        "t.tsx",
        r#"<tileset tilewidth="16" tileheight="16"><grid orientation="isometric" width="16" height="8"/><image source="t.png"/>
        <tile id="0"><objectgroup><object id="1" x="0" y="0" width="8" height="8"/></objectgroup></tile></tileset>"#,
    );
    let hitbox = read(folder.path("t.tsx")).frames[0]
        .hitbox()
        .unwrap()
        .clone();
    let floor = hitbox.bounds().unwrap();
    assert_eq!([floor.x, floor.y, floor.w, floor.h], [0.0, 8.0, 16.0, 8.0]);

    folder
        .run("export t.tsx --shape rect --to tiled -o t.tsx --force")
        .ok();
    assert_eq!(
        column(&folder.json("check t.tsx"), "frames", "iou"),
        json!([1, 1])
    );
}
