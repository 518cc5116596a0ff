//! Parts as message content.

use crate::replies::{PROVIDERS, check_types};
use selfknow::Provider::{Anthropic, Gemini, OpenAiChat, OpenAiResponses};
use selfknow::{Attachment, Part};
use serde_json::json;

#[test]
fn each_provider_gets_what_it_takes_and_a_note_for_the_rest() {
    let file = |name: &str| Part::File(Attachment::new(name, "abc"));
    let parts = [file("a.PDF"), file("b.mp3"), Part::image("image/gif", *b"abc"), file("c.zip")];
    let expected = [
        (OpenAiChat, ["/file/file_data", "/input_audio/data", "/image_url/url", ""]),
        (OpenAiResponses, ["/file_data", "", "/image_url", ""]),
        (Anthropic, ["/source/data", "", "/source/data", ""]),
        (Gemini, ["/inlineData/data", "/inlineData/data", "", ""]),
    ];
    for (provider, places) in expected {
        check_types(provider, &provider.user_message(&parts));
        let message = provider.user_message(&parts);
        let blocks = message.get("parts").unwrap_or(&message["content"]).as_array().unwrap();
        assert_eq!(blocks.len(), places.len());
        for (block, place) in blocks.iter().zip(places) {
            let (place, text) =
                if place.is_empty() { ("/text", "is not shown") } else { (place, "YWJj") };
            assert!(block.pointer(place).unwrap().as_str().unwrap().contains(text), "{block}");
        }
    }
}

#[test]
fn text_alone_is_a_plain_string_for_chat_completions() {
    let parts =
        [Part::text("Read it."), Part::text(" "), Part::File(Attachment::new("a.txt", "```"))];
    let expected = json!({ "role": "user", "content": "Read it.\n````\n```\n````" });
    assert_eq!(OpenAiChat.user_message(&parts), expected);
}

#[test]
fn no_message_is_empty_and_no_address_is_sent() {
    let remote = Attachment::remote("cat.png", 3, "https://example.com/TOKEN/cat.png");
    for provider in PROVIDERS {
        assert!(provider.user_message(&[Part::text("")]).to_string().contains("empty message"));
        let message = provider.user_message(&[Part::File(remote.clone())]).to_string();
        assert!(message.contains("not downloaded") && !message.contains("TOKEN"));
    }
}
