//! Holding a bot's tools to the providers that its host names.

use super::Provider;
use crate::access::Scene;
use crate::bot::builder::Builder;
use crate::bot::extension::Extension;
use crate::catalog::agents::shares;
use crate::entry::EntryKind;
use crate::value::problem::Problem;

impl Builder {
    /// Says which providers [`check`](crate::Bot::check) holds the bot to. Each agent's tools must
    /// then pass their [`tools`](Provider::tools). Until this is called, only OpenAI's limit on the
    /// number of tools is checked; an empty list means none.
    ///
    /// ```
    /// use selfknow::{Bot, Entry, Provider};
    ///
    /// let tools = (0..200).map(|n| Entry::tool(format!("report_{n}"), "Fetch a report."));
    /// Bot::builder().entries(tools).providers([Provider::Gemini]).build()?.check()?;
    /// # Ok::<(), selfknow::Problems>(())
    /// ```
    pub fn providers(mut self, providers: impl IntoIterator<Item = Provider>) -> Self {
        let mut named: Named = self.blueprint.extension().cloned().unwrap_or_default();
        named.0.extend(providers);
        self.blueprint.plug(named);
        self.blueprint.standards.names_providers = true;
        self
    }
}

#[derive(Clone, Default)]
struct Named(Vec<Provider>);

impl Extension for Named {
    fn review(&self, scene: &Scene) -> Vec<Problem> {
        let shares = shares(&scene.available(EntryKind::Tool).cloned().collect::<Vec<_>>());
        let verdicts =
            self.0.iter().flat_map(|provider| shares.iter().map(|tools| provider.tools(tools)));
        verdicts.filter_map(Result::err).flatten().collect()
    }
}
