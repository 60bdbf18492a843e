import numpy as np
import pytest

import rubricate
from rubricate.encoders import hub, multilingual
from rubricate.encoders.defaults import default_encoder
from rubricate.encoders.encoder import DEFAULT_NAME, EncoderId, open_encoder, reopen_encoder
from rubricate.encoders.recipe import read_recipe
from rubricate.errors import ignore
from rubricate.languages.detection import detect_language
from rubricate.model.training import read_corpus
from rubricate.runtime import silent
from rubricate.text.document import segment
from rubricate.text.words import count_words, length_in_words, split_words
from rubricate.workspace.assignments.rubrics import rubric_to_text

# Model-written: a criterion, a sentence that meets it in other words, and one that does not.
SAMPLES = {
    "zh": ("海水温度升高会伤害珊瑚。", "大洋变热，礁石上的生物就难以存活。", "游客常常把垃圾留在街上。"),
    "ar": ("ارتفاع حرارة الماء يضر المرجان.", "حين يسخن البحر تموت الشعاب.", "يترك السياح القمامة في الشارع."),
    "ru": ("Тёплая вода вредит кораллам.", "Когда океан нагревается, рифы гибнут.", "Туристы бросают мусор на улице."),
}


def essays_of(texts):
    return [rubricate.Essay(f"x{n}", text) for n, text in enumerate(texts)]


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
    essays = [*scored_essays[:4], *essays_of(SAMPLES["ru"])]
    assert read_corpus(essays, heat_rubric).encoder.id.name == DEFAULT_NAME


def test_foreign_headings_over_english_essays_download_nothing_more(scored_essays, monkeypatch):
    monkeypatch.delattr(multilingual, "fetch")
    corpus = read_corpus(
        essays_of(own.text for own in scored_essays[:4]), rubric_of("Mise en scène\nMontage"), notify=ignore
    )
    assert (corpus.rubric.language, corpus.encoder.id.name) == ("en", DEFAULT_NAME)


def test_any_other_language_gets_the_multilingual_encoder(monkeypatch):
    assert default_encoder(rubric_of("Hotel", language="es-MX")).id.name == multilingual.NAME
    assert default_encoder(rubric_of(SAMPLES["zh"][0], language="en")).id.name == multilingual.NAME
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


def test_a_rubric_without_a_language_has_that_of_its_wording(tmp_path):
    assert rubric_of(SAMPLES["ar"][0]).language == "ar"
    assert rubricate.Rubric.stored({"topics": [{"id": "heat", "description": SAMPLES["ar"][0]}]}).language == "en"
    (tmp_path / "rubric.yaml").write_text(rubric_to_text(rubric_of(SAMPLES["ar"][0], language="en")), "utf-8")
    assert rubricate.Rubric.load(tmp_path / "rubric.yaml").language == "en"


def test_a_class_in_another_language_is_not_proofread_as_english():
    rubric, notes = rubric_of("Spelling and grammar are correct."), []
    model = rubricate.train(essays_of(SAMPLES["ru"]), rubric, notify=notes.append)
    assert (model.rubric.language, model.encoder.id.name) == ("ru", multilingual.NAME)
    assert {"class_language", "unmeasured"} <= {note.kind for note in notes}
    assert model.assess(SAMPLES["ru"])[0].topics["heat"].score is None


@pytest.mark.parametrize("language", ["es", "gl"])
def test_short_answers_do_not_overrule_the_language(language):
    essays = essays_of(["agua caliente", "no", "el sol", "CO2"])
    assert read_corpus(essays, rubric_of("Hotel", language=language), "none").rubric.language == language


def test_kinds_are_told_by_meaning_where_there_is_no_word_list():
    wordings = [SAMPLES["zh"][0], "语法正确，没有错别字，标点规范。", "字数不少于300字。", "按时交作业。"]
    topics = [{"id": f"t{n}", "description": own} for n, own in enumerate(wordings)]
    model = rubricate.train([], rubricate.Rubric.from_dict({"topics": topics}), notify=ignore)
    assert [topic.nature.kind for topic in model.rubric.topics] == ["content", "skill", "skill", "manual"]
    assert model.assess([SAMPLES["zh"][1]])[0].topics["t1"].score is None


def test_the_words_the_student_do_not_decide_a_kind():
    wordings = ["L'élève prend clairement position.", "L'élève a compris le sujet.", "L'élève a participé en classe."]
    topics = [{"id": f"t{n}", "description": own} for n, own in enumerate(wordings)]
    model = rubricate.train([], rubricate.Rubric.from_dict({"topics": topics}), notify=ignore)
    assert [topic.nature.kind for topic in model.rubric.topics] == ["move", "content", "manual"]


def test_japanese_words_do_not_all_match_each_other():
    wordings = [
        "海水温の上昇がサンゴを弱らせることを説明している。",
        "人間による汚染がサンゴ礁を傷つけることに触れている。",
    ]
    topics = [{"id": f"t{n}", "description": own} for n, own in enumerate(wordings)]
    texts = [
        "夏に水温が高くなると、サンゴは弱ってしまいます。",
        "去年、家族と沖縄へ行って、きれいな魚をたくさん見ました。",
    ]
    meets, misses = rubricate.train([], rubricate.Rubric.from_dict({"topics": topics})).assess(texts)
    assert meets.topics["t0"].score > 0
    assert [own.score for own in misses.topics.values()] == [0, 0]


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("ja", ["彼は「行動すべきです。」と言いました。", "私も賛成です。"]),
        ("zh", ["他说：“必须行动。”", "水温高出1.5°C就会生病！"]),
        ("ar", ["ألا يجب أن نفعل شيئًا؟", " حماية البحر واجب."]),
        ("ru", ["Учёный А. С. Петров сказал это в мае.", " Мы согласны."]),
        ("fr", ["M. Dupont le dit.", " Il a raison !"]),
        ("de", ["Sie sagte es am 3. Mai.", " Es waren 3.", " Dann kam er."]),
    ],
)
def test_sentences_end_where_the_language_ends_them(language, sentences):
    [spans] = segment(text := "".join(sentences), language)
    assert [span.of(text) for span in spans] == [own.strip() for own in sentences]


def test_a_script_without_spaces_has_a_length():
    assert (count_words("珊瑚白化 in 2023"), count_words("It's two.")) == (6, 2)
    assert length_in_words(split_words("海水温度升高伤害珊瑚 DNA")) == 7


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
