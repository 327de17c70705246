"""The subword tokenisers must give the ids that transformers.AutoTokenizer gives."""

import csv
import functools
import gzip
import itertools
import json
import os
import random
import subprocess
import sys

import pytest
from conftest import BINARY
from hub_models import hub_folder
from transformers import AddedToken, AutoTokenizer

EXHAUSTIVE = bool(os.environ.get("DOXA_EXHAUSTIVE"))
MODELS = {
    "distilbert": "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
    "bert-cased": "google-bert/bert-base-cased",
    "bert-multilingual": "google-bert/bert-base-multilingual-cased",
    "minilm": "sentence-transformers/all-MiniLM-L6-v2",
    "roberta": "FacebookAI/roberta-base",
    "xlm-r": "FacebookAI/xlm-roberta-base",
    "minilm-multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
ONE_OF_EACH_KIND = ["minilm", "roberta", "xlm-r"]
SETTINGS = ["tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"]
OLDER = ["vocab.txt", "vocab.json", "merges.txt", "sentencepiece.bpe.model"]
FILES = ["config.json", "tokenizer.json", *SETTINGS, *OLDER]
SOURCES = [
    pytest.param((name, without), id=f"{name}-{form}")
    for name in MODELS
    for form, without in [("json", tuple(OLDER)), ("older", ("tokenizer.json",))]
    if (name, form) != ("distilbert", "json")
]

FRAGMENTS = [
    *["the", "Unbelievable", "DON'T", "it's", "we'll", "'re", "'", "1,234.5", "@user", "#tag"],
    *["http://t.co/x?a=1", "a" * 100, "é" * 101, "!!!!!!!", ".....", "##ing", "$", "_", "``"],
    *["[MASK]", "[UNK]", "[mask]", "[SEP", "<mask>", "<s>", "</s>", "<unk>", "<pad>", "＜s＞"],
    *[" ", " ", " ", "  ", "\t", "\n", "\r\n", "\x0b", "\x1c", "\x00", "\x7f", "\x85", "\xa0"],
    *["\xad", "\u2028", "\u3000", "\u200b", "\u200c", "\u200d", "\ufeff", "\ufffd", "\ue000", "▁"],
    *["café", "e\u0301", "\u0301", "\u0323\u0308", "\u302e\U0001d165", "İı", "ΟΔΟΣ", "ß", "ǅ"],
    *["ﬁ", "Ａ", "½", "²", "™", "…", "’", "—", "¿", "ｶﾞ", "中文", "豈", "ひらがな"],
    *["한국어", "\u1100\u1161", "ภาษาไทย", "مَرْحَبًا", "\u0600", "\u166d", "\u1734"],
    *["मराठी", "चित्रपट", "क्\u200dष", "\u0958", "क\u093c", "र्", "।", "१२"],
    *["😀", "❤️", "👩\u200d👩\u200d👧", "👍🏽", "🇮🇳", "1️⃣", "™️", "🫠", "𝐛𝐨𝐥𝐝", "\U000e0067"],
    *["Doxa", "doxa", "DOXA", "<url>", "<tag>", "naïve", "two words"],
]  # fmt: skip


def characters():
    return (chr(code) for code in range(sys.maxunicode + 1) if not 0xD800 <= code <= 0xDFFF)


@functools.cache
def awkward_texts():
    draw = random.Random(1)

    def fragment():
        if draw.random() < 0.9:
            return draw.choice(FRAGMENTS)
        return chr(draw.choice([draw.randrange(0x3400), draw.randrange(0xE000, 0x20000)]))

    count = 50_000 if EXHAUSTIVE else 2000
    made_up = ["".join(fragment() for _ in range(draw.randint(1, 12))) for _ in range(count)]
    return ["", *FRAGMENTS, *made_up]


@functools.cache
def public_texts(data):
    texts = []
    for path in sorted(data.glob("*/*.csv.gz")):
        with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
            rows = itertools.islice(csv.DictReader(file), None if EXHAUSTIVE else 60)
            texts += [row["text"] for row in rows if "text" in row]
    assert texts
    return texts


@functools.cache
def hub_model(name):
    return hub_folder(MODELS[name], FILES)


def link_model(name, folder, without=()):
    source = hub_model(name)
    for file in FILES:
        if file not in without and (source / file).exists():
            (folder / file).symlink_to(source / file)
    return folder


def rewrite(path, content):
    """Replaces the link, and leaves the hub cache's file as it is."""
    path.unlink(missing_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())


def amend(path, *keys, **changes):
    root = json.loads(path.read_bytes())
    functools.reduce(lambda node, key: node[key], keys, root).update(changes)
    rewrite(path, root)


def run_probe(folder, texts, status):
    model_type = json.loads((folder / "config.json").read_bytes())["model_type"]
    lines = "".join(json.dumps(text) + "\n" for text in texts).encode()
    command = [BINARY.with_name("probe-tokens"), folder, model_type]
    result = subprocess.run(command, input=lines, capture_output=True, env={}, timeout=600)
    assert result.returncode == status, result.stderr.decode()
    return result


def encode(folder, texts):
    *ids, facts = map(json.loads, run_probe(folder, texts, 0).stdout.splitlines())
    return ids, facts


def refusal(folder):
    message = run_probe(folder, [], 2).stderr.decode()
    assert "Fix: " in message
    return message


def assert_same_ids(folder, reference, texts):
    for start in range(0, len(texts), 20_000):
        batch = texts[start : start + 20_000]
        expected = reference(batch, add_special_tokens=False, verbose=False)["input_ids"]
        rows = zip(batch, encode(folder, batch)[0], expected, strict=True)
        wrong = [(ascii(text), ours, theirs) for text, ours, theirs in rows if ours != theirs]
        assert not wrong, f"{len(wrong)} differ, such as {min(wrong, key=lambda w: len(w[0]))}"


def assert_same_frame(folder, reference):
    (first, second), facts = encode(folder, ["good film", "bad"])
    opening, between, closing = facts["opening"], facts["between"], facts["closing"]
    assert opening + first + closing == reference("good film")["input_ids"]
    assert (
        opening + first + between + second + closing == reference("good film", "bad")["input_ids"]
    )
    assert facts["id_limit"] == len(reference)


def assert_same_as_reference(folder):
    reference = AutoTokenizer.from_pretrained(folder)
    assert_same_ids(folder, reference, awkward_texts())
    assert_same_frame(folder, reference)


@pytest.fixture(scope="module", params=SOURCES)
def published(request, tmp_path_factory):
    """A folder with one form of a model's files, and the reference tokeniser for it."""
    name, without = request.param
    folder = link_model(name, tmp_path_factory.mktemp(name), without)
    # The reference cannot load this model from its older file.
    source = hub_model(name) if name == "minilm-multilingual" else folder
    return folder, AutoTokenizer.from_pretrained(source)


def test_awkward_texts(published):
    assert_same_ids(*published, awkward_texts())


def test_public_texts(published, data):
    assert_same_ids(*published, public_texts(data))


def test_frame(published):
    assert_same_frame(*published)


def test_every_character(published):
    sample = itertools.islice(characters(), 0, None, 1 if EXHAUSTIVE else 499)
    assert_same_ids(*published, [f"a{character}'s" for character in sample])


@pytest.mark.parametrize("name", ["bert-cased", "roberta"])
def test_older_files_with_no_settings(name, tmp_path):
    assert_same_as_reference(link_model(name, tmp_path, ["tokenizer.json", *SETTINGS]))


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("bert-cased", {"strip_accents": True, "tokenize_chinese_chars": False}),
        ("minilm", {"strip_accents": False}),
        ("roberta", {"add_prefix_space": True}),
        ("bert-cased", {"tokenizer_class": "PreTrainedTokenizerFast", "do_lower_case": True}),
        ("roberta", {"tokenizer_class": "PreTrainedTokenizerFast"}),
    ],
)
def test_settings(name, settings, tmp_path):
    amend(link_model(name, tmp_path) / "tokenizer_config.json", **settings)
    assert_same_as_reference(tmp_path)


