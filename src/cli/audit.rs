//! What `spritebounds check` prints for a game.

use itertools::Itertools;
use serde_json::{Value, json};

use super::console::PLAIN;
use super::table::MEASURES;
use crate::Check;
use crate::Status;
use crate::cli::console::{BAD, Console, DIM, DOUBTFUL, Format, GOOD};
use crate::cli::table::{self, Cell, MAX_ROWS};
use crate::engines::survey::audit::{NodeAudit, Suspicion, UnpairedNode};
use crate::engines::writer::Refit;
use crate::files::paths::with_slashes;
use crate::format::count;

/// The text lists the shapes that fail, and others up to this many in all.
const MIN_ROWS: usize = 20;

/// `fails_on_findings` is whether a shape that looks like an accident fails too.
pub fn report(
    check: &Check,
    fixed: Option<&Refit>,
    fails_on_findings: bool,
    console: &mut Console,
) {
    let shapes = check.by_node();
    let fails = |audit: &NodeAudit| {
        audit.measures.status != Status::Ok || (fails_on_findings && audit.suspicion.is_some())
    };
    let failed = count_with(&shapes, fails);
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
            let headings = "scene node sprite animation status iou overhang exposed findings";
            let record = |audit: &NodeAudit| {
                let mut record = json_record(audit);
                record["findings"] = json!(audit.suspicion);
                record
            };
            console.csv(
                &headings.split(' ').collect_vec(),
                check.nodes.iter().map(record),
            )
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

/// How many of the shapes are like that in some animation.
fn count_with(shapes: &[&[NodeAudit]], is_it: impl Fn(&NodeAudit) -> bool) -> usize {
    shapes.iter().filter(|own| own.iter().any(&is_it)).count()
}

fn print_text(check: &Check, shapes: &[&[NodeAudit]], console: &mut Console) {
    let suspects = count_with(shapes, |audit| audit.suspicion.is_some());
    let groups = shapes[..suspects].chunk_by(|a, b| NodeAudit::share_advice(a, b));
    for alike in groups.take(MAX_ROWS) {
        for NodeAudit { scene, node, .. } in alike.iter().map(|audits| &audits[0]) {
            console.line(DOUBTFUL, format!("{}#{node}", with_slashes(scene)));
        }
        // A shape that is misplaced is so in every animation, and that is said once.
        let found = alike[0]
            .iter()
            .filter_map(|audit| audit.suspicion.zip(audit.advice.as_ref()));
        for (_, advice) in found.dedup_by(|a, b| a.0 == b.0 && a.0 != Suspicion::LeftBehind) {
            console.line(PLAIN, format!("  {advice}"));
        }
        console.blank_line();
    }

    let failing = count_with(shapes, |audit| audit.measures.status != Status::Ok);
    let shown = (suspects + failing).clamp(MIN_ROWS, MAX_ROWS);
    let rows = shapes.iter().map(|audits| text_row(audits));
    let headings = [
        ["status", "scene", "shape", "worst in"].as_slice(),
        &MEASURES,
    ]
    .concat();
    print_first(shown, &headings, rows, console);
    let row = |shape: &UnpairedNode| {
        let texts = [&with_slashes(&shape.scene), &shape.node, &shape.reason];
        Vec::from(texts.map(Cell::from))
    };
    let rows = check.unpaired.iter().map(row);
    print_first(MIN_ROWS, &["scene", "not judged", "why"], rows, console);

    let (style, verdict) = match suspects {
        0 if check.is_incomplete || !check.errors.is_empty() => {
            (DOUBTFUL, "some could not be".into())
        }
        0 => (GOOD, "none looks like an accident".into()),
        1 => (DOUBTFUL, "1 looks like an accident".into()),
        _ => (DOUBTFUL, format!("{suspects} look like accidents")),
    };
    let checked = count(shapes.len(), "collision shape");
    console.line(style, format!("{checked} checked, and {verdict}."));
}

fn print_first(
    shown: usize,
    headings: &[&str],
    rows: impl ExactSizeIterator<Item = Vec<Cell>>,
    console: &mut Console,
) {
    let total = rows.len();
    console.table(headings, rows.take(shown));
    if total > shown {
        console.line(
            DIM,
            format!("and {} more; --json lists them all", total - shown),
        );
    }
    if total > 0 {
        console.blank_line();
    }
}

/// The shape in its most telling animation. How it fits a dying sprite tells least.
fn text_row(audits: &[NodeAudit]) -> Vec<Cell> {
    // The lowest is shown: a failure, then a finding, then an animation that the shape is meant for.
    let rank = |audit: &NodeAudit| match audit.suspicion {
        _ if audit.measures.status != Status::Ok => 0,
        Some(_) => 1,
        None if !audit.is_passing => 2,
        None => 3,
    };
    let iou = |audit: &NodeAudit| audit.measures.iou.unwrap_or(1.0);
    let ranked = audits
        .iter()
        .min_by(|a, b| rank(a).cmp(&rank(b)).then(iou(a).total_cmp(&iou(b))));
    let audit = ranked.unwrap_or(&audits[0]);
    let status = match audit.suspicion {
        _ if audit.measures.status != Status::Ok => Cell::styled("failed", BAD),
        Some(suspicion) => Cell::styled(suspicion.name(), DOUBTFUL),
        None if audit.is_exempt => Cell::styled("exempt", DIM),
        None if audit.is_reach => Cell::styled("attack/sensor/off", DIM),
        None => Cell::styled("ok", GOOD),
    };
    let animation = audit.animation.as_deref().unwrap_or_default();
    let mut row = vec![status];
    row.extend([&with_slashes(&audit.scene), &audit.node, animation].map(Cell::from));
    row.extend(table::measure_cells(&audit.measures));
    row
}
