//! What `spritebounds check` prints for a game.

use std::io;

use anstyle::Style;
use serde_json::{Value, json};

use crate::cli::console::{BAD, Console, DIM, DOUBTFUL, Format, GOOD};
use crate::cli::table;
use crate::cli::table::{Cell, MAX_ROWS};
use crate::engines::survey::audit::{NodeAudit, Suspicion, UnpairedNode};
use crate::engines::writer::Refit;
use crate::files::paths::with_slashes;
use crate::format::{count, number};
use crate::{Check, Status};

/// The text lists the shapes that fail, and others up to this many in all.
const MIN_ROWS: usize = 20;

/// `fails_on_findings` is whether a shape that looks like an accident fails too.
pub fn report(
    check: &Check,
    fixed: Option<&Refit>,
    fails_on_findings: bool,
    console: &mut Console,
) -> io::Result<()> {
    let shapes = check.by_node();
    let fails = |audit: &NodeAudit| {
        audit.measures.status != Status::Ok || (fails_on_findings && audit.suspicion.is_some())
    };
    let failed = shapes
        .iter()
        .filter(|audits| audits.iter().any(fails))
        .count();
    if failed > 0 {
        let all = count(shapes.len(), "collision shape");
        console.failed_gate = Some(format!(
            "{failed} of {all} failed; correct them, or list them under exempt in spritebounds.toml"
        ));
    }
    match console.format {
        Format::Json => {
            let mut result = json!({"frames": [], "hitboxes": Value::from_iter(check.nodes.iter().map(json_record)), "unpaired": check.unpaired});
            if let Some(fixed) = fixed {
                result["changes"] = json!(fixed.changes);
                result["skipped"] = json!(fixed.skipped);
            }
            console.json(&result)
        }
        Format::Csv => {
            let headings = [
                "scene",
                "node",
                "sprite",
                "animation",
                "status",
                "iou",
                "overhang",
                "exposed",
                "findings",
            ];
            console.csv(&headings, check.nodes.iter().map(csv_row))
        }
        Format::Text => print_text(check, &shapes, console),
    }
}

fn json_record(audit: &NodeAudit) -> Value {
    json!({
        "scene": with_slashes(&audit.scene),
        "node": audit.node,
        "sprite": audit.sprite,
        "animation": audit.animation,
        "image": with_slashes(&audit.image),
        "region": audit.region,
        "bounds": audit.bounds,
        "iou": audit.measures.iou,
        "overhang": audit.measures.overhang,
        "exposed": audit.measures.exposed,
        "findings": audit.suspicion.as_slice(),
        "advice": audit.advice,
        "status": audit.measures.status,
        "exempt": audit.is_exempt,
    })
}

fn csv_row(audit: &NodeAudit) -> Vec<String> {
    vec![
        table::text(with_slashes(&audit.scene)),
        table::text(&audit.node),
        table::text(&audit.sprite),
        table::text(audit.animation.as_deref().unwrap_or_default()),
        audit.measures.status.name().into(),
        table::value(audit.measures.iou),
        table::value(audit.measures.overhang),
        table::value(audit.measures.exposed),
        table::value(audit.suspicion.map(|suspicion| suspicion.name())),
    ]
}

fn print_text(check: &Check, shapes: &[&[NodeAudit]], console: &mut Console) -> io::Result<()> {
    let suspects = shapes
        .iter()
        .take_while(|audits| audits.iter().any(|audit| audit.suspicion.is_some()))
        .count();
    for alike in shapes[..suspects]
        .chunk_by(|a, b| NodeAudit::share_advice(a, b))
        .take(MAX_ROWS)
    {
        for audits in alike {
            console.line(
                DOUBTFUL,
                &format!("{}#{}", with_slashes(&audits[0].scene), audits[0].node),
            )?;
        }
        let audits = alike[0];
        // A shape that is misplaced is so in every animation, and that is said once.
        let mut found: Vec<&NodeAudit> = audits
            .iter()
            .filter(|audit| audit.suspicion.is_some())
            .collect();
        found.dedup_by(|later, earlier| {
            later.suspicion == earlier.suspicion && later.suspicion != Some(Suspicion::LeftBehind)
        });
        for advice in found.iter().filter_map(|audit| audit.advice.as_ref()) {
            console.line(Style::new(), &format!("  {advice}"))?;
        }
        console.blank_line()?;
    }

    let failing = shapes
        .iter()
        .filter(|audits| {
            audits
                .iter()
                .any(|audit| audit.measures.status != Status::Ok)
        })
        .count();
    let shown = (suspects + failing)
        .clamp(MIN_ROWS, MAX_ROWS)
        .min(shapes.len());
    if shown > 0 {
        let headings = [
            "status",
            "scene",
            "shape",
            "worst in",
            ">IoU",
            ">overhang",
            ">exposed",
        ];
        console.table(
            &headings,
            shapes[..shown].iter().map(|audits| text_row(audits)),
        )?;
        print_rest(shapes.len() - shown, console)?;
    }
    if !check.unpaired.is_empty() {
        let row = |shape: &UnpairedNode| {
            vec![
                with_slashes(&shape.scene).into(),
                shape.node.as_str().into(),
                shape.reason.as_str().into(),
            ]
        };
        console.table(
            &["scene", "not judged", "why"],
            check.unpaired.iter().take(MIN_ROWS).map(row),
        )?;
        print_rest(check.unpaired.len().saturating_sub(MIN_ROWS), console)?;
    }

    let checked = count(shapes.len(), "collision shape");
    match suspects {
        0 if check.is_incomplete || !check.errors.is_empty() => console.line(
            DOUBTFUL,
            &format!("{checked} checked, and some could not be."),
        ),
        0 => console.line(
            GOOD,
            &format!("{checked} checked, and none looks like an accident."),
        ),
        1 => console.line(
            DOUBTFUL,
            &format!("{checked} checked, and 1 looks like an accident."),
        ),
        _ => console.line(
            DOUBTFUL,
            &format!("{checked} checked, and {suspects} look like accidents."),
        ),
    }
}

fn print_rest(hidden: usize, console: &mut Console) -> io::Result<()> {
    if hidden > 0 {
        console.line(DIM, &format!("and {hidden} more; --json lists them all"))?;
    }
    console.blank_line()
}

/// The shape in its most telling animation.
fn text_row(audits: &[NodeAudit]) -> Vec<Cell> {
    let is_fine = |audit: &NodeAudit| {
        (
            audit.measures.status == Status::Ok,
            audit.suspicion.is_none(),
        )
    };
    let iou = |audit: &NodeAudit| audit.measures.iou.unwrap_or(1.0);
    let ranked = audits
        .iter()
        .min_by(|a, b| is_fine(a).cmp(&is_fine(b)).then(iou(a).total_cmp(&iou(b))));
    let audit = ranked.unwrap_or(&audits[0]);
    let status = match audit.suspicion {
        _ if audit.measures.status != Status::Ok => Cell::styled("failed", BAD),
        Some(suspicion) => Cell::styled(suspicion.name(), DOUBTFUL),
        None if audit.is_exempt => Cell::styled("exempt", DIM),
        None => Cell::styled("ok", GOOD),
    };
    let in_px = |distance: f64| format!("{} px", number(distance, 1));
    vec![
        status,
        with_slashes(&audit.scene).into(),
        audit.node.as_str().into(),
        table::value(audit.animation.as_ref()).into(),
        table::value(audit.measures.iou.map(|iou| format!("{iou:.3}"))).into(),
        table::value(audit.measures.overhang.map(in_px)).into(),
        table::value(audit.measures.exposed.map(in_px)).into(),
    ]
}