def test_xlm_r_as_later_converters_wrote_it(tmp_path):
    path = link_model("xlm-r", tmp_path) / "tokenizer.json"
    steps = [
        json.loads(path.read_bytes())["normalizer"],
        {"type": "Strip", "strip_left": False, "strip_right": True},
        {"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": " "},
    ]
    marker = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"}
    amend(path, normalizer={"type": "Sequence", "normalizers": steps}, pre_tokenizer=marker)
    amend(tmp_path / "tokenizer_config.json", add_prefix_space=False)
    assert_same_as_reference(tmp_path)


@pytest.mark.parametrize("name", ONE_OF_EACH_KIND)
def test_added_tokens_as_saved_today(name, tmp_path):
    tokeniser = AutoTokenizer.from_pretrained(hub_model(name))
    tokeniser.add_tokens(
        [
            AddedToken("Doxa", single_word=True),
            AddedToken("<url>", lstrip=True, rstrip=True, normalized=False),
            *["naïve", "two words", "the", "😀", "<tag>", "<ta"],
        ]
    )
    tokeniser.save_pretrained(link_model(name, tmp_path, FILES[1:]))
    assert_same_as_reference(tmp_path)


@pytest.mark.parametrize(("name", "size"), [("minilm", 30522), ("roberta", 50265)])
@pytest.mark.parametrize("listed_in_config", [False, True])
def test_added_tokens_beside_older_files(name, size, listed_in_config, tmp_path):
    link_model(name, tmp_path, ["tokenizer.json"])
    rewrite(tmp_path / "added_tokens.json", {"<url>": size + 1, "Doxa": size})
    mask = {"content": "<mask>", "lstrip": True}
    specials = {"mask_token": mask, "additional_special_tokens": ["<url>", "<tag>"]}
    rewrite(tmp_path / "special_tokens_map.json", specials)
    if listed_in_config:
        added = {size: {"content": "DOXA", "rstrip": True, "normalized": False}}
        amend(tmp_path / "tokenizer_config.json", added_tokens_decoder=added)
    assert_same_as_reference(tmp_path)


