"""A link as a QR code in block characters."""

import io

import click

QUIET_ZONE = 2  # modules; the standard's four wouldn't leave the board room in 80 columns


def qr_code(link: str, coloured: bool) -> str:
    """The blocks are its light parts, so it needs light ink on a dark ground."""
    import segno  # only a shared page needs it

    drawn = io.StringIO()
    segno.make_qr(link, error="l").terminal(drawn, border=QUIET_ZONE, compact=True)
    rows = drawn.getvalue().splitlines()
    return "\n".join(click.style(row, fg="bright_white", bg="black") if coloured else row for row in rows)
