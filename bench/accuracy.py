"""The built-in model and the language check, on test sets."""

import io
from pathlib import Path

import pandas as pd

from bench.harness import ROOT, WORK, Report, data_file, doxa, json_of, output_of

NON_LATIN = ["ar", "hi", "ja", "mr", "ru", "zh"]


def accuracy(report: Report) -> None:
    def recall(name: str, *options: str) -> float:
        return float(100 * json_of(doxa("evaluate", data_file(name), *options))["macro_recall"])

    # VADER is measured as its own package would run, with no row set aside for its language.
    vader = ("-m", "vader", "--language", "en")
    name = "tweeteval-sentiment/test"
    report.figure(
        f"{name}, macro recall", recall(name), f"VADER {recall(name, *vader):.1f}", least=66
    )
    for name in ("airline/test", "covid-vaccine/all", "sentiment140/test", "imdb/test"):
        ours, theirs = recall(name), recall(name, *vader)
        least = None if name == "imdb/test" else 8
        report.figure(
            f"{name}, points above VADER",
            ours - theirs,
            f"{ours:.1f} against {theirs:.1f}",
            least=least,
        )


def flagged(*paths: Path) -> pd.DataFrame:
    rows = pd.concat(pd.read_csv(io.StringIO(output_of(doxa("score", path)))) for path in paths)
    rows = rows[rows.doxa_status != "empty"]
    return rows.assign(flagged=100.0 * (rows.doxa_status == "other_language"))


def language(report: Report) -> None:
    names = [f"l3cube-mahasent/{part}" for part in ("valid", "test", "extra")]
    names += [f"l3cube-mahasent-gt/{part}" for part in ("train", "valid", "test")]
    report.figure("Marathi, % flagged", flagged(*map(data_file, names)).flagged.mean(), least=99.9)
    english = flagged(data_file("tweeteval-sentiment/test"))
    report.figure("TweetEval test, % flagged", english.flagged.mean(), most=0.5)

    written = flagged(ROOT / "tests" / "data" / "languages.csv")
    latin = written[~written.language.isin([*NON_LATIN, "en"])]
    detail = " ".join(
        f"{code} {share:.0f}" for code, share in latin.groupby("language").flagged.mean().items()
    )
    report.figure("Latin-script languages, % flagged", latin.flagged.mean(), detail)
    opening = latin.assign(text=latin.text.str.split().str[:3].str.join(" "))[["language", "text"]]
    opening.to_csv(WORK / "openings.csv", index=False)
    report.figure("  their first three words alone", flagged(WORK / "openings.csv").flagged.mean())
    report.figure(
        "English full of foreign words, % flagged", written[written.language == "en"].flagged.mean()
    )
