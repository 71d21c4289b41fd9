"""ArticleMeta's API over a list of documents, as it answers with its default settings.

Comments name the file of scieloorg/articles_meta, in `articlemeta/`, that a rule follows.
"""

from datetime import date

from oca_assets_tests.support.web import Reply, Service

_BAD_REQUEST = Reply(b"<html><h1>400 Bad Request</h1></html>", 400)


def _stored(document):
    """controller.py, `ArticleMeta.check`: what the server adds to a document that it takes in."""
    journal = document.get("title") or {}
    issns = {each["_"] for tag in ("v400", "v435", "v935") for each in journal.get(tag, ())}
    return {"code_title": sorted(issns), "processing_date": "2020-01-01"} | document


class ArticleMetaStandIn(Service):
    """Lists are sorted by the day of processing alone, which leaves MongoDB free to order the
    documents of one day anew for each page. With `is_unstable` it does."""

    def __init__(self, documents, is_unstable=False):
        super().__init__()
        self.documents, self.is_unstable = list(map(_stored, documents)), is_unstable

    def answer(self, request):
        """__init__.py has the routes, and articlemeta.py redirects one without its last slash."""
        routes = {
            "/api/v1/article/": self._article,
            "/api/v1/articles/": self._articles,
            "/api/v1/article/identifiers/": self._identifiers,
        }
        if request.path + "/" in routes:
            return Reply(b"", 302, {"Location": request.target.replace("?", "/?", 1)})
        if request.path not in routes:
            return Reply(b"<html><h1>404 Not Found</h1></html>", 404)
        return routes[request.path](request.params)

    def _article(self, params):
        """controller.py, `ArticleMeta.get`: an unknown code gets `null`, with the status 200."""
        for document in self._of_collection(params):
            if params["code"] in (document.get(key) for key in ("code", "doi", "aid")):
                return Reply(_without_body(document))
        return Reply(None)

    def _articles(self, params):
        """controller.py, `get_articles_full`."""
        return self._page(params, 100, _without_body)

    def _identifiers(self, params):
        """controller.py, `ArticleMeta.identifiers`."""
        keys = ("code", "collection", "processing_date", "aid", "doi")
        return self._page(params, 1000, lambda each: {k: each[k] for k in keys if k in each})

    def _page(self, params, most, shown):
        """articlemeta.py lowers a limit without a word, and ends the dates at today."""
        limit, offset = min(int(params.get("limit", most)), most), int(params.get("offset", 0))
        if limit <= 0 or offset < 0:
            return _BAD_REQUEST
        first, last = params.get("from", "1900-01-01"), params.get("until", str(date.today()))
        found = [
            each
            for each in self._of_collection(params)
            if first <= each["processing_date"] <= last
            and ("issn" not in params or params["issn"] in each["code_title"])
        ]
        if self.is_unstable:
            found = found[offset // limit :] + found[: offset // limit]
        found.sort(key=lambda each: each["processing_date"])
        asked = {"processing_date": {"$gte": first, "$lte": last}}
        meta = {"limit": limit, "offset": offset, "filter": asked, "total": len(found)}
        return Reply({"meta": meta, "objects": list(map(shown, found[offset : offset + limit]))})

    def _of_collection(self, params):
        collection = params.get("collection")
        return [each for each in self.documents if collection in (None, each.get("collection"))]


def _without_body(document):
    return {key: value for key, value in document.items() if key != "body"}
