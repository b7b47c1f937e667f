"""The short form of `make chaos`, and the proof that its audit can fail."""

import pytest

from tests.faults import chaos
from tests.faults.crowd import ALL_TABLES
from tests.faults.stage import Stage


@pytest.fixture
def stage(site):
    with Stage(site) as stage:
        yield stage


def test_no_move_is_lost_or_doubled_under_every_kind_of_fault(stage):
    report = chaos.run(stage, seed=1, moves=300, faults=16, plans=[ALL_TABLES] * 4)
    assert report.audit.findings == []
    assert len(report.faults) == sum(map(len, stage.faults().values()))
    assert report.audit.stored_moves > report.crowd.moves >= 300
    assert report.crowd.counts["503"] > 0


def test_the_audit_finds_each_planted_fault(stage):
    def found(plant, **options):
        return chaos.run(stage, seed=1, moves=30, faults=0, plant=plant, **options).audit.kinds

    assert "lost" in found("lose-writes")
    assert "doubled" in found("drop-keys")
    assert "stalled" in found("lose-workers", patience=2)
