"""The whole file: inputs, score and decision rule, checked against the run's test decisions."""

from dataclasses import replace

import numpy as np
import onnxruntime

from forsetiml.analyses.experiment.restoring import RestoredRun
from forsetiml.analyses.export.inputs import OUTPUTS, Inputs, input_name
from forsetiml.analyses.export.learners import score
from forsetiml.errors import ForsetiError
from forsetiml.mitigation.postprocessing.thresholds import ThresholdRule
from forsetiml.schema import Floats
from forsetiml.tables.cells import missing
from forsetiml.tables.new_rows.given import GivenTable
from forsetiml.tables.rows import take_rows

NO_DECISION = -1
_CHECKED_AT_ONCE = 5000


def checked_file(run: RestoredRun, metadata: dict[str, str], **about: str) -> bytes:
    decider = run.pipeline.decider
    learner = decider.plain_learner()
    assert learner
    inputs = Inputs(run.pipeline, learner.schema_)
    graph, undecided = inputs.graph, inputs.unreadable()
    scores = score(graph, inputs.values(), learner)
    if isinstance(decider, ThresholdRule):
        names, groups = inputs.groups()
        cutoffs = graph.op("Gather", _cutoffs(decider, names), groups)
        undecided.append(graph.op("IsNaN", cutoffs))
    none = graph.fold("Or", undecided or [graph.op("IsNaN", scores)])
    scores = graph.op("Where", none, np.nan, scores)
    if decider.problem == "regression":
        for name in OUTPUTS:
            graph.output(name, scores, float, "The prediction, or NaN where there is none.")
    else:
        passes = graph.op("GreaterOrEqual", scores, decider.cutoff_ or cutoffs)
        decisions = graph.op("Where", none, NO_DECISION, graph.cast(passes, np.int64))
        graph.output("decision", decisions, np.int64, "1 is favorable, 0 is not, -1 is none.")
        graph.output("score", scores, float, "The probability of the favorable outcome.")
    data: bytes = graph.model(metadata, **about).SerializeToString()
    _check(data, inputs, run)
    return data


def _cutoffs(rule: ThresholdRule, names: list[str]) -> Floats:
    """A group without a threshold keeps the model's cutoff. One that is refused has NaN."""
    own = {rule.groups_[group]: threshold for group, threshold in rule.thresholds_.items()}
    return np.array(
        [np.nan if rule.refuses_group(n) else own.get(n, rule.inner_.cutoff_) for n in names], float
    )


def _check(data: bytes, inputs: Inputs, run: RestoredRun) -> None:
    """On every test row, with its categories as the training file spells them."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(data, options, providers=["CPUExecutionProvider"])
    whole, expected, test = run.split.table, run.predictions, run.split.test
    given = GivenTable(take_rows(whole, test.positions, inputs.columns))
    numbers = inputs.reader.columns(given, [n for n in inputs.columns if not inputs.is_text(n)])
    columns = {}
    for name in inputs.columns:
        if name in numbers:
            columns[input_name(name)] = np.asarray(numbers[name])[:, None]
        else:
            cells = given.texts(name)
            spelled = np.array([text or "" for text in cells.texts], dtype=object)
            columns[input_name(name)] = spelled[cells.places, None]
    parts = [
        session.run(OUTPUTS, {n: c[start : start + _CHECKED_AT_ONCE] for n, c in columns.items()})
        for start in range(0, given.count, _CHECKED_AT_ONCE)
    ]
    decisions, scores = map(np.concatenate, zip(*parts, strict=True))
    # The run counted a test row without any value, which neither `predict` nor the file decides.
    empty = np.isnan(scores) & np.all([missing(c) for _, c in test.features.items()], axis=0)
    found = replace(
        expected,
        decisions=np.where(empty, expected.decisions, decisions),
        scores=np.where(empty, expected.scores, scores),
    )
    if not found.matches(expected):
        raise ForsetiError(
            f"In onnxruntime {onnxruntime.__version__}, the exported file does not give the run's "
            "decisions and scores on all of its test rows, so it is not handed over."
        )
