"""Reviews: from a table to an answer on one page."""

from forsetiml.api.common import blueprint, serve
from forsetiml.workbench import reviews

api = blueprint("reviews", "data")

serve(api.get, "/datasets/<id>/review-suggestion", reviews.suggest_review)
serve(api.post, "/reviews", reviews.start_review, 202)
serve(api.get, "/reviews/<id>", reviews.get_review)
serve(api.get, "/reviews/<id>/result", reviews.review_result)
serve(api.patch, "/reviews/<id>/memo", reviews.revise_memo)
serve(api.post, "/reviews/<id>/alternative", reviews.find_alternative, 202)
