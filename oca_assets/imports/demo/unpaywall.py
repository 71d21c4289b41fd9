"""A stand-in for Unpaywall, and for the publisher whose PDFs it points to."""

from collections.abc import Mapping

from oca_assets.imports.demo.dspace_http import Reply, Request, Server


class Unpaywall(Server):
    def __init__(self, licences: Mapping[str | None, str]) -> None:
        """`licences` are by DOI."""
        super().__init__()
        self._licences = licences

    def route(self, request: Request) -> Reply:
        if request.path.endswith(".pdf"):
            return Reply(_pdf(), headers={"Content-Type": "application/pdf"})
        if "email" not in request.params:
            return Reply({"error": True}, 422)
        if (doi := request.path) not in self._licences:
            return Reply({"error": True}, 404)
        copy = {"license": self._licences[doi], "version": "publishedVersion"}
        copy["url_for_pdf"] = f"{self.url}/{doi}.pdf"
        return Reply(
            {"doi": doi, "oa_status": "hybrid", "best_oa_location": copy, "oa_locations": [copy]}
        )


def _pdf() -> bytes:
    """One empty page."""
    objects = (
        "/Type /Catalog /Pages 2 0 R",
        "/Type /Pages /Kids [3 0 R] /Count 1",
        "/Type /Page /Parent 2 0 R /MediaBox [0 0 595 842]",
    )
    body, places = "%PDF-1.4\n", "xref\n0 4\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        places += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj << {content} >> endobj\n"
    end = f"trailer << /Size 4 /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + places + end).encode()
