"""Every architecture of both papers in PyTorch, and ten updates of a BiLSTM, for the tests of src/models.

Each utterance is encoded alone, so no padding or masking is shared with the code under test.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F
import transformers as hf
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.func import functional_call

EXPECTED = Path(__file__).parent / "expected"
CHECKPOINTS = Path(__file__).parents[1] / "fixtures" / "checkpoints"
WIDTH, HIDDEN, HEADS, FFN, CLASSES = 8, 5, 2, 6, 3
LABELS = [0, 2, 1, 2]
CLASS_WEIGHTS = [4 / 3, 4 / 3, 2 / 3]
TEXTS = ["we tax the tax .", "no", "the , we ?", "we we the a tax"]

Utterances = list[Tensor]


class Net:
    """Layers over weights that are drawn when first named."""

    def __init__(self) -> None:
        self.weights: dict[str, Tensor] = {}
        self.state: dict[str, Tensor] = {}

    def get(self, name: str, *shape: int) -> Tensor:
        if name not in self.weights:
            self.weights[name] = (0.4 * torch.randn(shape) + name.endswith("norm.weight")).requires_grad_()
        return self.weights[name]

    def affine(self, name: str, *shape: int) -> dict[str, Tensor]:
        return {"weight": self.get(f"{name}.weight", *shape), "bias": self.get(f"{name}.bias", shape[0])}

    def linear(self, name: str, x: Tensor, width: int) -> Tensor:
        return F.linear(x, **self.affine(name, width, x.shape[-1]))

    def norm(self, name: str, x: Tensor, eps: float = 1e-5) -> Tensor:
        return F.layer_norm(x, [WIDTH], **self.affine(name, WIDTH), eps=eps)

    def batch_norm(self, name: str, x: Tensor) -> Tensor:
        mean, variance = torch.zeros(x.shape[1]), torch.ones(x.shape[1])
        self.state |= {f"{name}.running_mean": mean, f"{name}.running_var": variance}
        return F.batch_norm(x, mean, variance, **self.affine(name, x.shape[1]), training=True)

    def head(self, name: str, x: Tensor, activation: Callable[[Tensor], Tensor] = F.relu) -> Tensor:
        return self.linear(f"{name}.output", activation(self.linear(f"{name}.0", x, HIDDEN)), CLASSES)

    def lstm(self, name: str, x: Tensor, hidden: int) -> tuple[Tensor, Tensor]:
        both = {
            "weight_ih_l0": self.get(f"{name}.input_weight", 8 * hidden, x.shape[1]).chunk(2),
            "weight_hh_l0": self.get(f"{name}.recurrent_weight", 2, 4 * hidden, hidden).unbind(),
            "bias_ih_l0": self.get(f"{name}.input_bias", 8 * hidden).chunk(2),
            "bias_hh_l0": self.get(f"{name}.recurrent_bias", 8 * hidden).chunk(2),
        }
        weights = {key + suffix: pair[i] for key, pair in both.items() for i, suffix in enumerate(["", "_reverse"])}
        outputs, (final, _) = functional_call(nn.LSTM(x.shape[1], hidden, bidirectional=True), weights, x)
        return outputs, final.flatten()

    def stack(self, name: str, x: Tensor) -> Tensor:
        return self.lstm(f"{name}.lstm.1", self.lstm(f"{name}.lstm.0", x, 3)[0], 2)[1]

    def attention_weights(self, name: str) -> dict[str, Tensor]:
        parts = [self.affine(f"{name}.{part}", WIDTH, WIDTH) for part in ["query", "key", "value"]]
        joined = {f"in_proj_{key}": torch.cat([part[key] for part in parts]) for key in ["weight", "bias"]}
        return joined | {f"out_proj.{key}": x for key, x in self.affine(f"{name}.output", WIDTH, WIDTH).items()}

    def ffn(self, name: str, x: Tensor) -> Tensor:
        return self.linear(f"{name}.outer", F.relu(self.linear(f"{name}.inner", x, FFN)), WIDTH)

    def audio_transformer(self, frames: Tensor) -> Tensor:
        parts = {
            "self_attn": self.attention_weights("audio.layer.attention"),
            "linear1": self.affine("audio.layer.ffn.inner", FFN, WIDTH),
            "linear2": self.affine("audio.layer.ffn.outer", WIDTH, FFN),
            "norm1": self.affine("audio.layer.attention_norm", WIDTH),
            "norm2": self.affine("audio.layer.ffn_norm", WIDTH),
        }
        weights = {f"{part}.{key}": value for part, values in parts.items() for key, value in values.items()}
        x = with_positions(frames)
        layer = nn.TransformerEncoderLayer(WIDTH, HEADS, FFN, dropout=0)
        return self.norm("audio.norm", x + functional_call(layer, weights, x)).mean(0)

    def csa(self, text: Tensor, audio: Tensor) -> Tensor:
        m, n = len(text), len(audio)
        x = torch.cat([text, with_positions(audio)])
        q, k, v = (
            self.linear(f"layer.attention.{part}", x, WIDTH).view(m + n, HEADS, -1).transpose(0, 1)
            for part in ["query", "key", "value"]
        )
        factors = torch.tensor([(m + n) / (2 * m)] * m + [(m + n) / (2 * n)] * n)
        attention = (q @ k.mT / (WIDTH / HEADS) ** 0.5).softmax(-1) * factors
        mixed = self.linear("layer.attention.output", (attention @ v).transpose(0, 1).flatten(1), WIDTH)
        x = self.norm("layer.attention_norm", x + mixed, 1e-12)
        return self.norm("layer.ffn_norm", x + self.ffn("layer.ffn", x), 1e-12).mean(0)

    def cross(self, name: str, x: Tensor, y: Tensor) -> Tensor:
        x, y = with_positions(x), with_positions(y)
        for block in [f"{name}.0", f"{name}.1"]:
            q, other = self.norm(f"{block}.norm", x), self.norm(f"{block}.norm", y)
            weights = self.attention_weights(f"{block}.attention")
            u = q + functional_call(nn.MultiheadAttention(WIDTH, HEADS), weights, (q, other, other))[0]
            x = u + self.ffn(f"{block}.ffn", self.norm(f"{block}.norm", u))
        return x.mean(0)


def with_positions(x: Tensor) -> Tensor:
    angles = torch.arange(len(x))[:, None] / 10000 ** (torch.arange(0, WIDTH, 2) / WIDTH)
    return x + torch.stack([angles.sin(), angles.cos()], -1).flatten(1)


def each(encode: Callable[..., Tensor], *modalities: Utterances) -> Tensor:
    """One row for each example: [A; B] where there are two utterances to an example."""
    return torch.stack([encode(*xs) for xs in zip(*modalities, strict=True)]).view(len(LABELS), -1)


def mean(x: Tensor) -> Tensor:
    return x.mean(0)


def bilstm(net: Net, text: Utterances, audio: Utterances) -> Tensor:
    branches = [each(lambda x: net.stack("text", x), text), each(lambda x: net.stack("audio", x), audio)]
    return net.head("head", torch.cat(branches, 1), lambda x: F.leaky_relu(x, 0.2))


def ensemble(net: Net, text: Utterances, audio: Utterances) -> Tensor:
    alpha = 0.3 + 0.4 * (net.get("mix", 1).tanh() + 1) / 2
    from_text = net.head("text_head", each(mean, text)).softmax(1)
    from_audio = net.head("audio_head", each(net.audio_transformer, audio)).softmax(1)
    return (alpha * from_text + (1 - alpha) * from_audio + 1e-8).log()


def mul_ta(net: Net, text: Utterances, audio: Utterances) -> Tensor:
    first = each(lambda t, a: net.cross("text_to_audio", t, a), text, audio)
    return net.head("head", torch.cat([first, each(lambda t, a: net.cross("audio_to_text", a, t), text, audio)], 1))


def m_argnet(net: Net, text: Utterances, audio: Utterances) -> Tensor:
    def fixed(x: Tensor) -> Tensor:
        return F.pad(x, (0, 0, 0, 7 - len(x)))

    recurrent = torch.stack([fixed(net.lstm("audio.lstm", x[:7], 2)[0]).flatten() for x in audio])
    image = F.conv2d(torch.stack([fixed(x[:7]) for x in audio])[:, None], net.get("audio.cnn.0.weight", 2, 1, 3, 3))
    pooled = F.max_pool2d(F.relu(net.batch_norm("audio.cnn.0.norm", image)), 2).flatten(1)
    x = torch.cat([each(mean, text), torch.cat([recurrent, pooled], 1).view(len(LABELS), -1)], 1)
    return net.head("head", x, lambda y: F.relu(net.batch_norm("head.0.norm", y)))


ARCHITECTURES: dict[str, Callable[[Net, Utterances, Utterances], Tensor]] = {
    "bilstm": bilstm,
    "bert": lambda net, text, _: net.head("head", each(mean, text)),
    "roberta": lambda net, text, _: net.head("head", each(mean, text)),
    "audio-transformer": lambda net, _, audio: net.head("head", each(net.audio_transformer, audio)),
    "csa": lambda net, text, audio: net.head("head", each(net.csa, text, audio)),
    "ensemble": ensemble,
    "mul-ta": mul_ta,
    "m-argnet": m_argnet,
} | dict.fromkeys(
    ["mm-bert", "mm-roberta"],
    lambda net, text, audio: net.head(
        "head", torch.cat([each(mean, text), each(lambda x: net.stack("audio", x), audio)], 1)
    ),
)


def loss_of(logits: Tensor, labels: list[int]) -> Tensor:
    return F.cross_entropy(logits, torch.tensor(labels), torch.tensor(CLASS_WEIGHTS), reduction="sum") / len(labels)


def record(case: str, net: Net, logits: Tensor, penalty: Tensor | float = 0) -> dict[str, Tensor]:
    loss = loss_of(logits, LABELS) + penalty
    loss.backward()
    values = {"loss": loss, "log_probabilities": logits.log_softmax(1)}
    values |= {f"weight/{name}": weight for name, weight in net.weights.items()}
    values |= {f"gradient.{name}": weight.grad for name, weight in net.weights.items() if weight.grad is not None}
    values |= {f"next.{name}": value for name, value in net.state.items()}
    return {f"{case}/{name}": value for name, value in values.items()}


def architectures() -> dict[str, Tensor]:
    text = [torch.randn(n, WIDTH) for n in [3, 1, 5, 2, 4, 4, 1, 6]]
    audio = [torch.randn(n, WIDTH) for n in [9, 4, 1, 7, 2, 8, 5, 3]]
    values = {f"{name}/{i}": x for name, xs in [("text", text), ("audio", audio)] for i, x in enumerate(xs)}
    for name, architecture in ARCHITECTURES.items():
        for slots in [1, 2]:
            net = Net()
            logits = architecture(net, text[: 4 * slots], audio[: 4 * slots])
            penalised = {"bilstm": ("input_weight", "head.0.weight", "output.weight"), "m-argnet": ("input_weight",)}
            squares = sum(w.square().sum() for key, w in net.weights.items() if key.endswith(penalised.get(name, ())))
            values |= record(f"{name} {slots}", net, logits, 0.01 * squares)
    return values


def fine_tuning() -> dict[str, Tensor]:
    """All of BERT under its pooler, and the top layer of WavLM, whose frames are then decimated."""
    tokenizer = hf.AutoTokenizer.from_pretrained(CHECKPOINTS / "bert")
    bert, wavlm = (hf.AutoModel.from_pretrained(CHECKPOINTS / name).eval() for name in ["bert", "wavlm"])
    text = torch.cat([bert(**tokenizer(x, return_tensors="pt")).pooler_output for x in TEXTS])
    states = [wavlm(torch.randn(1, n), output_hidden_states=True).hidden_states for n in [4000, 700, 2400, 3100]]
    net = Net()
    frames = [x[2][0] if x[2].shape[1] < 3 else x[2][0, 1::3][: x[2].shape[1] // 3] for x in states]
    logits = net.head("head", torch.cat([text, each(lambda x: net.stack("audio", x), frames)], 1))
    net.weights |= {f"text.pretrained.{name}": weight for name, weight in bert.named_parameters()}
    net.weights |= {f"audio.pretrained.{name}": w for name, w in wavlm.named_parameters() if ".layers.1." in name}
    values = {
        key: x for key, x in record("tuned", net, logits).items() if not ("weight/" in key and "pretrained" in key)
    }
    return values | {f"speech/{i}": x[1][0] for i, x in enumerate(states)}


def updates(case: str, touched: bool, optimizer_class: Any, clip: float, schedule: bool) -> dict[str, Tensor]:
    """Batch t holds texts t and t + 1. Untouched rows keep their weights and moments when `touched` is set."""
    vocabulary = list(dict.fromkeys(" ".join(TEXTS).split()))
    ids = [torch.tensor([1 + vocabulary.index(word) for word in text.split()]) for text in TEXTS]
    net = Net()
    table = net.get("text.words.weight", len(vocabulary) + 1, 4)

    def forward(batch: list[int]) -> Tensor:
        return net.head("head", torch.stack([net.stack("text", table[ids[i]]) for i in batch]))

    forward([0])
    values = {f"{case}/weight/{name}": weight.detach().clone() for name, weight in net.weights.items()}
    optimizer = optimizer_class(net.weights.values(), lr=0.02, weight_decay=0.1)
    rates = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda i: min((i + 1) / 3, (10 - i) / 7, 1) if schedule else 1)
    losses = []
    for step in range(10):
        batch = [step % 4, (step + 1) % 4]
        optimizer.zero_grad()
        losses.append(loss_of(forward(batch), [LABELS[i] for i in batch]))
        losses[-1].backward()
        nn.utils.clip_grad_norm_(net.weights.values(), clip)
        before = {key: optimizer.state[table].get(key, 0 * table).detach().clone() for key in ["exp_avg", "exp_avg_sq"]}
        old_table = table.detach().clone()
        optimizer.step()
        rates.step()
        if touched:
            idle = ~torch.isin(torch.arange(len(table)), torch.cat([ids[i] for i in batch]))
            table.data[idle] = old_table[idle]
            for key, moment in before.items():
                optimizer.state[table][key][idle] = moment[idle]
    return values | {f"{case}/losses": torch.stack(losses)} | {f"{case}/final/{k}": w for k, w in net.weights.items()}


if __name__ == "__main__":
    torch.manual_seed(0)
    expected = architectures() | fine_tuning()
    expected |= updates("dense", False, torch.optim.Adam, float("inf"), False)
    expected |= updates("touched", True, torch.optim.Adam, float("inf"), False)
    expected |= updates("adamw", True, torch.optim.AdamW, 0.5, True)
    tensors = {name: value.detach().contiguous().clone() for name, value in expected.items()}
    save_file(tensors, EXPECTED / "networks.safetensors", {"inputs": json.dumps({"texts": TEXTS, "labels": LABELS})})
