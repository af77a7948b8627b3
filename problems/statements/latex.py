"""Converts the LaTeX statement of an ICPC package to Markdown."""

from dataclasses import dataclass

from pylatexenc.latexwalker import LatexWalker

from problems.statements import markup
from problems.statements.latex_source import plain_lines, prepare
from problems.statements.latex_vocabulary import parser_context
from problems.statements.latex_writer import Writer


@dataclass(frozen=True)
class Converted:
    title: str | None  # plain text; it is not repeated in `markdown`
    markdown: str
    images: tuple[str, ...]  # as the source and the Markdown name them, so possibly without a suffix


def latex_to_markdown(tex: str) -> Converted:
    """Never raises: a source that cannot be parsed at all comes back as one code block."""
    try:
        return _convert(tex)
    except Exception:  # even when tolerant, pylatexenc meets broken input with errors of many kinds
        return Converted(None, markup.code_block(plain_lines(tex).strip("\n")).text + "\n", ())


def _convert(tex: str) -> Converted:
    source = prepare(tex)
    walker = LatexWalker(source.text, latex_context=parser_context(), tolerant_parsing=True)
    nodes = walker.get_latex_nodes()[0]
    # Two passes, as in LaTeX itself: a reference may come before its figure.
    first = Writer(source, labels={})
    first.document(nodes)
    second = Writer(source, labels=first.labels)
    markdown = second.document(nodes)
    return Converted(second.title, markdown + "\n" if markdown else "", tuple(dict.fromkeys(second.images)))
