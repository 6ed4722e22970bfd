"""T-TAN as one would write it in PyTorch: its fused LSTM, and attention for the top topic alone.

A script, for a Python that has PyTorch and NumPy. It is given a file of Keras's weights and of
batches, then answers each line such as `training 3` with the seconds that this step took.
"""

import sys
import time
from typing import Any

import numpy as np
import torch
from torch import nn


class TopTopic(nn.Module):
    def __init__(self, saved: Any) -> None:
        super().__init__()
        weights = {name: torch.from_numpy(saved[name]) for name in saved.files}
        topics, words = weights["decoder"].shape
        width, hidden = weights["embedding"].shape[1], len(weights["recurrent"])
        self.embedding = nn.Embedding.from_pretrained(weights["embedding"], freeze=False)
        self.lstm = nn.LSTM(width, hidden, batch_first=True)
        self.lstm.weight_ih_l0.data = weights["kernel"].T.contiguous()
        self.lstm.weight_hh_l0.data = weights["recurrent"].T.contiguous()
        self.lstm.bias_ih_l0.data, self.lstm.bias_hh_l0.data = weights["bias"], 0 * weights["bias"]
        self.topic_kernel = nn.Parameter(weights["attention"][:width])
        self.state_kernel = nn.Parameter(weights["attention"][width:])
        self.score_vector = nn.Parameter(weights["score_vector"])
        self.posterior = nn.Parameter(torch.cat([weights["mean"], weights["log_variance"]], 1))
        self.decoder = nn.Parameter(weights["decoder"])
        self.posterior_norm = nn.BatchNorm1d(2 * topics, eps=0.001, momentum=0.001)
        self.decoder_norm = nn.BatchNorm1d(words, eps=0.001, momentum=0.001)
        self.dropout = nn.Dropout(0.6)

    def forward(self, token_ids: Any, counts: Any) -> Any:
        """μ, log σ² and the words' log-probabilities."""
        states, _ = self.lstm(self.embedding(token_ids))
        topics = self.decoder.softmax(1) @ self.embedding.weight
        with torch.no_grad():
            document = counts / counts.sum(1, keepdim=True) @ self.embedding.weight
            top = (document @ topics.T).argmax(1)
        queries = topics[top] @ self.topic_kernel
        scores = torch.tanh(states @ self.state_kernel + queries[:, None]) @ self.score_vector
        alignment = scores.masked_fill(token_ids == 0, -1e9).softmax(1)
        context = (alignment[:, None] @ states)[:, 0]

        mean, log_variance = self.posterior_norm(context @ self.posterior).chunk(2, 1)
        noise = torch.randn_like(mean) * (log_variance / 2).exp() if self.training else 0
        logits = self.dropout((mean + noise).softmax(1)) @ self.decoder
        return mean, log_variance, self.decoder_norm(logits).log_softmax(1)

    def loss(self, token_ids: Any, counts: Any) -> Any:
        mean, log_variance, words = self(token_ids, counts)
        prior = 1 - 1 / mean.shape[1]
        divergence = (log_variance.exp() + mean**2) / prior - 1 + np.log(prior) - log_variance
        return (divergence.sum(1) / 2 - (counts * words).sum(1)).mean()


def main(path: str) -> None:
    saved = np.load(path)
    model = TopTopic(saved)
    adam = torch.optim.Adam(model.parameters(), 0.002, (0.99, 0.999), fused=True)

    def batch(number: str) -> tuple[Any, ...]:
        return tuple(torch.from_numpy(saved[f"{n}_{number}"]) for n in ("token_ids", "counts"))

    with torch.no_grad():  # by which the caller sees that this is the same model
        print(torch.__version__, *model.eval()(*batch("0"))[0][0].tolist(), flush=True)
    for step, number in map(str.split, sys.stdin):
        inputs, started = batch(number), time.perf_counter()
        if step == "training":
            adam.zero_grad()
            model.train().loss(*inputs).backward()
            adam.step()
        else:
            with torch.inference_mode():
                model.eval()(*inputs)
        print(time.perf_counter() - started, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
