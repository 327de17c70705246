"""Pretrained classifiers, beside the fastest engines for a CPU."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import transformers
from huggingface_hub import snapshot_download

from bench.harness import (
    DOXA,
    WORK,
    Command,
    Report,
    data_file,
    doxa,
    measure,
    output_of,
    peer,
    side_by_side,
)

FILES = ["*.json", "*.txt", "model.safetensors"]
SCORED = WORK / "scored.csv"
MARGINS = {"ONNX Runtime": 1.3, "OpenVINO": 1.15, "CTranslate2": 1.15}


def distilbert_folder() -> Path:
    return Path(
        snapshot_download(
            "distilbert/distilbert-base-uncased-finetuned-sst-2-english", allow_patterns=FILES
        )
    )


def roberta_folder() -> Path:
    folder = WORK / "roberta-tweets"
    if not (folder / "model.safetensors").exists():
        output_of(peer("finetune_roberta", data_file("tweeteval-sentiment/train"), folder))
    return folder


def sample_file(name: str, rows: int | None, tag: str = "") -> Path:
    """Distinct texts only, so that Doxa gains nothing by scoring repeats once."""
    texts = pd.read_csv(data_file(name), keep_default_na=False).drop_duplicates("text")
    path = WORK / f"sample{tag}.csv"
    (texts if rows is None else texts.sample(rows, random_state=0)).to_csv(path, index=False)
    return path


def scoring(path: Path, model: Path, *options: str) -> Command:
    return doxa("score", path, "-m", model, "--language", "en", "--threads", 2, *options)


def operations(model: Path, path: Path) -> float:
    """Those that Doxa does in the layers' int8 products."""
    config = transformers.AutoConfig.from_pretrained(model)
    tokeniser = transformers.AutoTokenizer.from_pretrained(model, model_max_length=10**9)
    lengths = np.array(
        [len(ids) - 2 for ids in tokeniser(pd.read_csv(path).text.tolist()).input_ids]
    )
    windows = np.ceil(lengths / 510).clip(1).sum()
    tokens = lengths.sum() + 2 * windows
    per_layer = tokens * 12 * (config.num_hidden_layers - 1) + tokens * 2 + windows * 10
    return float(2 * config.hidden_size**2 * per_layer)


def race(report: Report, name: str, model: Path, rows: dict[str, int | None]) -> None:
    converted = WORK / f"converted-{name}"
    if not (converted / "ready").exists():
        output_of(
            peer("transformer_prepare", model, converted, data_file("tweeteval-sentiment/valid"))
        )
    one_text = doxa(
        "score", "--string", "The tram was late again, but the driver was kind", "-m", model
    )
    measure(one_text)
    report.figure("one text with start-up, ms", 1000 * side_by_side([one_text], 9)[0], most=500)
    peak, kernels = output_of([DOXA.with_name("doxa-bench-peak")]).split()

    for data, count in rows.items():
        kind = data.split("/")[0].split("-")[0]
        path = sample_file(data, count)
        run = measure(scoring(path, model, "-o", str(SCORED)))
        scored = pd.read_csv(SCORED)
        rate = operations(model, path) / run.seconds / 1e9
        report.figure(
            f"{kind}, texts a second",
            len(scored) / run.seconds,
            f"{rate:.0f} of {peak} GOP/s, {kernels}",
        )
        report.figure(f"{kind}, MB", run.megabytes, most=500)
        ours = scored.filter(like="p_").to_numpy().argmax(axis=1)
        for engine, margin in MARGINS.items():
            result = json.loads(
                output_of(peer("transformer_score", engine, model, converted, path))
            )
            same = 100 * np.mean(ours == result["predictions"])
            detail = f"{run.seconds:.1f} s against {result['seconds']:.1f} s"
            detail += f" ({result['settings']}); {same:.1f}% same labels"
            report.figure(
                f"{kind} / {engine}", result["seconds"] / run.seconds, detail, least=margin
            )
        part = sample_file(data, len(scored) // 10, "-part")
        theirs = json.loads(
            output_of(peer("transformer_score", "pipeline", model, converted, part))
        )["seconds"]
        report.ratio(
            f"{kind}, a tenth / transformers pipeline",
            measure(scoring(part, model)).seconds,
            theirs,
            3,
        )


def distilbert(report: Report) -> None:
    race(
        report,
        "distilbert",
        distilbert_folder(),
        {"tweeteval-sentiment/test": None, "imdb/test": 1000},
    )


def roberta(report: Report) -> None:
    race(report, "roberta", roberta_folder(), {"tweeteval-sentiment/test": 3000, "imdb/test": 250})


def precision(report: Report) -> None:
    for name, model, data, rows in (
        ("DistilBERT, SST-2", distilbert_folder(), "sst2/valid", None),
        ("DistilBERT, IMDB", distilbert_folder(), "imdb/test", 500),
        ("RoBERTa, TweetEval", roberta_folder(), "tweeteval-sentiment/test", 4000),
    ):
        path = sample_file(data, rows)
        exact, rough = (
            pd.read_csv(io.StringIO(output_of(scoring(path, model, "--precision", kind))))
            for kind in ("fp32", "int8")
        )
        report.figure(
            f"{name}, % same labels",
            100 * (exact.prediction == rough.prediction).mean(),
            least=98.5,
        )
        before, after = (
            100 * (scored.prediction == scored.label).mean() for scored in (exact, rough)
        )
        report.figure(
            f"{name}, points lost", before - after, f"fp32 {before:.2f}, int8 {after:.2f}", most=0.3
        )
