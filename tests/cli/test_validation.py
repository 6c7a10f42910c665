"""The cases of CIE 171:2006, against their closed forms. `./dev validate` adds two other renderers."""

import math
import sys
from pathlib import Path

from harness import PROGRAM, ROOT, ProgramTest

sys.path.append(str(ROOT))

from bench.cie171 import cases  # noqa: E402
from bench.cie171.with_lightproof import is_within_limit, run_case  # noqa: E402


class ValidationTest(ProgramTest):
    def test_every_case_is_within_a_thousandth(self):
        for case in cases.CASES:
            with self.subTest(case.name):
                results = run_case(Path(PROGRAM), case, self.folder)
                self.assertTrue(is_within_limit(case, results), (results, [each.exact for each in case.readings]))

    def test_an_error_past_the_limit_fails(self):
        case = cases.obstruction()
        exact = [cases.Result(reading.exact, 0) for reading in case.readings]
        self.assertTrue(is_within_limit(case, exact))
        for index, value in ((0, exact[0].value * 0.9989), (10, 0.01), (3, math.nan)):
            self.assertFalse(is_within_limit(case, [*exact[:index], cases.Result(value, 0), *exact[index + 1 :]]))

    def test_closed_forms_give_the_published_form_factors(self):
        """In percent: the standard's for 5.6, and for 5.7 the corrected ones of NVIDIA's report on Iray."""
        reflection = [12.967, 16.716, 21.639, 27.992, 35.901, 26.80, 30.94, 33.98, 35.57, 35.57, 33.98, 30.94, 26.80]
        obstruction = [16.07, 16.33, 15.40, 13.32, 10.32, 7.08, 3.38, 3.63, 3.01, 0, 0]
        for case, exitance, published in (
            (cases.reflection(), 300 * math.sin(math.radians(35)), reflection),
            (cases.obstruction(), 300, obstruction),
        ):
            for reading, percent in zip(case.readings, published, strict=True):
                self.assertAlmostEqual(100 * reading.exact / exitance, percent, delta=0.005)
