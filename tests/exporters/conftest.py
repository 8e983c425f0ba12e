import pytest

from groupsketch.workflow.exporting import FORMATS, ExportOptions, export
from tests.exporters.scenes import SIZE, sampler


@pytest.fixture
def exported(tmp_path):
    def write(name, project=None, **options):
        path = tmp_path / f"{name}{FORMATS[name].extension}"
        chosen = ExportOptions(**{"size": SIZE, "format": name} | options)
        return export(project or sampler(), path, chosen)

    return write
