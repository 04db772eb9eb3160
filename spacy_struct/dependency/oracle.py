"""The dynamic oracle of Goldberg and Nivre (2012), for complete and partial trees.

A move's cost is the number of known arcs that it puts out of reach. That is exact for projective
trees without the single-root rule. On a non-projective tree it may overcount, and the cheapest
valid moves are taken as the correct ones.
"""

import numpy as np

from .transitions import LEFT_ARC, NO_HEAD, REDUCE, RIGHT_ARC, SHIFT, States


class Oracle:
    """Follows `states` from their start: call `observe` before each `States.apply`.

    `heads` gives each word's gold head: the word itself for a root, and NO_HEAD if unknown.
    """

    def __init__(self, states: States, heads: np.ndarray) -> None:
        self.states = states
        heads = np.where(heads == np.arange(len(heads)), states.root, heads)
        self.heads = np.append(heads, [NO_HEAD, NO_HEAD])
        # These have one spare entry at the end, which is the one that NO_HEAD selects.
        size = states.root + 2
        self.on_stack = np.zeros(size, dtype=bool)
        self.dependents_in_buffer = np.bincount(heads[heads != NO_HEAD], minlength=size)
        self.dependents_on_stack = np.zeros(size, dtype=np.int64)  # headless ones only

    def costs(self) -> np.ndarray:
        """(sentences, 4) costs, which mean nothing for invalid moves."""
        top, front = self.states.top, self.states.front
        front_head = self.heads[front]
        head_on_stack = self.on_stack[front_head]
        waiting = self.dependents_on_stack[front]
        costs = np.empty((len(top), 4), dtype=np.int64)
        costs[:, SHIFT] = waiting + head_on_stack
        costs[:, RIGHT_ARC] = waiting + (
            (head_on_stack | (front_head > front)) & (front_head != top)
        )
        costs[:, REDUCE] = self.dependents_in_buffer[top]
        costs[:, LEFT_ARC] = costs[:, REDUCE] + (self.heads[top] > front)
        return costs

    def correct_moves(self, valid: np.ndarray) -> np.ndarray:
        costs = np.where(valid, self.costs(), np.iinfo(np.int64).max)
        return costs == costs.min(axis=1, keepdims=True)

    def required_labels(self, labels: np.ndarray) -> np.ndarray:
        """(sentences, 4): the label that each move must carry, or -1 where any will do.

        A word's label binds on its gold arc, or on every arc if its head is unknown.
        """
        top, front = self.states.top, self.states.front
        required = np.full((len(top), 4), -1)
        for move, dependent, head in ((LEFT_ARC, top, front), (RIGHT_ARC, front, top)):
            gold = self.heads[dependent]
            binds = ((gold == head) | (gold == NO_HEAD)) & (dependent < len(labels))
            required[binds, move] = labels[dependent[binds]]
        return required

    def observe(self, moves: np.ndarray) -> None:
        top, front = self.states.top, self.states.front
        pushes = (moves == SHIFT) | (moves == RIGHT_ARC)
        self.on_stack[front[pushes]] = True
        self.on_stack[top[~pushes]] = False
        np.subtract.at(self.dependents_in_buffer, self.heads[front[pushes]], 1)
        np.add.at(self.dependents_on_stack, self.heads[front[moves == SHIFT]], 1)
        np.subtract.at(self.dependents_on_stack, self.heads[top[moves == LEFT_ARC]], 1)
