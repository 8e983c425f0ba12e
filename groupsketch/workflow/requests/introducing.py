"""What a new drawing comes with in the page: named objects, and sentences that suit them."""

from typing import ClassVar

from pydantic import JsonValue

from groupsketch.core.document.project import Project
from groupsketch.core.values import Value


class Introduce(Value):
    project: Project

    uses_models: ClassVar[bool] = True

    def answer(self) -> JsonValue:
        from groupsketch.planning.merge.ownership import claimed, without_guesses
        from groupsketch.planning.sentence.suggestions import introduce

        drawing = without_guesses(self.project)
        # It downloads nothing, so its lines of progress are not worth showing.
        steps = introduce(drawing)
        try:
            while True:
                next(steps)
        except StopIteration as finished:
            introduction = finished.value
        named = claimed(drawing, introduction.project)
        fields = named.model_dump(mode="json", include={"groups", "story"})
        return {"fields": fields, "sentences": [*introduction.sentences]}
