"""The safe defaults of docker-compose.yml, which no test can start."""

import re
from pathlib import Path

import yaml

COMPOSE = yaml.safe_load((Path(__file__).parents[1] / "docker-compose.yml").read_bytes())
SERVICES = COMPOSE["services"].values()


def test_ports_are_published_on_loopback_only():
    ports = [port for service in SERVICES for port in service.get("ports", [])]
    assert {port.split(":")[0] for port in ports} == {"127.0.0.1"}


def test_no_secret_has_a_default():
    secrets = [
        value
        for service in SERVICES
        for name, value in service.get("environment", {}).items()
        if re.search("TOKEN|PASSWORD|AUTH", name)
    ]
    assert secrets
    assert all(re.search(r"\$\{\w+:(\?|-\})", value) for value in secrets)


def test_the_cluster_can_be_reached_from_the_api_alone():
    cluster = [service for service in SERVICES if "cluster" in service.get("profiles", [])]
    assert len(cluster) == 3
    assert all(each["networks"] == ["cluster"] and "ports" not in each for each in cluster)
    assert COMPOSE["networks"]["cluster"]["internal"]
