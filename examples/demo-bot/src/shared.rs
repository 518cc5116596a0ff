//! What the handlers' state has in common.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// State that handlers change through `&self`.
#[derive(Default)]
pub struct Shared<T>(Mutex<T>);

impl<T> Shared<T> {
    /// A handler's panic must not take the state with it.
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A numbered list, or `empty` if there is nothing to number.
pub fn numbered(items: impl IntoIterator<Item = impl std::fmt::Display>, empty: &str) -> String {
    let lines: Vec<_> = (1..).zip(items).map(|(place, item)| format!("{place}. {item}")).collect();
    if lines.is_empty() { empty.to_owned() } else { lines.join("\n") }
}

/// Removes the item that [`numbered`] gave this number.
pub fn take<T>(items: &mut Vec<T>, number: usize) -> Option<T> {
    let at = number.checked_sub(1).filter(|at| *at < items.len())?;
    Some(items.remove(at))
}

/// A reply in the caller's language, from `po/replies.*.po`. It is written as for `format!`.
macro_rules! say {
    ($view:expr, $text:literal $(, $name:ident)*) => {
        $view.translate($text, &[$((stringify!($name), &$name)),*])
    };
}
pub(crate) use say;

#[cfg(test)]
pub fn any_view() -> selfknow::View {
    selfknow::Bot::builder().build().unwrap().view(&selfknow::Caller::in_dm("1"))
}
