"""What an import remembers from run to run, as JSON files that are replaced whole."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from oca_assets.core.atomic import move_into_place, temporary_folder
from oca_assets.core.errors import InputError

Model = TypeVar("Model", bound=BaseModel)


def load(path: Path, shape: type[Model]) -> Model:
    try:
        return shape.model_validate_json(path.read_bytes()) if path.exists() else shape()
    except ValidationError:
        raise InputError(path, "is damaged; restore it from a backup") from None


def save(path: Path, content: BaseModel) -> None:
    with temporary_folder(path.parent) as scratch:
        text = content.model_dump_json(indent=1, exclude_defaults=True)
        (scratch / path.name).write_text(text, "utf-8")
        move_into_place(scratch / path.name, path)
