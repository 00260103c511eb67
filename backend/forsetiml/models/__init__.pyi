# Written by `python -m tools.stubs`.
from .gradient_boosting import XGBoost as XGBoost
from .linear import LinearRegression as LinearRegression
from .linear import LogisticRegression as LogisticRegression
from .perceptron import MultilayerPerceptron as MultilayerPerceptron
from .support_vectors import SupportVectorMachine as SupportVectorMachine
from .trees import DecisionTree as DecisionTree
from .trees import RandomForest as RandomForest
