"""Pay equity."""

from forsetiml.api.common import blueprint, serve
from forsetiml.workbench import pay

api = blueprint("pay", "data")

serve(api.post, "/pay", pay.start_pay, 202)
serve(api.get, "/pay/<id>", pay.get_pay)
