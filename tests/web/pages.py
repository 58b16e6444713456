"""What the browser edition's tests do on its page."""

from playwright.sync_api import expect

from shared.browser import wait_until_idle


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def finished(page, name):
    press(page, name)
    wait_until_idle(page)
    return page.locator("#output")


def visit(page, name):
    page.locator(f"nav a[href='#{name}']").click()
    expect(page.locator("nav [aria-current]")).to_have_attribute("href", f"#{name}")


def write(page, text, editor="#editor"):
    page.locator(f"{editor} .cm-content").first.focus()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(text)


def saved(page, name):
    return page.evaluate("name => localStorage[`cardlab:${location.pathname}:${name}`]", name)


def downloaded(page, path):
    with page.expect_download() as download:
        press(page, "Download")
    download.value.save_as(path)
    expect(page.get_by_role("dialog").get_by_role("table")).to_be_visible()
    press(page.get_by_role("dialog"), "Close")
    return path
