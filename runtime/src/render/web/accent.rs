//! The author's colour, and the shades of it that can be read in each theme.

use std::fmt;

/// What WCAG asks of text at level AA.
const MIN_CONTRAST: f64 = 4.5;

const BLACK: Accent = Accent([0; 3]);
const WHITE: Accent = Accent([255; 3]);

/// No background in `page.css`, however it is tinted, is darker than this in the light theme.
const DARKEST_LIGHT: Accent = Accent([0xdc; 3]);
/// Nor lighter than this in the dark one.
const LIGHTEST_DARK: Accent = Accent([0x38; 3]);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Accent([u8; 3]);

impl Default for Accent {
    fn default() -> Self {
        Self([0x58, 0x65, 0xf2])
    }
}

impl Accent {
    /// Three or six hexadecimal digits. The `#` may be left out, as a shell takes it for a comment.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#').unwrap_or(text).chars();
        let digits: Vec<u8> =
            digits.map(|c| u8::try_from(c.to_digit(16)?).ok()).collect::<Option<_>>()?;
        match digits[..] {
            [r, g, b] => Some(Self([r, g, b].map(|digit| digit * 17))),
            [r, r2, g, g2, b, b2] => Some(Self([r * 16 + r2, g * 16 + g2, b * 16 + b2])),
            _ => None,
        }
    }

    /// The custom properties that `page.css` uses.
    pub(super) fn properties(self) -> String {
        format!(
            ":root {{ --accent: {self}; --on-accent: {}; --ink-light: {}; --ink-dark: {}; }}",
            if self.contrast(WHITE) >= MIN_CONTRAST { WHITE } else { BLACK },
            self.readable(DARKEST_LIGHT, BLACK),
            self.readable(LIGHTEST_DARK, WHITE),
        )
    }

    /// With no icon, a browser would ask the server for one.
    pub(super) fn icon(self) -> String {
        format!(
            "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 4 4'%3E\
             %3Crect width='4' height='4' rx='1' fill='{}'/%3E%3C/svg%3E",
            self.to_string().replace('#', "%23")
        )
    }

    /// The first shade on the way to `end` that stands out from `background`.
    fn readable(self, background: Self, end: Self) -> Self {
        let shade = |percent: u16| {
            let mixed = |at: usize| {
                (u16::from(self.0[at]) * (100 - percent) + u16::from(end.0[at]) * percent) / 100
            };
            Self([0, 1, 2].map(|at| u8::try_from(mixed(at)).unwrap_or(u8::MAX)))
        };
        (0..100).map(shade).find(|it| it.contrast(background) >= MIN_CONTRAST).unwrap_or(end)
    }

    fn contrast(self, other: Self) -> f64 {
        let [one, other] = [self, other].map(|it| it.luminance() + 0.05);
        one.max(other) / one.min(other)
    }

    fn luminance(self) -> f64 {
        let [red, green, blue] = self.0.map(|channel| match f64::from(channel) / 255.0 {
            share if share <= 0.04045 => share / 12.92,
            share => ((share + 0.055) / 1.055).powf(2.4),
        });
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }
}

impl fmt::Display for Accent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

#[test]
fn every_accent_can_be_read_in_both_themes() {
    assert!((BLACK.contrast(WHITE) - 21.0).abs() < 1e-9);
    for short in 0..0x1000 {
        let accent = Accent::parse(&format!("{short:03x}")).unwrap();
        let properties = accent.properties();
        let shades = properties.split('#').skip(2).map(|it| Accent::parse(&it[..6]).unwrap());
        let contrasts = shades.zip([accent, DARKEST_LIGHT, LIGHTEST_DARK]);
        let readable = contrasts.filter(|(text, behind)| text.contrast(*behind) >= MIN_CONTRAST);
        assert_eq!(readable.count(), 3, "{properties}");
    }
}
