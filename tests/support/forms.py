"""Read a page's forms, and submit them as a browser would."""

from html.parser import HTMLParser
from urllib.parse import urljoin


class Form:
    def __init__(self, client, page, attributes):
        self.client = client
        self.action = urljoin(page, attributes.get("action", ""))
        self.method = attributes.get("method", "get")
        self.fields = {}
        # Each button's attributes, with its label as "text".
        self.buttons = []

    def press(self, button, fields=(), follow=False):
        """Submit with this button. A field given as None is left out, as an unticked box is."""
        own = {button["name"]: button["value"]} if "name" in button else {}
        sent = self.fields | own | dict(fields)
        sent = {name: value for name, value in sent.items() if value is not None}
        send = getattr(self.client, button.get("formmethod", self.method))
        return send(urljoin(self.action, button.get("formaction", "")), sent, follow=follow)

    def submit(self, fields=(), follow=True):
        return self.press(self.buttons[0], fields, follow)


class FormReader(HTMLParser):
    def __init__(self, client, page):
        super().__init__()
        self.client, self.page = client, page
        self.forms, self.form = [], None
        self.select = self.text_target = None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name, kind = given.get("name"), given.get("type")
        if tag == "form":
            self.form = Form(self.client, self.page, given)
            self.forms.append(self.form)
        elif self.form is None or kind in ("file", "button"):
            return
        elif tag == "input" and name and (kind not in ("checkbox", "radio") or "checked" in given):
            self.form.fields[name] = given.get("value", "on" if "checked" in given else "")
        elif tag == "select":
            self.select = name
        elif tag == "option" and self.select:
            if "selected" in given or self.select not in self.form.fields:
                self.form.fields[self.select] = given["value"]
        elif tag == "textarea":
            self.form.fields[name] = ""
            self.text_target = self.form.fields, name
        elif tag == "button":
            self.form.buttons.append(given | {"text": ""})
            self.text_target = self.form.buttons[-1], "text"

    def handle_data(self, text):
        if self.text_target:
            holder, key = self.text_target
            holder[key] += text.removeprefix("\n")

    def handle_endtag(self, tag):
        if tag in ("textarea", "button", "select"):
            self.select = self.text_target = None
        elif tag == "form":
            self.form = None


def read_forms(response):
    page = f"{response.request['PATH_INFO']}?{response.request.get('QUERY_STRING', '')}"
    reader = FormReader(response.client, page.rstrip("?"))
    reader.feed(response.text)
    return reader.forms


def find_form(response, label):
    """The page's one form whose first button has this label."""
    forms = [form for form in read_forms(response) if form.buttons]
    [form] = [form for form in forms if form.buttons[0]["text"] == label]
    return form
