"""Why this character, and how far back each cell remembers."""

import time
from statistics import mean, median

import numpy as np

from charrnn.corpora import builtin
from charrnn.engine import load
from charrnn.engine.analysis.pairs import bracket_pairs
from charrnn.engine.analysis.why import explain_at
from charrnn.engine.common.slices import finish
from charrnn.engine.hardware.blas import one_blas_thread
from charrnn.engine.network.stepper import Stepper
from charrnn.engine.network.transcript import Transcript
from charrnn.engine.storage import model_file
from charrnn.engine.text.choose_split import stored_split
from tests.bench.common import SHAKESPEARE, measure, ours, row


def plain(seconds, seed):
    return ours("train", "brackets", "--ngrams", 0, "--time", seconds, "--seed", seed)["model"]


def closing(model):
    return {each["distance"]: each["value"] for each in ours("memory", model)["models"][0]["closing"]}


def top_three(path, count=300):
    """For held-out closing brackets, whether the opening one is among the three most influential characters.

    First for them all, then for the innermost. Around other brackets, swapping one of those matters as much.
    """
    model = load(path)
    text = stored_split(model.record).heldout_text(20_000)
    hits, innermost = [], []
    for opened, closed in bracket_pairs(text)[:count]:
        start = max(0, min(opened, closed - 200))
        influence = np.array(model.why(text[start : closed + 1]).influence)
        hits.append(influence[opened - start] > 0 and (influence > influence[opened - start]).sum() < 3)
        if not set(text[opened + 1 : closed]) & set('([{"'):
            innermost.append(hits[-1])
    return np.mean(hits), np.mean(innermost)


def why_brackets(seeds):
    shares = np.mean([top_three(plain(20, seed)) for seed in seeds], axis=0)
    for which, share in zip(("all pairs", "innermost pairs"), shares, strict=True):
        row(f"why: opening bracket in the top three, 20 s: {which}", f"{share:.0%}", "90%", share >= 0.9)


def cell_memory(seeds):
    found = {}
    for seed in seeds:
        compared = ours("compare", "brackets", "--vary", "cell=lstm,gru,rnn", "--time", 20, "--seed", seed)
        for run in compared["runs"]:
            found.setdefault(run["value"], []).append(closing(run["model"]))
    for cell, runs in found.items():
        shares = ", ".join(f"{mean(run[n] for run in runs):.0%}" for n in (8, 16, 32, 64, 128))
        row(f"memory: {cell} closes from up to 8, 16, 32, 64, 128 back, 20 s", shares)


def lstm_memory(seeds):
    share = mean(closing(plain(60, seed))[32] for seed in seeds)
    row("memory: plain LSTM closes from 17 to 32 back, 60 s", f"{share:.0%}", "85%", share >= 0.85)


def inside_times(seeds):
    """`why` as the app's worker runs it, and `memory` as a whole command."""
    brackets = plain(5, 0), builtin.brackets()[:3000], 0.2, ()
    english = "english-ready", SHAKESPEARE.read_text(encoding="utf-8")[:3000], 0.5, ("--text", SHAKESPEARE)
    for name, text, limit, flags in (brackets, english):
        model, times = load(name), []
        transcript = Transcript(Stepper(model.record, model_file.read(model.path)[1], model.alphabet))
        with one_blas_thread():
            finish(transcript.extend(text))
            for position in range(2100, 3000, 100):
                began = time.perf_counter()
                finish(explain_at(transcript, position))
                times.append(time.perf_counter() - began)
        row(f"why: {model.record.shape}", f"{median(times):.2f} s", f"{limit} s", median(times) < limit)
        seconds, _ = measure("memory", name, *flags)
        row(f"memory: {model.record.shape}", f"{seconds:.1f} s", "5 s", seconds < 5)
