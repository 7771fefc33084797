"""`evaluate` and the Python interface, on a user's own scheme and on ours."""

import csv
import json
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from random import Random

import pandas as pd
import pytest
from harness import CHECKOUT, noisebench
from pypdf import PdfReader

from noisebench import api, impls, security
from noisebench.chapter import Chapter
from noisebench.claims import read_claims
from noisebench.cli import evaluate as command
from noisebench.evaluate.gather import mark_front
from noisebench.evaluate.records import Evaluation, Result
from noisebench.evaluate.sets import read_sets
from noisebench.evidence import Evidence
from noisebench.exhibits import Table
from noisebench.records import Speed
from noisebench.report.latex import as_latex

NAME = "=é a_b 50% <i>/$(touch x) \\input{y} #1 & λ 漢"
SETS = f"name,scheme,step\n{NAME},toy,41\nbad,toy,0.5\ntypo,tyo,1\neven,toy,2\nopen,toy,7\n"


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    root = tmp_path_factory.mktemp("toy") / "my é schemes"
    shutil.copytree(CHECKOUT / "tests/spine/toy", root)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NOISEBENCH_PATH", str(root))
        patch.setattr(impls, "__path__", list(impls.__path__))
        yield root
    for name in [name for name in sys.modules if name.startswith("noisebench.impls.toy")]:
        del sys.modules[name]  # other tests have a toy of their own


@pytest.fixture(scope="module")
def out(toy):
    (toy / "sets.csv").write_text(SETS)
    folder = toy.parent / "out, with 'spaces' & $(braces)"
    api.evaluate(toy / "sets.csv", out=folder, containers="off", published=True)
    return folder


def records(folder):
    return {path: path.stat().st_mtime_ns for kind in ("estimates", "timings") for path in (folder / kind).iterdir()}


def test_a_bad_row_does_not_stop_the_rest(out):
    frame = api.results(out).set_index("name")
    assert list(frame.index) == [NAME, "bad", "typo", "even", "open", "main", "long", "unclaimed"]
    assert list(frame.status[:5]) == ["ok", "invalid", "invalid", "ok", "incomplete"]
    assert frame.security[NAME] == 44 and 0 < frame.low[NAME] <= frame.speed[NAME] <= frame.high[NAME]
    assert "step: '0.5' is not a whole number" in frame.reason["bad"] and frame.place["bad"].endswith("row 3")
    assert "timed as ref" in frame.reason["even"]
    assert frame.published["open"] == "open" and not frame.pareto["open"] and frame.pareto["long"]
    assert {len(samples) for samples in api.timings(out).samples} == {101}


def test_names_stay_text(out):
    page = (out / "report.html").read_text()
    assert "&lt;i&gt;/$(touch x)" in page and "<i>" not in page and page.count("<img") == 1
    assert "<i>/$(touch x)" in PdfReader(out / "report.pdf").pages[0].extract_text()
    assert next(csv.DictReader((out / "evaluation.csv").open()))["name"] == f"'{NAME}"
    (plotted,) = out.glob("figures/*.csv")
    points = {point["label"]: point for point in csv.DictReader(plotted.open())}
    assert (points["long"]["published"], points["long"]["front"], points["even"]["published"]) == (
        "True",
        "True",
        "False",
    )


def test_the_latex_compiles_in_llncs_and_fits_the_page(out, tmp_path):
    if not shutil.which("pdflatex") or subprocess.run(["kpsewhich", "llncs.cls"], capture_output=True).returncode:
        pytest.skip("needs pdflatex with the llncs class")
    shutil.copytree(out, folder := tmp_path / "paper")
    rows = [["x" * 60, "a few words " * 9, 1.5]] * 30
    (folder / "wide.tex").write_text(as_latex(Table(name="w", label="W", caption="", columns=list("abc"), rows=rows)))
    source = (folder / "paper.tex").read_text()

    def compiled(text):
        (folder / "paper.tex").write_text(source.replace(r"\end{document}", text + r"\end{document}"))
        latex = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "paper.tex"]
        return subprocess.run(latex, cwd=folder, capture_output=True, errors="replace", timeout=120)

    done = compiled(r"Quoted \noisebench{even}{security} bits.\input{wide}")
    assert done.returncode == 0 and "Overfull" not in done.stdout and "too large" not in done.stdout, done.stdout
    text = " ".join(page.extract_text() for page in PdfReader(folder / "paper.pdf").pages)
    assert "Quoted 5.0 bits" in text and "(touch x)" in text
    assert "has no figure security" in compiled(r"\noisebench{bad}{security}").stdout


