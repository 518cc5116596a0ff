//! The person's answer to a call that waits.

use super::view::View;
use super::view_dispatch::traced;
use super::view_guards::Consent;
use crate::dispatch::bind::bind;
use crate::dispatch::cooldown::store_failed;
use crate::dispatch::waiting::{Waiting, damaged};
use crate::entry::{Entry, EntryKind};
use crate::text::language::say;
use crate::value::confirmation::{APPROVE, Approved, is_token};
use crate::value::error::Error;
use crate::value::reply::Reply;

impl View {
    /// Runs a call that [waits](Error::confirmation). Access and cooldowns are checked again.
    ///
    /// It is refused if the token has expired, has been used, or is for another caller or place.
    /// The Approve button does the same; to have a paused turn go on too, use
    /// [`Turn::approve`](crate::Turn::approve).
    ///
    /// ```
    /// use selfknow::{Bot, Caller};
    ///
    /// /// Delete recent messages.
    /// #[selfknow::tool(confirm)]
    /// fn purge() -> &'static str { "Gone." }
    ///
    /// # pollster::block_on(async {
    /// let view = Bot::builder().include(selfknow::module!()).build()?.view(&Caller::in_dm("ada"));
    /// let waiting = view.call("purge", "{}").await.unwrap_err();
    /// let token = waiting.confirmation().unwrap().token();
    /// assert_eq!(view.approve(token).await?.text(), "Gone.");
    /// assert!(view.approve(token).await.is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// # }).unwrap();
    /// ```
    pub async fn approve(&self, token: &str) -> Result<Reply, Error> {
        self.run_approved(self.claim(token).await?).await
    }

    /// Drops a call that waits, and gives the words that say so. It is refused as
    /// [`approve`](Self::approve) is.
    pub async fn decline(&self, token: &str) -> Result<Reply, Error> {
        Ok(self.drop_call(&self.claim(token).await?))
    }

    /// The token, and whether it is a yes, if `line` is that of an Approve or a Decline button.
    pub(crate) fn verdict<'a>(&self, line: &'a str) -> Option<(&'a str, bool)> {
        let (entry, token) = self.scene().find_command(line).ok()?;
        Some((token.trim(), entry.approves?))
    }

    pub(crate) fn drop_call(&self, waiting: &Waiting) -> Reply {
        self.report_declined(waiting);
        let name =
            self.shown(waiting.kind(), &waiting.label).map_or(waiting.label.clone(), Entry::label);
        Reply::new(say!(self.language(), "`{name}` was not run.", name))
    }

    /// Uses the token up.
    pub(crate) async fn claim(&self, token: &str) -> Result<Waiting, Error> {
        let (policy, key) = (self.policy(), Waiting::key(token, self.caller()));
        let stored = if is_token(token) { policy.store.take(&key).await } else { Ok(None) };
        let language = self.language();
        let waiting = match stored {
            Ok(Some(stored)) => {
                policy.shares.remove(self.caller().id(), &key);
                let mut waiting = Waiting::read(&stored).ok_or_else(|| damaged(language));
                if let Ok(waiting) = &mut waiting {
                    waiting.claim = (token.to_owned(), stored);
                }
                waiting
            }
            Ok(None) => Err(Error::refused(say!(
                language,
                "That question has expired, has been answered, or was put to someone else."
            ))),
            Err(cause) => Err(store_failed(language, cause)),
        };
        waiting.inspect_err(|error| {
            self.watch(EntryKind::Command, &format!("/{APPROVE}")).report(&Err(error.clone()));
        })
    }

    /// If the store fails before the call has run, its token works once more.
    pub(crate) async fn run_approved(&self, mut waiting: Waiting) -> Result<Reply, Error> {
        let (token, stored) = std::mem::take(&mut waiting.claim);
        let details = waiting.details.take();
        let view = waiting.agent.iter().fold(self.clone(), View::with_agent);
        let mut watch = view.watch(waiting.kind(), &waiting.label);
        let outcome = traced("approve", async {
            let damaged = || damaged(view.language());
            let at = view.place_of(waiting.kind(), &waiting.label);
            let entry = view.admit(at.ok_or_else(damaged)?, &mut watch)?;
            let (shown, mut arguments) =
                (waiting.arguments.clone(), waiting.into_arguments(entry).ok_or_else(damaged)?);
            bind(entry, &mut arguments).map_err(|_| damaged())?;
            let call =
                Some(view.prepare(entry, arguments)).filter(|call| call.arguments() == shown);
            let mut call = call.ok_or_else(damaged)?;
            if let Some(details) = details {
                call.lent.insert(Approved(details));
            }
            watch.bound(&call);
            Box::pin(view.run_checked(entry, Consent::Given, call)).await
        });
        let outcome = outcome.await;
        watch.report(&outcome);
        if outcome.as_ref().is_err_and(Error::is_worth_retrying) {
            // The caller is already being told that the store has failed.
            let _ = self.hold(&token, stored).await;
        }
        outcome
    }

    /// Gives the error that the observers have been told of.
    pub(crate) fn report_declined(&self, waiting: &Waiting) -> Error {
        let mut watch = self.watch(waiting.kind(), &waiting.label);
        if let Some(at) = self.place_of(waiting.kind(), &waiting.label) {
            watch.found(&self.snapshot.catalog.entries[at]);
        }
        let error = Error::refused(format_args!(
            "The person declined `{}`, so it was not run.",
            waiting.label
        ));
        watch.report(&Err(error.clone()));
        error
    }
}
