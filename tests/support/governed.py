"""A small charter with an entry of each status, and ways to ask what governs a file."""

SHOP = """\
# Decisions

## D-1 Refunds go to the original payment method

Cash orders are refunded by transfer.

## D-2 Stock is reserved at checkout

A reservation expires after ten minutes.

## D-3 Receipts are printed

**Status:** Superseded by D-4

Receipts are printed on paper.

## D-4 Invoices go by email

Nothing is posted.

## D-5 Delivery is free

**Status:** Accepted, amended by D-6

Customers pay no shipping.

## D-6 Islands pay a surcharge

The ferry's fare is passed on.

## D-7 Refunds as store credit

**Status:** Rejected

A refund could be a voucher, not a payment.

## D-8 Loyalty points

**Status:** Proposed

Regulars might earn points.
"""


def offered(repo, path, *options, cwd="."):
    return repo.ok("for", path, "--json", *options, cwd=cwd).json["files"][0]["decisions"]


def reasons(repo, path, *options, cwd="."):
    return {each["id"]: each["reason"] for each in offered(repo, path, *options, cwd=cwd)}
