"""The sample's OpenAlex, as a service whose replies a test can spoil."""

from oca_assets.imports.demo.loopback import RefusalError
from oca_assets_tests.support.openalex_api import OpenAlexApi
from oca_assets_tests.support.web import Reply, Service


class OpenAlexStandIn(Service):
    def __init__(self, works, **options):
        super().__init__()
        self.api = OpenAlexApi(works, **options)
        self.budget = None  # the lists that today's budget still pays for

    def answer(self, request):
        # src/index.ts of ourresearch/openalex-api-proxy. A single record costs nothing.
        if self.budget is not None and "/" not in request.path.strip("/"):
            if not self.budget:
                body = {"error": "Rate limit exceeded", "message": "Insufficient budget."}
                return Reply(body, 429, {"Retry-After": 40_000})
            self.budget -= 1
        try:
            authorization = request.headers["Authorization"]
            return Reply(self.api.answer(request.path, request.params, authorization))
        except RefusalError as refusal:
            return Reply(refusal.body, refusal.status)
