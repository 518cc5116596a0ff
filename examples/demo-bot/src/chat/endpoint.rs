//! The model's end of the conversation.

use super::{Flags, Outcome};
use async_openai::error::OpenAIError;
use async_openai::{Client, config::OpenAIConfig};
use serde_json::{Value, json};
use std::error::Error;
use std::time::Duration;

/// How much of an error page is worth reading.
const MAX_SHOWN: usize = 400;

pub struct Endpoint {
    client: Client<OpenAIConfig>,
    model: String,
    timeout: Duration,
}

impl Endpoint {
    pub fn new(flags: &Flags) -> Outcome<Self> {
        let url = given(&flags.url).ok_or("no endpoint; give `--url` or set OPENAI_BASE_URL")?;
        let model = given(&flags.model).ok_or("no model; give `--model` or set OPENAI_MODEL")?;
        let key = given(&flags.key).unwrap_or_default();
        if !reqwest::Url::parse(url).is_ok_and(|url| ["http", "https"].contains(&url.scheme())) {
            return Err(
                "the endpoint's address must be a URL that starts with https:// or http://".into(),
            );
        }
        if !key.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err("the key has a space or an odd character in it; copy it again".into());
        }
        // The client would read these two from the environment, and send them to any endpoint.
        let config = OpenAIConfig::new().with_org_id("").with_project_id("");
        let config = config.with_api_base(url.trim_end_matches('/')).with_api_key(key);
        Ok(Self {
            client: Client::build(reqwest::Client::builder().build()?, config),
            model: model.to_owned(),
            timeout: Duration::from_secs(flags.timeout.get().into()),
        })
    }

    /// The body of the response. The client retries a rate limit or a server's fault three times.
    pub async fn complete(&self, messages: &[&Value], tools: &[Value]) -> Outcome<Value> {
        let mut request = json!({ "model": self.model, "messages": messages });
        if !tools.is_empty() {
            request["tools"] = tools.into();
        }
        let response =
            tokio::time::timeout(self.timeout, self.client.chat().create_byot(request)).await;
        let late = |_| format!("no reply in {:?}; `--timeout` allows longer", self.timeout);
        Ok(response.map_err(late)?.map_err(explain)?)
    }
}

fn given(flag: &Option<String>) -> Option<&str> {
    flag.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

fn explain(error: OpenAIError) -> String {
    let text = match error {
        OpenAIError::ApiError(refusal) => {
            format!("the endpoint answered {}: {}", refusal.status_code, refusal.api_error.message)
        }
        OpenAIError::JSONDeserialize(_, body) => {
            format!(
                "the endpoint's answer is not in OpenAI's format; check `--url`. It said: {body}"
            )
        }
        OpenAIError::Reqwest(error) => {
            let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
            format!("cannot reach the endpoint: {}", causes.last().unwrap_or(&error))
        }
        other => other.to_string(),
    };
    text.chars().take(MAX_SHOWN).collect()
}
