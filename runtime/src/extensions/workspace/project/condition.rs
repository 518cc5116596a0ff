//! The `Condition` attributes that Delphi writes: `==`, `!=`, `and`, `or`, `!` and `Exists`.

use super::properties::Properties;

const MAX_NESTING: usize = 32;

/// `None` if `text` is not a condition of that form.
pub(super) fn holds(
    text: &str,
    properties: &mut Properties<'_>,
    exists: &mut dyn FnMut(&str) -> bool,
) -> Option<bool> {
    if text.trim().is_empty() {
        return Some(true);
    }
    let mut parser = Parser { rest: text, properties, exists };
    parser.any(0).filter(|_| parser.rest.trim().is_empty())
}

struct Parser<'a, 'b> {
    rest: &'a str,
    properties: &'a mut Properties<'b>,
    exists: &'a mut dyn FnMut(&str) -> bool,
}

impl Parser<'_, '_> {
    fn any(&mut self, depth: usize) -> Option<bool> {
        let mut value = self.all(depth)?;
        while self.eat("or") {
            value |= self.all(depth)?;
        }
        Some(value)
    }

    fn all(&mut self, depth: usize) -> Option<bool> {
        let mut value = self.term(depth)?;
        while self.eat("and") {
            value &= self.term(depth)?;
        }
        Some(value)
    }

    fn term(&mut self, depth: usize) -> Option<bool> {
        if depth > MAX_NESTING {
            return None;
        }
        if self.eat("!") {
            return self.term(depth + 1).map(|value| !value);
        }
        if self.eat("(") {
            return self.any(depth + 1).filter(|_| self.eat(")"));
        }
        if self.eat("exists") {
            let path = self.eat("(").then(|| self.text())??;
            return self.eat(")").then(|| (self.exists)(&path));
        }
        let left = self.text()?;
        let wants_equal = self.eat("==") || !self.eat("!=").then_some(true)?;
        Some(left.eq_ignore_ascii_case(&self.text()?) == wants_equal)
    }

    fn text(&mut self) -> Option<String> {
        let (text, rest) = self.rest.trim_start().strip_prefix('\'')?.split_once('\'')?;
        self.rest = rest;
        Some(self.properties.expand_or_drop(text))
    }

    fn eat(&mut self, token: &str) -> bool {
        let split = self.rest.trim_start().split_at_checked(token.len());
        let found = split.filter(|(start, _)| start.eq_ignore_ascii_case(token));
        found.map(|(_, rest)| self.rest = rest).is_some()
    }
}
