"""Model files of earlier formats, rewritten as they are read."""

from collections.abc import Mapping
from itertools import compress
from typing import Any

_RENAMED = {
    "Description": "EssayFeatures",
    "Doubt": "ConfidenceModel",
    "Line": "LinearLink",
    "Link": "LogisticLink",
    "Precedents": "AlignmentIndex",
    "Space": "FeatureSpace",
}


def upgraded(manifest: dict[str, Any], arrays: Mapping[str, Any], version: int) -> dict[str, Any]:
    return _into_stages(_renamed(manifest), arrays) if version == 1 else manifest


def _renamed(value: Any) -> Any:
    match value:
        case {"record": str(name), "fields": fields}:
            return {"record": _RENAMED.get(name, name), "fields": _renamed(fields)}
        case dict():
            return {key: _renamed(item) for key, item in value.items()}
        case list():
            return list(map(_renamed, value))
    return value


def _into_stages(old: Mapping[str, Any], arrays: Mapping[str, Any]) -> dict[str, Any]:
    """Format 1 had one scorer for content and one for organization. Only the default ones were screened."""
    scored = [topic for topic in old["rubric"]["json"]["topics"] if not topic["manual"]]
    ids = [topic["id"] for topic in scored]
    for topic in scored:
        topic["kind"] = "content"
    content = old["content"]["fields"] if old["content"] else {"scorer": None, "doubts": [], "provisional": []}
    scorer, routes = content["scorer"], []
    checked = scorer is not None and scorer["record"] == "PooledMil"
    if scorer and scorer["record"] == "Patched":
        parts, taught = scorer["fields"], arrays[scorer["fields"]["taught"]["array"]]
        for own, topics in ((parts["learned"], taught), (parts["wording"], ~taught)):
            routes.append((own, ids, list(compress(ids, topics)), False))
    else:
        routes.append((scorer, ids, ids, checked))
    if own := old["organization"]:
        routes.append((own, ["organization"], ["organization"], own["record"] == "Coherence"))
    scoring = _record(
        "Scoring",
        routes=[_record("Route", scorer=a, columns=b, topics=c, screened=d) for a, b, c, d in routes if a],
        provisional=content["provisional"],
        agreement=old["agreement"],
        confidence={"fields": dict(zip(ids, content["doubts"], strict=True))},
    )
    stages = [_record("Screening", screen=old["screen"]), *[_record("ClaimCheck")] * checked]
    stages += [_record("Labelling", labeller=old["labeller"]), scoring]
    return {"rubric": old["rubric"], "encoder": old["encoder"], "stages": stages}


def _record(name: str, **fields: Any) -> dict[str, Any]:
    return {"record": name, "fields": fields}
