//! BERT's encoder, for one text at a time. candle-transformers has one too, but takes minutes to
//! compile for its hundred other models.

use candle_core::{Module, Result, Tensor, bail};
use candle_nn::ops::softmax_last_dim;
use candle_nn::{Embedding, LayerNorm, Linear, VarBuilder, embedding, layer_norm, linear};

#[derive(serde::Deserialize)]
pub(super) struct Config {
    vocab_size: usize,
    type_vocab_size: usize,
    pub(super) max_position_embeddings: usize,
    hidden_size: usize,
    intermediate_size: usize,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    layer_norm_eps: f64,
}

pub(super) struct Bert {
    words: Embedding,
    /// With the vector of the first segment added.
    positions: Tensor,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

struct Layer {
    heads: usize,
    query: Linear,
    key: Linear,
    value: Linear,
    attended: Output,
    widen: Linear,
    narrowed: Output,
}

/// Projects a result, and adds it to what it was made from.
struct Output(Linear, LayerNorm);

impl Bert {
    pub(super) fn load(weights: &VarBuilder, config: &Config) -> Result<Self> {
        let &Config {
            hidden_size: width, intermediate_size: wide, num_attention_heads: heads, ..
        } = config;
        if width.checked_rem(heads) != Some(0) {
            bail!("its width of {width} cannot be shared among {heads} heads");
        }
        let table = |name, rows| embedding(rows, width, weights.pp("embeddings").pp(name));
        let norm = |at: VarBuilder| layer_norm(width, config.layer_norm_eps, at.pp("LayerNorm"));
        let output = |from, at: VarBuilder| {
            Result::Ok(Output(linear(from, width, at.pp("dense"))?, norm(at)?))
        };
        let layer = |number: usize| {
            let at = weights.pp("encoder.layer").pp(number);
            let square = |name| linear(width, width, at.pp("attention.self").pp(name));
            Ok(Layer {
                heads,
                query: square("query")?,
                key: square("key")?,
                value: square("value")?,
                attended: output(width, at.pp("attention.output"))?,
                widen: linear(width, wide, at.pp("intermediate.dense"))?,
                narrowed: output(wide, at.pp("output"))?,
            })
        };
        let segment =
            table("token_type_embeddings", config.type_vocab_size)?.embeddings().get(0)?;
        let positions = table("position_embeddings", config.max_position_embeddings)?;
        Ok(Self {
            words: table("word_embeddings", config.vocab_size)?,
            positions: positions.embeddings().broadcast_add(&segment)?,
            norm: norm(weights.pp("embeddings"))?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?,
        })
    }

    /// One row for each token.
    pub(super) fn forward(&self, tokens: &[u32]) -> Result<Tensor> {
        let words = self.words.forward(&Tensor::new(tokens, self.positions.device())?)?;
        let start = self.norm.forward(&(words + self.positions.narrow(0, 0, tokens.len())?)?)?;
        self.layers.iter().try_fold(start, |rows, layer| layer.forward(&rows))
    }
}

impl Layer {
    fn forward(&self, rows: &Tensor) -> Result<Tensor> {
        let (count, width) = rows.dims2()?;
        let each = width / self.heads;
        let by_head = |of: &Linear| {
            of.forward(rows)?.reshape((count, self.heads, each))?.transpose(0, 1)?.contiguous()
        };
        let scores =
            (by_head(&self.query)?.matmul(&by_head(&self.key)?.t()?)? / (each as f64).sqrt())?;
        let mixed = softmax_last_dim(&scores)?.matmul(&by_head(&self.value)?)?;
        let rows = self.attended.forward(&mixed.transpose(0, 1)?.reshape((count, width))?, rows)?;
        self.narrowed.forward(&self.widen.forward(&rows)?.gelu_erf()?, &rows)
    }
}

impl Output {
    fn forward(&self, result: &Tensor, source: &Tensor) -> Result<Tensor> {
        self.1.forward(&(self.0.forward(result)? + source)?)
    }
}
