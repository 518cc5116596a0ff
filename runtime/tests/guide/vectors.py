"""Prints vectors.json, with the Python sentence-transformers."""
import json

from sentence_transformers import SentenceTransformer

TEXTS = [
    ("make it louder", 1),
    ("  Wie spät ist es?\nCafé, NAÏVE & co. 🎵 ", 1),
    ("音量を上げて，隨機播放 и громче", 1),
    ("This one is longer than the model reads. ", 40),
]
vectors = {}
for name in ["all-MiniLM-L6-v2", "paraphrase-multilingual-MiniLM-L12-v2"]:
    model = SentenceTransformer(f"sentence-transformers/{name}", device="cpu")
    rounded = lambda text: [round(float(x) * 10_000) for x in model.encode(text, normalize_embeddings=True)]
    vectors[name] = [[text, times, rounded(text * times)] for text, times in TEXTS]
print(json.dumps(vectors, ensure_ascii=False, separators=(",", ":")))
