//! Puts a schema's own names in place of those that a type takes by `#[serde(alias)]`.
//!
//! schemars does not tell of aliases, so the type itself is asked. Renaming, rather than letting an
//! alias through, keeps the value under the bounds of the field that it stands for.

use super::MAX_DEPTH;
use super::conform::tag_agrees;
use super::probe::{self, Decoder, Step, Trial};
use super::shape::{Node, Shape, Type};
use serde_json::{Map, Value, json};
use std::collections::HashMap;

/// How often the type is asked about one call.
const MAX_TRIALS: usize = 256;
/// The schemas that are considered for one value.
const MAX_NODES: usize = 256;

impl Shape {
    /// The value with its aliases replaced; `None` if it has none.
    pub(crate) fn without_aliases(&self, decoder: Decoder, root: &Value) -> Option<Value> {
        let (path, known) = Default::default();
        let mut search = Search { shape: self, decoder, root, path, known, trials: MAX_TRIALS };
        Some(search.value(vec![&self.root], root)).filter(|renamed| renamed != root)
    }
}

struct Search<'a> {
    shape: &'a Shape,
    decoder: Decoder,
    root: &'a Value,
    /// To the value in hand, by the names that were sent.
    path: Vec<Step>,
    /// What each name meant under a set of schemas, so that a long list is asked about once.
    known: HashMap<(Vec<usize>, String), Option<String>>,
    trials: usize,
}

impl<'a> Search<'a> {
    /// `nodes` are the schemas of which the value must fit one.
    fn value(&mut self, nodes: Vec<&'a Node>, value: &Value) -> Value {
        let nodes = self.spread(nodes);
        match value {
            _ if nodes.is_empty() || self.path.len() > MAX_DEPTH => value.clone(),
            Value::String(name) => {
                let choices = nodes.iter().flat_map(|node| node.choices.iter().flatten());
                let choices: Vec<&str> = choices.filter_map(Value::as_str).collect();
                if choices.is_empty() || choices.contains(&name.as_str()) {
                    return value.clone();
                }
                let meant = self.once(&nodes, name, |search| {
                    search.variant(name, &choices, |name| json!(name))
                });
                meant.map_or_else(|| value.clone(), Value::from)
            }
            Value::Array(items) => (items.iter().enumerate())
                .map(|(at, item)| {
                    let inner = nodes
                        .iter()
                        .filter_map(|node| node.first_items.get(at).or(node.items.as_deref()));
                    self.below(Step::Index(at), inner.collect(), item)
                })
                .collect(),
            Value::Object(fields) => self.object(nodes, fields).into(),
            _ => value.clone(),
        }
    }

