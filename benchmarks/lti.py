"""A class arrives from an LMS at once and hands in, and its grades go back: python -m benchmarks.lti

The server is the real one. The LMS is the tests', and takes `--delay` seconds over each request.
"""

import argparse
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import rubricate
from rubricate.lti.keys import Keys
from rubricate.lti.platforms import Platforms
from rubricate.workspace import Marks, Workspace, example_rubric
from tests.lti.conftest import settings_of
from tests.lti.lms import LEARNER, TEACHER, Lms, app_of
from tests.lti.visitor import Visitor
from tests.serving import serving, wait_until
from tests.web.conftest import hosted


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=150)
    parser.add_argument("--delay", type=float, default=0.3)
    options, rubric = parser.parse_args(), example_rubric()
    essays = cycle(rubricate.read_essays(Path(rubricate.__file__).with_name("example") / "scored.csv", rubric))
    texts, lms = {f"s{n}": next(essays).text for n in range(options.students)}, Lms(delay=options.delay)
    lms.enrol("bio", "t", "Teacher", TEACHER)
    for user in texts:
        lms.enrol("bio", user, f"Student {user}", LEARNER)
    with (
        TemporaryDirectory() as folder,
        hosted(app_of(lms)) as lms.address,
        serving(folder) as (_, tool),
        Workspace(folder) as workspace,
    ):
        lms.knows(tool), Platforms(workspace.store).add(settings_of(lms)), Keys(workspace.store).current()
        link, work = Visitor(lms, tool).add_activity("t", "bio", rubric, workspace)
        students = {user: Visitor(lms, tool) for user in texts}
        desks = at_once("launches", texts, lambda user: students[user].open(user, "bio", link), "Hand in your essay")
        at_once("hand-ins", texts, lambda user: students[user].post(desks[user].url, text=texts[user]), "has arrived")
        wait_until(lambda: not work.status().busy)
        for entry in work.reviews.entries():
            work.reviews.save(entry.id, entry.version, Marks({own.id: own.scale.max for own in rubric.criteria}))
        began = time.monotonic()
        work.releases.publish()
        wait_until(lambda: len(lms.posted) >= len(texts))
        print(f"{len(lms.gradebook[link])} grades were in the LMS {time.monotonic() - began:.1f} s after the release")


def at_once(what, users, step, expected):
    def timed(user):
        began = time.monotonic()
        return step(user), time.monotonic() - began

    began = time.monotonic()
    with ThreadPoolExecutor(len(users)) as pool:
        answers, waits = zip(*pool.map(timed, users), strict=True)
    served = sum(expected in answer.text for answer in answers)
    print(
        f"{served} of {len(users)} {what} were served in {time.monotonic() - began:.1f} s. "
        f"The median wait was {statistics.median(waits):.1f} s, and the longest {max(waits):.1f} s"
    )
    return dict(zip(users, answers, strict=True))


if __name__ == "__main__":
    main()
