"""The 2024 paper's networks at their MM-USED sizes. They only have to cost what the originals cost."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn

WIDTH = 768
BERT = "google-bert/bert-base-uncased"


@dataclass
class Batch:
    """Right-padded. `text` holds token ids or vectors; a mask is true at real positions."""

    text: Tensor
    text_mask: Tensor
    audio: Tensor
    audio_mask: Tensor
    labels: Tensor


def head(inputs: int, hidden: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, 2))


def mean(x: Tensor, mask: Tensor) -> Tensor:
    return (x * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


def encoder_layer(heads: int, feed_forward: int) -> nn.Module:
    return nn.TransformerEncoderLayer(WIDTH, heads, feed_forward, batch_first=True)


class Positions(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        angles = torch.arange(5000)[:, None] * torch.exp(torch.arange(0, WIDTH, 2) * -math.log(10_000) / WIDTH)
        self.table = torch.stack([angles.sin(), angles.cos()], -1).flatten(1)
        self.dropout = nn.Dropout(0.1)

    def forward(self, x: Tensor) -> Tensor:
        return self.dropout(x + self.table[: x.shape[1]])


class Stack(nn.Module):
    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.first = nn.LSTM(inputs, hidden, batch_first=True, bidirectional=True)
        self.second = nn.LSTM(2 * hidden, 32, batch_first=True, bidirectional=True)

    def forward(self, x: Tensor) -> Tensor:
        _, (states, _) = self.second(self.first(x)[0])
        return torch.cat([states[0], states[1]], -1)


class TextBiLstm(nn.Module):
    def __init__(self, words: int, sparse: bool) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Embedding(words, 200, sparse=sparse), Stack(200, 128), head(64, 128))

    def forward(self, batch: Batch) -> Tensor:
        return self.layers(batch.text)


class AudioBiLstm(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Dropout(0.1), Stack(WIDTH, 64), head(64, 128))

    def forward(self, batch: Batch) -> Tensor:
        return self.layers(batch.audio)


class TextHead(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.dropout, self.head = nn.Dropout(0.2), head(WIDTH, 256)

    def classify(self, tokens: Tensor, mask: Tensor) -> Tensor:
        return self.head(mean(self.dropout(tokens), mask))

    def forward(self, batch: Batch) -> Tensor:
        return self.classify(batch.text, batch.text_mask)


class Bert(TextHead):
    def __init__(self, frozen: bool) -> None:
        from transformers import AutoModel

        super().__init__()
        self.encoder = AutoModel.from_pretrained(BERT, add_pooling_layer=False).requires_grad_(not frozen).train()

    def forward(self, batch: Batch) -> Tensor:
        return self.classify(self.encoder(batch.text, batch.text_mask).last_hidden_state, batch.text_mask)


class AudioTransformer(nn.Module):
    def __init__(self, heads: int = 8, feed_forward: int = 100) -> None:
        super().__init__()
        self.positions, self.layer = Positions(), encoder_layer(heads, feed_forward)
        self.dropout, self.norm, self.head = nn.Dropout(0.2), nn.LayerNorm(WIDTH), head(WIDTH, 256)

    def forward(self, batch: Batch) -> Tensor:
        x = self.positions(batch.audio)
        x = self.norm(x + self.dropout(self.layer(x, src_key_padding_mask=~batch.audio_mask)))
        return self.head(mean(x, batch.audio_mask))


class Csa(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.positions, self.dropout, self.head = Positions(), nn.Dropout(0.1), head(WIDTH, 256)
        self.project, self.output = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.feed_forward = nn.Sequential(nn.Linear(WIDTH, 2048), nn.ReLU(), nn.Dropout(0.1), nn.Linear(2048, WIDTH))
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
        return self.head(mean(self.dropout(x), mask))


class Ensemble(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.text, self.audio, self.weight = TextHead(), AudioTransformer(4, 2048), nn.Parameter(torch.zeros(1))

    def forward(self, batch: Batch) -> Tensor:
        share = 0.3 + 0.2 * (self.weight.tanh() + 1)
        return (share * self.text(batch).softmax(-1) + (1 - share) * self.audio(batch).softmax(-1) + 1e-8).log()


class CrossBlock(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm, self.attention = nn.LayerNorm(WIDTH), nn.MultiheadAttention(WIDTH, 4, 0.1, batch_first=True)
        self.feed_forward = nn.Sequential(nn.Linear(WIDTH, 2048), nn.ReLU(), nn.Dropout(0.1), nn.Linear(2048, WIDTH))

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
