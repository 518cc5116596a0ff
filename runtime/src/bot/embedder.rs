//! What turns texts into vectors.

use crate::value::error::Error;

/// Turns texts into vectors that are near each other when their meanings are. Give one to
/// [`Builder::embedder`](crate::Builder::embedder). Feature `embeddings` has a local one.
///
/// ```
/// use selfknow::{Bot, Caller, Embedder, Entry, Error};
///
/// /// Stands in for a POST to a provider's `/embeddings`.
/// struct Provider;
///
/// impl Embedder for Provider {
///     async fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Error> {
///         # let place = |text: &String| if text.contains("loud") || text.contains("ears") { 0 } else { text.len() % 98 + 1 };
///         # let vector = |text| (0..99).map(|at| f32::from(at == place(text))).collect();
///         Ok(texts.iter().map(vector).collect())
///     }
/// }
///
/// # pollster::block_on(async {
/// let volume = Entry::command("volume", "Set how loud the music is.");
/// let bot = Bot::builder().entry(volume).embedder(Provider).build()?;
/// bot.warm_up().await?;
/// let view = bot.view(&Caller::in_dm("ada"));
/// assert_eq!(view.search_by_meaning("my ears hurt").await[0].name(), "volume");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// # }).unwrap();
/// ```
pub trait Embedder: Send + Sync + 'static {
    /// One vector for each text, in order, all with the same number of dimensions and of any
    /// length. It is given at most 32 texts at a time, and none is empty.
    fn embed(&self, texts: &[String]) -> impl Future<Output = Result<Vec<Vec<f32>>, Error>> + Send;
}
