"""Finding the plan in a model's reply, among code fences and chatter."""

import json
import re
from itertools import islice, pairwise
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from llm_priors.errors import MAX_PROBLEMS, InvalidReplyError
from llm_priors.schema import Plan

MAX_REPLY_LENGTH = 200_000
_MAX_CANDIDATES = 40
_PLAN_START = re.compile(r'\{\s*"(?:' + "|".join(Plan.model_fields) + r')"\s*:')
# Assistants add comments and trailing commas. Strings match first, so that theirs are kept.
_STRING_OR_LITTER = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|//[^\n]*|,(?=\s*+(?://[^\n]*+\s*+)?[]}])')
_COMPLAINTS = {
    "missing": "is missing",
    "extra_forbidden": "is not a field that the guide has",
    "literal_error": "must be {expected}",
    "less_than_equal": "must be at most {le:g}",
    "greater_than_equal": "must be at least {ge:g}",
    "too_long": "may have at most {max_length} entries",
    "string_too_long": "may have at most {max_length} characters",
    "string_too_short": "must not be empty",
    "string": "must be text",
    "float": "must be a number",
    "finite": "must be a number",
    "int": "must be a whole number",
    "bool": "must be true or false",
    "tuple": "must be a list",
    "model": "must be a JSON object",
}


def read_plan(reply: str) -> Plan:
    if len(reply) > MAX_REPLY_LENGTH:
        raise InvalidReplyError(
            f"The reply is too long: {len(reply):,} characters, "
            f"and the limit is {MAX_REPLY_LENGTH:,}."
        )
    try:
        return Plan.model_validate(_last_plan(reply))
    except ValidationError as error:
        faults = error.errors(include_url=False, include_input=False)[:MAX_PROBLEMS]
        raise InvalidReplyError(*map(_in_plain_words, faults)) from None


def _last_plan(reply: str) -> Any:
    """An assistant that corrects itself puts the plan that it means last."""
    # Copying from a chat page brings no-break spaces, and sometimes curly quotes throughout.
    text = reply.replace("\xa0", " ").encode(errors="replace").decode()
    if not _PLAN_START.search(text):
        text = re.sub("[\u201c\u201d]", '"', text)
    starts = [match.start() for match in _PLAN_START.finditer(text)]
    if not starts:
        raise InvalidReplyError("The reply holds no plan: no JSON object with objects and actions.")
    for start in islice(reversed(starts), _MAX_CANDIDATES):
        cleaned = _STRING_OR_LITTER.sub(lambda match: match[1] or "", text[start:])
        try:
            data, _ = json.JSONDecoder(strict=False).raw_decode(cleaned)
        except json.JSONDecodeError as error:
            # A fragment in closing chatter is passed over. A broken plan is not, for an
            # earlier draft would be applied in its place.
            if start == starts[0] or re.search('"(objects|actions)"', cleaned):
                raise InvalidReplyError(_syntax_problem(error)) from None
            continue
        except (ValueError, RecursionError):
            break
        if "actions" in data:
            return data
    raise InvalidReplyError('The reply holds no complete plan: it needs "objects" and "actions".')


def _syntax_problem(error: json.JSONDecodeError) -> str:
    if error.doc.count("{") > error.doc.count("}"):
        return "The reply is cut short: its JSON does not end."
    near = " ".join(error.doc[max(error.pos - 30, 0) : error.pos + 30].split())
    return f"The plan's JSON has a misplaced comma, quote or bracket near {near!r}."


def _in_plain_words(fault: ErrorDetails) -> str:
    """Such as: In action 3, "end" must be at most 1."""
    path, kind, limits = fault["loc"], fault["type"], fault.get("ctx", {})
    entries = [
        f"{str(name).removesuffix('s')} {index + 1}"
        for name, index in pairwise(path)
        if isinstance(index, int)
    ]
    field = f'"{path[-1][:40]}"' if isinstance(path[-1], str) else "it"
    complaint = _COMPLAINTS.get(kind) or _COMPLAINTS.get(kind.partition("_")[0], "cannot be read")
    if path[-1] == "do" and kind == "literal_error":
        complaint = "must be one of the guide's verbs"
    return f"In {', '.join(entries) or 'the plan'}, {field} {complaint.format(**limits)}."
