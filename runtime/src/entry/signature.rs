//! An entry's parameters as a whole: one schema for models, and the shapes that dispatch checks.

use crate::entry::param::{Param, ParamKind};
use crate::schema::probe::Decoder;
use crate::schema::{self, Nulls, Scalar, Shape};
use crate::text::order::Order;
use serde_json::{Map, Value};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// Keywords at the root that may speak of more fields than `properties` lists.
const WIDENING: [&str; 9] = [
    "anyOf",
    "oneOf",
    "allOf",
    "$ref",
    "if",
    "patternProperties",
    "dependentSchemas",
    "dependencies",
    "unevaluatedProperties",
];
/// The others that are about the arguments as a whole.
const NARROWING: [&str; 7] = [
    "not",
    "const",
    "enum",
    "propertyNames",
    "dependentRequired",
    "minProperties",
    "maxProperties",
];

#[derive(Clone, Debug, Default)]
pub(crate) struct Signature {
    params: Vec<Param>,
    /// The root keywords of a schema that says more than its listed properties do.
    open: Option<Map<String, Value>>,
    pub(crate) flattened: Option<Flattened>,
    /// Why a schema could not be used, for `build()` to report.
    pub(crate) faults: Vec<String>,
    /// What in its schema dispatch cannot enforce, and how to mend that.
    pub(crate) unenforced: Option<String>,
    /// For one whose words are translated: a schema is for models, and stays as it was written.
    source: Option<Arc<Self>>,
    // Made on first use, so that starting a bot costs nothing for tools that are never called.
    schema: OnceLock<Value>,
    shapes: OnceLock<Vec<Shape>>,
    scalars: OnceLock<Vec<Scalar>>,
    whole: OnceLock<Box<Shape>>,
}

/// The struct whose fields are the last parameters.
#[derive(Clone, Debug)]
pub(crate) struct Flattened {
    pub(crate) slots: Range<usize>,
    pub(crate) schema: Arc<Value>,
    pub(crate) decoder: Decoder,
}

impl Signature {
    pub(crate) fn with_capacity(params: usize) -> Self {
        Self { params: Vec::with_capacity(params), ..Self::default() }
    }

    pub(crate) fn params(&self) -> &[Param] {
        &self.params
    }

