//! The MCP server, through rmcp's client, rmcp's HTTP transport and the protocol's own schema.

use crate::{shapes, toolbox, view_of};
use http_body_util::{BodyExt, Full};
use rmcp::model::{CallToolRequestParams, ErrorCode, ProtocolVersion};
use rmcp::service::{ClientLifecycleMode, ClientServiceExt};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ServiceError, ServiceExt};
use selfknow::{Bot, Call, Caller, Entry, rmcp3::Server};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};

fn bot() -> Bot {
    Bot::builder().include(toolbox::ENTRIES).build().unwrap()
}

fn serve(bot: &Bot) -> DuplexStream {
    let (client, server) = tokio::io::duplex(1 << 16);
    let handler = Server::for_caller(bot, Caller::in_dm("ada")).with_identity("toolbox", "1.2.3");
    tokio::spawn(async { handler.serve(server).await.unwrap().waiting().await });
    client
}

pub fn request(method: &str, mut params: Value) -> Value {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params })
}

#[tokio::test]
async fn clients_of_both_eras_list_and_call_tools() {
    let modern =
        ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::V_2026_07_28] };
    for lifecycle in [ClientLifecycleMode::Initialize, modern] {
        let view = view_of(toolbox::ENTRIES);
        let client = ().serve_with_lifecycle(serve(&bot()), lifecycle).await.unwrap();
        assert_eq!(
            client.peer_info().unwrap().instructions,
            Some(view.clone().tools_only().client_asks().about())
        );

        let tools = client.list_all_tools().await.unwrap();
        assert!(
            tools.iter().map(|tool| &*tool.name).eq(view.tools().iter().map(|tool| tool.name()))
        );
        let hints = |name| json!(tools.iter().find(|tool| tool.name == name).unwrap().annotations);
        assert_eq!(hints("add"), json!({ "readOnlyHint": true, "destructiveHint": false }));
        assert_eq!(hints("wipe"), json!({ "readOnlyHint": false, "destructiveHint": true }));
        assert_eq!(hints("jam"), Value::Null);

        let call = async |name: &'static str, arguments: Value| {
            let mut request = CallToolRequestParams::new(name);
            request.arguments = arguments.as_object().cloned();
            client.call_tool(request).await.map(|result| json!(result))
        };
        let outcomes = [
            ("add", json!({ "a": 2, "b": 3 }), false, "5"),
            ("wipe", Value::Null, false, "Done."),
            ("add", json!({ "a": 2, "b": 10 }), true, "`b` must be a whole number from 0 to 9"),
            ("jam", json!({}), true, "Out of paper."),
            ("ban", json!({}), true, "servers only"),
        ];
        for (name, arguments, failed, text) in outcomes {
            let result = call(name, arguments).await.unwrap();
            assert_eq!(result["isError"], failed);
            assert!(result["content"][0]["text"].as_str().unwrap().contains(text), "{result}");
        }
        assert_eq!(
            call("chart", json!({})).await.unwrap()["content"][1],
            json!({ "type": "image", "mimeType": "image/png", "data": "UE5H" })
        );
        let file = &call("report", json!({})).await.unwrap()["content"][1];
        assert_eq!(file["resource"]["uri"], "attachment:///q1_report.csv");
        assert_eq!(file["annotations"], json!({ "audience": ["user"] }));

        let Err(ServiceError::McpError(unknown)) = call("ad", json!({})).await else { panic!() };
        assert_eq!(unknown.code, ErrorCode::INVALID_PARAMS);
    }
}

#[tokio::test]
async fn a_cancelled_call_is_dropped() {
    let (sender, mut events) = tokio::sync::mpsc::unbounded_channel();
    let wait = Entry::tool("wait", "Never finish.").with_handler(move |_: Call| {
        let (alive, dropped) = tokio::sync::oneshot::channel::<()>();
        sender.send(dropped).unwrap();
        async move {
            let _alive = alive;
            std::future::pending::<()>().await;
        }
    });
    let mut wire = serve(&Bot::builder().entry(wait).build().unwrap());
    let call = request("tools/call", json!({ "name": "wait" }));
    wire.write_all(format!("{call}\n").as_bytes()).await.unwrap();
    let dropped = events.recv().await.unwrap();
    let cancel = json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": 1 } });
    wire.write_all(format!("{cancel}\n").as_bytes()).await.unwrap();
    assert!(tokio::time::timeout(std::time::Duration::from_secs(60), dropped).await.is_ok());
}

#[tokio::test]
async fn the_server_is_a_handler_for_the_http_transport() {
    let service = StreamableHttpService::new(
        || Ok(Server::for_caller(&bot(), Caller::in_dm("ada"))),
        LocalSessionManager::default().into(),
        StreamableHttpServerConfig::default(),
    );
    let call = request("tools/call", json!({ "name": "add", "arguments": { "a": 4, "b": 4 } }));
    let post = http::Request::post("/mcp")
        .header("host", "localhost")
        .header("content-type", "application/json")
        .header("accept", "application/json, text/event-stream")
        .header("mcp-protocol-version", "2026-07-28")
        .header("mcp-method", "tools/call")
        .header("mcp-name", "add")
        .body(Full::new(std::io::Cursor::new(call.to_string())));
    let body = service.handle(post.unwrap()).await.into_body().collect().await.unwrap().to_bytes();
    assert!(String::from_utf8_lossy(&body).contains(r#""text":"8""#), "{body:?}");
}

#[tokio::test]
#[ignore = "needs MCP's schema from SELFKNOW_SHARED"]
async fn responses_fit_the_protocols_schema() {
    let path = std::env::var("SELFKNOW_SHARED").unwrap() + "/schemas/mcp.schema.json";
    let mut schema: Value = std::fs::read_to_string(path).unwrap().parse().unwrap();
    let bot = Bot::builder().include(shapes::ENTRIES).include(toolbox::ENTRIES).build().unwrap();
    let mut wire = BufReader::new(serve(&bot));

    let call = |name: &str| request("tools/call", json!({ "name": name }));
    let mut cases = vec![
        (request("server/discover", json!({})), "/result", "DiscoverResult"),
        (request("tools/list", json!({})), "/result", "ListToolsResult"),
        (call("unknown"), "/error", "InvalidParamsError"),
    ];
    let tools = ["add", "wipe", "jam", "chart", "report", "ban"];
    cases.extend(tools.map(|name| (call(name), "/result", "CallToolResult")));
    for (id, (mut request, place, definition)) in cases.into_iter().enumerate() {
        request["id"] = id.into();
        wire.write_all(format!("{request}\n").as_bytes()).await.unwrap();
        let mut line = String::new();
        wire.read_line(&mut line).await.unwrap();
        let response: Value = line.parse().unwrap();

        schema["$ref"] = format!("#/$defs/{definition}").into();
        let validator = jsonschema::draft202012::new(&schema).unwrap();
        assert!(!validator.is_valid(&json!({})));
        let verdict = validator.validate(response.pointer(place).unwrap());
        assert_eq!(verdict.map_err(|error| error.to_string()), Ok(()), "{line}");
        for tool in response["result"]["tools"].as_array().into_iter().flatten() {
            assert!(jsonschema::draft202012::meta::is_valid(&tool["inputSchema"]), "{tool}");
        }
    }
}
