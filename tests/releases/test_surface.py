from tests.releases.surface import released, surface


def test_every_released_command_flag_metric_and_python_name_is_still_there(served):
    assert "deathdeck serve --port" in released()
    assert released() - surface(served) == set()
