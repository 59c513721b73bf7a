"""Opens pages in headless Chromium, with no network, and fails a test on any message in its console."""

import csv
import io
import shutil
import time
from typing import Any

from support import PAIR, CommandTest, give_up

try:
    from selenium import webdriver  # type: ignore[import-not-found]
except ImportError:
    give_up("there is no Selenium (python3-selenium)")
for tool in ["chromium", "chromedriver", "ffmpeg"]:
    if not shutil.which(tool):
        give_up(f"there is no {tool}")

Keys = webdriver.Keys
PSNR_MODEL = ["-m", "path=model.json"]
RUN = [*PAIR, *PSNR_MODEL]

# It only ends a wait for something that never comes.
PATIENCE_SECONDS = 60

SETTLE = """const done = arguments[0];
const check = () => document.querySelector('[aria-busy=true]') ? requestAnimationFrame(check) : done();
requestAnimationFrame(() => requestAnimationFrame(check));"""


class PageCase(CommandTest):
    browser: Any

    @classmethod
    def setUpClass(cls) -> None:
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        options.ignore_local_proxy_environment_variables()
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        for flag in ["headless", "no-sandbox", "disable-gpu", "disable-dev-shm-usage", "window-size=1200,1900",
                     "no-proxy-server", "disable-background-networking", "host-resolver-rules=MAP * ~NOTFOUND"]:  # fmt: skip
            options.add_argument(f"--{flag}")
        service = webdriver.chrome.service.Service(shutil.which("chromedriver"))
        cls.browser = cls.enterClassContext(webdriver.Chrome(service=service, options=options))

    def tearDown(self) -> None:
        self.assertEqual(self.browser.get_log("browser"), [])

    def settle(self) -> None:
        """Waits until the charts are drawn and the pictures have loaded."""
        self.browser.execute_async_script(SETTLE)

    def open_page(self, *words: str, status: int = 0, stdin: bytes = b"") -> Any:
        """Returns the run's summary."""
        self.vmaf(*words, "--html", "page.html", "--summary", "summary.json", status=status, stdin=stdin)
        self.browser.get((self.folder / "page.html").as_uri())
        self.settle()
        return self.read_json("summary.json")

    def find(self, selector: str) -> Any:
        return self.browser.find_element("css selector", selector)

    def find_all(self, selector: str) -> list[Any]:
        return self.browser.find_elements("css selector", selector)

    def text(self, selector: str) -> str:
        return " ".join(self.find(selector).text.split())

    def texts(self, selector: str) -> list[str]:
        script = "return [...document.querySelectorAll(arguments[0])].filter((n) => n.checkVisibility()).map((n) => n.textContent.trim())"
        return self.browser.execute_script(script, selector)

    def reach(self, selector: str) -> Any:
        """Selenium would scroll it only as far as the window's edge, where the menus may cover it."""
        node = self.find(selector)
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", node)
        return node

    def click(self, selector: str) -> None:
        self.reach(selector).click()
        self.settle()

    def press(self, selector: str, *keys: str) -> None:
        self.find(selector).send_keys(*keys)
        self.settle()

    def type_on(self, *keys: str) -> None:
        """Presses keys wherever the focus is."""
        webdriver.ActionChains(self.browser, duration=0).send_keys(*keys).perform()
        self.settle()

    def point_at(self, selector: str, right_of_centre: int = 0, below_centre: int = 0) -> Any:
        return webdriver.ActionChains(self.browser, duration=0).move_to_element_with_offset(self.reach(selector), right_of_centre, below_centre)

    def hover(self, selector: str, right_of_centre: int = 0, below_centre: int = 0) -> str:
        self.point_at(selector, right_of_centre, below_centre).perform()
        return self.text("#tooltip")

    def drawing(self, plot: str) -> str:
        return self.find(f"{plot} .drawing").get_property("innerHTML")

    def download(self, button: str, name: str) -> str:
        self.browser.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(self.folder)})
        self.reach(button).click()
        path = self.folder / name
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (path.exists() and path.stat().st_size > 0):
            self.assertLess(time.monotonic(), deadline, f"{button} saves no {name}")
            time.sleep(0.02)
        return path.read_bytes().decode("utf-8-sig")

    def download_csv(self, part: str) -> list[dict[str, str]]:
        return list(csv.DictReader(io.StringIO(self.download(f"#{part}-csv", f"{part}.csv"), newline="")))

    def emulate_media(self, name: str, value: str) -> None:
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [{"name": name, "value": value}]})
        self.addCleanup(self.browser.execute_cdp_cmd, "Emulation.setEmulatedMedia", {"features": []})
