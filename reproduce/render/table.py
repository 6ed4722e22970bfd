"""A table, and its four forms: terminal text, Markdown, CSV and LaTeX."""

import csv
import io
import re
import textwrap
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from statistics import fmean, stdev

from tan_ntm_tf.files import write_text

LEGEND = "Cells show the mean ± standard deviation (number of seeds). An empty cell was not run."
TERMINAL_WIDTH = 80
NARROWEST_LABEL = 12  # a row's label wraps to fit the terminal, down to this
LATEX_SYMBOLS = {
    "↑": r"$\uparrow$",
    "σ": r"$\sigma$",
    "±": r"$\pm$",
    "†": r"\dag{}",
    "‡": r"\ddag{}",
    "×": r"$\times$",
    "μ": r"$\mu$",
}


@dataclass(frozen=True)
class Estimate:
    """One value for each seed, and the setting in which they were measured."""

    values: list[float]
    digits: int
    setting: str = ""
    mark: str = ""

    def numbers(self) -> list[str]:
        """The mean, the sample standard deviation (empty for one seed) and the seeds."""
        spread = f"{stdev(self.values):.{self.digits}f}" if len(self.values) > 1 else ""
        return [f"{fmean(self.values):.{self.digits}f}", spread, str(len(self.values))]

    def __str__(self) -> str:
        mean, spread, seeds = self.numbers()
        return f"{mean}{spread and f' ± {spread}'} ({seeds}){self.mark}"


Row = list[str | Estimate]  # a cell that was not run is ""


@dataclass(frozen=True)
class Table:
    name: str  # of its files
    title: str
    header: list[str]
    sections: dict[str, list[Row]]  # by data set; a lone one may have the label ""
    notes: list[str] = field(default_factory=list)
    group: str = "Data"  # the heading over the sections' labels

    def text(self) -> str:
        widths = self._widths()

        def lines_of(row: Row | list[str], indent: str = "") -> list[str]:
            cells = (
                textwrap.wrap(str(cell), width or 1, subsequent_indent=indent)
                for cell, width in zip(row, widths, strict=True)
            )
            parts = (map(str.ljust, line, widths) for line in zip_longest(*cells, fillvalue=""))
            return [f"  {'  '.join(line)}".rstrip() for line in parts]

        rule = "-" * (sum(widths) + 2 * len(widths))
        lines = [*textwrap.wrap(self.title, TERMINAL_WIDTH), rule, *lines_of(self.header), rule]
        for label, section in self.sections.items():
            if label:
                lines.append(label)
            lines += [line for row in section for line in lines_of(row, indent="  ")]
        notes = (textwrap.fill(note, TERMINAL_WIDTH, subsequent_indent="  ") for note in self.notes)
        return "\n".join([*lines, rule, *notes, ""])

    def markdown(self) -> str:
        def escape(text: str) -> str:
            return re.sub(r"([\\`*\[\]<>|&]|\b_|_\b)", r"\\\1", text)

        header, *rows = (f"| {' | '.join(map(escape, row))} |" for row in self._grid())
        rule = "|" + " --- |" * len(self._grid()[0])
        notes = [f"- {escape(note)}" for note in self.notes]
        return "\n".join([f"**{self.title}**", "", header, rule, *rows, "", *notes]).strip() + "\n"

    def latex(self) -> str:
        def escape(text: str) -> str:
            text = re.sub(r"[\\{}$&#^_~%<>|]", lambda match: rf"\symbol{{{ord(match[0])}}}", text)
            return "".join(LATEX_SYMBOLS.get(character, character) for character in text)

        header, *rows = (" & ".join(map(escape, row)) + r" \\" for row in self._grid())
        tabular = [rf"\begin{{tabular}}{{{'l' * len(self._grid()[0])}}}", r"\hline", header]
        tabular += [r"\hline", *rows, r"\hline", r"\end{tabular}"]
        caption = escape(" ".join([f"{self.title}.", *self.notes]))
        lines = [r"\begin{table}", r"\centering", *tabular, rf"\caption{{{caption}}}"]
        return "\n".join([*lines, r"\end{table}", ""])

    def csv(self) -> str:
        """Numbers get columns of their own, and each keeps its setting beside it."""
        rows = [[label, *row] for label, rows in self.sections.items() for row in rows]
        columns: list[list[str]] = []
        for name, *cells in zip([self.group, *self.header], *rows, strict=True):
            if not any(isinstance(cell, Estimate) for cell in cells):
                columns.append([str(name), *map(str, cells)])
                continue
            parts = [
                [*cell.numbers(), cell.setting] if isinstance(cell, Estimate) else [""] * 4
                for cell in cells
            ]
            names = [f"{name}{suffix}" for suffix in ("", " SD", " seeds", " setting")]
            columns += map(list, zip(names, *parts, strict=True))
        output = io.StringIO()
        csv.writer(output, lineterminator="\n").writerows(zip(*columns, strict=True))
        return output.getvalue()

    def save(self, folder: Path) -> None:
        for suffix, content in (("md", self.markdown), ("csv", self.csv), ("tex", self.latex)):
            write_text(folder / f"{self.name}.{suffix}", content())

    def _widths(self) -> list[int]:
        """To fit a terminal, the headings wrap first, and then the rows' labels."""
        rows = [row for section in self.sections.values() for row in section]
        columns = list(zip(self.header, *rows, strict=True))
        for heading_width in range(TERMINAL_WIDTH, 0, -1):
            widths = [
                max(map(len, [*_wrapped(heading, heading_width), *map(str, cells)]), default=0)
                for heading, *cells in columns
            ]
            room = TERMINAL_WIDTH - sum(widths[1:]) - 2 * len(widths)
            if widths[0] <= room:
                return widths
        return [min(widths[0], max(room, NARROWEST_LABEL)), *widths[1:]]

    def _grid(self) -> list[list[str]]:
        rows = [
            ["" if number else label, *map(str, row)]
            for label, section in self.sections.items()
            for number, row in enumerate(section)
        ]
        grid = [[self.group, *self.header], *rows]
        return [row[1:] for row in grid] if [*self.sections] == [""] else grid


def _wrapped(heading: object, width: int) -> list[str]:
    return textwrap.wrap(str(heading), width, break_long_words=False)
