//! A link preview or a rich card.

use crate::value::attachment::Attachment;

/// A link preview or a rich card under a [`Message`](crate::Message) or a [`Reply`](crate::Reply).
///
/// ```
/// use selfknow::{Embed, Message};
///
/// let card = Embed::new().with_title("Blue Train").with_field("Length", "10:43");
/// let message = Message::own("Now playing").with_embed(card);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Embed {
    pub(crate) title: String,
    pub(crate) url: String,
    pub(crate) description: String,
    pub(crate) fields: Vec<(String, String)>,
    pub(crate) images: Vec<Attachment>,
    pub(crate) colour: Option<u32>,
}

impl Embed {
    /// An empty embed.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the title.
    #[must_use]
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Sets the address that it links to.
    #[must_use]
    pub fn with_url(self, url: impl Into<String>) -> Self {
        Self { url: url.into(), ..self }
    }

    /// Sets the body.
    #[must_use]
    pub fn with_description(self, description: impl Into<String>) -> Self {
        Self { description: description.into(), ..self }
    }

    /// Adds a named value. An author line or a footer can go here too.
    #[must_use]
    pub fn with_field(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.fields.push((name.into(), value.into()));
        self
    }

    /// Adds a picture or a thumbnail, downloaded or not. Platforms seldom state its size: give 0.
    #[must_use]
    pub fn with_image(mut self, image: Attachment) -> Self {
        // An unknown size must not count as an empty file. The true one is checked once it is here.
        self.images.push(if image.is_downloaded() { image } else { image.with_least_size(1) });
        self
    }

    /// Sets the colour of its edge, as `0xRRGGBB`.
    #[must_use]
    pub fn with_colour(self, colour: u32) -> Self {
        Self { colour: Some(colour & 0xff_ffff), ..self }
    }

    /// The colour of its edge, if it has one.
    pub fn colour(&self) -> Option<u32> {
        self.colour
    }

    /// The title; empty if it has none.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The address that it links to; empty if it has none.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// The body; empty if it has none.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// Each field's name and value.
    pub fn fields(&self) -> &[(String, String)] {
        &self.fields
    }

    /// Its pictures.
    pub fn images(&self) -> &[Attachment] {
        &self.images
    }

    /// All its words, a line or more for each thing that is set.
    pub(crate) fn text(&self) -> String {
        let heading =
            [&self.title, &self.url, &self.description].into_iter().filter(|text| !text.is_empty());
        let fields = self.fields.iter().map(|(name, value)| format!("{name}: {value}"));
        heading.cloned().chain(fields).collect::<Vec<_>>().join("\n")
    }
}
