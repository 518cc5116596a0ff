//! Reads a sentence-transformers folder, and makes one vector of a text as that library does.

use super::bert::{Bert, Config};
use candle_core::{DType, Device};
use candle_nn::VarBuilder;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use std::fmt::Display;
use std::path::Path;
use tokenizers::{Tokenizer, TruncationParams};

const MODULES: &str = "modules.json";
const CONFIG: &str = "config.json";
const SETTINGS: &str = "sentence_bert_config.json";
const POOLING: &str = "1_Pooling/config.json";
const TOKENIZER: &str = "tokenizer.json";
const WEIGHTS: &str = "model.safetensors";

/// The small ones come first.
pub(super) const FILES: [&str; 6] = [MODULES, CONFIG, SETTINGS, POOLING, TOKENIZER, WEIGHTS];

const OTHER: &str = "use one such as all-MiniLM-L6-v2";

pub(super) struct Model {
    tokenizer: Tokenizer,
    bert: Bert,
    lowers_case: bool,
    /// The first token stands for the text, and not the mean of them all.
    takes_first: bool,
}

#[derive(Deserialize)]
struct Module {
    r#type: String,
}

#[derive(Deserialize)]
struct Settings {
    max_seq_length: Option<usize>,
    #[serde(default)]
    do_lower_case: bool,
}

impl Model {
    pub(super) fn load(path: &Path) -> Result<Self, String> {
        let folder = Folder(path);
        let modules: Vec<Module> = folder.json(MODULES)?;
        let is_known = |it: &&Module| {
            [".Transformer", ".Pooling", ".Normalize"].iter().any(|name| it.r#type.ends_with(name))
        };
        if let Some(module) = modules.iter().find(|it| !is_known(it)) {
            return Err(folder.unfit(MODULES, format_args!("the module {:?}", module.r#type)));
        }
        let outline: Value = folder.json(CONFIG)?;
        for (key, known) in [
            ("model_type", "bert"),
            ("hidden_act", "gelu"),
            ("position_embedding_type", "absolute"),
        ] {
            if outline.get(key).is_some_and(|value| value != known) {
                return Err(folder.unfit(CONFIG, format_args!("the `{key}` {}", outline[key])));
            }
        }
        let config: Config = folder.json(CONFIG)?;
        let settings: Settings = folder.json(SETTINGS)?;
        let pooling: Map<String, Value> = folder.json(POOLING)?;
        let flags = pooling.iter().filter(|(_, value)| **value == true);
        let flags = flags.filter_map(|(key, _)| key.strip_prefix("pooling_mode_"));
        let modes: Vec<&str> =
            flags.chain(pooling.get("pooling_mode").and_then(Value::as_str)).collect();
        let takes_first = match modes[..] {
            ["mean_tokens" | "mean"] => false,
            ["cls_token" | "cls"] => true,
            _ => return Err(folder.unfit(POOLING, format_args!("the pooling {modes:?}"))),
        };

        let mut tokenizer: Tokenizer = folder.json(TOKENIZER)?;
        let max_length = settings
            .max_seq_length
            .unwrap_or(usize::MAX)
            .min(config.max_position_embeddings)
            .max(8);
        let truncation = TruncationParams { max_length, ..TruncationParams::default() };
        tokenizer
            .with_padding(None)
            .with_truncation(Some(truncation))
            .map_err(|it| folder.damaged(TOKENIZER, it))?;
        let weights =
            VarBuilder::from_buffered_safetensors(folder.bytes(WEIGHTS)?, DType::F32, &Device::Cpu);
        let bert = weights
            .and_then(|it| Bert::load(&it, &config))
            .map_err(|it| folder.damaged(WEIGHTS, it))?;
        Ok(Self { tokenizer, bert, lowers_case: settings.do_lower_case, takes_first })
    }

    pub(super) fn embed(&self, text: &str) -> tokenizers::Result<Vec<f32>> {
        let text =
            if self.lowers_case { text.trim().to_lowercase() } else { text.trim().to_owned() };
        let tokens = self.bert.forward(self.tokenizer.encode_fast(text, true)?.get_ids())?;
        Ok(if self.takes_first { tokens.get(0) } else { tokens.mean(0) }?.to_vec1()?)
    }
}

struct Folder<'a>(&'a Path);

impl Folder<'_> {
    fn bytes(&self, file: &str) -> Result<Vec<u8>, String> {
        let path = self.0.join(file);
        std::fs::read(&path).map_err(|cause| {
            format!(
                "{}: {cause}; the folder of a sentence-transformers model has {}.",
                path.display(),
                FILES.join(", ")
            )
        })
    }

    fn json<T: DeserializeOwned>(&self, file: &str) -> Result<T, String> {
        let bytes = self.bytes(file)?;
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        serde_json::from_slice(bytes).map_err(|cause| self.damaged(file, cause))
    }

    fn damaged(&self, file: &str, cause: impl Display) -> String {
        // candle puts a backtrace under its message.
        let cause = cause.to_string();
        let cause = cause.lines().next().unwrap_or_default();
        format!(
            "{} is damaged: {cause}; delete it and download it again.",
            self.0.join(file).display()
        )
    }

    fn unfit(&self, file: &str, what: impl Display) -> String {
        format!(
            "{} has {what}, which this embedder cannot run; {OTHER}.",
            self.0.join(file).display()
        )
    }
}
