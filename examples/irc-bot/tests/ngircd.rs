//! The bot, an operator and a member, on a real IRC server on loopback.

mod server;

use server::{Person, ngircd, start};

impl Person {
    async fn asks(&mut self, target: &str, text: &str) -> String {
        self.0.send_privmsg(target, text).unwrap();
        self.hears().await
    }
}

#[tokio::test]
#[ignore = "needs ngircd"]
async fn people_use_the_bot_through_a_real_server() {
    let (port, _server) = ngircd();
    // Whoever joins a channel first is its operator.
    let mut ada = Person::join("ada", port).await;
    let _bot = start(env!("CARGO_BIN_EXE_irc-bot"), &["127.0.0.1", &port.to_string(), "#club"]);
    ada.sees_join("selfknow").await;
    assert_eq!(ada.asks("#club", "!motto set Be \x01kind to all").await, "#club: Changed.");

    let mut bob = Person::join("bob", port).await;
    bob.0.send_privmsg("#club", "!another-bots-command").unwrap();
    assert_eq!(bob.asks("#club", "!motto show").await, "#club: Be  kind to all");
    let refusal = "`!motto set` is not available: needs the Manage Channels permission.";
    assert_eq!(bob.asks("#club", "!motto set Mine").await, format!("bob: {refusal}"));
    assert_eq!(bob.asks("selfknow", "!private 10.0.0.1").await, "bob: 10.0.0.1 is private.");
    assert!(bob.asks("selfknow", "!privat").await.ends_with("did you mean `!private`?"));
    assert!(bob.asks("selfknow", "!private 10.0").await.contains("invalid IPv4 address"));
    assert_eq!(bob.hears().await, "bob: Usage: `!private <address>`");

    assert_eq!(bob.asks("#club", "!help change the motto").await, "bob: ## Commands");
    bob.hears().await;
    let line = bob.hears().await;
    assert!(line.contains("`!motto set <text>`") && line.contains("unavailable: needs"), "{line}");
}
