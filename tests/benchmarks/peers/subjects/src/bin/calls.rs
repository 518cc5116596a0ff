//! Times one tool call, from JSON text to result, and one listing of the tools.

use ::rmcp::handler::server::tool::ToolCallContext;
use ::rmcp::model::{CallToolRequestParams, RequestId};
use ::rmcp::service::{RequestContext, serve_directly};
use std::hint::black_box;
use std::time::Instant;

include!(env!("SUBJECT"));

const NAME: &str = "search_100";
const JSON: &str = r#"{"query": "blue train", "limit": 5, "exact": true}"#;
const ANSWER: &str = "100 blue train 5 true";
const LABELS: [&str; 6] = [
    "call, by hand",
    "call, selfknow",
    "call, rmcp",
    "call, rig",
    "view, About block and tool list, selfknow",
    "tool list, rmcp",
];

/// The nanoseconds for one run of a batch, after making sure that the result is right.
async fn time<T: std::fmt::Debug>(expected: &str, mut run: impl AsyncFnMut() -> T) -> f64 {
    let result = format!("{:?}", run().await);
    assert!(result.contains(expected), "{result}");
    let start = Instant::now();
    for _ in 0..500 {
        black_box(run().await);
    }
    start.elapsed().as_nanos() as f64 / 500.0
}

struct Idle;

impl ::rmcp::ServerHandler for Idle {}

async fn race() {
    let (bot, router, set) = (tools::start().0, rmcp::start().0, rig::start().0);
    let caller = selfknow::Caller::in_dm("1");
    let view = bot.view(&caller);

    // rmcp wants a peer for each call; this one is at the end of an idle pipe in memory.
    let (pipe, _other_end) = tokio::io::duplex(64);
    let service = serve_directly(Idle, pipe, None);
    let mut context = ::rig::tool::ToolContext::default();

    let given = || (black_box(NAME), black_box(JSON));
    let mut best = [f64::MAX; LABELS.len()];
    for _ in 0..500 {
        let round = [
            time(ANSWER, async || byhand::call(given().0, given().1).await).await,
            time(ANSWER, async || view.call(given().0, given().1).await).await,
            time(ANSWER, async || {
                let (name, json) = given();
                let arguments = serde_json::from_str(json).unwrap();
                let request = CallToolRequestParams::new(name).with_arguments(arguments);
                let context = RequestContext::new(RequestId::Number(1), service.peer().clone());
                router.call(ToolCallContext::new(&rmcp::Server, request, context)).await
            })
            .await,
            time("true", async || {
                let result = set.execute(given().0, given().1, &mut context).await;
                result.output().as_text() == Some(ANSWER)
            })
            .await,
            time(NAME, async || {
                let view = bot.view(black_box(&caller));
                (view.about(), view.tools())
            })
            .await,
            time(NAME, async || router.list_all()).await,
        ];
        best = std::array::from_fn(|at| best[at].min(round[at]));
    }
    LABELS.iter().zip(best).for_each(|(label, best)| println!("{label}: {best:.0} ns"));
}

fn main() {
    tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap().block_on(race());
}
