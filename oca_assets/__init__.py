"""Field-normalised journal indicators from OpenAlex and SciELO."""

__version__ = "0.3.0"
__all__ = ["OcaError", "OpenHome", "open_home", "run"]

# Not from `typing`: the commands import this file before they can handle Ctrl-C.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from oca_assets.api import OcaError, OpenHome, open_home, run
else:

    def __getattr__(name: str) -> object:
        """The API is imported when it is first used."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from oca_assets import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
