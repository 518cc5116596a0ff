//! The marks of a slide's lists.

use super::counting::written;
use super::marks::item;
use super::numbering::LEVELS;
use super::symbols::{self, Font};
use super::xml::Element;
use crate::text::clipped;

/// PowerPoint's names for the ways of counting begin with these, and Word has them under these.
const FORMATS: [(&str, &str); 15] = [
    ("alphaLc", "lowerLetter"),
    ("alphaUc", "upperLetter"),
    ("romanLc", "lowerRoman"),
    ("romanUc", "upperRoman"),
    ("arabic1", "arabicAlpha"),
    ("arabic2", "arabicAbjad"),
    ("arabicDb", "decimalFullWidth"),
    ("arabic", "decimal"),
    ("circleNum", "decimalEnclosedCircle"),
    ("ea1JpnKor", "ideographDigital"),
    ("ea1", "chineseCounting"),
    ("hebrew2", "hebrew2"),
    ("thaiAlpha", "thaiLetters"),
    ("thaiNum", "thaiNumbers"),
    ("hindiNum", "hindiNumbers"),
];

#[derive(Clone, PartialEq)]
enum Bullet {
    Sign(String),
    /// The way of counting, and the first number.
    Number(String, u32),
}

/// What a list style says for each level, if anything.
#[derive(Clone, Default)]
pub(super) struct Levels([Option<Bullet>; LEVELS]);

/// The lists of one shape.
#[derive(Default)]
pub(super) struct Bullets {
    pub(super) usual: Levels,
    counts: [Option<(Bullet, u32)>; LEVELS],
}

impl Levels {
    /// With what this style says too.
    pub(super) fn with(mut self, style: Option<&Element>) -> Self {
        for (level, number) in self.0.iter_mut().zip(1..) {
            *level = style
                .and_then(|it| Bullet::of(it.at(&[&format!("lvl{number}pPr")])?))
                .or(level.take());
        }
        self
    }
}

impl Bullet {
    fn of(properties: &Element) -> Option<Self> {
        let font = properties.at(&["buFont"]).and_then(|it| Font::named(it.attribute("typeface")?));
        properties.children.iter().find_map(|it| {
            let text = |name| clipped(it.attribute(name).unwrap_or_default(), 30);
            Some(match it.name.as_str() {
                "buNone" => Self::Sign(String::new()),
                "buBlip" => Self::Sign("-".into()),
                "buChar" => Self::Sign(symbols::bullet(&symbols::read(&text("char"), font, None))),
                "buAutoNum" => Self::Number(text("type"), it.number("startAt").unwrap_or(1)),
                _ => return None,
            })
        })
    }
}

impl Bullets {
    pub(super) fn of(usual: Levels) -> Self {
        Self { usual, ..Self::default() }
    }

    /// What stands before the paragraph with these properties. Each call counts an item.
    pub(super) fn label(&mut self, properties: Option<&Element>) -> String {
        let depth = properties
            .and_then(|it| it.number("lvl"))
            .map_or(0, |it| (it as usize).min(LEVELS - 1));
        let bullet = properties.and_then(Bullet::of).or_else(|| self.usual.0[depth].clone());
        let before = self.counts[depth].take().filter(|(own, _)| Some(own) == bullet.as_ref());
        self.counts[depth..].fill(None);
        let mark = match &bullet {
            Some(bullet @ Bullet::Number(way, start)) => {
                let count = before.map_or(*start, |(_, count)| count.saturating_add(1));
                self.counts[depth] = Some((bullet.clone(), count));
                numbered(way, count)
            }
            Some(Bullet::Sign(sign)) => sign.clone(),
            None => String::new(),
        };
        if mark.is_empty() { "  ".repeat(depth) } else { item(depth, &mark) }
    }
}

fn numbered(way: &str, count: u32) -> String {
    let format =
        FORMATS.iter().find(|(start, _)| way.starts_with(start)).map_or(way, |(_, format)| format);
    let endings =
        [("ParenBoth", "(", ")"), ("ParenR", "", ")"), ("Period", "", "."), ("Minus", "", "-")];
    let (_, before, after) =
        endings.into_iter().find(|(ending, ..)| way.ends_with(ending)).unwrap_or_default();
    format!("{before}{}{after}", written(count, format))
}
