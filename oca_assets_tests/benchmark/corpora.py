"""A generated corpus: a folder with `openalex/` and `articles.jsonl`, and the home built on it."""

import shutil


def written_once(corpus, write, *arguments):
    """The articles are written last, so a corpus that has them is whole."""
    if not (corpus / "articles.jsonl").exists():
        shutil.rmtree(corpus, ignore_errors=True)
        write(corpus, *arguments)
    return corpus


def inputs_of(corpus, years):
    """The flags of `oca run`."""
    sources = ("--openalex", corpus / "openalex", "--scielo", corpus / "articles.jsonl")
    return (*sources, "--start-year", years[0], "--end-year", years[-1])


def new_home(corpus):
    shutil.rmtree(corpus / "home", ignore_errors=True)
    return corpus / "home"
