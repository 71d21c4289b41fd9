"""Field-normalised journal indicators from OpenAlex and SciELO."""

__version__ = "0.1.0"
