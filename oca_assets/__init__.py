"""Field-normalised journal indicators from OpenAlex and SciELO."""

__version__ = "0.3.0"
__all__ = ["IncompleteImports", "OcaError", "OpenHome", "open_home", "run", "run_imports"]

# Not from `typing`: the commands import this file before they can handle Ctrl-C.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from oca_assets.api import OcaError, OpenHome, open_home, run
    from oca_assets.api_imports import IncompleteImports, run_imports
else:

    def __getattr__(name: str) -> object:
        """The API is imported when it is first used."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        module = "api_imports" if name.lower().endswith("imports") else "api"
        return getattr(import_module(f"oca_assets.{module}"), name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
