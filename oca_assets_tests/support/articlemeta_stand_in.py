"""ArticleMeta's API over a list of documents, as its server's code describes it."""

from oca_assets_tests.support.web import Reply, Service


def _issns(document):
    return document.get("code_title") or [document["title"]["v400"][0]["_"]]


class ArticleMetaStandIn(Service):
    """All its documents have one processing date, so their order is the database's whim.

    With `is_unstable`, a page that would start at a multiple of 100 starts three documents late
    and ends with three of the first page's.
    """

    def __init__(self, documents, is_unstable=False):
        super().__init__()
        self.documents, self.is_unstable = documents, is_unstable

    def answer(self, request):
        params = request.params
        if request.path == "/api/v1/article/":
            key = params["code"], params["collection"]
            return Reply(
                next((d for d in self.documents if (d["code"], d["collection"]) == key), None)
            )
        most = {"/api/v1/articles/": 100, "/api/v1/article/identifiers/": 1000}.get(request.path)
        if most is None:
            return Reply(b"Not Found", 404)
        limit, offset = min(int(params.get("limit", most)), most), int(params.get("offset", 0))
        found = [document for document in self.documents if params["issn"] in _issns(document)]
        page = found[offset : offset + limit]
        if self.is_unstable and offset and offset % 100 == 0:
            page = page[3:] + found[:3]
        if most == 1000:
            page = [{name: document[name] for name in ("code", "collection")} for document in page]
        meta = {"limit": limit, "offset": offset, "total": len(found)}
        return Reply({"meta": meta, "objects": page})
