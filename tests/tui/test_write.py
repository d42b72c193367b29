"""The Write tab. Nothing typed is ever lost, and a save writes what its dialog promised."""

import random
import re
from pathlib import Path

import pytest

from charrnn.engine.protocol import commands as do
from charrnn.engine.storage.notes import change_notes, read_notes
from charrnn.engine.values.notes import Piece
from tests.tui.user import running


def kept(model):
    return [piece.text for piece in read_notes(model.record.id).pieces]


async def writing(user):
    await user.see("best weights")
    await user.press("2", see="Your piece")
    return user.view.editor


async def test_writing_together_shows_whose_words_are_whose(model, colours):
    async with running(model.path) as user:
        editor = await writing(user)
        user.burst(*"Zoë+ 3x", "backspace", " ", "tab", "down", "enter", "!")
        await user.until(lambda: editor.text.endswith("!"))
        piece, offered = editor.piece, editor.text[7:-1]
        assert piece.text.startswith("Zoë+ 3 ") and len(offered) > 3
        assert piece.authors.replace("m", "") == "u" * (8 + offered.count("\n")) and piece.authors[7] == "m"
        await user.press("ctrl+u", "ctrl+z")
        assert editor.piece == piece
        await user.press("ctrl+z", "ctrl+z")
        assert editor.text == "Zoë+ 3 "
        await user.press("ctrl+r", "ctrl+r")
        assert editor.piece == piece
        await user.press("ctrl+s", *"p.txt", "enter", see="Saved p.txt")
        assert Path("p.txt").read_text(encoding="utf-8") == f"{piece.text}\n"
        await user.press("ctrl+n", *"two", "ctrl+o", "down", "enter", see="Zoë")
        await user.press("escape", see="Generator")
    assert kept(model) == [piece.text, "two"]


async def test_each_round_of_suggestions_is_five_new_lines(model):
    async with running(model.path) as user:
        await writing(user)
        rounds = []
        for _ in range(2):
            await user.press("tab")
            await user.until(lambda: user.view.offer.highlighted == 0)
            rounds += user.view.lines
    assert len(set(rounds)) == 10


async def test_another_models_suggestions_are_not_offered(model, quoting_model):
    async with running(model.path) as user:
        await writing(user)
        old = await user.until(lambda: user.view.lines)
        await user.press("escape", see="Generator")
        user.app.send(do.Open(str(quoting_model.path)))
        await user.until(lambda: user.app.state.notes_of == quoting_model.record.id)
        await user.press("2", see="Your piece")
        assert not set(old) & set(await user.until(lambda: user.view.lines))


async def test_all_five_suggestions_are_in_sight_and_the_chosen_one_is_as_it_will_be_taken(model):
    async with running(model.path) as user:
        editor = await writing(user)
        await user.until(lambda: user.view.lines)
        lines = [f"\n  line{n} {'word ' * 36}end{n}\n" for n in range(5)]
        user.view._list(lines, None)
        await user.press("tab", "down", see="end1↵")
        await user.see(*(f"↵··line{n}" for n in range(5)), "lower is safer")
        await user.press("enter")
        assert editor.text == lines[1]


async def test_a_burst_keeps_its_order_and_a_paste_outlives_opening_a_piece(model):
    async with running(model.path) as user:
        editor = await writing(user)
        user.burst(*"abc", "end", *"xyz")
        user.paste(" pasted\r\nwords\x1b\u2028")
        user.burst("ctrl+o", "enter", "!")
        await user.until(lambda: "!" in editor.text)
        await user.see("words␛")
    assert kept(model) == ["abcxyz pasted\nwords\x1b\n!"]


async def test_two_windows_on_one_piece_both_keep_their_work(model):
    change_notes(model.record.id, lambda notes: notes.with_piece(Piece("first", "Once", "uuuu")))
    async with running(model.path) as second:
        await second.see("best weights")
        async with running(model.path) as first:
            await writing(first)
            await first.press(*" in A", see="Once in A")
        await writing(second)
        await second.press(*" in B", see="Once in B")
    assert kept(model) == ["Once in A", "Once in B"]


async def test_a_piece_stays_whole_while_another_model_opens(model, quoting_model):
    async with running(model.path) as user:
        await writing(user)
        await user.press(*"before ")
        user.app.send(do.Open(str(quoting_model.path)))
        await user.press(*"while ")
        await user.until(lambda: user.app.state.notes_of == quoting_model.record.id)
        await user.press(*"after", "ctrl+s", *"p.txt", "enter", see="Saved p.txt")
    assert Path("p.txt").read_text() == "before while after\n"
    assert kept(model) == kept(quoting_model) == ["before while after"]


