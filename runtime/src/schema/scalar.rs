//! The shapes that most parameters have, as a test of a few instructions.

use super::shape::{Bound, Node, Shape, Type};
use serde_json::Value;

/// Some of the values that a shape takes as they are. It is never wrong about one that it passes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Scalar {
    Text,
    Boolean,
    /// From one to the other.
    Integer(i64, i64),
    /// It passes nothing.
    Other,
}

/// Up to this, each whole number has a float of its own.
const MAX_EXACT: f64 = (1_u64 << 53) as f64;

impl Scalar {
    #[inline]
    pub(crate) fn passes(self, value: &Value) -> bool {
        match (self, value) {
            (Self::Text, Value::String(_)) | (Self::Boolean, Value::Bool(_)) => true,
            (Self::Integer(min, max), Value::Number(number)) => {
                number.as_i64().is_some_and(|number| min <= number && number <= max)
            }
            _ => false,
        }
    }
}

impl Shape {
    pub(crate) fn scalar(&self) -> Scalar {
        let Node { types, choices, characters, pattern, multiple_of, min, max, .. } = &self.root;
        if !self.root.stands_alone() || choices.is_some() {
            return Scalar::Other;
        }
        let is_any_text = pattern.is_none() && characters.min.or(characters.max).is_none();
        let inclusive = |bound: &Option<Bound>, widest: f64, round: fn(f64) -> f64| {
            let Some(Bound { value, exclusive }) = *bound else { return widest as i64 };
            let value = round(value).clamp(-MAX_EXACT, MAX_EXACT) as i64;
            value - if exclusive { widest.signum() as i64 } else { 0 }
        };
        match types.first() {
            Some(Type::String) if is_any_text => Scalar::Text,
            Some(Type::Boolean) => Scalar::Boolean,
            Some(Type::Integer) if multiple_of.is_none() => {
                let least = inclusive(min, -MAX_EXACT, f64::ceil).max(1 - MAX_EXACT as i64);
                let most = inclusive(max, MAX_EXACT, f64::floor).min(MAX_EXACT as i64 - 1);
                Scalar::Integer(least, most)
            }
            _ => Scalar::Other,
        }
    }
}

#[test]
fn what_it_passes_fits_the_shape_unchanged() {
    use serde_json::json;
    let mut rng = fastrand::Rng::with_seed(3);
    let edge = 1_i64 << 53;
    let numbers =
        json!([-3, -1.5, -1, 0, 0.5, 1, 2, 3, edge - 1, edge, edge + 1, -edge, 1e30, -1e30]);
    let others = json!(["", "a", "abc", true, null, [], {}, u64::MAX, i64::MIN]);
    let [numbers, others] = [&numbers, &others].map(|it| it.as_array().unwrap());
    let mut passed = 0;
    for _ in 0..5000 {
        let types = json!(["string", "integer", "boolean", "number", ["integer", "null"]]);
        let mut schema = json!({ "type": types[rng.usize(..5)] });
        for _ in 0..rng.u8(..3) {
            let number = rng.choice(numbers).unwrap();
            let keywords = json!({
                "minimum": number, "maximum": number, "exclusiveMinimum": number,
                "exclusiveMaximum": number, "multipleOf": 2, "minLength": 1, "maxLength": 2,
                "pattern": "b", "enum": [1, "a"], "not": { "const": true }, "allOf": [false],
            });
            let (keyword, value) = rng.choice(keywords.as_object().unwrap()).unwrap();
            schema[keyword] = value.clone();
        }
        let shape = Shape::new(&schema);
        for value in numbers.iter().chain(others).filter(|value| shape.scalar().passes(value)) {
            let mut checked = value.clone();
            assert!(
                shape.conform("", &mut checked).is_ok() && checked == *value,
                "{value} {schema}"
            );
            passed += 1;
        }
    }
    assert!(passed > 5000, "{passed}");
}
