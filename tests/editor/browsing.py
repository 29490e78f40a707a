"""A browser tab, driven through WebDriver, which Debian's own Chromium and Firefox both speak."""

import shutil
from pathlib import Path

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
WCAG_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
PROGRAMS = {"chromium": ("chromium", "chromedriver"), "firefox": ("firefox-esr", "geckodriver")}
DESKTOP, PHONE = (1440, 1000), (390, 800)
PATIENCE_SECONDS = 60


def launch(name, downloads):
    program, driver = map(shutil.which, PROGRAMS[name])
    if name == "firefox":
        options = webdriver.FirefoxOptions()
        options.add_argument("-headless")
        options.set_preference("browser.download.folderList", 2)
        options.set_preference("browser.download.dir", str(downloads))
        options.set_preference("browser.download.alwaysOpenPanel", False)
        options.binary_location = program
        return webdriver.Firefox(options, webdriver.FirefoxService(driver))
    options = webdriver.ChromeOptions()
    for argument in ("--headless", "--no-sandbox", "--disable-dev-shm-usage"):
        options.add_argument(argument)
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    options.binary_location = program
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


class Tab:
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads
        self.run = driver.execute_script
        driver.set_window_size(*DESKTOP)

    def open(self, address):
        self.driver.get(address)
        self.run(
            """window.faults = [];
            addEventListener("error", (event) => faults.push(event.message));
            addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
            addEventListener("securitypolicyviolation", (event) => faults.push(event.blockedURI));"""
        )

    def emulate(self, size, scheme):
        """Only in Chromium."""
        screen = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def until(self, condition, what=""):
        waiting = WebDriverWait(self.driver, PATIENCE_SECONDS, 0.03, [StaleElementReferenceException])
        return waiting.until(lambda _: condition(), what)

    def find(self, selector, text=""):
        """The first visible match that holds the text, once there is one."""
        script = """return [...document.querySelectorAll(arguments[0])].find(
            (each) => each.checkVisibility() && each.textContent.includes(arguments[1]))"""
        return self.until(lambda: self.run(script, selector, text), f"{selector} with {text!r}")

    def texts(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)", selector)

    def click(self, selector, text=""):
        def clicked():
            self.run("arguments[0].scrollIntoView({ block: 'center' })", element := self.find(selector, text))
            return element.click() or True

        self.until(clicked)

    def choose(self, selector, value):
        Select(self.find(selector)).select_by_value(value)

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def shortcut(self, key):
        ActionChains(self.driver).key_down(Keys.CONTROL).send_keys(key).key_up(Keys.CONTROL).perform()

    def handle(self, title):
        return self.driver.find_element(By.CSS_SELECTOR, f'.handle[aria-label="Move “{title}”"]')

    def drag(self, handle, target, below=False):
        """To just above or below the middle of the target."""
        drop = ActionChains(self.driver, 20).click_and_hold(handle).move_by_offset(-10, 0)
        drop.move_to_element_with_offset(target, 0, 8 if below else -8).release().perform()

    def select_text(self, words):
        self.find(".lesson p", words)
        self.run(
            """const nodes = document.createTreeWalker(document.querySelector(".lesson"), NodeFilter.SHOW_TEXT);
            const places = [];
            for (let node; (node = nodes.nextNode()); )
                for (let at = 0; at < node.length; at++) places.push([node, at]);
            const start = document.querySelector(".lesson").textContent.indexOf(arguments[0]);
            const [last, at] = places[start + arguments[0].length - 1];
            getSelection().setBaseAndExtent(...places[start], last, at + 1);""",
            words,
        )

    def saved(self, words):
        self.until(lambda: (said := self.texts(".status")[0]).startswith("Saved.") and words in said, f"saved: {words}")

    def download(self, extension, of="course"):
        for old in self.downloads.iterdir():
            old.unlink()
        self.click(".toolbar button", "Download")
        self.choose("dialog [name=of]", of)
        self.choose("dialog [name=format]", extension)
        self.click("dialog .primary")

        def whole():
            found = list(self.downloads.iterdir())
            return [path.suffix for path in found] == [f".{extension}"] and found[0].stat().st_size and found[0]

        return self.until(whole, "the download")

    def accessibility_faults(self):
        if not self.run("return 'axe' in window"):
            self.run(AXE.read_text())
        found = self.run("return axe.run({ runOnly: arguments[0], resultTypes: ['violations'] })", WCAG_AA)
        return [(rule["id"], node["html"][:150]) for rule in found["violations"] for node in rule["nodes"][:3]]
