"""Fetching, converting and doing without the sentence encoders."""

import hashlib
import json
import random
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from huggingface_hub import constants
from safetensors.numpy import save_file
from scipy.special import erf, softmax
from tokenizers import Tokenizer

import sitescape
from mining.text.encoder import loading
from mining.text.encoder.installation import install
from mining.text.encoder.loading import load_encoder
from mining.text.encoder.models import ENGLISH, LAYERS, TOKENIZER, WEIGHTS, models_folder
from mining.text.encoder.vocabulary import is_unigram, unigram_ids
from tests.map.markets import companies
from tests.meaning.markets import firm, mixed_market

WIDTH, HEADS = 32, 2
SENTENCE = "We recycle plastic waste"


@pytest.fixture
def source(models, tmp_path, monkeypatch):
    """A folder with a small random BERT and its weights. The models' own folder is then an empty one."""
    folder, rng = tmp_path / "tiny", np.random.default_rng(0)
    folder.mkdir()
    (folder / TOKENIZER).write_bytes((models_folder() / "english" / TOKENIZER).read_bytes())
    config = {"model_type": "bert", "hidden_act": "gelu", "hidden_size": WIDTH, "layer_norm_eps": 1e-12}
    (folder / "config.json").write_text(json.dumps(config | {"num_hidden_layers": 1, "num_attention_heads": HEADS}))
    rows = {"word": 30522, "position": 128, "token_type": 2}
    shapes = {f"embeddings.{name}_embeddings.weight": (count, WIDTH) for name, count in rows.items()}
    dense = ["attention.self.query", "attention.self.key", "attention.self.value"]
    for name in [*dense, "attention.output.dense", "intermediate.dense", "output.dense"]:
        shapes |= {f"encoder.layer.0.{name}.weight": (WIDTH, WIDTH), f"encoder.layer.0.{name}.bias": (WIDTH,)}
    for name in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
        shapes |= {f"{name}.LayerNorm.weight": (WIDTH,), f"{name}.LayerNorm.bias": (WIDTH,)}
    weights = {
        name: rng.normal("LayerNorm.weight" in name, 0.3, shape).astype(np.float32) for name, shape in shapes.items()
    }
    save_file(weights, folder / WEIGHTS)
    monkeypatch.setenv("SITESCAPE_MODELS", str(tmp_path / "models"))
    return folder, weights


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """A hub on loopback. It serves its `files` by name, and lists its `requests`."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.requests.append(self.path)
            body = server.files.get(self.path.rpartition("/")[2], b"")
            self.send_response(200 if body else 503)
            self.send_header("Content-Length", len(body))
            self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
            self.send_header("X-Repo-Commit", ENGLISH.revision)
            self.end_headers()
            return body

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.requests = {}, []
        template = f"http://127.0.0.1:{server.server_port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))  # files there would be reused
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def plain_bert(weights, ids):
    def dense(x, name):
        return x @ weights[f"encoder.layer.0.{name}.weight"].T + weights[f"encoder.layer.0.{name}.bias"]

    def normalised(x, name):
        x = (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    word, position, kind = (weights[f"embeddings.{n}_embeddings.weight"] for n in ("word", "position", "token_type"))
    x = normalised(word[ids] + position[: len(ids)] + kind[0], "embeddings")
    heads = (np.split(dense(x, f"attention.self.{part}"), HEADS, axis=1) for part in ("query", "key", "value"))
    mixed = np.hstack([softmax(q @ k.T / (WIDTH / HEADS) ** 0.5, axis=1) @ v for q, k, v in zip(*heads, strict=True)])
    x = normalised(x + dense(mixed, "attention.output.dense"), "encoder.layer.0.attention.output")
    inner = dense(x, "intermediate.dense")
    x = normalised(x + dense(inner * (1 + erf(inner / 2**0.5)) / 2, "output.dense"), "encoder.layer.0.output")
    return x.sum(axis=0) / np.linalg.norm(x.sum(axis=0))


def test_a_model_from_a_folder_computes_what_plain_bert_does(source, project):
    folder, weights = source
    (installed,) = json.loads(project.run("model", "english", "--source", folder, "--format", "json").stdout)
    assert installed["name"].startswith("tiny@") and installed["folder"] == str(models_folder() / "english")
    encoder = load_encoder()
    padded, _, blank = encoder.encode([SENTENCE, f"{SENTENCE}, and paper, glass and tins", " "])
    assert padded @ plain_bert(weights, encoder._tokenizer.encode(SENTENCE).ids) > 0.999
    assert not blank.any()


def test_a_folder_without_a_model_is_refused_and_the_installed_one_stays(source, tmp_path):
    (before,) = sitescape.model("english", source=source[0])
    with pytest.raises(sitescape.UserError, match="is not a BERT sentence encoder"):
        sitescape.model("english", source=tmp_path)
    assert sitescape.model("english") == [before]


def test_an_installed_model_needs_no_writing_and_an_incomplete_one_is_not_used(source, hub):
    (before,) = sitescape.model("english", source=source[0])
    lock = models_folder() / "english.lock"
    lock.unlink(missing_ok=True)
    lock.mkdir()  # unlike permissions, this also stops root from locking
    assert sitescape.model("english") == [before]
    lock.rmdir()
    (models_folder() / "english" / LAYERS).unlink()
    assert load_encoder() is None and len(hub.requests) == 1


def test_a_model_is_downloaded_once_and_only_if_it_is_the_pinned_one(source, hub, monkeypatch, caplog):
    hub.files = {file.name: file.read_bytes() for file in source[0].iterdir()}
    with pytest.raises(sitescape.SitescapeError, match="is not the pinned one"):
        install(ENGLISH, models_folder())
    assert load_encoder(download=False) is None
    pins = {name: hashlib.sha256(body).hexdigest() for name, body in hub.files.items()}
    monkeypatch.setattr(loading, "ENGLISH", replace(ENGLISH, sha256=pins))
    assert load_encoder().encode([SENTENCE]).shape == (1, WIDTH)
    assert "91 MB" in caplog.text and all(ENGLISH.revision in path for path in hub.requests if "/resolve/" in path)
    hub.requests.clear()
    assert load_encoder() and hub.requests == []


def test_without_a_hub_a_map_is_made_with_one_note_and_one_request(project, hub, monkeypatch):
    monkeypatch.setenv("SITESCAPE_MODELS", str(project.folder / "models"))
    sitescape.import_profiles(mixed_market(), project.db)
    for _ in range(2):
        assert project.run("map").stderr.count("Without the multilingual model") == 1
    assert len(hub.requests) == 1
    assert project.column("select distinct model from runs") == [None]
    assert "could not download" in project.run("model", "english", status=1).stderr


def test_english_descriptions_ask_for_no_model(project, hub, monkeypatch):
    monkeypatch.setenv("SITESCAPE_MODELS", str(project.folder / "models"))
    danish_looking = firm("x", "AI Platform for Brokerages. AI OS for commercial insurance brokerages")
    sitescape.import_profiles([*mixed_market(["en"]), danish_looking], project.db)
    sitescape.map(project.db)
    assert sitescape.similar(db=project.db, text="bread") and hub.requests == []


@pytest.mark.parametrize(("foreign", "requests"), [(1, 0), (6, 1)])
def test_a_stray_foreign_text_starts_no_download(project, hub, monkeypatch, caplog, foreign, requests):
    monkeypatch.setenv("SITESCAPE_MODELS", str(project.folder / "models"))
    english = [firm(row["id"], row["description"]) for row in companies(10)]
    sitescape.import_profiles(english + mixed_market(["ja"])[:foreign], project.db)
    sitescape.map(project.db)
    sitescape.classify(db=project.db, classes=["Banks", "Bakeries"])
    assert len(hub.requests) == requests and caplog.text.count("Without the multilingual model") == 1


def test_a_part_of_the_vocabulary_gives_the_tokens_of_the_whole(models):
    rng, file = random.Random(0), models_folder() / "multilingual" / TOKENIZER
    parts = [
        " ",
        " ",
        "Versicherung",
        "banks",
        "太陽光発電",
        "ｶﾞ",
        "ﬁ",
        "e\u0301",
        "\u200b",
        "▁",
        "<s>",
        "<mask>",
        "𓀀",
        "½",
    ]
    texts = ["".join(rng.choices(parts, k=rng.randint(1, 12))) for _ in range(200)]
    config, whole = json.loads(file.read_bytes()), Tokenizer.from_file(str(file))
    whole.padding = whole.truncation = None
    assert is_unigram(config)
    assert unigram_ids(config, texts) == [encoding.ids for encoding in whole.compile().encode_batch(texts)]


def test_a_text_encoded_singly_does_not_depend_on_the_others(source):
    sitescape.model("english", source=source[0])
    encoder = load_encoder()
    together = encoder.encode([SENTENCE, "Loans", "Fresh bread and cakes"], singly=True)
    assert (together[0] == encoder.encode([SENTENCE])[0]).all()
