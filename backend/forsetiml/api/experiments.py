"""Training baselines."""

from forsetiml.api.common import blueprint, serve
from forsetiml.workbench import experiments

api = blueprint("experiments", "experiments")

serve(api.post, "/experiments/plan", experiments.preview_experiment)
serve(api.post, "/experiments", experiments.start_experiment, 202)
serve(api.get, "/experiments/<id>", experiments.get_experiment)
serve(api.post, "/experiments/<id>/rerun", experiments.rerun_experiment, 202)
