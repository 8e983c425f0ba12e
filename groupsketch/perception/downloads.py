"""The small models that the built-in planner uses, and their first download, with progress."""

import io
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from groupsketch.perception.model_files import CONTEXT_MODEL, loading, model_folder

_REPORT_SECONDS = 0.5
_WEIGHTS = ("config.json", "model.safetensors")


@dataclass(frozen=True)
class HubModel:
    label: str
    name: str
    files: tuple[str, ...]
    megabytes: int

    @property
    def is_on_disk(self) -> bool:
        from huggingface_hub import try_to_load_from_cache

        return all(isinstance(try_to_load_from_cache(self.name, f), str) for f in self.files)

    def folder(self) -> Path:
        return model_folder(self.name, self.files)

    def download(self) -> Iterator[str]:
        """Lines of progress, and none if it is here already. Raises UnavailableError."""
        if self.is_on_disk:
            return
        from huggingface_hub import snapshot_download
        from tqdm import tqdm

        bars: list[Any] = []
        errors: list[Exception] = []

        class Counter(tqdm):
            def __init__(self, *arguments: Any, **options: Any) -> None:
                super().__init__(*arguments, **options | {"file": io.StringIO()})
                bars.append(self)

        def fetch() -> None:
            try:
                snapshot_download(self.name, allow_patterns=[*self.files], tqdm_class=Counter)
            except Exception as error:
                errors.append(error)

        thread = threading.Thread(target=fetch, daemon=True)
        thread.start()
        while thread.is_alive():
            done = min(max((bar.n for bar in bars), default=0) / 1e6, self.megabytes)
            yield f"Downloading {self.label}, once: {done:.0f} of {self.megabytes} MB"
            thread.join(_REPORT_SECONDS)
        with loading(self.label, ""):
            if errors:
                raise errors[0]


NAMING_MODEL = HubModel(
    "the naming model", "google/siglip-base-patch16-224", (*_WEIGHTS, "tokenizer.json"), 815
)
WORD_MODEL = HubModel(
    "the word model", "sentence-transformers/all-MiniLM-L6-v2", (*_WEIGHTS, "tokenizer.json"), 91
)
SKELETON_MODEL = HubModel("the skeleton model", CONTEXT_MODEL, _WEIGHTS, 88)
