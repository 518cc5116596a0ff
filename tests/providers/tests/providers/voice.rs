//! Voice messages, written down by an endpoint.

use crate::wire::{ok, serve, status};
use selfknow::Provider::OpenAiChat;
use selfknow::{Attachment, Bot, Caller, Endpoint, Message, Script};
use serde_json::json;

#[tokio::test]
async fn a_voice_message_is_sent_once_and_the_bot_says_that_it_hears() {
    let (url, seen) = serve([ok(json!({ "text": " Wake me at six. " }))]);
    let ears = Endpoint::new(OpenAiChat, format!("{url}/v1"), "scribe").with_key("sk-secret");
    let deaf = Bot::builder()
        .entry(selfknow::Entry::attachment("picture", "Pictures").with_mime(["image/*"]));
    let hearing = deaf.clone().entry(ears.transcriber()).build().unwrap();
    hearing.check().unwrap();
    let [deaf, hearing] =
        [deaf.build().unwrap(), hearing].map(|bot| bot.view(&Caller::in_dm("ada")));
    for (view, hears) in [(&deaf, false), (&hearing, true)] {
        let about = view.about();
        let unheard =
            about.lines().find(|line| line.starts_with("You cannot see or hear")).unwrap();
        assert_eq!(unheard.replace("other sound", "").contains("sound"), !hears, "{about}");
        assert_eq!(
            view.brief("Can you listen to my voice message?").await.contains("You can hear"),
            hears
        );
    }

    let voice = Attachment::new("my \"name\"\r\n.oga", "OggS la la").with_mime("audio/ogg");
    let script = Script::new().says("I will.").says("At six.");
    for _ in 0..2 {
        let history = [Message::new("Ada", "").with_voice(voice.clone())];
        hearing.turn(OpenAiChat).with_history(history).run(&script).await.unwrap();
    }
    assert!(script.requests().iter().all(|it| it.contains("Wake me at six.")));
    let [sent] = &Vec::from_iter(seen.try_iter())[..] else { panic!("not just one request") };
    assert_eq!(sent.path, "/v1/audio/transcriptions");
    let pieces = [
        "multipart/form-data",
        "Bearer sk-secret",
        "\"model\"\r\n\r\nscribe\r\n",
        "filename=\"audio.ogg\"\r\nContent-Type: audio/ogg\r\n\r\nOggS la la\r\n",
    ];
    assert!(
        pieces.iter().all(|it| sent.raw.contains(it)) && !sent.raw.contains("application/json"),
        "{}",
        sent.raw
    );
}

#[tokio::test]
async fn only_a_failure_that_may_pass_is_tried_again_and_none_reaches_the_model() {
    let refusal = |head| status(head, json!({ "error": { "message": "Inner detail." } }));
    let (url, seen) =
        serve([refusal("401 Unauthorized"), refusal("400 Bad Request"), ok(json!({ "text": "" }))]);
    let bot = Bot::builder().entry(Endpoint::new(OpenAiChat, url, "scribe").transcriber());
    let view = bot.build().unwrap().view(&Caller::in_dm("ada"));
    for _ in 0..3 {
        let parts = view.open(Attachment::new("A.MP3", "noise")).await;
        assert!(
            parts[0].to_string().contains("could not be transcribed")
                && !format!("{parts:?}").contains("Inner"),
            "{parts:?}"
        );
    }
    assert_eq!(seen.try_iter().filter(|it| it.raw.contains("audio.mp3")).count(), 2);
    assert!(
        format!("{:?}", view.open(Attachment::new("a.wav", "silence")).await).contains("No speech")
    );
}
