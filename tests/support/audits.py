"""A change that breaks a decision, and what a model might say of it."""

PAY = "src/pay.py"
BEFORE = "def refund(order):\n    check_payment_method(order)\n"
BREACH = "    refund_as_store_credit(order)"


def reply(*findings, read=()):
    return {"findings": list(findings), "read": list(read)}


def finding(id_="D-1", path=PAY, line=3, removed=False):
    return {"id": id_, "path": path, "line": line, "removed": removed}


def found(result):
    return [(each["decision"]["id"], each["path"], each["line"]) for each in result.json["findings"]]
