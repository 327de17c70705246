"""`score`: formats in and out, and what happens to the user's rows and files."""

import datetime
import gzip
import json
import os
import pty
import subprocess
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import BINARY, EXAMPLE, parse_csv, read_csv, refusal, run, score_texts, write_csv

ADDED = ["prediction", "score", "p_negative", "p_neutral", "p_positive", "doxa_status"]


def test_rows_and_columns_come_back_as_they_were():
    rows = [
        {"id": "1500000000000000123", "text": "one\r\r\ntwo\rthree", "status": "x", "score": "9"},
        {"id": "007", "text": "NA", "status": "", "score": ""},
        {"id": "1.5E+18", "text": "  ", "status": 'say "hi", ok', "score": "-3.5"},
    ]
    scored = parse_csv(run("score", write_csv("in.csv", rows))[0])
    assert [{name: row[name] for name in rows[0]} for row in scored] == rows
    assert list(scored[0])[4:] == ["doxa_score" if name == "score" else name for name in ADDED]
    assert [row["doxa_status"] for row in scored] == ["ok", "ok", "empty"]
    assert scored[2]["prediction"] == scored[2]["p_neutral"] == ""


@pytest.mark.parametrize("name", ["a.tsv", "a.jsonl", "a.parquet", "a.csv.gz", "a.jsonl.zst"])
def test_every_format_gives_the_same_scores(name):
    run("score", EXAMPLE, "-o", name, "--verbatim")
    expected = [
        (row["id"], row["text"], row["score"]) for row in parse_csv(run("score", EXAMPLE)[0])
    ]
    run("score", name, "-o", "file.csv")
    run("score", "-o", "pipe.csv", stdin=Path(name).read_bytes())
    for output in ("file.csv", "pipe.csv"):
        assert [(row["id"], row["text"], row["doxa_score"]) for row in read_csv(output)] == expected


def test_output_does_not_depend_on_threads():
    write_csv("big.csv", read_csv(EXAMPLE) * 60)
    assert run("score", "big.csv", "--threads", 1)[0] == run("score", "big.csv", "--threads", 7)[0]


def test_parquet_keeps_its_types():
    moment = datetime.datetime(2024, 3, 1, 14, 30, tzinfo=datetime.UTC)
    table = pa.table(
        {
            "id": [1500000000000000123, None],
            "text": pa.array(["I love it", None]).dictionary_encode(),
            "tags": [["a"], []],
            "time": pa.array([moment, None], pa.timestamp("ms", "Asia/Kolkata")),
        }
    )
    pq.write_table(table, "in.parquet")
    run("score", "in.parquet", "-o", "out.parquet")
    scored = pq.read_table("out.parquet")
    assert scored.select(table.column_names).to_pylist() == table.to_pylist()
    assert scored["prediction"].to_pylist() == ["positive", None]
    first = parse_csv(run("score", "in.parquet")[0])[0]
    assert first["id"] == "1500000000000000123"
    assert datetime.datetime.fromisoformat(first["time"]) == moment
    assert float(first["score"]) == scored["score"][0].as_py()


def test_json_lines_keep_types_late_keys_and_lone_surrogates():
    lines = ['{"id":1500000000000000123,"user":{"a":[1]},"text":"great \\ud83d"}']
    lines += ['{"text":"filler text here"}'] * 9000 + ['{"text":null,"late":true}']
    Path("in.jsonl").write_text("\n".join(lines))
    first = json.loads(run("score", "in.jsonl")[0].split("\n")[0])
    assert (first["id"], first["user"], first["prediction"]) == (
        1500000000000000123,
        {"a": [1]},
        "positive",
    )
    run("score", "in.jsonl", "-o", "out.csv")
    rows = read_csv("out.csv")
    assert (rows[0]["text"], rows[-1]["late"], rows[-1]["doxa_status"]) == (
        "great \ufffd",
        "true",
        "empty",
    )
    assert "late" in refusal("score", "-o", "pipe.csv", stdin=Path("in.jsonl").read_bytes())


def test_plain_lines_and_one_string():
    rows = parse_csv(run("score", stdin=b'good, very good\n\n"bad\n')[0])
    assert [(row["text"], row["prediction"]) for row in rows] == [
        ("good, very good", "positive"),
        ("", ""),
        ('"bad', "negative"),
    ]
    assert (
        json.loads(run("score", "--string", "I hate it", "--json")[0])["prediction"] == "negative"
    )


def test_formulas_are_guarded_unless_verbatim():
    texts = ['=HYPERLINK("x")', "+cmd|x", "@SUM(1)", "@name hello", "-3.5"]
    write_csv("in.csv", [{"id": "1", "text": text} for text in texts])
    guarded = [row["text"] for row in parse_csv(run("score", "in.csv")[0])]
    assert guarded == ["'" + text for text in texts[:3]] + texts[3:]
    assert [row["text"] for row in parse_csv(run("score", "in.csv", "--verbatim")[0])] == texts


