//! How one entry stands for one caller.

use super::switch::Switch;
use crate::entry::restriction::Restriction;

/// How an entry stands for one caller: whether it runs, and whether it is spoken of.
///
/// ```
/// use selfknow::{Bot, Caller, Entry, Restriction};
///
/// let stop = Entry::command("stop", "Shut the bot down.").with_restriction(Restriction::owner_only());
/// let view = Bot::builder().entry(stop.clone()).build()?.view(&Caller::in_dm("ada"));
/// let status = view.status(&stop).unwrap();
/// assert!(status.is_described() && !status.is_available());
/// assert_eq!(status.refusal(), Some("the bot's owner only"));
/// # Ok::<(), selfknow::Problems>(())
/// ```
#[derive(Clone, Debug)]
pub struct Status {
    /// Being hidden changes only what is said, never what runs.
    pub(super) hidden: bool,
    pub(super) barrier: Option<Barrier>,
}

/// What keeps an entry from running. The first that applies wins.
#[derive(Clone, Debug)]
pub(super) enum Barrier {
    Off {
        /// The switch that gives a reason, if there is one that may be told.
        explaining: Option<Switch>,
        reason: String,
    },
    Unmet {
        restrictions: Vec<Restriction>,
        reason: String,
    },
    OtherAgent,
}

impl Status {
    /// Whether it is listed and runs.
    pub fn is_available(&self) -> bool {
        !self.hidden && self.barrier.is_none()
    }

    /// Why dispatch refuses it; `None` if it runs, as far as that is known before a call. It is
    /// in the view's language.
    pub fn refusal(&self) -> Option<&str> {
        Some(match self.barrier.as_ref()? {
            Barrier::Off { reason, .. } | Barrier::Unmet { reason, .. } => reason,
            Barrier::OtherAgent => "another agent does this",
        })
    }

    /// Whether the guide and the About block speak of it. They never do of what is hidden, or
    /// switched off with no reason.
    pub fn is_described(&self) -> bool {
        !self.hidden && !matches!(self.barrier, Some(Barrier::Off { explaining: None, .. }))
    }

    /// Whether a switch or a setting has turned it off.
    pub(crate) fn is_off(&self) -> bool {
        matches!(self.barrier, Some(Barrier::Off { .. }))
    }

    /// Whether it is refused only as it is meant for another agent.
    pub(crate) fn is_for_another_agent(&self) -> bool {
        matches!(self.barrier, Some(Barrier::OtherAgent))
    }

    /// The restrictions that this caller fails; none if it is switched off.
    #[cfg_attr(not(any(feature = "poise06", feature = "poise07")), expect(dead_code))]
    pub(crate) fn unmet(&self) -> &[Restriction] {
        match &self.barrier {
            Some(Barrier::Unmet { restrictions, .. }) => restrictions,
            _ => &[],
        }
    }

    /// What people are told keeps them from it. Agents are the model's concern alone.
    pub(crate) fn unavailable(&self) -> Option<&str> {
        self.refusal().filter(|_| self.is_described() && !self.is_for_another_agent())
    }

    pub(crate) fn explaining_switch(&self) -> Option<&Switch> {
        match &self.barrier {
            Some(Barrier::Off { explaining, .. }) => explaining.as_ref(),
            _ => None,
        }
    }
}
