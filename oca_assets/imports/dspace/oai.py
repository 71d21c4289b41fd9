"""A repository's public items, from OAI-PMH."""

from collections import defaultdict
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import requests

from oca_assets.core.errors import InputError
from oca_assets.core.http import Client, Params, request_name
from oca_assets.imports.dspace.items import Item


def oai_items(url: str) -> Iterator[Item]:
    with Client(url) as client:
        # `dim` has DSpace's own fields. Every server has `oai_dc`, which loses the qualifiers.
        page = _page(client, {"metadataPrefix": "dim"})
        if _error(page) == "cannotDisseminateFormat":
            page = _page(client, {"metadataPrefix": "oai_dc"})
        if _error(page) == "noRecordsMatch":
            return
        ids, tokens, total = set(), set(), 0
        while True:
            if code := _error(page):
                raise InputError(url, f"the server answered with the OAI-PMH error {code}")
            for record in page.iterfind("{*}ListRecords/{*}record"):
                ids.add((item := _item(record)).id)
                yield item
            resumption = page.find("{*}ListRecords/{*}resumptionToken")
            if resumption is None:
                break
            size = resumption.get("completeListSize", "")
            total = int(size) if size.isdecimal() else total
            if not (token := (resumption.text or "").strip()):
                break
            if token in tokens:
                raise InputError(url, "its pages run in a circle")
            tokens.add(token)
            page = _page(client, {"resumptionToken": token})
        if len(ids) < total:
            raise InputError(url, f"gave {len(ids):,} of the {total:,} records that it counts")


def _page(client: Client, params: Params) -> Element:
    params = {"verb": "ListRecords", **params}

    def read(reply: requests.Response) -> Element:
        request = request_name("GET", "", params).replace("/?", "?", 1)
        try:
            page = ElementTree.fromstring(reply.content)
        except ElementTree.ParseError as error:
            raise client.bad_reply(request, f"is not OAI-PMH's XML ({error})") from None
        if not _error(page) and (fault := _fault(page, is_first="metadataPrefix" in params)):
            raise client.bad_reply(request, fault)
        return page

    return client.send("GET", "", read, params=params)


def _fault(page: Element, is_first: bool) -> str | None:
    """What the page lacks. OAI-PMH has no empty list, but the error noRecordsMatch."""
    if (listed := page.find("{*}ListRecords")) is None:
        return "is not a list of OAI-PMH records"
    records = listed.findall("{*}record")
    if is_first and not records and not listed.findtext("{*}resumptionToken"):
        return "lacks ListRecords.record"
    for record in records:
        if not record.findtext("{*}header/{*}identifier", "").strip():
            return "lacks a record's header.identifier"
        if not _is_deleted(record) and record.find("{*}metadata/*") is None:
            return "lacks a record's metadata"
    return None


def _is_deleted(record: Element) -> bool:
    return record.find("{*}header[@status='deleted']") is not None


def _error(page: Element) -> str | None:
    error = page.find("{*}error")
    return None if error is None else error.get("code")


def _item(record: Element) -> Item:
    handle = record.findtext("{*}header/{*}identifier", "").strip().split(":", 2)[-1]
    if _is_deleted(record):
        return Item(handle, {}, "deleted")
    metadata = defaultdict(list)
    for element in record.iterfind("{*}metadata/*/*"):
        tag = element.tag.rpartition("}")[2]
        parts = map(element.get, ("mdschema", "element", "qualifier"))
        field = ".".join(filter(None, parts)) if tag == "field" else f"dc.{tag}"
        metadata[field].append("".join(element.itertext()))
    links = [*metadata.get("dc.identifier.uri", ()), *metadata.get("dc.identifier", ())]
    return Item(handle, metadata, url=next((u for u in links if u.endswith(f"/{handle}")), None))
