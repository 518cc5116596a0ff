//! One bot mounts another, over streams that the test can cut. The clock is Tokio's paused one.

use rmcp::model::{ProtocolVersion, ServerConfig};
use rmcp::service::{NotificationContext, RequestContext, RunningServiceCancellationToken};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt, model};
use selfknow::rmcp3::{Mount, Server};
use selfknow::{
    Attachment, Bot, Builder, Call, Caller, Entry, ErrorKind, Group, Part, Reply, Restriction,
    Switch, View,
};
use std::borrow::Cow;
use std::sync::{Arc, Mutex};

/// The same server, as one that knows only `initialize`.
#[derive(Clone)]
struct Legacy(Server);

impl ServerHandler for Legacy {
    fn get_info(&self) -> ServerConfig {
        self.0.get_info()
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        Cow::Borrowed(&[ProtocolVersion::V_2025_11_25])
    }

    async fn discover(
        &self,
        _: RequestContext<RoleServer>,
    ) -> Result<model::DiscoverResult, ErrorData> {
        Err(ErrorData::method_not_found::<model::DiscoverRequestMethod>())
    }

    async fn list_tools(
        &self,
        page: Option<model::PaginatedRequestParams>,
        request: RequestContext<RoleServer>,
    ) -> Result<model::ListToolsResult, ErrorData> {
        self.0.list_tools(page, request).await
    }

    async fn on_initialized(&self, notification: NotificationContext<RoleServer>) {
        self.0.on_initialized(notification).await;
    }
}

#[derive(Default)]
struct Line {
    is_cut: bool,
    session: Option<RunningServiceCancellationToken>,
}

struct Far {
    bot: Bot,
    line: Arc<Mutex<Line>>,
}

impl Far {
    fn new() -> Self {
        let chart = Reply::new("Here.").with_part(Part::image("image/png", *b"PNG"));
        let chart = chart.with_file(Attachment::new("chart.csv", "1,2").with_mime("text/csv"));
        let bot = Bot::builder()
            .entry(
                Entry::tool("chart", "Draw a chart.")
                    .with_handler(move |_| std::future::ready(chart.clone())),
            )
            .entry(
                Entry::tool("jam", "Print a page.")
                    .with_handler(async |_: Call| Err::<(), _>("Out of paper.")),
            )
            .switch_off(Switch::tool("get_bot_guide"));
        Self { bot: bot.build().unwrap(), line: Arc::default() }
    }

    fn server(&self) -> Server {
        Server::for_caller(&self.bot, Caller::in_dm("near"))
    }

    async fn mount(&self, near: &Bot, server: impl ServerHandler + Clone) -> Mount {
        let line = self.line.clone();
        let open = move || {
            let (server, line) = (server.clone(), line.clone());
            async move {
                if line.lock().unwrap().is_cut {
                    return Err("no route to db.internal");
                }
                let (near, far) = tokio::io::duplex(1 << 16);
                tokio::spawn(async move {
                    let session = server.serve(far).await.unwrap();
                    line.lock().unwrap().session = Some(session.cancellation_token());
                    session.waiting().await
                });
                Ok(near)
            }
        };
        Mount::connect(near, "far", "far_", open).await
    }

    fn cut(&self, is_cut: bool) {
        let mut line = self.line.lock().unwrap();
        line.is_cut = is_cut;
        line.session.take().into_iter().for_each(|session| session.cancel());
    }
}

fn near() -> Builder {
    Bot::builder().switch_off(Switch::tool("get_bot_guide")).run_unasked(|_| true)
}

/// Too soon for the mount to have read the list unasked.
async fn soon(bot: &Bot, tools: &[&str]) -> View {
    let settled = async {
        loop {
            let view = bot.view(&Caller::in_dm("ada"));
            if view.tools().iter().map(|tool| tool.name()).eq(tools.iter().copied()) {
                return view;
            }
            bot.changed_since(&view).await;
        }
    };
    tokio::time::timeout(std::time::Duration::from_secs(20), settled).await.unwrap()
}

#[tokio::test(start_paused = true)]
async fn results_come_back_whole() {
    let (far, bot) = (Far::new(), near().build().unwrap());
    far.mount(&bot, far.server()).await.status().unwrap();
    let view = bot.view(&Caller::in_dm("ada"));
    let file = Part::File(Attachment::new("chart.csv", "1,2").with_mime("text/csv"));
    let parts = [Part::text("Here."), Part::image("image/png", *b"PNG"), file];
    assert_eq!(view.call("far_chart", "{}").await.unwrap().parts(), parts);
    assert_eq!(view.call("far_jam", "{}").await.unwrap_err().to_string(), "Out of paper.");
}

