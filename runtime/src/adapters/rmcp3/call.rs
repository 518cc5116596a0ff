//! One tool call, with its progress and the question that it may put to the person.

use super::typed;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, InputRequiredResult,
    ProtocolVersion, ServerRequest,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};
use selfknow::{Confirmation, Error, ErrorKind, Progress, Reply, View, mcp};
use serde_json::{Value, json};
use std::hash::{DefaultHasher, Hash, Hasher};
use tokio::sync::mpsc;

/// Reports that wait to be sent. A handler that outruns the client loses the later ones.
const MAX_WAITING_REPORTS: usize = 256;

/// The key of the question in a result, and of its answer in the next request.
const APPROVAL: &str = "approval";

type Request = RequestContext<RoleServer>;

pub(super) async fn answer(
    view: View,
    params: CallToolRequestParams,
    request: &Request,
) -> Result<CallToolResponse, ErrorData> {
    let Some(token) = request.meta.get_progress_token() else {
        return respond(&view, params, request).await;
    };
    let (sender, mut reports) = mpsc::channel(MAX_WAITING_REPORTS);
    let view = view.with(Progress::new(move |done, total, message| {
        let _ = sender.try_send((done, total, message.to_owned()));
    }));
    let mut last = None;
    let mut pass_on = |(done, total, message): (u64, Option<u64>, String)| {
        // The protocol has each report say more than the one before.
        let is_news = last < Some(done);
        last = last.max(Some(done));
        let message = Some(message).filter(|it| !it.is_empty());
        let report =
            json!({ "progressToken": token, "progress": done, "total": total, "message": message });
        async move {
            if let (true, Ok(report)) = (is_news, typed(report)) {
                let _ = request.peer.notify_progress(report).await;
            }
        }
    };
    let mut running = std::pin::pin!(respond(&view, params, request));
    let response = loop {
        tokio::select! {
            response = &mut running => break response,
            Some(report) = reports.recv() => pass_on(report).await,
        }
    };
    reports.close();
    while let Ok(report) = reports.try_recv() {
        pass_on(report).await;
    }
    response
}

async fn respond(
    view: &View,
    params: CallToolRequestParams,
    request: &Request,
) -> Result<CallToolResponse, ErrorData> {
    let CallToolRequestParams { name, arguments, request_state, input_responses, .. } = params;
    let mut arguments = Value::from(arguments.unwrap_or_default());
    arguments.sort_all_objects();
    let arguments = arguments.to_string();
    let mark = mark(&name, &arguments);

    let outcome = match &request_state {
        None => view.call(&name, &arguments).await,
        Some(state) => {
            let other =
                || ErrorData::invalid_params("That `requestState` is not this call's.", None);
            let token = state.strip_suffix(&mark).ok_or_else(other)?;
            let answer = input_responses.and_then(|mut all| all.remove(APPROVAL));
            decide(view, token, &answer.unwrap_or_default()).await
        }
    };
    let outcome = match outcome.as_ref().err().and_then(Error::confirmation) {
        None => outcome,
        Some(asked) if request.protocol_version() >= Some(ProtocolVersion::V_2026_07_28) => {
            let questions = typed(json!({ APPROVAL: question(asked) }))?;
            let state = format!("{}{mark}", asked.token());
            return Ok(InputRequiredResult::new(Some(questions), Some(state)).into());
        }
        Some(asked) => {
            let question = ServerRequest::ElicitRequest(typed(question(asked))?);
            let answer = request.peer.send_request(question).await;
            decide(view, asked.token(), &json!(answer.ok())).await
        }
    };
    let result: CallToolResult = match (outcome, view.find_tool(&name)) {
        (Ok(reply), Ok(tool)) => typed(mcp::result(tool, &reply))?,
        (_, Err(error)) if error.kind() == ErrorKind::Unknown => {
            return Err(ErrorData::invalid_params(error.to_string(), None));
        }
        (Err(error), _) | (_, Err(error)) => {
            CallToolResult::error(vec![ContentBlock::text(error.to_string())])
        }
    };
    Ok(result.into())
}

/// Catches a client that mixes up two calls. It guards nothing: the bot's store holds the call that
/// the person saw, under a token that is random, for one caller, and good once.
fn mark(name: &str, arguments: &str) -> String {
    let mut hasher = DefaultHasher::new();
    (name, arguments).hash(&mut hasher);
    format!(".{:016x}", hasher.finish())
}

/// A form with no fields is a plain yes or no.
fn question(asked: &Confirmation) -> Value {
    let form = json!({ "type": "object", "properties": {} });
    let params = json!({ "mode": "form", "message": asked.question(), "requestedSchema": form });
    json!({ "method": "elicitation/create", "params": params })
}

/// Anything but a yes is a no.
async fn decide(view: &View, token: &str, answer: &Value) -> Result<Reply, Error> {
    if answer["action"] == "accept" {
        return view.approve(token).await;
    }
    let dropped = view.decline(token).await?.text();
    Err(Error::refused(format_args!("The person did not approve. {dropped}")))
}
