import os
import subprocess
import sys
from types import SimpleNamespace

import gradio as gr
import pytest

from groupsketch.core.errors import InputError, UnavailableError
from groupsketch.ui.deployment import Deployment
from groupsketch.ui.llm_access import Allowance, LlmAccess
from groupsketch.ui.scratch import KEEP_SECONDS, gathered, new_folder, sweep, uploaded
from groupsketch.workflow.planning import ProviderSettings, make_provider


def request_from(address, **headers):
    return SimpleNamespace(client=SimpleNamespace(host=address), headers=headers)


def test_the_default_is_private_and_on_loopback():
    assert Deployment.from_environment(None, {}) == Deployment(host="127.0.0.1", public=False)


@pytest.mark.parametrize(
    ("host", "environment"),
    [
        ("0.0.0.0", {}),
        (None, {"GRADIO_SERVER_NAME": "0.0.0.0"}),
        (None, {"GROUPSKETCH_PUBLIC": "1"}),
        ("127.0.0.1", {"SPACE_ID": "someone/sketch", "GROUPSKETCH_PUBLIC": "0"}),
    ],
)
def test_a_copy_that_strangers_can_reach_is_public(host, environment):
    assert Deployment.from_environment(host, environment).public


def test_links_on_a_space_lead_to_its_page():
    space = Deployment.from_environment(None, {"SPACE_ID": "someone/sketch"})
    assert space.link_base == "https://huggingface.co/spaces/someone/sketch"


def test_a_misspelt_allowance_is_refused():
    with pytest.raises(InputError, match="GROUPSKETCH_LEND_KEY"):
        Deployment.from_environment(None, {"GROUPSKETCH_LEND_KEY": "yes"})


def test_the_owners_key_is_not_lent_by_default(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "owner")
    access = LlmAccess(Deployment(public=True))
    assert access.ready_provider == "builtin"
    with pytest.raises(InputError, match="needs an API key"):
        make_provider(access.settings(ProviderSettings("openai"), request_from("a"), None))


def test_a_lent_key_is_rationed_and_serves_one_provider_and_model(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "owner")
    monkeypatch.setenv("HF_TOKEN", "owner")
    access, visitor = LlmAccess(Deployment(public=True, lent_plans_per_hour=5)), request_from("a")
    assert not access.settings(ProviderSettings("huggingface"), visitor, None).use_environment
    with pytest.raises(InputError, match="your own key"):
        access.settings(ProviderSettings("openai", model="dearest"), visitor, None)
    assert access.settings(ProviderSettings("openai"), visitor, None).use_environment
    with pytest.raises(UnavailableError, match="used up"):
        access.settings(ProviderSettings("openai"), visitor, None)
    own = ProviderSettings("openai", api_key="mine")
    assert access.settings(own, visitor, None) == own


def test_changing_address_does_not_pass_the_total_and_an_hour_restores_it():
    now = [0]
    allowance = Allowance(3, lambda: now[0])
    for visitor in "abc":
        allowance.spend(visitor)
    with pytest.raises(UnavailableError):
        allowance.spend("d")
    now[0] = 3600
    allowance.spend("a")


def test_a_sign_in_token_goes_only_to_hugging_face():
    access = LlmAccess(Deployment(public=True, sign_in=True))
    token, visitor = gr.OAuthToken("visitor", "inference-api", 0), request_from("a")
    assert access.settings(ProviderSettings("huggingface"), visitor, token).api_key == "visitor"
    assert access.settings(ProviderSettings("openai"), visitor, token).api_key == ""


def test_visitors_cannot_name_a_model_server(stand_in):
    asked = ProviderSettings("openai", api_key="mine", base_url=stand_in(lambda *_: (200, "{}")))
    with pytest.raises(InputError, match="cannot name a server"):
        LlmAccess(Deployment(public=True)).settings(asked, request_from("a"), None)


def test_only_uploads_count_as_uploads(tmp_path):
    outside, folder = tmp_path / "private.svg", new_folder()
    outside.write_text("x")
    (folder / "link.svg").symlink_to(outside)
    for path in (outside, folder / "link.svg", folder / os.path.relpath(outside, folder), folder):
        with pytest.raises(InputError):
            uploaded(str(path))


def test_loose_files_become_a_folder_named_after_the_drawing():
    files = [new_folder() / name for name in ("cat_traj.txt", "cat.SVG")]
    for file in files:
        file.write_text(file.name)
    folder = gathered(files)
    assert folder.name == "cat"
    assert {file.read_text() for file in folder.iterdir()} == {"cat_traj.txt", "cat.SVG"}


def test_old_files_are_swept_and_so_are_the_oldest_when_space_runs_out(tmp_path):
    now = 2 * KEEP_SECONDS
    for name, age in {"new": 1, "earlier": 60, "old": KEEP_SECONDS + 1}.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "file").write_bytes(bytes(100_000))
        for path in (tmp_path / name / "file", tmp_path / name):
            os.utime(path, (now - age, now - age))
    sweep(tmp_path, now)
    assert {path.name for path in tmp_path.iterdir()} == {"new", "earlier"}
    sweep(tmp_path, now, max_bytes=150_000)
    assert {path.name for path in tmp_path.iterdir()} == {"new"}


def test_the_app_starts_without_torch_or_a_network_and_leaves_no_files(tmp_path):
    program = """
import sys

def only_loopback(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] != "127.0.0.1":
        reached.append(arguments[0])
        raise OSError("no network")

reached = []
sys.addaudithook(only_loopback)
from groupsketch.ui.launch import launch
print(launch(block=False).local_url[:17], reached, {"torch", "numba", "spaces"} & set(sys.modules))
"""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("GRADIO_")}
    output = subprocess.check_output(
        [sys.executable, "-c", program], env=environment | {"GRADIO_TEMP_DIR": str(tmp_path)}
    )
    assert output.decode().strip() == "http://127.0.0.1: [] set()"
    assert not list(tmp_path.glob("groupsketch*"))
