from pathlib import Path

from charrnn.engine.protocol import commands as do
from charrnn.engine.protocol import events
from charrnn.engine.values.options import Options, Variation
from tests.conftest import SMALL
from tests.engine.session.driver import Driver


def writing(model, *commands):
    app = Driver(model.path)
    app.do(do.OpenPiece(), *commands)
    return app


def test_typed_words_are_kept_exactly_and_told_from_the_models(model):
    app = writing(model, *map(do.Type, "Zoë 😀 sawx"), do.Erase(-1), do.Type(" "), do.Suggest())
    offered = app.last(events.PieceChanged).suggestions
    assert len(set(offered)) == len(offered) > 2 and all(line.endswith(("\n", " ")) for line in offered)
    app.do(do.MoveInPiece(lines=1), do.Accept(), do.Accept())
    piece = app.last(events.PieceChanged).piece
    assert (piece.text, piece.authors) == (
        f"Zoë 😀 saw {offered[1]}\n",
        "u" * 10 + "m" * len(offered[1]) + "u",
    )


def test_undo_restores_the_text_and_the_networks_state(model):
    app = writing(model, do.Type("The old cat "))
    cowriter = app.session.generator._cowriter
    stepper = app.session.workspace.stepper()
    before = stepper.scores(cowriter.state(stepper))
    app.do(do.Suggest(), do.Accept(), *map(do.Type, "word"))
    longer = cowriter.piece
    assert (stepper.scores(cowriter.state(stepper)) != before).any()
    app.do(do.Undo(), do.Undo())
    assert cowriter.piece.text == "The old cat " and (stepper.scores(cowriter.state(stepper)) == before).all()
    app.do(do.Undo(redo=True), do.Undo(redo=True))
    assert cowriter.piece == longer


def test_the_stream_waits_and_a_piece_is_saved_reopened_and_continued(model):
    app = writing(model, do.Type("One\ntwo"), do.Export(Path("piece.txt")))
    assert not app.session.generator.streaming and Path("piece.txt").read_text() == "One\ntwo\n"
    app.session.close()
    assert writing(model, do.Type(", three")).last(events.PieceChanged).piece.text == "One\ntwo, three"


def test_a_piece_can_start_from_the_stream_at_the_cursor(model):
    app = Driver(model.path)
    app.do(do.Restart("The "))
    app.flow(200)
    app.do(do.MoveCursor(to=9), do.Export(Path("stream.txt")), do.OpenPiece())
    piece = app.last(events.PieceChanged).piece
    assert (piece.text, piece.authors) == (app.text[:9], "uuuummmmm")
    assert Path("stream.txt").read_text() == app.text[: app.text.rindex("\n") + 1]


def test_a_comparison_waits_for_the_writer_before_its_next_run(model, prose):
    app = Driver(model.path)
    request = do.Open(str(prose), Options(steps=3, **SMALL))
    app.do(do.Compare(request, Variation.parse("cell=lstm,gru")), do.OpenPiece(), do.Type("Hello"))
    app.until(lambda: not app.session.workspace.running)
    app.do(do.Type(" world"))
    assert app.last(events.PieceChanged).piece.text == "Hello world"
    app.do(do.ClosePiece())
    assert app.session.workspace.record.shape.cell == "gru"
