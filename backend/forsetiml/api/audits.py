"""Auditing outcomes, decisions and scores."""

from forsetiml.api.common import blueprint, serve
from forsetiml.workbench import audits

api = blueprint("audits", "data")

serve(api.post, "/audits", audits.start_audit, 202)
serve(api.post, "/datasets/<id>/audit", audits.current_audit)
serve(api.get, "/audits/<id>", audits.get_audit)
