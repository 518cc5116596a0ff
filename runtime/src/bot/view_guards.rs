//! The way from checked arguments to a handler, for an entry that has guards or middleware.

use super::view::View;
use crate::catalog::bounds::HAS_TIMER;
use crate::dispatch::cooldown::{spend, store_failed};
use crate::dispatch::execute::{meet_conditions, timed_out, within};
use crate::dispatch::middleware::Next;
use crate::dispatch::observe::Watch;
use crate::dispatch::policy::Policy;
use crate::dispatch::refused;
use crate::dispatch::shares::MAX_BYTES_EACH;
use crate::dispatch::waiting::{self, Waiting};
use crate::entry::call::Call;
use crate::entry::{Entry, EntryKind};
use crate::text::byte_size;
use crate::text::language::say;
use crate::value::error::{Error, ErrorKind};
use crate::value::reply::Reply;
use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

/// Past every real limit, and well within what a clock can add.
const MAX_TIME: Duration = Duration::from_secs(u32::MAX as u64);

/// Where a call stands, if its entry needs approval.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Consent {
    ToAsk,
    /// A turn asks, and stores the call together with itself.
    ToAskLater,
    Given,
}

impl View {
    /// The checks that wait for dispatch, the guards and the handler, under one time limit.
    pub(super) async fn run_checked(
        &self,
        entry: &Entry,
        consent: Consent,
        call: Call,
    ) -> Result<Reply, Error> {
        let work = async {
            meet_conditions(entry, &self.context).await?;
            self.run_guarded(entry, consent, ready(Ok(call))).await
        };
        self.in_time(entry, work).await
    }

    /// `ready` finishes the call, as by fetching its files, once its cooldowns have room.
    pub(super) async fn run_guarded(
        &self,
        entry: &Entry,
        consent: Consent,
        ready: impl Future<Output = Result<Call, Error>>,
    ) -> Result<Reply, Error> {
        let policy = self.policy();
        let spent = spend(&*policy.store, entry, self.caller()).await?;
        let unrun = match ready.await {
            Ok(call) if consent != Consent::Given && entry.approval().is_some() => {
                self.ask(call, consent, None).await
            }
            Ok(call) => {
                let layers = entry.layers.iter().filter_map(|at| policy.layers.get(*at));
                let next = Next::new(
                    layers.map(|it| it.middleware.clone()),
                    self.snapshot.blueprint.offload.clone(),
                );
                let spare = entry.may_ask.then(|| call.copy());
                // The call has begun, so a store that fails inside it is no reason to run it again.
                let outcome = next.run(call).await.map_err(Error::not_worth_retrying);
                let wanted =
                    outcome.as_ref().err().and_then(Error::wanted_consent).map(str::to_owned);
                match (outcome, wanted.zip(spare)) {
                    (_, Some((details, call))) => self.ask(call, consent, Some(&details)).await,
                    (Err(error), _)
                        if matches!(error.kind(), ErrorKind::Invalid | ErrorKind::Refused) =>
                    {
                        error
                    }
                    (outcome, _) => return outcome,
                }
            }
            Err(error) => error,
        };
        spent.refund(&*policy.store).await;
        Err(unrun)
    }

    /// Gives up on a model's call or on a file once its time is up. An entry's own limit is for its
    /// handler alone, so its checks and its middleware get the default on top of that.
    #[inline]
    pub(crate) async fn in_time<T>(
        &self,
        entry: &Entry,
        work: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        if entry.kind == EntryKind::Command || !HAS_TIMER {
            return work.await;
        }
        let default = self.snapshot.catalog.bounds.call_time;
        let limit = default.saturating_add(entry.stated_time().unwrap_or_default()).min(MAX_TIME);
        within(limit, work).await.unwrap_or_else(|| Err(timed_out(entry, limit)))
    }

    async fn ask(&self, call: Call, consent: Consent, details: Option<&str>) -> Error {
        if self.is_unattended {
            return refused(
                &call.entry,
                &say!(call.entry.language(), "it needs approval, and nobody can be asked here"),
            );
        }
        let (kind, label) = (call.entry.kind, call.entry.source().label());
        let shown = self.shown(kind, &label).unwrap_or(&call.entry);
        let confirmation =
            match waiting::confirmation(&call, shown, details, self.policy().approval_time) {
                Ok(confirmation) => confirmation,
                Err(error) => return error,
            };
        if consent != Consent::ToAskLater
            && let Err(error) = self.hold(confirmation.token(), confirmation.call.clone()).await
        {
            return error;
        }
        let (language, name) = (call.entry.language(), call.entry.label());
        let message =
            say!(language, "`{name}` has not run, as it needs the person's approval.", name);
        Error::new(ErrorKind::NeedsApproval, message).with_confirmation(confirmation)
    }

    /// Stores a call that waits. This caller's oldest give way to it.
    pub(crate) async fn hold(&self, token: &str, stored: String) -> Result<(), Error> {
        let (policy, key) = (self.policy(), Waiting::key(token, self.caller()));
        let (language, lifetime) = (self.language(), policy.approval_time);
        let Some(ousted) = policy.shares.add(self.caller().id(), &key, stored.len(), lifetime)
        else {
            let limit = byte_size(MAX_BYTES_EACH as u64);
            return Err(Error::invalid(say!(
                language,
                "That is too large to wait for approval; the limit is {limit}.",
                limit
            )));
        };
        for key in ousted {
            // If this fails, it still expires.
            let _ = policy.store.take(&key).await;
        }
        let put = policy.store.put(&key, stored, lifetime).await;
        put.map_err(|cause| store_failed(language, cause))
    }

    /// The place of the entry that has this label in the source.
    pub(super) fn place_of(&self, kind: EntryKind, label: &str) -> Option<usize> {
        let catalog = &self.snapshot.catalog;
        catalog.range(kind).find(|at| catalog.entries[*at].label() == label)
    }

    /// That entry, in the caller's language.
    pub(super) fn shown(&self, kind: EntryKind, label: &str) -> Option<&Entry> {
        Some(&self.spoken().catalog.entries[self.place_of(kind, label)?])
    }

    #[inline]
    pub(crate) fn policy(&self) -> &Policy {
        &self.snapshot.blueprint.policy
    }

    #[inline]
    pub(crate) fn watch(&self, kind: EntryKind, name: &str) -> Watch {
        Watch::new(&self.policy().observers, self.caller(), kind, name)
    }

    #[inline]
    pub(crate) fn admit(&self, at: usize, watch: &mut Watch) -> Result<&Arc<Entry>, Error> {
        watch.found(&self.snapshot.catalog.entries[at]);
        // A person reads what comes of a command, and the model what comes of the rest.
        match self.snapshot.catalog.entries[at].kind {
            EntryKind::Command => self.spoken().admit(at),
            _ => self.scene().admit(at),
        }
    }
}
