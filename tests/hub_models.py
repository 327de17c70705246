"""Pretrained models for the tests, fetched into the standard hub cache."""

from pathlib import Path

from conftest import unavailable
from huggingface_hub import snapshot_download


def hub_folder(repo, patterns):
    """The folder that holds the files of `repo` that match `patterns`, and perhaps others."""
    try:
        return Path(snapshot_download(repo, allow_patterns=list(patterns)))
    except Exception as error:  # The hub client and its HTTP library share no other base class.
        return unavailable(f"cannot download {repo}: {error}")
