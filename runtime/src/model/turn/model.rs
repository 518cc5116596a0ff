//! What answers a turn's requests.

use crate::value::error::Error;
use serde_json::Value;

/// What answers a [`Turn`](crate::Turn)'s requests: an `&Endpoint`, or an async function from the
/// request's body to the response's. Write a closure as `async |request: Value| { .. }`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot answer a turn",
    note = "pass `&endpoint`, or an async function from `serde_json::Value` to a `Result` of one"
)]
pub trait Model {
    /// Sends one request.
    fn respond(&mut self, request: Value) -> impl Future<Output = Result<Value, Error>>;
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
