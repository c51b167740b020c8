"""Convert an image to one that every browser shows: upright, small and without metadata."""

import io
import warnings

from qrelay.formats.media import pages
from qrelay.formats.media.pages import MediaError, Page, encode_page

# Pillow knows more, of which some run other programs.
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "AVIF", "BMP", "TIFF")


def convert_image(content: bytes) -> Page:
    from PIL import Image, ImageOps

    too_large = MediaError(
        f"has more than {pages.IMAGE_PIXELS // 10**6} million pixels, which is the limit"
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            image: Image.Image = Image.open(io.BytesIO(content), formats=_FORMATS)
            if image.width * image.height > pages.IMAGE_PIXELS:
                raise too_large
            image.draft(None, (pages.IMAGE_SIDE, pages.IMAGE_SIDE))
            image = ImageOps.exif_transpose(image)
            if image.mode.startswith("I;16"):  # Converting would clip it to white.
                image = image.convert("I").point(lambda level: level / 256)
            if image.mode not in ("RGB", "RGBA", "P"):  # Its profile is of another colour space.
                image.info.pop("icc_profile", None)
            image = image.convert("RGBA" if image.has_transparency_data else "RGB")
            image.thumbnail((pages.IMAGE_SIDE, pages.IMAGE_SIDE))
            return encode_page(image)
    except Image.DecompressionBombError as error:
        raise too_large from error
    except Image.UnidentifiedImageError as error:
        raise MediaError(f"is not a PDF or an image in {', '.join(_FORMATS)}") from error
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise MediaError("is a damaged image") from error