#[tokio::test(start_paused = true)]
async fn the_group_follows_the_servers_list_in_both_eras() {
    for is_legacy in [false, true] {
        let (far, bot) = (Far::new(), near().build().unwrap());
        let mount = match is_legacy {
            true => far.mount(&bot, Legacy(far.server())).await,
            false => far.mount(&bot, far.server()).await,
        };
        tokio::time::sleep(std::time::Duration::from_secs(1)).await;
        far.bot.add([Entry::tool("new", "Do a new thing.")]).unwrap();
        soon(&bot, &["far_chart", "far_jam", "far_new"]).await;
        far.bot.switch_off(Switch::tool("jam")).unwrap();
        soon(&bot, &["far_chart", "far_new"]).await;
        mount.unmount().await;
        assert!(bot.entries().iter().all(|entry| entry.group() != "far"));
    }
}

#[tokio::test(start_paused = true)]
async fn while_the_server_is_down_its_tools_say_so_and_then_they_come_back() {
    let (far, bot) = (Far::new(), near().build().unwrap());
    let mount = far.mount(&bot, far.server()).await;
    let earlier = bot.view(&Caller::in_dm("ada"));
    far.cut(true);
    let about = soon(&bot, &[]).await.about();
    assert!(
        about.contains("switched off for now:\n- far (far_chart, far_jam): its server has stopped"),
        "{about}"
    );
    assert_eq!(earlier.call("far_chart", "{}").await.unwrap_err().kind(), ErrorKind::Refused);

    tokio::time::sleep(std::time::Duration::from_secs(2)).await;
    let view = bot.view(&Caller::in_dm("ada"));
    assert!(view.guide("chart").contains("(unavailable: its server cannot be reached)"));
    assert!(!view.about().contains("db.internal"));
    let error = mount.status().unwrap_err();
    assert_eq!(std::error::Error::source(&error).unwrap().to_string(), "no route to db.internal");

    // The host's own switch outlasts the outage.
    bot.switch_off(Switch::tool("far_jam")).unwrap();
    far.cut(false);
    soon(&bot, &["far_chart"]).await;
    assert!(earlier.call("far_chart", "{}").await.is_ok() && mount.status().is_ok());
}

/// rmcp picks at random among the events that are ready, so the end comes in many orders.
#[tokio::test(start_paused = true)]
async fn a_server_that_ends_has_stopped_whatever_was_under_way() {
    for _ in 0..100 {
        let (far, bot) = (Far::new(), near().build().unwrap());
        let mount = far.mount(&bot, far.server()).await;
        far.cut(true);
        let about = soon(&bot, &[]).await.about();
        assert!(about.contains("its server has stopped"), "{about}");
        mount.unmount().await;
    }
}

/// A program that exits may be written to before the end of its output is read.
#[tokio::test(start_paused = true)]
async fn a_server_whose_input_is_closed_has_stopped() {
    let (far, bot) = (Far::new(), near().build().unwrap());
    let (near_end, far_end) = tokio::io::duplex(1 << 16);
    let (answers, mut to_far) = tokio::io::split(near_end);
    let (requests, mut from_near) = tokio::io::duplex(1 << 16);
    let server = far.server();
    tokio::spawn(async move { server.serve(far_end).await.unwrap().waiting().await });
    let mut once = Some((answers, requests));
    let open = move || std::future::ready(once.take().ok_or("It does not start again."));
    let settled = async {
        Mount::connect(&bot, "far", "far_", open).await.status().unwrap();
        // A request that was written before the input closed would only go unanswered.
        tokio::time::sleep(std::time::Duration::from_secs(1)).await;
    };
    tokio::select! {
        () = settled => {}
        ended = tokio::io::copy(&mut from_near, &mut to_far) => panic!("{ended:?}"),
    }
    let earlier = bot.view(&Caller::in_dm("ada"));
    drop(from_near);
    assert!(earlier.call("far_chart", "{}").await.is_err());
    let about = soon(&bot, &[]).await.about();
    assert!(about.contains("its server has stopped"), "{about}");
}

