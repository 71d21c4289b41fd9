"""The snapshot's folders beside the works: authors, sources, institutions and the rest."""