@pytest.mark.parametrize("name", ONE_OF_EACH_KIND)
def test_huge_texts_take_little_time(name, tmp_path):
    runs = ["😀", "🇮", " ", "\u0323\u0301", "\u302e\U0001d165", "<mas", "[MASK", "é "]
    texts = ["ab" * 2_500_000, *(run * 100_000 for run in runs)]
    assert encode(link_model(name, tmp_path), texts)[1]["encode_seconds"] < 20


def test_only_needed_files_are_sought(tmp_path):
    assert set(encode(link_model("roberta", tmp_path), [])[1]["sought"]).isdisjoint(OLDER)
    (tmp_path / "tokenizer.json").unlink()
    amend(tmp_path / "tokenizer_config.json", added_tokens_decoder={})
    sought = ["tokenizer.json", "tokenizer_config.json", "vocab.json", "merges.txt"]
    assert encode(tmp_path, [])[1]["sought"] == sought


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("minilm", "tokenizer.json"),
        ("minilm", "tokenizer_config.json"),
        ("minilm", "special_tokens_map.json"),
        ("minilm", "vocab.txt"),
        ("roberta", "vocab.json"),
        ("roberta", "merges.txt"),
        ("xlm-r", "sentencepiece.bpe.model"),
    ],
)
def test_damaged_files_are_named(name, file, tmp_path):
    path = link_model(name, tmp_path, ["tokenizer.json"] if file in OLDER else []) / file
    whole = path.read_bytes()
    for content in [b"", whole[:20], whole[:20] + b"\xff" * 30 + whole[50:], b"[1]"]:
        rewrite(path, content)
        assert file in refusal(tmp_path)


def test_sentencepiece_model_cut_anywhere(tmp_path):
    path = link_model("xlm-r", tmp_path, ["tokenizer.json"]) / "sentencepiece.bpe.model"
    whole = path.read_bytes()
    for size in [*range(1000, 1020), len(whole) // 2, len(whole) - 1]:
        rewrite(path, whole[:size])
        assert path.name in refusal(tmp_path)


@pytest.mark.parametrize(
    ("name", "keys", "changes", "named"),
    [
        ("minilm", [], {"normalizer": {"type": "NFKC"}}, "NFKC"),
        ("minilm", [], {"pre_tokenizer": {"type": "Digits"}}, "Digits"),
        ("minilm", [], {"pre_tokenizer": None}, "BertPreTokenizer"),
        ("minilm", ["normalizer"], {"clean_text": False}, "clean_text"),
        ("minilm", ["model"], {"type": "WordLevel"}, "WordLevel"),
        ("minilm", ["model"], {"vocab": 3}, "wrong type"),
        ("minilm", ["model"], {"vocab": {"a": 0}}, "[UNK]"),
        ("minilm", ["model", "vocab"], {"a": 1 << 40}, "impossible id"),
        ("roberta", [], {"normalizer": {"type": "Lowercase"}}, "Lowercase"),
        ("roberta", ["model"], {"dropout": 0.1}, "dropout"),
        ("roberta", ["model"], {"merges": [["a", "no such token"]]}, "no such token"),
        ("minilm-multilingual", [], {"post_processor": {"type": "Novel"}}, "Novel"),
        ("xlm-r", ["model"], {"byte_fallback": True}, "byte_fallback"),
        ("xlm-r", ["normalizer"], {"precompiled_charsmap": "/P///w=="}, "character map"),
    ],
)
def test_unsupported_or_impossible_components_are_named(name, keys, changes, named, tmp_path):
    amend(link_model(name, tmp_path) / "tokenizer.json", *keys, **changes)
    assert named in refusal(tmp_path)


def test_unsupported_classes_and_missing_files_are_named(tmp_path):
    link_model("roberta", tmp_path, ["tokenizer.json", "merges.txt"])
    assert "neither tokenizer.json nor merges.txt" in refusal(tmp_path)
    amend(tmp_path / "config.json", model_type="camembert")
    assert "camembert" in refusal(tmp_path)
    amend(tmp_path / "tokenizer_config.json", tokenizer_class="BertweetTokenizer")
    assert "BertweetTokenizer" in refusal(tmp_path)
