"""Publications as a zip in DSpace's Simple Archive Format."""

import hashlib
import shutil
from collections.abc import Iterable
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from oca_assets.imports.deposit.destinations import bare_collection
from oca_assets.imports.deposit.metadata import Values, by_field, pdf_name, pdf_of, values_of
from oca_assets.imports.dspace.config import Repository
from oca_assets.schema.import_records import Publication


def folder_of(publication: Publication) -> str:
    """Not a serial number: `dspace import --resume` knows an item by its folder's name."""
    return f"item_{hashlib.sha256(publication.record.key.encode()).hexdigest()[:16]}"


def write_archive(
    publications: Iterable[Publication], repository: Repository, pdfs: Path, path: Path
) -> None:
    with ZipFile(path, "w") as archive:
        for publication in publications:
            folder, name = folder_of(publication), pdf_name(publication)
            pdf = pdf_of(publication, pdfs)
            files = _metadata_files(by_field(values_of(publication), repository.registered_field))
            files["collections"] = f"{bare_collection(publication.collection or '')}\n".encode()
            files["contents"] = f"{name}\tbundle:ORIGINAL\n".encode() if pdf else b""
            for file, content in files.items():
                archive.writestr(_member(f"{folder}/{file}"), content, ZIP_DEFLATED)
            if pdf:
                with pdf.open("rb") as source, archive.open(_member(f"{folder}/{name}"), "w") as to:
                    shutil.copyfileobj(source, to)


def _member(name: str) -> ZipInfo:
    """Without the time, so that equal publications give an equal zip."""
    member = ZipInfo(name)
    member.external_attr = 0o100644 << 16
    return member


def _metadata_files(fields: Values) -> dict[str, bytes]:
    roots = {"dc": Element("dublin_core", schema="dc")}
    for field, values in fields.items():
        schema, element, qualifier, *_ = (*field.split("."), "none")
        root = roots.setdefault(schema, Element("dublin_core", schema=schema))
        for value in values:
            SubElement(root, "dcvalue", element=element, qualifier=qualifier).text = value
    files = {}
    for schema, root in roots.items():
        indent(root)
        name = "dublin_core.xml" if schema == "dc" else f"metadata_{schema}.xml"
        files[name] = tostring(root, encoding="UTF-8", xml_declaration=True)
    return files
