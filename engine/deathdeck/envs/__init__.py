"""PettingZoo environments. Unlike the rest of the engine, they need the extra `train`."""

try:
    from deathdeck.envs import death_joker_v0, life_after_death_v0, triple_death_v0
except ModuleNotFoundError as missing:
    missing.add_note(
        "The environments need the extra `train`: in a checkout, pip install '.[train]'"
    )
    raise

__all__ = ["death_joker_v0", "life_after_death_v0", "triple_death_v0"]
