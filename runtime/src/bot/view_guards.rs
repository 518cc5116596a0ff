//! The way from checked arguments to a handler, for an entry that has guards or middleware.

use super::view::View;
use crate::dispatch::cooldown::{spend, store_failed};
use crate::dispatch::middleware::Next;
use crate::dispatch::observe::Watch;
use crate::dispatch::policy::Policy;
use crate::dispatch::waiting::{self, Waiting};
use crate::entry::call::Call;
use crate::entry::{Entry, EntryKind};
use crate::text::language::say;
use crate::value::confirmation::Confirmation;
use crate::value::error::{Error, ErrorKind};
use crate::value::reply::Reply;
use std::sync::Arc;

/// Where a call stands, if its entry needs approval.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Consent {
    ToAsk,
    /// A turn asks, and stores the call together with itself.
    ToAskLater,
    Given,
}

impl View {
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
                self.ask(call, consent).await
            }
            Ok(call) => {
                let layers = entry.layers.iter().filter_map(|at| policy.layers.get(*at));
                let next = Next::new(
                    layers.map(|it| it.middleware.clone()),
                    self.snapshot.blueprint.offload.clone(),
                );
                match next.run(call).await {
                    Err(error)
                        if matches!(error.kind(), ErrorKind::Invalid | ErrorKind::Refused) =>
                    {
                        error
                    }
                    outcome => return outcome,
                }
            }
            Err(error) => error,
        };
        spent.refund(&*policy.store).await;
        Err(unrun)
    }

    async fn ask(&self, call: Call, consent: Consent) -> Error {
        let (kind, label) = (call.entry.kind, call.entry.source().label());
        let shown = self.shown(kind, &label).unwrap_or(&call.entry);
        let confirmation = waiting::confirmation(&call, shown, self.policy().approval_time);
        if consent == Consent::ToAsk
            && let Err(error) = self.hold(&confirmation, confirmation.call.clone()).await
        {
            return error;
        }
        let (language, name) = (call.entry.language(), call.entry.label());
        let message =
            say!(language, "`{name}` has not run, as it needs the person's approval.", name);
        Error::new(ErrorKind::NeedsApproval, message).with_confirmation(confirmation)
    }

    pub(crate) async fn hold(
        &self,
        confirmation: &Confirmation,
        stored: String,
    ) -> Result<(), Error> {
        let (policy, key) = (self.policy(), Waiting::key(confirmation.token(), self.caller()));
        let put = policy.store.put(&key, stored, policy.approval_time).await;
        put.map_err(|cause| store_failed(self.language(), cause))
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
    pub(super) fn policy(&self) -> &Policy {
        &self.snapshot.blueprint.policy
    }

    #[inline]
    pub(crate) fn watch(&self, kind: EntryKind, name: &str) -> Watch {
        Watch::new(&self.policy().observers, kind, name)
    }

    #[inline]
    pub(crate) fn report(&self, watch: &Watch, outcome: &Result<Reply, Error>) {
        watch.report(&self.policy().observers, self.caller(), outcome);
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
