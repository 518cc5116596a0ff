//! Asks the model, and runs the tools that it calls until it has an answer.

use selfknow::{Part, Provider, Reply, View};
use serde_json::{Value, json};
use std::error::Error;
use std::time::Duration;

const PROVIDER: Provider = Provider::OpenAiChat;
const PERSONA: &str = "You are a friendly Discord bot. Answer the last message, briefly.";
const MAX_ROUNDS: usize = 8;

pub struct Model {
    client: reqwest::Client,
    url: String,
    name: String,
    key: Option<String>,
}

impl Model {
    pub fn new(base_url: &str, name: String, key: Option<String>) -> Self {
        let url = format!("{}/chat/completions", base_url.trim_end_matches('/'));
        Self { client: reqwest::Client::new(), url, name, key }
    }

    pub async fn answer(
        &self,
        view: &View,
        chat: &[Part],
    ) -> Result<Reply, Box<dyn Error + Send + Sync>> {
        let system =
            json!({ "role": "system", "content": format!("{PERSONA}\n\n{}", view.about()) });
        let mut messages = vec![system, PROVIDER.user_message(chat)];
        let tools = PROVIDER.tools(&view.tools())?;
        let mut files = Vec::new();
        for _ in 0..MAX_ROUNDS {
            let request = json!({ "model": self.name, "messages": messages, "tools": tools });
            let answer = PROVIDER.answer(view, &self.post(&request).await?).await?;
            files.extend_from_slice(answer.files());
            if answer.is_final() {
                return Ok(files.into_iter().fold(Reply::new(answer.text()), Reply::with_file));
            }
            messages.extend_from_slice(answer.messages());
        }
        Err(format!("the model was still calling tools after {MAX_ROUNDS} rounds").into())
    }

    async fn post(&self, body: &Value) -> reqwest::Result<Value> {
        let request = self.client.post(&self.url).timeout(Duration::from_secs(120)).json(body);
        self.key
            .iter()
            .fold(request, reqwest::RequestBuilder::bearer_auth)
            .send()
            .await?
            .json()
            .await
    }
}
