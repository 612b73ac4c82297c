//! Brings what earlier releases wrote into today's form, as a file is read.

use serde::Deserialize;
use serde_json::{Value, json};

use super::record::{Fields, fields_of};
use crate::error::Result;
use crate::format::hex_color;
use crate::limits::DEFAULT_MAX_PIXELS;
use crate::options::Options;

/// Earlier releases recorded `options` as typed fields, with every default spelt out. This puts the
/// flags that mean the same in their place. Other fields are the user's own, and stay.
pub(crate) fn migrate_options(options: &mut Fields, has_keys: bool) {
    if !options.contains_key("slicing")
        && !options
            .keys()
            .any(|name| name.contains('_') && OLD_NAMES.contains(&name.as_str()))
    {
        return;
    }
    let mut old = Fields::new();
    for name in OLD_NAMES {
        old.extend(options.shift_remove_entry(*name));
    }
    let old = Value::from(old);
    let roles = &old["by_role"];
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let unless = |value: &Value, usual: Value| {
        if *value == usual {
            Value::Null
        } else {
            value.clone()
        }
    };
    let hex = |color: &Value| {
        <[u8; 3]>::deserialize(color).map_or(color.clone(), |color| hex_color(color).into())
    };

    let mut keys = [
        vec![old["color_key"].clone()],
        list(&old["more_color_keys"]),
    ]
    .concat();
    keys.retain(|key| !key.is_null());
    let span = |span: &Value| {
        json!(format!(
            "{}={}-{}",
            span["name"].as_str().unwrap_or_default(),
            span["from"],
            span["to"]
        ))
    };
    let mut animations: Vec<Value> = list(&old["animations"]).iter().map(span).collect();
    if old["numbered_animations"] == true {
        animations.push("auto".into());
    }
    let slicing = &old["slicing"];
    // The first release wrote no keys, and always chose a kind by its error.
    let goes_by_error = old["by_max_error"] == true
        || !has_keys
        || old["max_error"].as_f64().is_some_and(|limit| limit != 0.1);
    let has_roles = !roles.is_null();
    let flags = json!({
        "threshold": match old["auto_threshold"] == true {
            true => json!((!has_roles).then_some("auto")),
            false if has_roles => old["threshold"].clone(),
            false => unless(&old["threshold"], json!(1)),
        },
        "color-key": Value::from_iter(keys.iter().map(hex)),
        "only-color": hex(&old["only_color"]),
        "color-tolerance": old["color_tolerance"],
        "min-island": unless(&old["min_island"], json!(0)),
        "layer": old["layers"],
        "skip-layer": old["skipped_layers"],
        "max-pixels": unless(&old["max_pixels"], json!(DEFAULT_MAX_PIXELS)),
        "grid": if slicing.is_string() { unless(slicing, json!("whole")) } else { slicing["grid"].clone() },
        "cells": slicing["cells"],
        "islands": !slicing["islands"].is_null(),
        "merge": unless(&slicing["islands"], json!(0)),
        "margin": unless(&old["margin"], json!([0, 0])),
        "spacing": unless(&old["spacing"], json!([0, 0])),
        "animation": animations,
        "slices": list(&old["slices"]),
        "sprite": old["sprite"],
        "origin": old["origin"],
        "role": roles["roles"],
        "attack": roles["attacks"],
        "rest": roles["rest"],
        "solid": roles["solid_tiles"],
        "shape": old["shape"],
        "fit": if has_roles { &roles["fit"] } else { &old["fit"] },
        "per": if has_roles { roles["per"].clone() } else { unless(&old["per"], json!("frame")) },
        "circle": unless(&old["circle"], json!("min")),
        "inset": old["inset"],
        "max-vertices": old["max_vertices"],
        "min-thickness": old["min_thickness"],
        "max-error": (goes_by_error && !has_roles).then_some(&old["max_error"]),
    });
    options.extend(fields_of(flags));
}

/// A project's art whose `digest` has no dash was fitted when hitboxes enclosed by default. It keeps
/// that fit.
pub(crate) fn migrate_fit(
    digest: Option<&str>,
    rules: &Options,
    settled: &mut Options,
) -> Result<()> {
    if digest.is_some_and(|digest| !digest.contains('-')) && !rules.has("role") && !rules.has("fit")
    {
        settled.set("fit", &"enclose".into(), None)?;
    }
    Ok(())
}

const OLD_NAMES: &[&str] = &[
    "threshold",
    "auto_threshold",
    "color_key",
    "more_color_keys",
    "only_color",
    "color_tolerance",
    "min_island",
    "layers",
    "skipped_layers",
    "max_pixels",
    "slicing",
    "margin",
    "spacing",
    "animations",
    "numbered_animations",
    "slices",
    "sprite",
    "edition",
    "origin",
    "by_role",
    "shape",
    "fit",
    "per",
    "circle",
    "inset",
    "max_vertices",
    "min_thickness",
    "max_error",
    "by_max_error",
];
