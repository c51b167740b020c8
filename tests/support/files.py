"""Small files for the readers' tests."""

import io
import tarfile
import zipfile


def write(folder, content, name="file.txt"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def tarred(members):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return stream.getvalue()


def warc(*pages):
    """In ClueWeb09's manner: version 0.18, and bare line feeds."""
    records = []
    for id_, page in pages:
        body = f"HTTP/1.1 200 OK\nContent-Type: text/html\n\n{page}"
        records.append(
            f"WARC/0.18\nWARC-Type: response\nWARC-Target-URI: http://example.org/{id_}\n"
            f"WARC-TREC-ID: {id_}\nContent-Length: {len(body.encode())}\n\n{body}\n\n"
        )
    return "".join(records).encode()


def _rows(separator, end="\n"):
    return lambda text: "".join(separator.join(line.split()) + end for line in text.splitlines())


def _quoted(separator):
    return lambda text: "".join(
        separator.join(f'"{cell}"' for cell in line.split()) + "\n" for line in text.splitlines()
    )


# Ways of saving a table that must not change what it says.
RESAVED = {
    "as is": lambda text: text,
    "tabs": _rows("\t"),
    "crlf": _rows(" ", "\r\n"),
    "cr": _rows(" ", "\r"),
    "ragged spaces": _rows(" \t ", "  \n "),
    "no last line end": str.rstrip,
    "blank lines": _rows(" ", "\n\n"),
    "comments": lambda text: "# made by hand, 1 2 3\n" + text.replace("\n", "\n# more\n", 1),
    "title": lambda text: "Results for spring 2024\n\n" + text,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "latin-1": lambda text: text.encode("latin-1"),
    "commas": _rows(","),
    "commas and spaces": _rows(", "),
    "empty rows": lambda text: "My table,,,\n,,,\n" + _rows(",")(text) + ",,,\n",
    "decimal commas": lambda text: _rows(";")(text).replace(".", ","),
    "quoted commas": _quoted(","),
    "quoted tabs": _quoted("\t"),
    "quoted spaces": _quoted(" "),
    "extra column": _rows(" ", " checked\n"),
}
