"""The safe defaults of docker-compose.yml, which no test can start."""

import re
from pathlib import Path

import yaml

COMPOSE = Path(__file__).parents[1] / "docker-compose.yml"
SERVICES = yaml.safe_load(COMPOSE.read_text(encoding="utf-8"))["services"].values()


def test_ports_are_published_on_loopback_only():
    ports = [port for service in SERVICES for port in service.get("ports", [])]
    assert {port.split(":")[0] for port in ports} == {"127.0.0.1"}


def test_every_secret_must_be_given():
    secrets = [
        value
        for service in SERVICES
        for name, value in service["environment"].items()
        if re.search("TOKEN|PASSWORD|AUTH", name)
    ]
    assert secrets
    assert all(re.search(r"\$\{\w+:\?", value) for value in secrets)
