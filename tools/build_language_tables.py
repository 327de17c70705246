"""Write data/language/*.txt from wordfreq's frequency lists.

Needs `pip install wordfreq==3.1.1` and DOXA_DATA. Each output line is a log-likelihood ratio of
English to the likeliest other language, in quarters of a nat, then the entries with that ratio.
"""

import csv
import gzip
import math
import os
import re
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path

import wordfreq

OUTPUT = Path(__file__).resolve().parent.parent / "data" / "language"
WIDELY_POSTED = ["de", "es", "fil", "fr", "id", "it", "nl", "pl", "pt", "sv", "tr"]
LESS_POSTED = [
    "ca",
    "cs",
    "da",
    "fi",
    "hu",
    "is",
    "lt",
    "lv",
    "nb",
    "ro",
    "sh",
    "sk",
    "sl",
    "vi",
]
WORDS_LISTED = {"en": 14000} | dict.fromkeys(WIDELY_POSTED, 3500) | dict.fromkeys(LESS_POSTED, 1000)
# The lists stop at about this frequency; an absent word is taken to be just as rare.
FLOOR = 7e-7
MOST_NATS = 6.0

Frequencies = defaultdict[str, float]


def commonest(table: Frequencies, count: int) -> list[str]:
    return sorted(table, key=lambda word: (-table[word], word))[:count]


def without_accents(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def frequencies(language: str) -> Frequencies:
    """Words as the tokeniser gives them, and also as typed without accents."""
    table: Frequencies = defaultdict(float)
    for entry, frequency in wordfreq.get_frequency_dict(language, "small").items():
        word = entry.replace("'", "").replace("\u2019", "")
        plain = without_accents(word)
        if word.isalpha() and all(ord(c) < 0x250 for c in plain):
            table[word] += frequency
            if plain != word:
                table[plain] += frequency / 4
    return table


def add_chat_spellings(english: Frequencies) -> None:
    """Edited English has few words like "u" and "ya", which are common in other languages."""
    counts: Counter[str] = Counter()
    path = Path(os.environ["DOXA_DATA"]) / "sentiment140" / "train.csv.gz"
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            text = re.sub(r"[@#&]\w+|http\S+|'", "", row["text"].lower())
            counts.update(re.findall(r"\b[a-z]+\b", text))
    total = counts.total()
    # Rarer words include the foreign ones of the few tweets that are not English.
    for word, count in counts.items():
        if count >= 100:
            english[word] = max(english[word], count / total)


def quarters(nats: float) -> int:
    return round(4 * max(-MOST_NATS, min(MOST_NATS, nats)))


def word_ratios(tables: dict[str, Frequencies]) -> dict[str, int]:
    listed = {w for code, n in WORDS_LISTED.items() for w in commonest(tables[code], n)}
    weights = dict.fromkeys(WIDELY_POSTED, 1.0) | dict.fromkeys(LESS_POSTED, 0.3)
    # Filipino writing quotes so much English that it would cancel the evidence of English words.
    mixed = {"fil"}
    ratios = {}
    for word in listed:
        english = tables["en"].get(word, 0)
        other = max(
            weight * (tables[code].get(word, 0) - (0.5 * english if code in mixed else 0))
            for code, weight in weights.items()
        )
        nats = math.log((english + FLOOR) / (other + FLOOR))
        if word.isascii() and len(word) <= 3:  # Nearly any three letters abbreviate something.
            nats = max(nats, -1.25 * len(word))
        ratios[word] = quarters(nats) or 1  # 0 means "not listed" to the reader.
    return ratios


def trigram_shares(tables: list[Frequencies]) -> dict[str, float]:
    """Over word types, as they serve rare words. `_` is an edge, `*` an accented letter."""
    counts: Counter[str] = Counter()
    for table in tables:
        for word in commonest(table, 20000):
            spelling = "_" + "".join(c if c.isascii() else "*" for c in word) + "_"
            counts.update(spelling[i : i + 3] for i in range(len(spelling) - 2))
    total = counts.total()
    return defaultdict(float, {trigram: count / total for trigram, count in counts.items()})


def trigram_ratios(tables: dict[str, Frequencies]) -> dict[str, int]:
    english = trigram_shares([tables["en"]])
    other = trigram_shares([tables[code] for code in WIDELY_POSTED])
    smoothing = 2e-5
    ratios = {
        trigram: quarters(math.log((english[trigram] + smoothing) / (other[trigram] + smoothing)))
        for trigram in {*english, *other}
    }
    return {trigram: ratio for trigram, ratio in ratios.items() if ratio != 0}


def write(name: str, ratios: dict[str, int]) -> None:
    groups = defaultdict(list)
    for entry, ratio in sorted(ratios.items()):
        groups[ratio].append(entry)
    lines = (f"{ratio} {' '.join(entries)}\n" for ratio, entries in sorted(groups.items()))
    (OUTPUT / name).write_text("".join(lines), encoding="utf-8")


def main() -> None:
    tables = {code: frequencies(code) for code in WORDS_LISTED}
    add_chat_spellings(tables["en"])
    write("words.txt", word_ratios(tables))
    write("trigrams.txt", trigram_ratios(tables))


if __name__ == "__main__":
    main()
