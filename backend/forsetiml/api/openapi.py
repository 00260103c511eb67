"""Prints the OpenAPI document, from which the dashboard's types are generated."""

import json

from forsetiml.api.app import create_app

if __name__ == "__main__":
    print(json.dumps(create_app(None).api_doc, indent=1))
