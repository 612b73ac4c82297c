//! Every command gives a frame the same hitbox, whatever flags and rules say how.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::*;

/// Some options, each as its key and its value.
fn random_options(rng: &mut Rng) -> Vec<(&'static str, &'static str)> {
    let choices: [(&str, &[&str]); 8] = [
        ("role", &["object", "body", "hurt", "tile", "hurt,body"]),
        ("shape", &["rect", "circle", "capsule", "hull", "polygon"]),
        ("fit", &["enclose", "balanced", "inside"]),
        ("per", &["frame", "animation", "sprite"]),
        ("inset", &["1", "-2", "10%"]),
        ("threshold", &["1", "128", "auto"]),
        ("max-vertices", &["5", "9"]),
        ("min-island", &["3"]),
    ];
    let mut options = Vec::new();
    for (key, values) in choices {
        if rng.u8(..3) == 0 {
            options.push((key, *rng.choice(values).unwrap()));
        }
    }
    options
}

/// The fields of an entry that hold its first hitbox.
fn hitbox_in(entry: &Value) -> Value {
    match entry["shape"].as_str() {
        Some(kind) => json!({"shape": kind, kind: entry[kind]}),
        None => json!({"shape": null}),
    }
}

/// The first hitbox of a frame in a report.
fn shapes_in(page: &str, index: usize) -> Value {
    let (_, rest) = page
        .split_once("<script id=\"data\" type=\"application/json\">")
        .unwrap();
    let data: Value = serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap();
    data["frames"][index]["parts"][""].clone()
}

#[test]
fn all_commands_agree_under_random_flags_and_rules() {
    let mut rng = Rng::with_seed(24);
    let mut kinds = std::collections::BTreeSet::new();
    for _ in 0..40 {
        let folder = Folder::with_samples();
        let mut rules = random_options(&mut rng);
        let mut flags = random_options(&mut rng);
        let (art, frames) = *rng
            .choice(&[("sword", 1), ("smoke", 1), ("slime-hop", 6)])
            .unwrap();
        if frames > 1 {
            let list = if rng.bool() { &mut rules } else { &mut flags };
            list.extend([("grid", "16"), ("animation", "hop=0-3")]);
        }
        let art = format!("samples/{art}.png");
        let rules: String = rules
            .iter()
            .map(|(key, value)| format!("{key} = \"{value}\"\n"))
            .collect();
        folder.write(
            "spritebounds.toml",
            format!("[[art]]\npath = \"{art}\"\n{rules}"),
        );
        if rng.bool() {
            folder.run("update").ok();
        }
        let flags: String = flags
            .iter()
            .map(|(key, value)| format!(" --{key}={value}"))
            .collect();
        let case = format!("{art}{flags}, with\n{rules}");
        let index = rng.usize(..frames.min(4));
        let sprite = if frames > 1 {
            format!("{art}#{index}")
        } else {
            art.clone()
        };

        let exported_as = |paths: &str, index: usize| {
            let error =
                folder.json(&format!("export {paths}{flags} --to json -o out.json"))["frames"]
                    [index]["error"]
                    .clone();
            (
                hitbox_in(&folder.stored("out.json")["frames"][index]),
                error,
            )
        };
        let (exported, error) = exported_as(&art, index);
        kinds.insert(exported["shape"].to_string());
        assert_eq!(exported_as(&sprite, 0).0, exported, "one frame of {case}");

        let scene = folder.json(&format!(
            "collide {sprite}@0,0 {sprite}@3,3 --tests hitbox{flags}"
        ));
        // Placing a shape in a scene rounds its last digits.
        println!("{case}");
        assert_keeps(&scene["sprites"][0]["hitbox"], &exported);

        folder.run(&format!("report {art}{flags} -o r.html")).ok();
        let in_page = exported["shape"].as_str().map(|kind| {
            let mut shape = exported[kind].clone();
            shape.as_object_mut().unwrap().remove("pieces");
            shape["kind"] = kind.into();
            shape
        });
        assert_eq!(
            shapes_in(&folder.text("r.html"), index),
            Value::from_iter(in_page),
            "report {case}"
        );

        let compared = &folder.json(&format!("compare {art}{flags}"))["frames"][index];
        assert_eq!(compared["recommended"], exported["shape"], "compare {case}");
        // These two show the hitbox itself if it is stored or was asked for.
        let is_asked_for = ["role", "shape", "per"].iter().any(|key| {
            format!("{rules}{flags}").contains(&format!("{key} ="))
                || flags.contains(&format!("--{key}="))
        });
        let analyzed = &folder.json(&format!("analyze {art}{flags}"))["frames"][index];
        if is_asked_for || !analyzed["hitbox"].is_null() {
            assert_eq!(analyzed["hitbox"], exported, "analyze {case}");
            assert_near(
                compared["shapes"]["hitbox"]["error"].as_f64().unwrap(),
                error.as_f64().unwrap(),
                1e-9,
            );
        }
    }
    assert!(kinds.len() >= 5, "{kinds:?}");
}

#[test]
fn a_rule_for_the_fit_reaches_the_advice() {
    let folder = Folder::with_samples();
    folder.write(
        "spritebounds.toml",
        "[[art]]\npath = \"samples/sword.png\"\nfit = \"balanced\"",
    );
    assert_eq!(
        folder.json("compare")["frames"][0]["recommended"],
        "capsule"
    );
    assert_eq!(
        folder.json("export --to json -o out.json")["frames"][0]["shape"],
        "capsule"
    );
}

#[test]
fn check_leaves_out_just_the_art_that_the_project_left_out_of_an_export() {
    let folder = Folder::new();
    for name in ["art/ui/coin.png", "art/hud/bar.png", "ui/logo.png"] {
        folder.png(name, &disc(9));
    }
    folder.write(
        "spritebounds.toml",
        "exclude = [\"ui\", \"art/hud\"]\n[[art]]\npath = \"art\"",
    );
    folder.run("export art --to json -o out/o.json").ok();
    assert_eq!(
        column(
            &folder.json("check out/o.json --no-project"),
            "frames",
            "name"
        ),
        json!(["coin"])
    );
    folder.png("art/ui/gem.png", &disc(9));
    assert_eq!(folder.run("check out/o.json").code, Some(1));
}

#[test]
fn a_flag_for_solid_pixels_overrides_a_hitbox_files_record() {
    let folder = Folder::with_samples();
    folder
        .run("export samples/smoke.png --threshold 100 --to json -o h.json")
        .ok();
    let pixels = |arguments: &str| {
        folder.json(&format!("analyze {arguments}"))["frames"][0]["pixels"].clone()
    };
    assert_eq!(
        pixels("h.json"),
        pixels("samples/smoke.png --threshold 100")
    );
    assert_eq!(pixels("h.json --threshold 1"), pixels("samples/smoke.png"));
    assert_ne!(pixels("h.json --threshold 1"), pixels("h.json"));
    folder
        .run("analyze h.json --skip-layer shadow")
        .refused(&["no layer called \"shadow\""]);
}
