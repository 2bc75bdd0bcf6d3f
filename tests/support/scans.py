"""A PDF that holds only a picture of its text, and the question that is asked about it."""

import json
import subprocess
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

QUESTION = "How much does it eat?"
QUOTE = "four tonnes of krill"
CHINESE = "每天吃四吨磷虾"
LINES = [f"One adult blue whale swallows {QUOTE} in a day.", f"成年的鲸{CHINESE}，它们在夏天进食。"]


def write_scan(path: Path) -> Path:
    found = subprocess.check_output(["fc-match", "--format=%{file}", "sans-serif:lang=zh-cn"], text=True)
    font, pages = ImageFont.truetype(found, 40), []
    for line in LINES:
        pages.append(Image.new("L", (1654, 2339), "white"))
        ImageDraw.Draw(pages[-1]).text((120, 200), line, font=font)
    pages[0].save(path, resolution=200, save_all=True, append_images=pages[1:])
    return path


def verified_quotes(answer: str) -> list[tuple[str, int]]:
    """Each quote with its page, from what `baleen ask --json` printed."""
    return [(cited["quote"], cited["page"]) for cited in json.loads(answer)["citations"] if cited["verified"]]
