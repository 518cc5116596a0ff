//! The way from checked arguments to a handler, for an entry that has guards or middleware.

use super::view::View;
use crate::dispatch::cooldown::{spend, store_failed};
use crate::dispatch::middleware::Next;
use crate::dispatch::observe::Watch;
use crate::dispatch::policy::Policy;
use crate::dispatch::waiting::{self, Waiting};
use crate::entry::call::Call;
use crate::entry::{Entry, EntryKind};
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
        let confirmation = waiting::confirmation(&call, self.policy().approval_time);
        if consent == Consent::ToAsk
            && let Err(error) = self.hold(&confirmation, confirmation.call.clone()).await
        {
            return error;
        }
        let message =
            format!("`{}` has not run, as it needs the person's approval.", call.entry.label());
        Error::new(ErrorKind::NeedsApproval, message).with_confirmation(confirmation)
    }

    pub(crate) async fn hold(
        &self,
        confirmation: &Confirmation,
        stored: String,
    ) -> Result<(), Error> {
        let (policy, key) = (self.policy(), Waiting::key(confirmation.token(), self.caller()));
        policy.store.put(&key, stored, policy.approval_time).await.map_err(store_failed)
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
        self.scene().admit(at)
    }
}
