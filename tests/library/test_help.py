"""Every public call and class explains itself, to people and to static checkers."""

import doctest
import inspect
import re
import subprocess
import sys
from importlib.metadata import version

import pytest
import sklearn

import forsetiml
from forsetiml.mitigation.registry import METHODS
from forsetiml.models.registry import LEARNERS
from tests.downloads import local_openml
from tools.reference.markdown import sections
from tools.stubs import stubs


def exported(package):
    return {name: one for name in package.__all__ if callable(one := getattr(package, name))}


LIBRARY = exported(forsetiml)
ESTIMATORS = exported(forsetiml.models) | exported(forsetiml.mitigation)
PUBLIC = LIBRARY | ESTIMATORS
PACKAGES = {package.__name__: package for package in (forsetiml, forsetiml.mitigation)}
# Their examples are generated, so one of each stage and problem type stands for the rest.
TRIED = ["XGBoost", "LinearRegression", "Reweighing", "PrejudiceRemover", "GroupThresholds"]
TRIED += ["QuantileMatching"]


def test_every_learner_and_method_is_exported():
    assert set(ESTIMATORS.values()) == {*LEARNERS.values(), *METHODS.values()}
    assert forsetiml.__version__ == version("forsetiml")


@pytest.mark.parametrize("name", PUBLIC)
def test_help_shows_a_signature_parameters_a_result_and_an_example(name):
    public = PUBLIC[name]
    signature, shown = inspect.signature(public), sections(public)
    assert max(map(len, str(signature).splitlines())) <= 100
    assert not re.search(r"Annotated|FieldInfo|typing\.|forsetiml\.|\*\*", str(signature))
    assert shown["Attributes" if inspect.isclass(public) else "Returns"]
    assert ">>> " in shown["Examples"]
    if name in ESTIMATORS or not inspect.isclass(public):
        explained = re.findall(r"^\*?(\w[\w, ]*) : .*\n    \S", shown["Parameters"], re.MULTILINE)
        assert set(", ".join(explained).split(", ")) == set(signature.parameters)


@pytest.mark.parametrize("name", [*PACKAGES, *LIBRARY, *TRIED])
def test_the_example_runs(name, tmp_path, monkeypatch, home):
    monkeypatch.chdir(tmp_path)
    doc = inspect.getdoc((PACKAGES | PUBLIC)[name])
    example = doctest.DocTestParser().get_doctest(doc, {}, name, None, 0)
    with local_openml(monkeypatch), sklearn.config_context():
        outcome = doctest.DocTestRunner(verbose=False).run(example)
    assert outcome.attempted
    assert not outcome.failed


def test_the_stubs_are_current():
    stale = [path for path, text in stubs().items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "Run `python -m tools.stubs`."


def test_the_import_and_the_version_load_no_numerical_library():
    code = "import forsetiml, sys; forsetiml.__version__, forsetiml.models; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"numpy", "pandas", "pyarrow", "sklearn"} & set(done.stdout.split())
