"""A deal as text, with every hand face up."""

from deathdeck.state import State
from deathdeck.types import PilesTable, TricksTable


def as_text(state: State, agents: list[str]) -> str:
    position, lines = state.position(), []
    table = position["table"]
    for seat, (agent, hand) in enumerate(zip(agents, position["hands"], strict=True)):
        lines.append(f"{'>' if seat == state.turn else ' '} {agent}: {' '.join(hand)}")
    lines += _piles(table, agents) if table["kind"] == "piles" else _tricks(table, agents)
    lines.append(f"stock: {len(position['stock'])}")
    if state.turn is None:
        winners = [agent for agent, won in zip(agents, state.returns(), strict=True) if won]
        lines.append(f"won by: {' '.join(winners)}")
    return "\n".join(lines) + "\n"


def _piles(table: PilesTable, agents: list[str]) -> list[str]:
    lines = []
    for number, pile in enumerate(table["piles"]):
        facts = [
            "dead" if pile["dead"] else pile["cards"][-1],
            pile["suit"] and f"suit {pile['suit']}",
            pile["penalty"] and f"penalty {pile['penalty']}",
            number in table["open"] and ("needs a cover" if number == table["cover"] else "open"),
        ]
        lines.append(f"pile {number}: {', '.join(str(fact) for fact in facts if fact)}")
    knocks = zip(agents, table["knocks"], strict=True)
    return lines + [f"knock of {agent}: {knock}" for agent, knock in knocks if knock != "none"]


def _tricks(table: TricksTable, agents: list[str]) -> list[str]:
    trick = ", ".join(f"{play['card']} by {agents[play['seat']]}" for play in table["trick"])
    return [f"trick: {trick}", f"tricks won: {' '.join(str(len(won)) for won in table['won'])}"]