def test_report_draws_the_folder_again_from_one_file(out, tmp_path, capsys):
    shutil.copy(out / "evaluation.json", tmp_path)
    with pytest.raises(api.InputError, match="2 of the sets"):
        command.report(tmp_path, as_json=True)
    assert (tmp_path / "report.html").read_bytes() == (out / "report.html").read_bytes()
    assert [one["security"] for one in json.loads(capsys.readouterr().out)] == [44, None, None, 5, 10]


def test_only_what_is_new_or_stale_runs_and_a_wrong_build_fails_alone(out, toy, tmp_path, monkeypatch):
    monkeypatch.setattr("noisebench.evaluate.report.draw", lambda *_: None)
    shutil.copytree(out, folder := tmp_path / "copy")

    def rerun(rows):
        before = records(folder)
        (tmp_path / "sets.csv").write_text(rows)
        frame = api.evaluate(tmp_path / "sets.csv", out=folder, containers="off", published=True)
        made = [path.parent.name for path, time in records(folder).items() if before.get(path) != time]
        return frame.set_index("name"), made

    assert rerun(SETS.replace("even", "renamed"))[1] == []
    assert rerun(SETS.replace("\nbad", "\nnew,toy,4\nbad"))[1] == ["estimates", "timings"]

    damaged = folder / api.results(folder).records[0].split()[0]
    damaged.write_text("{")
    assert "damaged" in rerun(SETS)[0].reason[NAME]
    assert rerun(SETS)[1] == ["estimates"]

    source = toy / "impls/toy/fast.c"
    sound = source.read_text()
    try:
        source.write_text(f"{sound}\n#if NB_PARAM_STEP == 41\n#error planted\n#endif\n")
        frame = api.evaluate("toy", step=[41, 2], out=folder, containers="off")
    finally:
        source.write_text(sound)
    assert list(frame.status) == ["failed", "ok"] and "does not build" in frame.reason[0]
    assert list(frame.speed.isna()) == [True, False] and list(frame.security) == [44, 5]


def test_an_implementation_that_differs_from_its_model_gets_no_speed(toy, monkeypatch):
    monkeypatch.setattr("noisebench.verify.expectations", lambda scheme, p, seed: wrong(scheme, p))

    def wrong(scheme, p):
        definition = api.catalog.manifest(scheme).scheme
        other = p.model_copy(update={"step": 5}) if p.values().get("step") == 6 else p
        return [(script, definition.execute_model(other, script)) for script in definition.checks(p, Random(0))]

    frame = api.evaluate("toy", step=[6, 8], containers="off", hardware=True, device="opencl")
    assert list(frame.status) == ["failed", "ok"] and "differs from the model" in frame.reason[0]
    assert list(frame.speed.isna()) == [True, False] and frame.attrs == {"hardware": [], "gpu": []}


def test_the_command_runs_as_snakemake_jobs(toy, tmp_path):
    words = ["evaluate", "toy", "step=2,4", "--no-published", "--containers", "off", "--out", tmp_path, "--json"]
    done = noisebench(*words, "--profile", "local")
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert [(one["scheme"], one["parameters"], one["security"], one["status"]) for one in found] == [
        ("toy", {"step": 2}, 5, "ok"),
        ("toy", {"step": 4}, 7, "ok"),
    ]
    assert all(one["speed"] > 0 for one in found)
    timing_job = (tmp_path / "logs/snakemake.log").read_text().partition("rule measure:")[2].partition("\n\n")[0]
    assert "slurm_extra=--exclusive" in timing_job


def test_the_front_is_what_nothing_beats():
    rng = Random(1)
    speed = Speed.model_construct(cpu="one")
    sets = [
        Result(name="", scheme=rng.choice("ab"), parameters={}, cost_model="matzov", timings=[speed]).model_copy(
            update={"security": level, "speed": level + rng.randrange(4), "status": rng.choice(["ok", "incomplete"])}
        )
        for level in rng.choices(range(12), k=150)
    ]
    mark_front(sets)
    for one in sets:
        rivals = [(r.security, r.speed) for r in sets if (r.scheme, r.status) == (one.scheme, "ok")]
        beaten = any(s >= one.security and t <= one.speed and (s, t) != (one.security, one.speed) for s, t in rivals)
        assert one.pareto == (one.status == "ok" and not beaten)


