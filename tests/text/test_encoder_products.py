import numpy as np

from rubricate.encoders import networks
from rubricate.encoders.graph import largest_products


def test_the_largest_products_add_up_on_this_processor():
    session = networks.open_session(largest_products(64), widened=networks.products_overflow())
    np.testing.assert_allclose(session.run(None, {"rows": np.ones((5, 64), np.float32)})[0], 64, rtol=1e-5)


def test_a_graph_is_built_once(tmp_path, monkeypatch):
    monkeypatch.setattr("rubricate.encoders.cache.user_cache_path", lambda name: tmp_path)
    built = []
    for _ in range(2):
        networks.open_built("square", lambda: built.append(1) or largest_products(4))
    assert built == [1]