#[tokio::test(start_paused = true)]
async fn a_server_that_is_down_at_the_start_joins_later_under_its_groups_restriction() {
    let group = Group::new("far", "Another server.").with_restriction(Restriction::dm_only());
    let (far, bot) = (Far::new(), near().group(group).build().unwrap());
    far.cut(true);
    assert!(far.mount(&bot, far.server()).await.status().is_err());
    far.cut(false);
    soon(&bot, &["far_chart", "far_jam"]).await;
    assert!(bot.view(&Caller::in_guild("ada", "1")).tools().is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_mount_never_displaces_the_hosts_own_tools() {
    let own = Entry::tool("far_jam", "Make jam.").with_handler(async |_: Call| "Plum.");
    let (far, bot) = (Far::new(), near().entry(own.clone()).build().unwrap());
    let error = far.mount(&bot, far.server()).await.status().unwrap_err();
    assert!(error.to_string().contains("the name `far_jam` is taken"), "{error}");
    let view = soon(&bot, &["far_chart", "far_jam"]).await;
    assert_eq!(view.call("far_jam", "{}").await.unwrap().text(), "Plum.");

    let bot = near().entry(own.with_group("far")).build().unwrap();
    let error = far.mount(&bot, far.server()).await.status().unwrap_err();
    assert!(error.to_string().contains("has entries already"), "{error}");
    soon(&bot, &["far_jam"]).await;
}

#[tokio::test]
async fn a_mounted_tool_with_no_hints_asks() {
    let (far, near) = (Far::new(), Bot::builder().build().unwrap());
    far.bot
        .add([Entry::tool("look", "Read a page.").read_only().with_handler(async |_| ())])
        .unwrap();
    far.mount(&near, far.server()).await.status().unwrap();
    let view = near.view(&Caller::in_dm("ada"));
    assert_eq!(view.call("far_chart", "{}").await.unwrap_err().kind(), ErrorKind::NeedsApproval);
    view.call("far_look", "{}").await.unwrap();
}

#[cfg(unix)]
#[tokio::test]
async fn a_program_gets_the_basics_of_the_environment_and_what_the_host_sets() {
    let file = std::env::temp_dir().join(format!("selfknow-environment-{}", std::process::id()));
    let mut program = std::process::Command::new("sh");
    program.args(["-c", r#"env > "$0.new" && mv "$0.new" "$0""#]).arg(&file);
    program.env("GIVEN", "1").env_remove("HOME");
    Mount::program(&Bot::builder().build().unwrap(), "far", "", program).await.unmount().await;
    let seen = std::fs::read_to_string(&file).unwrap();
    std::fs::remove_file(file).unwrap();
    let has = |name| seen.lines().any(|line| line.starts_with(&format!("{name}=")));
    assert!(std::env::var_os("CARGO_PKG_NAME").is_some());
    assert_eq!(["PATH", "GIVEN", "HOME", "CARGO_PKG_NAME"].map(has), [true, true, false, false]);
}

#[tokio::test(start_paused = true)]
async fn a_server_that_exits_on_the_new_greeting_is_greeted_in_the_old_way() {
    use tokio::io::{AsyncBufReadExt, BufReader};
    let (far, bot) = (Far::new(), near().build().unwrap());
    let server = Legacy(far.server());
    let _mount = Mount::connect(&bot, "far", "", move || {
        let ((ours, theirs), server) = (tokio::io::duplex(1 << 16), server.clone());
        tokio::spawn(async move {
            let mut theirs = BufReader::new(theirs);
            if !String::from_utf8_lossy(theirs.fill_buf().await.unwrap())
                .contains("server/discover")
            {
                server.serve(theirs).await.unwrap().waiting().await.ok();
            }
        });
        async { Ok::<_, std::io::Error>(ours) }
    })
    .await;
    soon(&bot, &["chart", "jam"]).await;
}

#[tokio::test]
#[ignore = "needs Python, and installs its package `mcp`"]
async fn a_server_on_pythons_mcp_1_9_is_mounted() {
    let mut program =
        std::process::Command::new(crate::python_with("mcp-1.9", &["mcp==1.9.0", "pydantic<2.12"]));
    let server = "from mcp.server.fastmcp import FastMCP\ns = FastMCP()\n\
                  s.add_tool(lambda: 'Hello.', 'greet', 'Say hello to everyone.')\ns.run()";
    program.args(["-c", server]).stderr(std::process::Stdio::null());
    let bot = near().run_unasked(|_| true).build().unwrap();
    let mount = Mount::program(&bot, "far", "", program).await;
    mount.status().unwrap();
    let reply = bot.view(&Caller::in_dm("ada")).call("greet", "{}").await.unwrap();
    assert_eq!(reply.text(), "Hello.");
}
