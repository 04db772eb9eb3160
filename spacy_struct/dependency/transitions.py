"""The arc-eager transition system, for many sentences at once.

The sentences' words are numbered end to end. Two more numbers follow them: `none` for an empty
slot, and `root` for the root token, which is the last item of every buffer. Stacks and buffers
are linked lists, so a move takes constant time whatever the sentence's length.
"""

import numpy as np

SHIFT, REDUCE, LEFT_ARC, RIGHT_ARC = range(4)
NO_HEAD = -1


def action_table(n_labels: int) -> tuple[np.ndarray, np.ndarray]:
    """Each action's move and label. SHIFT and REDUCE have the label -1."""
    labels = np.arange(n_labels)
    moves = np.repeat([SHIFT, REDUCE, LEFT_ARC, RIGHT_ARC], [1, 1, n_labels, n_labels])
    return moves, np.concatenate([[-1, -1], labels, labels])


class States:
    """The parser states of the sentences that are still unfinished.

    With `single_root`, a headless word that is left above others when the input runs out goes back
    to the buffer (UNSHIFT, Nivre and Fernández-González 2014), so each sentence ends as one tree.
    Without it, every such word attaches to the root.
    """

    def __init__(self, lengths: np.ndarray, *, single_root: bool = True) -> None:
        ends = np.cumsum(lengths)
        self.none = int(lengths.sum())
        self.root = self.none + 1
        self.single_root = single_root
        # One entry per word.
        self.heads = np.full(self.root + 1, NO_HEAD)
        self.labels = np.full(self.root + 1, -1)
        self.left_child = np.full(self.root + 1, self.none)
        self.right_child = np.full(self.root + 1, self.none)
        self.below = np.full(self.root + 1, self.none)
        self.after = np.append(np.arange(1, self.none + 1), [self.none, self.none])
        self.after[ends - 1] = self.root
        # One entry per unfinished sentence.
        self.sentences = np.arange(len(lengths))
        self.top = np.full(len(lengths), self.none)
        self.front = ends - lengths
        self.unshifted = np.zeros(len(lengths), dtype=bool)

    def __len__(self) -> int:
        return len(self.sentences)

    def stack(self, depth: int) -> list[np.ndarray]:
        return _follow(self.top, self.below, depth)

    def buffer(self, depth: int) -> list[np.ndarray]:
        return _follow(self.front, self.after, depth)

    def valid_moves(self) -> np.ndarray:
        """(sentences, 4) flags."""
        has_top = self.top != self.none
        attached = self.heads[self.top] != NO_HEAD
        has_word = self.front != self.root
        valid = np.empty((len(self), 4), dtype=bool)
        valid[:, SHIFT] = has_word & ~(self.unshifted & has_top)
        valid[:, REDUCE] = attached
        valid[:, LEFT_ARC] = has_top & ~attached
        valid[:, RIGHT_ARC] = has_top & has_word
        return valid

    def apply(self, moves: np.ndarray, labels: np.ndarray) -> None:
        """Make one valid move in each state, and retire the sentences that it finishes."""
        top, front = self.top, self.front
        left, right = moves == LEFT_ARC, moves == RIGHT_ARC
        for chosen, head, dependent, outermost in (
            (left, front, top, self.left_child),
            (right, top, front, self.right_child),
        ):
            head, dependent = head[chosen], dependent[chosen]
            self.heads[dependent] = head
            self.labels[dependent] = labels[chosen]
            outermost[head] = dependent
        pushes = right | (moves == SHIFT)
        self.below[front[pushes]] = top[pushes]
        self.top = np.where(pushes, front, self.below[top])
        self.front = np.where(pushes, self.after[front], front)
        at_end = self.front == self.root
        if at_end.any():
            finished = at_end & (self.top == self.none)
            if self.single_root:
                self._unshift(at_end)
            self.retire(finished)

    def _unshift(self, at_end: np.ndarray) -> None:
        stranded = at_end & (self.heads[self.top] == NO_HEAD) & (self.below[self.top] != self.none)
        words = self.top[stranded]
        self.after[words] = self.root
        self.front[stranded] = words
        self.top[stranded] = self.below[words]
        self.unshifted |= stranded

    def retire(self, finished: np.ndarray) -> None:
        if finished.any():
            going = ~finished
            self.sentences, self.unshifted = self.sentences[going], self.unshifted[going]
            self.top, self.front = self.top[going], self.front[going]


def _follow(first: np.ndarray, links: np.ndarray, depth: int) -> list[np.ndarray]:
    items = [first]
    while len(items) < depth:
        items.append(links[items[-1]])
    return items
