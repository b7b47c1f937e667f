def pytest_configure(config):
    config.addinivalue_line("markers", "clients: needs compilers; run with `make test-clients`")
