//! A server that follows its bot, on the wire. `examples/mcp-server` meets the official clients.

use crate::mcp::request;
use rmcp::ServiceExt;
use selfknow::skills::{Skills, Source};
use selfknow::{
    Bot, Builder, Call, Caller, Entry, Group, Json, Next, Per, Progress, Reply, Restriction,
    Switch, rmcp3::Server,
};
use serde_json::{Value, json};
use std::sync::Mutex;
use std::time::Duration;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};

#[derive(serde::Serialize, schemars::JsonSchema)]
struct Song<'a> {
    title: &'a str,
    plays: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    album: Option<String>,
}

#[derive(serde::Serialize)]
struct Plain {
    plays: u32,
}

/// Find a song.
#[selfknow::command(tool)]
async fn find<'a>(
    /// Its title.
    title: &'a str,
    _: &Caller,
) -> Result<Json<Song<'a>>, String> {
    Ok(Json(Song { title, plays: 3, album: None }))
}

/// Count the plays.
#[selfknow::tool]
fn plain() -> Json<Plain> {
    Json(Plain { plays: 3 })
}

/// Give a result whose type has no name.
#[selfknow::tool]
fn opaque() -> Json<impl serde::Serialize> {
    Json(3)
}

/// Give any JSON.
#[selfknow::tool]
fn loose() -> Json<Value> {
    Json(json!(3))
}

/// Go two steps on and one back.
#[selfknow::tool]
fn stumble(progress: &Progress) {
    [0, 2, 1, 2, 3].into_iter().for_each(|done| progress.report(done, None, ""));
}

/// Delete a song.
#[selfknow::tool(confirm)]
fn delete(
    /// Its title.
    title: String,
    deleted: &Mutex<Vec<String>>,
) {
    deleted.lock().unwrap().push(title);
}

fn builder() -> Builder {
    Bot::builder().include(selfknow::module!()).state(Mutex::<Vec<String>>::default())
}

struct Wire(BufReader<DuplexStream>);

impl Wire {
    fn of(server: Server) -> Self {
        let (client, stream) = tokio::io::duplex(1 << 16);
        tokio::spawn(async { server.serve(stream).await.unwrap().waiting().await });
        Self(BufReader::new(client))
    }

    fn to(bot: &Bot, caller: &str) -> Self {
        Self::of(Server::for_caller(bot, Caller::in_dm(caller).with_owner(caller == "owner")))
    }

    async fn next(&mut self) -> Value {
        let mut line = String::new();
        self.0.read_line(&mut line).await.unwrap();
        line.parse().unwrap()
    }

    async fn send(&mut self, request: Value) -> Value {
        self.0.write_all(format!("{request}\n").as_bytes()).await.unwrap();
        self.next().await
    }

    /// As a client that can ask its user.
    async fn ask(&mut self, method: &str, params: Value) -> Value {
        let mut request = request(method, params);
        request["params"]["_meta"]["io.modelcontextprotocol/clientCapabilities"] =
            json!({ "elicitation": {} });
        self.send(request).await
    }
}

