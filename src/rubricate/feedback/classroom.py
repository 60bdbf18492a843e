"""The documented home of `survey`."""

from rubricate.insights import survey as survey
