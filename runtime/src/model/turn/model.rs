//! What answers a turn's requests.

use crate::model::fallback::Fallback;
use crate::value::error::Error;
use serde_json::Value;

/// What answers a [`Turn`](crate::Turn)'s requests: an `&Endpoint`, a `&Fallback`, or an async function from the
/// request's body to the response's.
///
/// Write a closure as `async move |request: Value| { .. }`, and let it own what it uses. If it holds
/// a reference, rustc cannot prove that the turn is `Send`, and `tokio::spawn` refuses it.
///
/// ```
/// # use {selfknow::{Error, Turn}, serde_json::Value};
/// # async fn post(_: &str, request: Value) -> Result<Value, Error> { Ok(request) }
/// # fn spawn(_: impl Future + Send + 'static) {}
/// fn start(mut turn: Turn, url: String) {
///     spawn(async move { turn.run(async move |request: Value| post(&url, request).await).await });
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot answer a turn",
    note = "pass `&endpoint`, or an async function from `serde_json::Value` to a `Result` of one"
)]
pub trait Model {
    /// Sends one request.
    fn respond(&mut self, request: Value) -> impl Future<Output = Result<Value, Error>>;

    /// The same, but it hands the answer's words to `words` as they arrive. It is used if the turn
    /// has an [`on_draft`](crate::Turn::on_draft). By default this is `respond`.
    fn respond_streaming(
        &mut self,
        request: Value,
        words: &mut (dyn FnMut(&str) + Send),
    ) -> impl Future<Output = Result<Value, Error>> {
        let _ = words;
        self.respond(request)
    }

    #[doc(hidden)]
    fn as_fallback(&self) -> Option<Fallback> {
        None
    }
}

#[diagnostic::do_not_recommend]
impl<F, E> Model for F
where
    F: AsyncFnMut(Value) -> Result<Value, E>,
    E: Into<Box<dyn std::error::Error + Send + Sync>>,
{
    async fn respond(&mut self, request: Value) -> Result<Value, Error> {
        self(request).await.map_err(|cause| match cause.into().downcast::<Error>() {
            Ok(own) => *own,
            Err(cause) => Error::failed(&cause).with_source(cause),
        })
    }
}
