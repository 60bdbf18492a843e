"""The same assessment on Dask distributed. Workers read and write; the client only keeps count."""

from rubricate.errors import InputError, how_to_install

try:
    from rubricate.cluster.run import assess, connect
except ModuleNotFoundError as error:
    raise InputError(f"A cluster run needs Dask, and {error.name} is missing. {how_to_install('cluster')}") from error

__all__ = ["assess", "connect"]
