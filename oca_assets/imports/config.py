"""imports.toml: the institution, its sources, and what goes where in its repository."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from oca_assets.core.errors import InputError
from oca_assets.core.text import decode_saved, suggestion
from oca_assets.imports.coar import checked_code, usual_code
from oca_assets.imports.dspace.config import Repository
from oca_assets.imports.institution import ONE_OR_MORE, ConfigPath, Institution, Section, Texts
from oca_assets.imports.sources.config import Sources

_TEMPLATES = (
    "imports/institution.toml",
    "imports/sources/template.toml",
    "imports/dspace/template.toml",
    "imports/enrich/template.toml",
)
# As Unpaywall spells them.
_LICENCES = (
    *("cc0", "cc-by", "cc-by-sa", "cc-by-nd", "cc-by-nc", "cc-by-nc-sa", "cc-by-nc-nd"),
    *("public-domain", "pd", "mit", "isc", "apache-2-0", "gpl-v2", "gpl-v3"),
    *("publisher-specific-oa", "other-oa", "unspecified-oa", "implied-oa"),
)
# Such a type prevails over the others that a record has: "Journal Article; Published Erratum".
_NOTICE = re.compile(r"(?i)erratum|correction|retraction|expression of concern")

Version = Literal["publishedVersion", "acceptedVersion", "submittedVersion"]


def _licence(typed: str) -> str:
    name = "-".join(typed.lower().split())
    if name not in _LICENCES:
        raise ValueError(f"Unpaywall has no licence {typed}; {suggestion(name, _LICENCES)}")
    return name


def collection_of(typed: str) -> str | None:
    """People copy the address of the collection's page."""
    bare = re.sub(r"^https?://(hdl\.handle\.net|.*/(collections|handle))/", "", typed).rstrip("/")
    if re.fullmatch(r"(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", bare):
        return bare.lower()
    if bare and not re.fullmatch(r"[\w.]+/[\w.-]+", bare):
        raise ValueError("expected the collection's UUID, or a handle such as 123456789/2")
    return bare or None


class Target(Section):
    """One of the repository's types, and the sources' types that become it."""

    collection: Annotated[str, AfterValidator(collection_of)] | None = None
    source_types: Texts = Field(alias="from")
    coar: Annotated[str, AfterValidator(checked_code)] | None = None


class Staff(Section):
    file: ConfigPath | None = None


class Files(Section):
    licences: Annotated[tuple[Annotated[str, AfterValidator(_licence)], ...], ONE_OR_MORE] = ()
    versions: Annotated[tuple[Version, ...], ONE_OR_MORE] = ("publishedVersion", "acceptedVersion")
    max_megabytes: float = Field(50, gt=0, le=10_000)


class Schedule(Section):
    months: int = Field(3, ge=1, le=120)


class Config(Section):
    institution: Institution
    sources: Sources = Sources()
    repository: Repository = Repository()
    staff: Staff = Staff()
    files: Files = Files()
    schedule: Schedule = Schedule()
    types: dict[str, Target] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _each_type_has_one_place(self) -> Self:
        collections: dict[str, str] = {}
        for name, target in self.types.items():
            for typed in target.source_types:
                if (other := collections.setdefault(typed.casefold(), name)) != name:
                    raise ValueError(f'types: "{typed}" is under both "{other}" and "{name}"')
        return self

    def type_for(self, source: str, typed: str) -> str | None:
        """The repository's type. Web of Science gives several, as in "Article; Early Access"."""
        names = {
            each.casefold(): n for n, target in self.types.items() for each in target.source_types
        }
        parts = typed.split(";")
        for part in (typed, *(list(filter(_NOTICE.search, parts)) or parts)):
            for key in (f"{source}:{part.strip()}", part.strip()):
                if name := names.get(key.casefold()):
                    return name
        return None

    def coar_type(self, name: str) -> str | None:
        """Unless it is given, that of the type's name, or of the first type that becomes it."""
        target = self.types[name]
        return target.coar or next(
            filter(None, map(usual_code, (name, *target.source_types))), None
        )


def write_template(path: Path) -> None:
    package = Path(__file__).parents[1]
    text = "\n".join((package / name).read_text("utf-8") for name in _TEMPLATES)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise InputError(path, "exists already, and was left as it is") from None


def load_config(path: Path) -> Config:
    try:
        text = decode_saved(path.read_bytes())
    except FileNotFoundError:
        raise InputError(path, "does not exist; `oca imports init` writes one") from None
    except OSError as error:
        raise InputError(path, error.strerror) from None
    if text is None:
        raise InputError(path, "is not plain text")
    text = re.sub(r"\r+\n?", "\n", text.removeprefix("\ufeff"))
    try:
        return Config.model_validate(
            tomllib.loads(text), context={"folder": path.absolute().parent}
        )
    except tomllib.TOMLDecodeError as error:
        raise InputError(path, f"{error}{_advice_on_syntax(text, str(error))}") from None
    except ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling is what to report.
        first = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        raise InputError(path, _explained(first)) from None


def _advice_on_syntax(text: str, message: str) -> str:
    """The line is not quoted, since someone may have put a password in it."""
    number = re.search(r"at line (\d+)", message)
    line = text.split("\n")[int(number[1]) - 1] if number else ""
    if re.search("[“”‘’„«»]", line):
        return '; use straight quotes (")'
    if "\xa0" in line:
        return "; it has a no-break space, so type the line again"
    if "\\" in line:
        return "; write a path with / or in 'single quotes'"
    if message.startswith(("Cannot overwrite", "Cannot declare")):
        return "; it is given twice"
    if re.match(r"""[^=]+=\s*\[?\s*[^\s"'\[]""", line):
        return '; text needs "quotes" around it'
    return ""


def _explained(problem: ErrorDetails) -> str:
    names = [part for part in problem["loc"] if isinstance(part, str)]
    key = ".".join(names)
    if problem["type"] == "missing":
        return f"{key} is missing"
    if problem["type"] == "extra_forbidden":
        return f"{key} is not known; {_advice_on_key(names)}"
    if problem["type"] in ("model_type", "dict_type"):
        return f"{key} must be a section, written [{key}]"
    cause = problem["msg"].removeprefix("Value error, ")
    return f"{key}: {cause}" if key else cause


def _advice_on_key(names: Sequence[str]) -> str:
    *section, typed = names
    if re.search("key|password|token|secret", typed.lower()):
        return "keys and passwords come from the environment (docs/settings.md)"
    keys = list(_keys(Config))
    if elsewhere := [path[:-1] for path in keys if path[-1] == typed and len(path) > 1]:
        return "it belongs under " + " or ".join(f"[{'.'.join(path)}]" for path in elsewhere)
    beside = [
        path[-1]
        for path in keys
        if len(path) == len(names)
        and all(part in (given, "NAME") for part, given in zip(path, section, strict=False))
    ]
    return suggestion(typed.lower(), beside)


def _keys(model: type[BaseModel]) -> Iterator[tuple[str, ...]]:
    for name, field in model.model_fields.items():
        key = field.alias or name
        yield (key,)
        kinds = get_args(field.annotation) or (field.annotation,)
        above = (key, "NAME") if kinds[0] is str else (key,)
        for kind in kinds:
            if isinstance(kind, type) and issubclass(kind, BaseModel):
                yield from ((*above, *path) for path in _keys(kind))
