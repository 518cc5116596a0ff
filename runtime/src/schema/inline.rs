//! Replaces each `$ref` with what it points at. Only recursive ones remain, under `$defs`.

use super::{Author, children, prepend_description};
use crate::text::order::object;
use serde_json::{Map, Value};

/// References that fan out can multiply a small schema without end.
const MAX_NODES: usize = 20_000;
const MAX_NESTING: usize = 64;

pub(crate) fn inline(root: &Value, author: Author) -> Result<Value, String> {
    let mut inliner = Inliner { root, author, open: Vec::new(), recursive: Vec::new(), nodes: 0 };
    let mut schema = inliner.expand("#", 0)?;
    let mut definitions = Map::new();
    while let Some((target, name)) = inliner.recursive.get(definitions.len()).cloned() {
        definitions.insert(name, inliner.expand(&target, 0)?);
    }
    if let (Value::Object(schema), false) = (&mut schema, definitions.is_empty()) {
        schema.insert("$defs".into(), definitions.into());
    }
    Ok(schema)
}

struct Inliner<'a> {
    root: &'a Value,
    author: Author,
    /// The references being expanded.
    open: Vec<String>,
    /// The references that lead back to themselves, with their names under `$defs`.
    recursive: Vec<(String, String)>,
    nodes: usize,
}

impl Inliner<'_> {
    fn expand(&mut self, target: &str, depth: usize) -> Result<Value, String> {
        let found = target
            .strip_prefix('#')
            .and_then(|pointer| self.root.pointer(&percent_decoded(pointer)));
        let mut schema = match found {
            Some(Value::Object(found)) => {
                let dropped = ["$defs", "definitions", "$schema", "$id"];
                let kept = found.iter().filter(|(keyword, _)| !dropped.contains(&keyword.as_str()));
                object(kept.map(|(keyword, value)| (keyword, value.clone()))).into()
            }
            Some(other) => other.clone(),
            None => {
                return Err(format!(
                    "its schema refers to {target:?}, which is not in it; put the definition \
                     under `$defs`"
                ));
            }
        };
        self.open.push(target.to_owned());
        self.visit(&mut schema, depth)?;
        self.open.pop();
        Ok(schema)
    }

    fn visit(&mut self, schema: &mut Value, depth: usize) -> Result<(), String> {
        self.nodes += 1;
        if self.nodes > MAX_NODES || depth > MAX_NESTING {
            return Err(format!(
                "its schema has over {MAX_NODES} parts or {MAX_NESTING} levels once \
                 references are expanded; simplify it"
            ));
        }
        let Value::Object(schema) = schema else { return Ok(()) };
        for (_, child) in children(schema) {
            self.visit(child, depth + 1)?;
        }
        let Some(Value::String(target)) = schema.remove("$ref") else { return Ok(()) };
        if self.open.contains(&target) {
            schema.insert("$ref".into(), format!("#/$defs/{}", self.name_of(target)).into());
            return Ok(());
        }
        match self.expand(&target, depth + 1)? {
            Value::Object(definition)
                if self.author == Author::Type || can_merge(&definition, schema) =>
            {
                let siblings = std::mem::replace(schema, definition);
                merge(schema, siblings);
            }
            definition => match schema.entry("allOf").or_insert_with(|| Vec::<Value>::new().into())
            {
                Value::Array(all) => all.push(definition),
                other => *other = vec![definition].into(),
            },
        }
        Ok(())
    }

    fn name_of(&mut self, target: String) -> String {
        if let Some((_, name)) = self.recursive.iter().find(|(known, _)| *known == target) {
            return name.clone();
        }
        let last = target.rsplit_once('/').map_or("Root", |(_, last)| last);
        let mut name = last.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        while self.recursive.iter().any(|(_, taken)| *taken == name) {
            name.push('_');
        }
        self.recursive.push((target, name.clone()));
        name
    }
}

/// Whether [`merge`] would keep the meaning of both. Keywords such as `additionalProperties` speak
/// of their neighbours, so only annotations, repeats and plain bounds may join.
pub(super) fn can_merge(schema: &Map<String, Value>, siblings: &Map<String, Value>) -> bool {
    const ANNOTATIONS: [&str; 9] = [
        "$comment",
        "default",
        "deprecated",
        "description",
        "examples",
        "format",
        "readOnly",
        "title",
        "writeOnly",
    ];
    siblings.iter().all(|(keyword, value)| match schema.get(keyword) {
        _ if ANNOTATIONS.contains(&keyword.as_str()) || keyword.starts_with("x-") => true,
        Some(own) => own == value && !value.is_object() && !value.is_boolean(),
        None => {
            let is_bound = ["min", "max"].iter().any(|it| keyword.starts_with(it));
            (is_bound && !keyword.ends_with("Contains"))
                || ["pattern", "type"].contains(&&**keyword)
        }
    })
}

/// Adds the keywords that stood beside a reference to what it pointed at.
pub(super) fn merge(schema: &mut Map<String, Value>, siblings: Map<String, Value>) {
    for (keyword, value) in siblings {
        match (keyword.as_str(), schema.get_mut(&keyword), value) {
            ("description", _, Value::String(text)) => prepend_description(schema, &text),
            ("properties", Some(Value::Object(own)), Value::Object(more)) => own.extend(more),
            ("required", Some(Value::Array(own)), Value::Array(mut more)) => {
                more.retain(|name| !own.contains(name));
                own.extend(more);
            }
            (_, _, value) => drop(schema.insert(keyword, value)),
        }
    }
}

/// A reference is a URI fragment, so a type name with spaces or accents arrives as `%XX`.
fn percent_decoded(pointer: &str) -> String {
    let mut pieces = pointer.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        match piece
            .split_at_checked(2)
            .and_then(|(code, rest)| Some((u8::from_str_radix(code, 16).ok()?, rest)))
        {
            Some((byte, rest)) => bytes.extend([byte].iter().chain(rest.as_bytes())),
            None => bytes.extend(b"%".iter().chain(piece.as_bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
