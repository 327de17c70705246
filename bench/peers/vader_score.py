"""vaderSentiment from CSV to CSV, with nothing slower than the csv module around it."""

import csv
import sys
from pathlib import Path

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer


def main(source: Path, target: Path) -> None:
    analyser = SentimentIntensityAnalyzer()
    with source.open(newline="") as rows_in, target.open("w", newline="") as rows_out:
        reader, writer = csv.reader(rows_in), csv.writer(rows_out)
        header = next(reader)
        text = header.index("text")
        writer.writerow([*header, "neg", "neu", "pos", "compound"])
        writer.writerows([*row, *analyser.polarity_scores(row[text]).values()] for row in reader)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
