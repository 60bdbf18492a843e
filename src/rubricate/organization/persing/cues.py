"""The English word lists. The paper omits most of its own, so these follow two re-implementations of it."""

CUES = {
    "thesis": {"agree", "disagree", "think", "opinion"},
    "main_idea": {"firstly", "secondly", "thirdly", "another", "aspect"},
    "elaboration": {"they", "them", "my", "he", "she"},
    "support": {"example", "instance"},
    "conclusion": {"conclusion", "conclude", "therefore", "sum"},
    "rebuttal": {"however", "but", "argue"},
    "solution": {"solve", "solved", "solution"},
    "suggestion": {"should", "let", "must", "ought"},
}

_TRANSITIONS = """
    above, above all, accordingly, after all, afterward, again, all in all, all things considered, also,
    as a result, as a rule, as an example, as an illustration, as usual, as well as, aside from, at first,
    at the same time, barring, beside, besides, beyond, briefly, but, by and large, by the same token, by the way,
    chiefly, comparatively, consequently, contrast, conversely, correspondingly, coupled with, earlier, especially,
    except, excepting, excluding, exclusive of, finally, first of all, for example, for instance, for now,
    for one thing, for the most part, for the time being, for this purpose, for this reason, furthermore, generally,
    generally speaking, hence, here, however, identically, illustrated with, in addition, in any case, in any event,
    in brief, in conclusion, in contrast, in essence, in other words, in particular, in short, in summary,
    in the distance, in the final analysis, in the first place, in the long run, in this case, in time, in turn,
    incidentally, including, instead, later, later on, likewise, markedly, meanwhile, moreover, namely, nearly,
    nevertheless, next, on balance, on one hand, on the contrary, on the other hand, on the whole, opposite,
    ordinarily, other than, otherwise, outside of, over there, particularly, rather, save, similar, similarly,
    simultaneously, singularly, so then, soon, specifically, still, subsequently, such as, that is, that is to say,
    the meantime, the next step, then, there, therefore, thereupon, thus, to begin with, to put it differently,
    to sum up, to summarize, to the left, to the right, together with, under, usually, wherefore, while,
    with attention to, with this in mind, yet
"""
TRANSITIONS = tuple(phrase.strip() for phrase in _TRANSITIONS.split(","))

_STOP_WORDS = """
    a about after again against all also am an and any are as at be because been before being between both but by
    can could d did do does doing down during each few for from had has have having he her here hers him his how i
    if in into is it its just ll m may me might more most must my no nor not of off on once only or other our ours
    out over own re s same shall she should so some such t than that the their theirs them then there these they
    this those through to too under until up us ve very was we were what when where which while who whom why will
    with would you your yours
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
