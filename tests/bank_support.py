"""The app in fixtures/apps/bank, and the rules under which it is explored."""

import json

PASSWORD = "tr0ub4dor&3"
VARIABLE = "DROIDCONC_SECRET_PASSWORD"
CRASH = ("java.lang.IllegalStateException", "fixture.bank.Account.redeem")
RULES = """
setup = "login.json"
deny = ["camera"]

[fields]
Voucher = "SPRING"
vouchr = "never typed"

[avoid]
widgets = ["erase", "close acc*"]
activities = [".Payment"]
"""


def _widget(kind, resource, text, bounds):
    return {"kind": f"android.widget.{kind}", "id": resource, "text": text, "position": 0, "bounds": bounds}


def login(password):
    """As a person would make it."""
    return [
        {"kind": "text", "text": "ada", "widget": _widget("EditText", "user", "", [0, 0, 0, 0])},
        {"kind": "text", "text": password, "widget": _widget("EditText", "password", "", [0, 0, 0, 0])},
        {"kind": "tap", "x": 5, "y": 5, "widget": _widget("Button", "", "Sign in", [0, 0, 10, 10])},
        {"kind": "wait", "ms": 1000},
    ]


def write_rules(folder, rules=RULES, password=f"${{{VARIABLE}}}"):
    (folder / "login.json").write_text(json.dumps({"format": 1, "package": "fixture.bank", "events": login(password)}))
    (folder / "rules.toml").write_text(rules)
    return folder / "rules.toml"


def leaks(folder):
    """The files that hold the password, or all but its escaped end."""
    return [path for path in folder.rglob("*") if path.is_file() and b"tr0ub4dor" in path.read_bytes().lower()]