    pub(crate) fn translated(self: &Arc<Self>, params: Vec<Param>) -> Self {
        let (open, flattened) = (self.open.clone(), self.flattened.clone());
        Self { params, open, flattened, source: Some(self.clone()), ..Self::default() }
    }

    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.params.iter().position(|param| param.name == name)
    }

    pub(crate) fn push(&mut self, param: Param) {
        self.params.push(param);
        (self.source, self.schema, self.shapes, self.whole) = Default::default();
    }

    pub(crate) fn flatten(&mut self, schema: Arc<Value>, decoder: Decoder) {
        let first = self.params.len();
        self.push_properties(Value::clone(&schema));
        self.flattened = Some(Flattened { slots: first..self.params.len(), schema, decoder });
    }

    /// Adds a parameter for each property of an object's schema, whose references are inlined.
    pub(crate) fn push_properties(&mut self, schema: Value) {
        (self.source, self.schema, self.shapes, self.whole) = Default::default();
        let mut root = match schema {
            Value::Object(root) if root.get("type").is_none_or(|ty| ty == "object") => root,
            _ => {
                return self
                    .faults
                    .push("its arguments must be an object with named fields".to_owned());
            }
        };
        let required = root.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
        let mut properties: Vec<(String, Value)> = match root.remove("properties") {
            Some(Value::Object(properties)) => properties.into_iter().collect(),
            _ => Vec::new(),
        };
        let ranks =
            required.iter().enumerate().rev().filter_map(|(at, it)| Some((it.as_str()?, at)));
        let ranks: HashMap<&str, usize> = ranks.collect();
        let rank = |name: &str| ranks.get(name).copied();
        let place = |name: &str| rank(name).unwrap_or(usize::MAX);
        properties.order_by(|a, b| (place(&a.0), &a.0).cmp(&(place(&b.0), &b.0)));
        let undeclared =
            required.iter().any(|name| !properties.iter().any(|(declared, _)| name == declared));

        for (name, mut property) in properties {
            // A parameter's schema is an object, which can take a description.
            if property == false {
                property = serde_json::json!({ "not": {} });
            }
            let mut recursive = false;
            schema::walk(&mut property, &mut |part| recursive |= part.contains_key("$ref"));
            if let (Value::Object(property), Some(definitions), true) =
                (&mut property, root.get("$defs"), recursive)
            {
                property.insert("$defs".into(), definitions.clone());
            }
            // The limits of the integer types say nothing to a reader.
            let telling = |bound: &f64| {
                ![0.0, 255.0, 65_535.0].contains(bound) && bound.abs() < f64::from(i32::MAX)
            };
            let ends = |min: &str, max: &str| {
                (property[min].as_f64().filter(telling), property[max].as_f64().filter(telling))
            };
            let mut param = Param::new(
                &name,
                ParamKind::Json,
                property["description"].as_str().unwrap_or_default(),
            );
            (param.range, param.length) =
                (ends("minimum", "maximum"), ends("minLength", "maxLength"));
            (param.required, param.derived) = (rank(&name).is_some(), true);
            self.params.push(param.typed(Arc::new(property)));
        }

        let has_any = |keywords: &[&str]| keywords.iter().any(|it| root.contains_key(*it));
        let extra = root.get("additionalProperties").is_some_and(|extra| *extra != false);
        let is_open = undeclared || extra || has_any(&WIDENING);
        if is_open || has_any(&NARROWING) {
            root.remove("description");
            if !is_open {
                root.insert("additionalProperties".into(), false.into());
            }
            self.open = Some(root);
        }
    }

    pub(crate) fn schema(&self) -> &Value {
        self.schema.get_or_init(|| self.schema_with(Nulls::Nowhere))
    }

    /// In a schema that others wrote, null may mean something, so there it always stays.
    pub(crate) fn schema_with(&self, nulls: Nulls) -> Value {
        if let Some(source) = &self.source {
            return source.schema_with(nulls);
        }
        let mut root = self.open.clone().unwrap_or_else(|| {
            let mut closed = Map::with_capacity(4);
            closed.insert("additionalProperties".into(), false.into());
            closed
        });
        let mut definitions =
            root.get("$defs").and_then(Value::as_object).cloned().unwrap_or_default();
        let mut properties = Map::with_capacity(self.params.len());
        for (slot, param) in self.params.iter().enumerate() {
            let mut property = param.schema();
            if !schema::is_flat(&property) {
                if param.decoder.is_some()
                    || self.flattened.as_ref().is_some_and(|it| it.slots.contains(&slot))
                {
                    schema::strip_nulls(&mut property, nulls);
                }
                schema::hoist_definitions(&mut property, &param.name, &mut definitions);
            }
            properties.insert(param.name.clone(), property);
        }
        let declared = self
            .params
            .iter()
            .filter(|param| param.required)
            .map(|param| param.name.as_str().into());
        let others = root.get("required").and_then(Value::as_array).into_iter().flatten();
        let others =
            others.filter(|name| name.as_str().is_some_and(|name| !properties.contains_key(name)));
        let required: Vec<Value> = declared.chain(others.cloned()).collect();
        if !required.is_empty() {
            root.insert("required".into(), required.into());
        }
        if !definitions.is_empty() {
            root.insert("$defs".into(), definitions.into());
        }
        root.insert("properties".into(), properties.into());
        root.insert("type".into(), "object".into());
        let mut root = Value::Object(root);
        root.sort_all_objects();
        root
    }

    /// One shape for each parameter.
    pub(crate) fn shapes(&self) -> &[Shape] {
        self.shapes.get_or_init(|| self.params.iter().map(Param::shape).collect())
    }

    /// For each parameter, the values that need no other check.
    #[inline]
    pub(crate) fn scalars(&self) -> &[Scalar] {
        let scalar = |(param, shape): (&Param, &Shape)| {
            use ParamKind::{Channel, File, Role, User};
            let has_own_rules = matches!(param.kind, Channel | File | Role | User)
                || param.is_parsed()
                || !param.choices.is_empty();
            match shape.scalar() {
                // A blank text may stand for one that was left out.
                Scalar::Text if !param.required && shape.is_filler(&"".into()) => Scalar::Other,
                _ if has_own_rules => Scalar::Other,
                scalar => scalar,
            }
        };
        self.scalars.get_or_init(|| self.params.iter().zip(self.shapes()).map(scalar).collect())
    }

    /// The shape of all the arguments together, where checking them one by one is not enough.
    #[inline]
    pub(crate) fn whole(&self) -> Option<&Shape> {
        self.open.as_ref()?;
        Some(self.whole.get_or_init(|| Box::new(Shape::new(&self.schema_with(Nulls::Everywhere)))))
    }
}
