"""A person at the game's pages, who finds things by their labels."""

from contextlib import suppress

from tests.browsers import accessibility_faults, can_tap

PATIENCE_MS = 20_000
"""Only a failing test waits this long, so it can allow for a busy machine."""


# Playwright's `expect` looks ever less often, and describes the whole page after each miss.
_TEXT_APPEARS = """([selector, text, patience]) => new Promise((done) => {
  const finish = (found) => { observer.disconnect(); done(found); };
  const look = () => {
    const [node, another] = document.querySelectorAll(selector);
    if (!another && node?.textContent.replace(/\\s+/g, " ").includes(text)) finish(true);
  };
  const observer = new MutationObserver(look);
  observer.observe(document, { subtree: true, childList: true, characterData: true });
  setTimeout(finish, patience, false);
  look();
})"""


def expect(locator):
    from playwright import sync_api

    sync_api.expect.set_options(timeout=PATIENCE_MS)
    return sync_api.expect(locator)


def error_listeners(errors):
    def note(message):
        # The browser also logs each refused request, which the page then explains.
        if message.type == "error" and "Failed to load resource" not in message.text:
            errors.append(message.text)

    return {"pageerror": lambda error: errors.append(error.stack), "console": note}


class Visitor:
    def __init__(self, page, link, errors, taps=False):
        self.page, self._errors, self._taps = page, errors, taps
        page.set_default_timeout(PATIENCE_MS)
        page.goto(link)

    def new_tab(self):
        page = self.page.context.new_page()
        for event, listener in error_listeners(self._errors).items():
            page.on(event, listener)
        return Visitor(page, self.page.url, self._errors, self._taps)

    def button(self, name, exact=True):
        return self.page.get_by_role("button", name=name, exact=exact)

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def field(self, label):
        return self.page.get_by_label(label, exact=True).filter(visible=True)

    def tab(self, name):
        self.page.get_by_role("navigation").get_by_role("button", name=name).click()

    def sees(self, text, within="#app", **options):
        if options or not isinstance(text, str) or not self._appears(text, within):
            expect(self.page.locator(within)).to_contain_text(text, **options)

    def _appears(self, text, within):
        from playwright.sync_api import Error

        with suppress(Error):  # Another page has been loaded meanwhile.
            return self.page.evaluate(_TEXT_APPEARS, [within, text, PATIENCE_MS // 4])

    def catches_up(self):
        """Saves waiting for the page's next poll."""
        self.page.evaluate("dispatchEvent(new Event('online'))")

    def tap(self, area):
        """On the area's name, on the map."""
        name = self.page.locator(f'[data-label="{area}"] text').first
        name.tap() if self._taps and can_tap(self.page) else name.click()

    def choose(self, form):
        self.page.locator(f"[data-form={form}]:visible").click()

    def add_order(self, line, button="Add order"):
        """Once the open form spells this line."""
        self.sees(line, within=".sheet-foot .order-text")
        expect(self.page.locator(".sheet-foot .order-text")).to_have_text(line)
        self.press(button)
        self.page.locator(".sheet").wait_for(state="detached")

    def write(self, text):
        """In the text editor."""
        self.tab("Orders")
        if not self.page.locator("#packet").count():
            self.press("Edit as text")
        self.page.locator("#packet").fill(text)

    def send_orders(self):
        self.tab("Orders")
        self.press("Send orders")

    def step_in(self, action, *options, **values):
        """Fill in one of the game master's forms, and press its button."""
        form = self.page.locator("details.action", has=self.page.get_by_text(action, exact=True))
        form.locator("summary").first.click()
        for option in options:
            form.get_by_role("radio", name=option).check()
        for label, value in values.items():
            form.get_by_label(label, exact=True).fill(value)
        form.locator("button.primary").click()

    def confirm_ruling(self, effect):
        """The page has shown what it would do."""
        self.sees(effect, within=".effect")
        self.press("Confirm the ruling")

    def confirm(self, button, consequence):
        """The page has asked first, and said what will follow."""
        self.sees(consequence, within=".confirm [role=alert]")
        self.press(button)

    def open_section(self, title):
        summary = self.page.locator("summary").get_by_text(title, exact=True)
        if summary.evaluate("(summary) => !summary.parentNode.open"):
            summary.click()

    def follow(self, link):
        self.page.get_by_role("link", name=link).click()

    def check_page(self, with_map=False):
        """It passes axe, and nothing sticks out sideways."""
        assert not (faults := accessibility_faults(self.page, with_map)), faults
        self.check_width()

    def check_width(self):
        assert self.page.evaluate(
            """[document.documentElement, ...document.querySelectorAll('.panel, .sheet-body')]
               .every((box) => box.scrollWidth <= box.clientWidth)"""
        )
