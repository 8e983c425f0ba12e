import json
from importlib.util import find_spec

import numpy as np
import pytest

from benchmarks import raster, raster_agreement


def test_the_last_line_is_json_with_a_row_for_each_size(tmp_path, capsys):
    path = tmp_path / "line.svg"
    path.write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="99" height="60">'
        '<path d="M9 9 L80 40" stroke="black" fill="none"/></svg>'
    )
    raster.main([str(path), "--repeats", "1", "--strokes", "1", "2", "--diffvg-frames", "1"])
    result = json.loads(capsys.readouterr().out.splitlines()[-1])
    speed_ups = [row["speedup"] for row in result["files"]]
    assert (result["backend"], len(speed_ups)) == ("numba", 2)
    if find_spec("pydiffvg"):
        assert result["speedup_over_diffvg"] == min(speed_ups)


@pytest.mark.parametrize(("direction", "status"), [(1, 0), (-1, 1)])
def test_agreement_with_a_level_line_worked_out_on_paper(tmp_path, direction, status):
    image = np.ones((32, 32))
    image[10:12] = 0
    x, t = np.arange(32) + 0.5, (np.arange(32) + 10.5) / 52
    weights = np.array([(1 - t) ** 3, 3 * (1 - t) ** 2 * t, 3 * (1 - t) * t**2, t**3])
    # Moving down lightens row 10 and darkens row 12.
    down = weights @ np.sin(x / 9) * (np.cos(10.5 / 7) - np.cos(12.5 / 7))
    np.savez(
        tmp_path / "line.npz",
        points=np.stack([np.linspace(-10, 42, 4), np.full(4, 11)], axis=1)[None],
        widths=[2],
        image=image,
        gradient=direction * np.stack([0 * down, down], axis=1)[None],
    )
    assert raster_agreement.main([str(tmp_path)]) == status
