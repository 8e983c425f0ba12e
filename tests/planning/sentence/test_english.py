import pytest
from hypothesis import given
from hypothesis import strategies as st

from groupsketch.core.errors import InputError
from groupsketch.planning.sentence.english import lexicon
from groupsketch.planning.sentence.english.clauses import read_clauses
from groupsketch.planning.sentence.english.words import words_of


def outline(text):
    def phrase(mention):
        return "-".join([*mention.selectors, mention.noun or mention.pronoun or "one"])

    def clause(each):
        parts = [f"{each.link}:" * bool(each.link), *map(phrase, each.subjects)]
        parts += ["not" * each.is_negated, each.sense.upper(), *map(phrase, each.objects)]
        parts += [f"{link}({phrase(mention)})" for link, mention in each.places]
        return " ".join(filter(None, [*parts, *each.directions]))

    return " | ".join(map(clause, read_clauses(text)))


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("dance", "DANCE"),
        ("FISH SWIMS LEFT", "fish SWIM left"),
        ("bat flies to the moon", "bat FLY to(moon)"),
        ("the boy waves hello", "boy WAVE hello"),
        ("the toy train moves back and forth", "train GO to_and_fro"),
        ("the ball is kicked by the boy", "boy KICK ball"),
        ("the dog that chases the cat jumps", "dog CHASE cat | also: dog JUMP"),
        ("a dog chasing a cat", "dog CHASE cat"),
        ("Can you make the bird fly away?", "bird FLY away"),
        ("the man and the woman bow", "man woman BOW"),
        ("the dog bites the cat and the bird sings", "dog CRASH cat | also: bird SPEAK"),
        ("the cat flees after the dog barks", "dog SPEAK | then: cat FLEE"),
        ("the cat runs after the dog", "cat CHASE dog"),
        ("While the sun rises, it spins", "sun RISE | meanwhile: it SPIN"),
        ("the small fish eats the one on the left", "small-fish EAT left-one"),
        ("she does a flip", "she FLIP"),
        ("he picks it up, then throws her a bone", "he TAKE it | then: he THROW bone to(she)"),
        ("the dog doesn't move but the cat runs", "dog not GO | also: cat RUN"),
        ("teh dgo jumsp ovr the fence", "dog JUMP over(fence)"),
    ],
)  # fmt: skip
def test_clauses(text, read):
    assert outline(text) == read


def test_manner_and_number():
    [slow], [high] = read_clauses("walk very slowly"), read_clauses("jump high three times")
    assert slow.speed < read_clauses("walk slowly")[0].speed < 1
    assert high.size > 1 and high.times == 3
    [less] = read_clauses("not so high")
    assert less.size < 1 and less.is_comparative and not less.is_negated


@pytest.mark.parametrize("word", ["goad", "house", "dodo", "bust", "harpist"])
def test_a_real_word_is_not_mended(word):
    assert words_of(f"the {word}")[1].text == word


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        (" ?! ", "Say what should happen"),
        ("der Hund springt", "only English"),
        ("小狗跳舞", "only English"),
        ("qwfp zxcv", "only English"),
        ("dog " * 121, "121 words"),
    ],
)
def test_what_cannot_be_read_is_refused(text, answer):
    with pytest.raises(InputError, match=answer):
        read_clauses(text)


WORDS = sorted({*lexicon.CLOSED_PHRASES, *",.", "'s", "3", "times", "dog", "waves", "is", "flying"})


@given(st.lists(st.sampled_from([*WORDS, *["the", "cat", "runs", "thrown"] * 20]), max_size=25))
def test_any_order_of_words_is_read_to_the_end(words):
    assert read_clauses(" ".join(["jump", *words]))
