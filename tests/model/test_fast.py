import subprocess
import sys

import pytest

import rubricate


def test_a_fast_model_agrees_and_assesses_with_no_network(run, example, new_essays, tmp_path):
    assert run("train", example / "scored.csv", "--rubric", example / "rubric.yaml", "-o", "m", "--fast").exit_code == 0
    model = rubricate.load("m")
    assert model.agreement["buildings"].qwk > 0.7
    assert [model.assess([essay])[0] for essay in new_essays] == model.assess(new_essays)
    probe = "import sys, rubricate; rubricate.load('m').assess(['Roofs get hot.']); print('onnxruntime' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "False\n"


def test_it_needs_the_default_encoder(heat_rubric):
    with pytest.raises(rubricate.InputError, match="needs the default encoder"):
        rubricate.train([], heat_rubric, encoder="none", fast=True)
