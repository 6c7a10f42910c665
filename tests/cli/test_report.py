import json
import math
import os
import unittest

from browser import CHROMIUM, Browser
from harness import ProgramTest, read_png
from pictures import YARD, read_exr

COARSE = YARD | {"saturn": {"units_per_metre": 0.002}}


@unittest.skipUnless(CHROMIUM or "CI" in os.environ, "needs Chromium")
class ReportTest(ProgramTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def open(self, scene=COARSE, *options, name="yard.json", status=0, width=1280):
        self.run_program("compare", self.write(name, scene), "-o", "out", *options, status=status)
        self.report = json.loads((self.folder / "out/report.json").read_text(encoding="utf-8"))
        self.page = (self.folder / "out/report.html").rename(self.folder / "alone.html")
        self.browser.open(self.page, width)
        self.browser.evaluate("ready")

    def tearDown(self):
        errors = [event for event in self.browser.seen("Log.entryAdded") if event["entry"]["level"] == "error"]
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown") + errors, [])
        requests = [event["request"]["url"] for event in self.browser.seen("Network.requestWillBeSent")]
        self.assertEqual(requests, [self.page.as_uri()])

    def text(self, name):
        return self.browser.evaluate(f"byId('{name}').textContent")

    def table(self, name):
        return self.browser.evaluate(f"[...byId('{name}').rows].map(row => [...row.cells].map(c => c.textContent))")

    def canvas(self, name):
        pixels = f"byId('{name}').getContext('2d').getImageData(0, 0, columns, rows).data"
        return self.browser.evaluate(f"[...{pixels}].filter((_, i) => i % 4 < 3)")

    def assert_readout(self, x, y):
        heading, *sides, _ = self.table("readout")
        self.assertEqual(heading[0], f"Pixel {x}, {y}")
        for name, cells in zip(("reference", "test"), sides, strict=True):
            width, _, values = read_exr(self.folder / f"out/{name}.exr")
            for cell, value in zip(cells[1:4], values[3 * (y * width + x) :], strict=False):
                self.assertTrue(math.isclose(float(cell), value, rel_tol=1e-6), (cell, value))

    def test_the_pictures_are_those_of_the_files(self):
        for tone_map, heat_map in (("clip", "error"), ("filmic", "flip")):
            self.open(COARSE | {"image": YARD["image"] | {"tone_map": tone_map}}, "--map", heat_map)
            for name in ("reference", "test"):
                self.assertEqual(self.canvas(name), read_png(self.folder / f"out/{name}.png")[2])
            width, _, heat = read_png(self.folder / "out/diff.png")
            self.assertEqual(self.canvas("heat"), [heat[3 * width * y + i] for y in range(30) for i in range(3 * 40)])
        self.browser.click("#rgb555")
        self.assertEqual(self.canvas("test"), [code // 8 * 8 for code in read_png(self.folder / "out/test.png")[2]])

    def test_values_under_the_cursor_by_mouse_touch_and_keyboard(self):
        self.open()
        worst = self.report["worst"]["x"], self.report["worst"]["y"]
        self.assert_readout(*worst)
        for stage, x, y in (("#wipe-stage", 7, 22), ("#heat-stage", 39, 29), ("#heat-stage", 0, 0)):
            self.browser.hover(self.browser.locate(stage, (x + 0.5) / 40, (y + 0.5) / 30))
            self.assert_readout(x, y)
        self.browser.swipe(*(self.browser.locate("#heat-stage", x / 40, 20.5 / 30) for x in (5.5, 20.5)))
        self.assert_readout(20, 20)
        self.browser.evaluate("byId('heat-stage').focus()")
        self.browser.press("ArrowRight", 39)
        self.browser.press("ArrowUp", 38)
        self.assert_readout(21, 19)
        self.browser.click("#to-worst")
        self.assert_readout(*worst)

    def test_the_wipe_by_mouse_touch_and_keyboard(self):
        def assert_wipe(percent, delta=0.5):
            inset = self.browser.evaluate("getComputedStyle(byId('test')).clipPath")
            self.assertAlmostEqual(float(inset.split()[-1].rstrip("%)")), percent, delta=delta)

        self.open()
        assert_wipe(50)
        self.browser.drag(*(self.browser.locate("#wipe-stage", across) for across in (0.5, 0.2)))
        assert_wipe(20)
        self.browser.swipe(*(self.browser.locate("#wipe-stage", across) for across in (0.2, 0.9)))
        assert_wipe(90)
        self.browser.drag(*(self.browser.locate("#wipe", across) for across in (0.9, 0.4)))
        assert_wipe(40, delta=2)
        self.browser.press("End", 35)
        self.browser.press("ArrowLeft", 37)
        assert_wipe(99)

    def test_the_tables_and_histogram_hold_the_report(self):
        self.open(YARD | {"saturn": {"units_per_metre": 20000}}, "--fail-above", "rmse=0.01", status=1)
        for cells, size in zip(self.table("causes")[1:], self.report["causes"].values(), strict=True):
            self.assertEqual([float(cell) for cell in cells[1:]], [float(f"{value:.3g}") for value in size.values()])
        self.assertEqual(dict(self.table("overflows")[1:]), {k: f"{n:,}" for k, n in self.report["overflows"].items()})
        self.assertEqual(self.table("lights")[1][0], "strong")
        self.assertEqual((self.text("verdict"), self.text("failures")), ("failed", self.report["failures"][0]))
        bars = self.browser.evaluate("[...document.querySelectorAll('#histogram title')].map(bar => bar.textContent)")
        self.assertEqual(sum(int(bar.split()[-2].replace(",", "")) for bar in bars), 40 * 30)

    def test_names_stay_text(self):
        names = ["</script><script>document.title='x'</script>", "<!--<script>", "<b>\"'&amp;\\", "a\u2028b %s", "é@"]
        lights = [YARD["lights"][1] | {"name": name} for name in names]
        scene = json.dumps(YARD | {"lights": lights}).encode().replace(b"@", b"\xff\xc3")
        self.open(scene, name=os.fsdecode(b"<i>'\xff<!-- data -->.json"))
        expected = [name.replace("@", "\ufffd\ufffd") for name in names] + ["(lights seen directly)"]
        self.assertCountEqual([row[0] for row in self.table("lights")[1:]], expected)
        self.assertEqual(self.text("scene"), "<i>'\ufffd<!-- data -->.json")
        self.assertEqual(self.text("command"), self.report["command"])
        self.assertEqual(self.browser.evaluate("document.querySelectorAll('b, i, script').length"), 4)

    def test_a_thousand_lights_on_a_phone(self):
        lights = [YARD["lights"][0] | {"name": f"lamp {i}", "intensity": 1 + i} for i in range(1000)]
        self.open(YARD | {"lights": lights}, "--size", "8x6", "--samples", 1, width=380)
        self.assertLess(self.page.stat().st_size, 1e6)
        self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 380)
        self.browser.click("#lights button")
        self.assertEqual([row[0] for row in self.table("lights")[1:-1]], [f"lamp {999 - i}" for i in range(1000)])
        self.browser.click("#light-filter")
        self.browser.call("Input.insertText", text="LAMP 123")
        self.assertEqual([row[0] for row in self.table("lights")[1:]], ["lamp 123"])

    def test_a_large_picture_keeps_its_worst_pixels(self):
        self.open(COARSE, "--size", "1001x601", "--samples", 1)
        self.assertEqual(self.browser.evaluate("[byId('heat').width, byId('heat').height]"), [501, 301])
        self.assert_readout(self.report["worst"]["x"], self.report["worst"]["y"])
        self.assertIn("by its worst pixel", self.text("reduction"))

    def test_a_gouraud_report_shows_its_own_causes_and_cuts(self):
        self.open(YARD, "--gouraud")
        found = self.report["gouraud"]
        for cells, (name, size) in zip(self.table("causes")[1:], found["causes"].items(), strict=True):
            self.assertTrue(cells[0].lower().startswith(name.replace("total", "together")))
            self.assertTrue(math.isclose(float(cells[1]), size["rmse"], rel_tol=0.01))
        polygons = [f"{cut['polygons']:,}" for cut in found["cuts"]]
        self.assertEqual([cells[1] for cells in self.table("cuts")[1:]], polygons)
        self.assertEqual(len(self.table("coarsest")), 1 + len(found["coarsest"]))
        self.assertEqual(self.browser.evaluate("['lights', 'cuts'].map(id => !byId(id).offsetParent)"), [True, False])
        self.assertEqual(self.canvas("test"), read_png(self.folder / "out/test.png")[2])

    def test_a_models_report_shows_its_lights_with_shadows_and_without(self):
        lights = [*YARD["lights"], {"type": "sun", "name": "<b>sun", "illuminance": 20, "to_sun": [1, 1, 0]}]
        lights[-1]["angular_diameter"] = 20
        self.open(
            YARD | {"lights": [light | {"shadows": False} for light in lights]}, "--backend", "realtime", "--white", 20
        )
        unshadowed = read_png(self.folder / "out/test.png")[2]
        self.open(YARD | {"lights": lights}, "--backend", "realtime", "--white", 20)
        for cells, key in zip(self.table("causes")[1:], ("unshadowed", "shadows", "shadowed"), strict=True):
            self.assertTrue(cells[0].lower().startswith(key))
            self.assertEqual(float(cells[3]), float(f"{self.report[key]['bias']:.3g}"))
        heading, *rows = self.table("lights")
        self.assertEqual([row[0] for row in rows], ["strong", "<b>sun", "weak"])
        strong, expected = dict(zip(heading, rows[0], strict=True)), self.report["lights"][1]["shadowed"]
        self.assertEqual(float(strong["Shadowed"]), float(f"{expected['rmse']:.3g}"))
        self.assertEqual(strong["Shadowed, %"], f"{100 * expected['relative']:.3g}%")
        self.assertIn("from shadows, most of all in strong", self.text("summary"))
        self.assertIn("the reference has a noise of", self.text("noise"))
        self.assertEqual(self.canvas("reference"), read_png(self.folder / "out/reference.png")[2])
        self.assert_readout(self.report["worst"]["x"], self.report["worst"]["y"])
        self.assertNotEqual(self.canvas("test"), unshadowed)
        self.browser.click("#no-shadows")
        self.assertEqual(self.canvas("test"), unshadowed)
        self.assertLess(max(abs(a - b) for a, b in zip(self.canvas("reference"), unshadowed, strict=True)), 30)

    def test_a_models_gouraud_report_has_both_cuts_and_lights(self):
        self.open(YARD, "--gouraud", "--backend", "realtime", width=380)
        self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 380)
        self.assertEqual(
            [row[0][:5] for row in self.table("causes")[1:]], ["Inter", "Round", "Model", "Shado", "Toget"]
        )
        self.assertCountEqual([row[0] for row in self.table("lights")[1:]], ["strong", "weak"])
        shown = "['lights', 'cuts', 'frame'].map(id => !!byId(id).offsetParent)"
        self.assertEqual(self.browser.evaluate(shown), [True, True, False])
        self.open(YARD | {"lights": []}, "--backend", "realtime")
        self.assertIn("No error", self.text("summary"))
