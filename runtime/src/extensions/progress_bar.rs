//! Draws the progress of long work.

use crate::value::progress::Progress;
use indicatif::{ProgressBar, ProgressStyle};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

const WITH_TOTAL: &str = "{spinner} {msg} {wide_bar} {percent:>3}% {elapsed}";
const WITHOUT_TOTAL: &str = "{spinner} {msg} {elapsed}";

/// The spinner turns between reports too, as one step may take seconds.
const TICK: Duration = Duration::from_millis(120);

impl Progress {
    /// Draws a bar on standard error if that is a terminal, and writes nothing otherwise. The bar
    /// is erased when all the steps are done, or when this and its clones are dropped.
    ///
    /// ```
    /// let bot = selfknow::Bot::builder().build()?;
    /// pollster::block_on(bot.warm_up_with(&selfknow::Progress::on_terminal()))?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn on_terminal() -> Self {
        let shown = Mutex::new(None);
        Self::new(move |done, total, message| {
            let mut shown = shown.lock().unwrap_or_else(PoisonError::into_inner);
            if total.is_some_and(|total| done >= total) {
                shown.take().iter().for_each(ProgressBar::finish_and_clear);
                return;
            }
            let bar: &ProgressBar = shown.get_or_insert_with(new_bar);
            if let Some(total) = total.filter(|total| bar.length() != Some(*total)) {
                bar.set_length(total);
                bar.set_style(style(WITH_TOTAL));
            }
            bar.set_position(done);
            bar.set_message(message.to_owned());
        })
    }
}

fn new_bar() -> ProgressBar {
    let bar = ProgressBar::no_length().with_style(style(WITHOUT_TOTAL));
    if !bar.is_hidden() {
        bar.enable_steady_tick(TICK);
    }
    bar
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner())
}
