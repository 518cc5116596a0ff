//! A turn that passes from one provider to another.

use crate::replies::PROVIDERS;
use crate::script::{Line, calls, check_messages, messages, response, says, system};
use selfknow::Provider::{self, Anthropic, Gemini, OpenAiChat};
use selfknow::{
    Attachment, Bot, Builder, Caller, Chat, ChatModel, Entry, Error, Message, Part, Reply, Script,
};
use serde_json::{Value, json};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

/// It fails for `None`, and past its last line.
#[derive(Clone)]
struct Actor {
    provider: Provider,
    lines: Vec<Option<Line<'static>>>,
    requests: Arc<Mutex<Vec<Value>>>,
}

fn actor(provider: Provider, lines: &[Option<Line<'static>>]) -> Actor {
    Actor { provider, lines: lines.to_vec(), requests: Arc::default() }
}

impl Actor {
    fn request(&self, at: usize) -> Value {
        self.requests.lock().unwrap()[at].clone()
    }
}

impl ChatModel for Actor {
    fn provider(&self) -> Provider {
        self.provider
    }

    async fn send(&self, request: Value) -> Result<Value, Error> {
        // Gemini's calls are matched by their order, and get no ID from us.
        if self.provider != Gemini {
            check_messages(self.provider, &messages(&request));
        }
        let mut requests = self.requests.lock().unwrap();
        requests.push(request);
        let line = self
            .lines
            .get(requests.len() - 1)
            .copied()
            .flatten()
            .ok_or(Error::invalid("No credit."))?;
        let mut response = response(self.provider, line);
        response["usage"] = json!({ "prompt_tokens": 10, "input_tokens": 10 });
        response["usageMetadata"] = json!({ "promptTokenCount": 10 });
        Ok(response)
    }
}

fn builder(runs: &Arc<AtomicUsize>) -> Builder {
    let counted = |entry: Entry| {
        let runs = runs.clone();
        entry.with_handler(move |_| {
            runs.fetch_add(1, Ordering::SeqCst);
            async { Reply::new("Receipt R-7.").with_part(Part::image("image/png", *b"picture!!")) }
        })
    };
    Bot::builder().entries([
        counted(Entry::tool("pay", "Pay the bill.")),
        counted(Entry::tool("erase", "Erase the notes.").destructive()),
        Entry::attachment("sound", "Recordings").with_mime(["audio/ogg"]),
    ])
}

#[tokio::test]
async fn a_backup_of_any_provider_goes_on_from_the_calls_so_far() {
    for (first, second) in PROVIDERS.into_iter().flat_map(|one| PROVIDERS.map(|other| (one, other)))
    {
        let runs = Arc::default();
        let view = builder(&runs).build().unwrap().view(&Caller::in_dm("ada"));
        let step = (
            "One moment.",
            &[("pay", "{}"), ("nothing", r#"{"a":1}"#)][..],
            crate::script::End::Whole,
        );
        let (primary, backup) = (
            actor(first, &[Some(step)]),
            actor(second, &[Some(says("Paid, as you asked me to."))]),
        );
        let history = [
            Message::new("Ada", "I am Ada."),
            Message::own("Hello, Ada."),
            Message::new("Ada", "Pay."),
        ];
        let mut turn =
            view.turn(first).with_history(history).with_temperature(0.5).with_field("own_field", 1);
        let models = primary.or(backup.clone());
        let outcome = tokio::spawn(async move { turn.run(&models).await }).await.unwrap().unwrap();

        assert_eq!((outcome.reply().receipt(), runs.load(Ordering::SeqCst)), (Some("✓ pay"), 1));
        assert_eq!(outcome.usage().input(), 20);
        let request = backup.request(0).to_string();
        let conversation = json!(messages(&backup.request(0))).to_string();
        let pieces = [
            "I am Ada.",
            "Hello, Ada.",
            "Pay.",
            "One moment.",
            "\"pay\"",
            "\"nothing\"",
            "Receipt R-7.",
        ];
        pieces.iter().fold(&*conversation, |rest, it| {
            rest.split_once(it).unwrap_or_else(|| panic!("{it} in {conversation}")).1
        });
        assert_eq!(
            [request.matches("cGljdHVyZSEh").count(), request.matches("Error: ").count()],
            [1, 1]
        );
        assert!(request.contains("\"temperature\":0.5"));
        assert_eq!(request.contains("own_field"), first == second);
        assert_eq!(request.contains("skip_thought_signature_validator"), second == Gemini);

        let next = actor(first, &[Some(says("Yes."))]);
        let mut turn = view
            .turn(first)
            .with_earlier([outcome.messages().to_vec()])
            .with_parts([Part::text("Done?")]);
        turn.run(&selfknow::Fallback::from(next.clone())).await.unwrap();
        assert!(next.request(0).to_string().contains("Paid, as you asked me to."));
    }
}

#[tokio::test]
async fn the_about_block_follows_the_model_that_answers() {
    let view = builder(&Arc::default()).build().unwrap().view(&Caller::in_dm("ada"));
    let [first, second, third, last] =
        [Gemini, Anthropic, Gemini, Gemini].map(|it| actor(it, &[None, Some(says("Hi."))]));
    let models = first
        .clone()
        .or(second.clone())
        .or(third.clone())
        .with_turn(|turn| turn.without_media())
        .or(last.clone());
    let recording = Attachment::new("a.ogg", "la la la!").with_mime("audio/ogg");
    let mut turn =
        view.turn(Gemini).with_history([Message::new("Ada", "").with_attachment(recording)]);
    assert_eq!(turn.run(&models).await.unwrap_err().to_string(), "No credit.");
    for (model, hears) in [(&first, true), (&second, false), (&third, false), (&last, true)] {
        let request = model.request(0);
        assert_eq!(
            [system(&request).contains("Recordings"), request.to_string().contains("bGEgbGEgbGEh")],
            [hears; 2]
        );
    }
    assert_eq!(turn.run(&models).await.unwrap().reply().text(), "Hi.");
    assert_eq!(first.request(1), first.request(0));
}

#[tokio::test]
async fn a_question_of_the_backups_is_answered_by_whichever_model_is_up() {
    for (first, second) in [(Anthropic, OpenAiChat), (OpenAiChat, Anthropic), (Gemini, Gemini)] {
        for is_back in [true, false] {
            let (runs, gone) = (Arc::default(), Some(says("They are gone.")));
            let primary = actor(first, &[None, gone.filter(|_| is_back)]);
            let backup = actor(second, &[Some(calls(&[("pay", "{}"), ("erase", "{}")])), gone]);
            let chat = Chat::new(primary.clone().or(backup.clone()));
            let view = builder(&runs).build().unwrap().view(&Caller::in_dm("ada"));
            let question = chat.answer(&view, "Erase them.").await.unwrap();
            let answer =
                chat.answer(&view, question.buttons()[0].command().unwrap()).await.unwrap();
            assert_eq!((&*answer.text(), runs.load(Ordering::SeqCst)), ("They are gone.", 2));
            let request = if is_back { primary } else { backup }.request(1).to_string();
            assert!(
                request.contains("Erase them.") && request.matches("Receipt R-7.").count() == 2,
                "{request}"
            );
        }
    }
}

#[tokio::test]
async fn a_review_falls_back_too_and_its_tokens_are_counted() {
    let seen = Arc::new(AtomicUsize::new(0));
    let total = seen.clone();
    let bot = Bot::builder().observe_usage(move |caller, usage| {
        assert_eq!(caller.id(), "ada");
        total.fetch_add(usage.total() as usize, Ordering::SeqCst);
    });
    let turn = bot.build().unwrap().view(&Caller::in_dm("ada")).turn(Anthropic);
    let mut turn = turn.with_review(Script::new().or(actor(Gemini, &[Some(says("OK"))])));
    let outcome =
        turn.run(&selfknow::Fallback::from(actor(Anthropic, &[Some(says("Hi."))]))).await.unwrap();
    assert_eq!(
        (outcome.check_error(), outcome.usage().total(), seen.load(Ordering::SeqCst)),
        (None, 20, 20)
    );
}

#[tokio::test]
async fn only_the_first_models_refusal_costs_a_message_its_place() {
    let view = || builder(&Arc::default()).build().unwrap().view(&Caller::in_dm("ada"));
    let (primary, view_of_first) = (Script::new().fails("Down.").says("Yes."), view());
    let chat = Chat::new(primary.clone().or(actor(OpenAiChat, &[])));
    for text in ["My word is swordfish.", "Have you got it?"] {
        chat.answer(&view_of_first, text).await.unwrap();
    }
    assert!(primary.requests()[1].contains("swordfish"));

    let (primary, view) =
        (actor(OpenAiChat, &[Some(says("Yes.")), None, Some(says("No."))]), view());
    let chat = Chat::new(primary.clone().or(Script::new()));
    chat.answer(&view, "My word is swordfish.").await.unwrap();
    assert_eq!(chat.answer(&view, "Have you got it?").await.unwrap().text(), "No.");
    assert!(!primary.request(2).to_string().contains("swordfish"));
}

#[tokio::test]
async fn a_backup_starts_anew_where_the_first_model_had_paused() {
    let view = builder(&Arc::default()).build().unwrap().view(&Caller::in_dm("ada"));
    let (mut turn, mut paused) = (view.turn(Anthropic), response(Anthropic, says("Once upon")));
    paused["stop_reason"] = "pause_turn".into();
    turn.request().await.unwrap();
    turn.take(&paused).await.unwrap();
    let backup = actor(OpenAiChat, &[Some(says("A whole tale."))]);
    let outcome = turn.run(&actor(Anthropic, &[]).or(backup.clone())).await.unwrap();
    assert_eq!(
        (&*outcome.reply().text(), messages(&backup.request(0)).len()),
        ("A whole tale.", 1)
    );
}