def test_small_lwr_instances_are_marked_and_every_drop_is_flagged(tmp_path, monkeypatch):
    monkeypatch.setattr("noisebench.evaluate.report.draw", lambda *_: None)
    rows = [{"n": [10, 20, 30], "q": 2**10}, {"n": range(32, 129, 8), "q": "2^16"}]
    api.evaluate([{"scheme": "lwr", "p": 64} | row for row in rows], out=tmp_path)
    sets = Evaluation.load(tmp_path / "evaluation.json").sets
    assert len(sets) == 16 and {one.status for one in sets} == {"ok", "incomplete"}
    assert all("search-limit: primal_usvp" in one.reason for one in sets[:2])
    for before, one in pairwise(sets[3:]):
        cheaper = {name for name, cost in one.attacks.items() if cost < before.attacks.get(name, 0) - 1e-6}
        assert cheaper <= {drop.attack for drop in one.drops}

    # With k fixed, Firekite's noise thins out as n grows. With k in proportion, the sets are not compared.
    frame = api.evaluate(
        pd.DataFrame({"n": [8192, 4096, 16384], "k": [58, 58, 232]}), scheme="firekite", estimates_only=True
    )
    fall = frame.security[1] - frame.security[0]
    assert "from n=4096 to 8192" in frame.drops[0] and f"{frame.cheapest[0]} by" in frame.drops[0] and fall > 1
    assert list(frame.drops[1:]) == ["", ""] and frame.speed.isna().all()


def test_estimates_follow_the_cost_model():
    attacks = api.estimate("ml-kem", k=2, cost_model="core-svp")
    expected = security.estimate("ml-kem", {"k": 2}, security.CostModel.CORE_SVP).security
    assert attacks[attacks.counts].log2_cost.min() == attacks.security[0] == expected < 125
    assert api.evaluate("ml-kem", k=2, cost_model="core-svp", estimates_only=True).security[0] == expected
    assert api.evaluate("lwr", n=64, q=[2**64 + 2, 2**20], p=2).q.tolist() == [2**64 + 2, 2**20]
    with pytest.raises(api.InputError, match="Did you mean matzov"):
        api.estimate("ml-kem", cost_model="matsov")


def test_bench_gives_a_row_for_each_implementation(toy):
    frame = api.bench("toy", step=2, containers="off")
    assert frame[["impl", "built_from", "step"]].to_numpy().tolist() == [["ref", "ref", 2], ["fast", "ref", 2]]
    assert (frame["median"] > 0).all()


def test_a_set_that_would_take_hours_is_estimated_and_not_timed():
    (one,) = api.evaluate("firekite", m=4096, n=2**18, k=1, containers="off").itertuples()
    assert one.status == "skipped" and "limit of 2^36" in one.reason and one.security > 0


def test_the_folder_of_reproduce_is_not_overwritten(tmp_path):
    Path(tmp_path / "chapters").mkdir()
    with pytest.raises(api.InputError, match="choose another --out"):
        api.evaluate("firekite", out=tmp_path)


def test_the_examples_in_the_manual_work(tmp_path, capsys):
    def example(page, language):
        return (CHECKOUT / "docs" / page).read_text().partition(f"```{language}\n")[2].partition("```")[0]

    exec(example("api.md", "python"), {})
    assert "primal_usvp" in capsys.readouterr().out
    sets = {}
    for kind in ("csv", "yaml"):
        (path := tmp_path / f"sets.{kind}").write_text(example("evaluate.md", kind))
        sets[kind] = [(one.name, one.parameters) for one in read_sets(path, {}) if not one.fault]
    assert len(sets["csv"]) == 6 and sets["csv"][:5] == sets["yaml"]


def test_claims_of_a_folder(tmp_path):
    paper = api.catalog.paper("firekite")
    claims = read_claims(paper.claims_file)
    verdicts = [paper.study.rules.verdict(claims["firekite.t1.n1024.b"], Evidence({}, {}, claims))]
    texts = dict.fromkeys(["title", "short_title", "authors", "commit"], "")
    lists = {name: [] for name in ("exhibits", "sittings", "failed_checks", "standings", "security")}
    chapter = Chapter(paper="firekite", effort="quick", verdicts=verdicts, lattice_estimator=False, **texts, **lists)
    chapter.save(tmp_path / "chapters/firekite.json")
    claim = api.claims(tmp_path).set_index("id").loc["firekite.t1.n1024.b"]
    assert (claim.published, claim.ours, claim.verdict) == ("1061", "1061", "reproduced")


def test_search_gives_a_frame():
    frame = api.search("ml-kem", 150, eta1=2, eta2=2, du=10, dv=4, containers="off")
    assert frame.k.min() == 3 and (frame.security >= 150).all() and frame.speed.is_monotonic_increasing


@pytest.mark.exhaustive
def test_fpga_and_gpu_figures_join_the_sets_that_have_them():
    frame = api.evaluate("ml-kem", k=2, hardware=True, containers="off")
    assert any(row["operation"] == "ntt" and row["cycles"] > 0 for row in frame.attrs["hardware"])
    frame = api.evaluate("ringlpn-commit", n=768, beta=16, device="opencl", containers="off")
    assert [row["operation"] for row in frame.attrs["gpu"] if row["median"] > 0] == ["commit", "verify"]
