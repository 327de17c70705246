"""`train`, `evaluate` and `models`, against scikit-learn."""

import random
from pathlib import Path

import numpy as np
import pytest
from conftest import (
    EXAMPLE,
    ROOT,
    parse_csv,
    read_csv,
    refusal,
    run,
    run_json,
    score_texts,
    write_csv,
)
from sklearn import metrics
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression


def made_up_rows(classes, count=900):
    """Plain words, so that Doxa's tokens and scikit-learn's are the same."""
    rng = random.Random(len(classes))
    words = [a + b + c for a in "bdfgk" for b in "aeiou" for c in "lmnp"]
    rows = []
    for _ in range(count):
        label = rng.randrange(len(classes))
        pool = words + 3 * words[label :: len(classes) + 2]
        rows.append(
            {"text": " ".join(rng.choices(pool, k=rng.randrange(3, 15))), "label": classes[label]}
        )
    return rows


@pytest.mark.parametrize(
    ("classes", "settings", "vectoriser", "weights"),
    [
        (["a", "b"], [], {"ngram_range": (1, 2)}, None),
        (
            ["a", "b", "c", "d", "e"],
            ["learner.class_weight=balanced"],
            {"ngram_range": (1, 2)},
            "balanced",
        ),
        (
            ["a", "b", "c"],
            ["features.word_ngrams=[]", "features.char_ngrams=[2,4]"],
            {"ngram_range": (2, 4), "analyzer": "char_wb"},
            None,
        ),
    ],
)
def test_logreg_equals_scikit_learn(classes, settings, vectoriser, weights):
    rows = made_up_rows(classes)
    flags = [
        part for s in [*settings, "learner.c=3", "learner.tolerance=1e-8"] for part in ("--set", s)
    ]
    run("train", write_csv("train.csv", rows[:700]), "-r", "logreg", *flags, "-o", "m.doxa")
    texts = [row["text"] for row in rows]
    tfidf = TfidfVectorizer(min_df=2, sublinear_tf=True, **vectoriser).fit(texts[:700])
    # As in liblinear, the intercept is a constant feature and is penalised with the rest.
    features = np.c_[tfidf.transform(texts).toarray(), np.full(len(texts), 0.5)]
    model = LogisticRegression(
        C=3, tol=1e-8, max_iter=2000, class_weight=weights, fit_intercept=False
    )
    model.fit(features[:700], [row["label"] for row in rows[:700]])
    scored = score_texts(texts[700:], "-m", "m.doxa", "--language", "en")
    ours = np.array([[row[f"p_{name}"] for name in classes] for row in scored])
    assert np.abs(ours - model.predict_proba(features[700:])).max() < 1e-3
    assert scored[0]["score"] is None


def assert_metrics_equal(result, truth, predicted):
    classes = sorted((set(truth) | set(predicted)) - {""})
    assert result["rows"] == len(truth)
    assert result["unpredicted"] == predicted.count("")
    assert result["accuracy"] == pytest.approx(metrics.accuracy_score(truth, predicted))
    assert result["kappa"] == pytest.approx(metrics.cohen_kappa_score(truth, predicted))
    assert (
        result["confusion"]
        == metrics.confusion_matrix(truth, predicted, labels=result["classes"]).tolist()
    )
    for average in ("macro", "micro", "weighted", None):
        expected = metrics.precision_recall_fscore_support(
            truth, predicted, labels=classes, average=average, zero_division=0
        )
        for name, value in zip(("precision", "recall", "f1"), expected, strict=False):
            ours = (
                result[f"{average}_{name}"]
                if average
                else [result["per_class"][c][name] for c in classes]
            )
            assert ours == pytest.approx(value)
    tables = metrics.multilabel_confusion_matrix(truth, predicted, labels=classes)
    specificity = tables[:, 0, 0] / tables[:, 0].sum(axis=1)
    assert [result["per_class"][c]["specificity"] for c in classes] == pytest.approx(specificity)
    assert result["macro_specificity"] == pytest.approx(specificity.mean())
    assert result["micro_specificity"] == pytest.approx(tables[:, 0, 0].sum() / tables[:, 0].sum())


