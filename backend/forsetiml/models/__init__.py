"""The learners as scikit-learn estimators, each under its class name.

A learner takes any two labels, and `predict` answers in them. Columns are matched by name, and an
array must have as many columns as in training. Unlike in scikit-learn, a weight of 2 is not the
same as a repeated row, since only the weights' ratios count.

What every learner does with a table
------------------------------------
- XGBoost reads numbers as they are, and learns a branch for a missing one. The others standardize
  them, and replace a missing one by the mean, with a marker column where training rows had blanks.
- XGBoost keeps a column's 1,000 most frequent categories, and the others give the 100 most frequent
  a column each. The codes 1 and 1.0 are one category.
- A category that is new, not kept, or held by one person in the training rows is read as missing,
  also by a method around the learner. So free text adds nothing to the model, and is not stored in
  it.
- A row of weight 0 is left out.
- A regression target is standardized for the fit and restored afterwards, so its unit and offset do
  not matter.
- With one class only, or no usable column, every row gets the weighted mean outcome.
- A row gets the same score, to the last bit, alone and in any batch. All randomness comes from the
  seed, and no learner reads or sets a global generator.
- A fitted learner holds no training row, only the names of the categories that it takes as input.
  What a scikit-learn estimator of your own keeps is up to it.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
