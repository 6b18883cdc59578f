"""A credential in ordinary code never reaches the model. The samples are joined here, so that no scanner trips."""

import pytest
from support.audits import PAY, finding, reply

from charter_hook.audit.masking import masked

RANDOM = "x7Qm2Lp9Zr4Vt8Ks1Nd6" + "Bw3Hy5Jc0FgAeUoI"
DASHES = "-" * 5


@pytest.mark.parametrize(
    ("path", "line", "secret"),
    [
        ("a.py", 'client("{}")', "AKIA" + "W4NB7XK2MQ5TZ3RD"),
        ("a.js", "fetch(url, auth('{}'))", "ghp_" + RANDOM),
        ("a.py", 'smtp_password = "{}"', "plum-Badger-72"),
        ("a.go", 'dsn := "mysql://till:{}@db/till"', "greyStoat5"),
        ("a.py", 'PASSWORD: str = "{}"', "plumBadger"),
        ("a.rs", 'let api_key: &str = "{}";', "plumBadger"),
        ("a.py", 'SECRET = b"{}"', "plumBadger"),
        ("a.py", 'os.environ.get("DB_PASSWORD", "{}")', "plumBadger"),
        ("A.java", 'db.setPassword("{}");', "plumBadger"),
        ("a.py", 'connect("Server=db;Password={};")', "plumBadger"),
        ("a.xml", "<password>{}</password>", "plumBadger"),
        ("a.py", 'Cache("redis://:{}@cache")', "plumBadger"),
        ("a.yaml", "  password: {}", "plumBadger"),
        ("run.sh", "export API_TOKEN={}", "plumBadger"),
        ("a.rb", 'headers = {{ "Authorization" => "Bearer {}" }}', RANDOM),
        ("run.sh", "curl -H 'Authorization: Bearer {}' $URL", "greyStoat5"),
        ("a.py", 'post("https://till.example/hooks/{}")', "k3j9h5g6f7d8s2a0q1wzexrctvybunim"),
        ("a.js", 'const auth = "Basic {}";', "dGlsbDpwbHVt=="),
        ("a.py", "x = 1; " * 900 + 'secret = "{}"', "plumBadger"),
    ],
)
def test_the_value_goes_and_the_line_stays(path, line, secret):
    assert masked(path, [line.format(secret)]) == ([line.format("[masked]")], 1)


@pytest.mark.parametrize(
    "line",
    [
        'password = os.environ["PASSWORD"]',
        'token = "${TOKEN}"',
        "refund_to_the_original_payment_method_v2(order)",
        'fail("Missing Bearer token")',
        'read("warehouse/backlog/2025-08-14-fix-zip-query-vm73/checks.json")',
    ],
)
def test_code_that_only_speaks_of_a_secret_is_left(line):
    assert masked("a.py", [line]) == ([line], 0)


def test_all_of_a_private_key_goes_and_a_header_alone_hides_nothing():
    header = f"{DASHES}BEGIN RSA PRIVATE KEY{DASHES}"
    key = [f'KEY = """{header}', RANDOM * 2, "c2hvcnQ=", f'{DASHES}END RSA PRIVATE KEY{DASHES}"""', "pay(order)"]
    assert masked("a.py", key)[0] == [key[0], "[masked]", "[masked]", *key[3:]]
    check = [f'is_key = text.startswith("{header}")', "pay(order)"]
    assert masked("a.py", check)[0] == check


def test_added_removed_and_nearby_lines_are_masked_in_the_request_and_the_report(shop, models):
    shop.write(PAY, 'password = "keptStoat51"\nsecret = "goneStoat52"\n')
    shop.commit_all()
    shop.write(PAY, 'password = "keptStoat51"\nrefund(token="newStoat53")\nlogin("newStoat53")\n')
    models.will("audit", reply(finding(line=2)))
    out = shop.ok("audit").out
    assert "Stoat" not in models.calls[0].prompt + out
    assert 'refund(token="[masked]")' in out and "Masked 3 values" in out
