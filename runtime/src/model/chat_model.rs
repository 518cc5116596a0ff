//! What answers the requests of a chat, or of a review.

use crate::dispatch::execute::survive;
use crate::model::fallback::Fallback;
use crate::model::provider::Provider;
use crate::value::error::Error;
use serde_json::Value;
use std::pin::Pin;
use std::sync::Arc;

/// The model behind a [`Chat`](crate::Chat). Implement it to use a client of your own.
///
/// ```
/// use selfknow::{Chat, ChatModel, Error, Provider};
/// use serde_json::{Value, json};
///
/// struct Agreeable;
///
/// impl ChatModel for Agreeable {
///     fn provider(&self) -> Provider {
///         Provider::OpenAiChat
///     }
///
///     async fn send(&self, _request: Value) -> Result<Value, Error> {
///         Ok(json!({ "choices": [{ "message": { "content": "Quite so." } }] }))
///     }
/// }
///
/// let chat = Chat::new(Agreeable);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a chat's model",
    note = "pass an `Endpoint` or a `Script` by value, or implement `ChatModel`"
)]
pub trait ChatModel: Send + Sync + 'static {
    /// The format of its requests and responses.
    fn provider(&self) -> Provider;

    /// Sends the body of one request, which lacks the model's name, and gives that of the response.
    ///
    /// An error is for the host alone. Put the provider's own message in it, by which a request that
    /// is past the model's context is known. Use [`Error::invalid`] where the provider refused the
    /// request for what it held, so that the message is left out of later ones.
    fn send(&self, request: Value) -> impl Future<Output = Result<Value, Error>> + Send;

    /// The same, but it hands the answer's words to `words` as they arrive. A
    /// [`ResponseStream`](crate::ResponseStream) finds them. By default this is `send`.
    fn stream(
        &self,
        request: Value,
        words: &mut (dyn FnMut(&str) + Send),
    ) -> impl Future<Output = Result<Value, Error>> + Send {
        let _ = words;
        self.send(request)
    }

    /// This model, and `backup` for when it fails.
    fn or(self, backup: impl Into<Fallback>) -> Fallback
    where
        Self: Sized,
    {
        Fallback::from(self).or(backup)
    }
}

#[diagnostic::do_not_recommend]
impl<M: ChatModel> ChatModel for Arc<M> {
    fn provider(&self) -> Provider {
        M::provider(self)
    }

    fn send(&self, request: Value) -> impl Future<Output = Result<Value, Error>> + Send {
        M::send(self, request)
    }

    fn stream(
        &self,
        request: Value,
        words: &mut (dyn FnMut(&str) + Send),
    ) -> impl Future<Output = Result<Value, Error>> + Send {
        M::stream(self, request, words)
    }
}

pub(crate) type Follow<'a> = &'a mut (dyn FnMut(&str) + Send);

type Pending<'a> = Pin<Box<dyn Future<Output = Result<Value, Error>> + Send + 'a>>;

/// [`ChatModel`], as a trait object.
pub(crate) trait AnyModel: Send + Sync {
    fn provider(&self) -> Provider;
    /// With `words`, it streams.
    fn ask<'a>(&'a self, request: Value, words: Option<Follow<'a>>) -> Pending<'a>;
}

impl<M: ChatModel> AnyModel for M {
    fn provider(&self) -> Provider {
        ChatModel::provider(self)
    }

    fn ask<'a>(&'a self, request: Value, words: Option<Follow<'a>>) -> Pending<'a> {
        let sending: Pending<'a> = Box::pin(async move {
            match words {
                Some(words) => self.stream(request, words).await,
                None => self.send(request).await,
            }
        });
        Box::pin(async {
            let sent = survive(|| sending).await;
            sent.unwrap_or_else(|| Err(Error::failed("The model's client panicked.")))
        })
    }
}
