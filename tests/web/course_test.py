#!/usr/bin/python3
"""Exports the course with the given program, and takes it in Chromium from a file: address."""

import json
import pathlib
import shutil
import subprocess
import sys
import tempfile
import unittest

SKIPPED = 77
try:
    from selenium import webdriver  # type: ignore
    from selenium.webdriver import ActionChains, Keys  # type: ignore
    from selenium.webdriver.chrome.service import Service  # type: ignore
    from selenium.webdriver.support.wait import WebDriverWait  # type: ignore
except ImportError:
    print("This test needs the packages python3-selenium and chromium-driver.")
    sys.exit(SKIPPED)

PROGRAM = sys.argv.pop(1)
PHONE, PROJECTOR = (360, 740), (1920, 1080)
# Walks through every page, and reports those that stick out sideways, lack a picture, or cannot be solved.
WALK = """
const [done] = arguments, get = (id) => document.getElementById(id), faults = [];
let pages = 0;
(async () => {
  while (!get("lesson").hidden) {
    const name = location.hash;
    if (!get("solve").hidden) {
      if (get("verdict").textContent) faults.push(name + " is solved from the start");
      get("solve").click();
      if (get("verdict").textContent !== "Solved.") faults.push(name + " is not solved");
    }
    if (get("choices").children.length > 0) get("next").click();
    if (document.documentElement.scrollWidth > innerWidth) faults.push(name + " is too wide");
    if (get("picture").querySelectorAll("text").length < 5) faults.push(name + " has no picture");
    pages += 1;
    await new Promise((resolve) => { addEventListener("hashchange", resolve, {once: true}); get("next").click(); });
  }
  done({pages, faults});
})();
"""


class CourseTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = pathlib.Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.course = cls.folder / "course.html"
        subprocess.run([PROGRAM, "--export-course", cls.course], check=True)
        options = webdriver.ChromeOptions()
        # It finds no host by any name, so the page has no network.
        for flag in ("headless", "no-sandbox", "disable-gpu", "disable-background-networking", "host-resolver-rules=MAP * ~NOTFOUND"):
            options.add_argument("--" + flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        cls.browser = cls.enterClassContext(webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options))
        cls.browser.set_script_timeout(120)

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    def show(self, page, place, size=PROJECTOR):
        screen = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.browser.get("about:blank")
        self.browser.get(f"{page.as_uri()}#{place}")

    def text(self, name):
        return self.browser.find_element("id", name).text

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def test_it_is_one_small_file(self):
        self.assertLess(self.course.stat().st_size, 10 << 20)
        self.assertNotRegex(self.course.read_text(), r'(src|href)=\\?"(?!#|data:)')

    def test_every_page_fits_and_every_exercise_can_be_solved(self):
        for size in (PHONE, PROJECTOR):
            self.show(self.course, "1.1", size)
            walk = self.browser.execute_async_script(WALK)
            self.assertEqual(walk["faults"], [])
            self.assertGreater(walk["pages"], 120)
            self.assertEqual(self.text("lessons").count("✓"), 23)

    def test_the_keyboard_predicts_and_solves(self):
        self.show(self.course, "3.4")
        self.assertNotIn("dropped", self.text("picture"))
        self.press("2")
        self.assertEqual(self.text("verdict"), "You said on time. The answer: dropped.")
        self.assertIn("dropped", self.text("picture"))
        for place in ("Recap", "Exercise"):
            self.press(Keys.PAGE_DOWN)
            WebDriverWait(self.browser, 30).until(lambda _: self.text("place") == place)
        self.assertIn("○ F counts (now: dropped)", self.text("goals"))
        self.press(Keys.TAB, Keys.ARROW_RIGHT)
        self.assertEqual(self.text("verdict"), "Solved.")
        # A, B, D and F have the values 2, 1, 4 and 5. G moves the watermark past 5s when it arrives at 11s.
        self.assertIn("11s 0s – 5s 12", self.text("outcome"))

    def test_a_teachers_words_stay_text(self):
        words = "</script><img src=x> <!-- @SCRIPT@"
        records = [{"label": "<b>", "t": 1, "key": words}]
        scenario = {"inputs": [{"type": "inline", "records": records}], "window": {"size": "5s"}, "group_by": ["key"]}
        step = {"stop": "end", "say": words, "show": ["results"], "ask": words, "correct": words, "choices": ["no"]}
        lesson, page = self.folder / "own.json", self.folder / "own.html"
        lesson.write_text(json.dumps({"lesson": 3, "title": words, "scenario": scenario, "steps": [step]}))
        subprocess.run([PROGRAM, lesson, "--export-course", page], check=True)
        self.show(page, "1.1")
        for name in ("title", "text", "question", "choices", "exhibits"):
            self.assertIn(words, self.text(name))
        self.assertEqual(self.browser.find_elements("css selector", "img, svg b"), [])


if shutil.which("chromedriver") is None:
    print("This test needs the package chromium-driver.")
    sys.exit(SKIPPED)
unittest.main()
