import numpy as np
import pytest

import rubricate
from rubricate.encoders import hub, multilingual
from rubricate.encoders.defaults import default_encoder
from rubricate.encoders.encoder import DEFAULT_NAME, EncoderId, open_encoder, reopen_encoder
from rubricate.encoders.recipe import read_recipe
from rubricate.languages.detection import detect_language
from rubricate.runtime import silent

# Model-written: a criterion, a sentence that meets it in other words, and one that does not.
SAMPLES = {
    "zh": ("海水温度升高会伤害珊瑚。", "大洋变热，礁石上的生物就难以存活。", "游客常常把垃圾留在街上。"),
    "ar": ("ارتفاع حرارة الماء يضر المرجان.", "حين يسخن البحر تموت الشعاب.", "يترك السياح القمامة في الشارع."),
    "ru": ("Тёплая вода вредит кораллам.", "Когда океан нагревается, рифы гибнут.", "Туристы бросают мусор на улице."),
}


def rubric_of(description, **keys):
    return rubricate.Rubric.from_dict({"topics": [{"id": "heat", "description": description}], **keys})


@pytest.mark.parametrize(
    ("language", "text"),
    [
        *((language, texts[0]) for language, texts in SAMPLES.items()),
        ("ja", "海水温の上昇がサンゴを弱らせる。"),
        ("he", "מים חמים פוגעים באלמוגים."),
        ("uk", "Пояснює, що тепла вода шкодить коралам і чому це важливо."),
        ("zh", "解释 ATP 和 DNA 在细胞中的作用"),
        ("fr", "Explique pourquoi l'eau chaude fait blanchir le corail."),
        ("de", "Warmes Wasser schadet den Korallen."),
        ("pl", "Wyjaśnia, dlaczego ciepła woda szkodzi koralowcom."),
        ("es", "Habitación. Limpieza. Ubicación. Precio."),
        ("en", "Thesis. Evidence. Organization. Conventions."),
        ("en", "Chloroplast, thylakoid, stroma, ATP synthase"),
        ("en", "Uses ser and estar correctly."),
        ("en", "Analyzes Cien años de soledad and its use of time."),
        ("en", "α β γ decay"),
        (None, "1. 2. 3."),
    ],
)
def test_a_language_is_told_where_it_is_plain(language, text):
    assert detect_language(text) == language


def test_english_downloads_nothing_more(heat_rubric, scored_essays, monkeypatch):
    monkeypatch.delattr(multilingual, "fetch")
    texts = [*(essay.text for essay in scored_essays), *SAMPLES["ru"]]
    assert default_encoder(heat_rubric, texts).id.name == DEFAULT_NAME


def test_any_other_language_gets_the_multilingual_encoder(heat_rubric, monkeypatch):
    assert default_encoder(rubric_of("Hotel", language="es-MX")).id.name == multilingual.NAME
    assert default_encoder(rubric_of(SAMPLES["zh"][0], language="en")).id.name == multilingual.NAME
    assert default_encoder(heat_rubric, SAMPLES["ar"]).id.name == multilingual.NAME
    assert rubricate.train([], rubric_of("Hotel", language="es"), encoder=DEFAULT_NAME).encoder.id.name == DEFAULT_NAME
    monkeypatch.setenv("RUBRICATE_ENCODER", "none")
    assert default_encoder(rubric_of("Hotel", language="es")).id.name == "none"


@pytest.mark.parametrize("language", SAMPLES)
def test_other_scripts_are_scored_by_meaning(language, tmp_path):
    description, *texts = SAMPLES[language]
    rubricate.train([], rubric_of(description, language=language)).save(tmp_path / "model")
    meets, misses = (own.topics["heat"] for own in rubricate.load(tmp_path / "model").assess(texts))
    assert meets.expected > misses.expected + 0.3
    assert misses.score == 0


def test_a_vector_owes_nothing_to_its_batch_or_the_cache(monkeypatch):
    encoder, texts = open_encoder(multilingual.NAME), [*SAMPLES["zh"], "", "and so on " * 60]
    together = encoder.encode(texts)
    monkeypatch.setenv("RUBRICATE_CACHE", "off")
    assert np.array_equal(np.concatenate([encoder.encode([own]) for own in texts]), together)


def test_a_copy_of_the_files_that_the_error_names_is_the_same_encoder(tmp_path):
    (tmp_path / "1_Pooling").mkdir()
    for name in multilingual.FILES:
        (tmp_path / name).symlink_to(multilingual.fetch(silent) / name)
    assert read_recipe(tmp_path).digest() == multilingual.DIGEST


def test_a_model_that_pytorch_ran_keeps_its_vectors():
    """The digest and the numbers are the first release's."""
    folder = hub.download("intfloat/e5-small-v2", "ffb93f3bd4047442299a41ebb6fa998a38507c52")
    wanted = EncoderId(
        "intfloat/e5-small-v2", folder.name, "fd152d12477fd6724272a8413f71aa23a9be14a49da74350e9a6eb6a13a5d52a"
    )
    [vector] = reopen_encoder(wanted).encode(["Warm water bleaches coral."])
    assert np.allclose(vector[:3], [-0.0559823, 0.0262384, 0.0498588], atol=1e-6)


def test_with_no_network_the_error_gives_ways_out(monkeypatch):
    def offline(*given):
        raise ConnectionError

    monkeypatch.setattr(hub, "fetch_pinned", offline)
    with pytest.raises(rubricate.InputError, match=r"480 MB.*--encoder FOLDER.*--encoder none"):
        rubricate.train([], rubric_of("Hotel", language="es"))