async def test_undo_keeps_edits_and_not_copies(model):
    long = "word " * 15 + "\n"
    change_notes(
        model.record.id, lambda notes: notes.with_piece(Piece("long", long * 600, "u" * len(long) * 600))
    )
    async with running(model.path) as user:
        editor = await writing(user)
        user.burst(*"one two ")
        await user.see("one two")
        edits = [edit for batch in editor.history.undo_stack for edit in batch]
        assert edits and all(
            len(part) < 9 for edit in edits for part in vars(edit).values() if isinstance(part, str)
        )


@pytest.mark.parametrize("seed", range(3))
async def test_every_typed_word_is_on_disk_whatever_comes_between(model, quoting_model, seed):
    rng, models, typed = random.Random(seed), [model, quoting_model], []
    between = [
        ["ctrl+n"],
        ["ctrl+o", "enter"],
        ["ctrl+o", "down", "enter"],
        ["ctrl+s", "escape"],
        ["f1", "2"],
        ["tab", "enter"],
        ["enter"],
        ["home"],
    ]
    for launch in range(2):
        async with running(rng.choice(models).path) as user:
            await writing(user)
            for number in range(6):
                typed.append(word := f"<{launch}.{number}>")
                user.burst(*word) if rng.random() < 0.6 else user.paste(word)
                if (roll := rng.random()) < 0.25:
                    await user.caught_up()
                    user.app.send(do.Open(str(rng.choice(models).path)))
                elif roll < 0.35:
                    user.burst("ctrl+s", *f"{launch}{number}.txt", "enter")
                else:
                    user.burst(*rng.choice(between))
            user.burst("ctrl+c")
            await user.until(lambda user=user: user.app.return_code is not None)
    on_disk = " ".join(text for each in models for text in kept(each))
    assert [word for word in typed if word not in on_disk] == []


@pytest.mark.parametrize("name", ["story.csv", "story.html"])
async def test_a_piece_is_not_saved_as_something_else(model, name):
    async with running(model.path) as user:
        await writing(user)
        user.burst(*"mine", "ctrl+s", *name, "enter")
        await user.see(r"End its name in \.txt or")
    assert not Path(name).exists()


async def test_new_items_to_order_star_and_save(list_model, names, colours):
    async with running(list_model.path) as user:
        await user.see("% in the list")
        await user.press("2", see="100 new items · temperature 0.80")
        user.burst("f", *"10", "tab", "tab", "K", "tab", "a", *["tab"] * 3, "1", "enter")
        await user.see("10 new items starting K ending a")
        found = user.view.items.found
        assert len(set(found) - set(names.read_text().split())) == 10 and {item[0] for item in found} == {"K"}
        await user.see(f"{found[0]} +≈[A-Z]")
        await user.press("s", *"all.csv", "enter", see="Saved all.csv")
        await user.press("down", "enter", see=f"★ {found[1]} ")
        await user.pilot.click("Items", offset=(3, 4))
        await user.see("2 starred")
        await user.press("1", "2", "s", *"best.txt", "enter", see="Saved best.txt")
        await user.press("+", see="items .* temperature 0.85")
        await user.press("l", see="new items? like K")
    assert Path("all.csv").read_text().split() == list(found)
    assert Path("best.txt").read_text().split() == [found[1], found[4]]


async def test_no_item_is_cut_however_long_one_is(list_model):
    async with running(list_model.path, size=(120, 36)) as user:
        await user.see("% in the list")
        await user.press("2", see="100 new items")
        items = user.view.items
        items.found = ("K" * 60, *items.found[1:])
        items.repaint()
        await user.see("KKKKK", *items.found[1:])
        assert sum(map(len, re.findall("KK+", " ".join(user.lines)))) >= 59


async def test_a_texts_lines_are_ordered_starred_and_saved_as_names_are(model):
    async with running(model.path) as user:
        await writing(user)
        await user.press("shift+tab", see="New ones")
        user.burst("f", "3", "tab", "tab", *"Nobody", *["tab"] * 4, *"line", "enter")
        await user.see("3 new lines starting Nobody")
        await user.press("enter", see="1 starred")
        await user.press("s", *"l.txt", "enter", see="Saved l.txt")
        assert Path("l.txt").read_text() == user.view.items.found[0] + "\n"
