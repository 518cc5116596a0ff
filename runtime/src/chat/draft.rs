//! Shows an answer in its room while it is written, and then puts the reply in its place.

use super::timing::{Millis, now, sleep};
use super::visit::Visit;
use crate::catalog::bounds::HAS_TIMER;
use crate::dispatch::execute::bounded;
use crate::dispatch::lock;
use crate::dispatch::observe::log_cause;
use crate::model::turn::Turn;
use crate::platform::outgoing::MAX_PAGES;
use crate::render::pages::pages;
use crate::text::markdown::FENCE;
use crate::value::error::Error;
use crate::value::reply::Reply;
use crate::value::traits::Edits;
use std::future::poll_fn;
use std::pin::pin;
use std::sync::{Arc, Mutex};
use std::task::Poll;
use std::time::Duration;

/// The reply waits no longer than this for the room's pace. One edit out of step passes any limit.
const LAST_GAP: Duration = Duration::from_secs(1);

/// What the turn has last written, and the room has yet to show.
#[derive(Clone, Default)]
pub(super) struct Latest(Arc<Mutex<Written>>);

#[derive(Default)]
struct Written {
    text: String,
    is_new: bool,
    is_over: bool,
    is_shown: bool,
}

impl Latest {
    pub(super) fn follow(&self, turn: Turn) -> Turn {
        let latest = self.clone();
        turn.on_change(move |draft, unchanged| {
            let mut written = lock(&latest.0);
            written.text.truncate(unchanged);
            written.text += &draft[unchanged..];
            written.is_new = true;
        })
    }

    pub(super) fn is_shown(&self) -> bool {
        lock(&self.0).is_shown
    }

    /// It needs no waker: the turn runs in the same task, and is polled first.
    async fn until(&self, is_met: impl Fn(&Written) -> bool) {
        poll_fn(|_| if is_met(&lock(&self.0)) { Poll::Ready(()) } else { Poll::Pending }).await;
    }
}

/// The messages that hold the draft.
pub(super) struct Draft<'a> {
    visit: &'a Visit<'a>,
    /// The text of each page, with its IDs.
    pages: Vec<(String, Vec<String>)>,
    /// When the reply may be sent.
    not_before: Millis,
}

impl<'a> Draft<'a> {
    pub(super) fn new(visit: &'a Visit<'a>) -> Self {
        Self { visit, pages: Vec::new(), not_before: 0 }
    }

    /// Does the work, and meanwhile shows what it writes. An edit that has begun is seen to its end,
    /// or it could land on top of the reply.
    pub(super) async fn during<T>(&mut self, latest: &Latest, work: impl Future<Output = T>) -> T {
        let Some(edits) = self.visit.traits().edits.filter(|_| HAS_TIMER) else {
            return work.await;
        };
        let (mut work, mut showing) = (pin!(work), Box::pin(self.keep_up(latest, edits)));
        let (mut output, mut has_stopped) = (None, false);
        poll_fn(|context| {
            if output.is_none()
                && let Poll::Ready(done) = work.as_mut().poll(context)
            {
                output = Some(done);
                lock(&latest.0).is_over = true;
            }
            has_stopped = has_stopped || showing.as_mut().poll(context).is_ready();
            output.take_if(|_| has_stopped).map_or(Poll::Pending, Poll::Ready)
        })
        .await
    }

    async fn keep_up(&mut self, latest: &Latest, Edits { gap, characters }: Edits) {
        loop {
            latest.until(|it| it.is_new || it.is_over).await;
            let text = match &mut *lock(&latest.0) {
                written if written.is_over => return,
                written => {
                    written.is_new = false;
                    let most = characters.saturating_mul(MAX_PAGES * char::MAX.len_utf8());
                    written.text[..written.text.floor_char_boundary(most)].to_owned()
                }
            };
            let (wait, last_wait) = match self.show_one_change(&text, characters).await {
                Ok(false) => continue,
                Ok(true) => (gap, gap.min(LAST_GAP)),
                Err(error) => match error.retry_after() {
                    Some(wait) => (wait.max(gap), wait),
                    None => return log_cause("A draft could not be shown.", &error),
                },
            };
            self.not_before = now().saturating_add(last_wait.as_millis() as Millis);
            {
                let mut written = lock(&latest.0);
                (written.is_new, written.is_shown) = (true, !self.pages.is_empty());
            }
            bounded(wait, latest.until(|it| it.is_over)).await;
        }
    }

    /// Says whether there was one.
    async fn show_one_change(&mut self, text: &str, characters: usize) -> Result<bool, Error> {
        let mut text = self.visit.room.respell(text);
        if text.matches(FENCE).count() % 2 == 1 {
            text.extend(["\n", FENCE]);
        }
        let mut wanted = pages(&text, characters);
        wanted.truncate(MAX_PAGES);
        let differs = |at: &usize| wanted.get(*at) != self.pages.get(*at).map(|(page, _)| page);
        let Some(at) = (0..MAX_PAGES).find(differs) else { return Ok(false) };
        // The pages past the end go all at once.
        let page = wanted.into_iter().nth(at);
        let replaced = at..self.pages.len().min(if page.is_some() { at + 1 } else { MAX_PAGES });
        let posted = ids(&self.pages[replaced.clone()]);
        let reply = page.as_ref().map(Reply::new).unwrap_or_default();
        let posted = self.visit.in_sending_time(self.visit.room.edit(&posted, &reply)).await?;
        self.pages.splice(replaced, page.map(|page| (page, posted)));
        Ok(true)
    }

    /// Gives the IDs of what then stands in the room.
    pub(super) async fn finish(self, reply: &Reply) -> Result<Vec<String>, Error> {
        let (visit, posted) = (self.visit, ids(&self.pages));
        if matches!(&self.pages[..], [(page, _)] if is_only(reply, page)) {
            return Ok(posted);
        } else if let wait @ 1.. = self.not_before.saturating_sub(now()) {
            sleep(Duration::from_millis(wait).min(visit.sending_time())).await;
        }
        if self.pages.is_empty() {
            return visit.deliver(reply).await;
        } else if !visit.is_private(reply) {
            match visit.patiently(|| visit.room.edit(&posted, reply)).await {
                Ok(posted) => return Ok(posted),
                Err(cause) => {
                    log_cause("A draft could not be edited, so the reply is sent anew.", &cause)
                }
            }
        }
        let (sent, nothing) = (visit.deliver(reply).await?, Reply::default());
        if let Err(cause) = visit.patiently(|| visit.room.edit(&posted, &nothing)).await {
            log_cause("A draft could not be removed.", &cause);
        }
        Ok(sent)
    }
}

fn ids(pages: &[(String, Vec<String>)]) -> Vec<String> {
    pages.iter().flat_map(|(_, ids)| ids).cloned().collect()
}

fn is_only(reply: &Reply, text: &str) -> bool {
    let has_more = reply.receipt().is_some() || reply.is_ephemeral() || !reply.files().is_empty();
    !has_more && reply.buttons().is_empty() && reply.to_string() == text
}
