"""Small images and PDFs, and a track of products that have them."""

import io
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

from PIL import Image

from tests.support.files import write

PRODUCTS = """\
sku,name,brand,colour_code,price,bm25,gpt,description,photo,back
A,Oak bench,Alder & Co,red,120,9.51,3,<p>A <b>low</b> seat</p>,photos/red.png,photos/blue.png
B,Oak bench,Alder & Co,red,120,8.42,2,<p>A <b>low</b> seat</p>,photos/copy.png,
C,Oak bench,Alder & Co,red,120,7.33,1,<p>A <b>low</b> seat</p>,photos/blue.png,
D,Pine stool,Birchway,green,35,6.24,0,A tall seat,photos/red.png,
E,Pine stool,Birchway,grey,35,5.15,0,A tall seat,photos/red.png,
"""


def picture(colour="red", size=(40, 30), format="PNG", mode="RGB", **options):
    stream = io.BytesIO()
    Image.new(mode, size, colour).save(stream, format, **options)
    return stream.getvalue()


def read_colour(content):
    """Name the strongest primary colour in the middle of an image."""
    image = Image.open(io.BytesIO(content)).convert("RGB")
    levels = image.getpixel((image.width // 2, image.height // 2))
    return ("red", "green", "blue")[levels.index(max(levels))]


def pdf(*pages, rotate=0):
    """Each page is a text. Its first line starts 72 points from the left and 700 from the foot."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    for n, page in enumerate(pages):
        lines = " ".join(f"({line}) Tj T*" for line in page.split("\n"))
        content = f"BT /F 11 Tf 14 TL 72 700 Td {lines} ET"
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Rotate {rotate} "
            f"/Resources << /Font << /F 3 0 R >> >> /Contents {5 + 2 * n} 0 R >>",
            f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        ]
    text, offsets = "%PDF-1.4\n", ""
    for number, body in enumerate(objects, 1):
        offsets += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    return (
        f"{text}xref\n0 {size}\n0000000000 65535 f \n{offsets}"
        f"trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(text)}\n%%EOF\n"
    ).encode()


PHOTOS = {
    "photos/red.png": picture("red"),
    "photos/copy.png": picture("red"),
    "photos/blue.png": picture("blue"),
}


def write_pool(folder, ids, query="oak bench"):
    """Write one topic, and one run that ranks these documents in order."""
    run = "".join(f"1 Q0 {id_} {rank} {-rank} shop\n" for rank, id_ in enumerate(ids, 1))
    return {
        "topics": [write(folder, f"1\t{query}\n", "topics.tsv")],
        "runs": [write(folder, run, "run.txt")],
    }


def write_shop(folder, products=PRODUCTS, media=PHOTOS):
    """Write a folder with a table and its media. Return the files of a campaign, by role."""
    for name, content in {"products.csv": products, **media}.items():
        write(folder / "shop", content, name)
    ids = [line.split(",")[0] for line in products.splitlines()[1:]]
    return write_pool(folder, ids) | {"documents": [folder / "shop"]}


@contextmanager
def serving(files):
    """Serve these files on loopback. Yield the address, and the list of the paths asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            content = files.get(unquote(self.path[1:]))
            self.send_response(200 if content else 404)
            self.end_headers()
            self.wfile.write(content or b"")

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", asked
        finally:
            server.shutdown()