@pytest.mark.parametrize("model", ["fast", "vader"])
def test_metrics_equal_scikit_learn(model):
    rows = [row for row in parse_csv(run("score", EXAMPLE, "-m", model)[0]) if row["label"]]
    result = run_json("evaluate", EXAMPLE, "-m", model)
    assert result["unpredicted"] > 0
    assert_metrics_equal(
        result, [row["label"] for row in rows], [row["prediction"] for row in rows]
    )

    rows = [row for row in rows if row["prediction"]]
    truth = np.array([row["label"] for row in rows])
    if model == "fast":
        p = np.array([[float(row[f"p_{name}"]) for name in result["classes"]] for row in rows])
        expected = metrics.roc_auc_score(truth, p / p.sum(axis=1, keepdims=True), multi_class="ovr")
        assert result["roc_auc"] == pytest.approx(expected, abs=1e-3)
    else:
        expected = metrics.roc_auc_score(truth == "positive", [float(row["score"]) for row in rows])
        assert result["per_class"]["positive"]["roc_auc"] == pytest.approx(expected)


def test_two_columns_are_compared_with_bootstrap_intervals():
    rng = np.random.default_rng(0)
    first = rng.choice(list("abcd"), 600, p=[0.5, 0.3, 0.15, 0.05])
    second = np.where(rng.random(600) < 0.6, first, rng.choice(list("abce"), 600))
    rows = [{"one": a, "two": b} for a, b in zip(first, second, strict=True)] + [
        {"one": "a", "two": ""}
    ]
    result = run_json("evaluate", write_csv("in.csv", rows), "--label", "one", "--against", "two")
    assert_metrics_equal(result, list(first), list(second))
    draws = [rng.integers(0, 600, 600) for _ in range(500)]
    expected = np.percentile(
        [metrics.cohen_kappa_score(first[d], second[d]) for d in draws], [2.5, 97.5]
    )
    assert list(result["intervals"]["kappa"].values()) == pytest.approx(expected, abs=0.012)


def test_on_two_classes_a_three_class_model_chooses_between_them():
    rows = [
        {"text": "I love it", "label": 4},
        {"text": "It is a table", "label": 4},
        {"text": "I hate it", "label": 0},
    ]
    write_csv("in.csv", rows)
    assert "0=negative,4=positive" in run("evaluate", "in.csv")[1]
    for model in ("fast", "vader"):
        result = run_json("evaluate", "in.csv", "-m", model)
        assert result["classes"] == ["negative", "positive"]
        assert np.sum(result["confusion"]) == 3
    run("train", "in.csv", "-o", "two.doxa")
    assert "no neutral" in run("score", "--string", "x", "-m", "two.doxa")[1]


def test_predictions_are_never_taken_for_labels():
    write_csv("in.csv", [{"text": "good", "prediction": "positive", "weak_label": "positive"}])
    assert "--label" in refusal("evaluate", "in.csv")


def test_a_printed_recipe_trains_the_same_model():
    assert {"fast", "vader", "afinn", "logreg"} <= {entry["name"] for entry in run_json("models")}
    Path("mine.toml").write_text(run("models", "logreg")[0])
    run("train", EXAMPLE, "-r", "mine.toml", "-o", "a.doxa")
    run("train", EXAMPLE, "-r", "logreg", "-o", "b.doxa")
    assert Path("a.doxa").read_bytes() == Path("b.doxa").read_bytes()
    Path("a.doxa").write_bytes(Path("b.doxa").read_bytes()[:-9])
    assert "cut short" in refusal("score", "--string", "x", "-m", "a.doxa")


def test_a_model_is_limited_to_english_only_if_it_learned_english(data):
    run("train", data / "l3cube-mahasent-gt/train.csv.gz", "-o", "marathi.doxa")
    run("train", data / "airline/train.csv.gz", "-o", "english.doxa")
    validation = data / "l3cube-mahasent-gt/valid.csv.gz"
    assert run_json("evaluate", validation, "-m", "marathi.doxa")["accuracy"] > 0.6
    assert run_json("evaluate", validation, "-m", "english.doxa")["unpredicted"] == 1500


def test_a_stored_model_of_format_1_scores_as_it_did():
    folder = ROOT / "tests" / "data"
    expected = read_csv(folder / "format-1-scores.csv")
    scored = score_texts(
        [row["text"] for row in expected], "-m", folder / "format-1.doxa", "--language", "en"
    )
    assert [row["score"] for row in scored] == pytest.approx(
        [float(row["score"]) for row in expected], abs=2e-6
    )
