"""`study` and `sample`: each rule of docs/statistics.md, through the binary."""

import datetime
import json
import random
from collections import Counter
from pathlib import Path

import pytest
from conftest import EXAMPLE, ROOT, read_csv, refusal, run, run_json, write_csv
from statsmodels.stats.proportion import proportion_confint

CLASSES = ["negative", "neutral", "positive"]


@pytest.fixture(scope="module")
def posts():
    """6,000 distinct posts. A third have a text that misleads, so raw shares are far off."""
    rng = random.Random(1)
    written = read_csv(ROOT / "models" / "fast" / "written.csv")
    texts = {name: [row["text"] for row in written if row["label"] == name] for name in CLASSES}
    rows = []
    for i in range(6000):
        group = "small" if rng.random() < 0.1 else "large"
        label = rng.choices(CLASSES, [7, 2, 1] if group == "small" else [1, 5, 4])[0]
        text = rng.choice(texts["negative" if rng.random() < 0.33 else label])
        day = datetime.date(2026, 1, 5) + datetime.timedelta(days=i // 150)
        rows.append(
            {"text": f"{text} {i}", "time": day.isoformat(), "group": group, "label": label}
        )
    return rows


def keep_labels(rows, keep):
    return write_csv(
        "in.csv", [{**row, "label": row["label"] if keep(i) else ""} for i, row in enumerate(rows)]
    )


def at_random(rate, seed=2):
    rng = random.Random(seed)
    return lambda _: rng.random() < rate


def study(*arguments, path="in.csv"):
    printed = run_json("study", path, "-o", "out", *arguments)
    assert printed == json.loads(Path("out/summary.json").read_text())
    return printed


def true_share(rows, name):
    return sum(row["label"] == name for row in rows) / len(rows)


def assert_covers(shares, rows):
    assert sum(share["estimate"] for share in shares.values()) == pytest.approx(1)
    for name, share in shares.items():
        slack = (share["high"] - share["low"]) / 4  # One draw must not fail on a 1-in-20 chance.
        assert share["low"] - slack <= true_share(rows, name) <= share["high"] + slack


def filled_sheet(posts, *arguments):
    keep_labels(posts, lambda _: False)
    run("sample", "in.csv", "-o", "sheet.csv", *arguments)
    return [
        {**row, "label": posts[int(row["doxa_row"]) - 1]["label"]} for row in read_csv("sheet.csv")
    ]


def study_sheet(sheet, *arguments):
    return study("--labels", write_csv("filled.csv", sheet), *arguments)


def test_random_labels_correct_the_shares_overall_by_group_and_over_time(posts):
    keep_labels(posts, at_random(0.07))
    result = study("--by", "group")
    assert result["corrected"]
    assert "assumed random" in result["headline"]
    assert_covers(result["shares"], posts)
    assert {entry["model"] for entry in result["leaderboard"]} == {
        "fast",
        "vader",
        "afinn",
        "fast-logreg",
    }
    assert result["model"] == max(result["leaderboard"], key=lambda e: e["macro_recall"])["model"]
    assert (
        result["share_model"]
        == min(result["leaderboard"], key=lambda e: e["share_variance"])["model"]
    )

    for group in result["by"]["groups"]:
        assert_covers(group["shares"], [row for row in posts if row["group"] == group["name"]])
    assert next(d for d in result["by"]["differences"] if d["class"] == "negative")["clear"]
    assert result["by"]["labels_needed"]["each"] > 100

    periods = result["trend"]["periods"]
    assert len(periods) > 5
    assert min(period["labels"] for period in periods) >= 30
    assert sum(period["rows"] for period in periods) == result["counted"]
    assert not any(difference["clear"] for difference in result["trend"]["differences"])

    scored = read_csv("out/scored.csv")
    assert [row["text"].lstrip("'") for row in scored] == [row["text"] for row in posts]
    assert Counter(row["doxa_status"] for row in scored) == +Counter(result["status"])


def test_without_labels_the_shares_are_raw_and_the_sheet_closes_the_loop(posts):
    keep_labels(posts, lambda _: False)
    result = study()
    assert not result["corrected"]
    assert not result["trend"]["corrected"]
    assert result["shares"]["negative"]["low"] is None
    assert result["shares"]["negative"]["estimate"] > true_share(posts, "negative") + 0.15
    sheet = read_csv("out/to-label.csv")
    assert len(sheet) == 300
    assert "prediction" not in sheet[0]
    assert {row["label"] for row in sheet} == {""}

    write_csv(
        "out/to-label.csv", [{**r, "label": posts[int(r["doxa_row"]) - 1]["label"]} for r in sheet]
    )
    filled = Path("out/to-label.csv").read_bytes()
    result = study("--labels", "out/to-label.csv")
    assert result["labels"]["source"] == "sheet"
    assert_covers(result["shares"], posts)
    assert sum(row["doxa_label"] != "" for row in read_csv("out/scored.csv")) == 300

    study("--seed", 5)
    for command in ("sample", "score"):
        assert "holds labels" in refusal(command, "in.csv", "-o", "out/to-label.csv")
    assert Path("out/to-label.csv").read_bytes() == filled


def test_a_sheet_survives_sorting_and_a_spreadsheet(posts):
    sheet = filled_sheet(posts, "--by", "group")
    expected = study_sheet(sheet)["shares"]
    saved = [
        {
            **row,
            "label": row["label"].upper() + " ",
            "notes": "é",
            "doxa_probability": row["doxa_probability"].replace(".", ","),
        }
        for row in sorted(sheet, key=lambda row: row["text"])
    ]
    write_csv("saved.csv", saved, encoding="cp1252", delimiter=";")
    assert study("--labels", "saved.csv")["shares"] == expected


def test_a_sheet_from_another_file_or_a_botched_sort_is_refused(posts):
    sheet = filled_sheet(posts)
    rows = [row["doxa_row"] for row in sheet]
    write_csv(
        "botched.csv", [{**row, "doxa_row": n} for row, n in zip(sheet, sorted(rows), strict=True)]
    )
    assert "no longer beside" in refusal("study", "in.csv", "-o", "out", "--labels", "botched.csv")
    write_csv("filled.csv", sheet)
    write_csv(
        "bare.csv", [{name: row[name] for name in ("doxa_row", "text", "label")} for row in sheet]
    )
    assert study("--labels", "bare.csv")["labels"]["source"] == "assumed_random"
    keep_labels(posts[::-1], lambda _: False)
    for name in ("filled.csv", "bare.csv"):
        assert "not drawn from" in refusal("study", "in.csv", "-o", "out", "--labels", name)


def test_skipped_and_deleted_rows_get_worst_case_bounds(posts):
    sheet = filled_sheet(posts)
    hard = {row["doxa_row"] for row in sheet[:-1:2] if row["label"] == "neutral"}
    blanked = study_sheet(
        [{**row, "label": ""} if row["doxa_row"] in hard else row for row in sheet]
    )
    assert blanked["labels"]["skipped"] == len(hard)
    neutral = blanked["shares"]["neutral"]
    assert neutral["estimate"] + 0.05 < true_share(posts, "neutral") < neutral["high"]
    assert (
        study_sheet([row for row in sheet if row["doxa_row"] not in hard])["shares"]
        == blanked["shares"]
    )


def test_a_sheet_may_be_labelled_only_part_of_the_way_down(posts):
    sheet = filled_sheet(posts)
    result = study_sheet(sheet[:120] + [{**row, "label": ""} for row in sheet[120:]])
    assert (result["labels"]["used"], result["labels"]["skipped"]) == (120, 0)


def test_equal_samples_by_group_are_weighted(posts):
    sheet = filled_sheet(posts, "--by", "group")
    assert set(Counter(posts[int(row["doxa_row"]) - 1]["group"] for row in sheet).values()) == {150}
    assert sum(1 / float(row["doxa_probability"]) for row in sheet) == pytest.approx(6000, rel=0.01)
    assert true_share(sheet, "negative") > true_share(posts, "negative") + 0.15
    assert_covers(study_sheet(sheet)["shares"], posts)


@pytest.mark.parametrize("subject", ["time", "group", "length", "predicted class"])
def test_labels_that_are_not_random_do_not_correct(posts, subject):
    shuffled = random.Random(3).sample(posts, len(posts))
    chosen = {
        "time": lambda row: row["time"] < "2026-01-15",
        "group": lambda row: row["group"] == "small",
        "length": lambda row: len(row["text"]) > 55,
        "predicted class": lambda row: row["label"] == "positive" or row["text"].endswith("7"),
    }[subject]
    lucky = at_random(0.3)
    keep_labels(shuffled, lambda i: chosen(shuffled[i]) and lucky(i))
    result = study("--by", "group")
    assert not result["corrected"]
    assert result["shares"]["negative"]["low"] is None
    assert subject in result["headline"]
    assert Path("out/to-label.csv").exists()


def test_copies_are_never_extra_labels(posts):
    rng = random.Random(4)
    rows = [row for row in posts[:1500] for _ in range(rng.choice([1, 1, 2, 12]))]
    rng.shuffle(rows)
    drawn = {row["text"] for row in rng.sample(rows, 300)}
    keep_labels(rows, lambda i: rows[i]["text"] in drawn)
    result = study()
    assert result["corrected"]
    assert 270 < result["labels"]["used"] < 330
    assert result["labels"]["copied"] > 1000
    assert_covers(result["shares"], rows)
    assert study("--unit", "texts", "--label", "none")["counted"] == pytest.approx(1500, abs=10)


def test_a_trained_model_cannot_memorise_repeated_texts(posts):
    rng = random.Random(5)
    rows = [{"text": row["text"], "label": rng.choice(["red", "blue"])} for row in posts[:400]] * 5
    result = study(path=write_csv("in.csv", rows))
    assert [entry["model"] for entry in result["leaderboard"]] == ["fast-logreg"]
    assert result["leaderboard"][0]["accuracy"] < 0.58


def test_full_labels_give_the_exact_share_and_wilsons_interval(posts):
    rows = posts[:500]
    result = study("--language", "en", path=write_csv("in.csv", rows))
    for name, share in result["shares"].items():
        count = round(500 * true_share(rows, name))
        assert share["estimate"] == pytest.approx(count / 500)
        assert (share["low"], share["high"]) == pytest.approx(
            proportion_confint(count, 500, method="wilson")
        )


@pytest.mark.parametrize("labels", [0, 1, 6, 20])
def test_twenty_rows(posts, labels):
    chosen = set(random.Random(6).sample(range(20), labels))
    keep_labels(posts[::300], chosen.__contains__)
    result = study("--by", "group")
    assert result["rows"] == 20
    assert result["corrected"] == (labels > 0)


def test_a_users_model_joins_the_leaderboard_and_runs_repeat_exactly():
    run("train", ROOT / "models" / "fast" / "written.csv", "-o", "mine.doxa")
    first = study("-m", "mine.doxa", "--threads", 1, path=EXAMPLE)
    page = Path("out/report.html").read_bytes()
    assert "mine.doxa" in [entry["model"] for entry in first["leaderboard"]]
    assert study("-m", "mine.doxa", "--threads", 3, path=EXAMPLE) == first
    assert Path("out/report.html").read_bytes() == page
    assert "would replace it" in refusal("study", "out/scored.csv", "-o", "out")


def test_a_marathi_file_is_studied_with_its_own_labels(data):
    path = data / "l3cube-mahasent-gt" / "valid.csv.gz"
    unlabelled = study("--label", "none", path=path)
    assert (unlabelled["status"]["other_language"], unlabelled["shares"]) == (1500, {})
    assert len(read_csv("out/to-label.csv")) == 300
    result = study(path=path)
    assert (result["model"], result["status"]["ok"]) == ("logreg", 1500)
    assert result["leaderboard"][0]["accuracy"] > 0.5


def test_a_model_trained_on_the_labels_is_left_out(posts):
    keep_labels(posts, at_random(0.05))
    run("train", "in.csv", "--set", "learner.c=30", "-o", "leaky.doxa")
    result = study("-m", "leaky.doxa")
    assert "leaky.doxa" not in [entry["model"] for entry in result["leaderboard"]]
    assert "flatter" in run("evaluate", "in.csv", "-m", "leaky.doxa")[1]


def test_dropped_and_unsure_labels_are_skipped_rows(posts):
    keep_labels(posts, at_random(0.05))
    dropped = study("--label-map", "neutral=")
    assert dropped["labels"]["skipped"] > 100
    assert_covers(dropped["shares"], posts)
    assert set(dropped["shares"]) == set(CLASSES)
    keep_labels(
        [{**row, "label": row["label"].replace("neutral", "?")} for row in posts], at_random(0.05)
    )
    assert study()["shares"] == dropped["shares"]


def test_a_stratified_sheet_weights_the_leaderboard(posts):
    fast = next(
        entry
        for entry in study_sheet(filled_sheet(posts, "--by", "group", "-n", 1000))["leaderboard"]
        if entry["model"] == "fast"
    )
    truth = run_json("evaluate", write_csv("all.csv", posts))["per_class"]["negative"]["precision"]
    assert fast["per_class"]["negative"]["precision"] == pytest.approx(truth, abs=0.08)
    assert fast["confusion"][0][0] / fast["per_class"]["negative"]["predicted"] > truth + 0.15