    fn object(
        &mut self,
        mut nodes: Vec<&'a Node>,
        fields: &Map<String, Value>,
    ) -> Map<String, Value> {
        let of_field = |nodes: &[&'a Node], name: &str| -> Vec<&'a Node> {
            nodes
                .iter()
                .filter_map(|node| node.fields.get(name).or(node.other_fields.as_deref()))
                .collect()
        };
        // An enum's tag comes first, as it decides what the other fields can be.
        let is_tag = |node: &&Node| matches!(node.choices.as_deref(), Some([Value::String(_)]));
        let (mut tags, mut given_tags) = (Map::new(), Map::new());
        for (key, field) in fields {
            let inner = of_field(&nodes, key);
            if field.is_string() && inner.iter().any(is_tag) {
                given_tags.insert(key.clone(), field.clone());
                tags.insert(key.clone(), self.below(Step::Key(key.clone()), inner, field));
            }
        }
        let mut renamed = tags.clone();
        let tags = Value::from(tags);
        nodes.retain(|node| tag_agrees(node, &tags));

        for (key, field) in fields.iter().filter(|(key, _)| !given_tags.contains_key(*key)) {
            let is_known = nodes.iter().any(|node| node.fields.contains_key(key));
            let meant = (!is_known).then(|| {
                self.once(&nodes, key, |search| search.field(&nodes, key, [&given_tags, fields]))
            });
            let name = meant
                .flatten()
                .filter(|name| !fields.contains_key(name) && !renamed.contains_key(name));
            let name = name.unwrap_or_else(|| key.clone());
            let field = self.below(Step::Key(key.clone()), of_field(&nodes, &name), field);
            renamed.insert(name, field);
        }
        renamed
    }

    fn below(&mut self, step: Step, nodes: Vec<&'a Node>, value: &Value) -> Value {
        self.path.push(step);
        let renamed = self.value(nodes, value);
        self.path.pop();
        renamed
    }

    /// The field that `key` is an alias of: given both, serde finds that field twice. The pair is
    /// tried beside the tags alone, and then in the whole object, which a flattened struct needs.
    fn field(
        &mut self,
        nodes: &[&'a Node],
        key: &str,
        [tags, whole]: [&Map<String, Value>; 2],
    ) -> Option<String> {
        let declared = nodes.iter().flat_map(|node| &node.fields);
        let declared: Vec<_> = declared.filter(|(name, _)| !whole.contains_key(*name)).collect();
        let names: Vec<&str> = declared.iter().map(|(name, _)| name.as_str()).collect();
        if whole.len() == 1
            && let Some(name) = self.variant(key, &names, |name| json!({ name: null }))
        {
            return Some(name);
        }
        let mut pairs = [tags, whole]
            .into_iter()
            .flat_map(|beside| declared.iter().map(move |it| (beside, it)));
        let found = pairs.find(|(beside, (name, node))| {
            if self.trials == 0 {
                return false;
            }
            let mut value = whole.get(key).cloned().unwrap_or_default();
            // serde must get past the first of the two to meet the second.
            if self.shape.conform_to(node, "", &mut value).is_err() {
                value = sample(node).unwrap_or(value);
            }
            let mut fields = (*beside).clone();
            fields.extend([(key.to_owned(), value.clone()), ((*name).clone(), value)]);
            let mut is_twice = |fields: &Map<_, _>| {
                self.trial(&fields.clone().into()).error
                    == Some(format!("duplicate field `{name}`"))
            };
            // Another key may be the alias.
            is_twice(&fields) && fields.remove(key).is_some() && !is_twice(&fields)
        });
        found.map(|(_, (name, _))| (*name).clone())
    }

    /// The one of `names` that gives the same variant as `alias`, and not as any nonsense would.
    fn variant(&mut self, alias: &str, names: &[&str], spell: fn(&str) -> Value) -> Option<String> {
        let mut variant = |name: &str| self.trial(&spell(name)).variant;
        let meant = variant(alias).filter(|meant| variant("\0") != Some(*meant))?;
        names.iter().find(|name| variant(name) == Some(meant)).map(|name| (*name).to_owned())
    }

    fn trial(&mut self, stand_in: &Value) -> Trial {
        let Some(left) = self.trials.checked_sub(1) else { return Trial::default() };
        self.trials = left;
        probe::run(self.decoder, self.root, Some((&self.path, stand_in)))
    }

    fn once(
        &mut self,
        nodes: &[&Node],
        name: &str,
        ask: impl FnOnce(&mut Self) -> Option<String>,
    ) -> Option<String> {
        let key =
            (nodes.iter().map(|node| std::ptr::from_ref(*node).addr()).collect(), name.to_owned());
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        let meant = (self.trials > 0).then(|| ask(self))?;
        self.known.insert(key, meant.clone());
        meant
    }

    /// The nodes, with all that they refer to or combine.
    fn spread(&self, mut nodes: Vec<&'a Node>) -> Vec<&'a Node> {
        let mut at = 0;
        while let Some(&node) = nodes.get(at).filter(|_| nodes.len() < MAX_NODES) {
            nodes.extend(node.reference.as_ref().and_then(|name| self.shape.definitions.get(name)));
            nodes.extend(node.all_of.iter().chain(node.alternatives.iter().flatten()));
            at += 1;
        }
        nodes
    }
}

/// A plain value of the node's type.
fn sample(node: &Node) -> Option<Value> {
    if node.types.contains(&Type::Null) {
        return Some(Value::Null);
    }
    let of_type = |ty: &Type| match ty {
        Type::Boolean => json!(false),
        Type::Integer | Type::Number => json!(1),
        Type::String => json!(""),
        Type::Array => json!([]),
        Type::Object | Type::Null => json!({}),
    };
    node.choices.iter().flatten().next().cloned().or(node.types.first().map(of_type))
}
