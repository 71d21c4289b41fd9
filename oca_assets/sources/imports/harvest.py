"""Harvesting."""

from oca_assets.sources.imports.exports.read import read_export

__all__ = ["read_export"]
