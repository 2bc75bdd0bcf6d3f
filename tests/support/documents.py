"""Documents made for a test."""

from pathlib import Path

from fpdf import FPDF


def write_pdf(path: Path, *pages: str) -> Path:
    """Sets each text on a page of its own, wrapped and justified."""
    pdf = FPDF()
    pdf.set_font("Helvetica", size=12)
    for text in pages:
        pdf.add_page()
        pdf.multi_cell(w=0, h=6, text=text)
    path.write_bytes(pdf.output())
    return path
