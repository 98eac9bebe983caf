"""The two models, pinned, and where they are kept. It imports nothing heavy, so that the command can use it."""

import os
from dataclasses import dataclass
from pathlib import Path

VARIABLE = "SITESCAPE_MODELS"  # a folder, or "off"

# The files of an installed model
LAYERS, TOKEN_TABLE, TOKENIZER, NAME = "layers.onnx", "tokens.npy", "tokenizer.json", "name.txt"
WEIGHTS, CONFIG = "model.safetensors", "config.json"  # with TOKENIZER, the files that it is made from

ENOUGH_FOREIGN_TEXTS = 5  # fewer among English ones do not start a download of the multilingual model


@dataclass(frozen=True)
class Model:
    role: str
    repository: str
    revision: str
    megabytes: int
    sha256: dict[str, str]


ENGLISH = Model(
    "english",
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    91,
    {
        CONFIG: "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
        TOKENIZER: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        WEIGHTS: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
)
MULTILINGUAL = Model(
    "multilingual",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    480,
    {
        CONFIG: "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
        TOKENIZER: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        WEIGHTS: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    },
)
MODELS = {model.role: model for model in (ENGLISH, MULTILINGUAL)}


def is_installed(model: Model, folder: Path) -> bool:
    """Not if a cache cleaner or an interrupted copy has left only some of its files."""
    return all((folder / model.role / file).is_file() for file in (LAYERS, TOKEN_TABLE, TOKENIZER, NAME))


def models_folder() -> Path | None:
    """None when the user has turned the models off."""
    from platformdirs import user_cache_path

    named = os.environ.get(VARIABLE, "").strip()
    if named.lower() == "off":
        return None
    return Path(named).expanduser().absolute() if named else user_cache_path("sitescape", appauthor=False) / "models"
