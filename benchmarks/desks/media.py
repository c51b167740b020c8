"""One invented track whose documents are plain text, product cards or PDFs."""

import io
import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.desks.ours import Track
from tests.support.files import write
from tests.support.media import pdf
from tests.support.track import write_track

PDF_PAGES = 4
WORDS = "the a of tide mill wheel water stone oak river grain flour gate turns old sea wall"


def invent_text(rng: np.random.Generator, opening: str, lines: int = 40) -> str:
    return "\n".join([opening, *(" ".join(rng.choice(WORDS.split(), 18)) for _ in range(lines))])


def invent_photograph(rng: np.random.Generator) -> bytes:
    """Blurred noise, which is about as hard to compress as a photograph."""
    noise = Image.fromarray(rng.integers(0, 256, (60, 80, 3), np.uint8))
    stream = io.BytesIO()
    noise.resize((1600, 1200), Image.Resampling.BICUBIC).save(stream, "JPEG")
    return stream.getvalue()


def add_text(folder: Path, record: dict[str, str], rng: np.random.Generator) -> dict[str, str]:
    return record | {"text": invent_text(rng, record["text"]).replace("\n", " ")}


def add_card(folder: Path, record: dict[str, str], rng: np.random.Generator) -> dict[str, str]:
    photo = write(folder, invent_photograph(rng), f"{record['id']}.jpg")
    details = {"brand": "Alder & Co", "price": "120.00", "colour": "Grey", "photo": photo.name}
    return record | details | {"text": invent_text(rng, record["text"], 4).replace("\n", " ")}


def add_pdf(folder: Path, record: dict[str, str], rng: np.random.Generator) -> dict[str, str]:
    pages = (invent_text(rng, record["text"]) for _ in range(PDF_PAGES))
    paper = write(folder, pdf(*pages), f"{record['id']}.pdf")
    return {"id": record["id"], "title": record["title"], "pdf": paper.name}


KINDS: dict[str, Callable[..., dict[str, str]]] = {
    "text": add_text,
    "cards": add_card,
    "PDFs": add_pdf,
}


def invent_media_track(folder: Path, kind: str, documents: int) -> Track:
    track = write_track(folder, topics=1, runs=5, documents=documents, depth=documents)
    corpus, rng = folder / "corpus", np.random.default_rng(0)
    records = map(json.loads, track.documents.read_text().splitlines())
    lines = [json.dumps(KINDS[kind](corpus, record, rng)) for record in records]
    write(corpus, "\n".join(lines), "records.jsonl")
    return Track(track.topics, track.runs, corpus)
