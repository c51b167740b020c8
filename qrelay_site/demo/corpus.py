"""The demo's corpus: the docstrings of Python's standard library, read but never imported."""

import ast
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from qrelay.data.documents import Document

MODULES = """
    argparse asyncio.locks asyncio.queues asyncio.streams asyncio.subprocess asyncio.tasks
    asyncio.timeouts base64 bdb bisect bz2 calendar cmd codecs collections concurrent.futures._base
    concurrent.futures.process concurrent.futures.thread configparser contextlib copy cProfile csv
    dataclasses difflib email.message email.mime.application email.mime.image email.mime.multipart
    email.mime.text email.utils enum filecmp fileinput fnmatch fractions ftplib functools getopt
    getpass gettext glob gzip hashlib heapq hmac html html.parser http.client http.server inspect
    ipaddress json json.decoder json.encoder linecache locale logging logging.config
    logging.handlers lzma mimetypes multiprocessing.pool os pickle platform pprint queue quopri
    random re reprlib sched secrets shelve shlex shutil smtplib socket socketserver statistics
    string subprocess tarfile tempfile textwrap threading timeit traceback tracemalloc
    unittest.case unittest.mock urllib.parse urllib.request uuid warnings weakref webbrowser
    xml.etree.ElementTree zipfile
""".split()  # noqa: SIM905
# A shorter docstring gives an assessor too little to go on.
LEAST_WORDS = 6

Definition = ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef


def read_docstrings() -> list[Document]:
    """Make a document of each public module, class, function and method with a docstring."""
    root = Path(sysconfig.get_path("stdlib"))
    documents = {}
    for module in MODULES:
        path = root.joinpath(*module.split("."))
        source = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
        tree = ast.parse(source.read_bytes())
        for document in _documents(module.removesuffix("._base"), tree):
            documents[document.id] = document
    return list(documents.values())


def _documents(name: str, node: ast.Module | Definition) -> Iterator[Document]:
    text = ast.get_docstring(node) or ""
    if len(text.split()) >= LEAST_WORDS:
        yield Document(name, name + _signature(node), text, is_html=False)
    if isinstance(node, ast.Module | ast.ClassDef):
        for child in _definitions(node):
            if not child.name.startswith("_"):
                yield from _documents(f"{name}.{child.name}", child)


def _definitions(node: ast.AST) -> Iterator[Definition]:
    """Yield a node's definitions, including platform-specific ones under `if` or `try`."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, Definition):
            yield child
        elif isinstance(child, ast.If | ast.Try):
            yield from _definitions(child)


def _signature(node: ast.Module | Definition) -> str:
    if isinstance(node, ast.Module):
        return " (module)"
    if isinstance(node, ast.ClassDef):
        makers = [child for child in _definitions(node) if child.name == "__init__"]
        return _signature(makers[0]) if makers else ""
    parameters = ast.unparse(node.args).split(", ")
    while parameters and parameters[0] in ("self", "cls", "/"):
        del parameters[0]
    return f"({', '.join(parameters)})"
