//! JSON as it is whatever tool has formatted it: in any order of fields, with `1` the same as `1.0`.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::files::{json, stamp};

/// Stored files depend on it, so it must never change.
pub(super) fn hash(value: &Value) -> String {
    stamp::hash(json::to_line(&canonical(value)).into_bytes())
}

pub(super) fn equal(a: &Value, b: &Value) -> bool {
    canonical(a) == canonical(b)
}

/// The fields of a struct of the hitbox file.
pub(super) fn fields_of(entry: &impl Serialize) -> Map<String, Value> {
    match serde_json::to_value(entry) {
        Ok(Value::Object(fields)) => fields,
        _ => Map::new(),
    }
}

fn canonical(value: &Value) -> Value {
    match value {
        Value::Number(number) => number.as_f64().into(),
        Value::Array(items) => items.iter().map(canonical).collect(),
        Value::Object(fields) => {
            let each = fields
                .iter()
                .map(|(field, value)| (field.clone(), canonical(value)));
            let mut sorted: Map<String, Value> = each.collect();
            sorted.sort_keys();
            sorted.into()
        }
        _ => value.clone(),
    }
}
