//! A reply's embeds and buttons, and how they become text.

use crate::value::button::Button;
use crate::value::confirmation::Confirmation;
use crate::value::embed::Embed;
use crate::value::reply::{Part, Reply};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Rich {
    embeds: Vec<Embed>,
    buttons: Vec<Button>,
}

impl Reply {
    /// Adds a card. It becomes text where the platform has none, or where it is over a limit.
    #[must_use]
    pub fn with_embed(mut self, embed: Embed) -> Self {
        self.rich.get_or_insert_default().embeds.push(embed);
        self
    }

    /// Adds a button, unless the reply has that very one. It becomes text as an embed does.
    #[must_use]
    pub fn with_button(mut self, button: Button) -> Self {
        if !self.buttons().contains(&button) {
            self.rich.get_or_insert_default().buttons.push(button);
        }
        self
    }

    /// Its cards.
    pub fn embeds(&self) -> &[Embed] {
        self.rich.as_ref().map_or(&[], |rich| &rich.embeds)
    }

    /// Its buttons.
    pub fn buttons(&self) -> &[Button] {
        self.rich.as_ref().map_or(&[], |rich| &rich.buttons)
    }

    /// The same reply with its embeds and buttons written out as parts, for a place that has
    /// neither. Models and [`for_chat`](Self::for_chat) get this.
    ///
    /// ```
    /// use selfknow::{Embed, Reply};
    ///
    /// let card = Embed::new().with_title("Naima").with_field("Length", "4:21");
    /// assert_eq!(Reply::default().with_embed(card).to_plain().text(), "Naima\nLength: 4:21");
    /// ```
    #[must_use]
    pub fn to_plain(&self) -> Self {
        self.leaving(|_| false, |_| false)
    }

    /// The same, less the embeds and buttons that a platform takes. Each is offered once, in order.
    pub(crate) fn leaving(
        &self,
        mut takes_embed: impl FnMut(&Embed) -> bool,
        mut takes_button: impl FnMut(&Button) -> bool,
    ) -> Self {
        let mut reply = self.clone();
        let Some(rich) = reply.rich.take() else { return reply };
        for embed in rich.embeds.into_iter().filter(|embed| !takes_embed(embed)) {
            let text = Some(embed.text()).filter(|text| !text.is_empty()).map(Part::Text);
            reply = text
                .into_iter()
                .chain(embed.images.into_iter().map(Part::File))
                .fold(reply, Self::with_part);
        }
        let left = rich.buttons.iter().filter(|button| !takes_button(button));
        left.map(|button| Part::text(button.to_string())).fold(reply, Self::with_part)
    }

    /// Takes off the buttons that answer a [confirmation](crate::Confirmation), and gives them. They
    /// work only where the call was made, so an adapter that sends a private reply elsewhere
    /// leaves them behind.
    pub fn take_answer_buttons(&mut self) -> Vec<Button> {
        let answers = |button: &mut Button| button.command().is_some_and(Confirmation::is_answer);
        self.rich.iter_mut().flat_map(|rich| rich.buttons.extract_if(.., answers)).collect()
    }

    /// Adds all of another reply that is for the person alone: files, embeds, buttons and privacy.
    pub(crate) fn with_gifts_of(self, other: &Self) -> Self {
        let reply = other.files().iter().cloned().fold(self, Self::with_file);
        let reply = other.embeds().iter().cloned().fold(reply, Self::with_embed);
        let reply = other.buttons().iter().cloned().fold(reply, Self::with_button);
        if other.is_ephemeral() { reply.ephemeral() } else { reply }
    }
}
