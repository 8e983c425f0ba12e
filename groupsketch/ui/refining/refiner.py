"""The one door to refinement for the page and the HTTP endpoint: who may ask what, and where."""

from collections.abc import Generator
from dataclasses import replace

from groupsketch.core.document.project import Project
from groupsketch.ui.deployment import Deployment
from groupsketch.workflow.refining import Progress, RefineOptions, has_gpu, preload
from groupsketch.workflow.running.pools import result_of
from groupsketch.workflow.running.runner import Runner, has_nvidia_driver

# Strangers take turns, so no run may hold the machine for longer.
PUBLIC_SECONDS = 180
# Gradio's queue lets this many in. All but one wait for the worker, unless they run elsewhere.
CONCURRENCY = 8


class Refiner:
    def __init__(self, deployment: Deployment) -> None:
        self._deployment = deployment
        self._has_gpu: bool | None = None
        self.runner = Runner(in_workers=True, text_remote=deployment.remote)
        if deployment.zero_gpu:
            # `spaces` must come before anything starts CUDA, and the models before the launch.
            from groupsketch.ui.refining.zero_gpu import fitted_to_one_call, refine_on_zero_gpu

            self.runner = replace(self.runner, gpu_call=refine_on_zero_gpu)
            preload(fitted_to_one_call(RefineOptions(model=deployment.model)))

    @property
    def is_set_up_for_text(self) -> bool:
        """A quick guess, with no torch: the owner has named a way, or there is an NVIDIA driver."""
        return self._is_told_how or has_nvidia_driver()

    @property
    def _is_told_how(self) -> bool:
        return bool(self._deployment.zero_gpu or self._deployment.remote or self._deployment.model)

    def can_follow_text(self) -> bool:
        """The first call starts the worker, which then has torch ready for the first run."""
        if self._is_told_how:
            return True
        if self._has_gpu is None:
            self._has_gpu = result_of(self.runner.with_models(has_gpu))
        return self._has_gpu

    def refine(
        self, project: Project, options: RefineOptions, address: str = ""
    ) -> Generator[Progress, None, None]:
        options = self._permitted(options, address)
        if options.guidance.needs_gpu and not self.runner.remote_for(options, address):
            options = options.changed(model=options.model or self._deployment.model)
        yield from self.runner.refine(project, options, address)

    def _permitted(self, options: RefineOptions, address: str) -> RefineOptions:
        chosen = options.model_dump(exclude_defaults=True)
        self._deployment.refuse_if_public(
            server=address,
            model=chosen.keys() & {"model", "tiny_encoder", "context_model"},
            state=chosen.keys() & {"state", "keep_state"},
        )
        if not self._deployment.public:
            return options
        return options.changed(seconds=min(options.seconds or PUBLIC_SECONDS, PUBLIC_SECONDS))
