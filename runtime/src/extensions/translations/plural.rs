//! The `Plural-Forms` header: a C expression that picks a form for a count.

/// Arabic has the most, with six.
pub(super) const MAX_FORMS: usize = 9;

/// It bounds the recursion. The longest rule in gettext's own table has under 150.
const MAX_CHARS: usize = 400;

/// From the loosest to the tightest, and the longer before the shorter.
const OPERATORS: [&[&str]; 6] =
    [&["||"], &["&&"], &["==", "!="], &["<=", ">=", "<", ">"], &["+", "-"], &["*", "/", "%"]];

pub(super) struct Rule {
    pub(super) forms: usize,
    expression: String,
}

/// gettext's default is that of English.
impl Default for Rule {
    fn default() -> Self {
        Self { forms: 2, expression: "n!=1".to_owned() }
    }
}

impl Rule {
    pub(super) fn parse(header: &str) -> Option<Self> {
        let header = header.to_ascii_lowercase().replace(char::is_whitespace, "");
        let field = |name| header.split(';').find_map(|field| field.strip_prefix(name));
        let forms = field("nplurals=")?.parse().ok().filter(|it| (1..=MAX_FORMS).contains(it))?;
        let expression = field("plural=").filter(|it| it.len() <= MAX_CHARS)?.to_owned();
        Some(Self { forms, expression }).filter(|rule| (0..200).all(|n| rule.form(n).is_some()))
    }

    pub(super) fn form(&self, n: u64) -> Option<usize> {
        let mut reader = Reader { rest: &self.expression, n };
        let form = reader.choice()?.try_into().ok()?;
        (reader.rest.is_empty() && form < self.forms).then_some(form)
    }
}

/// Works the expression out as it reads it.
struct Reader<'a> {
    rest: &'a str,
    n: u64,
}

impl Reader<'_> {
    fn takes(&mut self, sign: &str) -> bool {
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn choice(&mut self) -> Option<u64> {
        let condition = self.operation(0)?;
        if !self.takes("?") {
            return Some(condition);
        }
        let (then, _, otherwise) = (self.choice()?, self.takes(":").then_some(())?, self.choice()?);
        Some(if condition != 0 { then } else { otherwise })
    }

    fn operation(&mut self, level: usize) -> Option<u64> {
        let Some(signs) = OPERATORS.get(level) else { return self.operand() };
        let mut left = self.operation(level + 1)?;
        while let Some(sign) = signs.iter().find(|sign| self.takes(sign)) {
            let right = self.operation(level + 1)?;
            left = match *sign {
                "||" => (left != 0 || right != 0).into(),
                "&&" => (left != 0 && right != 0).into(),
                "==" => (left == right).into(),
                "!=" => (left != right).into(),
                "<=" => (left <= right).into(),
                ">=" => (left >= right).into(),
                "<" => (left < right).into(),
                ">" => (left > right).into(),
                "+" => left.wrapping_add(right),
                "-" => left.wrapping_sub(right),
                "*" => left.wrapping_mul(right),
                "/" => left.checked_div(right)?,
                _ => left.checked_rem(right)?,
            };
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<u64> {
        if self.takes("n") {
            Some(self.n)
        } else if self.takes("!") {
            Some((self.operand()? == 0).into())
        } else if self.takes("(") {
            self.choice().filter(|_| self.takes(")"))
        } else {
            let end = self.rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(self.rest.len());
            let (digits, rest) = self.rest.split_at(end);
            self.rest = rest;
            digits.parse().ok()
        }
    }
}

#[test]
fn a_rule_picks_the_form_or_is_refused() {
    let russian = "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && \
                   (n%100<10 || n%100>=20) ? 1 : 2);";
    let rule = Rule::parse(russian).unwrap();
    assert_eq!(
        [0, 1, 2, 5, 11, 21, 22, 112].map(|n| rule.form(n).unwrap()),
        [2, 0, 1, 2, 2, 0, 1, 2]
    );
    let deep = format!("{}0{}", "(".repeat(9999), ")".repeat(9999));
    for bad in ["n", "n%0", "n>", "(0", "0 x", "n?1", "", &deep] {
        assert!(Rule::parse(&format!("nplurals=2; plural={bad};")).is_none(), "{bad}");
    }
}
