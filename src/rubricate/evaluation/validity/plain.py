"""Records as data that JSON can hold."""

import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from pydantic import BaseModel


def as_json(record: object) -> Any:
    """Records, mappings and arrays, nested to any depth, as dicts and lists. NaN and infinity become None."""
    match record:
        case np.ndarray() | np.generic():
            return as_json(record.tolist())
        case float():
            return record if math.isfinite(record) else None
        case BaseModel():
            return as_json(record.model_dump())
        case Mapping():
            return {str(key): as_json(value) for key, value in record.items()}
        case list() | tuple():
            return [as_json(item) for item in record]
        case _ if is_dataclass(record):
            return {field.name: as_json(getattr(record, field.name)) for field in fields(record)}
    return record
