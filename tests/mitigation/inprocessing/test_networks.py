"""The parts of each network method's training, against values worked out another way."""

import numpy as np
import pytest
import torch
from scipy.special import expit

from forsetiml.mitigation.inprocessing import AdversariallyRobustTraining
from forsetiml.mitigation.inprocessing.networks.adversary import Adversary, oppose
from forsetiml.mitigation.inprocessing.networks.neutralization import Neutralizer, Partners
from forsetiml.mitigation.inprocessing.networks.perturbation import worst_inputs
from forsetiml.mitigation.inprocessing.networks.vic import VicLoss
from forsetiml.models.network import Network
from forsetiml.models.training import Trainee
from tests.mitigation.planted import applicants, build, fit, gap, training_rows


def prepared(hidden=(8, 4)):
    """A random network on three numbers and the one-hot group, which is `north` or `south`."""
    train = training_rows(applicants(200, seed=0, shares=(0.6, 0.0, 0.4)))
    matrix = np.c_[np.random.default_rng(0).normal(size=(200, 3)), np.eye(2)[train.groups]]
    network = Network.random([5, *hidden], output_bias=0.1, seed=0)
    trainee = Trainee(network, "classification", matrix, train.outcome, train.weights, seed=0)
    return trainee, network, matrix, train


def test_torch_and_numpy_compute_the_same_network():
    trainee, network, matrix, _ = prepared()
    outputs = trainee.outputs(trainee.rows.inputs).detach().numpy()
    np.testing.assert_allclose(outputs, network.outputs(matrix), atol=1e-6)


def test_the_predictors_step_never_helps_the_adversary():
    accurate, revealing = torch.tensor([3.0, 4.0]), torch.tensor([2.0, 0.0])
    assert oppose(accurate, revealing, 0.5).tolist() == [-1, 4]
    assert oppose(accurate, torch.zeros(2), 0.5).tolist() == [3, 4]


def test_the_opposed_gradient_reaches_the_network():
    def gradient(strength):
        trainee, _, _, train = prepared()
        adversary = Adversary(trainee, train, strength, sees_outcome=False, cutoff=0.5)
        for _ in range(2):
            for parameter in trainee.parameters:
                parameter.grad = None
            adversary.set_gradients(trainee.rows)
        return torch.cat([parameter.grad.ravel() for parameter in trainee.parameters])

    projected, push = gradient(0.0), gradient(1.0) - gradient(0.0)
    assert push.norm() > 0.01
    assert abs(torch.cosine_similarity(projected, push, dim=0)) < 1e-3


@pytest.mark.parametrize("steps", [1, 3])
def test_the_worst_change_for_a_linear_model_is_along_its_weights(steps):
    trainee, network, matrix, train = prepared(hidden=())
    direction = network.layers[0][0][:, 0] / np.linalg.norm(network.layers[0][0])
    expected = matrix + 0.3 * np.outer(1 - 2 * train.outcome, direction)
    np.testing.assert_allclose(worst_inputs(trainee, trainee.rows, 0.3, steps), expected, atol=1e-5)


def test_a_larger_epsilon_flattens_the_score():
    sample = applicants(600, seed=0)
    slight, strong = (
        fit(build(AdversariallyRobustTraining, epsilon=size, hidden_units=16, epochs=5), sample)
        for size in (0.01, 1.0)
    )
    assert gap(strong, sample, "local_lipschitz") < 0.7 * gap(slight, sample, "local_lipschitz")


def test_partners_are_exactly_the_other_groups_rows_of_the_same_outcome():
    train = training_rows(applicants(30, seed=0))
    rows = np.repeat(np.arange(30), 400)
    drawn = np.zeros((30, 30), dtype=bool)
    drawn[rows, Partners(train).draw(rows, np.random.default_rng(0))] = True
    allowed = (train.outcome[:, None] == train.outcome) & (train.groups[:, None] != train.groups)
    assert (drawn == allowed).all()


def test_a_row_without_a_partner_keeps_to_itself():
    sample = applicants(30, seed=0)
    sample.outcome[:] = sample.groups == "south"
    alone = np.flatnonzero(sample.outcome)
    drawn = Partners(training_rows(sample)).draw(alone, np.random.default_rng(0))
    assert list(drawn) == list(alone)


def test_neutralization_trains_the_head_and_not_the_encoder():
    trainee, network, _, train = prepared()
    trained = trainee.train(Neutralizer(trainee, train, 0.1, 2.0).set_gradients, 3, 0.01, 0.0)
    moved = [
        np.abs(new - old).max() > 1e-4
        for (new, _), (old, _) in zip(trained.layers, network.layers, strict=True)
    ]
    assert moved == [False, True, True]


def test_fairvics_terms_follow_their_formulas_and_a_flip_swaps_the_group():
    trainee, network, matrix, train = prepared()
    loss = VicLoss(trainee, train, (1, 1, 1))
    flipped = matrix + loss.flips.numpy()[train.groups]
    np.testing.assert_allclose(flipped[:, 3:], 1 - matrix[:, 3:], atol=1e-6)
    chances = expit(network.outputs(matrix))
    spread = trainee.hidden(trainee.rows.inputs).detach().numpy().std(axis=0)
    variance, invariance, covariance = loss.terms(trainee.rows)[1].tolist()
    assert variance == pytest.approx(np.maximum(1 - spread, 0).mean(), abs=0.01)
    assert invariance == pytest.approx(
        np.mean((chances - expit(network.outputs(flipped))) ** 2), 1e-3
    )
    assert covariance == pytest.approx(abs(np.cov(chances, train.groups, bias=True)[0, 1]), 1e-3)
