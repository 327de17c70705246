"""scikit-learn from CSV to a saved model, with `logreg`'s features and its fastest solver."""

import pickle
import sys
from pathlib import Path

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline


def main(source: Path, target: Path, c: float) -> None:
    rows = pd.read_csv(source, keep_default_na=False)
    pipeline = make_pipeline(
        TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True),
        LogisticRegression(C=c, solver="liblinear", dual=True),
    )
    target.write_bytes(pickle.dumps(pipeline.fit(rows.text, rows.label)))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), float(sys.argv[3]))
