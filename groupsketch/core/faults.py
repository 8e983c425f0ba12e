"""A failed validation in plain words, in place of the validator's own."""

from pydantic import ValidationError

_LONGEST_NAME = 40
# By pydantic's error type. The braces are filled from the error's context.
_CAUSES = {
    "missing": "is missing",
    "extra_forbidden": "is not something that GroupSketch knows",
    "finite_number": "must be a finite number",
    "greater_than": "must be more than {gt:,.10g}",
    "greater_than_equal": "must be {ge:,.10g} or more",
    "less_than": "must be less than {lt:,.10g}",
    "less_than_equal": "must be {le:,.10g} or less",
    "literal_error": "must be {expected}",
    "too_long": "can have {max_length:,} entries at most",
    "too_short": "needs {min_length:,} or more entries",
    "string_too_long": "can have {max_length:,} characters at most",
    "string_too_short": "cannot be empty",
    "string_pattern_mismatch": "must be written as #rrggbb",  # only colours have a pattern
}
# By the first word of the error type.
_KINDS = {
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "string": "text",
    "tuple": "a list",
    "dict": "an object",
    "model": "an object",
}


def first_fault(error: ValidationError) -> str:
    """Such as "groups 1, keys 2, x must be a finite number". Entries count from 1."""
    fault = error.errors(include_url=False, include_input=False)[0]
    steps = (
        f" {step + 1}" if isinstance(step, int) else f", {step[:_LONGEST_NAME]}"
        for step in fault["loc"]
    )
    place, context = "".join(steps).lstrip(", "), fault.get("ctx", {})
    if fault["type"] == "value_error":
        return f"{context['error']} (in {place})" if place else str(context["error"])
    if fault["type"] in _CAUSES:
        return f"{place or 'it'} {_CAUSES[fault['type']].format(**context)}"
    kind = _KINDS.get(fault["type"].partition("_")[0])
    return f"{place or 'it'} {f'must be {kind}' if kind else 'cannot be read'}"
