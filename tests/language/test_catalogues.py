import re
from string import Formatter

import pytest
from babel import Locale
from babel.messages import Catalog

from deathdeck_service.cli.catalogues import FOLDER, TRANSLATED, english, read
from deathdeck_service.language import catalogue

# Rule ids, option names and cards are written alike in every language.
VERBATIM = re.compile(r"\b[GDTL]\d+\b|\b[a-z]+_[a-z_]+\b|\w+[♣♦♥♠]")
CYRILLIC = re.compile("[\u0400-\u04ff]")


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def placeholders(text):
    return {parts[1:] for parts in Formatter().parse(text) if parts[1] is not None}


def fixed_parts(text):
    """What a translation must repeat. Thousands may be set off in any way."""
    return set(VERBATIM.findall(text)), set(re.findall(r"\d+", re.sub(r"[,.](?=000)", "", text)))


def faults(wanted, translated):
    found = [("stale", m.id) for m in translated if m.id and m.id not in wanted]
    found += [("stale", sentence) for sentence in translated.obsolete]
    for source in (message for message in wanted if message.id):
        message, original = translated.get(source.id), forms(source.id)[-1]
        if message is None or message.id != source.id or message.fuzzy:
            found.append(("missing", source.id))
            continue
        texts = forms(message.string)
        if not all(texts) or len(texts) != (translated.num_plurals if source.pluralizable else 1):
            found.append(("missing", source.id))
        elif any(placeholders(text) != placeholders(original) for text in texts):
            found.append(("placeholders", source.id))
        elif any(fixed_parts(text) != fixed_parts(original) for text in texts):
            found.append(("figures", source.id))
    return found


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_catalogue_has_exactly_the_sentences_in_use(language):
    assert faults(english(), read(language)) == [], "run python -m deathdeck_service.cli.catalogues"


CARDS = ("{count} card", "{count} cards")


@pytest.mark.parametrize(
    ("source", "entry", "translation", "kinds"),
    [
        ("Hi {name}", "Hi {name}", "Zdravo {name}", []),
        ("Hi", "Hi", "", ["missing"]),
        ("Hi", "Hello", "Zdravo", ["stale", "missing"]),
        ("Hi {name}", "Hi {name}", "Zdravo {ime}", ["placeholders"]),
        ("Hi {name}", "Hi {name}", "Zdravo {name.__class__}", ["placeholders"]),
        (CARDS, CARDS, ("{count} karta", "{count} karte"), ["missing"]),
        (CARDS, CARDS, ("jedna karta", "{count} karte", "{count} karata"), ["placeholders"]),
        ("Take 16 (D8)", "Take 16 (D8)", "Uzmite 14 (D8)", ["figures"]),
        ("On a 4♠", "On a 4♠", "Na 4♣", ["figures"]),
    ],
)
def test_the_check_finds_each_kind_of_fault(source, entry, translation, kinds):
    wanted, translated = Catalog(), Catalog(locale="sr_Latn")
    wanted.add(source)
    translated.add(entry, translation)
    assert [kind for kind, _ in faults(wanted, translated)] == kinds


@pytest.mark.parametrize("language", TRANSLATED)
def test_plural_forms_agree_with_cldr(language):
    cldr = Locale.parse(language, sep="-").plural_form
    for number in range(500):
        assert catalogue(language).plural(number) == {"one": 0, "few": 1}.get(cldr(number), 2)


def test_each_catalogue_keeps_to_its_script():
    for message in list(read("sr-Latn"))[1:]:
        assert not CYRILLIC.search(" ".join(forms(message.string))), message.id
    for message in list(read("ru"))[1:]:
        for text in forms(message.string):
            assert CYRILLIC.search(text), message.id
            assert not re.search("[a-zA-Z][а-яё]|[а-яё][a-zA-Z]", text), message.id


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_catalogue_says_that_it_is_model_made(language):
    assert "model-made" in (FOLDER / f"{language}.po").read_text("utf-8").splitlines()[0]
