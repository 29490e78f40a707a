"""Properties of the merge of declared orders, for any chains and edges."""

import random
from itertools import pairwise

from spacy_prereq.schema import Chain, Edge
from spacy_prereq.sequencing.default.declared import follow_chains


def cases(count=1500):
    """An order by content, chains that share no page, and edges that may form cycles."""
    for seed in range(count):
        draw = random.Random(seed)
        order = [f"page-{number}" for number in range(draw.randint(2, 14))]
        draw.shuffle(order)
        placed = draw.sample(order, draw.randint(0, len(order)))
        cuts = sorted(draw.choices(range(len(placed) + 1), k=draw.randint(0, 4)))
        chains = [Chain(tuple(placed[low:high]), "a list") for low, high in pairwise([0, *cuts, len(placed)])]
        pairs = sorted({tuple(draw.sample(order, 2)) for _ in range(draw.randint(0, 3 * len(order)))})
        yield order, chains, [Edge(*pair, draw.choice([0.05, 0.3, 0.9]), ("concept",)) for pair in pairs]


def test_every_page_comes_once_and_every_chain_keeps_its_order():
    for order, chains, edges in cases():
        merged = follow_chains(order, chains, edges)
        assert sorted(merged) == sorted(order)
        for chain in chains:
            assert tuple(id for id in merged if id in chain.ids) == chain.ids


def test_the_order_in_which_edges_are_listed_does_not_matter():
    for order, chains, edges in cases(300):
        assert follow_chains(order, chains, edges[::-1]) == follow_chains(order, chains, edges)


def test_with_no_edges_no_chain_is_interrupted():
    for order, chains, _ in cases(300):
        merged = follow_chains(order, chains, [])
        for chain in chains:
            assert all(merged.index(after) == merged.index(before) + 1 for before, after in pairwise(chain.ids))
