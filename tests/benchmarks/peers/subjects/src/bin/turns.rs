//! Answers a message through the scripted server, with two tool calls. The arguments are who answers,
//! the server's address, the number of turns, and how many run at once. It prints the CPU time for
//! a turn in microseconds, and the peak resident memory in KiB.

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use selfknow::{Audience, Caller, Chat, Endpoint, Error, Incoming, Message, Provider, Reply};
use std::rc::Rc;
use std::time::SystemTime;

include!(env!("SUBJECT"));

const PERSONA: &str = "You are a librarian.";
const ANSWER: &str = "Both shelves have it.";
/// All tools are sent, as rig sends them.
const MAX_TOOLS: usize = 128;

/// Twenty messages, of which the last is to be answered. Each says whether the bot wrote it.
fn conversation() -> impl Iterator<Item = (bool, String)> {
    let text = |n| format!("{n}: {}", "A few plain words. ".repeat(20))[..300].to_owned();
    (0..20).map(move |n| (n % 2 == 0 && n > 0, text(n)))
}

fn messages() -> Vec<Message> {
    let message = |(n, (is_own, text)): (usize, _)| {
        let message = if is_own { Message::own(text) } else { Message::new("Ada", text) };
        message.with_id(n.to_string()).with_time(SystemTime::now())
    };
    conversation().enumerate().map(message).collect()
}

/// A platform that has a history, as Discord does.
struct Channel(usize);

impl selfknow::Room for Channel {
    fn key(&self) -> String {
        self.0.to_string()
    }

    fn traits(&self) -> selfknow::Traits {
        selfknow::Traits::new().with_history()
    }

    async fn history(&self, _: usize, _: bool) -> Result<Vec<Message>, Error> {
        Ok(messages())
    }

    async fn post(&self, reply: &Reply, _: Audience) -> Result<Vec<String>, Error> {
        assert_eq!(reply.text(), ANSWER);
        Ok(vec!["20".to_owned()])
    }
}

async fn answer_all(turns: usize, at_once: usize, answer: impl AsyncFn(usize) + 'static) {
    let usage = || getrusage(UsageWho::RUSAGE_SELF).unwrap();
    let spent = || (usage().user_time() + usage().system_time()).num_microseconds();
    let (answer, before, mut tasks) = (Rc::new(answer), spent(), tokio::task::JoinSet::new());
    for first in 0..at_once {
        let answer = answer.clone();
        tasks.spawn_local(async move {
            for number in (first..turns).step_by(at_once) {
                answer(number).await;
            }
        });
    }
    tasks.join_all().await;
    println!("{} {}", (spent() - before) / turns as i64, usage().max_rss());
}

async fn with_selfknow(url: &str, in_chat: bool, turns: usize, at_once: usize) {
    let (bot, endpoint) = (tools::start().0, Endpoint::new(Provider::OpenAiChat, url, "scripted"));
    // A chat at its limit would leave half of the messages out.
    bot.reload(selfknow::Settings::new().with("short_term_limit", 40)).unwrap();
    let view = move |number: usize| bot.view(&Caller::in_dm(number.to_string()));
    if in_chat {
        let chat = Chat::new(endpoint).with_persona(PERSONA).without_streaming();
        let chat = chat.with_turn(|turn| turn.with_max_tools(MAX_TOOLS));
        let answer = async move |number| {
            let incoming = Incoming::addressed(messages().pop().unwrap());
            chat.handle(&view(number), Channel(number), incoming).await.unwrap();
        };
        return answer_all(turns, at_once, answer).await;
    }
    let answer = async move |number| {
        let turn = view(number).turn(Provider::OpenAiChat).with_persona(PERSONA);
        let mut turn = turn.with_max_tools(MAX_TOOLS).with_history(messages());
        assert_eq!(turn.run(&endpoint).await.unwrap().reply().text(), ANSWER);
    };
    answer_all(turns, at_once, answer).await;
}

async fn with_rig(url: &str, turns: usize, at_once: usize) {
    use ::rig::completion::Message;
    let client = ::rig::providers::openai::OpenAIConfig::new("none").with_base_url(url).client();
    let agent =
        rig::agent(::rig::agent::AgentBuilder::new(client.chat("scripted")).preamble(PERSONA));
    let answer = async move |_| {
        let message = |(is_own, text)| match is_own {
            true => Message::assistant(text),
            false => Message::user(text),
        };
        let mut history = Vec::from_iter(conversation().map(message));
        let run = agent.prompt(history.pop().unwrap()).history(history).max_turns(8);
        assert_eq!(run.await.unwrap().output(), ANSWER);
    };
    answer_all(turns, at_once, answer).await;
}

fn main() {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [who, url, turns, at_once] = &arguments[..] else { panic!("it takes four arguments") };
    let (turns, at_once) = (turns.parse().unwrap(), at_once.parse().unwrap());
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    tokio::task::LocalSet::new().block_on(&runtime, async {
        match &**who {
            "rig" => with_rig(url, turns, at_once).await,
            who => with_selfknow(url, who == "Chat", turns, at_once).await,
        }
    });
}
