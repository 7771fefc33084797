"""Made-up samples for real finalists, so that the ranking is known."""

from noisebench.provenance import provenance
from noisebench.records import Build, Clock, Measurement, Timings
from noisebench.search.answer import UNSTEADY_WARNING, Answer
from noisebench.search.exhibits import question_exhibits
from noisebench.search.goal import Goal
from noisebench.search.jobs import Comparison, Shortlists
from noisebench.search.prune import prune
from noisebench.stats import median_interval

BUILD = Build(scheme="", impl="fast", isa="avx2", source_digest="", compiler="", flags=[], image=None, sha256="")


def answer(*samples):
    goal = Goal(scheme="firekite", security=64, fixed={"n": 1024, "matrix": "random"})
    shortlist, measurements = prune(goal, len(samples)), []
    for finalist, times in zip(shortlist.finalists, samples, strict=True):
        case, time = shortlist.goal.case(finalist.estimate.parameters), median_interval(times)
        fields = {"status": "ok", "build": BUILD, "work": 1, "samples": times, "time": time, "time_ns": time}
        measurements.append(Measurement(key=case.key, **case.model_dump(exclude={"isa"}), **fields))
    clock = Clock(name="made up", unit="ns")
    return Answer(
        shortlist, Timings(experiment="", provenance=provenance(None), clock=clock, measurements=measurements)
    )


def test_measurement_ranks_and_a_near_thing_is_a_tie():
    found = answer([200] * 9, [99, 101, 102] * 3, [100] * 9)
    assert [(row["speed"], row["tied"]) for row in found.rows()] == [(100, False), (101, True), (200, False)]
    assert found.rows()[0]["parameters"] == found.shortlist.finalists[2].estimate.parameters
    assert UNSTEADY_WARNING not in found.warnings

    comparison = Comparison(shortlist=found.shortlist, published_name="theirs", published=found.shortlist.finalists[0])
    made = {"name": "q", "question": "?", "source_digest": "", "provenance": found.timings.provenance}
    note, table, _ = question_exhibits(Shortlists(**made, comparisons=[comparison]), found.timings)
    assert "takes 100 ns/op, 0.500 [0.500, 0.500] times as long as the published set (theirs" in note.text
    assert [row[5] for row in table.rows] == [0.5, 0.505, 1, 1]
    assert "not measurably slower" not in note.text

    comparison.published = found.shortlist.finalists[2]
    note, *_ = question_exhibits(Shortlists(**made, comparisons=[comparison]), found.timings)
    assert "The published set has the level too, and is not measurably slower." in note.text


def test_unsteady_times_are_flagged():
    assert UNSTEADY_WARNING in answer([100, 150, 300] * 3).warnings
