use crate::assert_has;
use pollster::block_on;
use selfknow::{Embedder, LocalEmbedder};
use serde_json::{Value, json};
use std::path::Path;

/// A model with no layers and two dimensions, in which `up` and `down` point apart.
fn write_model(folder: &Path) {
    let write = |name: &str, json: Value| {
        std::fs::write(folder.join(name), format!("\u{feff}{json:#}\r\n")).unwrap()
    };
    std::fs::create_dir_all(folder.join("1_Pooling")).unwrap();
    write("modules.json", json!([{ "type": "sentence_transformers.models.Transformer" }]));
    write("sentence_bert_config.json", json!({ "max_seq_length": 8, "do_lower_case": true }));
    write("1_Pooling/config.json", json!({ "pooling_mode_mean_tokens": true }));
    write(
        "config.json",
        json!({
            "model_type": "bert", "vocab_size": 2, "type_vocab_size": 1, "max_position_embeddings": 8,
            "hidden_size": 2, "intermediate_size": 2, "num_hidden_layers": 0, "num_attention_heads": 1,
            "layer_norm_eps": 1e-12,
        }),
    );
    write(
        "tokenizer.json",
        json!({
            "pre_tokenizer": { "type": "Whitespace" },
            "model": { "type": "WordLevel", "vocab": { "down": 0, "up": 1 }, "unk_token": "down" },
        }),
    );
    let (mut header, mut data) = (json!({}), Vec::new());
    for (name, shape, numbers) in [
        ("word_embeddings.weight", json!([2, 2]), &[1_f32, 0.0, 0.0, 1.0][..]),
        ("position_embeddings.weight", json!([8, 2]), &[0.0; 16]),
        ("token_type_embeddings.weight", json!([1, 2]), &[0.0; 2]),
        ("LayerNorm.weight", json!([2]), &[1.0; 2]),
        ("LayerNorm.bias", json!([2]), &[0.0; 2]),
    ] {
        let span = [data.len(), data.len() + numbers.len() * 4];
        header[format!("embeddings.{name}")] =
            json!({ "dtype": "F32", "shape": shape, "data_offsets": span });
        data.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
    }
    let header = header.to_string();
    let bytes = [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &data].concat();
    std::fs::write(folder.join("model.safetensors"), bytes).unwrap();
}

#[test]
fn a_folder_loads_and_a_long_text_is_cut() {
    let folder = tempfile::tempdir().unwrap();
    write_model(folder.path());
    let texts = ["UP".to_owned(), "down ".repeat(8) + &"up ".repeat(500)];
    let vectors = block_on(LocalEmbedder::from_folder(&folder).unwrap().embed(&texts));
    assert_eq!(vectors.unwrap(), [[-1.0, 1.0], [1.0, -1.0]]);
}

#[test]
fn a_missing_damaged_or_foreign_file_is_named() {
    type Harm = fn(Vec<u8>) -> Option<Vec<u8>>;
    fn replaced(bytes: &[u8], old: &str, new: &str) -> Option<Vec<u8>> {
        Some(String::from_utf8_lossy(bytes).replace(old, new).into())
    }
    let cases: [(&str, Harm, &str); 9] = [
        ("tokenizer.json", |_| None, "tokenizer.json: No such file"),
        ("tokenizer.json", |it| Some(it[..30].to_vec()), "tokenizer.json is damaged"),
        (
            "model.safetensors",
            |it| Some(it[..it.len() - 1].to_vec()),
            "model.safetensors is damaged",
        ),
        (
            "model.safetensors",
            |_| Some(b"version https://git-lfs".to_vec()),
            "model.safetensors is damaged",
        ),
        (
            "config.json",
            |it| replaced(&it, "\"bert\"", "\"mpnet\""),
            "has the `model_type` \"mpnet\"",
        ),
        ("config.json", |it| replaced(&it, "heads\": 1", "heads\": 0"), "among 0 heads"),
        (
            "config.json",
            |it| replaced(&it, "layers\": 0", "layers\": 99999999999"),
            "encoder.layer.0",
        ),
        ("modules.json", |it| replaced(&it, "Transformer", "Dense"), "cannot run"),
        ("1_Pooling/config.json", |it| replaced(&it, "mean", "max"), "max_tokens"),
    ];
    for (name, harm, message) in cases {
        let folder = tempfile::tempdir().unwrap();
        write_model(folder.path());
        let path = folder.path().join(name);
        match harm(std::fs::read(&path).unwrap()) {
            Some(bytes) => std::fs::write(&path, bytes).unwrap(),
            None => std::fs::remove_file(&path).unwrap(),
        }
        assert_has(&LocalEmbedder::from_folder(&folder).unwrap_err().to_string(), message);
    }
    for name in ["", "../etc", "a/b/c", "/models/mini", "a b"] {
        assert_has(
            &LocalEmbedder::from_hub(name).unwrap_err().to_string(),
            "is not the name of a model",
        );
    }
}

/// `vectors.py` wrote them.
#[test]
#[ignore = "downloads two models from Hugging Face"]
fn vectors_agree_with_sentence_transformers() {
    let all: serde_json::Map<String, Value> =
        serde_json::from_str(include_str!("vectors.json")).unwrap();
    assert_eq!(all.len(), 2);
    for (model, cases) in all {
        let embedder = LocalEmbedder::from_hub(&model).unwrap();
        for (text, times, theirs) in
            serde_json::from_value::<Vec<(String, usize, Vec<f32>)>>(cases).unwrap()
        {
            let ours = block_on(embedder.embed(&[text.repeat(times)])).unwrap().remove(0);
            let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
            let cosine = dot(&ours, &theirs) / (dot(&ours, &ours) * dot(&theirs, &theirs)).sqrt();
            println!("{model}: {cosine:.6} for {text:?}");
            assert!(cosine >= 0.999, "{model}: {cosine} for {text:?}");
        }
    }
}