def test_the_text_column_is_found_or_the_columns_are_listed():
    write_csv("one.csv", [{"n": "1", "what they wrote": "this is very good"}])
    assert 'column "what they wrote"' in run("score", "one.csv")[1]
    write_csv("two.csv", [{"a": "this is very good", "b": "this is very bad"}])
    assert '"a", "b"' in refusal("score", "two.csv")
    assert parse_csv(run("score", "two.csv", "--text", 2)[0])[0]["prediction"] == "negative"
    Path("twice.csv").write_text("text,text\ngood,bad\n")
    assert "column 1" in refusal("score", "twice.csv")


def test_other_encodings():
    Path("in.csv").write_bytes("id,text\n1,fine\n2,café\n".encode("latin-1"))
    message = refusal("score", "in.csv")
    assert "row 2" in message
    assert "--encoding" in message
    assert parse_csv(run("score", "in.csv", "--encoding", "latin1")[0])[1]["text"] == "café"
    Path("wide.csv").write_bytes(EXAMPLE.read_bytes().decode().encode("utf-16"))
    assert run("score", "wide.csv")[0] == run("score", EXAMPLE)[0]


@pytest.mark.parametrize(
    ("name", "rows", "encoding"),
    [
        ("sentiment140-training.csv", 175, "latin1"),
        ("sentiment140-testdata.manual.csv", 100, "utf-8"),
        ("airline-Tweets.csv", 174, "utf-8"),
        ("Corona_NLP_test.csv", 152, "utf-8"),
        ("covid-19_vaccine_tweets_with_sentiment.csv", 100, "windows-1252"),
    ],
)
def test_published_files_keep_their_rows(data, name, rows, encoding):
    assert (
        len(parse_csv(run("score", data / "as-published" / name, "--encoding", encoding)[0]))
        == rows
    )


def test_tweets_as_unquoted_tsv_keep_their_rows(data):
    rows = parse_csv(
        gzip.decompress((data / "tweeteval-sentiment/test.csv.gz").read_bytes()).decode()
    )
    Path("in.tsv").write_text(
        "text\tlabel\n" + "".join(f"{r['text']}\t{r['label']}\n" for r in rows)
    )
    run("score", "in.tsv", "-o", "out.csv")
    assert [row["label"] for row in read_csv("out.csv")] == [row["label"] for row in rows]


@pytest.mark.parametrize("model", ["fast", "vader", "afinn"])
def test_huge_repetitive_cells_are_scored(model):
    texts = [
        "😍" * 100_000,
        "good but bad " * 400_000,
        "a" + "\u0301\u0316" * 500_000,
        "<a " * 500_000,
    ]
    assert [row["doxa_status"] for row in score_texts(texts, "-m", model, "--language", "en")] == [
        "ok"
    ] * 4


def test_the_input_is_never_overwritten():
    Path("in.csv").write_text("text\ngood\n")
    Path("link.csv").symlink_to("in.csv")
    for output in ("in.csv", "./in.csv", "link.csv"):
        assert "would replace it" in refusal("score", "in.csv", "-o", output)
    assert Path("in.csv").read_text() == "text\ngood\n"


@pytest.mark.parametrize("output", ["out.csv", "out.csv.gz", "out.parquet"])
def test_a_failed_run_leaves_the_earlier_output(output):
    Path(output).write_text("earlier")
    Path("in.csv").write_text("id,text\n" + "1,good\n" * 100_000 + '2,"unclosed\n')
    assert "row 100001" in refusal("score", "in.csv", "-o", output)
    assert Path(output).read_text() == "earlier"
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", output]


def test_a_killed_run_leaves_nothing():
    with subprocess.Popen(
        [BINARY, "score", "-q", "-o", "out.csv"], stdin=subprocess.PIPE
    ) as process:
        process.stdin.write(b"a good day\n" * 300_000)  # Returns once most of it has been scored.
        process.kill()
    assert list(Path().iterdir()) == []


def test_a_full_disk_and_a_cut_archive_are_reported():
    assert "No space left" in run("score", EXAMPLE, "-o", "/dev/full", status=1)[1]
    Path("cut.csv.gz").write_bytes(gzip.compress(EXAMPLE.read_bytes())[:-200])
    assert "cut short" in refusal("score", "cut.csv.gz")


def test_progress_is_drawn_only_on_a_terminal():
    write_csv("in.csv", read_csv(EXAMPLE) * 100)
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [BINARY, "score", "in.csv"], stdout=subprocess.PIPE, stderr=theirs
    ) as process:
        process.stdout.read(1)
        time.sleep(0.4)  # The full pipe holds the job up past the first redraw.
        process.stdout.read()
    assert b"ETA" in os.read(ours, 65536)
    assert "\r" not in run("score", "in.csv")[1]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "no command"),
        (["scor"], "score"),
        (["score", "missing.csv"], "missing.csv"),
        (["score", "--string", "x", "-m", "vadar"], "vader"),
        (["score", "--string", "x", "-m", "logreg"], "doxa train"),
        (["score", "--string", "x", "--threads", "0"], "--threads"),
        (["score", "--string", "x", "-o", "no/such/folder.csv"], "cannot be written"),
        (["study", EXAMPLE], "--output"),
    ],
)
def test_bad_usage_exits_with_2(arguments, words):
    assert words in refusal(*arguments)
