"""Where a step runs: in this process, in a worker, on another copy, or on a borrowed GPU."""

import shutil
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from groupsketch.core.document.project import Project
from groupsketch.workflow.refining import Progress, RefineOptions, refine
from groupsketch.workflow.running import pools
from groupsketch.workflow.running.remote import refine_remotely
from groupsketch.workflow.running.worker import items_of

if TYPE_CHECKING:
    from groupsketch.workflow.mimic import MimicProgress

GpuCall = Callable[[Project, RefineOptions], Iterator[Progress]]


@dataclass(frozen=True)
class Runner:
    """The default runs everything here, as a script or a command wants."""

    in_workers: bool = False  # a server keeps torch, and all long work, out of its own process
    text_remote: str | None = None  # the copy that refines from a prompt. Clips never go there.
    gpu_call: GpuCall | None = None  # how to reach a GPU that is lent by the call, as on ZeroGPU

    def with_models(self, job: Callable[..., Any], *arguments: Any) -> Generator[Any, None, None]:
        """What a job that needs torch yields or returns, and None while it is quiet."""
        return self._stream(pools.MODELS, job, *arguments)

    def mimic(
        self, project: Project, video: Path, group: str | None, start: float, end: float | None
    ) -> Generator["MimicProgress", None, None]:
        """Each report holds the latest result, so any may be the last."""
        from groupsketch.workflow.mimic import MimicProgress, mimic  # its codecs are slow to import

        report = MimicProgress(0, "Waiting to start")
        arguments = project, video, group, start, end
        with closing(self._stream(pools.REFINEMENTS, mimic, *arguments)) as reports:
            for news in reports:
                if news:
                    report = replace(news, project=news.project or report.project)
                yield report

    def remote_for(self, options: RefineOptions, named: str | None = None) -> str | None:
        """A copy that is `named` for this run gets it whatever its guidance."""
        return named or (self.text_remote if options.guidance.needs_gpu else None)

    def refine(
        self,
        project: Project,
        options: RefineOptions,
        remote: str | None = None,
        should_stop: Callable[[], bool] = lambda: False,
    ) -> Generator[Progress, None, None]:
        """A server's run is stopped by closing this, since `should_stop` cannot cross processes."""
        if address := self.remote_for(options, remote):
            yield from refine_remotely(project, options, address, should_stop)
        elif self.gpu_call and options.guidance.needs_gpu:
            yield from self.gpu_call(project, options)
        elif self.in_workers:
            report = Progress(project, "Waiting to start")
            with closing(pools.REFINEMENTS.stream(refine, project, options)) as reports:
                for news in reports:
                    yield (report := news or report)
        else:
            yield from refine(project, options, should_stop)

    def _stream(
        self, pool: pools.Pool, job: Callable[..., Any], *arguments: Any
    ) -> Generator[Any, None, None]:
        return pool.stream(job, *arguments) if self.in_workers else items_of(job, arguments)


HERE = Runner()


def has_nvidia_driver() -> bool:
    """A quick look that spares the import of torch where there can be no CUDA."""
    return shutil.which("nvidia-smi") is not None
