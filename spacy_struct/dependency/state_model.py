"""Scores parser states, and runs the transition system with those scores."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

from ..runtime.layers import Dropout, Module
from .attention import StateAttention, Windows
from .oracle import Oracle
from .transitions import States, action_table

Loss = Literal["hinge", "softmax"]
MARGIN = 1.0
_WORD_SLOTS = 4  # the top three words of the stack and the first of the buffer
_LABEL_SLOTS = 4
_MOVE_BITS = 1 << np.arange(4)
_NEVER = -1e9


class Tables(NamedTuple):
    """What is computed once per word, rather than at each step."""

    terms: Tensor
    attended: tuple[Tensor, Tensor | None] | None


class StateModel(Module):
    """An MLP over the state vector.

    Its first layer is a sum of one term per slot, so each word is multiplied by it once and a step
    only adds up rows. With `child_labels`, the state also holds the labels of the stack top, of its
    outermost children, and of the buffer front's leftmost child.
    """

    def __init__(
        self,
        *,
        word_width: int,
        width: int,
        n_labels: int,
        child_labels: bool,
        make_attention: Callable[..., StateAttention] | None,
    ) -> None:
        super().__init__()
        self.n_labels = n_labels
        self.action_moves, self.action_labels = action_table(n_labels)
        n_actions = len(self.action_moves)
        self.none_and_root = nn.Parameter(0.1 * torch.randn(2, word_width))
        self.slots = nn.Linear(word_width, _WORD_SLOTS * width)
        rows = _LABEL_SLOTS * (n_labels + 1)
        self.label_terms = nn.Parameter(torch.zeros(rows, width)) if child_labels else None
        self.attention = make_attention and make_attention(
            word_width=word_width, n_actions=n_actions, output_width=width
        )
        self.dropout = Dropout()
        self.output = nn.Linear(width, n_actions)
        # For each of the 16 sets of valid moves, what to add to each action's score.
        allowed = np.arange(16)[:, None] & _MOVE_BITS[self.action_moves]
        self.masks = np.where(allowed, 0, _NEVER).astype(np.float32)

    def prepare(self, words: Tensor, semantic: Tensor | None) -> Tables:
        words = torch.cat([words, self.none_and_root])
        terms = self.slots(words).view(_WORD_SLOTS * len(words), -1)  # row: word * slots + slot
        if self.label_terms is not None:
            terms = torch.cat([terms, self.label_terms])
        return Tables(terms, self.attention.prepare(words, semantic) if self.attention else None)

    def term_rows(self, states: States) -> np.ndarray:
        """(sentences, slots): the rows of `Tables.terms` that describe each state."""
        top, front = states.top, states.front
        rows = np.array([*states.stack(3), front]).T * _WORD_SLOTS + np.arange(_WORD_SLOTS)
        if self.label_terms is None:
            return np.ascontiguousarray(rows)
        left, right = states.left_child, states.right_child
        labels = states.labels[np.array([top, left[top], right[top], left[front]]).T] + 1
        first = _WORD_SLOTS * (states.root + 1)
        return np.hstack([rows, labels * _LABEL_SLOTS + np.arange(first, first + _LABEL_SLOTS)])

    def hidden(self, tables: Tables, rows: np.ndarray, windows: np.ndarray | None) -> Tensor:
        hidden = embedding_bag(self.tensor(rows), tables.terms, mode="sum")
        if self.attention and windows is not None:
            hidden = hidden + self.attention(tables.attended, self.tensor(windows))
        return hidden.relu_()

    def _score(
        self, tables: Tables, rows: np.ndarray, windows: np.ndarray | None, valid: np.ndarray
    ) -> np.ndarray:
        scores = self.output(self.hidden(tables, rows, windows)).cpu().numpy()
        return scores + self.masks[valid @ _MOVE_BITS]

    def _advance(self, states: States, windows: Windows | None, actions: np.ndarray) -> None:
        moves = self.action_moves[actions]
        if windows:
            windows.observe(moves, actions)
        states.apply(moves, self.action_labels[actions])

    def parse(self, tables: Tables, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each word's head and label. A sentence's root is its own head."""
        states = States(lengths)
        windows = Windows(states, self.attention.window) if self.attention else None
        while len(states):
            seen = windows.read() if windows else None
            scores = self._score(tables, self.term_rows(states), seen, states.valid_moves())
            self._advance(states, windows, scores.argmax(axis=1))
        heads = states.heads[: states.none]
        words = np.arange(states.none)
        return np.where(heads == states.root, words, heads), states.labels[words]

    def loss(
        self,
        tables: Tables,
        lengths: np.ndarray,
        heads: np.ndarray,
        labels: np.ndarray,
        *,
        kind: Loss,
        explore: float,
    ) -> Tensor:
        """Roll out with no gradients, then score all the visited states in one pass."""
        with torch.no_grad():
            visited = self._roll_out(tables, lengths, heads, labels, explore)
        rows, valid_moves, correct_moves, required, *windows = visited
        valid = valid_moves[:, self.action_moves]
        required = required[:, self.action_moves]
        correct = correct_moves[:, self.action_moves]
        correct &= (required < 0) | (required == self.action_labels)
        wrong = valid & ~correct
        useful = wrong.any(axis=1)
        hidden = self.hidden(tables, rows[useful], windows[0][useful] if windows else None)
        scores = self.output(self.dropout(hidden))

        def among(actions: np.ndarray) -> Tensor:
            return scores.masked_fill(self.tensor(~actions[useful]), _NEVER)

        if kind == "hinge":
            return (MARGIN - among(correct).amax(dim=1) + among(wrong).amax(dim=1)).relu().sum()
        return (among(valid).logsumexp(dim=1) - among(correct).logsumexp(dim=1)).sum()

    def _roll_out(
        self,
        tables: Tables,
        lengths: np.ndarray,
        heads: np.ndarray,
        labels: np.ndarray,
        explore: float,
    ) -> list[np.ndarray]:
        states = States(lengths, single_root=False)
        oracle = Oracle(states, heads)
        windows = Windows(states, self.attention.window) if self.attention else None
        steps = []
        while len(states):
            rows, valid = self.term_rows(states), states.valid_moves()
            seen = windows.read() if windows else None
            step = [rows, valid, oracle.correct_moves(valid), oracle.required_labels(labels)]
            steps.append(step if seen is None else [*step, seen])
            actions = self._choose(self._score(tables, rows, seen, valid), explore)
            oracle.observe(self.action_moves[actions])
            self._advance(states, windows, actions)
            states.retire(states.front == states.root)  # the moves that remain are forced
        return [np.concatenate(column) for column in zip(*steps, strict=True)]

    def _choose(self, scores: np.ndarray, explore: float) -> np.ndarray:
        """The best action, right or wrong; or by chance, another move that is nearly as good."""
        best = scores.argmax(axis=1)
        others = np.where(self.action_moves == self.action_moves[best, None], _NEVER, scores)
        close = scores.max(axis=1) - others.max(axis=1) < MARGIN
        return np.where(
            close & (np.random.random(len(best)) < explore), others.argmax(axis=1), best
        )
