"""Turn each current claim that a page made into a flight, with the plan that it kept.

The question was not kept. So a replanning starts from the least hold and cash that the plan needs.
"""

from collections import Counter
from datetime import timedelta
from typing import Any

from django.db import migrations
from django.utils import timezone


def stops_of(plan: dict[str, Any]) -> list[dict[str, Any]]:
    if "stops" in plan:
        return list(plan["stops"])

    def lines(price: str, limit: str) -> list[dict[str, Any]]:
        return [
            each | {"price": each[price], "available": each[limit], "basis": basis(each, limit)}
            for each in plan["cargo"]
        ]

    def basis(line: dict[str, Any], limit: str) -> str:
        return str(line["demand_basis"]) if limit == "demand" else "reported"

    parts = plan["minutes_parts"]
    seller = {"terminal": plan["from"], "name": plan["from_name"], "aboard": plan["scu"]}
    seller |= {"sell": [], "buy": lines("buy_price", "stock"), "loading": plan["loading"]}
    seller["minute"] = parts and parts["approach"] + parts["stops"] / 2 + parts["loading"]
    buyer = {"terminal": plan["to"], "name": plan["to_name"], "minute": plan["minutes"]}
    buyer |= {"sell": lines("sell_price", "demand"), "buy": [], "unloading": plan["unloading"]}
    return [seller, buyer | {"aboard": 0}]


def cargo_at_start(plan: dict[str, Any], stops: list[dict[str, Any]]) -> list[dict[str, Any]]:
    scu, names = Counter[int](), {}
    for sign, lines in (
        *((1, stop["sell"]) for stop in stops),
        *((-1, stop["buy"]) for stop in stops),
        (1, plan.get("unsold", [])),
    ):
        for line in lines:
            scu[line["commodity"]] += sign * line["scu"]
            names[line["commodity"]] = line["name"]
    return [{"commodity": good, "name": names[good], "scu": n} for good, n in (+scu).items()]


def make_flights(apps: Any, editor: Any) -> None:
    claims = apps.get_model("members", "Claim").objects
    for claim in claims.filter(plan__isnull=False, ends_at__gt=timezone.now()).order_by("pk"):
        plan, stops = claim.plan, stops_of(claim.plan)
        aboard, minutes = cargo_at_start(plan, stops), min(plan["minutes"] or 60, 480)
        scu_aboard = sum(each["scu"] for each in aboard)
        started_at = claim.ends_at - timedelta(minutes=minutes)
        parameters = {"at": f"terminal:{stops[0]['terminal']}"}
        if "stops" in plan:
            question = "session" if any(stop["buy"] for stop in stops) else "sell"
            cash = round(stops[-1]["cash"] - plan["net_profit"], 4)
        else:
            question, cash = "trade", plan["cost"] + plan["loading"]["fee"]
        if question == "sell":
            parameters["cargo"] = ", ".join("commodity:{commodity}={scu}".format(**a) for a in aboard)
        else:
            hold = max(scu_aboard, *(stop["aboard"] for stop in stops))
            parameters |= {"scu": str(hold), "budget": str(int(cash))}
            if any(line["illegal"] for stop in stops for line in stop["buy"]):
                parameters["illegal"] = "true"
        progress = {
            "cash": cash,
            "expected": plan["net_profit"],
            "aboard": aboard,
            "stops": stops,
            "left_at": started_at.isoformat(),
            "due_at": (started_at + timedelta(minutes=stops[0]["minute"] or 0)).isoformat(),
            "deadline": None if question == "trade" else claim.ends_at.isoformat(),
            "stop_minutes": stops[0]["minute"] or 0,
            "unsold_scu": sum(each["scu"] for each in plan.get("unsold", [])),
            "per_minute": max(plan["net_profit"], 0) / max(minutes, 1),
        }
        claim.flight = apps.get_model("members", "Flight").objects.create(
            owner_id=claim.owner_id,
            question=question,
            parameters=parameters,
            progress=progress,
            started_at=started_at,
            planned=round(plan["net_profit"], 4),
            route=" → ".join(dict.fromkeys([stops[0]["name"], stops[-1]["name"]])),
            unsold_scu=scu_aboard,
        )
        claim.save()
    editor.execute("SET CONSTRAINTS ALL IMMEDIATE")  # Or the table could not be altered next.


class Migration(migrations.Migration):
    dependencies = [("members", "0006_flights")]

    operations = [
        migrations.RunPython(make_flights, migrations.RunPython.noop),
        migrations.RemoveField("claim", "plan"),
    ]
