"""One engine on one file, with its best settings. Prints the seconds and the predictions.

The clock covers tokenising and inference only, not start-up, loading or reading the file.
"""

import json
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import transformers

THREADS = 2
LONGEST = 512
Engine = Callable[[list[list[int]]], Any]  # From windows of ids to their logits.


def padded(batch: list[list[int]]) -> dict[str, Any]:
    ids = np.zeros((len(batch), max(map(len, batch))), np.int64)
    mask = np.zeros_like(ids)
    for row, window in enumerate(batch):
        ids[row, : len(window)] = window
        mask[row, : len(window)] = 1
    return {"input_ids": ids, "attention_mask": mask}


def onnx_runtime(folder: Path, streams: int) -> Engine:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS // streams
    session = onnxruntime.InferenceSession(folder / "int8.onnx", options)
    narrow = session.get_inputs()[0].type == "tensor(int32)"
    kind = np.int32 if narrow else np.int64
    return lambda batch: session.run(None, {k: v.astype(kind) for k, v in padded(batch).items()})[0]


def open_vino(folder: Path, streams: int) -> Engine:
    import openvino

    settings = {"INFERENCE_NUM_THREADS": THREADS, "NUM_STREAMS": streams}
    model = openvino.Core().compile_model(folder / "int8.xml", "CPU", settings)
    local = threading.local()

    def run(batch: list[list[int]]) -> Any:
        if not hasattr(local, "request"):
            local.request = model.create_infer_request()
        local.request.start_async(padded(batch))
        local.request.wait()
        return local.request.get_output_tensor(0).data.copy()

    return run


def c_translate(folder: Path, streams: int) -> Engine:
    import ctranslate2

    encoder = ctranslate2.Encoder(
        str(folder / "ct2"),
        compute_type="int8",
        inter_threads=streams,
        intra_threads=THREADS // streams,
    )
    hidden, hidden_bias, output, output_bias = np.load(folder / "head.npz").values()
    activate = np.tanh if "roberta" in folder.name else lambda x: np.maximum(x, 0)

    def run(batch: list[list[int]]) -> Any:
        first = np.array(encoder.forward_batch(batch).last_hidden_state)[:, 0]
        return activate(first @ hidden.T + hidden_bias) @ output.T + output_bias

    return run


ENGINES = {"ONNX Runtime": onnx_runtime, "OpenVINO": open_vino, "CTranslate2": c_translate}


def windows_of(tokeniser: Any, texts: list[str]) -> Iterator[tuple[int, list[int]]]:
    """The same windows as Doxa's."""
    for text, encoding in enumerate(tokeniser.encode_batch_fast(texts)):
        opening, *ids, closing = encoding.ids
        count = max(1, -(-len(ids) // (LONGEST - 2)))
        for i in range(count):
            yield (
                text,
                [opening, *ids[len(ids) * i // count : len(ids) * (i + 1) // count], closing],
            )


def score(
    engine: Engine, tokeniser: Any, texts: list[str], streams: int, budget: int
) -> tuple[float, list[int]]:
    start = time.perf_counter()
    windows = sorted(windows_of(tokeniser, texts), key=lambda window: -len(window[1]))
    batches: list[list[list[int]]] = []
    for _, ids in windows:
        if not batches or (len(batches[-1]) + 1) * len(batches[-1][0]) > budget:
            batches.append([])
        batches[-1].append(ids)
    with ThreadPoolExecutor(streams) as pool:
        logits = np.concatenate(list(pool.map(engine, batches)))
    sums = np.zeros((len(texts), logits.shape[1]))
    np.add.at(sums, [text for text, _ in windows], logits)
    return time.perf_counter() - start, sums.argmax(axis=1).tolist()


def with_best_settings(name: str, source: Path, folder: Path, texts: list[str]) -> dict[str, Any]:
    tokeniser = transformers.AutoTokenizer.from_pretrained(source).backend_tokenizer
    tokeniser.no_truncation()
    tokeniser.no_padding()
    engines = {streams: ENGINES[name](folder, streams) for streams in (1, THREADS)}
    # Texts of one length, so that the trial's batches are as full as the real run's.
    middle = sorted(texts, key=len)[len(texts) * 2 // 3 :]
    trial = middle[: 40_000 // len(middle[0])]
    for streams, engine in engines.items():
        score(engine, tokeniser, trial[: len(trial) // 4], streams, 1024)
    streams, budget = min(
        product(engines, (512, 1024, 2048)),
        key=lambda s: score(engines[s[0]], tokeniser, trial, *s)[0],
    )
    seconds, predictions = score(engines[streams], tokeniser, texts, streams, budget)
    return {
        "seconds": seconds,
        "predictions": predictions,
        "settings": f"{streams} x {budget} tokens",
    }


def with_pipeline(source: Path, texts: list[str]) -> dict[str, Any]:
    """Sorted and batched, and cutting long texts short, which saves it work."""
    pipeline = transformers.pipeline("text-classification", str(source), device="cpu")
    start = time.perf_counter()
    pipeline(
        sorted(texts, key=len),
        batch_size=32 if len(texts[0]) < 300 else 2,
        truncation=True,
        max_length=LONGEST,
    )
    return {"seconds": time.perf_counter() - start}


def main(name: str, source: Path, folder: Path, path: Path) -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    texts = pd.read_csv(path, keep_default_na=False).text.tolist()
    result = (
        with_best_settings(name, source, folder, texts)
        if name in ENGINES
        else with_pipeline(source, texts)
    )
    print(json.dumps(result))


if __name__ == "__main__":
    main(sys.argv[1], *map(Path, sys.argv[2:]))
