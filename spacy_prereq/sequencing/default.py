import numpy as np
from scipy import sparse

from ..schema import Edge
from .protocol import Collection, Ordered


def order(collection: Collection) -> Ordered:
    t = collection.table
    ids = [d.id for d in collection.documents]
    n = len(ids)
    own = sparse.csr_array((t.classes[:, 1] * (t.classes[:, 1] > 0.3), (t.page, t.concept)), shape=(n, len(t.keys)))
    own.eliminate_zeros()
    use = sparse.csr_array((t.classes[:, 2] * (t.classes[:, 2] > 0.2), (t.page, t.concept)), shape=(n, len(t.keys)))
    use.eliminate_zeros()
    m = np.log1p((own @ use.T).toarray())
    np.fill_diagonal(m, 0)
    o = [ids[i] for i in np.argsort(m.sum(0) - m.sum(1), kind="stable")]
    edges = []
    for j in range(n):
        for i in np.argsort(-m[:, j])[:3]:
            cs = tuple(
                c
                for c in collection.documents[j].named("prerequisite")
                if c in collection.documents[i].named("outcome")
            )
            if m[i, j] > 0 and cs:
                edges.append(Edge(ids[i], ids[j], round(float(1 - np.exp(-m[i, j])), 3), cs))
    chains = collection.declared(o)
    placed = {i: c.evidence for c in chains for i in c.ids}
    return Ordered([i for c in chains for i in c.ids] + [i for i in o if i not in placed], edges, placed_by=placed)
