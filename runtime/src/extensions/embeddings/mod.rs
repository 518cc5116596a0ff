//! A sentence-transformers model that runs in this process.

mod bert;
mod hub;
mod model;

use crate::bot::embedder::Embedder;
use crate::dispatch::offload::Offload;
use crate::value::error::Error;
use crate::value::progress::Progress;
use model::Model;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// An [`Embedder`] that runs a sentence-transformers model of the BERT family on the CPU, on a
/// thread of its own. Cheap to clone.
///
/// Use `all-MiniLM-L6-v2` (90 MB) for English, and `paraphrase-multilingual-MiniLM-L12-v2` (480 MB)
/// for a bot whose members write in several languages.
///
/// Those two are fetched at fixed commits. Other models work if they have safetensors weights, and mean or
/// first-token pooling.
///
/// ```no_run
/// use selfknow::{Bot, LocalEmbedder};
///
/// # pollster::block_on(async {
/// let bot = Bot::builder().embedder(LocalEmbedder::from_hub("all-MiniLM-L6-v2")?).build()?;
/// bot.warm_up().await?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// # }).unwrap();
/// ```
#[derive(Clone)]
pub struct LocalEmbedder {
    offload: Offload,
    model: Arc<Model>,
    folder: PathBuf,
}

impl LocalEmbedder {
    /// Loads the model that sentence-transformers saved in this folder. It never uses the network.
    pub fn from_folder(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref().to_owned();
        Ok(Self {
            offload: Offload::default(),
            model: Arc::new(Model::load(&folder).map_err(Error::failed)?),
            folder,
        })
    }

    /// Loads a model by its name on Hugging Face, and first downloads it if this user has no copy.
    /// That blocks, so call it at the start. A name with no owner is one of `sentence-transformers`.
    ///
    /// Copies are kept in `selfknow/models` in the user's cache folder. `HF_ENDPOINT` names a mirror.
    pub fn from_hub(name: &str) -> Result<Self, Error> {
        Self::from_hub_with(name, &Progress::default())
    }

    /// The same, and reports the bytes of each file as it is downloaded.
    ///
    /// ```no_run
    /// use selfknow::{LocalEmbedder, Progress};
    ///
    /// let embedder = LocalEmbedder::from_hub_with("all-MiniLM-L6-v2", &Progress::on_terminal())?;
    /// # Ok::<(), selfknow::Error>(())
    /// ```
    pub fn from_hub_with(name: &str, progress: &Progress) -> Result<Self, Error> {
        Self::from_folder(hub::fetch(name, progress).map_err(Error::failed)?)
    }
}

impl Embedder for LocalEmbedder {
    async fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Error> {
        let (model, texts) = (self.model.clone(), texts.to_vec());
        let work = move || texts.iter().map(|text| model.embed(text)).collect::<Result<_, _>>();
        let vectors = self
            .offload
            .run_own(work)
            .await
            .unwrap_or_else(|| Err("it is too busy, or crashed".into()));
        vectors.map_err(|cause| {
            Error::failed(format_args!("The model in {} failed: {cause}", self.folder.display()))
        })
    }
}

impl fmt::Debug for LocalEmbedder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LocalEmbedder").field("folder", &self.folder).finish_non_exhaustive()
    }
}
