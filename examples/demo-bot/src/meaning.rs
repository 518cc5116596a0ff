//! A flag to search by meaning.

use selfknow::{Builder, Error};

#[derive(clap::Args)]
#[group(id = "MeaningFlags")]
pub struct Flags {
    /// Search by meaning with this model, such as all-MiniLM-L6-v2: a folder, or a name to download
    #[arg(long, value_name = "MODEL", global = true)]
    embedder: Option<String>,
}

impl Flags {
    #[cfg(feature = "embeddings")]
    pub fn join(&self, builder: Builder) -> Result<Builder, Error> {
        use selfknow::{LocalEmbedder, Progress};
        Ok(match &self.embedder {
            Some(it) if std::path::Path::new(it).is_dir() => {
                builder.embedder(LocalEmbedder::from_folder(it)?)
            }
            Some(name) => {
                builder.embedder(LocalEmbedder::from_hub_with(name, &Progress::on_terminal())?)
            }
            None => builder,
        })
    }

    #[cfg(not(feature = "embeddings"))]
    pub fn join(&self, builder: Builder) -> Result<Builder, Error> {
        match self.embedder {
            Some(_) => Err(Error::invalid(
                "`--embedder` needs `cargo run --release --features embeddings`",
            )),
            None => Ok(builder),
        }
    }
}
