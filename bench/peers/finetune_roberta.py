"""Briefly fine-tunes RoBERTa-base on tweets, as a classifier of `best`'s size and kind."""

import sys
from pathlib import Path

import pandas as pd
import torch
import transformers

BASE = "FacebookAI/roberta-base"
CLASSES = ["negative", "neutral", "positive"]
STEPS = 200
BATCH = 16


def main(training: Path, target: Path) -> None:
    torch.manual_seed(0)
    rows = pd.read_csv(training).groupby("label").sample(STEPS * BATCH // 3 + 1, random_state=0)
    rows = rows.sort_values("text", key=lambda texts: texts.str.len())
    tokeniser = transformers.AutoTokenizer.from_pretrained(BASE)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        BASE, id2label=dict(enumerate(CLASSES))
    ).train()
    model.roberta.embeddings.requires_grad_(False)
    optimiser = torch.optim.AdamW(
        [p for p in model.parameters() if p.requires_grad], 3e-5, fused=True
    )
    schedule = transformers.get_linear_schedule_with_warmup(optimiser, STEPS // 10, STEPS)
    for step in torch.randperm(STEPS).tolist():
        batch = rows[step * BATCH : (step + 1) * BATCH]
        inputs = tokeniser(
            batch.text.tolist(), padding=True, truncation=True, max_length=40, return_tensors="pt"
        )
        with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
            loss = model(
                **inputs, labels=torch.tensor(batch.label.map(CLASSES.index).tolist())
            ).loss
        loss.backward()
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    tokeniser.save_pretrained(target)
    model.save_pretrained(target)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
