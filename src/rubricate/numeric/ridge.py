"""Ridge regression for many targets at once, each on its own rows."""

import numpy as np
from scipy.sparse import csr_array

from rubricate.numeric import Bools, Floats

MOST_FOR_GRAM = 2000  # rows; past it, the cost stays linear
MOST_STEPS = 150


def ridge(dense: Floats, sparse: csr_array, targets: Floats, seen: Bools) -> tuple[Floats, Floats]:
    """Weights for the dense features and then the sparse, and every row's estimate, for each column of `targets`.

    The penalty is 1, so a feature's size says how freely its weight moves. It is solved in the dual.
    """
    from scipy.sparse.linalg import LinearOperator, cg  # slow to import, and assessing has no use for it

    gram = dense @ dense.T + (sparse @ sparse.T).toarray() if len(dense) <= MOST_FOR_GRAM else None

    def estimates(duals: Floats) -> Floats:
        return np.asarray(dense @ (dense.T @ duals) + sparse @ (sparse.T @ duals) if gram is None else gram @ duals)

    def system(flat: Floats) -> Floats:
        duals = flat.reshape(seen.shape)
        return np.ravel(seen * estimates(duals) + duals)

    wanted = np.where(seen, targets, 0).ravel()
    solution, _ = cg(LinearOperator((seen.size,) * 2, system, dtype=float), wanted, rtol=1e-4, maxiter=MOST_STEPS)
    duals = solution.reshape(seen.shape)
    return np.vstack([dense.T @ duals, sparse.T @ duals]), estimates(duals)
