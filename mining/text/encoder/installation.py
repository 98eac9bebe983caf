"""Installing a model from the Hugging Face hub or from a folder. Only weights and a vocabulary are read, never code."""

import logging
import os
import shutil
from pathlib import Path

from filelock import FileLock

from mining.text.encoder.models import NAME, WEIGHTS, Model, is_installed
from storage.errors import SitescapeError
from storage.files.digests import sha256_of

log = logging.getLogger(__name__)

_FIRST_ANSWER_SECONDS = 3


def install(model: Model, folder: Path, source: Path | None = None) -> None:
    """Put the model in its subfolder, whole or not at all. A `source` replaces what is there."""
    if not source and is_installed(model, folder):  # without the lock, since the folder may be read-only
        return
    target, unfinished, downloads = (folder / f"{model.role}{suffix}" for suffix in ("", ".unfinished", ".download"))
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / f"{model.role}.lock"):
        if not source:
            if is_installed(model, folder):  # by the process that held the lock
                return
            _download(model, downloads)
        from mining.text.encoder.conversion import convert  # onnx is slow to import

        unfinished.mkdir(exist_ok=True)
        convert(source or downloads, unfinished)
        origin = source.resolve().name if source else model.repository
        digest = sha256_of(source / WEIGHTS) if source else model.sha256[WEIGHTS]
        (unfinished / NAME).write_text(f"{origin}@{digest[:8]}", "utf-8")
        shutil.rmtree(downloads, ignore_errors=True)
        if target.exists():
            target.rename(downloads)  # on Windows this fails while the model is in use, and leaves it whole
        unfinished.rename(target)
        shutil.rmtree(downloads, ignore_errors=True)


def _download(model: Model, folder: Path) -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # read on import; it also saves a request
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    try:
        # One request without retries, so that a machine with no network does not wait.
        address = hf_hub_url(model.repository, WEIGHTS, revision=model.revision)
        get_hf_file_metadata(address, token=False, timeout=_FIRST_ANSWER_SECONDS)
        log.warning("Downloading the %s model, once: %s, %d MB", model.role, model.repository, model.megabytes)
        for file in model.sha256:
            hf_hub_download(model.repository, file, revision=model.revision, local_dir=folder, token=False)
    except Exception as error:  # the client passes on the errors of its HTTP library, which share no base with its own
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise SitescapeError(f"could not download {model.repository}: {cause}") from error
    for file, expected in model.sha256.items():
        if sha256_of(folder / file) != expected:
            shutil.rmtree(folder)
            raise SitescapeError(f"the downloaded {file} of {model.repository} is not the pinned one, and was deleted")
