"""Times updates of 12 examples: under Lightning as for the 2024 paper, or in a tuned PyTorch loop."""

import random
import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import networks
import torch
from networks import Batch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

UPDATE, MICRO_BATCH = 12, 4
CLASS_WEIGHTS = torch.tensor([2.15, 0.65])
NO_AUDIO = torch.zeros(1, 1)
OVER_FEATURES: dict[str, Callable[[], nn.Module]] = {
    "bert-head": networks.TextHead,
    "audio-bilstm": networks.AudioBiLstm,
    "audio-transformer": networks.AudioTransformer,
    "csa": networks.Csa,
    "ensemble": networks.Ensemble,
    "mul-ta": networks.MulTa,
}

# Text, audio and label.
Example = tuple[Tensor, Tensor, int]


def collate(examples: list[Example]) -> Batch:
    def padded(parts: list[Tensor]) -> tuple[Tensor, Tensor]:
        lengths = torch.tensor([len(part) for part in parts])
        return pad_sequence(parts, batch_first=True), torch.arange(int(lengths.max())) < lengths[:, None]

    text, audio, labels = (list(column) for column in zip(*examples, strict=True))
    return Batch(*padded(text), *padded(audio), torch.tensor(labels))


def build(name: str, folder: Path, train: list[Any], chosen: list[int], tuned: bool) -> tuple[nn.Module, list[Example]]:
    rows = [train[i] for i in chosen]
    if name in OVER_FEATURES:
        text, audio = load_file(folder / "text.safetensors"), load_file(folder / "audio.safetensors")
        heard = name != "bert-head"
        examples = [(text[row["id"]], audio[row["id"]] if heard else NO_AUDIO, row["label"]) for row in rows]
        return OVER_FEATURES[name](), examples
    if name == "bilstm":
        vocabulary: dict[str, int] = {}
        words = (re.findall(r"['.,()!?]|[^\s'.,()!?;:\"]+", row["text"].lower()) for row in train)
        ids = [[vocabulary.setdefault(word, len(vocabulary) + 2) for word in text] or [1] for text in words]
        ids = [ids[i] for i in chosen]
        network: nn.Module = networks.TextBiLstm(len(vocabulary) + 2, sparse=tuned)
    else:
        from transformers import AutoTokenizer

        ids = AutoTokenizer.from_pretrained(networks.BERT)([row["text"] for row in rows])["input_ids"]
        network = networks.Bert(frozen=name == "frozen-bert")
    return network, [(torch.tensor(ids[i]), NO_AUDIO, row["label"]) for i, row in enumerate(rows)]


def loss_of(network: nn.Module, batch: Batch) -> Tensor:
    return nn.functional.cross_entropy(network(batch), batch.labels, weight=CLASS_WEIGHTS)


def under_lightning(network: nn.Module, examples: list[Example]) -> float:
    import lightning

    ends: list[float] = []

    class Module(lightning.LightningModule):
        def __init__(self) -> None:
            super().__init__()
            self.network = network

        def training_step(self, batch: Batch) -> Tensor:
            loss = loss_of(self.network, batch)
            self.log("loss", loss, batch_size=MICRO_BATCH)
            return loss

        def on_train_batch_end(self, *_: Any, **__: Any) -> None:
            ends.append(time.perf_counter())

        def configure_optimizers(self) -> torch.optim.Optimizer:
            return torch.optim.Adam(self.parameters(), lr=1e-4, weight_decay=1e-4)

    steps = UPDATE // MICRO_BATCH
    quiet: Any = dict.fromkeys(["logger", "enable_progress_bar", "enable_checkpointing", "enable_model_summary"], False)
    data: Any = examples[:UPDATE] + examples  # The first update only warms up.
    loader = torch.utils.data.DataLoader(data, MICRO_BATCH, collate_fn=collate)
    lightning.Trainer(accelerator="cpu", max_epochs=1, accumulate_grad_batches=steps, **quiet).fit(Module(), loader)
    return ends[-1] - ends[steps - 1]


def by_length(examples: list[Example], size: int) -> list[list[Example]]:
    ordered = sorted(examples, key=lambda example: len(example[0]) + len(example[1]))
    return [ordered[start : start + size] for start in range(0, len(ordered), size)]


def in_tuned_loop(network: nn.Module, examples: list[Example]) -> float:
    torch.set_flush_denormal(True)
    tables = [module.weight for module in network.modules() if isinstance(module, nn.Embedding) and module.sparse]
    dense = [weight for weight in network.parameters() if all(weight is not table for table in tables)]
    optimizers: list[torch.optim.Optimizer] = [torch.optim.Adam(dense, lr=1e-4, weight_decay=1e-4, fused=True)]
    if tables:
        optimizers.append(torch.optim.SparseAdam(tables, lr=1e-4))
    batches = by_length(examples, UPDATE)
    random.Random(1).shuffle(batches)
    ends = []
    for batch in [examples[:UPDATE], *batches]:
        loss_of(network, collate(batch)).backward()
        for optimizer in optimizers:
            optimizer.step()
            optimizer.zero_grad()
        ends.append(time.perf_counter())
    return ends[-1] - ends[0]


def seconds_per_prediction(network: nn.Module, examples: list[Example], tuned: bool) -> float:
    plain = [examples[start : start + MICRO_BATCH] for start in range(0, len(examples), MICRO_BATCH)]
    began = time.perf_counter()
    with torch.inference_mode():
        for batch in by_length(examples, 64) if tuned else plain:
            network.eval()(collate(batch))
    return (time.perf_counter() - began) / len(examples)


def train(folder: Path, corpus: Any, job: Any, tuned: bool) -> dict[str, float]:
    torch.manual_seed(1)
    network, examples = build(job["network"], folder, corpus["train"], job["examples"], tuned)
    result = {"seconds": (in_tuned_loop if tuned else under_lightning)(network, examples) / job["count"]}
    if job.get("predict"):
        result["prediction"] = seconds_per_prediction(network, examples, tuned)
    return result
