//! The protocol's requests, each answered from its own view.

use super::server::Server;
#[cfg(feature = "skills")]
use super::skills;
use super::{call, internal, resources, typed};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ClientCapabilities, DiscoverResult, Extensions,
    InitializeRequestParams, InitializeResult, ListResourcesResult, ListToolsResult,
    PaginatedRequestParams, ReadResourceRequestParams, ReadResourceResponse, ServerCapabilities,
    ServerConfig, SubscriptionFilter, Tool,
};
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use selfknow::{Budget, Entry, View, mcp};

/// Claude Code silently cuts longer instructions.
const MAX_INSTRUCTIONS: usize = 2048;

type Request = RequestContext<RoleServer>;

impl Server {
    fn view_of(&self, request: &Request) -> Result<View, ErrorData> {
        let view = self.view(&request.extensions, can_ask(request.client_capabilities()));
        view.ok_or_else(|| {
            ErrorData::invalid_request("This request has no valid credentials.", None)
        })
    }

    /// Every list is whole, so no cursor is one of ours.
    fn view_for_list(
        &self,
        page: Option<PaginatedRequestParams>,
        request: &Request,
    ) -> Result<View, ErrorData> {
        let view = self.view_of(request)?;
        match page.and_then(|page| page.cursor) {
            Some(_) => Err(ErrorData::invalid_params("That cursor is not this server's.", None)),
            None => Ok(view),
        }
    }

    fn capabilities(&self) -> ServerCapabilities {
        let tools = ServerCapabilities::builder().enable_tools();
        let all =
            tools.enable_tool_list_changed().enable_resources().enable_resources_list_changed();
        #[cfg(feature = "skills")]
        if self.bot.skills().iter().next().is_some() {
            return all.enable_skills().build();
        }
        all.build()
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let mut info =
            ServerConfig::new(self.capabilities()).with_server_info(self.identity.clone());
        info.instructions = self.view(&Extensions::new(), false).as_ref().map(instructions);
        info
    }

    async fn initialize(
        &self,
        params: InitializeRequestParams,
        request: Request,
    ) -> Result<InitializeResult, ErrorData> {
        request.peer.set_peer_info(params.clone());
        let view = self.view_of(&request)?;
        Ok(self.negotiate_initialize(&params)?.with_instructions(instructions(&view)))
    }

    async fn discover(&self, request: Request) -> Result<DiscoverResult, ErrorData> {
        let info = self.get_info().with_instructions(instructions(&self.view_of(&request)?));
        Ok(DiscoverResult::from_server_info(self.supported_protocol_versions().into_owned(), info))
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        tool(self.view(&Extensions::new(), true)?.find_tool(name).ok()?).ok()
    }

    async fn list_tools(
        &self,
        page: Option<PaginatedRequestParams>,
        request: Request,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools(&self.view_for_list(page, &request)?)?))
    }

    async fn call_tool(
        &self,
        params: CallToolRequestParams,
        request: Request,
    ) -> Result<CallToolResponse, ErrorData> {
        let answer = call::answer(self.view_of(&request)?, params, &request);
        let answer = request.ct.run_until_cancelled(answer).await;
        answer.unwrap_or_else(|| Err(internal("The call was cancelled.")))
    }

    async fn list_resources(
        &self,
        page: Option<PaginatedRequestParams>,
        request: Request,
    ) -> Result<ListResourcesResult, ErrorData> {
        let all = resources::list(&self.view_for_list(page, &request)?);
        Ok(ListResourcesResult::with_all_items(typed(all.into())?))
    }

    async fn read_resource(
        &self,
        params: ReadResourceRequestParams,
        request: Request,
    ) -> Result<ReadResourceResponse, ErrorData> {
        Ok(resources::read(self.view_of(&request)?, params.uri).await?.into())
    }

    #[cfg(feature = "skills")]
    async fn list_skills(
        &self,
        page: Option<PaginatedRequestParams>,
        request: Request,
    ) -> Result<rmcp::model::ListSkillsResult, ErrorData> {
        let all = skills::manifests(self.view_for_list(page, &request)?, None).await?;
        Ok(rmcp::model::ListSkillsResult::with_all_items(all))
    }

    #[cfg(feature = "skills")]
    async fn get_skill(
        &self,
        params: rmcp::model::GetSkillRequestParams,
        request: Request,
    ) -> Result<rmcp::model::GetSkillResult, ErrorData> {
        let found = skills::manifests(self.view_of(&request)?, Some(params.uri)).await?.pop();
        let unknown = || ErrorData::invalid_params("There is no such skill.", None);
        found.map(rmcp::model::GetSkillResult::new).ok_or_else(unknown)
    }

    fn accepted_subscription_filter(&self, _: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        let lists = SubscriptionFilter::builder().tools_list_changed().resources_list_changed();
        Some(lists.build())
    }

    async fn listen(&self, subscription: SubscriptionContext) -> Result<(), ErrorData> {
        self.view_of(subscription.request_context())?;
        self.tell_subscriber(&subscription).await;
        Ok(())
    }

    async fn on_initialized(&self, notification: NotificationContext<RoleServer>) {
        self.tell_session(notification);
    }
}

/// Whether the client can put a question to its user.
pub(super) fn can_ask(client: Option<ClientCapabilities>) -> bool {
    client.and_then(|it| it.elicitation).is_some_and(|it| it.supports_form())
}

fn instructions(view: &View) -> String {
    let length = |text: &str| text.encode_utf16().count();
    let whole = Some(view.about()).filter(|about| length(about) <= MAX_INSTRUCTIONS);
    whole.unwrap_or_else(|| {
        view.about_within(&Budget::tokens(MAX_INSTRUCTIONS).with_counter(length))
    })
}

pub(super) fn tools(view: &View) -> Result<Vec<Tool>, ErrorData> {
    view.tools().iter().map(|entry| tool(entry)).collect()
}

fn tool(entry: &Entry) -> Result<Tool, ErrorData> {
    typed(mcp::structured_tool(entry).map_err(internal)?)
}
