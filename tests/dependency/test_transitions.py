import copy
import functools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_struct.dependency.oracle import Oracle
from spacy_struct.dependency.transitions import LEFT_ARC, REDUCE, RIGHT_ARC, SHIFT, States


@st.composite
def projective_trees(draw, max_size=6):
    """Heads, with the root as its own, and -1 for some."""
    n = draw(st.integers(1, max_size))
    heads = [0] * n

    def fill(start, end, head):
        while start < end:
            stop = end if head is None else draw(st.integers(start + 1, end))
            top = draw(st.integers(start, stop - 1))
            heads[top] = top if head is None else head
            fill(start, top, top)
            fill(top + 1, stop, top)
            start = stop

    fill(0, n, None)
    hidden = draw(st.sets(st.integers(0, n - 1)))
    return [-1 if i in hidden else head for i, head in enumerate(heads)]


def exhaustive_search(gold):
    """The most gold arcs that each move can still make, in a system written apart from ours."""
    n = len(gold)
    gold = [n if head == i else head for i, head in enumerate(gold)]

    @functools.cache
    def gains(stack, front):
        def best(*state):
            return max(gains(*state).values(), default=0)

        moves = {}
        if front < n:
            moves[SHIFT] = best((*stack, (front, False)), front + 1)
        if stack:
            top, attached = stack[-1]
            if front < n:
                moves[RIGHT_ARC] = (gold[front] == top) + best((*stack, (front, True)), front + 1)
            popped = best(stack[:-1], front)
            moves |= {REDUCE: popped} if attached else {LEFT_ARC: popped + (gold[top] == front)}
        return moves

    return gains


@given(projective_trees())
def test_costs_equal_exhaustive_search_in_every_reachable_state(gold):
    gains, seen = exhaustive_search(gold), set()
    pending = [Oracle(States(np.array([len(gold)]), single_root=False), np.array(gold))]
    while pending:
        oracle = pending.pop()
        states = oracle.states
        if not len(states):
            continue
        words = [int(w[0]) for w in reversed(states.stack(len(gold))) if w[0] != states.none]
        state = tuple((w, states.heads[w] >= 0) for w in words), min(states.front[0], len(gold))
        if state in seen:
            continue
        seen.add(state)
        expected = {
            move: max(gains(*state).values()) - gain for move, gain in gains(*state).items()
        }
        valid = np.flatnonzero(states.valid_moves()[0])
        assert {move: oracle.costs()[0, move] for move in valid} == expected
        for move in valid:
            pending.append(following := copy.deepcopy(oracle))
            following.observe(np.array([move]))
            following.states.apply(np.array([move]), np.array([0]))


@given(st.lists(projective_trees(12), min_size=1, max_size=4))
def test_correct_moves_rebuild_every_known_arc_and_label(trees):
    lengths = np.array([len(tree) for tree in trees])
    local = np.concatenate(trees)
    gold = np.where(local < 0, -1, local + np.repeat(np.cumsum(lengths) - lengths, lengths))
    words = np.arange(len(gold))
    states = States(lengths, single_root=False)
    oracle = Oracle(states, gold)
    while len(states):
        correct = oracle.correct_moves(states.valid_moves())
        moves = (correct * (1 + np.random.random(correct.shape))).argmax(axis=1)
        labels = oracle.required_labels(words)[np.arange(len(moves)), moves]
        oracle.observe(moves)
        states.apply(moves, labels)
    heads = np.where(states.heads[words] == states.root, words, states.heads[words])
    assert (heads == gold)[gold >= 0].all()
    assert (states.labels[words] == words).all()


@given(st.lists(st.integers(1, 15), min_size=1, max_size=5), st.tuples(*[st.floats(0.1, 5)] * 4))
def test_any_valid_moves_give_one_tree_per_sentence(lengths, leaning):
    states, steps = States(np.array(lengths)), 0
    while len(states):
        valid = states.valid_moves()
        assert valid.any(axis=1).all()
        moves = (valid * leaning * (0.01 + np.random.random(valid.shape))).argmax(axis=1)
        states.apply(moves, np.zeros_like(moves))
        steps += 1
    assert steps <= 4 * max(lengths)
    for end, length in zip(np.cumsum(lengths), lengths, strict=True):
        own = range(end - length, end)
        assert sum(states.heads[word] == states.root for word in own) == 1
        for word in own:
            for _ in own:
                word = word if word == states.root else states.heads[word]
                assert word in own or word == states.root
            assert word == states.root
