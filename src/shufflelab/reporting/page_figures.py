"""A study's figures, as its page shows them."""

from dataclasses import dataclass
from pathlib import Path

from shufflelab.common.files import read_json
from shufflelab.reporting.downloads import Download, data_address, downloads

_LABELS = {".pdf": "PDF", ".svg": "SVG", ".csv": "Data (CSV)"}
# At this scale the figures' type is about as large as that of a caption.
_PIXELS_PER_INCH = 120
_SHEET_INCHES = 10


@dataclass(frozen=True)
class PageFigure:
    """A figure with its images and files embedded."""

    name: str
    title: str
    caption: str
    alt: str
    image: str
    phone_image: str
    """Empty for a figure that the first release drew, as is `width`."""
    width: int | None
    is_tall: bool
    """Whether it would have to shrink much to fit on one sheet of paper."""
    downloads: list[Download]

    @property
    def anchor(self) -> str:
        return f"figure-{self.name}"


def page_figures(index: Path) -> list[PageFigure]:
    """The figures that the result folder lists and still has."""
    figures, folder = [], index.parent
    for entry in read_json(index):
        name = entry["name"]
        if not (image := _embedded(folder / f"{name}.png")):
            continue
        # A file that is not listed is left from an earlier drawing, and may show something else.
        files = [folder / file for file in entry.get("files", (f"{name}.pdf", f"{name}.csv"))]
        figures.append(
            PageFigure(
                name=name,
                title=entry["title"],
                caption=entry["caption"],
                alt=entry.get("alt") or f"{entry['title']}. {entry['caption']}",
                image=image,
                phone_image=_embedded(folder / entry["phone"]) if "phone" in entry else "",
                width=round(entry["inches"][0] * _PIXELS_PER_INCH) if "inches" in entry else None,
                is_tall=entry.get("inches", (0, 0))[1] > _SHEET_INCHES,
                downloads=downloads({_LABELS[f.suffix]: f for f in files if f.suffix in _LABELS}),
            )
        )
    return figures


def _embedded(path: Path) -> str:
    return data_address(path.name, path.read_bytes()) if path.is_file() else ""
