"""A Markdown page with Python in it, as a Jupyter notebook."""

import json
import re
from typing import Any

CODE = re.compile(r"^```python\n(.*?)^```$", re.DOTALL | re.MULTILINE)
DRAWN_PICTURE = re.compile(r"^!\[.*\]\(figures/guide-.*\)\n*", re.MULTILINE)  # the cells show these


def as_notebook(markdown: str) -> str:
    parts = CODE.split(DRAWN_PICTURE.sub("", markdown))  # prose and code, by turns
    cells = [_cell(number, part.strip()) for number, part in enumerate(parts) if part.strip()]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook: dict[str, Any] = {"cells": cells, "metadata": {"kernelspec": kernel}}
    notebook |= {"nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, ensure_ascii=False, indent=1) + "\n"


def _cell(number: int, text: str) -> dict[str, Any]:
    cell = {"id": f"cell-{number}", "metadata": {}, "source": text.splitlines(keepends=True)}
    if number % 2:
        return {"cell_type": "code", "execution_count": None, "outputs": [], **cell}
    return {"cell_type": "markdown", **cell}