#[tokio::test]
async fn only_a_type_that_has_a_schema_gives_a_structured_result() {
    let mut wire = Wire::to(&builder().build().unwrap(), "ada");
    let listed = wire.ask("tools/list", json!({})).await;
    let tools = listed["result"]["tools"].as_array().unwrap();
    let [find] = &Vec::from_iter(tools.iter().filter(|it| it.get("outputSchema").is_some()))[..]
    else {
        panic!("{listed}")
    };
    let found =
        wire.ask("tools/call", json!({ "name": "find", "arguments": { "title": "Naima" } })).await;
    let song = &found["result"]["structuredContent"];
    assert_eq!(*song, json!({ "plays": 3, "title": "Naima" }));
    assert_eq!(found["result"]["content"][0]["text"], r#"{"plays":3,"title":"Naima"}"#);
    let validator = jsonschema::draft202012::new(&find["outputSchema"]).unwrap();
    assert!(validator.is_valid(song) && !validator.is_valid(&json!({ "title": "Naima" })));
    assert!(!find.to_string().contains("uint32"));
    assert_eq!(
        wire.ask("tools/call", json!({ "name": "plain" })).await["result"].get("structuredContent"),
        None
    );
}

#[tokio::test]
async fn what_middleware_takes_out_of_the_text_is_not_in_the_structured_result() {
    let bot = builder().middleware(async |call: Call, next: Next| {
        let reply = next.run(call).await?.map_text(|text| text.replace("secret", "…"));
        Ok(if reply.text().contains("banned") { Reply::new("Not that one.") } else { reply })
    });
    let mut wire = Wire::to(&bot.build().unwrap(), "ada");
    let find = |title| json!({ "name": "find", "arguments": { "title": title } });
    assert_eq!(
        wire.ask("tools/call", find("secret")).await["result"]["structuredContent"]["title"],
        "…"
    );
    assert_eq!(wire.ask("tools/call", find("banned")).await["result"]["isError"], true);
}

#[tokio::test]
async fn progress_only_rises_and_goes_only_to_a_client_that_asks() {
    let mut wire = Wire::to(&builder().build().unwrap(), "ada");
    let mut call = request("tools/call", json!({ "name": "stumble" }));
    assert_eq!(wire.send(call.clone()).await["result"]["isError"], false);
    call["params"]["_meta"]["progressToken"] = "p".into();
    let reports = [wire.send(call).await, wire.next().await, wire.next().await];
    assert_eq!(reports.map(|it| it["params"]["progress"].as_f64().unwrap()), [0.0, 2.0, 3.0]);
    assert_eq!(wire.next().await["result"]["isError"], false);
}

#[tokio::test]
async fn an_approval_cannot_be_forged_moved_lent_or_repeated() {
    let bot = builder().build().unwrap();
    let (mut ada, mut eve) = (Wire::to(&bot, "ada"), Wire::to(&bot, "eve"));
    let call = |title: &str, state: Option<&str>| {
        let mut call = json!({ "name": "delete", "arguments": { "title": title } });
        call["inputResponses"] = json!({ "approval": { "action": "accept" } });
        state.into_iter().for_each(|state| call["requestState"] = state.into());
        call
    };
    // An answer to no question is no approval.
    let asked = ada.ask("tools/call", call("Naima", None)).await;
    let question = &asked["result"]["inputRequests"]["approval"]["params"]["message"];
    assert!(question.as_str().unwrap().contains(r#"title: "Naima""#), "{asked}");
    let state = asked["result"]["requestState"].as_str().unwrap();
    let forged = format!("{}{}", "0".repeat(32), &state[32..]);

    assert_eq!(
        ada.ask("tools/call", call("Naima", Some(&forged))).await["result"]["isError"],
        true
    );
    assert_eq!(ada.ask("tools/call", call("Alabama", Some(state))).await["error"]["code"], -32602);
    assert_eq!(eve.ask("tools/call", call("Naima", Some(state))).await["result"]["isError"], true);
    assert_eq!(ada.ask("tools/call", call("Naima", Some(state))).await["result"]["isError"], false);
    assert_eq!(ada.ask("tools/call", call("Naima", Some(state))).await["result"]["isError"], true);
    let view = bot.view(&Caller::in_dm("ada"));
    assert_eq!(*view.get::<Mutex<Vec<String>>>().unwrap().lock().unwrap(), ["Naima"]);
}

#[tokio::test]
async fn a_request_with_no_caller_gets_nothing() {
    let mut wire =
        Wire::of(Server::per_request(&builder().build().unwrap(), |_| Some(Caller::in_dm("ada"))));
    for method in
        ["server/discover", "tools/list", "tools/call", "resources/list", "resources/read"]
    {
        let answer = wire.ask(method, json!({ "name": "plain", "uri": "guide://overview" })).await;
        assert_eq!(
            answer["error"]["message"], "This request has no valid credentials.",
            "{method}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_client_is_told_of_a_change_only_if_its_own_list_has_changed() {
    let bot = builder().build().unwrap();
    let mut wire = Wire::to(&bot, "ada");
    let opened = wire
        .ask("subscriptions/listen", json!({ "notifications": { "toolsListChanged": true } }))
        .await;
    assert_eq!(opened["method"], "notifications/subscriptions/acknowledged");
    bot.add([Entry::tool("stop", "Shut down.").with_restriction(Restriction::owner_only())])
        .unwrap();
    assert!(tokio::time::timeout(Duration::from_secs(1), wire.next()).await.is_err());
    bot.switch_off(Switch::tool("plain")).unwrap();
    assert_eq!(wire.next().await["method"], "notifications/tools/list_changed");
}

fn with_skills(restriction: Restriction) -> (Bot, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        (
            "tea/SKILL.md",
            "\u{feff}---\r\nname: tea\r\ndescription: Brewing times.\r\nmetadata:\r\n  cups: 2\r\n  hot: true\r\n  id: \"7\"\r\n---\r\nBoil.\r\n",
        ),
        ("tea/green #1.md", "Two minutes."),
        ("tea/.secret", "No."),
        ("Odd_One/SKILL.md", "---\nname: Odd_One\ndescription: Others refuse its name.\n---\n"),
        (
            "manual/SKILL.md",
            "---\nname: manual\ndescription: Only on request.\ndisable-model-invocation: true\n---\n",
        ),
    ];
    for (path, text) in files.map(|(path, text)| (folder.path().join(path), text)) {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    std::fs::write(folder.path().join("tea/cup.bin"), b"\xff\0").unwrap();
    let group = |name| Group::new(name, "For some people.").with_restriction(restriction.clone());
    let skills = Skills::new().with_folder(Source::Team, folder.path());
    (builder().skills(skills).group(group("skills")).group(group("help")).build().unwrap(), folder)
}

#[tokio::test]
async fn a_skills_manifest_holds_for_the_files_as_they_are_served() {
    let (bot, _folder) = with_skills(Restriction::owner_only());
    let mut wire = Wire::to(&bot, "owner");
    let listed = wire.ask("skills/list", json!({})).await;
    let [tea] = &listed["result"]["skills"].as_array().unwrap()[..] else { panic!("{listed}") };
    assert_eq!(tea["frontmatter"]["metadata"], json!({ "cups": 2, "hot": true, "id": "7" }));
    let files = tea["resources"].as_array().unwrap();
    let uris = ["SKILL.md", "green%20%231.md"].map(|path| json!(format!("skill://tea/{path}")));
    assert!(files.iter().map(|it| &it["uri"]).eq(&uris), "{tea}");
    for file in files {
        let read = wire.ask("resources/read", json!({ "uri": file["uri"] })).await;
        let file: rmcp::model::SkillResource = serde_json::from_value(file.clone()).unwrap();
        file.verify(read["result"]["contents"][0]["text"].as_str().unwrap().as_bytes()).unwrap();
    }
    let resources = wire.ask("resources/list", json!({})).await.to_string();
    assert!(resources.contains("Odd_One") && !resources.contains("manual"), "{resources}");
    for path in
        ["manual/SKILL.md", "tea/.secret", "tea/../manual/SKILL.md", "tea/%2e%2e/manual/SKILL.md"]
    {
        let read = wire.ask("resources/read", json!({ "uri": format!("skill://{path}") })).await;
        assert_eq!(read["error"]["code"], -32602, "{path}");
    }
}

#[tokio::test]
async fn no_resource_is_a_way_around_a_tools_restriction() {
    let rarely = Restriction::cooldown(1, Duration::from_secs(60), Per::Person);
    for restriction in [Restriction::owner_only(), rarely, Restriction::confirm()] {
        let (bot, _folder) = with_skills(restriction);
        let mut wire = Wire::to(&bot, "ada");
        assert_eq!(wire.ask("skills/list", json!({})).await["result"]["skills"], json!([]));
        assert_eq!(wire.ask("resources/list", json!({})).await["result"]["resources"], json!([]));
        let asks = [
            ("skills/get", "skill://tea/SKILL.md"),
            ("resources/read", "skill://tea/SKILL.md"),
            ("resources/read", "guide://overview"),
        ];
        for (method, uri) in asks {
            assert_eq!(wire.ask(method, json!({ "uri": uri })).await["error"]["code"], -32602);
        }
    }
}
