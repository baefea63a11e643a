"""Characters written as in a character file, and rolled as from the composer."""
from rules.schema import clean
from rules.systems import SYSTEMS
from rules.text import format_message


def build_character(system_key, house=(), **sheet):
    system = SYSTEMS[system_key]
    rules = system.build_default_house(str) | dict(house)
    return system.character.read(clean(system.get_house_schema(rules), rules), sheet)


def build_hipernova(house=(), **sheet):
    return build_character("hipernova", house, **sheet)


def build_freeform(house=(), **sheet):
    return build_character("freeform", house, **sheet)


def build_nsd20(*feats, house=(), **sheet):
    """A feat is its key, or its whole row."""
    rows = [{"feat": feat} if isinstance(feat, str) else feat for feat in feats]
    return build_character("nsd20", house, feats=rows, **sheet)


def build_attempt(who, pick_key, **options):
    pick = who.get_picks()[pick_key]
    unknown_keys = options.keys() - list_options(who, pick_key)
    assert not unknown_keys, f"{pick_key} has no options named {unknown_keys}"
    return pick.attempt({f.key: options.get(f.key, f.default) for f in pick.options})


def list_options(who, pick_key):
    return {field.key for field in who.get_picks()[pick_key].options}


def roll_with(test, *faces):
    """The result when the dice show these faces, all of them and no more."""
    left = list(faces)

    def draw(sides):
        assert left and left[0] <= sides, f"a d{sides} was drawn with {left} left"
        return left.pop(0)

    result = test.roll(draw)
    assert left == []
    return result


def get_bonus(who, pick_key, **options):
    """All that is added to the d20."""
    test = build_attempt(who, pick_key, **options).test
    return test.roll(lambda sides: 1).report.steps[0].total - 1


def describe_working(terms):
    return [(format_message(term.source), term.value) for term in terms]


def list_notes(result):
    return [format_message(note) for note in result.report.notes]
