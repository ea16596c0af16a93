"""The networks that the benchmark trains, at the sizes that mamkit gives them by default."""

import math
from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor, nn

WIDTH = 768
FFN = 128
DROPOUT = 0.3
LAYER_DROPOUT = 0.2


@dataclass
class Batch:
    """Right-padded. `text` holds token ids or vectors; a mask is true at real positions."""

    text: Tensor
    text_mask: Tensor
    audio: Tensor
    audio_mask: Tensor
    labels: Tensor

    def to(self, device: str | torch.device) -> Self:
        return type(self)(**{name: tensor.to(device) for name, tensor in vars(self).items()})


def head(inputs: int, hidden: int) -> nn.Module:
    if not hidden:
        return nn.Linear(inputs, 2)
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, 2))


def feed_forward() -> nn.Module:
    return nn.Sequential(nn.Linear(WIDTH, FFN), nn.ReLU(), nn.Dropout(LAYER_DROPOUT), nn.Linear(FFN, WIDTH))


def mean(x: Tensor, mask: Tensor) -> Tensor:
    return (x * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


class Positions(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        angles = torch.arange(2000)[:, None] * torch.exp(torch.arange(0, WIDTH, 2) * -math.log(10_000) / WIDTH)
        self.table = nn.Buffer(torch.stack([angles.sin(), angles.cos()], -1).flatten(1), persistent=False)
        self.dropout = nn.Dropout(LAYER_DROPOUT)

    def forward(self, x: Tensor) -> Tensor:
        return self.dropout(x + self.table[: x.shape[1]])


def bilstm(inputs: int, hidden: int) -> nn.Module:
    """It reads the padding too: packed sequences would leave PyTorch's fast kernel."""
    return nn.LSTM(inputs, hidden, batch_first=True, bidirectional=True)


class TextBiLstm(nn.Module):
    def __init__(self, words: int, sparse: bool) -> None:
        super().__init__()
        self.words, self.dropout = nn.Embedding(words, 200, sparse=sparse), nn.Dropout(0.1)
        self.first, self.second, self.head = bilstm(200, 128), bilstm(256, 32), head(64, 128)
        nn.init.normal_(self.words.weight, std=0.1)

    def forward(self, batch: Batch) -> Tensor:
        _, (states, _) = self.second(self.first(self.dropout(self.words(batch.text)))[0])
        return self.head(torch.cat([states[0], states[1]], -1))


class AudioBiLstm(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.dropout, self.lstm, self.head = nn.Dropout(0.1), bilstm(WIDTH, 64), head(128, 128)

    def forward(self, batch: Batch) -> Tensor:
        return self.head(mean(self.lstm(self.dropout(batch.audio))[0], batch.audio_mask))


class TextHead(nn.Module):
    def __init__(self, rate: float, hidden: int) -> None:
        super().__init__()
        self.dropout, self.head = nn.Dropout(rate), head(WIDTH, hidden)

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        return self.head(mean(self.dropout(tokens), mask))


class Encoder(nn.Module):
    def __init__(self, checkpoint: str, rank: int) -> None:
        from transformers import AutoModel

        super().__init__()
        self.encoder, self.head = AutoModel.from_pretrained(checkpoint, add_pooling_layer=False), TextHead(0.2, 256)
        if rank:
            from peft import LoraConfig, get_peft_model

            self.encoder = get_peft_model(self.encoder, LoraConfig(r=rank, lora_alpha=16, target_modules="all-linear"))

    def forward(self, batch: Batch) -> Tensor:
        states = self.encoder(input_ids=batch.text, attention_mask=batch.text_mask).last_hidden_state
        return self.head(states, batch.text_mask)


class AudioTransformer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layer = nn.TransformerEncoderLayer(WIDTH, 4, FFN, LAYER_DROPOUT, batch_first=True)
        self.positions, self.dropout = Positions(), nn.Dropout(DROPOUT)
        self.norm, self.head = nn.LayerNorm(WIDTH), head(WIDTH, 0)

    def forward(self, batch: Batch) -> Tensor:
        x = self.positions(batch.audio)
        x = self.norm(x + self.dropout(self.layer(x, src_key_padding_mask=~batch.audio_mask)))
        return self.head(mean(x, batch.audio_mask))


class Csa(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.positions, self.dropout, self.head = Positions(), nn.Dropout(LAYER_DROPOUT), TextHead(DROPOUT, 256)
        self.project, self.output = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.feed_forward = feed_forward()
        self.first_norm, self.second_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)

    def forward(self, batch: Batch) -> Tensor:
        x = torch.cat([batch.text, self.positions(batch.audio)], 1)
        masks = [batch.text_mask, batch.audio_mask]
        mask = torch.cat(masks, 1)
        balance = torch.cat([part / part.sum(1, keepdim=True) for part in masks], 1) * mask.sum(1, keepdim=True) / 2
        q, k, v = self.project(x).unflatten(-1, (3, 4, -1)).permute(2, 0, 3, 1, 4)
        scores = (q @ k.mT / math.sqrt(q.shape[-1])).masked_fill(~mask[:, None, None], -10_000)
        attended = (scores.softmax(-1) * balance[:, None, None]) @ v
        x = self.first_norm(x + self.dropout(self.output(attended.transpose(1, 2).flatten(2))))
        x = self.second_norm(x + self.dropout(self.feed_forward(x)))
        return self.head(x, mask)


class Ensemble(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.text, self.audio, self.weight = TextHead(DROPOUT, 0), AudioTransformer(), nn.Parameter(torch.zeros(1))

    def forward(self, batch: Batch) -> Tensor:
        share = 0.3 + 0.2 * (self.weight.tanh() + 1)
        text, audio = self.text(batch.text, batch.text_mask), self.audio(batch)
        return (share * text.softmax(-1) + (1 - share) * audio.softmax(-1) + 1e-8).log()


class CrossBlock(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm, self.attention = nn.LayerNorm(WIDTH), nn.MultiheadAttention(WIDTH, 4, DROPOUT, batch_first=True)
        self.feed_forward = feed_forward()

    def forward(self, x: Tensor, other: Tensor, other_mask: Tensor) -> Tensor:
        q, y = self.norm(x), self.norm(other)
        u = q + self.attention(q, y, y, key_padding_mask=~other_mask, need_weights=False)[0]
        return u + self.feed_forward(self.norm(u))


class MulTa(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.positions, self.head = Positions(), head(2 * WIDTH, 256)
        self.text_blocks = nn.ModuleList(CrossBlock() for _ in range(4))
        self.audio_blocks = nn.ModuleList(CrossBlock() for _ in range(4))

    def forward(self, batch: Batch) -> Tensor:
        text, audio = self.positions(batch.text), self.positions(batch.audio)
        t, a = text, audio
        for text_block, audio_block in zip(self.text_blocks, self.audio_blocks, strict=True):
            t, a = text_block(t, audio, batch.audio_mask), audio_block(a, text, batch.text_mask)
        return self.head(torch.cat([mean(t, batch.text_mask), mean(a, batch.audio_mask)], -1))
