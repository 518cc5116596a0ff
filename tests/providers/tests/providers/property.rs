//! Arguments that an exported schema accepts, and that keep to the declared bounds, dispatch accepts.

use crate::rules::{MODES, Mode};
use crate::{shapes, tool, view_of, view_with_schema};
use fastrand::Rng;
use selfknow::View;
use serde_json::{Value, json};

/// Tries values in and around the schema, and gives how many of them it accepted.
async fn holds(view: &View, name: &str, mode: Mode, tries: usize, rng: &mut Rng) -> Option<usize> {
    let schema = mode.schema(&tool(view, name)).ok()?;
    let validator = jsonschema::draft202012::new(&schema).unwrap();
    let mut accepted = 0;
    for _ in 0..tries {
        let arguments = sample(&schema, &schema, 0, rng);
        // The one declared bound that a sample may break.
        let pair = arguments["point"].as_array().is_none_or(|point| point.len() == 2);
        if pair && validator.is_valid(&arguments) {
            let outcome = view.call(name, &arguments.to_string()).await;
            let declared = tool(view, name).schema().clone();
            // A provider that lacks `oneOf` is sent `anyOf`, which lets more through.
            if outcome.is_err() && has_overlap(&declared, &arguments) {
                continue;
            }
            assert!(outcome.is_ok(), "{mode:?}\n{declared}\n{schema}\n{arguments}\n{outcome:?}");
            accepted += 1;
        }
    }
    Some(accepted)
}

/// Whether a `oneOf` may have refused the value. The validator does not know `nullable`.
fn has_overlap(declared: &Value, arguments: &Value) -> bool {
    let text = declared.to_string();
    let is_refused = !jsonschema::draft202012::is_valid(declared, arguments);
    text.contains("oneOf") && (is_refused || text.contains("nullable"))
}

#[tokio::test]
async fn for_rust_types() {
    let (view, mut rng) = (view_of(shapes::ENTRIES), Rng::with_seed(1));
    for entry in view.tools() {
        for mode in MODES {
            let accepted = holds(&view, entry.name(), mode, 200, &mut rng).await;
            assert!(accepted.is_none_or(|count| count >= 20), "{} {accepted:?}", entry.name());
        }
    }
}

#[tokio::test]
async fn for_schemas_that_others_wrote() {
    let mut rng = Rng::with_seed(2);
    let mut accepted = [0; MODES.len()];
    for _ in 0..400 {
        let view = view_with_schema(&json!({ "properties": { "p": any_schema(3, &mut rng) } }));
        for (mode, total) in MODES.into_iter().zip(&mut accepted) {
            *total += holds(&view, "imported", mode, 15, &mut rng).await.unwrap_or(0);
        }
    }
    assert!(accepted.iter().all(|total| *total > 1000), "{accepted:?}");
}

fn any_schema(depth: usize, rng: &mut Rng) -> Value {
    let inner = |rng: &mut Rng| any_schema(depth.saturating_sub(1), rng);
    let object = |rng: &mut Rng| {
        let name = rng.choice(["a", "b", "type"]).unwrap();
        json!({ "type": "object", "properties": { name: inner(rng) }, "required": (&[name][..rng.usize(0..2)]) })
    };
    match rng.u8(..if depth == 0 { 6 } else { 14 }) {
        0 => json!({ "type": "integer" }),
        1 => json!({ "type": ["string", "null"] }),
        2 => json!({ "type": "number", "nullable": true }),
        3 => json!({ "enum": ["aa", "bb", 2] }),
        4 => json!({ "const": "aa" }),
        5 => {
            json!({ "type": ["string", "null"], "enum": (&[json!("bb"), Value::Null][..rng.usize(1..3)]) })
        }
        6 => json!({ "type": "array", "items": inner(rng) }),
        7 => object(rng),
        8 => json!({ "anyOf": [inner(rng), inner(rng)] }),
        9 => json!({ "oneOf": [inner(rng), inner(rng)] }),
        10 => json!({ "allOf": [object(rng), object(rng)] }),
        11 => json!({ "allOf": [inner(rng), inner(rng)] }),
        12 => json!({ "type": "object", "additionalProperties": inner(rng) }),
        _ => {
            let mut shared = object(rng);
            shared["anyOf"] = json!([object(rng), object(rng)]);
            shared
        }
    }
}

/// Mostly what the schema asks for. The rest finds what it allows and dispatch does not.
fn sample(schema: &Value, root: &Value, depth: usize, rng: &mut Rng) -> Value {
    let pick = |value: &Value, rng: &mut Rng| match value {
        Value::Array(items) => rng.choice(items).cloned(),
        other => Some(other.clone()).filter(|other| !other.is_null()),
    };
    if depth > 6 || rng.u8(..25) == 0 {
        return pick(&json!([null, true, 2, 2.5, "abc", [3], {}, { "a": 1 }]), rng).unwrap();
    }
    if let Some(target) = schema["$ref"].as_str() {
        return sample(root.pointer(&target[1..]).unwrap(), root, depth, rng);
    }
    if let Some(choice) = pick(&schema["enum"], rng).or(schema.get("const").cloned()) {
        return choice;
    }
    let chosen = ["anyOf", "oneOf"].into_iter().filter_map(|union| pick(&schema[union], rng));
    let others: Vec<_> =
        chosen.chain(schema["allOf"].as_array().cloned().unwrap_or_default()).collect();
    let inner = |schema: &Value, rng: &mut Rng| sample(schema, root, depth + 1, rng);
    let own = match pick(&schema["type"], rng).as_ref().and_then(Value::as_str) {
        Some("null") => Value::Null,
        Some("boolean") => rng.bool().into(),
        Some("integer" | "number") => {
            let edges = [schema.get("minimum"), schema.get("maximum"), Some(&json!(4.0))]
                .map(|edge| edge.cloned());
            rng.choice(edges).flatten().unwrap_or_else(|| rng.u8(1..=5).into())
        }
        Some("array") => {
            let least = usize::from(depth < 3);
            let length = schema["minItems"]
                .as_u64()
                .map_or(rng.usize(least..=2 * least), |min| min as usize);
            let mut items: Vec<_> = (0..length)
                .map(|at| inner(schema["prefixItems"].get(at).unwrap_or(&schema["items"]), rng))
                .collect();
            items.dedup();
            items.into()
        }
        Some("object") => {
            let mut fields = schema["properties"].as_object().cloned().unwrap_or_default();
            let required = |name: &str| {
                schema["required"].as_array().is_some_and(|all| all.contains(&name.into()))
            };
            fields.retain(|name, _| rng.u8(..if required(name) { 40 } else { 2 }) != 0);
            if rng.u8(..10) == 0 || schema["additionalProperties"].is_object() {
                fields.insert("extra".into(), schema["additionalProperties"].clone());
            }
            fields.iter().map(|(name, field)| (name.clone(), inner(field, rng))).collect()
        }
        _ => (0..rng.usize(2..=4)).map(|_| rng.lowercase()).collect::<String>().into(),
    };
    others.iter().fold(own, |whole, other| match (whole, sample(other, root, depth, rng)) {
        (Value::Object(whole), Value::Object(more)) => whole.into_iter().chain(more).collect(),
        (_, other) => other,
    })
}
