"""Bias mitigation methods as scikit-learn estimators, each under its class name.

A method wraps a model, and takes each row's group as `sensitive_features`. `X` may be a frame, an
array or a sparse matrix, which is made dense. It may hold numbers, text and missing values, and an
unseen category is read as missing. In `y`, 1 is the favorable outcome. Several sensitive columns
are crossed, and an unknown group is left missing. Rows are matched by position and not by index,
and named columns by name. A weight of 0 is refused.

Methods chain by nesting, with the post-processor outermost, and `inner_` is the fitted model inside
a pre- or post-processor. A method that weights rows needs an estimator whose `fit` takes
`sample_weight`, which may end a `Pipeline`. A frozen model serves only post-processors. A
pre-processor's `transform` gives new rows as the learner reads them. A post-processor decides by
its rule, so its decision need not be the likelier class.

`needs_group_at_decision`, `infers_group` and `randomizes` say what is true of the variant and chain
at hand. A method that needs the group refuses one that it was not fitted on.

>>> import forsetiml
>>> from forsetiml.mitigation import RejectOption, Reweighing
>>> from forsetiml.models import LogisticRegression
>>> loans = forsetiml.fetch("lending").frame
>>> X = loans[["income", "credit_score", "purpose", "retail_share"]]
>>> y, gender = loans["loan_status"] == "approved", loans["gender"]
>>> chain = RejectOption(max_gap=0.01, estimator=Reweighing(estimator=LogisticRegression()))
>>> decisions = chain.fit(X, y, sensitive_features=gender).predict(X, sensitive_features=gender)
>>> chain.needs_group_at_decision, chain.limit_.bound
(True, 0.01)

Pipelines and model selection
-----------------------------
A method is a pipeline's last step, around your model. That holds for pre-processors too, which
refuse `fit_transform`, since a pipeline would drop the weights and labels that they change. With
scikit-learn's metadata routing on, the groups reach every fold.

>>> import sklearn
>>> from sklearn import impute, linear_model, model_selection, pipeline, preprocessing
>>> from forsetiml.mitigation import GroupThresholds
>>> sklearn.set_config(enable_metadata_routing=True)
>>> numbers = X.select_dtypes("number")
>>> model = pipeline.make_pipeline(
...     impute.SimpleImputer(),
...     preprocessing.StandardScaler(),
...     GroupThresholds(estimator=linear_model.LogisticRegression()),
... )
>>> scoring = {name: forsetiml.scorer(name) for name in ("accuracy", "statistical_parity")}
>>> grid = {"groupthresholds__estimator__C": [0.01, 1]}
>>> tuned = model_selection.GridSearchCV(model, grid, scoring=scoring, refit="accuracy", cv=3)
>>> tuned = tuned.fit(numbers, y, sensitive_features=gender)
>>> gaps = -tuned.cv_results_["mean_test_statistical_parity"]
>>> tuned.best_estimator_.predict(numbers, sensitive_features=gender).shape
(4000,)

scikit-learn's own scorers, `cross_val_predict` and `GridSearchCV.predict` hand no groups to
`predict`. With a method that needs them, use `forsetiml.scorer` or the default `score`, and predict
with `best_estimator_`.

Strength
--------
A strength that you leave unset is chosen on a quarter of the training rows, or on four folds below
4,000 people. Skill here is Cohen's kappa, or Lin's concordance for regression.

The choice is the most accurate candidate within `max_gap` that keeps two thirds of the best skill.
Pre-processors try the weakest first, and stop at the first within the limit. Where no candidate
qualifies, the best trade-off is taken, in which closing the whole gap is worth half of the skill.
Candidates that cut the gap by a third and keep a third of the skill then come first. A degenerate
candidate is taken only if there is no other.

Limits
------
Unless you set it, `max_gap` is 0.02, and for statistical parity at most a tenth of the rarer
outcome's share. A strength that you fix is held to no limit unless you also set `max_gap`.

A limit holds in fitting. On new rows a gap also has sampling noise, which for a group of a hundred
rows is several times the default limit. A run says so when it misses its limit on validation rows
or on the test rows, and says where noise could explain the miss. In Python, `limit_` holds the
`bound`, the `validated` value and whether it was `missed`.

Weights and people
------------------
A sampling weight counts in every fit, repair, threshold, constraint and comparison of candidates,
so a method closes the weighted gap. One person's rows stay on one side of every validation split,
and so do the copies of a row that a method makes.

Small and unknown groups
------------------------
A group of under 30 training rows gets no repair or rule of its own, and neither does one with under
five rows of an outcome that the notion needs. It keeps its values or the model's decisions, and
`chosen_` names it. Such groups are adjusted only where fewer than two would be left. Reweighing
weights every group.

People whose group is unknown enter no gap, constraint or penalty, however many they are. They get
the model's own decisions from unrepaired features, also where no training row had a blank group.
Group calibration gives them the curve of all rows, and the per-group prejudice remover the known
groups' mean weights. Reweighing and reranking treat them as one more group.

Random draws
------------
A method that decides by chance takes one number for each row from a hash of the seed and the row's
identifier, or of its features where it has none. So a row is decided alike alone, in a batch and
after a reload.

Equal rows without an identifier share a draw. The method is refused where that would defeat it:
where two people of a group share a draw more often than once in a hundred, and sharing at least
doubles the sampling noise of the group's rates. A model that could be fitted only with identifiers
also needs them to decide.

`predict(..., draws=)` overrides the draws. In post-processors a lower draw is never less favorable,
so 0 and 1 bound every outcome. The two randomized pre-processors have no such order.

Chains
------
A chain has at most one method of each stage. A post-processor inside a pre-processor is refused,
because it would close its gap on the changed rows. A pre-processor chooses its strength with the
chain's bare learner. A post-processor refits everything inside it on four folds, so it multiplies
the training time by about four.

Monotone columns
----------------
A monotone column promises that, all else being equal, a higher value never lowers the chance of the
favorable outcome, or never raises it. In regression the promise is about the prediction. It says
nothing about a blank cell. A learner or method that cannot keep it is refused by name, and `all`
and a search skip it and say why. Nothing that decides by chance can keep it, since a changed row
may draw anew.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
